//! A minimum and a modular sum over the last `w` cells. Unless it is seen to slide, each cell takes `w` steps.

use dp_runtime::prelude::*;
use std::hint::black_box;

const MODULUS: u32 = 1_000_000_007;

type Total = u64;
type Count = u32;

dp! {
    fn hops(cost: &[u64], w: usize) -> u64 {
        let n = cost.len();
        state least[i in 0..n]: u64;
        base least[0] = cost[0];
        least[i] = cost[i] + min(for k in i.saturating_sub(w)..i { least[k] });
        least[n - 1]
    }

    fn hops_with_the_term_inside(cost: &[u64], w: usize) -> u64 {
        let n = cost.len();
        state least[i in 0..n]: u64;
        base least[0] = cost[0];
        least[i] = min(for k in i.saturating_sub(w)..i { least[k] + cost[i] });
        least[n - 1]
    }

    fn hops_with_lets(cost: &[u64], w: usize) -> u64 {
        let n = cost.len();
        state least[i in 0..n]: u64;
        base least[0] = cost[0];
        least[i] = {
            let first = i.saturating_sub(w);
            let before = min(for k in first..i { least[k] });
            before + cost[i]
        };
        least[n - 1]
    }

    fn hops_with_a_let_and_the_term_inside(cost: &[u64], w: usize) -> u64 {
        let n = cost.len();
        state least[i in 0..n]: u64;
        base least[0] = cost[0];
        least[i] = min(for k in i.saturating_sub(w)..i {
            let before: u64 = least[k];
            cost[i] + before
        });
        least[n - 1]
    }

    fn hops_with_rev(cost: &[u64], w: usize) -> u64 {
        let n = cost.len();
        state least[i in 0..n]: u64;
        base least[0] = cost[0];
        least[i] = cost[i] + min(for k in (i.saturating_sub(w)..i).rev() { least[k] });
        least[n - 1]
    }

    fn hops_with_an_alias(cost: &[Total], w: usize) -> Total {
        let n = cost.len();
        state least[i in 0..n]: Total;
        base least[0] = cost[0];
        least[i] = cost[i] + min(for k in i.saturating_sub(w)..i { least[k] });
        least[n - 1]
    }

    fn hops_with_an_if(cost: &[u64], w: usize) -> u64 {
        let n = cost.len();
        state least[i in 0..n]: u64;
        base least[0] = cost[0];
        least[i] = cost[i] + min(for step in 1..=w { if step <= i { least[i - step] } });
        least[n - 1]
    }

    fn hops_backwards(cost: &[u64], w: usize) -> u64 {
        let n = cost.len();
        state least[i in 0..n]: u64;
        base least[n - 1] = cost[n - 1];
        least[i] = cost[i] + min(for k in i + 1..n.min(i + w + 1) { least[k] });
        least[0]
    }
}

dp! {
    fn climbs(n: usize, w: usize) -> u32 {
        state ways[i in 0..=n]: u32 mod MODULUS;
        sentinel ways = 0;
        base ways[0] = 1;
        ways[i] = sum(for k in 1..=w { ways[i - k] });
        ways[n]
    }

    fn climbs_with_a_let(n: usize, w: usize) -> u32 {
        state ways[i in 0..=n]: u32 mod MODULUS;
        base ways[0] = 1;
        ways[i] = sum(for k in 1..=w.min(i) {
            let from = i - k;
            ways[from]
        });
        ways[n]
    }

    fn climbs_with_rev_and_an_alias(n: usize, w: usize) -> Count {
        state ways[i in 0..=n]: Count mod MODULUS;
        sentinel ways = 0;
        base ways[0] = 1;
        ways[i] = sum(for k in (1..=w).rev() { ways[i - k] });
        ways[n]
    }

    fn climbs_with_a_clamped_range(n: usize, w: usize) -> u32 {
        state ways[i in 0..=n]: u32 mod MODULUS;
        base ways[0] = 1;
        ways[i] = sum(for k in 1..=w.min(i) { ways[i - k] });
        ways[n]
    }

    fn climbs_with_a_filter_and_a_total(n: usize, w: usize) -> u32 {
        state ways[i in 0..=n]: u32 mod MODULUS;
        base ways[0] = 1;
        ways[i] = {
            let mut total = 0;
            for k in (1..=w).filter(|&k| k <= i) {
                total += ways[i - k];
            }
            total
        };
        ways[n]
    }

    fn climbs_with_an_if(n: usize, w: usize) -> u32 {
        state ways[i in 0..=n]: u32 mod MODULUS;
        base ways[0] = 1;
        ways[i] = sum(for k in 1..=w { if i >= k { ways[i - k] } });
        ways[n]
    }
}

dp! {
    /// The ways for `n` dice with so many faces to add up to `total`.
    fn dice(n: usize, faces: usize, total: usize) -> u32 {
        state ways[d in 0..=n][s in 0..=total]: u32 mod MODULUS;
        sentinel ways = 0;
        base ways[0][_] = u32::from(s == 0);
        ways[d][s] = sum(for k in 1..=faces { ways[d - 1][s - k] });
        ways[n][total]
    }

    fn dice_transposed(n: usize, faces: usize, total: usize) -> u32 {
        state ways[s in 0..=total][d in 0..=n]: u32 mod MODULUS;
        sentinel ways = 0;
        base ways[_][0] = u32::from(s == 0);
        ways[s][d] = sum(for k in 1..=faces { ways[s - k][d - 1] });
        ways[total][n]
    }
}

pub fn run() {
    let mut rng = fastrand::Rng::with_seed(3);
    let cost: Vec<u64> = (0..100_000).map(|_| rng.u64(..1000)).collect();
    respellings!(
        "windows",
        hops(&cost, black_box(500)),
        [
            hops_with_the_term_inside,
            hops_with_lets,
            hops_with_a_let_and_the_term_inside,
            hops_with_rev,
            hops_with_an_alias,
            hops_with_an_if,
            hops_backwards
        ]
    );
    respellings!(
        "windows",
        climbs(black_box(100_000), black_box(500)),
        [
            climbs_with_a_let,
            climbs_with_rev_and_an_alias,
            climbs_with_a_clamped_range,
            climbs_with_a_filter_and_a_total,
            climbs_with_an_if
        ]
    );
    respellings!("windows", dice(black_box(100), 100, 5000), [dice_transposed]);
}
