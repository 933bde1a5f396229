//! The rounds of a `for`, as places on a line.

use super::join::{FINITE, Tie};
use crate::arithmetic::Numeric;
use crate::fault::{Outcome, Stop};

/// A few numbers up to this can be added and negated unchecked.
const FARTHEST: i64 = 1 << 59;

/// The places from `start` to before `end`. The variable of the `for` is a place plus `origin`.
#[derive(Clone, Copy)]
pub struct Span {
    pub(super) start: i64,
    pub(super) end: i64,
    pub origin: i64,
    /// -1 if the rounds go down.
    heading: i64,
}

#[inline(always)]
fn near(number: i64) -> Outcome<i64> {
    if (-FARTHEST..FARTHEST).contains(&number) { Ok(number) } else { Err(Stop::Declined) }
}

/// Rounded down, for a positive divisor. Most numbers are spared the steps for a sign.
#[inline(always)]
fn quotient(dividend: i64, divisor: i64) -> i64 {
    match (u32::try_from(dividend), u32::try_from(divisor)) {
        (_, Ok(1)) => dividend,
        (Ok(dividend), Ok(divisor @ 1..)) => (dividend / divisor).into(),
        _ => dividend.div_euclid(divisor),
    }
}

impl Span {
    #[inline(always)]
    pub(super) fn new(start: i64, end: i64, is_inclusive: bool, is_reversed: bool) -> Outcome<Self> {
        let (end, heading) = (near(end)? + i64::from(is_inclusive), if is_reversed { -1 } else { 1 });
        Ok(Self { start: near(start)?, end, origin: 0, heading })
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    /// Declines unless it has so many rounds.
    #[inline(always)]
    pub fn has(self, rounds: i64) -> Outcome<()> {
        if self.end - self.start >= rounds { Ok(()) } else { Err(Stop::Declined) }
    }

    /// Declines unless each round is the same number as an `i32`, a `u32` or anything wider.
    #[inline(always)]
    pub fn fits_any_cast(self) -> Outcome<()> {
        if self.start >= 0 && self.end <= i64::from(i32::MAX) { Ok(()) } else { Err(Stop::Declined) }
    }

    /// Keeps the rounds `k` for which `offset + step * k` is not negative.
    #[inline(always)]
    pub fn clip(&mut self, [offset, step]: [i64; 2]) -> Outcome<()> {
        match (near(offset)?, near(step)?) {
            (offset, 1..) => self.start = self.start.max(-quotient(offset, step)),
            (offset, ..0) => self.end = self.end.min(quotient(offset, -step) + 1),
            (0.., 0) => {}
            (..0, 0) => self.end = self.start,
        }
        Ok(())
    }

    /// Makes the place of a round `k` stand for `offset + step * k`, and gives what that leaves when divided by `step`.
    #[inline(always)]
    pub fn follow(&mut self, [offset, step]: [i64; 2]) -> Outcome<i64> {
        let stride @ 1.. = near(step)?.abs() else { return Err(Stop::Declined) };
        let steps = quotient(near(offset)?, stride);
        let shift = if step < 0 { -steps } else { steps };
        (self.start, self.end, self.origin) = (self.start + shift, self.end + shift, -shift);
        Ok(offset - steps * stride)
    }

    #[inline(always)]
    pub(super) fn tie<T: Tie>(self, place: i64) -> T {
        T::of(self.heading * place)
    }

    /// A total for a path, as a pair whose least is the winner: its value, and its round counted in the loop's direction.
    #[inline(always)]
    pub fn ranking(self, (value, tie): (i64, i64)) -> Outcome<(i64, i64)> {
        Ok((value, FINITE.plus(tie, self.heading * self.origin)?))
    }

    /// The variable of the `for` in the round of a ranking. Declines if it has no candidate, or an infinite one.
    #[inline(always)]
    pub fn winner(self, (value, round): (i64, i64)) -> Outcome<i64> {
        if value == i64::MAX || value == i64::MIN { Err(Stop::Declined) } else { Ok(self.heading * round) }
    }
}
