//! The total of the terms whose keys are below a bound. A run keeps running sums, or a staircase of ever lesser values.

use super::join::{Join, Tie};
use super::runs::{Appended, Entry, Replaced, Summary};
use crate::fault::Outcome;
use core::marker::PhantomData;

/// A key is a *group* `G`, which must equal that of the bound, and a rank within it.
#[derive(Clone, Copy)]
pub struct Keys<J, G>(J, PhantomData<G>);

impl<J, G> Keys<J, G> {
    #[inline(always)]
    pub fn new(join: J) -> Self {
        Self(join, PhantomData)
    }
}

impl<J: Join, G: Copy + Ord> Summary for Keys<J, G> {
    type Key = (G, i64);
    type Join = J;

    #[inline(always)]
    fn joining(self) -> J {
        self.0
    }

    #[inline(always)]
    fn append<T: Tie>(self, run: &mut &[Entry<(G, i64), T>], next: Entry<(G, i64), T>) -> Appended<(G, i64), T> {
        let last = run.last().filter(|last| last.key.0 == next.key.0);
        if !J::SELECTS {
            let before = last.map_or(J::NOTHING, |last| last.derived);
            return Ok(Some(Entry { derived: self.0.join(next.own, (before, next.own.1))?.0, ..next }));
        }
        match last {
            Some(last) if last.own <= next.own => return Ok(None),
            Some(last) if last.key == next.key => *run = &run[..run.len() - 1],
            _ => {}
        }
        Ok(Some(next))
    }

    #[inline(always)]
    fn replaces<T: Tie>(self, run: &[Entry<(G, i64), T>], below: usize, next: &Entry<(G, i64), T>) -> Replaced {
        let beats =
            |a: &Entry<(G, i64), T>, b: &Entry<(G, i64), T>| a.key <= b.key && a.key.0 == b.key.0 && a.own <= b.own;
        if !J::SELECTS {
            Replaced::Unknown
        } else if run[below.saturating_sub(1)..=below].iter().any(|entry| beats(entry, next)) {
            Replaced::Nothing
        } else {
            // Counting stops early, as too long a tail would leave them in place for the next to count.
            let beaten = run[below..].iter().take(64).take_while(|entry| beats(next, entry)).count();
            if beaten < 64 { Replaced::Entries(below..below + beaten) } else { Replaced::Unknown }
        }
    }

    #[inline(always)]
    fn is_reached<T>(entry: &Entry<(G, i64), T>, bound: (G, i64)) -> bool {
        (entry.key.0 < bound.0) | ((entry.key.0 == bound.0) & (entry.key.1 < bound.1))
    }

    #[inline(always)]
    fn answer<T: Tie>(entry: &Entry<(G, i64), T>, bound: (G, i64)) -> Outcome<Option<(i64, T)>> {
        Ok((entry.key.0 == bound.0).then_some(if J::SELECTS { entry.own } else { (entry.derived, entry.own.1) }))
    }
}
