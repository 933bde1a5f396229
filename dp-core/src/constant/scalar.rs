//! The primitive types, as constants.

use crate::number::{Infinite, Signed};

/// The values that an integer type holds.
#[derive(Clone, Copy)]
pub struct Limits {
    pub(super) least: i128,
    pub(super) greatest: u128,
}

#[diagnostic::on_unimplemented(
    message = "a `const fn` computes with primitive types, and `{Self}` is none",
    note = "use an integer, a float, `bool` or `char`, or remove the `const`"
)]
pub trait Scalar: Copy {
    const NAME: &'static str;
    /// `None` unless it is an integer.
    const LIMITS: Option<Limits>;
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
    ($is_integer:expr, $zero:expr, $one:expr, $least:expr, $greatest:expr; $($type:ty),*) => {$(
        impl Scalar for $type {
            const NAME: &'static str = stringify!($type);
            const LIMITS: Option<Limits> = if $is_integer {
                Some(Limits { least: <$type>::LEAST as i128, greatest: <$type>::GREATEST as u128 })
            } else {
                None
            };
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
    true, 0, 1, Self::MIN, Self::MAX;
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);
scalars!(false, 0.0, 1.0, Self::NEG_INFINITY, Self::INFINITY; f32, f64);
scalars!(false, false, true, false, true; bool);
scalars!(false, '\0', '\x01', '\0', Self::MAX; char);

/// The primitive behind any references. Given the same operand twice, it has the second one coerced.
#[inline(always)]
pub const fn value<E: Operand>(_operand: &E, value: &E::Value) -> E::Value {
    *value
}

/// How many cells fit in `bytes`.
#[must_use]
pub const fn capacity<T>(bytes: usize) -> usize {
    if size_of::<T>() == 0 { 0 } else { bytes / size_of::<T>() }
}

#[must_use]
pub const fn zero<T: Scalar>() -> T {
    T::ZERO
}

#[must_use]
pub const fn one<T: Scalar>() -> T {
    T::ONE
}

#[must_use]
pub const fn infinity<T: Infinite>() -> T {
    T::GREATEST
}

#[must_use]
pub const fn negative_infinity<T: Signed>() -> T {
    T::LEAST
}
