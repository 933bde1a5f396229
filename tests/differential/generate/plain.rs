//! Plain Rust as people write it in a rule: a few statements, and the costs that they lead to.

use super::expression::RELATIONS;
use super::shape::integer;
use crate::dice::Dice;
use crate::program::*;
use Operation::{And, Min, Or, SaturatingSub, ShiftLeft, ShiftRight, WrappingAdd, WrappingMul, Xor};
use fastrand::Rng;

/// Writes one block.
pub struct Scribe<'a> {
    rng: &'a mut Rng,
    shape: &'a Shape,
    /// Whether the variable of a `for` is in scope.
    has_round: bool,
    statements: Vec<Statement>,
    variables: Vec<Variable>,
    costs: Vec<Term>,
}

struct Variable {
    name: usize,
    number: Number,
    /// Each must be read before it is shadowed or the block ends, or rustc would rightly warn.
    is_read: bool,
}

/// The names that statements share, so that they often shadow each other. Those above are for one use each.
const SHARED_NAMES: usize = 3;

/// Statements, and at least one term that may stand in a value position of a `cell` after them.
pub fn block(rng: &mut Rng, shape: &Shape, cell: Number, has_round: bool) -> (Vec<Statement>, Vec<Term>) {
    let mut scribe = Scribe { rng, shape, has_round, statements: Vec::new(), variables: Vec::new(), costs: Vec::new() };
    for _ in 0..scribe.rng.one_of(&[0, 1, 1, 1, 1, 2, 2, 3, 5]) {
        scribe.statement();
    }
    while let Some(unread) = scribe.variables.iter().position(|variable| !variable.is_read) {
        let variable = scribe.read(unread);
        let cost = scribe.use_of(variable);
        scribe.costs.push(cost);
    }
    if scribe.costs.is_empty() {
        let number = scribe.number();
        let cost = scribe.term(number, 2);
        scribe.costs.push(cost);
    }
    let costs = std::mem::take(&mut scribe.costs).into_iter().map(|cost| scribe.fitted(cost, cell)).collect();
    (scribe.statements, costs)
}

impl Scribe<'_> {
    fn number(&mut self) -> Number {
        match self.rng.one_of(&[self.shape.line, self.shape.cells[0], Number::Bool, Number::Bool]) {
            number @ (Number::Signed(_) | Number::Unsigned(_)) => number,
            _ => integer(self.rng, &[8, 8, 16, 32, 64]),
        }
    }

    fn bind(&mut self, name: usize, binding: Binding, value: Term) {
        self.statements.push(Statement { name, binding, value });
    }

    fn private_name(&self) -> usize {
        SHARED_NAMES + 1 + self.statements.len()
    }

    fn statement(&mut self) {
        let number = self.number();
        match self.rng.u32(..20) {
            0..2 => {
                let value = self.term(number, 1);
                self.bind(self.private_name(), Binding::Unused, value);
            }
            2..5 => self.inferred(number),
            5..7 if self.shape.family == Family::Float => self.inferred(Number::Float(32)),
            7..12 => self.constant(),
            5 => (0..self.rng.u32(4..16)).for_each(|_| self.define(0, number, 1)),
            _ => {
                let (name, depth) = (self.rng.usize(..SHARED_NAMES), self.rng.one_of(&[0, 0, 1, 1, 2]));
                self.define(name, number, depth);
            }
        }
    }

    /// Binds `name`, or assigns to it.
    fn define(&mut self, name: usize, number: Number, depth: u32) {
        let mut value =
            if depth == 0 && self.rng.percent(60) { self.literal(number) } else { self.term(number, depth) };
        let mut binding = self.rng.one_of(&[Binding::Typed, Binding::Typed, Binding::Untyped]);
        if let Some(earlier) = self.variables.iter().position(|variable| variable.name == name) {
            if !self.variables[earlier].is_read {
                value = self.read(earlier).cast(number).binary(self.rng.one_of(&[Xor, WrappingAdd]), value);
            }
            let is_itself = matches!(value.form, Form::Variable(other) if other == name);
            if self.variables.remove(earlier).number == number && self.rng.percent(40) && !is_itself {
                binding = Binding::Assigned;
            }
        }
        self.bind(name, binding, value);
        self.variables.push(Variable { name, number, is_read: false });
    }

    /// A typed literal, with a use whose value depends on the type.
    fn constant(&mut self) {
        let (name, number) = (self.private_name(), integer(self.rng, &[8, 8, 16, 64]));
        let literal = self.literal(number);
        self.bind(name, Binding::Typed, literal);
        let variable = Form::Variable(name).of(number);
        let cost = if self.rng.bool() {
            Form::Not(Box::new(variable)).of(number)
        } else {
            variable.binary(ShiftLeft, self.datum(number))
        };
        self.costs.push(cost);
    }

    /// A literal with two uses. One gives it its type, and the value of the other depends on that type.
    fn inferred(&mut self, number: Number) {
        let (name, literal) = (self.private_name(), self.literal(number));
        self.bind(name, Binding::Inferred, literal);
        let (variable, peer) = (Form::Variable(name).of(number), self.datum(number));
        let (deciding, dependent) = match number {
            Number::Float(_) => {
                (variable.clone().arithmetic(Operator::Multiply, peer), variable.cast(Number::Float(64)))
            }
            _ => {
                (peer.binary(And, variable.clone()), Form::Not(Box::new(variable)).of(number).cast(Number::Signed(64)))
            }
        };
        let deciding = self.named(deciding);
        self.costs.extend([deciding, dependent]);
    }

    fn named(&mut self, value: Term) -> Term {
        let (name, number) = (self.private_name(), value.number);
        self.bind(name, Binding::Untyped, value);
        Form::Variable(name).of(number)
    }

    fn read(&mut self, position: usize) -> Term {
        let variable = &mut self.variables[position];
        variable.is_read = true;
        Form::Variable(variable.name).of(variable.number)
    }

    fn literal(&mut self, number: Number) -> Term {
        let magnitude = self.rng.one_of(&[1, 1, 2, 3, 7, 100, 127]);
        Form::Literal(if !number.is_unsigned() && self.rng.percent(15) { -magnitude } else { magnitude }).of(number)
    }

    /// An input or an index.
    fn datum(&mut self, number: Number) -> Term {
        match self.rng.u32(..8) {
            0..3 if self.has_round => Form::Index(Anchor::Round).of(number),
            0 | 3 => Form::Index(Anchor::Own(self.rng.usize(..=self.shape.column_dimension()))).of(number),
            4 => Form::Input(Input::Grid).of(self.shape.grid).cast(number),
            _ => Form::Input(self.rng.one_of(&[Input::ByRow, Input::ByColumn])).of(self.shape.line).cast(number),
        }
    }

    fn term(&mut self, number: Number, depth: u32) -> Term {
        if depth == 0 {
            let position = self.rng.usize(..=self.variables.len());
            return if position < self.variables.len() { self.read(position).cast(number) } else { self.datum(number) };
        }
        let left = self.term(number, depth - 1);
        match self.rng.u32(..12) {
            0 => {
                let condition = Condition::Terms(left, self.rng.one_of(&RELATIONS), self.literal(number));
                Form::If(Box::new(condition), Box::new([self.term(number, depth - 1), self.literal(number)])).of(number)
            }
            1 => {
                let divisor = self.datum(number);
                let is_safe = Condition::Terms(divisor.clone(), Relation::Greater, Form::Literal(0).of(number));
                let quotient = left.arithmetic(self.rng.one_of(&[Operator::Divide, Operator::Remainder]), divisor);
                Form::If(Box::new(is_safe), Box::new([quotient, self.literal(number)])).of(number)
            }
            2 => {
                let name = self.rng.usize(..=SHARED_NAMES);
                let bound = Form::Not(Box::new(Form::Variable(name).of(number))).of(number);
                let arms = Box::new([self.literal(number), bound, self.term(number, depth - 1)]);
                Form::Match { scrutinee: Box::new(left), name, arms }.of(number)
            }
            // rustc rejects arithmetic on two literals if it overflows, and a term is never a literal.
            3..6 => left.arithmetic(
                self.rng.one_of(&[Operator::Add, Operator::Multiply, Operator::Divide]),
                self.literal(number),
            ),
            _ => self.use_of(left),
        }
    }

    /// Something whose value, or whether it compiles, depends on the operand's type.
    fn use_of(&mut self, operand: Term) -> Term {
        let number = operand.number;
        match self.rng.u32(..12) {
            0..3 => operand,
            3 | 4 => Form::Not(Box::new(operand)).of(number),
            5 => Form::Ones(Box::new(operand)).of(number),
            _ => {
                let operations =
                    [And, Or, Xor, ShiftLeft, ShiftLeft, ShiftRight, WrappingAdd, WrappingMul, SaturatingSub, Min];
                let right = if self.rng.percent(70) { self.term(number, 0) } else { self.literal(number) };
                operand.binary(self.rng.one_of(&operations), right)
            }
        }
    }

    /// A cost of a type that the cell takes, and mostly small enough for it.
    fn fitted(&mut self, cost: Term, cell: Number) -> Term {
        let number = cost.number;
        let is_small =
            number.magnitude_bits() + 8 < cell.magnitude_bits() && (number.is_unsigned() || !cell.is_unsigned());
        let cost = match self.shape.theme {
            _ if cell.is_float() => cost.cast(cell),
            Theme::Cyclic => cost.cast(Number::Unsigned(8)),
            _ if is_small || self.rng.percent(20) => cost,
            _ if self.rng.percent(25) => cost.binary(And, Form::Literal(7).of(number)),
            // Unlike a mask, a remainder shows the high bits.
            _ => {
                let divisor = Form::Literal(13).of(Number::Unsigned(64));
                cost.cast(divisor.number).arithmetic(Operator::Remainder, divisor).cast(Number::Unsigned(8))
            }
        };
        if cost.is_opaque() { cost } else { self.named(cost) }
    }
}
