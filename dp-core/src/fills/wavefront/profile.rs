//! A stream that uses the row only through a few small values, such as a lookup by two letters, has only a few
//! distinct rows. Each is computed once.

use super::Job;
use super::arena::zeros;
use super::stream::{CellRange, Source, Stream};
use crate::fault::{collected, with_capacity};
use crate::simd::{Lane, Lanes};
use crate::storage::Scoped;
use alloc::vec::Vec;
use core::ops::Range;

const MOST_KINDS: usize = 128;
/// Each kind of row must stand for this many on average.
const ROWS_PER_KIND: usize = 4;
/// The rows whose keys are computed together.
const BLOCK: usize = 64;

pub struct Profile<'c, L> {
    first_row: usize,
    /// For each row.
    kinds: Scoped<'c, i16>,
    /// For each kind of row, its interior by rising coordinate.
    values: Scoped<'c, L>,
    columns: usize,
}

impl<'c, L: Lane> Profile<'c, L> {
    pub fn new(job: &Job<'c>, stream: &Stream, rows: Range<usize>) -> Option<Self> {
        let (keys, columns) = (stream.keys.filter(|_| !stream.may_be_infinite)?, job.columns.len());
        let (call, first_row, mut kinds) = (job.call, rows.start, zeros(job.call, rows.len())?);
        let firsts = sort_rows(job, keys, rows, &mut kinds)?;
        // The wave itself has the first claim on the budget.
        let len = firsts.len().checked_mul(columns).filter(|&len| len <= call.spare() / 2 / size_of::<L>())?;
        let mut values = zeros(call, len)?;
        let range = |(kind, row)| CellRange { at: kind * columns, ..job.cells(row, job.columns.clone()) };
        stream.stage(&collected(firsts.into_iter().enumerate().map(range))?, &mut values, 0)?;
        Some(Self { first_row, kinds, values, columns })
    }

    pub fn row(&self, row: usize) -> &[L] {
        &self.values[self.kinds[row - self.first_row] as usize * self.columns..][..self.columns]
    }
}

/// Gives rows with equal keys one kind, and lists the first row of each, unless there are too many.
fn sort_rows(job: &Job, keys: &[&dyn Source], rows: Range<usize>, kinds: &mut [i16]) -> Option<Vec<usize>> {
    let (count, column, most) = (keys.len(), job.columns.start, MOST_KINDS.min(rows.len() / ROWS_PER_KIND));
    let (mut firsts, mut known) = (with_capacity(most)?, with_capacity::<i64>(most * count)?);
    let mut block = collected((0..BLOCK * count).map(|_| 0))?;
    for start in rows.clone().step_by(BLOCK) {
        let block_rows = start..rows.end.min(start + BLOCK);
        for (number, key) in keys.iter().enumerate() {
            let range =
                |row: usize| CellRange { at: (row - start) * count + number, ..job.cells(row, column..column + 1) };
            key.stage(&collected(block_rows.clone().map(range))?, Lanes::I64(&mut block), 0)?;
        }
        // The ends of a lane stand for floats and for all that does not fit.
        (!block.contains(&i64::MIN) && !block.contains(&i64::MAX)).then_some(())?;
        for row in block_rows {
            let key = &block[(row - start) * count..][..count];
            let found = (0..firsts.len()).find(|kind| known[kind * count..][..count].iter().eq(key));
            kinds[row - rows.start] = found.unwrap_or(firsts.len()) as i16;
            if found.is_none() {
                (firsts.len() < most).then_some(())?;
                firsts.push(row);
                known.extend_from_slice(key);
            }
        }
    }
    Some(firsts)
}
