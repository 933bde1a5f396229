//! The least or greatest cell of each column of a finished table, found row by row. A reducer that walked down one
//! column after another would miss the cache at every cell.

use crate::arithmetic::Arithmetic;
use crate::call::Call;
use crate::layout::Run;
use crate::number::Int;
use crate::tabulated::Store;
use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

/// Shorter columns stay in the cache.
const FEWEST_ROWS: usize = 32;

/// The rows that win their columns.
pub struct Winners<T> {
    runs: [Run; 2],
    /// For each column, the first of its best cells and that cell's position. Empty if they were not looked for.
    best: Vec<(T, usize)>,
}

impl<T: Int, A: Arithmetic<Slot = T>, const FROM_ZERO: u8> Store<A, 2, FROM_ZERO, 0, 0> {
    /// Finds none if a cell has faulted, or the memory limit has no ample room.
    pub fn winners<const LEAST: bool>(&self, call: &Call) -> Winners<T> {
        let runs @ [rows, columns] = [self.layout.hull(0), self.layout.hull(1)];
        let has_room = columns.len <= call.spare() / (16 * size_of::<(T, usize)>());
        let mut best = Vec::new();
        if rows.len >= FEWEST_ROWS && self.poison.is_empty() && has_room && call.reserve(&mut best, columns.len).is_ok()
        {
            best.extend(self.cells[..columns.len].iter().map(|&cell| (cell, 0)));
            for (position, row) in self.cells.chunks_exact(columns.len).enumerate() {
                for (best, &cell) in best.iter_mut().zip(row) {
                    if if LEAST { cell < best.0 } else { cell > best.0 } {
                        *best = (cell, position);
                    }
                }
            }
        }
        Winners { runs, best }
    }
}

impl<T> Winners<T> {
    /// The winning row of `column`, if it is known and the rows from `first` on are those of the whole table.
    #[inline]
    fn row<K: Int>(&self, first: K, last: Option<i128>, column: i128) -> Option<K> {
        let [rows, columns] = self.runs;
        let &(_, position) = self.best.get(columns.position(column)?)?;
        (first.convert() == Some(rows.first) && last? == rows.at(rows.len - 1)).then(|| K::truncate(rows.at(position)))
    }

    /// The rounds of a reducer down `column` that can matter.
    #[inline]
    pub fn exclusive<K: Int>(&self, rows: Range<K>, column: i128) -> Range<K> {
        let last = rows.end.convert::<i128>().and_then(|end| end.checked_sub(1));
        self.row(rows.start, last, column).map_or(rows, |row| row..row.wrapped_plus(K::ONE))
    }

    #[inline]
    pub fn inclusive<K: Int>(&self, rows: RangeInclusive<K>, column: i128) -> RangeInclusive<K> {
        self.row(*rows.start(), rows.end().convert(), column).map_or(rows, |row| row..=row)
    }
}
