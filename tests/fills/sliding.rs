//! Windows that slide.

use crate::twins::cells;
use crate::{kind, lists};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::cell::Cell;

twins! {
    fn climbs(n: usize, w: usize, modulus: u64) -> u64 {
        state ways[i in 0..=n]: u64 mod modulus;
        sentinel ways = 0;
        base ways[0] = 1;
        ways[i] = sum(for k in 1..=w { ways[i - k] });
    } => ways[n];

    fn exact_climbs(n: usize) -> u32 {
        state ways[i in 0..=n]: u32;
        base ways[0] = 1;
        ways[i] = sum(for k in 1..=15 { if k <= i { ways[i - k] } });
    } => ways[n];

    fn hops(cost: &[i64], w: usize) -> Vec<i64> {
        state least[i in 0..cost.len()]: i64;
        base least[0] = 0;
        least[i] = INF if cost[i] == 0;
        least[i] = { let from = i.saturating_sub(w); cost[i] + min(for k in from..i { least[k] }) };
    } => cells(&least.table());

    fn ahead(a: &[i64], w: usize) -> Vec<i64> {
        state most[i in 0..a.len()]: i64;
        sentinel most = 0;
        most[i] = a[i] + max(for k in i + 1..=i + w { most[k] });
    } => cells(&most.table());

    fn seams(a: &[i64]) -> (Vec<i64>, Vec<u64>) {
        let n = a.len();
        state t[i in 0..6][j in 0..n]: i64;
        state u[i in 0..6][j in 2..n]: u64;
        base t[0][_] = 0;
        base u[0][_] = j;
        t[i][j] = a[(i + j) % n] + min(for k in j.saturating_sub(2)..=min(j + 1, n - 1) { t[i - 1][k] + k });
        u[i][j] = sum(for k in max(j - 3, 2)..(j + 2).min(n) { u[i - 1][k] });
    } => (cells(&t.table()), cells(&u.table()));

    fn both_ways(a: &[i64], w: usize) -> Vec<i64> {
        state input[j in 0..a.len()]: i8;
        sentinel input = 0;
        input[j] = if a[j] == 9 { INF } else { a[j] };
        state t[i in 0..30][j in 0..a.len()]: i64;
        sentinel t = 0;
        t[i][j] = max(for k in 1..=w { t[i - k][j] }) + min(for k in 0..=w { t[i - 1][j + k] }) + sum(for k in 0..w { input[j - k] });
    } => cells(&t.table());
}

dp! {
    #[dp(memory = 1 << 20)]
    try fn counted(n: usize, w: usize, reads: &Cell<usize>) -> Result<u32, Error> {
        let count = |value: u32| { reads.set(reads.get() + 1); value };
        state ways[i in 0..=n]: u32 mod 7;
        sentinel ways = count(1);
        ways[i] = sum(for k in 1..=w { ways[i - k] });
        Ok(ways[n])
    }

    fn counted_in_earlier_table(n: usize, w: usize, reads: &Cell<usize>) -> u32 {
        let count = || { reads.set(reads.get() + 1); 1 };
        state ones[i in 0..0]: u32;
        sentinel ones = count();
        ones[i] = 1;
        fill forward;
        state total[i in 0..n]: u32;
        total[i] = sum(for k in 0..w { ones[i + k] });
        total[n - 1]
    }
}

fn climbs_by_hand(n: usize, w: usize, modulus: u128) -> u128 {
    let mut ways = vec![1 % modulus];
    (0..n).for_each(|_| ways.push(ways.iter().rev().take(w).sum::<u128>() % modulus));
    ways[n]
}

#[test]
fn sums() {
    for (w, modulus) in [(0, 7), (7, 1), (8, 1_000_000_007), (9, u64::MAX), (50, 2), (300, 97)] {
        assert_eq!(climbs(120, w, modulus).map(u128::from), Ok(climbs_by_hand(120, w, modulus.into())));
    }
    for n in 0..40 {
        assert_eq!(exact_climbs(n), u32::try_from(climbs_by_hand(n, 15, u128::MAX)).map_err(|_| ErrorKind::Overflow));
    }
}

#[test]
fn extremes_in_both_directions_and_down_columns() {
    for (a, w) in lists(-9..=9).zip([8, 12, 30, 3].into_iter().cycle()) {
        assert!(hops(&a, w).is_ok() && ahead(&a, w).is_ok() && seams(&a).is_ok());
        assert!(a.len() > 50 || both_ways(&a, w).is_ok());
    }
    assert_eq!(hops(&[1; 25], 10).unwrap()[24], 3);
}

#[test]
fn each_value_is_read_once() {
    let reads = Cell::new(0);
    assert!(kind(counted(2000, 1000, &reads)).is_ok());
    assert_eq!(reads.replace(0), 1000);
    assert_eq!((counted_in_earlier_table(50, 100, &reads), reads.get()), (100, 149));
}

#[test]
fn a_window_too_large_for_the_limit_is_read_directly() {
    assert_eq!(kind(counted(0, 100_000, &Cell::new(0))), Ok(100_000 % 7));
}
