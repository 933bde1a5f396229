//! Section 6: the fill changes only time and memory.

use crate::{kind, lists};
use dp_runtime::Error;
use dp_runtime::ErrorKind::WrongOrder;
use dp_runtime::prelude::*;
use std::cell::Cell;

#[test]
fn a_reverse_fill_runs_every_index_down() {
    every_fill! {
        fn dungeon(d: &[[i32; 3]]) -> i32 {
            let (m, n) = shape(d);
            state need[i in 0..m][j in 0..n]: i32;
            sentinel need[m][n - 1] = 1;
            sentinel need[m - 1][n] = 1;
            sentinel need = INF;
            need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
            fill reverse;
            need[0][0]
        }
    }
    assert_eq!(dungeon(&[[-2, -3, 3], [-5, -10, 1], [10, 30, -5]]), 7);
}

#[test]
fn a_listed_fill_may_reorder_the_indices_or_leave_some_out() {
    macro_rules! check {
        ($($($word:ident)+),+) => {{
            dp! {
                #[dp(require(tabulated))]
                fn palindrome(s: &[u8]) -> u32 {
                    let n = s.len();
                    state len[i in 0..n][j in 0..n]: u32;
                    base len[i][j] = u32::from(i == j) if i >= j;
                    len[i][j] = len[i + 1][j - 1] + 2 if s[i] == s[j];
                    len[i][j] = max(len[i + 1][j], len[i][j - 1]);
                    fill $($($word)+),+;
                    len[0][n - 1]
                }
            }
            assert_eq!(palindrome(b"character"), 5);
        }};
    }
    check!(i down, j up);
    check!(j up, i down);
    check!(i down);
    check!(j up);
}

#[test]
fn the_order_between_tables_is_inferred() {
    every_fill! {
        fn tilings(n: usize) -> u64 {
            state both[i in 0..=n]: u64;
            state full[i in 0..=n]: u64;
            state ragged[i in 0..=n]: u64;
            both[i] = full[i] + 2 * ragged[i];
            base full[0] = 1;
            sentinel full = 0;
            sentinel both = 0;
            sentinel ragged = 0;
            full[i] = both[i - 1] + full[i - 2];
            ragged[i] = ragged[i - 1] + full[i - 2];
            fill i up;
            full[n]
        }
    }
    assert_eq!([1, 2, 3, 4, 5, 6].map(tilings), [1, 2, 5, 11, 24, 53]);
}

#[test]
fn tables_of_one_system_may_differ_in_shape() {
    every_fill! {
        fn partitions(n: usize) -> u64 {
            state bell[i in 0..=n]: u64;
            state triangle[i in 0..n][j in 0..=i]: u64;
            base bell[0] = 1;
            bell[i] = triangle[i - 1][i - 1];
            triangle[i][0] = bell[i];
            triangle[i][j] = triangle[i][j - 1] + triangle[i - 1][j - 1];
            fill forward;
            bell[n]
        }
    }
    assert_eq!([0, 1, 5, 10].map(partitions), [1, 1, 52, 115_975]);
}

#[test]
fn a_declared_order_is_checked_as_it_runs_and_an_inferred_one_gives_way() {
    let [declared, inferred, memoised] = fills! {
        try fn depth(parent: &[usize], v: usize) -> Result<u32, Error> {
            state depth[i in 0..parent.len()]: u32;
            depth[i] = 0 if parent[i] == i;
            depth[i] = depth[parent[i]] + 1;
            fill forward;
            Ok(depth[v])
        }
    };
    assert_eq!([declared, inferred, memoised].map(|depth| depth(&[0, 0, 1, 2], 3)), [Ok(3), Ok(3), Ok(3)]);
    assert_eq!(
        [declared, inferred, memoised].map(|depth| kind(depth(&[2, 3, 1, 3], 0))),
        [Err(WrongOrder), Ok(3), Ok(3)]
    );
}

#[test]
fn an_inferred_order_copes_with_offsets_of_either_sign() {
    dp! {
        fn jumps(step: &[i64]) -> Vec<u32> {
            let n = step.len();
            state count[i in 0..n]: u32;
            sentinel count = 0;
            count[i] = count[i - step[i]] + 1;
            (0..n).map(|i| count[i]).collect()
        }
    }
    assert_eq!(jumps(&[1, 1, 1]), [1, 2, 3]);
    assert_eq!(jumps(&[-1, -1, -1]), [3, 2, 1]);
    assert_eq!(jumps(&[-2, 5, 1, 3]), [3, 1, 2, 4]);
}

#[test]
fn an_order_that_only_the_data_knows_is_found() {
    dp! {
        fn longest_increasing_path(g: &[&[i64]]) -> u32 {
            let (m, n) = shape(g);
            state len[i in 0..m][j in 0..n]: u32;
            len[i][j] = 1 + max(0, for (x, y) in around4(i, j, m, n) { if g[x][y] > g[i][j] { len[x][y] } });
            len.max().unwrap_or(0)
        }
    }
    fn walk(cells: &[i64], at: usize) -> u32 {
        let beside = |other: &usize| (at / 3).abs_diff(other / 3) + (at % 3).abs_diff(other % 3) == 1;
        1 + (0..cells.len()).filter(beside).filter(|&k| cells[k] > cells[at]).map(|k| walk(cells, k)).max().unwrap_or(0)
    }
    for cells in lists(12, 0..=9).filter(|cells| cells.len() % 3 == 0) {
        let expected = (0..cells.len()).map(|at| walk(&cells, at)).max().unwrap_or(0);
        assert_eq!(longest_increasing_path(&cells.chunks(3).collect::<Vec<_>>()), expected);
    }
}

#[test]
fn a_subscript_may_be_a_read() {
    dp! {
        fn ackermann(m: usize, n: u32) -> u32 {
            state a[i in 0..=m][k: u32]: u32;
            base a[0][_] = k + 1;
            a[i][0] = a[i - 1][1];
            a[i][k] = a[i - 1][a[i][k - 1]];
            a[m][n]
        }
    }
    assert_eq!((ackermann(2, 3), ackermann(3, 7)), (9, 1021));
}

#[test]
fn a_memoised_fill_computes_only_what_the_answer_needs() {
    dp! {
        fn halvings(n: usize, touch: &dyn Fn(usize) -> u32) -> u32 {
            state t[i in 0..=n]: u32;
            base t[0] = 0;
            t[i] = t[i / 2] + touch(i);
            fill memo;
            t[n]
        }
    }
    let strays = Cell::new(0);
    let touch = |i: usize| {
        strays.set(strays.get() + usize::from(!i.is_power_of_two()));
        1
    };
    assert_eq!((halvings(1024, &touch), strays.get()), (11, 0));
}

#[test]
fn cells_that_the_answer_needs_are_never_dropped() {
    every_fill! {
        fn several(n: usize, early: usize) -> [u64; 5] {
            state c[i in 0..=n][j in 0..=n]: u64;
            base c[_][0] = 1;
            base c[0][_] = 0;
            c[i][j] = c[i - 1][j - 1] + c[i - 1][j];
            fill forward;
            [c[n][2], c[n - 3][2], c[early][2], c[2][1], sum(for j in 0..=n { c[n - 1][j] })]
        }
    }
    assert_eq!(several(20, 5), [190, 136, 10, 2, 1 << 19]);
}
