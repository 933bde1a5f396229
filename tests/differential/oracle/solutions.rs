//! All the solutions of an additive rule, summed up from the leaves: the best few, and what they weigh together.

use super::arithmetic::apply;
use super::{Oracle, Place, Value};
use crate::program::*;
use dp_runtime::ErrorKind;
use num_bigint::BigInt;
use std::collections::HashMap;

/// Weights hang on differences, which rounding would blur in larger values.
const LARGEST_WEIGHED: f64 = 2000.0;

#[derive(Clone, Default)]
struct Solutions {
    /// The best values, best first.
    best: Vec<Value>,
    /// How many take a best candidate everywhere.
    count: BigInt,
    /// The value in soft tables, and the expected number of picks there.
    soft: f64,
    picks: f64,
}

struct Summer<'o, 'a> {
    oracle: &'o mut Oracle<'a>,
    cells: HashMap<Place, Solutions>,
    largest: f64,
}

fn only(value: Value) -> Solutions {
    let soft = match value {
        Value::Real(real) if real.is_finite() => real,
        Value::Whole(_) => 0.0,
        _ => return Solutions::default(),
    };
    Solutions { best: vec![value], count: 1.into(), soft, picks: 0.0 }
}

impl Oracle<'_> {
    /// The cell's value, its solutions, and the largest magnitude among their parts.
    fn solutions(&mut self, start: Place) -> Option<(Value, Solutions, f64)> {
        let value = self.cell(start)?;
        if value.is_nan() {
            return self.fault(ErrorKind::Undefined);
        } else if only(value.clone()).best.is_empty() {
            return Some((value, Solutions::default(), 0.0));
        }
        let mut summer = Summer { oracle: self, cells: HashMap::new(), largest: 0.0 };
        Some((value, summer.cell(start)?, summer.largest))
    }

    pub(super) fn best(&mut self, start: Place) -> Option<Vec<String>> {
        let (_, Solutions { best, count, .. }, _) = self.solutions(start)?;
        let cell = &self.types[start.table];
        if count > u128::MAX.into() || !best.iter().all(|value| cell.holds(value)) {
            return self.fault(ErrorKind::Overflow);
        }
        // Adding 0 leaves zero one sign, as the printed program does.
        let text = |value: Value| {
            if let Value::Real(real) = value { Value::Real(real + 0.0) } else { value }.text(cell.number)
        };
        let picks = if best.is_empty() { Vec::new() } else { self.picks(start)? };
        Some([count.to_string()].into_iter().chain(best.into_iter().map(text)).chain(picks).collect())
    }

    pub(super) fn weights(&mut self, start: Place) -> Option<Vec<String>> {
        let (value, Solutions { best, soft, picks, .. }, largest) = self.solutions(start)?;
        self.allowed.is_endless |= largest > LARGEST_WEIGHED;
        self.allowed.tolerance = if self.types[start.table].number == Number::Float(32) { 1e-2 } else { 1e-9 };
        let value = if best.is_empty() { value } else { Value::Real(soft) };
        Some(vec![value.text(Number::Float(64)), picks.to_string()])
    }
}

impl Summer<'_, '_> {
    fn cell(&mut self, place: Place) -> Option<Solutions> {
        if !self.oracle.is_in_range(place) {
            return self.oracle.cell(place).map(only);
        } else if let Some(known) = self.cells.get(&place) {
            return Some(known.clone());
        }
        let table = &self.oracle.program.tables[place.table];
        let clause = self.oracle.matching(table.bases.iter().chain(&table.rules), place, ErrorKind::NoRule)?;
        let value = self.oracle.cell(place);
        let mut solutions = if self.oracle.is_dead(value.as_ref(), place) {
            Solutions::default()
        } else {
            self.of(&clause.value, place)?
        };
        solutions.best.retain(|value| self.oracle.bounded(value.clone(), place).as_ref() == Some(value));
        self.cells.insert(place, solutions.clone());
        Some(solutions)
    }

    fn of(&mut self, expression: &Expression, place: Place) -> Option<Solutions> {
        let solutions = match expression {
            _ if !expression.any_value_position(&|part| matches!(part, Expression::Read(_) | Expression::Pick(..))) => {
                only(self.oracle.value(expression, place)?)
            }
            Expression::Read(read) => self.cell(self.oracle.target(read, place))?,
            Expression::Pick(_, value) => {
                self.of(value, place).map(|all| Solutions { picks: all.picks + 1.0, ..all })?
            }
            Expression::If(condition, branches) => {
                let holds = self.oracle.holds(condition, place)?;
                self.of(&branches[usize::from(!holds)], place)?
            }
            Expression::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.of(operand, place));
                self.both(*operator, left?, right?, place)
            }
            Expression::Reduce(reducer, _) => {
                let mut candidates = Vec::new();
                self.offer(*reducer, expression, place, &mut candidates)?;
                let zero = only(self.oracle.value(&Expression::Literal(0), place)?);
                match reducer {
                    Reducer::Sum => {
                        candidates.into_iter().fold(zero, |sum, it| self.both(Operator::Add, sum, it, place))
                    }
                    _ => self.either(candidates),
                }
            }
            _ => unreachable!("the rules are additive"),
        };
        self.largest = self.largest.max(solutions.soft.abs());
        Some(solutions)
    }

    fn offer(
        &mut self,
        reducer: Reducer,
        candidate: &Expression,
        place: Place,
        all: &mut Vec<Solutions>,
    ) -> Option<()> {
        match candidate {
            Expression::Reduce(inner, candidates) if *inner == reducer => {
                for Candidate { rounds, guard, value } in candidates {
                    for round in self.oracle.rounds(rounds.as_ref(), place) {
                        let place = Place { round, ..place };
                        if self.oracle.passes(guard.as_ref(), place)? {
                            self.offer(reducer, value, place, all)?;
                        }
                    }
                }
            }
            Expression::If(condition, branches) => {
                let holds = self.oracle.holds(condition, place)?;
                self.offer(reducer, &branches[usize::from(!holds)], place, all)?;
            }
            _ => all.push(self.of(candidate, place)?),
        }
        Some(())
    }

    fn ranked(&self, mut values: Vec<Value>) -> Vec<Value> {
        let least = self.oracle.program.shape.least;
        values.sort_by(|a, b| if least { a.partial_cmp(b) } else { b.partial_cmp(a) }.unwrap());
        values.truncate(RANKED);
        values
    }

    fn both(&self, operator: Operator, left: Solutions, right: Solutions, place: Place) -> Solutions {
        let pairs = left.best.iter().flat_map(|a| right.best.iter().map(move |b| (a.clone(), b.clone())));
        let values = pairs.map(|(a, b)| self.oracle.types[place.table].normalised(apply(operator, a, b).unwrap()));
        Solutions {
            best: self.ranked(values.flat_map(|value| only(value).best).collect()),
            // Beyond 128 bits all counts overflow alike, and one that is squared in each cell would fill the memory.
            count: (left.count * right.count).min(BigInt::from(1) << 128),
            soft: if operator == Operator::Add { left.soft + right.soft } else { left.soft - right.soft },
            picks: left.picks + right.picks,
        }
    }

    fn either(&self, mut candidates: Vec<Solutions>) -> Solutions {
        candidates.retain(|candidate| !candidate.best.is_empty());
        let best = self.ranked(candidates.iter().flat_map(|candidate| candidate.best.clone()).collect());
        let Some(first) = best.first() else { return Solutions::default() };
        let count = candidates.iter().filter(|it| it.best[0] == *first).map(|it| &it.count).sum();
        let scale = if self.oracle.program.shape.least { -TEMPERATURE } else { TEMPERATURE };
        let peak = candidates.iter().map(|it| it.soft / scale).fold(f64::NEG_INFINITY, f64::max);
        let weight = |candidate: &Solutions| (candidate.soft / scale - peak).exp();
        let total: f64 = candidates.iter().map(weight).sum();
        let picks = candidates.iter().map(|it| weight(it) / total * it.picks).sum();
        Solutions { best, count, soft: scale * (peak + total.ln()), picks }
    }
}
