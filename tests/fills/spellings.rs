//! Near misses of the normal form's rewrites. The memo runs each rule as it is written.

use crate::lists;
use dp_runtime::ErrorKind::{OutOfRange, Overflow, Undefined};

twins! {
    fn accumulated(a: &[i64]) -> i64 {
        state t[i in 0..=a.len()]: i64;
        base t[0] = 0;
        t[i] = {
            let mut best = 0;
            let mut total = 0;
            for k in (0..i).filter(|k| a[*k] != 0) {
                let candidate = t[k] + a[k];
                if k + 5 >= i && candidate > best { best = candidate; }
            }
            for (k, &x) in a.iter().enumerate() { if k < i && x > 7 { total += t[k] % 3; } }
            best + total
        };
    } => t[a.len()];

    fn in_its_own_candidates(n: usize) -> i64 {
        state t[i in 0..n]: i64;
        t[i] = { let mut far = -1; for k in 0..i { far = far.max(t[k] - far); } far + 3 };
    } => t[n - 1];

    fn reset_in_each_round(a: &[i64]) -> i64 {
        state t[i in 0..=a.len()]: i64;
        base t[0] = 0;
        t[i] = {
            let mut best = t[0];
            for k in 0..i { best = a[k]; best = best.max(t[k] - 3); }
            best
        };
    } => t[a.len()];
}

#[test]
fn assignments_keep_their_meaning() {
    for a in lists(-9..=9) {
        let (mut t, mut reset) = (vec![0], 0);
        for i in 1..=a.len() {
            let best = (i.saturating_sub(5)..i).filter(|&k| a[k] != 0).map(|k| t[k] + a[k]).fold(0, i64::max);
            let total: i64 = (0..i).filter(|&k| a[k] > 7).map(|k| t[k] % 3).sum();
            t.push(best + total);
            reset = a[i - 1].max(reset - 3);
        }
        assert_eq!((accumulated(&a), reset_in_each_round(&a)), (Ok(t[a.len()]), Ok(reset)));
    }
    let mut t = Vec::new();
    (0..40).for_each(|_| t.push(t.iter().fold(-1, |far: i64, cell| far.max(cell - far)) + 3));
    assert_eq!(in_its_own_candidates(40), Ok(t[39]));
}

twins! {
    fn last_among_equals(a: &[f32]) -> u32 {
        state t[i in 0..a.len()]: f32;
        base t[0] = a[0];
        t[i] = { let mut best = a[i]; for k in 0..i { if t[k] >= best { best = t[k]; } } best };
    } => t[a.len() - 1].to_bits();

    fn skipping_nan(a: &[f32]) -> f32 {
        state t[i in 0..a.len()]: f32;
        sentinel t = 0.0;
        t[i] = f32::max(t[i - 1], a[i]);
    } => t[a.len() - 1];

    fn comparing_nan(a: &[f32]) -> f32 {
        state t[i in 0..a.len()]: f32;
        sentinel t = 0.0;
        t[i] = { let mut best = t[i - 1]; best = max(best, a[i]); best };
    } => t[a.len() - 1];

    fn infinite_as_a_number(n: usize) -> u32 {
        state t[i in 0..n]: u32;
        sentinel t = INF;
        t[i] = std::cmp::min(t[i - 1], t[i - 2]) / 2;
    } => t[n - 1];

    fn all_items_first(n: usize) -> bool {
        state t[i in 1..n]: bool;
        base t[1] = true;
        t[i] = any(for cell in [t[i - 1], t[i - 2]] { cell });
    } => t[n - 1];

    fn typed_items(n: usize) -> u64 {
        let steps = [(1, 255_u8), (2, 1)];
        state t[i in 0..n]: u64;
        sentinel t = 0;
        t[i] = max(for (back, bits) in steps { t[i - back] + !bits });
    } => t[n - 1];

    fn computed_items(n: usize) -> u64 {
        state t[i in 0..n]: u64;
        sentinel t = 0;
        t[i] = 1 + max(for back in [!254_u8 as usize] { t[i - back] });
    } => t[n - 1];
}

#[test]
fn rust_keeps_its_own_extremes_and_arrays() {
    assert_eq!(last_among_equals(&[-0.0, 0.0, 0.0]), Ok((-0.0_f32).to_bits()));
    assert_eq!(skipping_nan(&[1.0, f32::NAN, 0.5]), Ok(1.0));
    assert_eq!(comparing_nan(&[1.0, f32::NAN, 0.5]), Err(Undefined));
    assert_eq!(infinite_as_a_number(40), Err(Overflow));
    assert_eq!(all_items_first(3), Err(OutOfRange));
    assert_eq!((typed_items(40), computed_items(40)), (Ok(254 * 20), Ok(40)));
}

twins! {
    fn with_a_flag_last(price: &[i64], trades: usize) -> (i64, Vec<(usize, usize, bool)>) {
        let n = price.len();
        state cash[i in 0..=n][t in 0..=trades][holds: bool]: i64;
        sentinel cash = -INF;
        base cash[0][_][_] = if holds { -INF } else { 0 };
        cash[i][t][true] = max(cash[i - 1][t][true], cash[i - 1][t - 1][false] - price[i - 1]);
        cash[i][t][false] = max(cash[i - 1][t][false], cash[i - 1][t][true] + price[i - 1]);
    } => (cash[n][trades][false], cash.path(n, trades, false));
}

#[test]
fn a_short_last_dimension_keeps_its_place_in_a_path() {
    for price in lists(0..=99) {
        let rises = price.windows(2).map(|pair| (pair[1] - pair[0]).max(0)).sum();
        let (cash, path) = with_a_flag_last(&price, 70).unwrap();
        assert_eq!((cash, path[0]), (rises, (price.len(), 70, false)));
    }
}

dp_runtime::dp! {
    /// The partitions of `n`. Only the second index can roll.
    #[dp(require(rolling), memory = 8 << 10)]
    fn partitions(n: usize) -> u64 {
        state p[rest in 0..=n][part in 0..=n]: u64;
        sentinel p = 0;
        base p[0][_] = 1;
        base p[_][0] = 0;
        p[rest][part] = p[rest][part - 1] + p[rest - part][part];
        p[n][n]
    }
}

#[test]
fn the_dimension_that_can_roll_runs_outermost() {
    // OEIS A000041.
    assert_eq!([100, 200].map(partitions), [190_569_292, 3_972_999_029_388]);
}
