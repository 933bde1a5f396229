//! A cost that is a function of two letters, read as an equality. That takes two values in all, one of which it has just
//! where the letters are of one class, as they are when case is ignored.

use super::masks::{LETTERS, Test, letters};
use super::{Along, Rectangle};
use crate::fault::Outcome;
use crate::storage::Call;

/// The most distinct letters of the rows, and of the columns.
const MOST_KINDS: usize = 127;
/// Each pair of them must stand for this many cells on average.
const CELLS_PER_PAIR: usize = 4;

/// The cost in a cell.
pub type Cost<'a> = &'a dyn Fn([i128; 2]) -> Option<i128>;

pub(super) struct Classes {
    /// For each letter of the rows, and of the columns.
    of_letters: [[u8; LETTERS]; 2],
    /// A cell whose letters differ in class, and one whose letters agree.
    pub cells: [[i128; 2]; 2],
}

impl Classes {
    /// `test` is the equality of the letters themselves.
    pub fn find(call: &Call, interior: Rectangle, test: Test, cost: Cost) -> Option<Self> {
        let (letters, rows) = (letters(call, interior, test)?, interior.runs[0].len);
        // The kind of each letter, and where each kind first occurs. The last kind is that of no letter.
        let (mut kinds, mut firsts, mut counts) = ([[MOST_KINDS as u8; LETTERS]; 2], [[0; MOST_KINDS]; 2], [0; 2]);
        for (axis, letters) in [&letters[..rows], &letters[rows..]].into_iter().enumerate() {
            for (position, &letter) in letters.iter().enumerate() {
                let kind = kinds[axis].get_mut(letter as usize)?;
                if usize::from(*kind) == MOST_KINDS {
                    (*kind, *firsts[axis].get_mut(counts[axis])?) = (counts[axis] as u8, position);
                    counts[axis] += 1;
                }
            }
        }
        (counts[0] * counts[1] * CELLS_PER_PAIR <= rows.saturating_mul(letters.len() - rows)).then_some(())?;
        let cell = |row: usize, column: usize| [interior.coordinate(0, row), interior.coordinate(1, column)];
        // For each kind of row, the kinds of column with another cost than the first cell has.
        let (first, mut other, mut sets) = ((cost(cell(0, 0))?, cell(0, 0)), None, [0_u128; MOST_KINDS]);
        for (set, &row) in sets.iter_mut().zip(&firsts[0][..counts[0]]) {
            for (kind, &column) in firsts[1][..counts[1]].iter().enumerate() {
                let value = cost(cell(row, column))?;
                if value != first.0 {
                    (other.get_or_insert((value, cell(row, column))).0 == value).then_some(())?;
                    *set |= 1 << kind;
                }
            }
        }
        let other = other.unwrap_or(first).1;
        [((1 << counts[1]) - 1, [other, first.1]), (0, [first.1, other])].into_iter().find_map(|(flip, cells)| {
            let classes = partition(sets[..counts[0]].iter().map(|set| set ^ flip))?;
            Some(Self {
                of_letters: [0, 1].map(|axis| kinds[axis].map(|kind| classes[axis][usize::from(kind)])),
                cells,
            })
        })
    }

    /// The classes of the `letters` along `axis`.
    pub fn along(&self, axis: usize, letters: Along<i32>) -> impl Fn([i128; 2], &mut [i32]) -> Outcome<()> {
        move |first, values| {
            letters(first, values)?;
            values.iter_mut().for_each(|value| *value = self.of_letters[axis][usize::from(*value as u8)].into());
            Ok(())
        }
    }
}

/// The classes of the kinds of row and of column, if any two of the rows' `sets` are the same or share nothing.
fn partition(sets: impl Iterator<Item = u128>) -> Option<[[u8; MOST_KINDS + 1]; 2]> {
    let ([mut of_rows, mut of_columns], mut members, mut taken) = ([[u8::MAX; MOST_KINDS + 1]; 2], [0; MOST_KINDS], 0);
    for (class, set) in of_rows.iter_mut().zip(sets) {
        *class = set.trailing_zeros() as u8;
        if set != 0 && members[usize::from(*class)] != set {
            (set & taken == 0).then_some(())?;
            (members[usize::from(*class)], taken) = (set, taken | set);
            let mut rest = set;
            while rest != 0 {
                (of_columns[rest.trailing_zeros() as usize], rest) = (*class, rest & (rest - 1));
            }
        }
    }
    Some([of_rows, of_columns])
}
