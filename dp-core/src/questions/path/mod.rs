//! `t.path(..)` and `t.picks(..)`: the cells and labels that a value came from.
//!
//! Nothing is recorded during the fill. Afterwards each cell on the way has its rule run once more with a [`Trail`],
//! so every fill breaks ties in the same way.

mod keys;
mod leader;
mod picks;

pub use keys::{AnyKeys, Keys};
pub use leader::Leader;

use crate::fault::Outcome;
use crate::storage::{Call, Scoped, Step, Trail, Visit};
use alloc::vec::Vec;
use core::hash::Hash;

/// Runs a cell's rule, and leaves its trail.
type Retrace<'r, L> = &'r mut dyn FnMut(&mut Trail<L>, Visit) -> Outcome<()>;

/// One search for the cells that a value came from.
pub struct Way<'c> {
    call: &'c Call,
    /// Those of each table that it may pass through.
    keys: &'c [&'c dyn AnyKeys],
}

impl<'c> Way<'c> {
    /// A way through the tables of `keys`, whose numbers are its own until it is dropped.
    pub fn new(call: &'c Call, keys: &'c [&'c dyn AnyKeys]) -> Outcome<Self> {
        let mut way = Self { call, keys: &[] };
        for begun in 0..keys.len() {
            keys[begun].begin_way(call)?;
            way.keys = &keys[..=begun];
        }
        Ok(way)
    }

    /// The cells of one table on the way from `root`, each once, as `index` names them.
    pub fn path<K: Hash + Eq + Clone, I>(
        &self,
        root: Option<Visit>,
        retrace: Retrace<()>,
        keys: &Keys<K>,
        index: impl Fn(K) -> I,
    ) -> Outcome<Vec<I>> {
        let (call, mut trail, mut path) = (self.call, Trail::new(self.call), Vec::new());
        let (mut numbers, mut pending) = (call.scoped(Vec::new()), call.scoped(Vec::new()));
        let mut reached = call.scoped(Vec::new());
        let Some(root) = self.keep(root)? else { return Ok(path) };
        call.push(&mut pending, Step::Read(root))?;
        while let Some(step) = pending.pop() {
            if let Step::Read(visit) = step
                && !core::mem::replace(self.entry(&mut reached, visit)?, true)
            {
                if visit.table == keys.table() {
                    call.push(&mut numbers, visit.number)?;
                }
                let start = pending.len();
                self.retrace(visit, retrace, &mut trail, &mut pending)?;
                pending[start..].reverse();
            }
        }
        drop((trail, reached, pending));
        call.reserve(&mut path, numbers.len())?;
        path.extend(numbers.iter().map(|&number| index(keys.key(number))));
        Ok(self.hand_over(path))
    }

    /// Runs a cell's rule, and appends its trail to `steps`, with lasting numbers.
    fn retrace<L: Clone>(
        &self,
        visit: Visit,
        retrace: Retrace<L>,
        trail: &mut Trail<L>,
        steps: &mut Vec<Step<L>>,
    ) -> Outcome<()> {
        retrace(trail, visit).and_then(|()| trail.check())?;
        for step in trail.steps.drain(..) {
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
    fn entry<'e, E: Default>(&self, lists: &'e mut Vec<Scoped<'c, E>>, visit: Visit) -> Outcome<&'e mut E> {
        while lists.len() <= visit.table {
            self.call.push(lists, self.call.scoped(Vec::new()))?;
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
