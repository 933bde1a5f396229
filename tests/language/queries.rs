//! Section 8: extremes, and the owned table.

use crate::panic_message;
use dp_runtime::Error;
use dp_runtime::ErrorKind::{Overflow, Undefined};
use dp_runtime::prelude::*;

#[test]
fn extremes_cover_the_cells_in_range_and_the_first_wins() {
    type Extremes = (Option<i32>, Option<i32>, Option<(usize, i8)>, Option<(usize, i8)>);
    every_fill! {
        fn extremes(g: &[[i32; 3]]) -> Extremes {
            state t[i in 0..g.len()][j: i8 in -1..=1]: i32;
            sentinel t = 99;
            t[i][j] = g[i][(j + 1) as usize];
            fill j down, i down;
            (t.min(), t.max(), t.argmin(), t.argmax())
        }
    }
    assert_eq!(extremes(&[[3, 1, 7], [7, 1, 1]]), (Some(1), Some(7), Some((0, 0)), Some((0, 1))));
    assert_eq!(extremes(&[]), (None, None, None, None));
}

#[test]
fn an_index_of_one_dimension_is_bare() {
    every_fill! {
        fn best_end(a: &[i32]) -> Option<(usize, i32)> {
            state run[i in 0..a.len()]: i32;
            sentinel run = 0;
            run[i] = max(run[i - 1], 0) + a[i];
            fill forward;
            run.argmax().map(|end| (end, run[end]))
        }
    }
    assert_eq!(best_end(&[-2, 1, -3, 4, -1, 2, 1, -5, 4]), Some((6, 6)));
}

#[test]
fn a_question_about_the_whole_table_needs_every_cell() {
    every_fill! {
        try fn asked(form: u8, divisor: f64) -> Result<bool, Error> {
            state narrow[i in 0..3]: u8;
            state real[i in 0..3]: f64;
            narrow[i] = 200 * i;
            real[i] = i as f64 / divisor;
            fill forward;
            Ok(match form {
                0 => narrow[1] == 200 && real.max() == Some(2.0),
                1 => narrow.min().is_some(),
                _ => narrow.table().get([0]).is_some(),
            })
        }
    }
    assert_eq!(
        [asked(0, 1.0), asked(0, 0.0), asked(1, 1.0), asked(2, 1.0)],
        [Ok(true), Err(Undefined), Err(Overflow), Err(Overflow)]
    );
}

#[test]
fn a_later_system_may_ask_an_earlier_table() {
    dp! {
        fn below_peak(a: &[u32]) -> Vec<u32> {
            state t[i in 0..a.len()]: u32;
            t[i] = a[i] * 2;
            fill forward;
            state gap[i in 0..=t.argmax().unwrap()]: u32;
            gap[i] = t.max().unwrap() - t[i];
            gap.table().iter().map(|(_, &below)| below).collect()
        }
    }
    assert_eq!(below_peak(&[1, 4, 5, 2]), [8, 2, 0]);
}

every_fill! {
    fn triangle(n: i32) -> Table<u32, 2> {
        state c[i: i32 in -1..n][j in 0..=i + 1]: u32;
        base c[_][0] = 1;
        sentinel c = 0;
        c[i][j] = c[i - 1][j - 1] + c[i - 1][j];
        fill forward;
        c.table()
    }
}

#[test]
fn an_owned_table_is_indexed_with_any_integer_type() {
    let table = triangle(4);
    assert_eq!([table[[3, 2]], table[[3_usize, 2]], table[[3_u8, 2]], table[[-1_i128, 0]]], [6, 6, 6, 1]);
    assert_eq!([table.get([1, 2]), table.get([1, 3]), table.get([-2, 0])], [Some(&1), None, None]);
    assert_eq!(table.get([u128::MAX, 0]), None);
    assert!(panic_message(|| triangle(4)[[1, 3]]).contains("[1, 3]"));
}

#[test]
fn an_owned_table_lists_its_cells_in_index_order() {
    let table = triangle(1);
    assert_eq!(table.iter().collect::<Vec<_>>(), [([-1, 0], &1), ([0, 0], &1), ([0, 1], &1)]);
    assert_eq!(triangle(-1).iter().count(), 0);
}

#[test]
fn an_owned_table_draws_itself() {
    dp! {
        fn drawn() -> [String; 3] {
            state upper[i in 0..3][j in i..3]: i32;
            state real[i in 0..2]: f64;
            state cube[on: bool][i in 0..1][j in 0..2]: usize;
            upper[i][j] = if i == j { -INF } else { 10 * j };
            real[i] = 1.0 / (i + 2) as f64;
            cube[on][i][j] = usize::from(on) + j;
            [upper.table().to_string(), format!("{:.2}", real.table()), cube.table().to_string()]
        }
    }
    assert_eq!(triangle(2).to_string(), "1\n1 1\n1 2 1");
    assert_eq!(drawn(), ["-INF   10   20\n     -INF   20\n          -INF", "0.50 0.33", "[0]\n0 1\n\n[1]\n1 2"]);
}

#[test]
fn an_owned_table_outlives_its_inputs_and_crosses_threads() {
    dp! {
        fn lengths(words: &[String]) -> Table<usize, 1> {
            state len[i in 0..words.len()]: usize;
            len[i] = words[i].len();
            len.table()
        }
    }
    let table = lengths(&["three".to_string()]);
    assert_eq!(std::thread::spawn(move || table[[0]]).join().unwrap(), 5);
}
