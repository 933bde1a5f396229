//! The best of some bounded cells plus terms, with no test for infinities. While the terms and the bound are moderate, a
//! dead cell is just a large number: what is added to it stays beyond the bound. Each `None` leaves the cell to its rule.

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

impl<T: Int> Checked<T, true> {
    #[inline(always)]
    pub fn quick<const UPPER: bool>(self, limit: &impl Integer) -> Option<QuickInt<T, UPPER>> {
        let (limit, half) = (widened(limit.int()), widened(T::GREATEST) / 2);
        (if UPPER { limit <= half } else { limit >= -half }).then_some(QuickInt { limit, of: PhantomData })
    }
}

impl<T: Int, const UPPER: bool> QuickInt<T, UPPER> {
    #[inline(always)]
    pub fn cell(self, cell: T) -> i64 {
        widened(cell)
    }

    #[inline(always)]
    pub fn term(self, term: T) -> Option<i64> {
        Some(widened(term)).filter(|term| term.abs() <= widened(T::GREATEST) / 32)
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

    /// The cell, unless it may come from the other infinity or overflow. If most cells live and each waits for the one
    /// before, it `branches`, which spares them the wait for the comparison.
    #[inline(always)]
    pub fn finish(self, value: i64, branches: bool) -> Option<T> {
        let half = widened(T::GREATEST) / 2;
        let (fits, is_dead) = match UPPER {
            true => (value >= if T::SIGNED { -half } else { 0 }, value > self.limit),
            false => (value <= half, value < self.limit),
        };
        if branches && is_dead {
            rarely();
            return fits.then_some(dead::<UPPER, T>());
        }
        fits.then(|| select(is_dead, dead::<UPPER, T>(), T::truncate(value.into())))
    }
}

/// Floats, of which no cell is NaN during a fast fill.
#[derive(Clone, Copy)]
pub struct QuickFloat<T, const UPPER: bool> {
    limit: T,
}

impl<T: Real> Float<T, true> {
    #[inline(always)]
    pub fn quick<const UPPER: bool>(self, &limit: &T) -> Option<QuickFloat<T, UPPER>> {
        Some(QuickFloat { limit })
    }
}

impl<T: Real, const UPPER: bool> QuickFloat<T, UPPER> {
    #[inline(always)]
    pub fn cell(self, cell: T) -> T {
        cell
    }

    #[inline(always)]
    pub fn term(self, term: T) -> Option<T> {
        (T::LEAST < term && term < T::GREATEST).then_some(term)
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
    pub fn finish(self, value: T, branches: bool) -> Option<T> {
        let (low, high) = if const { UPPER } { (value, self.limit) } else { (self.limit, value) };
        if !branches {
            return self.limit.partial_cmp(&self.limit).map(|_| if low > high { self.worst() } else { value });
        } else if low <= high {
            return Some(value);
        }
        rarely();
        (low > high).then(|| self.worst())
    }
}

/// The best float of the rounds of a `for`, with no branch for each.
pub struct BestFloat<T, const LEAST: bool> {
    best: T,
    has_nan: bool,
}

impl<T: Real, const LEAST: bool> BestFloat<T, LEAST> {
    pub const NONE: Self = Self { best: if LEAST { T::GREATEST } else { T::LEAST }, has_nan: false };

    #[inline(always)]
    pub fn take(&mut self, candidate: T) {
        self.has_nan |= candidate.partial_cmp(&candidate).is_none();
        self.best = QuickFloat::<T, LEAST> { limit: self.best }.best(self.best, candidate);
    }

    #[inline(always)]
    pub fn finish(self) -> Outcome<T> {
        if self.has_nan { Err(Stop::NotANumber) } else { Ok(self.best) }
    }
}

/// Tells the optimiser that this way is seldom taken.
#[cold]
#[inline(always)]
pub fn rarely() {}
