//! `t.max()`, `t.argmax()` and their opposites, taken while the table is filled so that it can still roll.

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::number::select;

/// A first index, and a position among the cells under it.
pub type Place = (i128, usize);

/// The extremes of the cells so far.
pub struct Folded<A: Arithmetic> {
    /// The least, then the greatest.
    extremes: [A::Slot; 2],
    places: [Place; 2],
    seen: [bool; 2],
    has_nan: bool,
}

impl<A: Arithmetic> Folded<A> {
    pub(crate) const NOTHING: Self =
        Self { extremes: [A::BLANK; 2], places: [(0, 0); 2], seen: [false; 2], has_nan: false };
}

#[inline(always)]
pub(crate) fn beats<const LEAST: bool, T: PartialOrd>(one: &T, other: &T) -> bool {
    if LEAST { one < other } else { one > other }
}

impl<A: Arithmetic<Cell: PartialOrd>> Folded<A> {
    /// Takes in cells that are in declared order. Tells whether one of them leads now.
    #[inline(always)]
    pub fn take_in<const LEAST: bool>(&mut self, slots: &[A::Slot], wins_ties: bool) -> bool {
        let mut has_nan = self.has_nan;
        let values = slots
            .iter()
            .filter_map(|slot| A::from_slot(slot).ok())
            .inspect(|value| has_nan |= value.partial_cmp(value).is_none());
        let Some(new) = values.reduce(|best, next| select(beats::<LEAST, _>(&next, &best), next, best)) else {
            return false;
        };
        let (best, seen) = (&mut self.extremes[usize::from(!LEAST)], &mut self.seen[usize::from(!LEAST)]);
        let mut wins = true;
        *best = A::to_slot(match A::from_slot(best) {
            Ok(old) if *seen => {
                wins = if wins_ties { !beats::<LEAST, _>(&old, &new) } else { beats::<LEAST, _>(&new, &old) };
                select(wins, new, old)
            }
            _ => new,
        });
        (*seen, self.has_nan) = (true, has_nan);
        wins
    }

    /// Takes in the cells from a place on, and notes where the first of the best lies.
    #[inline(always)]
    pub fn take_in_at<const LEAST: bool>(&mut self, slots: &[A::Slot], (plane, first): Place) {
        let side = usize::from(!LEAST);
        if self.take_in::<LEAST>(slots, (plane, first) < self.places[side]) {
            let best = A::from_slot(&self.extremes[side]);
            let position = slots.iter().position(|slot| slots.len() == 1 || A::from_slot(slot) == best);
            self.places[side] = (plane, first + position.unwrap_or_default());
        }
    }

    #[inline(always)]
    pub(crate) fn leader<const LEAST: bool>(&self) -> Outcome<Option<Place>> {
        Ok(self.extreme::<LEAST>()?.map(|_| self.places[usize::from(!LEAST)]))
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
