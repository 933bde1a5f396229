//! Plain Rust.

use super::Printer;
use super::value::symbol;
use crate::program::*;

fn digits(value: i128, number: Number) -> String {
    if number.is_float() { format!("{value}e-1") } else { value.to_string() }
}

impl Printer<'_> {
    /// Adds them to the innermost block.
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for (position, Statement { name, binding, value }) in statements.iter().enumerate() {
            let next = statements[position + 1..].iter().find(|later| later.name == *name);
            let keyword = if next.is_some_and(|next| next.binding == Binding::Assigned) { "let mut" } else { "let" };
            let text = match (binding, &value.form) {
                (Binding::Typed | Binding::Inferred, &Form::Literal(literal)) => digits(literal, value.number),
                _ => self.term(value),
            };
            self.speller.push(match binding {
                Binding::Typed => format!("{keyword} q{name}: {} = {text};", value.number),
                Binding::Untyped | Binding::Inferred => format!("{keyword} q{name} = {text};"),
                Binding::Unused => format!("let _q{name} = {text};"),
                Binding::Assigned => format!("q{name} = {text};"),
            });
        }
    }

    /// In brackets, unless nothing could bind more tightly.
    pub(super) fn term(&mut self, Term { number, form }: &Term) -> String {
        match form {
            Form::Literal(value @ ..0) => format!("({}_{number})", digits(*value, *number)),
            Form::Literal(value) => format!("{}_{number}", digits(*value, *number)),
            Form::Input(input) => self.input(*input),
            Form::Index(anchor) => format!("({} as {number})", self.anchor(*anchor)),
            Form::Variable(name) => format!("q{name}"),
            Form::Cast(operand) => format!("({} as {number})", self.term(operand)),
            Form::Not(operand) => format!("(!{})", self.term(operand)),
            Form::Ones(operand) => format!("({}.count_ones() as {number})", self.term(operand)),
            Form::Arithmetic(operator, operands) => {
                format!("({} {} {})", self.term(&operands[0]), symbol(*operator), self.term(&operands[1]))
            }
            Form::Binary(operation, operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.term(operand));
                match operation {
                    Operation::And => format!("({left} & {right})"),
                    Operation::Or => format!("({left} | {right})"),
                    Operation::Xor => format!("({left} ^ {right})"),
                    Operation::ShiftLeft => format!("({left} << ({right} & 7))"),
                    Operation::ShiftRight => format!("({left} >> ({right} & 7))"),
                    Operation::WrappingAdd => format!("{left}.wrapping_add({right})"),
                    Operation::WrappingMul => format!("{left}.wrapping_mul({right})"),
                    Operation::SaturatingSub => format!("{left}.saturating_sub({right})"),
                    Operation::Min => format!("{left}.min({right})"),
                }
            }
            Form::If(condition, branches) => {
                let [then, otherwise] = branches.each_ref().map(|branch| self.term(branch));
                format!("({})", self.branch(condition, &then, Some(&otherwise)))
            }
            Form::Match { scrutinee, name, arms } => {
                let (scrutinee, [zero, small, other]) =
                    (self.term(scrutinee), arms.each_ref().map(|arm| self.term(arm)));
                format!("(match {scrutinee} {{ 0 => {zero}, q{name} if q{name} < 4 => {small}, _ => {other} }})")
            }
        }
    }
}
