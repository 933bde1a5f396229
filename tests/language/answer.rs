//! Section 1: the code after a system.

use crate::{kind, panic_message};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::fmt::Write;

#[test]
fn the_answer_reads_in_loops_closures_and_reducers() {
    every_fill! {
        fn squares(n: usize) -> (Vec<u32>, u32, u32, Option<usize>) {
            state square[i in 0..=n]: u32;
            base square[0] = 0;
            square[i] = square[i - 1] + 2 * i - 1;
            fill forward;
            let listed = (0..=n).map(|i| square[i]).collect();
            let mut odd = 0;
            for i in (1..=n).step_by(2) {
                odd += square[i];
            }
            let first_above = |limit| (0..=n).find(|&i| square[i] > limit);
            (listed, odd, sum(for i in 0..=n { square[i] }), first_above(5))
        }
    }
    assert_eq!(squares(4), (vec![0, 1, 4, 9, 16], 10, 30, Some(3)));
}

#[test]
fn a_closure_may_take_its_subscript_by_reference_or_leave_its_type_open() {
    every_fill! {
        fn ranked(a: &[i32]) -> (Vec<usize>, i32, Vec<i32>) {
            let n = a.len();
            state total[i in 0..n]: i32;
            sentinel total = 0;
            total[i] = total[i - 1] + a[i];
            fill forward;
            let mut order: Vec<usize> = (0..n).collect();
            order.sort_by_key(|i| -total[i]);
            let between = |from, to| total[to] - total[from];
            let first = (0..2).map(|i| total[i + 1]).collect();
            (order, between(0, n - 1), first)
        }
    }
    assert_eq!(ranked(&[3, -5, 9]), (vec![2, 0, 1], 4, vec![-2, 7]));
}

#[test]
fn the_answer_may_leave_early() {
    every_fill! {
        fn first_power_above(limit: Option<u64>) -> Option<usize> {
            state power[i in 0..20]: u64;
            base power[0] = 1;
            power[i] = 3 * power[i - 1];
            fill forward;
            let limit = limit?;
            for i in 0..20 {
                if power[i] > limit {
                    return Some(i);
                }
            }
            None
        }
    }
    assert_eq!([Some(80), Some(81), Some(u64::MAX), None].map(first_power_above), [Some(4), Some(5), None, None]);
}

#[test]
fn inputs_are_free_again_after_the_last_read() {
    dp! {
        fn append_total(a: &mut Vec<u32>, owned: Vec<u32>) -> Vec<u32> {
            state total[i in 0..a.len()]: u32;
            sentinel total = 0;
            total[i] = total[i - 1] + a[i] * owned[i];
            let last = total[a.len() - 1];
            a.push(last);
            owned
        }

        fn append_total_memoised(a: &mut Vec<u32>, owned: Vec<u32>) -> Vec<u32> {
            state total[i: usize]: u32;
            sentinel total = 0;
            total[i] = total[i - 1] + a[i] * owned[i];
            let last = total[a.len() - 1];
            a.push(last);
            owned
        }
    }
    let mut a = vec![1, 2];
    assert_eq!(append_total(&mut a, vec![10, 20]), [10, 20]);
    assert_eq!(append_total_memoised(&mut a, vec![1, 1, 1]), [1, 1, 1]);
    assert_eq!(a, [1, 2, 50, 53]);
}

#[test]
fn rules_keep_the_variables_that_the_answer_shadows() {
    every_fill! {
        fn shadowed(n: usize, step: u32) -> (u32, u32) {
            state t[i in 0..=n]: u32;
            base t[0] = 0;
            t[i] = t[i - 1] + step;
            fill forward;
            let last = t[n];
            let (n, step) = (n / 2, 1000);
            let i = n - 1;
            (last, t[n] + t[i] + step)
        }
    }
    assert_eq!(shadowed(10, 3), (30, 1027));
}

#[test]
fn a_subscript_in_the_answer_runs_once_and_in_its_turn() {
    every_fill! {
        fn walked(n: usize) -> (u32, u32, usize) {
            let mut cursor = 0..n;
            let mut at = n;
            state t[i in 0..=n]: u32;
            base t[0] = 1;
            t[i] = t[i - 1] * 2;
            fill forward;
            at -= 3;
            (t[cursor.next().unwrap()], t[at], cursor.len())
        }
    }
    assert_eq!(walked(10), (1, 128, 9));
}

#[test]
fn reads_work_inside_the_macros_of_std() {
    every_fill! {
        fn described(n: usize) -> (Vec<u32>, Vec<u32>, bool, String) {
            state t[i in 0..=n]: u32;
            base t[0] = 1;
            t[i] = {
                debug_assert!(t[i - 1] > 0, "{} at {i}", t[i - 1]);
                if matches!(t[i - 1], 1 | 2) { t[i - 1] + 1 } else { format!("{}0", t[i - 1]).parse::<u32>().unwrap() }
            };
            fill forward;
            assert!(t[0] == 1);
            assert!(t[0] < t[1],);
            std::assert_eq!(t[1], 2, "{:?}", t[1]);
            assert_ne!(t[1], t[2]);
            let mut text = format!("{} {last:>width$} {n}", t[0], last = t[n], width = t[2] as usize + 1);
            write!(text, " {}", t[2]).unwrap();
            (vec![t[0], t[1]], vec![t[2]; t[1] as usize], matches!(t[n], x if x > t[2]), text)
        }
    }
    assert_eq!(described(4), (vec![1, 2], vec![3, 3], true, "1  300 4 3".into()));
}

#[test]
fn a_failed_assertion_quotes_what_was_written() {
    dp! {
        fn asserted() {
            state t[i in 0..3]: usize;
            t[i] = i;
            assert!(t[2] == 5);
        }
    }
    assert_eq!(panic_message(asserted), "assertion failed: t[2] == 5");
}

#[test]
fn reads_stand_in_any_expression() {
    #[derive(Debug, PartialEq)]
    struct Report {
        last: i32,
        ratio: f64,
        sizes: [i32; 2],
    }
    dp! {
        fn report(n: usize) -> Option<Report> {
            state t[i in 0..=n]: i32;
            base t[0] = -1;
            t[i] = t[i - 1] * -2;
            let last = t[n];
            let 2 = t[1] else { return None };
            if let Some(small) = i8::try_from(t[n]).ok() && t[0] < 0 && small == 0 {
                return None;
            }
            let mut k = 0;
            while t[k].abs() < 4 { k += 1 }
            match t[k] { x if x == t[2] => {} _ => return None }
            t[0].checked_neg()?;
            Some(Report { last, ratio: t[n] as f64 / f64::from(t[1]), sizes: [-t[2].pow(2), (&t[t[1]]).abs()] })
        }
    }
    assert_eq!(report(3), Some(Report { last: 8, ratio: 4.0, sizes: [-16, 4] }));
}

#[test]
fn an_operator_on_a_tables_value_is_checked_in_the_answer() {
    dp! {
        try fn spent(form: u8, x: u8) -> Result<u8, Error> {
            state t[i in 0..2]: u8;
            t[i] = 200;
            let named = t[0];
            let mut total = t[1];
            let mut plain = x;
            Ok(match form {
                0 => t[0] + x,
                1 => x + named,
                2 => (if x > 0 { t[0] } else { t[1] }) + x,
                3 => max(t[0], 1) + x,
                4 => { total += x; total }
                5 => { plain += t[0]; plain }
                _ => sum(t[0], x),
            })
        }
    }
    for form in 0..7 {
        assert_eq!((spent(form, 55), kind(spent(form, 56))), (Ok(255), Err(ErrorKind::Overflow)), "form {form}");
    }
}

#[test]
fn an_operator_follows_the_leftmost_table() {
    dp! {
        fn mixed() -> (u32, u64) {
            state residue[i in 0..1]: u32 mod 7;
            state whole[i in 0..1]: u64;
            residue[i] = 5;
            whole[i] = 100;
            (residue[0] + whole[0], whole[0] + residue[0])
        }
    }
    assert_eq!(mixed(), (0, 105));
}

#[test]
fn reducers_work_on_plain_values_in_the_answer() {
    dp! {
        fn plain(a: &[i32], words: &[&str]) -> (i32, i32, f64, usize, bool, usize) {
            state t[i in 0..1]: u8;
            t[i] = 1;
            (
                min(for &x in a { x }),
                sum(for x in a { x * x }),
                product(for &x in a { f64::from(x) }),
                argmax(for (i, word) in words.iter().enumerate() { pick(i, word.len()) }),
                all(t[0] == 1, for x in a { *x != 0 }),
                max(a.len(), 1),
            )
        }
    }
    assert_eq!(plain(&[3, -2], &["a", "ccc", "bbb"]), (-2, 13, -6.0, 1, true, 2));
}
