//! Tabulated recurrences that are no stencil.

use crate::harness::{Baseline, compare};
use crate::inputs::sizes;
use dp_runtime::prelude::*;
use std::fmt::Debug;
use std::hint::black_box;
use std::ops::Add;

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

    fn wide_knapsack(weight: &[usize], value: &[i64], room: usize) -> i64 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: i64;
        base best[0][_] = 0;
        best[i][w] = max(best[i - 1][w], if w >= weight[i - 1] { best[i - 1][w - weight[i - 1]] + value[i - 1] });
        best[n][room]
    }

    fn climbs(n: usize, w: usize) -> u32 {
        state ways[i in 0..=n]: u32 mod 1_000_000_007;
        sentinel ways = 0;
        base ways[0] = 1;
        ways[i] = sum(for k in 1..=w { ways[i - k] });
        ways[n]
    }

    fn cheapest_hops(cost: &[u32], w: usize) -> u64 {
        state least[i in 0..cost.len()]: u64;
        base least[0] = 0;
        least[i] = cost[i] + min(for k in i.saturating_sub(w)..i { least[k] });
        least[cost.len() - 1]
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

fn knapsack_by_hand<T: Copy + Default + Ord + Add<Output = T>>(weight: &[usize], value: &[T], room: usize) -> T {
    let mut best = vec![T::default(); room + 1];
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

/// Compares with one baseline. Only the usual size has a target.
fn row<T: PartialEq + Debug>(
    work: &str,
    ours: &dyn Fn() -> T,
    name: &str,
    target: Option<f64>,
    theirs: &dyn Fn() -> T,
) {
    compare(work, ours, &[Baseline { name, target, run: &|| Some(theirs()) }]);
}

/// For a baseline whose answer is not ours.
fn other_work<T>(answer: T) -> Option<T> {
    drop(black_box(answer));
    None
}

pub fn run() {
    let mut rng = fastrand::Rng::with_seed(5);
    let house: Vec<u32> = (0..10_000_000).map(|_| rng.u32(..1000)).collect();
    let by_hand = || robbery_by_hand(black_box(&house));
    row("house robber, 10^7", &|| robbery(black_box(&house)), "two variables", Some(0.7), &by_hand);

    let (weight, value): (Vec<usize>, Vec<i32>) = (0..1000).map(|_| (rng.usize(1..1000), rng.i32(1..1000))).unzip();
    let wide: Vec<i64> = value.iter().map(|&value| value.into()).collect();
    for (room, targets) in sizes([(black_box(100_000), [Some(6.0), Some(3.0)]), (black_box(1_000_000), [None; 2])]) {
        let (work, name) = (|cells: &str| format!("knapsack in `{cells}`, 1000 x {room}"), "in-place reverse loop");
        row(&work("i32"), &|| knapsack(&weight, &value, room), name, targets[0], &|| {
            knapsack_by_hand(&weight, &value, room)
        });
        row(&work("i64"), &|| wide_knapsack(&weight, &wide, room), name, targets[1], &|| {
            knapsack_by_hand(&weight, &wide, room)
        });
    }

    for (count, target) in sizes([(1000, Some(3.5)), (3000, None)]) {
        let p: Vec<u64> = (0..=count).map(|_| rng.u64(1..1000)).collect();
        let by_hand = || chain_by_hand(black_box(&p));
        row(&format!("matrix chain, {count}"), &|| chain(black_box(&p)), "textbook table", target, &by_hand);
    }

    for (cities, target) in sizes([(20, Some(1.0)), (23, None)]) {
        let d: Vec<Vec<u32>> = (0..cities).map(|_| (0..cities).map(|_| rng.u32(1..1000)).collect()).collect();
        let (ours, by_hand) = (|| Some(shortest_walk(black_box(&d))), || shortest_walk_by_hand(black_box(&d)));
        row(&format!("Held-Karp, {cities}"), &ours, "flat table over set bits", target, &by_hand);
    }

    for (power, target) in sizes([(6, Some(0.67)), (7, None)]) {
        let (n, cost) = (10_usize.pow(power), &house[..10_usize.pow(power)]);
        let name = "`dp!` with w = 10";
        let narrow = Baseline { name, target, run: &|| other_work(climbs(n, black_box(10))) };
        compare(&format!("sliding sum mod 1e9+7, 10^{power}, w = 1000"), &|| climbs(n, black_box(1000)), &[narrow]);
        let narrow = Baseline { name, target: None, run: &|| other_work(cheapest_hops(cost, black_box(10))) };
        compare(&format!("sliding minimum, 10^{power}, w = 1000"), &|| cheapest_hops(cost, black_box(1000)), &[narrow]);
    }
}
