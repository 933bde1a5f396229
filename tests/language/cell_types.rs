//! Sections 2 and 4: cells that are not primitive integers.

use crate::{kind, lists};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use num_bigint::{BigInt, BigUint};
use std::num::Wrapping;
use std::ops::{Add, Mul};
use std::rc::Rc;
use std::time::Duration;

#[test]
fn big_integers_keep_their_own_operators() {
    every_fill! {
        fn factorial(n: usize) -> BigUint {
            state f[i in 0..=n]: BigUint;
            base f[0] = 1_u8.into();
            f[i] = f[i - 1] * i;
            fill forward;
            f[n]
        }
    }
    every_fill! {
        fn catalan(n: usize) -> BigUint {
            state c[i in 0..=n]: BigUint;
            base c[0] = product();
            c[i] = sum(for k in 0..i { c[k] * &c[i - 1 - k] });
            fill forward;
            c[n]
        }
    }
    every_fill! {
        fn derangements(n: usize) -> BigInt {
            state sign[i in 0..=n]: BigInt;
            state d[i in 0..=n]: BigInt;
            base sign[0] = BigInt::from(1);
            sign[i] = -sign[i - 1];
            sentinel d = BigInt::ZERO;
            d[i] = max(i * d[i - 1] + sign[i], BigInt::ZERO) * 2 / 2;
            fill forward;
            let mut total = d[n];
            total += d[0];
            total - 1
        }
    }
    dp! {
        fn power_of_three(n: usize) -> BigInt {
            state t[i in 0..=n]: BigInt;
            base t[i] = i.into() if i < 2;
            t[i] = 2 * t[i - 1] + sum(t[i - 2] * 3, -(t[i - 1] * 0));
            t[n] * 4 - 1
        }
    }
    assert_eq!(power_of_three(101), BigInt::from(3).pow(101));
    assert_eq!(factorial(40), (1..=40_u32).map(BigUint::from).product());
    assert_eq!(catalan(50), factorial(100) / factorial(50) / factorial(51));
    assert_eq!(derangements(10), BigInt::from(1_334_961));
}

#[test]
fn tuples_compare_in_order() {
    every_fill! {
        fn best_run(a: &[i64]) -> Option<(i64, usize)> {
            state run[i in 0..a.len()]: (i64, usize);
            sentinel run = (0, 0);
            run[i] = max((a[i], 1), (run[i - 1].0 + a[i], run[i - 1].1 + 1));
            fill forward;
            run.max()
        }
    }
    for a in lists(7, -3..=3) {
        let runs = (1..=a.len()).flat_map(|len| a.windows(len)).map(|run| (run.iter().sum(), run.len()));
        assert_eq!(best_run(&a), runs.max());
    }
}

#[test]
fn strings_vectors_and_arrays_are_read_by_value() {
    every_fill! {
        fn fibonacci_word(n: usize) -> String {
            state word[i in 0..=n]: String;
            base word[0] = "0".into();
            base word[1] = String::from("01");
            word[i] = word[i - 1] + &word[i - 2];
            fill forward;
            let mut first = word[0];
            first.push('!');
            first + &word[0] + " " + &word[n]
        }
    }
    every_fill! {
        fn pascal(n: usize) -> (Vec<u32>, u32) {
            state row[i in 0..=n]: Vec<u32>;
            base row[0] = vec![1];
            row[i] = {
                let above = row[i - 1];
                (0..=i).map(|k| if k == 0 || k == i { 1 } else { above[k - 1] + above[k] }).collect()
            };
            fill forward;
            (row[n], row[n][2])
        }
    }
    every_fill! {
        fn pair(n: usize) -> u64 {
            state f[i in 0..=n]: [u64; 2];
            base f[0] = [0, 1];
            f[i] = [f[i - 1][1], f[i - 1][0] + f[i - 1][1]];
            fill forward;
            f[n][0]
        }
    }
    assert_eq!(fibonacci_word(4), "0!0 01001010");
    assert_eq!(pascal(4), (vec![1, 4, 6, 4, 1], 6));
    assert_eq!(pair(10), 55);
}

#[test]
fn an_option_or_a_type_with_only_clone_is_a_cell() {
    #[derive(Clone)]
    enum List {
        End,
        Link(Rc<List>),
    }
    dp! {
        fn fewest(coins: &[usize], amount: usize) -> Option<u32> {
            state fewest[a in 0..=amount]: Option<u32>;
            base fewest[0] = Some(0);
            sentinel fewest = None;
            fewest[a] = {
                let mut best = None;
                for coin in coins {
                    if let Some(rest) = fewest[a - coin] && best.is_none_or(|best| rest + 1 < best) {
                        best = Some(rest + 1);
                    }
                }
                best
            };
            fewest[amount]
        }

        fn list(n: usize) -> List {
            state list[i in 0..=n]: List;
            base list[0] = List::End;
            list[i] = List::Link(Rc::new(list[i - 1]));
            list[n]
        }

        fn nothing(n: usize) {
            state unit[i in 0..=n]: ();
            sentinel unit = ();
            unit[i] = unit[i - 1];
            unit[n]
        }
    }
    assert_eq!((fewest(&[1, 2, 5], 11), fewest(&[2], 3), nothing(3)), (Some(3), None, ()));
    let List::Link(rest) = list(1) else { panic!("the list is empty") };
    assert!(matches!(*rest, List::End));
    assert_eq!(Rc::strong_count(&rest), 1, "the table is gone");
}

#[test]
fn the_operators_of_other_types_are_plain_rust() {
    dp! {
        fn hash(bytes: &[u8]) -> u32 {
            state h[i in 0..=bytes.len()]: Wrapping<u32>;
            base h[0] = Wrapping(0x811c_9dc5);
            h[i] = (h[i - 1] ^ Wrapping(u32::from(bytes[i - 1]))) * Wrapping(0x0100_0193);
            h[bytes.len()].0
        }

        fn backoff(n: u32) -> Duration {
            state wait[i: u32 in 0..=n]: Duration;
            base wait[0] = Duration::from_secs(1);
            wait[i] = at_most(Duration::from_secs(60), wait[i - 1] * 2);
            sum(for i in 0..=n { wait[i] })
        }

        fn horner<T: Clone + Add<Output = T> + Mul<Output = T>>(coefficients: &[T], x: T) -> T {
            state value[i in 0..coefficients.len()]: T;
            base value[0] = coefficients[0].clone();
            value[i] = value[i - 1] * x.clone() + coefficients[i].clone();
            value[coefficients.len() - 1]
        }
    }
    assert_eq!(hash(b"foobar"), 0xbf9c_f968);
    assert_eq!(backoff(7), Duration::from_secs(63 + 120));
    assert_eq!((horner(&[1, 2, 3], 10), horner(&[1.0, 0.5], 0.5)), (123, 1.0));
    assert_eq!(horner(&[Wrapping(200_u8), Wrapping(0)], Wrapping(2)), Wrapping(144));
}

#[test]
fn integers_inside_a_tuple_or_an_option_do_not_wrap() {
    dp! {
        try fn doubled(n: usize) -> Result<(u8, Option<u8>), Error> {
            state t[i in 0..=n]: (u8, Option<u8>);
            base t[0] = (1, Some(1));
            t[i] = (t[i - 1].0 + 1, t[i - 1].1.map(|x| x * 2));
            Ok(t[n])
        }
    }
    assert_eq!((doubled(7), kind(doubled(8))), (Ok((8, Some(128))), Err(ErrorKind::Overflow)));
}

#[test]
fn floats_keep_the_written_order() {
    every_fill! {
        fn noisy(a: &[f64], b: &[f64]) -> u64 {
            state t[i in 0..a.len()][j in 0..b.len()]: f64;
            sentinel t = 0.1;
            t[i][j] = sum(t[i - 1][j] * 0.3, a[i], -t[i][j - 1] / 7.0, for x in &b[..j] { x * 1e-3 }) - b[j] % 0.7;
            fill forward;
            t[a.len() - 1][b.len() - 1].to_bits()
        }
    }
    let a: Vec<f64> = (0..70).map(|i| f64::from(i).exp2().sin() * 1e9).collect();
    let b: Vec<f64> = a.iter().map(|x| 1.0 / (x + 0.5)).collect();
    let mut row = vec![0.1; b.len() + 1];
    for x in &a {
        for j in 0..b.len() {
            let start = row[j + 1] * 0.3 + x + -row[j] / 7.0;
            row[j + 1] = b[..j].iter().fold(start, |total, y| total + y * 1e-3) - b[j] % 0.7;
        }
    }
    assert_eq!(noisy(&a, &b), row[b.len()].to_bits());
}

#[test]
fn floats_follow_ieee() {
    type Real = f32;
    dp! {
        fn edges(zero: Real) -> Vec<Real> {
            let half = 0.5;
            state t[i in 0..7]: Real;
            t[0] = INF;
            t[1] = -INF + 1.0;
            t[2] = 1.0 / zero;
            t[3] = Real::MAX * 2.0;
            t[4] = -zero;
            t[5] = t[0] - INF;
            t[6] = t[0] * zero * half;
            (0..7).map(|i| t[i]).collect()
        }
    }
    let t = edges(0.0);
    assert_eq!(t[..4], [f32::INFINITY, f32::NEG_INFINITY, f32::INFINITY, f32::INFINITY]);
    assert!(t[4].is_sign_negative() && t[5].is_nan() && t[6].is_nan());
}

#[test]
fn a_float_table_takes_methods_casts_and_other_tables() {
    dp! {
        fn mean_root(a: &[f64]) -> f64 {
            let n = a.len();
            state count[i in 0..n]: u32;
            state total[i in 0..n]: f64;
            count[i] = i + 1;
            sentinel total = 0.0;
            total[i] = total[i - 1] + (a[i] * a[i]).sqrt().max(1.0) + (total[i - 1] * 0.0).abs() + a[..0].iter().sum::<f64>();
            total[n - 1] / f64::from(count[n - 1]) + (count[0] - 1) as f64
        }
    }
    assert_eq!(mean_root(&[-4.0, 0.5, 7.0]), 4.0);
}

#[test]
fn a_cell_times_an_index_compares_in_any_type() {
    type Count = u16;
    macro_rules! capped_factorial {
        ($name:ident, $cell:ty, $limit:ty) => {
            dp! {
                fn $name(limit: &$limit) -> $cell {
                    state f[i in 0..20]: $cell;
                    base f[0] = 1_u8.into();
                    f[i] = f[i - 1] if f[i - 1] * i > *limit;
                    f[i] = f[i - 1] * i;
                    f[19]
                }
            }
        };
    }
    capped_factorial!(big, BigUint, BigUint);
    capped_factorial!(aliased, Count, i64);
    assert_eq!((big(&1000_u32.into()), aliased(&1000), aliased(&-1)), (720_u32.into(), 720, 1));
}
