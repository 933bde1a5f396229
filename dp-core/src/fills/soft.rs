//! A soft `min` or `max` is the hard one, moved by what the candidates that lose to it weigh.

use super::instruction_set::widest;
use crate::arithmetic::{Last, Probe, Second};
use crate::fault::{Outcome, Stop};
use crate::simd::portable::Array;
use crate::simd::soft::weight;
use crate::simd::vector::Vector;
use core::cell::Cell;
#[cfg(not(feature = "std"))]
use libm::{exp as EXP, log as LN, log1p as LN_1P};

#[cfg(feature = "std")]
const EXP: fn(f64) -> f64 = f64::exp;
#[cfg(feature = "std")]
const LN: fn(f64) -> f64 = f64::ln;
#[cfg(feature = "std")]
const LN_1P: fn(f64) -> f64 = f64::ln_1p;

/// Fewer weights than these are not worth vector lanes.
const FEWEST_IN_LANES: usize = 5;

/// A float, whose weights are worked out in `f64`.
#[diagnostic::on_unimplemented(message = "`soft` needs a float cell type, not `{Self}`", label = "use `f64` or `f32`")]
pub trait Soft: Copy + Into<f64> {
    fn rounded(value: f64) -> Self;
}

impl Soft for f64 {
    #[inline(always)]
    fn rounded(value: f64) -> Self {
        value
    }
}

impl Soft for f32 {
    #[inline(always)]
    fn rounded(value: f64) -> Self {
        value as Self
    }
}

/// The temperature of a soft table.
#[derive(Clone, Copy, PartialEq)]
pub struct Temperature {
    degrees: f64,
    /// `2 / degrees`, kept finite. Differences are taken between halves, which cannot overflow.
    scale: f64,
}

impl Temperature {
    #[inline]
    pub fn new<T: Soft>(degrees: T) -> Outcome<Self> {
        let degrees: f64 = degrees.into();
        let scale = (2.0 / degrees.abs()).min(f64::MAX);
        if (0.0..f64::INFINITY).contains(&degrees) { Ok(Self { degrees, scale }) } else { Err(Stop::BadTemperature) }
    }

    pub(crate) fn is_zero(self) -> bool {
        self.degrees == 0.0
    }

    /// What a value weighs beside one that is no less, and weighs 1.
    #[inline(always)]
    fn weight(self, value: f64, greatest: f64) -> f64 {
        if value.is_finite() { EXP((0.5 * value - 0.5 * greatest) * self.scale) } else { 0.0 }
    }

    /// Replaces each value by its weight, and gives their sum.
    #[inline(always)]
    pub(crate) fn weigh(self, values: &mut [f64], greatest: f64) -> f64 {
        // A debug build would take the lanes one by one.
        if values.len() >= FEWEST_IN_LANES && !cfg!(debug_assertions) {
            return self.weigh_in_lanes(values, greatest);
        }
        values.iter_mut().for_each(|value| *value = self.weight(*value, greatest));
        values.iter().sum()
    }

    /// The optimiser widens a loop over single lanes.
    fn weigh_in_lanes(self, values: &mut [f64], greatest: f64) -> f64 {
        type Lane = Array<f64, 1>;
        widest(
            #[inline(always)]
            || {
                let (greatest, scale) = (Lane::splat(greatest), Lane::splat(self.scale));
                for value in Lane::chunks(Cell::from_mut(values).as_slice_of_cells()) {
                    weight(Lane::load(value), greatest, scale).store(value);
                }
                let (fours, rest) = values.as_chunks();
                let sums = fours.iter().fold([0.0; 4], |[a, b, c, d], [e, f, g, h]| [a + e, b + f, c + g, d + h]);
                sums.iter().chain(rest).sum()
            },
        )
    }

    /// The losers wait in `room`, so that many can be weighed at once.
    #[inline(always)]
    pub fn rivals<const LEAST: bool>(self, room: &mut [f64]) -> Rivals<'_, LEAST> {
        let none = f64::NEG_INFINITY;
        Rivals { temperature: self, greatest: none, room, waiting: 0, weight: 0.0, beside: none }
    }
}

/// The candidates of a soft reducer so far. Those of a `min` are negated.
pub struct Rivals<'r, const LEAST: bool> {
    temperature: Temperature,
    greatest: f64,
    room: &'r mut [f64],
    waiting: usize,
    /// What the other losers weigh beside a value. The greatest is left out, so that a small weight is not lost beside 1.
    weight: f64,
    beside: f64,
}

impl<const LEAST: bool> Rivals<'_, LEAST> {
    #[inline(always)]
    fn add(&mut self, candidate: f64) {
        let candidate = if LEAST { -candidate } else { candidate };
        let loser = if candidate < self.greatest { candidate } else { self.greatest };
        self.greatest = if candidate > self.greatest { candidate } else { self.greatest };
        if self.waiting == self.room.len() {
            self.weigh_waiting();
        }
        self.room[self.waiting] = loser;
        self.waiting += 1;
    }

    #[inline(always)]
    fn weigh_waiting(&mut self) {
        let (temperature, greatest) = (self.temperature, self.greatest);
        let losers = &mut self.room[..core::mem::take(&mut self.waiting)];
        if temperature.is_zero() {
            return;
        }
        let earlier = if self.weight > 0.0 { self.weight * temperature.weight(self.beside, greatest) } else { 0.0 };
        (self.weight, self.beside) = (earlier + temperature.weigh(losers, greatest), greatest);
    }

    #[inline(always)]
    fn soften(&mut self, best: f64) -> f64 {
        self.weigh_waiting();
        if self.weight == 0.0 || !best.is_finite() {
            return best;
        }
        // The plain logarithm is faster, and loses nothing of a weight that is not small.
        let excess =
            self.temperature.degrees * if self.weight < 0.5 { LN_1P(self.weight) } else { LN(1.0 + self.weight) };
        if LEAST { best - excess } else { best + excess }
    }
}

impl<T: Soft> Probe<T> {
    /// Notes a candidate, on its way to the hard reducer.
    #[inline(always)]
    pub fn rival<const LEAST: bool>(&self, candidate: T, rivals: &mut Rivals<LEAST>) -> T {
        rivals.add(candidate.into());
        candidate
    }

    /// The soft reducer's value, from the hard one's.
    #[inline(always)]
    pub fn softened<const LEAST: bool>(&self, best: T, rivals: &mut Rivals<LEAST>) -> T {
        T::rounded(rivals.soften(best.into()))
    }
}

impl<T: Soft> Second<&T> {
    #[inline(always)]
    pub fn rival<const LEAST: bool>(&self, candidate: &T, rivals: &mut Rivals<LEAST>) -> T {
        Probe::<T>::NEW.rival(*candidate, rivals)
    }
}

/// A reducer of anything but floats stays hard.
impl<T> Last<T> {
    pub fn rival<const LEAST: bool>(&self, candidate: T, _rivals: &mut Rivals<LEAST>) -> T {
        candidate
    }

    pub fn softened<const LEAST: bool>(&self, best: T, _rivals: &mut Rivals<LEAST>) -> T {
        best
    }
}
