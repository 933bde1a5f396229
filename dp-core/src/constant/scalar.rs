//! The primitive types, as constants.

use crate::number::{Infinite, Int, Limits, Signed};

#[diagnostic::on_unimplemented(
    message = "a `const fn` computes with primitive types, and `{Self}` is none",
    note = "use an integer, a float, `bool` or `char`, or remove the `const`"
)]
pub trait Scalar: Copy {
    const NAME: &'static str;
    /// `None` unless it is an integer.
    const INTEGER: Option<Limits>;
    const ZERO: Self;
    const ONE: Self;
    const LEAST: Self;
    const GREATEST: Self;
}

/// A primitive, or a reference to one.
#[diagnostic::on_unimplemented(message = "a `const fn` computes with primitive types, and `{Self}` is none")]
pub trait Operand {
    type Value: Scalar;
}

impl<T: Operand> Operand for &T {
    type Value = T::Value;
}

impl<T: Operand> Operand for &mut T {
    type Value = T::Value;
}

macro_rules! scalars {
    ($limits:expr, $zero:expr, $one:expr, $least:expr, $greatest:expr; $($type:ty),*) => {$(
        impl Scalar for $type {
            const NAME: &'static str = stringify!($type);
            const INTEGER: Option<Limits> = $limits;
            const ZERO: Self = $zero;
            const ONE: Self = $one;
            const LEAST: Self = $least;
            const GREATEST: Self = $greatest;
        }
        impl Operand for $type {
            type Value = Self;
        }
    )*};
}

scalars!(
    Some(Self::LIMITS), 0, 1, Self::MIN, Self::MAX;
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);
scalars!(None, 0.0, 1.0, Self::NEG_INFINITY, Self::INFINITY; f32, f64);
scalars!(None, false, true, false, true; bool);
scalars!(None, '\0', '\x01', '\0', Self::MAX; char);

/// The primitive behind any references. Given the same operand twice, it has the second one coerced.
#[inline(always)]
pub const fn value<E: Operand>(_operand: &E, value: &E::Value) -> E::Value {
    *value
}

/// A value of a list's type, from behind any references.
pub const fn like<T: Copy>(_list: &[T], value: &T) -> T {
    *value
}

pub const fn repeated<T: Copy, const N: usize>(value: T) -> [T; N] {
    [value; N]
}

/// How many cells fit in `bytes`.
pub const fn capacity<T>(bytes: usize) -> usize {
    if size_of::<T>() == 0 { 0 } else { bytes / size_of::<T>() }
}

pub const fn zero<T: Scalar>() -> T {
    T::ZERO
}

pub const fn one<T: Scalar>() -> T {
    T::ONE
}

pub const fn infinity<T: Infinite>() -> T {
    T::GREATEST
}

pub const fn negative_infinity<T: Signed>() -> T {
    T::LEAST
}
