//! Memoised tables: a cell is computed when it is first read.

mod dense;
mod edges;
mod executor;
mod flat;
mod hashed;
mod needed;
mod rounds;
mod sweep;

pub use dense::Dense;
pub use edges::Ordered;
pub use executor::{Job, Memo, Reading, Rules, memo_rule, memo_rules};
pub use hashed::Hashed;
pub use rounds::{AnyRounds, Rounds};

use crate::fault::{Outcome, Stop};
use alloc::string::String;

#[derive(Clone, Copy)]
pub(crate) enum State<T> {
    Unasked,
    /// Its rule has started and not ended, so reading it closes a cycle.
    Active,
    Failed,
    Done(T),
}

impl<T: Clone> State<T> {
    #[inline(always)]
    fn mark(&self) -> State<()> {
        match self {
            Self::Done(_) => State::Done(()),
            Self::Active => State::Active,
            Self::Failed => State::Failed,
            Self::Unasked => State::Unasked,
        }
    }

    #[inline(always)]
    fn value(&self) -> Outcome<T> {
        if let Self::Done(value) = self { Ok(value.clone()) } else { Err(Stop::Declined) }
    }
}

/// What the executor needs from a table, whatever its types.
pub trait MemoTable {
    fn cell_name(&self, slot: usize) -> String;
    fn cell_type(&self) -> &'static str;
    /// The one slot that stands for the cell, which may have had another before its table became flat.
    fn canonical(&self, slot: usize) -> usize;
    /// Ends an active cell without a value: for good if it `failed`, otherwise until it is read again.
    fn abandon(&mut self, slot: usize, failed: bool);
}

/// The tables of one group, as the list `(first, (second, ()))`.
pub trait MemoTables {
    fn table(&mut self, _position: usize) -> &mut dyn MemoTable {
        unreachable!("a job names a table of its own group")
    }
}

impl MemoTables for () {}

impl<First: MemoTable, Rest: MemoTables> MemoTables for (First, Rest) {
    fn table(&mut self, position: usize) -> &mut dyn MemoTable {
        if position == 0 { &mut self.0 } else { self.1.table(position - 1) }
    }
}
