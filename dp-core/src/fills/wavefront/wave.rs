//! Sweeps strips of rows along their diagonals, in one lane type, for as long as the proof holds.

use super::Job;
use super::arena::{Arena, BATCH, Feed, TILE};
use super::edges::{Edges, Tables, load_border, store_border};
use super::profile::Profile;
use super::proof::{Proof, Span};
use super::staging::{self, InputRow};
use super::stream::{Segment, Stream};
use crate::fault::fallible::{collected, with_capacity};
use crate::simd::lane::Lane;
use crate::simd::pass::{Border, Pass};
use crate::simd::vector::{MOST_LANES, Routines, Transposition};
use crate::storage::call::Call;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::ops::Range;

/// How one lane type goes over a job: what all threads that sweep it share.
pub struct Course<'a, L> {
    pub job: &'a Job<'a>,
    pub routines: Routines<L>,
    pub feeds: Vec<Feed>,
    /// For each stream.
    pub profiles: Vec<Option<Profile<L>>>,
    pub first_row: usize,
}

/// The rows of a strip. The next one starts at `next`, and repeats some of them where the rest would not come to
/// whole vectors.
#[derive(Clone, Copy)]
pub struct Strip {
    pub row: usize,
    pub lanes: usize,
    pub next: usize,
}

/// Hands border rows from one strip to the next, where different threads sweep them.
pub trait Handover<L> {
    /// Waits for the tile of columns from `column` on above `strip`, and copies it into `border`.
    fn take(&self, strip: Strip, column: usize, border: &mut [L]) -> Option<()>;
    /// Passes on whole tiles of the `border` below `strip`.
    fn give(&self, strip: Strip, columns: Range<usize>, border: &[L]);
}

impl<'a, L: Lane> Course<'a, L> {
    /// Takes the first of `routines` whose vectors the rows can fill.
    pub fn new(
        call: &Call,
        job: &'a Job,
        streams: &[Stream],
        routines: [Option<Routines<L>>; 2],
        first_row: usize,
    ) -> Option<Self> {
        let rows = first_row..job.rows.end;
        let routines =
            routines.into_iter().flatten().find(|routines| routines.width * routines.stack.rows <= rows.len())?;
        let (mut profiles, mut feeds) = (with_capacity(streams.len())?, with_capacity(streams.len())?);
        for stream in streams {
            let profile = Profile::new(call, job, stream, rows.clone());
            feeds.push(staging::feed::<L>(job, stream, profile.is_some()));
            profiles.push(profile);
        }
        Some(Self { job, routines, feeds, profiles, first_row })
    }

    pub fn release(self, call: &Call) {
        self.profiles.into_iter().flatten().for_each(|profile| profile.release(call));
    }

    pub fn arena(&self, most_rows: usize) -> Option<Arena> {
        Arena::new(self.job, &self.feeds, [self.routines.width, size_of::<L>()], self.routines.stack, most_rows)
    }

    /// The strip from `row` on, of at most so many lanes.
    pub fn strip(&self, row: usize, lanes: usize) -> Option<Strip> {
        let (width, stack) = (self.routines.width, self.routines.stack.rows);
        let left = self.job.rows.end - row;
        let lanes = lanes.min(left / (width * stack) * width);
        let repeated = left.next_multiple_of(width * stack) - left;
        (lanes > 0).then(|| Strip { row, lanes, next: row + lanes * stack - repeated })
    }

    /// Fills as many rows as it can from `row` on, on this thread, and gives the first row left.
    pub fn sweep(&self, call: &Call, edges: &RefCell<&mut dyn Edges>, streams: &[Stream], mut row: usize) -> usize {
        let Some(arena) = self.arena(self.job.rows.end - self.first_row) else { return row };
        let Some(mut buffer) = zeros(call, arena.len) else { return row };
        let lanes = aligned(&mut buffer);
        let is_loaded = load_border(self, *edges.borrow_mut(), &arena, &mut lanes[arena.above..], row).is_some();
        if is_loaded && let Some(mut wave) = Wave::new(self, arena, lanes, edges, streams) {
            while let Some(strip) = self.strip(row, wave.arena.lanes)
                && wave.sweep(strip, None).is_some()
            {
                (wave.arena.above, wave.arena.below, row) = (wave.arena.below, wave.arena.above, strip.next);
            }
            let border = &mut wave.lanes[wave.arena.above..];
            store_border(self.job, *edges.borrow_mut(), &wave.arena, border, row, self.job.width);
        }
        call.release(&mut buffer);
        row
    }
}

const ALIGNMENT: usize = 64;

/// At least `len` lanes from a cache line on, if the budget has room. Having none is no fault.
pub fn zeros<L: Lane>(call: &Call, len: usize) -> Option<Vec<L>> {
    let len = len.checked_add(ALIGNMENT / size_of::<L>())?;
    (len <= call.spare() / size_of::<L>()).then(|| call.filled(len, || L::ZERO).ok()).flatten()
}

pub fn aligned<L>(buffer: &mut [L]) -> &mut [L] {
    let skipped = buffer.as_ptr().align_offset(ALIGNMENT).min(ALIGNMENT / size_of::<L>());
    &mut buffer[skipped..]
}

/// A method that gives `None` has met a value that the lanes cannot be proved to hold, or a fault.
pub(super) struct Wave<'a, L> {
    pub course: &'a Course<'a, L>,
    pub job: &'a Job<'a>,
    pub routines: Routines<L>,
    pub tables: &'a dyn Tables,
    pub streams: &'a [Stream<'a>],
    pub lanes: &'a mut [L],
    pub arena: Arena,
    pub uniforms: Vec<L>,
    /// Floats and residues need none.
    pub proof: Option<Proof>,
    /// The first step whose cells the proof has not seen, and whether it has proved those after it ahead.
    pub unwatched: usize,
    pub is_proved_ahead: bool,
    /// For each table, the extremes of the last pass and of the strip so far.
    pub seen: Vec<[L; 2]>,
    pub folded: Vec<[L; 2]>,
    pub strip: Strip,
    pub segments: Vec<Segment>,
    /// For each 2-D input and each row of the strip, where its interior lies in memory.
    pub input_rows: Vec<InputRow<'a, L>>,
    pub upcoming: Vec<Range<usize>>,
}

impl<'a, L: Lane> Wave<'a, L> {
    pub fn new(
        course: &'a Course<L>,
        arena: Arena,
        lanes: &'a mut [L],
        tables: &'a dyn Tables,
        streams: &'a [Stream],
    ) -> Option<Self> {
        let (job, row, lane) = (course.job, course.first_row, Span::of_lane::<L>());
        let allowed = [job.limits.cells, job.limits.intermediates].map(|limit| limit.intersection(lane));
        let proof = match L::INTEGER && job.limits.modulus.is_none() {
            true => Some(Proof::new(job.computed_cells, [job.shape.kernel_neighbours, streams.len()], allowed, TILE)?),
            false => None,
        };
        let tiled_rows = course.feeds.iter().filter(|&&feed| feed == Feed::Tiles).count() * arena.lanes;
        let extremes = || collected((0..job.tables).map(|_| [L::ZERO; 2]));
        let mut wave = Self {
            course,
            job,
            routines: course.routines,
            tables,
            streams,
            lanes,
            arena,
            uniforms: with_capacity(streams.len() + 1)?,
            proof,
            unwatched: 0,
            is_proved_ahead: false,
            seen: extremes()?,
            folded: extremes()?,
            strip: Strip { row, lanes: 0, next: row },
            segments: with_capacity(BATCH.max(course.routines.width))?,
            input_rows: with_capacity(tiled_rows)?,
            upcoming: with_capacity(tiled_rows)?,
        };
        wave.stage_fixed_inputs()?;
        if let Some(modulus) = job.limits.modulus {
            lane.holds(Span { least: 0, greatest: modulus }).then_some(())?;
            wave.uniforms.push(L::from_whole(modulus as i64));
        }
        Some(wave)
    }

    pub fn sweep(&mut self, strip: Strip, handover: Option<&dyn Handover<L>>) -> Option<()> {
        let job = self.job;
        (self.strip, self.unwatched) = (strip, 0);
        self.folded.fill([L::GREATEST, L::LEAST]);
        self.stage_row_inputs()?;
        // A step without cells, which asks for the start of every input row at once.
        self.run(0..1, 0..0, &[], 1)?;
        let borders = self.arena.borders(job, strip.next - strip.row)?;
        // One step more saves the last cell of the last row.
        let (delay, mut given) = (self.arena.delay(strip.lanes - 1) + 1, 0);
        let steps = job.width + delay;
        for tile in (0..steps).step_by(TILE) {
            let end = steps.min(tile + TILE);
            if let Some(handover) = handover.filter(|_| tile < job.width) {
                handover.take(strip, tile, &mut self.lanes[self.arena.above..])?;
            }
            self.watch_border(tile..tile + TILE)?;
            if tile == 0 && job.is_upright() {
                self.fill_margin()?;
            }
            self.stage_tile(tile)?;
            self.sweep_tile(tile..end, &borders)?;
            self.write_tile(tile)?;
            if let Some(handover) = handover {
                let done = if end == steps { job.width } else { end.saturating_sub(delay) / TILE * TILE };
                handover.give(strip, given..done, &self.lanes[self.arena.below..]);
                given = done;
            }
        }
        self.store_folds()
    }

    /// Runs and proves some steps.
    fn sweep_tile(&mut self, steps: Range<usize>, borders: &[Border]) -> Option<()> {
        let (job, is_upright) = (self.job, self.job.is_upright());
        // In these steps every lane is in the interior.
        let steady = job.columns.start + self.arena.delay(self.strip.lanes - 1)..job.columns.end + self.arena.delay(0);
        let has_batches = self.course.feeds.contains(&Feed::Diagonals);
        let (mut step, mut next_watch) = (steps.start, steps.start);
        while step < steps.end {
            let is_steady = steady.contains(&step);
            let mut next = if is_steady { steady.end.min(steps.end) } else { step + 1 };
            if has_batches {
                if step % BATCH == 0 {
                    self.stage_batch(step)?;
                }
                next = next.min((step + 1).next_multiple_of(BATCH));
            }
            // Edge cells that are filled on the way may have any value, so nothing can be proved ahead of them.
            let fills_edges = !is_upright && !is_steady;
            if step == next_watch || fills_edges || self.has_outgrown_proof() {
                self.watch(step)?;
                next_watch = step + self.steps_until_watch(!fills_edges);
            }
            next = next.min(next_watch);
            self.run(step..next, self.interior(step), borders, TILE - step % TILE)?;
            if fills_edges {
                self.watch(next)?;
                self.fill_edges(step)?;
                next_watch = next;
            } else if !is_steady {
                self.enter_margin(step);
            }
            step = next;
        }
        self.watch(step)
    }

    #[inline]
    pub fn interior(&self, step: usize) -> Range<usize> {
        self.arena.lanes_at(step, &self.job.columns, self.strip.lanes)
    }

    /// The upcoming addresses are spread over the next `due_in` steps.
    fn run(&mut self, steps: Range<usize>, interior: Range<usize>, borders: &[Border], due_in: usize) -> Option<()> {
        let (first, spare) = (steps.start, self.routines.width - 1);
        let lanes = if interior.is_empty() { 0..0 } else { interior.start & !spare..(interior.end + spare) & !spare };
        let is_exact = lanes == interior;
        let upcoming_per_step = if self.upcoming.is_empty() { 0 } else { self.upcoming.len().div_ceil(due_in) };
        let fetched = self.upcoming.len().saturating_sub(steps.len() * upcoming_per_step);
        (self.routines.run)(&Pass {
            arena: Cell::from_mut(&mut *self.lanes).as_slice_of_cells(),
            inputs: &self.arena.inputs,
            outputs: &self.arena.outputs,
            borders,
            uniforms: &self.uniforms,
            steps,
            lanes,
            upcoming: &self.upcoming[fetched..],
            upcoming_per_step,
            seen: Cell::from_mut(&mut self.seen[..]).as_slice_of_cells(),
        });
        self.upcoming.truncate(fetched);
        self.take_seen((!is_exact).then_some(first))
    }

    /// Writes out the cells of the tile that starts at `step`, where the tables keep them.
    fn write_tile(&mut self, step: usize) -> Option<()> {
        let (job, arena, Routines { width, transpose, .. }) = (self.job, &self.arena, self.routines);
        if step + TILE <= job.kept_columns.start || !job.keeps_rows() {
            return Some(());
        }
        for (number, output) in
            arena.outputs.iter().enumerate().filter(|(number, _)| job.shape.kept[number % job.tables])
        {
            let (first_row, table) = (self.strip.row + number / job.tables, number % job.tables);
            for first_lane in (0..self.strip.lanes).step_by(width) {
                let kept = |lane: usize| arena.tile_columns(step, first_lane + lane, &job.kept_columns);
                if (0..width).all(|lane| kept(lane).0.is_empty()) {
                    continue;
                }
                let from = output.at(step) + first_lane;
                let (diagonals, scratch) = self.lanes.split_at_mut(arena.scratch);
                for first in (0..TILE).step_by(width) {
                    let rows: [&[L]; MOST_LANES] = core::array::from_fn(|row| {
                        &diagonals[from + (first + (row & (width - 1))) * arena.stride..][..width]
                    });
                    let to = Cell::from_mut(&mut scratch[first..]).as_slice_of_cells();
                    transpose(&Transposition { rows: &rows[..width], to, stride: TILE as u16 });
                }
                self.tables.with(&mut |edges| {
                    for lane in 0..width {
                        let (columns, offset) = kept(lane);
                        let lanes = &mut scratch[lane * TILE + offset..][..columns.len()];
                        if !columns.is_empty() {
                            let cells = job.segment(first_row + (first_lane + lane) * arena.stack, columns);
                            edges.sheets().store(table, cells, L::erase(lanes), job.infinity, job.shape.down[1]);
                        }
                    }
                    Some(())
                })?;
            }
        }
        Some(())
    }
}
