//! Cyclic recurrences.

use crate::harness::{Baseline, compare, is_wanted};
use crate::inputs::grid;
use dp_runtime::prelude::*;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

/// For each vertex, its neighbours and the lengths of the edges to them.
type Graph = Vec<Vec<(u32, u32)>>;

dp! {
    fn path_sum(g: &[Vec<i32>]) -> Option<u64> {
        let (m, n) = shape(g);
        state least[i in 0..m][j in 0..n]: u64 from INF;
        base least[0][0] = g[0][0];
        least[i][j] = g[i][j] + min(for (x, y) in around4(i, j, m, n) { least[x][y] });
        least.max()
    }

    fn farthest(graph: &Graph) -> Option<u64> {
        state dist[v in 0..graph.len()]: u64 from INF;
        base dist[0] = 0;
        dist[v] = min(for &(u, length) in &graph[v] { dist[u] + length });
        dist.max()
    }
}

fn path_sum_by_hand(g: &[Vec<i32>]) -> Option<u64> {
    let (m, n) = (g.len(), g[0].len());
    let mut least = vec![u64::MAX; m * n];
    least[0] = g[0][0] as u64;
    let mut heap = BinaryHeap::from([Reverse((least[0], 0_u32, 0_u32))]);
    while let Some(Reverse((total, i, j))) = heap.pop() {
        let (i, j) = (i as usize, j as usize);
        if total > least[i * n + j] {
            continue;
        }
        for (x, y) in [(i.wrapping_sub(1), j), (i + 1, j), (i, j.wrapping_sub(1)), (i, j + 1)] {
            if x < m && y < n && total + (g[x][y] as u64) < least[x * n + y] {
                least[x * n + y] = total + g[x][y] as u64;
                heap.push(Reverse((least[x * n + y], x as u32, y as u32)));
            }
        }
    }
    least.into_iter().max()
}

fn farthest_by_hand(graph: &Graph) -> Option<u64> {
    let mut dist = vec![u64::MAX; graph.len()];
    dist[0] = 0;
    let mut heap = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((total, u))) = heap.pop() {
        if total > dist[u as usize] {
            continue;
        }
        for &(v, length) in &graph[u as usize] {
            if total + u64::from(length) < dist[v as usize] {
                dist[v as usize] = total + u64::from(length);
                heap.push(Reverse((dist[v as usize], v)));
            }
        }
    }
    dist.into_iter().max()
}

/// A connected graph in which each vertex joins three earlier ones.
fn random_graph(vertices: u32) -> Graph {
    let (mut rng, mut graph) = (fastrand::Rng::with_seed(7), vec![Vec::new(); vertices as usize]);
    for v in (1..vertices).flat_map(|v| [v; 3]) {
        let (u, length) = (rng.u32(..v), rng.u32(1..=1000));
        graph[u as usize].push((v, length));
        graph[v as usize].push((u, length));
    }
    graph
}

pub fn run() {
    let name = "Dijkstra with a `BinaryHeap`";
    let g = grid(1000, 1000, 1..=1000);
    let by_hand = Baseline { name, target: Some(0.5), run: &|| Some(path_sum_by_hand(black_box(&g))) };
    compare("cyclic path sum in four directions, 1000 x 1000", &|| path_sum(black_box(&g)), &[by_hand]);
    let work = "cyclic shortest paths, 200,000 vertices and 600,000 edges";
    if is_wanted(work) {
        let graph = random_graph(200_000);
        let by_hand = Baseline { name, target: None, run: &|| Some(farthest_by_hand(black_box(&graph))) };
        compare(work, &|| farthest(black_box(&graph)), &[by_hand]);
    }
}
