//! What the command-line examples share: the grid reader, the plumbing around `main`, and what they print.

pub mod cli;
pub mod count;
pub mod grid;
pub mod progress;
pub mod route;
pub mod watch;
