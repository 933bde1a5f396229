//! Values and conditions.

use super::arithmetic::{CellType, Value, apply};
use super::{Oracle, Place, Source};
use crate::program::*;
use dp_runtime::ErrorKind;

/// How the operands of a node are evaluated.
type Operand<'a> = fn(&mut Oracle<'a>, &Expression, Place) -> Option<Value>;
/// A candidate's value, and what it came from.
type Offer = (Option<Value>, Vec<Source>);

impl<'a> Oracle<'a> {
    /// An expression in a value position.
    pub(super) fn value(&mut self, expression: &Expression, place: Place) -> Option<Value> {
        self.allowed.steps += 1;
        let value = match self.types[place.table].modulus {
            Some(_) => self.before_reduction(expression, place),
            None => self.compute(expression, place, Self::value),
        }?;
        let value = self.step(value, place);
        if let Value::Whole(whole) = &value
            && matches!(expression, Expression::Read(_) | Expression::Binary(..))
            && expression.reads_a_table()
        {
            match self.allowed.extremes.get_or_insert_with(|| [whole.clone(), whole.clone()]) {
                [least, _] if whole < least => least.clone_from(whole),
                [_, greatest] if whole > greatest => greatest.clone_from(whole),
                _ => {}
            }
        }
        Some(value)
    }

    /// A step is exact up to 128 bits, with either sign. It has only the infinities of its table.
    fn step(&mut self, value: Value, place: Place) -> Value {
        if !matches!(&value, Value::Whole(whole) if whole.bits() <= 128) {
            return self.intermediate(value, place);
        }
        let value = self.types[place.table].normalised(value);
        self.allowed.has_wide_steps |= !self.types[place.table].holds(&value);
        value
    }

    /// One that does not fit is a fault, or gives the exact result.
    pub(super) fn intermediate(&mut self, value: Value, place: Place) -> Value {
        let value = self.types[place.table].normalised(value);
        if !self.types[place.table].holds(&value) {
            self.allowed.faults.insert(ErrorKind::Overflow);
        }
        value
    }

    /// In a `mod` table, the operands of `/`, `%`, `min` and `max` are exact, unless they are residues.
    fn before_reduction(&mut self, expression: &Expression, place: Place) -> Option<Value> {
        match expression {
            Expression::Binary(Operator::Remainder, operands) if operands[0].reads_a_table() => {
                let (residue, divisor) = (self.value(&operands[0], place), self.exact(&operands[1], place));
                let residue = self.within_128_bits(residue?);
                self.apply(Operator::Remainder, residue, divisor?)
            }
            Expression::Binary(Operator::Divide | Operator::Remainder, _)
            | Expression::Reduce(Reducer::Min | Reducer::Max, _) => self.exact(expression, place),
            _ => self.compute(expression, place, Self::value),
        }
    }

    fn exact(&mut self, expression: &Expression, place: Place) -> Option<Value> {
        self.compute(expression, place, Self::exact).map(|value| self.within_128_bits(value))
    }

    /// Exact arithmetic ends at 128 bits.
    fn within_128_bits(&mut self, value: Value) -> Value {
        if value <= Value::Whole(i128::MIN.into()) || value >= Value::Whole(i128::MAX.into()) {
            self.allowed.faults.insert(ErrorKind::Overflow);
        }
        value
    }

    pub(super) fn apply(&mut self, operator: Operator, left: Value, right: Value) -> Option<Value> {
        apply(operator, left, right).map_or_else(|kind| self.fault(kind), Some)
    }

    /// The exact value of one node, whose operands come from `operand`.
    fn compute(&mut self, expression: &Expression, place: Place, operand: Operand<'a>) -> Option<Value> {
        match expression {
            Expression::Negate(inner) => Some(operand(self, inner, place)?.negated()),
            Expression::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(|each| operand(self, each, place));
                self.apply(*operator, left?, right?)
            }
            Expression::Clamp { at_least, operands } => {
                let [bound, value] = operands.each_ref().map(|each| operand(self, each, place));
                let (bound, value) = (bound?, value?);
                Some(if (value < bound) == *at_least { bound } else { value })
            }
            Expression::If(condition, branches) => {
                let holds = self.holds(condition, place)?;
                operand(self, &branches[usize::from(!holds)], place)
            }
            Expression::Label { least, picks } => {
                let pick = |(label, read): &(Expression, Read)| {
                    let (label, sources) =
                        self.apart(|this| operand(this, label, place).map(|it| this.intermediate(it, place)));
                    (label.map(|label| (label, sources)), self.apart(|this| this.read(read, place)).0)
                };
                let picks = picks.iter().map(pick).collect();
                let ((label, sources), _) = self.winner(picks, *least)??;
                self.sources.extend(sources);
                Some(label)
            }
            Expression::Block(statements, tail) => self.after(statements, place, |this| operand(this, tail, place)),
            Expression::Pick(label, value) => {
                self.sources.push(Source::Label(*label, place.indices[0]));
                operand(self, value, place)
            }
            Expression::Truth(condition) => self.holds(condition, place).map(Value::truth),
            Expression::Reduce(reducer @ (Reducer::Any | Reducer::All), candidates) => {
                let deciding = *reducer == Reducer::Any;
                for Candidate { rounds, guard, value } in candidates {
                    for round in self.rounds(rounds.as_ref(), place) {
                        let place = Place { round, ..place };
                        if self.passes(guard.as_ref(), place)? && operand(self, value, place)?.is_zero() != deciding {
                            return Some(Value::truth(deciding));
                        }
                    }
                }
                Some(Value::truth(!deciding))
            }
            Expression::Reduce(reducer, _) => {
                let mut values = Vec::new();
                self.offer(*reducer, expression, place, operand, &mut values);
                self.reduce(*reducer, values, place)
            }
            leaf => match self.leaf(leaf, place)? {
                // A bound judges the exact value, whatever that is.
                value if self.types[place.table].reserves(&value) && !self.is_bounded(place) => {
                    let is_input = matches!(leaf, Expression::Input(_) | Expression::Plain(_));
                    self.fault(ErrorKind::Overflow).or((!is_input).then_some(value))
                }
                value => Some(value),
            },
        }
    }

    /// Adds what `candidate` gives to a reducer, with which it merges if it ends in the same one.
    fn offer(
        &mut self,
        reducer: Reducer,
        candidate: &Expression,
        place: Place,
        operand: Operand<'a>,
        offers: &mut Vec<Offer>,
    ) {
        let evaluated = match candidate {
            Expression::Reduce(inner, candidates) if *inner == reducer => {
                for Candidate { rounds, guard, value } in candidates {
                    for round in self.rounds(rounds.as_ref(), place) {
                        let place = Place { round, ..place };
                        let before = offers.len();
                        match self.passes(guard.as_ref(), place) {
                            Some(true) => self.offer(reducer, value, place, operand, offers),
                            Some(false) => {}
                            None => offers.push((None, Vec::new())),
                        }
                        // A spelling may make any candidate a round of a `for`.
                        let has_nan =
                            offers[before..].iter().any(|(value, _)| value.as_ref().is_some_and(Value::is_nan));
                        let has_fault = has_nan || offers[before..].iter().any(|(value, _)| value.is_none());
                        if has_fault && self.is_lost_by_dead(reducer) && self.adds_to_dead(value, place) {
                            self.allowed.faults.extend(has_nan.then_some(ErrorKind::Undefined));
                            offers.truncate(before);
                        }
                    }
                }
                return;
            }
            Expression::If(condition, branches) => (self.holds(condition, place))
                .map(|holds| self.offer(reducer, &branches[usize::from(!holds)], place, operand, offers)),
            Expression::Block(statements, tail) => self.after(statements, place, |this| {
                this.offer(reducer, tail, place, operand, offers);
                Some(())
            }),
            _ => return offers.push(self.apart(|this| operand(this, candidate, place))),
        };
        if evaluated.is_none() {
            offers.push((None, Vec::new()));
        }
    }

    /// A candidate without a `for` has one round, and keeps the variable of any `for` around it.
    pub(super) fn rounds(&self, rounds: Option<&Rounds>, place: Place) -> Vec<i64> {
        match rounds {
            Some(Rounds::Range(range)) => self.span(*range, place).collect(),
            Some(Rounds::Reversed(range)) => self.span(*range, place).rev().collect(),
            Some(Rounds::Array(items)) => items.clone(),
            None => vec![place.round],
        }
    }

    pub(super) fn leaf(&mut self, expression: &Expression, place: Place) -> Option<Value> {
        let inputs = self.inputs;
        let row = || self.input_position(0, place);
        let column = || self.input_position(self.program.shape.column_dimension(), place);
        Some(match expression {
            Expression::Literal(value) => Value::Whole((*value).into()),
            Expression::Bool(value) => Value::truth(*value),
            Expression::Infinity { negative } => Value::infinity(*negative),
            Expression::Index(anchor) => Value::Whole(self.index(anchor.plus(0), place).into()),
            Expression::Input(Input::Level) => inputs.level.clone(),
            Expression::Input(Input::ByRow) => inputs.by_row[row()].clone(),
            Expression::Input(Input::ByColumn) => inputs.by_column[column()].clone(),
            Expression::Input(Input::Grid) => inputs.grid[row()][column()].clone(),
            Expression::Input(Input::Point(index)) => {
                let position = self.index(*index, place) - self.program.shape.axes[0].first;
                inputs.points[usize::try_from(position).unwrap()].clone()
            }
            Expression::Input(Input::Score { next_letter }) => inputs.scores
                [inputs.row_letters[row()] + usize::from(*next_letter)][inputs.column_letters[column()]]
            .clone(),
            Expression::Input(Input::Distance) => {
                return self.distance(inputs.by_row[row()].clone(), inputs.by_column[column()].clone());
            }
            Expression::Read(read) => return self.read(read, place),
            Expression::Plain(term) => return self.term(term, place),
            _ => unreachable!("an operator is no leaf"),
        })
    }

    /// A signed difference is checked in its own type. An unsigned one is `abs_diff`, which always fits.
    fn distance(&mut self, from: Value, to: Value) -> Option<Value> {
        let own = CellType::new(self.program.shape.line, false, None);
        match own.normalised(self.apply(Operator::Subtract, from, to)?) {
            Value::Real(difference) => Some(Value::Real(difference.abs())),
            difference if !own.number.is_unsigned() && !own.holds(&difference) => self.fault(ErrorKind::Overflow),
            difference => Some(if difference.is_negative() { difference.negated() } else { difference }),
        }
    }

    fn reduce(&mut self, reducer: Reducer, values: Vec<Offer>, place: Place) -> Option<Value> {
        let (operator, identity) = match reducer {
            Reducer::Sum => (Operator::Add, 0),
            Reducer::Product => (Operator::Multiply, 1),
            Reducer::Any | Reducer::All => unreachable!("these stop early"),
            Reducer::Min | Reducer::Max => {
                let candidates = values.into_iter().map(|(value, sources)| (Some(sources), value)).collect();
                let empty = Value::infinity(reducer == Reducer::Max);
                return match self.winner(candidates, reducer == Reducer::Min)? {
                    Some((sources, value)) => {
                        self.sources.extend(sources);
                        Some(value)
                    }
                    None if self.types[place.table].holds(&empty) => Some(empty),
                    None => self.fault(ErrorKind::NoCandidate),
                };
            }
        };
        let identity = self.intermediate(Value::Whole(identity.into()), place);
        values.into_iter().try_fold(identity, |total, (value, sources)| {
            self.sources.extend(sources);
            self.apply(operator, total, value?).map(|total| self.step(total, place))
        })
    }

    /// The first of the best candidates, if there are any.
    pub(super) fn winner<L>(
        &mut self,
        candidates: Vec<(Option<L>, Option<Value>)>,
        least: bool,
    ) -> Option<Option<(L, Value)>> {
        if candidates.iter().any(|(_, value)| value.as_ref().is_some_and(Value::is_nan)) {
            return self.fault(ErrorKind::Undefined);
        }
        let mut best: Option<(L, Value)> = None;
        for (label, value) in candidates {
            let (label, value) = (label?, value?);
            if best.as_ref().is_none_or(|(_, best)| if least { value < *best } else { value > *best }) {
                best = Some((label, value));
            }
        }
        Some(best)
    }

    pub(super) fn passes(&mut self, guard: Option<&Condition>, place: Place) -> Option<bool> {
        guard.map_or(Some(true), |guard| self.holds(guard, place))
    }

    /// No path goes through a condition.
    pub(super) fn holds(&mut self, condition: &Condition, place: Place) -> Option<bool> {
        self.apart(|this| this.test(condition, place)).0
    }

    fn test(&mut self, condition: &Condition, place: Place) -> Option<bool> {
        match condition {
            Condition::Indices(left, relation, right) => {
                Some(related(self.index(*left, place), *relation, self.index(*right, place)))
            }
            Condition::Operands(left, relation, right) => {
                let typed = &self.types[if let Expression::Read(read) = left { read.table } else { place.table }];
                let [left, right] = [left, right].map(|operand| match (self.leaf(operand, place)?, typed.number) {
                    (value, Number::Float(_)) => Some(typed.normalised(value)),
                    (value, number) => Some(value.plain(number)),
                });
                Some(related(left?, *relation, right?))
            }
            Condition::CellAndIndex(read, relation, index) => {
                let cell = self.read(read, place)?;
                let cell = if matches!(cell, Value::Whole(_)) { self.within_128_bits(cell) } else { cell };
                Some(related(cell, *relation, Value::Whole(self.index(*index, place).into())))
            }
            Condition::Terms(left, relation, right) => {
                let [left, right] = [left, right].map(|term| self.term(term, place));
                Some(related(left?, *relation, right?))
            }
            &Condition::Bit { dimension, value, .. } => {
                Some((place.indices[dimension] >> self.index(Anchor::Round.plus(0), place) & 1 == 1) == value)
            }
            Condition::Flag(dimension) => Some(place.indices[*dimension] == 1),
            Condition::HasNextLetter => {
                Some(self.inputs.row_letters[self.input_position(0, place)] + 1 < self.inputs.scores.len())
            }
            Condition::Joined { all, parts, .. } => {
                for part in parts {
                    if self.holds(part, place)? != *all {
                        return Some(!all);
                    }
                }
                Some(*all)
            }
        }
    }
}

fn related<T: PartialOrd>(left: T, relation: Relation, right: T) -> bool {
    match relation {
        Relation::Equal => left == right,
        Relation::NotEqual => left != right,
        Relation::Less => left < right,
        Relation::AtMost => left <= right,
        Relation::Greater => left > right,
        Relation::AtLeast => left >= right,
    }
}
