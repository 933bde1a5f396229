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

    #[dp(require(simd))]
    fn ascent(start: i64, wall: &[bool], rise: &[i64]) -> i64 {
        state level[i in 0..wall.len()][j in 0..rise.len()]: i64;
        base level[i][j] = start if i == 0 || j == 0;
        level[i][j] = INF if wall[i];
        level[i][j] = level[i - 1][j] + rise[j];
        level[wall.len() - 1][rise.len() - 1]
    }

    #[dp(require(simd))]
    fn descent(start: i64, wall: &[bool], fall: &[i64]) -> i64 {
        state level[i in 0..wall.len()][j in 0..fall.len()]: i64;
        base level[i][j] = start if i == 0 || j == 0;
        level[i][j] = -INF if wall[i];
        level[i][j] = level[i - 1][j] - fall[j];
        level[wall.len() - 1][fall.len() - 1]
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

#[test]
fn a_sum_that_lands_on_the_end_of_a_lane_is_no_infinity() {
    let (wall, step) = ([false; 150], [1; 60]);
    for (end, row) in [i16::MAX.into(), i32::MAX.into()].into_iter().flat_map(|end: i64| [(end, 70), (end, 149)]) {
        with_each_instruction_set(|name| {
            assert_eq!(ascent(end - row, &wall, &step), end - row + 149, "on {name}");
            assert_eq!(descent(!end + row, &wall, &step), !end + row - 149, "on {name}");
        });
    }
}
