//! Rounds that read the columns of one row by their own numbers. They take a lane each, in a fill that is already wide.

use super::addend::{Addend, better, is_tame, is_unique, loser, sum};
use super::{LANES, Rounds, tame, weights};
use crate::arithmetic::Hint;
use crate::fault::{Outcome, Stop};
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
    /// The rounds whose condition has been asked, and those among them that failed it.
    asked: u64,
    failed: u64,
}

/// What one `for` keeps during a fill. `INNER` is the dimension of the innermost loop.
pub struct InRow<A: Addend, const N: usize, const INNER: usize, const LEAST: bool> {
    first: i128,
    lines: RefCell<Vec<Line<A::Value>>>,
}

impl<A: Addend, const N: usize, const INNER: usize, const LEAST: bool> InRow<A, N, INNER, LEAST> {
    pub fn new(call: &Call, _arithmetic: A, layout: &Layout<N>) -> Self {
        let lines =
            weights(call, layout, INNER, 1, || Line { weights: [A::Value::ZERO; 64], known: 0, asked: 0, failed: 0 });
        Self { first: layout.hull(INNER).first, lines: RefCell::new(lines) }
    }

    #[inline(always)]
    pub fn row<'s, S>(&self, row: Row<'s, S>) -> Hint<Row<'s, A::Value>, Row<'s, S>> {
        Hint::new(row)
    }

    /// The best candidate of the cell `here`. `offers` is only asked if the loop `is_guarded`, and once if that `is_fixed`.
    /// It is no `Option`, through which rustc would not see the type of its round.
    #[expect(clippy::too_many_arguments, reason = "only generated code calls it")]
    #[inline(always)]
    pub fn best<'s, K>(
        &self,
        here: [i128; N],
        careful: Careful,
        rounds: impl FnOnce() -> Outcome<Rounds<K>>,
        [is_guarded, is_fixed]: [bool; 2],
        offers: impl Fn(K) -> Outcome<Option<()>>,
        row: impl FnOnce() -> Outcome<Row<'s, A::Value>>,
        weight: impl Fn(K) -> Outcome<A::Value>,
    ) -> Outcome<A::Value> {
        let lines = &mut *self.lines.borrow_mut();
        let (Some(line), None) = (lines.get_mut(here[INNER].wrapping_sub(self.first) as usize), careful) else {
            return Err(Stop::Declined);
        };
        let Rounds { mut mask, item, .. } = rounds()?;
        if is_guarded {
            let (asked, mut failed) = if is_fixed { (line.asked, line.failed) } else { (0, 0) };
            for round in bits(mask & !asked) {
                failed |= u64::from(offers(item(round))?.is_none()) << round;
                if is_fixed {
                    (line.asked, line.failed) = (line.asked | 1 << round, failed);
                }
            }
            mask &= !failed;
        }
        // With no candidate, the row's subscripts may be invalid.
        let (cells, width) = if mask == 0 { return Err(Stop::Declined) } else { row()? };
        while mask & !line.known != 0 {
            let round = (mask & !line.known).trailing_zeros() as usize;
            // A read beyond the row may stop the rule before its weight.
            (round < width).then_some(()).ok_or(Stop::Declined)?;
            line.weights[round] = tame::<_, LEAST>(weight(item(round))?)?;
            line.known |= 1 << round;
        }
        // Wider lanes take longer than a round for each bit, and a debug build has none.
        let has_lanes = size_of::<A::Value>() <= 4 && !cfg!(debug_assertions);
        let is_dense = width <= 32 || (width < 64 && mask.count_ones() > 16);
        match cells.get(..width.next_multiple_of(LANES)) {
            Some(cells) if has_lanes && is_dense && mask >> width == 0 => {
                in_lanes::<A, LEAST>(cells, &line.weights, mask)
            }
            _ => one_by_one::<A, LEAST>(&cells[..width], &line.weights, mask),
        }
    }
}

/// The best `cells[k] + weights[k]` over the bits `k` of `mask`. The cells fill whole blocks.
#[inline(always)]
fn in_lanes<A: Addend, const LEAST: bool>(
    cells: &[A::Value],
    weights: &[A::Value; 64],
    mut mask: u64,
) -> Outcome<A::Value> {
    let (loser, zero) = (loser::<_, LEAST>(), A::Value::ZERO);
    let (mut best, mut wild) = ([loser; LANES], [0_u32; LANES]);
    for (cells, weights) in cells.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            let counts = (mask as u32 & 1 << lane != 0) & !A::is_lost::<LEAST>(cells[lane]);
            best[lane] = better::<_, LEAST>(best[lane], select(counts, sum(cells[lane], weights[lane]), loser));
            wild[lane] |= select(is_tame::<_, LEAST>(select(counts, cells[lane], zero)), 0, u32::MAX);
        }
        mask >>= LANES;
    }
    let ([a, b, c, d, e, f, g, h], join) = (best, better::<_, LEAST>);
    let best = join(join(join(a, e), join(c, g)), join(join(b, f), join(d, h)));
    if wild.into_iter().fold(0, |any, lane| any | lane) == 0 && is_unique(best) {
        Ok(best)
    } else {
        Err(Stop::Declined)
    }
}

#[inline(always)]
fn one_by_one<A: Addend, const LEAST: bool>(
    cells: &[A::Value],
    weights: &[A::Value; 64],
    mut mask: u64,
) -> Outcome<A::Value> {
    let mut best = loser::<_, LEAST>();
    while mask != 0 {
        let round = mask.trailing_zeros() as usize;
        match cells.get(round) {
            Some(&cell) if is_tame::<_, LEAST>(cell) => best = better::<_, LEAST>(best, sum(cell, weights[round])),
            Some(&cell) if A::is_lost::<LEAST>(cell) => {}
            _ => return Err(Stop::Declined),
        }
        mask &= mask - 1;
    }
    Ok(best)
}
