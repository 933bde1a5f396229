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
    if holds { Ok(value) } else { Err(Stop::Declined) }
}

impl<T: Int> Checked<T, true> {
    #[inline(always)]
    pub fn quick<const UPPER: bool>(self, limit: &impl Integer) -> Outcome<QuickInt<T, UPPER>> {
        let (limit, half) = (widened(limit.int()), widened(T::GREATEST) / 2);
        provided(if UPPER { limit <= half } else { limit >= -half }, QuickInt { limit, of: PhantomData })
    }
}

impl<T: Int, const UPPER: bool> QuickInt<T, UPPER> {
    #[inline(always)]
    pub fn cell(self, cell: T) -> i64 {
        widened(cell)
    }

    #[inline(always)]
    pub fn term(self, term: T) -> Outcome<i64> {
        provided(widened(term).abs() <= widened(T::GREATEST) / 32, widened(term))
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

    /// The cell, unless it may come from the other infinity or overflow.
    #[inline(always)]
    pub fn finish(self, value: i64) -> Outcome<T> {
        let half = widened(T::GREATEST) / 2;
        let (fits, is_dead) = match UPPER {
            true => (value >= if T::SIGNED { -half } else { 0 }, value > self.limit),
            false => (value <= half, value < self.limit),
        };
        provided(fits, select(is_dead, dead::<UPPER, T>(), T::truncate(value.into())))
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

    #[inline(always)]
    pub fn term(self, term: T) -> Outcome<T> {
        provided(T::LEAST < term && term < T::GREATEST, term)
    }

    /// A term on the way from a loose cell.
    #[inline(always)]
    pub fn signed(self, term: T, is_positive: bool) -> Outcome<T> {
        let is_wrong = if is_positive { term < T::ZERO } else { term > T::ZERO };
        provided(!is_wrong, term)
    }

    #[inline(always)]
    pub fn worst(self) -> T {
        dead::<UPPER, T>()
    }

    #[inline(always)]
    pub fn best(self, best: T, next: T) -> T {
        if (UPPER && next < best) || (!UPPER && next > best) { next } else { best }
    }

    #[inline(always)]
    pub fn finish(self, value: T) -> Outcome<T> {
        let is_dead = if const { UPPER } { value > self.limit } else { value < self.limit };
        Ok(select(is_dead, self.worst(), value))
    }

    /// Holds loose cells against the bound, several at once.
    #[inline(always)]
    pub fn tighten(self, cells: &mut [T]) -> Outcome<()> {
        let mut has_nan = false;
        for cell in cells {
            has_nan |= (*cell).partial_cmp(cell).is_none();
            *cell = self.finish(*cell)?;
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
            return Err(Stop::NotANumber);
        }
        self.0 = QuickFloat::<T, LEAST> { limit: self.0 }.best(self.0, candidate);
        Ok(())
    }
}
