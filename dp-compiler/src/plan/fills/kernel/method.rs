//! The methods of floats that lanes compute to the same bits. Any other is a stream.

use super::value::PLAIN_RUST;
use super::{Builder, Refusal, Usage, Value, Varies};
use crate::ir::*;

impl Builder<'_> {
    pub(super) fn float_method(&mut self, node: &Node) -> Result<Value, Refusal> {
        let Kind::Host(Host { form: Form::Method(name), holes, .. }) = &node.kind else {
            return Err(PLAIN_RUST.into());
        };
        match (name.as_str(), &holes[..]) {
            ("abs", [receiver]) => {
                let (value, positive, negative) = (self.float_term(receiver)?, self.infinity(1), self.infinity(-1));
                let sign_bit = self.apply("clear", &[positive.register, negative.register]);
                Ok(Value { register: self.apply("clear", &[sign_bit, value.register]), ..value })
            }
            // A higher power rounds more than once, in an order that depends on the platform.
            ("powi", [receiver, Node { kind: Kind::Integer { value: 2, .. }, .. }]) => {
                let value = self.float_term(receiver)?;
                self.operator(Operator::Multiply, value, value)
            }
            _ => Err(PLAIN_RUST.into()),
        }
    }

    /// A receiver or a part of one. It is in no value position, but floats compute alike in any.
    pub(super) fn float_term(&mut self, node: &Node) -> Result<Value, Refusal> {
        let varies_by_cell = self.varies(node) == Varies::ByCell;
        match &node.kind {
            Kind::Binary { operator, left, right, arithmetic: Arithmetic::Own, .. } if varies_by_cell => {
                let (left, right) = (self.float_term(left)?, self.float_term(right)?);
                self.operator(*operator, left, right)
            }
            // An alias may be an integer, which only a term would find out.
            _ if self.reads_cells(node) && self.function[self.table].class != CellClass::Float => {
                Err(PLAIN_RUST.into())
            }
            _ if self.reads_cells(node) => self.value(node, false),
            // Where that fails, one call on the whole expression is better than a stream for each part.
            _ if varies_by_cell && node.form() != Some(&Form::Index) => self.float_method(node),
            _ => Ok(Value { register: self.stream(node.clone(), None, Usage::Term)?, may_be_infinite: false }),
        }
    }
}
