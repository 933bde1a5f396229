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
    first_slot: usize,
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
            first_slot: 0,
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

    /// Takes the table's slots from an array of `T`, of which `taken` are in use.
    #[inline]
    pub const fn allocate<T>(&mut self, call: &mut Call, taken: &mut usize) -> Outcome<()> {
        self.first_slot = *taken;
        *taken = taken.saturating_add(self.slots(N));
        call.charge(self.slots(N).saturating_mul(size_of::<T>()))
    }

    /// Whether the first `dimensions` coordinates are in their `ranges`.
    #[inline]
    pub const fn contains(&self, dimensions: usize, ranges: &[Bounds; N], at: [i128; N]) -> bool {
        let mut dimension = 0;
        while dimension < dimensions && ranges[dimension].contains(at[dimension]) {
            dimension += 1;
        }
        dimension == dimensions
    }

    /// The slot of a cell, if it is in the `ranges` that its coordinates give.
    #[inline(always)]
    pub const fn slot(&self, ranges: &[Bounds; N], at: [i128; N]) -> Option<usize> {
        let (mut slot, mut dimension) = (0, 0);
        while dimension < N {
            let Bounds { first, last } = ranges[dimension];
            if at[dimension] < first || last < at[dimension] {
                return None;
            }
            let position = (at[dimension] - first) as usize;
            let position = if dimension == self.window.dimension { position % self.window.planes } else { position };
            slot = slot * self.extents[dimension] + position;
            dimension += 1;
        }
        Some(self.first_slot + slot)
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
