//! Reducers over a range, from rows and columns as slices.

use crate::lists;
use crate::twins::cells;
use dp_runtime::ErrorKind;

/// Its product writes the digits side by side, so it does not commute.
#[derive(Clone, Copy)]
struct Digit(u64);

impl std::ops::Mul for Digit {
    type Output = u64;
    fn mul(self, other: Self) -> u64 {
        self.0 * other
    }
}

impl std::ops::Mul<Digit> for u64 {
    type Output = u64;
    fn mul(self, other: Digit) -> u64 {
        10 * self + other.0
    }
}

twins! {
    fn chain(p: &[u64]) -> u64 {
        let n = p.len() - 1;
        state cost[i in 0..n][j in i..n]: u64;
        base cost[i][i] = 0;
        cost[i][j] = min(for k in i..j { cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1] });
    } => cost[0][n - 1];

    fn merges(a: &[i64], fee: i64) -> Vec<i64> {
        state gain[i in 0..a.len()][j in i..a.len()]: i64;
        base gain[i][i] = a[i];
        gain[i][j] = max(for k in i..j { gain[i][k] + (gain[k + 1][j] + if k == 20 { fee } else { 0 }) });
    } => cells(&gain.table());

    fn cut_rod(price: &[i64], len: usize) -> i32 {
        state piece[k in 1..=price.len()]: i16;
        sentinel piece = 0;
        piece[k] = 2 * price[k - 1];
        state best[i in 0..=len]: i32;
        best[i] = max(0, for k in 1..=i { best[i - k] + piece[k] });
    } => best[len];

    fn digits_in_order(digits: &[Digit]) -> u64 {
        state t[i in 0..digits.len()]: u64;
        t[i] = max(0, for k in 0..i { min(t[k], 0) + digits[0] * digits[k] * digits[i] });
    } => t[digits.len() - 1];

    fn search_tree(weight: &[i64]) -> Vec<i32> {
        state cost[i in 0..weight.len()][j in i..weight.len()]: i32;
        sentinel cost = 0;
        cost[i][j] = sum(for k in i..=j { weight[k] }) + min(for k in i..=j { cost[i][k - 1] + cost[k + 1][j] });
    } => cells(&cost.table());

    fn scattered(gap: i64) -> Vec<i64> {
        state t[i in 0..40][j: i64 in i % 3 * gap..i % 3 * gap + 12]: i64;
        sentinel t = 1;
        t[i][j] = j % 5 + max(0, for k in 0..i { t[k][j] - k });
    } => cells(&t.table());

    fn catalan(n: usize) -> u64 {
        state trees[i in 0..=n]: u64;
        base trees[0] = 1;
        trees[i] = sum(for k in 0..i { trees[k] * trees[i - 1 - k] });
    } => trees[n];

    fn rising(a: &[i64]) -> Vec<u8> {
        state len[i in 0..a.len()]: u8;
        len[i] = 1 + max(0, for j in 0..i { if a[j] < a[i] { len[j] } });
    } => cells(&len.table());

    fn without_fallback(a: &[i64]) -> u32 {
        state t[i in 0..a.len()]: u32;
        t[i] = 0 if i < 20;
        t[i] = max(for j in 0..i { if a[j] < a[i] { t[j] } });
    } => t[a.len() - 1];

    fn eggs(count: usize, floors: usize) -> u32 {
        state drops[e in 1..=count][f in 0..=floors]: u32;
        base drops[_][0] = 0;
        base drops[1][_] = f;
        drops[e][f] = 1 + min(for x in 1..=f { max(drops[e - 1][x - 1], drops[e][f - x]) });
    } => drops[count][floors];

    fn in_written_order(a: &[i64]) -> Vec<u64> {
        state t[i in 0..a.len()]: f64;
        t[i] = a[i] as f64 / 3.0 + sum(for k in 0..i { t[k] / 7.0 });
    } => cells(&t.table()).into_iter().map(f64::to_bits).collect();
}

fn chain_by_hand(p: &[u64]) -> u128 {
    let n = p.len() - 1;
    let mut cost = vec![vec![0; n]; n];
    for (i, j) in (1..n).flat_map(|length| (0..n - length).map(move |i| (i, i + length))) {
        let product = |k: usize| [p[i], p[k + 1], p[j + 1]].map(u128::from).iter().product::<u128>();
        cost[i][j] = (i..j).map(|k| cost[i][k] + cost[k + 1][j] + product(k)).min().unwrap();
    }
    cost[0][n - 1]
}

#[test]
fn split_points() {
    for scale in [1, 1 << 12] {
        for p in lists(1..=30).filter(|p| (2..70).contains(&p.len())) {
            let p: Vec<u64> = p.iter().map(|&x| x as u64 * scale).collect();
            assert_eq!(chain(&p).map(u128::from), Ok(chain_by_hand(&p)));
        }
    }
    let mut p = [2; 40];
    (p[5], p[20], p[35]) = (1 << 22, 1 << 22, 1 << 22);
    assert_eq!(chain(&p).map(u128::from), Ok(chain_by_hand(&p)));
    assert_eq!(chain(&[1 << 22; 40]), Err(ErrorKind::Overflow));
    assert_eq!(eggs(2, 100), Ok(14));
    assert_eq!(catalan(36), Ok(11_959_798_385_860_453_492));
    assert_eq!(catalan(37), Err(ErrorKind::Overflow));
}

#[test]
fn rounds_that_leave_the_ranges() {
    assert_eq!(search_tree(&[34, 8, 50]).unwrap()[2], 142);
    lists(0..=50).filter(|a| a.len() < 50).for_each(|weight| assert!(search_tree(&weight).is_ok()));
    [0, 5, 1 << 50].into_iter().for_each(|gap| assert!(scattered(gap).is_ok()));
}

#[test]
fn candidates_under_a_condition() {
    lists(0..=30).for_each(|a| assert!(rising(&a).is_ok()));
    assert_eq!(rising(&Vec::from_iter(0..255)), Ok((1..=255).collect()));
    assert_eq!(rising(&Vec::from_iter(0..256)), Err(ErrorKind::Overflow));
    assert_eq!(without_fallback(&Vec::from_iter(0..30)), Ok(0));
    assert_eq!(without_fallback(&[1; 30]), Err(ErrorKind::NoCandidate));
}

#[test]
fn only_factors_that_are_integers_change_places() {
    assert_eq!(digits_in_order(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 2, 3].map(Digit)), Ok(193));
}

#[test]
fn floats_keep_their_order() {
    lists(-9..=9).for_each(|a| assert!(in_written_order(&a).is_ok()));
}

#[test]
fn a_sum_of_terms_is_exact_up_to_the_ends_of_the_type() {
    // Every order of merging adds up the whole interval, and pays the fee once if it spans the place.
    let whole = |a: &[i64], fee: i64| merges(a, fee).map(|cells| cells[39]);
    for large in [(1 << 59) - 1, 1 << 59, 1 << 62, i64::MAX - 39] {
        for (at, sign) in [(0, 1), (17, -1), (39, 1)] {
            let mut a = [sign; 40];
            assert_eq!(whole(&a, sign * (large - 1)), Ok(sign * (large + 39)));
            a[at] = sign * large;
            assert_eq!(whole(&a, 0), Ok(sign * (large + 39)));
        }
    }
    assert_eq!(whole(&[1; 40], i64::MAX - 39), Err(ErrorKind::Overflow));
    assert_eq!(whole(&[-1; 40], i64::MIN + 39), Err(ErrorKind::Overflow));
    assert_eq!(whole(&[i64::MAX / 39; 40], 0), Err(ErrorKind::Overflow));
    assert_eq!(whole(&[i64::MIN / 39; 40], 0), Err(ErrorKind::Overflow));
}

#[test]
fn rounds_that_read_a_finished_table() {
    for price in lists(-50..=1000) {
        let mut best = vec![0; 50];
        for i in 1..50 {
            best[i] = (1..=i).map(|k| best[i - k] + price.get(k - 1).map_or(0, |price| 2 * price)).fold(0, i64::max);
        }
        assert_eq!(cut_rod(&price, 49), Ok(best[49] as i32));
    }
    let mut price = [1; 40];
    price[30] = 20_000;
    assert_eq!(cut_rod(&price, 30), Ok(60));
    assert_eq!(cut_rod(&price, 31), Err(ErrorKind::Overflow));
}
