//! A seam through an `ndarray`.

use crate::row::against_loop;
use dp_runtime::prelude::*;
use ndarray::Array2;

dp! {
    fn seam(energy: &Array2<f32>) -> Vec<usize> {
        let (m, n) = energy.dim();
        state cost[i in 0..m][j in 0..n]: f32;
        sentinel cost = INF;
        base cost[0][j] = energy[[0, j]];
        cost[i][j] = energy[[i, j]] + min(cost[i - 1][j - 1], cost[i - 1][j], cost[i - 1][j + 1]);
        let last = argmin(for j in 0..n { pick(j, cost[m - 1][j]) });
        cost.path(m - 1, last).into_iter().map(|(_, j)| j).collect()
    }
}

fn seam_by_hand(energy: &Array2<f32>) -> Vec<usize> {
    let ((m, n), least) = (energy.dim(), |a: f32, b: f32| if b < a { b } else { a });
    let mut cost = vec![f32::INFINITY; m * (n + 2)];
    cost[1..].iter_mut().zip(energy.row(0)).for_each(|(cell, &energy)| *cell = energy);
    for i in 1..m {
        let (above, row) = cost[(i - 1) * (n + 2)..].split_at_mut(n + 2);
        for (j, (cell, above)) in row[1..].iter_mut().zip(above.windows(3)).enumerate() {
            *cell = energy[[i, j]] + least(least(above[0], above[1]), above[2]);
        }
    }
    let mut choices = 1..n + 1;
    let step = |row: &[f32]| {
        let j = choices.clone().reduce(|best, j| if row[j] < row[best] { j } else { best }).unwrap_or(1);
        choices = j - 1..j + 2;
        j - 1
    };
    cost.chunks(n + 2).rev().map(step).collect()
}

pub fn run() {
    let image = |rng: &mut fastrand::Rng| Array2::from_shape_simple_fn((720, 1280), || rng.f32());
    against_loop("path of a seam in an `ndarray`, 720 x 1280", "padded table", 0.8, image, seam, seam_by_hand);
}
