//! The prelude's helpers for grids.

use crate::{Error, ErrorKind};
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
#[inline(always)]
pub fn around4(i: usize, j: usize, m: usize, n: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    around(&[(-1, 0), (1, 0), (0, -1), (0, 1)], i, j, m, n)
}

/// The neighbours of `(i, j)` inside an `m` by `n` grid, diagonals included, row by row.
#[inline(always)]
pub fn around8(i: usize, j: usize, m: usize, n: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    around(&[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)], i, j, m, n)
}

/// Tests all steps at once and without a branch, so that a loop over the result has nothing to skip.
#[inline(always)]
fn around<const N: usize>(
    steps: &'static [(isize, isize); N],
    i: usize,
    j: usize,
    m: usize,
    n: usize,
) -> impl Iterator<Item = (usize, usize)> + Clone {
    let inside = |index: usize, step: isize, len: usize| match step {
        1 => index < len.saturating_sub(1),
        _ => index.wrapping_add_signed(step) < len,
    };
    let test = |(number, &(down, right)): (usize, &(isize, isize))| {
        u32::from(inside(i, down, m) & inside(j, right, n)) << number
    };
    let mut left: u32 = steps.iter().enumerate().map(test).sum();
    core::iter::from_fn(move || {
        let (down, right) = steps.get(left.trailing_zeros() as usize)?;
        left &= left - 1;
        Some((i.wrapping_add_signed(*down), j.wrapping_add_signed(*right)))
    })
}
