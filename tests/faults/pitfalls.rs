//! The mistakes that handwritten dynamic programs and caching macros are known for.

use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

#[test]
fn nothing_outlives_a_call() {
    every_fill! {
        fn rob(houses: &[u32]) -> u32 {
            state best[i in 0..houses.len()]: u32;
            sentinel best = 0;
            best[i] = max(best[i + 1], best[i + 2] + houses[i]);
            fill reverse;
            best[0]
        }
    }
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..50).for_each(|_| assert_eq!((rob(&[1, 2, 3, 1]), rob(&[2, 7, 9, 3, 1])), (4, 12))));
        }
    });
}

#[test]
fn a_panic_in_a_rule_leaves_the_next_call_sound() {
    every_fill! {
        fn total(a: &[u32], n: usize) -> u32 {
            state total[i in 0..n]: u32;
            sentinel total = 0;
            total[i] = total[i - 1] + a[i];
            fill forward;
            total[n - 1]
        }
    }
    assert!(std::panic::catch_unwind(|| total(&[1, 2], 3)).is_err());
    assert_eq!(total(&[5, 6, 7], 3), 18);
}

#[test]
fn infinity_neither_overflows_nor_passes_for_an_answer() {
    every_fill! {
        try fn fewest_coins(coins: &[u32], amount: u32) -> Result<Option<u16>, Error> {
            state fewest[a in 0..=amount]: u16;
            base fewest[0] = 0;
            sentinel fewest = INF;
            fewest[a] = 1 + min(for coin in coins { fewest[a - coin] });
            fill forward;
            Ok(finite(fewest[amount]))
        }
    }
    assert_eq!([fewest_coins(&[2], 9999), fewest_coins(&[], 5)], [Ok(None); 2]);
    assert_eq!([fewest_coins(&[1], 10_000), fewest_coins(&[1], 65_534)], [Ok(Some(10_000)), Ok(Some(65_534))]);
    assert_eq!(fewest_coins(&[1], 65_535), Err(ErrorKind::Overflow));
}

#[test]
fn infinity_plus_a_negative_edge_is_still_unreachable() {
    every_fill! {
        fn distance(nodes: usize, edges: &[(usize, usize, i32)], to: usize) -> Option<i32> {
            state dist[round in 0..nodes][v in 0..nodes]: i32;
            base dist[0][v] = if v == 0 { 0 } else { INF };
            dist[round][v] = min(dist[round - 1][v], for &(from, to, cost) in edges {
                if to == v { dist[round - 1][from] + cost }
            });
            fill forward;
            finite(dist[nodes - 1][to])
        }
    }
    assert_eq!(distance(3, &[(1, 2, -1)], 2), None);
    assert_eq!(distance(3, &[(1, 2, -1), (0, 1, -4)], 2), Some(-5));
}

every_fill! {
    try fn local_alignment(a: &[u8], b: &[u8], reward: i32) -> Result<Option<i32>, Error> {
        state score[i in 0..=a.len()][j in 0..=b.len()]: i32;
        base score[0][_] = 0;
        base score[_][0] = 0;
        score[i][j] = max(
            0,
            score[i - 1][j - 1] + if a[i - 1] == b[j - 1] { reward } else { -1 },
            score[i - 1][j] - 1,
            score[i][j - 1] - 1,
        );
        fill forward;
        Ok(score.max())
    }
}

#[test]
fn no_narrow_lane_saturates() {
    let a = [b'A'; 400];
    for reward in [82, 100, i32::MAX / 400] {
        assert_eq!(local_alignment(&a, &a, reward), Ok(Some(400 * reward)));
    }
    assert_eq!(local_alignment(&a, &a, i32::MAX / 400 + 1), Err(ErrorKind::Overflow));
}

#[test]
fn no_index_underflows() {
    every_fill! {
        fn common(a: &[u8], b: &[u8]) -> u32 {
            state len[i in 0..a.len()][j in 0..b.len()]: u32;
            sentinel len = 0;
            len[i][j] = len[i - 1][j - 1] + 1 if a[i] == b[j];
            len[i][j] = max(len[i - 1][j], len[i][j - 1]);
            fill forward;
            len[a.len() - 1][b.len() - 1]
        }
    }
    every_fill! {
        fn knapsack(weight: &[usize], value: &[u32], capacity: usize) -> u32 {
            state best[i in 0..weight.len()][w in 0..=capacity]: u32;
            sentinel best = 0;
            best[i][w] = max(best[i - 1][w], if w - weight[i] >= 0 { best[i - 1][w - weight[i]] + value[i] });
            fill forward;
            best[weight.len() - 1][capacity]
        }
    }
    assert_eq!([common(&[0], &[0, 0]), common(&[], &[0]), common(&[], &[])], [1, 0, 0]);
    assert_eq!([knapsack(&[3], &[9], 2), knapsack(&[usize::MAX, 2], &[9, 4], 2), knapsack(&[], &[], 0)], [0, 4, 0]);
}

#[test]
fn an_input_or_a_result_may_be_empty() {
    every_fill! {
        fn edit_distance(a: &[u8], b: &[u8]) -> u32 {
            state dist[i in 0..=a.len()][j in 0..=b.len()]: u32;
            base dist[0][_] = j;
            base dist[_][0] = i;
            dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
            dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
            fill forward;
            dist[a.len()][b.len()]
        }
    }
    assert_eq!([edit_distance(b"", b""), edit_distance(b"", &[0; 99]), edit_distance(&[0; 99], b"")], [0, 99, 99]);
    assert_eq!([local_alignment(b"TTT", b"AAA", 2), local_alignment(b"", b"", 2)], [Ok(Some(0)); 2]);
}
