//! The row that is being filled: first the columns that may live, from those that live where its rules read, and then
//! the columns that do.

use super::history::{FAR, History, clamped};
use crate::fault::Outcome;
use crate::storage::{Call, Run, Scoped};
use core::cell::RefCell;
use core::ops::Range;

/// The positions `first..=last` in a row.
#[derive(Clone, Copy)]
pub struct Columns {
    first: i64,
    last: i64,
}

/// A slope of -1, 0 or 1, and the value at column 0.
pub type Line = (i8, i128);

impl Columns {
    const NONE: Self = Self { first: FAR, last: -FAR };

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.last < self.first
    }

    #[inline(always)]
    pub fn unless_empty(self) -> Option<Self> {
        (!self.is_empty()).then_some(self)
    }

    /// Those where a condition of the whole row holds, and those where it fails.
    #[inline(always)]
    pub fn split_by(self, holds: bool) -> (Self, Self) {
        if holds { (self, Self::NONE) } else { (Self::NONE, self) }
    }

    /// The shortest run that holds both.
    #[inline(always)]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { first: self.first.min(other.first), last: self.last.max(other.last) },
        }
    }

    /// Those at whose position `slope * position + offset` is at least `least`.
    #[inline(always)]
    fn at_least(self, (slope, offset): (i8, i64), least: i64) -> Self {
        match slope {
            0 if offset >= least => self,
            0 => Self::NONE,
            1.. => Self { first: self.first.max(least - offset), ..self },
            _ => Self { last: self.last.min(offset - least), ..self },
        }
    }

    #[inline(always)]
    fn at_most(self, (slope, offset): (i8, i64), most: i64) -> Self {
        self.at_least((-slope, -offset), -most)
    }
}

/// It counts columns in the order of the fill, which runs `DOWN` or up. Gaps shorter than `STRIDE` may go unnoticed.
pub struct Frontier<'f, const DOWN: bool, const STRIDE: usize, const FROM_ZERO: bool> {
    call: &'f Call,
    history: &'f RefCell<History>,
    columns: Run,
    /// The rounds that the row has.
    pub own: Range<usize>,
    /// The columns that may live because of other rows, and how many of these parts have been taken.
    wanted: Scoped<'f, Range<usize>>,
    taken: usize,
    found: Scoped<'f, Range<usize>>,
    /// How far back a cell reads in its own row.
    reach: usize,
    /// The columns before this one are settled.
    done: usize,
    /// The fewest columns to take next beyond those that are wanted.
    step: usize,
    /// For how many rows no column has been wanted.
    idle: usize,
}

impl<'f, const DOWN: bool, const STRIDE: usize, const FROM_ZERO: bool> Frontier<'f, DOWN, STRIDE, FROM_ZERO> {
    /// The history will remember the latest `kept` rows, which are filled `down` or up.
    pub fn new(
        call: &'f Call,
        history: &'f RefCell<History>,
        runs: [Run; 2],
        down: bool,
        kept: usize,
    ) -> Outcome<Self> {
        history.borrow_mut().begin(call, runs, down, kept)?;
        let (wanted, found) = (Scoped::new(call), Scoped::new(call));
        Ok(Self {
            call,
            history,
            columns: runs[1],
            own: 0..0,
            wanted,
            taken: 0,
            found,
            reach: 0,
            done: 0,
            step: 0,
            idle: 0,
        })
    }

    /// Starts a row that has the columns `own`. If the closure that says which columns are wanted stops, all are.
    #[inline(always)]
    pub fn begin_row(
        &mut self,
        own: Range<usize>,
        want: impl FnOnce(&mut Self, Columns) -> Outcome<()>,
    ) -> Outcome<()> {
        let all = Columns { first: own.start as i64, last: own.end as i64 - 1 };
        self.own = self.turned(own);
        self.wanted.clear();
        self.found.clear();
        (self.taken, self.reach, self.done, self.step) = (0, 0, 0, 0);
        want(self, all).or_else(|_| self.want(all))?;
        if !self.wanted.is_sorted_by_key(|part| part.start) {
            self.wanted.sort_unstable_by_key(|part| part.start);
        }
        self.idle = if self.wanted.is_empty() { self.idle + 1 } else { 0 };
        Ok(())
    }

    #[inline(always)]
    pub fn want(&mut self, columns: Columns) -> Outcome<()> {
        if columns.is_empty() {
            return Ok(());
        }
        let part = self.turned(columns.first as usize..columns.last as usize + 1);
        match self.wanted.last_mut() {
            Some(last) if part.start <= last.end && last.start <= part.end => {
                *last = last.start.min(part.start)..last.end.max(part.end);
                Ok(())
            }
            _ => self.wanted.push(part),
        }
    }

    #[inline(always)]
    fn first(&self) -> i128 {
        if const { FROM_ZERO } { 0 } else { self.columns.first }
    }

    /// The line as one of positions, less `origin`.
    #[inline(always)]
    fn placed(&self, (slope, at_zero): Line, origin: i128) -> (i8, i64) {
        (slope, clamped(self.first().saturating_mul(slope.into()).saturating_sub(origin).saturating_add(at_zero)))
    }

    /// As [`Columns::split_by`], for a condition that `holds` or not where the line is below, at and above 0.
    #[inline(always)]
    pub fn split(&self, columns: Columns, line: Line, holds: [bool; 3]) -> (Columns, Columns) {
        let line = self.placed(line, 0);
        let [below, at, above] =
            [columns.at_most(line, -1), columns.at_most(line, 0).at_least(line, 0), columns.at_least(line, 1)];
        let [below, at, above] = [below.split_by(holds[0]), at.split_by(holds[1]), above.split_by(holds[2])];
        (below.0.union(at.0).union(above.0), below.1.union(at.1).union(above.1))
    }

    /// Wants those of the columns whose read of a `row`, in this history or an `other`, may not be dead. The column read is below none of the `firsts`, and
    /// above none of the `lasts`. `is_dead` tells that of the sentinels beyond the rows, and beyond the columns.
    #[inline(always)]
    pub fn read<const FIRSTS: usize, const LASTS: usize>(
        &mut self,
        within: Columns,
        (other, row): (Option<&RefCell<History>>, i128),
        (firsts, lasts): ([Line; FIRSTS], [Line; LASTS]),
        is_dead: [bool; 2],
        is_checked: bool,
    ) -> Outcome<()> {
        let (is_own, history) = (other.is_none(), &*other.unwrap_or(self.history).borrow());
        let origin = if is_own { self.first() } else { history.columns.first };
        let Some(position) = history.rows.position(row) else {
            return if is_dead[0] && history.rows.len > 0 { Ok(()) } else { self.want(within) };
        };
        let firsts = firsts.map(|line| self.placed(line, origin));
        let lasts = lasts.map(|line| self.placed(line, origin));
        let up_to = |last: i64| firsts.iter().fold(within, |columns, &line| columns.at_most(line, last));
        let from =
            |columns: Columns, first: i64| lasts.iter().fold(columns, |columns, &line| columns.at_least(line, first));
        if !is_dead[1] {
            self.want(up_to(-1))?;
            self.want(from(within, history.columns.len as i64))?;
        }
        let round = history.turned(position);
        if let Some(spans) = history.of_round(round) {
            for span in spans {
                self.want(from(up_to(span.end as i64 - 1), span.start as i64))?;
            }
            return Ok(());
        }
        let back = |&(slope, offset): &(i8, i64)| (slope == 1).then_some(if DOWN { offset } else { -offset });
        let (far, near) = if DOWN { (&lasts[..], &firsts[..]) } else { (&firsts[..], &lasts[..]) };
        if !is_own || round != history.round() || (is_checked && near.iter().filter_map(back).all(|back| back < 1)) {
            return self.want(within);
        }
        let reach =
            far.iter().filter_map(back).min().map_or(usize::MAX, |back| back.max(0).try_into().unwrap_or(usize::MAX));
        self.reach = self.reach.max(reach);
        Ok(())
    }

    /// The rounds that fill some positions, and the positions that some rounds fill.
    #[inline(always)]
    fn turned(&self, part: Range<usize>) -> Range<usize> {
        if DOWN { self.columns.len - part.end..self.columns.len - part.start } else { part }
    }

    /// The positions of some columns that will be filled.
    #[inline(always)]
    pub fn last_wanted(&self) -> Range<usize> {
        self.turned(self.wanted.last().cloned().unwrap_or_default())
    }

    /// The next rounds to fill.
    #[inline(always)]
    pub fn next_part(&mut self) -> Option<Range<usize>> {
        let reached = self.found.last().map_or(0, |last| last.end.saturating_add(self.reach)).min(self.own.end);
        let mut part = self.done..self.done;
        if reached > self.done {
            self.step = 2 * self.step + 1;
            part.end = reached.max(self.done + self.step);
        }
        while let Some(wanted) = self.wanted.get(self.taken).filter(|it| part.is_empty() || it.start <= part.end + 1) {
            if part.is_empty() {
                (part.start, self.step) = (wanted.start.max(self.done), 0);
            }
            // The column after the last that is wanted is mostly needed too, unless that one is a base.
            part.end = part.end.max(wanted.end + usize::from(self.reach > 0 && wanted.len() > 1));
            self.taken += 1;
        }
        self.done = part.end.min(self.own.end);
        (part.start < self.done).then_some(part.start..self.done)
    }

    /// Finds which of the rounds just filled are live, by their positions.
    #[inline(always)]
    pub fn survey(
        &mut self,
        Range { start: mut round, end }: Range<usize>,
        is_live: impl Fn(usize) -> bool,
    ) -> Outcome<()> {
        let len = self.columns.len;
        let is_live = |&round: &usize| is_live(if DOWN { len - 1 - round } else { round });
        while let Some(start) = (round..end).find(is_live) {
            let mut last = start;
            while last + STRIDE < end && is_live(&(last + STRIDE)) {
                last += STRIDE;
            }
            round = end.min(last + STRIDE + 1);
            last = (last + 1..end.min(last + STRIDE)).rfind(is_live).unwrap_or(last);
            match self.found.last_mut() {
                Some(before) if start - before.end < STRIDE => before.end = last + 1,
                _ => self.found.push(start..last + 1)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn end_row(&mut self) -> Outcome<()> {
        let count = self.found.len();
        let spans =
            (0..count).map(|number| self.turned(self.found[if DOWN { count - 1 - number } else { number }].clone()));
        self.history.borrow_mut().add_round(self.call, spans)
    }

    /// Whether all rows to come are dead, if they want the same after so many idle `rows`.
    #[inline(always)]
    pub fn has_ended(&self, rows: usize) -> bool {
        if self.idle >= rows {
            self.history.borrow_mut().has_ended = true;
        }
        self.idle >= rows
    }
}
