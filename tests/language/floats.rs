//! Integers in the value positions of a float table.

use dp_runtime::prelude::*;
use std::ops::Mul;

type Chance = f32;

#[test]
fn literals_indices_and_inputs_convert_as_by_as() {
    every_fill! {
        fn mixed(counts: &[u8], n: u128) -> f64 {
            state p[i in 0..counts.len()]: f64;
            sentinel p = 1;
            p[i] = p[i - 1] * (i + 1) / n + 1 / 2 - counts[i] % 3 + max(-1, for count in counts { count }) / (1 << i);
            fill forward;
            p[counts.len() - 1] * 2 / 3
        }
    }
    let (counts, n) = ([7, 200, 0, 31], u128::MAX);
    let step =
        |p: f64, i: usize| p * (i + 1) as f64 / n as f64 + 0.5 - f64::from(counts[i] % 3) + 200.0 / f64::from(1 << i);
    assert_eq!(mixed(&counts, n), (0..4).fold(1.0, step) * 2.0 / 3.0);
}

#[test]
fn only_value_positions_convert() {
    every_fill! {
        fn halves(n: usize) -> Chance {
            state t[i in 0..=n]: Chance;
            sentinel t[i] = i;
            t[i] = { let half = i / 2; t[i / 2 - 3] + half + if i % 2 == 1 { i / 2 } else { 0.25 } };
            fill forward;
            t[n]
        }
    }
    assert_eq!([halves(2), halves(3), halves(7)], [-0.75, 0.5, 3.75]);
}

#[test]
fn a_shift_may_pass_every_integer() {
    dp! {
        fn tiny(k: u32) -> f64 {
            state t: f64;
            t = 3 / (1 << k);
            t
        }
    }
    assert_eq!([0, 64, 1000, 5000].map(tiny), [3.0, 3.0 * 0.5_f64.powi(64), 3.0 * 0.5_f64.powi(1000), 0.0]);
}

#[test]
fn an_infinite_integer_becomes_the_infinity_of_the_float() {
    dp! {
        fn halved(n: usize) -> [f64; 3] {
            state steps[i in 0..3]: i16;
            steps[i] = match i { 0 => -INF, 1 => n, _ => INF };
            state half[i in 0..3]: f64;
            half[i] = steps[i] / 2;
            [half[0], half[1], half[2]]
        }
    }
    assert_eq!(halved(5), [f64::NEG_INFINITY, 2.5, f64::INFINITY]);
}

/// Tells by its product which type the other operand had.
#[derive(Clone, Copy)]
struct Rate;

macro_rules! rates {
    ($($type:ty => $mark:literal),*) => {$(
        #[allow(clippy::suspicious_arithmetic_impl, reason = "the mark tells which impl ran")]
        impl Mul<$type> for Rate {
            type Output = f64;
            fn mul(self, other: $type) -> f64 {
                $mark + f64::from(other)
            }
        }
        impl Mul<Rate> for $type {
            type Output = f64;
            fn mul(self, rate: Rate) -> f64 {
                rate * self
            }
        }
    )*};
}

rates!(u32 => 100.0, f64 => 200.0);

#[test]
fn an_integer_beside_another_type_stays_an_integer() {
    dp! {
        fn rated(a: u32, b: u32, rate: Rate) -> Vec<f64> {
            state t[i in 0..6]: f64;
            t[0] = rate * a;
            t[1] = a * rate;
            t[2] = rate * (a / b);
            t[3] = (if a > b { a / b } else { b }) * rate;
            t[4] = rate * a / b;
            t[5] = t[0] * i * rate;
            (0..6).map(|i| t[i]).collect()
        }
    }
    assert_eq!(rated(7, 2, Rate), [107.0, 107.0, 103.0, 103.0, 53.5, 735.0]);
}

#[test]
fn a_float_table_ranks_its_own_choices_over_integer_input() {
    dp! {
        fn best(money: &[u32]) -> (Vec<f64>, u64) {
            state total[i in 0..money.len()]: u32;
            sentinel total = 0;
            total[i] = total[i - 1] + money[i];
            state best[i in 0..money.len()]: f64;
            sentinel best = 0;
            best[i] = max(best[i + 1], pick(i, total[i] / 2 + best[i + 2]));
            (best.top(0, 3).into_iter().map(|way| way.value).collect(), best.count_best::<u64>(0))
        }
    }
    assert_eq!(best(&[1, 2, 4]), (vec![4.0, 3.5, 1.5], 1));
}
