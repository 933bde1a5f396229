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
