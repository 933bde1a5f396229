//! How a table computes, with the results of [`crate::arithmetic`]. Each cell type has methods of its own, so that an
//! alias finds them.

use super::scalar::{Becomes, Scalar};
use crate::arithmetic::bits::{OnBits, Operator};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Limits};
use core::marker::PhantomData;

#[derive(Clone, Copy)]
pub struct Arithmetic<T> {
    bits: OnBits,
    /// The limits of the table's cells, which exact steps pass.
    cells: Limits,
    /// Whether a plain operand must not be a value that the cells reserve.
    screens: bool,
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
        Self {
            bits: OnBits { limits, infinite, modulus: 0, overflow },
            cells: limits,
            screens: false,
            cell: PhantomData,
        }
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

    /// The arithmetic of the steps in the table's rules. A bound judges the exact value, whatever that is.
    #[inline]
    pub const fn exactly(self, is_bounded: bool) -> Arithmetic<T::Exact> {
        let infinite = self.bits.infinite;
        Arithmetic { cells: self.cells, screens: infinite && !is_bounded, ..Arithmetic::new(infinite) }
    }

    /// An unsigned table has no `-INF`, even on the way.
    #[inline(always)]
    const fn signed(self, outcome: Outcome<i128>) -> Outcome<i128> {
        match outcome {
            Ok(i128::MIN) if self.bits.infinite && self.cells.least == 0 && self.bits.limits.least < 0 => {
                Err(Stop::Overflow)
            }
            _ => outcome,
        }
    }

    /// The least and the greatest finite cell, and the modulus, as far as whole numbers reach. None is a cell unless
    /// those are integers.
    #[inline]
    pub const fn whole_limits(self) -> [i128; 3] {
        const fn clamped(number: u128) -> i128 {
            if number as i128 >= 0 { number as i128 } else { i128::MAX }
        }
        let Some(Limits { least, greatest }) = T::INTEGER else { return [0, -1, 0] };
        let reserved = self.bits.infinite as i128;
        [if least < 0 { least + reserved } else { 0 }, clamped(greatest - reserved as u128), clamped(self.bits.modulus)]
    }

    /// What `min` or `max` gives without a candidate.
    #[inline]
    pub const fn empty_extreme(self, least: bool) -> Outcome<T> {
        match (self.bits.infinite, least) {
            (true, true) => Ok(T::GREATEST),
            (true, false) if self.cells.least < 0 => Ok(T::LEAST),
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
        impl Becomes<f32> for $type {}
        impl Becomes<f64> for $type {}

        impl Arithmetic<$type> {
            #[inline(always)]
            pub const fn admit<E: Scalar + Int>(self, _: E, bits: i128, _: $type, may_be_infinite: bool) -> Outcome<$type> {
                if self.screens && !may_be_infinite && self.cells.reserves(bits) && (bits >= 0 || E::SIGNED) {
                    return Err(Stop::Reserved);
                }
                typed!(self.signed(self.bits.admit(E::LIMITS, bits, may_be_infinite)), $type)
            }

            #[inline]
            pub const fn bounded<E: Scalar + Int>(self, cell: $type, _: E, bits: i128, limit: $type, upper: bool) -> Outcome<$type> {
                let passes = match (Arithmetic::<$type>::new(false).bits.admit(E::LIMITS, bits, false), upper) {
                    (Ok(_), true) => cell > limit,
                    (Ok(_), false) => cell < limit,
                    (Err(_), _) => (E::SIGNED && bits < 0) == upper && !self.bits.limits.reserves(cell as i128),
                };
                Ok(if !passes { cell } else if upper { <$type>::MAX } else { <$type>::MIN })
            }

            #[inline(always)]
            pub const fn apply(self, operator: Operator, a: $type, b: $type) -> Outcome<$type> {
                typed!(self.signed(self.bits.apply(operator, a as i128, b as i128)), $type)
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
            pub const fn admit(self, value: $type, _: i128, _: $type, _: bool) -> Outcome<$type> {
                Ok(value)
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Arithmetic<$type> {
            #[inline(always)]
            pub const fn admit<E: Becomes<$type>>(self, _: E, bits: i128, cast: $type, may_be_infinite: bool) -> Outcome<$type> {
                Ok(match E::INTEGER {
                    Some(limits) if may_be_infinite && limits.reserves(bits) => cast * <$type>::INFINITY,
                    _ => cast,
                })
            }

            #[inline]
            pub const fn bounded<E: Becomes<$type>>(self, cell: $type, _: E, _: i128, limit: $type, upper: bool) -> Outcome<$type> {
                match upper {
                    _ if limit.is_nan() => Err(Stop::BadBound),
                    true if cell > limit => Ok(<$type>::INFINITY),
                    false if cell < limit => Ok(<$type>::NEG_INFINITY),
                    _ => Ok(cell),
                }
            }

            #[inline]
            pub const fn shifted(self, value: i128, by: i128) -> Outcome<$type> {
                let (mut product, mut doublings) = (value as $type, 0);
                while doublings < by && product != 2.0 * product {
                    (product, doublings) = (2.0 * product, doublings + 1);
                }
                if by < 0 { Err(Stop::Overflow) } else { Ok(product) }
            }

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
unconverted!(bool, char);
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
