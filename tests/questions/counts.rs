//! The types that `count_best` counts in.

use crate::kind;
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use num_bigint::BigUint;
use std::ops::{Add, Mul};

dp! {
    /// All the walks across an `n` by `n` grid tie.
    try fn walks<N: Clone + From<u8> + Add<Output = N> + Mul<Output = N> + 'static>(n: usize) -> Result<N, Error> {
        state len[i in 0..=n][j in 0..=n]: u32;
        base len[0][0] = 0;
        sentinel len = INF;
        len[i][j] = 1 + min(len[i - 1][j], len[i][j - 1]);
        Ok(len.count_best::<N>(n, n))
    }
}

#[test]
fn any_number_type_counts_and_integers_are_checked() {
    let central = |n: u32| (1..=n).fold(BigUint::from(1_u8), |product, i| product * (n + i) / i);
    assert_eq!(walks::<BigUint>(80), Ok(central(80)));
    assert_eq!((walks::<u8>(5), walks::<f64>(5)), (Ok(252), Ok(252.0)));
    assert_eq!(kind(walks::<u8>(6)), Err(ErrorKind::Overflow));
}

#[test]
fn only_the_result_must_fit() {
    every_fill! {
        try fn count(bonus: i32) -> Result<i8, Error> {
            state t[i in 0..200]: i32;
            sentinel t = 0;
            t[i] = max(t[i - 1], t[i - 1]);
            state root: i32;
            root = max(t[199], t[5] + bonus);
            fill forward;
            Ok(root.count_best::<i8>())
        }
    }
    assert_eq!((count(1), count(0)), (Ok(64), Err(ErrorKind::Overflow)));
}

#[test]
fn a_cell_without_choices_has_one_solution_or_none() {
    dp! {
        fn counts() -> [u8; 4] {
            state t[i in 0..3]: u32;
            sentinel t[-1] = 0;
            sentinel t = INF;
            t[i] = t[i - 1] + if i == 2 { INF } else { 1 };
            [t.count_best(1), t.count_best::<_>(2), t.count_best(-1), t.count_best(7)]
        }
    }
    assert_eq!(counts(), [1, 0, 1, 0]);
}

#[test]
fn every_candidate_of_an_any_is_needed() {
    dp! {
        try fn beyond(counts: bool) -> Result<usize, Error> {
            state ok[i in 0..2]: bool;
            ok[i] = any(pick(i, true), ok[i + 1]);
            Ok(if counts { ok.count_best(0) } else { ok.picks(0).len() })
        }

        try fn circle(counts: bool) -> Result<usize, Error> {
            state ok[i in 0..2]: bool;
            ok[i] = any(pick(i, true), ok[1 - i]);
            Ok(if counts { ok.count_best(0) } else { ok.top(0, 1).len() })
        }
    }
    assert_eq!([false, true].map(|counts| kind(beyond(counts))), [Ok(1), Err(ErrorKind::OutOfRange)]);
    assert_eq!([false, true].map(|counts| kind(circle(counts))), [Err(ErrorKind::Cycle); 2]);
}

#[test]
fn rounds_that_a_fast_fill_skips_still_count() {
    every_fill! {
        fn ties(n: usize) -> [usize; 2] {
            state t[i in 0..n][j in 0..2]: u32;
            t[i][j] = i % 2 + j;
            state down_columns[j in 0..2]: u32;
            down_columns[j] = max(for i in 0..n { t[i][j] });
            state sliding[i in 0..n]: u32;
            sliding[i] = 0 if i < n - 1;
            sliding[i] = max(for k in i - 40..i { sliding[k] });
            fill forward;
            [down_columns.count_best(1), sliding.count_best(n - 1)]
        }
    }
    assert_eq!(ties(100), [50, 40]);
}
