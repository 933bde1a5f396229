//! Inputs at and beyond the ends of a lane, which stand for whatever did not fit.

use dp_runtime::__private::vector::with_each_instruction_set;
use dp_runtime::prelude::*;

dp! {
    #[dp(require(simd))]
    fn highest(g: &[Vec<i64>]) -> i64 {
        let (m, n) = shape(g);
        state top[i in 0..m][j in 0..n]: i64;
        sentinel top = 0;
        top[i][j] = max(top[i - 1][j], top[i][j - 1], g[i][j]);
        top[m - 1][n - 1]
    }
}

#[test]
fn an_input_that_a_lane_cannot_hold_comes_out_whole() {
    for value in [15, 31].into_iter().flat_map(|bit| (-2..=2).map(move |by| (1 << bit) + by)) {
        let mut g = vec![vec![1; 100]; 80];
        g[40][50] = value;
        with_each_instruction_set(|name| assert_eq!(highest(&g), value, "on {name}"));
    }
}
