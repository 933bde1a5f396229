//! Tabulated recurrences that are no stencil.

use crate::harness::{Baseline, compare};
use dp_runtime::prelude::*;
use std::hint::black_box;

dp! {
    fn robbery(house: &[u32]) -> u64 {
        state best[i in 0..house.len()]: u64;
        sentinel best = 0;
        best[i] = max(best[i - 1], best[i - 2] + house[i]);
        best[house.len() - 1]
    }

    fn knapsack(weight: &[usize], value: &[i32], room: usize) -> i32 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: i32;
        base best[0][_] = 0;
        best[i][w] = max(best[i - 1][w], if w >= weight[i - 1] { best[i - 1][w - weight[i - 1]] + value[i - 1] });
        best[n][room]
    }

    fn chain(p: &[u64]) -> u64 {
        let n = p.len() - 1;
        state cost[i in 0..n][j in i..n]: u64;
        base cost[i][i] = 0;
        cost[i][j] = min(for k in i..j { cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1] });
        cost[0][n - 1]
    }

    fn shortest_walk(d: &[Vec<u32>]) -> u32 {
        let n = d.len();
        state walk[seen in 0..1 << n][last in 0..n]: u32;
        base walk[seen][last] = INF if seen >> last & 1 == 0;
        base walk[seen][last] = 0 if seen == 1 << last;
        walk[seen][last] = min(for k in bits(seen ^ 1 << last) { walk[seen ^ 1 << last][k] + d[k][last] });
        min(for last in 0..n { walk[(1 << n) - 1][last] })
    }
}

fn robbery_by_hand(house: &[u32]) -> u64 {
    house.iter().fold((0, 0), |(before, best): (u64, u64), &loot| (best, best.max(before + u64::from(loot)))).1
}

fn knapsack_by_hand(weight: &[usize], value: &[i32], room: usize) -> i32 {
    let mut best = vec![0; room + 1];
    for (&weight, &value) in weight.iter().zip(value) {
        for w in (weight..=room).rev() {
            best[w] = best[w].max(best[w - weight] + value);
        }
    }
    best[room]
}

fn chain_by_hand(p: &[u64]) -> u64 {
    let n = p.len() - 1;
    let mut cost = vec![vec![0; n]; n];
    for (i, j) in (1..n).flat_map(|length| (0..n - length).map(move |i| (i, i + length))) {
        cost[i][j] = (i..j).map(|k| cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1]).min().unwrap_or(0);
    }
    cost[0][n - 1]
}

fn shortest_walk_by_hand(d: &[Vec<u32>]) -> Option<u32> {
    let n = d.len();
    let mut walk = vec![0; n << n];
    for seen in 1..1_usize << n {
        for last in bits(seen) {
            let before = seen ^ 1 << last;
            walk[seen * n + last] = bits(before).map(|k| walk[before * n + k] + d[k][last]).min().unwrap_or(0);
        }
    }
    walk[walk.len() - n..].iter().copied().min()
}

pub fn run() {
    let mut rng = fastrand::Rng::with_seed(5);
    let house: Vec<u32> = (0..10_000_000).map(|_| rng.u32(..1000)).collect();
    let by_hand =
        Baseline { name: "two variables", target: Some(0.7), run: &|| Some(robbery_by_hand(black_box(&house))) };
    compare("house robber, 10^7", &|| robbery(black_box(&house)), &[by_hand]);

    let (weight, value): (Vec<usize>, Vec<i32>) = (0..1000).map(|_| (rng.usize(1..1000), rng.i32(1..1000))).unzip();
    let room = black_box(100_000);
    let by_hand = Baseline {
        name: "in-place reverse loop",
        target: Some(6.0),
        run: &|| Some(knapsack_by_hand(&weight, &value, room)),
    };
    compare("knapsack in `i32`, 1000 x 100000", &|| knapsack(&weight, &value, room), &[by_hand]);

    let p: Vec<u64> = (0..=1000).map(|_| rng.u64(1..1000)).collect();
    let by_hand = Baseline { name: "textbook table", target: Some(3.5), run: &|| Some(chain_by_hand(black_box(&p))) };
    compare("matrix chain, 1000", &|| chain(black_box(&p)), &[by_hand]);

    let d: Vec<Vec<u32>> = (0..20).map(|_| (0..20).map(|_| rng.u32(1..1000)).collect()).collect();
    let by_hand =
        Baseline { name: "flat table over set bits", target: Some(1.0), run: &|| shortest_walk_by_hand(black_box(&d)) };
    compare("Held-Karp, 20", &|| shortest_walk(black_box(&d)), &[by_hand]);
}
