//! A stream that uses the row only through a few small values, such as a lookup by two letters, has only a few
//! distinct rows. Each is computed once, and the lanes gather their values from those.

use super::Job;
use super::arena::{Feed, zeros};
use super::stream::{CellRange, Source, Stream};
use crate::fault::{collected, with_capacity};
use crate::simd::vector::{GATHERED, halves, paired};
use crate::simd::{Lane, Lanes, Routines};
use crate::storage::Scoped;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

const MOST_KINDS: usize = 256;
/// Each kind of row must stand for this many on average.
const ROWS_PER_KIND: usize = 2;
/// The rows whose keys are computed together.
const BLOCK: usize = 64;

pub struct Profile<'c, L> {
    first_row: usize,
    /// For each row.
    kinds: Scoped<'c, i16>,
    /// For each kind of row, its interior in the order of the fill. Before and after them all lies `padding`, for the
    /// lanes of a vector that are no cells.
    pub values: Scoped<'c, L>,
    padding: usize,
    /// Whether the values are so small that each shares its lane with a later one, which halves the gathering.
    pub is_paired: bool,
    /// The least and greatest value.
    pub seen: [L; 2],
}

impl<'c, L: Lane> Profile<'c, L> {
    pub fn new(job: &Job<'c>, stream: &Stream, routines: &Routines<L>, rows: Range<usize>) -> Option<Self> {
        let (keys, columns) = (stream.keys.filter(|_| !stream.may_be_infinite)?, job.columns.len());
        let (call, first_row, mut kinds) = (job.call, rows.start, zeros(job.call, rows.len())?);
        let (firsts, padding) =
            (sort_rows(job, keys, rows, &mut kinds)?, routines.width * job.shape.skew + Feed::Profile.steps());
        // The wave itself has the first claim on the budget.
        let most = (call.spare() / 2 / size_of::<L>()).min(1 << 30);
        let len = firsts.len().checked_mul(columns).filter(|&len| len <= most)?;
        let mut values = zeros(call, len + 2 * padding)?;
        let range = |(kind, row)| CellRange { at: kind * columns, ..job.cells(row, job.columns.clone()) };
        stream.stage(&collected(firsts.into_iter().enumerate().map(range))?, &mut values[padding..], 0)?;
        if job.shape.down[1] {
            values[padding..].chunks_exact_mut(columns).for_each(<[L]>::reverse);
        }
        let seen = (routines.extremes)(Cell::from_mut(&mut values[..]).as_slice_of_cells(), 0);
        let is_paired = L::INTEGER && size_of::<L>() <= 4 && seen.iter().all(|&end| halves(end)[0] == end);
        let cells = Cell::from_mut(&mut values[..]).as_slice_of_cells();
        for (first, second) in cells.iter().zip(if is_paired { &cells[GATHERED..] } else { &[] }) {
            first.set(paired(first.get(), second.get()));
        }
        Some(Self { first_row, kinds, values, padding, is_paired, seen })
    }

    /// Where the values of a row would be at step 0, if it is at column 0 after `delay` steps.
    pub fn start(&self, job: &Job, row: usize, delay: usize) -> i32 {
        let first = self.padding + self.kinds[row - self.first_row] as usize * job.columns.len();
        first.wrapping_sub(job.columns.start + delay) as i32
    }
}

/// Gives rows with equal keys one kind, and lists the first row of each, unless there are too many.
fn sort_rows(job: &Job, keys: &[&dyn Source], rows: Range<usize>, kinds: &mut [i16]) -> Option<Vec<usize>> {
    let (count, column, most) = (keys.len(), job.columns.start, MOST_KINDS.min(rows.len() / ROWS_PER_KIND));
    let (mut firsts, mut known) = (with_capacity(most)?, with_capacity::<i64>(most * count)?);
    let (mut block, mut guesses) = (collected((0..BLOCK * count).map(|_| 0))?, [0; MOST_KINDS]);
    for start in rows.clone().step_by(BLOCK) {
        let len = BLOCK.min(rows.end - start);
        for (number, key) in keys.iter().enumerate() {
            key.stage(&[job.across([start, column], [1, 0], len, number * BLOCK)], Lanes::I64(&mut block), 0)?;
        }
        // The ends of a lane stand for floats and for all that does not fit.
        (!block.contains(&i64::MIN) && !block.contains(&i64::MAX)).then_some(())?;
        for (place, row) in (start..start + len).enumerate() {
            let key = || block.chunks_exact(BLOCK).map(|values| values[place]);
            let is_same =
                |&kind: &usize| kind < firsts.len() && key().eq(known[kind * count..][..count].iter().copied());
            let guess = &mut guesses[key().next().unwrap_or(0) as usize % MOST_KINDS];
            *guess = [*guess].into_iter().chain(0..firsts.len()).find(is_same).unwrap_or(firsts.len());
            kinds[row - rows.start] = *guess as i16;
            if *guess == firsts.len() {
                (firsts.len() < most).then_some(())?;
                firsts.push(row);
                known.extend(key());
            }
        }
    }
    Some(firsts)
}
