//! A *segment* is a run of cells in a row, or of rounds of a `for`, over which every test of the running index keeps its
//! truth and every read walks along a slice.
//!
//! Under the guard `if w >= weight`, a knapsack's row has the two segments `0..weight` and `weight..`.
//!
//! A prologue looks at the first cell or round, and shortens the segment at each test and read. A kernel then runs the
//! rule over slices, with no range to test. If anything fails, the ordinary code does the same segment again.

mod counted;
mod hoisted;
pub mod sieve;
mod summed;
mod transposed;
mod weighted;

pub use crate::arithmetic::watch::Watchable;
pub use crate::fills::instruction_set::widest as reduce_wide;
pub use counted::{Counted, item};
pub use hoisted::{Borrowed, Hoisted, reached, within};
pub use summed::Sums;
pub use weighted::{Gathered, InRow, Items, Unweighted, is_certain};

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::fills::instruction_set::{count_rows, widest_with};
use crate::storage::{Careful, Run, Store};
use core::cell::Cell;

/// A shorter segment does not repay its prologue: of a `for`, and of a row, whose cells cost more without one.
pub const FEWEST_ROUNDS: usize = 8;
pub const SHORTEST: usize = 4;
/// The most rounds of a `for` that a row's prologue follows.
pub const MOST_ROUNDS: usize = 16;

/// In place of the slot of a read that is out of range, or that the segment never makes.
pub const NOWHERE: usize = usize::MAX;

pub struct Segment {
    pub len: usize,
}

impl Segment {
    #[inline(always)]
    fn end_within(&mut self, steps: u128) -> Outcome<()> {
        if steps < self.len as u128 {
            self.len = steps as usize;
        }
        if self.len < SHORTEST { Err(Stop::Declined) } else { Ok(()) }
    }

    /// The truth of a comparison whose `rising` side gains 1 on the other at each step. `truths` are its values while
    /// that side is less, equal and greater.
    #[inline(always)]
    pub fn test(&mut self, rising: i128, other: i128, [less, equal, greater]: [bool; 3]) -> Outcome<bool> {
        if rising > other || (rising == other && equal == greater) {
            return Ok(greater);
        }
        self.end_within(other.abs_diff(rising).saturating_add(u128::from(rising == other || less == equal)))?;
        Ok(if rising == other { equal } else { less })
    }

    /// The slot of a coordinate that moves by 1 at each step, if it is in `run`, whose slots begin at `start`. It then stays
    /// in, or out.
    #[inline(always)]
    fn slot(&mut self, (run, start): (Run, usize), coordinate: i128, rises: bool) -> Outcome<usize> {
        if let Some(position) = run.position(coordinate) {
            self.end_within(if rises { run.len - position } else { position + 1 } as u128)?;
            return Ok(start + position);
        }
        if run.len > 0 && rises == (coordinate < run.first) {
            self.end_within(coordinate.abs_diff(if rises { run.first } else { run.at(run.len - 1) }))?;
        }
        Ok(NOWHERE)
    }
}

impl<A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>
    Store<A, N, FROM_ZERO, JAGGED, ROLLED>
{
    /// The slot of a read that moves along the last dimension, if it is in range.
    #[inline(always)]
    pub fn along_row(&self, segment: &mut Segment, coordinates: [i128; N], rises: bool) -> Outcome<usize> {
        let Some(row) = self.layout.row(Self::FORM, &coordinates) else { return Ok(NOWHERE) };
        segment.slot(row, coordinates[N - 1], rises)
    }

    /// The slots from the start of the row under all but the last of `coordinates` on, and that row's length.
    #[inline(always)]
    pub fn row_onwards(&self, coordinates: &[i128; N]) -> Outcome<(&[A::Slot], usize)> {
        let (run, start) = self.layout.row(Self::FORM, coordinates).ok_or(Stop::Declined)?;
        Ok((&self.cells[start..], run.len))
    }

    /// A finished table, if its slots may be read as they are.
    #[inline(always)]
    pub fn without_faults(&self) -> Outcome<&Self> {
        if self.poison.is_empty() && !self.is_released { Ok(self) } else { Err(Stop::Declined) }
    }

    #[inline(always)]
    pub fn slots(&self) -> &[A::Slot] {
        &self.cells
    }

    #[inline(always)]
    pub fn slots_mut(&mut self) -> &mut [A::Slot] {
        &mut self.cells
    }
}

/// Declines a segment in which a read is out of range.
#[inline(always)]
pub fn in_range(slot: usize) -> Outcome<usize> {
    if slot == NOWHERE { Err(Stop::Declined) } else { Ok(slot) }
}

/// The `len` slots that a read walks along from `first`. From [`NOWHERE`] it gets the last ones, which the optimiser's test
/// for overlap takes for harmless. With no branch of its own, it can be taken out of a loop.
#[inline(always)]
pub fn walked<S>(slots: &[S], first: usize, len: usize, rises: bool) -> Outcome<&[S]> {
    let Some(last) = slots.len().checked_sub(len) else { return Err(Stop::Declined) };
    let start = if rises { first } else { first.wrapping_add(1).wrapping_sub(len) };
    debug_assert!(start <= last || first == NOWHERE);
    Ok(&slots[if start < last { start } else { last }..][..len])
}

/// The slot so many `steps` before the last. The optimiser cannot count the rounds of a loop that tests a falling position.
#[inline(always)]
pub fn from_end<S>(slots: &[S], steps: usize) -> &S {
    if cfg!(debug_assertions) { &slots[slots.len() - 1 - steps] } else { slots.iter().nth_back(steps).unwrap() }
}

#[inline(always)]
pub fn from_end_mut<S>(slots: &mut [S], steps: usize) -> &mut S {
    if cfg!(debug_assertions) { &mut slots[slots.len() - 1 - steps] } else { slots.iter_mut().nth_back(steps).unwrap() }
}

/// The slots of a table whose segment may read what it has just written.
#[inline(always)]
pub fn shared<S>(slots: &mut [S]) -> &[Cell<S>] {
    Cell::from_mut(slots).as_slice_of_cells()
}

#[inline(always)]
pub fn peek<A: Arithmetic>(_arithmetic: A, slot: &Cell<A::Slot>) -> Outcome<A::Cell> {
    A::peek(slot)
}

#[inline(always)]
pub fn blank<A: Arithmetic>(_arithmetic: A) -> A::Slot {
    A::BLANK
}

/// Runs a fill with the widest instructions. Short rows and loops would not repay choosing them each time.
#[inline(always)]
pub fn with_lanes<S>(
    stores: &mut S,
    careful: Careful,
    fill: impl FnOnce(&mut S, Careful) -> Outcome<()>,
) -> Outcome<()> {
    if cfg!(debug_assertions) || careful.is_some() {
        return fill(stores, careful);
    }
    widest_with(
        stores,
        #[inline(always)]
        |stores| fill(stores, None),
    )
}

/// Runs a row's kernel in a fill that is already wide.
#[inline(always)]
pub fn fill_here<S>(slots: &mut [S], kernel: impl FnOnce(&mut [S]) -> Outcome<()>) -> Outcome<()> {
    count_rows(1);
    kernel(slots)
}

/// Runs a row's kernel with the widest instructions, and the knowledge that no input lies among `slots`.
#[inline(always)]
pub fn fill_wide<S>(slots: &mut [S], kernel: impl FnOnce(&mut [S]) -> Outcome<()>) -> Outcome<()> {
    count_rows(1);
    widest_with(slots, kernel)
}

/// The steps of a segment over `row` in blocks, which in a long row start where a vector's store does not straddle two lines
/// of the cache. If no cell reads another they may come last first: a row then starts where the one before it ended, which
/// is still in the cache.
#[inline(always)]
pub fn block<S>(row: &[S], number: usize, backwards: bool) -> Option<[usize; 2]> {
    const BLOCK: usize = 8192;
    let skew = if row.len() < 1024 { 0 } else { row.as_ptr().align_offset(32).wrapping_neg() % BLOCK };
    let later = (row.len() + skew).div_ceil(BLOCK).checked_sub(number + 1)?;
    let start = BLOCK * if backwards { later } else { number };
    Some([start.saturating_sub(skew), row.len().min(start + BLOCK - skew)])
}

/// Sets up and runs a segment of a `for`.
#[inline(always)]
pub fn attempt<R>(segment: &mut Segment, work: impl FnOnce(&mut Segment) -> Outcome<R>) -> Outcome<R> {
    work(segment)
}

/// Gives the closure that fills a segment of a row the type of the stores.
#[inline(always)]
pub fn filler<S, const N: usize, F: Fn(&mut S, &mut Segment, [i128; N]) -> Outcome<()>>(_stores: &S, fill: F) -> F {
    fill
}
