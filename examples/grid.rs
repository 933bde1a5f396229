//! Grids: each cell reads its neighbours on one side, and sentinels stand for the world beyond the edge.

use dp_runtime::prelude::*;

dp! {
    /// Unique Paths II: `ways[i][j]` counts the paths, moving right or down, that reach `(i, j)` past no obstacle.
    pub fn unique_paths_with_obstacles(blocked: &[Vec<bool>]) -> u64 {
        let (m, n) = shape(blocked);
        state ways[i in 0..m][j in 0..n]: u64;
        sentinel ways = 0;
        base ways[i][j] = 0 if blocked[i][j];
        base ways[0][0] = 1;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        ways[m - 1][n - 1]
    }

    /// Minimum Path Sum: `cost[i][j]` is the least sum of a path, moving right or down, that ends at `(i, j)`.
    pub fn minimum_path_sum(g: &[Vec<i32>]) -> Option<i64> {
        let (m, n) = shape(g);
        state cost[i in 0..m][j in 0..n]: i64;
        sentinel cost = INF;
        base cost[0][0] = g[0][0];
        cost[i][j] = g[i][j] + min(cost[i - 1][j], cost[i][j - 1]);
        finite(cost[m - 1][n - 1])
    }

    /// Maximal Square, by area: `side[i][j]` is the side of the largest filled square whose last corner is `(i, j)`.
    pub fn maximal_square(filled: &[Vec<bool>]) -> u32 {
        let (m, n) = shape(filled);
        state side[i in 0..m][j in 0..n]: u32;
        sentinel side = 0;
        side[i][j] = 1 + min(side[i - 1][j], side[i][j - 1], side[i - 1][j - 1]) if filled[i][j];
        side[i][j] = 0;
        side.max().unwrap_or(0).pow(2)
    }

    /// Cherry Pickup II: `most[i][a][b]` is what two robots in columns `a` and `b` can gather from row `i` down.
    pub fn cherry_pickup(g: &[Vec<u32>]) -> u64 {
        let (m, n) = shape(g);
        state most[i in 0..m][a in 0..n][b in 0..n]: u64;
        sentinel most = 0;
        most[i][a][b] = g[i][a]
            + if a != b { g[i][b] } else { 0 }
            + max(for x in -1..=1 { for y in -1..=1 { most[i + 1][a + x][b + y] } });
        most[0][0][n - 1]
    }

    /// The dungeon, for health collected: `gain[i][j]` is the greatest total of the rooms from `(i, j)` to the exit.
    pub fn most_health_collected(d: &[Vec<i32>]) -> Option<i64> {
        let (m, n) = shape(d);
        state gain[i in 0..m][j in 0..n]: i64;
        sentinel gain = -INF;
        base gain[m - 1][n - 1] = d[i][j];
        gain[i][j] = d[i][j] + max(gain[i + 1][j], gain[i][j + 1]);
        finite(gain[0][0])
    }

    /// The dungeon with potions, each of which cancels one room: `need[i][j][left]` is the least health with which the
    /// knight can enter `(i, j)` holding `left` potions and get through.
    pub fn dungeon_with_potions(d: &[Vec<i32>], potions: usize) -> i64 {
        let (m, n) = shape(d);
        state need[i in 0..m][j in 0..n][left in 0..=potions]: i64;
        sentinel need[m][n - 1][_] = 1;
        sentinel need[m - 1][n][_] = 1;
        sentinel need = INF;
        need[i][j][left] = min(
            at_least(1, min(need[i + 1][j][left], need[i][j + 1][left]) - d[i][j]),
            if left > 0 { min(need[i + 1][j][left - 1], need[i][j + 1][left - 1]) },
        );
        need[0][0][potions]
    }
}

fn main() {
    let marks = |rows: &[&str]| rows.iter().map(|row| row.chars().map(|c| c == '#').collect()).collect::<Vec<_>>();
    println!("Unique Paths II: {}", unique_paths_with_obstacles(&marks(&["...", ".#.", "..."])));
    println!("Minimum Path Sum: {:?}", minimum_path_sum(&[vec![1, 3, 1], vec![1, 5, 1], vec![4, 2, 1]]));
    println!("Maximal Square: {}", maximal_square(&marks(&["#.#..", "#.###", "#####", "#..#."])));
    println!("Cherry Pickup II: {}", cherry_pickup(&[vec![3, 1, 1], vec![2, 5, 1], vec![1, 5, 5], vec![2, 1, 1]]));
    let dungeon = [vec![-2, -3, 3], vec![-5, -10, 1], vec![10, 30, -5]];
    println!("Most health collected: {:?}", most_health_collected(&dungeon));
    println!("Dungeon with one potion: {}", dungeon_with_potions(&dungeon, 1));
}
