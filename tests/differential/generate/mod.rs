//! Random well-formed programs: their clauses and answers.

mod additive;
mod alignment;
mod bounds;
mod cyclic;
mod expression;
pub mod inputs;
mod linear;
mod logic;
mod plain;
mod rewrite;
mod separable;
mod shape;
mod themes;
mod variants;

use crate::dice::Dice;
use crate::oracle;
use crate::program::*;
use dp_runtime::ErrorKind;
use expression::Writer;
use fastrand::Rng;

/// The themes, which the seeds take in turn.
const THEMES: [Theme; 16] = {
    use Theme::{Alignment, Cyclic, Hops, Linear, Machine, Mixed, Sliding, Splits, Stencil, Steps, Weights};
    [
        Stencil, Hops, Splits, Sliding, Stencil, Steps, Machine, Alignment, Mixed, Hops, Stencil, Splits, Sliding,
        Weights, Cyclic, Linear,
    ]
};

/// It shares no factor with the number of themes.
const SEEDS_TO_AN_ADDITIVE: u64 = 4;
const SEEDS_TO_A_BOUND: u64 = 3;

pub fn theme(seed: u64) -> Theme {
    match THEMES[(seed % THEMES.len() as u64) as usize] {
        Theme::Cyclic if seed / THEMES.len() as u64 % 2 == 1 => Theme::Slopes,
        theme => theme,
    }
}

/// The program for a seed.
pub fn program(seed: u64) -> Program {
    let rng = &mut Rng::with_seed(seed);
    let mut shape = shape::shape(rng, theme(seed));
    let is_cyclic = shape.theme == Theme::Cyclic;
    let table = if is_cyclic { cyclic::table } else { table };
    let mut tables: Vec<Table> = (0..shape.cells.len()).map(|each| table(Writer::new(rng, &shape, each))).collect();
    let aligned = (shape.theme == Theme::Alignment).then(|| alignment::replace(rng, &mut shape, &mut tables));
    if seed.is_multiple_of(SEEDS_TO_A_BOUND) {
        bounds::add(rng, &shape, &mut tables);
    }
    if let Some(question) = aligned {
        return with_variants(rng, Program { shape, tables, answer: vec![question], variants: Vec::new() });
    }
    if seed.is_multiple_of(SEEDS_TO_AN_ADDITIVE)
        && let Some(question) = additive::ask(rng, &shape, &mut tables, last_cell(&shape))
    {
        return with_variants(rng, Program { shape, tables, answer: vec![question], variants: Vec::new() });
    }
    rewrite::at_random(rng, &shape, &mut tables);
    let is_logic = (shape.family == Family::Finite || is_cyclic)
        && tables[0].bound.is_none()
        && rng.percent(if shape.is_stencil() { 10 } else { 25 });
    if is_logic {
        logic::translate(rng, &mut shape, &mut tables);
    }
    let may_trace = shape.theme != Theme::Linear
        && !is_logic
        && !is_cyclic
        && !tables.iter().any(|table| table.any_value_position(&nests_extremes));
    let mut answer = answer(rng, &shape, may_trace);
    for question in &mut answer {
        if let Question::Path(read) = question
            && rng.bool()
        {
            rewrite::add_picks(rng, &mut tables[read.table]);
            *question = Question::Picks(read.clone());
        }
    }
    let mut program = Program { shape, tables, answer, variants: Vec::new() };
    if rng.percent(60) {
        drop_needless_sentinels(rng, &mut program);
    }
    with_variants(rng, program)
}

fn with_variants(rng: &mut Rng, program: Program) -> Program {
    Program { variants: variants::choose(rng, &program), ..program }
}

/// The cell of the last table that the fill comes to last.
fn last_cell(shape: &Shape) -> Read {
    let end = |(dimension, axis): (usize, &Axis)| {
        if axis.descending { shape.first(dimension) } else { shape.last(dimension) }
    };
    Read { table: shape.cells.len() - 1, subscripts: shape.axes.iter().enumerate().map(end).collect() }
}

/// Leaves the sentinels out if bases and guards seem to keep every read in range.
fn drop_needless_sentinels(rng: &mut Rng, program: &mut Program) {
    let sentinels: Vec<_> = program.tables.iter_mut().map(|table| std::mem::take(&mut table.sentinels)).collect();
    let allowed = oracle::run(program, &inputs::sample(rng, &program.shape));
    if allowed.answers.is_none() || allowed.faults.contains(&ErrorKind::OutOfRange) {
        program.tables.iter_mut().zip(sentinels).for_each(|(table, sentinels)| table.sentinels = sentinels);
    }
}

/// The language rejects a path through some such expressions, as one that was meant to be a clamp.
fn nests_extremes(expression: &Expression) -> bool {
    let is_extreme = |part: &Expression| matches!(part, Expression::Reduce(Reducer::Min | Reducer::Max, _));
    let Expression::Reduce(Reducer::Min | Reducer::Max, candidates) = expression else { return false };
    candidates.iter().any(|each| each.value.any_value_position(&|part| is_extreme(part) && part.reads_a_table()))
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
    if shape.theme == Theme::Weights && writer.rng.percent(40) {
        let (guard, literal) = (writer.column_condition(), writer.literal());
        bases.push(Clause { head: anywhere(), guard: Some(guard), value: writer.infinity(70).unwrap_or(literal) });
    }
    if writer.rng.percent(40) {
        let corner = (0..dimensions).map(|dimension| Some(start(dimension))).collect();
        bases.push(Clause { head: corner, guard: None, value: Expression::Input(Input::Level) });
    }
    for dimension in (0..dimensions).filter(|&each| shape.axes[each].bordered) {
        bases.push(Clause { head: edge(dimension, start(dimension)), guard: None, value: writer.boundary(true) });
    }
    if writer.rng.percent(30) {
        let edges = bases.len() - shape.axes.iter().filter(|axis| axis.bordered).count();
        bases[edges..].reverse();
    }
    if shape.theme != Theme::Linear && writer.rng.percent(15) {
        bases.push(Clause { head: anywhere(), guard: Some(writer.condition()), value: writer.boundary(true) });
    }
    if let Some([before, after]) = shape.band {
        let beside =
            |relation, offset| Condition::Indices(Anchor::Own(1).plus(0), relation, Anchor::Own(0).plus(offset));
        let parts = vec![beside(Relation::Less, -before), beside(Relation::Greater, after)];
        let guard = Some(Condition::Joined { all: false, as_reducer: false, parts });
        rules.push(Clause { head: anywhere(), guard, value: writer.boundary(true) });
    }
    let is_plain = !matches!(shape.theme, Theme::Mixed | Theme::Stencil)
        && (shape.theme == Theme::Linear || writer.rng.percent(65));
    for _ in 0..if is_plain { 0 } else { writer.rng.one_of(&[0, 0, 0, 1, 1, 2]) } {
        rules.push(Clause { head: anywhere(), guard: Some(writer.condition()), value: writer.rule() });
    }
    rules.extend(writer.themed_rules());
    for (dimension, axis) in shape.axes.iter().enumerate().filter(|(_, axis)| axis.states.is_none()) {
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
    let needs_one = writer.reach > i64::from(shape.axes.iter().all(|axis| axis.bordered))
        || shape.skewed
        || shape.jagged
        || matches!(shape.theme, Theme::Splits | Theme::Weights | Theme::Linear);
    if writer.rng.percent(if needs_one { 96 } else { 40 }) {
        sentinels.push(Clause { head: Vec::new(), guard: None, value: writer.boundary(false) });
    }
    Table {
        shorter: !shape.is_stencil() && writer.rng.percent(if is_plain { 0 } else { 12 }),
        bound: None,
        bases,
        rules,
        sentinels,
    }
}

fn answer(rng: &mut Rng, shape: &Shape, may_ask_for_a_path: bool) -> Vec<Question> {
    let dimensions = shape.axes.len();
    let before_end = |dimension: usize, distance: i64| match shape.axes[dimension].descending {
        true => shape.first(dimension).plus(distance),
        false => shape.last(dimension).plus(-distance),
    };
    let (rolls, has_states) =
        (shape.theme == Theme::Linear || rng.percent(60), shape.column_dimension() + 1 < dimensions);
    let last_table = shape.cells.len() - 1;
    let (table, least) = (last_table, rng.bool());
    let extreme = if rng.bool() { Question::Extreme { table, least } } else { Question::Position { table, least } };
    if shape.theme == Theme::Slopes {
        return vec![if rng.bool() { extreme } else { Question::Whole(table) }];
    } else if shape.theme != Theme::Linear && rng.percent(20) {
        return vec![extreme];
    }
    let question = |rng: &mut Rng, table: usize| {
        let near_end = |dimension: usize| match shape.axes[dimension].states {
            Some(_) => before_end(dimension, rng.i64(0..2)),
            None => before_end(dimension, rng.one_of(&[0, 0, 0, 0, 0, 0, 1, 2])),
        };
        let mut subscripts: Vec<Index> = (0..dimensions).map(near_end).collect();
        match rng.u32(if rolls { 0..3 } else { 3..9 }) {
            0 if dimensions > 1 && !has_states => {
                subscripts[rng.one_of(&[0, dimensions - 1])] = Anchor::Round.plus(0);
                Question::Row(Read { table, subscripts })
            }
            1 if may_ask_for_a_path => Question::Path(Read { table, subscripts }),
            0..3 => Question::Cell(Read { table, subscripts }),
            3 | 4 => {
                for (dimension, subscript) in subscripts.iter_mut().enumerate().take(shape.column_dimension() + 1) {
                    *subscript = Anchor::Probe(dimension).plus(0);
                }
                Question::Cell(Read { table, subscripts })
            }
            5 => Question::Extreme { table, least: rng.bool() },
            6 => Question::Position { table, least: rng.bool() },
            _ => Question::Whole(table),
        }
    };
    let mut answer = vec![question(rng, last_table)];
    for table in 0..shape.cells.len() {
        if rng.bool() {
            answer.push(question(rng, table));
        }
    }
    answer.extend(rng.percent(15).then_some(extreme));
    answer
}
