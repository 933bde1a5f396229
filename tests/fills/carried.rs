//! Tables whose latest planes are carried in variables.

use crate::lists;
use crate::twins::cells;
use dp_runtime::ErrorKind;
use num_bigint::BigUint;

twins! {
    fn fibonacci(n: usize) -> (u64, u64) {
        state f[i in 0..=n + 3]: u64;
        base f[0] = 0;
        base f[1] = 1;
        f[i] = f[i - 1] + f[i - 2];
    } => (f[n], f[n + 2]);

    fn big_fibonacci(n: usize) -> BigUint {
        state f[i in 0..=n]: BigUint;
        f[i] = BigUint::from(i) if i < 2;
        f[i] = f[i - 1] + f[i - 2];
    } => f[n];

    fn trades(price: &[i64]) -> Vec<i64> {
        state cash[day in 0..=price.len()][deals in 0..=2][holding: bool]: i64;
        sentinel cash = -INF;
        base cash[0][_][_] = if deals == 0 && !holding { 0 } else { -INF };
        cash[day][deals][true] = max(cash[day - 1][deals][true], cash[day - 1][deals - 1][false] - price[day - 1]);
        cash[day][deals][false] = max(cash[day - 1][deals][false], cash[day][deals][true] + price[day - 1]);
    } => vec![cash[price.len()][1][false], cash[price.len()][2][false]];

    fn stones(a: &[i64]) -> (i64, Vec<usize>) {
        let n = a.len();
        state lead[i in 0..=n]: i64;
        base lead[n] = 0;
        lead[i] = max(for end in i + 1..=n.min(i + 3) { sum(for k in i..end { a[k] }) - lead[end] });
    } => (lead[0], lead.path(0));

    fn two_tables(a: &[i64]) -> (Vec<i64>, i64) {
        state with[i in 0..a.len()]: i64;
        state without[i in 0..a.len()]: i64;
        sentinel with = 0;
        sentinel without = 0;
        with[i] = without[i - 1] + a[i];
        without[i] = max(with[i - 1], without[i - 3]);
    } => (cells(&with.table()), without[a.len() - 1]);
}

#[test]
fn the_answer_finds_the_last_planes() {
    let (mut f, mut next) = (0_u128, 1);
    for n in 0..95 {
        let expected = u64::try_from(f + next).map(|after| (f as u64, after));
        assert_eq!(fibonacci(n), expected.map_err(|_| ErrorKind::Overflow));
        assert_eq!(big_fibonacci(n), Ok(f.into()));
        (f, next) = (next, f + next);
    }
}

#[test]
fn state_machines() {
    assert_eq!(trades(&[3, 3, 5, 0, 0, 3, 1, 4]), Ok(vec![4, 6]));
    assert_eq!(stones(&[1, 2, 3, -9]), Ok((15, vec![0, 3, 4])));
    for a in lists(-20..=20) {
        assert!(trades(&a).is_ok() && stones(&a).is_ok() && two_tables(&a).is_ok());
    }
}

twins! {
    fn short_hops(a: &[i64]) -> (i64, Option<i64>) {
        state best[i in 0..a.len()]: i64;
        best[i] = max(a[i], for from in i.max(3) - 3..i { best[from] + sum(for k in from + 1..=i { a[k] * 2 }) });
    } => (if a.is_empty() { 0 } else { best[a.len() - 1] }, best.max());

    fn clamped_at_the_end(a: &[i64]) -> i64 {
        let n = a.len();
        state total[i in 0..=n]: i64;
        sentinel total = 0;
        total[i] = total[i - 1] + sum(for k in i + 1..n.min(i + 4) { if a[k] < 0 { continue; } a[k] });
    } => total[n];

    fn lead_alone(a: &[i64]) -> i64 {
        let n = a.len();
        state lead[i in 0..=n]: i64;
        base lead[n] = 0;
        lead[i] = max(for end in i + 1..=n.min(i + 3) { sum(for k in i..end { a[k] }) - lead[end] });
    } => lead[0];

    fn at_the_top_of_a_byte(first: u8, last: u8) -> u32 {
        state t[i: u8 in first..=last]: u32;
        sentinel t = 1;
        t[i] = t[i - 1] + sum(for k in i..=last.min(i + 2) { k });
    } => t[last];

    fn harmless_overflow(n: usize) -> (u8, u8) {
        state t[i in 0..=n][doubles: bool]: u8;
        sentinel t = 1;
        t[i][true] = 2 * t[i - 1][true];
        t[i][false] = t[i - 1][false] + 1;
    } => (t[n][false], t[n + 1][true]);
}

fn lead_by_search(a: &[i64]) -> i64 {
    (1..=a.len().min(3)).map(|taken| a[..taken].iter().sum::<i64>() - lead_by_search(&a[taken..])).max().unwrap_or(0)
}

#[test]
fn loops_of_a_few_rounds() {
    for a in lists(-20..=20) {
        assert!(short_hops(&a).is_ok());
        let ahead = |i: usize| a.iter().skip(i + 1).take(3).filter(|&&x| x >= 0).sum::<i64>();
        assert_eq!(clamped_at_the_end(&a), Ok((0..=a.len()).map(ahead).sum()));
        let few = &a[..a.len().min(14)];
        assert_eq!(lead_alone(few), Ok(lead_by_search(few)));
    }
    assert_eq!(lead_alone(&[0, 0, i64::MAX, 1, 0, 0, 0, 0]), Err(ErrorKind::Overflow));
    assert_eq!(at_the_top_of_a_byte(250, 253), Ok(1 + 753 + 756 + 505 + 253));
    assert_eq!(at_the_top_of_a_byte(240, 254), Ok(1 + (240..=254).flat_map(|i| i..=254.min(i + 2)).sum::<u32>()));
    assert_eq!(at_the_top_of_a_byte(9, 3), Ok(1));
}

#[test]
fn a_fault_that_nothing_needs_brings_the_stores_back() {
    for n in 0..254 {
        assert_eq!(harmless_overflow(n), Ok((n as u8 + 2, 1)));
    }
    assert_eq!(harmless_overflow(254), Err(ErrorKind::Overflow));
}
