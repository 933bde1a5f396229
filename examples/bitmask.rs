//! Bitmasks: an index is a set, one bit to a member.

use dp_runtime::prelude::*;

dp! {
    /// Held-Karp, for one city or more: `rest[seen][at]` is the shortest way from `at` through every city outside
    /// `seen` and back to city 0.
    pub fn shortest_tour(distance: &[Vec<u32>]) -> (u64, Vec<usize>) {
        let n = distance.len();
        state rest[seen in 0..1 << n][at in 0..n]: u64;
        base rest[(1 << n) - 1][_] = distance[at][0];
        rest[seen][at] = min(for to in 0..n {
            if seen & (1 << to) == 0 { distance[at][to] + rest[seen | (1 << to)][to] }
        });
        (rest[1][0], rest.path(1, 0).into_iter().map(|(_, city)| city).collect())
    }
}

fn main() {
    let distance = [vec![0, 2, 9, 10], vec![1, 0, 6, 4], vec![15, 7, 0, 8], vec![6, 3, 12, 0]];
    let (length, tour) = shortest_tour(&distance);
    println!("Held-Karp: {length}, tour {tour:?}");
}
