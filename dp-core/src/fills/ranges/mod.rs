//! The `sum` or `min` of a range of rounds, from what earlier cells have learnt about the same terms.
//!
//! A term belongs to a *place* on a *line*. It is only evaluated for a place in the range that is asked for, so it is one
//! that the plain loop would reach. Everything is computed in `i64`, a `max` as the `min` of negated terms, and whatever
//! does not fit declines.

mod folds;
mod hull;
mod join;
mod keys;
mod lines;
mod operands;
mod runs;
mod span;

pub use crate::arithmetic::{Numeric, Whole};
pub use folds::Folds;
pub use hull::Hull;
pub use join::{Added, EXTENDED, FINITE, Least};
pub use keys::Keys;
pub use lines::Lines;
pub use operands::{Cells, Items, Key, Unsuited, finite, narrow, residues};
pub use runs::Runs;
pub use span::Span;

use crate::fault::Outcome;

/// Gives a closure's `?` its type.
#[inline(always)]
pub fn attempt<V>(work: impl FnOnce() -> Outcome<V>) -> Outcome<V> {
    work()
}
