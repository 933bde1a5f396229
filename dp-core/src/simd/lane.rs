//! The types that a vector lane can hold, and how cells and inputs enter and leave them.

use crate::number::{Int, Primitive};
use core::any::Any;

/// `i16`, `i32`, `i64`, `f32` or `f64`. In an integer lane, `MAX` and `MIN` stand for `INF` and `-INF`.
pub trait Lane: Primitive + Send + Sync + 'static {
    const INTEGER: bool;

    /// Truncates for an integer lane. A float lane gives NaN where it could not be exact.
    fn from_whole(value: i64) -> Self;
    /// An integer lane gives `MIN`, and a float lane NaN where it could not be exact.
    fn from_real(value: f64) -> Self;
    fn whole(self) -> i64;
    fn real(self) -> f64;
    fn erase(lanes: &mut [Self]) -> Lanes<'_>;
    /// The values, if they have this very type.
    fn of_view(view: View<'_>) -> Option<&[Self]>;

    /// For a float lane.
    #[inline(always)]
    fn nearest(value: f64) -> Self {
        Self::from_real(if size_of::<Self>() == size_of::<f32>() { (value as f32).into() } else { value })
    }

    /// The lane for the infinity with this sign.
    #[inline(always)]
    fn infinity(sign: i8) -> Self {
        if sign < 0 { Self::LEAST } else { Self::GREATEST }
    }
}

/// Lanes of any type, so that what fills them is compiled once for all of them.
pub enum Lanes<'a> {
    I16(&'a mut [i16]),
    I32(&'a mut [i32]),
    I64(&'a mut [i64]),
    F32(&'a mut [f32]),
    F64(&'a mut [f64]),
}

/// The user's values, where they have the type of a lane and so need no conversion.
pub enum View<'a> {
    I16(&'a [i16]),
    I32(&'a [i32]),
    I64(&'a [i64]),
    F32(&'a [f32]),
    F64(&'a [f64]),
    Other,
}

/// Runs `$body` with `$lanes` as the slice inside.
macro_rules! with_lanes {
    ($lanes:ident => $body:expr) => {
        match $lanes {
            Lanes::I16($lanes) => $body,
            Lanes::I32($lanes) => $body,
            Lanes::I64($lanes) => $body,
            Lanes::F32($lanes) => $body,
            Lanes::F64($lanes) => $body,
        }
    };
}
pub(crate) use with_lanes;

macro_rules! lanes {
    ($($type:ident $variant:ident $integer:literal |$whole:ident| $from_whole:expr, |$real:ident| $from_real:expr;)*) => {$(
        impl Lane for $type {
            const INTEGER: bool = $integer;
            #[inline(always)]
            fn from_whole($whole: i64) -> Self {
                $from_whole
            }
            #[inline(always)]
            fn from_real($real: f64) -> Self {
                $from_real
            }
            #[inline(always)]
            fn whole(self) -> i64 {
                self as i64
            }
            #[inline(always)]
            fn real(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn erase(lanes: &mut [Self]) -> Lanes<'_> {
                Lanes::$variant(lanes)
            }
            #[inline(always)]
            fn of_view(view: View<'_>) -> Option<&[Self]> {
                if let View::$variant(values) = view { Some(values) } else { None }
            }
        }
    )*};
}

lanes! {
    i16 I16 true |whole| whole as i16, |_real| Self::MIN;
    i32 I32 true |whole| whole as i32, |_real| Self::MIN;
    i64 I64 true |whole| whole, |_real| Self::MIN;
    f32 F32 false |whole| if whole.unsigned_abs() < 1 << 24 { whole as f32 } else { Self::NAN },
        |real| if f64::from(real as f32) == real { real as f32 } else { Self::NAN };
    f64 F64 false |whole| if whole.unsigned_abs() < 1 << 53 { whole as f64 } else { Self::NAN }, |real| real;
}

/// A value that keeps its order in a lane. One that does not fit becomes an end of the lane's range or NaN, which no
/// proof accepts.
pub trait Scalar: Copy + 'static {
    const BLANK: Self;

    fn to_lane<L: Lane>(self) -> L;

    /// The lanes, if they have this very type.
    #[inline(always)]
    fn of_lanes<'l>(lanes: &'l mut Lanes) -> Option<&'l mut [Self]> {
        fn cast<'l, E: 'static, L: 'static>(lanes: &'l mut [L]) -> Option<&'l mut [E]> {
            let same: for<'s> fn(&'s mut [L]) -> &'s mut [L] = |lanes| lanes;
            (&same as &dyn Any).downcast_ref::<for<'s> fn(&'s mut [L]) -> &'s mut [E]>().map(|same| same(lanes))
        }
        with_lanes!(lanes => cast(lanes))
    }

    /// As [`Self::to_lane`], for a value that may be the infinity with this sign.
    #[inline(always)]
    fn to_lane_or_infinity<L: Lane>(self, _sign: i8) -> L {
        self.to_lane()
    }
}

/// A primitive cell type.
pub trait CellScalar: Scalar {
    /// A lane that is known to fit, or to be the infinity with this sign unless that is 0.
    fn from_lane<L: Lane>(lane: L, sign: i8) -> Self;
}

impl<T: Int> Scalar for T {
    const BLANK: T = T::ZERO;

    #[inline(always)]
    fn to_lane<L: Lane>(self) -> L {
        let (least, greatest) = if L::INTEGER { (L::LEAST.whole(), L::GREATEST.whole()) } else { (i64::MIN, i64::MAX) };
        let clamped = self.max(least.convert().unwrap_or(T::LEAST)).min(greatest.convert().unwrap_or(T::GREATEST));
        L::from_whole(clamped.extend() as i64)
    }

    #[inline(always)]
    fn to_lane_or_infinity<L: Lane>(self, sign: i8) -> L {
        match self.to_lane::<L>() {
            _ if self == if sign < 0 { T::LEAST } else { T::GREATEST } => L::infinity(sign),
            saturated if saturated == L::infinity(sign) => L::infinity(-sign),
            lane => lane,
        }
    }
}

impl<T: Int> CellScalar for T {
    #[inline(always)]
    fn from_lane<L: Lane>(lane: L, sign: i8) -> T {
        match sign {
            1 if lane == L::GREATEST => T::GREATEST,
            -1 if lane == L::LEAST => T::LEAST,
            _ => T::truncate(lane.whole().into()),
        }
    }
}

macro_rules! floats {
    ($($type:ident)*) => {$(
        impl Scalar for $type {
            const BLANK: Self = 0.0;
            #[inline(always)]
            fn to_lane<L: Lane>(self) -> L {
                L::from_real(self.into())
            }
        }
        impl CellScalar for $type {
            #[inline(always)]
            fn from_lane<L: Lane>(lane: L, _: i8) -> Self {
                lane.real() as Self
            }
        }
    )*};
}

floats!(f32 f64);

impl Scalar for bool {
    const BLANK: Self = false;

    #[inline(always)]
    fn to_lane<L: Lane>(self) -> L {
        u8::from(self).to_lane()
    }
}

impl Scalar for char {
    const BLANK: Self = '\0';

    #[inline(always)]
    fn to_lane<L: Lane>(self) -> L {
        u32::from(self).to_lane()
    }
}

/// Converts `values`, among which the infinity with this sign may be unless that is 0.
#[inline(always)]
pub fn convert<E: Scalar, L: Lane>(values: &[E], lanes: &mut [L], sign: i8) {
    let pairs = lanes.iter_mut().zip(values);
    if sign == 0 {
        pairs.for_each(|(lane, value)| *lane = value.to_lane());
    } else {
        pairs.for_each(|(lane, value)| *lane = value.to_lane_or_infinity(sign));
    }
}
