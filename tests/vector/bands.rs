//! Jagged tables whose rows move on as a band.

use crate::{check, grid, letters, tabulate};
use dp_runtime::prelude::*;

const SHAPES: [(usize, usize, usize); 7] =
    [(30, 30, 0), (40, 41, 1), (70, 66, 5), (300, 290, 17), (600, 640, 70), (100, 400, 300), (290, 60, 400)];

dp! {
    #[dp(require(simd, rolling), memory = memory)]
    fn distance(a: &[u8], b: &[u8], w: usize, memory: usize) -> (u32, Vec<(usize, usize)>) {
        state d[i in 0..=a.len()][j in max(0, i - w)..=min(b.len(), i + w)]: u32;
        sentinel d = INF;
        base d[0][_] = j;
        base d[_][0] = i;
        d[i][j] = min(d[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]), d[i - 1][j] + 1, d[i][j - 1] + 1);
        (d[a.len()][b.len()], d.path(a.len(), b.len()))
    }

    fn warping(x: &[f32], y: &[f32], w: usize) -> f32 {
        let (m, n) = (x.len(), y.len());
        state cost[i in 0..m][j in 0..n]: f32;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = INF if i.abs_diff(j) > w;
        cost[i][j] = (x[i] - y[j]).abs() + min(cost[i - 1][j], cost[i][j - 1], cost[i - 1][j - 1]);
        cost[m - 1][n - 1]
    }

    /// Two tables, filled backwards, in a band of slope 2 whose sentinels differ from cell to cell.
    #[dp(require(simd))]
    fn steep(a: &[u8], w: usize) -> (Table<i32, 2>, Option<(usize, usize)>) {
        state near[i in 0..a.len()][j in 2 * i..=2 * i + w + 2]: i32;
        state far[i in 0..a.len()][j in 2 * i..=2 * i + w + 2]: i32;
        sentinel near[i][j] = j - 2 * i;
        sentinel far = -3;
        near[i][j] = max(near[i + 1][j] - 1, far[i][j + 1]) + a[i] - 98;
        far[i][j] = min(near[i][j], far[i + 2][j + 2] + 2);
        (near.table(), far.argmax())
    }
}

#[test]
fn a_distance_and_its_path_within_a_range() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (m, n, w) in SHAPES {
        let (a, b) = (letters(&mut rng, m), letters(&mut rng, n));
        let all = tabulate(m + 1, n + 1, |i, j, near| match [near(-1, -1), near(-1, 0), near(0, -1)] {
            _ if i.abs_diff(j) > w => 1 << 30,
            [Some(both), Some(up), Some(left)] => {
                u32::min(both + u32::from(a[i - 1] != b[j - 1]), up + 1).min(left + 1)
            }
            _ => (i + j) as u32,
        });
        let cell = |(i, j): (usize, usize)| all[i * (n + 1) + j];
        let back = |&(i, j): &(usize, usize)| {
            let (up, left) = (i.checked_sub(1)?, j.checked_sub(1)?);
            let steps = [((up, left), u32::from(a[up] != b[left])), ((up, j), 1), ((i, left), 1)];
            Some(steps.into_iter().find(|&(from, cost)| cell(from) + cost == cell((i, j)))?.0)
        };
        let expected = (cell((m, n)), std::iter::successors(Some((m, n)), back).collect());
        check(&expected, true, || distance(&a, &b, w, 1 << 30));
        check(&expected, false, || distance(&a, &b, w, 300_000));
    }
}

#[test]
fn the_path_of_a_band_is_found_from_checkpoints() {
    let a = letters(&mut fastrand::Rng::with_seed(2), 6000);
    let b: Vec<u8> = a.iter().enumerate().map(|(i, &letter)| if i % 100 == 0 { b'z' } else { letter }).collect();
    // The band takes 9.6 MB.
    assert_eq!(distance(&a, &b, 200, 2 << 20), (60, (0..=6000).rev().map(|i| (i, i)).collect()));
}

#[test]
fn floats_within_a_guard() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (m, n, w) in SHAPES {
        let (x, y) = (grid(1, m, || rng.f32()).remove(0), grid(1, n, || rng.f32()).remove(0));
        let all = tabulate(m, n, |i, j, near| {
            let before = [near(-1, 0), near(0, -1), near(-1, -1)].into_iter().flatten().reduce(f32::min);
            if i.abs_diff(j) > w { f32::INFINITY } else { (x[i] - y[j]).abs() + before.unwrap_or(0.0) }
        });
        check(&all[all.len() - 1].to_bits(), w > 0, || warping(&x, &y, w).to_bits());
    }
}

#[test]
fn any_slope_direction_and_sentinel() {
    let mut rng = fastrand::Rng::with_seed(4);
    for (m, _, w) in SHAPES {
        let a = letters(&mut rng, m);
        let mut cells = std::collections::BTreeMap::new();
        for (i, j) in (0..m).flat_map(|i| (2 * i..=2 * i + w + 2).map(move |j| (i, j))).rev() {
            let at = |i: usize, j: usize| *cells.get(&(i, j)).unwrap_or(&[j as i32 - 2 * i as i32, -3]);
            let near = (at(i + 1, j)[0] - 1).max(at(i, j + 1)[1]) + i32::from(a[i]) - 98;
            cells.insert((i, j), [near, near.min(at(i + 2, j + 2)[1] + 2)]);
        }
        let best = cells.iter().rev().max_by_key(|(_, [_, far])| far).map(|(&at, _)| at);
        check(&(cells.values().map(|[near, _]| *near).collect(), best), true, || {
            let (near, best) = steep(&a, w);
            (crate::cells(&near), best)
        });
    }
}
