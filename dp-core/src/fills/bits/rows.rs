//! Fills a table of truths a word at a time. A read is an earlier row shifted, and a test of the column is a range of it.
//!
//! A row in which anything else happens, such as a read out of range, is left to the plain loops.

use super::masks::{Masks, Test, pack, unpack};
use super::{Rectangle, Stores, spare};
use crate::arithmetic::Arithmetic;
use crate::fault::Outcome;
use crate::fills::instruction_set::{allows_lanes, count_rows, widest_with};
use crate::fills::tabulate::Stretch;
use crate::storage::{Call, Scoped, Store};
use core::array::from_fn;
use core::ops::{Range, RangeInclusive};

/// A smaller table is not worth setting out.
const FEWEST_ROWS: usize = 8;
const FEWEST_COLUMNS: usize = 48;

/// The columns in which a whole number lies in a range. It has a value in the first column filled, and grows with the
/// column's coordinate by a slope of -1, 0 or 1.
pub struct Limit(pub i128, pub i8, pub RangeInclusive<i128>);

/// What a rule needs in one row: the columns that its reads ask for in the first cell, its limits, and whether it can
/// come to each of its tests.
pub type Row<const READS: usize, const LIMITS: usize, const TESTS: usize> =
    ([i128; READS], [Limit; LIMITS], [bool; TESTS]);

/// Fills a stretch cell by cell.
type Loops<'a, S> = &'a dyn Fn(&mut S, &Stretch) -> Outcome<()>;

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
fn chained(mut unset: u64, set: u64, mut shift: u32) -> u64 {
    if shift == 1 && unset & !set == 0 {
        return unset | (set & (set.wrapping_add(unset) ^ set ^ unset));
    }
    let mut depends = unset ^ set;
    while shift < u64::BITS {
        unset ^= depends & (unset << shift);
        depends &= depends << shift;
        shift *= 2;
    }
    unset
}

/// The bits of one word that lie in a range of columns.
#[inline(always)]
fn bits_in(columns: &Range<usize>, word: usize) -> u64 {
    let from = |column: usize| u64::MAX.unbounded_shl(column.saturating_sub(64 * word).min(64) as u32);
    from(columns.start) & !from(columns.end)
}

pub struct BitRows<'a, const READS: usize, const LIMITS: usize, const TESTS: usize> {
    pub call: &'a Call,
    pub down: [bool; 2],
    /// How many rows back each read lies. Only the last may lie in the row being filled.
    pub backs: [usize; READS],
    /// How many of the last rows are read later, and whether the others may be.
    pub kept: (usize, bool),
    pub tests: [Test<'a>; TESTS],
    pub row: &'a dyn Fn([i128; 2]) -> Outcome<Row<READS, LIMITS, TESTS>>,
}

/// The latest rows as bits, each with a spare word at both ends.
struct Ring<'c> {
    words: Scoped<'c, u64>,
    pitch: usize,
    rows: usize,
}

impl Ring<'_> {
    fn start(&self, row: usize) -> usize {
        row % self.rows * self.pitch
    }

    fn row(&mut self, row: usize) -> &mut [u64] {
        let start = self.start(row);
        &mut self.words[start + 1..start + self.pitch - 1]
    }
}

impl<'a, const READS: usize, const LIMITS: usize, const TESTS: usize> BitRows<'a, READS, LIMITS, TESTS> {
    /// Fills a stretch. `rule` gives the truths of a word, and the cells that it cannot tell.
    #[inline(always)]
    pub fn fill<const OWN: bool, A: Arithmetic<Cell = bool>, const FROM_ZERO: u8, const ROLLED: u8>(
        &self,
        stores: &mut Stores<A, FROM_ZERO, ROLLED>,
        stretch: &Stretch,
        loops: Loops<Stores<A, FROM_ZERO, ROLLED>>,
        rule: impl Fn(Word<READS, LIMITS, TESTS>) -> [u64; 2],
    ) -> Outcome<()> {
        let table = Rectangle { runs: [stores.0.layout.hull(0), stores.0.layout.hull(1)], down: self.down };
        let (rows, columns) = (stretch.rows.start..stretch.rows.end.min(table.runs[0].len), table.runs[1].len);
        let is_large = rows.len() >= FEWEST_ROWS && columns >= FEWEST_COLUMNS && allows_lanes();
        let Some((mut ring, mut masks)) = is_large.then(|| self.set_out(table, &rows)).flatten() else {
            return loops(stores, stretch);
        };
        let slots = |store: &Store<A, 2, FROM_ZERO, 0, ROLLED>, row: usize| {
            store.slot([table.coordinate(0, row), table.runs[1].first]).map_or(0..0, |first| first..first + columns)
        };
        let (depth, keeps_all) = (ring.rows - 1, self.kept.1 && stretch.first_kept != usize::MAX);
        let first_kept = if keeps_all { 0 } else { rows.end.saturating_sub(self.kept.0) };
        // The rows before these are in the ring, and in the store.
        let (mut packed, mut stored) = (0, rows.start);
        for row in rows.clone() {
            let is_filled = (row >= depth)
                .then(|| self.prepare(table, row, rows.start, &mut masks))
                .flatten()
                .is_some_and(|(row_of, starts)| {
                    for earlier in packed.max(row - depth)..row {
                        load::<A>(ring.row(earlier), &stores.0.cells[slots(&stores.0, earlier)], self.down[1]);
                    }
                    packed = row;
                    let masks =
                        from_fn(|test| masks[test].as_ref().map_or(&[][..], |masks| &masks.words[starts[test]..]));
                    self.fill_row::<OWN>(&mut ring, [row, columns], &row_of, masks, &rule)
                });
            let end = row + usize::from(is_filled);
            if !is_filled || row >= first_kept {
                for earlier in stored.max(row.saturating_sub(depth))..end {
                    let slots = slots(&stores.0, earlier);
                    store::<A>(ring.row(earlier), &mut stores.0.cells[slots], self.down[1]);
                }
                stored = row + 1;
            }
            if is_filled {
                packed = end;
                count_rows(1);
                self.call.work(columns)?;
            } else {
                loops(stores, &Stretch { rows: row..row + 1, ..Stretch::WHOLE })?;
            }
        }
        Ok(())
    }

    fn set_out(&self, table: Rectangle, rows: &Range<usize>) -> Option<(Ring<'a>, [Option<Masks<'a, 64>>; TESTS])> {
        let (pitch, count) = (table.runs[1].len.div_ceil(64) + 2, self.backs.into_iter().max().unwrap_or(0) + 1);
        let ring = Ring { words: spare(self.call, pitch.checked_mul(count)?, 0)?, pitch, rows: count };
        let part = table.part(&[rows.clone(), 0..table.runs[1].len]);
        Some((ring, self.tests.map(|test| Masks::new(self.call, part, test, 0))))
    }

    /// A row in terms of the columns in the order of the fill, and where its masks start.
    fn prepare(
        &self,
        table: Rectangle,
        row: usize,
        first_row: usize,
        masks: &mut [Option<Masks<64>>; TESTS],
    ) -> Option<(Prepared<READS, LIMITS>, [usize; TESTS])> {
        let (columns, first) = (table.runs[1], table.coordinate(1, 0));
        let (subscripts, limits, reached) = (self.row)([table.coordinate(0, row), first]).ok()?;
        let mut starts = [0; TESTS];
        for test in 0..TESTS {
            let masks = masks[test].as_mut()?;
            starts[test] = if reached[test] { masks.shared(row - first_row)? } else { 0 };
        }
        let (direction, len) = (if self.down[1] { -1 } else { 1 }, columns.len as i128);
        let range = |Limit(value, slope, range): Limit| {
            let [least, most] =
                [*range.start(), *range.end()].map(|end| end.saturating_sub(value).clamp(-len - 1, len + 1));
            let [start, last] = match slope * direction {
                0 if range.contains(&value) => [0, len],
                0 => [0, -1],
                1 => [least, most],
                _ => [-most, -least],
            };
            start.clamp(0, len) as usize..(last + 1).clamp(0, len) as usize
        };
        let ahead =
            |subscript: i128| subscript.saturating_sub(first).clamp(-len, len) as isize * isize::from(direction);
        let inside =
            subscripts.map(|subscript| range(Limit(subscript, 1, columns.first..=columns.at(columns.len - 1))));
        Some((Prepared { ahead: subscripts.map(ahead), inside, limits: limits.map(range) }, starts))
    }

    /// Whether the rule could tell every cell. The row is cut into segments in which no range begins or ends.
    #[inline(always)]
    fn fill_row<const OWN: bool>(
        &self,
        ring: &mut Ring,
        [row, columns]: [usize; 2],
        Prepared { ahead, inside, limits }: &Prepared<READS, LIMITS>,
        masks: [&[u64]; TESTS],
        rule: &impl Fn(Word<READS, LIMITS, TESTS>) -> [u64; 2],
    ) -> bool {
        let own = if OWN { ahead[READS - 1] } else { -1 };
        let (starts, start, pitch) = (self.backs.map(|back| ring.start(row - back)), ring.start(row), ring.pitch);
        let (before, rest) = ring.words.split_at_mut(start);
        let (filled, after) = rest.split_at_mut(pitch);
        let sources = starts.map(|source| match source.checked_sub(start + pitch) {
            _ if source == start => &[][..],
            Some(source) => &after[source..][..pitch],
            None => &before[source..][..pitch],
        });
        own < 0
            && widest_with(
                filled,
                #[inline(always)]
                |filled| {
                    let (mut first, mut unknown) = (0, 0);
                    while first < pitch - 2 {
                        let ends =
                            inside.iter().chain(limits).flat_map(|range| [range.start, range.end]).chain([columns]);
                        let end = ends.fold(pitch - 2, |end, column| {
                            if column > 64 * first { end.min((column / 64).max(first + 1)) } else { end }
                        });
                        let (len, mut unknown_here) = (end - first, 0);
                        let inside = inside.each_ref().map(|range| bits_in(range, first));
                        // A read that is out of range may look anywhere.
                        let source = |read: usize| {
                            if inside[read] == 0 { 0 } else { (first + 1).wrapping_add_signed(ahead[read] >> 6) }
                        };
                        let reads = from_fn(
                            #[inline(always)]
                            |read| match sources[read] {
                                _ if OWN && read == READS - 1 => (&[][..], &[][..], 0),
                                words => (
                                    &words[source(read)..][..len],
                                    &words[source(read) + 1..][..len],
                                    ahead[read] as u32 & 63,
                                ),
                            },
                        );
                        let (masks, limits) = (
                            masks.map(|mask| &mask[first..][..len]),
                            limits.each_ref().map(|range| bits_in(range, first)),
                        );
                        let word = Word { position: 0, reads: &reads, masks: &masks, inside, limits, own: 0 };
                        if OWN {
                            for position in 0..len {
                                filled[first + 1 + position] = 0;
                                let (from, bit) = (source(READS - 1) + position, own as u32 & 63);
                                let mut word =
                                    Word { position, own: funnel([filled[from], filled[from + 1]], bit), ..word };
                                if own > -64 {
                                    let set = Word { own: word.own | (u64::MAX << -own), ..word };
                                    word.own |= chained(rule(word)[0], rule(set)[0], -own as u32) << -own;
                                }
                                let [truths, unknown] = rule(word);
                                (filled[first + 1 + position], unknown_here) = (truths, unknown_here | unknown);
                            }
                        } else {
                            for (position, truths) in filled[first + 1..][..len].iter_mut().enumerate() {
                                let [own, unknown] = rule(Word { position, ..word });
                                (*truths, unknown_here) = (own, unknown_here | unknown);
                            }
                        }
                        unknown |= unknown_here & bits_in(&(0..columns), first);
                        first = end;
                    }
                    unknown == 0
                },
            )
    }
}

struct Prepared<const READS: usize, const LIMITS: usize> {
    /// How many columns after its cell each read lies, and where it is in range.
    ahead: [isize; READS],
    inside: [Range<usize>; READS],
    limits: [Range<usize>; LIMITS],
}

/// Packs a row of the store.
#[inline(never)]
fn load<A: Arithmetic<Cell = bool>>(words: &mut [u64], slots: &[A::Slot], is_reversed: bool) {
    for (position, word) in words.iter_mut().enumerate() {
        let (cells, mut truths) = (of_word(slots.len(), position, is_reversed), [0; 64]);
        truths
            .iter_mut()
            .zip(&slots[cells.clone()])
            .for_each(|(truth, slot)| *truth = (A::from_slot(slot) == Ok(true)).into());
        *word = if is_reversed { pack(truths).reverse_bits() >> (64 - cells.len()) } else { pack(truths) };
    }
}

#[inline(never)]
fn store<A: Arithmetic<Cell = bool>>(words: &[u64], slots: &mut [A::Slot], is_reversed: bool) {
    for (position, &word) in words.iter().enumerate() {
        let cells = of_word(slots.len(), position, is_reversed);
        let truths = unpack(if is_reversed { (word << (64 - cells.len())).reverse_bits() } else { word });
        slots[cells].iter_mut().zip(truths).for_each(|(slot, truth)| *slot = A::to_slot(truth != 0));
    }
}

/// The slots of a row that a word holds.
#[inline]
fn of_word(len: usize, position: usize, is_reversed: bool) -> Range<usize> {
    let Range { start, end } = 64 * position..len.min(64 * position + 64);
    if is_reversed { len - end..len - start } else { start..end }
}
