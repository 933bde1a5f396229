//! The owned copy of a table that `t.table()` gives.

use crate::fault::{Outcome, cell_name};
use crate::number::{Integer, exact};
use crate::storage::{Bounds, Domain, Layout};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Debug, Display};
use core::ops::{Index, Range};

/// Every cell in range of a table with `N` dimensions.
///
/// It is indexed with an array of any integer type, as in `table[[i, j]]`; a `bool` index is 0 or 1, and a
/// listed one its position. Its `Display` draws the last two dimensions as a grid, and passes a precision such as
/// `{:.2}` on to the cells.
#[derive(Clone)]
pub struct Table<T, const N: usize> {
    layout: Layout<N>,
    /// The range of the first index, which a layout without cells does not know.
    rows: Bounds,
    cells: Vec<T>,
    infinity_name: fn(&T) -> Option<&'static str>,
}

impl<T, const N: usize> Table<T, N> {
    pub(super) fn new(
        domain: &Domain<N>,
        layout: Layout<N>,
        cells: Vec<T>,
        infinity_name: fn(&T) -> Option<&'static str>,
    ) -> Outcome<Self> {
        for hull in (0..N).map(|dimension| layout.hull(dimension)).filter(|hull| hull.len > 0) {
            Bounds::new::<i64>(hull.first, hull.at(hull.len - 1), true)?;
        }
        Ok(Self { layout, rows: domain.even[0].unwrap_or(Bounds::EMPTY), cells, infinity_name })
    }

    /// How many cells there are.
    #[must_use]
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Whether there is no cell.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The cells, in declared index order.
    #[must_use]
    pub fn values(&self) -> &[T] {
        &self.cells
    }

    /// The cells, in declared index order, without a copy.
    #[must_use]
    pub fn into_values(self) -> Vec<T> {
        self.cells
    }

    /// The cell at `index`, whose parts have any one integer type, or `None` if that is out of range.
    pub fn get<I: Integer>(&self, index: [I; N]) -> Option<&T> {
        let mut coordinates = [0; N];
        for (coordinate, index) in coordinates.iter_mut().zip(index) {
            *coordinate = exact(index).ok()?;
        }
        self.cells.get(self.layout.find(coordinates)?)
    }

    /// Every cell as `([i64; N], &T)`: its index and its value, in declared index order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = ([i64; N], &T)> + ExactSizeIterator {
        self.into_iter()
    }

    fn entry(&self, slot: usize) -> ([i64; N], &T) {
        (self.layout.coordinates(self.layout.form(), slot).map(|coordinate| coordinate as i64), &self.cells[slot])
    }
}

impl<T> Table<T, 2> {
    /// The cells whose first index is `index`, which has any integer type.
    ///
    /// # Panics
    ///
    /// If that is outside the first range.
    #[track_caller]
    pub fn row<I: Integer>(&self, index: I) -> &[T] {
        let index = exact(index).unwrap_or(i128::MAX);
        assert!(self.rows.contains(index), "row {index} is outside the table's ranges");
        &self.cells[self.layout.slots_under(self.layout.form(), index)]
    }
}

/// The iterator over a [`Table`]. Users cannot name it.
pub struct Iter<'t, T, const N: usize> {
    table: &'t Table<T, N>,
    slots: Range<usize>,
}

impl<'t, T, const N: usize> IntoIterator for &'t Table<T, N> {
    type Item = ([i64; N], &'t T);
    type IntoIter = Iter<'t, T, N>;

    fn into_iter(self) -> Self::IntoIter {
        Iter { table: self, slots: 0..self.len() }
    }
}

impl<'t, T, const N: usize> Iterator for Iter<'t, T, N> {
    type Item = ([i64; N], &'t T);

    fn next(&mut self) -> Option<Self::Item> {
        self.slots.next().map(|slot| self.table.entry(slot))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.slots.size_hint()
    }
}

impl<T, const N: usize> DoubleEndedIterator for Iter<'_, T, N> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.slots.next_back().map(|slot| self.table.entry(slot))
    }
}

impl<T, const N: usize> ExactSizeIterator for Iter<'_, T, N> {}

impl<T, I: Integer, const N: usize> Index<[I; N]> for Table<T, N> {
    type Output = T;

    #[track_caller]
    fn index(&self, index: [I; N]) -> &T {
        match self.get(index.each_ref()) {
            Some(cell) => cell,
            None => panic!("{:?} is outside the table's ranges", index.map(|index| exact(index).unwrap_or(i128::MAX))),
        }
    }
}

impl<T: PartialEq, const N: usize> PartialEq for Table<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: Eq, const N: usize> Eq for Table<T, N> {}

impl<T: Debug, const N: usize> Debug for Table<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<T: Display, const N: usize> Display for Table<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let draw = |cell: &T| match ((self.infinity_name)(cell), f.precision()) {
            (Some(name), _) => name.into(),
            (None, Some(precision)) => format!("{cell:.precision$}"),
            (None, None) => cell.to_string(),
        };
        let texts: Vec<String> = self.cells.iter().map(draw).collect();
        let width = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
        let (slice, row) = (N.saturating_sub(2), N - 1);
        let mut previous: Option<[i64; N]> = None;
        for ((index, _), text) in self.iter().zip(&texts) {
            let starts = |prefix: usize| previous.is_none_or(|previous| previous[..prefix] != index[..prefix]);
            if starts(row) && previous.is_some() {
                f.write_str(if starts(slice) { "\n\n" } else { "\n" })?;
            }
            if slice > 0 && starts(slice) {
                let subscripts: Vec<&dyn Debug> = index[..slice].iter().map(|index| index as &dyn Debug).collect();
                writeln!(f, "{}", cell_name("", &subscripts))?;
            }
            let indent = self.layout.hull(row).position(index[row].into()).unwrap_or(0) * (width + 1);
            for _ in 0..if starts(row) { indent } else { 1 } {
                f.write_str(" ")?;
            }
            write!(f, "{text:>width$}")?;
            previous = Some(index);
        }
        Ok(())
    }
}
