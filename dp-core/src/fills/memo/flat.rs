//! The state of every cell of a dense table, by slot.

use super::State;
use crate::arithmetic::Arithmetic;
use crate::fault::Outcome;
use crate::storage::Call;
use alloc::vec::Vec;

/// Where a state would widen its value, the two are kept apart. A first read then waits only for a byte, of which
/// many stay in the cache, and the value's line arrives while the rule runs.
pub(super) struct Flat<A: Arithmetic> {
    together: Vec<State<A::Cell>>,
    marks: Vec<State<()>>,
    values: Vec<A::Slot>,
}

impl<A: Arithmetic> Flat<A> {
    const APART: bool = size_of::<A::Slot>() < size_of::<State<A::Cell>>();

    pub const CELL_BYTES: usize = if Self::APART { size_of::<A::Slot>() + 1 } else { size_of::<State<A::Cell>>() };

    pub const EMPTY: Self = Self { together: Vec::new(), marks: Vec::new(), values: Vec::new() };

    pub fn unasked(call: &Call, len: usize) -> Outcome<Self> {
        if !Self::APART {
            return Ok(Self { together: call.filled(len, || State::Unasked)?, marks: Vec::new(), values: Vec::new() });
        }
        let (mut marks, mut values) = (Vec::new(), Vec::new());
        call.reserve(&mut values, len)?;
        call.reserve(&mut marks, len).inspect_err(|_| call.release(&mut values))?;
        marks.resize(len, State::Unasked);
        values.resize(len, A::BLANK);
        Ok(Self { together: Vec::new(), marks, values })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        if Self::APART { self.marks.len() } else { self.together.len() }
    }

    /// What a cell is, if there is such a slot.
    #[inline(always)]
    pub fn mark(&self, slot: usize) -> Option<State<()>> {
        if Self::APART { self.marks.get(slot).copied() } else { self.together.get(slot).map(State::mark) }
    }

    /// The value of a cell that is done.
    #[inline(always)]
    pub fn value(&self, slot: usize) -> Outcome<A::Cell> {
        if Self::APART { A::from_slot(&self.values[slot]) } else { self.together[slot].value() }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, state: State<A::Cell>) {
        if !Self::APART {
            return self.together[slot] = state;
        }
        self.marks[slot] = state.mark();
        if let State::Done(value) = state {
            self.values[slot] = A::to_slot(value);
        }
    }
}
