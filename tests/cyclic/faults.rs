//! What goes wrong in a cyclic system, and which cells it spoils.

use crate::graph::{Graph, from_edges};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::fmt::Debug;

dp! {
    try fn small_distance(into: &Graph, goal: usize) -> Result<i8, Error> {
        state dist[v in 0..into.len()]: i8 from INF;
        base dist[0] = 0;
        dist[v] = min(for &(u, weight) in &into[v] { dist[u] + weight });
        Ok(dist[goal])
    }

    try fn from_a_guess(into: &Graph, guess: i64, goal: usize) -> Result<i64, Error> {
        state dist[v in 0..into.len()]: i64 from guess;
        base dist[0] = 0;
        dist[v] = min(for &(u, weight) in &into[v] { dist[u] + weight });
        Ok(dist[goal])
    }

    try fn not_monotone(goal: usize) -> Result<i32, Error> {
        state t[i in 0..3]: i32 from INF;
        base t[0] = 3;
        t[1] = min(t[0] + 1, 9);
        t[2] = min(5, 10 - t[2]);
        Ok(t[goal])
    }

    try fn scaled(factor: i32) -> Result<i32, Error> {
        state t[i in 0..2]: i32 from INF;
        t[0] = min(3, t[1] + 10);
        t[1] = t[0] * factor;
        Ok(t[1])
    }

    /// Cells 0 and 1 count each other down from 1000 to 0, and cell 2 stands apart.
    #[dp(steps = steps)]
    try fn countdown(steps: u32, goal: usize) -> Result<i32, Error> {
        state t[i in 0..3]: i32 from INF;
        base t[2] = 5;
        t[i] = at_least(0, min(1000, t[1 - i] - 1));
        Ok(t[goal])
    }

    try fn each_fault(goal: usize) -> Result<f64, Error> {
        state t[i in 0..7]: f64 from INF;
        t[0] = min(1.0, t[1]);
        t[1] = t[0] + 1.0;
        t[2] = min(t[0], t[i + 9]);
        t[3] = min(t[0], t[1] + f64::NAN);
        t[5] = min(0.0, t[4]);
        t[6] = min(t[1], t[6]);
        Ok(t[goal])
    }

    try fn decided_before_a_fault(goal: usize) -> Result<bool, Error> {
        state t[i in 0..6]: bool from false;
        t[0] = true;
        t[1] = any(t[0], t[4], t[99]);
        t[2] = any(all(t[5], t[99]), t[1]);
        t[3] = any(t[4], t[0]);
        t[5] = t[5];
        Ok(t[goal])
    }

    try fn after_a_faulty_table(goal: usize) -> Result<u8, Error> {
        state cost[i in 0..3]: u8;
        cost[i] = 150 * i;
        fill forward;
        state t[i in 0..3]: u8 from INF;
        t[i] = min(cost[i], t[i]);
        Ok(t[goal])
    }

    #[dp(memory = memory)]
    try fn clique(n: usize, memory: usize) -> Result<u32, Error> {
        state dist[v in 0..n]: u32 from INF;
        base dist[0] = 0;
        dist[v] = min(for u in 0..n { dist[u] + 1 });
        Ok(dist[n - 1])
    }

    fn endless() -> i64 {
        state t[i in 0..2]: i64 from INF;
        t[i] = min(0, t[1 - i] - 1);
        t[0]
    }
}

fn kind<T: Debug>(result: Result<T, Error>) -> ErrorKind {
    result.unwrap_err().kind()
}

#[test]
fn a_candidate_that_overflows_for_a_while_is_no_fault() {
    let into = from_edges(4, &[(0, 1, 100), (0, 2, 110), (2, 1, -100), (1, 3, 100)]);
    assert_eq!(small_distance(&into, 3), Ok(110));
}

#[test]
fn an_overflow_counts_in_the_cells_that_need_it_unless_it_loses() {
    let into = from_edges(5, &[(0, 1, 100), (1, 2, 100), (0, 2, 1), (2, 3, 1), (1, 4, 1)]);
    assert_eq!((small_distance(&into, 4), small_distance(&into, 3)), (Ok(101), Ok(2)));
    let error = small_distance(&from_edges(4, &[(0, 1, 100), (1, 2, 100), (2, 3, 1)]), 3).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Overflow);
    assert!(error.to_string().contains("dist[2] overflows `i8`"), "{error}");
}

#[test]
fn a_negative_cycle_that_soon_overflows_has_no_fixpoint() {
    let into = from_edges(50, &[(0, 1, 0), (1, 2, -50), (2, 1, -50)]);
    assert_eq!(kind(small_distance(&into, 2)), ErrorKind::NoFixpoint);
    assert_eq!(small_distance(&into, 3), Ok(i8::MAX));
}

#[test]
fn a_start_that_is_too_good_moves_the_wrong_way() {
    let into = from_edges(4, &[(0, 1, 5), (1, 2, 50), (2, 3, -50)]);
    assert_eq!(from_a_guess(&into, 99, 3), Ok(5));
    assert_eq!(from_a_guess(&into, 10, 1), Ok(5));
    assert_eq!(kind(from_a_guess(&into, 10, 2)), ErrorKind::NoFixpoint);
    assert_eq!(kind(from_a_guess(&into, 10, 3)), ErrorKind::NoFixpoint);
}

#[test]
fn a_rule_that_is_not_monotone_is_a_fault_where_it_is_needed() {
    assert_eq!(not_monotone(1), Ok(4));
    assert_eq!(kind(not_monotone(2)), ErrorKind::NoFixpoint);
    assert_eq!(scaled(2), Ok(6));
    assert_eq!(kind(scaled(-2)), ErrorKind::NoFixpoint);
}

#[test]
fn the_limit_on_steps_spoils_the_cells_that_had_not_settled() {
    assert_eq!(countdown(3000, 0), Ok(0));
    assert_eq!(countdown(100, 2), Ok(5));
    let error = countdown(100, 0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoFixpoint);
    assert!(error.to_string().contains("steps = N"), "{error}");
}

#[test]
fn other_faults_keep_their_kinds() {
    let kinds = [2, 3, 4, 5].map(|goal| kind(each_fault(goal)));
    assert_eq!(kinds, [ErrorKind::OutOfRange, ErrorKind::Undefined, ErrorKind::NoRule, ErrorKind::NoRule]);
    assert_eq!(each_fault(6), Ok(2.0));
    assert!(each_fault(2).unwrap_err().to_string().contains("t[2] reads t[11]"));
}

#[test]
fn a_candidate_after_the_deciding_one_is_not_needed() {
    assert_eq!([1, 2].map(decided_before_a_fault), [Ok(true), Ok(true)]);
    assert_eq!(kind(decided_before_a_fault(3)), ErrorKind::NoRule);
}

#[test]
fn a_fault_of_an_earlier_table_keeps_its_place() {
    assert_eq!(after_a_faulty_table(1), Ok(150));
    assert!(after_a_faulty_table(2).unwrap_err().to_string().contains("cost[2] overflows"));
}

#[test]
fn cells_and_edges_count_against_the_memory_limit() {
    assert_eq!(clique(50, 100_000), Ok(1));
    assert_eq!(kind(clique(500, 100_000)), ErrorKind::TooLarge);
    assert_eq!(kind(clique(usize::MAX >> 8, 100_000)), ErrorKind::TooLarge);
}

#[test]
#[should_panic(expected = "lies on a cycle that improves it without end")]
fn a_plain_function_panics() {
    endless();
}
