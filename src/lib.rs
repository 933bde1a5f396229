//! What the command-line examples share: the grid reader and the plumbing around `main`.

pub mod cli;
pub mod grid;
pub mod watch;
