//! Plain Rust inside a rule: typed terms that read no table, and the statements that name them.

use super::{Anchor, Condition, Input, Number, Operator};

#[derive(Clone)]
pub struct Term {
    pub number: Number,
    pub form: Form,
}

#[derive(Clone)]
pub enum Form {
    /// In tenths, if it is a float.
    Literal(i128),
    Input(Input),
    /// An index, cast to the term's type.
    Index(Anchor),
    Variable(usize),
    Cast(Box<Term>),
    Not(Box<Term>),
    /// `count_ones`, cast to the term's type.
    Ones(Box<Term>),
    /// Checked in the term's type.
    Arithmetic(Operator, Box<[Term; 2]>),
    Binary(Operation, Box<[Term; 2]>),
    If(Box<Condition>, Box<[Term; 2]>),
    /// `match scrutinee { 0 => .., name if name < 4 => .., _ => .. }`.
    Match {
        scrutinee: Box<Term>,
        name: usize,
        arms: Box<[Term; 3]>,
    },
}

/// An operator or a method of integers that cannot fail. A shift is by the low three bits of its right operand.
#[derive(Clone, Copy)]
pub enum Operation {
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    WrappingAdd,
    WrappingMul,
    SaturatingSub,
    Min,
}

#[derive(Clone)]
pub struct Statement {
    pub name: usize,
    pub binding: Binding,
    pub value: Term,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Typed,
    Untyped,
    /// A literal whose type only a later use decides.
    Inferred,
    /// Of a name that begins with `_`.
    Unused,
    /// An assignment to the latest variable of that name.
    Assigned,
}

impl Form {
    pub fn of(self, number: Number) -> Term {
        Term { number, form: self }
    }
}

impl Term {
    pub fn cast(self, number: Number) -> Self {
        if self.number == number { self } else { Form::Cast(Box::new(self)).of(number) }
    }

    pub fn arithmetic(self, operator: Operator, right: Self) -> Self {
        Self { number: self.number, form: Form::Arithmetic(operator, Box::new([self, right])) }
    }

    pub fn binary(self, operation: Operation, right: Self) -> Self {
        Self { number: self.number, form: Form::Binary(operation, Box::new([self, right])) }
    }

    /// Whether it keeps its own arithmetic when it stands in a value position.
    pub fn is_opaque(&self) -> bool {
        !matches!(self.form, Form::Arithmetic(..) | Form::Binary(Operation::Min, _) | Form::If(..) | Form::Match { .. })
    }
}
