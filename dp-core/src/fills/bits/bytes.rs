//! Differences of at most 255, in bytes. Each lane takes a part of the row, one row behind the lane before.

use super::masks::{Test, letters};
use super::{Block, Rectangle, spare};
use crate::fills::instruction_set::widest_with;
use crate::storage::{Call, Scoped};

const LANES: usize = 32;

type Vector = [u8; LANES];

pub(super) struct Bytes<'a> {
    letters: Scoped<'a, i32>,
    rows: usize,
    gains: [u8; 2],
    /// The letters and the differences of the columns.
    state: Scoped<'a, [Vector; 2]>,
    /// For a block's rows, last first and between idle ones: their letters, and then the two gains.
    staggered: Scoped<'a, u8>,
}

impl<'a> Bytes<'a> {
    pub const HEIGHT: usize = 4096;
    /// With fewer rows or columns, too many lanes are idle.
    const FEWEST: usize = 2 * LANES;

    /// `gains` are those of a diagonal step between different letters and between equal ones.
    pub fn new(call: &'a Call, rectangle: Rectangle, test: Test<'a>, gains: [u8; 2]) -> Option<Self> {
        let [rows, columns] = rectangle.runs.map(|run| run.len);
        (matches!(test, Test::Equal(_)) && rows.min(columns) >= Self::FEWEST).then_some(())?;
        let letters = letters(call, rectangle, test)?;
        u8::try_from(letters.iter().fold(0, |all, letter| all | letter)).ok()?;
        let state = spare(call, columns.div_ceil(LANES), [[0; LANES]; 2])?;
        Some(Self { letters, rows, gains, state, staggered: spare(call, 3 * (rows.min(Self::HEIGHT) + 2 * LANES), 0)? })
    }

    /// Takes the differences `row` of a block's columns through its rows.
    pub fn advance(&mut self, [rows, columns]: &Block, row: &mut [u8], left: &[u8]) -> Option<()> {
        let (per_lane, padded) = (row.len().div_ceil(LANES), rows.len() + 2 * (LANES - 1));
        let state = &mut self.state[..per_lane];
        let letters = self.letters[self.rows..][columns.clone()].chunks(per_lane);
        for (lane, (letters, differences)) in letters.zip(row.chunks(per_lane)).enumerate() {
            for (([letter, difference], &own), &given) in state.iter_mut().zip(letters).zip(differences) {
                (letter[lane % LANES], difference[lane % LANES]) = (own as u8, given);
            }
        }
        self.staggered[..3 * padded].fill(0);
        for (place, &letter) in (LANES - 1..).zip(self.letters[rows.clone()].iter().rev()) {
            self.staggered[place] = letter as u8;
            (self.staggered[padded + place], self.staggered[2 * padded + place]) = self.gains.into();
        }
        let (staggered, call) = (&self.staggered[..], self.letters.call);
        widest_with(
            state,
            #[inline(always)]
            |state| {
                let mut carries = [0; LANES + 1];
                for (round, first) in (0..=padded - LANES).rev().enumerate() {
                    carries[0] = left.get(round).copied().unwrap_or(0);
                    let vector = |bytes: &[u8]| bytes.as_chunks::<LANES>().0[0];
                    let part = |part: usize| vector(&staggered[part * padded + first..]);
                    let carried = sweep(state, vector(&carries), part(0), [part(1), part(2)]);
                    carries[1..].copy_from_slice(&carried);
                    call.work(per_lane * LANES).ok()?;
                }
                Some(())
            },
        )?;
        for (lane, differences) in row.chunks_mut(per_lane).enumerate() {
            differences.iter_mut().zip(&*state).for_each(|(difference, [_, own])| *difference = own[lane % LANES]);
        }
        Some(())
    }
}

/// One row in each lane. `left` has the differences down the column before, and becomes those down the last.
#[inline(always)]
fn sweep(state: &mut [[Vector; 2]], mut left: Vector, own: Vector, [unequal, equal]: [Vector; 2]) -> Vector {
    let equal = each(equal, unequal, |equal, unequal| equal ^ unequal);
    for [letters, above] in state {
        let are_equal = each(*letters, own, |letter, own| u8::from(letter == own).wrapping_neg());
        let gain =
            each(each(are_equal, equal, |mask, equal| mask & equal), unequal, |change, unequal| change ^ unequal);
        let rise = each(each(gain, *above, u8::max), left, u8::max);
        (*above, left) = (each(rise, left, u8::wrapping_sub), each(rise, *above, u8::wrapping_sub));
    }
    left
}

#[inline(always)]
fn each(mut first: Vector, second: Vector, operation: impl Fn(u8, u8) -> u8) -> Vector {
    let mut lane = 0;
    while lane < LANES {
        first[lane] = operation(first[lane], second[lane]);
        lane += 1;
    }
    first
}
