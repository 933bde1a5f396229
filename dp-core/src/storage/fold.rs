//! `t.max()` and `t.min()`, taken while the table is filled so that it can still roll.

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::number::select;

/// The extremes of the cells so far.
pub struct Folded<A: Arithmetic> {
    /// The least, then the greatest.
    extremes: [A::Slot; 2],
    seen: [bool; 2],
    has_nan: bool,
}

impl<A: Arithmetic> Folded<A> {
    pub(crate) const NOTHING: Self = Self { extremes: [A::BLANK; 2], seen: [false; 2], has_nan: false };
}

#[inline(always)]
pub(crate) fn beats<const LEAST: bool, T: PartialOrd>(one: &T, other: &T) -> bool {
    if LEAST { one < other } else { one > other }
}

impl<A: Arithmetic<Cell: PartialOrd>> Folded<A> {
    /// Takes in cells that are in declared order. A fill that runs `down` meets the first of equal cells last.
    #[inline(always)]
    pub fn take_in<const LEAST: bool>(&mut self, slots: &[A::Slot], down: bool) {
        let mut has_nan = self.has_nan;
        let values = slots
            .iter()
            .filter_map(|slot| A::from_slot(slot).ok())
            .inspect(|value| has_nan |= value.partial_cmp(value).is_none());
        let Some(new) = values.reduce(|best, next| select(beats::<LEAST, _>(&next, &best), next, best)) else {
            return;
        };
        let (best, seen) = (&mut self.extremes[usize::from(!LEAST)], &mut self.seen[usize::from(!LEAST)]);
        *best = A::to_slot(match A::from_slot(best) {
            Ok(old) if *seen => {
                let wins = if down { !beats::<LEAST, _>(&old, &new) } else { beats::<LEAST, _>(&new, &old) };
                select(wins, new, old)
            }
            _ => new,
        });
        (*seen, self.has_nan) = (true, has_nan);
    }

    #[inline(always)]
    pub(crate) fn extreme<const LEAST: bool>(&self) -> Outcome<Option<A::Cell>> {
        let side = usize::from(!LEAST);
        if self.has_nan {
            Err(Stop::NotANumber)
        } else {
            Ok(A::from_slot(&self.extremes[side]).ok().filter(|_| self.seen[side]))
        }
    }
}
