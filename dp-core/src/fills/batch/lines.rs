//! Buffers of *lines*, each of which has a value for every input of a block.

use super::shape::LANES;
use crate::fills::instruction_set::{HasVectors, vectorised};
use crate::simd::vector::{self, GATHERED, Gathering, Vector, Vectorised};
use crate::simd::{CACHE_LINE, Lane, Transposition};
use alloc::vec::Vec;
use core::cell::Cell;

pub type Line<L> = [Cell<L>; LANES];

/// More would fall out of the caches, where one input at a time is as fast.
const MOST_LINES: usize = 1 << 16;

/// What a run of values must be a multiple of in length, to be transposed.
pub const SQUARE: usize = 8;

/// It only grows, and keeps whatever it held.
pub struct Lines<L>(Vec<L>);

impl<L> Default for Lines<L> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<L: Lane> Lines<L> {
    /// Makes room for so many lines, and gives their values.
    #[inline]
    pub fn with_room(&mut self, lines: usize) -> Option<&mut [L]> {
        let len = (lines <= MOST_LINES).then_some(lines * LANES + CACHE_LINE)?;
        if self.0.len() < len {
            self.0.try_reserve(len - self.0.len()).ok()?;
            self.0.resize(len, L::ZERO);
        }
        Some(&mut self.values_mut()[..lines * LANES])
    }

    #[inline(always)]
    fn start(&self) -> usize {
        (self.0.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<L>()).min(self.0.len())
    }

    #[inline(always)]
    pub fn values(&self) -> &[L] {
        &self.0[self.start()..]
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [L] {
        let start = self.start();
        &mut self.0[start..]
    }

    #[inline(always)]
    pub fn lines(&mut self) -> &[Line<L>] {
        shared(self.values_mut()).as_chunks().0
    }
}

#[inline(always)]
fn shared<L>(values: &mut [L]) -> &[Cell<L>] {
    Cell::from_mut(values).as_slice_of_cells()
}

/// Makes `lines` of one run for each input.
pub fn transpose<L: HasVectors>(runs: &[&[L]; LANES], lines: &mut [L]) {
    struct Work<'a, L>(&'a [&'a [L]; LANES], &'a [Cell<L>]);
    impl<L: Lane> Vectorised<L> for Work<'_, L> {
        type Output = ();

        #[inline(always)]
        fn run<V: Vector<Lane = L>>(self) {
            for first in (0..LANES).step_by(V::WIDTH) {
                let rows = &self.0[first..][..V::WIDTH];
                V::transpose(&Transposition { rows, to: &self.1[first..], stride: LANES as u16 });
            }
        }
    }
    if !lines.is_empty() {
        vectorised(Work(runs, shared(lines)));
    }
}

/// For each line of `starts`, makes `len` lines of the runs of `values` from there.
pub fn gather<L: HasVectors>(values: &[L], starts: &[i32], len: usize, lines: &mut [L]) {
    struct Work<'a, L>(&'a [L], &'a [i32], usize, &'a [Cell<L>]);
    impl<L: Lane> Vectorised<L> for Work<'_, L> {
        type Output = ();

        #[inline(always)]
        fn run<V: Vector<Lane = L>>(self) {
            let (Self(values, starts, len, lines), stride) = (self, LANES as u16);
            for (row, starts) in starts.as_chunks::<LANES>().0.iter().enumerate() {
                for origin in (0..len).step_by(GATHERED) {
                    let to = &lines[(row * len + origin) * LANES..];
                    V::gather(&Gathering { values, is_paired: false, starts, origin, to, stride });
                }
            }
        }
    }
    vectorised(Work(values, starts, len, shared(lines)));
}

/// The least and greatest of `values` and 0, the infinity with this sign aside.
pub fn extremes<L: HasVectors>(values: &mut [L], infinity: i8) -> [L; 2] {
    struct Work<'a, L>(&'a [Cell<L>], i8);
    impl<L: Lane> Vectorised<L> for Work<'_, L> {
        type Output = [L; 2];

        #[inline(always)]
        fn run<V: Vector<Lane = L>>(self) -> [L; 2] {
            vector::extremes::<V>(self.0, self.1)
        }
    }
    vectorised(Work(shared(values), infinity))
}
