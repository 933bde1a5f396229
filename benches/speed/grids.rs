//! Stencils over a grid.

use crate::harness::{Baseline, compare, is_wanted};
use crate::inputs::{grid, sizes};
use crate::row::against_loop;
use dp_runtime::prelude::*;
use std::hint::black_box;

const MODULUS: u32 = 1_000_000_007;

dp! {
    fn dungeon(d: &[Vec<i32>]) -> i32 {
        let (m, n) = shape(d);
        state need[i in 0..m][j in 0..n]: i32;
        sentinel need[m][n - 1] = 1;
        sentinel need[m - 1][n] = 1;
        sentinel need = INF;
        need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
        need[0][0]
    }

    fn path_sum(g: &[Vec<i32>]) -> i64 {
        let (m, n) = shape(g);
        state least[i in 0..m][j in 0..n]: i64;
        base least[0][0] = g[0][0];
        least[i][j] = g[i][j] + min(if i > 0 { least[i - 1][j] }, if j > 0 { least[i][j - 1] });
        least[m - 1][n - 1]
    }

    fn unique_paths(m: usize, n: usize) -> u32 {
        state ways[i in 0..m][j in 0..n]: u32 mod MODULUS;
        base ways[0][_] = 1;
        base ways[_][0] = 1;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        ways[m - 1][n - 1]
    }
}

pub fn dungeon_by_hand(d: &[Vec<i32>]) -> i32 {
    let mut row = vec![i32::MAX; d[0].len()];
    row[d[0].len() - 1] = 1;
    for rooms in d.iter().rev() {
        let mut right = i32::MAX;
        for (need, room) in row.iter_mut().zip(rooms).rev() {
            right = (right.min(*need) - room).max(1);
            *need = right;
        }
    }
    row[0]
}

/// The optimiser turns the `min` and `max` above into branches, which large random grids mispredict. The shift is
/// opaque so that it cannot do the same here.
pub fn dungeon_without_branches(d: &[Vec<i32>]) -> i32 {
    let mut row = vec![i32::MAX / 2; d[0].len()];
    row[d[0].len() - 1] = 1;
    let sign_bit = black_box(i32::BITS - 1);
    for rooms in d.iter().rev() {
        let mut right = i32::MAX / 2;
        for (need, room) in row.iter_mut().zip(rooms).rev() {
            let excess = right - *need;
            let spare = (*need - room - 1) + (excess & (excess >> sign_bit));
            right = 1 + (spare & (!spare >> sign_bit));
            *need = right;
        }
    }
    row[0]
}

fn path_sum_by_hand(g: &[Vec<i32>]) -> i64 {
    let mut row = vec![i64::MAX; g[0].len()];
    row[0] = 0;
    for costs in g {
        let mut left = i64::MAX;
        for (least, &cost) in row.iter_mut().zip(costs) {
            left = left.min(*least) + i64::from(cost);
            *least = left;
        }
    }
    row[row.len() - 1]
}

fn unique_paths_by_hand(m: usize, n: usize) -> u32 {
    let mut row = vec![1; n];
    for _ in 1..m {
        let mut left = 0;
        for ways in &mut row {
            left += *ways;
            left = if left >= MODULUS { left - MODULUS } else { left };
            *ways = left;
        }
    }
    row[n - 1]
}

fn sum(d: &[Vec<i32>]) -> i32 {
    d.iter().map(|row| row.iter().fold(0_i32, |sum, &room| sum.wrapping_add(room))).fold(0, i32::wrapping_add)
}

pub fn run() {
    for (side, most, target) in
        sizes([(12, 1000, Some(0.7)), (4000, 1000, Some(3.0)), (4000, 100_000, Some(3.0)), (12_000, 1000, None)])
    {
        let work = format!("dungeon, {side} x {side}, rooms to ±{most}");
        if !is_wanted(&work) {
            continue;
        }
        let d = grid(side, side, -most..=most);
        let baselines = [
            Baseline { name: "rolling row", target, run: &|| Some(dungeon_by_hand(black_box(&d))) },
            Baseline {
                name: "rolling row without branches",
                target,
                run: &|| Some(dungeon_without_branches(black_box(&d))),
            },
            Baseline {
                name: "summing the input",
                target: target.map(|_| 0.5),
                run: &|| black_box(Some(sum(&d))).and(None),
            },
        ];
        compare(&work, &|| dungeon(black_box(&d)), &baselines[..if side > 12 { 3 } else { 1 }]);
    }
    // The processor learns the branches of one small grid by heart, but not those of many.
    against_loop(
        "dungeon, 1000 different grids of 12 x 12",
        "rolling row",
        0.8,
        |_| grid(12_000, 12, -1000..=1000),
        |rows| rows.chunks(12).map(dungeon).sum::<i32>(),
        |rows| rows.chunks(12).map(dungeon_by_hand).sum(),
    );
    for side in sizes([4000, 12_000]) {
        let work = format!("path sum in `i64`, {side} x {side}");
        if is_wanted(&work) {
            let g = grid(side, side, 0..=1000);
            let by_hand =
                Baseline { name: "rolling row", target: None, run: &|| Some(path_sum_by_hand(black_box(&g))) };
            compare(&work, &|| path_sum(black_box(&g)), &[by_hand]);
        }
    }
    for (side, target) in sizes([(4000, Some(4.0)), (12_000, None)]) {
        let by_hand =
            Baseline { name: "rolling row", target, run: &|| Some(unique_paths_by_hand(black_box(side), side)) };
        compare(
            &format!("unique paths mod 1e9+7, {side} x {side}"),
            &|| unique_paths(black_box(side), side),
            &[by_hand],
        );
    }
}
