//! The text of a trace.

use crate::problems::{
    distance, dungeon, fibonacci, longest_increasing_path, reversed, rob, rooms, route, trade, unique_paths,
};
use dp_runtime::prelude::*;
use dp_runtime::record;

pub fn dry_run<R>(run: impl FnOnce() -> R) -> String {
    record(run).1.to_string()
}

#[track_caller]
pub fn assert_lines(text: &str, wanted: &[&str]) {
    for line in wanted {
        assert!(text.lines().any(|actual| actual == *line), "no line {line:?} in\n{text}");
    }
}

#[test]
fn a_tabulated_run_fills_in_the_numbers_and_draws_the_table() {
    let (health, trace) = record(|| dungeon(&rooms()));
    assert_eq!(health, 7);
    let wanted = "\
need[2][2] = max(1, min(1, 1) - -5) = 6
need[2][1] = max(1, min(INF, 6) - 30) = 1
need[2][0] = max(1, min(INF, 1) - 10) = 1
need[1][2] = max(1, min(6, INF) - 1) = 5
need[1][1] = max(1, min(1, 5) - -10) = 11
need[1][0] = max(1, min(1, 11) - -5) = 6
need[0][2] = max(1, min(5, INF) - 3) = 2
need[0][1] = max(1, min(11, 2) - -3) = 5
need[0][0] = max(1, min(6, 5) - -2) = 7
the answer reads need[0][0] = 7

need    j=0      1    2      3
 i=0      7      5    2  (INF)
   1      6     11    5  (INF)
   2      1      1    6    (1)
   3  (INF)  (INF)  (1)      .
";
    assert_eq!(trace.to_string(), wanted);
}

#[test]
fn a_memoised_run_shows_visits_reuses_and_stores_by_depth() {
    let wanted = "\
visit f[3]
  visit f[2]
    visit f[1]
    store f[1] = 1 (base)
    visit f[0]
    store f[0] = 0 (base)
  store f[2] = 1 + 0 = 1
  reuse f[1] = 1
store f[3] = 1 + 1 = 2
the answer reads f[3] = 2

f  i=0  1  2  3
     0  1  1  2
";
    assert_eq!(dry_run(|| fibonacci(3)), wanted);
}

#[test]
fn a_recursion_deeper_than_the_native_stack_shows_each_step_once() {
    dp! {
        #[dp(trace)]
        fn climb(n: usize) -> u64 {
            state t[i in 0..=n]: u64;
            base t[0] = 1;
            t[i] = t[0] + t[i - 1] + t[0];
            fill memo;
            t[n]
        }
    }
    let text = dry_run(|| climb(2000));
    let count = |verb: &str| text.lines().filter(|line| line.contains(verb)).count();
    assert_eq!([count("visit "), count("store "), count("reuse ")], [2001, 2001, 4000]);
    let deepest = format!("{}(depth 1999) store t[1] = 1 + 1 + 1 = 3", "  ".repeat(32));
    assert_lines(&text, &[&deepest, "store t[2000] = 1 + 3999 + 1 = 4001"]);
}

#[test]
fn loops_list_their_candidates_and_the_answer_names_its_winner() {
    let text = dry_run(|| longest_increasing_path(&[vec![4, 2], vec![3, 1]]));
    assert_lines(&text, &["store len[1][1] = 1 + max(0, 2, 2) = 3", "the answer reads len[1][1] = 3"]);
}

#[test]
fn a_loop_over_earlier_cells_lists_each_once() {
    dp! {
        #[dp(trace)]
        fn climb(h: &[i32]) -> i32 {
            state t[i in 0..h.len()]: i32;
            base t[0] = 0;
            t[i] = min(for k in 0..i { t[k] + (h[i] ^ h[k]) });
            t[h.len() - 1]
        }
    }
    assert_lines(&dry_run(|| climb(&[1, 2, 4])), &["t[2] = min(0 + 5, 3 + 6) = 5"]);
}

#[test]
fn formulas_have_the_parentheses_that_their_values_need() {
    dp! {
        #[dp(trace)]
        fn formulas(a: i32, b: i32) -> (i32, bool, u8) {
            state t[i in 0..6]: i32;
            t[0] = (a + b) * a - (a - b);
            t[1] = a * if a < b { a + b } else { 0 };
            t[2] = -(a + b) + (a * b);
            t[3] = sum(for k in 0..3 { if k != 1 { t[k] } }, product());
            t[4] = at_most(4, pick('x', a.max(b)));
            t[i] = argmin(pick(a, t[0]), pick(b, t[2])) + 1;
            fill forward;
            state flag[i in 0..2]: bool;
            flag[0] = (t[0] < 0 || t[1] > 0) && a < b;
            flag[i] = any(!flag[0], flag[0], false);
            state residue[i in 0..1]: u8 mod 7;
            residue[i] = 6 * (t[0] / 2);
            (t[5], flag[1], residue[0])
        }
    }
    let wanted = [
        "t[0] = (2 + 3) * 2 - (2 - 3) = 11",
        "t[1] = 2 * (2 + 3) = 10",
        "t[2] = -(2 + 3) + 2 * 3 = 1",
        "t[3] = sum(11, 1, product()) = 13",
        "t[4] = at_most(4, max(2, 3)) = 3",
        "t[5] = 3 + 1 = 4",
        "flag[0] = (false || true) && true = true",
        "flag[1] = any(false, true) = true",
        "residue[0] = 6 * (11 / 2) = 2",
    ];
    assert_lines(&dry_run(|| formulas(2, 3)), &wanted);
}

#[test]
fn a_path_adds_no_steps_but_its_question() {
    let (cells, trace) = record(|| route(&rooms()));
    assert_eq!(cells, route(&rooms()));
    let text = trace.to_string();
    assert_eq!(text.lines().take_while(|line| !line.is_empty()).count(), 10, "{text}");
    assert_lines(&text, &["need[0][0] = at_least(1, 5 - -2) = 7", "the answer follows need[0][0] = 7"]);
}

#[test]
fn a_rolled_table_is_drawn_whole() {
    let text = dry_run(|| unique_paths(3, 3));
    assert!(text.ends_with("ways  j=0  1  2\n i=0    1  1  1\n   1    1  2  3\n   2    1  3  6\n"), "{text}");
}

#[test]
fn several_tables_are_drawn_one_after_another() {
    let text = dry_run(|| rob(&[2, 7, 9]));
    assert_lines(&text, &["with[2] = 2 + 9 = 11", "without[2] = max(7, 2) = 7"]);
    assert_lines(&text, &["with  i=-1  0  1   2", "       (0)  2  7  11", "without  i=-1  0  1  2"]);
}

#[test]
fn three_dimensions_are_drawn_in_slices() {
    let text = dry_run(|| trade(&[1, 4], 1));
    assert_lines(&text, &["cash[1][0][false] = max(0, 4 - 1) = 3", "cash[left=0]  holding=false  true"]);
    assert_lines(&text, &["cash[left=1]  holding=false  true", "       day=0              3     4"]);
}

#[test]
fn hashed_keys_are_listed() {
    let text = dry_run(|| reversed("abcd"));
    assert_lines(&text, &[r#"store back["abcd"] = "dcb" + "a" = "dcba""#, r#"  back["cd"]    "dc""#]);
}

#[test]
fn keys_without_debug_stay_distinct() {
    let text = dry_run(|| distance(&3_u8, |&key| key.checked_sub(1)));
    let mut visited: Vec<&str> = text.lines().filter_map(|line| line.trim().strip_prefix("visit steps[#")).collect();
    visited.sort_unstable();
    visited.dedup();
    assert_eq!(visited.len(), 4, "{text}");
}

#[test]
fn a_wide_reducer_is_cut_short() {
    dp! {
        #[dp(trace)]
        fn total(n: u32) -> u32 {
            state t[i in 0..1]: u32;
            t[i] = sum(for k in 0..n { k });
            t[0]
        }
    }
    let text = dry_run(|| total(1000));
    let line = text.lines().next().unwrap();
    assert!(line.starts_with("t[0] = sum(0, 1, 2, ") && line.ends_with(" ... = 499500") && line.len() < 300, "{line}");
}

#[test]
fn a_cyclic_table_shows_how_each_cell_settled_best_first() {
    dp! {
        #[dp(trace)]
        fn shortest(into: &[Vec<(usize, u32)>]) -> u32 {
            state dist[v in 0..into.len()]: u32 from INF;
            base dist[3] = 0;
            dist[v] = min(for &(u, cost) in &into[v] { dist[u] + cost });
            dist[1]
        }
    }
    let text = dry_run(|| shortest(&[vec![], vec![(3, 9), (2, 1)], vec![(1, 1), (3, 2)], vec![]]));
    let wanted = "\
dist[3] = 0 (base)
dist[2] = min(3 + 1, 0 + 2) = 2
dist[1] = min(0 + 9, 2 + 1) = 3
dist[0] = min() = INF
the answer reads dist[1] = 3
";
    assert!(text.starts_with(wanted), "{text}");
}

#[test]
fn an_operand_may_borrow_a_read() {
    dp! {
        #[dp(trace)]
        fn word(n: usize) -> String {
            state t[i in 0..=n]: String;
            base t[i] = i.to_string() if i < 2;
            t[i] = t[i - 1] + &t[i - 2];
            t[n]
        }
    }
    assert_lines(&dry_run(|| word(3)), &[r#"t[3] = "10" + "1" = "101""#]);
}
