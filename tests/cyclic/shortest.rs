//! Shortest paths, and the work that they take.

use crate::graph::{Graph, floyd_warshall, from_edges, graphs};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::cell::Cell;

dp! {
    try fn distance(into: &Graph, goal: usize) -> Result<Option<i64>, Error> {
        state dist[v in 0..into.len()]: i64 from INF;
        dist[v] = min(if v == 0 { 0 }, for &(u, weight) in &into[v] { dist[u] + weight });
        Ok(finite(dist[goal]))
    }

    try fn float_distance(into: &Graph, goal: usize) -> Result<Option<f64>, Error> {
        state dist[v in 0..into.len()]: f64 from INF;
        dist[v] = min(if v == 0 { 0.0 }, for &(u, weight) in &into[v] { weight as f64 / 4.0 + dist[u] });
        Ok(finite(dist[goal]))
    }

    try fn greatest_gain(into: &Graph, goal: usize) -> Result<Option<i32>, Error> {
        state gain[v in 0..into.len()]: i32 from -INF;
        gain[v] = max(if v == 0 { 0 }, for &(u, weight) in &into[v] { let before = gain[u]; before - weight });
        Ok(finite(gain[goal]))
    }

    fn all_pairs(into: &Graph) -> Table<u32, 2> {
        let n = into.len();
        state dist[u in 0..n][v in 0..n]: u32 from INF;
        base dist[u][u] = 0;
        dist[u][v] = min(
            for &(source, weight) in &into[v] { if source == u { weight } },
            for k in 0..n { dist[u][k] + dist[k][v] },
        );
        dist.table()
    }

    #[dp(steps = steps)]
    try fn counted(into: &Graph, goal: usize, steps: usize, weights_read: &Cell<usize>) -> Result<i64, Error> {
        let count = |weight: i64| {
            weights_read.set(weights_read.get() + 1);
            weight
        };
        state dist[v in 0..into.len()]: i64 from INF;
        base dist[0] = 0;
        dist[v] = min(for &(u, weight) in &into[v] { dist[u] + count(weight) });
        Ok(dist[goal])
    }
}

/// The distance from vertex 0, unless a negative cycle lies on some way there.
fn expected(into: &Graph, goal: usize) -> Result<Option<i128>, ErrorKind> {
    let distance = floyd_warshall(into);
    let spoils = |k: usize| distance[0][k].is_some() && distance[k][k] < Some(0) && distance[k][goal].is_some();
    if (0..into.len()).any(spoils) { Err(ErrorKind::NoFixpoint) } else { Ok(distance[0][goal]) }
}

#[test]
fn distances_match_floyd_warshall_and_a_negative_cycle_spoils_only_what_it_reaches() {
    let mut spoilt = 0;
    for into in graphs(0..=9).chain(graphs(-3..=9)).chain(graphs(-9..=3)) {
        for goal in 0..into.len() {
            let (expected, kind) = (expected(&into, goal), |error: Error| error.kind());
            spoilt += usize::from(expected.is_err());
            assert_eq!(distance(&into, goal).map(|d| d.map(i128::from)).map_err(kind), expected, "{into:?}");
            assert_eq!(greatest_gain(&into, goal).map(|d| d.map(|d| -i128::from(d))).map_err(kind), expected);
            assert_eq!(float_distance(&into, goal).map(|d| d.map(|d| (4.0 * d) as i128)).map_err(kind), expected);
        }
    }
    assert!(spoilt > 100);
}

#[test]
fn a_candidate_may_add_two_reads() {
    for into in graphs(0..=20) {
        let expected = floyd_warshall(&into).concat();
        let found: Vec<_> = all_pairs(&into).iter().map(|(_, &d)| finite(d).map(i128::from)).collect();
        assert_eq!(found, expected, "{into:?}");
    }
}

#[test]
fn a_cell_whose_candidates_improve_one_after_another_evaluates_each_once() {
    let n = 300_000;
    let chain = (1..n).map(|v| (v - 1, v, 1));
    let spokes = (0..n).map(|v| (v, n, 2 * (n - v) as i64));
    let edges: Vec<_> = chain.chain(spokes).collect();
    let weights_read = Cell::new(0);
    assert_eq!(counted(&from_edges(n + 1, &edges), n, 2 * n, &weights_read), Ok(n as i64 + 1));
    assert_eq!(weights_read.get(), edges.len());
}

/// Taking the best cell each time would settle the end of this chain 2^40 times.
#[test]
fn negative_costs_take_no_more_steps_than_bellman_ford() {
    let levels = 40;
    let detour = |level: usize| {
        let (from, via, to, scale) = (2 * level, 2 * level + 1, 2 * level + 2, 1_i64 << (levels - level));
        [(from, to, 0), (from, via, scale), (via, to, -2 * scale)]
    };
    let edges: Vec<_> = (0..levels).flat_map(detour).collect();
    let (into, goal) = (from_edges(2 * levels + 1, &edges), 2 * levels);
    let found = counted(&into, goal, into.len() * edges.len(), &Cell::new(0));
    assert_eq!(found.map(i128::from).ok(), floyd_warshall(&into)[0][goal]);
}

#[test]
fn a_negative_cycle_is_found_long_before_the_limit_on_steps() {
    let n = 1000;
    let ring = (1..n).map(|v| (v, v % (n - 1) + 1, if v == 1 { -1 } else { 0 }));
    let edges: Vec<_> = ring.chain([(0, 1, 1 << 50)]).collect();
    let error = counted(&from_edges(n, &edges), 7, 10 * n, &Cell::new(0)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoFixpoint);
    assert!(error.to_string().contains("lies on a cycle"), "{error}");
}
