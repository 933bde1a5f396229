//! Steps that overflow, and ranges in whole numbers.

use crate::{kind, lists};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind, Number};
use num_bigint::BigUint;
use std::time::Duration;

type Small = u8;

#[test]
fn a_negative_term_is_added_to_an_unsigned_cell() {
    every_fill! {
        try fn balance(changes: &[i64]) -> Result<(Small, Vec<usize>), Error> {
            state t[i in 0..changes.len()]: Small;
            sentinel t[i] = i * 300 + 400;
            t[i] = t[i - 1] + changes[i];
            fill forward;
            Ok((t[changes.len() - 1], t.path(changes.len() - 1)))
        }
    }
    for changes in lists(6, -120..=120).filter(|changes| !changes.is_empty()) {
        let wanted = changes.iter().try_fold(100, |total: u8, change| u8::try_from(i64::from(total) + change).ok());
        assert_eq!(
            balance(&changes),
            wanted.map(|t| (t, (0..changes.len()).rev().collect())).ok_or(ErrorKind::Overflow)
        );
    }
}

#[test]
fn a_huge_candidate_may_lose() {
    every_fill! {
        try fn line_ends(words: &[usize], width: usize) -> Result<(Vec<usize>, Vec<u64>, u8), Error> {
            let n = words.len();
            state cost[i in 0..=n]: u64;
            base cost[n] = 0;
            cost[i] = min(for j in i + 1..=n {
                let length = words[i..j].iter().sum::<usize>() + (j - i - 1);
                if length > width { break; }
                pick(j, cost[j] + if j == n { 0 } else { (width - length) * (width - length) })
            });
            fill reverse;
            Ok((cost.picks(0), cost.top(0, 1).into_iter().map(|way| way.value).collect(), cost.count_best::<u8>(0)))
        }
    }
    assert_eq!(line_ends(&[1, 1, 1], 600_000_000_000), Ok((vec![3], vec![0], 1)));
    assert_eq!(line_ends(&[1, 600_000_000_000], 600_000_000_000), Err(ErrorKind::Overflow));
}

#[test]
fn a_step_may_reach_128_bits_with_either_sign() {
    every_fill! {
        try fn scaled(a: u128, b: i128, c: u64) -> Result<u128, Error> {
            state t[i in 0..2]: u128;
            base t[0] = a;
            t[i] = (t[i - 1] + b) * c / c % a + max(-t[i - 1], 1 - (1 << 127));
            fill forward;
            Ok(t[1])
        }
    }
    assert_eq!(scaled(u128::MAX, -2, 1), Ok((1 << 127) - 2));
    assert_eq!(scaled(u128::MAX, -2, 2), Err(ErrorKind::Overflow));
    assert_eq!(scaled(5, -2, 0), Err(ErrorKind::Undefined));
}

#[test]
fn steps_are_exact_in_variables_conditions_and_arguments() {
    every_fill! {
        try fn wandering(w: u64, v: i8) -> Result<[u8; 5], Error> {
            state t[i in 0..6]: u8;
            base t[0] = 200;
            t[1] = { let far = t[0] + w; if far <= 250 { far } else { far - w - 1 } };
            t[2] = 7 if t[0] * w > t[1];
            t[3] = (t[0] + v).reverse_bits();
            t[4] = argmin(for k in 0..2 { pick(k, t[k] * w) });
            t[5] = at_most(9, sum(for k in 0..2 { t[k] }));
            fill forward;
            Ok([t[1], t[2], t[3], t[4], t[5]])
        }
    }
    assert_eq!(wandering(u64::MAX, -8), Ok([199, 7, 3, 1, 9]));
    assert_eq!(wandering(u64::MAX, 100), Err(ErrorKind::Overflow));
}

#[test]
fn infinities_stay_beyond_every_step() {
    every_fill! {
        try fn capped(step: i64) -> Result<[i8; 3], Error> {
            state t[i in 0..4]: i8;
            base t[0] = INF;
            t[1] = min(t[0] - step, 100 * step / step);
            t[2] = max(-t[0] * step, step % t[0] - step - 3);
            t[3] = t[0] + step;
            fill forward;
            Ok([t[1], t[2], t[3]])
        }
    }
    assert_eq!(capped(1000), Ok([100, -3, i8::MAX]));
    assert_eq!(capped(-1000), Ok([100, i8::MAX, i8::MAX]));
}

#[test]
fn a_cell_beyond_its_bound_is_dead_although_it_overflows() {
    every_fill! {
        try fn within(a: &[u64], most: u32) -> Result<Option<u8>, Error> {
            state t[i in 0..a.len()]: u8 in ..=most;
            base t[0] = a[0];
            t[i] = t[i - 1] + a[i];
            fill forward;
            Ok(finite(t[a.len() - 1]))
        }
    }
    assert_eq!(
        [within(&[200, 100], 250), within(&[900, 1], 250), within(&[9, 1], 900)],
        [Ok(None), Ok(None), Ok(Some(10))]
    );
    assert_eq!(within(&[200, 100], 300), Err(ErrorKind::Overflow));
}

#[test]
fn a_cyclic_table_settles_on_exact_candidates() {
    dp! {
        try fn shortest(edges: &[(usize, usize, i64)], start: u8) -> Result<(u8, Vec<usize>), Error> {
            state far[v in 0..4]: u8 from INF;
            base far[0] = start;
            far[v] = min(for &(from, to, length) in edges { if to == v { far[from] + length } });
            Ok((far[3], far.path(3)))
        }
    }
    let edges = [(0, 3, 1 << 40), (0, 2, 9), (0, 1, 20), (1, 2, -15), (2, 1, 15), (2, 3, -1)];
    assert_eq!(kind(shortest(&edges, 0)), Ok((4, vec![3, 2, 1, 0])));
    assert_eq!(kind(shortest(&[(0, 3, -1)], 0)), Err(ErrorKind::Overflow));
    assert!(shortest(&[(0, 3, 1), (3, 3, -1)], 100).is_err());
}

#[test]
fn keys_and_type_parameters_are_exact_and_other_types_keep_their_operators() {
    dp! {
        fn lowered<S: Number>(start: S, by: i8) -> S {
            state t[word: String]: S;
            t[word] = start if word.is_empty();
            t[word] = t[word[1..].to_owned()] + by;
            t["abc".to_owned()]
        }

        try fn timed(step: Duration, limit: &BigUint) -> Result<u32, Error> {
            state t[i in 0..3]: u32;
            base t[0] = 2;
            t[i] = (t[i - 1] * step).as_secs() if t[i - 1] * limit > *limit;
            Ok(t[2])
        }
    }
    assert_eq!((lowered(9_u16, -3), lowered(9.5, -3)), (0, 0.5));
    assert_eq!(kind(timed(Duration::from_secs(3), &5_u8.into())), Ok(18));
    assert_eq!(kind(timed(Duration::from_secs(1 << 30), &5_u8.into())), Err(ErrorKind::Overflow));
}

#[test]
fn a_range_that_would_overflow_is_worked_out_in_whole_numbers() {
    every_fill! {
        try fn windows(a: &[i64], w: usize) -> Result<Vec<i64>, Error> {
            let n = a.len();
            state t[i in 0..n]: i64;
            t[i] = sum(for k in max(0, i - w)..i { t[k] % 7 })
                + sum(for k in (0..=i - 2).rev() { a[k] })
                + sum(for k in (i..min(n, i + w)).step_by(2) { a[k] })
                + sum(for k in i..i + w { if k >= n { break; } k });
            fill forward;
            Ok(t.table().iter().map(|(_, cell)| *cell).collect())
        }
    }
    for (a, w) in lists(40, -9..=9).step_by(9).zip([0, 3, 20, usize::MAX].into_iter().cycle()) {
        let mut t: Vec<i64> = Vec::new();
        for i in 0..a.len() {
            let ahead = i..i.saturating_add(w).min(a.len());
            let before = t[i.saturating_sub(w)..].iter().map(|t| t % 7).chain(a[..i.saturating_sub(1)].iter().copied());
            t.push(before.chain(ahead.clone().step_by(2).map(|k| a[k])).chain(ahead.map(|k| k as i64)).sum());
        }
        assert_eq!(windows(&a, w), Ok(t));
    }
}

#[test]
fn a_round_that_does_not_fit_is_a_fault_once_it_comes() {
    every_fill! {
        try fn back(i: u8, stop: u8) -> Result<f64, Error> {
            state t[only in 0..1]: f64;
            t[_] = sum(for k in (i - 3..i).rev() { if k == stop { break; } k });
            fill forward;
            Ok(t[0])
        }
    }
    assert_eq!([back(2, 0), back(2, 9), back(3, 9)], [Ok(1.0), Err(ErrorKind::Overflow), Ok(3.0)]);
}

#[test]
fn a_window_that_starts_before_the_table_keeps_its_speed() {
    dp! {
        fn ways(n: usize, w: usize) -> u64 {
            state t[i in 0..=n]: u64 mod 1_000_000_007;
            base t[0] = 1;
            t[i] = sum(#[dp(sublinear)] for k in max(0, i - w)..i { t[k] });
            t[n]
        }
    }
    assert_eq!(
        BigUint::from(ways(200_000, 200_000)),
        BigUint::from(2_u8).modpow(&199_999_u32.into(), &1_000_000_007_u32.into())
    );
}

#[test]
fn a_message_gives_the_expression_and_its_line() {
    let line = line!() + 6;
    dp! {
        try fn faulty(a: &[u8], at: usize) -> Result<u8, Error> {
            state t[i in 0..5]: u8;
            state lazy[i: usize]: f64;
            base t[0] = 200;
            t[1] = t[i - 1] * 2 + 1;
            t[2] = 1 + 5 / a[0];
            t[3] = a[i - 9];
            t[4] = sum(for k in i - 5..i { k });
            lazy[i] = 0.5 * f64::from(a[0] - 1);
            Ok(if at < 5 { t[at] } else { lazy[at] as u8 })
        }
    }
    for (offset, expression) in
        ["t[i - 1] * 2 + 1", "5 / a[0]", "i - 9", "i - 5..i", "a[0] - 1"].into_iter().enumerate()
    {
        let (message, line) = (faulty(&[0], offset + 1).unwrap_err().to_string(), line as usize + offset);
        assert!(message.contains(&format!("`{expression}`, line {line} of {}", file!())), "{message}");
    }
}
