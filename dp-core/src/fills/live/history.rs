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
        *self = Self { rows, columns, down, kept, ..Self::default() };
        call.push(&mut self.starts, 0)
    }

    /// Forgets everything, so that any cell may be live.
    pub fn release(&mut self, call: &Call) {
        call.release(&mut self.starts);
        call.release(&mut self.spans);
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
    pub fn parts<K: Int>(
        &self,
        [row, offset]: [i128; 2],
        is_dead_outside: bool,
        items: Counted<K>,
    ) -> impl Iterator<Item = Counted<K>> {
        const ALL: &[Span] = &[Span { start: 0, end: usize::MAX, before: 0 }];
        let first =
            items.first.convert::<i128>().and_then(|item| item.checked_add(offset)?.checked_sub(self.columns.first));
        let is_known = |&first: &i64| {
            first.abs() < FAR
                && (is_dead_outside || (first >= 0 && items.len <= self.columns.len.saturating_sub(first as usize)))
        };
        let (first, spans) = first.map(clamped).filter(is_known).zip(self.of_row(row)).unwrap_or((0, ALL));
        let round = move |position: usize| position.saturating_add_signed(-first as isize).min(items.len);
        let skipped = if first > 0 { spans.partition_point(|span| span.end <= first as usize) } else { 0 };
        spans[skipped..].iter().map_while(move |span| {
            let (start, end) = (round(span.start), round(span.end));
            (start < items.len).then(|| Counted { first: item(items.first, start), len: end - start })
        })
    }
}
