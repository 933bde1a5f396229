//! Terms in sorted *runs*, each of which answers a question by one search.
//!
//! While the range grows, a new term joins the latest run if that is cheap, and otherwise starts another. Runs of like
//! length are merged. Any other range is cut into blocks whose lengths are powers of two, each sorted once.

use super::join::{Join, Tie};
use super::lines::Line;
use super::span::Span;
use crate::fault::Outcome;
use crate::storage::Call;
use crate::storage::Interner;
use alloc::vec::Vec;
use core::ops::Range;

/// So many entries are written again to make room for one before them.
const LONGEST_TAIL: usize = 16;
const SHORTEST_BLOCK: i64 = 16;
const FEWEST_IN_BLOCKS: i64 = 256;

#[derive(Clone, Copy)]
pub struct Entry<K, T> {
    pub(super) key: K,
    pub(super) own: (i64, T),
    /// What its [`Summary`] works out from the entries before it.
    pub(super) derived: i64,
}

/// What a run keeps, and how it answers.
pub trait Summary: Copy {
    type Key: Copy + Ord;
    type Join: Join;

    fn joining(self) -> Self::Join;

    /// If answers stay the same when keys and questions alike are put in reverse order, what does that.
    const MIRROR: Option<fn(Self::Key) -> Self::Key> = None;

    /// Drops from the end of a run what `next` makes useless, and gives `next` unless it is useless itself.
    fn append<T: Tie>(self, run: &mut &[Entry<Self::Key, T>], next: Entry<Self::Key, T>) -> Appended<Self::Key, T>;

    /// The entries that `next` can take the place of with no other changing, given how many keys are below its own.
    #[inline(always)]
    fn replaces<T: Tie>(self, _: &[Entry<Self::Key, T>], _: usize, _: &Entry<Self::Key, T>) -> Replaced {
        Replaced::Unknown
    }

    /// Whether an entry is the one that answers, or before it.
    fn is_reached<T>(entry: &Entry<Self::Key, T>, question: Self::Key) -> bool;
    fn answer<T: Tie>(entry: &Entry<Self::Key, T>, question: Self::Key) -> Outcome<Option<(i64, T)>>;
}

pub(super) type Appended<K, T> = Outcome<Option<Entry<K, T>>>;

pub enum Replaced {
    Unknown,
    /// The new entry is useless.
    Nothing,
    Entries(Range<usize>),
}

#[derive(Clone, Copy)]
struct Run {
    start: usize,
    /// Where the last search ended. The next often ends nearby.
    cursor: usize,
}

pub struct Runs<K, T> {
    /// The places whose terms are in `entries`.
    grown: Range<i64>,
    /// How many of them had a lower key than the one before.
    falls: i64,
    latest: Option<K>,
    is_mirrored: bool,
    entries: Vec<Entry<K, T>>,
    runs: Vec<Run>,
    /// By their first place and length, those that are in `in_blocks`.
    blocks: Interner<(i64, i64), Range<usize>>,
    in_blocks: Vec<Entry<K, T>>,
    spare: Vec<Entry<K, T>>,
}

impl<K, T> Default for Runs<K, T> {
    fn default() -> Self {
        let (entries, in_blocks, spare) = Default::default();
        Self {
            grown: 0..0,
            falls: 0,
            latest: None,
            is_mirrored: false,
            entries,
            runs: Vec::new(),
            blocks: Interner::default(),
            in_blocks,
            spare,
        }
    }
}

impl<K, T: Tie> Line for Runs<K, T> {
    type Tie = T;

    fn clear(&mut self, call: &Call) {
        (self.grown, self.falls) = (0..0, 0);
        self.entries.clear();
        self.runs.clear();
        self.in_blocks.clear();
        self.blocks.release(call);
    }
}

/// How many entries come `before`, looked for around `cursor` first.
#[inline(always)]
fn search<E>(run: &[E], cursor: usize, before: impl Fn(&E) -> bool) -> usize {
    let first = cursor.saturating_sub(3).min(run.len().saturating_sub(6));
    match run[first..].first_chunk() {
        Some([low, a, b, c, d, high]) if (before(low) | (first == 0)) & (!before(high) | (first + 6 == run.len())) => {
            first + [low, a, b, c, d, high].into_iter().map(|entry| usize::from(before(entry))).sum::<usize>()
        }
        _ => run.partition_point(before),
    }
}

/// Appends to the run that begins at `start`.
#[inline(always)]
fn append<S: Summary, T: Tie>(
    (call, summary): (&Call, S),
    entries: &mut Vec<Entry<S::Key, T>>,
    start: usize,
    next: Entry<S::Key, T>,
) -> Outcome<()> {
    let mut run = &entries[start..];
    let next = summary.append(&mut run, next)?;
    entries.truncate(start + run.len());
    next.map_or(Ok(()), |next| call.push(entries, next))
}

impl<K: Copy + Ord, T: Tie> Runs<K, T> {
    /// The total of the answers that the terms in the span give to a question. A term is a key and a value.
    #[inline(always)]
    pub fn total<S: Summary<Key = K>>(
        &mut self,
        with: (&Call, S),
        (span, question): (Span, K),
        term: impl Fn(i64) -> Outcome<Option<(K, i64)>>,
    ) -> Outcome<Option<(i64, T)>> {
        if S::MIRROR.is_some() && self.falls > 48 + (self.grown.end - self.grown.start) / 4 * 3 {
            self.clear(with.0);
            self.is_mirrored ^= true;
        }
        let is_mirrored = self.is_mirrored;
        let oriented = |key: K| S::MIRROR.filter(|_| is_mirrored).map_or(key, |mirror| mirror(key));
        let question = oriented(question);
        let entry = |place: i64| {
            let term = term(place)?.filter(|&(_, value)| value != S::Join::NOTHING);
            Ok(term.map(|(key, value)| Entry { key: oriented(key), own: (value, span.tie(place)), derived: 0 }))
        };
        if self.grown.is_empty() {
            self.grown = span.start..span.start;
        } else if span.start > self.grown.start || span.end < self.grown.end {
            return span
                .has(FEWEST_IN_BLOCKS)
                .ok()
                .map(|()| self.by_blocks(with, (span, question), &entry))
                .transpose();
        }
        while self.grown != (span.start..span.end) {
            let is_above = self.grown.end < span.end;
            let place = if is_above { self.grown.end } else { self.grown.start - 1 };
            if let Some(entry) = entry(place)? {
                if S::MIRROR.is_some() {
                    self.falls += i64::from(self.latest.replace(entry.key) > Some(entry.key));
                }
                self.insert(with, entry)?;
            }
            self.grown = if is_above { self.grown.start..place + 1 } else { place..self.grown.end };
        }
        let (mut total, mut rest) = ((S::Join::NOTHING, T::default()), &self.entries[..]);
        for Run { start, cursor } in self.runs.iter_mut().rev() {
            let run;
            (rest, run) = rest.split_at(*start);
            *cursor = search(run, *cursor, |entry| S::is_reached(entry, question));
            total = answered(with.1, total, &run[..*cursor], question)?;
        }
        Ok(Some(total))
    }

    #[inline(always)]
    fn insert<S: Summary<Key = K>>(&mut self, with: (&Call, S), next: Entry<K, T>) -> Outcome<()> {
        let Some(&Run { start, cursor }) = self.runs.last() else { return self.start_run(with, next) };
        let run = &self.entries[start..];
        if run.last().is_none_or(|last| last.key <= next.key) {
            return append(with, &mut self.entries, start, next);
        }
        // A cell's own key is often the one that it has just asked about.
        let is_there = matches!(run.get(cursor.wrapping_sub(1)..=cursor), Some([low, high]) if low.key < next.key && next.key <= high.key);
        let below = if is_there { cursor } else { run.partition_point(|entry| entry.key < next.key) };
        match with.1.replaces(run, below, &next) {
            Replaced::Nothing => {}
            Replaced::Entries(one) if one.len() == 1 => self.entries[start + one.start] = next,
            Replaced::Entries(some) if run.len() - some.end <= LONGEST_TAIL * LONGEST_TAIL => {
                let (kept, end) = (start + some.end..self.entries.len(), self.entries.len() + 1 - some.len());
                with.0.push(&mut self.entries, next)?;
                self.entries.copy_within(kept, start + some.start + 1);
                self.entries[start + some.start] = next;
                self.entries.truncate(end);
            }
            _ if run.len() - below <= LONGEST_TAIL => {
                let end = self.entries.len();
                with.0.push(&mut self.entries, next)?;
                self.merge(with, start, start + below, end)?;
            }
            _ => self.start_run(with, next)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn start_run<S: Summary<Key = K>>(&mut self, with: (&Call, S), next: Entry<K, T>) -> Outcome<()> {
        while let [.., Run { start, .. }, Run { start: middle, .. }] = self.runs[..]
            && middle - start < 2 * (self.entries.len() - middle)
        {
            self.runs.pop();
            self.merge(with, start, start, middle)?;
        }
        let start = self.entries.len();
        with.0.push(&mut self.runs, Run { start, cursor: 0 })?;
        append(with, &mut self.entries, start, next)
    }

    /// In the run that begins at `start`, merges the entries from `first` to `middle` with all after them.
    fn merge<S: Summary<Key = K>>(
        &mut self,
        with: (&Call, S),
        start: usize,
        first: usize,
        middle: usize,
    ) -> Outcome<()> {
        self.spare.clear();
        if self.spare.capacity() < self.entries.len() - first {
            with.0.release(&mut self.spare);
            with.0.reserve(&mut self.spare, 2 * (self.entries.len() - first))?;
        }
        self.spare.extend(self.entries.drain(first..));
        let (mut left, mut right, middle) = (0, middle - first, middle - first);
        for _ in 0..self.spare.len() {
            let from_right = match self.spare.get(right) {
                Some(next) => (left == middle) | (next.key < self.spare[left].key),
                None => false,
            };
            append(with, &mut self.entries, start, self.spare[if from_right { right } else { left }])?;
            (left, right) = (left + usize::from(!from_right), right + usize::from(from_right));
        }
        Ok(())
    }

    #[inline(never)]
    fn by_blocks<S: Summary<Key = K>>(
        &mut self,
        with: (&Call, S),
        (span, question): (Span, K),
        entry: &dyn Fn(i64) -> Appended<K, T>,
    ) -> Outcome<(i64, T)> {
        let (mut total, mut first) = ((S::Join::NOTHING, T::default()), span.start);
        while first < span.end {
            let len = 1 << first.trailing_zeros().min((span.end - first).ilog2());
            let single;
            let run = if len < SHORTEST_BLOCK {
                single = entry(first)?.map_or(Ok(None), |only| with.1.append(&mut &[][..], only))?;
                single.as_slice()
            } else {
                let block = self.block(with, first, len, entry)?;
                &self.in_blocks[block]
            };
            let reached = run.partition_point(|entry| S::is_reached(entry, question));
            total = answered(with.1, total, &run[..reached], question)?;
            first += if len < SHORTEST_BLOCK { 1 } else { len };
        }
        Ok(total)
    }

    fn block<S: Summary<Key = K>>(
        &mut self,
        with: (&Call, S),
        first: i64,
        len: i64,
        entry: &dyn Fn(i64) -> Appended<K, T>,
    ) -> Outcome<Range<usize>> {
        if let Some(known) = self.blocks.get(&(first, len)) {
            return Ok(known.clone());
        }
        self.spare.clear();
        for place in first..first + len {
            entry(place)?.map_or(Ok(()), |entry| with.0.push(&mut self.spare, entry))?;
        }
        self.spare.sort_unstable_by_key(|entry| entry.key);
        let start = self.in_blocks.len();
        self.spare.iter().try_for_each(|&entry| append(with, &mut self.in_blocks, start, entry))?;
        self.blocks.intern(with.0, (first, len), start..self.in_blocks.len())?;
        Ok(start..self.in_blocks.len())
    }
}

/// The total with the answer of the last entry that a search has `reached`.
#[inline(always)]
fn answered<S: Summary, T: Tie>(
    summary: S,
    total: (i64, T),
    reached: &[Entry<S::Key, T>],
    question: S::Key,
) -> Outcome<(i64, T)> {
    let answer = reached.last().map_or(Ok(None), |entry| S::answer(entry, question))?;
    answer.map_or(Ok(total), |answer| summary.joining().join(total, answer))
}
