//! What a `const fn` computes with.

/// What generated code calls.
pub mod generated {}
