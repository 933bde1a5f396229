//! The values of solutions. Floats round as their cells do, and integers have room for any that can be listed.

use crate::arithmetic::exact::Exact;
use crate::arithmetic::{Last, Probe};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Primitive};
use core::ops::{Add, Neg};

pub trait Score: Copy + PartialOrd + Default + Add<Output = Self> + Neg<Output = Self> + From<Wide> {
    fn is_finite(self) -> bool;

    /// Turns a value into one of which the greatest is best, and back.
    #[inline(always)]
    fn merit(self, least: bool) -> Self {
        if least { -self } else { self }
    }
}

/// An integer of 192 bits.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
#[repr(Rust, packed(8))]
pub struct Wide {
    high: i64,
    low: u128,
}

impl Add for Wide {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (low, carry) = self.low.overflowing_add(other.low);
        Self { high: self.high.wrapping_add(other.high).wrapping_add(carry.into()), low }
    }
}

impl Neg for Wide {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: !self.high, low: !self.low } + Self { high: 0, low: 1 }
    }
}

impl Score for Wide {
    #[inline(always)]
    fn is_finite(self) -> bool {
        true
    }
}

/// A term of an additive rule.
#[diagnostic::on_unimplemented(
    message = "`top`, `count_best`, `sample` and `marginals` need primitive cells, not `{Self}`",
    note = "`solution` and `picks` take any type"
)]
pub trait Term {
    type Score: Score;

    fn score(&self) -> Self::Score;
    /// Whether it is infinite or `false`.
    fn is_void(&self, has_infinities: bool) -> bool;
}

/// A cell that `top` can give.
pub trait Scored: Term + Sized {
    /// Whether its rules may have skipped candidates, so that running all of them can meet new faults.
    const SKIPS: bool = false;

    fn of(score: Self::Score, has_infinities: bool) -> Outcome<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: Term> Term for &T {
    type Score = T::Score;

    #[inline(always)]
    fn score(&self) -> T::Score {
        T::score(self)
    }

    #[inline(always)]
    fn is_void(&self, has_infinities: bool) -> bool {
        T::is_void(self, has_infinities)
    }
}

#[diagnostic::do_not_recommend]
impl Term for bool {
    type Score = Wide;

    fn score(&self) -> Wide {
        Wide::default()
    }

    fn is_void(&self, _: bool) -> bool {
        !self
    }
}

#[diagnostic::do_not_recommend]
impl Term for Exact {
    type Score = Wide;

    fn score(&self) -> Wide {
        self.parts().map_or(Wide::default(), |(is_negative, size)| widened(size).merit(is_negative))
    }

    fn is_void(&self, _: bool) -> bool {
        self.parts().is_none()
    }
}

impl Scored for bool {
    const SKIPS: bool = true;

    fn of(_: Wide, _: bool) -> Outcome<Self> {
        Ok(true)
    }
}

#[inline(always)]
fn widened<T: Int>(value: T) -> Wide {
    Wide { high: -i64::from(value < T::ZERO), low: value.extend() as u128 }
}

fn narrowed<T: Int>(score: Wide, has_infinities: bool) -> Outcome<T> {
    let value = T::truncate(score.low as i128);
    match (widened(value) == score, has_infinities && value.is_reserved()) {
        (true, false) => Ok(value),
        (true, true) => Err(Stop::Reserved),
        (false, _) => Err(Stop::Overflow),
    }
}

macro_rules! terms {
    ($($type:ty),* => $score:ty, $widen:expr, $narrow:expr, $is_float:literal) => {$(
        #[diagnostic::do_not_recommend]
        impl Term for $type {
            type Score = $score;

            #[inline(always)]
            fn score(&self) -> $score {
                $widen(*self)
            }

            #[inline(always)]
            fn is_void(&self, has_infinities: bool) -> bool {
                ($is_float || has_infinities) && self.is_reserved()
            }
        }

        impl Scored for $type {
            fn of(score: $score, has_infinities: bool) -> Outcome<Self> {
                $narrow(score, has_infinities)
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        terms!($type => $type, core::convert::identity, |score, _| Ok(score), true);

        /// Only so that a generic rule compiles: the exact retry, whose terms are wide, declines for floats.
        impl From<Wide> for $type {
            fn from(_: Wide) -> Self {
                Self::NAN
            }
        }

        impl Score for $type {
            #[inline(always)]
            fn is_finite(self) -> bool {
                Self::is_finite(self)
            }
        }
    )*};
}

terms!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize => Wide, widened, narrowed, false);
floats!(f32, f64);

impl<T: Scored> Probe<T> {
    /// A cell's value, unless it is infinite or `false`.
    #[inline(always)]
    pub fn solved(&self, value: T, has_infinities: bool) -> Option<T> {
        (!value.is_void(has_infinities)).then_some(value)
    }
}

impl<T> Last<T> {
    pub fn solved(&self, value: T, _has_infinities: bool) -> Option<T> {
        Some(value)
    }
}
