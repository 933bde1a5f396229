//! Where the extremes of a rolled stencil lie, and a column that it keeps.

use crate::{SIZES, check, grid, is_large, letters, tabulate};
use dp_runtime::prelude::*;

type Place = Option<(usize, usize)>;

dp! {
    #[dp(require(simd, rolling))]
    fn local(a: &[u8], b: &[u8], reward: i32) -> ([Place; 2], Vec<i32>) {
        let n = b.len();
        state h[i in 0..=a.len()][j in 0..=n]: i32;
        base h[i][j] = 0 if i == 0 || j == 0;
        h[i][j] = max(-9, h[i - 1][j - 1] + if a[i - 1] == b[j - 1] { reward } else { -2 }, h[i - 1][j] - 3, h[i][j - 1] - 3);
        ([h.argmin(), h.argmax()], (0..=a.len()).map(|i| h[i][n]).collect())
    }

    #[dp(require(simd, rolling))]
    fn backwards(g: &[Vec<f32>]) -> (Place, Vec<f32>) {
        let (m, n) = shape(g);
        state t[i in 0..m][j in 0..n]: f32;
        sentinel t = 1.0;
        t[i][j] = min(t[i + 1][j - 1], t[i][j + 1], 3.0) + g[i][j];
        (t.argmax(), (0..m).map(|i| t[i][0]).collect())
    }

    #[dp(require(rolling), memory = 1 << 20)]
    fn aligned(a: &[u8], b: &[u8]) -> Vec<(usize, usize)> {
        state h[i in 0..=a.len()][j in 0..=b.len()]: i32;
        base h[i][j] = 0 if i == 0 || j == 0;
        h[i][j] = max(0, h[i - 1][j - 1] + if a[i - 1] == b[j - 1] { 1 } else { -4 }, h[i - 1][j] - 5, h[i][j - 1] - 5);
        let (i, j) = h.argmax().unwrap();
        h.path(i, j)
    }
}

/// The first of the cells, in rows of `n`, that no other `beats`.
fn first<T: Copy>(cells: &[T], n: usize, beats: impl Fn(T, T) -> bool) -> Place {
    let best = (0..cells.len()).reduce(|best, next| if beats(cells[next], cells[best]) { next } else { best });
    best.map(|at| (at / n, at % n))
}

#[test]
fn the_first_of_equal_extremes_and_the_last_column() {
    let mut rng = fastrand::Rng::with_seed(1);
    for ((m, n), reward) in SIZES.into_iter().flat_map(|size| [0, 1, 3000].map(|reward| (size, reward))) {
        let (a, b) = (letters(&mut rng, m), letters(&mut rng, n));
        let all = tabulate(m + 1, n + 1, |i, j, near| match [near(-1, -1), near(-1, 0), near(0, -1)] {
            [Some(both), Some(up), Some(left)] => {
                i32::max(both + if a[i - 1] == b[j - 1] { reward } else { -2 }, -9).max(up - 3).max(left - 3)
            }
            _ => 0,
        });
        let places = [first(&all, n + 1, |a, b| a < b), first(&all, n + 1, |a, b| a > b)];
        let column = all.chunks(n + 1).map(|row| row[n]).collect();
        check(&(places, column), is_large(m, n), || local(&a, &b, reward));
    }
}

#[test]
fn a_table_that_is_filled_backwards() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (m, n) in SIZES {
        let g = grid(m, n, || f32::from(rng.u8(1..3)));
        let mut all = tabulate(m, n, |i, j, near| {
            f32::min(near(-1, 1).unwrap_or(1.0), near(0, -1).unwrap_or(1.0)).min(3.0) + g[m - 1 - i][n - 1 - j]
        });
        all.reverse();
        let column = all.chunks(n).map(|row| row[0]).collect();
        check(&(first(&all, n, |a, b| a > b), column), is_large(m, n), || backwards(&g));
    }
}

#[test]
fn a_path_from_the_best_cell_of_a_table_that_is_too_large_to_keep() {
    let shared = letters(&mut fastrand::Rng::with_seed(3), 200);
    let (a, b) =
        ([&[b'x'; 300][..], &shared, &[b'x'; 400]].concat(), [&[b'y'; 50][..], &shared, &[b'y'; 500]].concat());
    check(&(0..=200).rev().map(|step| (300 + step, 50 + step)).collect(), false, || aligned(&a, &b));
}
