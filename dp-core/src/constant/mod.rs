//! What a `const fn` computes with.
//!
//! It can call no trait's method, but it can read a trait's constants. So generated code casts each integer to its
//! *bits*, an `i128` that is negative for the upper half of `u128`, and a constant of its type says how to read them.

mod arithmetic;
mod call;
mod layout;
mod message;
mod scalar;

/// What generated code calls.
pub mod generated {
    pub use super::arithmetic::{Arithmetic, INDEX, UNREDUCED, check, exact};
    pub use super::call::{Call, DEFAULT_MEMORY, SOUND, WAITING, order};
    pub use super::layout::Layout;
    pub use super::scalar::{capacity, infinity, like, negative_infinity, one, repeated, value, zero};
    pub use crate::arithmetic::bits::Operator;
    pub use crate::storage::domain::Bounds as Range;
}
