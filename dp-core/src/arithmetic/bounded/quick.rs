//! The best of some bounded cells plus terms, with no test for infinities. While the terms and the bound are moderate, a
//! dead cell is just a large number: what is added to it stays beyond the bound. Otherwise it declines.

use super::dead;
use crate::arithmetic::{Checked, Float};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Integer, Real, select};
use core::marker::PhantomData;

/// Integers, in 64 bits. At most 8 terms may be added.
#[derive(Clone, Copy)]
pub struct QuickInt<T, const UPPER: bool> {
    limit: i64,
    of: PhantomData<T>,
}

const WIDEST: i64 = 1 << 62;

#[inline(always)]
fn widened<I: Int>(integer: I) -> i64 {
    if const { I::BITS < 64 } {
        return integer.extend() as i64;
    }
    integer.convert().unwrap_or(if integer < I::ZERO { -WIDEST } else { WIDEST }).clamp(-WIDEST, WIDEST)
}

#[inline(always)]
fn provided<T>(holds: bool, value: T) -> Outcome<T> {
    if holds { Ok(value) } else { Err(rarely(Stop::Declined)) }
}

/// Keeps the way to a stop a branch.
#[cold]
#[inline(always)]
fn rarely(stop: Stop) -> Stop {
    stop
}

impl<T: Int> Checked<T, true> {
    #[inline(always)]
    pub fn quick<const UPPER: bool>(self, limit: &impl Integer) -> Outcome<QuickInt<T, UPPER>> {
        let (limit, half) = (widened(limit.int()), widened(T::GREATEST) / 2);
        let quick = QuickInt { limit: limit.clamp(-half - 1, half + 1), of: PhantomData };
        provided(if UPPER { limit <= half } else { limit >= -half }, quick)
    }
}

impl<T: Int, const UPPER: bool> QuickInt<T, UPPER> {
    #[inline(always)]
    pub fn cell(self, cell: T) -> i64 {
        widened(cell)
    }

    /// It may be negative, and it may be positive, as `signs` says.
    #[inline(always)]
    pub fn term(self, term: T, signs: [bool; 2], _is_last: bool) -> Outcome<i64> {
        let (term, [below, above]) = (widened(term), signs.map(|sign| i64::from(sign) * (widened(T::GREATEST) / 32)));
        provided(-below <= term && term <= above, term)
    }

    /// The best of no candidate.
    #[inline(always)]
    pub fn worst(self) -> i64 {
        if const { UPPER } { WIDEST } else { -WIDEST }
    }

    #[inline(always)]
    pub fn best(self, best: i64, next: i64) -> i64 {
        select(if const { UPPER } { next < best } else { next > best }, next, best)
    }

    /// The cell, unless it may come from the other infinity or overflow, or more terms could make the value overflow.
    #[inline(always)]
    pub fn finish(self, value: i64, _is_loose: bool) -> Outcome<T> {
        let (half, far) = (widened(T::GREATEST) / 2, WIDEST + WIDEST / 4);
        let (fitting, room) = match UPPER {
            true => (if T::SIGNED { -half } else { 0 }..=far, self.limit.wrapping_sub(value)),
            false => (-far..=half, value.wrapping_sub(self.limit)),
        };
        // Nothing waits for this choice, so the optimiser would make a branch of it.
        let change = (i128::from(value) ^ dead::<UPPER, T>().extend()) & i128::from(room >> 63);
        provided(fitting.contains(&value), T::truncate(i128::from(value) ^ change))
    }

    #[inline(always)]
    pub fn tighten(self, _cells: &mut [T]) -> Outcome<()> {
        Ok(())
    }
}

/// Floats, of which no cell is NaN during a fast fill.
#[derive(Clone, Copy)]
pub struct QuickFloat<T, const UPPER: bool> {
    limit: T,
}

impl<T: Real> Float<T, true> {
    #[inline(always)]
    pub fn quick<const UPPER: bool>(self, &limit: &T) -> Outcome<QuickFloat<T, UPPER>> {
        provided(limit.partial_cmp(&limit).is_some(), QuickFloat { limit })
    }
}

impl<T: Real, const UPPER: bool> QuickFloat<T, UPPER> {
    #[inline(always)]
    pub fn cell(self, cell: T) -> T {
        cell
    }

    /// If it `is_last`, no reducer can hide the NaN that it may cause, which [`Self::tighten`] finds.
    #[inline(always)]
    pub fn term(self, term: T, [below, above]: [bool; 2], is_last: bool) -> Outcome<T> {
        let has_wrong_sign = (!below && term < T::ZERO) || (!above && term > T::ZERO);
        provided(!has_wrong_sign && (is_last || (T::LEAST < term && term < T::GREATEST)), term)
    }

    #[inline(always)]
    pub fn worst(self) -> T {
        dead::<UPPER, T>()
    }

    #[inline(always)]
    pub fn best(self, best: T, next: T) -> T {
        if (UPPER && next < best) || (!UPPER && next > best) { next } else { best }
    }

    /// A value that `is_loose` is stored as it is.
    #[inline(always)]
    pub fn finish(self, value: T, is_loose: bool) -> Outcome<T> {
        let is_dead = if const { UPPER } { value > self.limit } else { value < self.limit };
        Ok(select(is_dead && !is_loose, self.worst(), value))
    }

    /// Holds loose cells against the bound, several at once.
    #[inline(always)]
    pub fn tighten(self, cells: &mut [T]) -> Outcome<()> {
        let mut has_nan = false;
        for cell in cells {
            has_nan |= (*cell).partial_cmp(cell).is_none();
            *cell = self.finish(*cell, false)?;
        }
        provided(!has_nan, ())
    }
}

/// The best float of the rounds of a `for`, with no branch on which that is.
pub struct BestFloat<T, const LEAST: bool>(pub T);

impl<T: Real, const LEAST: bool> BestFloat<T, LEAST> {
    pub const NONE: Self = Self(if LEAST { T::GREATEST } else { T::LEAST });

    #[inline(always)]
    pub fn take(&mut self, candidate: T, may_be_nan: bool) -> Outcome<()> {
        if may_be_nan && candidate.partial_cmp(&candidate).is_none() {
            return Err(rarely(Stop::NotANumber));
        }
        self.0 = QuickFloat::<T, LEAST> { limit: self.0 }.best(self.0, candidate);
        Ok(())
    }
}
