//! A memoised table with a hashed key.

use super::{Job, Memo, MemoTable, MemoTables, Reading, Rules, State};
use crate::fault::{Outcome, Stop};
use crate::storage::Interner;
use alloc::string::String;
use core::hash::Hash;

/// The cells that have been read, by key.
pub struct Hashed<K, T> {
    cells: Interner<K, State<T>>,
    /// The slot after that of the latest cell found done.
    expected: usize,
    name: fn(&K) -> String,
}

impl<K: Hash + Eq + Clone, T: Clone> Hashed<K, T> {
    pub fn new(name: fn(&K) -> String) -> Self {
        Self { cells: Interner::default(), expected: 0, name }
    }

    #[inline]
    pub fn key(&self, slot: usize) -> K {
        self.cells.entries[slot].0.clone()
    }

    #[inline]
    pub fn finish(&mut self, slot: usize, value: T) {
        self.cells.entries[slot].1 = State::Done(value);
    }
}

impl<K, T> MemoTable for Hashed<K, T> {
    fn cell_name(&self, slot: usize) -> String {
        (self.name)(&self.cells.entries[slot].0)
    }

    fn cell_type(&self) -> &'static str {
        core::any::type_name::<T>()
    }

    fn canonical(&self, slot: usize) -> usize {
        slot
    }

    fn abandon(&mut self, slot: usize, failed: bool) {
        self.cells.entries[slot].1 = if failed { State::Failed } else { State::Unasked };
    }
}

impl<'c, S: MemoTables> Memo<'c, S> {
    /// Reads a cell in range of the hashed table at position `table`, which `select` finds.
    #[inline(always)]
    pub fn read_hashed<K: Hash + Eq + Clone, T: Clone>(
        &mut self,
        reading: Reading<'_, Self>,
        table: usize,
        select: impl Fn(&mut S) -> &mut Hashed<K, T>,
        key: K,
    ) -> Outcome<T> {
        // Slots follow the order of first reads, so a loop that goes over the same cells again needs no search.
        let Hashed { cells, expected, .. } = select(&mut self.tables);
        if let Some((known, State::Done(value))) = cells.entries.get(*expected)
            && *known == key
        {
            *expected += 1;
            return Ok(value.clone());
        }
        let Reading::Recursive(rules) = reading else { return Err(Stop::Declined) };
        self.search_hashed(rules, table, select, key)
    }

    #[inline]
    fn search_hashed<K: Hash + Eq + Clone, T: Clone>(
        &mut self,
        rules: Rules<'_, Self>,
        table: usize,
        select: impl Fn(&mut S) -> &mut Hashed<K, T>,
        key: K,
    ) -> Outcome<T> {
        let Hashed { cells, expected, .. } = select(&mut self.tables);
        let slot = cells.intern(self.call, key, State::Unasked)?;
        if let State::Done(value) = &cells.entries[slot].1 {
            *expected = slot + 1;
            return Ok(value.clone());
        }
        let mark = cells.entries[slot].1.mark();
        if self.is_due(Job { table, slot }, mark)? {
            select(&mut self.tables).cells.entries[slot].1 = State::Active;
            self.demand(rules, Job { table, slot })?;
        }
        select(&mut self.tables).cells.entries[slot].1.value()
    }
}
