//! Residues, with no intermediate overflow.

use super::bits::OnBits;
use super::{Arithmetic, Numeric, Whole, primitive_slots};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Integer, Primitive, select};

/// The arithmetic of a table declared `mod M`. Every value is in `0..M`.
#[derive(Clone, Copy)]
pub struct Modular<T> {
    modulus: u128,
    /// `u64::MAX / M`, which turns the remainder of a 64-bit number into two multiplications.
    reciprocal: u64,
    /// The largest residue.
    pub(crate) largest: T,
}

impl<T: Int> Modular<T> {
    pub fn new<M: Integer>(modulus: M) -> Outcome<Self> {
        let Some(modulus @ 1..) = modulus.int().convert::<u128>() else { return Err(Stop::BadModulus) };
        let largest = (modulus - 1).convert().ok_or(Stop::ModulusOverflow)?;
        let reciprocal = u64::try_from(modulus).map_or(0, |modulus| u64::MAX / modulus);
        Ok(Self { modulus, reciprocal, largest })
    }

    #[inline(always)]
    pub fn literal(self, value: i128) -> Outcome<T> {
        self.admit(value, false)
    }

    /// `value << by`, reduced.
    pub fn shifted<K: Integer>(self, value: i128, by: K) -> Outcome<T> {
        let Some(mut exponent) = by.int().convert::<u128>() else { return Err(Stop::Overflow) };
        let (mut result, mut power) = (self.literal(value)?, self.literal(2)?);
        while exponent > 0 {
            if exponent & 1 == 1 {
                result = self.times(result, power)?;
            }
            power = self.times(power, power)?;
            exponent >>= 1;
        }
        Ok(result)
    }

    #[inline(always)]
    pub fn empty_product(self) -> Option<T> {
        self.literal(1).ok()
    }

    pub(crate) fn inverse(self, residue: T) -> Outcome<T> {
        self.on_bits().inverse(Self::widened(residue)).map(Self::residue)
    }

    #[inline(always)]
    fn on_bits(self) -> OnBits {
        OnBits { limits: T::LIMITS, infinite: false, modulus: self.modulus, overflow: Stop::Overflow }
    }

    /// The modulus, with what the cell type says about its size.
    #[inline(always)]
    fn modulus(self) -> u128 {
        if const { T::BITS < 64 } { u128::from(self.modulus as u64) } else { self.modulus }
    }

    #[inline(always)]
    fn residue(reduced: u128) -> T {
        T::truncate(reduced.cast_signed())
    }

    #[inline(always)]
    fn widened(residue: T) -> u128 {
        if T::BITS <= 64 { u128::from(residue.extend() as u64) } else { residue.extend().cast_unsigned() }
    }

    #[inline(always)]
    fn reduce(self, value: u128) -> T {
        match u64::try_from(value) {
            Ok(small) if const { T::BITS < 64 } || self.reciprocal != 0 => {
                let modulus = self.modulus as u64;
                // The estimate falls short of the quotient by at most one.
                let quotient = ((value * u128::from(self.reciprocal)) >> 64) as u64;
                let rest = small - quotient * modulus;
                Self::residue(u128::from(if rest >= modulus { rest - modulus } else { rest }))
            }
            _ => Self::residue(value % self.modulus),
        }
    }

    /// For residues whose product passes 128 bits.
    #[cold]
    fn long_product(self, a: T, b: T) -> T {
        Self::residue(self.on_bits().residue_product(Self::widened(a), Self::widened(b)))
    }
}

impl<T: Int> Arithmetic for Modular<T> {
    primitive_slots!();
}

impl<T: Int> Whole for Modular<T> {
    #[inline(always)]
    fn admit<E: Integer>(self, operand: E, may_be_infinite: bool) -> Outcome<T> {
        let operand = operand.int();
        if may_be_infinite && operand.is_reserved() {
            return Err(Stop::InfiniteOperand);
        }
        match operand.convert::<u128>() {
            Some(value) if value < self.modulus() => Ok(Self::residue(value)),
            Some(value) => Ok(self.reduce(value)),
            None => self.negated(self.reduce(operand.extend().unsigned_abs())),
        }
    }
}

impl<T: Int> Numeric for Modular<T> {
    type Value = T;

    #[inline(always)]
    fn plus(self, a: T, b: T) -> Outcome<T> {
        // `a + b` itself may not fit, so compare `a` with the room above `b`. Adding `!room` takes off `room + 1`.
        let room = self.largest.wrapped_minus(b);
        Ok(a.wrapped_plus(select(a > room, !room, b)))
    }

    #[inline(always)]
    fn minus(self, a: T, b: T) -> Outcome<T> {
        let shortfall = select(a < b, self.largest.wrapped_plus(T::ONE), T::ZERO);
        Ok(a.wrapped_minus(b).wrapped_plus(shortfall))
    }

    #[inline(always)]
    fn times(self, a: T, b: T) -> Outcome<T> {
        match Self::widened(a).checked_mul(Self::widened(b)) {
            Some(product) => Ok(self.reduce(product)),
            None => Ok(self.long_product(a, b)),
        }
    }

    fn over(self, a: T, b: T) -> Outcome<T> {
        self.times(a, self.inverse(b)?)
    }

    /// The compiler computes `residue % x` exactly, because `x` is no residue.
    fn modulo(self, _: T, _: T) -> Outcome<T> {
        Err(Stop::Declined)
    }
}
