//! Everyday jobs, written as a user would write them, each against the loop that they would write otherwise.

mod bands;
mod extremes;
mod models;
mod paths;
mod tours;
mod words;

use fastrand::Rng;

/// A sequence, and a copy with about one letter in twenty changed.
fn related(rng: &mut Rng, len: usize) -> [Vec<u8>; 2] {
    let first: Vec<u8> = (0..len).map(|_| b"ACGT"[rng.usize(..4)]).collect();
    let second = first.iter().map(|&letter| if rng.u8(..20) == 0 { b'N' } else { letter }).collect();
    [first, second]
}

pub fn run() {
    words::run();
    bands::run();
    extremes::run();
    paths::run();
    models::run();
    tours::run();
}
