//! What the code of a traced function tells the recorder.

use super::recorder::{Frame, Reading, Recorder, with_recorder};
use super::{Action, Table};
use crate::arithmetic::{Last, Probe, Second};
use crate::fault::Outcome;
use crate::number::Primitive;
use crate::storage::{Bounds, Call, Domain, Layout, Trail};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt::{Debug, Write};
use core::hash::{BuildHasher, Hash};

/// A range of at most this many indices is drawn whole. Of a longer one, only the indices that a step touches.
const LONGEST_DRAWN_RANGE: usize = 64;

/// A table's `state`.
pub struct Declaration<'a> {
    pub function: &'static str,
    pub name: &'static str,
    pub indices: &'static [&'static str],
    /// Empty for a hashed table.
    pub ranges: &'a [Option<Bounds>],
    /// For each dimension, the names of its indices if they are no numbers.
    pub names: &'a [&'a [&'a str]],
    pub infinities: Vec<String>,
}

/// A table of one call: its recording and its number there, unless the call began outside `record`.
#[derive(Clone, Copy)]
pub struct Tracer(Option<(usize, usize)>);

/// Takes a rule's frame away if the rule panics.
struct Unwinding(Tracer, Option<usize>);

impl Drop for Unwinding {
    fn drop(&mut self) {
        self.0.with(|recorder, _| self.1.map(|frame| recorder.abandon(frame)));
    }
}

impl Tracer {
    pub const OFF: Self = Self(None);

    pub fn new(Declaration { function, name, indices, ranges, names, infinities }: Declaration) -> Self {
        let labels = |dimension: usize| match ranges.get(dimension) {
            _ if !names[dimension].is_empty() => names[dimension].iter().map(ToString::to_string).collect(),
            Some(Some(range)) if range.count().is_some_and(|count| count <= LONGEST_DRAWN_RANGE) => {
                (range.first..=range.last).map(|index| index.to_string()).collect()
            }
            _ => Vec::new(),
        };
        let table = Table { function, name, indices, labels: (0..indices.len()).map(labels).collect(), infinities };
        Self(with_recorder(|recorder| {
            recorder.trace.tables.push(table);
            Some((recorder.id, recorder.trace.tables.len() - 1))
        }))
    }

    fn with<R>(self, act: impl FnOnce(&mut Recorder, usize) -> Option<R>) -> Option<R> {
        let (recording, table) = self.0?;
        with_recorder(|recorder| {
            (recorder.id == recording && recorder.trace.notice.is_none()).then(|| act(recorder, table))?
        })
    }

    fn with_frame(self, act: impl FnOnce(&mut Frame, &Table)) {
        self.with(|recorder, table| recorder.frames.last_mut().map(|frame| act(frame, &recorder.trace.tables[table])));
    }

    #[inline]
    pub fn is_on(self) -> bool {
        self.0.is_some() && self.has_room()
    }

    #[cold]
    fn has_room(self) -> bool {
        self.with(|_, _| Some(())).is_some()
    }

    /// Runs a cell's `rule`, which leaves the position of each read that flows into its value on the trail.
    #[inline(never)]
    pub fn cell<T>(
        self,
        is_memoised: bool,
        subscripts: &[String],
        text: impl FnOnce(&T) -> String,
        rule: impl FnOnce(&mut Trail<usize>) -> Outcome<T>,
    ) -> Outcome<T> {
        let frame = self.with(|recorder, table| Some(recorder.enter(table, subscripts.into(), is_memoised)));
        let unlimited = Call::new("", i128::MAX);
        let (mut trail, unwinding) = (Trail::new(&unlimited), Unwinding(self, frame));
        let outcome = rule(&mut trail);
        core::mem::forget(unwinding);
        let (shown, flowing) = (outcome.as_ref().map(text).map_err(|&stop| stop), trail.labels().copied());
        self.with(|recorder, _| recorder.leave(frame?, shown, &flowing.collect::<Vec<_>>()));
        outcome
    }

    /// Runs the `rule` of each cell of a table that has settled, best first.
    #[cold]
    pub fn settled<const N: usize, T: PartialOrd>(
        self,
        call: &Call,
        domain: &Domain<'_, N>,
        falls: bool,
        read: impl Fn([i128; N]) -> Outcome<T>,
        rule: impl Fn([i128; N]) -> Outcome<T>,
    ) -> Option<()> {
        let (mut layout, mut cells) = (Layout::new(call, domain, None, usize::MAX).ok()?, Vec::new());
        let _ = layout.each_cell(|at| {
            cells.push((read(at).ok().filter(|value| value.partial_cmp(value).is_some()), at));
            Ok(())
        });
        layout.release(call);
        cells.sort_by(|(a, _), (b, _)| {
            let by_value = if falls { a.partial_cmp(b) } else { b.partial_cmp(a) };
            a.is_none().cmp(&b.is_none()).then(by_value.unwrap_or(Ordering::Equal))
        });
        cells.into_iter().try_for_each(|(_, at)| self.is_on().then(|| drop(rule(at))))
    }

    /// Marks the running rule as a base.
    pub fn base(self) {
        self.with_frame(|frame, _| frame.is_base = true);
    }

    /// Adds to the formula of the running rule.
    pub fn write(self, text: &str) {
        self.with_frame(|frame, _| frame.write(text));
    }

    /// Starts a reducer's next candidate in the formula.
    pub fn candidate(self) {
        self.with_frame(|frame, _| frame.write(if frame.formula.ends_with('(') { "" } else { ", " }));
    }

    /// Adds a value in this table's arithmetic to the formula.
    pub fn operand(self, value: String) {
        self.with_frame(|frame, table| frame.write(&table.named(value)));
    }

    pub fn reading(self, subscripts: &[String], in_range: bool, by_rule: bool) -> Option<Reading> {
        self.with(|recorder, table| Some(recorder.start_reading(table, subscripts.into(), in_range, by_rule)))
    }

    /// Ends a rule's read, with the rule's trail if the value flows into its result.
    pub fn read(self, reading: Reading, value: String, trail: Option<&mut Trail<usize>>) {
        trail.into_iter().for_each(|trail| trail.pick(reading.position));
        self.with(|recorder, _| recorder.finish_reading(reading, Some(value), Action::Reuse));
    }

    /// Ends the answer's read of a `value`, or its question about a cell's path.
    pub fn answer(self, reading: Reading, value: Option<String>) {
        let action = if value.is_some() { Action::Answer } else { Action::Path };
        self.with(|recorder, _| recorder.finish_reading(reading, value, action));
    }
}

impl<T: Debug> Probe<T> {
    pub fn text(&self, value: &T) -> String {
        let mut text = String::new();
        // A user's `Debug` may fail, and the rest of the trace is still worth having.
        let _ = write!(text, "{value:?}");
        text
    }
}

impl<T: Hash> Second<T> {
    /// A name that tells two keys apart.
    pub fn text(&self, value: &T) -> String {
        format!("#{:08x}", foldhash::quality::FixedState::default().hash_one(value) >> 32)
    }
}

impl<T: Primitive + Debug> Probe<T> {
    /// How `INF` and `-INF` print.
    pub fn infinities(&self) -> Vec<String> {
        [T::GREATEST, T::LEAST]
            .iter()
            .take(if T::IS_INTEGER { 1 + usize::from(T::SIGNED) } else { 0 })
            .map(|value| self.text(value))
            .collect()
    }
}

impl<T> Last<T> {
    pub fn text(&self, _: &T) -> String {
        "..".into()
    }

    pub fn infinities(&self) -> Vec<String> {
        Vec::new()
    }
}
