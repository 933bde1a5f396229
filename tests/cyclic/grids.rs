//! Grids with moves in four directions.

use crate::graph::iterate;
use dp_runtime::prelude::*;
use std::collections::HashSet;

dp! {
    fn path_sum(grid: &[Vec<u32>]) -> u64 {
        let (m, n) = shape(grid);
        state total[i in 0..m][j in 0..n]: u64 from INF;
        sentinel total = INF;
        base total[0][0] = grid[0][0];
        total[i][j] = grid[i][j] + min(total[i - 1][j], total[i + 1][j], total[i][j - 1], total[i][j + 1]);
        total[m - 1][n - 1]
    }

    /// A room acts at each visit.
    fn dungeon(d: &[Vec<i32>]) -> i32 {
        let (m, n) = shape(d);
        state need[i in 0..m][j in 0..n]: i32 from INF;
        base need[m - 1][n - 1] = max(1, 1 - d[i][j]);
        need[i][j] = at_least(1, min(for (x, y) in around4(i, j, m, n) { need[x][y] }) - d[i][j]);
        need[0][0]
    }

    fn dungeon_with_max(d: &[Vec<i32>]) -> i32 {
        let (m, n) = shape(d);
        state need[i in 0..m][j in 0..n]: i32 from INF;
        sentinel need[m][n - 1] = 1;
        sentinel need = INF;
        need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1], need[i - 1][j], need[i][j - 1]) - d[i][j]);
        need[0][0]
    }

    /// The cells of a triangle, each a step from its six neighbours.
    fn steps_in_triangle(n: i32) -> Table<u8, 2> {
        state steps[row: i32 in -n..=0][k: i32 in row..=0]: u8 from INF;
        sentinel steps = INF;
        base steps[-n][0] = 0;
        steps[row][k] = 1 + min(for (a, b) in [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1)] { steps[row + a][k + b] });
        steps.table()
    }
}

fn grids<T>(mut cell: impl FnMut(&mut fastrand::Rng) -> T) -> impl Iterator<Item = Vec<Vec<T>>> {
    (0..300).map(move |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (m, n) = (random.usize(1..=4), random.usize(1..=4));
        (0..m).map(|_| (0..n).map(|_| cell(&mut random)).collect()).collect()
    })
}

/// Walks the dungeon in every way. Health beyond all the damage in it is of no use.
fn survives(d: &[Vec<i32>], health: i32) -> bool {
    let (m, n) = shape(d);
    let enough = 1 + d.iter().flatten().map(|room| room.abs()).sum::<i32>();
    let (mut seen, mut pending) = (HashSet::new(), vec![(0, 0, health)]);
    while let Some((i, j, health)) = pending.pop() {
        let health = (health + d[i][j]).min(enough);
        if health > 0 && seen.insert((i, j, health)) {
            if (i, j) == (m - 1, n - 1) {
                return true;
            }
            pending.extend(around4(i, j, m, n).map(|(x, y)| (x, y, health)));
        }
    }
    false
}

#[test]
fn path_sum_of_the_example_in_project_euler_83() {
    let grid = [
        [131, 673, 234, 103, 18],
        [201, 96, 342, 965, 150],
        [630, 803, 746, 422, 111],
        [537, 699, 497, 121, 956],
        [805, 732, 524, 37, 331],
    ];
    assert_eq!(path_sum(&grid.map(Vec::from)), 2297);
}

#[test]
#[ignore = "reads ../shared/data"]
fn path_sum_of_project_euler_83() {
    let text = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/euler/p081_matrix.txt"));
    let row = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    assert_eq!(path_sum(&text.unwrap().lines().map(row).collect::<Vec<_>>()), 425_185);
}

#[test]
fn path_sum_matches_iteration() {
    for grid in grids(|random| random.u32(0..20)) {
        let (m, n) = shape(&grid);
        let totals = iterate(m * n, u64::MAX, |totals, v| {
            let before = around4(v / n, v % n, m, n).map(|(x, y)| totals[x * n + y]).min().filter(|_| v > 0);
            before.unwrap_or(0).saturating_add(grid[v / n][v % n].into())
        });
        assert_eq!(path_sum(&grid), totals[m * n - 1]);
    }
}

#[test]
fn path_sum_of_a_large_grid_with_one_free_way() {
    let n = 301;
    let is_free = |i: usize, j: usize| i.is_multiple_of(2) || j == if i % 4 == 1 { n - 1 } else { 0 };
    let cost = |i: usize, j: usize| if is_free(i, j) { 1 } else { 1 << 20 };
    let grid: Vec<Vec<u32>> = (0..n).map(|i| (0..n).map(|j| cost(i, j)).collect()).collect();
    assert_eq!(path_sum(&grid), grid.iter().flatten().filter(|&&cost| cost == 1).count() as u64);
}

#[test]
fn a_healing_room_may_be_visited_again() {
    assert_eq!(dungeon(&[vec![1, 0, -10_000]]), 1);
    assert_eq!(dungeon_with_max(&[vec![1, 0, -10_000]]), 1);
}

#[test]
fn dungeon_matches_a_search_over_health() {
    for d in grids(|random| random.i32(-9..=4)) {
        let least = (1..).find(|&health| survives(&d, health));
        assert_eq!(Some(dungeon(&d)), least, "{d:?}");
    }
}

#[test]
fn ranges_may_be_jagged_and_negative() {
    let steps = steps_in_triangle(6);
    assert_eq!(steps.iter().count(), 28);
    assert!(steps.iter().all(|([row, k], &steps)| i64::from(steps) == row + 6 - k));
}
