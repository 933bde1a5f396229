//! Every solution in `examples/`, against published answers and against brute force on seeded inputs.
//!
//! The ignored tests are meant for release mode, and most of them read public data from `../shared/data`.

mod allocation;
mod data;
mod exhaustive;
mod random;

mod alignment;
mod bitmask;
mod contest;
mod cyclic;
mod digit;
mod dungeon;
mod game;
mod grid;
mod interval;
mod knapsack;
mod linear;
mod lip;
mod lookup;
mod modular_counting;
mod nearest_words;
mod probability;
mod segmentation;
mod soft;
mod solutions;
mod state_machine;
mod subsequence;
mod tree;
mod two_sequences;
mod unique_paths;
