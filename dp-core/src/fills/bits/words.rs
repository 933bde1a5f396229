//! One row of truths, a word at a time. A read is an earlier row shifted, and a test of the column is a range of it.

use crate::fills::instruction_set::widest_with;
use core::ops::Range;

/// What a rule has at hand for 64 cells.
#[derive(Clone, Copy)]
pub struct Word<'a, const READS: usize, const LIMITS: usize, const TESTS: usize> {
    position: usize,
    /// The words that a read starts in, those that it ends in, and its first bit.
    reads: &'a [(&'a [u64], &'a [u64], u32); READS],
    masks: &'a [&'a [u64]; TESTS],
    /// Where each read is in range.
    pub inside: [u64; READS],
    pub limits: [u64; LIMITS],
    /// The read of the row being filled.
    pub own: u64,
}

impl<const READS: usize, const LIMITS: usize, const TESTS: usize> Word<'_, READS, LIMITS, TESTS> {
    /// A read of the same column.
    #[inline(always)]
    pub fn aligned(self, read: usize) -> u64 {
        self.reads[read].0[self.position]
    }

    #[inline(always)]
    pub fn shifted(self, read: usize) -> u64 {
        let (low, high, bit) = self.reads[read];
        funnel([low[self.position], high[self.position]], bit)
    }

    #[inline(always)]
    pub fn mask(self, test: usize) -> u64 {
        self.masks[test][self.position]
    }
}

#[inline(always)]
fn funnel([low, high]: [u64; 2], bit: u32) -> u64 {
    (low >> bit) | (high << 1 << (63 - bit))
}

/// Finishes a row whose cells each follow from the one `shift` before. It holds what they are if that is clear, and `set`
/// what they are otherwise. If they are `monotone`, a truth runs on to the next cell as a carry does.
fn chain(row: &mut [u64], set: &[u64], shift: usize, monotone: bool) {
    if shift == 1 && monotone {
        let mut carry = 0;
        for (unset, &set) in row.iter_mut().zip(set) {
            let sum = u128::from(set) + u128::from(*unset) + carry;
            (*unset, carry) = (*unset | (set & !(sum as u64)), sum >> 64);
        }
        return;
    }
    let (back, mut previous) = (shift.div_ceil(64), 0);
    for (position, &set) in set.iter().enumerate().take(row.len()) {
        let earlier = match position.checked_sub(back) {
            _ if shift < 64 => previous >> (64 - shift),
            Some(first) => funnel([row[first], row[first + 1]], shift.wrapping_neg() as u32 & 63),
            None if position + 1 == back => funnel([0, row[0]], shift.wrapping_neg() as u32 & 63),
            None => 0,
        };
        let (mut depends, mut reach) = (row[position] ^ set, shift);
        previous = row[position] ^ (depends & earlier);
        while reach < 64 {
            previous ^= depends & (previous << reach);
            depends &= depends << reach;
            reach *= 2;
        }
        row[position] = previous;
    }
}

/// What a row is made from. Its columns are counted in the order of the fill.
pub(super) struct Sources<'a, const READS: usize, const LIMITS: usize, const TESTS: usize> {
    pub columns: usize,
    /// The row of each read, with a spare word at both ends. With `OWN`, the last read is of the row being filled.
    pub rows: [&'a [u64]; READS],
    /// How many columns after its cell each read lies.
    pub ahead: [isize; READS],
    pub limits: &'a [Range<usize>; LIMITS],
    pub masks: [&'a [u64]; TESTS],
}

impl<const READS: usize, const LIMITS: usize, const TESTS: usize> Sources<'_, READS, LIMITS, TESTS> {
    /// The bits of one word that lie in a range of columns. Lowers `end` to the first word that differs from it.
    #[inline(always)]
    fn bits_in(&self, range: &Range<usize>, word: usize, end: &mut usize) -> u64 {
        let mut from = |column: usize| match column.saturating_sub(64 * word) {
            0 => u64::MAX,
            _ if column >= self.columns => 0,
            ahead => {
                *end = (word + (ahead / 64).max(1)).min(*end);
                if ahead < 64 { u64::MAX << ahead } else { 0 }
            }
        };
        from(range.start) & !from(range.end)
    }

    /// Fills a row in segments in which no range begins or ends. `rule` gives the truths of a word and the cells that it
    /// cannot tell, and this whether there were none. Only an `OWN` read needs the `spare` row.
    #[inline(always)]
    pub fn fill<const OWN: bool>(
        &self,
        row: &mut [u64],
        spare: &mut [u64],
        rule: &impl Fn(Word<READS, LIMITS, TESTS>) -> [u64; 2],
    ) -> bool {
        let [unknown, falling] = widest_with(
            row,
            #[inline(always)]
            |row| {
                let (mut first, mut unknown, mut falling) = (0, 0, 0);
                while first < row.len() {
                    let (mut end, mut inside, mut limits) = (row.len(), [0; READS], [0; LIMITS]);
                    for (inside, &ahead) in inside.iter_mut().zip(&self.ahead) {
                        let range = 0_usize.saturating_add_signed(-ahead)..self.columns.saturating_add_signed(-ahead);
                        *inside = self.bits_in(&range, first, &mut end);
                    }
                    limits
                        .iter_mut()
                        .zip(self.limits)
                        .for_each(|(bits, limit)| *bits = self.bits_in(limit, first, &mut end));
                    let (len, mut reads, mut masks) = (end - first, [(&[][..], &[][..], 0); READS], self.masks);
                    for (read, words) in self.rows.iter().enumerate().take(READS - usize::from(OWN)) {
                        // A read that is out of range may look anywhere.
                        let start =
                            if inside[read] == 0 { 0 } else { (first + 1).wrapping_add_signed(self.ahead[read] >> 6) };
                        reads[read] =
                            (&words[start..][..len], &words[start + 1..][..len], self.ahead[read] as u32 & 63);
                    }
                    masks.iter_mut().for_each(|mask| *mask = &mask[first..][..len]);
                    let (row, spare) = (&mut row[first..][..len], &mut spare[first..][..len]);
                    for position in 0..len {
                        let word = Word { position, reads: &reads, masks: &masks, inside, limits, own: 0 };
                        let [[unset, if_unset], [set, if_set]] = [rule(word), rule(Word { own: u64::MAX, ..word })];
                        (row[position], unknown) = (unset, unknown | if_unset | if_set);
                        if OWN {
                            (spare[position], falling) = (set, falling | (unset & !set));
                        }
                    }
                    first = end;
                }
                [unknown, falling]
            },
        );
        match self.ahead.last().filter(|_| OWN) {
            Some(&ahead @ ..0) => chain(row, spare, ahead.unsigned_abs(), falling == 0),
            Some(_) => return false,
            None => {}
        }
        unknown == 0
    }
}
