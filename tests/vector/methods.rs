//! The methods of floats that lanes compute themselves, and their namesakes on other types.

use crate::{SIZES, check, grid, is_large, tabulate};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::ops::Sub;

#[derive(Clone, Copy)]
struct Point(f32, f32);

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Point {
    fn abs(self) -> f32 {
        self.0.abs() + self.1.abs()
    }
}

trait Doubled {
    fn powi(self, factor: i32) -> f32;
}

impl Doubled for i32 {
    fn powi(self, factor: i32) -> f32 {
        (self * factor) as f32
    }
}

dp! {
    #[dp(require(rolling, simd))]
    try fn squares(x: &[f32], y: &[&f32], g: &[Vec<f32>]) -> Result<f32, Error> {
        let weight = 0.3;
        state t[i in 0..x.len()][j in 0..y.len()]: f32;
        sentinel t = 0.5;
        t[i][j] = min(
            t[i - 1][j] + ((x[i] - y[j]) * 0.1).powi(2),
            t[i][j - 1] + ((g[i][j] - x[i]).abs() * weight - 0.2).powi(2),
        );
        Ok(t[x.len() - 1][y.len() - 1])
    }

    #[dp(require(rolling, simd))]
    fn squared_cells(x: &[f64], n: usize) -> f64 {
        state t[i in 0..x.len()][j in 0..n]: f64;
        sentinel t = 0.25;
        t[i][j] = (t[i - 1][j] - t[i][j - 1]).powi(2) + x[i];
        t[x.len() - 1][n - 1]
    }

    fn between_points(x: &[Point], y: &[Point]) -> f32 {
        state t[i in 0..x.len()][j in 0..y.len()]: f32;
        sentinel t = 0.0;
        t[i][j] = max(t[i - 1][j], t[i][j - 1]) + (x[i] - y[j]).abs();
        t[x.len() - 1][y.len() - 1]
    }

    fn doubled(g: &[Vec<i32>]) -> f32 {
        let (m, n) = shape(g);
        state t[i in 0..m][j in 0..n]: f32;
        sentinel t = 0.0;
        t[i][j] = max(t[i - 1][j], t[i][j - 1]) + g[i][j].powi(2);
        t[m - 1][n - 1]
    }
}

#[test]
fn a_square_has_the_bits_of_the_method() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (m, n) in SIZES {
        let [x, y] = [m, n].map(|len| grid(1, len, || rng.f32()).remove(0));
        let (g, y_by_reference) = (grid(m, n, || rng.f32()), y.iter().collect::<Vec<_>>());
        let all = tabulate::<f32>(m, n, |i, j, near| {
            let [up, left] = [near(-1, 0), near(0, -1)].map(|cell| cell.unwrap_or(0.5));
            (up + ((x[i] - y[j]) * 0.1).powi(2)).min(left + ((g[i][j] - x[i]).abs() * 0.3 - 0.2).powi(2))
        });
        check(&all[m * n - 1].to_bits(), is_large(m, n), || squares(&x, &y_by_reference, &g).unwrap().to_bits());

        let x = grid(1, m, || rng.f64() / 4.0).remove(0);
        let all = tabulate::<f64>(m, n, |i, _, near| {
            (near(-1, 0).unwrap_or(0.25) - near(0, -1).unwrap_or(0.25)).powi(2) + x[i]
        });
        check(&all[m * n - 1].to_bits(), is_large(m, n), || squared_cells(&x, n).to_bits());
    }
}

#[test]
fn a_nan_that_is_squared_is_a_fault() {
    let (mut x, mut y, g) = (vec![1.0; 70], vec![&2.0; 90], grid(70, 90, || 3.0));
    (x[40], y[50]) = (f32::INFINITY, &f32::INFINITY);
    check(&Err(ErrorKind::Undefined), false, || squares(&x, &y, &g).map_err(|error| error.kind()));
}

#[test]
fn the_methods_of_other_types_keep_their_meaning() {
    let (mut rng, m, n) = (fastrand::Rng::with_seed(2), 70, 90);
    let longest = |gain: &dyn Fn(usize, usize) -> f32| {
        tabulate::<f32>(m, n, |i, j, near| near(-1, 0).unwrap_or(0.0).max(near(0, -1).unwrap_or(0.0)) + gain(i, j))
            [m * n - 1]
    };
    let [x, y] = [m, n].map(|len| grid(1, len, || Point(rng.f32(), rng.f32())).remove(0));
    check(&longest(&|i, j| (x[i] - y[j]).abs()), false, || between_points(&x, &y));
    let g = grid(m, n, || rng.i32(0..9));
    check(&longest(&|i, j| g[i][j].powi(2)), false, || doubled(&g));
}
