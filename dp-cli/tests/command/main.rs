//! The `dp` command, run as a user runs it.

mod arguments;
mod catalogue;
mod corners;
mod expand;
mod explain;
mod plans;
mod process;
mod shapes;
