//! Cyclic systems, by applying every rule until nothing changes.

use super::{Cell, Oracle, Place};
use crate::program::Expression;

impl Oracle<'_> {
    /// Leaves the value of each cell in `settled`, for the reads that close a circle.
    pub(super) fn settle(&mut self, start: &Expression) {
        let mut places: Vec<Place> = (0..self.program.tables.len()).flat_map(|table| self.places(table)).collect();
        let start = self.leaf(start, Place::default());
        self.cells = places.iter().map(|&place| (place, Cell::Started)).collect();
        self.settled = places.iter().map(|&place| (place, start.clone())).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &place in &places {
                // A fault on the way to the fixpoint may be gone there.
                let Some(value) = self.apply_clauses(place).0 else { continue };
                has_changed |= self.settled.insert(place, Some(value.clone())) != Some(Some(value));
            }
            places.reverse();
        }
        // The answer now finds which cells are needed, and so which faults count.
        self.cells.clear();
        self.allowed.faults.clear();
    }
}
