//! Candidates `parts(layer, k) + rest(k, j)`, where the rest is the same in every layer.
//!
//! The first layer evaluates the rest for all its `(k, j)`, and checks the quadrangle inequality on adjacent ones. Where that
//! holds, a later round that has caught up with an earlier one stays ahead. So the other layers keep a queue of the rounds
//! that will win, and search for the `j` at which each takes over. They evaluate the rest only where it was checked.
//!
//! If `j` falls, it and `k` are negated, which keeps the inequality.

use super::{FEWEST_ROUNDS, Rest, beats, difference, room, sum_of_parts, sum_of_rest};
use crate::arithmetic::checked::Checked;
use crate::fault::{Outcome, Stop};
use crate::fills::partition::Counted;
use crate::number::Int;
use crate::storage::call::Call;
use alloc::vec::Vec;
use core::cell::RefCell;

/// With fewer, the check is not repaid.
const FEWEST_LAYERS: usize = 4;

/// The first and the last round.
type Ends = [i64; 2];

/// Where the inequality holds: for each `j` from `start` on, between ends that never fall.
struct Band<T> {
    start: i64,
    ends: Vec<Ends>,
    /// By round, the rest for the latest `j`, in a ring.
    latest: Vec<T>,
    is_refuted: bool,
    /// Whether a cell has had rounds outside it.
    is_short: bool,
}

#[derive(Clone, Copy)]
struct Contender<T> {
    round: i64,
    parts: T,
    /// The `j` from which it is as good as the contender before it.
    from: i64,
}

/// The rounds of one layer, from `first` to before `next`. Of its contenders, that at `leader` wins now.
struct Queue<T> {
    first: i64,
    next: i64,
    contenders: Vec<Contender<T>>,
    leader: usize,
}

struct State<T, const N: usize> {
    /// A cell of the present layer, and the `j` of the latest.
    layer: [i128; N],
    j: i64,
    layers_begun: usize,
    is_checking: bool,
    band: Band<T>,
    queue: Queue<T>,
}

/// `j` is the index of dimension `INNER`, and `RISES` or falls within a layer.
pub struct Layers<T, const INFINITE: bool, const N: usize, const INNER: usize, const RISES: bool, const LEAST: bool>(
    RefCell<State<T, N>>,
);

impl<T: Int, const INFINITE: bool, const N: usize, const INNER: usize, const RISES: bool, const LEAST: bool>
    Layers<T, INFINITE, N, INNER, RISES, LEAST>
{
    const SIGN: i64 = if RISES { 1 } else { -1 };
    const WORST: T = if LEAST { T::GREATEST } else { T::LEAST };

    /// For a table whose indices take so many values.
    #[must_use]
    pub fn new(call: &Call, _arithmetic: Checked<T, INFINITE>, mut lengths: [usize; N]) -> Self {
        let width = core::mem::replace(&mut lengths[INNER], 1);
        let pays = width > FEWEST_ROUNDS && lengths.into_iter().fold(1, usize::saturating_mul) >= FEWEST_LAYERS;
        let width = if pays { width } else { 0 };
        let mut ends = room(call, width, [0; 2]);
        let mut contenders = room(call, ends.len(), Contender { round: 0, parts: T::ZERO, from: 0 });
        let latest = room(call, if contenders.is_empty() { 0 } else { (width + 1).next_power_of_two() }, T::ZERO);
        ends.clear();
        contenders.clear();
        let band = Band { start: 0, ends, latest, is_refuted: false, is_short: true };
        let queue = Queue { first: 0, next: 0, contenders, leader: 0 };
        Self(RefCell::new(State { layer: [0; N], j: i64::MAX, layers_begun: 0, is_checking: false, band, queue }))
    }

    /// The best candidate of `rounds` for the cell at `coordinates`.
    #[inline(always)]
    pub fn best<K: Int, const PARTS: usize, const REST: usize>(
        &self,
        rounds: Counted<K>,
        coordinates: [i128; N],
        parts: impl Fn(K) -> Outcome<[T; PARTS]>,
        rest: impl Fn(K, i128) -> Outcome<Rest<T, REST>>,
    ) -> Outcome<T> {
        if rounds.len < FEWEST_ROUNDS {
            return Err(Stop::Declined);
        }
        let state = &mut *self.0.borrow_mut();
        let (j, ends) = Self::reach(state, coordinates, &rounds).ok_or(Stop::Declined)?;
        let round = |round: i64| K::truncate(i128::from(Self::SIGN * round));
        let best = state.best::<LEAST>(
            j,
            ends,
            #[inline(always)]
            |k| Self::finite_sum(parts(round(k))?),
            #[inline(always)]
            |k, j| sum_of_rest(rest(round(k), i128::from(Self::SIGN * j))?),
        )?;
        Ok(best.unwrap_or(Self::WORST))
    }

    /// Goes on to a cell, and gives its `j` and the ends of its rounds if there is room for them.
    #[inline(always)]
    fn reach<K: Int>(state: &mut State<T, N>, cell: [i128; N], rounds: &Counted<K>) -> Option<(i64, Ends)> {
        (rounds.len <= state.band.latest.len()).then_some(())?;
        let j = Self::SIGN * i64::from(cell[INNER].convert::<i32>()?);
        let first = i64::from(rounds.first.convert::<i32>()?);
        let last = first + i64::from(rounds.len.convert::<i32>()?) - 1;
        // A layer that is filled again may read other values.
        if j <= state.j || (0..N).any(|outer| outer != INNER && cell[outer] != state.layer[outer]) {
            state.layer = cell;
            state.layers_begun += 1;
            // Ranges that keep growing would otherwise be checked in every layer.
            state.is_checking = state.band.is_short && state.layers_begun.is_power_of_two();
            state.band.is_short &= !state.is_checking;
            state.queue.restart();
        }
        state.is_checking &= !state.band.is_refuted;
        state.j = j;
        Some((j, if RISES { [first, last] } else { [-last, -first] }))
    }

    /// The sum of the parts, or `None` if it is the infinity that loses to all.
    #[inline(always)]
    fn finite_sum<const PARTS: usize>(parts: [T; PARTS]) -> Outcome<Option<T>> {
        let is_lost = |part: T| INFINITE && part == Self::WORST && part.is_reserved();
        let sum = sum_of_parts(parts.map(|part| if is_lost(part) { T::ZERO } else { part }), 2)?;
        Ok((!parts.into_iter().any(is_lost)).then_some(sum))
    }

    pub fn release(&self, call: &Call) {
        let State { band, queue, .. } = &mut *self.0.borrow_mut();
        call.release(&mut band.ends);
        call.release(&mut band.latest);
        call.release(&mut queue.contenders);
    }
}

impl<T: Int, const N: usize> State<T, N> {
    /// The best finite candidate. A layer that is being checked is left to the plain loop.
    #[inline(never)]
    fn best<const LEAST: bool>(
        &mut self,
        j: i64,
        ends: Ends,
        parts: impl Fn(i64) -> Outcome<Option<T>>,
        rest: impl Fn(i64, i64) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        if self.is_checking {
            return self.band.extend::<LEAST>(j, ends, rest).and(Err(Stop::Declined));
        }
        self.queue.best::<LEAST>(&mut self.band, j, ends, parts, rest)
    }
}

impl<T: Int> Band<T> {
    /// Checks the rounds of the next `j`. If they do not follow on from the band, a new one starts with them.
    #[inline(always)]
    fn extend<const LEAST: bool>(
        &mut self,
        j: i64,
        [first, last]: Ends,
        rest: impl Fn(i64, i64) -> Outcome<T>,
    ) -> Outcome<()> {
        let shared = match self.ends.last() {
            Some(before) if j == self.end() && before[0] <= first && before[1] <= last => before[1],
            _ => {
                self.ends.clear();
                self.start = j;
                i64::MIN
            }
        };
        self.is_refuted = true;
        let ring = &mut self.latest[..];
        let (mask, mut earlier) = (ring.len().checked_sub(1).ok_or(Stop::Declined)?, T::ZERO);
        for k in first..last + 1 {
            let now = rest(k, j)?;
            let gain = difference(now, core::mem::replace(&mut ring[k as usize & mask], now));
            if beats::<T, LEAST>(earlier, gain) && first < k && k <= shared {
                return Err(Stop::Declined);
            }
            earlier = gain;
        }
        self.is_refuted = false;
        self.ends.push([first, last]);
        Ok(())
    }

    fn end(&self) -> i64 {
        self.start + self.ends.len() as i64
    }
}

impl<T: Int> Contender<T> {
    #[inline(always)]
    fn value(self, j: i64, rest: &impl Fn(i64, i64) -> Outcome<T>) -> Outcome<T> {
        Ok(self.parts.wrapped_plus(rest(self.round, j)?))
    }
}

impl<T: Int> Queue<T> {
    fn restart(&mut self) {
        self.contenders.clear();
        (self.first, self.next, self.leader) = (i64::MIN, i64::MIN, 0);
    }

    /// Takes in the rounds that are new, and gives the best finite candidate.
    #[inline(always)]
    fn best<const LEAST: bool>(
        &mut self,
        band: &mut Band<T>,
        j: i64,
        [first, last]: Ends,
        parts: impl Fn(i64) -> Outcome<Option<T>>,
        rest: impl Fn(i64, i64) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        let checked = usize::try_from(j - band.start).ok().and_then(|place| band.ends.get(place).copied());
        let Some(checked) = checked.filter(|checked| checked[0] <= first && last <= checked[1]) else {
            band.is_short = true;
            return Err(Stop::Declined);
        };
        if self.first == i64::MIN {
            self.first = first;
        }
        // The queue drops a round only as it leaves the band.
        if first != self.first.max(checked[0]) || last + 1 < self.next {
            return Err(Stop::Declined);
        }
        for round in self.next.max(first)..last + 1 {
            if let Some(parts) = parts(round)? {
                self.enter::<LEAST>(band, Contender { round, parts, from: j }, &rest)?;
            }
            self.next = round + 1;
        }
        while self.contenders.get(self.leader + 1).is_some_and(|second| second.from <= j) {
            self.leader += 1;
        }
        match self.contenders.get(self.leader) {
            Some(leader) if leader.round >= first => leader.value(j, &rest).map(Some),
            _ => Ok(None),
        }
    }

    /// No two contenders take over at the same `j`, so they fit the room that was reserved.
    #[inline(always)]
    fn enter<const LEAST: bool>(
        &mut self,
        band: &Band<T>,
        new: Contender<T>,
        rest: &impl Fn(i64, i64) -> Outcome<T>,
    ) -> Outcome<()> {
        while let Some(&old) = self.contenders[self.leader..].last() {
            // A takeover is usually near, so the steps double until one overshoots, and then halve.
            let start = old.from.max(new.from);
            let (mut behind, mut ahead, mut step) = (start - 1, band.end(), 1);
            while behind + 1 < ahead {
                let j = behind + step.min((ahead - behind) >> 1);
                let has_left = old.round < band.ends[(j - band.start) as usize][0];
                if !has_left && beats::<T, LEAST>(old.value(j, rest)?, new.value(j, rest)?) {
                    (behind, step) = (j, j - start + 1);
                } else {
                    ahead = j;
                }
            }
            if ahead > start {
                if ahead < band.end() {
                    self.contenders.push(Contender { from: ahead, ..new });
                }
                return Ok(());
            }
            self.contenders.pop();
        }
        self.contenders.push(new);
        Ok(())
    }
}
