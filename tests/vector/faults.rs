//! Lanes wrap, so every fault must be found by the proof and reported by scalar code.

use crate::{check, grid};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

dp! {
    #[dp(require(rolling, simd))]
    try fn richest(g: &[Vec<i32>], column: usize) -> Result<i32, Error> {
        let (m, n) = shape(g);
        state sum[i in 0..m][j in 0..n]: i32;
        sentinel sum[-1][0] = 0;
        sentinel sum = -INF;
        sum[i][j] = max(sum[i - 1][j], sum[i][j - 1]) + g[i][j];
        Ok(sum[m - 1][column])
    }

    #[dp(require(simd))]
    try fn steps(m: usize, n: usize) -> Result<u8, Error> {
        state far[i in 0..m][j in 0..n]: u8;
        sentinel far = 0;
        far[i][j] = 1 + max(far[i - 1][j], far[i][j - 1]);
        Ok(far[m - 1][n - 1])
    }

    #[dp(require(simd))]
    try fn lightest(g: &[Vec<f64>]) -> Result<f64, Error> {
        let (m, n) = shape(g);
        state sum[i in 0..m][j in 0..n]: f64;
        sentinel sum = 0.0;
        sum[i][j] = min(sum[i - 1][j] + g[i][j], sum[i][j - 1]);
        Ok(sum[m - 1][n - 1])
    }

    #[dp(require(simd))]
    fn bonuses(open: &[Vec<bool>], short: &[u32], divisor: &[u32]) -> u32 {
        let (m, n) = shape(open);
        state sum[i in 0..m][j in 0..n]: u32;
        sentinel sum = 0;
        sum[i][j] = max(sum[i - 1][j], sum[i][j - 1]) + if open[i][j] { short[j] + 6_u32.div_euclid(divisor[j]) } else { 0 };
        sum[m - 1][n - 1]
    }
}

fn kind<T>(result: Result<T, Error>) -> Result<T, ErrorKind> {
    result.map_err(|error| error.kind())
}

#[test]
fn one_large_input_anywhere_is_exact_or_a_fault() {
    let (m, n) = (70, 140);
    for (i, j) in [(0, 0), (1, 1), (16, 17), (40, 127), (64, 129), (69, 100)] {
        for spike in [32_500, 32_558, 32_559, 32_560, 32_767, 65_536, i32::MAX - 209, i32::MAX - 208, i32::MAX] {
            let mut g = grid(m, n, || 1);
            g[i][j] = spike;
            let expected = spike.checked_add(208).filter(|&sum| sum < i32::MAX).ok_or(ErrorKind::Overflow);
            check(&expected, false, || kind(richest(&g, n - 1)));
            if j > 0 {
                check(&Ok(i32::try_from(m + j - 1).unwrap()), false, || kind(richest(&g, j - 1)));
            }
        }
    }
}

#[test]
fn a_cell_type_narrower_than_its_lanes_still_overflows() {
    check(&Ok(255), true, || kind(steps(199, 57)));
    check(&Err(ErrorKind::Overflow), true, || kind(steps(200, 57)));
}

#[test]
fn a_nan_candidate_is_a_fault_even_where_it_would_lose() {
    let mut g = grid(60, 60, || 1.0);
    check(&Ok(0.0), true, || kind(lightest(&g)));
    g[30][30] = f64::NAN;
    check(&Err(ErrorKind::Undefined), false, || kind(lightest(&g)));
    (g[29][30], g[30][30]) = (f64::NEG_INFINITY, f64::INFINITY);
    check(&Err(ErrorKind::Undefined), false, || kind(lightest(&g)));
}

#[test]
fn a_guard_still_protects_plain_rust() {
    let open: Vec<Vec<bool>> = vec![(0..90).map(|j| j < 10).collect(); 50];
    let divisor: Vec<u32> = (0..90).map(|j| if j < 10 { 3 } else { 0 }).collect();
    check(&(3 * (50 + 9)), false, || bonuses(&open, &[1; 10], &divisor));
}
