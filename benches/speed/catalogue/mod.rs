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
