//! `t.max()` and `t.min()`, taken while the table is filled so that it can still roll.

use crate::arithmetic::Arithmetic;
use crate::call::Call;
use crate::fault::{Outcome, Stop};
use crate::number::select;
use crate::tabulated::Store;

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
        let values =
            slots.iter().filter_map(A::from_slot).inspect(|value| has_nan |= value.partial_cmp(value).is_none());
        let Some(new) = values.reduce(|best, next| select(beats::<LEAST, _>(&next, &best), next, best)) else {
            return;
        };
        let (best, seen) = (&mut self.extremes[usize::from(!LEAST)], &mut self.seen[usize::from(!LEAST)]);
        *best = A::to_slot(match A::from_slot(best) {
            Some(old) if *seen => {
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
            Ok(A::from_slot(&self.extremes[side]).filter(|_| self.seen[side]))
        }
    }
}

impl<A: Arithmetic<Cell: PartialOrd>, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>
    Store<A, N, FROM_ZERO, JAGGED, ROLLED>
{
    /// Takes in the value of a cell, or the extreme of some.
    #[inline(always)]
    pub fn fold<const LEAST: bool>(&mut self, value: A::Cell) {
        self.folded.take_in::<LEAST>(&[A::to_slot(value)], self.window.is_some_and(|window| window.down));
    }

    /// Takes in the cells whose first index is `coordinate`. One that faulted is stale, but then no extreme is given.
    #[inline(never)]
    pub fn fold_plane<const LEAST: bool>(&mut self, coordinate: i128) {
        let slots = &self.cells[self.layout.slots_under(Self::FORM, coordinate)];
        self.folded.take_in::<LEAST>(slots, self.window.is_some_and(|window| window.down));
    }

    /// The least or greatest cell of the finished table. It needs every cell, so the fault of any is its own.
    pub fn extreme<const LEAST: bool>(&self, call: &Call) -> Outcome<Option<A::Cell>> {
        match self.first_fault {
            _ if self.is_released => Err(call.over_limit()),
            Some((poison, coordinates)) => Err(self.spread(call, poison, coordinates)),
            None => self.folded.extreme::<LEAST>(),
        }
    }
}
