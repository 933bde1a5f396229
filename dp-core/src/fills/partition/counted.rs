//! The range of a `for`, as a start and a count, so that it can be cut into segments.

use crate::number::Int;
use core::ops::{Range, RangeInclusive};

pub struct Counted<K> {
    pub first: K,
    /// A range too long to count is too long to finish.
    pub len: usize,
}

/// The item so many rounds after `first`.
#[inline(always)]
pub fn item<K: Int>(first: K, rounds: usize) -> K {
    first.wrapped_plus(K::truncate(rounds as i128))
}

impl<K: Int> Counted<K> {
    #[inline(always)]
    fn between(first: K, end: K, inclusive: bool) -> Self {
        let distance = end.wrapped_minus(first).extend().cast_unsigned() & (u128::MAX >> (128 - K::BITS));
        let len = usize::try_from(distance).unwrap_or(usize::MAX).saturating_add(usize::from(inclusive));
        Self { first, len: if end < first { 0 } else { len } }
    }

    #[inline(always)]
    pub fn exclusive(range: Range<K>) -> Self {
        Self::between(range.start, range.end, false)
    }

    #[inline(always)]
    pub fn inclusive(range: RangeInclusive<K>) -> Self {
        Self::between(*range.start(), *range.end(), true)
    }

    /// A bit for each item, if they all lie in `0..64`.
    #[inline(always)]
    pub fn mask(&self) -> Option<u64> {
        let first =
            self.first.convert::<usize>().filter(|&first| first < 64 && self.len.wrapping_sub(1) < 64 - first)?;
        Some(u64::MAX >> (64 - self.len) << first)
    }

    /// Takes the first `len` items off.
    #[inline(always)]
    pub fn cut(&mut self, len: usize) -> Self {
        let first = self.first;
        (self.first, self.len) = (item(first, len), self.len - len);
        Self { first, len }
    }
}

impl<K: Int> Iterator for Counted<K> {
    type Item = K;

    #[inline(always)]
    fn next(&mut self) -> Option<K> {
        if self.len == 0 { None } else { Some(self.cut(1).first) }
    }
}

impl<K: Int> DoubleEndedIterator for Counted<K> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<K> {
        self.len = self.len.checked_sub(1)?;
        Some(item(self.first, self.len))
    }
}
