//! A stencil's tables, as the wavefront sees them whatever their cell type.

use super::proof::Span;
use super::stream::{Segment, convert_into};
use crate::arithmetic::Arithmetic;
use crate::arithmetic::checked::Checked;
use crate::arithmetic::float::Float;
use crate::arithmetic::modular::Modular;
use crate::arithmetic::plain::Plain;
use crate::number::{Int, Real};
use crate::simd::lane::{CellScalar, Lane, Lanes, with_lanes};
use crate::storage::store::Store;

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

    fn load(_slots: &[Self::Slot], _lanes: Lanes, _infinity: i8) {}
    fn store(_slots: &mut [Self::Slot], _lanes: Lanes, _infinity: i8, _reversed: bool) {}
    /// Folds the cell in the first lane into the least of `store`, or into its greatest.
    fn fold<const FROM_ZERO: u8, const ROLLED: u8>(
        _store: &mut Store<Self, 2, FROM_ZERO, 0, ROLLED>,
        _least: bool,
        _lanes: Lanes,
        _infinity: i8,
    ) {
    }
}

macro_rules! primitive_lanes {
    () => {
        fn load(slots: &[T], mut lanes: Lanes, infinity: i8) {
            convert_into(slots, &mut lanes, 0, infinity);
        }

        fn store(slots: &mut [T], lanes: Lanes, infinity: i8, reversed: bool) {
            with_lanes!(lanes => store(slots, lanes, infinity, reversed));
        }

        fn fold<const FROM_ZERO: u8, const ROLLED: u8>(
            store: &mut Store<Self, 2, FROM_ZERO, 0, ROLLED>,
            least: bool,
            lanes: Lanes,
            infinity: i8,
        ) {
            let cell = with_lanes!(lanes => T::from_lane(lanes[0], infinity));
            if least { store.fold::<true>(cell) } else { store.fold::<false>(cell) }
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
    const FAMILY: Family = if size_of::<T>() == 4 { Family::F32 } else { Family::F64 };

    primitive_lanes!();
}

impl<T: Clone> Laned for Plain<T> {}

/// The rows of a group's tables: the list `(first, (second, ()))`.
pub trait Sheets {
    fn load(&self, table: usize, cells: Segment, lanes: Lanes, infinity: i8);
    /// If `reversed`, the lanes are in falling order, and are left in rising order.
    fn store(&mut self, table: usize, cells: Segment, lanes: Lanes, infinity: i8, reversed: bool);
    fn fold(&mut self, table: usize, least: bool, lanes: Lanes, infinity: i8);
}

impl Sheets for () {
    fn load(&self, _: usize, _: Segment, _: Lanes, _: i8) {}
    fn store(&mut self, _: usize, _: Segment, _: Lanes, _: i8, _: bool) {}
    fn fold(&mut self, _: usize, _: bool, _: Lanes, _: i8) {}
}

impl<A: Laned, Rest: Sheets, const FROM_ZERO: u8, const ROLLED: u8> Sheets
    for (Store<A, 2, FROM_ZERO, 0, ROLLED>, Rest)
{
    fn load(&self, table: usize, cells: Segment, lanes: Lanes, infinity: i8) {
        if table > 0 {
            self.1.load(table - 1, cells, lanes, infinity);
        } else if let Some(slot) = self.0.slot([cells.row, cells.first_column]) {
            A::load(&self.0.cells[slot..][..cells.len], lanes, infinity);
        }
    }

    fn store(&mut self, table: usize, cells: Segment, lanes: Lanes, infinity: i8, reversed: bool) {
        if table > 0 {
            self.1.store(table - 1, cells, lanes, infinity, reversed);
        } else if let Some(slot) = self.0.slot([cells.row, cells.first_column]) {
            A::store(&mut self.0.cells[slot..][..cells.len], lanes, infinity, reversed);
        }
    }

    fn fold(&mut self, table: usize, least: bool, lanes: Lanes, infinity: i8) {
        if table > 0 {
            self.1.fold(table - 1, least, lanes, infinity)
        } else {
            A::fold(&mut self.0, least, lanes, infinity)
        }
    }
}
