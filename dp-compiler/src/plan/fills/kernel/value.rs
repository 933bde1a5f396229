//! Value positions as instructions.

use super::condition::Condition;
use super::{Builder, Instruction, Numbers, Refusal, Register, Usage, Value};
use crate::ir::*;

type Build<'b, 'a, R> = &'b dyn Fn(&mut Builder<'a>) -> Result<R, Refusal>;

impl<'a> Builder<'a> {
    /// `converted` says whether the node already has the cell type, as it does directly in a value position.
    pub(super) fn value(&mut self, node: &Node, converted: bool) -> Result<Value, Refusal> {
        if let Kind::Infinity { negative, .. } = node.kind {
            return Ok(self.infinity(if negative { -1 } else { 1 }));
        } else if self.reads_cells(node) {
            return self.take_apart(node, converted);
        }
        // Parts that vary by row or by column alone are far cheaper to bring in than their combination.
        if self.varies(node) == super::Varies::ByCell
            && let Ok(value) = self.attempt(|this| this.take_apart(node, converted))
        {
            return Ok(value);
        }
        self.operand_stream(node, converted)
    }

    pub(super) fn infinity(&mut self, sign: i8) -> Value {
        Value { register: self.push(Instruction::Infinity(sign)), may_be_infinite: self.kernel.infinity != 0 }
    }

    fn zero(&mut self) -> Value {
        Value { register: self.push(Instruction::Zero), may_be_infinite: false }
    }

    fn is_ours(&self, arithmetic: Arithmetic) -> bool {
        matches!(arithmetic, Arithmetic::Table(table) if self.stencil.interior.iter().any(|&(ours, _)| ours == table))
    }

    fn take_apart(&mut self, node: &Node, converted: bool) -> Result<Value, Refusal> {
        if let Some(neighbour) = self.stencil.neighbour(node) {
            let earlier = self
                .stencil
                .interior
                .iter()
                .position(|&(table, _)| table == neighbour.table)
                .filter(|_| neighbour.is_same_cell());
            let register = match earlier {
                Some(position) => {
                    *self.kernel.cells.get(position).ok_or("its tables need each other within one cell")?
                }
                None => {
                    let number = self.neighbour_number(neighbour);
                    self.push(Instruction::Neighbour(number))
                }
            };
            // With tables taken to be finite, the question is whether all cells are, and an earlier one is asked itself.
            let is_finite = self.finite.contains(&neighbour.table) || (earlier.is_some() && !self.finite.is_empty());
            return Ok(Value { register, may_be_infinite: self.kernel.infinity != 0 && !is_finite });
        }
        match &node.kind {
            Kind::Admit { operand, arithmetic } if self.is_ours(*arithmetic) => self.value(operand, false),
            Kind::Binary { operator, left, right, arithmetic, .. } if self.is_ours(*arithmetic) => {
                let (left, right) = (self.value(left, true)?, self.value(right, true)?);
                self.operator(*operator, left, right)
            }
            Kind::Negate { operand, arithmetic } if self.is_ours(*arithmetic) => {
                let (zero, operand) = (self.zero(), self.value(operand, true)?);
                let difference = self.operator(Operator::Subtract, zero, operand)?;
                if self.is_integer() {
                    return Ok(difference);
                }
                // That would lose the sign of a float's zero.
                let minus_one = self.value(&Node::integer(-1, *arithmetic, node.location), true)?;
                let product = self.operator(Operator::Multiply, operand, minus_one)?;
                Ok(Value { register: self.apply("instead_of", &[difference.register, product.register]), ..product })
            }
            &Kind::Reduce(Reduce { reducer: Reducer::Soft(side, table), arithmetic, .. })
                if self.is_ours(arithmetic) =>
            {
                self.soft(node, side, table)
            }
            Kind::Reduce(reduce) if self.is_ours(reduce.arithmetic) => self.reduce(reduce),
            Kind::Clamp { side, bound, value }
                if converted || node.origin.is_some_and(|table| self.is_ours(Arithmetic::Table(table))) =>
            {
                let (bound, value) = (self.value(bound, true)?, self.value(value, true)?);
                Ok(self.extreme(if *side == Extreme::Least { Extreme::Greatest } else { Extreme::Least }, value, bound))
            }
            Kind::Pick { value, .. } => self.value(value, converted),
            Kind::Block { statements, tail: Some(tail) } => {
                self.checks(statements)?;
                self.value(tail, converted)
            }
            Kind::If { condition, then, otherwise: Some(otherwise) } => {
                self.branch(condition, &|this| this.value(then, converted), &|this| this.value(otherwise, converted))
            }
            Kind::Host(Host { form: Form::Method(_), .. }) if self.numbers == Numbers::Floats => {
                self.float_method(node)
            }
            Kind::Binary { arithmetic: Arithmetic::Own, .. } if self.function[self.table].class == CellClass::Float => {
                self.float_term(node)
            }
            Kind::Host(_) if !converted => {
                let test = as_number(node).ok_or(PLAIN_RUST)?;
                let one = Node::integer(1, Arithmetic::Table(self.table), node.location);
                self.branch(test, &|this| this.value(&one, true), &|this| Ok(this.zero()))
            }
            Kind::For { .. } => Err(LOOP.into()),
            _ => Err(PLAIN_RUST.into()),
        }
    }

    /// Evaluates the statements of a block, which must all be checks.
    pub(super) fn checks(&mut self, statements: &[Statement]) -> Result<(), Refusal> {
        for statement in statements {
            let check = statement.as_check().ok_or("its rule has a variable that cannot be replaced by its value")?;
            if !self.reads_cells(check) {
                self.stream(check.clone(), None, Usage::Check)?;
            } else if self.stencil.neighbour(check).is_none() {
                let value = self.value(check, false)?;
                self.checked.push(value.register);
            }
        }
        Ok(())
    }

    fn is_integer(&self) -> bool {
        self.kernel.needs_integers
    }

    pub(super) fn operator(&mut self, operator: Operator, left: Value, right: Value) -> Result<Value, Refusal> {
        let method = match operator {
            Operator::Add => "plus",
            Operator::Subtract => "minus",
            Operator::Multiply if self.kernel.modular => return Err("it multiplies residues".into()),
            Operator::Multiply => "times",
            Operator::Divide if self.numbers == Numbers::Floats => "over",
            Operator::Divide | Operator::Remainder => return Err("it divides, which integer lanes cannot".into()),
        };
        let signed = |this: &mut Self, method: &'static str, operands: [Value; 2]| {
            this.push(Instruction::Apply {
                method,
                signed: true,
                operands: operands.map(|value| value.register).to_vec(),
            })
        };
        let mut register = match (operator, left.may_be_infinite, right.may_be_infinite) {
            (_, false, false) => self.apply(method, &[left.register, right.register]),
            (Operator::Add, true, true) => signed(self, "plus_infinite", [left, right]),
            (Operator::Add, false, true) => return self.operator(operator, right, left),
            (Operator::Add | Operator::Subtract, true, false) => {
                let term = signed(self, "absorb", [left, right]);
                self.apply(method, &[left.register, term])
            }
            _ => return Err("it subtracts, multiplies or divides what may be `INF`".into()),
        };
        if self.kernel.modular {
            let modulus = self.push(Instruction::Modulus);
            if operator == Operator::Add {
                register = self.apply("minus", &[register, modulus]);
            }
            register = self.apply("residue", &[register, modulus]);
        }
        Ok(Value { register, may_be_infinite: left.may_be_infinite || right.may_be_infinite })
    }

    /// The lanes give up on a NaN in any cell, and in any stream that does not vary by cell.
    fn may_be_nan(&self, register: Register) -> bool {
        match self.kernel.instructions[register] {
            _ if self.is_integer() => false,
            Instruction::Apply { method, .. } => method != "lesser" && method != "greater",
            Instruction::Soft { .. } => true,
            Instruction::Stream(number) => self.kernel.streams[number].varies == super::Varies::ByCell,
            _ => false,
        }
    }

    pub(super) fn extreme(&mut self, side: Extreme, best: Value, candidate: Value) -> Value {
        let infinity_loses = (side == Extreme::Least) == (self.kernel.infinity > 0);
        let (a, b) = (best.may_be_infinite, candidate.may_be_infinite);
        let (is_finite, may_be_integer) = (!a && !b, self.function[self.table].may_hold_integers());
        if !may_be_integer && let Some(factored) = self.factored_floats(side, best, candidate) {
            return factored;
        }
        let [any, finite, plain] = match side {
            Extreme::Least => ["least", "least_finite", "lesser"],
            Extreme::Greatest => ["greatest", "greatest_finite", "greater"],
        };
        let method = match self.may_be_nan(best.register) || self.may_be_nan(candidate.register) {
            false if is_finite => plain,
            true if is_finite && may_be_integer => finite,
            _ => any,
        };
        let mut register = self.apply(method, &[best.register, candidate.register]);
        if is_finite
            && may_be_integer
            && let Some(factored) = self.factored(method, best.register, candidate.register)
        {
            register = self.apply("instead_of", &[factored, register]);
        }
        Value { register, may_be_infinite: if infinity_loses { a && b } else { a || b } }
    }

    fn reduce(&mut self, reduce: &Reduce) -> Result<Value, Refusal> {
        let mut candidates: Vec<&Node> = reduce.candidates.iter().collect();
        if self.is_integer() {
            // Among integers the order makes no difference, and a select needs something to fall back on.
            let is_plain = |candidate: &&Node| matches!(candidate.kind, Kind::Offer(_));
            candidates.retain(is_plain);
            candidates.extend(reduce.candidates.iter().filter(|candidate| !is_plain(candidate)));
        }
        let start = (reduce.reducer == Reducer::Sum && !self.is_integer()).then(|| self.zero());
        let total = candidates
            .into_iter()
            .try_fold(start, |total, candidate| self.candidate(reduce.reducer, total, candidate))?;
        self.or_empty(reduce.reducer, total)
    }

    fn or_empty(&mut self, reducer: Reducer, total: Option<Value>) -> Result<Value, Refusal> {
        match (total, reducer, self.kernel.infinity) {
            (Some(total), ..) => Ok(total),
            (None, Reducer::Sum, _) => Ok(self.zero()),
            (None, Reducer::Extreme(Extreme::Least), sign @ 1)
            | (None, Reducer::Extreme(Extreme::Greatest), sign @ -1) => Ok(self.infinity(sign)),
            _ => Err("a reducer may have no candidate".into()),
        }
    }

    /// The reducer's total after `node`'s candidates.
    fn candidate(&mut self, reducer: Reducer, total: Option<Value>, node: &Node) -> Result<Option<Value>, Refusal> {
        match &node.kind {
            Kind::Offer(candidate) => {
                let candidate = self.value(candidate, true)?;
                Ok(Some(match (reducer, total) {
                    (Reducer::Label(_) | Reducer::Any | Reducer::All, _) => {
                        return Err("it keeps labels or truths".into());
                    }
                    (Reducer::Soft(..), _) => return Err("it has a soft reducer".into()),
                    (_, None) => candidate,
                    (Reducer::Extreme(side), Some(best)) => self.extreme(side, best, candidate),
                    (Reducer::Sum, Some(sum)) => self.operator(Operator::Add, sum, candidate)?,
                    (Reducer::Product, Some(product)) => self.operator(Operator::Multiply, product, candidate)?,
                }))
            }
            Kind::Candidates(each) => {
                each.iter().try_fold(total, |total, candidate| self.candidate(reducer, total, candidate))
            }
            Kind::Block { statements, tail } => {
                self.checks(statements)?;
                tail.as_ref().map_or(Ok(total), |tail| self.candidate(reducer, total, tail))
            }
            Kind::If { condition, then, otherwise } => {
                let after = |this: &mut Self, arm: Option<&Node>| {
                    arm.map_or(Ok(total), |arm| this.candidate(reducer, total, arm))
                };
                match self.condition(condition)? {
                    Condition::Known(truth) => after(self, if truth { Some(then) } else { otherwise.as_deref() }),
                    mask => {
                        let arm = |this: &mut Self, arm: Option<&Node>| {
                            after(this, arm).and_then(|total| this.or_empty(reducer, total))
                        };
                        self.choose(condition, mask, &|this| arm(this, Some(then)), &|this| {
                            arm(this, otherwise.as_deref())
                        })
                        .map(Some)
                    }
                }
            }
            Kind::For { .. } => Err(LOOP.into()),
            _ => Err(PLAIN_RUST.into()),
        }
    }

    pub(super) fn branch(
        &mut self,
        test: &Node,
        then: Build<'_, 'a, Value>,
        otherwise: Build<'_, 'a, Value>,
    ) -> Result<Value, Refusal> {
        let condition = self.condition(test)?;
        self.choose(test, condition, then, otherwise)
    }

    fn choose(
        &mut self,
        test: &Node,
        condition: Condition,
        then: Build<'_, 'a, Value>,
        otherwise: Build<'_, 'a, Value>,
    ) -> Result<Value, Refusal> {
        let mask = match condition {
            Condition::Known(truth) => return if truth { then(self) } else { otherwise(self) },
            Condition::Mask(mask) => mask,
        };
        let (then, otherwise) = (self.under(test, true, then)?, self.under(test, false, otherwise)?);
        let register = self.apply("select", &[mask, then.register, otherwise.register]);
        Ok(Value { register, may_be_infinite: then.may_be_infinite || otherwise.may_be_infinite })
    }

    /// Builds what the scalar rule only reaches if `test` is `truth`.
    pub(super) fn under<R>(&mut self, test: &Node, truth: bool, build: Build<'_, 'a, R>) -> Result<R, Refusal> {
        self.guards.push((test.clone(), truth));
        let built = build(self);
        self.guards.pop();
        built
    }
}

const LOOP: &str = "its rule has a `for`";
pub(super) const PLAIN_RUST: &str = "a cell that it reads goes through plain Rust, such as a call, a cast or a `match`";

/// The test in `(test) as u32` or `u32::from(test)`.
fn as_number(node: &Node) -> Option<&Node> {
    let Kind::Host(Host { form, holes, .. }) = &node.kind else { return None };
    let test = match (form, &holes[..]) {
        (Form::Cast, [test]) => test,
        (Form::Call, [function, test]) if crate::analyse::facts::is_primitive_from(function) => test,
        _ => return None,
    };
    test.is_condition().then_some(test)
}
