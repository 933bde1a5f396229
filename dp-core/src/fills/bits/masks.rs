//! A test of each cell as bits, row by row. Rows that agree in their letter share them.

use super::{Along, Block, Rectangle, spare};
use crate::fault::Outcome;
use crate::fills::instruction_set::widest_with;
use crate::fills::wavefront::each_cell;
use crate::simd::Scalar;
use crate::storage::{Call, Scoped};

/// Rows share a mask if their letter is below this.
pub(super) const LETTERS: usize = 256;

/// A condition that reads no cell.
#[derive(Clone, Copy)]
pub enum Test<'a> {
    /// Whether the row's letter equals the column's.
    Equal([Along<'a, i32>; 2]),
    /// Any other, and the letter through which alone it depends on the row.
    Other(Along<'a, bool>, Option<Along<'a, i32>>),
}

/// The letters of a line along `AXIS`. One that does not fit, or cannot be had, becomes an end of the range.
#[inline(always)]
pub fn letters_of<const AXIS: usize, E: Scalar>(
    letter: impl Fn([i128; 2]) -> Outcome<E>,
) -> impl Fn([i128; 2], &mut [i32]) -> Outcome<()> {
    move |first, letters| {
        each_cell(first, [(AXIS == 0).into(), (AXIS == 1).into()], letters, |at, _| {
            Ok(letter(at).map_or(i32::MIN, E::to_lane))
        })
    }
}

/// Compiles a line of truths for each instruction set.
#[inline(always)]
pub fn widely(
    truths: impl Fn([i128; 2], &mut [bool]) -> Outcome<()>,
) -> impl Fn([i128; 2], &mut [bool]) -> Outcome<()> {
    move |first, values| {
        widest_with(
            values,
            #[inline(always)]
            |values| truths(first, values),
        )
    }
}

/// The lowest bits of 64 bytes, which have no others.
#[inline(always)]
pub(super) fn pack(bytes: [u8; 64]) -> u64 {
    // Each bit lands in its place in the product's top byte, and no two terms meet.
    let eight = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks().0.iter().rfold(0, |word, bytes| word << 8 | eight(bytes))
}

/// The opposite of [`pack`].
#[inline(always)]
pub(super) fn unpack(word: u64) -> [u8; 64] {
    static BITS: [[u8; 8]; 256] = {
        let (mut bits, mut place) = ([[0; 8]; 256], 0);
        while place < 8 * 256 {
            bits[place / 8][place % 8] = ((place / 8) >> (place % 8)) as u8 & 1;
            place += 1;
        }
        bits
    };
    let mut bytes = [0; 64];
    bytes
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(word.to_le_bytes())
        .for_each(|(eight, byte)| *eight = BITS[usize::from(byte)]);
    bytes
}

/// The letters of a test: those of the rows, and for an equality those of the columns after them.
pub(super) fn letters<'c>(call: &'c Call, rectangle: Rectangle, test: Test) -> Option<Scoped<'c, i32>> {
    let [rows, columns] = rectangle.runs.map(|run| run.len);
    let mut letters = spare(call, rows.checked_add(if let Test::Equal(_) = test { columns } else { 0 })?, -1)?;
    match test {
        Test::Equal([of_rows, of_columns]) => {
            rectangle.evaluate(of_rows, 0, [0, 0], &mut letters[..rows])?;
            rectangle.evaluate(of_columns, 1, [0, 0], &mut letters[rows..])?;
            // These stand for whatever does not fit.
            letters.iter().fold(true, |fit, &letter| fit & (letter != i32::MIN) & (letter != i32::MAX)).then_some(())?;
        }
        Test::Other(_, Some(of_rows)) => rectangle.evaluate(of_rows, 0, [0, 0], &mut letters)?,
        Test::Other(_, None) => {}
    }
    Some(letters)
}

/// The masks of one test, with `BITS` columns in each word.
pub(super) struct Masks<'a, const BITS: usize> {
    rectangle: Rectangle,
    test: Test<'a>,
    letters: Scoped<'a, i32>,
    /// For each letter, the number of its mask.
    numbers: [u16; LETTERS],
    is_filled: [bool; LETTERS],
    /// The first mask is empty. Those of the letters follow, and then those of the latest rows that share none.
    pub words: Scoped<'a, u64>,
    shared: usize,
    pitch: usize,
    pub are_all_shared: bool,
    truths: Scoped<'a, bool>,
}

impl<'a, const BITS: usize> Masks<'a, BITS> {
    /// Any `height` consecutive rows can have their masks at once. Three words may be read beyond a mask.
    pub fn new(call: &'a Call, rectangle: Rectangle, test: Test<'a>, height: usize) -> Option<Self> {
        let ([rows, columns], letters) = (rectangle.runs.map(|run| run.len), letters(call, rectangle, test)?);
        let (mut numbers, mut shared, mut are_all_shared) = ([0; LETTERS], 1, true);
        for &letter in &letters[..rows] {
            match numbers.get_mut(letter as usize) {
                Some(number @ 0) => (*number, shared) = (shared as u16, shared + 1),
                Some(_) => {}
                None => are_all_shared = false,
            }
        }
        let (pitch, own) = (columns.div_ceil(BITS), if are_all_shared { 0 } else { height.min(rows) });
        let words = spare(call, pitch.checked_mul(shared + own)? + 3, 0)?;
        let is_evaluated = !are_all_shared || matches!(test, Test::Other(..));
        let truths = spare(call, if is_evaluated { columns + 64 } else { 0 }, false)?;
        let is_filled = [matches!(test, Test::Equal(_)); LETTERS];
        let mut masks =
            Self { rectangle, test, letters, numbers, is_filled, words, shared, pitch, are_all_shared, truths };
        if let Test::Equal(_) = test {
            masks.scatter();
        }
        Some(masks)
    }

    /// Fills the masks of an equality all at once.
    fn scatter(&mut self) {
        for (word, letters) in self.letters[self.rectangle.runs[0].len..].chunks(BITS).enumerate() {
            for (bit, &letter) in letters.iter().enumerate() {
                let number = self.numbers.get(letter as usize).map_or(0, |&number| usize::from(number));
                self.words[number * self.pitch + word] |= 1 << bit;
            }
        }
        self.words[..self.pitch].fill(0);
    }

    /// Where the mask starts that a row shares with others.
    #[inline]
    pub fn shared(&mut self, row: usize) -> Option<usize> {
        let letter = self.letters[row] as usize;
        let number = usize::from(*self.numbers.get(letter)?);
        if !self.is_filled[letter] {
            self.evaluate(number, [row..row + 1, 0..self.rectangle.runs[1].len])?;
            self.is_filled[letter] = true;
        }
        Some(number * self.pitch)
    }

    /// Where the masks of a block's rows have its first column, which must begin a word.
    #[inline]
    pub fn locate(&mut self, [rows, columns]: &Block, starts: &mut [usize]) -> Option<()> {
        if self.are_all_shared && matches!(self.test, Test::Equal(_)) {
            let mask = |letter: i32| usize::from(self.numbers[letter as usize % LETTERS]) * self.pitch;
            let letters = &self.letters[rows.clone()];
            starts.iter_mut().zip(letters).for_each(|(start, &letter)| *start = mask(letter) + columns.start / BITS);
            return Some(());
        }
        for (row, start) in rows.clone().zip(starts) {
            let own = self.shared + row - rows.start;
            let first = if (self.letters[row] as usize) < LETTERS {
                self.shared(row)?
            } else {
                self.evaluate(own, [row..row + 1, columns.clone()]).map(|()| own * self.pitch)?
            };
            *start = first + columns.start / BITS;
        }
        Some(())
    }

    fn evaluate(&mut self, number: usize, [row, columns]: Block) -> Option<()> {
        let (first, len) = ([row.start, columns.start], columns.len());
        if let Test::Other(truths, _) = self.test {
            self.rectangle.evaluate(truths, 1, first, &mut self.truths[..len])?;
        }
        let words = &mut self.words[number * self.pitch + columns.start / BITS..][..len.div_ceil(BITS)];
        let (letter, others) =
            (self.letters[row.start], self.letters.get(self.rectangle.runs[0].len + columns.start..));
        widest_with(
            &mut self.truths[..],
            #[inline(always)]
            |truths| {
                for (truth, &other) in truths[..len].iter_mut().zip(others.unwrap_or_default()) {
                    *truth = other == letter;
                }
                for (position, word) in words.iter_mut().enumerate() {
                    let truths = &truths[position * BITS..][..64];
                    *word = pack(core::array::from_fn(|bit| truths[bit].into())) & (u64::MAX >> (64 - BITS));
                }
            },
        );
        Some(())
    }
}
