//! What the compiler knows about a stencil whose inputs share lanes, and where one input's cells lie.
//!
//! Rows and columns are counted in the order of the fill, and either dimension may be the rows. The kernel computes all
//! cells but the *frame*: the first rows and columns, which sentinels and the whole rules give.

use crate::fills::wavefront::Neighbour;
use crate::storage::{Domain, Run};

/// The inputs in a block.
pub const LANES: usize = 16;

pub struct Shape {
    /// The dimension of the rows, and that of the columns.
    pub dimensions: [usize; 2],
    pub down: [bool; 2],
    /// The rows, and the columns, of the frame that lie out of range and in range.
    pub outside: [usize; 2],
    pub margins: [usize; 2],
    /// The kernel's inputs and then its uniforms are these two, in order.
    pub neighbours: &'static [Neighbour],
    pub streams: &'static [Usage],
    /// For each table, whether its least and its greatest cell are wanted.
    pub folds: &'static [[bool; 2]],
    /// For each table, whether anything but the next cell reads it.
    pub stored: &'static [bool],
    /// For each table, whether the kernel takes its cells to be finite.
    pub finite: &'static [bool],
    /// How many rows to keep, if the answer reads no cell but the last.
    pub ring: Option<usize>,
    pub most_cells: u32,
    /// The sign of the one infinity that integer cells may hold, or 0.
    pub infinity: i8,
}

/// A kernel's [`Shape`].
pub trait Shaped {
    const SHAPE: &'static Shape;
}

#[derive(Clone, Copy)]
pub struct Usage {
    pub varies: Varies,
    /// Whether it meets cells, so that it must be a value of the cell type.
    pub is_operand: bool,
    pub may_be_infinite: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Varies {
    Never,
    ByRow,
    ByColumn,
    ByCell,
    /// By cell, but only through one element for the row and one for the column.
    ByKeys,
}

/// The ranges of one input.
#[derive(Clone, Copy)]
pub struct Place {
    /// The coordinates of the first cell in range.
    pub origin: [i32; 2],
    pub lens: [usize; 2],
}

impl Shape {
    #[inline(always)]
    pub(super) fn place(&self, domain: &Domain<2>) -> Option<Place> {
        let (runs, mut place) = (Run::counted(domain)?, Place { origin: [0; 2], lens: [0; 2] });
        for axis in 0..2 {
            let run = runs[self.dimensions[axis]];
            (run.len > self.margins[axis]).then_some(())?;
            place.origin[self.dimensions[axis]] =
                run.at(if self.down[axis] { run.len - 1 } else { 0 }).try_into().ok()?;
            place.lens[axis] = run.len;
        }
        Some(place)
    }

    /// The rows, and the columns, of the frame.
    #[inline(always)]
    pub(super) fn frame(&self) -> [usize; 2] {
        [self.outside[0] + self.margins[0], self.outside[1] + self.margins[1]]
    }

    /// The rows, and the columns, that the kernel computes.
    #[inline(always)]
    pub(super) fn interior(&self, lens: [usize; 2]) -> [usize; 2] {
        [lens[0] - self.margins[0], lens[1] - self.margins[1]]
    }

    /// The row and the column of the cell with these coordinates, counted from the first in range.
    #[inline(always)]
    pub(super) fn position(&self, place: &Place, at: [i128; 2]) -> [i128; 2] {
        let along = |axis: usize| {
            let (coordinate, origin) = (at[self.dimensions[axis]], i128::from(place.origin[self.dimensions[axis]]));
            if self.down[axis] { origin.saturating_sub(coordinate) } else { coordinate.saturating_sub(origin) }
        };
        [along(0), along(1)]
    }

    #[inline(always)]
    pub(super) fn coordinates(&self, origin: [i32; 2], position: [i64; 2]) -> [i64; 2] {
        let along = |at: usize| i64::from(origin[at]) + self.step(0)[at] * position[0] + self.step(1)[at] * position[1];
        [along(0), along(1)]
    }

    /// How the coordinates change from one row, or column, to the next.
    #[inline(always)]
    pub(super) fn step(&self, axis: usize) -> [i64; 2] {
        let step = if self.down[axis] { -1 } else { 1 };
        if self.dimensions[axis] == 0 { [step, 0] } else { [0, step] }
    }
}
