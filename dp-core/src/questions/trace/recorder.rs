//! The trace that the current thread is writing, and the rules that are under way.

use super::{Action, Brief, Cell, MOST_READS, MOST_STEPS, MOST_STEPS_IF_SMALL, Reasons, SMALL_TABLES, Step, Trace};
use crate::fault::{Error, Stop};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

#[cfg(feature = "std")]
std::thread_local! {
    static RECORDER: core::cell::RefCell<Option<Recorder>> = const { core::cell::RefCell::new(None) };
}

/// Runs `run`, and records every step that a `#[dp(trace)]` function takes in it on this thread.
///
/// A fault that ends a call is recorded too. A plain function then panics, so either call a `try fn` or catch the panic
/// inside `run`. It needs the feature `std`.
///
/// ```
/// use dp_runtime::prelude::*;
///
/// dp! {
///     #[dp(trace)]
///     fn fibonacci(n: usize) -> u64 {
///         state f[i in 0..=n]: u64;
///         base f[i] = i if i < 2;
///         f[i] = f[i - 1] + f[i - 2];
///         f[n]
///     }
/// }
///
/// let (answer, trace) = dp_runtime::record(|| fibonacci(5));
/// assert_eq!(answer, 5);
/// assert!(trace.to_string().contains("f[5] = 3 + 2 = 5"));
/// ```
#[cfg(feature = "std")]
pub fn record<R>(run: impl FnOnce() -> R) -> (R, Trace) {
    use core::sync::atomic::{AtomicUsize, Ordering};

    /// Gives the thread back to an outer recording, after a panic too.
    struct Outer(Option<Recorder>);

    impl Drop for Outer {
        fn drop(&mut self) {
            RECORDER.set(self.0.take());
        }
    }

    static RECORDINGS: AtomicUsize = AtomicUsize::new(0);
    let recorder = Recorder { id: RECORDINGS.fetch_add(1, Ordering::Relaxed), ..Recorder::default() };
    let _outer = Outer(RECORDER.replace(Some(recorder)));
    (run(), RECORDER.take().map(|recorder| recorder.trace).unwrap_or_default())
}

#[cfg(feature = "std")]
pub(super) fn with_recorder<R>(act: impl FnOnce(&mut Recorder) -> Option<R>) -> Option<R> {
    RECORDER.try_with(|recorder| act(recorder.borrow_mut().as_mut()?)).ok()?
}

#[cfg(not(feature = "std"))]
pub(super) fn with_recorder<R>(_: impl FnOnce(&mut Recorder) -> Option<R>) -> Option<R> {
    None
}

/// Whether this thread's steps are being recorded.
#[inline]
pub fn is_recording() -> bool {
    with_recorder(|recorder| recorder.trace.notice.is_none().then_some(())).is_some()
}

/// Records the fault that ends a call, even after the last step that there was room for.
pub(crate) fn noted(error: Error) -> Error {
    with_recorder(|recorder| {
        let (message, calls) = (error.to_string(), &recorder.trace.calls);
        let call = calls.iter().rposition(|call| message.split('`').nth(1) == Some(call.function));
        let step = recorder.step(Action::Fault, call.unwrap_or(usize::MAX), None, format!("fault: {message}"));
        recorder.trace.steps.push(step);
        Some(())
    });
    error
}

#[derive(Default)]
pub(super) struct Recorder {
    pub id: usize,
    pub trace: Trace,
    numbers: BTreeMap<(usize, Vec<String>), usize>,
    pub frames: Vec<Frame>,
    reads: usize,
    /// How many cells its tables have. A hashed table may have any number.
    pub declared_cells: usize,
    /// Whether the latest step's rule is running again, only to settle its winners.
    pub is_rerun: bool,
    /// Whether a rule has panicked, and no other has started since.
    is_unwinding: bool,
}

/// A rule that is under way.
#[derive(Default)]
pub(super) struct Frame {
    pub cell: usize,
    /// The step that visited this cell, or else the innermost memoised one that waits for it.
    visit: Option<usize>,
    pub formula: Brief,
    pub reasons: Reasons,
    /// An operand that is being converted to the cell type: its value and its name.
    pub converting: Option<(String, &'static str)>,
    reads: Vec<usize>,
    /// The cell of the read that ended last.
    pub latest_read: usize,
    /// Whether the memo executor has interrupted it to save stack. It will run again, which the trace does not show.
    is_interrupted: bool,
    reads_shown: usize,
    /// Whether it has started again after an overflow, where its formula ends.
    is_retried: bool,
}

/// A read whose value has not arrived yet.
#[derive(Clone, Copy)]
pub struct Reading {
    cell: usize,
    /// Its position among the reads of its rule.
    pub(super) position: usize,
    steps_before: usize,
}

impl Frame {
    pub fn retry(&mut self) {
        (self.is_retried, self.reads_shown) = (true, self.reads_shown.max(self.reads.len()));
        self.reads.clear();
    }

    /// Adds to both forms of the formula.
    pub fn write(&mut self, numbers: &str, names: &str) {
        self.formula.push(numbers);
        self.reasons.names.push(names);
    }
}

impl Recorder {
    pub fn step(&self, action: Action, call: usize, cell: Option<usize>, text: String) -> Step {
        let caller = self.frames.last().and_then(|frame| frame.visit);
        let depth = caller.and_then(|visit| self.trace.steps.get(visit)).map_or(0, |visit| visit.depth + 1);
        Step { action, call, cell, depth, caller, text, reads: Vec::new(), value: None, reasons: Reasons::default() }
    }

    fn step_at(&self, action: Action, cell: usize, text: String) -> Step {
        self.step(action, self.trace.tables[self.trace.cells[cell].table].call, Some(cell), text)
    }

    pub fn push(&mut self, step: Step) {
        let most = if self.declared_cells <= SMALL_TABLES { MOST_STEPS_IF_SMALL } else { MOST_STEPS };
        if self.trace.steps.len() < most {
            self.trace.steps.push(step);
        } else {
            self.stop(self.trace.steps.len(), "steps");
        }
    }

    fn stop(&mut self, limit: usize, what: &str) {
        self.trace.notice =
            Some(format!("Recording stopped after {limit} {what}. Trace a smaller input to see them all."));
        self.frames.clear();
    }

    fn cell(&mut self, table: usize, subscripts: Vec<String>, is_sentinel: bool) -> usize {
        let cells = &mut self.trace.cells;
        *self.numbers.entry((table, subscripts.clone())).or_insert_with(|| {
            cells.push(Cell { table, subscripts, is_sentinel, is_memoised: false, value: None });
            cells.len() - 1
        })
    }

    /// Starts a cell's rule, and gives the position of its frame.
    pub fn enter(&mut self, table: usize, subscripts: Vec<String>, is_memoised: bool) -> usize {
        let cell = self.cell(table, subscripts, false);
        self.is_unwinding = false;
        let mut frame = Frame { cell, visit: self.frames.last().and_then(|frame| frame.visit), ..Frame::default() };
        if let Some(earlier) = self.frames.pop_if(|top| top.is_interrupted && top.cell == cell) {
            (frame.visit, frame.reads_shown) = (earlier.visit, earlier.reads.len().max(earlier.reads_shown));
        } else if is_memoised {
            (self.trace.cells[cell].is_memoised, frame.visit) = (true, Some(self.trace.steps.len()));
            self.push(self.step_at(Action::Visit, cell, format!("visit {}", self.trace.cell_name(cell))));
        }
        if self.trace.notice.is_none() {
            self.frames.push(frame);
        }
        self.frames.len().saturating_sub(1)
    }

    /// Ends the rule whose frame is at `position`. The reads at `flowing` made its value.
    pub fn leave(&mut self, position: usize, outcome: Result<String, Stop>, flowing: &[usize]) -> Option<()> {
        if outcome == Err(Stop::Pending) {
            self.frames.get_mut(position)?.is_interrupted = true;
            return None;
        }
        self.frames.truncate(position + 1);
        let mut frame = self.frames.pop()?;
        let winners: Vec<usize> = flowing.iter().filter_map(|&read| frame.reads.get(read).copied()).collect();
        if self.is_rerun {
            let reads = &mut self.trace.steps.last_mut()?.reads;
            *reads = ranked(reads.iter().map(|read| read.0), &winners);
            return None;
        }
        let stop = match outcome {
            Ok(value) if frame.is_retried => {
                frame.reasons.notes.push("a step overflows, so the cell is worked out in whole numbers".into());
                (frame.formula, frame.reasons.names) = Default::default();
                return self.finish(frame, Action::Store, value, &winners);
            }
            Ok(value) => return self.finish(frame, Action::Store, value, &winners),
            Err(stop) => stop,
        };
        if let Some((value, name)) = frame.converting.take() {
            frame.write(&value, name);
            frame.reasons.notes.push(format!("{name} is {value}, which does not fit the cell type"));
        }
        self.finish(frame, if stop == Stop::Blamed { Action::Inherit } else { Action::Fail }, cause(stop), &[]);
        // The cells that were interrupted for a cell that has failed never run again.
        while let Some(Frame { cell, .. }) = self.frames.pop_if(|frame| frame.is_interrupted) {
            self.finish(Frame { cell, ..Frame::default() }, Action::Inherit, cause(Stop::Blamed), &[]);
        }
        Some(())
    }

    /// Makes a step of a rule that has ended in `result`: its value, or why it has none.
    fn finish(&mut self, frame: Frame, action: Action, result: String, winners: &[usize]) -> Option<()> {
        let Frame { cell, formula: Brief(formula), reasons, reads, .. } = frame;
        let Cell { table, is_memoised, .. } = self.trace.cells[cell];
        let table = &self.trace.tables[table];
        let (result, mut text) = (table.named(result), self.trace.cell_name(cell));
        if !formula.is_empty() && formula != result {
            text = format!("{text} = {formula}");
        }
        let is_base = reasons.clause.is_some_and(|clause| table.clauses[clause].starts_with("base "));
        let (verb, ending) = match action {
            Action::Store => ("store ", format!(" = {result}{}", if is_base { " (base)" } else { "" })),
            _ => ("leave ", format!(" -> {result}")),
        };
        let step = self.step_at(action, cell, [if is_memoised { verb } else { "" }, &text, &ending].concat());
        let value = (action == Action::Store).then_some(result);
        self.push(Step { reads: ranked(reads, winners), value: value.clone(), reasons, ..step });
        self.trace.notice.is_none().then(|| self.trace.cells[cell].value = value)
    }

    /// Ends the rule at `position`, which is unwinding, and forgets those that were interrupted for it.
    pub fn abandon(&mut self, position: usize) {
        let frame = self.frames.drain(position.min(self.frames.len())..).next();
        if let Some(frame) = frame.filter(|_| !core::mem::replace(&mut self.is_unwinding, true)) {
            let (cell, name) = (frame.cell, self.trace.cell_name(frame.cell));
            self.finish(frame, Action::Fail, "panic".into(), &[]);
            self.trace.steps.push(self.step_at(Action::Fault, cell, format!("fault: the rule for {name} panicked")));
        }
        while self.frames.pop_if(|frame| frame.is_interrupted).is_some() {}
    }

    pub fn start_reading(&mut self, table: usize, subscripts: Vec<String>, in_range: bool, by_rule: bool) -> Reading {
        let cell = self.cell(table, subscripts, !in_range);
        let mut reading = Reading { cell, position: 0, steps_before: self.trace.steps.len() };
        if let Some(frame) = self.frames.last_mut().filter(|_| by_rule) {
            reading.position = frame.reads.len();
            frame.reads.push(cell);
            self.reads += usize::from(reading.position >= frame.reads_shown && !self.is_rerun);
        }
        if self.reads > MOST_READS {
            self.stop(MOST_READS, "reads");
        }
        reading
    }

    /// Ends a rule's read. That is a step if it found a memoised cell ready.
    pub fn finish_read(&mut self, reading: Reading, value: String) -> Option<()> {
        (!self.is_rerun).then_some(())?;
        let frame = self.frames.last_mut()?;
        frame.latest_read = reading.cell;
        let is_new = reading.position >= frame.reads_shown && reading.steps_before == self.trace.steps.len();
        let is_reuse = is_new && self.trace.cells[reading.cell].is_memoised;
        self.learn(reading.cell, value);
        is_reuse.then(|| self.mention(Action::Reuse, "reuse", reading.cell))?
    }

    /// Ends the answer's read of a `value` that `flows` into it or only steers it, or its question about a way.
    pub fn finish_question(&mut self, Reading { cell, .. }: Reading, value: Option<String>, flows: bool) -> Option<()> {
        let call = &mut self.trace.calls[self.trace.tables[self.trace.cells[cell].table].call];
        call.questions += 1;
        let Some(value) = value else {
            call.followed = Some(cell);
            return self.mention(Action::Path, "the answer follows", cell);
        };
        call.sources.extend(flows.then_some(cell));
        self.learn(cell, value);
        self.mention(Action::Answer, "the answer reads", cell)
    }

    fn learn(&mut self, cell: usize, value: String) {
        let cell = &mut self.trace.cells[cell];
        cell.value = Some(self.trace.tables[cell.table].named(value));
    }

    fn mention(&mut self, action: Action, verb: &str, cell: usize) -> Option<()> {
        let text = format!("{verb} {} = {}", self.trace.cell_name(cell), self.trace.cells[cell].value.as_ref()?);
        self.push(self.step_at(action, cell, text));
        Some(())
    }
}

/// The `winners` in the order that a path takes them, and then the other reads.
fn ranked(reads: impl IntoIterator<Item = usize>, winners: &[usize]) -> Vec<(usize, bool)> {
    let won: BTreeSet<usize> = winners.iter().copied().collect();
    let others = reads.into_iter().filter(|read| !won.contains(read)).map(|read| (read, false));
    winners.iter().map(|&winner| (winner, true)).chain(others).collect()
}

fn cause(stop: Stop) -> String {
    match stop {
        Stop::Blamed => "needs a cell that has faulted".to_string(),
        Stop::WrongOrder => "reads a cell that is not filled yet".to_string(),
        _ => format!("{:?}", stop.kind()),
    }
}
