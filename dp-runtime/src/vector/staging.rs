//! Brings a kernel's inputs into the lanes where its cursors expect them.

use super::arena::{Arena, TILE};
use super::lane::Lane;
use super::stream::{Segment, Stream, Varies};
use super::wave::Wave;
use core::ops::Range;

/// Cache lines to fetch ahead at each step.
const LINES_PER_STEP: usize = 8;

impl<'a, L: Lane> Wave<'a, L> {
    fn streams(&self, varies: Varies) -> impl Iterator<Item = (usize, &'a Stream<'a>)> + use<'a, L> {
        self.job.streams.iter().enumerate().filter(move |(_, stream)| stream.varies == varies)
    }

    /// Converts the values of `self.segments`, and notes the range of the `lanes` that hold them.
    fn stage(&mut self, position: usize, lanes: Range<usize>) -> Option<()> {
        let stream = &self.job.streams[position];
        let infinity = if stream.may_be_infinite { self.job.infinity } else { 0 };
        let mut sources = stream.sliced.into_iter().chain([stream.computed]);
        sources.find_map(|source| source.stage(&self.segments, L::erase(self.lanes), infinity))?;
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
        Some(())
    }

    /// Skews and transposes the 2-D inputs for the tile that starts at `step`, a vector's worth of rows at a time.
    pub fn stage_tile(&mut self, step: usize) -> Option<()> {
        let (job, width, scratch) = (self.job, self.routines.width, self.arena.scratch);
        self.upcoming.clear();
        for (position, stream) in self.streams(Varies::ByCell) {
            self.upcoming.reserve_exact(TILE * LINES_PER_STEP - self.upcoming.len());
            for first_lane in (0..self.height).step_by(width) {
                self.segments.clear();
                for lane in 0..width {
                    let (columns, offset) = self.tile_columns(step, first_lane + lane, &job.columns);
                    let start = scratch + lane * TILE;
                    if columns.len() < TILE {
                        self.lanes[start..start + TILE].fill(L::ZERO);
                    }
                    if !columns.is_empty() {
                        let at = start + if job.shape.down[1] { TILE - offset - columns.len() } else { offset };
                        self.segments.push(Segment { at, ..job.segment(self.row + first_lane + lane, columns) });
                    }
                }
                if self.segments.is_empty() {
                    continue;
                }
                self.stage(position, scratch..scratch + width * TILE)?;
                self.transpose(
                    [scratch, TILE],
                    [self.arena.streams[position] + first_lane, self.arena.stride],
                    [width, TILE],
                );
                if let Some(source) = stream.sliced {
                    let distance = if job.shape.down[1] { -TILE.cast_signed() } else { TILE.cast_signed() };
                    source.look_ahead(&self.segments, distance, &mut self.upcoming);
                }
            }
        }
        Some(())
    }
}
