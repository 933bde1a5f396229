//! Sets as indices.

#[allow(dead_code)]
#[path = "../../../examples/bitmask.rs"]
mod example;

use super::catalogue_row;

fn shortest_tour(distance: &[Vec<u32>]) -> (u64, Vec<usize>) {
    let n = distance.len();
    let all = (1 << n) - 1;
    let mut rest = vec![0; n << n];
    for at in 0..n {
        rest[all * n + at] = u64::from(distance[at][0]);
    }
    let via =
        |rest: &[u64], seen: usize, at: usize, to: usize| u64::from(distance[at][to]) + rest[(seen | 1 << to) * n + to];
    let unseen = |seen: usize| (0..n).filter(move |to| seen & 1 << to == 0);
    for seen in (0..all).rev() {
        for at in 0..n {
            rest[seen * n + at] = unseen(seen).map(|to| via(&rest, seen, at, to)).min().unwrap_or(0);
        }
    }
    let (mut seen, mut tour) = (1, vec![0]);
    while let Some(to) = unseen(seen).min_by_key(|&to| via(&rest, seen, tour[tour.len() - 1], to)) {
        seen |= 1 << to;
        tour.push(to);
    }
    (rest[n], tour)
}

pub fn run() {
    catalogue_row(
        "shortest tour with its cities, 15",
        "flat table",
        |rng| (0..15).map(|_| (0..15).map(|_| rng.u32(1..1000)).collect()).collect::<Vec<_>>(),
        |distance| example::shortest_tour(distance),
        |distance| shortest_tour(distance),
    );
}
