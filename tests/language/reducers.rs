//! Section 5: reducers, picks and clamps.

use crate::{kind, lists, subsets};
use dp_runtime::Error;
use dp_runtime::ErrorKind::{NoCandidate, OutOfRange, Undefined};
use dp_runtime::prelude::*;

#[test]
fn a_for_gives_a_candidate_each_round_and_an_if_one_or_none() {
    every_fill! {
        fn longest_rise(a: &[i64]) -> usize {
            state len[i in 0..a.len()]: usize;
            len[i] = max(1, for k in 0..i { if a[k] < a[i] { len[k] + 1 } });
            fill forward;
            len.max().unwrap_or(0)
        }
    }
    for a in lists(8, 0..=5) {
        let rising = subsets(&a).filter(|chosen| chosen.is_sorted_by(|x, y| x < y));
        assert_eq!(Some(longest_rise(&a)), rising.map(|chosen| chosen.len()).max());
    }
}

#[test]
fn candidates_nest_with_any_control_flow() {
    dp! {
        fn gathered(rows: &[&[Option<i32>]]) -> i64 {
            state t[i in 0..1]: i64;
            t[_] = sum(
                'rows: for row in rows {
                    let Some(first) = row.first() else { continue };
                    if first.is_none() { 1_000_000 } else if row.len() < 9 {
                        for entry in *row {
                            if *entry == Some(-1) { continue 'rows; }
                            if let Some(x) = entry {
                                match x {
                                    0 => break,
                                    -2 => break 'rows,
                                    1 => {}
                                    2 => (),
                                    3 => for k in 0..3 { 1000 * k },
                                    x if x % 2 == 0 => if *x > 4 { x },
                                    _ => { let twice = 2 * x; twice }
                                }
                            }
                        }
                    }
                },
                { let last = 10_000; last },
            );
            t[0]
        }
    }
    let rows: [&[Option<i32>]; 6] = [
        &[],
        &[None],
        &[Some(1), Some(2), Some(3), None, Some(0), Some(5)],
        &[Some(4), Some(6), Some(-1), Some(5)],
        &[Some(7), Some(-2)],
        &[Some(5)],
    ];
    assert_eq!(gathered(&rows), 1_000_000 + 3000 + 6 + 14 + 10_000);
}

#[test]
fn a_macro_or_a_loop_with_a_value_may_be_a_blocks_candidate() {
    dp! {
        fn tails(a: &[u8]) -> (bool, Vec<u8>, u8) {
            state t[i in 0..1]: u8;
            t[_] = max(for &x in a {
                let mut rounded = x;
                loop {
                    if rounded % 4 == 0 { break rounded; }
                    rounded += 1;
                }
            });
            (any(for x in a { matches! { x, 3 } }), max(for &x in a { vec![x, t[0]] }), t[0])
        }
    }
    assert_eq!(tails(&[3, 8]), (true, vec![8, 8], 8));
}

#[test]
fn a_reducer_inside_one_of_the_same_name_adds_its_candidates() {
    dp! {
        try fn nested(form: usize, a: &[u32]) -> Result<u32, Error> {
            state t[i in 0..4]: u32;
            t[0] = min(7, min(for x in a { x }));
            t[1] = min(7, for _ in 0..2 { min(for x in a { x }) });
            t[2] = argmin(pick(7, 7), argmin(for x in a { pick(x, *x) }));
            t[3] = min(7, max(for x in a { x }));
            Ok(t[form])
        }
    }
    assert_eq!([0, 1, 2, 3].map(|form| nested(form, &[5, 3])), [Ok(3), Ok(3), Ok(3), Ok(5)]);
    assert_eq!([0, 1, 2, 3].map(|form| kind(nested(form, &[]))), [Ok(7), Ok(7), Ok(7), Err(NoCandidate)]);
}

#[test]
fn min_and_max_methods_are_reducers_only_in_a_value_position() {
    dp! {
        try fn methods(x: f64, a: &[u8]) -> Result<(f64, f64, u32), Error> {
            state real[i in 0..2]: f64;
            state far[i in 0..2]: u32;
            real[0] = { let plain = x.max(1.0); plain };
            real[1] = x.max(1.0) if a.len() > 1;
            real[1] = 0.0;
            far[0] = INF;
            far[1] = far[0].max(a[0]) + a.iter().max().unwrap();
            Ok((real[0], real[1], far[1]))
        }
    }
    assert_eq!(methods(f64::NAN, &[1]), Ok((1.0, 0.0, u32::MAX)));
    assert_eq!(kind(methods(f64::NAN, &[1, 2])), Err(Undefined));
}

#[test]
fn the_first_of_equal_candidates_wins() {
    #[derive(Clone, Debug)]
    struct Ranked(u8, char);
    impl PartialEq for Ranked {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    impl PartialOrd for Ranked {
        fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
            self.0.partial_cmp(&other.0)
        }
    }
    dp! {
        fn winners(a: &[Ranked]) -> ([char; 5], bool) {
            state t[i in 0..3]: Ranked;
            state zero[i in 0..1]: f64;
            t[0] = min(for x in a { x.clone() });
            t[1] = max(for x in a { x.clone() });
            t[2] = a[1].clone().max(a[3].clone());
            zero[_] = max(-0.0, 0.0);
            let (least, most) = (argmin(for x in a { pick(x.1, x.0) }), argmax(for x in a { pick(x.1, x.0) }));
            ([t[0].1, t[1].1, t[2].1, least, most], zero[0].is_sign_negative())
        }
    }
    let a = [Ranked(1, 'a'), Ranked(2, 'b'), Ranked(1, 'c'), Ranked(2, 'd')];
    assert_eq!(winners(&a), (['a', 'b', 'b', 'a', 'b'], true));
}

#[test]
fn a_nan_candidate_is_a_fault_wherever_it_stands() {
    every_fill! {
        try fn least(a: &[f64]) -> Result<f64, Error> {
            state t[i in 0..1]: f64;
            t[_] = min(for x in a { x });
            fill forward;
            Ok(t[0])
        }
    }
    assert_eq!(least(&[2.0, 1.0]), Ok(1.0));
    assert_eq!([least(&[f64::NAN]), least(&[f64::NAN, 1.0]), least(&[1.0, f64::NAN])], [Err(Undefined); 3]);
}

#[test]
fn reducers_of_nothing_give_their_identities() {
    dp! {
        fn identities(none: &[u8]) -> (u8, u8, f64, f64, bool, bool, u8, i64) {
            state whole[i in 0..2]: u8;
            state real[i in 0..2]: f64;
            state truth[i in 0..2]: bool;
            whole[i] = if i == 0 { sum(for x in none { x }) } else { product() };
            real[i] = if i == 0 { sum() } else { product(for &x in none { f64::from(x) }) };
            truth[i] = if i == 0 { any() } else { all(for x in none { *x > 0 }) };
            (whole[0], whole[1], real[0], real[1], truth[0], truth[1], sum(for &x in none { x }), product())
        }
    }
    assert_eq!(identities(&[]), (0, 1, 0.0, 1.0, false, true, 0, 1));
}

#[test]
fn any_and_all_stop_at_the_deciding_candidate() {
    every_fill! {
        try fn decided(a: &[bool]) -> Result<bool, Error> {
            state t[i in 0..3]: bool;
            t[0] = any(for k in 0..9 { for _ in 0..2 { a[k] } }, t[i - 1]);
            t[1] = all(!t[0], t[i - 9]);
            t[2] = all(a[0], t[i - 9]);
            fill forward;
            Ok(t[1] || t[2])
        }
    }
    assert_eq!([decided(&[false, true]), decided(&[true])], [Ok(false), Err(OutOfRange)]);
}

#[test]
fn argmin_gives_the_label_and_needs_a_candidate() {
    every_fill! {
        try fn nearest(a: &[f64]) -> Result<u8, Error> {
            let n = a.len();
            state nearest[i in 0..n]: u8;
            sentinel nearest = INF;
            nearest[i] = argmin(for k in 0..n { if k != i { pick(k, (a[k] - a[i]).abs()) } });
            fill forward;
            Ok(nearest[0])
        }
    }
    assert_eq!([nearest(&[1.0, 9.0, 2.5, -0.5]), nearest(&[1.0])], [Ok(2), Err(NoCandidate)]);
}

#[test]
fn an_argmax_may_choose_a_subscript_or_a_label_that_owns_its_heap() {
    dp! {
        fn chosen(a: &[i32]) -> (i32, String, u64) {
            state t[i in 0..a.len()]: i32;
            t[i] = pick("unused", a[i] * a[i]);
            let name = argmin(for i in 0..a.len() { pick(format!("cell {i}"), t[i] + 1) });
            let scaled: u64 = argmax(for i in 0..a.len() { pick(t[i] as u64, a[i]) }) + 1;
            (t[argmax(for i in 0..a.len() { pick(i, t[i]) }) - 1], name, scaled)
        }
    }
    assert_eq!(chosen(&[3, -1, -4]), (1, "cell 1".into(), 10));
}

#[test]
fn clamps_bound_a_value() {
    every_fill! {
        fn level(a: &[i64]) -> i8 {
            state level[i in 0..=a.len()]: i8;
            base level[0] = 0;
            level[i] = at_least(-3, at_most(4, level[i - 1] + a[i - 1]));
            fill forward;
            level[at_most(a.len(), 99)]
        }
    }
    for a in lists(6, -5..=5) {
        assert_eq!(i64::from(level(&a)), a.iter().fold(0, |level, x| (level + x).clamp(-3, 4)));
    }
}

#[test]
fn the_names_are_special_only_when_called_bare() {
    mod own {
        pub fn sum(a: u32, b: u32) -> u32 {
            10 * a + b
        }
    }
    dp! {
        fn ordinary(a: &[u32], min: u32, pick: bool) -> u32 {
            let (all, product) = (a.iter().all(|&x| x > 0), a.iter().product::<u32>());
            state sum[max in 0..2]: u32;
            sum[max] = own::sum(min, std::cmp::max(a[max], 2)) + min(min, product) if all && pick;
            sum(sum[0], sum[1])
        }
    }
    assert_eq!(ordinary(&[1, 3], 5, true), 55 + 56);
}
