//! Computes the needed cells of a large table in the order of their slots, where recursion would wait for memory at each.
//!
//! The compiler has shown that the values which the rule reads steer nothing. So a first sweep runs it on zeros, only
//! to learn which cells it needs, and a second computes them in the opposite order. Both are loops without a call, in
//! which the cache misses of several cells overlap. That pays where reads mostly lead one way, as from a tree's vertices
//! to their children. Whatever the sweeps miss, and any fault, is left to recursion.

use super::needed::{Needed, WORD};
use super::{Dense, Job, Memo, Reading, Rules, State};
use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::prelude::bitmask::bits;
use crate::storage::DenseKey;

/// Where a rule reads more cells than this on average, they are read again and again, and so are in the cache.
const MOST_READS: usize = 4;

impl<'a, 'c, K: DenseKey<N>, A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8>
    Memo<'c, (Dense<'a, K, A, N, FROM_ZERO, JAGGED>, ())>
{
    /// Makes a read from outside, and sweeps if the table turns out to be large and read all over.
    #[inline(always)]
    pub fn read_or_sweep(
        &mut self,
        rules: Rules<'_, Self>,
        rule: &impl Fn(&mut Self, Reading<'_, Self>, K) -> Outcome<A::Cell>,
        read: impl Fn(&mut Self) -> Outcome<A::Cell>,
    ) -> Outcome<A::Cell> {
        self.can_sweep = true;
        loop {
            match read(self) {
                Err(Stop::Declined) if self.is_interrupted() => self.sweep(rules, rule),
                outcome => return outcome,
            }
        }
    }

    #[inline(never)]
    fn sweep(&mut self, rules: Rules<'_, Self>, rule: &impl Fn(&mut Self, Reading<'_, Self>, K) -> Outcome<A::Cell>) {
        self.can_sweep = false;
        let (root, slots) = (self.withdraw(), self.tables.0.slots());
        let Ok(bits) = self.call.filled(slots.div_ceil(WORD), || 0) else { return };
        self.needed = Needed { bits, reads: 0 };
        self.needed.add(root);
        let reads_rise = root < self.tables.0.last_sparse_slot();
        self.find_needed(rule, reads_rise);
        self.compute_needed(rules, rule, !reads_rise);
        self.call.release(&mut self.needed.bits);
    }

    #[inline(never)]
    fn find_needed(&mut self, rule: &impl Fn(&mut Self, Reading<'_, Self>, K) -> Outcome<A::Cell>, rise: bool) {
        let mut most_reads = self.tables.0.slots();
        for word in self.needed.words(rise) {
            let mut passed = 0;
            while let ahead @ 1.. = self.needed.bits[word] & !passed {
                passed |= ahead;
                for bit in bits(ahead) {
                    let key = self.tables.0.flat_key(word * WORD + bit);
                    if rule(self, Reading::Scouting, key).is_err() {
                        return;
                    }
                }
            }
            most_reads = most_reads.saturating_add(MOST_READS * passed.count_ones() as usize);
            if self.needed.reads > most_reads {
                return;
            }
        }
    }

    #[inline(never)]
    fn compute_needed(
        &mut self,
        rules: Rules<'_, Self>,
        rule: &impl Fn(&mut Self, Reading<'_, Self>, K) -> Outcome<A::Cell>,
        rise: bool,
    ) {
        for word in self.needed.words(rise) {
            let mask = self.needed.bits[word];
            let (mask, flip) = if rise { (mask, 0) } else { (mask.reverse_bits(), WORD - 1) };
            for slot in bits(mask).map(|bit| word * WORD + (bit ^ flip)) {
                match rule(self, Reading::Done, self.tables.0.flat_key(slot)) {
                    Ok(value) => self.tables.0.finish(slot, value),
                    Err(_) if self.recurse(rules, slot).is_ok() => {}
                    Err(_) => return,
                }
            }
        }
    }

    #[cold]
    fn recurse(&mut self, rules: Rules<'_, Self>, slot: usize) -> Outcome<()> {
        self.tables.0.set(slot, State::Active);
        self.attempt(rules, Job { table: 0, slot })
    }
}
