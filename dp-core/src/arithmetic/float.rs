//! IEEE floats, in the written order.

use super::reducers::Extreme;
use super::{Arithmetic, Numeric, primitive_slots};
use crate::fault::Outcome;
use crate::number::Real;
use core::marker::PhantomData;

/// The arithmetic of a table of floats. With `INFINITE`, an empty `min` or `max` is an infinity.
#[derive(Clone, Copy)]
pub struct Float<T, const INFINITE: bool>(pub(crate) PhantomData<T>);

impl<T: Real, const INFINITE: bool> Float<T, INFINITE> {
    #[inline(always)]
    pub fn literal(self, value: T) -> Outcome<T> {
        Ok(value)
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

impl<T: Real, const INFINITE: bool> Numeric for Float<T, INFINITE> {
    type Value = T;

    operators!(plus +, minus -, times *, over /, modulo %);

    #[inline(always)]
    fn negated(self, a: T) -> Outcome<T> {
        Ok(-a)
    }
}
