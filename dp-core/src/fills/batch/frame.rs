//! The cells before one input's interior, which the sentinels and the whole rules give.

use super::shape::{Place, Shape, Shaped};
use crate::fault::{Outcome, Stop};
use crate::fills::wavefront::{Laned, span_of};
use crate::simd::{Lane, Lanes, with_lanes};
use core::cell::Cell;

/// Holds the top rows column by column, and then the left columns row by row.
pub struct Frame<'a> {
    place: &'a Place,
    /// The columns in range that there is room for.
    width: usize,
    lanes: Lanes<'a>,
    /// The cell being computed.
    current: [i128; 2],
    is_shared: Cell<bool>,
}

/// Where the first table's cell in a row and a column lies, counting those out of range.
#[inline(always)]
pub fn slot(shape: &Shape, width: usize, [row, column]: [usize; 2]) -> usize {
    let ([top, left], columns) = (shape.frame(), shape.outside[1] + width);
    shape.folds.len() * if row < top { column * top + row } else { columns * top + (row - top) * left + column }
}

/// The cells in the frame of a table with so many rows and columns in range.
pub fn len(shape: &Shape, lens: [usize; 2]) -> usize {
    slot(shape, lens[1], [shape.outside[0] + lens[0], 0])
}

impl<'a> Frame<'a> {
    pub(super) fn new(place: &'a Place, width: usize, lanes: Lanes<'a>) -> Self {
        Self { place, width, lanes, current: [0; 2], is_shared: Cell::new(true) }
    }

    /// Whether inputs with equal marks have the same cells.
    pub(super) fn is_shared(&self) -> bool {
        self.is_shared.get()
    }

    /// Notes whether the code that is about to run does the same for inputs with equal marks.
    #[inline(always)]
    pub fn note(&self, is_shared: bool) {
        self.is_shared.set(self.is_shared.get() && is_shared);
    }

    /// Computes every cell by `rule`, which takes a table, coordinates, and whether they are in range.
    #[inline(always)]
    pub fn fill<K: Shaped, A: Laned>(
        &mut self,
        _arithmetic: A,
        rule: impl Fn(&Self, usize, [i128; 2], bool) -> Outcome<A::Cell>,
    ) -> Option<()> {
        let (shape, [top, left]) = (K::SHAPE, K::SHAPE.frame());
        let [rows, columns] = [0, 1].map(|axis| shape.outside[axis] + self.place.lens[axis]);
        let above = (0..columns * top).map(|cell| [cell % top, cell / top]);
        for cell in above.chain((0..(rows - top) * left).map(|cell| [top + cell / left, cell % left])) {
            let position = [0, 1].map(|axis| cell[axis] as i64 - shape.outside[axis] as i64);
            let (at, slot) =
                (shape.coordinates(self.place.origin, position).map(i128::from), slot(shape, self.width, cell));
            self.current = position.map(i128::from);
            for table in 0..shape.folds.len() {
                let (value, lanes) =
                    (rule(self, table, at, position[0] >= 0 && position[1] >= 0).ok()?, &mut self.lanes);
                with_lanes!(lanes => lanes[slot + table] = exact::<A, _>(if shape.finite[table] { 0 } else { shape.infinity }, value)?);
            }
        }
        Some(())
    }

    /// An earlier cell, or `None` before the ranges.
    #[inline(always)]
    pub fn read<K: Shaped, A: Laned>(&self, _arithmetic: A, table: usize, at: [i128; 2]) -> Option<Outcome<A::Cell>> {
        let (shape, lanes) = (K::SHAPE, &self.lanes);
        let [row, column] = shape.position(self.place, at);
        if row > self.current[0] || column > self.current[1] {
            return Some(Err(Stop::Declined));
        }
        let cell = [shape.outside[0] + usize::try_from(row).ok()?, shape.outside[1] + usize::try_from(column).ok()?];
        Some(with_lanes!(lanes => A::cell(lanes[slot(shape, self.width, cell) + table], shape.infinity)))
    }
}

/// The lane for a cell, if it fits or is the infinity with this sign.
#[inline(always)]
fn exact<A: Laned, L: Lane>(infinity: i8, cell: A::Cell) -> Option<L> {
    let lane: L = A::lane(cell, infinity);
    (span_of([lane; 2]).is_some() || infinity != 0 && lane == L::infinity(infinity)).then_some(lane)
}
