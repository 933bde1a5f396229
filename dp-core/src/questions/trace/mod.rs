//! Records the steps of a function declared `#[dp(trace)]`.

// Without `std` nothing can record, but a traced function still compiles.
#![cfg_attr(not(feature = "std"), allow(dead_code))]

mod answer;
mod dry_run;
mod grid;
mod input;
mod page;
mod recorder;
mod text;
mod tracer;

use alloc::string::String;
use alloc::vec::Vec;
use answer::Call;
use input::Input;
use text::Brief;

pub(crate) use recorder::noted;
#[cfg(feature = "std")]
pub use recorder::record;

/// What generated code calls.
pub mod generated {
    pub use super::answer::Answer;
    pub use super::recorder::is_recording;
    pub use super::text::{seen, shown};
    pub use super::tracer::{Declaration, Tracer, modulus};
}

/// Recording stops at whichever of these it reaches first.
const MOST_STEPS: usize = 10_000;
const MOST_READS: usize = 200_000;
/// Tables with at most this many cells in all are worth seeing to their end, and may take that many steps.
const SMALL_TABLES: usize = 12_000;
const MOST_STEPS_IF_SMALL: usize = 50_000;

/// The steps that [`record`](crate::record) saw.
///
/// It displays as a dry run with the numbers filled in, followed by the tables. [`Trace::to_html`] animates it.
/// Recording stops after 200,000 reads or 10,000 steps (50,000 for tables of up to 12,000 cells), and both forms then
/// say so.
#[derive(Clone, Default)]
pub struct Trace {
    calls: Vec<Call>,
    tables: Vec<Table>,
    cells: Vec<Cell>,
    steps: Vec<Step>,
    /// Why recording stopped early.
    notice: Option<String>,
}

#[derive(Clone)]
struct Table {
    call: usize,
    name: &'static str,
    /// The one of a table of one cell is empty.
    indices: &'static [&'static str],
    /// For each dimension, the indices to draw even if no step touches them.
    labels: Vec<Vec<String>>,
    /// How the values that stand for `INF` and `-INF` print.
    infinities: Vec<String>,
    modulus: Option<u128>,
    /// As its `state` writes it, such as `..=k`.
    bound: Option<&'static str>,
    /// The source of each base and rule.
    clauses: &'static [&'static str],
    inputs: Vec<Input>,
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
    call: usize,
    cell: Option<usize>,
    /// How many memoised cells are waiting for this step.
    depth: usize,
    /// The visit to the innermost of them.
    caller: Option<usize>,
    text: String,
    /// The cells that the rule read, and whether each flows into its value.
    reads: Vec<(usize, bool)>,
    value: Option<String>,
    reasons: Reasons,
}

/// Why a rule gave what it did.
#[derive(Clone, Default)]
struct Reasons {
    clause: Option<usize>,
    /// The tests that it made and what they gave, and a conversion that failed.
    notes: Vec<String>,
    /// Its formula, with the names of the operands.
    names: Brief,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Action {
    Visit,
    Reuse,
    Store,
    /// A rule faults. That ends the call only if the cell is needed.
    Fail,
    /// A rule needs a cell that has faulted.
    Inherit,
    Answer,
    Path,
    Return,
    Fault,
}

impl Trace {
    fn cell_name(&self, cell: usize) -> String {
        let Cell { table, subscripts, .. } = &self.cells[cell];
        let Table { name, indices, .. } = self.tables[*table];
        let written = subscripts.iter().filter(|_| indices != [""]);
        written.fold(name.into(), |name: String, index| name + "[" + index + "]")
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
