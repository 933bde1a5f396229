//! Loops whose candidates separate into terms and what a cell asks of them, and those that nearly do.

use super::expression::{RELATIONS, Writer};
use super::themes::{ROUND, own, point};
use crate::dice::Dice;
use crate::program::*;
use Operator::{Add, Multiply, Subtract};

impl Writer<'_> {
    /// A `for` over earlier cells of a line that starts at 0.
    pub fn separable_rules(&mut self) -> Vec<Clause> {
        let (along, table) = (self.shape.column_dimension(), self.target());
        let (start, here) = (Anchor::Zero.plus(0), own(along));
        let scattered = |salt| Anchor::Scattered(along, salt).plus(0);
        let range = self.rng.one_of(&[
            [start, here],
            [start, here],
            [scattered(7), here],
            [start, scattered(5)],
            [scattered(3), scattered(11)],
            [Anchor::WidthBefore(along).plus(0), here],
        ]);
        let rows = i64::from(along > 0 && self.rng.bool());
        let cell = self.cell(table, rows, along, ROUND);
        let gap = || point(here).binary(Subtract, point(ROUND));
        let product = point(ROUND).binary(Multiply, point(here));
        let value = match self.rng.u32(..10) {
            0..3 => cell.binary(Add, gap().binary(Multiply, gap())),
            3 => cell.binary(Subtract, product),
            4 => cell
                .binary(Add, product)
                .binary(Add, point(ROUND.plus(1)).binary(Multiply, Expression::Index(Anchor::Own(along)))),
            5 => cell.binary(Add, gap()),
            6 => cell.binary(Multiply, point(here)),
            _ => self.with_cost(cell),
        };
        let test = |this: &mut Self| match (this.rng.one_of(&RELATIONS), this.rng.u32(..5)) {
            (relation, 0) => Condition::Indices(ROUND.plus(this.rng.i64(1..9)), relation, here),
            (relation, 1) => Condition::Operands(point(ROUND), relation, point(ROUND.plus(1))),
            (relation, 2) => Condition::Operands(point(here), relation, point(ROUND.plus(1))),
            (relation, _) => Condition::Operands(point(ROUND), relation, point(here)),
        };
        let (guard, value) = match self.rng.u32(..10) {
            0..5 => (None, value),
            5..7 => (Some(test(self)), value),
            7 => (None, Expression::If(Box::new(test(self)), Box::new([value, point(ROUND)]))),
            _ => {
                let parts = vec![test(self), test(self)];
                (Some(Condition::Joined { all: self.rng.percent(70), as_reducer: false, parts }), value)
            }
        };
        let rounds = Some(if self.rng.percent(25) { Rounds::Reversed(range) } else { Rounds::Range(range) });
        let reducer = self.reducer(20);
        let value = self.reduced(reducer, Candidate { rounds, guard, value }, 95);
        vec![self.clause(None, value)]
    }

    /// A `for` over the copies of an item that weighs `w[i]`.
    pub fn copying_rules(&mut self) -> Vec<Clause> {
        let along = self.shape.column_dimension();
        let mut value = self.cell(self.table, 1, along, own(along).moved(-1, Anchor::Copies));
        if self.rng.percent(70) {
            value =
                value.binary(Add, Expression::Index(Anchor::Round).binary(Multiply, Expression::Input(Input::ByRow)));
        }
        let guard =
            self.rng.percent(70).then(|| Condition::Indices(Anchor::Copies.plus(0), Relation::AtMost, own(along)));
        let rounds = Some(Rounds::Range([Anchor::Zero.plus(0), Anchor::Width.plus(self.rng.i64(1..20))]));
        let reducer = self.reducer(25);
        let value = self.reduced(reducer, Candidate { rounds, guard, value }, 30);
        vec![self.clause(None, value)]
    }
}
