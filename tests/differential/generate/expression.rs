//! Random values and conditions. Most rules grow slowly, as real ones do, so that most runs end in a value.

use crate::dice::Dice;
use crate::program::*;
use Operator::{Add, Divide, Multiply, Remainder, Subtract};
use Relation::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
use fastrand::Rng;

pub const RELATIONS: [Relation; 6] = [Equal, NotEqual, Less, AtMost, Greater, AtLeast];

/// Writes the expressions of one table.
pub struct Writer<'a> {
    pub rng: &'a mut Rng,
    pub shape: &'a Shape,
    pub table: usize,
    /// The longest constant offset so far.
    pub reach: i64,
    /// Whether the table prefers small values.
    pub least: bool,
    /// Whether every read lies in an earlier row.
    row_by_row: bool,
}

impl<'a> Writer<'a> {
    pub fn new(rng: &'a mut Rng, shape: &'a Shape, table: usize) -> Self {
        let row_by_row = rng.percent(if shape.is_stencil() && shape.hops != Hops::Never { 80 } else { 20 });
        Self {
            least: shape.least != rng.percent(if shape.is_stencil() { 10 } else { 40 }),
            rng,
            shape,
            table,
            reach: 0,
            row_by_row,
        }
    }

    pub fn is_modular(&self) -> bool {
        matches!(self.shape.family, Family::Modular(_))
    }

    fn is_signed(&self) -> bool {
        self.is_modular() || !self.shape.cells[self.table].is_unsigned()
    }

    pub fn dimension(&mut self) -> usize {
        self.rng.u32(..=self.shape.column_dimension() as u32) as usize
    }

    /// The sign of an offset towards the cells that are filled earlier.
    pub fn back(&self, dimension: usize) -> i64 {
        if self.shape.axes[dimension].descending { 1 } else { -1 }
    }

    pub fn infinity(&mut self, chance: u32) -> Option<Expression> {
        let allowed = matches!(self.shape.family, Family::Infinite | Family::Float);
        let negative = self.is_signed() && self.least == self.rng.percent(if self.shape.is_stencil() { 2 } else { 10 });
        (allowed && self.rng.percent(chance)).then_some(Expression::Infinity { negative })
    }

    pub fn literal(&mut self) -> Expression {
        let bits = self.shape.cells[self.table].magnitude_bits();
        let magnitude = match self.rng.percent(4) {
            true => (1 << self.rng.one_of(&[7, 14, 15, 16, 30, 31, 62]).min(bits - 1)) + self.rng.i128(-1..=1),
            false => self.rng.i128(0..6),
        };
        Expression::Literal(if self.is_signed() && self.rng.percent(25) { -magnitude } else { magnitude })
    }

    /// The value of a base or a sentinel.
    pub fn boundary(&mut self, with_indices: bool) -> Expression {
        let level = Expression::Input(Input::Level);
        self.infinity(45).unwrap_or_else(|| match self.rng.u32(..10) {
            0 => self.literal(),
            1..4 if with_indices => level.binary(Add, Expression::Index(Anchor::Own(self.dimension()))),
            4 if with_indices => {
                level.binary(Add, Expression::Index(Anchor::Own(self.dimension())).binary(Multiply, self.literal()))
            }
            _ => level,
        })
    }

    /// A value that reads no table.
    pub fn term(&mut self) -> Expression {
        if self.shape.theme == Theme::Linear && self.rng.percent(97) {
            return self.fixed_term();
        }
        let [row, column, grid] = [Input::ByRow, Input::ByColumn, Input::Grid].map(Expression::Input);
        match self.rng.u32(..24) {
            20 => Expression::Input(Input::Score { next_letter: false }),
            21 if self.rng.bool() => {
                let score = Expression::Input(Input::Score { next_letter: true });
                Expression::If(Box::new(Condition::HasNextLetter), Box::new([score, self.literal()]))
            }
            21 => self.guarded_point(),
            22 | 23 if self.rng.percent(70) => Expression::Input(Input::Distance),
            22 | 23 => Expression::Input(Input::Score { next_letter: false }),
            0..5 => self.literal(),
            5..8 => row,
            8..10 => column,
            10..14 => grid,
            14 => Expression::Index(Anchor::Own(self.dimension())),
            15 => row.binary(self.rng.one_of(&[Add, Multiply, Subtract]), column),
            16 if !self.shape.is_stencil() => grid.binary(self.rng.one_of(&[Divide, Remainder]), self.divisor()),
            17 => Expression::Reduce(self.rng.one_of(&[Reducer::Min, Reducer::Max]), vec![row.into(), column.into()]),
            _ => {
                let same = Condition::Operands(row, Equal, column);
                Expression::If(Box::new(same), Box::new([self.literal(), self.literal()]))
            }
        }
    }

    /// An entry of `p` whose position only a guard keeps within it.
    fn guarded_point(&mut self) -> Expression {
        let (dimension, distance) = (self.dimension(), self.rng.one_of(&[-3, -2, -1, 2, 3, 9]));
        let at = Anchor::Own(dimension).plus(distance);
        Expression::If(
            Box::new(self.stays_inside(dimension, at, distance)),
            Box::new([Expression::Input(Input::Point(at)), self.literal()]),
        )
    }

    /// Whether `at`, which lies to the side `sign` of the cell, is in range.
    pub fn stays_inside(&self, dimension: usize, at: Index, sign: i64) -> Condition {
        match sign {
            ..0 => Condition::Indices(at, AtLeast, self.shape.first(dimension)),
            _ => Condition::Indices(at, AtMost, self.shape.last(dimension)),
        }
    }

    fn divisor(&mut self) -> Expression {
        if self.rng.percent(20) { Expression::Input(Input::ByRow) } else { Expression::Literal(self.rng.i128(1..9)) }
    }

    pub fn target(&mut self) -> usize {
        let readable = if self.shape.layered { self.table + 1 } else { self.shape.cells.len() };
        if self.rng.bool() { self.table } else { self.rng.u32(..readable as u32) as usize }
    }

    fn read(&mut self) -> Read {
        let table = self.target();
        self.read_of(table)
    }

    /// A read at constant offsets, of a cell that comes earlier in the program's order.
    fn read_of(&mut self, table: usize) -> Read {
        let dimensions = self.shape.axes.len();
        let is_level = table < self.table && self.rng.bool();
        let leading = if self.row_by_row { 0 } else { self.dimension() };
        let is_finished = table < self.table && self.shape.layered;
        let subscripts = (0..dimensions).map(|dimension| {
            if self.shape.axes[dimension].states.is_some() {
                return self.state(dimension, is_level);
            }
            let distance = match dimension {
                _ if is_finished => self.rng.i64(-1..=1),
                _ if is_level || dimension < leading => 0,
                _ if dimension == leading => self.rng.one_of(&[1, 1, 1, 1, 1, 1, 2, 3]),
                _ if self.shape.skewed => self.rng.one_of(&[0, 0, 1, 1, 2, -1, -1, -1, -2, -3]),
                _ => self.rng.one_of(&[0, 0, 0, 0, 1, 1, 1, 1, 2, 3]),
            };
            self.reach = self.reach.max(distance.abs());
            Anchor::Own(dimension).plus(distance * self.back(dimension))
        });
        Read { table, subscripts: subscripts.collect() }
    }

    /// The cell's own state, or unless that is wanted, perhaps another.
    fn state(&mut self, dimension: usize, wants_own: bool) -> Index {
        match self.rng.u32(..4) {
            _ if wants_own => Anchor::Own(dimension).plus(0),
            0 => Anchor::Own(dimension).plus(0),
            1 if self.shape.is_flag(dimension) => Anchor::Zero.plus(1).moved(-1, Anchor::Own(dimension)),
            1 => Anchor::Own(dimension).plus(self.rng.one_of(&[-1, 1])),
            _ => Anchor::Zero.plus(self.rng.i64(0..=self.shape.last(dimension).offset)),
        }
    }

    /// A cell plus a cost.
    pub fn step(&mut self) -> Expression {
        let read = match self.rng.percent(if self.shape.family == Family::Infinite { 8 } else { 2 }) {
            true => self.cell_or_input(),
            false => Expression::Read(self.read()),
        };
        self.with_cost(read)
    }

    /// A branch in which `MAX` is infinite on one side only.
    fn cell_or_input(&mut self) -> Expression {
        let input = if self.shape.grid == self.shape.cells[self.table] { Input::Grid } else { Input::ByRow };
        let branches = [Expression::Read(self.read_of(self.table)), Expression::Input(input)];
        Expression::If(Box::new(self.condition()), Box::new(branches))
    }

    pub fn with_cost(&mut self, value: Expression) -> Expression {
        match self.rng.u32(..20) {
            0..5 => value,
            5..12 if self.is_modular() && (!self.shape.is_stencil() || self.rng.percent(15)) => {
                value.binary(Multiply, self.term())
            }
            5..10 if self.is_signed() => value.binary(Subtract, self.term()),
            10 => self.term().binary(Add, value),
            11 if self.is_signed() && !(self.shape.is_stencil() && self.shape.family == Family::Infinite) => {
                self.term().binary(Subtract, value)
            }
            _ => value.binary(Add, self.term()),
        }
    }

    /// A candidate whose offset comes from the input, as an item's weight does in a knapsack.
    fn hop(&mut self) -> Candidate {
        let dimension = self.shape.column_dimension();
        let mut subscripts: Vec<Index> = (0..self.shape.axes.len()).map(|each| Anchor::Own(each).plus(0)).collect();
        if dimension > 0 && (self.row_by_row || self.rng.bool()) {
            subscripts[0].offset = self.back(0);
        }
        subscripts[dimension] = subscripts[dimension].moved(self.back(dimension), Anchor::Hop);
        let guard = self.rng.percent(70).then(|| match self.shape.axes[dimension].descending {
            true => Condition::Indices(subscripts[dimension], AtMost, self.shape.last(dimension)),
            false => Condition::Indices(Anchor::Own(dimension).plus(0), AtLeast, Anchor::Hop.plus(0)),
        });
        let read = Expression::Read(Read { table: self.target(), subscripts });
        Candidate { rounds: None, guard, value: self.with_cost(read) }
    }

    /// A `for` over earlier cells: the latest few, all of one line, or the splits of an interval.
    fn rounds(&mut self) -> Candidate {
        let (dimension, table, axes) = (self.dimension(), self.target(), &self.shape.axes);
        let read = |dimension: usize, subscript: Index| {
            let each = |each: usize| if each == dimension { subscript } else { Anchor::Own(each).plus(0) };
            Expression::Read(Read { table, subscripts: (0..axes.len()).map(each).collect() })
        };
        let (own, round) = (Anchor::Own(dimension).plus(0), Anchor::Round.plus(0));
        let (rounds, value) = if self.shape.jagged && axes[0].descending && !axes[1].descending {
            ([Anchor::Own(0).plus(0), Anchor::Own(1).plus(0)], read(1, round).binary(Add, read(0, round.plus(1))))
        } else if self.rng.bool() {
            self.reach = 3;
            let earlier = own.moved(self.back(dimension), Anchor::Round);
            ([Anchor::Zero.plus(1), Anchor::Zero.plus(self.rng.i64(2..5))], read(dimension, earlier))
        } else if axes[dimension].descending {
            ([own.plus(1), self.shape.last(dimension).plus(1)], read(dimension, round))
        } else {
            ([self.shape.first(dimension), own], read(dimension, round))
        };
        let guard = self.rng.percent(25).then(|| self.condition());
        Candidate { rounds: Some(Rounds::Range(rounds)), guard, value: self.with_cost(value) }
    }

    /// A `for` over a few cells of the row before, or of a line.
    fn few_rounds(&mut self) -> Candidate {
        let (along, table) = (self.shape.column_dimension(), self.target());
        let mut subscripts: Vec<Index> = (0..self.shape.axes.len()).map(|each| Anchor::Own(each).plus(0)).collect();
        subscripts[0].offset = self.back(0);
        subscripts[along] = subscripts[along].moved(self.back(along), Anchor::Round);
        let nearest = if along > 0 && self.shape.skewed { self.rng.i64(-2..=0) } else { 0 };
        let rounds = match self.rng.bool() {
            true => Rounds::Range([nearest, nearest + self.rng.i64(2..5)].map(|end| Anchor::Zero.plus(end))),
            false => Rounds::Array((0..self.rng.one_of(&[1, 2, 3, 3, 9])).map(|_| self.rng.i64(nearest..5)).collect()),
        };
        self.reach = 3;
        let guard = self.rng.percent(25).then(|| self.condition());
        Candidate { rounds: Some(rounds), guard, value: self.with_cost(Expression::Read(Read { table, subscripts })) }
    }

    fn candidates(&mut self) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = Vec::new();
        for position in 0..self.rng.u32(1..4) + u32::from(self.shape.is_stencil() && self.shape.hops == Hops::Never) {
            candidates.push(match self.rng.u32(..20) {
                0..5 if self.shape.theme == Theme::Mixed => self.rounds(),
                0..4 if !self.shape.is_stencil() => self.few_rounds(),
                5..9 if position > 0 || self.shape.theme == Theme::Mixed => {
                    Candidate { rounds: None, guard: Some(self.condition()), value: self.step() }
                }
                9 if position > 0 => self.boundary(false).into(),
                10 => Expression::If(Box::new(self.condition()), Box::new([self.step(), self.step()])).into(),
                _ => self.step().into(),
            });
        }
        if self.shape.hops != Hops::Never {
            candidates.push(self.hop());
        }
        candidates
    }

    pub fn rule(&mut self) -> Expression {
        let is_mixed = self.shape.theme == Theme::Mixed;
        let overflows_at_once = !is_mixed && matches!(self.shape.family, Family::Finite | Family::Infinite);
        match self.rng.u32(..20) {
            0..2 => self.step(),
            2 | 3 if is_mixed => self.wild(3),
            4 if !is_mixed => self.wild(2),
            5 if is_mixed => Expression::Reduce(Reducer::Product, self.candidates()),
            6..9 if !overflows_at_once => Expression::Reduce(Reducer::Sum, self.candidates()),
            9 if self.shape.axes.len() == 2 && self.shape.column_dimension() == 1 => self.prefix_sum(),
            _ if self.is_modular() && self.shape.hops != Hops::Never => {
                Expression::Reduce(Reducer::Sum, self.candidates())
            }
            _ if self.is_modular() => {
                let operators = [Add, Add, Subtract, if self.shape.is_stencil() { Add } else { Multiply }];
                self.step().binary(self.rng.one_of(&operators), self.step())
            }
            _ => self.best(),
        }
    }

    fn best(&mut self) -> Expression {
        let reducer = if self.least { Reducer::Min } else { Reducer::Max };
        if self.shape.hops == Hops::Never && self.rng.percent(20) {
            let neighbours = (0..self.rng.u32(2..4)).map(|_| Expression::Read(self.read_of(self.table)).into());
            return Expression::Reduce(reducer, neighbours.collect()).binary(Add, self.term());
        }
        let best = Expression::Reduce(reducer, self.candidates());
        match self.rng.u32(..10) {
            0..4 => self.with_cost(best),
            // The language does not say which zero a clamp of floats gives.
            4 if self.shape.family != Family::Float => {
                let operands = Box::new([self.boundary(false), self.with_cost(best)]);
                Expression::Clamp { at_least: self.rng.bool(), operands }
            }
            _ => best,
        }
    }

    /// Its intermediates are about twice as large as its cells.
    fn prefix_sum(&mut self) -> Expression {
        self.reach = self.reach.max(1);
        let [above, beside, between] = [[1, 0], [0, 1], [1, 1]].map(|distances| {
            let subscripts = (0..2).map(|each| Anchor::Own(each).plus(distances[each] * self.back(each))).collect();
            Expression::Read(Read { table: self.table, subscripts })
        });
        above.binary(Add, beside).binary(Subtract, between).binary(Add, self.term())
    }

    /// Any operators in any order.
    fn wild(&mut self, depth: u32) -> Expression {
        if depth == 0 {
            return self.infinity(8).unwrap_or_else(|| match self.rng.percent(60) {
                true => Expression::Read(self.read()),
                false => self.term(),
            });
        }
        let below = self.rng.u32(..depth);
        let (left, right) = (self.wild(depth - 1), self.wild(below));
        match self.rng.u32(..12) {
            0 if self.is_signed() => Expression::Negate(Box::new(left)),
            1 => Expression::If(Box::new(self.condition()), Box::new([left, right])),
            2 => left.binary(Remainder, self.divisor()),
            3 | 4 if !self.is_modular() => left.binary(Divide, self.divisor()),
            5 if !self.is_modular() => left.binary(self.rng.one_of(&[Divide, Remainder]), right),
            6 | 7 if !self.is_modular() => {
                Expression::Reduce(self.rng.one_of(&[Reducer::Min, Reducer::Max]), vec![left.into(), right.into()])
            }
            8 if !self.is_modular() => {
                let table = self.target();
                let picks = vec![(left, self.read_of(table)), (right, self.read_of(table))];
                Expression::Label { least: self.rng.bool(), picks }
            }
            _ => left.binary(self.rng.one_of(&[Add, Add, Subtract, Multiply]), right),
        }
    }

    pub fn condition(&mut self) -> Condition {
        if self.rng.percent(80) {
            return self.comparison();
        }
        let parts = vec![self.comparison(), self.comparison()];
        Condition::Joined { all: self.rng.bool(), as_reducer: !self.shape.is_stencil() && self.rng.bool(), parts }
    }

    fn comparison(&mut self) -> Condition {
        let (relation, own) = (self.rng.one_of(&RELATIONS), Anchor::Own(self.dimension()).plus(self.rng.i64(-1..=1)));
        let (small, table) = (self.rng.i64(0..4), self.target());
        let [row, column, grid] = [Input::ByRow, Input::ByColumn, Input::Grid].map(Expression::Input);
        let last = self.shape.axes.len() - 1;
        match self.rng.u32(..12) {
            _ if self.shape.is_flag(last) && self.rng.percent(30) => Condition::Flag(last),
            0 => Condition::Indices(own, relation, Anchor::Zero.plus(small)),
            1 => Condition::Indices(own, relation, Anchor::Own(self.dimension()).plus(small)),
            2 | 3 => Condition::Operands(grid, relation, Expression::Literal(small.into())),
            4 => Condition::Operands(row, relation, Expression::Literal(small.into())),
            5 | 6 => {
                let [left, right] = [self.read_of(table), self.read_of(table)].map(Expression::Read);
                Condition::Operands(left, relation, right)
            }
            8 | 9 if self.shape.family == Family::Infinite => {
                // No table is long enough for an index alone to pass the `MAX` of a wide type.
                let beside_max = (1 << self.shape.cells[table].magnitude_bits().min(32)) - 4;
                let index = own.plus(self.rng.one_of(&[0, beside_max, beside_max]));
                Condition::CellAndIndex(self.read_of(table), relation, index)
            }
            7 if self.shape.family == Family::Infinite => {
                let read = Expression::Read(self.read_of(table));
                Condition::Operands(read, self.rng.one_of(&[Equal, NotEqual]), Expression::Infinity { negative: false })
            }
            _ => Condition::Operands(row, self.rng.one_of(&[Equal, Equal, relation]), column),
        }
    }
}
