//! Dead cells. How a rule is spelt decides whether a term beside a dead read is evaluated, so its faults stay allowed.

use super::{Oracle, Place, Value};
use crate::program::*;

impl Oracle<'_> {
    pub(super) fn is_dead(&self, value: Option<&Value>, place: Place) -> bool {
        let dead = self.types[place.table].normalised(Value::infinity(!self.program.shape.least));
        self.program.is_bounded() && value == Some(&dead)
    }

    /// The value of a cell in range, or the infinity if that is beyond its bound.
    pub(super) fn bounded(&mut self, value: Value, place: Place) -> Option<Value> {
        let (least, cell) = (self.program.shape.least, &self.types[place.table]);
        let Some(Bound { follows, index, slack }) = &self.program.tables[place.table].bound else { return Some(value) };
        let origin = match follows {
            Some(read) => self.apart(|this| this.read(read, place)).0,
            None => Some(self.inputs.level.clone()),
        };
        if self.is_dead(Some(&value), place) && origin.is_none() {
            return Some(value);
        }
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
