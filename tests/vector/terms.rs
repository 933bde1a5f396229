//! A term that all candidates of a float's extreme share is added once.

use crate::{SIZES, check, grid, is_large, tabulate};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

dp! {
    try fn least(g: &[Vec<f32>]) -> Result<f32, Error> {
        let (m, n) = shape(g);
        state t[i in 0..m][j in 0..n]: f32;
        sentinel t = -0.0;
        t[i][j] = min(t[i - 1][j] + g[i][j], g[i][j] + t[i][j - 1], t[i - 1][j - 1] + g[i][j]);
        Ok(t[m - 1][n - 1])
    }

    try fn middling(g: &[Vec<f32>]) -> Result<f32, Error> {
        let (m, n) = shape(g);
        state t[i in 0..m][j in 0..n]: f32;
        sentinel t = -0.0;
        t[i][j] = max(min(t[i - 1][j] - g[i][j], t[i][j - 1] - g[i][j]), t[i - 1][j - 1] - g[i][j]);
        Ok(t[m - 1][n - 1])
    }
}

/// The first of the best, or NaN.
fn best(a: f32, b: f32, beats: bool) -> f32 {
    if beats || b.is_nan() && !a.is_nan() { b } else { a }
}

fn compare(g: &[Vec<f32>], in_lanes: bool) {
    let (m, n) = shape(g);
    let (min, max) = (|a, b| best(a, b, b < a), |a, b| best(a, b, b > a));
    let by_hand = |rule: &dyn Fn([f32; 3], f32) -> f32| {
        let all = tabulate(m, n, |i, j, near| {
            rule([near(-1, 0), near(0, -1), near(-1, -1)].map(|cell| cell.unwrap_or(-0.0)), g[i][j])
        });
        if all[m * n - 1].is_nan() { Err(ErrorKind::Undefined) } else { Ok(all[m * n - 1].to_bits()) }
    };
    let bits = |result: Result<f32, Error>| result.map(f32::to_bits).map_err(|error| error.kind());
    check(&by_hand(&|[a, b, c], t| min(min(a + t, b + t), c + t)), in_lanes, || bits(least(g)));
    check(&by_hand(&|[a, b, c], t| max(min(a - t, b - t), c - t)), in_lanes, || bits(middling(g)));
}

#[test]
fn the_bits_stay() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (m, n) in SIZES {
        compare(&grid(m, n, || rng.f32() - 0.5), is_large(m, n));
        compare(&grid(m, n, || if rng.u8(..99) == 0 { 0.0 } else { -0.0 }), is_large(m, n));
    }
}

#[test]
fn the_nan_of_a_loser_is_a_fault() {
    for first in [f32::INFINITY, f32::NEG_INFINITY] {
        for (second, place) in
            [first, -first].into_iter().flat_map(|it| [[40, 51], [41, 50], [41, 51]].map(|at| (it, at)))
        {
            let mut g = grid(70, 90, || 1.0);
            (g[40][50], g[place[0]][place[1]]) = (first, second);
            compare(&g, false);
        }
    }
}
