//! Reducers down the columns of a finished table. Each reader has a range of its own, or it would share the loops.

use crate::lists;
use crate::twins::cells;
use dp_runtime::ErrorKind;

twins! {
    fn extremes(a: &[i64], k: usize) -> (i64, i64, Vec<usize>) {
        let n = a.len();
        state t[i in 1..=n][j in 0..4]: i64;
        state low[j in 0..6]: i64;
        state high[j in 0..6]: i64;
        sentinel t = 99;
        t[i][j] = pick(i, a[i - 1] / (j + 1));
        low[j] = min(100, for i in 1..=n { t[i][j] });
        high[j] = max(-100, for i in 1..n + 1 { t[i][j] });
    } => (low[k], high[k], low.picks(k));

    fn narrowed(a: &[i64]) -> i8 {
        state t[i in 0..a.len()][j in 0..2]: i64;
        state low[j in 0..1]: i8;
        t[i][j] = a[i];
        low[j] = min(for i in 0..a.len() { t[i][j] });
    } => low[0];

    fn powers(a: &[i64], k: usize) -> i64 {
        state t[i in 0..a.len()][j in 0..4]: i64;
        state low[j in 1..4]: i64;
        base t[_][0] = 1;
        t[i][j] = t[i][j - 1] * a[i];
        low[j] = min(for i in 0..a.len() { t[i][j] });
    } => low[k];

    fn peaks(a: &[i64], n: usize) -> Vec<i64> {
        state t[i in 0..a.len()][j in 1..=n]: i64;
        state high[j in 0..=n]: i64;
        sentinel t = 0;
        t[i][j] = a[i] + t[i][j - 1] / 2 - t[i + 2][j] / 3;
        high[j] = max(-1000, for i in 0..a.len() { t[i][j] });
    } => cells(&high.table());

    fn distances(a: &[i64], n: usize) -> Vec<i64> {
        state t[i in 0..a.len()][j in 0..n]: i64;
        state low[j in 1..n]: i64;
        sentinel t = 0;
        t[i][j] = a[i] + min(t[i - 1][j], t[i][j - 1]);
        low[j] = min(0, for i in 0..a.len() { t[i][j] });
    } => cells(&low.table());

    fn tall_powers(a: &[i64], n: usize, k: usize) -> i64 {
        state t[i in 0..a.len()][j in 0..n]: i64;
        state low[j in 1..n]: i64;
        base t[_][0] = 1;
        t[i][j] = t[i][j - 1] * a[i];
        low[j] = min(for i in 0..a.len() { t[i][j] });
    } => low[k];
}

dp_runtime::dp! {
    #[dp(memory = 4096)]
    try fn least_multiples(a: &[i64], n: usize) -> Result<i64, dp_runtime::Error> {
        state t[i in 0..a.len()][j in 0..n]: i64;
        state low[j in 1..n]: i64;
        sentinel t = 0;
        t[i][j] = t[i][j - 1] + a[i];
        low[j] = min(for i in 0..a.len() { t[i][j] });
        Ok(low[n - 1])
    }
}

#[test]
fn a_narrow_table_that_nothing_else_reads_rolls() {
    for a in lists(-20..=20) {
        assert!([0, 1, 5, 47, 48, 70].into_iter().all(|n| peaks(&a, n).is_ok() && distances(&a, n).is_ok()));
    }
    let a: Vec<i64> = (0..1000).map(|i| (i - 700) * (i - 700) + 2).collect();
    assert_eq!(least_multiples(&a, 20).ok(), Some(40));
    assert_eq!(crate::kind(least_multiples(&a, 48)), Err(ErrorKind::TooLarge));
    assert_eq!(tall_powers(&a, 20, 3), Ok(8));
    assert_eq!(tall_powers(&a, 20, 4), Err(ErrorKind::Overflow));
}

#[test]
fn the_first_of_the_best_rows_wins() {
    for a in lists(-20..=20).skip(1) {
        for k in 0..4 {
            let column: Vec<i64> = a.iter().map(|x| x / (k as i64 + 1)).collect();
            let (low, high) = (*column.iter().min().unwrap(), *column.iter().max().unwrap());
            let row = column.iter().position(|&cell| cell == low).unwrap() + 1;
            assert_eq!(extremes(&a, k), Ok((low, high, vec![row])));
        }
        assert_eq!(extremes(&a, 5), Ok((99, 99, vec![])));
    }
}

#[test]
fn a_row_that_loses_can_still_fault() {
    let mut a = [3; 40];
    a[20] = 1 << 30;
    assert_eq!((narrowed(&a), narrowed(&a.map(|x| -x))), (Ok(3), Err(ErrorKind::Overflow)));
    assert_eq!(powers(&a, 2), Ok(9));
    assert_eq!(powers(&a, 3), Err(ErrorKind::Overflow));
    assert_eq!(powers(&[], 3), Err(ErrorKind::NoCandidate));
}
