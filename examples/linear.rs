//! Linear recurrences: each cell looks back a fixed number of places.

use dp_runtime::prelude::*;

dp! {
    /// Climbing Stairs: `ways[i]` counts the ways to reach step `i`, one or two steps at a time.
    pub fn climbing_stairs(n: usize) -> u64 {
        state ways[i in 0..=n]: u64;
        sentinel ways = 0;
        base ways[0] = 1;
        ways[i] = ways[i - 1] + ways[i - 2];
        ways[n]
    }

    /// House Robber: `loot[i]` is the most cash in houses `0..=i` with no two neighbours robbed.
    pub fn house_robber(cash: &[u32]) -> u64 {
        state loot[i in 0..cash.len()]: u64;
        sentinel loot = 0;
        loot[i] = max(loot[i - 1], loot[i - 2] + cash[i]);
        loot[cash.len() - 1]
    }

    /// Maximum Subarray (Kadane): `ending[i]` is the greatest sum of a non-empty run that ends at `i`.
    pub fn maximum_subarray(a: &[i32]) -> Option<i64> {
        state ending[i in 0..a.len()]: i64;
        sentinel ending = 0;
        ending[i] = a[i] + max(0, ending[i - 1]);
        ending.max()
    }
}

fn main() {
    println!("Climbing Stairs: {}", climbing_stairs(10));
    println!("House Robber: {}", house_robber(&[2, 7, 9, 3, 1]));
    println!("Maximum Subarray: {:?}", maximum_subarray(&[-2, 1, -3, 4, -1, 2, 1, -5, 4]));
}
