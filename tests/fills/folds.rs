//! `t.max()` and `t.min()` of a table that rolls.

use crate::{kind, lists};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

dp! {
    #[dp(require(rolling), memory = 256)]
    try fn sums_of_runs(a: &[i64]) -> Result<(Option<i64>, Option<i64>), Error> {
        state ending[i in 0..a.len()]: i64;
        sentinel ending = 0;
        ending[i] = a[i] + max(0, ending[i - 1]);
        Ok((ending.min(), ending.max()))
    }

    #[dp(require(rolling))]
    fn best_run(a: &[i64]) -> Option<i64> {
        let n = a.len();
        state run[i in 0..n][j in i..n][negated: bool]: i64;
        sentinel run = 0;
        run[i][j][negated] = run[i + 1][j][negated] + if negated { -a[i] } else { a[i] };
        let ask = move || run.max();
        ask()
    }

    #[dp(require(rolling))]
    try fn first_of_equals(a: &[f64]) -> Result<[Option<f64>; 2], Error> {
        state up[i in 0..a.len()]: f64;
        up[i] = a[i];
        fill forward;
        state down[i in 0..a.len()]: f64;
        down[i] = a[i];
        fill reverse;
        Ok([up.max(), down.max()])
    }

    #[dp(require(rolling))]
    try fn doubled(n: usize, asks: bool) -> Result<Option<u8>, Error> {
        state power[i in 0..n]: u8;
        base power[0] = 1;
        power[i] = 2 * power[i - 1] if i < 10;
        power[i] = 0;
        Ok(if asks { power.max() } else { Some(power[n - 1]) })
    }
}

twins! {
    fn places_in_a_line(a: &[i64]) -> [Option<(usize, bool)>; 2] {
        state t[i in 0..a.len()][negated: bool]: i64;
        sentinel t = 0;
        t[i][negated] = max(0, t[i + 1][negated]) + if negated { -a[i] } else { a[i] };
    } => [t.argmin(), t.argmax()];

    fn places_in_a_triangle(a: &[i64]) -> [Option<(usize, usize, i8)>; 2] {
        state t[i in 0..a.len()][j in i..a.len()][k: i8 in -1..=1]: i8;
        sentinel t = 0;
        t[i][j][k] = t[i + 1][j][k] + k * a[i] * a[j];
    } => [t.argmin(), t.argmax()];

    fn last_column(a: &[i64], n: usize, asked: usize) -> i8 {
        state t[i in 0..a.len()][j in 0..n]: i8;
        sentinel t = 1;
        t[i][j] = max(a[i] * t[i][j - 1], 0);
    } => t[asked][n - 1];
}

#[test]
fn places_and_columns_survive_the_window_with_their_faults() {
    for a in lists(-2..=2) {
        places_in_a_line(&a).unwrap();
        _ = places_in_a_triangle(&a);
        for (n, asked) in [0, 1, 3, 9].into_iter().flat_map(|n| (0..=a.len()).map(move |asked| (n, asked))) {
            _ = last_column(&a, n, asked);
        }
    }
}

dp! {
    #[dp(memory = 50_000)]
    try fn powers(n: usize, doublings: usize) -> Result<(u32, Table<u32, 2>), Error> {
        state t[i in 0..100][j in 0..n]: u32;
        sentinel t = 1;
        t[i][j] = t[i][j - 1] * if i == 7 && j < doublings { 2 } else { 1 };
        Ok((t[7][3], t.table()))
    }
}

#[test]
fn a_table_that_is_asked_for_last_is_not_copied() {
    // The cells take 40,000 bytes, so that there is no room for a copy.
    assert_eq!(kind(powers(100, 31)).map(|(cell, table)| (cell, table[[7, 99]])), Ok((16, 1 << 31)));
    assert_eq!(kind(powers(32, 32)).map(drop), Err(ErrorKind::Overflow));
    assert_eq!(kind(powers(200, 0)).map(drop), Err(ErrorKind::TooLarge));
}

#[test]
fn extremes_of_one_dimension() {
    for a in lists(-9..=9) {
        let ending = || (0..a.len()).map(|end| (0..=end).map(|start| a[start..=end].iter().sum()).max().unwrap());
        assert_eq!(kind(sums_of_runs(&a)), Ok((ending().min(), ending().max())));
    }
}

#[test]
fn extreme_of_a_jagged_table() {
    for a in lists(-9..=9) {
        let runs = (0..a.len()).flat_map(|end| (0..=end).map(move |start| start..=end));
        assert_eq!(best_run(&a), runs.map(|run| a[run].iter().sum::<i64>().abs()).max());
    }
}

#[test]
fn the_first_of_equal_cells_wins_in_either_direction() {
    for first in [0.0, -0.0_f64] {
        let found = kind(first_of_equals(&[-1.0, first, -first, -2.0])).unwrap();
        assert_eq!(found.map(|zero| zero.map(f64::to_bits)), [Some(first.to_bits()); 2]);
    }
    for at in 0..3 {
        let mut a = [1.0; 3];
        a[at] = f64::NAN;
        assert_eq!(kind(first_of_equals(&a)), Err(ErrorKind::Undefined));
    }
}

#[test]
fn a_dropped_cell_that_faulted_counts_only_if_the_extreme_is_asked_for() {
    assert_eq!(kind(doubled(8, true)), Ok(Some(128)));
    assert_eq!(kind(doubled(40, false)), Ok(Some(0)));
    assert!(doubled(40, true).unwrap_err().to_string().contains("power[8] overflows"));
}
