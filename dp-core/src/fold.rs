//! `t.max()` and `t.min()`, taken while the table is filled so that it can still roll.

use crate::arithmetic::Arithmetic;
use crate::call::Call;
use crate::fault::{Outcome, Stop};
use crate::tabulated::{Poison, Store};

/// The extremes of the cells so far.
pub(crate) struct Folded<T, const N: usize> {
    /// The least, then the greatest.
    extremes: [Option<T>; 2],
    has_nan: bool,
    /// The query needs every cell, so the fault of any is its own.
    pub fault: Option<(Poison, [i128; N])>,
}

impl<T, const N: usize> Folded<T, N> {
    pub const NOTHING: Self = Self { extremes: [None, None], has_nan: false, fault: None };
}

/// The better of two cells, and `first` if they are equal.
#[inline(always)]
pub fn better<const LEAST: bool, T: PartialOrd>(first: T, second: T, has_nan: &mut bool) -> T {
    *has_nan |= second.partial_cmp(&second).is_none();
    if (LEAST && second < first) || (!LEAST && second > first) { second } else { first }
}

impl<A: Arithmetic<Cell: PartialOrd>, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>
    Store<A, N, FROM_ZERO, JAGGED, ROLLED>
{
    /// Takes in the value of a cell, or the extreme of some.
    #[inline(always)]
    pub fn fold<const LEAST: bool>(&mut self, value: A::Cell, has_nan: bool) {
        let Folded { extremes, has_nan: any_nan, .. } = &mut self.folded;
        let best = &mut extremes[usize::from(!LEAST)];
        *any_nan |= has_nan || value.partial_cmp(&value).is_none();
        // Of equal cells the first in declared order wins, which a fill that runs down meets last.
        *best = Some(match best.take() {
            Some(best) if self.window.is_some_and(|window| window.down) => better::<LEAST, _>(value, best, any_nan),
            Some(best) => better::<LEAST, _>(best, value, any_nan),
            None => value,
        });
    }

    /// Takes in the cells whose first index is `coordinate`. One that faulted is stale, but then no extreme is given.
    #[inline(never)]
    pub fn fold_plane<const LEAST: bool>(&mut self, coordinate: i128) {
        let slots = self.layout.slots_under(Self::FORM, coordinate);
        let mut values = self.cells[slots].iter().filter_map(A::from_slot);
        if let Some(first) = values.next() {
            let mut has_nan = first.partial_cmp(&first).is_none();
            let best = values.fold(first, |best, value| better::<LEAST, _>(best, value, &mut has_nan));
            self.fold::<LEAST>(best, has_nan);
        }
    }

    /// The least or greatest cell of the finished table.
    pub fn extreme<const LEAST: bool>(&self, call: &Call) -> Outcome<Option<A::Cell>> {
        match &self.folded.fault {
            Some((poison, coordinates)) => Err(self.spread(call, poison, *coordinates)),
            None if self.folded.has_nan => Err(Stop::NotANumber),
            None => Ok(self.folded.extremes[usize::from(!LEAST)].clone()),
        }
    }
}
