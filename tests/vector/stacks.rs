//! Rolled tables whose inputs vary by row or by column, so that each lane takes several rows and is seldom watched.

use crate::{check, grid, letters, tabulate};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

dp! {
    #[dp(require(rolling, simd))]
    fn far_reads(a: &[i32], b: &[i32]) -> Vec<i32> {
        let (m, n) = (a.len(), b.len());
        state t[i in 0..m][j in 0..n]: i32;
        sentinel t = 1;
        t[i][j] = max(t[i - 2][j] + a[i], t[i - 5][j - 1], t[i][j - 3] - b[j], t[i - 1][j - 3]) - 1;
        (0..n).map(|j| t[m - 1][j]).collect()
    }

    #[dp(require(rolling, simd))]
    fn with_last_column(a: &[i32], b: &[i32]) -> Vec<i32> {
        let (m, n) = (a.len(), b.len());
        state t[i in 0..m][j in 0..n]: i32;
        sentinel t = 1;
        t[i][j] = t[i - 1][j] + t[i][j - 1] % 3 if j == n - 1;
        t[i][j] = max(t[i - 1][j] + b[j], t[i][j - 1] - a[i]);
        (0..n).map(|j| t[m - 1][j]).collect()
    }

    #[dp(require(rolling, simd))]
    fn handed_down(a: &[i32], b: &[i32]) -> Vec<i32> {
        let (m, n) = (a.len(), b.len());
        state t[i in 0..m][j in 0..n]: i32;
        sentinel t = 1;
        t[i][j] = min(t[i + 1][j] + a[i], t[i + 2][j] + 2, t[i][j + 1] + b[j], t[i + 1][j + 1]);
        (0..n).map(|j| t[0][j]).collect()
    }

    #[dp(require(rolling, simd))]
    try fn final_level(m: usize, rise: &[i16], start: i16) -> Result<i16, Error> {
        let n = rise.len();
        state level[i in 0..m][j in 0..n]: i16;
        base level[i][j] = start if i == 0 || j == 0;
        level[i][j] = level[i][j - 1] + rise[j];
        Ok(level[m - 1][n - 1])
    }

    #[dp(require(rolling, simd))]
    fn peaks(lift: &[i32], rise: &[i32]) -> Option<i32> {
        state level[i in 0..lift.len()][j in 0..rise.len()]: i32;
        base level[i][j] = lift[i] if i == 0 || j == 0;
        level[i][j] = max(level[i][j - 1] + rise[j], level[i - 1][j] - 9000);
        level.max()
    }

    #[dp(require(rolling, simd))]
    fn common_terms(a: &[u8], b: &[u8], gap: i32) -> [i32; 2] {
        let (m, n) = (a.len(), b.len());
        state high[i in 0..m][j in 0..n]: i32;
        state low[i in 0..m][j in 0..n]: i32;
        sentinel high = 0;
        sentinel low = 0;
        high[i][j] = max(high[i - 1][j - 1] + a[i], high[i - 1][j] - gap, high[i][j - 1] - gap, high[i][j - 2] + gap);
        low[i][j] = min(low[i - 1][j - 1] + if a[i] < b[j] { 0 } else { 1 }, low[i - 1][j] + 1, low[i][j - 1] + 1);
        [high[m - 1][n - 1], low[m - 1][n - 1]]
    }

    #[dp(require(rolling, simd))]
    try fn ratios(a: &[f32], b: &[f32]) -> Result<f32, Error> {
        let (m, n) = (a.len(), b.len());
        state t[i in 0..m][j in 0..n]: f32;
        sentinel t = 1.0;
        t[i][j] = min(t[i - 1][j] * b[j] / b[j], t[i][j - 1] + a[i]);
        Ok(t[m - 1][n - 1])
    }
}

#[test]
fn every_remainder_of_rows_and_any_reach() {
    let mut rng = fastrand::Rng::with_seed(1);
    let rows = [36, 37, 38, 64, 65, 66, 68, 69, 70, 71, 100, 128, 133, 134, 257, 262, 330];
    for (m, (n, most)) in rows.into_iter().zip([(60, 9), (131, 900), (70, 90_000)].into_iter().cycle()) {
        let [a, b] = [m, n].map(|len| grid(1, len, || rng.i32(-most..most)).remove(0));
        let all = tabulate::<i32>(m, n, |i, j, near| {
            let at = |down, right| near(down, right).unwrap_or(1);
            (at(-2, 0) + a[i]).max(at(-5, -1)).max(at(0, -3) - b[j]).max(at(-1, -3)) - 1
        });
        check(&all[(m - 1) * n..].to_vec(), true, || far_reads(&a, &b));
        let all = tabulate::<i32>(m, n, |i, j, near| {
            let (up, left) = (near(-1, 0).unwrap_or(1), near(0, -1).unwrap_or(1));
            if j == n - 1 { up + left % 3 } else { (up + b[j]).max(left - a[i]) }
        });
        check(&all[(m - 1) * n..].to_vec(), true, || with_last_column(&a, &b));
        let mut all = tabulate::<i32>(m, n, |i, j, near| {
            let at = |down, right| near(down, right).unwrap_or(1);
            (at(-1, 0) + a[m - 1 - i]).min(at(-2, 0) + 2).min(at(0, -1) + b[n - 1 - j]).min(at(-1, -1))
        });
        all.reverse();
        check(&all[..n].to_vec(), true, || handed_down(&a, &b));
    }
}

#[test]
fn a_common_term_changes_no_value() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (m, n, gap) in [(40, 60, 3), (70, 131, -120), (130, 70, 40_000)] {
        let (a, b) = (letters(&mut rng, m), letters(&mut rng, n));
        let all = tabulate::<[i32; 2]>(m, n, |i, j, near| {
            let [both, up, left, further] =
                [(-1, -1), (-1, 0), (0, -1), (0, -2)].map(|(down, right)| near(down, right).unwrap_or([0; 2]));
            [
                (both[0] + i32::from(a[i])).max(up[0] - gap).max(left[0] - gap).max(further[0] + gap),
                (both[1] + i32::from(a[i] >= b[j])).min(up[1] + 1).min(left[1] + 1),
            ]
        });
        check(&all[all.len() - 1], true, || common_terms(&a, &b, gap));
    }
}

/// Flat, but for a hill of ten columns from `foot` on.
fn hill<T: From<i8>>(n: usize, foot: usize, slope: i8) -> Vec<T> {
    let rise = |j: usize| match j.wrapping_sub(foot) {
        0..5 => slope,
        5..10 => -slope,
        _ => 0,
    };
    (0..n).map(|j| rise(j).into()).collect()
}

#[test]
fn an_overflow_between_two_watches_is_found() {
    for (foot, slope) in [(3, 1), (140, 1), (200, -1), (280, 20)] {
        let (rise, end) = (hill::<i16>(300, foot, slope), if slope > 0 { i16::MAX } else { i16::MIN });
        let solve = |start: i16| final_level(140, &rise, start).map_err(|error| error.kind());
        let highest = end - 5 * i16::from(slope);
        check(&Ok(highest), true, || solve(highest));
        check(&Err(ErrorKind::Overflow), false, || solve(highest + i16::from(slope.signum())));
    }
}

#[test]
fn a_peak_beyond_the_lanes_in_one_row_widens_them() {
    for (row, height) in [(1, 32_760), (40, 32_761), (128, 32_762), (139, 32_763), (30, 32_766)] {
        let mut lift = vec![0; 140];
        lift[row] = height;
        check(&Some(height + 5), true, || peaks(&lift, &hill(300, 170, 1)));
    }
}

#[test]
fn a_nan_counts_in_a_cell_and_not_in_an_idle_lane() {
    let (a, mut b) = (vec![1.0; 70], vec![2.0; 100]);
    check(&Ok(1.0), true, || ratios(&a, &b).map_err(|error| error.kind()));
    for column in [1, 50, 99] {
        b.fill(2.0);
        b[column] = 0.0;
        check(&Err(ErrorKind::Undefined), false, || ratios(&a, &b).map_err(|error| error.kind()));
    }
}
