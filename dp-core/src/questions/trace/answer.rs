//! One call of a traced function: its arguments, the cells that its answer asks about, and what it returns.

use super::recorder::{Recorder, with_recorder};
use super::{Action, Step};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

#[derive(Clone, Default)]
pub(super) struct Call {
    pub function: &'static str,
    pub arguments: Vec<String>,
    pub returned: Option<String>,
    /// How often the answer has asked about a cell.
    pub questions: usize,
    /// The cells that it has read, but for those that only steered it or lost in a reducer.
    pub sources: Vec<usize>,
    /// The latest cell whose way it has asked for.
    pub followed: Option<usize>,
}

/// A call: its recording and its number there, unless it began outside `record`.
#[derive(Clone, Copy)]
pub struct Answer(pub(super) Option<(usize, usize)>);

/// A `min`, `max` or `any` in the answer: where its sources start, and each candidate's value and last source.
pub struct Contest {
    start: usize,
    candidates: Vec<(String, usize)>,
}

impl Answer {
    pub const OFF: Self = Self(None);

    pub fn new(function: &'static str, arguments: &[String]) -> Self {
        Self(with_recorder(|recorder| {
            recorder.trace.calls.push(Call { function, arguments: arguments.into(), ..Call::default() });
            Some((recorder.id, recorder.trace.calls.len() - 1))
        }))
    }

    fn with<R>(self, act: impl FnOnce(&mut Recorder, usize) -> Option<R>) -> Option<R> {
        let (recording, call) = self.0?;
        with_recorder(|recorder| (recorder.id == recording).then(|| act(recorder, call))?)
    }

    #[inline]
    pub fn is_on(self) -> bool {
        self.0.is_some()
    }

    fn source_count(self) -> usize {
        self.with(|recorder, call| Some(recorder.trace.calls[call].sources.len())).unwrap_or(0)
    }

    #[inline]
    pub fn contest(self) -> Contest {
        Contest { start: if self.is_on() { self.source_count() } else { 0 }, candidates: Vec::new() }
    }

    /// Gives a candidate the reads since the one before it.
    pub fn offer(self, contest: &mut Contest, value: String) {
        if super::recorder::is_recording() {
            contest.candidates.push((value, self.source_count()));
        }
    }

    /// Keeps only the reads of the first candidate that has the reducer's `value`.
    pub fn decide(self, Contest { start, candidates }: Contest, value: &str) {
        self.with(|recorder, call| {
            let winner = candidates.iter().position(|candidate| candidate.0 == value)?;
            let sources = &mut recorder.trace.calls[call].sources;
            sources.truncate(candidates[winner].1);
            sources.drain(start..winner.checked_sub(1).map_or(start, |before| candidates[before].1));
            Some(())
        });
    }

    /// Ends the call. That is a step of its own, unless the answer's one question already ends the trace.
    pub fn returns(self, value: String) {
        self.with(|recorder, number| {
            let call = &mut recorder.trace.calls[number];
            let value = &*call.returned.insert(value);
            (call.questions != 1 && recorder.trace.notice.is_none()).then_some(())?;
            // Plain Rust may have chosen among the sources, and then only the value tells which.
            let bare = value.trim_start_matches("Ok(").trim_start_matches("Some(").trim_end_matches(')');
            let is_returned = |&cell: &usize| recorder.trace.cells[cell].value.as_deref() == Some(bare);
            let winner = call.followed.or_else(|| call.sources.iter().copied().find(is_returned));
            let reads = winner.map_or_else(|| call.sources.clone(), |winner| [winner].into());
            let reads = reads.into_iter().map(|cell| (cell, true)).collect();
            let (text, cell) = (format!("{} returns {value}", call.function), call.followed);
            recorder.push(Step { reads, ..recorder.step(Action::Return, number, cell, text) });
            Some(())
        });
    }
}
