//! A stencil's tables, as the wavefront sees them whatever their cell type.

use super::proof::Span;
use super::stream::{CellRange, convert_into};
use crate::arithmetic::{Arithmetic, Checked, Float, Modular, Plain, Unwatched};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Primitive, Real};
use crate::simd::{CellScalar, Lane, Lanes, Scalar, with_lanes};
use crate::storage::{Folded, Place, Run, Store};
use core::cell::RefCell;

/// The lanes that a cell type can use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// The narrowest integers that prove to be enough, from 16 bits up to 64 if `wide` and else to 32.
    Integers {
        wide: bool,
    },
    F32,
    F64,
    None,
}

impl Family {
    const fn floats<T>() -> Self {
        if size_of::<T>() == 4 { Self::F32 } else { Self::F64 }
    }
}

/// What the values of an integer table must keep to.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The finite cells.
    pub cells: Span,
    /// The intermediate results, which may be exact where the cell type would overflow, but never reserved.
    pub intermediates: Span,
    pub modulus: Option<i128>,
}

impl Limits {
    const NONE: Self = Self { cells: Span::ANY, intermediates: Span::ANY, modulus: None };
}

/// An arithmetic whose cells may enter lanes.
pub trait Laned: Arithmetic {
    const FAMILY: Family = Family::None;

    fn limits(self) -> Limits {
        Limits::NONE
    }

    fn lane<L: Lane>(_cell: Self::Cell, _infinity: i8) -> L {
        L::LEAST
    }

    fn cell<L: Lane>(_lane: L, _infinity: i8) -> Outcome<Self::Cell> {
        Err(Stop::Declined)
    }

    fn load(_slots: &[Self::Slot], _lanes: Lanes, _infinity: i8) {}
    fn store(_slots: &mut [Self::Slot], _lanes: Lanes, _infinity: i8, _reversed: bool) {}
    fn fold(
        _folded: &mut Folded<Self>,
        _least: bool,
        _down: bool,
        _place: Option<Place>,
        _lanes: Lanes,
        _infinity: i8,
    ) {
    }
}

macro_rules! primitive_lanes {
    () => {
        #[inline(always)]
        fn lane<L: Lane>(cell: T, infinity: i8) -> L {
            if infinity == 0 { cell.to_lane() } else { cell.to_lane_or_infinity(infinity) }
        }

        #[inline(always)]
        fn cell<L: Lane>(lane: L, infinity: i8) -> Outcome<T> {
            Ok(T::from_lane(lane, infinity))
        }

        fn load(slots: &[T], mut lanes: Lanes, infinity: i8) {
            convert_into(slots, &mut lanes, 0, infinity);
        }

        fn store(slots: &mut [T], lanes: Lanes, infinity: i8, reversed: bool) {
            with_lanes!(lanes => store(slots, lanes, infinity, reversed));
        }

        fn fold(folded: &mut Folded<Self>, least: bool, down: bool, place: Option<Place>, lanes: Lanes, infinity: i8) {
            let cell = [with_lanes!(lanes => T::from_lane(lanes[0], infinity))];
            match (place, least) {
                (Some(place), true) => folded.take_in_at::<true>(&cell, place),
                (Some(place), false) => folded.take_in_at::<false>(&cell, place),
                (None, true) => _ = folded.take_in::<true>(&cell, down),
                (None, false) => _ = folded.take_in::<false>(&cell, down),
            }
        }
    };
}

fn store<T: CellScalar, L: Lane>(slots: &mut [T], lanes: &mut [L], infinity: i8, reversed: bool) {
    if reversed {
        lanes.reverse();
    }
    let pairs = slots.iter_mut().zip(&*lanes);
    if infinity == 0 {
        pairs.for_each(|(slot, &lane)| *slot = T::from_lane(lane, 0));
    } else {
        pairs.for_each(|(slot, &lane)| *slot = T::from_lane(lane, infinity));
    }
}

impl<T: Int, const INFINITE: bool> Laned for Checked<T, INFINITE> {
    const FAMILY: Family = Family::Integers { wide: T::BITS > 32 };

    fn limits(self) -> Limits {
        let greatest = T::GREATEST.convert().unwrap_or(i128::MAX) - i128::from(INFINITE);
        let cells = Span { least: T::LEAST.extend() + i128::from(INFINITE && T::SIGNED), greatest };
        let unreserved = Span { least: if T::SIGNED { cells.least } else { i128::MIN }, greatest };
        Limits { cells, intermediates: if INFINITE { unreserved } else { Span::ANY }, modulus: None }
    }

    primitive_lanes!();
}

impl<T: Int> Laned for Modular<T> {
    const FAMILY: Family = Family::Integers { wide: T::BITS >= 32 };

    fn limits(self) -> Limits {
        Limits { modulus: Some(self.largest.convert().unwrap_or(i128::MAX).saturating_add(1)), ..Limits::NONE }
    }

    primitive_lanes!();
}

impl<T: Real + CellScalar, const INFINITE: bool> Laned for Float<T, INFINITE> {
    const FAMILY: Family = Family::floats::<T>();

    primitive_lanes!();
}

impl<T: Primitive + CellScalar, const INFINITE: bool> Laned for Unwatched<T, INFINITE> {
    const FAMILY: Family =
        if T::IS_INTEGER { Checked::<T::IfInteger, INFINITE>::FAMILY } else { Family::floats::<T>() };

    fn limits(self) -> Limits {
        if T::IS_INTEGER { self.integers.limits() } else { Limits::NONE }
    }

    primitive_lanes!();
}

impl<T: Clone> Laned for Plain<T> {}

/// A store whose cells may enter lanes.
pub trait Table {
    fn load(&self, cells: CellRange, lanes: Lanes, infinity: i8);
    /// If `reversed`, the lanes are in falling order, and are left in rising order.
    fn store(&mut self, cells: CellRange, lanes: Lanes, infinity: i8, reversed: bool);
    /// Folds the cell in the first lane into the table's least, or into its greatest.
    fn fold(&mut self, least: bool, lanes: Lanes, infinity: i8, coordinates: Option<[i128; 2]>);
    /// Puts the cell in the first lane into the column that the table keeps, if it keeps one.
    fn save(&mut self, row: i128, lanes: Lanes, infinity: i8);
    fn columns(&self, row: i128) -> Run;
}

impl<A: Laned, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8> Table
    for Store<A, 2, FROM_ZERO, JAGGED, ROLLED>
{
    fn load(&self, cells: CellRange, lanes: Lanes, infinity: i8) {
        if let Some(slot) = self.slot([cells.row, cells.first_column]) {
            A::load(&self.cells[slot..][..cells.len], lanes, infinity);
        }
    }

    fn store(&mut self, cells: CellRange, lanes: Lanes, infinity: i8, reversed: bool) {
        if let Some(slot) = self.slot([cells.row, cells.first_column]) {
            A::store(&mut self.cells[slot..][..cells.len], lanes, infinity, reversed);
        }
    }

    fn fold(&mut self, least: bool, lanes: Lanes, infinity: i8, coordinates: Option<[i128; 2]>) {
        let place = coordinates.and_then(|[row, column]| Some((row, self.columns(row).position(column)?)));
        A::fold(&mut self.folded, least, self.window.is_some_and(|window| window.down), place, lanes, infinity);
    }

    fn save(&mut self, row: i128, lanes: Lanes, infinity: i8) {
        let position = self.layout.hull(0).position(row);
        if let Some(cell) = position.and_then(|position| self.column.cells.get_mut(position..=position)) {
            A::store(cell, lanes, infinity, false);
        }
    }

    fn columns(&self, row: i128) -> Run {
        self.layout.run(1, [row, 0])
    }
}

/// The stores of a group: the list `(first, (second, ()))`.
pub trait Tables {
    fn table(&mut self, _position: usize) -> &mut dyn Table {
        unreachable!("a kernel names a table of its own group")
    }
}

impl Tables for () {}

impl<First: Table, Rest: Tables> Tables for (First, Rest) {
    fn table(&mut self, position: usize) -> &mut dyn Table {
        if position == 0 { &mut self.0 } else { self.1.table(position - 1) }
    }
}

/// The stores, and the whole rules.
pub trait Edges {
    fn table(&mut self, position: usize) -> &mut dyn Table;
    /// Fills one cell of every table.
    fn fill(&mut self, coordinates: [i128; 2]) -> Outcome<()>;
}

impl<S: Tables, F: Fn(&mut S, [i128; 2]) -> Outcome<()> + ?Sized> Edges for (&mut S, &F) {
    fn table(&mut self, position: usize) -> &mut dyn Table {
        self.0.table(position)
    }

    fn fill(&mut self, coordinates: [i128; 2]) -> Outcome<()> {
        self.1(self.0, coordinates)
    }
}

pub type Turn<'a> = &'a mut dyn FnMut(&mut dyn Edges) -> Option<()>;

/// Lends the [`Edges`] to one wave at a time. Between two turns, another may overwrite any slot of a rolled table.
pub trait SharedEdges {
    fn with(&self, work: Turn) -> Option<()>;
}

impl SharedEdges for RefCell<&mut dyn Edges> {
    fn with(&self, work: Turn) -> Option<()> {
        work(*self.borrow_mut())
    }
}
