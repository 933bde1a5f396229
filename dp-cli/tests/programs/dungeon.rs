use dp_runtime::prelude::*;

// The knight walks right or down.
dp! {
    /// Least starting health that gets the knight through.
    pub fn dungeon(d: &[Vec<i32>]) -> i32 {
        let (m, n) = shape(d);
        state need[i in 0..m][j in 0..n]: i32;
        sentinel need[m][n - 1] = 1;
        sentinel need[m - 1][n] = 1;
        sentinel need = INF;
        need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
        fill reverse;
        need[0][0]
    }
}

fn main() {
    println!("{}", dungeon(&[vec![-2, -3, 3], vec![-5, -10, 1], vec![10, 30, -5]])); // 7
}
