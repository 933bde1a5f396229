//! Finds the round of a `for` that wins its `min` or `max`, so that only that one need leave a trail.

use crate::fault::Outcome;
use crate::number::select;
use core::iter::{Skip, Take};

const NO_ROUND: usize = usize::MAX;

/// The last round so far that improved the reducer's total.
pub struct Leader<T> {
    total: Outcome<T>,
    round: usize,
    rounds: usize,
}

impl<T: PartialEq> Leader<T> {
    /// `total` is what the reducer would give without the loop.
    #[inline(always)]
    pub fn new(total: Outcome<T>) -> Self {
        Self { total, round: NO_ROUND, rounds: 0 }
    }

    /// Ends a round.
    #[inline(always)]
    pub fn note(&mut self, total: Outcome<T>) {
        self.round = select(total != self.total, self.rounds, self.round);
        (self.total, self.rounds) = (total, self.rounds.wrapping_add(1));
    }

    /// The items to go over again. If none improved the total, one may still have won as the first candidate, at `INF`.
    #[inline(always)]
    pub fn among<I: Iterator>(self, items: I) -> Take<Skip<I>> {
        let (first, count) = if self.round == NO_ROUND { (0, usize::MAX) } else { (self.round, 1) };
        items.skip(first).take(count)
    }
}
