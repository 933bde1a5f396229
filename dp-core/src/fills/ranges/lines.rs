//! What one `for` keeps from cell to cell.

use super::join::Tie;
use crate::fault::{Outcome, Stop};
use crate::storage::Call;
use alloc::vec::Vec;
use core::cell::RefCell;

/// What is known about the terms of one line.
pub trait Line: Default {
    type Tie: Tie;
    /// Starts on another line, and may keep its memory.
    fn clear(&mut self, call: &Call);
}

/// The lines of one `for`. Those that cells ask for in turn have a *lane* each.
pub struct Lines<L, const N: usize> {
    /// Among how many the memory is shared.
    sharers: usize,
    state: RefCell<State<L, N>>,
}

#[expect(clippy::large_enum_variant, reason = "there is one for each loop, and a box could not be refused gently")]
enum State<L, const N: usize> {
    Unused,
    /// `budget` is apart from the call's own, as nothing else is allocated during a fill.
    Working {
        budget: Call,
        first_lane: i64,
        lanes: Vec<([i64; N], L)>,
    },
    /// A term has faulted or memory has run out, and would again.
    Failed,
}

impl<L: Line, const N: usize> Lines<L, N> {
    pub fn new(_tie: L::Tie, sharers: usize) -> Self {
        Self { sharers, state: RefCell::new(State::Unused) }
    }

    /// Asks the line that `name` identifies. It has no answer where the plain loop is faster.
    #[inline(always)]
    pub fn ask<V>(
        &self,
        call: &Call,
        (lane, name): (i64, [i64; N]),
        ask: impl FnOnce(&mut L, &Call) -> Outcome<Option<V>>,
    ) -> Outcome<V> {
        let state = &mut *self.state.borrow_mut();
        if let State::Unused = state {
            self.start(state, call, lane);
        }
        let State::Working { budget, first_lane, lanes } = state else { return Err(Stop::Declined) };
        // Lanes on either side of the first alternate.
        let offset = lane.wrapping_sub(*first_lane);
        let number = usize::try_from(((offset << 1) ^ (offset >> 63)).cast_unsigned()).unwrap_or(usize::MAX);
        if number >= lanes.len() && add_lanes(budget, lanes, number).is_err() {
            *state = State::Failed;
            return Err(Stop::Declined);
        }
        let (known, line) = &mut lanes[number];
        if known.iter().zip(name).any(|(known, asked)| *known != asked) {
            *known = name;
            line.clear(budget);
        }
        let answer = ask(line, budget);
        if answer.is_err() {
            *state = State::Failed;
        }
        answer?.ok_or(Stop::Declined)
    }

    #[cold]
    fn start(&self, state: &mut State<L, N>, call: &Call, first_lane: i64) {
        // A path allocates as it goes, so its lines are paid from the margin.
        let bytes = if L::Tie::IS_FOR_PATH { call.take_half_margin() } else { call.spare() / 4 * 3 / self.sharers };
        *state = State::Working { budget: Call::new(call.function, bytes as i128), first_lane, lanes: Vec::new() };
    }

    /// Frees the memory.
    pub fn release(&self) {
        self.state.replace(State::Unused);
    }
}

#[cold]
fn add_lanes<L: Line, const N: usize>(budget: &Call, lanes: &mut Vec<([i64; N], L)>, last: usize) -> Outcome<()> {
    let len = last.saturating_add(1).max(2 * lanes.len());
    budget.reserve(lanes, len)?;
    lanes.resize_with(len, || ([0; N], L::default()));
    Ok(())
}
