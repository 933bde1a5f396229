//! Takes a row of differences down a rectangle, and leaves out the columns that cannot matter.
//!
//! A cell's *level* is the sum of the differences that lead to it from the first corner. It is *useful* if its level can
//! still give the answer. The best way to a useful cell passes only useful ones, so those come out exact even if all the
//! others are taken too low. The cell diagonally before a useful one is useful too, so they lie in a band.

use super::Block;
use super::planes::BITS;

/// The rows after which a band is measured again.
const BAND_HEIGHT: usize = 192;
/// With fewer columns, a band is not worth a trial.
const FEWEST_ON_TRIAL: usize = 1500;
/// The first trial allows for a loss of so many diagonal steps, and no later one for more than so many times the last.
const FIRST_LOSS: i64 = 64;
const MOST_GROWTH: i64 = 16;

/// Whether a cell in this row and column is useful at this level. If so, it would be at any higher or further left.
pub(super) type IsUseful<'a> = &'a dyn Fn([usize; 2], i64) -> bool;

/// Takes the differences of a block's columns through its rows, given those down its left side or none if all are 0.
pub(super) type Advance<'a> = &'a mut dyn FnMut(&Block, &mut [u8], &[u8]) -> Option<()>;

pub(super) struct Sweep<'a> {
    /// The differences along the edges, and the most that any can be.
    pub left: &'a [u8],
    pub top: &'a [u8],
    pub most: i64,
    pub height: usize,
    pub advance: Advance<'a>,
    /// The differences along the latest row.
    pub row: &'a mut [u8],
}

/// How a sweep ended.
pub(super) enum End {
    /// In the last row, whose differences count from this column, which has this level.
    Reached(usize, i64),
    /// In this row, which has no useful cell.
    Died(usize),
}

fn rise(differences: &[u8]) -> i64 {
    differences.chunks(256).map(|part| i64::from(part.iter().map(|&each| u16::from(each)).sum::<u16>())).sum()
}

/// The words of a line that may hold a useful cell: where the first starts, its level there, and where the last ends.
fn useful_part(line: &[u8], mut level: i64, is_useful: impl Fn(usize, i64) -> bool) -> Option<(usize, i64, usize)> {
    let mut found = None;
    for (start, word) in (0..).step_by(BITS).zip(line.chunks(BITS)) {
        let highest = level + rise(word);
        if is_useful(start, highest) {
            found.get_or_insert((start, level, 0)).2 = start + word.len();
        }
        level = highest;
    }
    found
}

impl Sweep<'_> {
    /// Goes down the whole rectangle, or only its useful cells.
    pub fn run(&mut self, is_useful: Option<IsUseful>) -> Option<End> {
        let (rows, height) = (self.left.len(), if is_useful.is_some() { BAND_HEIGHT } else { self.height });
        let on_left =
            is_useful.and_then(|is_useful| useful_part(self.left, 0, |row, level| is_useful([row, 0], level)));
        let (mut columns, mut level) = (0..self.top.len(), 0);
        self.row.copy_from_slice(self.top);
        for first in (0..rows).step_by(height) {
            if let Some(is_useful) = is_useful {
                let is_useful = |column, level| is_useful([first, columns.start + column], level);
                let (start, at_start, end) = match (useful_part(&self.row[columns.clone()], level, is_useful), on_left)
                {
                    (part, Some((.., last))) if first < last => (0, level, part.map_or(0, |(.., end)| end)),
                    (Some(part), _) => part,
                    (None, _) => return Some(End::Died(first)),
                };
                let end = self.top.len().min(columns.start + end + height);
                self.row[end.min(columns.end)..columns.end].fill(0);
                (columns, level) = (columns.start + start..end, at_start);
            }
            let block = [first..rows.min(first + height), columns.clone()];
            let left = if columns.start == 0 { &self.left[block[0].clone()] } else { &[] };
            (self.advance)(&block, &mut self.row[columns.clone()], left)?;
            level += rise(left);
        }
        Some(End::Reached(columns.start, level))
    }

    /// The level of the last corner, or `Some(None)` if that is below `floor`.
    ///
    /// It tries narrow bands first, each for a greater loss against the best that the edges allow. A trial that dies
    /// shows how fast the loss grows.
    pub fn corner(&mut self, floor: Option<i64>, may_skip: bool) -> Option<Option<i64>> {
        let (rows, columns, most) = (self.left.len(), self.top.len(), self.most);
        let hope = |[row, column]: [usize; 2], level: i64| level + most * (rows - row).min(columns - column) as i64;
        let (mut loss, is_tried) = (FIRST_LOSS * most, may_skip && columns >= FEWEST_ON_TRIAL);
        let best_along = |axis: usize, edge: &[u8]| {
            let (mut level, mut best) = (0, hope([0, 0], 0));
            for (start, word) in (0..).step_by(BITS).zip(edge.chunks(BITS)) {
                level += rise(word);
                best = best.max(hope(if axis == 0 { [start, 0] } else { [0, start] }, level));
            }
            best
        };
        let best = is_tried.then(|| best_along(0, self.left).max(best_along(1, self.top)));
        loop {
            let guess = best.filter(|_| 6 * loss < most * columns as i64).map(|best| best - loss);
            let least = guess.max(floor);
            let is_useful = |cell, level| least <= Some(hope(cell, level));
            let died = match self.run(least.map(|_| &is_useful as IsUseful))? {
                End::Reached(start, level) => match Some(level + rise(&self.row[start..])) {
                    level if level >= least => return Some(level),
                    _ => rows,
                },
                End::Died(row) => row,
            };
            if least == floor {
                return Some(None);
            }
            loss = (loss * rows as i64 / died.max(1) as i64 * 5 / 4).clamp(2 * loss, MOST_GROWTH * loss);
        }
    }
}
