//! `dp!` inside a user's own macros.

use dp_runtime::prelude::*;

#[test]
fn fragments_keep_their_precedence() {
    macro_rules! recurrence {
        ($(#[$attribute:meta])* $visibility:vis $name:ident: $cell:ty, $start:literal, $factor:expr, $back:expr) => {
            dp! {
                $(#[$attribute])*
                $visibility fn $name(n: usize) -> $cell {
                    state t[i in 0..=n]: $cell;
                    sentinel t = $start;
                    t[i] = t[i - $back] * $factor;
                    t[n]
                }
            }
        };
    }
    recurrence!(#[inline] pub powers: u64, 1, 1 + 2, 2 - 1);
    recurrence!(#[dp(require(tabulated))] negative: i8, -1, -2, 2);
    recurrence!(halves: f64, 1.0, 1.0 - 0.5, 1);
    assert_eq!((powers(3), negative(4), halves(2)), (81, 8, 0.125));
}

#[test]
fn the_caller_may_supply_names_rules_ranges_and_reducers() {
    macro_rules! scan {
        ($name:ident, $table:ident[$index:ident in $range:expr], $input:ident, $reducer:ident, $term:expr) => {
            dp! {
                fn $name($input: &[i64]) -> Option<i64> {
                    state $table[$index in $range]: i64;
                    sentinel $table = 0;
                    $table[$index] = $reducer($input[$index], $term);
                    $table.$reducer()
                }
            }
        };
    }
    scan!(best_run, run[k in 0..a.len()], a, max, run[k - 1] + a[k]);
    scan!(worst_run, run[k in 0..a.len()], a, min, if k > 0 { run[k - 1] + a[k] });
    let a = [-2, 1, -3, 4, -1, 2, 1, -5, 4];
    assert_eq!((best_run(&a), worst_run(&a)), (Some(6), Some(-5)));
}

#[test]
fn a_repetition_may_write_clauses_and_candidates() {
    macro_rules! linear {
        ($name:ident, [$($at:literal => $value:expr),*], [$($back:literal),*]) => {
            dp! {
                fn $name(n: usize) -> u64 {
                    state t[i in 0..=n]: u64;
                    $(base t[$at] = $value;)*
                    t[i] = sum($(t[i - $back]),*);
                    t[n]
                }
            }
        };
    }
    linear!(tribonacci, [0 => 0, 1 => 1, 2 => 1], [1, 2, 3]);
    assert_eq!(tribonacci(25), 1_389_537);
}

#[test]
fn a_block_a_statement_a_path_and_an_item_may_be_fragments() {
    macro_rules! assembled {
        ($item:item, $statement:stmt, $n:ident, $function:path, $pattern:pat, $block:block) => {
            dp! {
                $item

                fn assembled() -> u32 {
                    $statement;
                    state t[i in 0..=$n]: u32;
                    base t[0] = $block;
                    t[i] = match t[i - 1] { $pattern => 5, other => $function(other, 2) };
                    t[$n]
                }
            }
        };
    }
    assembled!(fn plain() -> u32 { 7 }, let n = 2, n, u32::pow, 0..=9, { plain() });
    assert_eq!(assembled(), 5);
}

#[test]
fn a_callers_variable_is_not_the_macros_index_of_the_same_name() {
    macro_rules! repeated {
        ($name:ident($parameter:ident), $subscript:expr) => {
            dp! {
                fn $name($parameter: usize) -> usize {
                    state first[i in 0..10]: usize;
                    state second[i in 0..10]: usize;
                    first[i] = 10 * i;
                    second[i] = first[$subscript] + i;
                    second[9]
                }
            }
        };
    }
    repeated!(shifted(i), i + 1);
    assert_eq!(shifted(2), 39);
}

#[test]
fn a_function_may_hold_another_dp() {
    dp! {
        fn outer(n: usize) -> u32 {
            state t[i in 0..=n]: u32;
            base t[0] = 0;
            t[i] = t[i - 1] + inner(i);
            dp! {
                fn inner(n: usize) -> u32 {
                    state t[i in 0..=n]: u32;
                    base t[0] = 1;
                    t[i] = 2 * t[i - 1];
                    t[n]
                }
            }
            t[n]
        }
    }
    assert_eq!(outer(4), 30);
}
