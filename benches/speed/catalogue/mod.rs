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

use crate::row::against_loop;
use std::fmt::Debug;

/// Compares a function of the catalogue with its plain loop.
fn catalogue_row<I, T: PartialEq + Debug>(
    work: &str,
    baseline: &str,
    input: impl FnOnce(&mut fastrand::Rng) -> I,
    ours: impl Fn(&I) -> T,
    by_hand: impl Fn(&I) -> T,
) {
    against_loop(&format!("catalogue: {work}"), baseline, 0.8, input, ours, by_hand);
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
