//! What a `const fn` computes with.
//!
//! It can call no trait's method, but it can read a trait's constants. So generated code casts each integer to its
//! *bits*, an `i128` that is negative for the upper half of `u128`, and a constant of its type says how to read them.

mod arithmetic;
mod call;
mod layout;
mod message;
mod prelude;
mod scalar;

/// What generated code calls.
pub mod generated {
    pub use super::arithmetic::{Arithmetic, INDEX, UNREDUCED, check, exact};
    pub use super::call::{Call, DEFAULT_MEMORY, SOUND, WAITING};
    pub use super::layout::{Layout, room};
    pub use super::prelude::{Items, Named, of_bytes, whose};
    pub use super::scalar::{Behind, Scalar, capacity, holds, infinity, like, negative_infinity, repeated, zero};
    pub use crate::arithmetic::bits::Operator;
    pub use crate::number::finite;
    pub use crate::prelude::{bitmask::bits, grid::shape};
    pub use crate::storage::domain::Bounds as Range;
    pub use core::primitive::{f64, str, u8, u128};
}
