//! Recurrences over 10^18 rows, against matrix powers.

use crate::row::against_loop;
use dp_runtime::prelude::*;
use std::array::from_fn;

const PRIME: u64 = 1_000_000_007;
const STEPS: u64 = 1_000_000_000_000_000_000;

dp! {
    fn dice_sums(n: u64) -> u64 {
        state ways[i: u64 in 0..=n]: u64 mod PRIME;
        sentinel ways = 0;
        base ways[0] = 1;
        ways[i] = sum(for face in 1..=6 { ways[i - face] });
        ways[n]
    }

    fn walks(edges: &[Vec<u32>], k: u64) -> u64 {
        let n = edges.len();
        state count[i: u64 in 0..=k][v in 0..n]: u64 mod PRIME;
        base count[0][_] = 1;
        count[i][v] = sum(for u in 0..n { edges[v][u] * count[i - 1][u] });
        count[k][0]
    }

    fn cheapest_walk(tolls: &[Vec<Option<u32>>], k: u64) -> Option<u64> {
        let n = tolls.len();
        state cost[i: u64 in 0..=k][v in 0..n]: u64;
        base cost[0][_] = if v == n - 1 { 0 } else { INF };
        cost[i][v] = min(for u in 0..n { if let Some(toll) = tolls[v][u] { toll + cost[i - 1][u] } });
        finite(cost[k][0])
    }
}

fn dice_sums_by_hand(mut n: u64) -> u64 {
    let mut matrix: [[u64; 6]; 6] = from_fn(|i| from_fn(|j| u64::from(i == 0 || i == j + 1)));
    let mut latest = [1, 0, 0, 0, 0, 0];
    while n > 0 {
        if n & 1 == 1 {
            latest = from_fn(|i| (0..6).map(|k| matrix[i][k] * latest[k]).sum::<u64>() % PRIME);
        }
        matrix = from_fn(|i| from_fn(|j| (0..6).map(|k| matrix[i][k] * matrix[k][j]).sum::<u64>() % PRIME));
        n >>= 1;
    }
    latest[0]
}

/// The first entry of `vector` after `k` steps.
fn power_by_hand(mut matrix: Vec<u64>, mut vector: Vec<u64>, mut k: u64, dot: impl Fn(&[u64], &[u64]) -> u64) -> u64 {
    let n = vector.len();
    while k > 0 {
        if k & 1 == 1 {
            vector = matrix.chunks(n).map(|row| dot(row, &vector)).collect();
        }
        let columns: Vec<u64> = (0..n * n).map(|at| matrix[at % n * n + at / n]).collect();
        matrix = matrix.chunks(n).flat_map(|row| columns.chunks(n).map(|column| dot(row, column))).collect();
        k >>= 1;
    }
    vector[0]
}

fn walks_by_hand(edges: &[Vec<u32>], k: u64) -> u64 {
    let matrix = edges.iter().flatten().map(|&count| u64::from(count)).collect();
    power_by_hand(matrix, vec![1; edges.len()], k, |row, column| {
        (row.iter().zip(column).map(|(a, b)| u128::from(a * b)).sum::<u128>() % u128::from(PRIME)) as u64
    })
}

fn cheapest_walk_by_hand(tolls: &[Vec<Option<u32>>], k: u64) -> Option<u64> {
    const FAR: u64 = u64::MAX / 2;
    let matrix = tolls.iter().flatten().map(|toll| toll.map_or(FAR, u64::from)).collect();
    let ends = (1..=tolls.len()).map(|v| if v == tolls.len() { 0 } else { FAR }).collect();
    let dot = |row: &[u64], column: &[u64]| row.iter().zip(column).map(|(a, b)| a + b).fold(FAR, u64::min);
    Some(power_by_hand(matrix, ends, k, dot)).filter(|&cost| cost < FAR)
}

fn square<T>(side: usize, mut cell: impl FnMut() -> T) -> Vec<Vec<T>> {
    (0..side).map(|_| (0..side).map(|_| cell()).collect()).collect()
}

pub fn run() {
    let (baseline, target) = ("a matrix power", 0.33);
    against_loop("dice sums to 10^18", baseline, target, |_| STEPS, |&n| dice_sums(n), |&n| dice_sums_by_hand(n));
    against_loop(
        "walks of 10^18 steps, 50 vertices",
        baseline,
        target,
        |rng| square(50, || rng.u32(..2)),
        |edges| walks(edges, STEPS),
        |edges| walks_by_hand(edges, STEPS),
    );
    against_loop(
        "cheapest walk of 10^18 steps, 100 vertices",
        baseline,
        target,
        |rng| square(100, || (rng.u8(..10) == 0).then(|| rng.u32(1..=9))),
        |tolls| cheapest_walk(tolls, STEPS),
        |tolls| cheapest_walk_by_hand(tolls, STEPS),
    );
}
