//! The questions about a whole table: its extremes, and a copy of it.

use super::table::Table;
use crate::arithmetic::{Arithmetic, Labelled};
use crate::fault::Outcome;
use crate::storage::{Call, DenseKey, Domain, Layout};
use alloc::vec::Vec;

impl<const N: usize> Domain<'_, N> {
    /// The first of the least or greatest cells, with its value.
    #[inline]
    pub fn extreme<const LEAST: bool, K: DenseKey<N>, T: PartialOrd>(
        &self,
        call: &Call,
        mut read: impl FnMut([i128; N]) -> Outcome<T>,
    ) -> Outcome<Option<(K, T)>> {
        let mut layout = Layout::new(call, self, None, usize::MAX)?;
        let mut best = Labelled::<K, T, LEAST>::start();
        let scanned = layout.each_choice(0..N - 1, [0; N], &mut |mut coordinates| {
            let run = layout.run(N - 1, coordinates);
            // The best of one row can stay in registers.
            let mut in_row = Labelled::<usize, T, LEAST>::start();
            for position in 0..run.len {
                coordinates[N - 1] = run.at(position);
                in_row.offer((position, read(coordinates)?))?;
            }
            let Some((position, value)) = in_row.winner() else { return Ok(()) };
            coordinates[N - 1] = run.at(position);
            best.offer((K::at(coordinates), value)).map(drop)
        });
        layout.release(call);
        scanned.map(|()| best.winner())
    }

    pub fn table<A: Arithmetic>(
        &self,
        call: &Call,
        _arithmetic: A,
        mut read: impl FnMut([i128; N]) -> Outcome<A::Cell>,
    ) -> Outcome<Table<A::Cell, N>> {
        let layout = Layout::new(call, self, None, usize::MAX)?;
        let mut cells = Vec::new();
        call.reserve(&mut cells, layout.slots())?;
        layout.each_cell(|coordinates| read(coordinates).map(|value| cells.push(value)))?;
        Table::new(self, layout, cells, A::infinity_name)
    }
}
