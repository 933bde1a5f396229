//! The user's values on their way to `i64` and back. Any type that does not suit compiles, and declines.

use super::join::EXTENDED;
use super::span::Span;
use crate::arithmetic::{Modular, Unwatched, Whole};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Integer, Primitive};
use core::ops::{Range, RangeInclusive};

/// A table's residues as `i64`.
pub fn residues<T: Int>(arithmetic: Modular<T>) -> Outcome<Modular<i64>> {
    Modular::new(arithmetic.largest.convert::<i64>().and_then(|largest| largest.checked_add(1)).unwrap_or(0))
}

#[inline(always)]
pub fn finite(value: i64) -> Outcome<i64> {
    EXTENDED.ensure(!value.is_reserved()).map(|()| value)
}

/// One of so many `addends` of a sum that plain Rust raises to a `power`, perhaps after a `cast` to 64 bits or more, signed or
/// not. Declines unless that is exact with any other such addends.
#[inline(always)]
pub fn narrow<E: Int>(operand: E, addends: usize, power: u32, cast: Option<bool>) -> Outcome<E> {
    let bits = (if cast.is_some() || E::BITS > 64 { 63 } else { E::BITS - 1 }) / power;
    let fits = operand.convert::<i64>().is_some_and(|value| value.unsigned_abs() < (1 << bits) / addends as u64);
    EXTENDED.ensure(fits && !(E::SIGNED && cast == Some(false))).map(|()| operand)
}

/// The range of a `for`.
pub struct Items<'r, R>(pub &'r R);

pub trait Ends {
    type Item;
    const IS_INCLUSIVE: bool;
    fn ends(&self) -> [&Self::Item; 2];
}

impl<K> Ends for Range<K> {
    type Item = K;
    const IS_INCLUSIVE: bool = false;
    #[inline(always)]
    fn ends(&self) -> [&K; 2] {
        [&self.start, &self.end]
    }
}

impl<K> Ends for RangeInclusive<K> {
    type Item = K;
    const IS_INCLUSIVE: bool = true;
    #[inline(always)]
    fn ends(&self) -> [&K; 2] {
        [self.start(), self.end()]
    }
}

impl<K: Int, R: Ends<Item = K>> Items<'_, R> {
    #[inline(always)]
    pub fn span(self, is_reversed: bool) -> Outcome<Span> {
        let [start, end] = self.0.ends();
        let (start, end) = start.convert().zip(end.convert()).ok_or(Stop::Declined)?;
        Span::new(start, end, R::IS_INCLUSIVE, is_reversed)
    }

    #[inline(always)]
    pub fn item(self, item: i64) -> Outcome<K> {
        Ok(K::truncate(item.into()))
    }
}

/// One side of a comparison.
pub struct Key<'k, T: ?Sized>(pub &'k T);

pub trait Ranked {
    /// A number that is ordered as the values of its type are.
    fn rank(&self) -> Option<i64>;
}

macro_rules! ranked {
    ($($($type:ty),* => |$key:ident| $rank:expr;)*) => {$($(
        impl Ranked for $type {
            #[inline(always)]
            fn rank(&self) -> Option<i64> {
                let $key = *self;
                $rank
            }
        }
    )*)*};
}

ranked! {
    u8, u16, u32, u128, i8, i16, i32, i64, i128, isize => |key| key.int().convert();
    u64, usize => |key| key.convert::<u64>().map(|key| key.cast_signed() ^ i64::MIN);
    char => |key| Some(u32::from(key).into());
    f32 => |key| f64::from(key).rank();
    f64 => |key| (!key.is_nan()).then(|| key.abs().to_bits().cast_signed() * if key < 0.0 { -1 } else { 1 });
}

impl<T: Ranked> Ranked for &T {
    #[inline(always)]
    fn rank(&self) -> Option<i64> {
        T::rank(self)
    }
}

impl<T: Ranked> Key<'_, T> {
    #[inline(always)]
    pub fn rank(self) -> Outcome<i64> {
        self.0.rank().ok_or(Stop::Declined)
    }
}

/// The arithmetic of a table.
pub struct Cells<A>(pub A);

impl<A: Whole> Cells<A> {
    #[inline(always)]
    pub fn cell(self, total: i64, may_be_infinite: bool) -> Outcome<A::Value> {
        self.0.admit(total, may_be_infinite)
    }
}

impl<T: Primitive, const INFINITE: bool> Cells<Unwatched<T, INFINITE>> {
    #[inline(always)]
    pub fn cell(self, total: i64, may_be_infinite: bool) -> Outcome<T> {
        if T::IS_INTEGER { self.0.admit(total, may_be_infinite) } else { Err(Stop::Declined) }
    }
}

pub trait Unsuited: Sized {
    type Item;

    fn span(self, _is_reversed: bool) -> Outcome<Span> {
        Err(Stop::Declined)
    }

    fn item(self, _item: i64) -> Outcome<Self::Item> {
        Err(Stop::Declined)
    }

    fn rank(self) -> Outcome<i64> {
        Err(Stop::Declined)
    }

    fn cell<V>(self, _total: i64, _may_be_infinite: bool) -> Outcome<V> {
        Err(Stop::Declined)
    }
}

impl<R: Ends> Unsuited for Items<'_, R> {
    type Item = R::Item;
}

impl<T: ?Sized> Unsuited for Key<'_, T> {
    type Item = ();
}

impl<A> Unsuited for Cells<A> {
    type Item = ();
}
