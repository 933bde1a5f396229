//! Stencils within a band, given as a range or as a guard.

use super::related;
use crate::row::against_loop;
use dp_runtime::prelude::*;
use fastrand::Rng;

dp! {
    fn warping(x: &[f32], y: &[f32], w: usize) -> f32 {
        let (m, n) = (x.len(), y.len());
        state cost[i in 0..m][j in max(0, i - w)..min(n, i + w + 1)]: f32;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = (x[i] - y[j]).abs() + min(cost[i - 1][j], cost[i - 1][j - 1], cost[i][j - 1]);
        cost[m - 1][n - 1]
    }

    fn warping_path(x: &[f32], y: &[f32], w: usize) -> Vec<(usize, usize)> {
        let (m, n) = (x.len(), y.len());
        state cost[i in 0..m][j in 0..n]: f32;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = INF if i.abs_diff(j) > w;
        cost[i][j] = (x[i] - y[j]).abs() + min(cost[i - 1][j], cost[i - 1][j - 1], cost[i][j - 1]);
        cost.path(m - 1, n - 1)
    }

    fn affine(a: &[u8], b: &[u8], w: usize) -> i32 {
        let (m, n) = (a.len(), b.len());
        state best[i in 0..=m][j in 0..=n]: i32;
        state deleting[i in 0..=m][j in 0..=n]: i32;
        state inserting[i in 0..=m][j in 0..=n]: i32;
        base best[0][0] = 0;
        base best[0][_] = 4 + j;
        base best[_][0] = 4 + i;
        base deleting[0][_] = INF;
        base inserting[_][0] = INF;
        deleting[i][j] = INF if i.abs_diff(j) > w;
        deleting[i][j] = min(best[i - 1][j] + 5, deleting[i - 1][j] + 1);
        inserting[i][j] = INF if i.abs_diff(j) > w;
        inserting[i][j] = min(best[i][j - 1] + 5, inserting[i][j - 1] + 1);
        best[i][j] = INF if i.abs_diff(j) > w;
        best[i][j] = min(best[i - 1][j - 1] + if a[i - 1] == b[j - 1] { 0 } else { 3 }, deleting[i][j], inserting[i][j]);
        best[m][n]
    }
}

fn least(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// Overwrites one row, and shows each row's part in the band to `keep`.
fn warping_by_hand(x: &[f32], y: &[f32], w: usize, mut keep: impl FnMut(&[f32])) -> f32 {
    let mut row = vec![f32::INFINITY; y.len()];
    for (i, &x) in x.iter().enumerate() {
        let band = i.saturating_sub(w)..y.len().min(i + w + 1);
        let corner = if i == 0 { 0.0 } else { f32::INFINITY };
        let (mut diagonal, mut left) = (band.start.checked_sub(1).map_or(corner, |j| row[j]), f32::INFINITY);
        for (above, &y) in row[band.clone()].iter_mut().zip(&y[band.clone()]) {
            left = (x - y).abs() + least(least(*above, diagonal), left);
            diagonal = std::mem::replace(above, left);
        }
        keep(&row[band]);
    }
    row[y.len() - 1]
}

fn warping_path_by_hand(x: &[f32], y: &[f32], w: usize) -> Vec<(usize, usize)> {
    let (mut cells, mut starts) = (Vec::with_capacity(x.len() * (2 * w + 1)), Vec::with_capacity(x.len()));
    warping_by_hand(x, y, w, |row| {
        starts.push(cells.len());
        cells.extend_from_slice(row);
    });
    let cost = |(i, j): (usize, usize)| match i < x.len() && j < y.len() && i.abs_diff(j) <= w {
        true => cells[starts[i] + j - i.saturating_sub(w)],
        false => f32::INFINITY,
    };
    let back = |&(i, j): &(usize, usize)| {
        let (up, left) = (i.wrapping_sub(1), j.wrapping_sub(1));
        let steps = [(up, j), (up, left), (i, left)].into_iter().filter(|_| (i, j) != (0, 0));
        steps.reduce(|best, next| if cost(next) < cost(best) { next } else { best })
    };
    std::iter::successors(Some((x.len() - 1, y.len() - 1)), back).collect()
}

fn affine_by_hand(a: &[u8], b: &[u8], w: usize) -> i32 {
    const FAR: i32 = i32::MAX / 2;
    let mut row: Vec<[i32; 2]> = (0..=b.len() as i32).map(|j| [if j == 0 { 0 } else { 4 + j }, FAR]).collect();
    for (i, &x) in (1..).zip(a) {
        let (first, last) = (usize::saturating_sub(i, w).max(1), b.len().min(i + w));
        let (mut diagonal, mut left, mut inserting) = (row[first - 1][0], FAR, FAR);
        if first == 1 {
            (left, row[0][0]) = (4 + i as i32, 4 + i as i32);
        }
        if i > 1 && last == i + w {
            row[last] = [FAR; 2];
        }
        for ([best, deleting], &y) in row[first..=last].iter_mut().zip(&b[first - 1..]) {
            *deleting = (*best + 5).min(*deleting + 1);
            inserting = (left + 5).min(inserting + 1);
            left = (diagonal + if x == y { 0 } else { 3 }).min(*deleting).min(inserting);
            diagonal = std::mem::replace(best, left);
        }
    }
    row[b.len()][0]
}

pub fn run() {
    let signals = |rng: &mut Rng| [(); 2].map(|()| (0..10_000).map(|_| rng.f32()).collect::<Vec<_>>());
    for w in [16, 100, 1000] {
        against_loop(
            &format!("banded time warping by a range, 10000, ±{w}"),
            "rolling row",
            1.5,
            signals,
            |[x, y]| warping(x, y, w),
            |[x, y]| warping_by_hand(x, y, w, |_| ()),
        );
        against_loop(
            &format!("banded time warping by a guard, with its path, 10000, ±{w}"),
            "the band as a table",
            1.5,
            signals,
            |[x, y]| warping_path(x, y, w),
            |[x, y]| warping_path_by_hand(x, y, w),
        );
        against_loop(
            &format!("banded affine alignment by a guard, 10000, ±{w}"),
            "rolling row",
            1.5,
            |rng| related(rng, 10_000),
            |[a, b]| affine(a, b, w),
            |[a, b]| affine_by_hand(a, b, w),
        );
    }
}
