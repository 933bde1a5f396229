//! The least or greatest cell of each column of a finished table, found row by row. A reducer that walked down one
//! column after another would miss the cache at every cell. A narrow table that nothing else reads gives them up during
//! its fill, and rolls.

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::fills::narrow::MOST_COLUMNS;
use crate::number::Int;
use crate::storage::{Call, Domain, Run, Store, Window, beats};
use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

/// Shorter columns stay in the cache.
const FEWEST_ROWS: usize = 32;

/// The rows that win their columns.
pub struct Winners<T> {
    runs: [Run; 2],
    /// For each column, the first of its best cells and that cell's position. Empty if they were not looked for.
    best: Vec<(T, usize)>,
    /// In a table that has rolled, the position of the row that wins them all.
    only_row: Option<usize>,
}

/// More planes than any table has.
const ALL_PLANES: usize = 1 << (usize::BITS - 1);

/// A ring of `planes` rows, unless the table is wide enough for the wavefront, which takes no extremes of columns.
pub fn window_if_narrow(domain: &Domain<2>, planes: usize, down: bool) -> Option<Window> {
    let rolls = Run::counted(domain)
        .is_some_and(|[rows, columns]| rows.len >= FEWEST_ROWS && (1..=MOST_COLUMNS).contains(&columns.len));
    Some(Window { dimension: 0, planes: if rolls { planes } else { ALL_PLANES }, down })
}

impl<T: Int, A: Arithmetic<Slot = T>, const FROM_ZERO: u8, const ROLLED: u8> Store<A, 2, FROM_ZERO, 0, ROLLED> {
    #[inline(always)]
    fn ring(&self) -> Option<Window> {
        self.window.filter(|window| window.planes != ALL_PLANES)
    }

    /// If the table rolls, takes the row just filled into `saved`, and each column's first fault into `saved_poison`.
    #[inline(always)]
    pub fn fold_columns<const LEAST: bool>(&mut self, call: &Call, position: usize) -> Outcome<()> {
        if self.ring().is_none() {
            return Ok(());
        }
        let slots = self.layout.plane(position);
        if self.saved.is_empty() {
            self.saved = call.filled(slots.len(), || if LEAST { T::GREATEST } else { T::LEAST })?;
        }
        for (best, &cell) in self.saved.iter_mut().zip(&self.cells[slots]) {
            if beats::<LEAST, T>(&cell, best) {
                *best = cell;
            }
        }
        if self.poison.is_empty() { Ok(()) } else { self.fold_faults(call, position) }
    }

    #[cold]
    fn fold_faults(&mut self, call: &Call, position: usize) -> Outcome<()> {
        for (column, poison) in self.poison[self.layout.plane(position)].iter().enumerate() {
            if let Some(poison) = poison.filter(|_| self.saved_poison.iter().all(|&(other, _)| other != column)) {
                self.spread(call, poison, [self.layout.hull(0).at(position), self.layout.hull(1).at(column)]);
                call.push(&mut self.saved_poison, (column, call.keep(&mut 1)))?;
            }
        }
        Ok(())
    }

    /// A table that has rolled gets its extremes as its last row. Of another, none are found if a cell has faulted, or
    /// the memory limit has no ample room.
    pub fn winners<const LEAST: bool>(&mut self, call: &Call) -> Winners<T> {
        let runs @ [rows, columns] = [self.layout.hull(0), self.layout.hull(1)];
        if let Some(window) = self.ring() {
            let last = if window.down { 0 } else { rows.len - 1 };
            let slots = self.layout.plane(last);
            self.cells[slots.clone()].copy_from_slice(&self.saved);
            for (column, poison) in self.saved_poison.drain(..) {
                self.poison[slots.start + column] = Some(poison);
            }
            return Winners { runs, best: Vec::new(), only_row: Some(last) };
        }
        let (mut best, bytes) = (Vec::new(), columns.len.saturating_mul(size_of::<(T, usize)>()));
        let pays = rows.len >= FEWEST_ROWS && self.poison.is_empty();
        if pays && call.grant(bytes) && call.reserve(&mut best, columns.len).is_ok() {
            best.extend(self.cells[..columns.len].iter().map(|&cell| (cell, 0)));
            for (position, row) in self.cells.chunks_exact(columns.len).enumerate() {
                for (best, &cell) in best.iter_mut().zip(row) {
                    if beats::<LEAST, T>(&cell, &best.0) {
                        *best = (cell, position);
                    }
                }
            }
        }
        Winners { runs, best, only_row: None }
    }
}

impl<T> Winners<T> {
    /// The winning row of `column`, if it is known and the rows from `first` on are those of the whole table.
    #[inline]
    fn row<K: Int>(&self, first: K, last: Option<i128>, column: i128) -> Outcome<Option<K>> {
        let [rows, columns] = self.runs;
        let Some(column) = columns.position(column) else { return Ok(None) };
        if first.convert() != Some(rows.first) || last != Some(rows.at(rows.len.wrapping_sub(1))) {
            return self.only_row.map_or(Ok(None), |_| Err(Stop::Dropped));
        }
        let position = self.only_row.or_else(|| Some(self.best.get(column)?.1));
        Ok(position.map(|position| K::truncate(rows.at(position))))
    }

    /// The rounds of a reducer down `column` that can matter.
    #[inline]
    pub fn exclusive<K: Int>(&self, rows: Range<K>, column: i128) -> Outcome<Range<K>> {
        let last = rows.end.convert::<i128>().and_then(|end| end.checked_sub(1));
        Ok(self.row(rows.start, last, column)?.map_or(rows, |row| row..row.wrapped_plus(K::ONE)))
    }

    #[inline]
    pub fn inclusive<K: Int>(&self, rows: RangeInclusive<K>, column: i128) -> Outcome<RangeInclusive<K>> {
        Ok(self.row(*rows.start(), rows.end().convert(), column)?.map_or(rows, |row| row..=row))
    }
}
