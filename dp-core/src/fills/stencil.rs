//! The scalar fill of a stencil: rows as slices, with no range to test away from the edges.

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::fills::instruction_set::count_rows;
use crate::storage::{Ring, Row, Store};
use core::ops::Range;

/// Cuts some rounds of a row into segments. `fill` is told whether one lies at an edge, its first round and its length.
/// An edge goes cell by cell, in a loop of its own for each margin, so that the optimiser can settle which reads are out
/// of range.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn in_segments(
    interior: Range<usize>,
    rounds: &Range<usize>,
    mut fill: impl FnMut(bool, usize, usize) -> Outcome<()>,
) -> Outcome<()> {
    let (mut round, first, end) = (rounds.start, interior.start.max(rounds.start), interior.end.min(rounds.end));
    if end > first {
        while round < interior.start {
            fill(true, round, 1)?;
            round += 1;
        }
        fill(false, first, end - first)?;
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

/// As [`OtherRows`], where each row has a range of its own.
pub struct JaggedRows<'s, S> {
    before: &'s [S],
    after: &'s [S],
    rows: &'s [Row],
    own: &'s Row,
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn split_jagged<'s, S>(
    cells: &'s mut [S],
    rows: &'s [Row],
    len: usize,
    position: usize,
) -> (&'s mut [S], JaggedRows<'s, S>) {
    count_rows(1);
    let own = &rows[position];
    let (before, rest) = cells.split_at_mut(own.start);
    let (row, after) = rest.split_at_mut(len);
    (row, JaggedRows { before, after, rows, own })
}

impl<'s, S> JaggedRows<'s, S> {
    /// The row at a position, and how many columns earlier it begins than the one being filled.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn row(&self, position: usize, exists: bool) -> (&'s [S], isize) {
        let Some(row) = self.rows.get(position).filter(|row| exists && row.len > 0) else { return (&[], 0) };
        let rest = match row.start.checked_sub(self.own.start + self.own.len) {
            Some(start) => &self.after[start..],
            None => &self.before[row.start..],
        };
        (&rest[..row.len], self.own.first.wrapping_sub(row.first) as isize)
    }
}

/// Those of the `rounds` of a row of `len` cells in which a read at `offset` from the cell's position lies in `other`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn reaching<S>(rounds: Range<usize>, len: usize, down: bool, other: &[S], offset: isize) -> Range<usize> {
    let first = if down { len.cast_signed() + offset - other.len().cast_signed() } else { -offset };
    let [first, end] = [first, first + other.len().cast_signed()].map(|round| round.max(0).cast_unsigned());
    rounds.start.max(first)..rounds.end.min(end)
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

impl<A: Arithmetic, const FROM_ZERO: u8> Store<A, 2, FROM_ZERO, 0b10, 0> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rows(&mut self) -> (&mut [A::Slot], &[Row]) {
        (&mut self.cells, self.layout.last_rows())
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
