//! The way back from a cell: depth first, and from left to right.

use super::{Cell, Oracle, Place, Source};
use std::collections::HashSet;

/// A cell that is reached twice gives its labels twice, so their number can double at each step.
const LONGEST_TRACE: usize = 20_000;

impl Oracle<'_> {
    fn sources_of(&mut self, place: Place) -> Option<impl Iterator<Item = Source>> {
        let Cell::Ended { sources, value } = self.cells.get(&place)? else { return None };
        // The language leaves the way to a dead cell open.
        self.allowed.is_endless |= self.is_dead(value.as_ref(), place);
        Some(sources.iter().rev().copied())
    }

    /// A cell, then those of its table that its value came from, each once.
    pub(super) fn path(&mut self, start: Place) -> Option<Vec<Place>> {
        self.cell(start)?;
        let (mut path, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![Source::Cell(start)]);
        while let Some(source) = pending.pop() {
            if let Source::Cell(place) = source
                && seen.insert(place)
                && let Some(sources) = self.sources_of(place)
            {
                path.extend((place.table == start.table).then_some(place));
                pending.extend(sources);
            }
        }
        Some(path)
    }

    pub(super) fn picks(&mut self, start: Place) -> Option<Vec<String>> {
        self.cell(start)?;
        let (mut labels, mut pending) = (Vec::new(), vec![Source::Cell(start)]);
        for _ in 0..LONGEST_TRACE {
            match pending.pop() {
                Some(Source::Cell(place)) => pending.extend(self.sources_of(place).into_iter().flatten()),
                Some(Source::Label(number, index)) => labels.push(format!("({number}, {index})")),
                None => return Some(labels),
            }
        }
        self.allowed.is_endless = true;
        None
    }
}
