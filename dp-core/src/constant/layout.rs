//! Where a table's cells lie in the fixed array. Every row of a jagged dimension gets the room of the longest.

use super::call::Call;
use super::message::Cell;
use super::scalar::Scalar;
use crate::fault::{Outcome, Stop};
use crate::storage::{Bounds, Window};

pub struct Layout<const N: usize> {
    /// The table's name and types, at no coordinates.
    table: Cell,
    /// Every coordinate that each dimension can have.
    pub hulls: [Bounds; N],
    /// The positions stored for each dimension.
    extents: [usize; N],
    window: Window,
}

impl<const N: usize> Layout<N> {
    /// A layout of cells of type `T`. For each dimension, `names` has those of its indices if they are no numbers.
    #[inline]
    pub const fn new<T: Scalar>(
        name: &'static str,
        names: &'static [&'static [&'static str]],
        window: Option<Window>,
    ) -> Self {
        Self {
            table: Cell { table: name, cell_type: T::NAME, names, coordinates: [0; 8] },
            hulls: [Bounds::EMPTY; N],
            extents: [0; N],
            window: if let Some(window) = window { window } else { Window { dimension: N, planes: 1, down: false } },
        }
    }

    /// Makes room for a dimension's range, or for one more of its rows.
    #[inline]
    pub const fn include(&mut self, dimension: usize, range: Bounds) {
        let mut extent = if let Some(count) = range.count() { count } else { usize::MAX };
        if dimension == self.window.dimension && extent > self.window.planes {
            extent = self.window.planes;
        }
        self.hulls[dimension] = self.hulls[dimension].union(range);
        if extent > self.extents[dimension] {
            self.extents[dimension] = extent;
        }
    }

    /// The slots that the first `dimensions` take.
    #[inline]
    pub const fn slots(&self, dimensions: usize) -> usize {
        if dimensions == 0 { 1 } else { self.slots(dimensions - 1).saturating_mul(self.extents[dimensions - 1]) }
    }

    /// Takes the table's slots from an array of `T`, of which `taken` are in use, and gives the first.
    #[inline]
    pub const fn allocate<T>(&self, call: &mut Call, taken: &mut usize) -> Outcome<i128> {
        let first = *taken;
        *taken = taken.saturating_add(self.slots(N));
        match call.charge(self.slots(N).saturating_mul(size_of::<T>())) {
            Ok(()) => Ok(first as i128),
            Err(stop) => Err(stop),
        }
    }

    /// A dimension's first coordinate, its last, and the slots from one to the next. Either end alone excludes all
    /// coordinates from an empty range.
    #[inline]
    pub const fn axis(&self, dimension: usize) -> [i128; 3] {
        let Bounds { first, last } = self.hulls[dimension];
        match self.slots(N).checked_div(self.slots(dimension + 1)) {
            Some(stride) if first <= last => [first, last, stride as i128],
            _ if first <= last => [first, last, 0],
            _ => [i128::MAX, i128::MIN, 0],
        }
    }

    /// Checks that a rolled table whose fill has ended still holds a cell in range.
    #[inline]
    pub const fn holds(&self, at: [i128; N]) -> Outcome<()> {
        let Window { dimension, planes, down } = self.window;
        let behind =
            if down { at[dimension] - self.hulls[dimension].first } else { self.hulls[dimension].last - at[dimension] };
        if behind < planes as i128 { Ok(()) } else { Err(Stop::Dropped) }
    }

    /// A cell, for a message.
    #[inline]
    pub const fn cell(&self, at: [i128; N]) -> Cell {
        let mut cell = self.table;
        cell.coordinates.split_at_mut(N).0.copy_from_slice(&at);
        cell
    }
}

/// The bytes of a table with these ranges.
pub const fn room<T>(ranges: &[Bounds]) -> usize {
    let [first, rest @ ..] = ranges else { return size_of::<T>() };
    first.count().expect("a table with constant ranges is too large") * room::<T>(rest)
}
