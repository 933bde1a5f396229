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

/// The cells of a word that each follow from the one `shift` before: they are `unset` if that is clear, and else `set`.
#[inline(always)]
fn chained(mut unset: u64, set: u64, mut shift: usize) -> u64 {
    if shift == 1 && unset & !set == 0 {
        return unset | (set & !set.wrapping_add(unset));
    }
    let mut depends = unset ^ set;
    while shift < 64 {
        unset ^= depends & (unset << shift);
        depends &= depends << shift;
        shift *= 2;
    }
    unset
}

/// The bits of one word that lie in a range of columns. Lowers `end` to the first word that differs from it.
#[inline(always)]
fn bits_in(columns: &Range<usize>, word: usize, end: &mut usize) -> u64 {
    let mut from = |column: usize| match column.saturating_sub(64 * word) {
        0 => u64::MAX,
        ahead => {
            *end = (word + (ahead / 64).max(1)).min(*end);
            if ahead < 64 { u64::MAX << ahead } else { 0 }
        }
    };
    from(columns.start) & !from(columns.end)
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
    /// Fills a row between two spare words, in segments in which no range begins or ends. `rule` gives the truths of a
    /// word and the cells that it cannot tell, and this whether there were none.
    #[inline(always)]
    pub fn fill<const OWN: bool>(
        &self,
        row: &mut [u64],
        rule: &impl Fn(Word<READS, LIMITS, TESTS>) -> [u64; 2],
    ) -> bool {
        let own = if OWN { self.ahead[READS - 1] } else { -1 };
        own < 0
            && widest_with(
                row,
                #[inline(always)]
                |row| {
                    let (mut first, mut unknown) = (0, 0);
                    while first < row.len() - 2 {
                        let (mut end, mut inside, mut limits) = (row.len() - 2, [0; READS], [0; LIMITS]);
                        let columns = bits_in(&(0..self.columns), first, &mut end);
                        for (inside, &ahead) in inside.iter_mut().zip(&self.ahead) {
                            let range =
                                0_usize.saturating_add_signed(-ahead)..self.columns.saturating_add_signed(-ahead);
                            *inside = bits_in(&range, first, &mut end);
                        }
                        limits
                            .iter_mut()
                            .zip(self.limits)
                            .for_each(|(bits, limit)| *bits = bits_in(limit, first, &mut end));
                        // A read that is out of range may look anywhere.
                        let source = |read: usize| {
                            if inside[read] == 0 { 0 } else { (first + 1).wrapping_add_signed(self.ahead[read] >> 6) }
                        };
                        let (len, mut reads, mut masks) = (end - first, [(&[][..], &[][..], 0); READS], self.masks);
                        for (read, words) in self.rows.iter().enumerate().take(READS - usize::from(OWN)) {
                            reads[read] = (
                                &words[source(read)..][..len],
                                &words[source(read) + 1..][..len],
                                self.ahead[read] as u32 & 63,
                            );
                        }
                        masks.iter_mut().for_each(|mask| *mask = &mask[first..][..len]);
                        let word = Word { position: 0, reads: &reads, masks: &masks, inside, limits, own: 0 };
                        if OWN {
                            let (from, shift) = (source(READS - 1), own.unsigned_abs());
                            for position in 0..len {
                                let [[unset, first_unknown], [set, second_unknown]] =
                                    [rule(Word { position, ..word }), rule(Word { position, own: u64::MAX, ..word })];
                                row[first + 1 + position] = 0;
                                let earlier = funnel([row[from + position], row[from + position + 1]], own as u32 & 63);
                                row[first + 1 + position] = chained(unset ^ ((unset ^ set) & earlier), set, shift);
                                unknown |= (first_unknown | second_unknown) & columns;
                            }
                        } else {
                            for (position, truths) in row[first + 1..][..len].iter_mut().enumerate() {
                                let [own, own_unknown] = rule(Word { position, ..word });
                                (*truths, unknown) = (own, unknown | (own_unknown & columns));
                            }
                        }
                        first = end;
                    }
                    unknown == 0
                },
            )
    }
}
