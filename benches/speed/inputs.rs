//! Seeded inputs.

use crate::harness::is_timed;
use std::ops::RangeInclusive;

/// The sizes at which to run a row. The last is there to outgrow the caches, which only its time can show.
pub fn sizes<T, const N: usize>(all: [T; N]) -> impl Iterator<Item = T> {
    all.into_iter().take(if is_timed() { N } else { N - 1 })
}

pub fn grid(rows: usize, columns: usize, values: RangeInclusive<i32>) -> Vec<Vec<i32>> {
    let mut rng = fastrand::Rng::with_seed(7);
    (0..rows).map(|_| (0..columns).map(|_| rng.i32(values.clone())).collect()).collect()
}

pub fn dna(len: usize, seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| b"ACGT"[rng.usize(..4)]).collect()
}

pub const AMINO_ACIDS: &[u8] = b"ACDEFGHIKLMNPQRSTVWY";

pub fn protein(len: usize, seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| AMINO_ACIDS[rng.usize(..AMINO_ACIDS.len())]).collect()
}
