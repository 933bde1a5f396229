//! Sums that need no check, because their terms are *tame*.

use crate::arithmetic::{Checked, Float, Numeric, Unwatched};
use crate::number::{Int, Primitive, Real, select};
use crate::storage::beats;

pub trait Addend: Numeric {
    const INFINITE: bool;

    /// Whether an integer cell is the infinity that loses, whatever is added to it.
    #[inline(always)]
    fn is_lost<const LEAST: bool>(cell: Self::Value) -> bool {
        (Self::INFINITE && Self::Value::IS_INTEGER && (LEAST || Self::Value::SIGNED)) & (cell == loser::<_, LEAST>())
    }
}

impl<T: Int, const INFINITE: bool> Addend for Checked<T, INFINITE> {
    const INFINITE: bool = INFINITE;
}

impl<T: Real, const INFINITE: bool> Addend for Float<T, INFINITE> {
    const INFINITE: bool = INFINITE;
}

impl<T: Primitive, const INFINITE: bool> Addend for Unwatched<T, INFINITE> {
    const INFINITE: bool = INFINITE;
}

/// Two tame integers have a finite sum, and two tame floats one that is no NaN.
#[inline(always)]
pub fn is_tame<T: Primitive, const LEAST: bool>(term: T) -> bool {
    if !T::IS_INTEGER {
        return beats::<LEAST, T>(&if LEAST { T::LEAST } else { T::GREATEST }, &term);
    }
    let half = const { 1_i128 << (T::IfInteger::BITS - 1 - T::SIGNED as u32) };
    (term < T::cast(half)) & (!T::SIGNED || term > T::cast(half.wrapping_neg()))
}

#[inline(always)]
pub fn sum<T: Primitive>(cell: T, weight: T) -> T {
    match T::IS_INTEGER {
        true => T::of_integer(cell.if_integer().wrapped_plus(weight.if_integer())),
        false => T::of_float(cell.if_float() + weight.if_float()),
    }
}

/// Whether `best` would have won with the rounds in any order. `0.0` ties with `-0.0`.
#[inline(always)]
pub fn is_unique<T: Primitive>(best: T) -> bool {
    T::IS_INTEGER || best != T::ZERO
}

/// What no candidate loses to.
#[inline(always)]
pub fn loser<T: Primitive, const LEAST: bool>() -> T {
    if LEAST { T::GREATEST } else { T::LEAST }
}

/// Of two that tie, the earlier.
#[inline(always)]
pub fn better<T: Primitive, const LEAST: bool>(earlier: T, later: T) -> T {
    select(beats::<LEAST, T>(&later, &earlier), later, earlier)
}
