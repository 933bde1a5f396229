//! Takes a common term out of an extreme of finite integers: `min(a + t, b + t)` is `min(a, b) + t`. The optimiser
//! cannot, since lanes wrap.

use super::{Builder, Instruction, Register};
use crate::ir::Kind;

impl Builder<'_> {
    /// The method that gave a register and its operands, in the shorter form if it has one.
    fn parts(&self, register: Register) -> Option<(&'static str, &[Register])> {
        match &self.kernel.instructions[register] {
            Instruction::Apply { method: "instead_of", operands, .. } => self.parts(operands[0]),
            Instruction::Apply { method, operands, .. } => Some((method, operands)),
            _ => None,
        }
    }

    fn literal(&self, register: Register) -> Option<i128> {
        match self.kernel.instructions[register] {
            Instruction::Zero => Some(0),
            Instruction::Stream(number) => match self.kernel.streams[number].node.bare().kind {
                Kind::Integer { value, .. } if self.kernel.streams[number].guards.is_empty() => Some(value),
                _ => None,
            },
            _ => None,
        }
    }

    /// What `register` is before `method` applies `term` to it, if that is its last step or can be made so.
    fn without(&mut self, register: Register, method: &str, term: Register) -> Option<Register> {
        let (own_method, &[rest, own_term]) = self.parts(register)? else { return None };
        let instructions = &self.kernel.instructions;
        match (&instructions[term], &instructions[own_term], self.parts(own_term)) {
            _ if own_method != method => None,
            (Instruction::Stream(a), Instruction::Stream(b), _) if a == b => Some(rest),
            // A mask is -1, so adding 1 or 0 is adding a mask and then 1.
            (.., Some(("select", &[mask, then, otherwise]))) if method == "plus" => {
                let unchanged = match [term, then, otherwise].map(|register| self.literal(register)) {
                    [Some(1), Some(0), Some(1)] => mask,
                    [Some(1), Some(1), Some(0)] => self.apply("not", &[mask]),
                    _ => return None,
                };
                Some(self.apply("plus", &[rest, unchanged]))
            }
            _ => None,
        }
    }

    /// `extreme(first, second)` in fewer operations. `first` may itself be such an extreme.
    pub(super) fn factored(&mut self, extreme: &'static str, first: Register, second: Register) -> Option<Register> {
        for (shifted, other) in [(first, second), (second, first)] {
            if let Some((method @ ("plus" | "minus"), &[rest, term])) = self.parts(shifted)
                && let Some(other) = self.without(other, method, term)
            {
                let both = self.apply(extreme, &[rest, other]);
                return Some(self.apply(method, &[both, term]));
            }
        }
        let (method, &[a, b]) = self.parts(first)? else { return None };
        (method == extreme).then_some(())?;
        let (kept, factored) = match self.factored(extreme, b, second) {
            Some(factored) => (a, factored),
            None => (b, self.factored(extreme, a, second)?),
        };
        Some(self.apply(extreme, &[kept, factored]))
    }
}
