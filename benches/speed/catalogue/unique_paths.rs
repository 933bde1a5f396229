//! Unique paths, on the largest square whose count fits.

use super::catalogue_row;
use dp_runtime::prelude::*;

dp! {
    /// The example's recurrence, in machine words.
    fn paths(m: usize, n: usize) -> u64 {
        state ways[i in 0..m][j in 0..n]: u64;
        base ways[0][_] = 1;
        base ways[_][0] = 1;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        ways[m - 1][n - 1]
    }
}

fn unique_paths(m: usize, n: usize) -> u64 {
    let mut row = vec![1; n];
    for _ in 1..m {
        let mut left = 0;
        for ways in &mut row {
            left += *ways;
            *ways = left;
        }
    }
    row[n - 1]
}

pub fn run() {
    catalogue_row(
        "unique paths, 34 x 34",
        "rolling row",
        |_| (34, 34),
        |&(m, n)| paths(m, n),
        |&(m, n)| unique_paths(m, n),
    );
}
