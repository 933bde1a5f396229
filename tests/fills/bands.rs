//! Tables of which only a band is filled, because a range or a guard says so.

use crate::lists;
use crate::twins::cells;
use dp_runtime::ErrorKind;
use dp_runtime::prelude::*;

twins! {
    fn fenced(a: &[i64], b: &[i64], w: usize, at: [usize; 2]) -> (u32, Vec<(usize, usize)>) {
        state d[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base d[0][_] = j;
        base d[_][0] = i;
        d[i][j] = INF if i.abs_diff(j) > w;
        d[i][j] = min(d[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]), d[i - 1][j] + 1, d[i][j - 1] + 1);
    } => (d[at[0]][at[1]], d.path(at[0], at[1]));

    fn guarded(a: &[i64], b: &[i64], w: i32) -> i64 {
        state d[i in 0..a.len()][j in 0..b.len()]: i64;
        sentinel d = 0;
        d[i][j] = max(d[i + 1][j], d[i][j + 1], d[i + 1][j + 1] + a[i] * b[j]) if j < 2 * i + w && i - w <= j;
        d[i][j] = i - 2 * j;
    } => sum(for j in 0..=b.len() { d[0][j] });

    fn with_gaps(a: &[i64], b: &[i64], w: i64) -> i32 {
        let (m, n) = (a.len(), b.len());
        state best[i in 0..=m][j in 0..=n]: i32;
        state gap[i in 0..=m][j in 0..=n]: i32;
        base best[0][_] = -j;
        base best[_][0] = -i;
        base gap[0][_] = -INF;
        gap[i][j] = if (i as i64 - j as i64).abs() >= w { -INF } else { max(best[i - 1][j] - 3, gap[i - 1][j] - 1) };
        best[i][j] = -INF if j > i + w || i > j + w;
        best[i][j] = max(gap[i][j], best[i][j - 1] - 2, best[i - 1][j - 1] + i32::from(a[i - 1] == b[j - 1]));
    } => best[m][n];

    // Rows that jump about, and may be empty.
    fn ragged(a: &[i64], nan_at: usize) -> Vec<u64> {
        state t[i in 0..a.len()][j: i64 in a[i] / 2..a[i] + 4]: f64;
        sentinel t[i][j] = (3 * i + j) as f64;
        base t[i][a[i] / 2] = 1.0;
        t[i][j] = min(t[i - 1][j + 1], t[i - 2][j - 2], t[i][j + 1]) + if i == nan_at && j == 5 { f64::NAN } else { 0.5 };
    } => cells(&t.table()).into_iter().map(f64::to_bits).collect();

    fn lattice(a: &[i64], n: usize, gap: usize) -> i64 {
        state t[i in 0..=n][j in 0..=i]: i64;
        base t[n][j] = a[2 * j];
        t[i][j] = max(t[i + 1][j] + t[i + 1][j + 1] - 9, a[n + i - 2 * j]) - a[2 * j - gap + gap];
    } => t[0][0];
}

#[test]
fn cells_beside_the_band_keep_their_values_and_paths() {
    for (a, b) in lists(0..=3).zip(lists(1..=3).skip(2)) {
        for w in [0, 1, 2, 5, 40, usize::MAX] {
            for at in [[a.len(), b.len()], [0, b.len()], [a.len(), 1], [a.len() / 2, b.len()], [a.len() + 1, 0]] {
                _ = fenced(&a, &b, w, at);
            }
            guarded(&a, &b, w as i32).unwrap();
            with_gaps(&a, &b, w as i64).unwrap();
        }
    }
}

#[test]
fn rows_of_any_range_and_inputs_at_a_stride() {
    for a in lists(-9..=30).filter(|a| (1..50).contains(&a.len())) {
        ragged(&a, usize::MAX).unwrap();
        _ = ragged(&a, a.len() / 2);
        lattice(&a, (a.len() - 1) / 2, 0).unwrap();
    }
    assert_eq!(ragged(&[6; 6], 3), Err(ErrorKind::Undefined));
    assert_eq!(lattice(&[1; 41], 20, 1), Err(ErrorKind::Overflow));
}

dp! {
    /// The paths from corner to corner that stay within `w` of the diagonal.
    fn near_the_diagonal(n: usize, w: usize) -> u32 {
        state ways[i in 0..=n][j in 0..=n]: u32 mod 1_000_000_007;
        sentinel ways = 0;
        base ways[0][0] = 1;
        ways[i][j] = 0 if i.abs_diff(j) > w;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        ways[n][n]
    }
}

#[test]
fn a_guard_spares_the_cells_beside_the_band() {
    // The path leaves the diagonal to either side, and must come straight back. The square has 10^11 cells.
    let doubled = (0..320_000).fold(1, |ways, _| 2 * ways % 1_000_000_007);
    assert_eq!(near_the_diagonal(320_000, 1), doubled);
}
