//! `min` or `max` over a cell plus a weight, as in a tour or a hidden Markov model. Each weight depends on the round and on
//! the innermost index alone, so it is computed once, when it is first needed. The rounds are a set of numbers below 64.

mod addend;
mod gathered;
mod in_row;

pub use gathered::Gathered;
pub use in_row::InRow;

use super::Counted;
use crate::fault::{Outcome, Stop};
use crate::fills::instruction_set::count_rows;
use crate::number::{Int, Primitive};
use crate::prelude::bitmask::Bits;
use crate::storage::{Call, Layout};
use addend::{Addend, is_tame, is_unique};
use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

const LANES: usize = 8;
/// More weights would not stay in the cache.
const MOST_BYTES: usize = 1 << 18;
/// A weight must be used about this often to repay its keeping.
const FEWEST_USES: usize = 4;

/// Room for the weights of each `step` positions in the loop over `inner`, or none if they would not repay it.
fn weights<W, const N: usize>(call: &Call, layout: &Layout<N>, inner: usize, step: usize, blank: fn() -> W) -> Vec<W> {
    let uses =
        (0..N).filter(|&outer| outer != inner).fold(1, |uses, outer| layout.hull(outer).len.saturating_mul(uses));
    let count = layout.hull(inner).len.div_ceil(step);
    let bytes = count.saturating_mul(size_of::<W>());
    let pays = uses >= FEWEST_USES && bytes <= MOST_BYTES && call.grant(bytes);
    call.filled(if pays { count } else { 0 }, blank).unwrap_or_default()
}

/// A weight that may be kept.
#[cold]
fn tame<T: Primitive, const LEAST: bool>(weight: T) -> Outcome<T> {
    count_rows(1);
    if is_tame::<T, LEAST>(weight) { Ok(weight) } else { Err(Stop::Declined) }
}

/// The rounds of a `for`, a bit for each. With none, the ordinary loop runs.
pub struct Rounds<K> {
    pub mask: u64,
    /// How many a range has.
    pub len: usize,
    item: fn(usize) -> K,
}

/// The items of a `for`, whose type decides whether they can be [`Rounds`].
pub struct Items<'a, I>(pub &'a I);

impl<K: Int> Rounds<K> {
    #[inline(always)]
    fn of(items: Counted<K>) -> Self {
        Self { mask: items.mask().unwrap_or(0), len: items.len, item: |round| K::truncate(round as i128) }
    }
}

impl<K: Int> Items<'_, Range<K>> {
    #[inline(always)]
    pub fn rounds(self) -> Rounds<K> {
        Rounds::of(Counted::exclusive(self.0.clone()))
    }
}

impl<K: Int> Items<'_, RangeInclusive<K>> {
    #[inline(always)]
    pub fn rounds(self) -> Rounds<K> {
        Rounds::of(Counted::inclusive(self.0.clone()))
    }
}

impl<M: Int> Items<'_, Bits<M>> {
    #[inline(always)]
    pub fn rounds(self) -> Rounds<usize> {
        Rounds { mask: self.0.rest.convert().unwrap_or(0), len: 0, item: |round| round }
    }
}

/// For any other items.
pub trait Unweighted<K>: Sized {
    fn rounds(self) -> Rounds<K> {
        Rounds { mask: 0, len: 0, item: |_| unreachable!() }
    }
}

impl<I: IntoIterator> Unweighted<I::Item> for Items<'_, I> {}

/// Whether the plain loop is sure to give `best` too, although terms were hoisted out of it or its rounds reversed.
#[inline(always)]
pub fn is_certain<const LEAST: bool, A: Addend>(_arithmetic: A, best: Outcome<A::Value>) -> bool {
    // The infinity that wins may have a term that would make a NaN of a losing one.
    best.is_ok_and(|best| is_unique(best) && (A::Value::IS_INTEGER || is_tame::<_, LEAST>(best)))
}
