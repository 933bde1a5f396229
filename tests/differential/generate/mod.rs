//! Random well-formed programs: their shapes, clauses and answers.

mod expression;
pub mod inputs;

use crate::program::*;
use expression::Writer;
use fastrand::Rng;

/// The choices that a generator makes.
trait Dice {
    fn percent(&mut self, chance: u32) -> bool;
    fn one_of<T: Copy>(&mut self, options: &[T]) -> T;
}

impl Dice for Rng {
    fn percent(&mut self, chance: u32) -> bool {
        self.u32(..100) < chance
    }

    fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.u32(..options.len() as u32) as usize]
    }
}

/// The program for a seed. An even seed gives a stencil.
pub fn program(seed: u64) -> Program {
    let rng = &mut Rng::with_seed(seed);
    let shape = shape(rng, seed.is_multiple_of(2));
    let tables: Vec<Table> = (0..shape.cells.len()).map(|table| self::table(Writer::new(rng, &shape, table))).collect();
    let answer = answer(rng, &shape, !tables.iter().any(|table| table.any_value_position(&nests_extremes)));
    let mut others = vec![Fill::Declared, Fill::Declared, Fill::Declared, Fill::Traced];
    if !shape.skewed && shape.axes.len() > 1 {
        others.push(Fill::Transposed);
    }
    if answer.iter().all(|question| matches!(question, Question::Cell(_) | Question::Row(_))) {
        others.push(Fill::Hashed);
    }
    if shape.stencil && answer.iter().any(|question| matches!(question, Question::Path(_))) {
        others = vec![Fill::Squeezed];
    }
    Program { fills: vec![Fill::Inferred, Fill::Memo, rng.one_of(&others)], shape, tables, answer }
}

/// The language rejects a path through some such expressions, as one that was meant to be a clamp.
fn nests_extremes(expression: &Expression) -> bool {
    let is_extreme = |part: &Expression| matches!(part, Expression::Reduce(Reducer::Min | Reducer::Max, _));
    let Expression::Reduce(Reducer::Min | Reducer::Max, candidates) = expression else { return false };
    candidates.iter().any(|each| each.value.any_value_position(&|part| is_extreme(part) && part.reads_a_table()))
}

fn integer(rng: &mut Rng, widths: &[u32]) -> Number {
    let bits = rng.one_of(widths);
    if rng.percent(60) { Number::Signed(bits) } else { Number::Unsigned(bits) }
}

fn shape(rng: &mut Rng, stencil: bool) -> Shape {
    let widths: &[u32] = if stencil { &[16, 32, 32, 32, 64, 64] } else { &[8, 16, 32, 64, 128] };
    let mut cell = integer(rng, widths);
    let family = match rng.u32(..20) {
        0..8 => Family::Finite,
        8..15 => Family::Infinite,
        15..18 => {
            let moduli = [7_u64, 127, 32_749, 65_521, 998_244_353, 1_000_000_007, 2_147_483_647, (1 << 61) - 1];
            let fitting: Vec<u64> = moduli.into_iter().filter(|m| m.ilog2() < cell.magnitude_bits()).collect();
            Family::Modular(rng.bool().then(|| rng.one_of(&fitting)))
        }
        _ => {
            cell = Number::Float(rng.one_of(&[32, 64]));
            Family::Float
        }
    };
    let like_cell = |rng: &mut Rng, chance: u32| match family == Family::Float || rng.percent(chance) {
        true => cell,
        false => integer(rng, if stencil { &[8, 16, 32, 64] } else { widths }),
    };
    let (line, grid) = (like_cell(rng, 50), like_cell(rng, 60));
    let alike = if stencil || matches!(family, Family::Modular(_)) { 100 } else { 50 };
    let mut cells = vec![cell];
    cells.extend((0..rng.one_of(&[0, 0, 0, 1, 1, 2])).map(|_| like_cell(rng, alike)));
    let dimensions = if stencil { 2 } else { rng.one_of(&[1, 1, 2, 2, 2, 3]) };
    let first = rng.one_of(&[0, 0, 0, 0, 0, 0, 1, -2]);
    let axes = (0..dimensions).map(|_| Axis { first, inclusive: rng.bool(), descending: rng.percent(35) }).collect();
    let hops = match rng.percent(if stencil { 12 } else { 35 }) {
        true => rng.one_of(&[Hops::Unsigned, Hops::Unsigned, Hops::Signed]),
        false => Hops::Never,
    };
    Shape {
        stencil,
        family,
        axes,
        jagged: !stencil && dimensions > 1 && rng.percent(25),
        bordered: rng.bool(),
        least: rng.bool(),
        layered: !stencil && rng.percent(30),
        skewed: hops != Hops::Never || rng.percent(40),
        hops,
        cells,
        line,
        grid,
    }
}

fn table(mut writer: Writer) -> Table {
    let shape = writer.shape;
    let dimensions = shape.axes.len();
    let anywhere = || vec![None; dimensions];
    let start = |dimension: usize| match shape.axes[dimension].descending {
        true => shape.last(dimension),
        false => shape.first(dimension),
    };
    let edge = |dimension: usize, index: Index| {
        (0..dimensions).map(|each| (each == dimension).then_some(index)).collect::<Vec<_>>()
    };
    let (mut bases, mut rules, mut sentinels) = (Vec::new(), Vec::new(), Vec::new());
    if writer.rng.percent(40) {
        let corner = (0..dimensions).map(|dimension| Some(start(dimension))).collect();
        bases.push(Clause { head: corner, guard: None, value: Expression::Input(Input::Level) });
    }
    for dimension in (0..dimensions).filter(|_| shape.bordered) {
        bases.push(Clause { head: edge(dimension, start(dimension)), guard: None, value: writer.boundary(true) });
    }
    if writer.rng.percent(15) {
        bases.push(Clause { head: anywhere(), guard: Some(writer.condition()), value: writer.boundary(true) });
    }
    for _ in 0..writer.rng.one_of(&[0, 0, 0, 1, 1, 2]) {
        rules.push(Clause { head: anywhere(), guard: Some(writer.condition()), value: writer.rule() });
    }
    let guard = (!shape.stencil && writer.rng.percent(6)).then(|| writer.condition());
    rules.push(Clause { head: anywhere(), guard, value: writer.rule() });
    for (dimension, axis) in shape.axes.iter().enumerate() {
        let outside = start(dimension).plus(if axis.descending { 1 } else { -1 });
        let (head, guard) = match writer.rng.u32(..6) {
            0 => (edge(dimension, outside), None),
            1 => {
                (anywhere(), Some(Condition::Indices(Anchor::Own(dimension).plus(0), Relation::Less, outside.plus(1))))
            }
            _ => continue,
        };
        let with_indices = shape.cells.iter().all(|cell| !cell.is_unsigned()) || writer.rng.percent(10);
        sentinels.push(Clause { head, guard, value: writer.boundary(with_indices) });
    }
    let needs_one = writer.reach > i64::from(shape.bordered) || shape.skewed || shape.jagged;
    if writer.rng.percent(if needs_one { 96 } else { 40 }) {
        sentinels.push(Clause { head: Vec::new(), guard: None, value: writer.boundary(false) });
    }
    Table { shorter: !shape.stencil && writer.rng.percent(12), bases, rules, sentinels }
}

fn answer(rng: &mut Rng, shape: &Shape, may_ask_for_a_path: bool) -> Vec<Question> {
    let dimensions = shape.axes.len();
    let before_end = |dimension: usize, distance: i64| match shape.axes[dimension].descending {
        true => shape.first(dimension).plus(distance),
        false => shape.last(dimension).plus(-distance),
    };
    let rolls = rng.percent(60);
    let question = |rng: &mut Rng, table: usize| {
        let near_end = |dimension| before_end(dimension, rng.one_of(&[0, 0, 0, 0, 0, 0, 1, 2]));
        let mut subscripts: Vec<Index> = (0..dimensions).map(near_end).collect();
        match rng.u32(if rolls { 0..3 } else { 3..9 }) {
            0 if dimensions > 1 => {
                subscripts[dimensions - 1] = Anchor::Round.plus(0);
                Question::Row(Read { table, subscripts })
            }
            1 if may_ask_for_a_path => Question::Path(Read { table, subscripts }),
            0..3 => Question::Cell(Read { table, subscripts }),
            3 | 4 => {
                let subscripts = (0..dimensions).map(|dimension| Anchor::Probe(dimension).plus(0)).collect();
                Question::Cell(Read { table, subscripts })
            }
            5 => Question::Extreme { table, least: rng.bool() },
            6 => Question::Position { table, least: rng.bool() },
            _ => Question::Whole(table),
        }
    };
    let mut answer = vec![question(rng, shape.cells.len() - 1)];
    for table in 0..shape.cells.len() {
        if rng.bool() {
            answer.push(question(rng, table));
        }
    }
    answer
}
