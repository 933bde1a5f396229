//! What the language allows a call to give. It shares nothing with the compiler or the runtime but `ErrorKind`.
//!
//! The answer is evaluated on demand, so only needed cells are computed. A certain fault makes a value `None`, and
//! evaluation goes on beside it, because any fault in a needed cell may be the one that is reported.

mod arithmetic;
mod evaluate;

pub use arithmetic::Value;

use crate::generate::inputs::Inputs;
use crate::program::*;
use arithmetic::CellType;
use dp_runtime::ErrorKind;
use num_bigint::BigInt;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Allowed {
    /// The only answers that may be returned, or `None` if the call must fault.
    pub answers: Option<Vec<String>>,
    pub faults: HashSet<ErrorKind>,
    /// The least and the greatest finite value that depends on a cell.
    pub extremes: Option<[BigInt; 2]>,
}

pub fn run(program: &Program, inputs: &Inputs) -> Allowed {
    let shape = &program.shape;
    let modulus = match shape.family {
        Family::Modular(literal) => Some(literal.map_or(inputs.modulus, u128::from).into()),
        _ => None,
    };
    let refusal = modulus.as_ref().and_then(|modulus: &BigInt| match modulus - 1 {
        greatest if greatest < BigInt::ZERO => Some(ErrorKind::Undefined),
        greatest => (greatest > shape.cells[0].limits()[1]).then_some(ErrorKind::Overflow),
    });
    if let Some(kind) = refusal {
        return Allowed { faults: [kind].into(), ..Allowed::default() };
    }
    let types = shape.cells.iter().zip(infinities(program));
    let types: Vec<_> = types.map(|(&number, infinite)| CellType::new(number, infinite, modulus.clone())).collect();
    let mut oracle = Oracle {
        program,
        inputs,
        types: &types,
        cells: HashMap::new(),
        sources: Vec::new(),
        allowed: Allowed::default(),
    };
    let answers: Vec<_> = program.answer.iter().map(|question| oracle.answer(question)).collect();
    let answers = answers.into_iter().collect::<Option<Vec<_>>>().map(|answers| answers.concat());
    Allowed { answers, ..oracle.allowed }
}

/// Whether a fill may meet an unfilled cell, which counts even where no needed cell reads one.
pub fn may_be_out_of_order(program: &Program, fill: Fill, inputs: &Inputs) -> bool {
    matches!(fill, Fill::Declared | Fill::Transposed)
        && program.shape.hops != Hops::Never
        && inputs.hops.iter().any(|&hop| hop < 0)
}

/// For each table, whether it writes `INF` in a value position or takes values from one that has infinities.
fn infinities(program: &Program) -> Vec<bool> {
    let mut infinite = vec![false; program.tables.len()];
    for _ in &program.tables {
        let brings_one = |expression: &Expression| match expression {
            Expression::Read(read) => infinite[read.table] && program.shape.family != Family::Float,
            other => matches!(other, Expression::Infinity { .. }),
        };
        infinite = program.tables.iter().map(|table| table.any_value_position(&brings_one)).collect();
    }
    infinite
}

/// Where an expression stands.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Place {
    table: usize,
    indices: [i64; 3],
    round: i64,
}

enum Cell {
    Started,
    Ended { value: Option<Value>, sources: Vec<Place> },
}

struct Oracle<'a> {
    program: &'a Program,
    inputs: &'a Inputs,
    types: &'a [CellType],
    cells: HashMap<Place, Cell>,
    /// The cells in range that have flowed into the value being computed, left to right.
    sources: Vec<Place>,
    allowed: Allowed,
}

impl Oracle<'_> {
    fn fault<T>(&mut self, kind: ErrorKind) -> Option<T> {
        self.allowed.faults.insert(kind);
        None
    }

    fn input_position(&self, dimension: usize, place: Place) -> usize {
        (place.indices[dimension] - self.program.shape.input_origin(dimension)).try_into().unwrap()
    }

    fn index(&self, Index { anchor, offset, stride }: Index, place: Place) -> i64 {
        let (width, signed) = (self.inputs.width, self.program.shape.has_signed_indices());
        let value = |anchor: Anchor| match anchor {
            Anchor::Zero => 0,
            Anchor::Own(dimension) => place.indices[dimension],
            Anchor::Size(dimension) => self.inputs.sizes[dimension],
            Anchor::Probe(dimension) => self.inputs.probes[dimension],
            Anchor::Round => place.round,
            Anchor::Hop => self.inputs.hops[self.input_position(0, place)],
            Anchor::Width => width,
            Anchor::WidthUpTo(dimension) => width.min(place.indices[dimension]),
            Anchor::WidthBefore(dimension) => (place.indices[dimension] - width).max(if signed { i64::MIN } else { 0 }),
            Anchor::WidthAfter(dimension) => (place.indices[dimension] + width).min(self.inputs.sizes[dimension]),
        };
        value(anchor) + offset + stride.map_or(0, |(sign, stride)| sign * value(stride))
    }

    fn span(&self, [start, end]: [Index; 2], place: Place) -> std::ops::Range<i64> {
        self.index(start, place)..self.index(end, place)
    }

    fn range(&self, dimension: usize, place: Place) -> std::ops::Range<i64> {
        self.span(self.program.shape.range(&self.program.tables[place.table], dimension), place)
    }

    fn target(&self, read: &Read, from: Place) -> Place {
        let mut indices = [0; 3];
        for (index, &subscript) in indices.iter_mut().zip(&read.subscripts) {
            *index = self.index(subscript, from);
        }
        Place { table: read.table, indices, round: 0 }
    }

    fn is_in_range(&self, place: Place) -> bool {
        (0..self.program.shape.axes.len()).all(|each| self.range(each, place).contains(&place.indices[each]))
    }

    fn read(&mut self, read: &Read, from: Place) -> Option<Value> {
        self.cell(self.target(read, from))
    }

    /// The result of `evaluate`, with the cells that flow into it.
    fn apart<R>(&mut self, evaluate: impl FnOnce(&mut Self) -> R) -> (R, Vec<Place>) {
        let before = self.sources.len();
        (evaluate(self), self.sources.split_off(before))
    }

    fn cell(&mut self, place: Place) -> Option<Value> {
        let table = &self.program.tables[place.table];
        if !self.is_in_range(place) {
            return self.first_match(table.sentinels.iter(), place, ErrorKind::OutOfRange);
        }
        self.sources.push(place);
        match self.cells.get(&place) {
            Some(Cell::Started) => return self.fault(ErrorKind::Cycle),
            Some(Cell::Ended { value, .. }) => return value.clone(),
            None => self.cells.insert(place, Cell::Started),
        };
        let clauses = table.bases.iter().chain(&table.rules);
        let (value, sources) = self.apart(|this| this.first_match(clauses, place, ErrorKind::NoRule));
        self.cells.insert(place, Cell::Ended { value: value.clone(), sources });
        value
    }

    /// A cell, then those of its table that its value came from: depth first, left to right, each once.
    fn path(&mut self, start: Place) -> Option<Vec<Place>> {
        self.cell(start)?;
        let (mut path, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![start]);
        while let Some(place) = pending.pop() {
            if let (true, Some(Cell::Ended { sources, .. })) = (seen.insert(place), self.cells.get(&place)) {
                path.extend((place.table == start.table).then_some(place));
                pending.extend(sources.iter().rev());
            }
        }
        Some(path)
    }

    fn first_match<'c>(
        &mut self,
        clauses: impl Iterator<Item = &'c Clause>,
        place: Place,
        unmatched: ErrorKind,
    ) -> Option<Value> {
        for Clause { head, guard, value } in clauses {
            let matches =
                |(wanted, index): (&Option<Index>, i64)| wanted.is_none_or(|at| self.index(at, place) == index);
            if head.iter().zip(place.indices).all(matches) && self.passes(guard.as_ref(), place)? {
                let value = self.value(value, place)?;
                return if self.types[place.table].holds(&value) {
                    Some(value)
                } else {
                    self.fault(ErrorKind::Overflow)
                };
            }
        }
        self.fault(unmatched)
    }

    /// Every cell in range, in declared index order.
    fn whole(&mut self, table: usize) -> Vec<(Option<Place>, Option<Value>)> {
        let mut places = vec![Place { table, ..Place::default() }];
        for dimension in 0..self.program.shape.axes.len() {
            let along = |mut place: Place| {
                self.range(dimension, place).map(move |index| {
                    place.indices[dimension] = index;
                    place
                })
            };
            places = places.into_iter().flat_map(along).collect();
        }
        places.into_iter().map(|place| (Some(place), self.cell(place))).collect()
    }

    fn answer(&mut self, question: &Question) -> Option<Vec<String>> {
        let shape = &self.program.shape;
        let dimensions = shape.axes.len();
        let index = |place: Place| {
            let text = |(dimension, index): (usize, i64)| match shape.is_flag(dimension) {
                true => (index == 1).to_string(),
                false => index.to_string(),
            };
            let indices: Vec<String> = (0..dimensions).zip(place.indices).map(text).collect();
            if dimensions == 1 { indices.concat() } else { format!("({})", indices.join(", ")) }
        };
        match *question {
            Question::Path(ref read) => {
                Some(self.path(self.target(read, Place::default()))?.into_iter().map(index).collect())
            }
            Question::Cell(ref read) => Some(vec![self.read(read, Place::default())?.text(shape.cells[read.table])]),
            Question::Row(ref read) => {
                let rounds =
                    self.span([shape.first(dimensions - 1), shape.last(dimensions - 1).plus(1)], Place::default());
                let row: Vec<_> = rounds.map(|round| self.read(read, Place { round, ..Place::default() })).collect();
                row.into_iter().map(|value| Some(value?.text(shape.cells[read.table]))).collect()
            }
            Question::Whole(table) => {
                self.whole(table).into_iter().map(|(_, value)| Some(value?.text(shape.cells[table]))).collect()
            }
            Question::Extreme { table, least } | Question::Position { table, least } => {
                let cells = self.whole(table);
                let Some((place, value)) = self.winner(cells, least)? else { return Some(vec!["None".into()]) };
                let is_value = matches!(question, Question::Extreme { .. });
                Some(vec![format!("Some({})", if is_value { value.text(shape.cells[table]) } else { index(place) })])
            }
        }
    }
}
