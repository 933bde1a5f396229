//! The trail of all a cell's solutions.
//!
//! Its marks spell the rule in postfix, as a sum of reads, constants and choices. A choice is followed by its candidates,
//! each again such a sum, and leaves out those that are infinite or `false`. A whole trail is a choice of one candidate.

use super::score::{Score, Term};
use super::{Question, Start, Way};
use crate::fault::{Outcome, Stop};
use crate::storage::Scoped;
use crate::storage::{Step, Trail};
use core::ops::Range;

#[derive(Clone, Copy)]
pub enum Mark<S> {
    /// Its candidates take the next `len` steps.
    Choice {
        len: usize,
    },
    /// It takes the next `len` steps. `value` is what it had in the fill.
    Candidate {
        len: usize,
        value: S,
    },
    Constant(S),
    Add,
    Subtract,
    /// Ends the trail of a bounded cell.
    Bound(S),
}

pub(super) type Steps<L, S> = [Step<L, Mark<S>>];

/// A choice, a `sum` or an `all` that is being recorded.
pub struct Group {
    /// Where its mark stands, if it is a choice.
    choice: Option<usize>,
    /// Where its last candidate ends. Later steps are of one that was left by `continue` or `break`.
    end: usize,
}

/// Gives the closure that runs a cell's rule its types, and makes its trail a choice of one candidate.
#[inline(always)]
pub fn retrace_all<K, T: Term, L: Clone, F: Fn(&mut Trail<L, Mark<T::Score>>, K) -> Outcome<T>>(
    has_infinities: bool,
    rule: F,
) -> impl Fn(&mut Trail<L, Mark<T::Score>>, K) -> Outcome<()> {
    move |trail, key| {
        let mut cell = trail.begin_choice();
        trail.begin_candidate(&cell);
        let value = rule(trail, key)?;
        trail.end_candidate(&mut cell, &value, has_infinities);
        trail.end(cell);
        Ok(())
    }
}

impl<L: Clone, S: Score> Trail<'_, L, Mark<S>> {
    /// Ends an operand that began at `start`. Unless it holds a read or a choice, it is a constant.
    #[inline(always)]
    pub fn term(&mut self, start: usize, value: &impl Term<Score: Into<S>>) {
        let varies = |step: &Step<L, _>| {
            matches!(step, Step::Read(_) | Step::Mark(_)) && !matches!(step, Step::Mark(Mark::Bound(_)))
        };
        if self.keeps_terms && !self.steps.iter().skip(start).any(varies) {
            self.push(Step::Mark(Mark::Constant(value.score().into())));
        }
    }

    #[inline(always)]
    pub fn bound(&mut self, limit: &impl Term<Score: Into<S>>) {
        if self.keeps_terms {
            self.push(Step::Mark(Mark::Bound(limit.score().into())));
        }
    }

    /// Adds or subtracts the last two terms.
    #[inline(always)]
    pub fn combine(&mut self, subtracts: bool) {
        if self.keeps_terms {
            self.push(Step::Mark(if subtracts { Mark::Subtract } else { Mark::Add }));
        }
    }

    #[inline(always)]
    pub fn begin_choice(&mut self) -> Group {
        let choice = Some(self.mark());
        self.push(Step::Nothing);
        Group { choice, end: self.mark() }
    }

    #[inline(always)]
    pub fn begin_sum(&mut self) -> Group {
        self.push(Step::Mark(Mark::Constant(S::default())));
        Group { choice: None, end: self.mark() }
    }

    #[inline(always)]
    pub fn begin_candidate(&mut self, group: &Group) {
        self.steps.truncate(group.end);
        if group.choice.is_some() {
            self.push(Step::Nothing);
        }
    }

    #[inline(always)]
    pub fn end_candidate(&mut self, group: &mut Group, value: &impl Term<Score: Into<S>>, has_infinities: bool) {
        if group.choice.is_none() {
            self.term(group.end, value);
            self.combine(false);
        } else if value.is_void(has_infinities) {
            return;
        } else {
            self.term(group.end + 1, value);
            self.close(group.end, |len| Mark::Candidate { len, value: value.score().into() });
        }
        group.end = self.mark();
    }

    #[inline(always)]
    pub fn end(&mut self, group: Group) {
        self.steps.truncate(group.end);
        if let Some(start) = group.choice {
            self.close(start, |len| Mark::Choice { len });
        }
    }

    /// Puts a mark for the steps after `start` in the place that was kept for it, unless the trail is cut.
    #[inline(always)]
    fn close(&mut self, start: usize, mark: impl FnOnce(usize) -> Mark<S>) {
        if let Some([kept, after @ ..]) = self.steps.get_mut(start..) {
            *kept = Step::Mark(mark(after.len()));
        }
    }
}

impl<'q, A, T: Term, L: Clone> Question<'q, A, T, L, Mark<T::Score>> {
    /// As [`Self::begin`], for a question that compares values.
    #[expect(clippy::type_complexity, reason = "it is that of `begin`")]
    pub(super) fn begin_comparing(&self, at: A) -> Outcome<(Way<'q, L, Mark<T::Score>>, Start<T>)> {
        let (way, start) = self.begin(at)?;
        if start.1.as_ref().is_some_and(|value| !value.score().is_finite()) {
            return Err(Stop::NotANumber);
        }
        Ok((way, start))
    }
}

/// The steps that belong to the choice or the candidate at `at`. Any other step has none.
#[inline(always)]
pub(super) fn inside<L, S>(steps: &Steps<L, S>, at: usize) -> Range<usize> {
    let len = if let Step::Mark(Mark::Choice { len } | Mark::Candidate { len, .. }) = steps[at] { len } else { 0 };
    at + 1..at + 1 + len
}

/// Takes the first step of `rest`, and skips those that belong to it.
#[inline(always)]
pub(super) fn advance<L, S>(steps: &Steps<L, S>, rest: &mut Range<usize>) -> Option<usize> {
    rest.next().inspect(|&at| rest.start = inside(steps, at).end)
}

/// The steps directly inside the choice or the candidate at `at`.
#[inline(always)]
pub(super) fn parts<L, S>(steps: &Steps<L, S>, at: usize) -> impl Iterator<Item = usize> + Clone {
    let mut rest = inside(steps, at);
    core::iter::from_fn(move || advance(steps, &mut rest))
}

/// The candidates of the choice at `at`, each with its merit.
#[inline(always)]
pub(super) fn candidates<L, S: Score>(
    steps: &Steps<L, S>,
    at: usize,
    least: bool,
) -> impl Iterator<Item = (usize, S)> + Clone {
    parts(steps, at).filter_map(move |at| match steps[at] {
        Step::Mark(Mark::Candidate { value, .. }) => Some((at, value.merit(least))),
        _ => None,
    })
}

/// Those of the greatest merit.
#[inline(always)]
pub(super) fn best_candidates<L, S: Score>(steps: &Steps<L, S>, at: usize, least: bool) -> impl Iterator<Item = usize> {
    let all = candidates(steps, at, least);
    let best = all.clone().map(|(_, merit)| merit).reduce(|best, merit| if merit > best { merit } else { best });
    all.filter_map(move |(at, merit)| (Some(merit) == best).then_some(at))
}

/// Works out a sum in postfix, in the order that the rule does, so that floats round alike.
pub(super) struct Operands<'c, S>(pub Scoped<'c, S>);

impl<S: Score> Operands<'_, S> {
    #[inline(always)]
    pub fn note<L>(&mut self, step: &Step<L, Mark<S>>) -> Outcome<()> {
        let right = match *step {
            Step::Mark(Mark::Constant(value)) => return self.0.push(value),
            Step::Mark(Mark::Add) => self.take(),
            Step::Mark(Mark::Subtract) => -self.take(),
            _ => return Ok(()),
        };
        let left = self.take();
        self.0.push(left + right)
    }

    #[inline(always)]
    pub fn take(&mut self) -> S {
        self.0.pop().unwrap_or_default()
    }
}
