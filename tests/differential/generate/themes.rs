//! The rules of each theme, in the spellings that people use, since those are what a plan must recognise.

use super::expression::{RELATIONS, Writer};
use crate::dice::Dice;
use crate::program::*;
use Operator::{Add, Divide, Multiply, Remainder, Subtract};
use Relation::{AtLeast, AtMost, Less};

pub const ROUND: Index = Index { anchor: Anchor::Round, offset: 0, stride: None };

pub fn own(dimension: usize) -> Index {
    Anchor::Own(dimension).plus(0)
}

pub fn point(at: Index) -> Expression {
    Expression::Input(Input::Point(at))
}

impl Writer<'_> {
    /// A table's last rules.
    pub fn themed_rules(&mut self) -> Vec<Clause> {
        let serves_a_later_table = self.table + 1 < self.shape.cells.len() && self.rng.bool();
        let (along, is_last) = (self.shape.column_dimension(), !serves_a_later_table);
        let Axis { first, descending, .. } = self.shape.axes[along];
        let may_separate =
            is_last && first == 0 && !descending && !self.shape.jagged && !self.shape.has_signed_indices();
        let may_copy = may_separate && along > 0 && self.shape.hops != Hops::Signed;
        match self.shape.theme {
            Theme::Sliding if may_copy && self.rng.percent(50) => self.copying_rules(),
            Theme::Splits | Theme::Sliding if may_separate && self.rng.percent(50) => self.separable_rules(),
            Theme::Machine if self.rng.percent(70) => self.rule_for_each_state(),
            Theme::Linear => self.linear_rules(),
            Theme::Slopes => self.climbing_rules(),
            Theme::Hops => self.hopping_rules(),
            Theme::Splits if self.shape.jagged => self.interval_rules(),
            Theme::Splits if self.shape.column_dimension() > 0 && !self.is_modular() && self.rng.bool() => {
                self.layer_rules()
            }
            Theme::Splits if !serves_a_later_table => self.line_rules(),
            Theme::Sliding if !serves_a_later_table => self.sliding_rules(),
            Theme::Weights if self.table > 0 && self.shape.layered && self.rng.bool() => self.column_rules(),
            Theme::Weights if !(serves_a_later_table && self.shape.layered) => self.weighted_rules(),
            theme => {
                let guard = (theme == Theme::Mixed && self.rng.percent(6)).then(|| self.condition());
                let value = self.rule();
                vec![self.clause(guard, value)]
            }
        }
    }

    pub fn clause(&self, guard: Option<Condition>, value: Expression) -> Clause {
        Clause { head: vec![None; self.shape.axes.len()], guard, value }
    }

    /// A cell `rows` back, with `subscript` in `dimension`.
    pub fn cell(&self, table: usize, rows: i64, dimension: usize, subscript: Index) -> Expression {
        let mut subscripts: Vec<Index> = (0..self.shape.axes.len()).map(own).collect();
        subscripts[0].offset = rows * self.back(0);
        subscripts[dimension] = subscript;
        Expression::Read(Read { table, subscripts })
    }

    pub fn reducer(&mut self, sum_percent: u32) -> Reducer {
        match self.is_modular() || self.rng.percent(sum_percent) {
            true => Reducer::Sum,
            false if self.least => Reducer::Min,
            false => Reducer::Max,
        }
    }

    /// A `for` in a reducer, often with a fallback beside it and a cost round it.
    pub fn reduced(&mut self, reducer: Reducer, rounds: Candidate, fallback_percent: u32) -> Expression {
        let mut candidates = vec![rounds];
        if self.rng.percent(if reducer == Reducer::Sum { 25 } else { fallback_percent }) {
            let fallback = if self.rng.percent(80) { self.boundary(false) } else { self.step() };
            candidates.insert(self.rng.one_of(&[0, 0, 1]), fallback.into());
        }
        let mut value = Expression::Reduce(reducer, candidates);
        // A plain sum of sums would overflow within a few cells.
        if reducer == Reducer::Sum && !self.is_modular() && self.rng.percent(80) {
            let operator =
                if self.shape.family == Family::Finite { self.rng.one_of(&[Divide, Remainder]) } else { Divide };
            value = value.binary(operator, Expression::Literal(self.rng.one_of(&[41, 101, 126])));
        }
        self.with_cost(value)
    }

    fn rule_for_each_state(&mut self) -> Vec<Clause> {
        let dimension = self.shape.axes.len() - 1;
        let (states, ends_with_any) = (0..=self.shape.last(dimension).offset, self.rng.percent(25));
        let rule = |state: i64| {
            let (mut value, earlier) = (self.rule(), state + self.back(dimension));
            if states.contains(&earlier) && self.rng.percent(25) {
                let same_step = self.cell(self.table, 0, dimension, Anchor::Zero.plus(earlier));
                value = Expression::Reduce(self.reducer(0), vec![value.into(), self.with_cost(same_step).into()]);
            }
            let mut clause = self.clause(None, value);
            clause.head[dimension] = (!ends_with_any || state < *states.end()).then_some(Anchor::Zero.plus(state));
            clause
        };
        states.clone().map(rule).collect()
    }

    /// A step along a dimension must lead to a higher point. A level step makes cycles, and a long one is a near miss.
    fn climbing_rules(&mut self) -> Vec<Clause> {
        let rises = if self.rng.percent(90) { Less } else { AtMost };
        let (reducer, gain) = (self.reducer(30), self.rng.one_of(&[0, 1, 1, 3]));
        let mut steps = vec![[-1, 0], [1, 0], [0, -1], [0, 1]];
        steps.extend([[-1, -1], [1, 1], [1, -1], [0, 2], [1, 0]].into_iter().filter(|_| self.rng.percent(12)));
        let neighbour = |step: &[i64; 2]| {
            let at = |dimension: usize| own(dimension).plus(step[dimension]);
            let climbs = |dimension: usize| {
                let is_higher = Condition::Operands(point(own(dimension)), rises, point(at(dimension)));
                [self.stays_inside(dimension, at(dimension), step[dimension].signum()), is_higher]
            };
            let parts = (0..2).filter(|&dimension| step[dimension] != 0).flat_map(climbs).collect();
            let read = Expression::Read(Read { table: 0, subscripts: vec![at(0), at(1)] });
            let value = if gain == 0 { read } else { read.binary(Add, Expression::Literal(gain)) };
            Candidate { rounds: None, guard: Some(Condition::Joined { all: true, as_reducer: false, parts }), value }
        };
        let mut candidates: Vec<Candidate> = steps.iter().map(neighbour).collect();
        candidates.extend(self.rng.percent(85).then(|| self.boundary(false).into()));
        let value = self.with_cost(Expression::Reduce(reducer, candidates));
        vec![self.clause(None, value)]
    }

    /// A knapsack: a cell is that of the row before, or one that lies `w[i]` to the side, with a gain.
    fn hopping_rules(&mut self) -> Vec<Clause> {
        let (along, table) = (self.shape.column_dimension(), self.target());
        let rows = if along == 0 { 0 } else { self.rng.one_of(&[0, 0, 0, 1, 1, 1, 1, 1, 2]) };
        let sign = if rows > 0 && self.rng.percent(25) { -self.back(along) } else { self.back(along) };
        let at = own(along).plus(sign * self.rng.one_of(&[0, 0, 0, 0, 0, 1])).moved(sign, Anchor::Hop);
        let hop = Anchor::Hop.plus(self.shape.axes[along].first - at.offset);
        let fits = match self.rng.u32(..3) {
            0 if sign < 0 && hop.offset == 0 => Condition::Indices(hop, AtMost, own(along)),
            1 if sign < 0 => Condition::Indices(own(along), AtLeast, hop),
            _ => self.stays_inside(along, at, sign),
        };
        let skip = match self.rng.u32(..10) {
            _ if along == 0 => self.step(),
            0 => self.step(),
            1 if rows > 0 => self.cell(table, rows, along, at.moved(-sign, Anchor::Hop)),
            _ => self.cell(self.table, 1, along, own(along)),
        };
        let (spelling, from) = (self.rng.u32(..10), self.cell(table, rows, along, at));
        let guard_protects_a_point =
            spelling > 2 && self.shape.hops == Hops::Unsigned && !self.shape.has_signed_indices();
        let reducer = self.reducer(20);
        let take = match self.rng.u32(..10) {
            0 if guard_protects_a_point => from.binary(Add, point(at)),
            0..7 if reducer == Reducer::Sum => from,
            0..7 => from.binary(Add, Expression::Input(Input::ByRow)),
            _ => self.with_cost(from),
        };
        let both = |skip: Expression, take: Expression| match reducer {
            Reducer::Sum => skip.binary(Add, take),
            _ => Expression::Reduce(reducer, vec![skip.into(), take.into()]),
        };
        let above = self.cell(self.table, 1, along, own(along).plus(if along == 0 { self.back(0) } else { 0 }));
        match spelling {
            0..3 => vec![self.clause(None, both(skip, take))],
            3 => vec![self.clause(Some(fits), both(skip, take)), self.clause(None, above)],
            4 if sign < 0 => {
                vec![
                    self.clause(Some(Condition::Indices(own(along), Less, hop)), above),
                    self.clause(None, both(skip, take)),
                ]
            }
            5 => vec![self.clause(None, Expression::If(Box::new(fits), Box::new([both(skip, take), above])))],
            _ => {
                let mut candidates = vec![skip.into()];
                candidates
                    .insert(self.rng.one_of(&[1, 1, 0]), Candidate { rounds: None, guard: Some(fits), value: take });
                vec![self.clause(None, Expression::Reduce(reducer, candidates))]
            }
        }
    }

    /// A matrix chain, which splits `i..=j` after `k`, or a triangulation, whose halves share `k`.
    fn interval_rules(&mut self) -> Vec<Clause> {
        let gap = i64::from(self.rng.percent(65));
        let [left, right] = [self.target(), self.target()];
        let (left, right) = (self.cell(left, 0, 1, ROUND), self.cell(right, 0, 0, ROUND.plus(gap)));
        let halves = match self.rng.u32(..10) {
            0..8 if self.is_modular() => left.binary(Multiply, right),
            0..3 if !self.is_modular() => Expression::Reduce(
                if self.least { Reducer::Max } else { Reducer::Min },
                vec![left.into(), right.into()],
            ),
            3 => right.binary(Add, left),
            _ => left.binary(Add, right),
        };
        let [start, split, end] = [own(0), ROUND.plus(gap), own(1).plus(gap)].map(point);
        let value = match self.rng.u32(..10) {
            0..3 => halves.binary(Add, start.binary(Multiply, split).binary(Multiply, end)),
            3 | 4 => halves.binary(Add, split),
            5..8 => halves.binary(Add, end).binary(Subtract, start),
            _ => self.with_cost(halves),
        };
        let guard = self.rng.percent(20).then(|| self.round_condition(0));
        let (fallback_percent, reducer) = (if guard.is_some() { 90 } else { 15 }, self.reducer(8));
        let value = self.reduced(
            reducer,
            Candidate { rounds: Some(Rounds::Range([own(0).plus(1 - gap), own(1)])), guard, value },
            fallback_percent,
        );
        let (shortest, unsplit) =
            (Condition::Indices(own(1), AtMost, own(0).plus(1 - gap)), Expression::Input(Input::Level));
        let first = match gap {
            1 => Clause { head: vec![None, Some(own(0))], guard: None, value: unsplit },
            _ => self.clause(Some(shortest), unsplit),
        };
        vec![first, self.clause(None, value)]
    }

    /// A last part that runs from a split to the column. Over sorted points, its cost mostly meets the quadrangle inequality.
    fn layer_rules(&mut self) -> Vec<Clause> {
        let along = self.shape.column_dimension();
        let (rounds, [low, high]) = match self.shape.axes[along].descending {
            true => ([own(along).plus(1), self.shape.last(along).plus(1)], [own(along), ROUND]),
            false => ([self.shape.first(along), own(along)], [ROUND, own(along)]),
        };
        let floor = if self.least == self.rng.percent(85) { Reducer::Max } else { Reducer::Min };
        let cost =
            Expression::Reduce(floor, vec![point(high).binary(Subtract, point(low)).into(), self.literal().into()]);
        let value = self.cell(self.table, 1, along, ROUND).binary(Add, cost);
        let (value, reducer) = (if self.rng.percent(25) { self.with_cost(value) } else { value }, self.reducer(0));
        let value = self.reduced(reducer, Candidate { rounds: Some(Rounds::Range(rounds)), guard: None, value }, 80);
        vec![self.clause(None, value)]
    }

    fn round_condition(&mut self, dimension: usize) -> Condition {
        let relation = self.rng.one_of(&RELATIONS);
        match self.rng.u32(..6) {
            0 => Condition::Indices(ROUND.plus(self.rng.i64(2..20)), relation, own(dimension)),
            1 => self.condition(),
            _ => Condition::Operands(point(ROUND), relation, point(own(dimension))),
        }
    }

    /// A `for` over the earlier cells of a line, or over the whole row before.
    fn line_rules(&mut self) -> Vec<Clause> {
        let (along, table) = (self.shape.column_dimension(), self.target());
        let (Axis { first, descending, .. }, rows) =
            (self.shape.axes[along], i64::from(along > 0 && self.rng.percent(60)));
        let (start, end) = (self.shape.first(along), self.shape.last(along).plus(1));
        let rounds = match descending {
            _ if rows > 0 && self.rng.bool() => [start, end],
            true => [own(along).plus(1), end],
            false => [start, own(along)],
        };
        let cell = self.cell(table, rows, along, ROUND);
        let mirror = own(along).plus(first - 1).moved(-1, Anchor::Round);
        let has_mirror = !descending && rounds[1].anchor == Anchor::Own(along);
        let (guard, value) = match self.rng.u32(..10) {
            0..3 if has_mirror => {
                let operator = if self.is_modular() || self.rng.percent(25) { Multiply } else { Add };
                (None, cell.binary(operator, self.cell(self.table, rows, along, mirror)))
            }
            3 if has_mirror && first == 0 => (None, cell.binary(Add, point(mirror))),
            0..5 => (None, cell.binary(Add, point(ROUND).binary(self.rng.one_of(&[Multiply, Add]), point(own(along))))),
            5..9 => (Some(self.round_condition(along)), cell),
            _ => (Some(self.round_condition(along)), self.with_cost(cell)),
        };
        let reducer = self.reducer(15);
        let value = self.reduced(reducer, Candidate { rounds: Some(Rounds::Range(rounds)), guard, value }, 90);
        vec![self.clause(None, value)]
    }

    /// A condition on the column that reads no table.
    pub fn column_condition(&mut self) -> Condition {
        let (column, relation) = (point(own(self.shape.column_dimension())), self.rng.one_of(&RELATIONS));
        Condition::Operands(column, relation, point(own(0)))
    }

    /// A `for` over the row before, or over the earlier cells of a row, with a weight from the round and the column.
    fn weighted_rules(&mut self) -> Vec<Clause> {
        let along = self.shape.column_dimension();
        let (start, end) = (self.shape.first(along), self.shape.last(along).plus(1));
        let earlier = if self.shape.axes[along].descending { [own(along).plus(1), end] } else { [start, own(along)] };
        let (mut rounds, rows) = match self.rng.u32(..10) {
            0 => (earlier, 0),
            1 | 2 => (earlier, 1),
            _ => ([start, end], self.rng.one_of(&[1, 1, 2])),
        };
        let cell = self.cell(self.table, rows, along, ROUND);
        let weight = match self.rng.u32(..10) {
            0 => point(ROUND),
            1 => self.infinity(100).map_or(point(ROUND), |infinity| {
                Expression::If(Box::new(self.round_condition(along)), Box::new([infinity, point(ROUND)]))
            }),
            2 | 3 => point(ROUND).binary(Multiply, point(own(along))),
            _ => point(ROUND).binary(Add, Expression::Input(Input::ByColumn)),
        };
        let value = if self.rng.bool() { cell.binary(Add, weight) } else { weight.binary(Add, cell) };
        let steering = self.rng.one_of(&[0, along]);
        let (mut guard, reducer) = (self.rng.percent(50).then(|| self.round_condition(steering)), self.reducer(0));
        if rows > 0 && self.shape.axes[along].first >= 0 && self.rng.percent(35) {
            let bit = Condition::Bit { dimension: steering, value: self.rng.bool(), in_place: self.rng.bool() };
            guard = Some(Condition::Joined {
                all: true,
                as_reducer: false,
                parts: [bit].into_iter().chain(guard).collect(),
            });
            rounds = [start, Anchor::WidthUpTo(along).plus(0)];
        }
        let value = self.reduced(reducer, Candidate { rounds: Some(Rounds::Range(rounds)), guard, value }, 70);
        vec![self.clause(None, value)]
    }

    /// A `for` down a whole column of a finished table.
    fn column_rules(&mut self) -> Vec<Clause> {
        let rounds = Some(Rounds::Range([self.shape.first(0), self.shape.last(0).plus(1)]));
        let (value, reducer) = (self.cell(self.table - 1, 0, 0, ROUND), self.reducer(0));
        let value = self.reduced(reducer, Candidate { rounds, guard: None, value }, 30);
        vec![self.clause(None, value)]
    }

    /// A `for` over the latest `d` cells of a line or of the row before, or over those to both sides in that row.
    fn sliding_rules(&mut self) -> Vec<Clause> {
        let (along, table) = (self.shape.column_dimension(), self.target());
        let rows = if along == 0 { 0 } else { self.rng.one_of(&[0, 1, 1, 1, 2]) };
        let is_finished = rows > 0 || (table < self.table && self.shape.layered);
        let sign = if is_finished && self.rng.percent(25) { -self.back(along) } else { self.back(along) };
        let nearest = if is_finished { self.rng.one_of(&[0, 0, 1, 2]) } else { self.rng.one_of(&[1, 1, 1, 2]) };
        let (here, start) = (own(along), Anchor::Zero.plus(nearest));
        let by_distance = |farthest: Index| ([start, farthest.plus(1)], here.moved(sign, Anchor::Round));
        let (rounds, at) = match self.rng.u32(..10) {
            0 => by_distance(Anchor::Zero.plus(self.rng.i64(3..50))),
            1 if sign < 0 => by_distance(Anchor::WidthUpTo(along).plus(0)),
            2 if along > 0 && self.rng.bool() => by_distance(Anchor::Hop.plus(0)),
            1..5 => by_distance(Anchor::Width.plus(0)),
            5 if is_finished => ([Anchor::WidthBefore(along).plus(0), Anchor::WidthAfter(along).plus(0)], ROUND),
            _ if sign < 0 => ([Anchor::WidthBefore(along).plus(0), here.plus(i64::from(nearest == 0))], ROUND),
            5..8 => ([here.plus(nearest), Anchor::WidthAfter(along).plus(0)], ROUND),
            _ => ([here.plus(nearest), here.moved(1, Anchor::Width)], ROUND),
        };
        let cell = self.cell(table, rows, along, at);
        let (value, reducer) = (if self.rng.percent(12) { self.with_cost(cell) } else { cell }, self.reducer(40));
        let value = self.reduced(reducer, Candidate { rounds: Some(Rounds::Range(rounds)), guard: None, value }, 55);
        vec![self.clause(None, value)]
    }
}
