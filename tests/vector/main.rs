//! Every fill of a stencil against plain loops, at sizes around each lane, strip and tile width.

mod bands;
mod batches;
mod computed;
mod differences;
mod faults;
mod folds;
mod grids;
mod limits;
mod methods;
mod narrow;
mod parallel;
mod places;
mod replay;
mod sequences;
mod sources;
mod stacks;
mod terms;
mod truths;

use dp_runtime::__private::vector::{vectorised_rows, with_each_instruction_set};
use std::fmt::Debug;

/// Rows around the vector widths and strip heights, and columns around the threshold and the tile length.
const SIZES: [(usize, usize); 16] = [
    (1, 1),
    (2, 70),
    (70, 2),
    (16, 48),
    (17, 49),
    (18, 50),
    (25, 47),
    (33, 64),
    (34, 65),
    (49, 127),
    (65, 129),
    (66, 130),
    (80, 257),
    (129, 60),
    (131, 300),
    (146, 1100),
];

/// Checks `solve` with each instruction set, and that lanes did the work if they should have.
#[track_caller]
fn check<T: PartialEq + Debug>(expected: &T, in_lanes: bool, solve: impl Fn() -> T) {
    with_each_instruction_set(|set| {
        let rows = vectorised_rows(|| assert_eq!(&solve(), expected, "with {set}"));
        assert!(rows > 0 || !in_lanes || set == "scalar", "{set} filled no rows");
    });
}

fn is_large(m: usize, n: usize) -> bool {
    m >= 24 && n >= 56
}

fn grid<T>(m: usize, n: usize, mut cell: impl FnMut() -> T) -> Vec<Vec<T>> {
    (0..m).map(|_| (0..n).map(|_| cell()).collect()).collect()
}

fn letters(rng: &mut fastrand::Rng, len: usize) -> Vec<u8> {
    (0..len).map(|_| rng.u8(b'a'..=b'c')).collect()
}

/// A whole table from plain loops. `cell` gets the cells so far, which are `None` out of range.
fn tabulate<T: Copy>(
    m: usize,
    n: usize,
    cell: impl Fn(usize, usize, &dyn Fn(isize, isize) -> Option<T>) -> T,
) -> Vec<T> {
    let mut cells: Vec<T> = Vec::new();
    for (i, j) in (0..m).flat_map(|i| (0..n).map(move |j| (i, j))) {
        let near = |down, right| {
            let (x, y) = (i.checked_add_signed(down)?, j.checked_add_signed(right).filter(|&y| y < n)?);
            cells.get(x * n + y).copied()
        };
        let value = cell(i, j, &near);
        cells.push(value);
    }
    cells
}

fn cells<T: Copy>(table: &dp_runtime::Table<T, 2>) -> Vec<T> {
    table.iter().map(|(_, &cell)| cell).collect()
}
