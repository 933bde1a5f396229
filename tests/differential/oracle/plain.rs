//! Plain Rust, on integers of any size that wrap only where Rust's do.

use super::arithmetic::Value;
use super::{Oracle, Place};
use crate::program::*;
use dp_runtime::ErrorKind;
use num_bigint::BigInt;

impl Oracle<'_> {
    /// What `tail` gives with the variables of `statements` in scope. Each statement runs, whether it is used or not.
    pub(super) fn after<T>(
        &mut self,
        statements: &[Statement],
        place: Place,
        tail: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let (result, is_sound) = self.beside(statements, place, tail);
        result.filter(|_| is_sound)
    }

    /// What `tail` gives with the variables in scope, and whether they all have a value.
    pub(super) fn beside<T>(
        &mut self,
        statements: &[Statement],
        place: Place,
        tail: impl FnOnce(&mut Self) -> T,
    ) -> (T, bool) {
        let (outer, mut is_sound) = (self.variables.len(), true);
        for Statement { name, value, .. } in statements {
            let value = self.term(value, place);
            is_sound &= value.is_some();
            self.variables.push((*name, value));
        }
        let result = tail(self);
        self.variables.truncate(outer);
        (result, is_sound)
    }

    pub(super) fn term(&mut self, Term { number, form }: &Term, place: Place) -> Option<Value> {
        self.allowed.steps += 1;
        let number = *number;
        Some(match form {
            Form::Literal(tenths) if number.is_float() => parsed(&format!("{tenths}e-1"), number),
            Form::Literal(value) => Value::Whole((*value).into()),
            Form::Input(input) => self.leaf(&Expression::Input(*input), place)?,
            Form::Index(anchor) => cast(Value::Whole(self.index(anchor.plus(0), place).into()), number),
            Form::Variable(name) => self.variables.iter().rfind(|(each, _)| each == name).unwrap().1.clone()?,
            Form::Cast(operand) => cast(self.term(operand, place)?, number),
            Form::Not(operand) => wrapped(!whole(self.term(operand, place)?), number),
            Form::Ones(operand) => {
                let bits = whole(self.term(operand, place)?) & (modulus(operand.number) - 1_u8);
                Value::Whole(bits.magnitude().count_ones().into())
            }
            Form::Arithmetic(operator, operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.term(operand, place));
                self.checked(*operator, left?, right?, number)?
            }
            Form::Binary(operation, operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.term(operand, place));
                wrapped(operate(*operation, whole(left?), whole(right?), number), number)
            }
            Form::If(condition, branches) => {
                let holds = self.holds(condition, place)?;
                self.term(&branches[usize::from(!holds)], place)?
            }
            Form::Match { scrutinee, name, arms } => match self.term(scrutinee, place)? {
                value if value.is_zero() => self.term(&arms[0], place)?,
                value if value < Value::Whole(4.into()) => {
                    self.variables.push((*name, Some(value)));
                    let result = self.term(&arms[1], place);
                    self.variables.pop();
                    result?
                }
                _ => self.term(&arms[2], place)?,
            },
        })
    }

    fn checked(&mut self, operator: Operator, left: Value, right: Value, number: Number) -> Option<Value> {
        let exact = self.apply(operator, left, right)?;
        match cast(exact.clone(), number) {
            fitted if number.is_float() || fitted == exact => Some(fitted),
            _ => self.fault(ErrorKind::Overflow),
        }
    }
}

fn operate(operation: Operation, left: BigInt, right: BigInt, number: Number) -> BigInt {
    let distance = || u8::try_from(&right & BigInt::from(7)).unwrap();
    match operation {
        Operation::And => left & right,
        Operation::Or => left | right,
        Operation::Xor => left ^ right,
        Operation::ShiftLeft => left << distance(),
        Operation::ShiftRight => left >> distance(),
        Operation::WrappingAdd => left + right,
        Operation::WrappingMul => left * right,
        Operation::SaturatingSub => saturated(left - right, number),
        Operation::Min => left.min(right),
    }
}

fn whole(value: Value) -> BigInt {
    let Value::Whole(whole) = value else { unreachable!("{value:?} stands where an integer must") };
    whole
}

fn modulus(number: Number) -> BigInt {
    BigInt::from(1) << (number.magnitude_bits() + u32::from(!number.is_unsigned()))
}

fn wrapped(value: BigInt, number: Number) -> Value {
    if value.bits() <= number.magnitude_bits().into() && value >= BigInt::ZERO {
        return Value::Whole(value);
    }
    let [least, _] = number.limits();
    Value::Whole(((value - &least) & (modulus(number) - 1_u8)) + least)
}

fn saturated(value: BigInt, number: Number) -> BigInt {
    let [least, greatest] = number.limits();
    value.clamp(least, greatest)
}

/// The nearest float, rounded once.
fn parsed(text: &str, number: Number) -> Value {
    Value::Real(if number == Number::Float(32) { text.parse::<f32>().unwrap().into() } else { text.parse().unwrap() })
}

/// `as`.
fn cast(value: Value, number: Number) -> Value {
    match (value, number) {
        (Value::Real(real), Number::Float(bits)) => Value::real(real, bits),
        (Value::Real(real), Number::Unsigned(_)) => Value::Whole(saturated((real as u128).into(), number)),
        (Value::Real(real), _) => Value::Whole(saturated((real as i128).into(), number)),
        (value, Number::Float(_)) => parsed(&whole(value).to_string(), number),
        (value, _) => wrapped(whole(value), number),
    }
}
