//! Fills that keep a few bits of each cell, and so compute a word of cells at once.

mod band;
mod bytes;
mod costs;
mod differences;
mod masks;
mod planes;
mod rows;
mod words;

pub use differences::{Differences, Edges, bound, step};
pub use masks::{Test, letters_of, widely};
pub use rows::BitRows;

use crate::arithmetic::Arithmetic;
use crate::fault::Outcome;
use crate::storage::{Call, Run, Scoped, Store};
use core::ops::Range;

/// Gives something of each of a line of cells, from the one with the least coordinates on.
pub type Along<'a, E> = &'a dyn Fn([i128; 2], &mut [E]) -> Outcome<()>;

/// The stores of a group that is one rectangle.
type Stores<A, const FROM_ZERO: u8, const ROLLED: u8> = (Store<A, 2, FROM_ZERO, 0, ROLLED>, ());

/// A rectangle of a table, with its rows and columns counted in the order of the fill.
#[derive(Clone, Copy)]
struct Rectangle {
    runs: [Run; 2],
    down: [bool; 2],
}

impl Rectangle {
    #[inline(always)]
    fn of<A: Arithmetic, const FROM_ZERO: u8, const ROLLED: u8>(
        store: &Store<A, 2, FROM_ZERO, 0, ROLLED>,
        down: [bool; 2],
    ) -> Self {
        let run = |axis: usize| match store.layout.hull(axis) {
            Run { len, .. } if FROM_ZERO >> axis & 1 == 1 => Run { first: 0, len },
            run => run,
        };
        Self { runs: [run(0), run(1)], down }
    }

    #[inline(always)]
    fn coordinate(self, axis: usize, round: usize) -> i128 {
        self.runs[axis].at(if self.down[axis] { self.runs[axis].len - 1 - round } else { round })
    }

    fn part(self, block: &Block) -> Self {
        let run = |axis: usize| {
            let (run, rounds) = (self.runs[axis], &block[axis]);
            Run { first: run.at(if self.down[axis] { run.len - rounds.end } else { rounds.start }), len: rounds.len() }
        };
        Self { runs: [run(0), run(1)], ..self }
    }

    /// Evaluates `line` from the cell `first` on, along `axis`.
    fn evaluate<E>(self, line: Along<E>, axis: usize, mut first: [usize; 2], values: &mut [E]) -> Option<()> {
        if self.down[axis] {
            first[axis] += values.len() - 1;
        }
        line([self.coordinate(0, first[0]), self.coordinate(1, first[1])], values).ok()?;
        if self.down[axis] {
            values.reverse();
        }
        Some(())
    }
}

/// Rows and columns of a [`Rectangle`].
type Block = [Range<usize>; 2];

/// Memory that only buys speed, if the margin has it.
fn spare<T: Clone>(call: &Call, len: usize, item: T) -> Option<Scoped<'_, T>> {
    call.grant(len.checked_mul(size_of::<T>())?).then_some(())?;
    Some(call.scoped(call.filled(len, || item.clone()).ok()?))
}
