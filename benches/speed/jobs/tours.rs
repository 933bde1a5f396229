//! Held-Karp, in the ways that it is commonly written.

use crate::row::against_loop;
use dp_runtime::prelude::*;

type Distances<T> = Vec<Vec<T>>;

dp! {
    /// Each city is tested for its bit.
    fn tested(d: &Distances<u32>) -> u32 {
        let n = d.len();
        state cost[set in 0..1 << n][last in 0..n]: u32;
        base cost[1][0] = 0;
        cost[set][last] = INF if set >> last & 1 == 0;
        cost[set][last] = min(for before in 0..n {
            if before != last && set >> before & 1 == 1 { cost[set ^ (1 << last)][before] + d[before][last] }
        });
        min(for last in 1..n { cost[(1 << n) - 1][last] + d[last][0] })
    }

    /// A cell is what remains to be done.
    fn remaining(d: &Distances<u32>) -> u32 {
        let n = d.len();
        state cost[set in 0..1 << n][at in 0..n]: u32;
        base cost[(1 << n) - 1][at] = d[at][0];
        cost[set][at] = min(for next in 0..n { if set & (1 << next) == 0 { d[at][next] + cost[set | (1 << next)][next] } });
        cost[1][0]
    }

    fn wide(d: &Distances<u64>) -> u64 {
        let n = d.len();
        state cost[set in 0..1 << n][last in 0..n]: u64;
        base cost[1][0] = 0;
        cost[set][last] = INF if set & (1 << last) == 0;
        cost[set][last] = min(for before in bits(set - (1 << last)) { cost[set - (1 << last)][before] + d[before][last] });
        min(for last in 1..n { cost[(1 << n) - 1][last] + d[last][0] })
    }

    fn floats(d: &Distances<f64>) -> f64 {
        let n = d.len();
        state cost[set in 0..1 << n][last in 0..n]: f64;
        base cost[1][0] = 0.0;
        cost[set][last] = INF if set & (1 << last) == 0;
        cost[set][last] = {
            let rest = set & !(1 << last);
            min(for before in 0..n { if rest & (1 << before) != 0 { cost[rest][before] + d[before][last] } })
        };
        min(for last in 1..n { cost[(1 << n) - 1][last] + d[last][0] })
    }
}

fn by_hand<T: Copy + PartialOrd + std::ops::Add<Output = T> + Default>(d: &Distances<T>, far: T) -> T {
    let (n, least) = (d.len(), |best: T, next: T| if next < best { next } else { best });
    let mut cost = vec![far; n << n];
    cost[n] = T::default();
    for set in 2..1_usize << n {
        for last in bits(set) {
            let rest = set ^ (1 << last);
            cost[set * n + last] = bits(rest).map(|before| cost[rest * n + before] + d[before][last]).fold(far, least);
        }
    }
    (1..n).map(|last| cost[((1 << n) - 1) * n + last] + d[last][0]).fold(far, least)
}

fn row<T>(spelling: &str, ours: fn(&Distances<T>) -> T, far: T)
where
    T: Copy + PartialOrd + std::ops::Add<Output = T> + Default + From<u16> + std::fmt::Debug,
{
    against_loop(
        &format!("Held-Karp {spelling}, 15"),
        "flat table over set bits",
        0.8,
        |rng| (0..15).map(|_| (0..15).map(|_| rng.u16(1..1000).into()).collect()).collect(),
        ours,
        |d| by_hand(d, far),
    );
}

pub fn run() {
    row("with a test of each city", tested, u32::MAX / 2);
    row("by what remains", remaining, u32::MAX / 2);
    row("in `u64`", wide, u64::MAX / 2);
    row("in `f64` with a test of each city", floats, f64::INFINITY);
}
