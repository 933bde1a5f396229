//! Loops with several rounds in their body. The optimiser will not unroll one that a fault can leave.

use crate::fault::{Outcome, Stop};
use crate::fills::partition::item;
use crate::number::Int;
use core::hint::black_box;
use core::ops::{Range, RangeInclusive};

/// Fewer do not repay a second loop.
const FEWEST_ROUNDS: usize = 16;

/// Runs the rounds `first..end`, `TIMES` at once, which is 1, 4 or 8.
///
/// In an innermost loop the optimiser turns a `min` or a `max` into a branch, which most data mispredicts. So if a round
/// `CHOOSES`, the loop gets a decoy inside it, which never runs.
#[inline(always)]
#[expect(clippy::question_mark, reason = "`?` is a call in a debug build")]
pub fn unrolled<const TIMES: usize, const CHOOSES: bool>(
    mut first: usize,
    end: usize,
    mut round: impl FnMut(usize) -> Outcome<()>,
) -> Outcome<()> {
    if const { (TIMES > 1 || CHOOSES) && !cfg!(debug_assertions) } && end.saturating_sub(first) >= FEWEST_ROUNDS {
        let mut decoy = if CHOOSES { black_box(usize::MAX) } else { usize::MAX };
        // In this form the optimiser sees that no round's number wraps, and drops their bounds checks.
        while if const { TIMES == 1 } { first < end } else { first <= usize::MAX - TIMES && first + TIMES <= end } {
            round(first)?;
            if const { TIMES >= 4 } {
                round(first + 1)?;
                round(first + 2)?;
                round(first + 3)?;
            }
            if const { TIMES == 8 } {
                round(first + 4)?;
                round(first + 5)?;
                round(first + 6)?;
                round(first + 7)?;
            }
            first += TIMES;
            while CHOOSES && decoy < first {
                decoy = !decoy.wrapping_mul(decoy);
            }
        }
        if CHOOSES {
            black_box(decoy);
        }
    }
    while first < end {
        if let Err(stop) = round(first) {
            return Err(stop);
        }
        first += 1;
    }
    Ok(())
}

/// As [`unrolled`], after a first round on its own. The optimiser then knows that what no round changes is in bounds.
#[inline(always)]
pub fn peeled<const TIMES: usize, const CHOOSES: bool>(
    mut first: usize,
    end: usize,
    mut round: impl FnMut(usize) -> Outcome<()>,
) -> Outcome<()> {
    if !cfg!(debug_assertions) && first < end {
        round(first)?;
        first += 1;
    }
    unrolled::<TIMES, CHOOSES>(first, end, round)
}

/// The items of a range that has at most `MOST`, as a loop of constant length that ends early.
pub struct Few<K, const MOST: usize> {
    first: K,
    len: usize,
    done: usize,
}

impl<K: Int, const MOST: usize> Few<K, MOST> {
    /// The length is a constant wherever the wrapped distance is, or `fewest` says so. That is the fewest items that the
    /// range is known to have, and negative if its ends may be the wrong way round.
    #[inline(always)]
    fn between(first: K, end: K, inclusive: bool, fewest: isize) -> Outcome<Self> {
        let distance = end.wrapped_minus(first).extend().cast_unsigned();
        let is_short = distance <= (MOST - usize::from(inclusive)) as u128;
        let len = match (is_short, fewest < isize::from(inclusive) && end < first) {
            _ if fewest == MOST.cast_signed() => MOST,
            (true, false) => distance as usize + usize::from(inclusive),
            (false, true) => 0,
            _ => return Err(Stop::Declined),
        };
        Ok(Self { first, len, done: 0 })
    }

    #[inline(always)]
    pub fn exclusive(range: Range<K>, fewest: isize) -> Outcome<Self> {
        Self::between(range.start, range.end, false, fewest)
    }

    #[inline(always)]
    pub fn inclusive(range: RangeInclusive<K>, fewest: isize) -> Outcome<Self> {
        Self::between(*range.start(), *range.end(), true, fewest)
    }
}

impl<K: Int, const MOST: usize> Iterator for Few<K, MOST> {
    type Item = K;

    #[inline(always)]
    fn next(&mut self) -> Option<K> {
        if self.done == MOST || self.done >= self.len {
            return None;
        }
        self.done += 1;
        Some(item(self.first, self.done - 1))
    }
}
