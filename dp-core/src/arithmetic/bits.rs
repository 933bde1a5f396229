//! The arithmetic of every integer type, on its *bits*: an `i128` that is negative for the upper half of `u128`.
//!
//! A `const fn` can call no trait's method, so it does everything here. Other functions leave their rare cases to it.
//! The compiler limits the calls that a constant may make, so the common cases make few.

use crate::fault::{Outcome, Stop};
use crate::number::{Int, Limits};

#[derive(Clone, Copy)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// Of the left operand.
    Negate,
}

#[derive(Clone, Copy)]
pub struct OnBits {
    pub limits: Limits,
    /// Whether the greatest value is `INF`, and a negative least one `-INF`.
    pub infinite: bool,
    /// 0 if there is none.
    pub modulus: u128,
    pub overflow: Stop,
}

impl Limits {
    #[inline(always)]
    pub(crate) const fn reserves(self, bits: i128) -> bool {
        bits == self.greatest as i128 || (self.least < 0 && bits == self.least)
    }
}

impl OnBits {
    /// Converts a number of a type with the `source` limits.
    #[inline(always)]
    pub const fn admit(self, source: Limits, bits: i128, may_be_infinite: bool) -> Outcome<i128> {
        let negative = source.least < 0 && bits < 0;
        if may_be_infinite && source.reserves(bits) {
            return match (self.infinite, self.modulus) {
                (true, _) => self.infinity(negative),
                (false, 0) => Err(Stop::Reserved),
                _ => Err(Stop::InfiniteOperand),
            };
        }
        if self.modulus != 0 {
            let rest = if negative { bits.unsigned_abs() } else { bits as u128 } % self.modulus;
            return Ok(if negative && rest != 0 { self.modulus - rest } else { rest } as i128);
        }
        if if negative { bits < self.limits.least } else { bits as u128 > self.limits.greatest } {
            return Err(self.overflow);
        }
        if self.infinite && self.limits.reserves(bits) { Err(Stop::Reserved) } else { Ok(bits) }
    }

    #[inline(always)]
    pub const fn apply(self, operator: Operator, a: i128, b: i128) -> Outcome<i128> {
        if self.modulus != 0 {
            let (a, b) = match (operator, a as u128, b as u128) {
                (Operator::Divide, a, b) => match self.inverse(b) {
                    Ok(inverse) => (a, inverse),
                    Err(stop) => return Err(stop),
                },
                (_, a, b) => (a, b),
            };
            return Ok(self.residue(operator, a, b) as i128);
        }
        if b == 0 && matches!(operator, Operator::Divide | Operator::Remainder) {
            return Err(Stop::DivisionByZero);
        }
        if self.infinite && (self.limits.reserves(a) || self.limits.reserves(b)) {
            return self.apply_to_infinity(operator, a, b);
        }
        macro_rules! checked {
            ($a:expr, $b:expr, $source:expr) => {{
                let result = match operator {
                    Operator::Add => $a.checked_add($b),
                    Operator::Subtract => $a.checked_sub($b),
                    Operator::Multiply => $a.checked_mul($b),
                    Operator::Divide => $a.checked_div($b),
                    Operator::Remainder => Some($a.wrapping_rem($b)),
                    Operator::Negate => $a.checked_neg(),
                };
                match result {
                    Some(result) => self.admit($source, result as i128, false),
                    None => Err(self.overflow),
                }
            }};
        }
        match (operator, self.limits.greatest) {
            (Operator::Add, ..=NARROW) => self.admit(i128::LIMITS, a + b, false),
            (Operator::Subtract, ..=NARROW) => self.admit(i128::LIMITS, a - b, false),
            (_, u128::MAX) => checked!(a as u128, b as u128, self.limits),
            _ => checked!(a, b, i128::LIMITS),
        }
    }

    #[inline(always)]
    pub const fn infinity(self, negative: bool) -> Outcome<i128> {
        match negative {
            false => Ok(self.limits.greatest as i128),
            true if self.limits.least < 0 => Ok(self.limits.least),
            true => Err(self.overflow),
        }
    }

    #[inline(always)]
    pub const fn apply_to_infinity(self, operator: Operator, a: i128, b: i128) -> Outcome<i128> {
        let (a_infinite, b_infinite) = (self.limits.reserves(a), self.limits.reserves(b));
        let (a_negative, b_negative) = (self.limits.least < 0 && a < 0, self.limits.least < 0 && b < 0);
        match operator {
            Operator::Add if !(a_infinite && b_infinite && a != b) => Ok(if a_infinite { a } else { b }),
            Operator::Subtract if !a_infinite => self.infinity(!b_negative),
            Operator::Subtract if a != b => Ok(a),
            Operator::Multiply if a != 0 && b != 0 => self.infinity(a_negative != b_negative),
            Operator::Divide if !b_infinite => self.infinity(a_negative != b_negative),
            Operator::Divide if !a_infinite => Ok(0),
            Operator::Remainder if !a_infinite => Ok(a),
            Operator::Negate => self.infinity(!a_negative),
            _ => Err(Stop::InfiniteOperand),
        }
    }

    /// By Euclid's algorithm. The factors alternate in sign, so it is enough to keep their sizes.
    #[inline]
    pub const fn inverse(self, residue: u128) -> Outcome<u128> {
        let (mut rests, mut factors, mut is_negative) = ([self.modulus, residue], [0, 1], true);
        while rests[1] != 0 {
            let is_narrow = self.modulus <= NARROW;
            let quotient = if is_narrow { (rests[0] as u64 / rests[1] as u64) as u128 } else { rests[0] / rests[1] };
            rests = [rests[1], rests[0] - quotient * rests[1]];
            (factors, is_negative) = ([factors[1], factors[0] + quotient * factors[1]], !is_negative);
        }
        match rests[0] {
            1 if is_negative => Ok(self.residue(Operator::Negate, factors[0], 0)),
            1 => Ok(factors[0]),
            _ => Err(Stop::NoInverse),
        }
    }

    /// The `b` of a division is already inverted.
    #[inline(always)]
    const fn residue(self, operator: Operator, a: u128, b: u128) -> u128 {
        match operator {
            Operator::Add => self.residue_sum(a, b),
            Operator::Subtract => self.residue_sum(a, self.modulus - b),
            Operator::Negate => self.residue_sum(0, self.modulus - a),
            _ => self.residue_product(a, b),
        }
    }

    /// `b` may be the modulus itself.
    #[inline(always)]
    const fn residue_sum(self, a: u128, b: u128) -> u128 {
        let room = self.modulus - b;
        if a >= room { a - room } else { a + b }
    }

    #[inline]
    pub const fn residue_product(self, mut a: u128, mut b: u128) -> u128 {
        if self.modulus <= NARROW {
            return a * b % self.modulus;
        }
        let mut product = 0;
        while b > 0 {
            if b & 1 == 1 {
                product = self.residue_sum(product, a);
            }
            (a, b) = (self.residue_sum(a, a), b >> 1);
        }
        product
    }

    /// `value << by`, with no bit lost.
    #[inline]
    pub const fn shifted(self, value: i128, mut by: i128) -> Outcome<i128> {
        if self.modulus != 0 && by >= 0 {
            let Ok(mut result) = self.admit(i128::LIMITS, value, false) else { return Err(self.overflow) };
            let mut power = 2 % self.modulus;
            while by > 0 {
                if by & 1 == 1 {
                    result = self.residue_product(result as u128, power) as i128;
                }
                (power, by) = (self.residue_product(power, power), by >> 1);
            }
            return Ok(result);
        }
        match by {
            0..128 if value >= 0 && ((value as u128) << by) >> by == value as u128 => {
                self.admit(u128::LIMITS, value << by, false)
            }
            0..128 if (value << by) >> by == value => self.admit(i128::LIMITS, value << by, false),
            128..=0xFFFF_FFFF if value == 0 => Ok(0),
            _ => Err(self.overflow),
        }
    }
}

/// Up to here, sums and products of two numbers have room in 128 bits.
const NARROW: u128 = u64::MAX as u128;
