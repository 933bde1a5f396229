//! `t.path(..)` and `t.picks(..)`: the cells and labels that a value came from.
//!
//! Nothing is recorded during the fill. Afterwards each cell on the way has its rule run once more with a [`Trail`],
//! so every fill breaks ties in the same way.

mod keys;
mod leader;
mod picks;

pub use keys::Keys;
pub use leader::Leader;

use crate::call::Call;
use crate::fault::Outcome;
use alloc::vec::Vec;
use core::hash::Hash;
use core::ops::Range;
use keys::AnyKeys;

/// A cell met on the way: its table, and the number that the table's [`Keys`] gave it.
#[derive(Clone, Copy)]
pub struct Visit {
    pub table: usize,
    pub number: usize,
}

#[derive(Clone)]
enum Step<L> {
    Read(Visit),
    Pick(L),
}

/// The reads and picks that flow into a value, left to right.
#[derive(Clone)]
pub struct Trail<L>(Vec<Step<L>>);

impl<L> Default for Trail<L> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// The part of a trail that belongs to a reducer's winner so far.
pub struct Winner(Range<usize>);

impl<L: Clone> Trail<L> {
    #[inline(always)]
    pub fn read(&mut self, visit: Option<Visit>) {
        if let Some(visit) = visit {
            self.0.push(Step::Read(visit));
        }
    }

    pub fn pick(&mut self, label: L) {
        self.0.push(Step::Pick(label));
    }

    pub fn labels(&self) -> impl Iterator<Item = &L> {
        self.0.iter().filter_map(|step| if let Step::Pick(label) = step { Some(label) } else { None })
    }

    #[must_use]
    pub fn mark(&self) -> usize {
        self.0.len()
    }

    /// Takes out the steps since `mark`, which flow into a variable.
    #[must_use]
    pub fn since(&mut self, mark: usize) -> Self {
        Self(self.0.split_off(mark))
    }

    /// Adds the steps that flowed into a variable.
    pub fn follow(&mut self, variable: &Self) {
        self.0.extend_from_slice(&variable.0);
    }

    #[must_use]
    pub fn contest(&self) -> Winner {
        Winner(self.mark()..self.mark())
    }

    /// Keeps the steps of the latest candidate in place of the winner's if it `wins`, and drops them otherwise.
    #[inline(always)]
    pub fn judge(&mut self, winner: &mut Winner, wins: bool) {
        if wins {
            self.0.drain(winner.0.clone());
            winner.0.end = self.0.len();
        }
        self.0.truncate(winner.0.end);
    }
}

/// Runs a cell's rule, and leaves its trail.
type Retrace<'r, L> = &'r mut dyn FnMut(&mut Trail<L>, Visit) -> Outcome<()>;

/// One search for the cells that a value came from.
pub struct Way<'c> {
    call: &'c Call,
    /// Those of each table that it may pass through.
    keys: Vec<&'c dyn AnyKeys>,
}

impl<'c> Way<'c> {
    /// A way through the tables of `keys`, whose numbers are its own until it is dropped.
    pub fn new(call: &'c Call, keys: &[&'c dyn AnyKeys]) -> Self {
        keys.iter().for_each(|keys| keys.begin_way());
        Self { call, keys: keys.to_vec() }
    }

    /// The cells of one table on the way from `root`, each once, as `index` names them.
    pub fn path<K: Hash + Eq + Clone, I>(
        &self,
        root: Option<Visit>,
        retrace: Retrace<()>,
        keys: &Keys<K>,
        index: impl Fn(K) -> I,
    ) -> Outcome<Vec<I>> {
        let (mut numbers, mut path) = (Vec::new(), Vec::new());
        let found = self.find_path(root, retrace, keys.table(), &mut numbers);
        let listed = found.and_then(|()| self.call.reserve(&mut path, numbers.len())).map(|()| {
            path.extend(numbers.iter().map(|&number| index(keys.key(number))));
            self.hand_over(path)
        });
        self.call.release(&mut numbers);
        listed
    }

    fn find_path(
        &self,
        root: Option<Visit>,
        retrace: Retrace<()>,
        table: usize,
        numbers: &mut Vec<usize>,
    ) -> Outcome<()> {
        let (mut trail, mut reached, mut pending) = (Trail::default(), Vec::new(), Vec::new());
        let mut search = || {
            let Some(root) = self.keep(root)? else { return Ok(()) };
            self.call.push(&mut pending, Step::Read(root))?;
            while let Some(step) = pending.pop() {
                if let Step::Read(visit) = step
                    && !core::mem::replace(self.entry(&mut reached, visit)?, true)
                {
                    if visit.table == table {
                        self.call.push(numbers, visit.number)?;
                    }
                    let start = pending.len();
                    self.retrace(visit, retrace, &mut trail, &mut pending)?;
                    pending[start..].reverse();
                }
            }
            Ok(())
        };
        let searched = search();
        reached.iter_mut().for_each(|reached| self.call.release(reached));
        self.call.release(&mut pending);
        searched
    }

    /// Runs a cell's rule, and appends its trail to `steps`, with lasting numbers.
    fn retrace<L>(
        &self,
        visit: Visit,
        retrace: Retrace<L>,
        trail: &mut Trail<L>,
        steps: &mut Vec<Step<L>>,
    ) -> Outcome<()> {
        retrace(trail, visit)?;
        for step in trail.0.drain(..) {
            let step = if let Step::Read(read) = step { self.keep(Some(read))?.map(Step::Read) } else { Some(step) };
            step.map_or(Ok(()), |step| self.call.push(steps, step))?;
        }
        self.keys.iter().for_each(|keys| keys.forget_recent());
        Ok(())
    }

    /// A visit with its cell's lasting number, if the way passes through its table.
    #[inline]
    fn keep(&self, visit: Option<Visit>) -> Outcome<Option<Visit>> {
        let Some(Visit { table, number }) = visit else { return Ok(None) };
        let Some(keys) = self.keys.iter().find(|keys| keys.table() == table) else { return Ok(None) };
        Ok(Some(Visit { table, number: keys.keep(self.call, number)? }))
    }

    /// A cell's place in lists by table and number, which grow to hold it.
    #[inline]
    fn entry<'e, E: Default>(&self, lists: &'e mut Vec<Vec<E>>, visit: Visit) -> Outcome<&'e mut E> {
        if lists.len() <= visit.table {
            lists.resize_with(visit.table + 1, Vec::new);
        }
        let list = &mut lists[visit.table];
        while list.len() <= visit.number {
            self.call.push(list, E::default())?;
        }
        Ok(&mut list[visit.number])
    }

    /// A result is the user's, and no longer counts against the limit.
    fn hand_over<I>(&self, result: Vec<I>) -> Vec<I> {
        self.call.refund(result.capacity() * size_of::<I>());
        result
    }
}

impl Drop for Way<'_> {
    fn drop(&mut self) {
        self.keys.iter().for_each(|keys| keys.end_way(self.call));
    }
}
