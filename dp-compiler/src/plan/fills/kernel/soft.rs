//! A soft `min` or `max`, whose candidates are weighed all at once.

use super::{Builder, Instruction, Refusal, Register, Value};
use crate::ir::*;
use quote::ToTokens;

impl Builder<'_> {
    pub(super) fn soft(&mut self, reducer: &Node, side: Extreme, table: TableId) -> Result<Value, Refusal> {
        let mut candidates = Vec::new();
        self.soft_candidates(reducer, &mut candidates)?;
        if candidates.is_empty() {
            return Err("a reducer may have no candidate".into());
        }
        let degrees = Host { form: Form::Path, template: table.degrees().into_token_stream(), holes: Vec::new() };
        let temperature = self.operand_stream(&Node::new(Kind::Host(degrees), reducer.location), true)?.register;
        Ok(Value { register: self.push(Instruction::Soft { side, candidates, temperature }), may_be_infinite: false })
    }

    fn soft_candidates(&mut self, node: &Node, candidates: &mut Vec<Register>) -> Result<(), Refusal> {
        match &node.kind {
            Kind::Offer(candidate) => return self.value(candidate, true).map(|value| candidates.push(value.register)),
            Kind::Reduce(_) | Kind::Candidates(_) => {}
            Kind::Block { statements, .. } => self.checks(statements)?,
            _ => return Err("a soft reducer has a `for` or a candidate under a condition".into()),
        }
        node.operands().into_iter().try_for_each(|part| self.soft_candidates(part, candidates))
    }
}
