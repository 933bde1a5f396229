//! `t.path(..)` and `t.picks(..)`, where the compiler has shown that at most one read and one pick flow into each value.

use crate::fault::{Outcome, Stop};
use crate::storage::{Call, Scoped};
use alloc::vec::Vec;
use core::mem::{replace, take};

/// A cell's table, and its coordinates, padded with zeros.
type Cell<const N: usize> = (usize, [i128; N]);

/// The trail of one such value. It has the methods of a `Trail`, and is small enough for registers.
#[derive(Clone)]
pub struct Link<L, const N: usize> {
    has_read: bool,
    read: Cell<N>,
    label: Option<L>,
    /// Whether the label comes after those that the read leads to.
    is_label_last: bool,
}

impl<L, const N: usize> Default for Link<L, N> {
    #[inline(always)]
    fn default() -> Self {
        Self { has_read: false, read: (0, [0; N]), label: None, is_label_last: false }
    }
}

/// The trail before a reducer, and that of its winner so far.
pub struct Contest<T>(T, T);

/// The first `M` coordinates, padded with zeros.
#[inline(always)]
pub fn resized<const N: usize, const M: usize>(coordinates: &[i128; N]) -> [i128; M] {
    core::array::from_fn(|dimension| if dimension < N { coordinates[dimension] } else { 0 })
}

impl<L: Clone, const N: usize> Link<L, N> {
    /// The cells on the way from `first` that `retrace` names, as it runs their rules.
    pub fn path<I>(
        call: &Call,
        first: Option<Cell<N>>,
        retrace: impl Fn(&mut Self, Cell<N>) -> Outcome<Option<I>>,
    ) -> Outcome<Vec<I>> {
        let mut path = Scoped::new(call);
        Self::each(first, retrace, |_, index| index.map_or(Ok(()), |index| path.push(index)))?;
        Ok(path.hand_over())
    }

    /// The labels on that way.
    pub fn picks(
        call: &Call,
        first: Option<Cell<N>>,
        retrace: impl Fn(&mut Self, Cell<N>) -> Outcome<Option<()>>,
    ) -> Outcome<Vec<L>> {
        let (mut labels, mut last) = (Scoped::new(call), Scoped::new(call));
        Self::each(first, retrace, |link, _| match link.label.take() {
            Some(label) if link.is_label_last => last.push(label),
            label => label.map_or(Ok(()), |label| labels.push(label)),
        })?;
        last.drain(..).rev().try_for_each(|label| labels.push(label))?;
        Ok(labels.hand_over())
    }

    #[inline(always)]
    fn each<R>(
        first: Option<Cell<N>>,
        retrace: impl Fn(&mut Self, Cell<N>) -> Outcome<R>,
        mut found: impl FnMut(&mut Self, R) -> Outcome<()>,
    ) -> Outcome<()> {
        let mut link = first.map_or_else(Self::default, |read| Self { has_read: true, read, ..Self::default() });
        while link.has_read {
            let cell = take(&mut link).read;
            let named = retrace(&mut link, cell)?;
            found(&mut link, named)?;
        }
        Ok(())
    }

    /// Notes a read, and passes its value on.
    #[inline(always)]
    pub fn read<T, const M: usize>(&mut self, table: usize, at: [i128; M], (is_in_range, value): (bool, T)) -> T {
        (self.has_read, self.read) = (is_in_range, (table, resized(&at)));
        value
    }

    #[inline(always)]
    pub fn pick(&mut self, label: L) {
        (self.label, self.is_label_last) = (Some(label), self.has_read);
    }

    #[inline(always)]
    pub fn end_pick(&mut self) {}

    #[inline(always)]
    fn append(&mut self, later: Self) {
        if later.label.is_some() {
            (self.label, self.is_label_last) = (later.label, self.has_read | later.is_label_last);
        }
        if later.has_read {
            (self.has_read, self.read) = (true, later.read);
        }
    }

    #[inline(always)]
    pub fn mark(&mut self) -> Self {
        take(self)
    }

    #[inline(always)]
    pub fn since(&mut self, mark: Self) -> Self {
        replace(self, mark)
    }

    #[inline(always)]
    pub fn follow(&mut self, variable: &Self) {
        self.append(variable.clone());
    }

    #[inline(always)]
    pub fn contest(&mut self) -> Contest<Self> {
        Contest(take(self), Self::default())
    }

    #[inline(always)]
    pub fn judge(&mut self, contest: &mut Contest<Self>, wins: bool) {
        let candidate = take(self);
        if wins {
            contest.1 = candidate;
        }
    }

    /// Ends a reducer. One that judges no candidate has left them all here.
    #[inline(always)]
    pub fn decide(&mut self, Contest(before, winner): Contest<Self>) {
        let unjudged = replace(self, before);
        self.append(winner);
        self.append(unjudged);
    }
}

/// Runs a cell's `rule` quickly, and if that does not do, once more with all its means.
#[inline(always)]
pub fn retrace_link<K: Copy, T, L, const N: usize, F: Fn(&mut Link<L, N>, K, bool) -> Outcome<T>>(
    rule: F,
) -> impl Fn(&mut Link<L, N>, K) -> Outcome<()> {
    #[cold]
    #[inline(never)]
    fn slowly<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    #[inline(always)]
    move |link, key| match rule(link, key, true) {
        Err(stop) if stop == Stop::Declined || stop.is_arithmetic() => {
            // Lent to cold code, `link` could not stay in registers.
            let rule = &rule;
            let retraced = slowly(move || {
                let mut fresh = Link::default();
                rule(&mut fresh, key, false).map(|_| fresh)
            });
            retraced.map(|fresh| *link = fresh)
        }
        outcome => outcome.map(drop),
    }
}
