//! What the `dp` command shows.
