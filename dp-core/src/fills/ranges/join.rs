//! How terms come to a total.

use crate::arithmetic::{Checked, Numeric, Whole};
use crate::fault::Outcome;

pub const FINITE: Checked<i64, false> = Checked::NEW;
pub const EXTENDED: Checked<i64, true> = Checked::NEW;

/// What decides among equal values: nothing in a fill, and the earlier round for a path.
pub trait Tie: Copy + Ord + Default {
    const IS_FOR_PATH: bool;
    fn of(round: i64) -> Self;
}

impl Tie for () {
    const IS_FOR_PATH: bool = false;
    #[inline(always)]
    fn of(_: i64) {}
}

impl Tie for i64 {
    const IS_FOR_PATH: bool = true;
    #[inline(always)]
    fn of(round: i64) -> Self {
        round
    }
}

/// How two totals become one.
pub trait Join: Copy {
    /// The total of no terms.
    const NOTHING: i64;
    const SELECTS: bool;
    fn join<T: Tie>(self, a: (i64, T), b: (i64, T)) -> Outcome<(i64, T)>;

    /// Takes a part out of a total again, where that can always be done.
    #[inline(always)]
    fn without(self, _total: i64, _part: i64) -> Option<i64> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Least;

impl Join for Least {
    const NOTHING: i64 = i64::MAX;
    const SELECTS: bool = true;
    #[inline(always)]
    fn join<T: Tie>(self, a: (i64, T), b: (i64, T)) -> Outcome<(i64, T)> {
        Ok(if T::IS_FOR_PATH { a.min(b) } else { (a.0.min(b.0), a.1) })
    }
}

#[derive(Clone, Copy)]
pub struct Added<A, const INFINITE: bool>(pub A);

impl<A: Whole + Numeric<Value = i64>, const INFINITE: bool> Join for Added<A, INFINITE> {
    const NOTHING: i64 = 0;
    const SELECTS: bool = false;
    #[inline(always)]
    fn join<T: Tie>(self, a: (i64, T), b: (i64, T)) -> Outcome<(i64, T)> {
        Ok((self.0.plus(a.0, b.0)?, a.1))
    }

    #[inline(always)]
    fn without(self, total: i64, part: i64) -> Option<i64> {
        self.0.minus(total, part).ok().filter(|_| !INFINITE)
    }
}
