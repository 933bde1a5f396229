//! The primitive types, as constants.

use crate::number::{Infinite, Int, Limits, Signed};

#[diagnostic::on_unimplemented(
    message = "a `const fn` computes with primitive types, and `{Self}` is none",
    note = "use an integer, a float, `bool` or `char`, or remove the `const`"
)]
pub trait Scalar: Copy {
    /// What the steps of a rule are computed in.
    type Exact: Scalar;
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
    ($exact:ty, $limits:expr, $zero:expr, $one:expr, $least:expr, $greatest:expr; $($type:ty),*) => {$(
        impl Scalar for $type {
            type Exact = $exact;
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

scalars!(i128, Some(Self::LIMITS), 0, 1, Self::MIN, Self::MAX; u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize);
scalars!(Self, Some(Self::LIMITS), 0, 1, Self::MIN, Self::MAX; u128);
scalars!(Self, None, 0.0, 1.0, Self::NEG_INFINITY, Self::INFINITY; f32, f64);
scalars!(Self, None, false, true, false, true; bool);
scalars!(Self, None, '\0', '\x01', '\0', Self::MAX; char);

/// Given one operand twice, it has the second coerced to the primitive behind any references, with no call.
pub struct Behind<'o, E: Operand>(pub &'o E, pub &'o E::Value);

/// What a value position of a table of `T` takes, if those are floats or no numbers.
#[diagnostic::on_unimplemented(message = "expected `{T}` or an integer, found `{Self}`")]
pub trait Becomes<T>: Scalar {}

impl<T: Scalar> Becomes<T> for T {}

/// Whether the type of the first argument holds a whole number.
pub const fn holds<T: Int>(_: T, whole: i128) -> bool {
    whole >= T::LIMITS.least && (whole < 0 || whole as u128 <= T::LIMITS.greatest)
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

pub const fn infinity<T: Infinite>() -> T {
    T::GREATEST
}

pub const fn negative_infinity<T: Signed>() -> T {
    T::LEAST
}
