//! Differences of at most 255, in bytes. The cells of an anti-diagonal do not read each other, so each is one plain loop.

use super::masks::{Test, letters};
use super::{Block, Rectangle, spare};
use crate::fills::instruction_set::widest_with;
use crate::simd::CACHE_LINE;
use crate::storage::{Call, Scoped};

pub(super) struct Bytes<'a> {
    /// Those of the rows, and then those of the columns.
    letters: Scoped<'a, u8>,
    rows: usize,
    gains: [u8; 2],
    /// For the rows of a block, last first: the differences down their latest columns, and then their letters.
    block: Scoped<'a, u8>,
}

impl<'a> Bytes<'a> {
    pub const HEIGHT: usize = 2048;

    /// `gains` are those of a diagonal step between different letters and between equal ones.
    pub fn new(call: &'a Call, rectangle: Rectangle, test: Test<'a>, gains: [u8; 2]) -> Option<Self> {
        let (Test::Equal(_), rows) = (test, rectangle.runs[0].len) else { return None };
        let wide = letters(call, rectangle, test)?;
        u8::try_from(wide.iter().fold(0, |all, letter| all | letter)).ok()?;
        let mut letters = spare(call, wide.len(), 0)?;
        letters.iter_mut().zip(wide.iter()).for_each(|(letter, &wide)| *letter = wide as u8);
        Some(Self { letters, rows, gains, block: spare(call, 2 * (rows.min(Self::HEIGHT) + CACHE_LINE), 0)? })
    }

    /// Takes the differences `row` of a block's columns through its rows.
    pub fn advance(&mut self, [rows, columns]: &Block, row: &mut [u8], entering: &[u8]) -> Option<()> {
        let (of_columns, gains, call) = (&self.letters[self.rows..][columns.clone()], self.gains, self.letters.call);
        let aligned = self.block.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        let (left, of_rows) = self.block[aligned..].split_at_mut(rows.len().next_multiple_of(CACHE_LINE));
        let (left, of_rows) = (&mut left[..rows.len()], &mut of_rows[..rows.len()]);
        of_rows.copy_from_slice(&self.letters[rows.clone()]);
        of_rows.reverse();
        left.fill(0);
        left.iter_mut().rev().zip(entering).for_each(|(left, &entering)| *left = entering);
        widest_with(
            row,
            #[inline(always)]
            |row| {
                for diagonal in 1..left.len() + row.len() {
                    let (first_row, first_column) =
                        (left.len().saturating_sub(diagonal), diagonal.saturating_sub(left.len()));
                    let len = (left.len() - first_row).min(row.len() - first_column);
                    let letters = [&of_rows[first_row..][..len], &of_columns[first_column..][..len]];
                    step(&mut left[first_row..][..len], &mut row[first_column..][..len], letters, gains);
                    call.work(len).ok()?;
                }
                Some(())
            },
        )
    }
}

/// Takes the differences beside each cell of an anti-diagonal, and leaves those of the cell.
#[inline(always)]
fn step(left: &mut [u8], above: &mut [u8], letters: [&[u8]; 2], [unequal, equal]: [u8; 2]) {
    let mut cell = 0;
    while cell < left.len() {
        let (before, over) = (left[cell], above[cell]);
        let rise = (if letters[0][cell] == letters[1][cell] { equal } else { unequal }).max(over).max(before);
        (above[cell], left[cell]) = (rise - before, rise - over);
        cell += 1;
    }
}
