//! Section 3: heads, guards, and which clause a cell takes.

use crate::kind;
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

#[test]
fn bases_come_first_then_rules_each_in_written_order() {
    every_fill! {
        fn chosen() -> String {
            state t[i in 0..3][j in 0..4]: char;
            t[i][j] = 'r' if j < 3;
            base t[0][_] = 'a';
            t[2][_] = 's';
            base t[_][0] = 'b';
            t[_][_] = 't';
            base t[i][i] = 'c' if i != 1;
            fill forward;
            t.table().iter().map(|(_, letter)| letter).collect()
        }
    }
    assert_eq!(chosen(), concat!("aaaa", "brrt", "brcs"));
}

#[test]
fn a_head_is_an_expression_over_outer_variables_and_earlier_indices() {
    const LAST: u8 = 3;
    every_fill! {
        fn marked(n: usize, marks: &[i16]) -> String {
            state t[i in 0..n][j in 0..n]: u8;
            base t[i][n - 1 - i] = 1;
            base t[_][2 * i + 1] = 2;
            base t[LAST][marks[i]] = 3;
            base t[n - 9][_] = 4;
            base t[(1 | 2)][min(n, 2)] = 5;
            t[i][j] = 0;
            fill reverse;
            t.table().to_string()
        }
    }
    assert_eq!(marked(4, &[0, 0, 0, 1]), "0 2 0 1\n0 0 1 2\n0 1 0 0\n1 3 5 0");
}

#[test]
fn every_index_is_in_scope_whatever_the_head_says() {
    every_fill! {
        fn named(n: usize) -> usize {
            state t[i in 0..=n][j in 0..=n]: usize;
            base t[n][_] = 10 * i + j if j > 0;
            t[_][0] = 100 * i + j;
            t[_][_] = t[i + 1][j] + t[i][0];
            fill i down, j up;
            t[1][2]
        }
    }
    assert_eq!(named(3), 32 + 200 + 100);
}

#[test]
fn an_index_hides_an_outer_variable_only_in_its_tables_clauses() {
    every_fill! {
        fn hidden(i: usize) -> usize {
            state own[i in 0..=i]: usize;
            state other[k in 0..1]: usize;
            own[i] = i * i;
            other[k] = own[i - 1] + i;
            fill forward;
            own[i] + other[0]
        }
    }
    assert_eq!(hidden(5), 25 + 16 + 5);
}

#[test]
fn a_guard_is_tested_before_the_value_and_may_read_the_table() {
    every_fill! {
        fn recaman(n: usize) -> Vec<usize> {
            state a[i in 0..n]: usize;
            base a[0] = 0;
            a[i] = a[i - 1] - i if a[i - 1] > i && all(for k in 0..i { a[k] != a[i - 1] - i });
            a[i] = a[i - 1] + i;
            fill forward;
            (0..n).map(|i| a[i]).collect()
        }
    }
    assert_eq!(recaman(12), [0, 1, 3, 6, 2, 7, 13, 20, 12, 21, 11, 22]);
}

#[test]
fn a_guard_may_follow_a_value_that_is_a_branch_or_a_struct() {
    #[derive(Clone, Debug, PartialEq)]
    struct Point {
        x: usize,
    }
    dp! {
        fn points() -> Vec<usize> {
            state t[i in 0..5]: Point;
            t[i] = Point { x: 9 } if i == 0;
            t[i] = if i == 1 { Point { x: 8 } } else { Point { x: 7 } } if i < 3;
            t[i] = match t[i - 1] { Point { x } => Point { x: x - 1 } } if t[i - 1] == Point { x: 7 };
            t[i] = { Point { x: i } };
            (0..5).map(|i| t[i].x).collect()
        }
    }
    assert_eq!(points(), [9, 8, 7, 6, 4]);
}

#[test]
fn a_guard_may_bind_with_let() {
    every_fill! {
        fn depths(parent: &[Option<usize>]) -> Vec<u32> {
            state depth[v in 0..parent.len()]: u32;
            depth[v] = depth[above] + 1 if let Some(above) = parent[v] && above < v;
            depth[v] = 0;
            fill forward;
            (0..parent.len()).map(|v| depth[v]).collect()
        }
    }
    assert_eq!(depths(&[None, Some(0), Some(1), Some(0), Some(4)]), [0, 1, 2, 1, 0]);
}

#[test]
fn a_base_may_read_cells_and_be_all_that_a_table_has() {
    every_fill! {
        fn only_bases(n: usize) -> u32 {
            state t[i in 0..=n]: u32;
            base t[0] = 1;
            base t[_] = 2 * t[i - 1];
            fill forward;
            t[n]
        }
    }
    assert_eq!(only_bases(10), 1024);
}

#[test]
fn a_read_out_of_range_takes_the_first_matching_sentinel() {
    every_fill! {
        fn read(x: i64, y: i64) -> i64 {
            state t[i in 0..2][j in 0..2]: i64;
            sentinel t[0][0] = -1;
            sentinel t[-1][_] = 100 + j;
            sentinel t[i][i] = 200;
            sentinel t[i][j] = 300 + i.abs() if i < 0;
            sentinel t = 400 + j;
            t[i][j] = 7;
            fill forward;
            t[x][y]
        }
    }
    assert_eq!([read(0, 0), read(-1, 1), read(-1, -50), read(-1, -1)], [7, 101, 50, 99]);
    assert_eq!([read(-2, -2), read(5, 5), read(-3, 0), read(1, -9)], [200, 200, 303, 391]);
}

#[test]
fn sentinels_end_a_recursion_on_every_side() {
    every_fill! {
        fn soup(servings: usize) -> f64 {
            state chance[a in 1..=servings][b in 1..=servings]: f64;
            sentinel chance[a][b] = 0.5 if a <= 0 && b <= 0;
            sentinel chance[a][_] = 1.0 if a <= 0;
            sentinel chance = 0.0;
            chance[a][b] = 0.25 * sum(for k in 0..4 { chance[a - 4 + k][b - k] });
            fill forward;
            chance[servings][servings]
        }
    }
    assert_eq!([0, 2, 4].map(soup), [0.5, 0.625, 0.71875]);
}

#[test]
fn a_sentinel_sees_a_bool_and_a_hashed_key_in_their_own_types() {
    dp! {
        fn read(flag: bool, word: &str) -> usize {
            state t[i in 0..1][on: bool][key: &str]: usize;
            sentinel t[_][true][_] = key.len();
            sentinel t[_][_]["x"] = 50;
            sentinel t = usize::from(!on) + 60;
            t[i][on][key] = 0;
            t[1][flag][word]
        }
    }
    assert_eq!([read(true, "abc"), read(false, "x"), read(false, "y")], [3, 50, 61]);
}

#[test]
fn a_bare_sentinel_answers_for_a_hashed_key_that_does_not_fit() {
    dp! {
        try fn bare(at: i64) -> Result<u32, Error> {
            state t[k: u8]: u32;
            sentinel t = 9;
            t[k] = t[k - 100] + 1;
            Ok(t[at])
        }

        try fn naming_its_index(at: i64) -> Result<u32, Error> {
            state t[k: u8]: u32;
            sentinel t = u32::from(k);
            t[k] = 1;
            Ok(t[at])
        }

        try fn without_sentinel(at: i64) -> Result<u32, Error> {
            state t[k: u8]: u32;
            t[k] = 1;
            Ok(t[at])
        }
    }
    assert_eq!([bare(250), bare(256), bare(-1)], [Ok(12), Ok(9), Ok(9)]);
    assert_eq!([kind(naming_its_index(256)), kind(without_sentinel(-1))], [Err(ErrorKind::Overflow); 2]);
}

#[test]
fn a_guarded_read_of_the_cell_itself_or_of_both_sides_is_allowed() {
    dp! {
        fn distance_to(peak: usize, n: usize) -> Vec<usize> {
            state d[i in 0..n]: usize;
            d[i] = d[i] if i > n;
            d[i] = d[i + 1] + 1 if i < peak;
            d[i] = d[i - 1] + 1 if i > peak;
            d[i] = 0;
            (0..n).map(|i| d[i]).collect()
        }

        fn in_branches(peak: usize, n: usize) -> usize {
            state d[i in 0..n]: usize;
            d[i] = if i == peak { 0 } else if i < peak { d[i + 1] + 1 } else { d[i - 1] + 1 };
            d[0] + d[n - 1]
        }

        fn short_circuited(n: usize) -> bool {
            state t[i in 0..n]: bool;
            t[i] = any(i < n, t[i]) && (i < n || t[i]);
            t[0]
        }
    }
    assert_eq!(distance_to(2, 6), [2, 1, 0, 1, 2, 3]);
    assert_eq!(in_branches(2, 6), 5);
    assert!(short_circuited(1));
}
