//! The reads and picks that flow into a value.

use crate::fault::{Outcome, Stop};
use crate::storage::call::{Call, Scoped};
use alloc::vec::Vec;
use core::ops::Range;

/// A cell met on the way: its table, and the number that a path gave it.
#[derive(Clone, Copy)]
pub struct Visit {
    pub table: usize,
    pub number: usize,
}

#[derive(Clone)]
pub(crate) enum Step<L, M> {
    Read(Visit),
    Pick(L),
    /// The value of the latest pick that is open ends here.
    EndOfPick,
    /// What a question about all solutions needs besides.
    Mark(M),
    Nothing,
}

/// The steps of one value, left to right, within the call's memory budget.
pub struct Trail<'c, L, M = ()> {
    pub(crate) steps: Scoped<'c, Step<L, M>>,
    /// Set once a step finds no room. The rule goes on, and [`Self::check`] reports it.
    is_cut: bool,
    /// Whether the question needs the values of solutions, and so the terms that they add up.
    pub(crate) keeps_terms: bool,
}

/// The part of a trail that belongs to a reducer's winner so far.
pub struct Winner(Range<usize>);

impl<'c, L: Clone, M: Clone> Trail<'c, L, M> {
    pub(crate) fn new(call: &'c Call) -> Self {
        Self { steps: call.scoped(Vec::new()), is_cut: false, keeps_terms: true }
    }

    /// One that keeps no step.
    pub(crate) fn ignored(call: &'c Call) -> Self {
        Self { is_cut: true, ..Self::new(call) }
    }

    pub(crate) fn check(&self) -> Outcome<()> {
        if self.is_cut { Err(Stop::TooLarge) } else { Ok(()) }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, step: Step<L, M>) {
        self.is_cut = self.is_cut || self.steps.push(step).is_err();
    }

    #[inline(always)]
    fn append(&mut self, steps: &[Step<L, M>], is_cut: bool) {
        let (len, capacity) = (self.steps.len() + steps.len(), self.steps.capacity());
        self.is_cut |=
            is_cut || len > capacity && self.steps.call.reserve(&mut self.steps, len.max(2 * capacity)).is_err();
        if !self.is_cut {
            self.steps.extend_from_slice(steps);
        }
    }

    #[inline(always)]
    pub fn read(&mut self, visit: Option<Visit>) {
        if let Some(visit) = visit {
            self.push(Step::Read(visit));
        }
    }

    pub fn pick(&mut self, label: L) {
        self.push(Step::Pick(label));
    }

    pub fn end_pick(&mut self) {
        self.push(Step::EndOfPick);
    }

    pub fn labels(&self) -> impl Iterator<Item = &L> {
        self.steps.iter().filter_map(|step| if let Step::Pick(label) = step { Some(label) } else { None })
    }

    pub fn mark(&self) -> usize {
        self.steps.len()
    }

    /// Takes out the steps since `mark`, which flow into a variable.
    pub fn since(&mut self, mark: usize) -> Self {
        let mut variable = Self::new(self.steps.call);
        variable.append(&self.steps[mark..], self.is_cut);
        self.steps.truncate(mark);
        variable
    }

    /// Adds the steps that flowed into a variable.
    pub fn follow(&mut self, variable: &Self) {
        self.append(&variable.steps, variable.is_cut);
    }

    pub fn contest(&self) -> Winner {
        Winner(self.mark()..self.mark())
    }

    /// Keeps the steps of the latest candidate in place of the winner's if it `wins`, and drops them otherwise.
    #[inline(always)]
    pub fn judge(&mut self, winner: &mut Winner, wins: bool) {
        if wins {
            self.steps.drain(winner.0.clone());
            winner.0.end = self.steps.len();
        }
        self.steps.truncate(winner.0.end);
    }
}

impl<L: Clone, M: Clone> Clone for Trail<'_, L, M> {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.steps.call);
        copy.follow(self);
        copy
    }
}
