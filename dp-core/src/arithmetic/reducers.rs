//! The accumulators behind `min`, `max`, `argmin`, `argmax` and the clamps.

use crate::fault::{Outcome, Stop};
use crate::number::{Int, select};

/// The least or greatest integer so far, kept without a branch.
#[derive(Clone, Copy)]
pub struct IntExtreme<T, const LEAST: bool> {
    best: T,
    seen: bool,
    may_be_empty: bool,
}

impl<T: Int, const LEAST: bool> IntExtreme<T, LEAST> {
    #[inline(always)]
    pub(crate) fn new(may_be_empty: bool) -> Self {
        Self { best: if const { LEAST } { T::GREATEST } else { T::LEAST }, seen: false, may_be_empty }
    }

    /// Whether `candidate` is the winner so far.
    #[inline(always)]
    pub fn offer(&mut self, candidate: T) -> Outcome<bool> {
        let wins = if LEAST { candidate < self.best } else { candidate > self.best } | !self.seen;
        self.take(candidate).map(|()| wins)
    }

    /// As [`Self::offer`], where no trail asks who wins. A debug build is slow to pass the answer on.
    #[inline(always)]
    pub fn take(&mut self, candidate: T) -> Outcome<()> {
        let better = if const { LEAST } { candidate < self.best } else { candidate > self.best };
        self.best = select(better, candidate, self.best);
        self.seen = true;
        Ok(())
    }

    /// As [`Extreme::note`], for a cell type that is only known by an alias.
    #[inline(always)]
    pub fn note(&mut self, candidate: T, _nans: &core::cell::Cell<u32>) {
        let _ = self.take(candidate);
    }

    /// As [`Self::take`] if the `mask` has all bits, and nothing if it has none.
    #[inline(always)]
    pub fn take_masked(&mut self, mask: T, candidate: T) {
        let neutral = self.emptied().best;
        let candidate = ((candidate ^ neutral) & mask) ^ neutral;
        self.best = if const { LEAST } { self.best.min(candidate) } else { self.best.max(candidate) };
        self.seen |= mask != T::ZERO;
    }

    /// A reducer like this one, with no candidate yet.
    #[inline(always)]
    pub fn emptied(self) -> Self {
        Self::new(self.may_be_empty)
    }

    #[inline(always)]
    pub fn in_lanes(self) -> LaneExtreme<T, LEAST> {
        LaneExtreme { flipped: self.best ^ flip(), neutral: core::hint::black_box(self.emptied().best) }
    }

    #[inline(always)]
    pub fn finish(self) -> Outcome<T> {
        if self.seen || self.may_be_empty { Ok(self.best) } else { Err(Stop::NoCandidate) }
    }
}

/// An [`IntExtreme`] in the form that the optimiser vectorises: no flag, and no update under a condition.
pub struct LaneExtreme<T, const LEAST: bool> {
    flipped: T,
    /// What loses to everything. If the optimiser knew it, it would bring the condition back.
    neutral: T,
}

/// AVX2 compares 64-bit lanes as signed only, so an unsigned extreme is kept with its top bit flipped. A debug build
/// has no lanes, and takes the shortest way.
#[inline(always)]
fn flip<T: Int>() -> T {
    T::truncate(const { if T::BITS == 64 && !T::SIGNED && !cfg!(debug_assertions) { 1 << 63 } else { 0 } })
}

impl<T: Int, const LEAST: bool> LaneExtreme<T, LEAST> {
    /// Takes in the candidates of one round.
    #[inline(always)]
    pub fn merge(&mut self, round: IntExtreme<T, LEAST>) {
        if cfg!(debug_assertions) {
            let wins = if const { LEAST } { round.best < self.flipped } else { round.best > self.flipped };
            self.flipped = select(wins, round.best, self.flipped);
            return;
        }
        let candidate = select(round.seen, round.best, self.neutral) ^ flip();
        let (best, next) = (self.flipped, candidate);
        let (low, high) = if const { LEAST } { (next, best) } else { (best, next) };
        let wins = if const { T::BITS == 64 } { (low.extend() as i64) < high.extend() as i64 } else { low < high };
        self.flipped = select(wins, next, best);
    }

    /// The reducer that was `before` these rounds. Declines if it matters whether they had a candidate, and is not plain.
    #[inline(always)]
    pub fn after(self, before: IntExtreme<T, LEAST>) -> Outcome<IntExtreme<T, LEAST>> {
        let best = self.flipped ^ flip();
        let seen = before.seen || best != self.neutral;
        if seen || before.may_be_empty { Ok(IntExtreme { best, seen, ..before }) } else { Err(Stop::Declined) }
    }
}

/// The least or greatest value so far.
#[derive(Clone, Copy)]
pub struct Extreme<V, const LEAST: bool> {
    best: Option<V>,
    if_empty: Option<V>,
}

impl<V: PartialOrd, const LEAST: bool> Extreme<V, LEAST> {
    #[inline(always)]
    pub(crate) fn new(if_empty: Option<V>) -> Self {
        Self { best: None, if_empty }
    }

    /// Whether `candidate` is the winner so far.
    #[inline(always)]
    pub fn offer(&mut self, candidate: V) -> Outcome<bool> {
        if is_comparable(&candidate) { Ok(self.keep(candidate)) } else { Err(Stop::NotANumber) }
    }

    /// Not by way of [`Self::offer`], whose outcome the optimiser would pack into a word and unpack again.
    #[inline(always)]
    pub fn take(&mut self, candidate: V) -> Outcome<()> {
        if !is_comparable(&candidate) {
            return Err(Stop::NotANumber);
        }
        self.keep(candidate);
        Ok(())
    }

    /// As [`Self::take`] without a branch, which the optimiser can vectorise. A NaN only sets `nans`.
    #[inline(always)]
    pub fn note(&mut self, candidate: V, nans: &core::cell::Cell<u32>) {
        nans.set(nans.get() | u32::from(!is_comparable(&candidate)));
        self.keep(candidate);
    }

    #[inline(always)]
    fn keep(&mut self, candidate: V) -> bool {
        let wins = match &self.best {
            Some(best) if LEAST => candidate < *best,
            Some(best) => candidate > *best,
            None => true,
        };
        if wins {
            self.best = Some(candidate);
        }
        wins
    }

    #[inline(always)]
    pub fn finish(self) -> Outcome<V> {
        self.best.or(self.if_empty).ok_or(Stop::NoCandidate)
    }

    /// This and the next three mirror [`IntExtreme`] and [`LaneExtreme`], for a cell type that is only known by an alias.
    #[inline(always)]
    pub fn emptied(&self) -> Self {
        Self::new(None)
    }

    #[inline(always)]
    pub fn in_lanes(&self) -> Self {
        self.emptied()
    }

    #[inline(always)]
    pub fn merge(&mut self, round: Self) {
        // Each round has rejected its own NaN.
        let _ = round.best.map(|best| self.offer(best));
    }

    #[inline(always)]
    pub fn after(self, mut before: Self) -> Outcome<Self> {
        before.merge(self);
        Ok(before)
    }
}

/// The label of the least or greatest value so far.
pub struct Labelled<L, V, const LEAST: bool> {
    values: Extreme<V, LEAST>,
    label: Option<L>,
}

impl<L, V: PartialOrd, const LEAST: bool> Labelled<L, V, LEAST> {
    #[inline(always)]
    pub fn start() -> Self {
        Self { values: Extreme::new(None), label: None }
    }

    /// Whether the candidate is the winner so far.
    #[inline(always)]
    pub fn offer(&mut self, (label, value): (L, V)) -> Outcome<bool> {
        let wins = self.values.offer(value)?;
        if wins {
            self.label = Some(label);
        }
        Ok(wins)
    }
}

impl<L, V, const LEAST: bool> Labelled<L, V, LEAST> {
    #[inline(always)]
    pub fn finish(self) -> Outcome<L> {
        self.label.ok_or(Stop::NoCandidate)
    }

    pub(crate) fn winner(self) -> Option<(L, V)> {
        self.label.zip(self.values.best)
    }
}

/// False for a NaN, also inside a tuple or another type.
#[inline(always)]
fn is_comparable<V: PartialOrd>(value: &V) -> bool {
    value.partial_cmp(value).is_some()
}

#[inline(always)]
pub fn comparable<V: PartialOrd>(value: &V) -> Outcome<()> {
    if is_comparable(value) { Ok(()) } else { Err(Stop::NotANumber) }
}

#[inline(always)]
pub fn at_least<V: PartialOrd>(bound: V, value: V) -> Outcome<V> {
    comparable(&bound)?;
    comparable(&value)?;
    Ok(if value < bound { bound } else { value })
}

#[inline(always)]
pub fn at_most<V: PartialOrd>(bound: V, value: V) -> Outcome<V> {
    comparable(&bound)?;
    comparable(&value)?;
    Ok(if value > bound { bound } else { value })
}

/// Gives a running total the type of its candidates, before either meets an operator.
#[inline(always)]
pub fn alike<V>(total: Option<V>, candidate: V) -> (Option<V>, V) {
    (total, candidate)
}
