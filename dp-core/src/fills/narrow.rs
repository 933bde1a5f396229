//! The latest rows of a stencil with few columns, on the stack. Making a store would take a good part of its time.

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::fills::stencil::load;
use crate::storage::{Call, Domain, Ring, Run, Sentinel, Store};

/// The widest table that the wavefront never takes.
pub(crate) const MOST_COLUMNS: usize = crate::fills::wavefront::FEWEST_COLUMNS - 1;

/// A ring of rows. `ROWS` is a power of two.
pub struct Narrow<A: Arithmetic, const ROWS: usize> {
    arithmetic: A,
    /// Set only once the table is known to fit.
    slots: Option<[[A::Slot; MOST_COLUMNS]; ROWS]>,
}

impl<A: Arithmetic, const ROWS: usize> Narrow<A, ROWS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(arithmetic: A) -> Self {
        Self { arithmetic, slots: None }
    }

    /// The ranges, if the table fits. Declines where only a store could word the fault.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn runs(&self, call: &Call, domain: &Domain<2>) -> Option<[Run; 2]> {
        let fits = |[_, columns]: &[Run; 2]| {
            (1..=MOST_COLUMNS).contains(&columns.len) && columns.len * ROWS * size_of::<A::Slot>() <= call.limit
        };
        Run::counted(domain).filter(fits)
    }

    /// As [`Store::rows`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rows(&mut self) -> (&mut [A::Slot], Ring) {
        (
            self.slots.insert([const { [A::BLANK; MOST_COLUMNS] }; ROWS]).as_flattened_mut(),
            Ring { mask: ROWS - 1, pitch: MOST_COLUMNS },
        )
    }

    /// The table, once its fill has ended, or has given way to `store`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish<'s, S>(&'s self, domain: &Domain<2>, down: bool, store: Option<&'s S>) -> Finished<'s, A, S> {
        let slots = self.slots.as_ref().map_or(&[][..], |slots| slots.as_flattened());
        Finished { arithmetic: self.arithmetic, slots, rows: ROWS, runs: Run::of_each(domain), down, store }
    }
}

/// A table of which only the last rows are asked for.
pub struct Finished<'s, A: Arithmetic, S> {
    arithmetic: A,
    slots: &'s [A::Slot],
    rows: usize,
    runs: [Run; 2],
    down: bool,
    store: Option<&'s S>,
}

impl<A: Arithmetic, const FROM_ZERO: u8> Finished<'_, A, Store<A, 2, FROM_ZERO, 0, 1>> {
    /// As [`Store::read_finished`]. With `dyn`, a debug build compiles it once for all solvers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_finished(&self, call: &Call, cell: [i128; 2], sentinel: &dyn Sentinel<A, 2>) -> Outcome<A::Cell> {
        if let Some(store) = self.store {
            return store.read_finished(call, cell, &sentinel);
        }
        let [rows, columns] = self.runs;
        match (rows.position(cell[0]), columns.position(cell[1])) {
            (Some(row), Some(_)) if (if self.down { row } else { rows.len - 1 - row }) >= self.rows => {
                Err(Stop::Dropped)
            }
            (Some(row), Some(column)) => load(self.arithmetic, &self.slots[row % self.rows * MOST_COLUMNS + column]),
            _ => sentinel(cell),
        }
    }
}
