//! The wavefront in a table whose rows each have a range of their own, which moves on with the rows.
//!
//! Each strip is a job over the rectangle around its rows, in which only the lanes inside the band run. The *fringe* is
//! the few cells before and after each row's interior, which other cells read. Sentinels give most of them.

use super::arena::TILE;
use super::stream::Source;
use super::tables::Edges;
use super::wave::Wave;
use super::{Job, Shape, Wavefront};
use crate::fault::collected;
use crate::simd::{Entry, Lane, MOST_LANES};
use crate::storage::Run;
use alloc::vec::Vec;
use core::ops::Range;

/// The rows of a strip. It takes as many steps to enter the band, and to leave it.
const HEIGHT: usize = 256;
/// Where the scalar fill has had to take over, the wavefront tries again after so many rows.
pub const RETRY: usize = 64;
/// A row that is written out costs as much as so many others.
const KEPT_ROW: usize = 3;
/// The widest fringe after a row.
const MOST_TRAILING: usize = 16;

/// One strip, with columns counted in the order of the fill from the start of its rectangle.
pub struct Band {
    /// The first of the rows above the strip that it reads, and the cells in range from there on.
    first_row: usize,
    rows: Vec<Range<usize>>,
    /// The cells of the fringe after each row.
    pub trailing: usize,
    /// For each step, the lanes in the interior.
    lanes: Vec<Range<u16>>,
}

impl Band {
    /// The strip from `wavefront.row` on, its rows and its rectangle's columns.
    pub fn next(wavefront: &Wavefront, edges: &mut dyn Edges) -> Option<(Self, Range<usize>, Run)> {
        let Wavefront {
            shape: &Shape { down, depth, margins: [_, [margin, _]], .. }, runs: [all_rows, hull], row, ..
        } = *wavefront;
        let height = wavefront.rows().len().min(HEIGHT) / MOST_LANES * MOST_LANES;
        let table = edges.table(0);
        let run = |row: usize| table.columns(all_rows.at(if down[0] { all_rows.len - 1 - row } else { row }));
        let is_kept = wavefront.shape.kept.contains(&true) && wavefront.stretch.first_kept != usize::MAX;
        let rows = if is_kept { KEPT_ROW * height } else { height };
        (height > 0 && wavefront.pays(run(row + height / 2).len.saturating_mul(height), rows)).then_some(())?;
        let mut rows = collected((row - depth..row + height).map(run).map(|run| {
            let first = hull.position(run.first).filter(|_| run.len > 0).unwrap_or(0);
            if down[1] { hull.len - first - run.len..hull.len - first } else { first..first + run.len }
        }))?;
        let moves_on = |pair: &[Range<usize>]| {
            (pair[0].start..=pair[0].end).contains(&pair[1].start) && pair[0].end <= pair[1].end
        };
        let is_inside = rows[depth..].iter().all(|row| row.start.max(margin) < row.end);
        (is_inside && rows.windows(2).all(moves_on)).then_some(())?;
        let trailing = rows.windows(depth + 1).map(|rows| rows[depth].end - rows[0].end).max()?;
        (trailing <= MOST_TRAILING).then_some(())?;

        let (start, end) = (rows[depth].start.saturating_sub(margin), rows[depth + height - 1].end);
        rows.iter_mut().for_each(|row| *row = row.start.saturating_sub(start)..row.end.saturating_sub(start));
        let columns = Run { first: hull.at(if down[1] { hull.len - end } else { start }), len: end - start };
        let mut lanes = collected((0..columns.len + depth + height).map(|_| 0..0))?;
        for (lane, row) in rows[depth..].iter().enumerate() {
            lanes[row.start.max(margin) + depth + lane].end = 1;
            lanes[row.end + depth + lane].start = 1;
        }
        let mut inside = 0..0;
        for lanes in &mut lanes {
            inside = inside.start + lanes.start..inside.end + lanes.end;
            *lanes = inside.clone();
        }
        Some((Self { first_row: row - depth, rows, trailing, lanes }, row..row + height, columns))
    }

    #[inline]
    pub fn columns(&self, row: usize) -> Range<usize> {
        self.rows[row - self.first_row].clone()
    }

    #[inline]
    pub fn interior(&self, step: usize) -> Range<usize> {
        let lanes = &self.lanes[step.min(self.lanes.len() - 1)];
        lanes.start.into()..lanes.end.into()
    }
}

impl Job<'_> {
    /// The column of a place in a row's fringe, if it lies in the rectangle but out of range.
    #[inline]
    fn fringe(&self, band: &Band, row: usize, place: usize) -> Option<usize> {
        let Range { start, end } = band.columns(row);
        match place.checked_sub(self.columns.start) {
            None => (start.saturating_sub(self.columns.start)..start).nth(place),
            Some(after) => (end..self.width).nth(after),
        }
    }
}

impl<L: Lane> Wave<'_, L> {
    /// Puts the sentinels of each table beside the rows above the strip, and into the strip's margins. They are
    /// evaluated along diagonals.
    pub fn stage_fringes(&mut self, band: &Band, sentinels: &[&dyn Source]) -> Option<()> {
        let (job, arena, pitch) = (self.job, &self.arena, self.job.tables * self.arena.beside);
        for place in 0..arena.beside {
            let mut rows = band.first_row..job.rows.end;
            while let Some((row, column)) = rows.find_map(|row| Some((row, job.fringe(band, row, place)?))) {
                let lane = row.checked_sub(job.rows.start);
                let later = (1..TILE)
                    .zip(rows.clone())
                    .take_while(|&(step, row)| lane.is_some() && job.fringe(band, row, place) == Some(column + step));
                let cells = [job.across([row, column], [1, 1], 1 + later.count(), arena.scratch)];
                for (table, sentinel) in sentinels.iter().enumerate() {
                    sentinel.stage(&cells, L::erase(self.lanes), job.infinity)?;
                    let first = match lane {
                        Some(lane) => arena.margin + lane * pitch + table * arena.beside + place,
                        None => arena.above + arena.border_row(job, table, job.rows.start - row) + column,
                    };
                    (0..cells[0].len)
                        .for_each(|step| self.lanes[first + step * pitch] = self.lanes[arena.scratch + step]);
                }
                rows.start = row + cells[0].len;
            }
        }
        let len = job.rows.len() * pitch;
        let seen = self.extremes(arena.margin..arena.margin + len, job.kernel_infinity);
        self.see_cells(seen)
    }

    /// Has the next pass put the fringes into the lanes that are at them.
    #[inline]
    pub fn enter_fringes(&mut self, band: &Band, step: usize) {
        let (job, arena, margin, inside) = (self.job, &self.arena, self.job.columns.start, band.interior(step));
        let mut enter = |lane: usize, place: usize| {
            for (table, output) in arena.outputs.iter().enumerate() {
                let from = arena.margin + (lane * job.tables + table) * arena.beside + place;
                self.entries.push(Entry { step, from, to: output.at(step) + lane });
            }
        };
        let own = |lane: usize| band.columns(job.rows.start + lane);
        for lane in inside.end..band.interior(step + margin).end {
            enter(lane, step + margin - arena.delay(lane) - own(lane).start.max(margin));
        }
        for lane in band.interior(step.saturating_sub(band.trailing)).start..inside.start {
            enter(lane, margin + step - arena.delay(lane) - own(lane).end);
        }
    }
}
