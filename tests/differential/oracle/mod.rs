//! What the language allows a call to give. It shares nothing with the compiler or the runtime but `ErrorKind`.
//!
//! The answer is evaluated on demand, so only needed cells are computed. A certain fault makes a value `None`, and
//! evaluation goes on beside it, because any fault in a needed cell may be the one that is reported.

mod arithmetic;
mod bounds;
mod evaluate;
mod fixpoint;
mod plain;
mod solutions;
mod trace;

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
    /// Whether a step does not fit the cell type.
    pub has_wide_steps: bool,
    /// Whether no cell may fault, needed or not. It is worked out only for a program that is to be expanded.
    pub is_faultless: bool,
    /// Whether one of all those cells has a wide step.
    pub is_ever_wide: bool,
    /// Whether the answer has too many picks to list, or values too large to weigh, so that the call should not be made.
    pub is_endless: bool,
    /// How far a soft answer may be off, for each unit of its size.
    pub tolerance: f64,
    /// How much work the interpreter did.
    pub steps: usize,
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
        settled: HashMap::new(),
        variables: Vec::new(),
        sources: Vec::new(),
        allowed: Allowed::default(),
    };
    if let Some(start) = shape.start() {
        oracle.settle(&start);
    }
    let answers: Vec<_> = program.answer.iter().map(|question| oracle.answer(question)).collect();
    let answers = answers.into_iter().collect::<Option<Vec<_>>>().map(|answers| answers.concat());
    let (faults, has_wide_steps) = (oracle.allowed.faults.clone(), oracle.allowed.has_wide_steps);
    let is_faultless = program.variants.iter().any(|variant| matches!(variant.fill, Fill::Expanded(_))) && {
        (0..program.tables.len()).for_each(|table| drop(oracle.whole(table)));
        oracle.allowed.faults.is_empty()
    };
    Allowed {
        answers,
        faults,
        has_wide_steps,
        is_faultless,
        is_ever_wide: oracle.allowed.has_wide_steps,
        ..oracle.allowed
    }
}

/// Whether a fill may meet an unfilled cell, which counts even where no needed cell reads one.
pub fn may_be_out_of_order(program: &Program, fill: Fill, inputs: &Inputs) -> bool {
    fill.has_fixed_order() && program.shape.hops != Hops::Never && inputs.hops.iter().any(|&hop| hop < 0)
}

/// For each table, whether it writes `INF` in a value position or takes values from one that has infinities.
fn infinities(program: &Program) -> Vec<bool> {
    let is_declared = program.is_soft() || matches!(program.shape.start(), Some(Expression::Infinity { .. }));
    let mut infinite = program.tables.iter().map(|table| is_declared || table.bound.is_some()).collect::<Vec<_>>();
    for _ in &program.tables {
        let brings_one = |expression: &Expression| match expression {
            Expression::Read(read) => {
                infinite[read.table]
                    && (program.shape.family != Family::Float || program.tables[read.table].bound.is_some())
            }
            other => matches!(other, Expression::Infinity { .. }),
        };
        infinite = program
            .tables
            .iter()
            .zip(&infinite)
            .map(|(table, &has)| has || table.any_value_position(&brings_one))
            .collect();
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

/// What a trace passes on its way back from a value.
#[derive(Clone, Copy)]
enum Source {
    Cell(Place),
    Label(usize, i64),
}

enum Cell {
    Started,
    Ended { value: Option<Value>, sources: Vec<Source> },
}

struct Oracle<'a> {
    program: &'a Program,
    inputs: &'a Inputs,
    types: &'a [CellType],
    cells: HashMap<Place, Cell>,
    /// The values so far of the cells of a cyclic system.
    settled: HashMap<Place, Option<Value>>,
    /// The variables in scope, the innermost last.
    variables: Vec<(usize, Option<Value>)>,
    /// The cells in range and the labels that have flowed into the value being computed, left to right.
    sources: Vec<Source>,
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
            Anchor::Copies => place.round * self.inputs.hops[self.input_position(0, place)],
            Anchor::Scattered(dimension, salt) => {
                (place.indices[dimension] * 31 % 101 * salt) % (place.indices[dimension] + 1)
            }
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
    fn apart<R>(&mut self, evaluate: impl FnOnce(&mut Self) -> R) -> (R, Vec<Source>) {
        let before = self.sources.len();
        (evaluate(self), self.sources.split_off(before))
    }

    fn cell(&mut self, place: Place) -> Option<Value> {
        let table = &self.program.tables[place.table];
        if !self.is_in_range(place) {
            return self.first_match(table.sentinels.iter(), place, ErrorKind::OutOfRange);
        }
        self.sources.push(Source::Cell(place));
        match self.cells.get(&place) {
            Some(Cell::Started) => {
                return self.settled.get(&place).cloned().unwrap_or_else(|| self.fault(ErrorKind::Cycle));
            }
            Some(Cell::Ended { value, .. }) => return value.clone(),
            None => self.cells.insert(place, Cell::Started),
        };
        let (value, sources) = self.apply_clauses(place);
        self.cells.insert(place, Cell::Ended { value: value.clone(), sources });
        value
    }

    fn apply_clauses(&mut self, place: Place) -> (Option<Value>, Vec<Source>) {
        let table = &self.program.tables[place.table];
        let clauses = table.bases.iter().chain(&table.rules);
        self.apart(|this| match this.first_match(clauses, place, ErrorKind::NoRule) {
            Some(value) if !value.is_nan() => Some(value),
            // A dead read plus the other infinity is dead too.
            other => this.unevaluated(place).or(other),
        })
    }

    fn first_match<'c>(
        &mut self,
        clauses: impl Iterator<Item = &'c Clause>,
        place: Place,
        unmatched: ErrorKind,
    ) -> Option<Value> {
        let clause = self.matching(clauses, place, unmatched)?;
        let value = self.value(&clause.value, place)?;
        let value = if self.is_in_range(place) { self.bounded(value, place)? } else { value };
        if self.types[place.table].holds(&value) { Some(value) } else { self.fault(ErrorKind::Overflow) }
    }

    fn matching<'c>(
        &mut self,
        clauses: impl Iterator<Item = &'c Clause>,
        place: Place,
        unmatched: ErrorKind,
    ) -> Option<&'c Clause> {
        for clause @ Clause { head, guard, .. } in clauses {
            if self.fits(head, place) && self.passes(guard.as_ref(), place)? {
                return Some(clause);
            }
        }
        self.fault(unmatched)
    }

    fn fits(&self, head: &[Option<Index>], place: Place) -> bool {
        head.iter().zip(place.indices).all(|(wanted, index)| wanted.is_none_or(|at| self.index(at, place) == index))
    }

    /// Every cell in range, in declared index order.
    fn places(&self, table: usize) -> Vec<Place> {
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
        places
    }

    fn whole(&mut self, table: usize) -> Vec<(Option<Place>, Option<Value>)> {
        self.places(table).into_iter().map(|place| (Some(place), self.cell(place))).collect()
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
            Question::Picks(ref read) => self.picks(self.target(read, Place::default())),
            Question::Best(ref read) => self.best(self.target(read, Place::default())),
            Question::Weights(ref read) => self.weights(self.target(read, Place::default())),
            Question::Cell(ref read) => Some(vec![self.read(read, Place::default())?.text(shape.cells[read.table])]),
            Question::Row(ref read) => {
                let dimension = read.running_dimension();
                let rounds = self.span([shape.first(dimension), shape.last(dimension).plus(1)], Place::default());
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
