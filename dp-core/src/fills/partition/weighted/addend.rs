//! Sums that are taken without a branch, and judged afterwards.

use crate::arithmetic::overflow::{OPERAND, are_moderate, note, strict_note};
use crate::arithmetic::{Checked, Float, Numeric, Unwatched};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Primitive, Real, select};
use crate::storage::beats;

pub trait Addend: Numeric {
    /// Declines a weight that is too large to add without a check.
    fn moderate(weight: Self::Value) -> Outcome<Self::Value>;
    /// The sum, and a note on it. Zero is a good note.
    fn sum(cell: Self::Value, weight: Self::Value) -> [Self::Value; 2];
    fn joined(notes: Self::Value, note: Self::Value) -> Self::Value;
    fn is_bad(notes: Self::Value) -> bool;
    /// Whether `best` would have won with the rounds in any order.
    fn is_unique(best: Self::Value) -> bool;

    /// Whether `best` has no term that would make a NaN of a losing infinity.
    #[inline(always)]
    fn spoils_no_loser<const LEAST: bool>(_best: Self::Value) -> bool {
        true
    }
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

impl<T: Int, const INFINITE: bool> Addend for Checked<T, INFINITE> {
    #[inline(always)]
    fn moderate(weight: T) -> Outcome<T> {
        if Self::is_bad(strict_note(weight)) { Err(Stop::Declined) } else { Ok(weight) }
    }

    #[inline(always)]
    fn sum(cell: T, weight: T) -> [T; 2] {
        let is_infinite = INFINITE & ((cell == T::GREATEST) | (T::SIGNED & (cell == T::LEAST)));
        [select(is_infinite, cell, cell.wrapped_plus(weight)), select(is_infinite, T::ZERO, note::<OPERAND, T>(cell))]
    }

    #[inline(always)]
    fn joined(notes: T, note: T) -> T {
        notes | note
    }

    #[inline(always)]
    fn is_bad(notes: T) -> bool {
        !are_moderate::<OPERAND, T>(notes)
    }

    #[inline(always)]
    fn is_unique(_: T) -> bool {
        true
    }
}

impl<T: Real, const INFINITE: bool> Addend for Float<T, INFINITE> {
    #[inline(always)]
    fn moderate(weight: T) -> Outcome<T> {
        Ok(weight)
    }

    #[inline(always)]
    fn sum(cell: T, weight: T) -> [T; 2] {
        [cell + weight; 2]
    }

    #[inline(always)]
    fn joined(notes: T, note: T) -> T {
        select(Self::is_bad(note), note, notes)
    }

    #[inline(always)]
    fn is_bad(notes: T) -> bool {
        notes.partial_cmp(&notes).is_none()
    }

    /// `0.0` ties with `-0.0`.
    #[inline(always)]
    fn is_unique(best: T) -> bool {
        best != T::ZERO
    }

    #[inline(always)]
    fn spoils_no_loser<const LEAST: bool>(best: T) -> bool {
        best != -loser::<T, LEAST>()
    }
}

impl<T: Primitive, const INFINITE: bool> Addend for Unwatched<T, INFINITE> {
    #[inline(always)]
    fn moderate(weight: T) -> Outcome<T> {
        if T::IS_INTEGER { Checked::<_, INFINITE>::moderate(weight.if_integer()).map(|_| weight) } else { Ok(weight) }
    }

    #[inline(always)]
    fn sum(cell: T, weight: T) -> [T; 2] {
        match T::IS_INTEGER {
            true => Checked::<_, INFINITE>::sum(cell.if_integer(), weight.if_integer()).map(T::of_integer),
            false => Float::<_, INFINITE>::sum(cell.if_float(), weight.if_float()).map(T::of_float),
        }
    }

    #[inline(always)]
    fn joined(notes: T, note: T) -> T {
        match T::IS_INTEGER {
            true => T::of_integer(notes.if_integer() | note.if_integer()),
            false => select(Self::is_bad(note), note, notes),
        }
    }

    #[inline(always)]
    fn is_bad(notes: T) -> bool {
        if T::IS_INTEGER {
            Checked::<_, INFINITE>::is_bad(notes.if_integer())
        } else {
            notes.partial_cmp(&notes).is_none()
        }
    }

    #[inline(always)]
    fn is_unique(best: T) -> bool {
        T::IS_INTEGER || Float::<_, INFINITE>::is_unique(best.if_float())
    }

    #[inline(always)]
    fn spoils_no_loser<const LEAST: bool>(best: T) -> bool {
        T::IS_INTEGER || Float::<_, INFINITE>::spoils_no_loser::<LEAST>(best.if_float())
    }
}
