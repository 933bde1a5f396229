//! Sweeps strips of rows along their diagonals, in one lane type, for as long as the proof holds.

use super::arena::{Arena, TILE, tapped};
use super::diagonal::{Border, MOST_LANES, Pass, Routines, Transposition};
use super::lane::Lane;
use super::proof::Span;
use super::staging::InputRow;
use super::stream::{Segment, Stream, Varies};
use super::{Edges, Job};
use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

/// Fills as many of the job's rows as it can from `first_row` on, and gives the first row left.
pub fn sweep<L: Lane>(job: &Job, edges: &mut dyn Edges, routines: Routines<L>, first_row: usize) -> usize {
    let arena = Arena::new(job, routines.width, size_of::<L>());
    let alignment = 64 / size_of::<L>();
    let enough_rows = job.rows.end.saturating_sub(first_row) >= routines.width.max(job.shape.depth);
    let fits = enough_rows && (arena.len + alignment) * size_of::<L>() <= job.call.spare();
    let Some(mut buffer) = fits.then(|| job.call.filled(arena.len + alignment, || L::ZERO).ok()).flatten() else {
        return first_row;
    };
    let aligned = buffer.as_ptr().align_offset(64).min(alignment);
    let inputs = arena.inputs.len();
    let uniforms = job.streams.len() + job.shape.kernel_taps - inputs + usize::from(job.limits.modulus.is_some());
    let mut wave = Wave {
        job,
        edges,
        routines,
        lanes: &mut buffer[aligned..],
        arena,
        uniforms: Vec::new(),
        cells: Span::ZERO,
        ranges: vec![Span::ZERO; inputs + uniforms],
        proved: false,
        row: first_row,
        height: 0,
        segments: Vec::new(),
        input_rows: Vec::new(),
        upcoming: Vec::new(),
    };
    if wave.start().is_some() {
        while wave.strip().is_some() {}
        wave.store_border();
    }
    let row = wave.row;
    job.call.release(&mut buffer);
    row
}

/// A method that gives `None` has met a value that the lanes cannot be proved to hold, or a fault.
pub(super) struct Wave<'a, L> {
    pub job: &'a Job<'a>,
    pub edges: &'a mut dyn Edges,
    pub routines: Routines<L>,
    pub lanes: &'a mut [L],
    pub arena: Arena,
    pub uniforms: Vec<L>,
    /// The finite cells so far.
    cells: Span,
    /// The values so far of the kernel's inputs, then of its uniforms.
    ranges: Vec<Span>,
    /// Whether the proof has seen `ranges` as they are.
    proved: bool,
    /// The first row of the current strip, and how many it has.
    pub row: usize,
    pub height: usize,
    pub segments: Vec<Segment>,
    /// For each 2-D input and each row of the strip, where its interior lies in the user's memory.
    pub input_rows: Vec<InputRow<'a, L>>,
    pub upcoming: Vec<Range<usize>>,
}

impl<L: Lane> Wave<'_, L> {
    fn start(&mut self) -> Option<()> {
        let job = self.job;
        self.stage_fixed_inputs()?;
        if let Some(modulus) = job.limits.modulus {
            Span::of_lane::<L>().holds(Span { least: 0, greatest: modulus }).then_some(())?;
            self.uniforms.push(L::from_whole(modulus as i64));
        }
        for (table, back) in job.border_rows() {
            let at = self.arena.border_row(job, self.arena.above, table, back);
            let lanes = &mut self.lanes[at..at + job.width];
            self.edges.sheets().load(table, job.segment(self.row - back, 0..job.width), L::erase(lanes), job.infinity);
            if job.shape.down[1] {
                lanes.reverse();
            }
            let seen = self.extremes(at..at + job.width, job.infinity);
            self.see_cells(seen)?;
        }
        self.prove()
    }

    /// Hands the rows above the next strip to whatever goes on from there. Edge cells have used their slots.
    fn store_border(&mut self) {
        let job = self.job;
        for (table, back) in job.border_rows() {
            let at = self.arena.border_row(job, self.arena.above, table, back);
            let (cells, lanes) = (job.segment(self.row - back, 0..job.width), &mut self.lanes[at..at + job.width]);
            self.edges.sheets().store(table, cells, L::erase(lanes), job.infinity, job.shape.down[1]);
        }
    }

    fn strip(&mut self) -> Option<()> {
        let (job, width) = (self.job, self.routines.width);
        let (skew, depth) = (job.shape.skew, job.shape.depth);
        self.height = self.arena.height.min((job.rows.end - self.row) / width * width);
        (self.height >= depth).then_some(())?;
        self.stage_row_inputs()?;
        let borders = self.arena.borders(job, self.height);
        // One step more saves the last cell of the last row.
        let steps = job.width + skew * (self.height - 1 + depth) + 1;
        let steady = job.columns.start + skew * (self.height - 1 + depth)..job.columns.end + skew * depth;
        for tile in (0..steps).step_by(TILE) {
            self.stage_tile(tile)?;
            let (mut step, end) = (tile, steps.min(tile + TILE));
            while step < end {
                let next = if steady.contains(&step) { steady.end.min(end) } else { step + 1 };
                let interior = self.lanes_at(step, &job.columns);
                let seen = self.run(step..next, &interior, &borders);
                if interior.len() == self.height {
                    self.see_cells(seen)?
                } else {
                    self.see_partial(step, &interior)?
                }
                self.prove()?;
                if !steady.contains(&step) {
                    self.fill_edges(step)?;
                }
                step = next;
            }
            self.prove()?;
            self.write_tile(tile);
        }
        (self.arena.above, self.arena.below) = (self.arena.below, self.arena.above);
        self.row += self.height;
        Some(())
    }

    /// The lanes that are in `columns` at `step`.
    #[inline]
    fn lanes_at(&self, step: usize, columns: &Range<usize>) -> Range<usize> {
        let (skew, depth) = (self.job.shape.skew, self.job.shape.depth);
        let reached = |column: usize| {
            let ahead = (step + skew).saturating_sub(column);
            (if skew == 1 { ahead } else { ahead / skew }).saturating_sub(depth).min(self.height)
        };
        reached(columns.end)..reached(columns.start)
    }

    fn whole_vectors(&self, lanes: &Range<usize>) -> Range<usize> {
        let spare = self.routines.width - 1;
        if lanes.is_empty() { 0..0 } else { lanes.start & !spare..(lanes.end + spare) & !spare }
    }

    fn run(&mut self, steps: Range<usize>, interior: &Range<usize>, borders: &[Border]) -> [L; 2] {
        let lanes = self.whole_vectors(interior);
        let upcoming_per_step = self.upcoming.len().div_ceil(TILE - steps.start % TILE);
        let fetched = self.upcoming.len().saturating_sub(steps.len() * upcoming_per_step);
        let seen = (self.routines.run)(&Pass {
            arena: Cell::from_mut(&mut *self.lanes).as_slice_of_cells(),
            inputs: &self.arena.inputs,
            outputs: &self.arena.outputs,
            borders,
            uniforms: &self.uniforms,
            steps,
            lanes,
            upcoming: &self.upcoming[fetched..],
            upcoming_per_step,
        });
        self.upcoming.truncate(fetched);
        seen
    }

    /// The vectors at the ends of a partial diagonal also computed lanes that are no cells, which must not count.
    fn see_partial(&mut self, step: usize, interior: &Range<usize>) -> Option<()> {
        if self.job.limits.modulus.is_some() || interior.is_empty() {
            return Some(());
        }
        let computed = self.whole_vectors(interior);
        for table in 0..self.job.tables {
            let at = self.arena.outputs[table].at(step);
            self.lanes[at + computed.start..at + interior.start].fill(L::ZERO);
            self.lanes[at + interior.end..at + computed.end].fill(L::ZERO);
            let seen = self.extremes(at + computed.start..at + computed.end, self.job.infinity);
            self.see_cells(seen)?;
        }
        Some(())
    }

    /// Computes the cells beside the interior with the whole rules, which find their neighbours in the stores.
    fn fill_edges(&mut self, step: usize) -> Option<()> {
        let (job, shape) = (self.job, self.job.shape);
        for lane in
            self.lanes_at(step, &(0..job.columns.start)).chain(self.lanes_at(step, &(job.columns.end..job.width)))
        {
            let (row, column) = (self.row + lane, step - shape.skew * (lane + shape.depth));
            for tap in shape.taps {
                if let Some(column) = column.checked_add_signed(-tap.columns).filter(|&column| column < job.width) {
                    let at = tapped(&self.arena.outputs, job, tap).at(step) + lane;
                    let cell = job.segment(row - tap.rows, column..column + 1);
                    self.edges.sheets().store(tap.table, cell, L::erase(&mut self.lanes[at..=at]), job.infinity, false);
                }
            }
            let cell = job.segment(row, column..column + 1);
            self.edges.fill([cell.row, cell.first_column]).ok()?;
            for table in 0..job.tables {
                let at = self.arena.outputs[table].at(step) + lane;
                self.edges.sheets().load(table, cell, L::erase(&mut self.lanes[at..=at]), job.infinity);
                if job.infinity == 0 || self.lanes[at] != L::infinity(job.infinity) {
                    self.see_cells([self.lanes[at]; 2])?;
                }
            }
        }
        Some(())
    }

    /// Writes out the cells of the tile that starts at `step`, where the tables keep them.
    fn write_tile(&mut self, step: usize) {
        let (job, width) = (self.job, self.routines.width);
        for table in (0..job.tables).filter(|&table| job.shape.kept[table]) {
            for first_lane in (0..self.height).step_by(width) {
                let kept = |wave: &Self, lane: usize| wave.tile_columns(step, first_lane + lane, &job.kept_columns);
                if (0..width).all(|lane| kept(self, lane).0.is_empty()) {
                    continue;
                }
                let (from, stride) = (self.arena.outputs[table].at(step) + first_lane, self.arena.stride);
                let (diagonals, scratch) = self.lanes.split_at_mut(self.arena.scratch);
                for first in (0..TILE).step_by(width) {
                    let rows: [&[L]; MOST_LANES] =
                        core::array::from_fn(|row| &diagonals[from + (first + row % width) * stride..][..width]);
                    let to = Cell::from_mut(&mut scratch[first..]).as_slice_of_cells();
                    (self.routines.transpose)(&Transposition { rows: &rows[..width], to, stride: TILE });
                }
                for lane in 0..width {
                    let (columns, offset) = kept(self, lane);
                    let lanes = &mut self.lanes[self.arena.scratch + lane * TILE + offset..][..columns.len()];
                    if !columns.is_empty() {
                        let cells = job.segment(self.row + first_lane + lane, columns);
                        self.edges.sheets().store(table, cells, L::erase(lanes), job.infinity, job.shape.down[1]);
                    }
                }
            }
        }
    }

    /// The part of `columns` that `lane` passes in the tile from `step` on, and how far into the tile that begins.
    #[inline]
    pub fn tile_columns(&self, step: usize, lane: usize, columns: &Range<usize>) -> (Range<usize>, usize) {
        let delay = self.job.shape.skew * (lane + self.job.shape.depth);
        let (start, end) = (step.max(columns.start + delay), (step + TILE).min(columns.end + delay));
        if start < end { (start - delay..end - delay, start - step) } else { (0..0, 0) }
    }

    /// The lanes that complete the last vector must be 0 or have been seen already.
    pub fn extremes(&mut self, lanes: Range<usize>, infinity: i8) -> [L; 2] {
        let len = lanes.len().next_multiple_of(self.routines.width);
        (self.routines.extremes)(Cell::from_mut(&mut self.lanes[lanes.start..][..len]).as_slice_of_cells(), infinity)
    }

    /// The range of some lanes, if they are all finite values of the lane and lie within `limits`.
    fn span_of(seen: [L; 2], limits: Span) -> Option<Span> {
        if !L::INTEGER {
            return seen[0].partial_cmp(&seen[0]).map(|_| Span::ZERO);
        }
        let span = Span { least: seen[0].whole().into(), greatest: seen[1].whole().into() };
        (limits.holds(span) && Span::of_lane::<L>().holds(span)).then_some(span)
    }

    fn see_cells(&mut self, seen: [L; 2]) -> Option<()> {
        let cells = self.cells.union(Self::span_of(seen, self.job.limits.cells)?);
        if cells != self.cells {
            (self.cells, self.proved) = (cells, false);
            self.ranges[..self.job.shape.kernel_taps].fill(cells);
        }
        Some(())
    }

    /// Notes the values of the stream at `position`.
    pub fn see_input(&mut self, position: usize, seen: [L; 2]) -> Option<()> {
        let (streams, stream) = (self.job.streams, &self.job.streams[position]);
        let span = Self::span_of(seen, if stream.is_operand { self.job.limits.cells } else { Span::ANY })?;
        let is_uniform = |stream: &Stream| stream.varies == Varies::Never;
        let first = if is_uniform(stream) { self.arena.inputs.len() } else { self.job.shape.kernel_taps };
        let range = &mut self.ranges
            [first + streams[..position].iter().filter(|other| is_uniform(other) == is_uniform(stream)).count()];
        self.proved &= range.holds(span);
        *range = range.union(span);
        Some(())
    }

    fn prove(&mut self) -> Option<()> {
        if !self.proved && L::INTEGER && self.job.limits.modulus.is_none() {
            let computed = (self.job.computed_values)(&self.ranges);
            self.proved = Span::of_lane::<L>().holds(computed) && self.job.limits.intermediates.holds(computed);
            return self.proved.then_some(());
        }
        Some(())
    }
}
