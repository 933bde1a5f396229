//! Settles the tables of a system declared `from`.

/// What generated code calls.
pub mod generated {}
