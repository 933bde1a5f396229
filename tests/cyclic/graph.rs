//! Seeded graphs, and the oracles for them.

use std::ops::RangeInclusive;

/// For each vertex, the edges that end there, as `(source, weight)`.
pub type Graph = Vec<Vec<(usize, i64)>>;

/// Small graphs of every density, with loops and parallel edges.
pub fn graphs(weights: RangeInclusive<i64>) -> impl Iterator<Item = Graph> {
    (0..400).map(move |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let n = random.usize(1..=9);
        let mut into = vec![Vec::new(); n];
        for _ in 0..random.usize(0..=3 * n) {
            into[random.usize(..n)].push((random.usize(..n), random.i64(weights.clone())));
        }
        into
    })
}

pub fn from_edges(n: usize, edges: &[(usize, usize, i64)]) -> Graph {
    let mut into = vec![Vec::new(); n];
    edges.iter().for_each(|&(u, v, weight)| into[v].push((u, weight)));
    into
}

/// The distances between all pairs, by Floyd and Warshall. A vertex on a negative cycle is less than 0 from itself.
pub fn floyd_warshall(into: &Graph) -> Vec<Vec<Option<i128>>> {
    let n = into.len();
    let mut distance: Vec<Vec<Option<i128>>> =
        (0..n).map(|u| (0..n).map(|v| (u == v).then_some(0)).collect()).collect();
    let shorten = |known: &mut Option<i128>, length: i128| *known = Some(known.map_or(length, |old| old.min(length)));
    for (v, edges) in into.iter().enumerate() {
        edges.iter().for_each(|&(u, weight)| shorten(&mut distance[u][v], weight.into()));
    }
    for (k, u, v) in (0..n * n * n).map(|triple| (triple / n / n, triple / n % n, triple % n)) {
        if let (Some(first), Some(second)) = (distance[u][k], distance[k][v]) {
            shorten(&mut distance[u][v], first + second);
        }
    }
    distance
}

/// Recomputes all values from the old ones until none changes.
pub fn iterate<T: Clone + PartialEq>(n: usize, start: T, rule: impl Fn(&[T], usize) -> T) -> Vec<T> {
    let mut values = vec![start; n];
    loop {
        let next: Vec<T> = (0..n).map(|v| rule(&values, v)).collect();
        if next == values {
            return values;
        }
        values = next;
    }
}
