//! Takes a common term out of an extreme: `min(a + t, b + t)` is `min(a, b) + t`. The optimiser cannot, since integer lanes
//! wrap, and a float may be infinite.

use super::{Builder, Instruction, Register, Value};
use crate::ir::{Extreme, Kind};

impl Builder<'_> {
    /// The method that gave a register and its operands, in the shorter form if integers have one.
    fn parts(&self, register: Register) -> Option<(&'static str, &[Register])> {
        let may_be_integer = self.function[self.table].may_hold_integers();
        match &self.kernel.instructions[register] {
            Instruction::Apply { method: "instead_of", operands, .. } if may_be_integer => self.parts(operands[0]),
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

    /// The ways to read a register as a method, what it starts from, and the term that it adds or subtracts.
    fn readings(&self, register: Register) -> Vec<(&'static str, Register, Register)> {
        match self.parts(register) {
            Some(("plus", &[left, right])) => vec![("plus", left, right), ("plus", right, left)],
            Some(("minus", &[left, right])) => vec![("minus", left, right)],
            _ => Vec::new(),
        }
    }

    /// What `register` is before `method` applies `term` to it, if that is its last step or can be made so.
    fn without(&mut self, register: Register, method: &str, term: Register) -> Option<Register> {
        self.readings(register).into_iter().find_map(|(own_method, rest, own_term)| match self.parts(own_term) {
            _ if own_method != method => None,
            _ if own_term == term => Some(rest),
            // A mask is -1, so adding 1 or 0 is adding a mask and then 1.
            Some(("select", &[mask, then, otherwise])) if method == "plus" => {
                let unchanged = match [term, then, otherwise].map(|register| self.literal(register)) {
                    [Some(1), Some(0), Some(1)] => mask,
                    [Some(1), Some(1), Some(0)] => self.apply("not", &[mask]),
                    _ => return None,
                };
                Some(self.apply("plus", &[rest, unchanged]))
            }
            _ => None,
        })
    }

    /// The extreme of two floats in fewer operations. Rounding keeps their order, so only the NaN of a loser could get lost,
    /// as that of `INF + t` if `t` is `-INF`. Such a term is made NaN itself.
    pub(super) fn factored_floats(&mut self, side: Extreme, first: Value, second: Value) -> Option<Value> {
        self.readings(second.register).into_iter().find_map(|(method, rest, term)| {
            let guard = if (side == Extreme::Least) == (method == "plus") { "above_least" } else { "below_greatest" };
            let (_, other, _) = self.readings(first.register).into_iter().find(|&(own_method, _, own_term)| {
                own_method == method && (own_term == term || self.parts(own_term) == Some((guard, &[term])))
            })?;
            let both = self.extreme(side, Value { register: other, ..first }, Value { register: rest, ..second });
            let term = self.apply(guard, &[term]);
            Some(Value { register: self.apply(method, &[both.register, term]), ..both })
        })
    }

    /// `extreme(first, second)` of finite integers in fewer operations. `first` may itself be such an extreme.
    pub(super) fn factored(&mut self, extreme: &'static str, first: Register, second: Register) -> Option<Register> {
        for (shifted, other) in [(first, second), (second, first)] {
            for (method, rest, term) in self.readings(shifted) {
                if let Some(other) = self.without(other, method, term) {
                    let both = self.apply(extreme, &[rest, other]);
                    return Some(self.apply(method, &[both, term]));
                }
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
