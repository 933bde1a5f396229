//! The rounds of a `for` that pass tests of their bits, found all at once. A mask of `None` stands for rounds unknown.

use super::counted::Counted;
use crate::fault::Outcome;
use crate::number::Int;

/// The rounds `k` for which `set >> k & 1` is 1.
#[inline(always)]
pub fn ones<M: Int>(set: Outcome<M>) -> Option<u64> {
    // A shift by more than the width starts again from the lowest bit.
    let own = const { if M::BITS < 64 { (1 << M::BITS) - 1 } else { u64::MAX } };
    Some((set.ok()?.extend() as u64 & own) * (u64::MAX / own))
}

/// Those for which it is 0.
#[inline(always)]
pub fn zeros<M: Int>(set: Outcome<M>) -> Option<u64> {
    ones(set).map(|mask| !mask)
}

/// Those for which `set & 1 << k > 0`.
#[inline(always)]
pub fn positives<M: Int>(set: Outcome<M>) -> Option<u64> {
    ones(set.map(|set| set & M::GREATEST))
}

/// Those for which `k != round`.
#[inline(always)]
pub fn others<M: Int>(round: Outcome<M>) -> Option<u64> {
    Some(!round.ok()?.convert::<u64>().filter(|&round| round < 64).map_or(0, |round| 1 << round))
}

/// The items of a mask, or if they are unknown, all.
pub struct Sifted<K> {
    mask: u64,
    all: Counted<K>,
}

impl<K: Int> Sifted<K> {
    #[inline(always)]
    pub fn new(mask: Option<u64>, all: Counted<K>) -> Self {
        Self { mask: mask.unwrap_or(0), all: Counted { len: if mask.is_some() { 0 } else { all.len }, ..all } }
    }
}

impl<K: Int> Iterator for Sifted<K> {
    type Item = K;

    #[inline(always)]
    fn next(&mut self) -> Option<K> {
        if self.mask == 0 {
            return self.all.next();
        }
        let round = self.mask.trailing_zeros();
        self.mask &= self.mask - 1;
        Some(K::truncate(round.into()))
    }
}
