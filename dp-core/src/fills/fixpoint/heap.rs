//! A binary heap within the memory limit, for values that are only `PartialOrd`.
//!
//! The order in which equal values leave it decides between equal paths. `BinaryHeap` promises no such order.

use super::cells::NodeId;
use super::graph::fetch;
use crate::fault::Outcome;
use crate::storage::Call;
use alloc::vec::Vec;

/// The least value is on top if it `FALLS`, and otherwise the greatest.
pub(super) struct Heap<T, const FALLS: bool> {
    pub entries: Vec<(T, NodeId)>,
}

impl<T: Clone + PartialOrd, const FALLS: bool> Heap<T, FALLS> {
    #[inline(always)]
    fn precedes(a: &(T, NodeId), b: &(T, NodeId)) -> bool {
        if FALLS { a.0 < b.0 } else { a.0 > b.0 }
    }

    #[inline(always)]
    pub fn push(&mut self, call: &Call, entry: (T, NodeId)) -> Outcome<()> {
        call.push(&mut self.entries, entry.clone())?;
        self.lift(self.entries.len() - 1, entry);
        Ok(())
    }

    /// Puts `entry` at `hole`, or as far above it as it belongs.
    #[inline(always)]
    fn lift(&mut self, mut hole: usize, entry: (T, NodeId)) {
        let entries = &mut self.entries[..];
        while hole > 0 && Self::precedes(&entry, &entries[(hole - 1) / 2]) {
            entries[hole] = entries[(hole - 1) / 2].clone();
            hole = (hole - 1) / 2;
        }
        entries[hole] = entry;
    }

    #[inline(always)]
    pub fn top(&self) -> Option<NodeId> {
        self.entries.first().map(|entry| entry.1)
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        let Some(last) = self.entries.pop().filter(|_| !self.entries.is_empty()) else { return };
        let entries = &mut self.entries[..];
        // The last entry belongs near the bottom, so the hole goes all the way down without a branch on the values.
        let mut hole = 0;
        while let Some([left, right]) = entries.get(2 * hole + 1..2 * hole + 3) {
            [7, 11, 14].into_iter().for_each(|descendant| fetch(entries, 8 * hole + descendant));
            let child = 2 * hole + 1 + usize::from(Self::precedes(right, left));
            entries[hole] = entries[child].clone();
            hole = child;
        }
        if 2 * hole + 2 == entries.len() {
            entries.swap(hole, 2 * hole + 1);
            hole = 2 * hole + 1;
        }
        self.lift(hole, last);
    }
}
