//! Section 4: `INF` and `-INF`.

use crate::kind;
use dp_runtime::Error;
use dp_runtime::ErrorKind::{NoCandidate, Overflow, Undefined};
use dp_runtime::prelude::*;

#[test]
fn infinities_absorb_and_swap() {
    dp! {
        fn absorbed(x: i32) -> Vec<i32> {
            state t[i in 0..9]: i32;
            t[0] = INF - x;
            t[1] = -INF + x;
            t[2] = -t[0];
            t[3] = -t[1];
            t[4] = x - t[0];
            t[5] = t[0] * -x;
            t[6] = t[0] / x + t[0];
            t[7] = t[0] - t[1];
            t[8] = x / t[0];
            (0..9).map(|i| t[i]).collect()
        }
    }
    let (max, min) = (i32::MAX, i32::MIN);
    assert_eq!(absorbed(5), [max, min, min, max, min, min, max, max, 0]);
}

#[test]
fn what_has_no_limit_is_undefined() {
    dp! {
        try fn undefined(form: usize) -> Result<i64, Error> {
            state t[i in 0..7]: i64;
            t[0] = INF;
            t[1] = t[0] - INF;
            t[2] = t[0] + -INF;
            t[3] = t[0] * 0;
            t[4] = t[0] / t[0];
            t[5] = t[0] % 7;
            t[6] = sum(t[0], -t[0]);
            Ok(t[form])
        }
    }
    assert_eq!(undefined(0), Ok(i64::MAX));
    assert_eq!([1, 2, 3, 4, 5, 6].map(|form| kind(undefined(form))), [Err(Undefined); 6]);
}

#[test]
fn a_table_without_infinities_uses_its_whole_type() {
    every_fill! {
        try fn counted(n: usize) -> Result<u8, Error> {
            state t[i in 0..=n]: u8;
            base t[0] = 0;
            t[i] = t[i - 1] + 1 if t[i - 1] != INF || i > 0;
            fill forward;
            Ok(t[n] - 1 + 1)
        }
    }
    assert_eq!([counted(255), counted(256)], [Ok(255), Err(Overflow)]);
}

#[test]
fn a_finite_value_that_equals_a_reserved_one_overflows() {
    every_fill! {
        try fn shifted(x: i8, by: i8) -> Result<i8, Error> {
            state t[i in 0..2]: i8;
            sentinel t = INF;
            t[0] = x;
            t[i] = t[i - 1] + by;
            fill forward;
            Ok(t[1])
        }
    }
    assert_eq!([shifted(125, 1), shifted(-126, -1)], [Ok(126), Ok(-127)]);
    assert_eq!([shifted(126, 1), shifted(-127, -1), shifted(127, -1), shifted(5, -128)], [Err(Overflow); 4]);
}

#[test]
fn zero_is_not_reserved_in_an_unsigned_table() {
    dp! {
        try fn less(x: u8) -> Result<(u8, u8), Error> {
            state t[i in 0..2]: u8;
            t[0] = INF;
            t[1] = x - 1;
            Ok((t[0] - 200, t[1]))
        }
    }
    assert_eq!([less(1), less(0)].map(kind), [Ok((255, 0)), Err(Overflow)]);
}

#[test]
fn infinities_survive_conversion_between_tables() {
    every_fill! {
        try fn converted(at: usize) -> Result<(i64, i8, u16), Error> {
            state source[i in 0..3]: i32;
            state wide[i in 0..3]: i64;
            state narrow[i in 0..3]: i8;
            state unsigned[i in 0..3]: u16;
            source[i] = match i { 0 => 5, 1 => INF, _ => -INF };
            wide[i] = source[i] + 1;
            narrow[i] = { let cell = wide[i]; cell - 2 };
            unsigned[i] = max(narrow[i] * narrow[i], 0);
            fill forward;
            Ok((wide[at], narrow[at], unsigned[at]))
        }
    }
    assert_eq!([converted(0), converted(1)], [Ok((6, 4, 16)), Ok((i64::MAX, i8::MAX, u16::MAX))]);
    assert_eq!(converted(2), Err(Overflow), "an unsigned table has no -INF");
}

#[test]
fn only_a_tables_value_can_be_infinite() {
    dp! {
        try fn laundered(form: usize) -> Result<u32, Error> {
            state whole[i in 0..1]: u32;
            state far[i in 0..1]: u32;
            state t[i in 0..5]: u32;
            whole[_] = u32::MAX;
            far[_] = INF;
            t[0] = if form == 0 { far[0] } else { 0 };
            t[1] = whole[0];
            t[2] = std::convert::identity(far[0]);
            t[3] = { let (cell, _) = (far[0], 0); cell };
            t[4] = min(far[0], u32::MAX);
            Ok(t[form])
        }
    }
    assert_eq!(laundered(0), Ok(u32::MAX));
    assert_eq!([1, 2, 3, 4].map(|form| kind(laundered(form))), [Err(Overflow); 4]);
}

#[test]
fn an_empty_extreme_is_the_infinity_that_the_table_has() {
    dp! {
        try fn empty(form: usize) -> Result<f64, Error> {
            let none = 0..0;
            state signed[i in 0..3]: i8;
            state unsigned[i in 0..3]: u8;
            state finite_only[i in 0..1]: i8;
            state real[i in 0..3]: f64;
            state finite_real[i in 0..1]: f64;
            signed[i] = match i { 0 => min(), 1 => max(for k in none.clone() { k }), _ => INF };
            unsigned[i] = match i { 0 => min(if i > 0 { 1 }), 1 => max(), _ => INF };
            finite_only[i] = min(if i > 0 { 1 });
            real[i] = match i { 0 => min(), 1 => max(), _ => INF };
            finite_real[i] = max(if i > 0 { 1.0 });
            Ok(match form {
                0 | 1 => signed[form].into(),
                2 | 3 => unsigned[form - 2].into(),
                4 => finite_only[0].into(),
                5 | 6 => real[form - 5],
                _ => finite_real[0],
            })
        }
    }
    let (none, infinity) = (Err(NoCandidate), f64::INFINITY);
    let expected = [Ok(127.0), Ok(-128.0), Ok(255.0), none, none, Ok(infinity), Ok(-infinity), none];
    assert_eq!(std::array::from_fn(|form| kind(empty(form))), expected);
}

#[test]
fn inf_takes_its_type_from_what_it_meets() {
    dp! {
        fn met(limit: u16) -> (bool, bool, i64, u16, (u32, u8), i64) {
            state t[i in 0..2]: i64;
            state pair[i in 0..1]: (u32, u8);
            t[i] = if i == 0 { INF } else { -INF };
            pair[_] = (INF, 0);
            let mut best = INF;
            if limit < best {
                best = limit;
            }
            (t[0] == INF, -INF < t[1], if t[1] > 0 { t[1] } else { INF }, best, pair[0], min(INF, t[0] + 1))
        }
    }
    assert_eq!(met(9), (true, false, i64::MAX, 9, (u32::MAX, 0), i64::MAX));
}

#[test]
fn finite_knows_only_the_type() {
    assert_eq!([finite(u8::MAX), finite(0), finite(254)], [None, Some(0), Some(254)]);
    assert_eq!([finite(i64::MAX), finite(i64::MIN), finite(-i64::MAX)], [None, None, Some(-i64::MAX)]);
    assert_eq!([f64::INFINITY, f64::NEG_INFINITY, f64::MAX].map(finite), [None, None, Some(f64::MAX)]);
}
