//! Dead cells. How a rule is spelt decides whether a term beside a dead read is evaluated, so its faults stay allowed.

use super::{Oracle, Place, Value};
use crate::program::*;

impl Oracle<'_> {
    pub(super) fn is_bounded(&self, place: Place) -> bool {
        self.program.tables[place.table].bound.is_some() && self.is_in_range(place)
    }

    pub(super) fn is_dead(&self, value: Option<&Value>, place: Place) -> bool {
        self.program.is_bounded() && value == Some(&self.dead(place.table))
    }

    fn dead(&self, table: usize) -> Value {
        self.types[table].normalised(Value::infinity(!self.program.shape.least))
    }

    /// Whether every candidate of a value adds to a dead read, whichever way a condition with a fault would go.
    pub(super) fn adds_to_dead(&mut self, value: &Expression, place: Place) -> bool {
        let least = self.program.shape.least;
        match value {
            Expression::Infinity { negative } => *negative != least,
            Expression::Read(read) if self.program.tables[read.table].bound.is_some() => {
                self.apart(|this| this.read(read, place)).0 == Some(self.dead(read.table))
            }
            Expression::Binary(Operator::Add, operands) => operands.iter().any(|it| self.adds_to_dead(it, place)),
            Expression::Binary(Operator::Subtract, operands) => self.adds_to_dead(&operands[0], place),
            Expression::Reduce(Reducer::Sum, terms) => {
                terms.iter().any(|term| term.is_single() && self.adds_to_dead(&term.value, place))
            }
            Expression::Reduce(reducer, candidates) if self.is_lost_by_dead(*reducer) => candidates.iter().all(|it| {
                self.rounds(it.rounds.as_ref(), place).into_iter().map(|round| Place { round, ..place }).all(|place| {
                    self.passes(it.guard.as_ref(), place) == Some(false) || self.adds_to_dead(&it.value, place)
                })
            }),
            Expression::If(condition, branches) => match self.holds(condition, place) {
                Some(holds) => self.adds_to_dead(&branches[usize::from(!holds)], place),
                None => branches.iter().all(|branch| self.adds_to_dead(branch, place)),
            },
            Expression::Block(statements, tail) => self.beside(statements, place, |it| it.adds_to_dead(tail, place)).0,
            Expression::Pick(_, value) => self.adds_to_dead(value, place),
            _ => false,
        }
    }

    pub(super) fn is_lost_by_dead(&self, reducer: Reducer) -> bool {
        self.program.is_bounded() && reducer == if self.program.shape.least { Reducer::Min } else { Reducer::Max }
    }

    /// The infinity, if every clause that may match a cell of a bounded table adds to dead reads.
    pub(super) fn unevaluated(&mut self, place: Place) -> Option<Value> {
        let table = &self.program.tables[place.table];
        table.bound.as_ref()?;
        for Clause { head, guard, value } in table.bases.iter().chain(&table.rules) {
            let matches = if self.fits(head, place) { self.passes(guard.as_ref(), place) } else { Some(false) };
            if matches != Some(false) && !self.adds_to_dead(value, place) {
                break;
            } else if matches == Some(true) {
                return Some(self.dead(place.table));
            }
        }
        None
    }

    /// The value of a cell in range, or the infinity if that is beyond its bound.
    pub(super) fn bounded(&mut self, value: Value, place: Place) -> Option<Value> {
        let (least, cell) = (self.program.shape.least, &self.types[place.table]);
        let Some(Bound { follows, index, slack }) = &self.program.tables[place.table].bound else { return Some(value) };
        let origin = match follows {
            Some(read) => self.apart(|this| this.read(read, place)).0,
            None => Some(self.inputs.level.clone()),
        };
        let mut limit = origin?;
        for term in [*slack].into_iter().chain(index.map(|dimension| place.indices[dimension])) {
            let operator = if least { Operator::Add } else { Operator::Subtract };
            limit = cell.normalised(self.apply(operator, limit, cell.normalised(Value::Whole(term.into())))?);
        }
        if limit.is_nan() {
            return self.fault(dp_runtime::ErrorKind::Undefined);
        } else if follows.is_some() {
            limit = self.intermediate(limit, place);
        }
        let is_beyond = if least { value > limit } else { value < limit };
        Some(if is_beyond { cell.normalised(Value::infinity(!least)) } else { value })
    }
}
