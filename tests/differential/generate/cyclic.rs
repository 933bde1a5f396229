//! Tables declared `from`: the best walk to each cell, by steps in any direction that never gain.

use super::expression::{RELATIONS, Writer};
use crate::dice::Dice;
use crate::program::*;

pub fn table(mut writer: Writer) -> Table {
    let shape = writer.shape;
    let dimensions = 0..shape.axes.len();
    let clause = |head, guard, value| Clause { head, guard, value };
    let (anywhere, level) = (vec![None; dimensions.len()], Expression::Input(Input::Level));
    let unreached = Expression::Infinity { negative: !shape.least };
    let mut bases = vec![clause(dimensions.clone().map(|each| Some(shape.first(each))).collect(), None, level.clone())];
    for dimension in dimensions.filter(|&each| shape.axes[each].bordered) {
        let mut head = anywhere.clone();
        head[dimension] =
            Some(if shape.axes[dimension].descending { shape.last(dimension) } else { shape.first(dimension) });
        bases.push(clause(head, None, if writer.rng.bool() { level.clone() } else { unreached.clone() }));
    }
    let mut rules = Vec::new();
    if writer.rng.percent(30) {
        rules.push(clause(anywhere.clone(), Some(writer.is_open()), unreached.clone()));
    }
    rules.push(clause(anywhere, None, writer.best_step()));
    Table { shorter: false, bound: None, bases, rules, sentinels: vec![clause(Vec::new(), None, unreached)] }
}

impl Writer<'_> {
    fn is_open(&mut self) -> Condition {
        let input = Expression::Input(self.rng.one_of(&[Input::Grid, Input::Grid, Input::ByRow]));
        Condition::Operands(input, self.rng.one_of(&RELATIONS), Expression::Literal(self.rng.i128(0..4)))
    }

    fn with_toll(&mut self, value: Expression) -> Expression {
        let toll = match self.rng.u32(..8) {
            0 | 1 => return value,
            2 | 3 => Expression::Literal(self.rng.i128(0..6)),
            _ => Expression::Input(self.rng.one_of(&[Input::Grid, Input::Grid, Input::ByRow, Input::ByColumn])),
        };
        value.binary(if self.shape.least { Operator::Add } else { Operator::Subtract }, toll)
    }

    fn best_step(&mut self) -> Expression {
        let [best, worst] = if self.shape.least { [Reducer::Min, Reducer::Max] } else { [Reducer::Max, Reducer::Min] };
        let mut candidates = Vec::new();
        for _ in 0..self.rng.u32(2..6) {
            let mut subscripts: Vec<Index> = (0..self.shape.axes.len()).map(|each| Anchor::Own(each).plus(0)).collect();
            let along = &mut subscripts[self.dimension()];
            let rounds = self.rng.percent(15).then(|| Rounds::Array(vec![-1, 1, 2]));
            *along = match rounds {
                Some(_) => along.moved(1, Anchor::Round),
                None => along.plus(self.rng.one_of(&[-2, -1, -1, -1, 1, 1, 1, 3])),
            };
            let read = Expression::Read(Read { table: self.target(), subscripts });
            let value = match self.rng.percent(10) {
                true => Expression::Reduce(worst, vec![read.into(), Expression::Input(Input::Grid).into()]),
                false => self.with_toll(read),
            };
            candidates.push(Candidate { rounds, guard: self.rng.percent(20).then(|| self.is_open()), value });
        }
        self.with_toll(Expression::Reduce(best, candidates))
    }
}
