//! The cells around a strip: the rows above it, and the cells beside the interior, which the whole rules compute.

use super::Job;
use super::arena::Arena;
use super::measure::{joined, span_of, to_fold};
use super::tables::Edges;
use super::wave::{Setup, Wave};
use crate::simd::{Entry, Lane};
use core::cell::Cell;
use core::ops::Range;

/// Takes the `border` above `row` from the stores, if it fits the lanes.
pub fn load_border<L: Lane>(
    setup: &Setup<L>,
    edges: &mut dyn Edges,
    arena: &Arena,
    border: &mut [L],
    row: usize,
) -> Option<()> {
    let job = setup.job;
    for (table, back) in job.border_rows() {
        let columns = job.in_range(row - back, 0..job.width);
        let lanes = &mut border[arena.border_row(job, table, back)..][columns.clone()];
        edges.table(table).load(job.cells(row - back, columns), L::erase(lanes), job.infinity);
        if job.shape.down[1] {
            lanes.reverse();
        }
        span_of((setup.routines.extremes)(Cell::from_mut(lanes).as_slice_of_cells(), job.infinity))?;
    }
    Some(())
}

/// Hands the first `columns` of the `border` above `row` to whatever goes on from there.
pub fn store_border<L: Lane>(
    job: &Job,
    edges: &mut dyn Edges,
    arena: &Arena,
    border: &mut [L],
    row: usize,
    columns: usize,
) {
    for (table, back) in job.border_rows() {
        let columns = job.in_range(row - back, 0..columns);
        let (cells, lanes) =
            (job.cells(row - back, columns.clone()), &mut border[arena.border_row(job, table, back)..][columns]);
        edges.table(table).store(cells, L::erase(lanes), job.infinity, job.shape.down[1]);
        if job.shape.down[1] {
            lanes.reverse();
        }
    }
}

impl<L: Lane> Wave<'_, L> {
    /// Runs `work` with the edges in hand.
    fn with_edges(&mut self, mut work: impl FnMut(&mut Self, &mut dyn Edges) -> Option<()>) -> Option<()> {
        let shared = self.edges;
        shared.with(&mut |edges| work(self, edges))
    }

    /// Fills some cells of a row in every table, and puts each table's from where `place` says. Gives the extremes of
    /// the finite ones.
    fn fill_edge(
        &mut self,
        edges: &mut dyn Edges,
        (row, columns): (usize, Range<usize>),
        place: impl Fn(&Arena, usize) -> usize,
    ) -> Option<[L; 2]> {
        let (job, mut finite) = (self.job, [L::ZERO; 2]);
        for column in columns.clone() {
            let cell = job.cells(row, column..column + 1);
            edges.fill([cell.row, cell.first_column]).ok()?;
        }
        let cells = job.cells(row, columns.clone());
        for table in 0..if columns.is_empty() { 0 } else { job.tables } {
            let first = place(&self.arena, table);
            let lanes = &mut self.lanes[first..first + columns.len()];
            edges.table(table).load(cells, L::erase(lanes), job.infinity);
            if job.shape.down[1] {
                lanes.reverse();
            }
            for (at, column) in (first..).zip(columns.clone()) {
                let infinity = if job.read_columns.contains(&column) { job.kernel_infinity } else { job.infinity };
                let seen = to_fold(self.lanes[at], job.folds[table]);
                if infinity == 0 || seen[0] != L::infinity(infinity) {
                    finite = joined(finite, seen);
                }
                self.folded[table] = joined(self.folded[table], seen);
                for side in (0..2).filter(|&side| job.shape.locates && job.folds[table][side]) {
                    self.offer(table, side, seen[0], [row, column]);
                }
            }
        }
        Some(finite)
    }

    /// Computes all of the strip's cells before the interior of an upright stencil, which read only each other.
    pub fn fill_margin(&mut self) -> Option<()> {
        let (job, strip, margin) = (self.job, self.strip, self.job.columns.start);
        self.with_edges(|wave, edges| {
            store_border(job, edges, &wave.arena, &mut wave.lanes[wave.arena.above..], strip.row, margin);
            let mut seen = [L::ZERO; 2];
            for row in 0..strip.lanes * wave.arena.stack {
                let columns = job.in_range(strip.row + row, 0..margin);
                let first = columns.start;
                let place =
                    |arena: &Arena, table: usize| arena.margin + (row * job.tables + table) * arena.beside + first;
                seen = joined(seen, wave.fill_edge(edges, (strip.row + row, columns), place)?);
            }
            wave.see_cells(seen)
        })
    }

    /// Has the next pass put those cells into the lanes that are at them.
    #[inline]
    pub fn enter_margin(&mut self, step: usize) {
        let (arena, margin) = (&self.arena, self.job.columns.start);
        for lane in arena.lanes_at(step, &(0..margin), self.strip.lanes) {
            let first = arena.margin + lane * arena.outputs.len() * margin + step - arena.delay(lane);
            for (number, output) in arena.outputs.iter().enumerate() {
                self.entries.push(Entry { step, from: first + number * margin, to: output.at(step) + lane });
            }
        }
    }

    /// Computes the edge cells of one step of any other stencil. The rules find their neighbours in the stores.
    pub fn fill_edges(&mut self, step: usize) -> Option<()> {
        let (job, stack) = (self.job, self.arena.stack);
        let [before, after] = [0..job.columns.start, job.columns.end..job.width]
            .map(|columns| self.arena.lanes_at(step, &columns, self.strip.lanes));
        self.with_edges(|wave, edges| {
            for (lane, level) in
                before.clone().chain(after.clone()).flat_map(|lane| (0..stack).map(move |level| (lane, level)))
            {
                let (row, column) = (wave.strip.row + lane * stack + level, step - wave.arena.delay(lane));
                for neighbour in job.shape.neighbours {
                    if let Some(column) =
                        column.checked_add_signed(-neighbour.columns).filter(|&column| column < job.width)
                    {
                        let at = wave.arena.cursor_of(level, neighbour).at(step) + lane;
                        let cell = job.cells(row - neighbour.rows, column..column + 1);
                        edges.table(neighbour.table).store(
                            cell,
                            L::erase(&mut wave.lanes[at..=at]),
                            job.infinity,
                            false,
                        );
                    }
                }
                let seen = wave.fill_edge(edges, (row, column..column + 1), |arena, table| {
                    arena.outputs[level * job.tables + table].at(step) + lane
                })?;
                wave.see_cells(seen)?;
            }
            Some(())
        })
    }
}
