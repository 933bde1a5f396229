//! Unique paths, on the largest square whose count fits.

#[allow(dead_code)]
#[path = "../../../examples/unique_paths.rs"]
mod example;

use super::catalogue_row;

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
        |&(m, n)| example::unique_paths(m, n).ok(),
        |&(m, n)| Some(unique_paths(m, n)),
    );
}
