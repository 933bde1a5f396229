//! Brings a kernel's inputs into the lanes where its cursors expect them.

use super::arena::{BATCH, Feed, TILE};
use super::measure::joined;
use super::profile::Profile;
use super::stream::{CellRange, Shortcut};
use super::wave::{InputRow, Wave};
use crate::simd::vector::{GATHERED, Gathering};
use crate::simd::{CACHE_LINE, Lane, MOST_LANES, Transposition, View};
use core::cell::Cell;
use core::ops::Range;

impl<'a, L: Lane> Wave<'a, L> {
    /// The positions of the streams with this feed.
    fn fed(&self, feed: Feed) -> impl Iterator<Item = usize> + use<'a, L> {
        let feeds = &self.setup.feeds;
        (0..feeds.len()).filter(move |&position| feeds[position] == feed)
    }

    /// The same with each level of the stacks.
    fn levels(&self, feed: Feed) -> impl Iterator<Item = (usize, usize)> + use<'a, L> {
        let stack = self.arena.stack;
        self.fed(feed).flat_map(move |position| (0..stack).map(move |level| (position, level)))
    }

    /// The sign of the infinity that may be among a stream's values.
    fn infinity(&self, position: usize) -> i8 {
        if self.streams[position].may_be_infinite { self.job.infinity } else { 0 }
    }

    /// Converts the values of `self.ranges`, and notes the span of the `lanes` that hold them.
    fn stage(&mut self, position: usize, lanes: Range<usize>) -> Option<()> {
        let infinity = self.infinity(position);
        self.streams[position].stage(&self.ranges, self.lanes, infinity)?;
        let seen = self.extremes(lanes, infinity);
        self.see_input(position, seen)
    }

    fn stage_one(&mut self, position: usize, range: CellRange) -> Option<()> {
        self.ranges.clear();
        self.ranges.push(range);
        self.stage(position, range.at..range.at + range.len)
    }

    /// The inputs that are the same for every strip.
    pub fn stage_fixed_inputs(&mut self) -> Option<()> {
        let (job, columns, row) = (self.job, self.job.columns.clone(), self.strip.row);
        for position in self.fed(Feed::Uniform) {
            let at = self.arena.streams[position].1;
            self.stage_one(position, CellRange { at, ..job.cells(row, columns.start..columns.start + 1) })?;
            self.uniforms.push(self.lanes[at]);
        }
        for position in self.fed(Feed::Columns) {
            let at = self.arena.column_zero(job, self.arena.streams[position].1) + 1 - columns.end;
            self.stage_one(position, CellRange { at, ..job.cells(row, columns.clone()) })?;
            if !job.shape.down[1] {
                self.lanes[at..at + columns.len()].reverse();
            }
        }
        self.fed(Feed::Profile)
            .try_for_each(|position| self.see_input(position, self.setup.profiles[position].as_ref()?.seen))
    }

    pub fn stage_row_inputs(&mut self) -> Option<()> {
        let (job, first, strip, stack) = (self.job, self.job.columns.start, self.strip, self.arena.stack);
        for (position, level) in self.levels(Feed::Rows) {
            let at = self.arena.streams[position].1 + level * self.arena.pitch;
            self.stage_one(
                position,
                job.across([strip.row + level, first], [stack.cast_signed(), 0], strip.lanes, at),
            )?;
        }
        let rows = |level: usize| (0..strip.lanes).map(move |lane| strip.row + lane * stack + level);
        self.starts.clear();
        for (position, level) in self.levels(Feed::Profile) {
            let profile = self.setup.profiles[position].as_ref()?;
            self.starts
                .extend(rows(level).enumerate().map(|(lane, row)| profile.start(job, row, self.arena.delay(lane))));
        }
        self.input_rows.clear();
        self.upcoming.clear();
        for (position, level) in self.levels(Feed::Tiles) {
            self.input_rows.extend(rows(level).map(|row| {
                let view = match self.streams[position].shortcut {
                    Shortcut::Sliced(source) => source.view(&job.cells(row, job.columns.clone())),
                    _ => None,
                };
                let (view, addresses) = view.unwrap_or((View::Other, 0..0));
                InputRow { values: L::of_view(view).unwrap_or_default(), addresses }
            }));
            self.look_ahead(self.input_rows.len() - strip.lanes, 0);
        }
        Some(())
    }

    /// Gathers from the profiles for the steps from `first_step` on.
    pub fn stage_profiles(&mut self, first_step: usize) -> Option<()> {
        let (steps, stride) = (Feed::Profile.steps(), self.arena.stride);
        let lanes = self.vectors(first_step..first_step + steps);
        for ((position, level), starts) in self.levels(Feed::Profile).zip(self.starts.chunks(self.strip.lanes)) {
            let Profile { values, is_paired, .. } = self.setup.profiles[position].as_ref()?;
            let at = self.arena.streams[position].1 + level * self.arena.pitch + lanes.start;
            for step in (0..if *is_paired { 1 } else { steps }).step_by(GATHERED) {
                (self.routines.gather)(&Gathering {
                    values,
                    is_paired: *is_paired,
                    starts: &starts[lanes.clone()],
                    origin: first_step + step,
                    to: Cell::from_mut(&mut self.lanes[at + step * stride..]).as_slice_of_cells(),
                    stride: stride as u16,
                });
            }
        }
        Some(())
    }

    /// Computes the inputs that come along diagonals, for the batch that starts at `first_step`.
    pub fn stage_batch(&mut self, first_step: usize) -> Option<()> {
        for position in self.fed(Feed::Diagonals) {
            let Shortcut::Diagonals(source) = self.streams[position].shortcut else { return None };
            let (base, infinity) = (self.arena.streams[position].1, self.infinity(position));
            let (job, arena, strip) = (self.job, &self.arena, self.strip);
            self.ranges.clear();
            for step in first_step..first_step + BATCH {
                let lanes = self.interior(step);
                if !lanes.is_empty() {
                    let (column, at) =
                        (step - arena.delay(lanes.start), base + step % BATCH * arena.stride + lanes.start);
                    self.ranges.push(job.across([strip.row + lanes.start, column], [1, -1], lanes.len(), at));
                }
            }
            source.stage(&self.ranges, L::erase(self.lanes), infinity)?;
            // The kernel passes a NaN in an operand on. Between the ranges lie 0 or earlier values of the stream.
            if L::INTEGER || !self.streams[position].is_operand {
                let seen = self.extremes(base..base + BATCH * self.arena.stride, infinity);
                self.see_input(position, seen)?;
            }
        }
        Some(())
    }

    /// Skews and transposes the 2-D inputs for the tile that starts at `step`, a vector's worth of rows at a time.
    pub fn stage_tile(&mut self, step: usize) -> Option<()> {
        self.upcoming.clear();
        for (number, (position, _)) in self.levels(Feed::Tiles).enumerate() {
            let (first_row, mut seen) = (number * self.strip.lanes, [L::ZERO; 2]);
            for first_lane in (0..self.strip.lanes).step_by(self.routines.width) {
                seen = joined(seen, self.stage_rows(position, first_row, step, first_lane)?);
            }
            self.see_input(position, seen)?;
            self.look_ahead(first_row, step + TILE);
        }
        Some(())
    }

    /// Lists the addresses of the input whose rows start at `first_row`, for the tile that starts at `step`.
    fn look_ahead(&mut self, first_row: usize, step: usize) {
        let (down, columns) = (self.job.shape.down[1], &self.job.columns);
        let rows = &self.input_rows[first_row..][..self.strip.lanes];
        let size = rows[0].addresses.len() / columns.len();
        if size == 0 {
            return;
        }
        self.upcoming.extend(rows.iter().enumerate().map(|(lane, InputRow { addresses, .. })| {
            let passed = step.saturating_sub(columns.start + self.arena.delay(lane)) * size;
            // The line that the two tiles share is here already.
            let shared = if step == 0 { 0 } else { CACHE_LINE - 1 };
            let (near, far) =
                (addresses.len().min(passed + shared), addresses.len().min(passed + TILE * size + CACHE_LINE - 1));
            if down { addresses.end - far..addresses.end - near } else { addresses.start + near..addresses.start + far }
        }));
    }

    /// Points `rows` at the tile of each input row from `first_row` on, if all are slices that reach across it.
    #[inline]
    fn whole_rows(&self, first_row: usize, step: usize, first_lane: usize, rows: &mut [&'a [L]]) -> Option<()> {
        let (shape, mut passed) =
            (self.job.shape, step.checked_sub(self.job.columns.start + self.arena.delay(first_lane))?);
        for (row, InputRow { values, .. }) in rows.iter_mut().zip(&self.input_rows[first_row..]) {
            let after = values.len().checked_sub(passed.checked_add(TILE)?)?;
            *row = &values[if shape.down[1] { after } else { passed }..][..TILE];
            passed = passed.wrapping_sub(shape.skew);
        }
        Some(())
    }

    /// Brings the same tiles into the scratch rows, with 0 beyond the interior.
    fn copy_rows(&mut self, position: usize, first_row: usize, step: usize, first_lane: usize) -> Option<()> {
        let (job, down, infinity) = (self.job, self.job.shape.down[1], self.infinity(position));
        let level = first_row / self.strip.lanes % self.arena.stack;
        self.ranges.clear();
        for lane in first_lane..first_lane + self.routines.width {
            let (columns, offset) = self.arena.tile_columns(step, lane, &job.columns);
            let (start, len) = (self.arena.scratch + (lane - first_lane) * TILE, columns.len());
            let at = start + if down { TILE - offset - len } else { offset };
            if len < TILE {
                self.lanes[start..start + TILE].fill(L::ZERO);
            }
            match self.input_rows[first_row + lane].values {
                _ if len == 0 => {}
                [] => self
                    .ranges
                    .push(CellRange { at, ..job.cells(self.strip.row + lane * self.arena.stack + level, columns) }),
                values => {
                    let first = if down { job.columns.end - columns.end } else { columns.start - job.columns.start };
                    self.lanes[at..at + len].copy_from_slice(&values[first..][..len]);
                }
            }
        }
        if self.ranges.is_empty() { Some(()) } else { self.streams[position].stage(&self.ranges, self.lanes, infinity) }
    }

    /// Gives the least and greatest finite value.
    fn stage_rows(&mut self, position: usize, first_row: usize, step: usize, first_lane: usize) -> Option<[L; 2]> {
        let (width, scratch, infinity) = (self.routines.width, self.arena.scratch, self.infinity(position));
        let mut rows: [&[L]; MOST_LANES] = [&[]; MOST_LANES];
        let is_direct = self.whole_rows(first_row + first_lane, step, first_lane, &mut rows[..width]).is_some();
        if !is_direct {
            self.copy_rows(position, first_row, step, first_lane)?;
        }
        let (tiles, copies) = self.lanes.split_at_mut(scratch);
        if !is_direct {
            rows.iter_mut().zip(copies.chunks_exact(TILE)).for_each(|(row, copy)| *row = copy);
        }
        let level = first_row / self.strip.lanes % self.arena.stack;
        let at = self.arena.streams[position].1 + level * self.arena.pitch + first_lane;
        let to = Cell::from_mut(&mut tiles[at..]).as_slice_of_cells();
        let seen =
            (self.routines.transpose)(&Transposition { rows: &rows[..width], to, stride: self.arena.stride as u16 });
        Some(if infinity == 0 { seen } else { self.extremes(scratch..scratch + width * TILE, infinity) })
    }
}
