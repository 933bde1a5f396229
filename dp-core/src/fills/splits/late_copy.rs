//! The transposed copy of a table of intervals, which is only made once Knuth's bounds have failed.

use crate::arithmetic::Arithmetic;
use crate::storage::call::Call;
use crate::storage::store::Store;

impl<A: Arithmetic, const FROM_ZERO: u8, const JAGGED: u8> Store<A, 2, FROM_ZERO, JAGGED, 0> {
    /// Starts the copy when so many rows have been `filled`, upwards or `down`.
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
