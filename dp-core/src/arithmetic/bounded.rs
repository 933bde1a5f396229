//! Holds a cell against its table's bound. One above an `UPPER` bound is `INF`, and one below any other `-INF`.

mod quick;

pub use quick::BestFloat;

use super::generic::Joins;
use super::{Checked, Float, Unwatched};
use crate::fault::{Outcome, Stop};
use crate::number::{Enters, Int, Integer, Number, Primitive, Real, select};

/// The value of a dead cell.
#[inline(always)]
pub(crate) fn dead<const UPPER: bool, T: Primitive>() -> T {
    if const { UPPER } { T::GREATEST } else { T::LEAST }
}

/// Whether `value` lies beyond `limit`, whatever their types.
#[inline(always)]
pub(crate) fn passes<const UPPER: bool, T: Int, L: Int>(value: T, limit: L) -> bool {
    match limit.convert::<T>() {
        Some(limit) if UPPER => value > limit,
        Some(limit) => value < limit,
        None => (limit < L::ZERO) == UPPER && !value.is_reserved(),
    }
}

impl<T: Int> Checked<T, true> {
    #[inline(always)]
    pub fn bounded<const UPPER: bool, L: Integer>(self, cell: T, limit: &L, _is_tested: bool) -> Outcome<T> {
        Ok(select(passes::<UPPER, _, _>(cell, limit.int()), dead::<UPPER, T>(), cell))
    }
}

impl<T: Real> Float<T, true> {
    /// Unless the cell `is_tested` for dead reads, a NaN may come from a term that does not count.
    #[inline(always)]
    pub fn bounded<const UPPER: bool, L: Enters<T>>(self, cell: T, limit: &L, is_tested: bool) -> Outcome<T> {
        let limit = limit.entered(false);
        let (low, high) = if const { UPPER } { (cell, limit) } else { (limit, cell) };
        match () {
            () if low <= high => Ok(cell),
            () if low > high => Ok(dead::<UPPER, T>()),
            () if !is_tested => Err(Stop::Declined),
            () => limit.partial_cmp(&limit).map(|_| cell).ok_or(Stop::BadBound),
        }
    }
}

impl<T: Primitive> Unwatched<T, true> {
    #[inline(always)]
    pub fn bounded<const UPPER: bool, How>(
        self,
        cell: T,
        limit: &(impl Joins<T, How> + Number),
        is_tested: bool,
    ) -> Outcome<T> {
        if const { T::IS_INTEGER } {
            let limit = limit.primitive().if_integer();
            return Ok(select(passes::<UPPER, _, _>(cell.if_integer(), limit), dead::<UPPER, T>(), cell));
        }
        self.floats
            .bounded::<UPPER, _>(cell.if_float(), &limit.joined(self, false)?.if_float(), is_tested)
            .map(T::of_float)
    }
}
