//! Tables so small that the wavefront's whole buffer is shorter than a tile.

use dp_runtime::__private::vector::with_each_instruction_set;
use dp_runtime::prelude::*;

dp! {
    fn cheapest(b: &[i64], g: &[Vec<i64>]) -> i64 {
        let (m, n) = shape(g);
        state cost[i in 0..m][j in 0..n]: i64;
        sentinel cost = 1 << 40;
        cost[i][j] = min(cost[i - 1][j] + b[j], cost[i][j - 1] + g[i][j]);
        cost[m - 1][n - 1]
    }

    fn nearest(a: &[i64], b: &[i64]) -> i64 {
        let (m, n) = (a.len(), b.len());
        state cost[i in 0..m][j in 0..n]: i64;
        sentinel cost = 1 << 40;
        cost[i][j] = min(cost[i - 1][j] + b[j], cost[i][j - 1] + (a[i] - b[j]).abs());
        cost[m - 1][n - 1]
    }
}

#[test]
fn the_smallest_vectorised_tables_agree_with_a_plain_loop() {
    for (m, n) in (16..22).flat_map(|m| (48..54).map(move |n| (m, n))) {
        let [a, b]: [Vec<i64>; 2] = [m, n].map(|len| (0..len).map(|k| k * 7 % 11).collect());
        let g: Vec<Vec<i64>> = a.iter().map(|x| b.iter().map(|y| (x - y).abs()).collect()).collect();
        let mut row = vec![1 << 40; b.len()];
        for costs in &g {
            let mut left = 1 << 40;
            for ((cell, down), right) in row.iter_mut().zip(&b).zip(costs) {
                left = (*cell + down).min(left + right);
                *cell = left;
            }
        }
        with_each_instruction_set(|name| {
            assert_eq!([cheapest(&b, &g), nearest(&a, &b)], [row[b.len() - 1]; 2], "{m} x {n} on {name}");
        });
    }
}
