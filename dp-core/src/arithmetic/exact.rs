//! Integers with a sign and 128 bits, in which a cell is computed again after a step has overflowed its type.

use super::checked::{Checked, UNREDUCED};
use super::generic::Unwatched;
use super::hint::{AnyHint, Hint};
use super::operators::{Binary, Leaf, Unary};
use super::reducers::Extreme;
use super::{Float, Numeric, Plain, Probe, Whole};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Integer, Number, Primitive};
use core::cmp::Reverse;
use core::marker::PhantomData;
use core::ops::{Range, RangeInclusive};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Exact {
    NegativeInfinity,
    Negative(Reverse<u128>),
    Natural(u128),
    Infinity,
}

impl Exact {
    fn new(is_negative: bool, size: Option<u128>) -> Outcome<Self> {
        let size = size.ok_or(Stop::Overflow)?;
        Ok(if is_negative && size > 0 { Self::Negative(Reverse(size)) } else { Self::Natural(size) })
    }

    #[inline]
    fn of<I: Int>(integer: I, may_be_infinite: bool) -> Self {
        match (integer < I::ZERO, may_be_infinite && integer.is_reserved()) {
            (true, true) => Self::NegativeInfinity,
            (true, false) => Self::Negative(Reverse(integer.extend().unsigned_abs())),
            (false, false) => Self::Natural(integer.extend().cast_unsigned()),
            (false, true) => Self::Infinity,
        }
    }

    /// Whether it is negative, and its size, unless it is infinite.
    pub(crate) fn parts(self) -> Option<(bool, u128)> {
        match self {
            Self::Negative(Reverse(size)) => Some((true, size)),
            Self::Natural(size) => Some((false, size)),
            Self::NegativeInfinity | Self::Infinity => None,
        }
    }

    /// The value in an integer arithmetic.
    fn fitted<A: Whole>(self, arithmetic: A) -> Outcome<A::Value> {
        match self {
            Self::NegativeInfinity => arithmetic.admit(i8::MIN, true),
            Self::Negative(Reverse(size)) => {
                arithmetic.admit(0_i128.checked_sub_unsigned(size).ok_or(Stop::Overflow)?, false)
            }
            Self::Natural(size) => arithmetic.admit(size, false),
            Self::Infinity => arithmetic.admit(i8::MAX, true),
        }
    }

    /// An operator that is `finite` on signs and sizes. With an infinity or a divisor of 0 only the signs count, so it is
    /// left to an arithmetic `on_signs`.
    fn apply(
        self,
        other: Self,
        on_signs: fn(Checked<i128, true, true>, i128, i128) -> Outcome<i128>,
        finite: impl Fn(bool, u128, bool, u128) -> Outcome<Self>,
    ) -> Outcome<Self> {
        let sign = |value: Self| match value.parts() {
            Some((is_negative, size)) => Ok(if is_negative { -1 } else { (size > 0).into() }),
            None => value.fitted(UNREDUCED),
        };
        match (on_signs(UNREDUCED, sign(self)?, sign(other)?)?, self.parts().zip(other.parts())) {
            (_, Some((a, b))) => finite(a.0, a.1, b.0, b.1),
            (-1 | 1, None) => Ok(self),
            (result, None) => Ok(Self::of(result, true)),
        }
    }

    fn plus(self, other: Self) -> Outcome<Self> {
        self.apply(other, Numeric::plus, |a_is_negative, a, b_is_negative, b| match a_is_negative == b_is_negative {
            true => Self::new(a_is_negative, a.checked_add(b)),
            false => Self::new(a_is_negative == (a > b), Some(a.abs_diff(b))),
        })
    }

    fn minus(self, other: Self) -> Outcome<Self> {
        self.plus(other.times(Self::of(-1, false))?)
    }

    fn times(self, other: Self) -> Outcome<Self> {
        self.apply(other, Numeric::times, |left, a, right, b| Self::new(left != right, a.checked_mul(b)))
    }

    fn over(self, other: Self) -> Outcome<Self> {
        self.apply(other, Numeric::over, |left, a, right, b| Self::new(left != right, a.checked_div(b)))
    }

    fn modulo(self, other: Self) -> Outcome<Self> {
        self.apply(other, Numeric::modulo, |left, a, _, b| Self::new(left, a.checked_rem(b)))
    }
}

/// The arithmetic of [`Exact`] values, for a table of `T` or a range of them.
pub struct Exactly<T> {
    /// Whether an empty `min`, and an empty `max`, has a value.
    has_infinity: [bool; 2],
    /// The values that stand for them in a cell.
    reserved: [Exact; 2],
    /// Whether the operand is an input, which must be neither.
    takes_input: bool,
    of: PhantomData<fn() -> T>,
}

impl<T> Clone for Exactly<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Exactly<T> {}

impl<T: Int, const INFINITE: bool> Checked<T, INFINITE> {
    pub fn exactly(self) -> Exactly<T> {
        let reserved = [T::GREATEST, T::LEAST].map(|end| Exact::of(end, false));
        Exactly { has_infinity: [INFINITE, INFINITE && T::SIGNED], reserved, ..Exactly::FINITE }
    }
}

impl<T: Primitive, const INFINITE: bool> Unwatched<T, INFINITE> {
    pub fn exactly(self) -> Exactly<T> {
        let Exactly { has_infinity, reserved, .. } = self.integers.exactly();
        Exactly { has_infinity, reserved, ..Exactly::FINITE }
    }
}

impl<T> Exactly<T> {
    const FINITE: Self =
        Self { has_infinity: [false; 2], reserved: [Exact::Infinity; 2], takes_input: false, of: PhantomData };

    /// An unsigned table has no `-INF`, even on the way.
    fn checked(self, value: Exact) -> Outcome<Exact> {
        match value {
            Exact::NegativeInfinity if !self.has_infinity[1] => Err(Stop::Overflow),
            _ if (0..2).any(|end| self.takes_input && self.has_infinity[end] && value == self.reserved[end]) => {
                Err(Stop::Reserved)
            }
            _ => Ok(value),
        }
    }

    pub fn taking_input(self) -> Self {
        Self { takes_input: true, ..self }
    }

    pub fn literal(self, value: i128) -> Outcome<Exact> {
        Ok(Exact::of(value, false))
    }

    pub fn shifted<K: Integer>(self, value: i128, by: K) -> Outcome<Exact> {
        let power = by.int().convert().and_then(|by| 1_u128.checked_shl(by));
        Exact::of(value, false).times(Exact::new(false, power)?)
    }

    pub fn infinity(self) -> Exact {
        Exact::Infinity
    }

    pub fn negative_infinity(self) -> Exact {
        Exact::NegativeInfinity
    }

    pub fn least(self) -> Extreme<Exact, true> {
        Extreme::new(self.has_infinity[0].then_some(Exact::Infinity))
    }

    pub fn greatest(self) -> Extreme<Exact, false> {
        Extreme::new(self.has_infinity[1].then_some(Exact::NegativeInfinity))
    }

    pub fn empty_sum(self) -> Option<Exact> {
        Some(Exact::Natural(0))
    }

    pub fn empty_product(self) -> Option<Exact> {
        Some(Exact::Natural(1))
    }

    pub fn keeping_integers(self) -> Self {
        self
    }

    /// Its operands are screened, so it need not give way.
    pub fn unless_exact<A>(self, _given_way: A) -> Self {
        self
    }

    pub fn hint<E>(self, operand: E) -> Hint<T, E> {
        Hint::new(operand)
    }

    pub fn screen<E>(self, operand: E) -> Screened<E> {
        Screened(operand)
    }

    pub fn to_bound(self, bound: Exact) -> i128 {
        bound.fitted(UNREDUCED).unwrap_or(if bound > Exact::Natural(0) { i128::MAX } else { i128::MIN })
    }

    /// The infinity for a `cell` beyond its bound.
    pub fn or_dead<const UPPER: bool>(self, cell: Exact, limit: &impl Number) -> Exact {
        let limit = Exact::of(limit.primitive().if_integer(), false);
        match UPPER {
            true if cell > limit => Exact::Infinity,
            false if cell < limit => Exact::NegativeInfinity,
            _ => cell,
        }
    }
}

/// The arithmetics in which no step overflows. They stand in for [`Exactly`] where a name turns out to be no integer's.
pub trait Inexact: Sized {
    fn exactly(self) -> Self {
        self
    }

    fn taking_input(self) -> Self {
        self
    }

    fn unless_exact<A>(self, given_way: A) -> A {
        given_way
    }

    fn screen<E>(self, operand: E) -> Hint<E, E> {
        Hint::new(operand)
    }

    fn to_bound<B>(self, bound: B) -> B {
        bound
    }

    fn or_dead<const UPPER: bool>(self, cell: Self::Value, _limit: &impl Sized) -> Self::Value
    where
        Self: Numeric,
    {
        cell
    }
}

impl<T> Inexact for Plain<T> {}
impl<T, const INFINITE: bool, const KEPT: bool> Inexact for Float<T, INFINITE, KEPT> {}

/// An operand that may be no number. It then passes for a float, which declines, so that any rule compiles.
pub struct Screened<E>(E);

impl<E: Number> Screened<E> {
    pub fn pinned(self) -> E {
        self.0
    }
}

impl<E> AnyHint<f32, f32> for Screened<E> {
    fn pinned(self) -> f32 {
        f32::NAN
    }
}

impl<T, E: Number> Leaf<Exactly<T>, E> {
    pub fn admitted(self, may_be_infinite: bool) -> Outcome<Exact> {
        let integer = E::Value::IS_INTEGER.then(|| self.1.primitive().if_integer()).ok_or(Stop::Declined)?;
        self.0.checked(Exact::of(integer, may_be_infinite))
    }
}

impl<T: Int, const INFINITE: bool> Leaf<Checked<T, INFINITE>, Exact> {
    pub fn admitted(self, _may_be_infinite: bool) -> Outcome<T> {
        self.1.fitted(self.0)
    }
}

impl<T: Primitive, const INFINITE: bool> Leaf<Unwatched<T, INFINITE>, Exact> {
    pub fn admitted(self, _may_be_infinite: bool) -> Outcome<T> {
        if T::IS_INTEGER { self.1.fitted(self.0.integers).map(T::of_integer) } else { Err(Stop::Declined) }
    }
}

macro_rules! operators {
    ($($name:ident)*) => {
        impl<T> Binary<Exactly<T>, Exact, Exact> {$(
            pub fn $name(self) -> Outcome<Exact> {
                self.0.checked(self.1.$name(self.2)?)
            }
        )*}
    };
}

operators!(plus minus times over modulo);

impl<T> Unary<Exactly<T>, Exact> {
    pub fn negated(self) -> Outcome<Exact> {
        self.0.checked(Exact::Natural(0).minus(self.1)?)
    }
}

/// A range of a `for`.
pub trait Rounds {
    type Item;
    const INCLUSIVE: bool;

    fn between(first: Self::Item, end: Self::Item) -> Self;
}

impl<K> Rounds for Range<K> {
    type Item = K;
    const INCLUSIVE: bool = false;

    fn between(first: K, end: K) -> Self {
        first..end
    }
}

impl<K> Rounds for RangeInclusive<K> {
    type Item = K;
    const INCLUSIVE: bool = true;

    fn between(first: K, end: K) -> Self {
        first..=end
    }
}

impl<R: Rounds> Probe<R> {
    /// The arithmetic of its ends.
    pub fn of_ends(&self) -> Exactly<R::Item> {
        Exactly::FINITE
    }

    /// The range between two ends. They must fit, unless it is empty.
    #[inline(never)]
    pub fn between(&self, first: Exact, end: Exact) -> Outcome<R>
    where
        R::Item: Int,
    {
        if first > end || (first == end && !R::INCLUSIVE) {
            return Ok(R::between(Primitive::ONE, Primitive::ZERO));
        }
        Ok(R::between(round(first)?, round(end)?))
    }

    /// Its rounds, each of which must only fit once it comes.
    pub fn rounds(
        &self,
        first: Exact,
        end: Exact,
    ) -> Outcome<impl DoubleEndedIterator<Item = Outcome<R::Item>> + use<R>>
    where
        R::Item: Int,
    {
        let end = end.plus(Exact::Natural(R::INCLUSIVE.into()))?;
        Ok((round::<i128>(first)?..round(end)?).map(|item| round(Exact::of(item, false))))
    }
}

fn round<K: Int>(item: Exact) -> Outcome<K> {
    item.fitted(Checked::<K, false>::NEW).map_err(|_| Stop::OperatorOverflow)
}
