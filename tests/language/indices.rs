//! Section 4: indices are exact, and other operators are checked in their own type.

use crate::{kind, lists, subsets};
use dp_runtime::Error;
use dp_runtime::ErrorKind::{OutOfRange, Overflow, Undefined};
use dp_runtime::prelude::*;

#[test]
fn subscripts_compute_on_whole_numbers() {
    dp! {
        fn subscripts(small: u8, negative: i16, huge: &u64) -> [i64; 10] {
            state t[i in 0..0]: i64;
            sentinel t = i;
            t[i] = 0;
            [
                t[small + small],
                t[3 - small],
                t[-small],
                t[negative / 2],
                t[negative % 4],
                t[huge * 4 / huge],
                t[min(small, negative)],
                t[max(negative, 0) - 1],
                t[(1 << 70) / (1 << (small - 132))],
                t[if small > 0 { negative - small } else { small }],
            ]
        }
    }
    assert_eq!(subscripts(200, -7, &u64::MAX), [400, -197, -200, -3, -3, 4, -7, -1, 4, -207]);
}

#[test]
fn a_subscript_beyond_128_bits_or_over_zero_is_a_fault() {
    dp! {
        try fn read(a: u128, b: i128) -> Result<u8, Error> {
            state t[i in 0..4]: u8;
            t[i] = i;
            Ok(t[a * a / b])
        }
    }
    assert_eq!([read(1 << 60, 1 << 119), read(3, 3)], [Ok(2), Ok(3)]);
    assert_eq!(
        [read(1 << 64, 1), read(1, 0), read(1 << 32, 1)].map(kind),
        [Err(Overflow), Err(Undefined), Err(OutOfRange)]
    );
}

#[test]
fn weights_need_no_cast_and_no_guard() {
    every_fill! {
        fn knapsack(weight: &[i64], capacity: u8) -> i32 {
            let n = weight.len();
            state best[i in 0..=n][w in 0..=capacity]: i32;
            base best[0][_] = 0;
            sentinel best = -INF;
            best[i][w] = max(best[i - 1][w], best[i - 1][w - weight[i - 1]] + weight[i - 1]);
            fill forward;
            best[n][capacity]
        }
    }
    for weight in lists(7, 0..=120) {
        let best = subsets(&weight).map(|chosen| chosen.iter().sum::<i64>()).filter(|&total| total <= 255).max();
        assert_eq!(Some(knapsack(&weight, 255).into()), best);
    }
}

#[test]
fn bounds_are_exact() {
    every_fill! {
        fn cells(n: usize, bits: u8) -> usize {
            state t[i in 0..n - 1][mask in 0..1 << bits][d: i8 in -bits..bits / 2]: u8;
            t[i][mask][d] = 0;
            fill forward;
            t.table().iter().count()
        }
    }
    assert_eq!([cells(0, 3), cells(3, 3)], [0, 2 * 8 * 4]);
}

#[test]
fn a_comparison_with_an_index_is_exact() {
    every_fill! {
        fn compared(limit: i8, big: &u128) -> Vec<[bool; 7]> {
            state t[i in 0..3]: [bool; 7];
            t[i] = [i > limit, i - 2 >= 0, limit + 2 == i, -i < limit, i * 200 != 400, big > i, max(i - 5, limit) < 0];
            fill forward;
            (0..3).map(|i| t[i]).collect()
        }
    }
    let expected = (0..3).map(|i: i32| [true, i >= 2, i == 1, i == 2, i != 2, true, true]);
    assert_eq!(compared(-1, &(1 << 100)), expected.collect::<Vec<_>>());
}

#[test]
fn a_comparison_takes_an_operand_whose_type_is_open() {
    dp! {
        fn counted(a: &[usize]) -> usize {
            let limit = 2;
            let seen = [1];
            state t[i in 0..8]: usize;
            sentinel t = 0;
            t[i] = t[i - 1] + 1 if i == limit || i == seen[0] || i == a.iter().sum() || i == "7".parse().unwrap();
            t[i] = t[i - 1] + a.iter().filter(|&x| x == &i).count() + a.iter().filter(|x| **x + 9 < i).count();
            t[7] + a[limit]
        }
    }
    assert_eq!(counted(&[0, 5, 0]), 4 + 2);
}

#[test]
fn bit_operators_on_an_index_are_plain_rust() {
    every_fill! {
        fn assignments(allowed: &[u32]) -> u64 {
            let n = allowed.len();
            state ways[mask in 0..1 << n]: u64;
            base ways[0] = 1;
            ways[mask] = sum(for k in 0..n {
                let row = mask.count_ones() as usize - 1;
                if mask & (1 << k) != 0 && allowed[row] >> k & 1 == 1 && mask >= 1 << k {
                    min(ways[mask ^ (1 << k)], ways[mask - (1 << k)], ways[mask & !(1 << k)])
                }
            });
            fill forward;
            ways[(1 << n) - 1]
        }
    }
    assert_eq!(assignments(&[0b1110, 0b1101, 0b1011, 0b0111]), 9);
}

#[test]
fn any_other_operator_in_a_rule_is_checked_in_its_own_type() {
    dp! {
        try fn checked(form: usize, x: u8, y: i8) -> Result<u64, Error> {
            state t[i in 0..9]: u64;
            t[0] = u64::from(x + 1);
            t[1] = 1 if x * 2 > 0;
            t[2] = sum(for k in 1..x + 2 { u64::from(k > 1) });
            t[3] = { let next = x + 1; next };
            t[4] = (-y).unsigned_abs();
            t[5] = { let mut total = x; total += 1; total };
            t[6] = [x].iter().map(|x| x + 1).count() + [x].map(|x| x + 1)[0];
            t[7] = (y / -1) as u64;
            t[8] = [1, 2][usize::from(254 - x) % 2];
            Ok(t[form])
        }
    }
    for (form, expected) in [2, 1, 1, 2, 1, 2, 3, 1, 2].into_iter().enumerate() {
        assert_eq!(
            (checked(form, 1, -1), kind(checked(form, 255, -128))),
            (Ok(expected), Err(Overflow)),
            "form {form}"
        );
    }
}

#[test]
fn an_underflow_in_an_inputs_subscript_is_a_fault_of_that_cell() {
    every_fill! {
        try fn previous(a: &[u8], at: usize) -> Result<u8, Error> {
            state t[i in 0..=a.len()]: u8;
            t[i] = a[i - 1];
            fill forward;
            Ok(t[at])
        }
    }
    assert_eq!([previous(&[5, 6], 2), previous(&[5, 6], 0)], [Ok(6), Err(Overflow)]);
}

#[test]
fn checked_operators_leave_inference_as_it_is() {
    dp! {
        fn inferred(a: &[u32], grid: &[Vec<u8>]) -> u32 {
            let offset = 1;
            let scale = 0.5;
            state t[i in 0..a.len()]: u32;
            sentinel t = 0;
            t[i] = t[i - offset] + a[(i + offset) % a.len()] + sum(for k in 0..2 { a[k + 1] + grid[k][1 - k] })
                + ((i + 1) as f64 * scale * 2.0) as u32 + (a[i] - 1).pow(2)
                + sum(for (dx, dy) in [(0, -1), (1, 0)] { if dx + dy > 0 { t[i - dx + dy] * 0 + 1 } });
            t[1]
        }
    }
    assert_eq!(inferred(&[1, 2, 3], &[vec![0, 10], vec![20, 0]]), (2 + 35 + 1 + 1) + (3 + 35 + 2 + 1 + 1));
}
