//! The language's arithmetic, on integers of any size.

use crate::program::{Number, Operator};
use dp_runtime::ErrorKind;
use num_bigint::{BigInt, Sign};

#[derive(Clone, Default, PartialEq, PartialOrd, Debug)]
pub enum Value {
    NegativeInfinity,
    Whole(BigInt),
    #[default]
    Infinity,
    Real(f64),
}

impl Value {
    pub fn real(value: f64, bits: u32) -> Self {
        // An `f64` has more than twice the digits of an `f32`, so rounding twice is the same as rounding once.
        Self::Real(if bits == 32 { f64::from(value as f32) } else { value })
    }

    pub fn infinity(negative: bool) -> Self {
        if negative { Self::NegativeInfinity } else { Self::Infinity }
    }

    pub fn truth(holds: bool) -> Self {
        Self::Whole(u8::from(holds).into())
    }

    pub fn is_nan(&self) -> bool {
        matches!(self, Self::Real(value) if value.is_nan())
    }

    /// The value as plain Rust sees it, where the infinities are `MIN` and `MAX`.
    pub fn plain(self, number: Number) -> Self {
        match self {
            Self::NegativeInfinity => Self::Whole(number.limits()[0].clone()),
            Self::Infinity => Self::Whole(number.limits()[1].clone()),
            finite => finite,
        }
    }

    /// As `{:?}` prints it.
    pub fn text(&self, number: Number) -> String {
        match self {
            Self::Whole(_) if number == Number::Bool => (!self.is_zero()).to_string(),
            Self::Whole(value) => value.to_string(),
            Self::Real(value) if number == Number::Float(32) => format!("{:?}", *value as f32),
            Self::Real(value) => format!("{value:?}"),
            infinite => infinite.clone().plain(number).text(number),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::NegativeInfinity => Self::Infinity,
            Self::Infinity => Self::NegativeInfinity,
            Self::Whole(value) => Self::Whole(-value),
            Self::Real(value) => Self::Real(-value),
        }
    }

    pub fn is_negative(&self) -> bool {
        *self < Self::Whole(BigInt::ZERO)
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Whole(value) if value.sign() == Sign::NoSign)
    }
}

/// The exact result of an operator. A float is not yet rounded to its type.
pub fn apply(operator: Operator, left: Value, right: Value) -> Result<Value, ErrorKind> {
    use Operator::{Add, Divide, Multiply, Remainder, Subtract};
    use Value::{Real, Whole};
    macro_rules! computed {
        ($left:ident, $right:ident) => {
            match operator {
                Add => $left + $right,
                Subtract => $left - $right,
                Multiply => $left * $right,
                Divide => $left / $right,
                Remainder => $left % $right,
            }
        };
    }
    match (operator, left, right) {
        (Divide | Remainder, _, right) if right.is_zero() => Err(ErrorKind::Undefined),
        (_, Whole(left), Whole(right)) => Ok(Whole(computed!(left, right))),
        (_, Real(left), Real(right)) => Ok(Real(computed!(left, right))),
        (Subtract, left, right) => apply(Add, left, right.negated()),
        (Add, Whole(_), infinite) | (Add, infinite, Whole(_)) => Ok(infinite),
        (Add, left, right) if left == right => Ok(left),
        (Multiply, left, right) if left.is_zero() || right.is_zero() => Err(ErrorKind::Undefined),
        (Multiply, left, right) | (Divide, left, right @ Whole(_)) => {
            Ok(Value::infinity(left.is_negative() != right.is_negative()))
        }
        (Divide, Whole(_), _) => Ok(Whole(BigInt::ZERO)),
        (Remainder, left @ Whole(_), _) => Ok(left),
        (Add | Divide | Remainder, ..) => Err(ErrorKind::Undefined),
    }
}

/// The values that a table can hold.
pub struct CellType {
    pub number: Number,
    pub has_infinities: bool,
    pub modulus: Option<BigInt>,
    limits: [BigInt; 2],
}

impl CellType {
    pub fn new(number: Number, has_infinities: bool, modulus: Option<BigInt>) -> Self {
        Self { number, has_infinities, modulus, limits: number.limits() }
    }

    /// Whether a finite value is one that stands for an infinity.
    pub fn reserves(&self, value: &Value) -> bool {
        let ([least, greatest], Value::Whole(value)) = (&self.limits, value) else { return false };
        self.has_infinities && (value == greatest || (value == least && !self.number.is_unsigned()))
    }

    pub fn holds(&self, value: &Value) -> bool {
        match value {
            Value::Whole(whole) => self.limits[0] <= *whole && *whole <= self.limits[1] && !self.reserves(value),
            Value::Infinity => self.has_infinities,
            Value::NegativeInfinity => self.has_infinities && !self.number.is_unsigned(),
            Value::Real(_) => true,
        }
    }

    /// Reduces a residue, and rounds a float.
    pub fn normalised(&self, value: Value) -> Value {
        match (value, &self.modulus, self.number) {
            (Value::Whole(value), Some(modulus), _) => Value::Whole((value % modulus + modulus) % modulus),
            (Value::Whole(value), _, Number::Float(bits)) => Value::real(value.to_string().parse().unwrap(), bits),
            (Value::Real(value), _, Number::Float(bits)) => Value::real(value, bits),
            (Value::Infinity, _, Number::Float(_)) => Value::Real(f64::INFINITY),
            (Value::NegativeInfinity, _, Number::Float(_)) => Value::Real(f64::NEG_INFINITY),
            (value, ..) => value,
        }
    }
}
