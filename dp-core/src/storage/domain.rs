//! Which cells a dense table has. A cell's *coordinates* are its indices as whole numbers, a `bool` as 0 or 1.

use crate::fault::{Outcome, Stop, text};
use crate::number::{Int, Limits};
use crate::storage::call::Call;
use alloc::string::String;
use core::fmt::Write;
use core::hash::Hash;

/// The type of a dense dimension's index.
#[diagnostic::on_unimplemented(
    message = "a dimension with a range needs an integer index, not `{Self}`",
    note = "leave the range out to use `{Self}` as a hashed key"
)]
pub trait Coordinate: Copy + Hash + Eq {
    const LIMITS: Limits;
    fn at(coordinate: i128) -> Self;
    fn coordinate(self) -> i128;
}

#[diagnostic::do_not_recommend]
impl<I: Int + Hash> Coordinate for I {
    const LIMITS: Limits = I::LIMITS;

    #[inline(always)]
    fn at(coordinate: i128) -> I {
        I::truncate(coordinate)
    }

    #[inline(always)]
    fn coordinate(self) -> i128 {
        self.extend()
    }
}

impl Coordinate for bool {
    const LIMITS: Limits = Limits { least: 0, greatest: 1 };

    #[inline(always)]
    fn at(coordinate: i128) -> bool {
        coordinate != 0
    }

    #[inline(always)]
    fn coordinate(self) -> i128 {
        i128::from(self)
    }
}

/// The indices of a dense table's cell, as a tuple.
pub trait DenseKey<const N: usize>: Copy + Hash + Eq {
    fn at(coordinates: [i128; N]) -> Self;
    fn coordinates(self) -> [i128; N];
}

macro_rules! dense_keys {
    ($($len:literal: $($index:ident $position:tt)*;)*) => {$(
        impl<$($index: Coordinate),*> DenseKey<$len> for ($($index,)*) {
            #[inline(always)]
            fn at(coordinates: [i128; $len]) -> Self {
                ($($index::at(coordinates[$position]),)*)
            }

            #[inline(always)]
            fn coordinates(self) -> [i128; $len] {
                [$(self.$position.coordinate()),*]
            }
        }
    )*};
}

dense_keys! {
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
    7: A 0 B 1 C 2 D 3 E 4 F 5 G 6;
    8: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7;
}

/// A dimension's range: `first..=last`.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub first: i128,
    pub last: i128,
}

impl Bounds {
    pub const BOOL: Self = Self { first: 0, last: 1 };
    pub const EMPTY: Self = Self { first: 0, last: -1 };

    /// The range up to `end`, for an index of type `I`.
    #[inline(always)]
    pub const fn new<I: Coordinate>(first: i128, end: i128, inclusive: bool) -> Outcome<Self> {
        if end < first || (end == first && !inclusive) {
            return Ok(Self::EMPTY);
        }
        let last = if inclusive { end } else { end - 1 };
        let fits = first >= I::LIMITS.least && (last < 0 || last as u128 <= I::LIMITS.greatest);
        if fits { Ok(Self { first, last }) } else { Err(Stop::IndexOverflow) }
    }

    #[inline(always)]
    pub const fn contains(self, coordinate: i128) -> bool {
        self.first <= coordinate && coordinate <= self.last
    }

    /// How many indices there are, if a `usize` can count them.
    #[inline(always)]
    pub const fn count(self) -> Option<usize> {
        match self.last.abs_diff(self.first) {
            _ if self.last < self.first => Some(0),
            distance if distance < usize::MAX as u128 => Some(distance as usize + 1),
            _ => None,
        }
    }

    /// The shortest range that holds both.
    #[inline]
    pub const fn union(self, other: Self) -> Self {
        if self.last < self.first || other.last < other.first {
            return if self.last < self.first { other } else { self };
        }
        let first = if self.first < other.first { self.first } else { other.first };
        Self { first, last: if self.last > other.last { self.last } else { other.last } }
    }
}

/// The range of a dimension that uses earlier indices, given its position and their coordinates.
pub type JaggedBounds<'a, const N: usize> = &'a dyn Fn(usize, [i128; N]) -> Outcome<Bounds>;

/// A dense table's name and ranges.
#[derive(Clone, Copy)]
pub struct Domain<'a, const N: usize> {
    pub label: &'static Label,
    /// `None` for a dimension that uses earlier indices.
    pub even: [Option<Bounds>; N],
    pub jagged: JaggedBounds<'a, N>,
}

impl<const N: usize> Domain<'_, N> {
    #[inline(always)]
    pub fn contains(&self, coordinates: [i128; N]) -> Outcome<bool> {
        for dimension in 0..N {
            let bounds = match self.even[dimension] {
                Some(bounds) => bounds,
                // A copy made here keeps the coordinates out of memory on the other path.
                None => (self.jagged)(dimension, core::array::from_fn(|axis| coordinates[axis]))?,
            };
            if !bounds.contains(coordinates[dimension]) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The indices of the cell at a position under a first index, where only the second dimension may be jagged.
    #[inline]
    pub fn in_plane<K: DenseKey<N>>(&self, place: Option<(i128, usize)>) -> Outcome<Option<K>> {
        let Some((plane, mut position)) = place else { return Ok(None) };
        let mut coordinates = [plane; N];
        for dimension in (1..N).rev() {
            let bounds = self.even[dimension].map_or_else(|| (self.jagged)(dimension, coordinates), Ok)?;
            let len = bounds.count().unwrap_or(usize::MAX);
            (coordinates[dimension], position) = (bounds.first + (position % len) as i128, position / len);
        }
        Ok(Some(K::at(coordinates)))
    }

    /// The cell's indices, if it is in range.
    #[inline(always)]
    pub fn key<K: DenseKey<N>>(&self, coordinates: [i128; N]) -> Outcome<Option<K>> {
        Ok(self.contains(coordinates)?.then(|| K::at(coordinates)))
    }
}

/// How messages name a cell.
pub struct Label {
    pub name: &'static str,
    /// For each dimension as it is declared, which coordinate it has, and the names of its indices if they are no numbers.
    pub subscripts: &'static [(usize, &'static [&'static str])],
}

impl Label {
    pub(crate) fn of(&self, coordinates: &[i128]) -> String {
        text(|text| {
            text.write_str(self.name)?;
            self.subscripts.iter().try_for_each(|&(position, names)| match names {
                [_, ..] => write!(text, "[{}]", index_name(names, coordinates[position])),
                [] => write!(text, "[{}]", coordinates[position]),
            })
        })
    }
}

/// The name of a `bool` or a listed index.
pub const fn index_name(names: &[&'static str], coordinate: i128) -> &'static str {
    if (coordinate as u128) < names.len() as u128 { names[coordinate as usize] } else { "an unlisted value" }
}

/// Stops a read that no sentinel matches.
#[cold]
pub fn out_of_range<const N: usize>(call: &Call, label: &Label, coordinates: [i128; N]) -> Stop {
    call.stop_at(Stop::OutOfRange, label.of(&coordinates))
}
