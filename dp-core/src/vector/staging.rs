//! Brings a kernel's inputs into the lanes where its cursors expect them.

use super::arena::{Arena, TILE};
use super::diagonal::{CACHE_LINE, MOST_LANES, Transposition};
use super::lane::{Lane, View};
use super::stream::{Segment, Source, Stream, Varies};
use super::wave::Wave;
use core::cell::Cell;
use core::cmp::Ordering;
use core::ops::Range;

/// The interior of one row of a 2-D input.
pub struct InputRow<'a, L> {
    /// Empty unless it is a slice of the lanes' own type.
    values: &'a [L],
    /// Empty unless it is a slice.
    addresses: Range<usize>,
}

impl<'a, L: Lane> Wave<'a, L> {
    fn streams(&self, varies: Varies) -> impl Iterator<Item = (usize, &'a Stream<'a>)> + use<'a, L> {
        self.job.streams.iter().enumerate().filter(move |(_, stream)| stream.varies == varies)
    }

    /// Converts the values of `self.segments`, and gives the sign of the infinity that may be among them.
    fn convert_segments(&mut self, stream: &Stream) -> Option<i8> {
        let infinity = if stream.may_be_infinite { self.job.infinity } else { 0 };
        if !self.segments.is_empty() {
            let mut sources = stream.sliced.map(|slices| slices as &dyn Source).into_iter().chain([stream.computed]);
            sources.find_map(|source| source.stage(&self.segments, L::erase(self.lanes), infinity))?;
        }
        Some(infinity)
    }

    /// Converts the values of `self.segments`, and notes the range of the `lanes` that hold them.
    fn stage(&mut self, position: usize, lanes: Range<usize>) -> Option<()> {
        let infinity = self.convert_segments(&self.job.streams[position])?;
        let seen = self.extremes(lanes, infinity);
        self.see_input(position, seen)
    }

    fn stage_one(&mut self, position: usize, segment: Segment) -> Option<()> {
        self.segments.clear();
        self.segments.push(segment);
        self.stage(position, segment.at..segment.at + segment.len)
    }

    /// The inputs that are the same for every strip.
    pub fn stage_fixed_inputs(&mut self) -> Option<()> {
        let (job, columns) = (self.job, self.job.columns.clone());
        for (position, _) in self.streams(Varies::Never) {
            let at = self.arena.streams[position];
            self.stage_one(position, Segment { at, ..job.segment(self.row, columns.start..columns.start + 1) })?;
            self.uniforms.push(self.lanes[at]);
        }
        for (position, _) in self.streams(Varies::ByColumn) {
            let at = Arena::column_zero(job, self.arena.height, self.arena.streams[position]) + 1 - columns.end;
            self.stage_one(position, Segment { at, ..job.segment(self.row, columns.clone()) })?;
            if !job.shape.down[1] {
                self.lanes[at..at + columns.len()].reverse();
            }
        }
        Some(())
    }

    pub fn stage_row_inputs(&mut self) -> Option<()> {
        let (job, first, row) = (self.job, self.job.columns.start, self.row);
        for (position, _) in self.streams(Varies::ByRow) {
            let at = self.arena.streams[position];
            self.segments.clear();
            self.segments.extend(
                (0..self.height).map(|lane| Segment { at: at + lane, ..job.segment(row + lane, first..first + 1) }),
            );
            self.stage(position, at..at + self.height)?;
        }
        self.input_rows.clear();
        for (_, stream) in self.streams(Varies::ByCell) {
            self.input_rows.extend((row..row + self.height).map(|row| {
                let view = stream.sliced.and_then(|source| source.view(&job.segment(row, job.columns.clone())));
                let (view, addresses) = view.unwrap_or((View::Other, 0..0));
                InputRow { values: L::of_view(view).unwrap_or_default(), addresses }
            }));
        }
        Some(())
    }

    /// Skews and transposes the 2-D inputs for the tile that starts at `step`, a vector's worth of rows at a time.
    pub fn stage_tile(&mut self, step: usize) -> Option<()> {
        self.upcoming.clear();
        for (number, (position, _)) in self.streams(Varies::ByCell).enumerate() {
            let mut seen = [L::ZERO; 2];
            for first_lane in (0..self.height).step_by(self.routines.width) {
                let [least, greatest] = self.stage_rows(position, number * self.height, step, first_lane)?;
                // A NaN is not at least anything, so it replaces the least value for good.
                let lower = !matches!(least.partial_cmp(&seen[0]), Some(Ordering::Greater))
                    && seen[0].partial_cmp(&seen[0]).is_some();
                seen = [if lower { least } else { seen[0] }, if greatest > seen[1] { greatest } else { seen[1] }];
            }
            self.see_input(position, seen)?;
            self.look_ahead(number * self.height, step + TILE);
        }
        Some(())
    }

    /// Lists the addresses of the input whose rows start at `first_row`, for the tile that starts at `step`.
    fn look_ahead(&mut self, first_row: usize, step: usize) {
        let (shape, columns) = (self.job.shape, &self.job.columns);
        let rows = &self.input_rows[first_row..][..self.height];
        let size = rows[0].addresses.len() / columns.len();
        self.upcoming.extend(rows.iter().enumerate().map(|(lane, InputRow { addresses, .. })| {
            let passed = step.saturating_sub(columns.start + shape.skew * (lane + shape.depth)) * size;
            // The line that the two tiles share is here already.
            let (near, far) = (
                addresses.len().min(passed + CACHE_LINE - 1),
                addresses.len().min(passed + TILE * size + CACHE_LINE - 1),
            );
            if shape.down[1] {
                addresses.end - far..addresses.end - near
            } else {
                addresses.start + near..addresses.start + far
            }
        }));
    }

    /// Gives the least and greatest finite value.
    fn stage_rows(&mut self, position: usize, first_row: usize, step: usize, first_lane: usize) -> Option<[L; 2]> {
        let (job, width, scratch) = (self.job, self.routines.width, self.arena.scratch);
        let (stream, down) = (&job.streams[position], job.shape.down[1]);
        let mut rows: [&[L]; MOST_LANES] = [&[]; MOST_LANES];
        self.segments.clear();
        for (lane, row) in rows[..width].iter_mut().enumerate() {
            let (columns, offset) = self.tile_columns(step, first_lane + lane, &job.columns);
            let (start, len, values) =
                (scratch + lane * TILE, columns.len(), self.input_rows[first_row + first_lane + lane].values);
            if len == TILE && !values.is_empty() {
                *row = &values[if down { job.columns.end - columns.end } else { columns.start - job.columns.start }..]
                    [..TILE];
                continue;
            } else if len < TILE {
                self.lanes[start..start + TILE].fill(L::ZERO);
            }
            if len > 0 {
                let at = start + if down { TILE - offset - len } else { offset };
                self.segments.push(Segment { at, ..job.segment(self.row + first_lane + lane, columns) });
            }
        }
        let infinity = self.convert_segments(stream)?;
        let (tiles, converted) = self.lanes.split_at_mut(scratch);
        for (row, converted) in rows[..width].iter_mut().zip(converted.chunks(TILE)) {
            *row = if row.is_empty() { converted } else { row };
        }
        let to = Cell::from_mut(&mut tiles[self.arena.streams[position] + first_lane..]).as_slice_of_cells();
        let seen = (self.routines.transpose)(&Transposition { rows: &rows[..width], to, stride: self.arena.stride });
        Some(if infinity == 0 { seen } else { self.extremes(scratch..scratch + width * TILE, infinity) })
    }
}
