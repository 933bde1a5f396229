//! `t.table()` as the last use of a table, which then needs no copy.

use super::table::Table;
use crate::arithmetic::Arithmetic;
use crate::fault::Outcome;
use crate::storage::{Call, Domain, Layout, Store};
use core::mem::{replace, take};

impl<T, A: Arithmetic<Cell = T, Slot = T>, const N: usize, const FROM_ZERO: u8, const JAGGED: u8>
    Store<A, N, FROM_ZERO, JAGGED, 0>
{
    pub fn take_table(&mut self, call: &Call, domain: &Domain<N>) -> Outcome<Table<T, N>> {
        self.check_every_cell(call)?;
        let (layout, cells) = (replace(&mut self.layout, Layout::empty()), take(&mut self.cells));
        Table::new(domain, layout, cells, A::infinity_name)
    }
}
