//! Rounds that read the columns of one row by their own numbers. They take a lane each, in a fill that is already wide.

use super::addend::{Addend, better, loser};
use super::{LANES, Rounds, weights};
use crate::arithmetic::Hint;
use crate::fault::{Outcome, Stop};
use crate::fills::instruction_set::count_rows;
use crate::number::{Primitive, select};
use crate::prelude::bitmask::bits;
use crate::storage::{Call, Careful, Layout};
use alloc::vec::Vec;
use core::cell::RefCell;

/// Slots from the start of a row on, and that row's length.
type Row<'s, S> = (&'s [S], usize);

/// The weights of one cell, by round.
#[repr(align(32))]
struct Line<T> {
    weights: [T; 64],
    /// The rounds whose weight is there.
    known: u64,
}

/// What one `for` keeps during a fill. `INNER` is the dimension of the innermost loop.
pub struct InRow<A: Addend, const N: usize, const INNER: usize, const LEAST: bool> {
    first: i128,
    lines: RefCell<Vec<Line<A::Value>>>,
}

impl<A: Addend, const N: usize, const INNER: usize, const LEAST: bool> InRow<A, N, INNER, LEAST> {
    pub fn new(call: &Call, _arithmetic: A, layout: &Layout<N>) -> Self {
        let lines = weights(call, layout, INNER, 1, || Line { weights: [A::Value::ZERO; 64], known: 0 });
        Self { first: layout.hull(INNER).first, lines: RefCell::new(lines) }
    }

    /// Frees the weights and gives their charge back.
    pub fn release(&self, call: &Call) {
        call.release(&mut self.lines.borrow_mut());
    }

    #[inline(always)]
    pub fn row<'s, S>(&self, row: Row<'s, S>) -> Hint<Row<'s, A::Value>, Row<'s, S>> {
        Hint::new(row)
    }

    /// The best candidate of the cell `here`. `offers` is only asked if the loop `is_guarded`. It is no `Option`, through
    /// which rustc would not see the type of its round.
    #[expect(clippy::too_many_arguments, reason = "only generated code calls it")]
    #[inline(always)]
    pub fn best<'s, K>(
        &self,
        here: [i128; N],
        careful: Careful,
        rounds: impl FnOnce() -> Rounds<K>,
        is_guarded: bool,
        offers: impl Fn(K) -> Outcome<Option<()>>,
        row: impl FnOnce() -> Outcome<Row<'s, A::Value>>,
        weight: impl Fn(K) -> Outcome<A::Value>,
    ) -> Outcome<A::Value> {
        let (Rounds { mut mask, end, item }, None) = (rounds(), careful) else { return Err(Stop::Declined) };
        if is_guarded && end < 64 {
            // A range's rounds can be counted, so that the optimiser tests several at once.
            for round in core::mem::take(&mut mask).trailing_zeros() as usize..end {
                mask |= u64::from(offers(item(round))?.is_some()) << round;
            }
        } else if is_guarded {
            for round in bits(core::mem::take(&mut mask)) {
                mask |= u64::from(offers(item(round))?.is_some()) << round;
            }
        }
        // With no candidate, the row's subscripts may be invalid.
        let (cells, width) = if mask == 0 { (&[][..], 0) } else { row()? };
        let (len, lines) = (width.min(end), &mut *self.lines.borrow_mut());
        let line = lines.get_mut(here[INNER].wrapping_sub(self.first) as usize);
        let Some(line) = line.filter(|_| len >= LANES && mask >> (len - 1) <= 1) else { return Err(Stop::Declined) };
        while mask & !line.known != 0 {
            let round = first_unknown(mask & !line.known);
            line.weights[round] = A::moderate(weight(item(round))?)?;
            line.known |= 1 << round;
        }
        let (best, is_bad) = match cells.get(..len.next_multiple_of(LANES)) {
            Some(cells) if !cfg!(debug_assertions) => in_lanes::<A, LEAST>(cells, &line.weights, mask),
            _ => one_by_one::<A, LEAST>(cells, &line.weights, mask),
        };
        if is_bad || !A::is_unique(best) { Err(Stop::Declined) } else { Ok(best) }
    }
}

#[cold]
fn first_unknown(rounds: u64) -> usize {
    count_rows(1);
    rounds.trailing_zeros() as usize
}

/// The best `cells[k] + weights[k]` over the bits `k` of `mask`, and whether it is in doubt. The cells fill whole blocks.
#[inline(always)]
fn in_lanes<A: Addend, const LEAST: bool>(
    cells: &[A::Value],
    weights: &[A::Value; 64],
    mut mask: u64,
) -> (A::Value, bool) {
    let (loser, zero) = (loser::<_, LEAST>(), A::Value::ZERO);
    let (mut best, mut notes) = ([loser; LANES], [zero; LANES]);
    for (cells, weights) in cells.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            let ([sum, note], is_offered) = (A::sum(cells[lane], weights[lane]), mask as u32 & 1 << lane != 0);
            best[lane] = better::<_, LEAST>(best[lane], select(is_offered, sum, loser));
            notes[lane] = A::joined(notes[lane], select(is_offered, note, zero));
        }
        mask >>= LANES;
    }
    let ([a, b, c, d, e, f, g, h], join) = (best, better::<_, LEAST>);
    let best = join(join(join(a, e), join(c, g)), join(join(b, f), join(d, h)));
    (best, notes.into_iter().fold(false, |is_bad, note| is_bad | A::is_bad(note)))
}

/// The same for the last row, which may end within a block, and for a debug build, which has no lanes.
fn one_by_one<A: Addend, const LEAST: bool>(
    cells: &[A::Value],
    weights: &[A::Value; 64],
    mut mask: u64,
) -> (A::Value, bool) {
    let (mut best, mut notes) = (loser::<_, LEAST>(), A::Value::ZERO);
    while mask != 0 {
        let round = mask.trailing_zeros() as usize;
        let [sum, note] = A::sum(cells[round], weights[round]);
        (best, notes, mask) = (better::<_, LEAST>(best, sum), A::joined(notes, note), mask & (mask - 1));
    }
    (best, A::is_bad(notes))
}
