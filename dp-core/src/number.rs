//! The primitive numbers, behind traits that see through aliases and references.

use crate::fault::{Outcome, Stop};
use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Sub};

/// A primitive as either kind of number. For the kind that it is not, the type is a stand-in.
pub trait Kinds {
    type IfInteger: Int + Integer<Int = Self::IfInteger>;
    type IfFloat: Real;
}

/// A primitive integer or float, with operators that report what plain Rust would wrap or panic on.
///
/// It is private, so that in a function with `S: Number` no item of it competes with one of the user's traits.
pub(crate) trait Primitive: Copy + PartialOrd + Kinds + 'static {
    const ZERO: Self;
    const ONE: Self;
    /// `MIN`, or a float's negative infinity.
    const LEAST: Self;
    /// `MAX`, or a float's infinity.
    const GREATEST: Self;
    const SIGNED: bool;
    const IS_INTEGER: bool;

    fn if_integer(self) -> Self::IfInteger;
    fn if_float(self) -> Self::IfFloat;
    fn of_integer(integer: Self::IfInteger) -> Self;
    fn of_float(float: Self::IfFloat) -> Self;
    /// `integer as Self`.
    fn cast<I: Int>(integer: I) -> Self;
    fn plus(self, other: Self) -> Option<Self>;
    fn minus(self, other: Self) -> Option<Self>;
    fn times(self, other: Self) -> Option<Self>;
    fn over(self, other: Self) -> Option<Self>;
    fn modulo(self, other: Self) -> Option<Self>;

    /// Whether this is the value that stands for `INF` or `-INF`.
    #[inline(always)]
    fn is_reserved(self) -> bool {
        self == Self::GREATEST || (Self::SIGNED && self == Self::LEAST)
    }
}

/// The values that an integer type holds.
#[derive(Clone, Copy)]
pub struct Limits {
    pub least: i128,
    pub greatest: u128,
}

/// A primitive integer.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a primitive integer")]
pub trait Int:
    Primitive + Ord + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    const BITS: u32;
    const LIMITS: Limits;

    fn wrapped_plus(self, other: Self) -> Self;
    fn wrapped_minus(self, other: Self) -> Self;
    /// `value as Self`.
    fn truncate(value: i128) -> Self;
    /// `self as i128`.
    fn extend(self) -> i128;

    /// The same number in another type, if it fits.
    #[inline(always)]
    fn convert<U: Int>(self) -> Option<U> {
        if const { (Self::BITS < U::BITS && U::SIGNED) || (Self::BITS <= U::BITS && Self::SIGNED == U::SIGNED) } {
            return Some(U::truncate(self.extend()));
        }
        let whole = self.extend();
        let converted = U::truncate(whole);
        // Only in 128 bits can the same bits be two numbers.
        if converted.extend() == whole && (whole >= 0 || Self::SIGNED == U::SIGNED) { Some(converted) } else { None }
    }
}

/// A primitive float.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a primitive float")]
pub trait Real:
    Primitive
    + Enters<Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + Neg<Output = Self>
{
}

/// A primitive number, or a reference to one.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a primitive integer or float")]
pub trait Number {
    type Value: Primitive;
    fn primitive(&self) -> Self::Value;
}

/// `T`, or a reference to it. Unlike [`Number`], it can give a literal its type.
#[diagnostic::on_unimplemented(message = "expected a primitive number, found `{Self}`")]
pub(crate) trait Holds<T> {
    fn held(&self) -> T;
}

/// What a value position of a table of `T` takes: a `T`, an integer, or a reference to either.
pub trait Enters<T> {
    fn entered(&self, may_be_infinite: bool) -> T;
}

/// A primitive integer, or a reference to one.
#[diagnostic::on_unimplemented(
    message = "expected an integer, found `{Self}`",
    label = "subscripts, bounds and moduli are whole numbers",
    note = "convert it, as in `x as usize`; a dimension without a range, such as `[key: {Self}]`, takes any hashable type"
)]
pub trait Integer {
    type Int: Int;
    fn int(&self) -> Self::Int;
}

/// A type that has `INF`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `INF`",
    label = "`INF` needs a primitive integer or float",
    note = "for another type, use `Option` or a value of your own"
)]
pub trait Infinite: Primitive {}

/// A type that has `-INF`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `-INF`",
    label = "`-INF` needs a signed integer or a float",
    note = "use a signed cell type such as `i64` or `S: Signed`, or start from 0"
)]
pub trait Signed: Primitive {}

macro_rules! number {
    ($type:ty, [$integer:ty, $float:ty], $least:expr, $greatest:expr, { $($operators:tt)* }) => {
        impl Kinds for $type {
            type IfInteger = $integer;
            type IfFloat = $float;
        }
        impl Primitive for $type {
            const ZERO: Self = 0 as Self;
            const ONE: Self = 1 as Self;
            const LEAST: Self = $least;
            const GREATEST: Self = $greatest;
            const SIGNED: bool = Self::LEAST < Self::ZERO;
            const IS_INTEGER: bool = 0.5 as Self == Self::ZERO;
            casts!(if_integer(self: Self) -> $integer, if_float(self: Self) -> $float);
            casts!(of_integer(integer: $integer) -> Self, of_float(float: $float) -> Self);
            $($operators)*
        }
        impl Number for $type {
            type Value = Self;
            #[inline(always)]
            fn primitive(&self) -> Self {
                *self
            }
        }
        impl Holds<$type> for $type {
            #[inline(always)]
            fn held(&self) -> Self {
                *self
            }
        }
        impl Infinite for $type {}
    };
}

macro_rules! casts {
    ($($name:ident($value:ident: $from:ty) -> $to:ty),*) => {$(
        #[inline(always)]
        fn $name($value: $from) -> $to {
            $value as $to
        }
    )*};
}

macro_rules! operators {
    (|$a:ident, $b:ident| $($name:ident => $result:expr),*) => {
        $(
            #[inline(always)]
            fn $name(self, $b: Self) -> Option<Self> {
                let $a = self;
                $result
            }
        )*
    };
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        number!($type, [$type, f32], Self::MIN, Self::MAX, {
            #[inline(always)]
            fn cast<I: Int>(integer: I) -> Self {
                integer.extend() as Self
            }
            operators!(|a, b|
                plus => a.checked_add(b), minus => a.checked_sub(b), times => a.checked_mul(b),
                over => a.checked_div(b), modulo => a.checked_rem(b)
            );
        });
        impl Int for $type {
            const BITS: u32 = Self::BITS;
            const LIMITS: Limits = Limits { least: Self::MIN as i128, greatest: Self::MAX as u128 };
            #[inline(always)]
            fn wrapped_plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn wrapped_minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline(always)]
            fn truncate(value: i128) -> Self {
                value as Self
            }
            #[inline(always)]
            fn extend(self) -> i128 {
                self as i128
            }
        }
        impl<T: Real> Enters<T> for $type {
            #[inline(always)]
            fn entered(&self, may_be_infinite: bool) -> T {
                to_float(*self, may_be_infinite)
            }
        }
        impl Integer for $type {
            type Int = Self;
            #[inline(always)]
            fn int(&self) -> Self {
                *self
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        number!($type, [u8, $type], Self::NEG_INFINITY, Self::INFINITY, {
            #[inline(always)]
            fn cast<I: Int>(integer: I) -> Self {
                match const { (I::BITS <= 64, I::SIGNED) } {
                    (true, true) => integer.extend() as i64 as Self,
                    (true, false) => integer.extend() as u64 as Self,
                    (false, true) => integer.extend() as Self,
                    (false, false) => integer.extend() as u128 as Self,
                }
            }
            operators!(|a, b|
                plus => Some(a + b), minus => Some(a - b), times => Some(a * b),
                over => Some(a / b), modulo => Some(a % b)
            );
        });
        impl Real for $type {}
        impl Enters<$type> for $type {
            #[inline(always)]
            fn entered(&self, _may_be_infinite: bool) -> Self {
                *self
            }
        }
    )*};
}

macro_rules! signed {
    ($($type:ty),*) => {$(impl Signed for $type {})*};
}

macro_rules! references {
    ($($reference:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Number> Number for $reference {
            type Value = T::Value;
            #[inline(always)]
            fn primitive(&self) -> T::Value {
                T::primitive(self)
            }
        }
        #[diagnostic::do_not_recommend]
        impl<V: Primitive, T: Holds<V>> Holds<V> for $reference {
            #[inline(always)]
            fn held(&self) -> V {
                T::held(self)
            }
        }
        impl<V, T: Enters<V>> Enters<V> for $reference {
            #[inline(always)]
            fn entered(&self, may_be_infinite: bool) -> V {
                T::entered(self, may_be_infinite)
            }
        }
        #[diagnostic::do_not_recommend]
        impl<T: Integer> Integer for $reference {
            type Int = T::Int;
            #[inline(always)]
            fn int(&self) -> T::Int {
                T::int(self)
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
floats!(f32, f64);
signed!(i8, i16, i32, i64, i128, isize, f32, f64);
references!(&T, &mut T);

/// `integer as T`, where an infinity stays one.
#[inline(always)]
pub(crate) fn to_float<T: Primitive, I: Int>(integer: I, may_be_infinite: bool) -> T {
    match may_be_infinite && integer.is_reserved() {
        true if integer < I::ZERO => T::LEAST,
        true => T::GREATEST,
        false => T::cast(integer),
    }
}

/// A choice without a branch. A debug build would only pay for the hint.
#[inline(always)]
pub(crate) fn select<T>(condition: bool, then: T, otherwise: T) -> T {
    if cfg!(debug_assertions) {
        return if condition { then } else { otherwise };
    }
    core::hint::select_unpredictable(condition, then, otherwise)
}

/// Any integer as a whole number.
#[inline(always)]
pub fn exact<E: Integer>(value: E) -> Outcome<i128> {
    match value.int().convert() {
        Some(whole) => Ok(whole),
        None => Err(Stop::IndexOverflow),
    }
}

/// `None` for an integer's `MAX`, a signed integer's `MIN` and a float's infinities; otherwise `Some(value)`.
///
/// ```
/// use dp_runtime::prelude::finite;
/// assert_eq!(finite(7_u32), Some(7));
/// assert_eq!(finite(u32::MAX), None);
/// ```
#[inline]
pub fn finite<T: Primitive>(value: impl Holds<T>) -> Option<T> {
    let value = value.held();
    (!value.is_reserved()).then_some(value)
}
