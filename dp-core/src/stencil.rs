//! The scalar fill of a stencil's interior: whole rows as slices, with no range to test.

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::tabulated::Store;
use core::ops::Range;

/// The part of a table that one run of a fill goes over, counted in the order of the fill.
pub struct Stretch {
    /// The rounds of the outermost loop.
    pub rows: Range<usize>,
    /// The columns that a stencil must fill, and the first of them that will be read.
    pub width: usize,
    pub first_kept: usize,
}

impl Stretch {
    pub const WHOLE: Self = Self { rows: 0..usize::MAX, width: usize::MAX, first_kept: 0 };
}

/// The rows of a store other than the one being filled.
pub struct OtherRows<'s, S> {
    before: &'s [S],
    after: &'s [S],
    /// The slot at which `after` starts.
    resumes: usize,
}

impl<'s, S> OtherRows<'s, S> {
    /// The cells from `slot` on.
    #[inline(always)]
    #[must_use]
    pub fn from(&self, slot: usize) -> &'s [S] {
        if slot < self.before.len() { &self.before[slot..] } else { &self.after[slot - self.resumes..] }
    }
}

impl<A: Arithmetic, const FROM_ZERO: u8, const ROLLED: u8> Store<A, 2, FROM_ZERO, 0, ROLLED> {
    /// The first slot of the row at a position that is known to be in range.
    #[inline(always)]
    #[must_use]
    pub fn row_start(&self, position: usize) -> usize {
        self.layout.plane(position).start
    }

    /// The row at a position, and all others.
    #[inline(always)]
    pub fn split(&mut self, position: usize) -> (&mut [A::Slot], OtherRows<'_, A::Slot>) {
        let Range { start, end } = self.layout.plane(position);
        let (before, rest) = self.cells.split_at_mut(start);
        let (row, after) = rest.split_at_mut(end - start);
        (row, OtherRows { before, after, resumes: end })
    }
}

#[inline(always)]
pub fn load<A: Arithmetic>(_arithmetic: A, slot: &A::Slot) -> Outcome<A::Cell> {
    match A::from_slot(slot) {
        Some(value) => Ok(value),
        None => Err(Stop::Declined),
    }
}

#[inline(always)]
pub fn slot<A: Arithmetic>(_arithmetic: A, value: A::Cell) -> A::Slot {
    A::to_slot(value)
}
