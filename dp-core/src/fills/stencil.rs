//! The scalar fill of a stencil: rows as slices, with no range to test away from the edges.

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::storage::{Ring, Store};
use core::ops::Range;

/// Cuts some rounds of a row of `len` cells into segments. `fill` is told whether one lies at an edge, its first round
/// and its length. An edge goes cell by cell, in a loop of its own for each margin, so that the optimiser can settle
/// which reads are out of range.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn in_segments<const BEFORE: usize, const AFTER: usize>(
    has_interior: bool,
    len: usize,
    rounds: &Range<usize>,
    mut fill: impl FnMut(bool, usize, usize) -> Outcome<()>,
) -> Outcome<()> {
    let (mut round, end) = (rounds.start, len.saturating_sub(AFTER).min(rounds.end));
    let first = round.max(BEFORE);
    if has_interior && end > first {
        while round < BEFORE {
            fill(true, round, 1)?;
            round += 1;
        }
        fill(false, first, end - first)?;
        if const { AFTER == 0 } {
            return Ok(());
        }
        round = end;
    }
    while round < rounds.end {
        fill(true, round, 1)?;
        round += 1;
    }
    Ok(())
}

/// The rows of a table other than the one being filled.
pub struct OtherRows<'s, S> {
    before: &'s [S],
    after: &'s [S],
    ring: Ring,
    len: usize,
}

/// The `len` cells of the row at a position, and all other rows.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn split<S>(cells: &mut [S], ring: Ring, len: usize, position: usize) -> (&mut [S], OtherRows<'_, S>) {
    let (before, rest) = cells.split_at_mut((position & ring.mask) * ring.pitch);
    let (row, after) = rest.split_at_mut(ring.pitch);
    (&mut row[..len], OtherRows { before, after, ring, len })
}

impl<'s, S> OtherRows<'s, S> {
    /// The row at a position, or no cells if there is none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn row(&self, position: usize, exists: bool) -> &'s [S] {
        let Ring { mask, pitch } = self.ring;
        let rest = match ((position & mask).wrapping_mul(pitch), self.before.len()) {
            _ if !exists => return &[],
            // In a ring of two rows, the other is the whole of one side.
            (_, 0) if mask == 1 => self.after,
            _ if mask == 1 => self.before,
            (start, before) if start < before => &self.before[start..],
            (start, before) => &self.after[start - before - pitch..],
        };
        &rest[..self.len]
    }
}

/// The cells of a row that one of the stencil's reads takes, from a position on:
/// at an edge one cell, if it is in range, and in the interior `len`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn part_of_row<S>(row: &[S], at_edge: bool, position: usize, len: Option<usize>) -> &[S] {
    match len {
        _ if at_edge && position < row.len() => &row[position..=position],
        Some(len) if !at_edge => &row[position..][..len],
        _ => &[],
    }
}

/// The cell at a position of a row, or a blank beyond its ends.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn slot_at<A: Arithmetic>(_arithmetic: A, row: &[A::Slot], position: usize) -> A::Slot {
    if position < row.len() { row[position].clone() } else { A::BLANK }
}

/// What a read at `offsets` from the cell `here` gives, where that is out of range.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn beyond<T>(here: [i128; 2], offsets: [i128; 2], sentinel: &impl Fn([i128; 2]) -> Outcome<T>) -> Outcome<T> {
    match (here[0].checked_add(offsets[0]), here[1].checked_add(offsets[1])) {
        (Some(row), Some(column)) => sentinel([row, column]),
        _ => Err(Stop::Declined),
    }
}

impl<A: Arithmetic, const FROM_ZERO: u8, const ROLLED: u8> Store<A, 2, FROM_ZERO, 0, ROLLED> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rows(&mut self) -> (&mut [A::Slot], Ring) {
        (&mut self.cells, self.layout.ring())
    }
}

#[inline(always)]
pub fn load<A: Arithmetic>(_arithmetic: A, slot: &A::Slot) -> Outcome<A::Cell> {
    A::from_slot(slot)
}

#[inline(always)]
pub fn slot<A: Arithmetic>(_arithmetic: A, value: A::Cell) -> A::Slot {
    A::to_slot(value)
}
