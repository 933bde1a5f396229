//! IEEE floats, in the written order.

use super::reducers::Extreme;
use super::{Arithmetic, Numeric, primitive_slots};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Integer, Real};
use core::marker::PhantomData;
use core::ops::Shl;

/// The arithmetic of a table of floats. With `INFINITE`, an empty `min` or `max` is an infinity. Integers enter it as
/// by `as`, unless they are `KEPT` for an operand that is no primitive.
#[derive(Clone, Copy)]
pub struct Float<T, const INFINITE: bool, const KEPT: bool = false>(pub(crate) PhantomData<T>);

impl<T: Real, const INFINITE: bool> Float<T, INFINITE> {
    #[inline(always)]
    pub fn literal(self, value: i128) -> Outcome<T> {
        Ok(T::cast(value))
    }

    #[inline(always)]
    pub fn shifted<K: Integer>(self, value: i128, by: K) -> Outcome<T> {
        // Beyond this, any product is 0 or infinite.
        const MOST: u128 = 1 << 10;
        let by = by.int().convert::<u128>().ok_or(Stop::Overflow)?.min(MOST);
        let powers = (0..by / 63).map(|_| 1_u64 << 63).chain([1 << (by % 63)]);
        Ok(powers.fold(T::cast(value), |product, power| product * T::cast(power)))
    }
}

impl<T, const INFINITE: bool> Float<T, INFINITE, true> {
    #[inline(always)]
    pub fn literal<L>(self, value: L) -> Outcome<L> {
        Ok(value)
    }

    #[inline(always)]
    pub fn shifted<L: Shl<K, Output = L>, K>(self, value: L, by: K) -> Outcome<L> {
        Ok(value << by)
    }
}

impl<T: Real, const INFINITE: bool, const KEPT: bool> Float<T, INFINITE, KEPT> {
    #[inline(always)]
    pub fn keeping_integers(self) -> Float<T, INFINITE, true> {
        Float(PhantomData)
    }

    #[inline(always)]
    pub fn negative_infinity(self) -> T {
        T::LEAST
    }

    #[inline(always)]
    pub fn least(self) -> Extreme<T, true> {
        Extreme::new(INFINITE.then_some(T::GREATEST))
    }

    #[inline(always)]
    pub fn greatest(self) -> Extreme<T, false> {
        Extreme::new(INFINITE.then_some(T::LEAST))
    }
}

impl<T: Real, const INFINITE: bool> Arithmetic for Float<T, INFINITE> {
    primitive_slots!();
}

macro_rules! operators {
    ($($name:ident $operator:tt),*) => {$(
        #[inline(always)]
        fn $name(self, a: T, b: T) -> Outcome<T> {
            Ok(a $operator b)
        }
    )*};
}

impl<T: Real, const INFINITE: bool, const KEPT: bool> Numeric for Float<T, INFINITE, KEPT> {
    type Value = T;

    operators!(plus +, minus -, times *, over /, modulo %);

    #[inline(always)]
    fn negated(self, a: T) -> Outcome<T> {
        Ok(-a)
    }
}
