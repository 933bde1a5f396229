//! `min` or `max` over a cell plus a weight, as in a tour or a hidden Markov model. Each weight depends on the round and on
//! the innermost index alone, so it is computed once, when it is first needed. The rounds are a set of numbers below 64.

mod addend;
mod gathered;
mod in_row;

pub use gathered::Gathered;
pub use in_row::InRow;

use crate::bitmask::Bits;
use crate::call::Call;
use crate::fault::{Outcome, Stop};
use crate::layout::Layout;
use crate::number::Int;
use addend::Addend;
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
    let pays = uses >= FEWEST_USES && count.saturating_mul(size_of::<W>()) <= MOST_BYTES.min(call.spare() / 4);
    call.filled(if pays { count } else { 0 }, blank).unwrap_or_default()
}

/// The rounds of a `for`, a bit for each.
pub struct Rounds<K> {
    mask: u64,
    /// A number that no round reaches.
    end: usize,
    item: fn(usize) -> K,
}

/// The items of a `for`, whose type decides whether they can be [`Rounds`].
pub struct Items<'a, I>(pub &'a I);

impl<K: Int> Rounds<K> {
    #[inline(always)]
    fn between(first: K, end: K, inclusive: bool) -> Option<Self> {
        let (first, end) = (first.convert::<u8>()?, end.convert::<u8>()?.saturating_add(u8::from(inclusive)));
        let count = end.saturating_sub(first);
        (end <= 64 && usize::from(count) >= LANES).then(|| Self {
            mask: u64::MAX >> (64 - count) << first,
            end: end.into(),
            item: |round| K::truncate(round as i128),
        })
    }
}

impl<K: Int> Items<'_, Range<K>> {
    #[inline(always)]
    pub fn rounds(self) -> Option<Rounds<K>> {
        Rounds::between(self.0.start, self.0.end, false)
    }
}

impl<K: Int> Items<'_, RangeInclusive<K>> {
    #[inline(always)]
    pub fn rounds(self) -> Option<Rounds<K>> {
        Rounds::between(*self.0.start(), *self.0.end(), true)
    }
}

impl<M: Int> Items<'_, Bits<M>> {
    #[inline(always)]
    pub fn rounds(self) -> Option<Rounds<usize>> {
        Some(Rounds { mask: self.0.rest.convert()?, end: 64, item: |round| round })
    }
}

/// A weight, which may turn out not to have the type of the cells.
pub struct Weight<A, E>(pub A, pub E);

impl<A: Addend<Value = T>, T> Weight<A, T> {
    #[inline(always)]
    pub fn cell(self) -> Outcome<T> {
        Ok(self.1)
    }
}

/// For any other items and weights.
pub trait Unweighted: Sized {
    type Other;

    fn rounds(self) -> Option<Rounds<Self::Other>> {
        None
    }

    fn cell(self) -> Outcome<Self::Other> {
        Err(Stop::Declined)
    }
}

impl<I: IntoIterator> Unweighted for Items<'_, I> {
    type Other = I::Item;
}

impl<A: Addend, E> Unweighted for Weight<A, E> {
    type Other = A::Value;
}
