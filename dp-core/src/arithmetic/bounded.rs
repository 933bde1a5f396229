//! Holds a cell against its table's bound. One above an `UPPER` bound is `INF`, and one below any other `-INF`.

use super::{Checked, Float};
use crate::fault::{Outcome, Stop};
use crate::number::{Holds, Int, Integer, Primitive, Real, select};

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
    pub fn bounded<const UPPER: bool, L: Holds<T>>(self, cell: T, limit: &L, is_tested: bool) -> Outcome<T> {
        let limit = limit.held();
        let (low, high) = if const { UPPER } { (cell, limit) } else { (limit, cell) };
        match () {
            () if low <= high => Ok(cell),
            () if low > high => Ok(dead::<UPPER, T>()),
            () if !is_tested => Err(Stop::Declined),
            () => limit.partial_cmp(&limit).map(|_| cell).ok_or(Stop::BadBound),
        }
    }
}
