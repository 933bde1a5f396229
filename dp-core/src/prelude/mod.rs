//! The helpers that users call in their rules.

pub mod bitmask;
pub mod grid;
