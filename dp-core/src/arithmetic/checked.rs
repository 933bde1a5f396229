//! Integers that never wrap, with or without infinities.

use super::bits::{OnBits, Operator};
use super::hint::Hint;
use super::overflow::{SMALL, are_moderate, note};
use super::reducers::IntExtreme;
use super::{Arithmetic, Numeric, Whole, primitive_slots};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Integer, Primitive, Signed};
use core::marker::PhantomData;

/// The arithmetic of a table of `T`. With `INFINITE`, `MAX` and a signed `MIN` are `INF` and `-INF`.
/// With `EXACT` it belongs to no table, so no reducer may be empty.
#[derive(Clone, Copy)]
pub struct Checked<T, const INFINITE: bool, const EXACT: bool = false>(PhantomData<T>);

/// The arithmetic of subscripts, heads and bounds.
pub const INDEX: Checked<i128, false, true> = Checked::NEW;

/// Whole numbers with infinities: for a subscript that may be one, and what a `mod` table computes before it reduces.
pub const UNREDUCED: Checked<i128, true, true> = Checked::NEW;

impl<T: Int, const INFINITE: bool, const EXACT: bool> Checked<T, INFINITE, EXACT> {
    pub(crate) const NEW: Self = Self(PhantomData);
    const IS_INDEX: bool = EXACT && !INFINITE;
    const OVERFLOW: Stop = if Self::IS_INDEX { Stop::IndexOverflow } else { Stop::Overflow };
    const ON_BITS: OnBits = OnBits { limits: T::LIMITS, infinite: INFINITE, modulus: 0, overflow: Self::OVERFLOW };

    #[inline(always)]
    pub fn literal(self, value: i128) -> Outcome<T> {
        Self::finite(value.convert())
    }

    /// `value << by`, with no bit lost.
    #[inline(always)]
    pub fn shifted<K: Integer>(self, value: i128, by: K) -> Outcome<T> {
        if let (1, Some(by @ 0..63)) = (value, by.int().convert::<u64>()) {
            return Self::finite((1_u64 << by).convert());
        }
        Self::ON_BITS.shifted(value, by.int().convert().unwrap_or(-1)).map(T::truncate)
    }

    #[inline(always)]
    pub fn negative_infinity(self) -> T
    where
        T: Signed,
    {
        T::LEAST
    }

    #[inline(always)]
    pub fn least(self) -> IntExtreme<T, true> {
        IntExtreme::new(INFINITE && !EXACT)
    }

    #[inline(always)]
    pub fn greatest(self) -> IntExtreme<T, false> {
        IntExtreme::new(INFINITE && !EXACT && T::SIGNED)
    }

    #[inline(always)]
    fn finite(result: Option<T>) -> Outcome<T> {
        match result {
            Some(value) if const { INFINITE } && !Self::is_moderate(value) => {
                rarely();
                if value.is_reserved() { Err(Stop::Reserved) } else { Ok(value) }
            }
            Some(value) => Ok(value),
            None => Err(Self::OVERFLOW),
        }
    }

    #[inline(always)]
    fn either_infinite(a: T, b: T) -> bool {
        INFINITE && (a.is_reserved() || b.is_reserved())
    }

    /// Whether it is so far from the ends of the type that the sum of two such, and a signed difference, is plainly finite.
    /// The optimiser tests a value once for all its uses.
    #[inline(always)]
    fn is_moderate(value: T) -> bool {
        are_moderate::<2, T>(note::<2, T>(value))
    }

    #[inline(always)]
    fn with_infinity(operator: Operator, a: T, b: T) -> Outcome<T> {
        Self::ON_BITS.apply_to_infinity(operator, a.extend(), b.extend()).map(T::truncate)
    }

    /// Both operands in 64 bits, where multiplying and dividing are single instructions.
    #[inline(always)]
    fn narrowed<N: Int>(a: T, b: T) -> Option<(N, N)> {
        if T::BITS == 128 { a.convert().zip(b.convert()) } else { None }
    }
}

/// Keeps the way to it a branch, and out of the usual one's line.
#[cold]
#[inline(always)]
fn rarely() {}

impl Checked<i128, false, true> {
    #[inline(always)]
    pub fn hint<E>(self, operand: E) -> Hint<usize, E> {
        Hint::new(operand)
    }

    /// A subscript as a sentinel sees it. An infinite one is the end of the type.
    #[inline(always)]
    pub fn sentinel_index(self, subscript: i128) -> Outcome<i64> {
        match subscript {
            i128::MIN => Ok(i64::MIN),
            i128::MAX => Ok(i64::MAX),
            _ => subscript.convert().ok_or(Stop::IndexOverflow),
        }
    }
}

impl<T: Int, const INFINITE: bool> Arithmetic for Checked<T, INFINITE> {
    primitive_slots!();

    #[inline(always)]
    fn is_small(slot: &T) -> bool {
        are_moderate::<SMALL, T>(note::<SMALL, T>(*slot))
    }

    fn infinity_name(value: &T) -> Option<&'static str> {
        (INFINITE && value.is_reserved()).then_some(if *value < T::ZERO { "-INF" } else { "INF" })
    }
}

impl<T: Int, const INFINITE: bool, const EXACT: bool> Whole for Checked<T, INFINITE, EXACT> {
    #[inline(always)]
    fn admit<E: Integer>(self, operand: E, may_be_infinite: bool) -> Outcome<T> {
        let operand = operand.int();
        if const { !Self::IS_INDEX } && may_be_infinite && operand.is_reserved() {
            return Self::ON_BITS.admit(E::Int::LIMITS, operand.extend(), true).map(T::truncate);
        }
        Self::finite(operand.convert())
    }
}

impl<T: Int, const INFINITE: bool, const EXACT: bool> Numeric for Checked<T, INFINITE, EXACT> {
    type Value = T;

    #[inline(always)]
    fn plus(self, a: T, b: T) -> Outcome<T> {
        if const { !INFINITE } {
            return Self::finite(a.plus(b));
        } else if Self::is_moderate(a) && Self::is_moderate(b) {
            return Ok(a.wrapped_plus(b));
        }
        rarely();
        if !Self::either_infinite(a, b) {
            return Self::finite(a.plus(b));
        }
        match (a.is_reserved(), b.is_reserved()) {
            (true, true) if a != b => Err(Stop::InfiniteOperand),
            (true, _) => Ok(a),
            _ => Ok(b),
        }
    }

    #[inline(always)]
    fn minus(self, a: T, b: T) -> Outcome<T> {
        if const { !INFINITE } {
            return Self::finite(a.minus(b));
        } else if Self::is_moderate(a) && Self::is_moderate(b) {
            return if T::SIGNED { Ok(a.wrapped_minus(b)) } else { a.minus(b).ok_or(Self::OVERFLOW) };
        }
        rarely();
        if !Self::either_infinite(a, b) {
            return Self::finite(a.minus(b));
        }
        Self::with_infinity(Operator::Subtract, a, b)
    }

    #[inline(always)]
    fn times(self, a: T, b: T) -> Outcome<T> {
        if const { !INFINITE && T::BITS < 128 } {
            return Self::finite(a.times(b));
        } else if Self::either_infinite(a, b) {
            return Self::with_infinity(Operator::Multiply, a, b);
        }
        Self::finite(match Self::narrowed::<i64>(a, b) {
            Some((a, b)) => (i128::from(a) * i128::from(b)).convert(),
            None => a.times(b),
        })
    }

    #[inline(always)]
    fn over(self, a: T, b: T) -> Outcome<T> {
        if b == T::ZERO {
            return Err(Stop::DivisionByZero);
        } else if Self::either_infinite(a, b) {
            return Self::with_infinity(Operator::Divide, a, b);
        }
        Self::finite(match Self::narrowed::<u64>(a, b) {
            Some((a, b)) => (a / b).convert(),
            None => a.over(b),
        })
    }

    #[inline(always)]
    fn modulo(self, a: T, b: T) -> Outcome<T> {
        if b == T::ZERO {
            return Err(Stop::DivisionByZero);
        } else if Self::either_infinite(a, b) {
            return Self::with_infinity(Operator::Remainder, a, b);
        }
        match Self::narrowed::<u64>(a, b) {
            Some((a, b)) => Self::finite((a % b).convert()),
            // Only `MIN % -1` fails here, and its exact value is 0.
            None => Ok(a.modulo(b).unwrap_or(T::ZERO)),
        }
    }
}
