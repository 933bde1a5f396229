//! The prelude's helpers for grids.

use crate::fault::{Error, ErrorKind};
use alloc::format;

/// The `(rows, columns)` of a grid, or `(0, 0)` if it has no rows.
///
/// # Panics
///
/// If the rows differ in length. The message names the first that does.
#[inline]
#[must_use]
#[track_caller]
pub fn shape<Row: AsRef<[T]>, T>(grid: &[Row]) -> (usize, usize) {
    match try_shape(grid) {
        Ok(shape) => shape,
        Err(error) => panic!("{error}"),
    }
}

/// [`shape`], with an error in place of the panic.
///
/// # Errors
///
/// [`ErrorKind::Ragged`] if the rows differ in length.
#[inline]
pub fn try_shape<Row: AsRef<[T]>, T>(grid: &[Row]) -> Result<(usize, usize), Error> {
    let columns = grid.first().map_or(0, |row| row.as_ref().len());
    match grid.iter().position(|row| row.as_ref().len() != columns) {
        Some(row) => Err(ragged(row, grid[row].as_ref().len(), columns)),
        None => Ok((grid.len(), columns)),
    }
}

#[cold]
fn ragged(row: usize, len: usize, columns: usize) -> Error {
    let message = format!("ragged grid: row {row} has length {len} but row 0 has {columns}; make the rows equal");
    Error::new(ErrorKind::Ragged, message)
}

/// The neighbours of `(i, j)` inside an `m` by `n` grid: up, down, left, right.
///
/// The result is an iterator of `(row, column)`.
///
/// ```
/// assert!(dp_runtime::prelude::around4(0, 1, 2, 3).eq([(1, 1), (0, 0), (0, 2)]));
/// ```
#[inline(always)]
pub fn around4(i: usize, j: usize, m: usize, n: usize) -> Around<4> {
    Around { steps: &[(-1, 0), (1, 0), (0, -1), (0, 1)], centre: (i, j), shape: (m, n), taken: 0 }
}

/// The neighbours of `(i, j)` inside an `m` by `n` grid, diagonals included, row by row.
///
/// The result is an iterator of `(row, column)`.
///
/// ```
/// assert!(dp_runtime::prelude::around8(0, 0, 2, 3).eq([(0, 1), (1, 0), (1, 1)]));
/// ```
#[inline(always)]
pub fn around8(i: usize, j: usize, m: usize, n: usize) -> Around<8> {
    let steps = &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
    Around { steps, centre: (i, j), shape: (m, n), taken: 0 }
}

/// An iterator over up to `N` neighbours, each a `(row, column)`.
///
/// Users cannot name it. It is no `impl Iterator`, because a memoised rule unrolls a `for` over this very type.
#[derive(Clone, Debug)]
#[must_use]
pub struct Around<const N: usize> {
    steps: &'static [(isize, isize); N],
    centre: (usize, usize),
    shape: (usize, usize),
    taken: usize,
}

impl<const N: usize> Around<N> {
    /// All the neighbours, if none is outside the grid or has been taken.
    #[inline(always)]
    pub(crate) fn all_inside(&self) -> Option<[(usize, usize); N]> {
        let ((i, j), (m, n), mut cells) = (self.centre, self.shape, [(0, 0); N]);
        let is_inside = |index: usize, len: usize| 0 < index && index < len.saturating_sub(1);
        (self.taken == 0 && is_inside(i, m) && is_inside(j, n)).then_some(())?;
        for (cell, &(down, right)) in cells.iter_mut().zip(self.steps) {
            *cell = (i.wrapping_add_signed(down), j.wrapping_add_signed(right));
        }
        Some(cells)
    }

    /// Where a step leads, unless that is outside the grid or has been taken.
    #[inline(always)]
    fn neighbour(&self, step: usize) -> Option<(usize, usize)> {
        // A step that leaves `usize` lands on `MAX`, which no grid holds.
        let moved = |index: usize, by: isize| {
            if by < 0 { index.wrapping_sub(1) } else { index.saturating_add(by.unsigned_abs()) }
        };
        let (x, y) = (moved(self.centre.0, self.steps[step].0), moved(self.centre.1, self.steps[step].1));
        (step >= self.taken && x < self.shape.0 && y < self.shape.1).then_some((x, y))
    }
}

impl<const N: usize> Iterator for Around<N> {
    type Item = (usize, usize);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, usize)> {
        while self.taken < N {
            let neighbour = self.neighbour(self.taken);
            self.taken += 1;
            if neighbour.is_some() {
                return neighbour;
            }
        }
        None
    }
}
