//! Fills a table of truths as rows of bits. A row in which anything unusual happens, such as a read out of range, is left
//! to the plain loops, so rows pass between the bits and the store as they are needed.

use super::masks::{Masks, Test, pack, unpack};
use super::words::{Sources, Word};
use super::{Rectangle, Stores, spare};
use crate::arithmetic::Arithmetic;
use crate::fault::Outcome;
use crate::fills::instruction_set::{allows_lanes, count_rows};
use crate::fills::tabulate::Stretch;
use crate::storage::{Call, Scoped, Store};
use core::ops::{Range, RangeInclusive};

/// A smaller table is not worth setting out.
const FEWEST_ROWS: usize = 8;
const FEWEST_COLUMNS: usize = 48;

/// The columns of a row: so many, taken in a direction of 1 or -1.
#[derive(Clone, Copy)]
pub struct Columns {
    len: usize,
    direction: isize,
}

/// What a rule needs in one row: the columns that its reads ask for in the first cell, the columns within each of its
/// limits, and whether it can come to each of its tests.
type Row<const READS: usize, const LIMITS: usize, const TESTS: usize> =
    ([i128; READS], [Range<usize>; LIMITS], [bool; TESTS]);

/// Fills a stretch cell by cell.
type Loops<'a, S> = &'a dyn Fn(&mut S, &Stretch) -> Outcome<()>;

/// With `OWN`, the last read is of the row being filled.
pub struct BitRows<'a, const OWN: bool, const READS: usize, const LIMITS: usize, const TESTS: usize> {
    pub call: &'a Call,
    pub down: [bool; 2],
    /// How many rows back each read lies.
    pub backs: [usize; READS],
    /// How many of the latest rows the rules or the answer can read, the one being filled included.
    pub planes: usize,
    /// Whether the answer may read the others too.
    pub keeps_rows: bool,
    pub tests: [Test<'a>; TESTS],
    pub row: &'a dyn Fn([i128; 2], Columns) -> Outcome<Row<READS, LIMITS, TESTS>>,
}

/// The latest rows as bits, each with a spare word at both ends, and after them a spare row.
struct Ring<'c> {
    words: Scoped<'c, u64>,
    pitch: usize,
    rows: usize,
}

impl Ring<'_> {
    #[inline]
    fn start(&self, row: usize) -> usize {
        row % self.rows * self.pitch
    }

    fn row(&mut self, row: usize) -> &mut [u64] {
        let start = self.start(row);
        &mut self.words[start + 1..start + self.pitch - 1]
    }
}

impl<'a, const OWN: bool, const READS: usize, const LIMITS: usize, const TESTS: usize>
    BitRows<'a, OWN, READS, LIMITS, TESTS>
{
    /// Fills a stretch. `rule` gives the truths of a word, and the cells that it cannot tell.
    #[inline(always)]
    pub fn fill<A: Arithmetic<Cell = bool>, const FROM_ZERO: u8, const ROLLED: u8>(
        &self,
        stores: &mut Stores<A, FROM_ZERO, ROLLED>,
        stretch: &Stretch,
        loops: Loops<Stores<A, FROM_ZERO, ROLLED>>,
        rule: impl Fn(Word<READS, LIMITS, TESTS>) -> [u64; 2],
    ) -> Outcome<()> {
        let table = Rectangle::of(&stores.0, self.down);
        let (rows, columns) = (stretch.rows.start..stretch.rows.end.min(table.runs[0].len), table.runs[1].len);
        let is_large = rows.len() >= FEWEST_ROWS && columns >= FEWEST_COLUMNS && allows_lanes();
        let Some((mut ring, mut masks)) = is_large.then(|| self.set_out(table, &rows)).flatten() else {
            return loops(stores, stretch);
        };
        let slots = |store: &Store<A, 2, FROM_ZERO, 0, ROLLED>, row: usize| {
            store.slot([table.coordinate(0, row), table.runs[1].first]).map_or(0..0, |first| first..first + columns)
        };
        let (depth, keeps_all) = (self.planes - 1, self.keeps_rows && stretch.first_kept != usize::MAX);
        let first_kept = if keeps_all { 0 } else { rows.end.saturating_sub(self.planes) };
        // The rows before these are in the ring, and in the store.
        let (mut packed, mut stored) = (0, rows.start);
        for row in rows.clone() {
            let is_filled = row >= depth && {
                for earlier in packed.max(row - depth)..row {
                    load::<A>(ring.row(earlier), &stores.0.cells[slots(&stores.0, earlier)], self.down[1]);
                }
                packed = row;
                self.fill_row(table, [row, rows.start], &mut ring, &mut masks, &rule).is_some()
            };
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
        let (pitch, count) = (table.runs[1].len.div_ceil(64) + 2, self.planes);
        let ring = Ring { words: spare(self.call, pitch.checked_mul(count + 1)?, 0)?, pitch, rows: count };
        let part = table.part(&[rows.clone(), 0..table.runs[1].len]);
        Some((ring, self.tests.map(|test| Masks::new(self.call, part, test, 0))))
    }

    #[inline(always)]
    fn fill_row(
        &self,
        table: Rectangle,
        [row, first_row]: [usize; 2],
        ring: &mut Ring,
        masks: &mut [Option<Masks<64>>; TESTS],
        rule: &impl Fn(Word<READS, LIMITS, TESTS>) -> [u64; 2],
    ) -> Option<()> {
        let (columns, first, direction) =
            (table.runs[1].len, table.coordinate(1, 0), if self.down[1] { -1 } else { 1 });
        let (subscripts, limits, reached) =
            (self.row)([table.coordinate(0, row), first], Columns { len: columns, direction }).ok()?;
        let mut sources =
            Sources { columns, rows: [&[]; READS], ahead: [0; READS], limits: &limits, masks: [&[]; TESTS] };
        for ((mask, masks), is_reached) in sources.masks.iter_mut().zip(masks).zip(reached) {
            let masks = masks.as_mut()?;
            let start = if is_reached { masks.shared(row - first_row)? } else { 0 };
            *mask = &masks.words[start..];
        }
        let (start, pitch) = (ring.start(row), ring.pitch);
        let (rows, spare) = ring.words.split_at_mut(ring.rows * pitch);
        let (before, rest) = rows.split_at_mut(start);
        let (filled, after) = rest.split_at_mut(pitch);
        for (read, subscript) in subscripts.into_iter().enumerate() {
            sources.ahead[read] = near(subscript.saturating_sub(first), columns) * direction;
            let back = self.backs[read] * pitch;
            sources.rows[read] =
                if back <= start { &before[start - back..] } else { &after[after.len() + start - back..] };
        }
        sources.fill::<OWN>(&mut filled[1..pitch - 1], spare, rule).then_some(())
    }
}

impl Columns {
    /// Those in which a whole number lies in a range, in the order of the fill. It has a value in the first, and grows
    /// with the column's coordinate by a slope of -1, 0 or 1.
    #[inline(always)]
    pub fn within(self, value: i128, slope: i8, range: RangeInclusive<i128>) -> Range<usize> {
        let Self { len, direction } = self;
        let [least, most] =
            [near(range.start().saturating_sub(value), len), near(range.end().saturating_sub(value), len)];
        match isize::from(slope) * direction {
            0 if (least..=most).contains(&0) => 0..len,
            0 => 0..0,
            1 => least.max(0).unsigned_abs()..(most + 1).max(0).unsigned_abs(),
            _ => most.min(0).unsigned_abs()..(least - 1).min(0).unsigned_abs(),
        }
    }
}

/// A distance in a row of `len` columns. Any greater one leaves the row just the same.
#[inline(always)]
fn near(distance: i128, len: usize) -> isize {
    distance.max(-(len as i128)).min(len as i128) as isize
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
        let slot = |truth: u8| A::to_slot(truth & 1 == 1);
        match slots[cells].as_chunks_mut::<64>() {
            ([whole], _) => *whole = core::array::from_fn(|bit| slot(truths[bit])),
            (_, part) => part.iter_mut().zip(truths).for_each(|(cell, truth)| *cell = slot(truth)),
        }
    }
}

/// The slots of a row that a word holds.
#[inline]
fn of_word(len: usize, position: usize, is_reversed: bool) -> Range<usize> {
    let Range { start, end } = 64 * position..len.min(64 * position + 64);
    if is_reversed { len - end..len - start } else { start..end }
}
