//! A table that is too large, with no declared fill, is tried on demand.

use crate::assert_mentions;
use dp_runtime::Error;
use dp_runtime::ErrorKind::TooLarge;
use dp_runtime::prelude::*;

const VAST: u64 = 10_000_000_000;

dp! {
    fn pack(items: &[(u64, u32)], room: u64) -> (u32, Vec<usize>, usize) {
        state best[i in 0..items.len()][w: u64 in 0..=room]: u32;
        sentinel best = 0;
        best[i][w] = max(best[i + 1][w], if w >= items[i].0 { pick(i, items[i].1 + best[i + 1][w - items[i].0]) });
        (best[0][room], best.picks(0, room), best.path(0, room).len())
    }
}

#[test]
fn a_roomy_sack_gives_its_value_and_its_picks() {
    assert_eq!(pack(&[(2, 5), (0, 3), (7, 1)], VAST), (9, vec![0, 1, 2], 3));
    let mut rng = fastrand::Rng::with_seed(1);
    let items: Vec<(u64, u32)> = (0..12).map(|_| (rng.u64(..VAST / 3), rng.u32(..1000))).collect();
    let total = |chosen: Vec<usize>| chosen.iter().fold((0, 0), |sum, &i| (sum.0 + items[i].0, sum.1 + items[i].1));
    let best =
        (0..1_u32 << 12).map(|set| total(bits(set).collect())).filter(|sum| sum.0 <= VAST).map(|sum| sum.1).max();
    let (value, chosen, _) = pack(&items, VAST);
    let (weight, worth) = total(chosen);
    assert!(weight <= VAST);
    assert_eq!([value, worth], [best.unwrap(); 2]);
}

#[test]
fn other_tables_read_it_in_any_fill() {
    dp! {
        fn stairs(n: u64) -> (u64, u64, u64) {
            state ways[i: u64 in 0..=n]: u64;
            base ways[0] = 1;
            sentinel ways = 0;
            ways[i] = ways[i - 1] + ways[i - 2];
            let last = 80;
            state total[i in 0..=last]: u64;
            total[i] = sum(for k in 0..=i { ways[k] });
            let start = 4_000_000_080_u64;
            state leaps[i: u64 in 0..=n]: u64;
            leaps[i] = if i <= 80 { total[i] } else { leaps[i - 1_000_000_000] };
            (ways[10], total[last], leaps[start])
        }
    }
    // F(11), and F(83) - 1.
    assert_eq!(stairs(VAST), (89, 99_194_853_094_755_496, 99_194_853_094_755_496));
}

#[test]
fn one_whose_cells_are_all_needed_is_still_too_large() {
    dp! {
        #[dp(memory = 1 << 20)]
        try fn longest(n: u64, asks_all: bool) -> Result<Option<u64>, Error> {
            state t[i in 0..3][j: u64 in 0..n]: u64;
            sentinel t = 1;
            t[i][j] = t[i][j - 1] + t[i - 1][j / 2];
            Ok(if asks_all { t.max() } else { Some(t[2][n - 1]) })
        }

        try fn few_cells_read_often(n: u64) -> Result<u64, Error> {
            state t[i: u64 in 0..n]: u64;
            base t[0] = 1;
            t[i] = max(for _ in 0..n { t[i - 1] });
            Ok(t[n / n])
        }
    }
    for error in
        [longest(VAST, false).unwrap_err(), longest(VAST, true).unwrap_err(), few_cells_read_often(VAST).unwrap_err()]
    {
        assert_eq!(error.kind(), TooLarge);
        assert_mentions(&error, &["`fill memo`", "memory = BYTES"]);
    }
}

#[test]
fn a_declared_fill_is_kept_to() {
    dp! {
        try fn halvings(n: u64) -> Result<u64, Error> {
            state t[i: u64 in 0..=n]: u64;
            base t[0] = 0;
            t[i] = t[i / 2] + 1;
            fill forward;
            Ok(t[n])
        }
    }
    assert_mentions(&halvings(VAST).unwrap_err(), &["too large", "`fill memo`"]);
}
