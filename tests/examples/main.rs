//! The command-line examples as their users meet them, and the grid reader that they share.

mod command_line;
mod grid_reader;
mod process;
mod progress;
mod watch;
mod word_list;
