//! Split points, against the algorithms that take the quadrangle inequality on trust.

use crate::harness::{Baseline, compare};
use crate::inputs::sizes;
use dp_runtime::prelude::*;
use std::hint::black_box;
use std::ops::Range;

dp! {
    /// `below[i]` is the weight of the piles before pile `i`.
    fn merging(below: &[u64]) -> u64 {
        let n = below.len() - 1;
        state cost[i in 0..n][j in i..n]: u64;
        base cost[i][i] = 0;
        cost[i][j] = below[j + 1] - below[i] + min(for k in i..j { cost[i][k] + cost[k + 1][j] });
        cost[0][n - 1]
    }

    fn grouping(n: usize, groups: usize, cost: impl Fn(usize, usize) -> u64) -> u64 {
        state least[g in 0..=groups][j in 0..=n]: u64;
        base least[0][0] = 0;
        base least[0][_] = INF;
        least[g][j] = min(for k in 0..j { least[g - 1][k] + cost(k, j) });
        least[groups][n]
    }
}

fn merging_by_hand(below: &[u64]) -> u64 {
    let n = below.len() - 1;
    let (mut cost, mut split) = (vec![0; n * n], vec![0; n]);
    for i in (0..n).rev() {
        split[i] = i;
        for j in i + 1..n {
            let mut best = (u64::MAX, 0);
            for k in split[j - 1]..(split[j] + 1).min(j) {
                let both = cost[i * n + k] + cost[(k + 1) * n + j];
                if both < best.0 {
                    best = (both, k);
                }
            }
            (cost[i * n + j], split[j]) = (best.0 + below[j + 1] - below[i], best.1);
        }
    }
    cost[n - 1]
}

fn grouping_by_hand(n: usize, groups: usize, cost: impl Fn(usize, usize) -> u64) -> u64 {
    fn halve(cells: Range<usize>, splits: Range<usize>, layer: &mut [u64], candidate: &impl Fn(usize, usize) -> u64) {
        if cells.is_empty() {
            return;
        }
        let (j, mut best) = (cells.start.midpoint(cells.end), (u64::MAX, splits.start));
        for k in splits.start..splits.end.min(j) {
            let value = candidate(k, j);
            if value < best.0 {
                best = (value, k);
            }
        }
        layer[j] = best.0;
        halve(cells.start..j, splits.start..best.1 + 1, layer, candidate);
        halve(j + 1..cells.end, best.1..splits.end, layer, candidate);
    }
    let (mut before, mut layer): (Vec<u64>, _) = ((0..=n).map(|j| cost(0, j)).collect(), vec![0; n + 1]);
    for g in 2..=groups {
        halve(g..n + 1, g - 1..n, &mut layer, &|k, j| before[k] + cost(k, j));
        std::mem::swap(&mut before, &mut layer);
    }
    before[n]
}

pub fn run() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut below = vec![0];
    (0..20_000).for_each(|last| below.push(below[last] + rng.u64(1..1000)));

    for (n, target) in sizes([(400, Some(0.33)), (2000, Some(0.33)), (5000, None)]) {
        let piles = &below[..=n];
        let by_hand = Baseline { name: "Knuth's bounds", target, run: &|| Some(merging_by_hand(black_box(piles))) };
        compare(&format!("merging piles, {n}"), &|| merging(black_box(piles)), &[by_hand]);
    }

    // Each group costs its length times its weight.
    let cost = |k: usize, j: usize| (j - k) as u64 * (below[j] - below[k]);
    for (n, groups, target) in sizes([(4000, 800, Some(0.33)), (4000, 20, None), (20_000, 2000, None)]) {
        let run = &|| Some(grouping_by_hand(black_box(n), groups, cost));
        let by_hand = Baseline { name: "divide and conquer", target, run };
        compare(&format!("grouping, {n} in {groups}"), &|| grouping(black_box(n), groups, cost), &[by_hand]);
    }
}
