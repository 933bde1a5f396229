//! The bounds that make a function generic over the primitive numbers.

use crate::fills::wavefront::AsScalar;
use crate::number::{self, Holds, Infinite};
use crate::questions::way::Scored;
use crate::simd::CellScalar;
use core::fmt::Debug;
use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign};

/// A primitive integer or float. No other type can implement it.
///
/// A cell of a type `S: Number` has the checks, the literals, the `INF` and the speed of the type that `S` stands for.
///
/// ```
/// use dp_runtime::{Number, prelude::*};
///
/// dp! {
///     fn cheapest_climb<S: Number>(cost: &[S]) -> S {
///         state paid[i in 0..cost.len()]: S;
///         sentinel paid = 0;
///         paid[i] = cost[i] + min(paid[i + 1], paid[i + 2]);
///         min(paid[0], paid[1])
///     }
/// }
///
/// assert_eq!((cheapest_climb(&[10_u8, 15, 20]), cheapest_climb(&[0.5, 4.0, 0.25])), (15, 0.75));
/// ```
pub trait Number:
    Copy
    + PartialOrd
    + Default
    + Debug
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + RemAssign
    + Sum
    + Product
    + Sealed
{
}

/// A [`Number`] with negative values and a `-INF`: a signed integer or a float.
pub trait Signed: Number + Neg<Output = Self> + number::Signed {}

/// What the runtime needs of a primitive cell.
pub trait Sealed:
    Infinite + Holds<Self> + number::Number<Value = Self> + AsScalar<Scalar = Self> + CellScalar + Scored
{
}

macro_rules! numbers {
    ($($unsigned:ty)*; $($signed:ty)*) => {
        $(impl Sealed for $unsigned {} impl Number for $unsigned {})*
        $(impl Sealed for $signed {} impl Number for $signed {} impl Signed for $signed {})*
    };
}

numbers!(u8 u16 u32 u64 u128 usize; i8 i16 i32 i64 i128 isize f32 f64);
