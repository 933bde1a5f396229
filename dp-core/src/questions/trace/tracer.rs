//! What the code of a traced function tells the recorder.

use super::answer::Answer;
use super::recorder::{Frame, Reading, Recorder, with_recorder};
use super::{Input, Table, Trace};
use crate::arithmetic::modular::Modular;
use crate::fault::Outcome;
use crate::number::Int;
use crate::storage::{Bounds, Call, Domain, Layout, Trail};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// A step keeps no more of its tests than this.
const MOST_TESTS: usize = 8;
/// A range of at most this many indices is drawn whole. Of a longer one, only the indices that a step touches.
const LONGEST_DRAWN_RANGE: usize = 64;

/// A table's `state`.
pub struct Declaration<'a> {
    pub name: &'static str,
    pub indices: &'static [&'static str],
    /// Empty for a hashed table.
    pub ranges: &'a [Option<Bounds>],
    /// For each dimension, the names of its indices if they are no numbers.
    pub names: &'a [&'a [&'a str]],
    pub infinities: Vec<String>,
    pub modulus: Option<u128>,
    pub bound: Option<&'static str>,
    pub clauses: &'static [&'static str],
    /// The source of each input, and the dimensions that decide it.
    pub inputs: &'static [(&'static str, &'static [usize])],
}

/// The `M` of `mod M`.
pub fn modulus<T: Int>(arithmetic: Modular<T>) -> Option<u128> {
    Some(arithmetic.largest.convert::<u128>()? + 1)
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

    pub fn new(answer: Answer, declaration: Declaration) -> Self {
        let Declaration { name, indices, ranges, names, infinities, modulus, bound, clauses, inputs } = declaration;
        let labels = |dimension: usize| match ranges.get(dimension) {
            _ if !names[dimension].is_empty() => names[dimension].iter().map(ToString::to_string).collect(),
            Some(Some(range)) if range.count().is_some_and(|count| count <= LONGEST_DRAWN_RANGE) => {
                (range.first..=range.last).map(|index| index.to_string()).collect()
            }
            _ => Vec::new(),
        };
        let labels = (0..indices.len()).map(labels).collect();
        let inputs = inputs.iter().map(|&(source, dimensions)| Input { source, dimensions, values: BTreeMap::new() });
        let size = |dimension: usize| ranges.get(dimension).copied().flatten()?.count();
        let cells = (0..indices.len()).try_fold(1_usize, |cells, dimension| cells.checked_mul(size(dimension)?));
        Self(with_recorder(|recorder| {
            let (_, call) = answer.0.filter(|&(recording, _)| recording == recorder.id)?;
            recorder.declared_cells = recorder.declared_cells.saturating_add(cells.unwrap_or(usize::MAX));
            let table =
                Table { call, name, indices, labels, infinities, modulus, bound, clauses, inputs: inputs.collect() };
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

    fn with_frame(self, act: impl FnOnce(&mut Frame, &Trace, &Table)) {
        self.with(|Recorder { frames, trace, .. }, table| {
            frames.last_mut().map(|frame| act(frame, trace, &trace.tables[table]))
        });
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

    /// Runs the `rule` of each cell of a table that has settled, best first. Where its first winners lead in a circle,
    /// `leave_cycle` has it run again as a path sees it.
    #[cold]
    pub fn settled<const N: usize, T: PartialOrd>(
        self,
        call: &Call,
        domain: &Domain<'_, N>,
        falls: bool,
        read: impl Fn([i128; N]) -> Outcome<T>,
        rule: impl Fn([i128; N]) -> Outcome<T>,
        leave_cycle: impl Fn([i128; N], &dyn Fn()) -> Outcome<()>,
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
        let set_rerun =
            |is_rerun: bool| self.with(|recorder, _| Some(core::mem::replace(&mut recorder.is_rerun, is_rerun)));
        for (_, at) in cells.into_iter().take_while(|_| self.is_on()) {
            if rule(at).is_ok() {
                let _ = leave_cycle(at, &|| drop((set_rerun(true), rule(at), set_rerun(false))));
            }
        }
        Some(())
    }

    /// Notes what the input with this number is for the running rule's cell, if it is anything.
    pub fn input(self, number: usize, value: impl FnOnce() -> Outcome<Option<String>>) {
        let Some(value) = value().ok().flatten().filter(|value| value != "..") else { return };
        self.with(|Recorder { frames, trace, .. }, table| {
            let (cell, input) = (&trace.cells[frames.last()?.cell], &mut trace.tables[table].inputs[number]);
            input.values.insert(input.dimensions.iter().map(|&at| cell.subscripts[at].clone()).collect(), value)
        });
    }

    /// Notes that the test `source` gave `holds`, and the values of its `sides` around a comparison's `symbol`.
    pub fn test(self, source: &str, symbol: &str, sides: [Option<String>; 2], holds: bool) -> bool {
        self.with_frame(|frame, _, table| {
            let values = match sides.map(|side| side.map(|side| table.named(side))) {
                [Some(left), Some(right)] => format!(" ({left} {symbol} {right})"),
                _ => String::new(),
            };
            let notes = &mut frame.reasons.notes;
            notes.push(if notes.len() < MOST_TESTS { format!("{source} is {holds}{values}") } else { "...".into() });
            notes.truncate(MOST_TESTS + 1);
        });
        holds
    }

    /// Starts the running rule again in whole numbers, after a step of it has overflowed.
    pub fn retry(self) {
        self.with_frame(|frame, _, _| frame.retry());
    }

    /// Notes which of the table's clauses applies.
    pub fn clause(self, number: usize) {
        self.with_frame(|frame, _, _| frame.reasons.clause = Some(number));
    }

    /// Adds to the formula of the running rule.
    pub fn write(self, text: &str) {
        self.with_frame(|frame, _, _| frame.write(text, text));
    }

    /// Starts a reducer's next candidate in the formula.
    pub fn candidate(self) {
        self.with_frame(|frame, _, _| {
            let comma = if frame.formula.0.ends_with('(') { "" } else { ", " };
            frame.write(comma, comma);
        });
    }

    /// Sees the operand `name` on its way into the cell type, so that the formula can show it if it does not fit.
    pub fn converting<T>(self, name: &'static str, operand: T, text: impl FnOnce(&T) -> String) -> T {
        let value = text(&operand);
        self.with_frame(|frame, _, _| frame.converting = Some((value, name)));
        operand
    }

    /// Adds a value in this table's arithmetic to the formula. Without a `name` it is that of the latest read.
    pub fn operand(self, value: String, name: Option<&str>) {
        self.with_frame(|frame, trace, table| {
            let name = name.map_or_else(|| trace.cell_name(frame.latest_read), String::from);
            frame.converting = None;
            frame.write(&table.named(value), &name);
        });
    }

    /// Starts a read, by a rule or by the answer.
    pub fn reading(self, subscripts: &[String], in_range: bool, by_rule: bool) -> Option<Reading> {
        self.with(|recorder, table| {
            // A rerun cannot see the cells that a path must avoid, and they win nothing.
            (in_range || !recorder.is_rerun)
                .then(|| recorder.start_reading(table, subscripts.into(), in_range, by_rule))
        })
    }

    /// Ends a rule's read, with the rule's trail if the value flows into its result.
    pub fn read(self, reading: Reading, value: String, trail: Option<&mut Trail<usize>>) {
        trail.into_iter().for_each(|trail| trail.pick(reading.position));
        self.with(|recorder, _| recorder.finish_read(reading, value));
    }

    /// Ends the answer's read of a `value`, or its question about a cell's way.
    pub fn answer(self, reading: Reading, value: Option<String>, flows: bool) {
        self.with(|recorder, _| recorder.finish_question(reading, value, flows));
    }
}
