//! Skips the rows of a group in which each follows from the window before it by one linear map.
//!
//! The first and the last rows are filled as ever. The map's matrix is found by filling a row from windows made up for
//! the purpose, and its power carries the window across the rest. All these rows are filled carefully, since the faster
//! loops remember cells from one row to the next.

mod extremes;
mod matrix;
mod residues;

pub use extremes::Extremes;
pub use residues::Residues;

use crate::arithmetic::Arithmetic;
use crate::fault::Outcome;
use crate::fills::tabulate::{Nest, Stretch, run_carefully};
use crate::number::Int;
use crate::storage::{Bounds, Call, Domain, Store};
use core::ops::Range;
use matrix::Semiring;

/// No table with fewer rows repays a matrix.
const FEWEST_ROWS: usize = 1000;
/// The cost of a row that is filled carefully, in rows of the faster loops.
const CAREFUL_ROW: f64 = 64.0;

/// The measures of a group that the plan has proved linear.
#[derive(Clone, Copy)]
pub struct Power {
    /// How many of the first rounds, and of the last, have rules of their own.
    margins: [usize; 2],
    /// Whether a cell may take as many steps as the window has cells.
    is_dense: bool,
    rows: usize,
    most_planes: usize,
    row_cells: usize,
    window_cells: usize,
}

impl Power {
    #[inline(always)]
    #[must_use]
    pub fn new(margins: [usize; 2], is_dense: bool) -> Self {
        Self { margins, is_dense, rows: 0, most_planes: 0, row_cells: 0, window_cells: 0 }
    }

    /// Adds a table that keeps so many `planes`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn with<const N: usize>(self, domain: &Domain<N>, planes: usize) -> Self {
        let len = |bounds: &Option<Bounds>| bounds.and_then(Bounds::count).unwrap_or(0);
        let cells = domain.even[1..].iter().map(len).fold(1, usize::saturating_mul);
        Self {
            rows: len(&domain.even[0]),
            most_planes: self.most_planes.max(planes),
            row_cells: self.row_cells.saturating_add(cells),
            window_cells: self.window_cells.saturating_add(cells.saturating_mul(planes - 1)),
            ..self
        }
    }

    /// Whether a power may take fewer steps than the loops.
    #[inline(always)]
    #[must_use]
    pub fn may_pay(self) -> bool {
        self.rows >= FEWEST_ROWS && self.pays(usize::MAX)
    }

    /// Whether it does, for a matrix with so many `weights`.
    #[inline]
    fn pays(self, weights: usize) -> bool {
        let densest = self.row_cells.saturating_mul(if self.is_dense { self.window_cells } else { 1 });
        let (row, order) = (densest.min(weights.max(self.row_cells)) as f64, self.window_cells as f64 + 1.0);
        let careful_rows = order + (self.lead() + self.margins[1]) as f64;
        order * order * order * f64::from(self.rows.ilog2()) + CAREFUL_ROW * careful_rows * row < self.rows as f64 * row
    }

    /// The rounds after which the rings hold only rows that read nothing in the margin.
    #[inline]
    fn lead(self) -> usize {
        self.margins[0] + 3 * self.most_planes
    }

    /// The outcome of the fill, or `None` if it is left to the loops.
    #[inline(always)]
    pub fn fill<S: Windows, R: Semiring>(
        self,
        call: &Call,
        semiring: impl FnOnce() -> Option<R>,
        stores: &mut S,
        nest: &impl Nest<S>,
    ) -> Option<Outcome<()>> {
        if !self.may_pay() {
            return None;
        }
        self.skip_rows(call, &semiring()?, stores, &|stores, rows| {
            run_carefully(call, stores, nest, &Stretch { rows, ..Stretch::WHOLE })
        })
    }

    #[inline(never)]
    fn skip_rows<S: Windows>(
        self,
        call: &Call,
        semiring: &dyn Semiring,
        stores: &mut S,
        fill: &dyn Fn(&mut S, Range<usize>) -> Outcome<()>,
    ) -> Option<Outcome<()>> {
        let fill_soundly =
            |stores: &mut S, rows| (fill(stores, rows).is_ok() & !stores.take_faults(call)).then_some(());
        // An index that overflows in some skipped row would overflow in one of these two as well.
        let (first, last) = (self.lead(), self.rows - self.margins[1] - 1);
        let mut space = matrix::space(call, self.window_cells)?;
        let (window, rest) = space.split_at_mut(self.window_cells + 1);
        let skipped = fill_soundly(stores, 0..first).and_then(|()| {
            stores.exchange(first, window);
            let mut step = |window: &mut [i128]| {
                stores.exchange(last, window);
                fill_soundly(stores, last..last + 1).map(|()| stores.exchange(last + 1, window))
            };
            call.expect(&[None]);
            matrix::advance(call, semiring, &mut step, &|weights| self.pays(weights), last - first, window, rest)?;
            stores.exchange(last, window);
            Some(())
        });
        call.release(&mut space);
        skipped.map(|()| fill(stores, last..self.rows))
    }
}

/// Rolled stores of integers: the list `(first, (second, ()))`.
pub trait Windows {
    /// Swaps the cells that are kept from before a round with the first of `words`.
    fn exchange(&mut self, round: usize, words: &mut [i128]);
    /// Forgets all faults, and tells whether a cell that is kept had one.
    fn take_faults(&mut self, call: &Call) -> bool;
}

impl Windows for () {
    fn exchange(&mut self, _: usize, _: &mut [i128]) {}

    fn take_faults(&mut self, _: &Call) -> bool {
        false
    }
}

impl<A: Arithmetic<Slot: Int>, Rest: Windows, const N: usize, const FROM_ZERO: u8> Windows
    for (Store<A, N, FROM_ZERO, 0, 1>, Rest)
{
    fn exchange(&mut self, round: usize, words: &mut [i128]) {
        let (Store { window, layout, cells, .. }, mut words) = (&mut self.0, words.iter_mut());
        let (planes, down) = window.map_or((0, false), |window| (window.planes, window.down));
        for back in 1..planes {
            let position = if down { layout.hull(0).len.wrapping_sub(round + 1 - back) } else { round - back };
            for (cell, word) in cells[layout.plane(position)].iter_mut().zip(&mut words) {
                (*cell, *word) = (Int::truncate(*word), cell.extend());
            }
        }
        self.1.exchange(round, words.into_slice());
    }

    fn take_faults(&mut self, call: &Call) -> bool {
        let has_fault = self.0.poison.iter().any(Option::is_some);
        call.release(&mut self.0.poison);
        self.1.take_faults(call) || has_fault
    }
}
