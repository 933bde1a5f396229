//! One column of a table that rolls, kept for an answer that reads down it.

use crate::arithmetic::Arithmetic;
use crate::fault::Outcome;
use crate::storage::{Call, Column, Store};

impl<A: Arithmetic, const FROM_ZERO: u8> Store<A, 2, FROM_ZERO, 0, 1> {
    /// Makes room for the column that lies `distance` from the first one, or from the last.
    pub fn keep_column(&mut self, call: &Call, from_last: bool, distance: usize) -> Outcome<()> {
        let columns = self.layout.hull(1);
        if distance < columns.len {
            self.column.coordinate = columns.at(if from_last { columns.len - 1 - distance } else { distance });
            self.column.cells = call.filled(self.layout.hull(0).len, || A::BLANK)?;
        }
        Ok(())
    }

    /// Takes the column's cell from the row just filled.
    #[inline]
    pub fn save_column(&mut self, call: &Call, position: usize) -> Outcome<()> {
        let slot = self.slot([self.layout.hull(0).at(position), self.column.coordinate]);
        let Column { cells, poison, .. } = &mut self.column;
        let Some((slot, cell)) = slot.zip(cells.get_mut(position)) else { return Ok(()) };
        cell.clone_from(&self.cells[slot]);
        if let Some(&fault) = self.poison.get(slot) {
            if poison.is_empty() {
                *poison = call.filled(cells.len(), || None)?;
            }
            poison[position] = fault;
        }
        Ok(())
    }

    /// The cell, if it lies in the column.
    #[inline]
    pub fn read_column(&self, call: &Call, coordinates: [i128; 2]) -> Option<Outcome<A::Cell>> {
        let position =
            self.layout.hull(0).position(coordinates[0]).filter(|_| coordinates[1] == self.column.coordinate)?;
        match self.column.poison.get(position) {
            Some(&Some(poison)) => Some(Err(self.spread(call, poison, coordinates))),
            _ => self.column.cells.get(position).map(A::from_slot),
        }
    }
}
