//! The functions of `examples/` that no other row covers, each against the plain loop for the same result.

mod alignment;
mod bitmask;
mod cyclic;
mod digit;
mod game;
mod grid;
mod interval;
mod knapsack;
mod linear;
mod modular_counting;
mod probability;
mod segmentation;
mod state_machine;
mod subsequence;
mod tree;
mod two_sequences;

pub fn run() {
    alignment::run();
    bitmask::run();
    cyclic::run();
    digit::run();
    game::run();
    grid::run();
    interval::run();
    knapsack::run();
    linear::run();
    modular_counting::run();
    probability::run();
    segmentation::run();
    state_machine::run();
    subsequence::run();
    tree::run();
    two_sequences::run();
}
