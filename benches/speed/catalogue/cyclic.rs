//! Grids with moves in four directions.

#[allow(dead_code)]
#[path = "../../../examples/cyclic.rs"]
mod example;

use super::catalogue_row;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

fn neighbours(i: usize, j: usize, m: usize, n: usize) -> impl Iterator<Item = (usize, usize)> {
    [(i.wrapping_sub(1), j), (i + 1, j), (i, j.wrapping_sub(1)), (i, j + 1)]
        .into_iter()
        .filter(move |&(x, y)| x < m && y < n)
}

/// Dijkstra from the last cell. `enter` gives a cell's cost from its input and the cost of the cell after it.
fn costs<T: Copy>(g: &[Vec<T>], beyond: i64, enter: impl Fn(T, i64) -> i64) -> Vec<i64> {
    let (m, n) = (g.len(), g[0].len());
    let mut cost = vec![i64::MAX; m * n];
    cost[m * n - 1] = enter(g[m - 1][n - 1], beyond);
    let mut heap = BinaryHeap::from([Reverse((cost[m * n - 1], m - 1, n - 1))]);
    while let Some(Reverse((after, i, j))) = heap.pop() {
        if after > cost[i * n + j] {
            continue;
        }
        for (x, y) in neighbours(i, j, m, n) {
            let offer = enter(g[x][y], after);
            if offer < cost[x * n + y] {
                cost[x * n + y] = offer;
                heap.push(Reverse((offer, x, y)));
            }
        }
    }
    cost
}

fn path_sum(g: &[Vec<u32>]) -> (u64, Vec<(usize, usize)>) {
    let (m, n) = (g.len(), g[0].len());
    let cost = costs(g, 0, |cell, after| after + i64::from(cell));
    let next =
        |&(i, j): &_| neighbours(i, j, m, n).min_by_key(|&(x, y)| cost[x * n + y]).filter(|_| (i, j) != (m - 1, n - 1));
    (cost[0] as u64, std::iter::successors(Some((0, 0)), next).collect())
}

pub fn run() {
    let dijkstra = "Dijkstra with a `BinaryHeap`";
    catalogue_row(
        "four-way path sum with its path, 400 x 400",
        dijkstra,
        |rng| (0..400).map(|_| (0..400).map(|_| rng.u32(1..1000)).collect()).collect::<Vec<_>>(),
        |g| example::four_way_path_sum(g),
        |g| path_sum(g),
    );
    catalogue_row(
        "four-way dungeon, 400 x 400",
        dijkstra,
        |rng| (0..400).map(|_| (0..400).map(|_| rng.i32(-1000..=0)).collect()).collect::<Vec<_>>(),
        |d| example::four_way_dungeon(d),
        |d| costs(d, 1, |room, after| (after - i64::from(room)).max(1))[0],
    );
}
