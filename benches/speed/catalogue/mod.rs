//! The functions of `examples/` that no other row covers, each against the plain loop for the same result.

mod alignment;
mod bitmask;
mod cyclic;
mod digit;
mod dungeon;
mod game;
mod grid;
mod interval;
mod knapsack;
mod linear;
mod lip;
mod modular_counting;
mod probability;
mod segmentation;
mod state_machine;
mod subsequence;
mod tree;
mod two_sequences;
mod unique_paths;

use crate::harness::{Baseline, CATALOGUE, compare, is_wanted};
use std::fmt::Debug;
use std::hint::black_box;

/// Compares a function of the catalogue with its plain loop, on a seeded input that is built only if the row is wanted.
fn catalogue_row<I, T: PartialEq + Debug>(
    work: &str,
    baseline: &str,
    input: impl FnOnce(&mut fastrand::Rng) -> I,
    ours: impl Fn(&I) -> T,
    by_hand: impl Fn(&I) -> T,
) {
    let work = format!("{CATALOGUE}{work}");
    if is_wanted(&work) {
        let input = input(&mut fastrand::Rng::with_seed(11));
        let by_hand = Baseline { name: baseline, target: Some(0.7), run: &|| Some(by_hand(black_box(&input))) };
        compare(&work, &|| ours(black_box(&input)), &[by_hand]);
    }
}

pub fn run() {
    alignment::run();
    bitmask::run();
    cyclic::run();
    digit::run();
    dungeon::run();
    game::run();
    grid::run();
    interval::run();
    knapsack::run();
    linear::run();
    lip::run();
    modular_counting::run();
    probability::run();
    segmentation::run();
    state_machine::run();
    subsequence::run();
    tree::run();
    two_sequences::run();
    unique_paths::run();
}
