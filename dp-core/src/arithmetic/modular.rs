//! Residues, with no intermediate overflow.

use super::bits::OnBits;
use super::{Arithmetic, Numeric, Whole, primitive_slots};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Integer, Primitive, select};

/// The arithmetic of a table declared `mod M`. Every value is in `0..M`. With `CONSTANT`, the optimiser knows `M`.
#[derive(Clone, Copy)]
pub struct Modular<T, const CONSTANT: bool = false> {
    modulus: u128,
    /// `u64::MAX / M`, which turns the remainder of a 64-bit number into two multiplications.
    reciprocal: u64,
    /// The largest residue.
    pub(crate) largest: T,
}

impl<T: Int> Modular<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new<M: Integer>(modulus: M) -> Outcome<Self> {
        let Some(modulus @ 1..) = modulus.int().convert::<u128>() else { return Err(Stop::BadModulus) };
        let largest = (modulus - 1).convert().ok_or(Stop::ModulusOverflow)?;
        let reciprocal = u64::try_from(modulus).map_or(0, |modulus| u64::MAX / modulus);
        Ok(Self { modulus, reciprocal, largest })
    }

    /// The same, made anew from a constant. A fill would otherwise load the modulus from memory.
    #[inline(always)]
    pub fn or_constant(self, constant: impl Fn() -> Outcome<Self>) -> Modular<T, true> {
        let Self { modulus, reciprocal, largest } =
            if cfg!(debug_assertions) { self } else { constant().unwrap_or(self) };
        Modular { modulus, reciprocal, largest }
    }
}

impl<T: Int, const CONSTANT: bool> Modular<T, CONSTANT> {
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

    #[inline(always)]
    fn residue(reduced: u128) -> T {
        T::truncate(reduced.cast_signed())
    }

    #[inline(always)]
    fn widened(residue: T) -> u128 {
        if T::BITS <= 64 { u128::from(residue.extend() as u64) } else { residue.extend().cast_unsigned() }
    }

    /// Only for a modulus that fits 64 bits.
    #[inline(always)]
    fn reduce_word(self, value: u64) -> T {
        let modulus = self.modulus as u64;
        if CONSTANT {
            return Self::residue((value % modulus).into());
        }
        // The estimate falls short of the quotient by at most one.
        let quotient = ((u128::from(value) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = value - quotient * modulus;
        Self::residue(rest.min(rest.wrapping_sub(modulus)).into())
    }

    #[inline(always)]
    fn reduce(self, value: u128) -> T {
        if value <= Self::widened(self.largest) {
            return Self::residue(value);
        }
        Self::remainder(value, self.modulus, self.reciprocal)
    }

    /// As a call with plain arguments, it leaves a loop's registers to the usual case.
    #[inline(never)]
    fn remainder(value: u128, modulus: u128, reciprocal: u64) -> T {
        match u64::try_from(value) {
            Ok(word) => Modular::<T> { modulus, reciprocal, largest: T::ZERO }.reduce_word(word),
            Err(_) => Self::residue(value % modulus),
        }
    }

    /// The product before it is reduced, if the modulus is at most 2^32.
    #[inline(always)]
    fn short_product(self, a: T, b: T) -> Option<u64> {
        let is_short = const { T::BITS <= 32 } || Self::widened(self.largest) <= u32::MAX.into();
        is_short.then_some((Self::widened(a) as u64).wrapping_mul(Self::widened(b) as u64))
    }

    #[inline(always)]
    fn long_product(self, a: T, b: T) -> T {
        match Self::widened(a).checked_mul(Self::widened(b)) {
            Some(product) => self.reduce(product),
            None => Self::residue(self.on_bits().residue_product(Self::widened(a), Self::widened(b))),
        }
    }

    /// Starts from the total so far.
    #[inline(always)]
    pub fn sum_of_products(self, before: Option<T>) -> Products<T, CONSTANT> {
        Products { arithmetic: self, reduced: before.unwrap_or(T::ZERO), unreduced: 0 }
    }
}

/// A sum of products that takes one remainder in all. No loop lives to add 2^64 of them.
pub struct Products<T, const CONSTANT: bool> {
    arithmetic: Modular<T, CONSTANT>,
    reduced: T,
    unreduced: u128,
}

impl<T: Int, const CONSTANT: bool> Products<T, CONSTANT> {
    #[inline(always)]
    pub fn add(&mut self, a: T, b: T) -> Outcome<()> {
        match self.arithmetic.short_product(a, b) {
            Some(product) => self.unreduced += u128::from(product),
            None => self.reduced = self.arithmetic.plus(self.reduced, self.arithmetic.long_product(a, b))?,
        }
        Ok(())
    }

    #[inline(always)]
    pub fn total(self) -> Outcome<Option<T>> {
        self.arithmetic.plus(self.reduced, self.arithmetic.reduce(self.unreduced)).map(Some)
    }
}

impl<T: Int> Arithmetic for Modular<T> {
    primitive_slots!();
}

impl<T: Int, const CONSTANT: bool> Whole for Modular<T, CONSTANT> {
    #[inline(always)]
    fn admit<E: Integer>(self, operand: E, may_be_infinite: bool) -> Outcome<T> {
        let operand = operand.int();
        if may_be_infinite && operand.is_reserved() {
            return Err(Stop::InfiniteOperand);
        }
        match operand.convert::<u128>() {
            Some(value) => Ok(self.reduce(value)),
            None => self.negated(self.reduce(operand.extend().unsigned_abs())),
        }
    }
}

impl<T: Int, const CONSTANT: bool> Numeric for Modular<T, CONSTANT> {
    type Value = T;

    #[inline(always)]
    fn plus(self, a: T, b: T) -> Outcome<T> {
        if CONSTANT && self.largest <= T::GREATEST.wrapped_minus(self.largest) {
            let sum = a.wrapped_plus(b);
            let less = sum.wrapped_minus(self.largest).wrapped_minus(T::ONE);
            return Ok(select(if T::SIGNED { less >= T::ZERO } else { less < sum }, less, sum));
        }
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
        match self.short_product(a, b) {
            Some(product) => Ok(self.reduce_word(product)),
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
