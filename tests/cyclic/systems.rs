//! Several tables in one system, and systems around it.

use crate::graph::{Graph, floyd_warshall, graphs, iterate};
use dp_runtime::prelude::*;

dp! {
    /// The lightest walks from vertex 0 with an even and an odd number of edges.
    fn by_parity(into: &Graph) -> Vec<(Option<i64>, Option<i64>)> {
        let n = into.len();
        state even[v in 0..n]: u16 from INF;
        state odd[v in 0..n]: i64 from INF;
        base even[0] = 0;
        even[v] = min(for &(u, weight) in &into[v] { odd[u] + weight });
        odd[v] = min(for &(u, weight) in &into[v] { even[u] + weight });
        (0..n).map(|v| (finite(even[v]).map(i64::from), finite(odd[v]))).collect()
    }

    fn by_parity_in_one_table(into: &Graph) -> Vec<(Option<i64>, Option<i64>)> {
        state walk[v in 0..into.len()][odd: bool]: i64 from INF;
        base walk[0][false] = 0;
        walk[v][odd] = min(for &(u, weight) in &into[v] { walk[u][!odd] + weight });
        (0..into.len()).map(|v| (finite(walk[v][false]), finite(walk[v][true]))).collect()
    }

    /// A player without a move loses, and endless play is a draw.
    fn outcomes(moves: &Graph) -> Vec<(bool, bool)> {
        state wins[v in 0..moves.len()]: bool from false;
        state loses[v in 0..moves.len()]: bool from false;
        wins[v] = any(for &(u, _) in &moves[v] { loses[u] });
        loses[v] = all(for &(u, _) in &moves[v] { wins[u] });
        (0..moves.len()).map(|v| (wins[v], loses[v])).collect()
    }

    fn opposite_directions(into: &Graph) -> Vec<Option<i64>> {
        state cost[v in 0..into.len()]: i64 from INF;
        state gain[v in 0..into.len()]: i64 from -INF;
        cost[v] = -gain[v];
        gain[v] = max(if v == 0 { 0 }, for &(u, weight) in &into[v] { -weight - cost[u] });
        (0..into.len()).map(|v| finite(cost[v])).collect()
    }

    fn unrelated_types(into: &Graph) -> Vec<(bool, f32)> {
        state reach[v in 0..into.len()]: bool from false;
        state dist[v in 0..into.len()]: f32 from INF;
        reach[v] = any(v == 0, for &(u, _) in &into[v] { reach[u] });
        dist[v] = min(if v == 0 { 0.0 }, for &(u, weight) in &into[v] { dist[u] + weight as f32 });
        (0..into.len()).map(|v| (reach[v], dist[v])).collect()
    }

    /// Doubles the weights in a memoised table before, and counts the shortest ways in one after.
    fn between_other_systems(into: &Graph, goal: usize) -> (Option<u64>, Option<usize>, u64) {
        let n = into.len();
        state doubled[weight: i64]: u64;
        base doubled[0] = 0;
        doubled[weight] = doubled[weight - 1] + 2;
        fill memo;
        state dist[v in 0..n]: u64 from INF;
        base dist[0] = 0;
        dist[v] = min(for &(u, weight) in &into[v] { dist[u] + doubled[weight] });
        let (largest, farthest) = (dist.max(), dist.argmax());
        state ways[v in 0..n]: u64;
        base ways[0] = 1;
        ways[v] = 0 if dist[v] == INF;
        ways[v] = sum(for &(u, weight) in &into[v] { if dist[u] + 2 * weight == dist[v] { ways[u] } });
        (largest, farthest, ways[goal])
    }

    fn empty() -> Option<u8> {
        state t[i in 0..0]: u8 from INF;
        t[i] = t[i] + 1;
        t.min()
    }
}

fn distances(into: &Graph) -> Vec<Option<i64>> {
    floyd_warshall(into)[0].iter().map(|distance| distance.map(|distance| distance as i64)).collect()
}

#[test]
fn tables_of_different_integers_read_each_other() {
    for into in graphs(0..=9) {
        let doubled = |v: usize| into[v / 2].iter().map(|&(u, weight)| (2 * u + 1 - v % 2, weight)).collect();
        let walks = distances(&(0..2 * into.len()).map(doubled).collect());
        let expected: Vec<_> = walks.chunks(2).map(|pair| (pair[0], pair[1])).collect();
        assert_eq!(by_parity(&into), expected, "{into:?}");
        assert_eq!(by_parity_in_one_table(&into), expected, "{into:?}");
    }
}

#[test]
fn a_game_with_draws() {
    for moves in graphs(0..=0) {
        let expected = iterate(moves.len(), (false, false), |known, v| {
            (moves[v].iter().any(|&(u, _)| known[u].1), moves[v].iter().all(|&(u, _)| known[u].0))
        });
        assert_eq!(outcomes(&moves), expected, "{moves:?}");
    }
}

#[test]
fn each_table_has_its_own_direction() {
    for into in graphs(0..=9) {
        assert_eq!(opposite_directions(&into), distances(&into), "{into:?}");
    }
}

#[test]
fn tables_that_do_not_read_each_other_may_have_any_types() {
    for into in graphs(0..=9) {
        let expected = distances(&into).into_iter().map(|d| (d.is_some(), d.map_or(f32::INFINITY, |d| d as f32)));
        assert_eq!(unrelated_types(&into), expected.collect::<Vec<_>>());
    }
}

#[test]
fn a_cyclic_table_reads_and_is_read_by_other_systems() {
    fn walks(into: &Graph, to: usize, length: i64) -> u64 {
        let onward =
            into[to].iter().filter(|edge| edge.1 <= length).map(|&(u, weight)| walks(into, u, length - weight));
        if to == 0 { u64::from(length == 0) } else { onward.sum() }
    }
    for into in graphs(2..=4) {
        let (distances, goal) = (distances(&into), into.len() - 1);
        let doubled: Vec<u64> = distances.iter().map(|d| d.map_or(u64::MAX, |d| 2 * d as u64)).collect();
        let largest = doubled.iter().copied().max();
        let farthest = doubled.iter().position(|&d| Some(d) == largest);
        let ways = distances[goal].map_or(0, |length| walks(&into, goal, length));
        assert_eq!(between_other_systems(&into, goal), (largest, farthest, ways), "{into:?}");
    }
}

#[test]
fn a_table_may_be_empty() {
    assert_eq!(empty(), None);
}
