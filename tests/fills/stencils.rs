//! Stencils in scalar code: their edges, and those with so few columns that they need no store.

use crate::twins::cells;
use dp_runtime::ErrorKind;

twins! {
    fn paths(m: usize, n: usize) -> u64 {
        state ways[i in 0..m][j in 0..n]: u64;
        base ways[0][_] = 1;
        base ways[_][0] = 1;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
    } => ways[m - 1][n - 1];

    fn knight_moves(m: i64, n: i64) -> Vec<i64> {
        state t[i: i64 in -2..m][j: i64 in 3..n]: i64;
        sentinel t[i][j] = 7 * i - j;
        t[i][j] = max(t[i + 2][j - 1], t[i + 1][j + 2] - j, t[i][j + 1] + i, t[i][j + 3]) % 1009;
    } => vec![t[-2][3], t[-2][n - 1], t[-1][4], t[-3][3], t[-2][n]];

    fn edges_read_further(m: usize, n: usize) -> i64 {
        state t[i in 0..m][j in 0..n]: i64;
        sentinel t = 5;
        base t[_][0] = t[i - 3][j + 4] + 1;
        base t[_][n - 1] = t[i][j - 4] + 2 if i % 2 == 0;
        t[i][j] = (t[i - 1][j] + if j > 1 { t[i][j - 2] } else { 3 } + if i + 1 == m { 9 } else { 0 }) % 1009;
    } => t[m - 1][n - 1] * 1009 + t[m - 1][0];

    fn edges_read_far_away(m: usize, n: usize) -> Vec<u32> {
        state t[i in 0..m][j in 0..n]: u32;
        sentinel t = 1;
        base t[_][0] = t[i - 1][n - 1];
        t[i][j] = (t[i][j - 1] + t[i - 1][j + 1]) % 1009;
    } => cells(&t.table());

    fn two_types(m: usize, n: usize) -> (u8, i64) {
        state low[i in 0..m][j in 0..n]: u8;
        state high[i in 0..m][j in 0..n]: i64;
        sentinel low = 1;
        sentinel high = -1;
        low[i][j] = if high[i - 2][j] < high[i][j - 1] { low[i - 1][j] / 2 } else { low[i][j - 1] / 3 + 90 };
        high[i][j] = (low[i][j] - high[i - 1][j - 1]) % 101;
    } => (low[m - 1][n - 1], high[m - 1][n - 1]);

    fn first_column(m: usize, n: usize) -> u8 {
        state t[i in 0..m][j in 0..n]: u8;
        sentinel t = 1;
        t[i][j] = t[i - 1][j] + t[i][j - 1];
    } => t[m - 1][0];

    fn last_indices(n: i128) -> i32 {
        state t[i: i128 in 0..2][j: i128 in i128::MAX - n..=i128::MAX]: i32;
        sentinel t = 0;
        t[i][j] = t[i - 1][j + 1] + 1;
    } => t[1][i128::MAX];
}

/// Around the margins, the unrolled rounds, and the most columns that fit the stack.
fn shapes() -> impl Iterator<Item = (usize, usize)> {
    (0..7).chain([20]).flat_map(|m| (0..20).chain(45..53).map(move |n| (m, n)))
}

#[test]
fn paths_are_binomials() {
    for (m, n) in shapes().chain([(34, 34), (35, 35), (47, 47)]) {
        let choose = (1..m as u128).fold(1, |ways, k| ways * (n as u128 + k - 1) / k);
        let expected =
            if m * n == 0 { Err(ErrorKind::OutOfRange) } else { choose.try_into().map_err(|_| ErrorKind::Overflow) };
        assert_eq!(paths(m, n), expected, "{m} x {n}");
    }
}

#[test]
fn edges_agree_with_the_memo() {
    for (m, n) in shapes() {
        assert!(knight_moves(m as i64 - 2, n as i64 + 3).is_ok());
        assert!(edges_read_further(m, n).is_ok() && edges_read_far_away(m, n).is_ok() && two_types(m, n).is_ok());
    }
}

#[test]
fn a_fault_counts_only_where_it_is_needed() {
    assert_eq!(first_column(30, 30), Ok(31));
    assert_eq!(first_column(255, 30), Err(ErrorKind::Overflow));
    assert_eq!(last_indices(5), Err(ErrorKind::Overflow));
}
