//! Section 4: values compute in the cell type.

use crate::kind;
use dp_runtime::Error;
use dp_runtime::ErrorKind::{Overflow, Undefined};
use dp_runtime::prelude::*;

#[test]
fn every_value_position_converts() {
    type Wide = i64;
    dp! {
        fn converted(small: u8, signed: &i16, size: &&usize) -> Vec<Wide> {
            state t[i in 0..12]: Wide;
            t[0] = small;
            t[1] = small * small - size;
            t[2] = -small;
            t[3] = if small > 0 { signed } else { size };
            t[4] = match small { 0 => small, _ => { let _ = 0; size } };
            t[5] = min(small, signed, for x in [7_u64] { x });
            t[6] = max(pick('a', small), pick('b', size));
            t[7] = at_least(signed, small) + at_most(signed, size);
            t[8] = signed.max(size).min(small);
            t[9] = argmax(pick(small, 0.5), pick(signed, 1.5));
            t[10] = product(small, signed, i) / 7_u8 % 1000_u32;
            t[11] = b'a' + (small);
            (0..12).map(|i| t[i]).collect()
        }
    }
    assert_eq!(converted(200, &-3, &&9), [200, 39991, -200, -3, 9, -3, 200, 197, 9, -3, -857, 297]);
}

#[test]
fn literals_and_open_calls_take_the_cell_type() {
    dp! {
        fn open(a: &[u64]) -> Vec<u128> {
            state t[i in 0..6]: u64;
            state wide[i in 0..1]: u128;
            t[0] = 5_000_000_000;
            t[1] = 1 << 40;
            t[2] = (3 << (i + 38)) + 1;
            t[3] = a.iter().sum() + a.iter().copied().product();
            t[4] = Default::default();
            t[5] = "6000000000".parse().unwrap_or(0) + a.len();
            wide[_] = 340_282_366_920_938_463_463_374_607_431_768_211_455 - 1;
            (0..6).map(|i| t[i].into()).chain([wide[0]]).collect()
        }
    }
    assert_eq!(open(&[3, 4]), [5_000_000_000, 1 << 40, (3 << 40) + 1, 19, 0, 6_000_000_002, u128::MAX - 1]);
}

#[test]
fn a_value_that_does_not_fit_is_a_fault() {
    dp! {
        try fn narrow(form: usize, x: i32) -> Result<u8, Error> {
            state t[i in 0..8]: u8;
            t[0] = x;
            t[1] = 255 + x;
            t[2] = 0 - x;
            t[3] = 128 * x;
            t[4] = -x;
            t[5] = 1 << x;
            t[6] = sum(for _ in 0..x { 100 });
            t[7] = product(for _ in 0..x { 16 });
            Ok(t[form])
        }
    }
    let limits = [(255, 255), (0, 255), (0, 0), (1, 128), (0, 0), (7, 128), (2, 200), (1, 16)];
    for (form, (largest, value)) in limits.into_iter().enumerate() {
        assert_eq!((narrow(form, largest), kind(narrow(form, largest + 1))), (Ok(value), Err(Overflow)), "form {form}");
    }
    assert_eq!(kind(narrow(0, -1)), Err(Overflow));
}

#[test]
fn every_operator_is_exact_or_a_fault() {
    dp! {
        try fn applied(operator: usize, a: i8, b: i8) -> Result<i8, Error> {
            state t[i in 0..6]: i8;
            t[i] = match i { 0 => a + b, 1 => a - b, 2 => a * b, 3 => a / b, 4 => a % b, _ => -a };
            fill memo;
            Ok(t[operator])
        }
    }
    let samples = [-128, -127, -12, -1, 0, 1, 11, 126, 127];
    for (a, b) in samples.into_iter().flat_map(|a: i32| samples.map(|b| (a, b))) {
        let exact = [Some(a + b), Some(a - b), Some(a * b), a.checked_div(b), a.checked_rem(b), Some(-a)];
        for (operator, exact) in exact.into_iter().enumerate() {
            let expected = exact.ok_or(Undefined).and_then(|exact| i8::try_from(exact).or(Err(Overflow)));
            assert_eq!(kind(applied(operator, a as i8, b as i8)), expected, "operator {operator} on {a} and {b}");
        }
    }
}

#[test]
fn an_intermediate_is_a_fault_or_exact_and_never_wraps() {
    every_fill! {
        try fn halved(x: u8) -> Result<u8, Error> {
            state t[i in 0..1]: u8;
            t[i] = (x + x) / 2;
            fill forward;
            Ok(t[0])
        }
    }
    assert_eq!(halved(127), Ok(127));
    assert!(matches!(halved(200), Ok(200) | Err(Overflow)));
}

#[test]
fn casts_bit_operators_and_methods_are_plain_rust() {
    dp! {
        fn plain(x: u32) -> Vec<u8> {
            state t[i in 0..5]: u8;
            t[0] = x as u8;
            t[1] = t[0] << 4;
            t[2] = !t[0] & 0xf0 | 1;
            t[3] = t[0].wrapping_mul(100);
            t[4] = u8::saturating_add(t[0], 250);
            (0..5).map(|i| t[i]).collect()
        }
    }
    assert_eq!(plain(0x1_1f), [0x1f, 0xf0, 0xe1, 28, 255]);
}

#[test]
fn a_tables_value_keeps_its_arithmetic_in_guards_lets_and_arguments() {
    dp! {
        fn kept(step: usize) -> Vec<i64> {
            state far[i in 0..1]: i32;
            state t[i in 0..4]: i64;
            far[_] = INF;
            t[0] = 1 if far[0] + step == INF;
            t[1] = { let cell = far[0]; let further = cell + step; i64::from(further == INF) };
            t[2] = i64::from(far[0] - 5);
            t[3] = { let mut cell = far[0]; cell -= 5; cell *= 2; i64::from(cell) };
            (0..4).map(|i| t[i]).collect()
        }
    }
    assert_eq!(kept(3), [1, 1, i32::MAX.into(), i32::MAX.into()]);
}

#[test]
fn a_tables_value_may_be_a_subscript_a_bound_or_an_inputs_index() {
    every_fill! {
        fn failure(text: &[u8]) -> Vec<usize> {
            let n = text.len();
            state border[i in 0..n]: usize;
            base border[0] = 0;
            border[i] = {
                let mut k = border[i - 1];
                while k > 0 && text[k] != text[i] {
                    k = border[k - 1];
                }
                if text[k] == text[i] { k + 1 } else { sum(for _ in 0..border[i - 1] + 1 { 0 }) }
            };
            fill forward;
            (0..n).map(|i| border[i]).collect()
        }
    }
    assert_eq!(failure(b"aabaaab"), [0, 1, 0, 1, 2, 2, 3]);
}

#[test]
fn a_name_that_is_bound_again_is_no_longer_a_tables_value() {
    dp! {
        fn rebound() -> (u32, u32, f64) {
            state t[i in 0..1]: u32 mod 10;
            t[_] = 7;
            let x = t[0];
            let reduced = x + x;
            let x = 7;
            let cast = t[0] as f64;
            (reduced, x + x, cast + cast)
        }
    }
    assert_eq!(rebound(), (4, 14, 14.0));
}

#[test]
fn a_narrow_table_reads_a_wide_one_and_the_reverse() {
    every_fill! {
        try fn digits(n: usize) -> Result<(u8, i128), Error> {
            state power[i in 0..=n]: u64;
            state narrow[i in 0..=n]: u8;
            state wide[i in 0..=n]: i128;
            base power[0] = 1;
            power[i] = power[i - 1] * 3;
            narrow[i] = power[i];
            wide[i] = narrow[i] * narrow[i] - power[i] * 1000;
            fill forward;
            Ok((narrow[n], wide[n]))
        }
    }
    assert_eq!([digits(5), digits(6)], [Ok((243, 243 * 243 - 243_000)), Err(Overflow)]);
}
