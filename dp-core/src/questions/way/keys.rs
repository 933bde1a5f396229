//! Numbers the cells that a way meets.
//!
//! Most reads are of candidates that lose. So a read only notes its key, and the search for its number waits until the
//! rule has ended and the read is still on the trail. Where the rule before made the same read, there is no search.

use crate::fault::Outcome;
use crate::storage::{Call, Interner, Visit};
use alloc::vec::Vec;
use core::cell::RefCell;
use core::hash::Hash;

/// A rule may read the same few cells without end, so its reads after this many are numbered at once.
const MOST_RECENT: usize = 256;

/// The keys that one way has met.
struct Met<K> {
    /// Those that the running rule has read, and after them those of earlier rules, each with its lasting number once
    /// that is known. On the rule's trail, the numbers of `kept` follow the places here.
    recent: Vec<(K, Option<usize>)>,
    reads: usize,
    kept: Interner<K, ()>,
}

impl<K> Default for Met<K> {
    fn default() -> Self {
        Self { recent: Vec::new(), reads: 0, kept: Interner::default() }
    }
}

/// The keys of one table's cells.
pub struct Keys<K> {
    pub(super) table: usize,
    met: RefCell<Met<K>>,
    /// Those of the ways that are waiting, because a rule on them has asked for a way of its own.
    waiting: RefCell<Vec<Met<K>>>,
}

impl<K: Hash + Eq + Clone> Keys<K> {
    pub fn new(table: usize) -> Self {
        Self { table, met: RefCell::default(), waiting: RefCell::default() }
    }

    /// The visit to a cell, if it is in range. Its number holds until the rule ends.
    #[inline(always)]
    pub fn visit(&self, call: &Call, key: Option<K>) -> Outcome<Option<Visit>> {
        let (Some(key), Met { recent, reads, kept }) = (key, &mut *self.met.borrow_mut()) else { return Ok(None) };
        let mut number = *reads;
        match recent.get_mut(number) {
            Some((earlier, Some(lasting))) if *earlier == key => number = MOST_RECENT + *lasting,
            Some(place) => *place = (key, None),
            None if number < MOST_RECENT => call.push(recent, (key, None))?,
            None => number = MOST_RECENT + Self::number(kept, call, key)?,
        }
        *reads += 1;
        Ok(Some(Visit { table: self.table, number }))
    }

    #[inline(never)]
    fn number(kept: &mut Interner<K, ()>, call: &Call, key: K) -> Outcome<usize> {
        kept.intern(call, key, ())
    }

    /// The key that has this lasting number.
    pub fn key(&self, number: usize) -> K {
        self.met.borrow().kept.entries[number].0.clone()
    }
}

/// [`Keys`] of any type.
pub trait AnyKeys {
    fn begin_way(&self, call: &Call) -> Outcome<()>;
    /// The lasting number of a recent visit.
    fn keep(&self, call: &Call, number: usize) -> Outcome<usize>;
    fn forget_recent(&self);
    fn end_way(&self, call: &Call);
}

impl<K: Hash + Eq + Clone> AnyKeys for Keys<K> {
    fn begin_way(&self, call: &Call) -> Outcome<()> {
        let waiting = &mut *self.waiting.borrow_mut();
        call.push(waiting, Met::default())?;
        let last = waiting.len() - 1;
        waiting[last] = self.met.take();
        Ok(())
    }

    fn keep(&self, call: &Call, number: usize) -> Outcome<usize> {
        let Met { recent, kept, .. } = &mut *self.met.borrow_mut();
        let (key, lasting) = &mut recent[number];
        Ok(*lasting.insert(Self::number(kept, call, key.clone())?))
    }

    fn forget_recent(&self) {
        self.met.borrow_mut().reads = 0;
    }

    fn end_way(&self, call: &Call) {
        let mut met = self.met.replace(self.waiting.borrow_mut().pop().unwrap_or_default());
        met.kept.release(call);
        call.release(&mut met.recent);
    }
}

/// A visit that the latest rule made, with its cell's lasting number, if the way passes through its table.
#[inline(always)]
pub(super) fn keep(
    call: &Call,
    keys: &[(usize, &dyn AnyKeys)],
    Visit { table, number }: Visit,
) -> Outcome<Option<Visit>> {
    let Some((_, keys)) = keys.iter().find(|(passed, _)| *passed == table) else { return Ok(None) };
    let number = number.checked_sub(MOST_RECENT).map_or_else(|| keys.keep(call, number), Ok)?;
    Ok(Some(Visit { table, number }))
}
