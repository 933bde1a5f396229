//! Conditions as masks.

use super::value::PLAIN_RUST;
use super::{Builder, Refusal, Register, Usage, Varies};
use crate::ir::*;
use syn::BinOp;

#[derive(Clone, Copy)]
pub enum Condition {
    /// The same in the whole interior.
    Known(bool),
    Mask(Register),
}

impl Builder<'_> {
    pub(super) fn condition(&mut self, node: &Node) -> Result<Condition, Refusal> {
        if node.binds() {
            return Err("a condition binds variables with `let`".into());
        } else if self.reads_cells(node) {
            return self.condition_by_parts(node);
        }
        if matches!(node.kind, Kind::Decline) {
            return Err(PLAIN_RUST.into());
        }
        let has_known_part = node.descendants().any(|node| matches!(node.kind, Kind::Bool(_)));
        if (has_known_part || self.varies(node) == Varies::ByCell)
            && let Ok(condition) = self.attempt(|this| this.condition_by_parts(node))
        {
            return Ok(condition);
        }
        let truth = self.stream(node.clone(), None, Usage::Condition)?;
        Ok(Condition::Mask(self.apply("truth", &[truth])))
    }

    fn condition_by_parts(&mut self, node: &Node) -> Result<Condition, Refusal> {
        match (&node.kind, &node.children()[..]) {
            (Kind::Bool(truth), _) => Ok(Condition::Known(*truth)),
            (Kind::Block { statements, tail: Some(tail) }, _) => {
                self.checks(statements).and_then(|()| self.condition(tail))
            }
            (Kind::Host(Host { form: Form::Not, .. }), [operand]) => Ok(match self.condition(operand)? {
                Condition::Known(truth) => Condition::Known(!truth),
                Condition::Mask(mask) => Condition::Mask(self.apply("not", &[mask])),
            }),
            (Kind::Host(Host { form: form @ (Form::And | Form::Or), .. }), [left, right]) => {
                let deciding = *form == Form::Or;
                let first = match self.condition(left)? {
                    Condition::Known(truth) if truth == deciding => return Ok(Condition::Known(truth)),
                    Condition::Known(_) => return self.condition(right),
                    Condition::Mask(mask) => mask,
                };
                Ok(match self.under(left, !deciding, &|this| this.condition(right))? {
                    Condition::Known(truth) if truth == deciding => Condition::Known(truth),
                    Condition::Known(_) => Condition::Mask(first),
                    Condition::Mask(second) => {
                        Condition::Mask(self.apply(if deciding { "or" } else { "and" }, &[first, second]))
                    }
                })
            }
            (Kind::Compare { relation, token, mode, .. }, &[left, right]) => {
                let [left, right] = self.sides([left, right], *token, *mode)?;
                Ok(Condition::Mask(match relation {
                    Relation::Equal => self.apply("equal", &[left, right]),
                    Relation::NotEqual => {
                        let equal = self.apply("equal", &[left, right]);
                        self.apply("not", &[equal])
                    }
                    Relation::Less => self.apply("less", &[left, right]),
                    Relation::LessOrEqual => self.apply("less_or_equal", &[left, right]),
                    Relation::Greater => self.apply("less", &[right, left]),
                    Relation::GreaterOrEqual => self.apply("less_or_equal", &[right, left]),
                }))
            }
            _ => Err(PLAIN_RUST.into()),
        }
    }

    fn sides(&mut self, sides: [&Node; 2], token: BinOp, mode: Comparison) -> Result<[Register; 2], Refusal> {
        if !sides.iter().any(|side| self.reads_cells(side)) {
            if mode == Comparison::WithInfinity || sides.iter().any(|side| self.elements().is_foreign(side)) {
                return Err(PLAIN_RUST.into());
            }
            let whole = Node::new(
                Kind::Compare {
                    relation: Relation::Equal,
                    token,
                    left: Box::new(sides[0].clone()),
                    right: Box::new(sides[1].clone()),
                    mode,
                },
                sides[0].location,
            );
            return Ok([
                self.stream(sides[0].clone(), Some((whole.clone(), 0)), Usage::Condition)?,
                self.stream(sides[1].clone(), Some((whole, 1)), Usage::Condition)?,
            ]);
        }
        let class = self.function[self.table].class;
        let compares = |node: &Node| matches!(node.kind, Kind::Reduce(_) | Kind::Clamp { .. });
        if class == CellClass::Unknown && mode != Comparison::WithInfinity {
            return Err("it compares cells whose type is not spelt as a primitive".into());
        } else if !matches!(class, CellClass::Integer { .. })
            && sides.iter().any(|side| side.descendants().any(compares))
        {
            return Err("a NaN candidate inside a condition would go unnoticed".into());
        } else if self.kernel.modular {
            return Err("it compares residues".into());
        }
        let mut side = |side: &Node| match &side.kind {
            Kind::Infinity { negative, .. }
                if class != CellClass::Float && self.kernel.infinity != if *negative { -1 } else { 1 } =>
            {
                Err(Refusal::from("it compares with an infinity that it does not hold"))
            }
            Kind::Admit { arithmetic: Arithmetic::Index | Arithmetic::Unreduced(_), operand } => {
                Ok(self.value(operand, false)?.register)
            }
            // Converting a side to the cell type also makes sure that it is not mistaken for an infinity.
            _ => Ok(self.value(side, false)?.register),
        };
        Ok([side(sides[0])?, side(sides[1])?])
    }
}
