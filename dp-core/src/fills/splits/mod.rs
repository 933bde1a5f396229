//! `min` or `max` over a split point, where the quadrangle inequality shows that most rounds cannot win.
//!
//! A candidate is the sum of some *parts*, such as cells, to which the *rest* of its terms are added or from which they are
//! taken, one by one. Either kind is kept within half of the type, so a round that is skipped could not have overflowed.

mod intervals;
mod layers;

pub use intervals::Intervals;
pub use layers::Layers;

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::number::Int;
use crate::storage::call::Call;
use crate::storage::store::Store;
use alloc::vec::Vec;

/// Fewer rounds are as quick in the plain loop.
const FEWEST_ROUNDS: usize = 32;

/// The terms of the rest, each with whether it is subtracted.
type Rest<T, const N: usize> = [(bool, T); N];

impl<A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>
    Store<A, N, FROM_ZERO, JAGGED, ROLLED>
{
    /// How many values each index takes, or none if the table was too large.
    pub fn lengths(&self) -> [usize; N] {
        core::array::from_fn(|dimension| if self.cells.is_empty() { 0 } else { self.layout.hull(dimension).len })
    }
}

/// `value`, if `shares` of its size would fit the type.
#[inline(always)]
fn moderate<T: Int>(value: T, shares: usize) -> Outcome<T> {
    let limit = shares.convert().and_then(|shares| T::GREATEST.over(shares)).unwrap_or(T::ZERO);
    let fits = value <= limit && (!T::SIGNED || value >= T::ZERO.wrapped_minus(limit));
    if fits { Ok(value) } else { Err(Stop::Declined) }
}

#[inline(always)]
fn sum_of_parts<T: Int, const N: usize>(parts: [T; N], shares: usize) -> Outcome<T> {
    let mut sum = T::ZERO;
    for part in parts {
        sum = sum.wrapped_plus(moderate(part, shares * N)?);
    }
    Ok(sum)
}

#[inline(always)]
fn sum_of_rest<T: Int, const N: usize>(rest: Rest<T, N>) -> Outcome<T> {
    let mut sum = T::ZERO;
    for (is_subtracted, term) in rest {
        sum = moderate(if is_subtracted { sum.minus(term) } else { sum.plus(term) }.ok_or(Stop::Declined)?, 2)?;
    }
    Ok(sum)
}

/// `a - b` for two moderate values. If the type is unsigned, it is raised by half the range, which keeps the order.
#[inline(always)]
fn difference<T: Int>(a: T, b: T) -> T {
    a.wrapped_minus(b).wrapped_plus(T::truncate(i128::from(!T::SIGNED) << (T::BITS - 1)))
}

#[inline(always)]
fn beats<T: Int, const LEAST: bool>(one: T, other: T) -> bool {
    if LEAST { one < other } else { one > other }
}

/// `len` blanks from the margin, or none.
fn room<T: Copy>(call: &Call, len: usize, blank: T) -> Vec<T> {
    let is_granted = len > 0 && call.grant(len.saturating_mul(size_of::<T>()));
    call.filled(if is_granted { len } else { 0 }, || blank).unwrap_or_default()
}
