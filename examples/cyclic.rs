//! Cyclic recurrences: neighbours read one another, so the table starts `from INF` and improves until it settles.

use dp_runtime::prelude::*;

dp! {
    /// The path sum with moves in four directions: `cost[i][j]` is the least sum of a path from `(i, j)` to the last
    /// cell of a grid that is not empty.
    pub fn four_way_path_sum(g: &[Vec<u32>]) -> (u64, Vec<(usize, usize)>) {
        let (m, n) = shape(g);
        state cost[i in 0..m][j in 0..n]: u64 from INF;
        base cost[m - 1][n - 1] = g[i][j];
        cost[i][j] = g[i][j] + min(for (x, y) in around4(i, j, m, n) { cost[x][y] });
        (cost[0][0], cost.path(0, 0))
    }

    /// The dungeon with moves in four directions, where a room acts at each visit: `need[i][j]` is the least health
    /// with which the knight can enter `(i, j)` and get through.
    pub fn four_way_dungeon(d: &[Vec<i32>]) -> i64 {
        let (m, n) = shape(d);
        state need[i in 0..m][j in 0..n]: i64 from INF;
        base need[m - 1][n - 1] = at_least(1, 1 - d[i][j]);
        need[i][j] = at_least(1, min(for (x, y) in around4(i, j, m, n) { need[x][y] }) - d[i][j]);
        need[0][0]
    }
}

fn main() {
    let (sum, path) = four_way_path_sum(&[vec![1, 9, 1, 1, 1], vec![1, 9, 1, 9, 1], vec![1, 1, 1, 9, 1]]);
    println!("Path sum in four directions: {sum}, path {path:?}");
    println!("Dungeon in four directions: {}", four_way_dungeon(&[vec![1, 0, -10_000]]));
}
