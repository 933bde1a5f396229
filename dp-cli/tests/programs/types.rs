//! Programs whose arithmetic depends on types that are named indirectly, are generic, or are no numbers.

use dp_runtime::prelude::*;
use dp_runtime::{Number, Signed};
use std::ops::{Add, AddAssign, Mul, Neg};
use std::time::Duration;
use units::Toll as Fee;

mod units {
    pub type Cost = u8;
    pub type Toll = i16;
    pub type Real = f32;
}

mod wide {
    use dp_runtime::prelude::*;

    type Cost = u64;

    dp! {
        pub fn doubled(n: usize) -> Cost {
            state t[i in 0..=n]: Cost mod 1 << 40;
            sentinel t = 1;
            t[i] = 2 * t[i - 1] + i;
            t[n]
        }
    }
}

trait Walker {
    type Steps;
    fn steps(&self, n: usize) -> Option<Self::Steps>;
}

impl Walker for () {
    type Steps = u16;

    dp! {
        fn steps(&self, n: usize) -> Option<u16> {
            state t[i in 0..=n]: Self::Steps;
            base t[0] = 0;
            sentinel t = INF;
            t[i] = 1 + min(t[i - 3], t[i - 5]);
            finite(t[n])
        }
    }
}

/// Its products tell which type the other operand had.
#[derive(Clone, Copy)]
struct Rate(u32);

impl Mul<u32> for Rate {
    type Output = f64;
    fn mul(self, other: u32) -> f64 {
        f64::from(100 * self.0 + other)
    }
}

impl Mul<Rate> for f64 {
    type Output = f64;
    fn mul(self, rate: Rate) -> f64 {
        self * f64::from(rate.0).recip()
    }
}

impl Neg for Rate {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0 + 1)
    }
}

impl Add for Rate {
    type Output = u64;
    fn add(self, other: Self) -> u64 {
        u64::from(self.0).pow(other.0)
    }
}

impl AddAssign<Rate> for u64 {
    fn add_assign(&mut self, rate: Rate) {
        *self = *self / 2 + u64::from(rate.0);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Free,
    Hold,
    Cool,
    Broke,
}

trait Weight: Signed {}

impl<S: Signed> Weight for S {}

dp! {
    fn through_modules(a: &[u32]) -> (Option<u8>, i16, f32) {
        type Day = i8;
        let n = a.len();
        state cost[i: Day in -1..n]: units::Cost;
        state fee[i in 0..n]: Fee;
        state chance[i in 0..n]: units::Real soft 0.5;
        sentinel cost = INF;
        sentinel fee = -INF;
        sentinel chance = 0;
        base cost[-1] = 0;
        cost[i] = min(cost[i - 2], cost[i - 3]) + a[i as usize];
        fee[i] = max(fee[i - 1], 0) - a[i];
        chance[i] = max(chance[i - 1], chance[i - 2] + 1);
        (finite(cost[n - 1]), fee[n - 1], (chance[n - 1] * 100.0).round())
    }

    fn structs_in_tables_of_numbers(rates: &[Rate], a: u32, step: Duration) -> (f64, u64, u64, u32) {
        let n = rates.len();
        state real[i in 0..n]: f64;
        state residue[i in 0..n]: u64 mod 1009;
        state total[i in 0..n]: u64;
        state time[i in 0..n]: u32;
        sentinel real = 1;
        sentinel residue = 1;
        sentinel time = 2;
        real[i] = real[i - 1] * rates[i] + -rates[i] * (a / 2) / 8;
        residue[i] = residue[i - 1] * (rates[i] + rates[0]) + (rates[i] + rates[i]);
        total[i] = { let mut all = if i > 0 { total[i - 1] } else { 5 }; for k in 0..i { all += rates[k]; } all };
        time[i] = (time[i - 1] * step).as_secs() + 1;
        (real[n - 1], residue[n - 1], total[n - 1], time[n - 1])
    }

    fn unlisted_values(asked: Phase, size: i32) -> (usize, u8) {
        state t[i in 0..2][s: Phase in [Phase::Free, Phase::Hold]]: usize;
        state u[k: u8 in [3, 1]]: u8;
        sentinel t[_][Phase::Broke] = 99;
        sentinel t[_][s] = 10 + s as usize;
        sentinel u[k] = k;
        t[i][s] = t[i - 1][asked] + t[i - 1][Phase::Cool] + s as usize;
        u[k] = 10 * k;
        (t[1][asked] + t[1][Phase::Hold], u[size])
    }

    fn solutions_of_any_number<S>(a: &[S], k: usize) -> (Vec<(S, Vec<usize>)>, u32, bool)
    where
        S: Weight,
    {
        state best[i in 0..a.len()][left in 0..=k]: S;
        sentinel best[_][0] = 0;
        sentinel best = -INF;
        best[i][left] = max(best[i + 1][left], pick(i, a[i] - i + best[i + 1][left - 1]));
        let top = best.top(0, k, 4).into_iter().map(|way| (way.value, way.picks)).collect();
        (top, best.count_best::<u32>(0, k), best.solution(0, k).is_some())
    }

    fn a_parameter_of_the_same_name<S: Clone + Add<Output = S>>(one: S, n: usize) -> S {
        state t[i in 0..=n]: S;
        t[i] = if i < 2 { one.clone() } else { t[i - 1] + t[i - 2] };
        t[n]
    }

    fn settles<N: Number + std::fmt::Display>(sources: &[(usize, usize, N)]) -> (N, Vec<usize>, String) {
        state far[v in 0..5]: N from INF;
        base far[0] = 0;
        far[v] = min(for &(from, to, length) in sources { if to == v { far[from] + length } });
        (far[3], far.path(3), far.table().to_string())
    }

    fn a_pick_is_scaled(w: &[i64]) -> Vec<(i64, Vec<i64>)> {
        state t[i in 0..w.len()]: i128;
        sentinel t = 0;
        t[i] = {
            let fixed = pick(-1, w[i]);
            t[i - 1] + 2 * fixed + max(pick(1, w[i]), pick(2, 1)) + product(pick(3, 2), w[i])
        };
        t.top(w.len() - 1, 3).into_iter().map(|way| (way.value as i64, way.picks)).collect()
    }
}

/// A line for each program.
pub fn report() -> Vec<String> {
    let phases = [Phase::Free, Phase::Hold, Phase::Cool, Phase::Broke];
    vec![
        format!("{:?}", (wide::doubled(50), [7, 13].map(|n| ().steps(n)))),
        format!("{:?}", [&[4][..], &[3, 1, 4, 1, 5, 9, 2]].map(through_modules)),
        format!("{:?}", structs_in_tables_of_numbers(&[Rate(3), Rate(8), Rate(5)], 7, Duration::from_millis(2500))),
        format!("{:?}", phases.map(|phase| [1, 2, 255].map(|size| unlisted_values(phase, size)))),
        format!("{:?}", [2, 5].map(|k| solutions_of_any_number(&[5_i8, 6, 1, 9], k))),
        format!("{:?}", [3, 5].map(|k| solutions_of_any_number(&[0.1_f32, 2.7, 1.3, 9.9], k))),
        format!("{:?}", solutions_of_any_number(&[0.1, 2.7, 1.3, 9.9], 3)),
        format!("{:?}", a_parameter_of_the_same_name(Duration::from_secs(1), 9)),
        format!("{:?}", settles(&[(0, 1, 2.5), (1, 0, 1.0), (1, 3, 2.0), (0, 3, 5.0), (0, 2, 1.0)])),
        format!("{:?}", a_pick_is_scaled(&[5, -2, 3])),
    ]
}
