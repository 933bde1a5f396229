//! A transposed copy of a 2-D table, kept while it is filled, so that a reducer finds a column as a slice.

use super::Segment;
use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::storage::{Call, Run, Store};

/// A smaller table's columns are too short to repay the copy.
const FEWEST_ROWS: usize = 32;

const TILE_ROWS: usize = 16;

impl<A: Arithmetic, const FROM_ZERO: u8, const JAGGED: u8> Store<A, 2, FROM_ZERO, JAGGED, 0> {
    /// Starts an empty copy, if the memory limit has ample room and no column has a gap.
    pub fn start_transposed(&mut self, call: &Call) {
        if self.try_transposed(call).is_err() {
            self.drop_transposed(call);
        }
    }

    fn try_transposed(&mut self, call: &Call) -> Outcome<()> {
        let (rows, all_columns) = (self.layout.hull(0), self.layout.hull(1));
        let bytes = all_columns.len.saturating_mul(size_of::<(Run, usize)>());
        if rows.len < FEWEST_ROWS || bytes.saturating_add(size_of_val(&self.cells[..])) > call.spare() / 2 {
            return Err(Stop::Declined);
        }
        self.transposed.columns = call.filled(all_columns.len, || (Run::default(), 0))?;
        for row in (0..rows.len).map(|position| rows.at(position)) {
            let run = self.layout.run(1, [row, 0]);
            let first = all_columns.position(run.first).unwrap_or(0);
            for (column, _) in &mut self.transposed.columns[first..][..run.len] {
                match column.len {
                    0 => column.first = row,
                    len if column.at(len) != row => return Err(Stop::Declined),
                    _ => {}
                }
                column.len += 1;
            }
        }
        let mut slots = 0;
        for (column, start) in &mut self.transposed.columns {
            (*start, slots) = (slots, slots + column.len);
        }
        self.transposed.slots = call.filled(slots, || A::BLANK)?;
        Ok(())
    }

    pub fn drop_transposed(&mut self, call: &Call) {
        call.release(&mut self.transposed.columns);
        call.release(&mut self.transposed.slots);
    }

    #[inline(always)]
    fn column(&self, coordinate: i128) -> Option<(Run, usize)> {
        self.transposed.columns.get(self.layout.hull(1).position(coordinate)?).copied()
    }

    /// How many rows from `round` on to fill together, and the columns that any of them has.
    pub fn tile_rows(&self, round: usize, down: bool) -> (usize, Run) {
        let rows = self.layout.hull(0);
        let run = |round: usize| self.layout.run(1, [rows.at(if down { rows.len - 1 - round } else { round }), 0]);
        let (height, first) = (TILE_ROWS.min(rows.len - round), run(round));
        let columns = (round + 1..round + height).map(run).fold(first, Run::union);
        // Rows that lie far apart would have the fill look for cells that are not there.
        if columns.len / 2 <= first.len + TILE_ROWS { (height, columns) } else { (1, first) }
    }

    /// Copies the cell that has just been put into `slot`.
    #[inline(always)]
    pub fn transpose(&mut self, slot: usize, [row, column]: [i128; 2]) {
        if let Some((rows, start)) = self.column(column) {
            self.transposed.slots[start + row.wrapping_sub(rows.first) as usize] = self.cells[slot].clone();
            self.transposed.has_small_cells &= A::is_small(&self.cells[slot]);
        }
    }

    /// Declines unless [`Sums`](super::Sums) may add any cell of the copy unchecked.
    #[inline(always)]
    pub fn all_small(&self) -> Outcome<()> {
        if self.transposed.has_small_cells { Ok(()) } else { Err(Stop::Declined) }
    }

    /// As [`Self::along_row`], for a read that moves along the first dimension, in [`Self::transposed_slots`].
    #[inline(always)]
    pub fn along_column(&self, segment: &mut Segment, [row, column]: [i128; 2], rises: bool) -> Outcome<usize> {
        let Some(column) = self.column(column) else { return Err(Stop::Declined) };
        segment.slot(column, row, rises)
    }

    #[inline(always)]
    pub fn transposed_slots(&self) -> &[A::Slot] {
        &self.transposed.slots
    }
}

impl<A: Arithmetic, const FROM_ZERO: u8, const JAGGED: u8> Store<A, 2, FROM_ZERO, JAGGED, 0> {
    /// Starts the copy late, when so many rows have been `filled`, upwards or `down`.
    #[cold]
    pub fn start_transposed_after(&mut self, call: &Call, filled: usize, down: bool) {
        self.start_transposed(call);
        let rows = self.layout.hull(0);
        for row in (0..filled).map(|round| rows.at(if down { rows.len - 1 - round } else { round })) {
            let columns = self.layout.run(1, [row, 0]);
            for cell in (0..columns.len).map(|position| [row, columns.at(position)]) {
                self.slot(cell).into_iter().for_each(|slot| self.transpose(slot, cell));
            }
        }
    }
}
