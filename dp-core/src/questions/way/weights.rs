//! `t.sample(..)` and `t.marginals(..)`. A soft cell is the logarithm of all its solutions' weights, so the values of a
//! choice's candidates tell how likely each is.

use super::score::{Score, Term};
use super::solution::{Listing, Solution};
use super::terms::{Mark, Operands, Steps, advance, candidates, inside, parts};
use super::{ByCell, Question, Trails, Way, every_read};
use crate::fault::{Outcome, Stop};
use crate::fills::soft::{Soft, Temperature};
use crate::storage::Scoped;
use crate::storage::{Step, Visit};

impl<A, T: Soft + Score + Term<Score = T>, L: Clone> Question<'_, A, T, L, Mark<T>> {
    pub fn sample(
        &self,
        at: A,
        least: bool,
        temperatures: &[Temperature],
        mut random: impl FnMut() -> f64,
    ) -> Outcome<Option<Solution<T, L>>> {
        let mut odds = Odds { temperature: shared(temperatures)?, least, chances: Scoped::new(self.call) };
        let (way, (root, Some(value))) = self.begin_comparing(at)? else { return Ok(None) };
        let mut listing = Listing::new(self.call, 0, true)?;
        let Some(root) = root else { return Ok(Some(listing.into_solution(value))) };
        let (mut trails, mut operands) = (Trails::new(way), Operands(Scoped::new(self.call)));
        let mut open = Scoped::new(self.call);
        open.push(trails.of(root)?)?;
        while let Some(rest) = open.last_mut() {
            self.call.step()?;
            let Some(at) = advance(&trails.steps, rest) else {
                open.pop();
                continue;
            };
            match &trails.steps[at] {
                &Step::Read(read) => open.push(trails.of(read)?)?,
                Step::Mark(Mark::Choice { .. }) => {
                    open.push(inside(&trails.steps, odds.draw(&trails.steps, at, &mut random)?))?;
                }
                step => listing.note(step).and_then(|()| operands.note(step))?,
            }
        }
        Ok(Some(listing.into_solution(operands.take())))
    }

    /// Each cell passes its expected uses on to what it reads, which takes one pass if its readers all come before it.
    /// They do where the cells lie in layers and are taken as they are met. Otherwise the rest are sorted first.
    pub fn marginals(
        &self,
        at: A,
        least: bool,
        temperatures: &[Temperature],
        report: impl FnMut(&L, T),
    ) -> Outcome<()> {
        let odds = Odds { temperature: shared(temperatures)?, least, chances: Scoped::new(self.call) };
        let (mut way, (Some(root), Some(_))) = self.begin_comparing(at)? else { return Ok(()) };
        let mut spread =
            Spread { odds, uses: ByCell::new(self.call), met: Scoped::new(self.call), is_layered: true, report };
        way.trail.keeps_terms = false;
        spread.add(root, 1.0)?;
        let mut taken = 0;
        while let Some(&visit) = spread.met.get(taken).filter(|_| spread.is_layered) {
            spread.cell(&mut way, visit)?;
            taken += 1;
        }
        way.order(&spread.met[taken..], every_read)?.iter().rev().try_for_each(|&visit| spread.cell(&mut way, visit))
    }
}

fn shared(temperatures: &[Temperature]) -> Outcome<Temperature> {
    let is_shared = |first: &&Temperature| temperatures.iter().all(|other| other == *first);
    temperatures.first().filter(is_shared).copied().ok_or(Stop::MixedTemperatures)
}

struct Odds<'c> {
    temperature: Temperature,
    least: bool,
    /// Those of the candidates of the open choices.
    chances: Scoped<'c, f64>,
}

impl Odds<'_> {
    /// Appends the chance of each candidate of the choice at `at`.
    fn weigh<L, T: Soft + Score>(&mut self, steps: &Steps<L, T>, at: usize) -> Outcome<()> {
        let (start, mut greatest) = (self.chances.len(), f64::NEG_INFINITY);
        for (_, merit) in candidates(steps, at, self.least) {
            self.chances.push(merit.into())?;
            greatest = if merit.into() > greatest { merit.into() } else { greatest };
        }
        let chances = &mut self.chances[start..];
        if self.temperature.is_zero() || chances.len() == 1 {
            let best = chances.iter().position(|&merit| merit == greatest);
            chances.iter_mut().enumerate().for_each(|(at, chance)| *chance = (Some(at) == best).into());
        } else {
            let share = 1.0 / self.temperature.weigh(chances, greatest);
            chances.iter_mut().for_each(|chance| *chance *= share);
        }
        Ok(())
    }

    fn draw<L, T: Soft + Score>(
        &mut self,
        steps: &Steps<L, T>,
        at: usize,
        random: impl FnOnce() -> f64,
    ) -> Outcome<usize> {
        self.chances.clear();
        self.weigh(steps, at)?;
        let (mut rest, mut drawn) = (if self.chances.len() > 1 { random() } else { 0.0 }, Err(Stop::NoCandidate));
        // Rounding may leave a little of `rest`, which goes to the last candidate that is possible.
        for (candidate, &chance) in parts(steps, at).zip(self.chances.iter()).filter(|(_, chance)| **chance > 0.0) {
            (drawn, rest) = (Ok(candidate), rest - chance);
            if rest < 0.0 {
                break;
            }
        }
        drawn
    }
}

struct Spread<'c, F> {
    odds: Odds<'c>,
    /// The expected uses that a cell has not passed on, if it has been met.
    uses: ByCell<'c, Option<f64>>,
    /// A cell is listed whenever it gets something to pass on.
    met: Scoped<'c, Visit>,
    /// Whether none is listed twice.
    is_layered: bool,
    report: F,
}

impl<F> Spread<'_, F> {
    #[inline(always)]
    fn add(&mut self, visit: Visit, more: f64) -> Outcome<()> {
        match self.uses.entry(visit)? {
            Some(uses) if *uses > 0.0 => *uses += more,
            _ if more == 0.0 => {}
            uses => {
                self.is_layered &= uses.replace(more).is_none();
                self.met.push(visit)?;
            }
        }
        Ok(())
    }

    fn cell<L: Clone, T: Soft + Score>(&mut self, way: &mut Way<L, Mark<T>>, visit: Visit) -> Outcome<()>
    where
        F: FnMut(&L, T),
    {
        let uses = self.uses.entry(visit)?.replace(0.0).unwrap_or(0.0);
        if uses > 0.0 { self.choice(way.steps(visit)?, 0, uses) } else { Ok(()) }
    }

    /// Shares out the expected `uses` of the choice at `at`. It recurses as deep as the rule is written.
    fn choice<L, T: Soft + Score>(&mut self, steps: &Steps<L, T>, at: usize, uses: f64) -> Outcome<()>
    where
        F: FnMut(&L, T),
    {
        let start = self.odds.chances.len();
        self.odds.weigh(steps, at)?;
        for (candidate, number) in parts(steps, at).zip(start..) {
            let uses = uses * self.odds.chances[number];
            for part in parts(steps, candidate) {
                match &steps[part] {
                    &Step::Read(read) => self.add(read, uses)?,
                    Step::Pick(label) => (self.report)(label, T::rounded(uses)),
                    Step::Mark(Mark::Choice { .. }) => self.choice(steps, part, uses)?,
                    _ => {}
                }
            }
        }
        self.odds.chances.truncate(start);
        Ok(())
    }
}
