//! Knuth's bounds, for candidates `left(first, k) + right(k, last)` with `k` in `first..=last`.
//!
//! If `right` meets the quadrangle inequality, the earliest winner is no earlier than it was without the last round. If
//! `left` does, it is no later than it was without the first. Those two shorter ranges have between them checked every
//! adjacent pair of rounds but one at each end, so a range checks just these. One that fails is not recorded, and the first
//! range to miss it gives up for all.

use super::{FEWEST_ROUNDS, Rest, beats, difference, room, sum_of_parts, sum_of_rest};
use crate::arithmetic::Whole;
use crate::fault::{Outcome, Stop};
use crate::fills::partition::{Counted, item};
use crate::number::Int;
use crate::storage::call::Call;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

/// What a range in which the inequality holds leaves for the one that grows from it by a round.
#[derive(Clone, Copy)]
struct Checked<T> {
    len: usize,
    /// Counted from its first round.
    winner: usize,
    /// At the end that grows, the parts that keep their value.
    edge: T,
    /// What the other parts gain from the opposite end to the round beside it.
    slope: T,
}

pub struct Intervals<T, const LEAST: bool> {
    /// For each round, the latest range that starts there and the latest that ends there. No two starts share a place.
    ring: RefCell<Vec<[Checked<T>; 2]>>,
    has_failed: Cell<bool>,
}

impl<T: Int, const LEAST: bool> Intervals<T, LEAST> {
    /// For a table whose indices take so many values.
    #[must_use]
    pub fn new<A: Whole<Value = T>, const N: usize>(call: &Call, _arithmetic: A, lengths: [usize; N]) -> Self {
        let longest = lengths.into_iter().max().unwrap_or(0);
        let len = if longest < FEWEST_ROUNDS { 0 } else { longest.checked_next_power_of_two().unwrap_or(0) };
        let blank = Checked { len: 0, winner: 0, edge: T::ZERO, slope: T::ZERO };
        let ring = room(call, len, [blank; 2]);
        Self { has_failed: Cell::new(ring.is_empty()), ring: RefCell::new(ring) }
    }

    /// Whether all further ranges are left to the next strategy.
    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        self.has_failed.get()
    }

    /// The best candidate of `rounds`.
    #[inline(always)]
    pub fn best<K: Int, const LEFT: usize, const RIGHT: usize, const REST: usize>(
        &self,
        rounds: Counted<K>,
        left: impl Fn(K) -> Outcome<[T; LEFT]>,
        right: impl Fn(K) -> Outcome<[T; RIGHT]>,
        rest: impl FnOnce() -> Outcome<Rest<T, REST>>,
    ) -> Outcome<T> {
        if self.has_failed() || rounds.len < 2 {
            return Err(Stop::Declined);
        }
        let ring = &mut self.ring.borrow_mut()[..];
        let (Counted { first, len }, mask) = (rounds, ring.len() - 1);
        let last = item(first, len - 1);
        let (start, end) = (first.extend() as usize & mask, last.extend() as usize & mask);
        let (no_last, no_first) = (ring[start][0], ring[end][1]);
        if len > 2 && (no_last.len != len - 1 || no_first.len != len - 1) {
            self.has_failed.set(true);
            return Err(Stop::Declined);
        }
        let edges = [sum_of_parts(left(last)?, 4)?, sum_of_parts(right(first)?, 4)?];
        let (beside, [earliest, latest]) = match len {
            2 => ([sum_of_parts(left(first)?, 4)?, sum_of_parts(right(last)?, 4)?], [0, 1]),
            _ => ([no_last.edge, no_first.edge], [no_last.winner, no_first.winner + 1]),
        };
        let slopes = [difference(beside[0], edges[0]), difference(beside[1], edges[1])];
        if len > 2 && (beats::<T, LEAST>(no_first.slope, slopes[0]) || beats::<T, LEAST>(no_last.slope, slopes[1])) {
            return Err(Stop::Declined);
        }
        let (mut best, mut winner) = (if LEAST { T::GREATEST } else { T::LEAST }, earliest);
        for round in earliest..latest + 1 {
            let k = item(first, round);
            let sum = wrapped_sum(left(k)?).wrapped_plus(wrapped_sum(right(k)?));
            if beats::<T, LEAST>(sum, best) {
                (best, winner) = (sum, round);
            }
        }
        ring[start][0] = Checked { len, winner, edge: edges[0], slope: slopes[1] };
        ring[end][1] = Checked { len, winner, edge: edges[1], slope: slopes[0] };
        let rest = rest().and_then(sum_of_rest).inspect_err(|_| self.has_failed.set(true))?;
        Ok(best.wrapped_plus(rest))
    }

    pub fn release(&self, call: &Call) {
        call.release(&mut self.ring.borrow_mut());
    }
}

/// The sum of parts that were found moderate when they were at an end of a range.
#[inline(always)]
fn wrapped_sum<T: Int, const N: usize>(parts: [T; N]) -> T {
    parts.into_iter().fold(T::ZERO, T::wrapped_plus)
}
