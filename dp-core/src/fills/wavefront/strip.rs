//! Fills strips of rows along their diagonals, in one lane type, for as long as the proof holds.

use super::arena::{BATCH, Feed, RAMP, TILE, aligned, zeros};
use super::edges::{load_border, store_border};
use super::stream::{Source, Stream};
use super::tables::Edges;
use super::wave::{Setup, Strip, Wave};
use crate::simd::{Border, Lane, MOST_LANES, Pass, Routines, Transposition};
use core::cell::{Cell, RefCell};
use core::ops::Range;

/// Hands border rows from one strip to the next, where different threads fill them.
pub trait Handover<L> {
    /// Waits for the tile of columns from `column` on above `strip`, and copies it into `border`.
    fn take(&self, strip: Strip, column: usize, border: &mut [L]) -> Option<()>;
    /// Passes on whole tiles of the `border` below `strip`.
    fn give(&self, strip: Strip, columns: Range<usize>, border: &[L]);
}

impl<L: Lane> Setup<'_, L> {
    /// Fills as many rows as it can from `row` on, on this thread, and gives the first row left.
    pub fn fill(
        &self,
        edges: &RefCell<&mut dyn Edges>,
        streams: &[Stream],
        sentinels: &[&dyn Source],
        mut row: usize,
    ) -> usize {
        let Some(arena) = self.arena(self.job.rows.end - self.first_row) else { return row };
        let Some(mut buffer) = zeros(self.job.call, arena.len) else { return row };
        let lanes = aligned(&mut buffer);
        let is_loaded = load_border(self, *edges.borrow_mut(), &arena, &mut lanes[arena.above..], row).is_some();
        if is_loaded
            && let Some(mut wave) = Wave::new(self, arena, lanes, edges, streams)
            && self.job.band.is_none_or(|band| wave.stage_fringes(band, sentinels).is_some())
        {
            while let Some(strip) = self.strip(row, wave.arena.lanes)
                && wave.fill_strip(strip, None).is_some()
            {
                (wave.arena.above, wave.arena.below, row) = (wave.arena.below, wave.arena.above, strip.next);
            }
            let border = &mut wave.lanes[wave.arena.above..];
            store_border(self.job, *edges.borrow_mut(), &wave.arena, border, row, self.job.width);
        }
        row
    }
}

impl<L: Lane> Wave<'_, L> {
    pub fn fill_strip(&mut self, strip: Strip, handover: Option<&dyn Handover<L>>) -> Option<()> {
        let job = self.job;
        (self.strip, self.unmeasured) = (strip, 0);
        self.folded.fill([L::GREATEST, L::LEAST]);
        self.leaders.fill([None; 2]);
        self.stage_row_inputs()?;
        // A step without cells, which asks for the start of every input row at once.
        self.entries.clear();
        self.run(0..1, 0..0, true, &[], 1)?;
        let borders = self.arena.borders(job, strip.next - strip.row)?;
        // One step more saves the last cell of the last row.
        let (delay, mut given) = (self.arena.delay(strip.lanes - 1) + 1, 0);
        let steps = job.width + delay;
        for tile in (0..steps).step_by(TILE) {
            let end = steps.min(tile + TILE);
            if let Some(handover) = handover.filter(|_| tile < job.width) {
                handover.take(strip, tile, &mut self.lanes[self.arena.above..])?;
            }
            self.measure_border(tile..tile + TILE)?;
            if tile == 0 && job.is_upright() {
                self.fill_margin()?;
            }
            self.stage_tile(tile)?;
            self.fill_tile(tile..end, &borders)?;
            self.write_tile(tile)?;
            let columns = job.in_range(strip.row, tile..end.min(job.width));
            job.call.work(columns.len() * (strip.next - strip.row) * job.tables).ok()?;
            if let Some(handover) = handover {
                let done = if end == steps { job.width } else { end.saturating_sub(delay) / TILE * TILE };
                handover.give(strip, given..done, &self.lanes[self.arena.below..]);
                given = done;
            }
        }
        self.store_folds()
    }

    /// Runs and proves some steps.
    fn fill_tile(&mut self, steps: Range<usize>, borders: &[Border]) -> Option<()> {
        let (job, is_upright) = (self.job, self.job.is_upright());
        // In these steps every lane is in the interior.
        let [first, last] =
            [0, self.strip.lanes - 1].map(|lane| job.in_range(self.strip.row + lane, job.columns.clone()));
        let steady = last.start + self.arena.delay(self.strip.lanes - 1)..first.end + self.arena.delay(0);
        // What the kernel sees in lanes that are no cells must be looked for again, while the ring still has it.
        let is_watched = !L::INTEGER || job.folds.iter().any(|&folds| folds != [false; 2]);
        let ramp = if is_watched { RAMP.min(self.arena.ring) } else { RAMP };
        let saving = self.steps_at_column();
        let [has_batches, has_profiles] = [Feed::Diagonals, Feed::Profile].map(|feed| self.setup.feeds.contains(&feed));
        let (mut step, mut next_proof) = (steps.start, steps.start);
        while step < steps.end {
            let is_steady = steady.contains(&step);
            // Edge cells that are filled on the way may have any value, so nothing can be proved ahead of them.
            let fills_edges = !is_upright && !is_steady;
            let mut next =
                steps.end.min(if is_steady { steady.end } else { step + if fills_edges { 1 } else { ramp } });
            if step < saving.end {
                next = next.min(saving.start.max(step + 1));
            }
            if job.shape.locates {
                next = next.min(step + self.arena.ring);
            }
            if has_batches {
                if step % BATCH == 0 {
                    self.stage_batch(step)?;
                }
                next = next.min((step + 1).next_multiple_of(BATCH));
            }
            if has_profiles {
                if step % Feed::Profile.steps() == 0 {
                    self.stage_profiles(step)?;
                }
                next = next.min((step + 1).next_multiple_of(Feed::Profile.steps()));
            }
            if step == next_proof || fills_edges || self.has_outgrown_proof() {
                self.prove(step)?;
                next_proof = step + self.steps_until_proof(!fills_edges);
            }
            next = next.min(next_proof);
            self.entries.clear();
            for step in step..if is_upright && !is_steady { next } else { step } {
                match job.band {
                    Some(band) => self.enter_fringes(band, step),
                    None => self.enter_margin(step),
                }
            }
            self.run(step..next, self.vectors(step..next), is_steady, borders, TILE - step % TILE)?;
            if fills_edges {
                self.prove(next)?;
                self.fill_edges(step)?;
                next_proof = next;
            }
            if saving.contains(&step) {
                self.save_column(step)?;
            }
            step = next;
        }
        self.prove(step)
    }

    /// The upcoming addresses are spread over the next `due_in` steps.
    fn run(
        &mut self,
        steps: Range<usize>,
        lanes: Range<usize>,
        is_steady: bool,
        borders: &[Border],
        due_in: usize,
    ) -> Option<()> {
        let upcoming_per_step = if self.upcoming.is_empty() { 0 } else { self.upcoming.len().div_ceil(due_in) };
        let fetched = self.upcoming.len().saturating_sub(steps.len() * upcoming_per_step);
        (self.routines.run)(&Pass {
            arena: Cell::from_mut(&mut *self.lanes).as_slice_of_cells(),
            inputs: &self.arena.inputs,
            outputs: &self.arena.outputs,
            borders,
            entries: &self.entries,
            uniforms: &self.uniforms,
            steps: steps.clone(),
            lanes,
            upcoming: &self.upcoming[fetched..],
            upcoming_per_step,
            seen: Cell::from_mut(&mut self.seen[..]).as_slice_of_cells(),
        });
        self.upcoming.truncate(fetched);
        self.take_seen(steps, !is_steady)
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
                let row = |lane: usize| first_row + (first_lane + lane) * arena.stack;
                let kept = |lane: usize| {
                    arena.tile_columns(step, first_lane + lane, &job.in_range(row(lane), job.kept_columns.clone()))
                };
                let spans = (0..width).map(kept).filter(|(columns, _)| !columns.is_empty());
                let spans = spans.map(|(columns, offset)| offset..offset + columns.len());
                let Some(wanted) = spans.reduce(|all, span| all.start.min(span.start)..all.end.max(span.end)) else {
                    continue;
                };
                let from = output.at(step) + first_lane;
                let (diagonals, scratch) = self.lanes.split_at_mut(arena.scratch);
                let mut rows: [&[L]; MOST_LANES] = [&[]; MOST_LANES];
                for first in (wanted.start & !(width - 1)..wanted.end).step_by(width) {
                    for (step, row) in (first..first + width).zip(&mut rows) {
                        *row = &diagonals[from + step * arena.stride..][..width];
                    }
                    let to = Cell::from_mut(&mut scratch[first..]).as_slice_of_cells();
                    transpose(&Transposition { rows: &rows[..width], to, stride: TILE as u16 });
                }
                self.edges.with(&mut |edges| {
                    for lane in 0..width {
                        let (columns, offset) = kept(lane);
                        let lanes = &mut scratch[lane * TILE + offset..][..columns.len()];
                        if !columns.is_empty() {
                            let cells = job.cells(row(lane), columns);
                            edges.table(table).store(cells, L::erase(lanes), job.infinity, job.shape.down[1]);
                        }
                    }
                    Some(())
                })?;
            }
        }
        Some(())
    }
}
