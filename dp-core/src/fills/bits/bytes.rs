//! Differences of at most 255, in bytes. The cells of an anti-diagonal do not read each other, so each is one plain loop.

use super::masks::{Test, letters};
use super::{Block, Rectangle, spare};
use crate::fills::instruction_set::widest_with;
use crate::storage::{Call, Scoped};

/// The most cells of an anti-diagonal. A power of two would make the lanes' rows collide in the cache.
const LANES: usize = 576;
/// In a tall block each lane takes so many rows, which hand their differences down in registers.
const STACK: usize = 4;

/// For each row of the lanes, the last lane first: the differences down their latest columns, and their letters.
type Stacked = [[[u8; LANES]; 2]; STACK];

pub(super) struct Bytes<'a> {
    /// Those of the rows, and then those of the columns.
    letters: Scoped<'a, u8>,
    rows: usize,
    gains: [u8; 2],
    stacked: Scoped<'a, Aligned>,
}

#[derive(Clone)]
#[repr(align(64))]
struct Aligned(Stacked);

impl<'a> Bytes<'a> {
    pub const HEIGHT: usize = LANES * STACK;

    /// `gains` are those of a diagonal step between different letters and between equal ones.
    pub fn new(call: &'a Call, rectangle: Rectangle, test: Test<'a>, gains: [u8; 2]) -> Option<Self> {
        let (Test::Equal(_), rows) = (test, rectangle.runs[0].len) else { return None };
        let wide = letters(call, rectangle, test)?;
        u8::try_from(wide.iter().fold(0, |all, letter| all | letter)).ok()?;
        let mut letters = spare(call, wide.len(), 0)?;
        letters.iter_mut().zip(wide.iter()).for_each(|(letter, &wide)| *letter = wide as u8);
        Some(Self { letters, rows, gains, stacked: spare(call, 1, Aligned([[[0; LANES]; 2]; STACK]))? })
    }

    /// Takes the differences `row` of a block's columns through its rows.
    pub fn advance(&mut self, [rows, columns]: &Block, row: &mut [u8], left: &[u8]) -> Option<()> {
        let stacked = if rows.len() > LANES { rows.len() / STACK * STACK } else { 0 };
        let (upper, lower) = left.split_at(stacked.min(left.len()));
        self.sweep::<STACK>(&[rows.start..rows.start + stacked, columns.clone()], row, upper)?;
        self.sweep::<1>(&[rows.start + stacked..rows.end, columns.clone()], row, lower)
    }

    fn sweep<const ROWS: usize>(&mut self, [rows, columns]: &Block, row: &mut [u8], left: &[u8]) -> Option<()> {
        let (of_columns, gains, call) = (&self.letters[self.rows..][columns.clone()], self.gains, self.letters.call);
        let (lanes, stacked) = (rows.len() / ROWS, &mut self.stacked[0].0);
        for (position, &letter) in self.letters[rows.clone()].iter().enumerate() {
            let ([differences, letters], lane) = (&mut stacked[position % ROWS], lanes - 1 - position / ROWS);
            (differences[lane], letters[lane]) = (left.get(position).copied().unwrap_or(0), letter);
        }
        widest_with(
            row,
            #[inline(always)]
            |row| {
                for diagonal in 1..if lanes == 0 { 0 } else { lanes + row.len() } {
                    let (first_lane, first_column) = (lanes.saturating_sub(diagonal), diagonal.saturating_sub(lanes));
                    let len = (lanes - first_lane).min(row.len() - first_column);
                    let letters = &of_columns[first_column..][..len];
                    step::<ROWS>(stacked, first_lane, &mut row[first_column..][..len], letters, gains);
                    call.work(len * ROWS).ok()?;
                }
                Some(())
            },
        )
    }
}

/// Takes the differences beside each cell of an anti-diagonal, and leaves those of the cell.
#[inline(always)]
fn step<const ROWS: usize>(
    stacked: &mut Stacked,
    first: usize,
    above: &mut [u8],
    letters: &[u8],
    [unequal, equal]: [u8; 2],
) {
    let (len, mut cell) = (above.len(), 0);
    let mut rows = stacked.each_mut().map(
        #[inline(always)]
        |[left, own]| (&mut left[first..][..len], &own[first..][..len]),
    );
    while cell < len {
        let (mut over, mut row) = (above[cell], 0);
        while row < ROWS {
            let (left, own) = &mut rows[row];
            let (before, gain) = (left[cell], if own[cell] == letters[cell] { equal } else { unequal });
            let rise = gain.max(before).max(over);
            (over, left[cell]) = (rise - before, rise - over);
            row += 1;
        }
        above[cell] = over;
        cell += 1;
    }
}
