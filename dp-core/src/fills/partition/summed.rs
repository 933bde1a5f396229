//! The least or greatest of some sums of 64-bit terms. While every term is small no sum can wrap, and lanes can compare the
//! sums as signed, which is all that AVX2 offers.

use crate::arithmetic::IntExtreme;
use crate::arithmetic::overflow::{SMALL, note, were_moderate};
use crate::fault::{Outcome, Stop};
use crate::number::Int;

pub struct Sums<T, const LEAST: bool> {
    before: IntExtreme<T, LEAST>,
    best: i64,
    notes: T,
}

impl<T: Int, const LEAST: bool> Sums<T, LEAST> {
    #[inline(always)]
    pub fn new(before: IntExtreme<T, LEAST>) -> Self {
        Self { before, best: if LEAST { i64::MAX } else { i64::MIN }, notes: T::ZERO }
    }

    /// Takes in one round's sum of at most eight terms. Those in `small` are known to be so.
    #[inline(always)]
    pub fn offer<const KNOWN: usize, const OTHERS: usize>(&mut self, small: [T; KNOWN], others: [T; OTHERS]) {
        const { assert!(KNOWN + OTHERS <= 8) };
        self.notes = others.into_iter().fold(self.notes, |notes, term| notes | note::<SMALL, T>(term));
        let sum = others.into_iter().fold(small.into_iter().fold(T::ZERO, T::wrapped_plus), T::wrapped_plus);
        self.best = if LEAST { self.best.min(sum.extend() as i64) } else { self.best.max(sum.extend() as i64) };
    }

    /// The reducer after at least one round.
    #[inline(always)]
    pub fn total(mut self) -> Outcome<IntExtreme<T, LEAST>> {
        self.before.take(T::truncate(self.best.into()))?;
        if were_moderate::<SMALL, T>(self.notes) && T::BITS <= 64 { Ok(self.before) } else { Err(Stop::Declined) }
    }
}
