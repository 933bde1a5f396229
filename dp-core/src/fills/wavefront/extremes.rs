//! What a wave keeps of the cells that it passes: the extremes of folded tables, where they lie, and a column.

use super::measure::{joined, span_of, to_fold};
use super::wave::Wave;
use crate::simd::Lane;
use core::ops::Range;

/// Integers are folded one end at a time, which the optimiser vectorises.
#[inline]
fn with_cells<L: Lane>(seen: [L; 2], cells: &[L], folds: [bool; 2]) -> [L; 2] {
    if !L::INTEGER {
        return cells.iter().fold(seen, |seen, &cell| joined(seen, to_fold(cell, folds)));
    }
    let least = cells.iter().fold(seen[0], |least, &cell| if cell < least { cell } else { least });
    [least, cells.iter().fold(seen[1], |greatest, &cell| if cell > greatest { cell } else { greatest })]
}

impl<L: Lane> Wave<'_, L> {
    /// Takes over what the kernel saw in some steps. A pass that `is_partial` also had lanes that are
    /// no cells, so that anything new must be looked for again.
    #[inline]
    pub fn take_seen(&mut self, steps: Range<usize>, is_partial: bool) -> Option<()> {
        for (table, folds) in self.job.folds.iter().enumerate() {
            let (mut seen, known) = (self.seen[table], self.folded[table]);
            let has_nan = !L::INTEGER && span_of(seen).is_none();
            let is_new = has_nan || (folds[0] && seen[0] < known[0]) || (folds[1] && seen[1] > known[1]);
            if is_new {
                if is_partial {
                    let diagonals = || self.arena.outputs[table..].iter().step_by(self.job.tables);
                    let cells = steps.clone().flat_map(|step| {
                        let (lanes, interior) = (&*self.lanes, self.interior(step));
                        diagonals().map(move |output| &lanes[output.at(step)..][interior.clone()])
                    });
                    seen = cells.fold(known, |seen, cells| with_cells(seen, cells, *folds));
                }
                self.folded[table] = joined(known, seen);
                (L::INTEGER || span_of(seen).is_some()).then_some(())?;
            }
            for side in
                (0..2).filter(|&side| self.job.shape.locates && folds[side] && (is_new || seen[side] == known[side]))
            {
                self.locate(table, side, steps.clone());
            }
        }
        Some(())
    }

    /// Looks for the strip's extreme so far in the interior of some steps.
    fn locate(&mut self, table: usize, side: usize, steps: Range<usize>) {
        let (job, stack, extreme) = (self.job, self.arena.stack, self.folded[table][side]);
        for (step, level) in steps.flat_map(|step| (0..stack).map(move |level| (step, level))) {
            let interior = self.interior(step);
            let cells = &self.lanes[self.arena.outputs[level * job.tables + table].at(step)..][interior.clone()];
            let is_extreme = |cell: &L| *cell == extreme;
            // A search that cannot stop early is vectorised.
            if !cells.iter().fold(false, |found, cell| found | is_extreme(cell)) {
                continue;
            }
            let first =
                if job.shape.down[0] { cells.iter().rposition(is_extreme) } else { cells.iter().position(is_extreme) };
            let lane = interior.start + first.unwrap_or_default();
            let at = [self.strip.row + lane * stack + level, step - self.arena.delay(lane)];
            self.offer(table, side, extreme, at);
        }
    }

    /// Makes a cell the leader, if it is better, or as good and declared earlier.
    pub fn offer(&mut self, table: usize, side: usize, value: L, [row, column]: [usize; 2]) {
        let (cell, leader) = (self.job.cells(row, column..column + 1), &mut self.leaders[table][side]);
        let coordinates = [cell.row, cell.first_column];
        if leader.is_none_or(|(best, at)| if value == best { coordinates < at } else { (value < best) == (side == 0) })
        {
            *leader = Some((value, coordinates));
        }
    }

    /// Gives the folded tables the extremes of a finished strip.
    pub fn store_folds(&mut self) -> Option<()> {
        for (table, folds) in self.job.folds.iter().enumerate() {
            for side in (0..2).filter(|&side| folds[side]) {
                let (extreme, leader) = (&mut self.folded[table][side..=side], self.leaders[table][side].take());
                self.edges.with(&mut |edges| {
                    edges.table(table).fold(side == 0, L::erase(extreme), self.job.infinity, leader.map(|(_, at)| at));
                    Some(())
                })?;
            }
        }
        Some(())
    }

    /// The steps at which a lane is at the column that some table keeps.
    pub fn steps_at_column(&self) -> Range<usize> {
        let Some(column) = self.job.saved_column else { return 0..0 };
        column + self.arena.delay(0)..column + self.arena.delay(self.strip.lanes - 1) + 1
    }

    /// Hands over the cells that `step` has in that column.
    pub fn save_column(&mut self, step: usize) -> Option<()> {
        let (job, arena, column) = (self.job, &self.arena, self.job.saved_column?);
        self.edges.with(&mut |edges| {
            for lane in arena.lanes_at(step, &(column..column + 1), self.strip.lanes) {
                for (number, output) in arena.outputs.iter().enumerate() {
                    let (row, at) = (self.strip.row + lane * arena.stack + number / job.tables, output.at(step) + lane);
                    let cell = job.cells(row, column..column + 1);
                    edges.table(number % job.tables).save(cell.row, L::erase(&mut self.lanes[at..=at]), job.infinity);
                }
            }
            Some(())
        })
    }
}
