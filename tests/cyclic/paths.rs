//! Paths and picks through cycles.

use crate::graph::{Graph, floyd_warshall, from_edges, graphs};
use dp_runtime::prelude::*;

dp! {
    fn route(into: &Graph, goal: usize) -> (Vec<usize>, Vec<i64>) {
        state dist[v in 0..into.len()]: i64 from INF;
        base dist[0] = 0;
        dist[v] = min(for &(u, weight) in &into[v] { pick(weight, dist[u] + weight) });
        (dist.path(goal), dist.picks(goal))
    }

    fn any_route(into: &Graph, goal: usize) -> Vec<usize> {
        state reach[v in 0..into.len()]: bool from false;
        reach[v] = any(for &(u, _) in &into[v] { reach[u] }, v == 0);
        reach.path(goal)
    }

    fn weights_by_halves(into: &Graph, goal: usize) -> Vec<i64> {
        let n = into.len();
        state dist[u in 0..n][v in 0..n]: i64 from INF;
        base dist[u][u] = 0;
        dist[u][v] = min(
            for k in 0..n { dist[u][k] + dist[k][v] },
            for &(source, weight) in &into[v] { if source == u { pick(weight, weight) } },
        );
        dist.picks(0, goal)
    }

    fn route_through_two_tables(into: &Graph, goal: usize) -> Vec<usize> {
        state arrive[v in 0..into.len()]: u32 from INF;
        state leave[v in 0..into.len()]: u64 from INF;
        arrive[v] = min(for &(u, weight) in &into[v] { leave[u] + weight }, if v == 0 { 0 });
        leave[v] = arrive[v];
        leave.path(goal)
    }

    fn dungeon_route(d: &[Vec<i32>]) -> Vec<(usize, usize)> {
        let (m, n) = shape(d);
        state need[i in 0..m][j in 0..n]: i32 from INF;
        base need[m - 1][n - 1] = max(1, 1 - d[i][j]);
        need[i][j] = at_least(1, min(for (x, y) in around4(i, j, m, n) { need[x][y] }) - d[i][j]);
        need.path(0, 0)
    }
}

/// The weight of a path that is listed from its end back to vertex 0.
fn weight_of(into: &Graph, path: &[usize]) -> i128 {
    assert_eq!(path.last(), Some(&0), "{path:?} in {into:?}");
    let lightest = |step: &[usize]| into[step[0]].iter().filter(|edge| edge.0 == step[1]).map(|edge| edge.1).min();
    path.windows(2).map(|step| i128::from(lightest(step).expect("the path follows edges"))).sum()
}

/// Each vertex that can be reached, with its distance.
fn goals(into: &Graph) -> Vec<(usize, i128)> {
    floyd_warshall(into)[0].iter().enumerate().filter_map(|(goal, &distance)| Some((goal, distance?))).collect()
}

#[test]
fn a_cycle_of_no_cost_never_traps_a_path() {
    for into in graphs(0..=0).chain(graphs(0..=2)) {
        for (goal, distance) in goals(&into) {
            let (path, weights) = route(&into, goal);
            assert_eq!((path[0], weight_of(&into, &path)), (goal, distance));
            assert_eq!((weights.len(), i128::from(weights.iter().sum::<i64>())), (path.len() - 1, distance));
            assert_eq!(weight_of(&into, &route_through_two_tables(&into, goal)), distance);
            assert!(weight_of(&into, &any_route(&into, goal)) >= distance);
            assert_eq!(i128::from(weights_by_halves(&into, goal).iter().sum::<i64>()), distance);
        }
    }
}

#[test]
fn nor_does_one_with_negative_edges() {
    for mut into in graphs(0..=1) {
        let potential = |v: usize| (v * v * 7 % 11) as i64;
        for (v, edges) in into.iter_mut().enumerate() {
            edges.iter_mut().for_each(|(u, weight)| *weight += potential(v) - potential(*u));
        }
        for (goal, distance) in goals(&into) {
            assert_eq!(weight_of(&into, &route(&into, goal).0), distance);
        }
    }
}

#[test]
fn without_such_a_cycle_the_first_of_equal_candidates_wins() {
    for into in graphs(1..=2) {
        let distance = &floyd_warshall(&into)[0];
        let first_equal = |&v: &usize| {
            let is_tight = |edge: &&(usize, i64)| distance[edge.0].map(|d| d + i128::from(edge.1)) == distance[v];
            into[v].iter().find(is_tight).map(|edge| edge.0).filter(|_| v != 0)
        };
        for (goal, _) in goals(&into) {
            assert_eq!(route(&into, goal).0, std::iter::successors(Some(goal), first_equal).collect::<Vec<_>>());
        }
    }
}

#[test]
fn the_first_wins_even_if_it_settles_later() {
    let into = from_edges(4, &[(2, 3, 0), (0, 3, 0), (1, 2, 0), (0, 1, 0)]);
    assert_eq!(route(&into, 3).0, [3, 2, 1, 0]);
}

#[test]
fn a_cell_that_is_never_reached_leads_nowhere() {
    assert_eq!(route(&from_edges(3, &[(1, 2, 1), (2, 1, 1)]), 2).0, [2]);
}

#[test]
fn a_path_goes_on_through_a_clamp() {
    let d = [vec![0, -9, 0, 0, 0], vec![0, -9, 0, -9, 0], vec![-1, 0, 0, -9, 0]];
    let expected = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 3), (0, 4), (1, 4), (2, 4)];
    assert_eq!(dungeon_route(&d), expected);
}

#[test]
fn a_long_path_with_a_cycle_at_every_step() {
    let n = 200_000;
    let edges: Vec<_> = (1..n).map(|v| (v, v - 1, 0)).chain((1..n).map(|v| (v - 1, v, 0))).collect();
    assert!(route(&from_edges(n, &edges), n - 1).0.into_iter().eq((0..n).rev()));
}
