//! `t.table()` as the last use of a table, which then needs no copy.

use super::table::Table;
use crate::arithmetic::Arithmetic;
use crate::fault::Outcome;
use crate::storage::{Bounds, Call, Layout, Store};
use core::mem::{replace, take};

impl<T, A: Arithmetic<Cell = T, Slot = T>, const N: usize, const FROM_ZERO: u8, const JAGGED: u8>
    Store<A, N, FROM_ZERO, JAGGED, 0>
{
    pub fn take_table(&mut self, call: &Call) -> Outcome<Table<T, N>> {
        self.check_every_cell(call)?;
        for hull in (0..N).map(|dimension| self.layout.hull(dimension)).filter(|hull| hull.len > 0) {
            Bounds::new::<i64>(hull.first, hull.at(hull.len - 1), true)?;
        }
        let (layout, cells) = (replace(&mut self.layout, Layout::empty()), take(&mut self.cells));
        Ok(Table { layout, cells, infinity_name: A::infinity_name })
    }
}
