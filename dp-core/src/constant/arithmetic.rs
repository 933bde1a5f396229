//! How a table computes, with the results of [`crate::arithmetic`]. Each cell type has methods of its own, so that an
//! alias finds them.

use super::scalar::Scalar;
use crate::arithmetic::bits::{OnBits, Operator};
use crate::fault::{Outcome, Stop};
use crate::number::Int;
use core::marker::PhantomData;

#[derive(Clone, Copy)]
pub struct Arithmetic<T> {
    bits: OnBits,
    cell: PhantomData<T>,
}

/// The arithmetic of subscripts, heads and bounds.
pub const INDEX: Arithmetic<i128> = Arithmetic::with(false, Stop::IndexOverflow);

/// The arithmetic of what a `mod` table computes before it reduces.
pub const UNREDUCED: Arithmetic<i128> = Arithmetic::new(true);

impl<T: Scalar> Arithmetic<T> {
    #[inline]
    pub const fn new(infinite: bool) -> Self {
        Self::with(infinite, Stop::Overflow)
    }

    #[inline]
    const fn with(infinite: bool, overflow: Stop) -> Self {
        let limits = if let Some(limits) = T::INTEGER { limits } else { i128::LIMITS };
        Self { bits: OnBits { limits, infinite, modulus: 0, overflow }, cell: PhantomData }
    }

    #[inline]
    pub const fn modular<M: Scalar + Int>(_modulus: M, bits: i128) -> Outcome<Self>
    where
        T: Int,
    {
        let mut modular = Self::new(false);
        modular.bits.modulus = bits as u128;
        if bits == 0 || (bits < 0 && M::SIGNED) {
            return Err(Stop::BadModulus);
        }
        if bits as u128 - 1 > modular.bits.limits.greatest { Err(Stop::ModulusOverflow) } else { Ok(modular) }
    }

    /// What `min` or `max` gives without a candidate.
    #[inline]
    pub const fn empty_extreme(self, least: bool) -> Outcome<T> {
        match (self.bits.infinite, least) {
            (true, true) => Ok(T::GREATEST),
            (true, false) if self.bits.limits.least < 0 => Ok(T::LEAST),
            _ => Err(Stop::NoCandidate),
        }
    }

    #[inline]
    pub const fn empty_product(self) -> T {
        if self.bits.modulus == 1 { T::ZERO } else { T::ONE }
    }
}

/// The `Outcome` of some bits, as one of `$type`.
macro_rules! typed {
    ($outcome:expr, $type:ty) => {
        match $outcome {
            Ok(bits) => Ok(bits as $type),
            Err(stop) => Err(stop),
        }
    };
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Arithmetic<$type> {
            #[inline(always)]
            pub const fn admit<E: Scalar + Int>(self, _: E, bits: i128, may_be_infinite: bool) -> Outcome<$type> {
                typed!(self.bits.admit(E::LIMITS, bits, may_be_infinite), $type)
            }

            #[inline(always)]
            pub const fn apply(self, operator: Operator, a: $type, b: $type) -> Outcome<$type> {
                typed!(self.bits.apply(operator, a as i128, b as i128), $type)
            }

            #[inline(always)]
            pub const fn shifted(self, value: i128, by: i128) -> Outcome<$type> {
                typed!(self.bits.shifted(value, by), $type)
            }
        }
    )*};
}

macro_rules! unconverted {
    ($($type:ty),*) => {$(
        impl Arithmetic<$type> {
            #[inline(always)]
            pub const fn admit(self, value: $type, _: i128, _: bool) -> Outcome<$type> {
                Ok(value)
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Arithmetic<$type> {
            #[inline(always)]
            pub const fn apply(self, operator: Operator, a: $type, b: $type) -> Outcome<$type> {
                Ok(match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a * b,
                    Operator::Divide => a / b,
                    Operator::Remainder => a % b,
                    Operator::Negate => -a,
                })
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
unconverted!(f32, f64, bool, char);
floats!(f32, f64);

/// Any integer as a whole number.
#[inline(always)]
pub const fn exact<E: Scalar + Int>(_: E, bits: i128) -> Outcome<i128> {
    if bits < 0 && !E::SIGNED { Err(Stop::IndexOverflow) } else { Ok(bits) }
}

/// Checks an operator outside value positions, in the type of its operands.
#[inline(always)]
pub const fn check<E: Scalar>(_: E, operator: Operator, a: i128, b: i128) -> Outcome<()> {
    let Some(limits) = E::INTEGER else { return Ok(()) };
    // Rust's own remainder overflows where its quotient does.
    let operator = if let Operator::Remainder = operator { Operator::Divide } else { operator };
    match (OnBits { limits, infinite: false, modulus: 0, overflow: Stop::OperatorOverflow }).apply(operator, a, b) {
        Ok(_) => Ok(()),
        Err(stop) => Err(stop),
    }
}
