//! The inverses that a table declared `mod M inverse` has found, so that a division seldom costs a logarithm.
//!
//! A divisor that comes again is looked up. One that lies beside a known one, as an index does, is inverted together with
//! its whole block: the inverse of their product gives that of each for three multiplications.

use crate::arithmetic::modular::Modular;
use crate::arithmetic::{Numeric, Whole};
use crate::fault::Outcome;
use crate::number::Int;
use crate::sharing::Counter;
use crate::storage::{Bounds, Call, Scoped};

const BLOCK: usize = 128;
const MOST_SLOTS: i128 = 1 << 15;
const HALF_WORD: u32 = usize::BITS / 2;

pub struct Inverses<'c, T> {
    arithmetic: Modular<T>,
    /// A divisor's lowest bits are its slot. Threads may mix up the words of one, but no inverse is taken on trust.
    words: Scoped<'c, Counter>,
    last_slot: usize,
}

impl<T: Int> Modular<T> {
    /// Has room for about as many inverses as the table's `ranges` have indices, if the margin does.
    pub fn inverses<'c>(self, call: &'c Call, ranges: &[Bounds]) -> Inverses<'c, T> {
        let indices = ranges.iter().map(|range| range.last.saturating_sub(range.first).clamp(0, MOST_SLOTS));
        let wanted = (indices.sum::<i128>().min(MOST_SLOTS) as usize).max(2 * BLOCK).next_power_of_two();
        let mut sizes = (0..=wanted.ilog2()).map(|halvings| (wanted >> halvings) * Inverses::<T>::WORDS);
        let granted = sizes.find(|len| call.grant(len * size_of::<Counter>()));
        let words = granted.and_then(|len| call.filled(len, || Counter::new(0)).ok()).unwrap_or_default();
        let last_slot = (words.len() / Inverses::<T>::WORDS).saturating_sub(1);
        Inverses { arithmetic: self, words: call.scoped(words), last_slot }
    }
}

impl<T: Int> Inverses<'_, T> {
    const WORDS: usize = T::BITS.div_ceil(usize::BITS) as usize;

    #[inline(always)]
    pub fn of(&self, divisor: T) -> Outcome<T> {
        self.known(divisor).map_or_else(|| self.find(divisor), Ok)
    }

    /// Whether a word has room for a divisor beside its inverse, which spares a multiplication.
    #[inline(always)]
    fn is_tagged(&self) -> bool {
        self.arithmetic.largest.extend() as u128 >> HALF_WORD == 0
    }

    #[inline(always)]
    fn slot(&self, divisor: T) -> Option<&[Counter]> {
        let first = (divisor.extend() as usize & self.last_slot) * Self::WORDS;
        self.words.get(first..first + Self::WORDS)
    }

    #[inline(always)]
    fn known(&self, divisor: T) -> Option<T> {
        let slot = self.slot(divisor)?;
        if self.is_tagged() {
            let word = slot[0].get() ^ (divisor.extend() as usize) << HALF_WORD;
            return (1..1 << HALF_WORD).contains(&word).then(|| T::truncate(word as i128));
        }
        let inverse = T::truncate(slot.iter().rfold(0, |bits, word| bits << usize::BITS | word.get() as i128));
        let is_residue = (T::ZERO..=self.arithmetic.largest).contains(&inverse);
        (is_residue && self.arithmetic.times(divisor, inverse) == Ok(T::ONE)).then_some(inverse)
    }

    #[inline(always)]
    fn keep(&self, divisor: T, inverse: T) {
        let mut bits = inverse.extend() | if self.is_tagged() { divisor.extend() << HALF_WORD } else { 0 };
        for word in self.slot(divisor).unwrap_or_default() {
            word.set(bits as usize);
            bits >>= usize::BITS;
        }
    }

    #[cold]
    fn find(&self, divisor: T) -> Outcome<T> {
        let inverse = self.arithmetic.inverse(divisor)?;
        let beside = [-2, -1, 1, 2].map(|by| self.arithmetic.admit(divisor.extend().wrapping_add(by), false));
        if self.last_slot >= BLOCK && beside.into_iter().flatten().any(|other| self.known(other).is_some()) {
            self.invert_block(divisor, |other| other != T::ZERO)
                .or_else(|_| self.invert_block(divisor, |other| self.arithmetic.inverse(other).is_ok()))?;
        }
        self.keep(divisor, inverse);
        Ok(inverse)
    }

    /// Keeps the inverses of those in the block of `member` that `may_have` one, unless one of them has none.
    fn invert_block(&self, member: T, may_have: impl Fn(T) -> bool) -> Outcome<()> {
        let (arithmetic, first) = (self.arithmetic, member.extend() & -(BLOCK as i128));
        let (mut block, mut product) = ([None; BLOCK], T::ONE);
        for (entry, offset) in block.iter_mut().zip(0..) {
            let divisor = T::truncate(first | offset);
            if divisor <= arithmetic.largest && may_have(divisor) {
                *entry = Some((divisor, product));
                product = arithmetic.times(product, divisor)?;
            }
        }
        let mut inverse = arithmetic.inverse(product)?;
        for &(divisor, earlier) in block.iter().rev().flatten() {
            self.keep(divisor, arithmetic.times(inverse, earlier)?);
            inverse = arithmetic.times(inverse, divisor)?;
        }
        Ok(())
    }
}
