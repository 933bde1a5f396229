//! A row that a `for` reads at any column, found before the loop.

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::tabulated::Store;

pub struct Pinned<'s, S> {
    first: i128,
    len: usize,
    /// From the row's first on.
    slots: &'s [S],
}

impl<'s, S> Pinned<'s, S> {
    /// The row that `find` gives, or one with no cells.
    #[inline(always)]
    pub fn found(find: impl FnOnce() -> Outcome<Self>) -> Self {
        find().unwrap_or(Self { first: 0, len: 0, slots: &[] })
    }

    /// For a row that is known to start at 0, its slots with those that follow, and its length.
    #[inline(always)]
    pub(super) fn slots_onwards(self) -> (&'s [S], usize) {
        (self.slots, self.len)
    }

    #[inline(always)]
    #[must_use]
    pub fn get(&self, column: i128) -> Option<&'s S> {
        let position = column.wrapping_sub(self.first) as u128;
        if position < self.len.min(self.slots.len()) as u128 {
            return Some(&self.slots[position as usize]);
        }
        missed();
        None
    }
}

#[cold]
#[inline]
fn missed() {}

impl<A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>
    Store<A, N, FROM_ZERO, JAGGED, ROLLED>
{
    /// The row under all but the last of `coordinates`.
    #[inline(always)]
    pub fn pin(&self, coordinates: &[i128; N]) -> Outcome<Pinned<'_, A::Slot>> {
        let (run, start) = self.layout.row(Self::FORM, coordinates).ok_or(Stop::Declined)?;
        Ok(Pinned { first: run.first, len: run.len, slots: &self.cells[start..] })
    }
}
