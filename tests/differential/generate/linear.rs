//! Rules that are the same linear function in every row. Now and then a term or a guard makes one a near miss.

use super::expression::{RELATIONS, Writer};
use super::themes::{ROUND, own, point};
use crate::dice::Dice;
use crate::program::*;

impl Writer<'_> {
    pub fn linear_rules(&mut self) -> Vec<Clause> {
        let reducer = self.reducer(3);
        let mut candidates: Vec<Candidate> = (0..self.rng.usize(1..3)).map(|_| self.step().into()).collect();
        if self.rng.bool() {
            let (table, earlier) = (self.target(), own(0).moved(self.back(0), ROUND.anchor));
            let cell = self.cell(table, 0, 0, earlier);
            let rounds = Some(Rounds::Range([1, self.rng.i64(2..4)].map(|end| Anchor::Zero.plus(end))));
            let guard = self.rng.bool().then(|| self.stays_inside(0, earlier, self.back(0)));
            candidates.push(Candidate { rounds, guard, value: self.with_cost(cell) });
        }
        if self.rng.percent(30) {
            candidates.push(self.boundary(false).into());
        }
        let value = self.with_cost(Expression::Reduce(reducer, candidates));
        let special = self.rng.percent(35).then(|| {
            let (guard, value) = (self.row_condition(), self.step());
            self.clause(Some(guard), value)
        });
        special.into_iter().chain([self.clause(None, value)]).collect()
    }

    /// A value that reads no table, and is the same in every row.
    pub fn fixed_term(&mut self) -> Expression {
        match self.rng.u32(..4) {
            0 => self.literal(),
            1 | 2 => point(own(1)),
            _ => point(self.shape.first(0).plus(self.rng.i64(0..2))),
        }
    }

    /// A comparison of the row with one near an end of its range, or in the middle.
    fn row_condition(&mut self) -> Condition {
        let row = match self.rng.u32(..5) {
            0 | 1 => self.shape.first(0).plus(self.rng.i64(0..5)),
            2 | 3 => self.shape.last(0).plus(-self.rng.i64(0..5)),
            _ => self.shape.first(0).plus(1500),
        };
        Condition::Indices(own(0), self.rng.one_of(&RELATIONS), row)
    }
}
