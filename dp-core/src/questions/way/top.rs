//! `t.top(..)`, by the lazy algorithm of Huang and Chiang ("Better k-best parsing", 2005).
//!
//! Each choice ranks its own solutions, as far as it is asked. One of them is a candidate with a rank for each of its
//! *slots*, which are the reads and choices directly inside it. The next best has one rank raised by one.

use super::score::{Score, Scored};
use super::solution::{Listing, Solution};
use super::terms::{Mark, Operands, advance, candidates, inside, parts};
use super::{Question, Trails, every_read};
use crate::fault::Outcome;
use crate::storage::Call;
use crate::storage::Scoped;
use crate::storage::Step;
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::Range;

impl<A, T: Scored, L: Clone> Question<'_, A, T, L, Mark<T::Score>> {
    pub fn top(&self, at: A, least: bool, has_infinities: bool, k: usize) -> Outcome<Vec<Solution<T, L>>> {
        let call = self.call;
        let (mut way, (root, value)) = self.begin_comparing(at)?;
        let mut listed = Scoped::new(call);
        match (root, value.filter(|_| k > 0)) {
            (_, None) => {}
            (None, Some(value)) => listed.push((value, Listing::new(call, 0, true)?))?,
            (Some(root), Some(_)) => {
                if T::SKIPS {
                    way.order(&[root], every_read)?;
                }
                let mut ranker = Ranker::new(Trails::new(way), least);
                let root = ranker.trails.of(root).and_then(|trail| ranker.ranking_at(trail.start))?;
                while listed.len() < k
                    && let Some(merit) = ranker.merit(root, listed.len())?
                {
                    listed.push((T::of(merit.merit(least), has_infinities)?, ranker.list(root, &listed)?))?;
                }
            }
        }
        let mut solutions = Scoped::with_capacity(call, listed.len())?;
        listed.hand_over().into_iter().try_for_each(|(value, listing)| solutions.push(listing.into_solution(value)))?;
        Ok(solutions.hand_over())
    }
}

/// A solution of one choice.
#[derive(Clone)]
struct Derivation<S> {
    merit: S,
    candidate: usize,
    /// Where the ranks of its slots lie, up to the last that is not 0.
    ranks: Range<usize>,
    listed: Option<Listed>,
}

/// Where the picks of a derivation have been listed. Solutions share most of theirs, which are then copied.
#[derive(Clone)]
struct Listed {
    solution: usize,
    picks: Range<usize>,
    depth: usize,
}

/// Among equals, the earliest candidate is the greatest, and then the one that was met first.
impl<S: Score> Ord for Derivation<S> {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_merit = self.merit.partial_cmp(&other.merit).unwrap_or(Ordering::Equal);
        by_merit.then_with(|| (other.ranks.end, other.candidate).cmp(&(self.ranks.end, self.candidate)))
    }
}

impl<S: Score> PartialOrd for Derivation<S> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<S: Score> PartialEq for Derivation<S> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<S: Score> Eq for Derivation<S> {}

/// The solutions of one choice.
struct Ranking<'c, S: Score> {
    call: &'c Call,
    /// Best first.
    found: Scoped<'c, Derivation<S>>,
    waiting: BinaryHeap<Derivation<S>>,
    /// How many of those found have had their successors put in `waiting`.
    succeeded: usize,
    is_complete: bool,
}

impl<S: Score> Ranking<'_, S> {
    fn offer(&mut self, derivation: Derivation<S>) -> Outcome<()> {
        if self.waiting.len() == self.waiting.capacity() {
            let mut waiting = core::mem::take(&mut self.waiting).into_vec();
            let pushed = self.call.push(&mut waiting, derivation);
            self.waiting = waiting.into();
            return pushed;
        }
        self.waiting.push(derivation);
        Ok(())
    }

    /// A solution whose successors may beat all that wait. While one of those ties with the latest, none can.
    fn unsucceeded(&self) -> Option<Derivation<S>> {
        let is_tied = self.waiting.peek().map(|next| next.merit) == self.found.last().map(|latest| latest.merit);
        self.found.get(self.succeeded).filter(|_| !is_tied).cloned()
    }

    fn take_best(&mut self) -> Outcome<()> {
        let best = self.waiting.pop();
        self.is_complete = best.is_none();
        best.map_or(Ok(()), |best| self.found.push(best))
    }
}

impl<S: Score> Drop for Ranking<'_, S> {
    fn drop(&mut self) {
        self.call.release(&mut core::mem::take(&mut self.waiting).into_vec());
    }
}

struct Ranker<'q, L, S: Score> {
    trails: Trails<'q, L, Mark<S>>,
    least: bool,
    rankings: Scoped<'q, Ranking<'q, S>>,
    /// By step, the ranking of a read or a choice.
    ranking_of: Scoped<'q, Option<usize>>,
    ranks: Scoped<'q, usize>,
    /// The rankings of one candidate's slots.
    slots: Scoped<'q, usize>,
    operands: Operands<'q, S>,
}

impl<'q, L: Clone, S: Score> Ranker<'q, L, S> {
    fn new(trails: Trails<'q, L, Mark<S>>, least: bool) -> Self {
        let call = trails.way.call;
        Self {
            trails,
            least,
            rankings: Scoped::new(call),
            ranking_of: Scoped::new(call),
            ranks: Scoped::new(call),
            slots: Scoped::new(call),
            operands: Operands(Scoped::new(call)),
        }
    }

    /// The ranking of the read or the choice at a step. Its best solution is found, from the values of the fill.
    #[inline(always)]
    fn ranking_at(&mut self, at: usize) -> Outcome<usize> {
        if let Some(&Some(known)) = self.ranking_of.get(at) { Ok(known) } else { self.begin_ranking(at) }
    }

    fn begin_ranking(&mut self, at: usize) -> Outcome<usize> {
        let number = if let Step::Read(read) = self.trails.steps[at] {
            self.trails.of(read).and_then(|trail| self.ranking_at(trail.start))?
        } else {
            let call = self.trails.way.call;
            let mut ranking = Ranking {
                call,
                found: Scoped::new(call),
                waiting: BinaryHeap::new(),
                succeeded: 0,
                is_complete: false,
            };
            for (candidate, merit) in candidates(&self.trails.steps, at, self.least) {
                ranking.offer(Derivation { merit, candidate, ranks: 0..0, listed: None })?;
            }
            ranking.take_best()?;
            self.rankings.push(ranking)?;
            self.rankings.len() - 1
        };
        *self.ranking_of.entry(at, || None)? = Some(number);
        Ok(number)
    }

    fn is_slot(&self, at: usize) -> bool {
        matches!(self.trails.steps[at], Step::Read(_) | Step::Mark(Mark::Choice { .. }))
    }

    /// The merit of a solution that is found or the next to be, if there are so many.
    fn merit(&mut self, ranking: usize, rank: usize) -> Outcome<Option<S>> {
        let mut wanting = Scoped::new(self.trails.way.call);
        if rank == self.rankings[ranking].found.len() {
            wanting.push(ranking)?;
        }
        while let Some(&ranking) = wanting.last() {
            wanting.call.step()?;
            let Some(derivation) = self.rankings[ranking].unsucceeded() else {
                self.rankings[ranking].take_best()?;
                wanting.pop();
                continue;
            };
            match self.find_slots(&derivation)? {
                Some(behind) => wanting.push(behind)?,
                None => self.offer_successors(ranking, &derivation)?,
            }
        }
        Ok(self.rankings[ranking].found.get(rank).map(|found| found.merit))
    }

    /// The slots whose rank a successor may raise, each with the new rank. None before the last one raised does, so that
    /// no solution comes twice.
    fn raised(&self, derivation: &Derivation<S>) -> impl Iterator<Item = (usize, usize)> + use<L, S> {
        let last = self.ranks[derivation.ranks.clone()].last().copied();
        let ranks = last.into_iter().chain(core::iter::repeat(0));
        (derivation.ranks.len().saturating_sub(1)..self.slots.len()).zip(ranks.map(|rank| rank + 1))
    }

    /// Fills `slots`, and gives a ranking that must find one more solution before the successors are known.
    fn find_slots(&mut self, derivation: &Derivation<S>) -> Outcome<Option<usize>> {
        self.slots.clear();
        let mut rest = inside(&self.trails.steps, derivation.candidate);
        while let Some(at) = advance(&self.trails.steps, &mut rest) {
            if self.is_slot(at) {
                self.ranking_at(at).and_then(|ranking| self.slots.push(ranking))?;
            }
        }
        let is_behind = |&(slot, rank): &(usize, usize)| {
            let ranking = &self.rankings[self.slots[slot]];
            ranking.found.len() <= rank && !ranking.is_complete
        };
        Ok(self.raised(derivation).find(is_behind).map(|(slot, _)| self.slots[slot]))
    }

    fn offer_successors(&mut self, ranking: usize, derivation: &Derivation<S>) -> Outcome<()> {
        for (slot, rank) in self.raised(derivation) {
            if self.rankings[self.slots[slot]].found.len() <= rank {
                continue;
            }
            let (start, mut kept) = (self.ranks.len(), derivation.ranks.clone());
            for _ in 0..slot {
                self.ranks.push(kept.next().map_or(0, |at| self.ranks[at]))?;
            }
            self.ranks.push(rank)?;
            let (candidate, ranks) = (derivation.candidate, start..self.ranks.len());
            let merit = self.evaluate(candidate, ranks.clone())?.merit(self.least);
            let last = inside(&self.trails.steps, candidate).last().map(|at| &self.trails.steps[at]);
            let is_dead = matches!(last, Some(&Step::Mark(Mark::Bound(limit))) if merit < limit.merit(self.least));
            if merit.is_finite() && !is_dead {
                self.rankings[ranking].offer(Derivation { merit, candidate, ranks, listed: None })?;
            }
        }
        self.rankings[ranking].succeeded += 1;
        Ok(())
    }

    /// The value of the candidate whose rankings are in `slots`.
    fn evaluate(&mut self, candidate: usize, mut ranks: Range<usize>) -> Outcome<S> {
        self.operands.0.clear();
        let mut slots = self.slots.iter();
        for at in parts(&self.trails.steps, candidate) {
            match self.is_slot(at).then(|| slots.next()).flatten() {
                Some(&ranking) => {
                    let found = &self.rankings[ranking].found[ranks.next().map_or(0, |at| self.ranks[at])];
                    self.operands.0.push(found.merit.merit(self.least))?;
                }
                None => self.operands.note(&self.trails.steps[at])?,
            }
        }
        Ok(self.operands.take())
    }

    /// The picks of the solution that is found after the `earlier` ones.
    fn list<T>(&mut self, ranking: usize, earlier: &[(T, Listing<'q, L>)]) -> Outcome<Listing<'q, L>> {
        let (call, likely_len) = (self.trails.way.call, earlier.last().map_or(0, |(_, last)| last.place().0));
        let (mut listing, mut open) = (Listing::new(call, likely_len, true)?, Scoped::new(call));
        let mut next = Some((ranking, earlier.len()));
        loop {
            if let Some((ranking, rank)) = next.take() {
                let Derivation { candidate, ranks, listed, .. } = self.rankings[ranking].found[rank].clone();
                match listed {
                    Some(it) => {
                        listing.repeat(earlier.get(it.solution).map(|(_, source)| source), it.picks, it.depth)?
                    }
                    None => {
                        open.push((inside(&self.trails.steps, candidate), ranks, (ranking, rank), listing.place()))?
                    }
                }
            }
            let Some((rest, ranks, (ranking, rank), (first, depth))) = open.last_mut() else { return Ok(listing) };
            match advance(&self.trails.steps, rest) {
                Some(at) if self.is_slot(at) => {
                    next = Some((self.ranking_at(at)?, ranks.next().map_or(0, |at| self.ranks[at])));
                }
                Some(at) => listing.note(&self.trails.steps[at])?,
                None => {
                    let listed = Listed { solution: earlier.len(), picks: *first..listing.place().0, depth: *depth };
                    self.rankings[*ranking].found[*rank].listed = Some(listed);
                    open.pop();
                }
            }
        }
    }
}
