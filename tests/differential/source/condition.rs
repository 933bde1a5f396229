//! Conditions, and the branches that they choose between.

use super::index::INDICES;
use super::spelling::Respelling;
use super::{Printer, joined};
use crate::program::*;

const SYMBOLS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
const MIRRORED: [&str; 6] = ["==", "!=", ">", ">=", "<", "<="];

impl Printer<'_> {
    /// An `if` or a `match`, given the bodies of its blocks.
    pub(super) fn branch(&mut self, condition: &Condition, then: &str, otherwise: Option<&str>) -> String {
        if self.speller.tries(Respelling::Match) {
            let (scrutinee, pattern, rest) = self.as_pattern(condition);
            let otherwise = otherwise.map_or("()".into(), |body| format!("{{ {body} }}"));
            return format!("match {scrutinee} {{ {pattern} => {{ {then} }} {rest} => {otherwise} }}");
        }
        let condition = self.condition(condition);
        match otherwise {
            Some(otherwise) if self.speller.tries(Respelling::Negated) => {
                format!("if !({condition}) {{ {otherwise} }} else {{ {then} }}")
            }
            Some(otherwise) => format!("if {condition} {{ {then} }} else {{ {otherwise} }}"),
            None => format!("if {condition} {{ {then} }}"),
        }
    }

    /// A scrutinee, a pattern that it matches if the condition holds, and one for the rest.
    fn as_pattern(&mut self, condition: &Condition) -> (String, String, &'static str) {
        match condition {
            Condition::Operands(left @ Expression::Input(_), Relation::Equal, Expression::Literal(value))
                if self.shape.family != Family::Float =>
            {
                (self.compared(left), value.to_string(), "_")
            }
            Condition::Operands(left @ Expression::Input(_), relation, right) if self.speller.rng.bool() => {
                let (left, right) = (self.compared(left), self.compared(right));
                (
                    format!("({left}, {right})"),
                    format!("(one, other) if one {} other", SYMBOLS[*relation as usize]),
                    "_",
                )
            }
            _ => (self.condition(condition), "true".into(), "false"),
        }
    }

    pub(super) fn condition(&mut self, condition: &Condition) -> String {
        let (left, relation, right) = match condition {
            Condition::Indices(left, relation, right) => (self.index(*left), relation, self.index(*right)),
            Condition::Operands(left, relation, right) => (self.compared(left), relation, self.compared(right)),
            Condition::CellAndIndex(read, relation, index) => {
                (self.value(&Expression::Read(read.clone())), relation, self.index(*index))
            }
            Condition::Terms(left, relation, right) => (self.term(left), relation, self.term(right)),
            &Condition::Bit { dimension, value, in_place } => {
                let bit = if in_place { "& (1 << k)" } else { ">> k & 1" };
                return format!("{} {bit} {} 0", INDICES[dimension], if value { "!=" } else { "==" });
            }
            Condition::Flag(dimension) => return INDICES[*dimension].into(),
            Condition::HasNextLetter => return format!("u[{}] as usize + 1 < s.len()", self.input_position(0)),
            Condition::Joined { all, as_reducer, parts } => {
                let parts = parts.iter().map(|part| match (self.in_place(|this| this.condition(part)), part) {
                    (text, Condition::Joined { all: false, as_reducer: false, .. }) if *all && !as_reducer => {
                        format!("({text})")
                    }
                    (text, _) => text,
                });
                return match as_reducer {
                    true => format!("{}({})", if *all { "all" } else { "any" }, joined(parts, ", ")),
                    false => joined(parts, if *all { " && " } else { " || " }),
                };
            }
        };
        match self.speller.tries(Respelling::Mirrored) {
            true => format!("{right} {} {left}", MIRRORED[*relation as usize]),
            false => format!("{left} {} {right}", SYMBOLS[*relation as usize]),
        }
    }
}
