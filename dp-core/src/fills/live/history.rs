//! Where the rows that have been filled have their live cells.

use crate::fault::Outcome;
use crate::fills::partition::{Counted, item};
use crate::number::Int;
use crate::storage::{Call, Run};
use alloc::vec::Vec;
use core::ops::Range;

/// Beyond every position, and yet a few such can be added.
pub(super) const FAR: i64 = 1 << 60;
/// How many spans or rows may pile up before those that are no longer kept are dropped.
const SLACK: usize = 32;

/// The positions of some columns, of which the first and the last are live.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: usize,
    pub end: usize,
    /// How many columns all earlier spans have.
    pub before: usize,
}

#[derive(Default)]
pub struct History {
    pub(super) rows: Run,
    pub(super) columns: Run,
    pub(super) down: bool,
    /// How many of the latest rows it remembers at least.
    kept: usize,
    /// How many rounds it has forgotten.
    dropped: usize,
    /// For each round that it remembers, and for the next, where its spans start.
    starts: Vec<usize>,
    spans: Vec<Span>,
    total: usize,
    /// The positions in the spans of the latest round, if a `for` wants them one by one.
    listed: Vec<usize>,
    /// Whether all the rounds to come are dead.
    pub(super) has_ended: bool,
}

#[inline(always)]
pub(super) fn clamped(position: i128) -> i64 {
    position.clamp((-FAR).into(), FAR.into()) as i64
}

impl History {
    pub(super) fn begin(&mut self, call: &Call, [rows, columns]: [Run; 2], down: bool, kept: usize) -> Outcome<()> {
        self.release(call);
        if columns.len as u64 >= FAR as u64 / 2 {
            return Err(call.over_limit());
        }
        *self = Self { rows, columns, down, kept, ..Self::default() };
        call.reserve(&mut self.starts, SLACK)?;
        call.reserve(&mut self.spans, SLACK)?;
        call.push(&mut self.starts, 0)
    }

    /// Forgets everything, so that any cell may be live.
    pub fn release(&mut self, call: &Call) {
        call.release(&mut self.starts);
        call.release(&mut self.spans);
        call.release(&mut self.listed);
        self.has_ended = false;
    }

    /// The round that fills a position, and the position that a round fills.
    #[inline(always)]
    pub(super) fn turned(&self, position: usize) -> usize {
        if self.down { self.rows.len - 1 - position } else { position }
    }

    /// The round that is being filled.
    #[inline(always)]
    pub(super) fn round(&self) -> usize {
        (self.dropped + self.starts.len()).wrapping_sub(1)
    }

    #[inline(always)]
    pub(super) fn of_round(&self, round: usize) -> Option<&[Span]> {
        match self.starts.get(round.checked_sub(self.dropped)?..) {
            Some(&[start, end, ..]) => Some(&self.spans[start..end]),
            _ => self.has_ended.then_some(&[]),
        }
    }

    #[inline(always)]
    pub(super) fn of_row(&self, row: i128) -> Option<&[Span]> {
        self.of_round(self.turned(self.rows.position(row)?))
    }

    /// Ends a round, whose spans come in the order of their positions.
    #[inline(always)]
    pub(super) fn add_round(&mut self, call: &Call, spans: impl Iterator<Item = Range<usize>>) -> Outcome<()> {
        if self.starts.len().max(self.spans.len()) >= SLACK && self.starts.len() / 2 > self.kept {
            self.forget();
        }
        for Range { start, end } in spans {
            call.push(&mut self.spans, Span { start, end, before: self.total })?;
            self.total = self.total.wrapping_add(end - start);
        }
        call.push(&mut self.starts, self.spans.len())
    }

    /// Lists the live columns of the round that has just ended.
    pub fn list(&mut self, call: &Call) -> Outcome<()> {
        if self.listed.capacity() < self.columns.len {
            call.reserve(&mut self.listed, self.columns.len)?;
        }
        self.listed.clear();
        let first = self.starts[self.starts.len() - 2];
        self.spans[first..].iter().for_each(|span| self.listed.extend(span.start..span.end));
        Ok(())
    }

    /// Starts a table of one dimension, as a single row in which a cell lives until it is buried.
    pub fn begin_line(&mut self, call: &Call, columns: Run) -> Outcome<()> {
        self.begin(call, [Run { first: 0, len: 1 }, columns], false, usize::MAX)?;
        self.add_round(call, core::iter::once(0..columns.len))
    }

    /// Takes the cell just filled out of such a row.
    pub(super) fn bury(&mut self, call: &Call, position: usize) -> Outcome<()> {
        let at = self.spans.partition_point(|span| span.end <= position);
        let span = self.spans[at];
        if span.start == position {
            self.spans[at].start += 1;
        } else {
            self.spans[at].end = position;
            if position + 1 < span.end {
                call.push(&mut self.spans, Span { start: position + 1, ..span })?;
                self.spans[at + 1..].rotate_right(1);
                self.starts[1] += 1;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn forget(&mut self) {
        let rounds = self.starts.len() - 1 - self.kept;
        let first = self.starts[rounds];
        self.spans.drain(..first);
        self.starts.drain(..rounds);
        self.starts.iter_mut().for_each(|start| *start -= first);
        self.dropped += rounds;
    }

    /// The parts of a `for` in which a read of `row`, `offset` columns from the item, may not be dead.
    #[inline(always)]
    pub fn parts<K: Int>(&self, [row, offset]: [i128; 2], is_dead_outside: bool, items: Counted<K>) -> Parts<'_, K> {
        const ALL: &[Span] = &[Span { start: 0, end: usize::MAX, before: 0 }];
        let first =
            items.first.convert::<i128>().and_then(|item| item.checked_add(offset)?.checked_sub(self.columns.first));
        let is_known = |&first: &i64| {
            let is_inside = first >= 0 && items.len <= self.columns.len.saturating_sub(first as usize);
            first.abs() < FAR && (is_dead_outside || is_inside)
        };
        let Some((first, mut spans)) = first.map(clamped).filter(is_known).zip(self.of_row(row)) else {
            return Parts { spans: ALL, columns: 0..items.len, item_at_0: items.first, row: None, listed: None };
        };
        let columns = first.max(0) as usize..items.len.saturating_add_signed(first as isize).min(self.columns.len);
        if columns.len() < self.columns.len {
            spans = &spans[..spans.partition_point(|span| span.start < columns.end)];
            spans = &spans[spans.partition_point(|span| span.end <= columns.start)..];
        }
        let item_at_0 = items.first.wrapped_minus(K::truncate(first.into()));
        let row = self.rows.position(row);
        let is_listed = self.listed.capacity() > 0 && row.is_some_and(|row| self.turned(row) + 1 == self.round());
        Parts { spans, columns, item_at_0, row, listed: is_listed.then_some(&self.listed) }
    }
}

/// The rounds of a `for` along a row that may not be dead.
pub struct Parts<'h, K> {
    spans: &'h [Span],
    columns: Range<usize>,
    item_at_0: K,
    /// The position of the row, unless every round must be run.
    pub(super) row: Option<usize>,
    listed: Option<&'h [usize]>,
}

impl<K: Int> Parts<'_, K> {
    #[inline(always)]
    fn columns(&self) -> impl Iterator<Item = Range<usize>> {
        let Range { start, end } = self.columns;
        self.spans.iter().map(move |span| span.start.max(start)..span.end.min(end))
    }

    #[inline(always)]
    pub fn each(&self) -> impl Iterator<Item = Counted<K>> {
        self.columns().map(|columns| Counted { first: item(self.item_at_0, columns.start), len: columns.len() })
    }

    /// The cells of the `row` in each part.
    #[inline(always)]
    pub fn slices<'c, T>(&self, row: &'c [T]) -> impl Iterator<Item = &'c [T]> {
        self.columns().map(move |columns| &row[columns])
    }

    /// Each item with its cell of the `row`, if that row is listed.
    #[inline(always)]
    pub fn listed<T: Copy>(&self, row: &[T]) -> Option<impl Iterator<Item = (K, T)>> {
        let (mut listed, item_at_0) = (self.listed?, self.item_at_0);
        if self.columns.len() < row.len() {
            listed = &listed[..listed.partition_point(|&column| column < self.columns.end)];
            listed = &listed[listed.partition_point(|&column| column < self.columns.start)..];
        }
        Some(listed.iter().map(move |&column| (item(item_at_0, column), row[column])))
    }
}
