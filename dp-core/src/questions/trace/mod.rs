//! Records the steps of a function declared `#[dp(trace)]`.

// Without `std` nothing can record, but a traced function still compiles.
#![cfg_attr(not(feature = "std"), allow(dead_code))]

mod dry_run;
mod grid;
mod page;
mod recorder;
mod tracer;

use alloc::string::String;
use alloc::vec::Vec;

pub(crate) use recorder::noted;
#[cfg(feature = "std")]
pub use recorder::record;

/// What generated code calls.
pub mod generated {
    pub use super::recorder::is_recording;
    pub use super::tracer::{Declaration, Tracer};
}

/// Recording stops at whichever of these it reaches first.
const MOST_STEPS: usize = 10_000;
const MOST_READS: usize = 200_000;

/// The steps that [`record`](crate::record) saw.
///
/// It displays as a dry run with the numbers filled in, followed by the tables. [`Trace::to_html`] animates it.
/// Recording stops after 10,000 steps or 200,000 reads, and both forms then say so.
#[derive(Clone, Default)]
pub struct Trace {
    tables: Vec<Table>,
    cells: Vec<Cell>,
    steps: Vec<Step>,
    /// Why recording stopped early.
    notice: Option<String>,
}

#[derive(Clone)]
struct Table {
    function: &'static str,
    name: &'static str,
    indices: &'static [&'static str],
    /// For each dimension, the indices to draw even if no step touches them.
    labels: Vec<Vec<String>>,
    /// How the values that stand for `INF` and `-INF` print.
    infinities: Vec<String>,
}

#[derive(Clone)]
struct Cell {
    table: usize,
    subscripts: Vec<String>,
    is_sentinel: bool,
    is_memoised: bool,
    /// The latest.
    value: Option<String>,
}

#[derive(Clone)]
struct Step {
    action: Action,
    cell: Option<usize>,
    /// How many memoised cells are waiting for this step.
    depth: usize,
    /// The visit to the innermost of them.
    caller: Option<usize>,
    text: String,
    /// The cells that the rule read, and whether each flows into its value.
    reads: Vec<(usize, bool)>,
    value: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Action {
    Visit,
    Reuse,
    Store,
    /// A rule faults. That ends the call only if the cell is needed.
    Fail,
    Answer,
    Path,
    Fault,
}

impl Trace {
    fn cell_name(&self, cell: usize) -> String {
        let Cell { table, subscripts, .. } = &self.cells[cell];
        subscripts.iter().fold(self.tables[*table].name.into(), |name: String, index| name + "[" + index + "]")
    }
}

impl Table {
    fn named(&self, value: String) -> String {
        match self.infinities.iter().position(|infinity| *infinity == value) {
            Some(sign) => ["INF", "-INF"][sign].into(),
            None => value,
        }
    }
}
