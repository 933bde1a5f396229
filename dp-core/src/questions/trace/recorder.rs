//! The trace that the current thread is writing, and the rules that are under way.

use super::{Action, Cell, MOST_READS, MOST_STEPS, Step, Trace};
use crate::fault::{Error, Stop};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// A formula is cut at about this many bytes, as that of a wide reducer would fill the screen.
const LONGEST_FORMULA: usize = 240;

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
        let step = recorder.step(Action::Fault, None, format!("fault: {error}"));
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
}

/// A rule that is under way.
#[derive(Default)]
pub(super) struct Frame {
    cell: usize,
    /// The step that visited this cell, or else the innermost memoised one that waits for it.
    visit: Option<usize>,
    pub is_base: bool,
    pub formula: String,
    reads: Vec<usize>,
    /// Whether the memo executor has interrupted it to save stack. It will run again, which the trace does not show.
    is_interrupted: bool,
    reads_shown: usize,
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
    pub fn write(&mut self, text: &str) {
        if self.formula.len() < LONGEST_FORMULA {
            self.formula.push_str(text);
        } else if !self.formula.ends_with(" ...") {
            self.formula.push_str(" ...");
        }
    }
}

impl Recorder {
    fn step(&self, action: Action, cell: Option<usize>, text: String) -> Step {
        let caller = self.frames.last().and_then(|frame| frame.visit);
        let depth = caller.and_then(|visit| self.trace.steps.get(visit)).map_or(0, |visit| visit.depth + 1);
        Step { action, cell, depth, caller, text, reads: Vec::new(), value: None }
    }

    fn push(&mut self, step: Step) {
        if self.trace.steps.len() < MOST_STEPS {
            self.trace.steps.push(step);
        } else {
            self.stop(MOST_STEPS, "steps");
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
        let mut frame = Frame { cell, visit: self.frames.last().and_then(|frame| frame.visit), ..Frame::default() };
        if let Some(earlier) = self.frames.pop_if(|top| top.is_interrupted && top.cell == cell) {
            (frame.visit, frame.reads_shown) = (earlier.visit, earlier.reads.len().max(earlier.reads_shown));
        } else if is_memoised {
            (self.trace.cells[cell].is_memoised, frame.visit) = (true, Some(self.trace.steps.len()));
            self.push(self.step(Action::Visit, Some(cell), format!("visit {}", self.trace.cell_name(cell))));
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
        let Frame { cell, is_base, formula, reads, .. } = self.frames.pop()?;
        let Cell { table, is_memoised, .. } = self.trace.cells[cell];
        let outcome = outcome.map(|value| self.trace.tables[table].named(value));
        let mut text = self.trace.cell_name(cell);
        if !formula.is_empty() && outcome.as_ref() != Ok(&formula) {
            text = format!("{text} = {formula}");
        }
        let (action, verb, ending) = match &outcome {
            Ok(value) => (Action::Store, "store ", format!(" = {value}{}", if is_base { " (base)" } else { "" })),
            Err(stop) => (Action::Fail, "leave ", format!(" -> {}", cause(*stop))),
        };
        let mut reads: Vec<(usize, bool)> = reads.into_iter().map(|read| (read, false)).collect();
        for &read in flowing.iter().filter(|_| outcome.is_ok()) {
            reads.get_mut(read)?.1 = true;
        }
        let step = self.step(action, Some(cell), [if is_memoised { verb } else { "" }, &text, &ending].concat());
        self.push(Step { reads, value: outcome.clone().ok(), ..step });
        if self.trace.notice.is_none() {
            self.trace.cells[cell].value = outcome.ok();
        }
        // The cells that were interrupted for a cell that has failed never run again.
        while action == Action::Fail
            && let Some(waiting) = self.frames.last().filter(|frame| frame.is_interrupted)
        {
            let cell = waiting.cell;
            let text = format!("leave {} -> {}", self.trace.cell_name(cell), cause(Stop::Blamed));
            self.frames.pop();
            self.push(self.step(Action::Fail, Some(cell), text));
        }
        Some(())
    }

    /// Forgets the rule at `position`, which has panicked, and those that were interrupted for it.
    pub fn abandon(&mut self, position: usize) {
        self.frames.truncate(position);
        while self.frames.pop_if(|frame| frame.is_interrupted).is_some() {}
    }

    pub fn start_reading(&mut self, table: usize, subscripts: Vec<String>, in_range: bool, by_rule: bool) -> Reading {
        let cell = self.cell(table, subscripts, !in_range);
        let mut reading = Reading { cell, position: 0, steps_before: self.trace.steps.len() };
        if let Some(frame) = self.frames.last_mut().filter(|_| by_rule) {
            reading.position = frame.reads.len();
            frame.reads.push(cell);
            self.reads += usize::from(reading.position >= frame.reads_shown);
        }
        if self.reads > MOST_READS {
            self.stop(MOST_READS, "reads");
        }
        reading
    }

    /// Ends a read by a rule, as [`Action::Reuse`], or by the answer. A path gives no `value`.
    pub fn finish_reading(&mut self, reading: Reading, value: Option<String>, action: Action) -> Option<()> {
        let cell = &mut self.trace.cells[reading.cell];
        if let Some(value) = value {
            cell.value = Some(self.trace.tables[cell.table].named(value));
        }
        let is_reuse = cell.is_memoised && reading.steps_before == self.trace.steps.len();
        let verb = match action {
            Action::Answer => "the answer reads",
            Action::Path => "the answer follows",
            _ if is_reuse && reading.position >= self.frames.last()?.reads_shown => "reuse",
            _ => return None,
        };
        let value = cell.value.clone()?;
        let text = format!("{verb} {} = {value}", self.trace.cell_name(reading.cell));
        self.push(self.step(action, Some(reading.cell), text));
        Some(())
    }
}

fn cause(stop: Stop) -> String {
    match stop {
        Stop::Blamed => "needs a cell that has faulted".to_string(),
        Stop::WrongOrder => "reads a cell that is not filled yet".to_string(),
        _ => format!("{:?}", stop.kind()),
    }
}
