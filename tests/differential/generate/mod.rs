//! Random well-formed programs: their shapes, clauses and answers.

mod expression;
pub mod inputs;
mod logic;
mod themes;

use crate::oracle;
use crate::program::*;
use dp_runtime::ErrorKind;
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

/// The themes, which the seeds take in turn.
pub const THEMES: [Theme; 14] = {
    use Theme::{Hops, Machine, Mixed, Sliding, Splits, Stencil, Steps, Weights};
    [Stencil, Hops, Splits, Sliding, Stencil, Steps, Machine, Stencil, Mixed, Hops, Stencil, Splits, Sliding, Weights]
};

pub fn theme(seed: u64) -> Theme {
    THEMES[(seed % THEMES.len() as u64) as usize]
}

/// The program for a seed.
pub fn program(seed: u64) -> Program {
    let rng = &mut Rng::with_seed(seed);
    let mut shape = shape(rng, theme(seed));
    let mut tables: Vec<Table> =
        (0..shape.cells.len()).map(|table| self::table(Writer::new(rng, &shape, table))).collect();
    let is_logic = shape.family == Family::Finite && rng.percent(if shape.is_stencil() { 10 } else { 25 });
    if is_logic {
        logic::translate(rng, &mut shape, &mut tables);
    }
    let answer =
        answer(rng, &shape, !is_logic && !tables.iter().any(|table| table.any_value_position(&nests_extremes)));
    let mut others = vec![Fill::Declared, Fill::Declared, Fill::Declared, Fill::Traced];
    if !shape.skewed && shape.axes.len() > 1 {
        others.push(Fill::Transposed);
    }
    if answer.iter().all(|question| matches!(question, Question::Cell(_) | Question::Row(_))) {
        others.push(Fill::Hashed);
    }
    if shape.is_stencil() && answer.iter().any(|question| matches!(question, Question::Path(_))) {
        others = vec![Fill::Squeezed];
    }
    let fills = vec![Fill::Inferred, Fill::Memo, Fill::Parallel, rng.one_of(&others)];
    let mut program = Program { shape, tables, answer, fills };
    if rng.percent(60) {
        drop_needless_sentinels(rng, &mut program);
    }
    program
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

fn integer(rng: &mut Rng, widths: &[u32]) -> Number {
    let bits = rng.one_of(widths);
    if rng.percent(60) { Number::Signed(bits) } else { Number::Unsigned(bits) }
}

fn shape(rng: &mut Rng, theme: Theme) -> Shape {
    let (stencil, mixed) = (theme == Theme::Stencil, theme == Theme::Mixed);
    let widths: &[u32] = match theme {
        Theme::Mixed => &[8, 16, 32, 64, 128],
        Theme::Stencil => &[16, 32, 32, 32, 64, 64],
        _ => &[8, 16, 16, 32, 32, 32, 32, 64, 64, 64, 64, 128],
    };
    let mut cell = integer(rng, widths);
    let family = match rng.u32(..20) {
        0..7 => Family::Finite,
        7..14 => Family::Infinite,
        14..18 => {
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
    let alike = if stencil || matches!(family, Family::Modular(_)) { 100 } else { 60 };
    let mut cells = vec![cell];
    cells.extend((0..rng.one_of(&[0, 0, 0, 0, 1, 1, 2])).map(|_| like_cell(rng, alike)));
    let (axes, jagged) = axes(rng, theme);
    let hops = match theme == Theme::Hops || rng.percent(if mixed { 35 } else { 12 * u32::from(stencil) }) {
        true => rng.one_of(&[Hops::Unsigned, Hops::Unsigned, Hops::Signed]),
        false => Hops::Never,
    };
    let always_skewed = match theme {
        Theme::Splits => !jagged,
        Theme::Machine | Theme::Sliding | Theme::Weights => true,
        _ => hops != Hops::Never,
    };
    Shape {
        theme,
        family,
        axes,
        jagged,
        least: rng.bool(),
        layered: !stencil && rng.percent(if mixed { 30 } else { 60 }),
        names_subscripts: rng.percent(if stencil { 10 } else { 25 }),
        skewed: always_skewed || rng.percent(40),
        hops,
        width: (theme == Theme::Sliding && rng.percent(35)).then(|| rng.i64(2..6)),
        cells,
        line,
        grid,
    }
}

/// The dimensions, and whether the second is jagged.
fn axes(rng: &mut Rng, theme: Theme) -> (Vec<Axis>, bool) {
    let (sized, jagged_percent): (&[usize], u32) = match theme {
        Theme::Mixed => (&[1, 1, 2, 2, 2, 3], 25),
        Theme::Stencil => (&[2], 0),
        Theme::Steps => (&[1, 1, 1, 2, 3], 100),
        Theme::Machine => (&[1, 1, 1, 2], 0),
        Theme::Hops => (&[1, 2, 2, 2, 2, 2, 2, 2, 3], 10),
        Theme::Splits => (&[1, 1, 1, 2, 2, 2, 2], 75),
        Theme::Sliding => (&[1, 1, 1, 1, 2, 2, 2, 3], 15),
        Theme::Weights => (&[2, 2, 2, 3], 10),
    };
    let sized = rng.one_of(sized);
    let jagged = sized > 1 && rng.percent(if sized == 2 { jagged_percent } else { jagged_percent.min(25) });
    let has_states = theme == Theme::Machine;
    let first = if has_states { 0 } else { rng.one_of(&[0, 0, 0, 0, 0, 0, 1, -2]) };
    let (bordered, only_rows) = (rng.percent(60), theme != Theme::Stencil && rng.percent(60));
    let mut axes: Vec<Axis> = (0..sized)
        .map(|dimension| Axis {
            first,
            inclusive: rng.bool(),
            descending: rng.percent(35),
            bordered: bordered && (dimension == 0 || !only_rows),
            states: None,
        })
        .collect();
    if theme == Theme::Splits && jagged {
        let end = Axis { descending: false, bordered: false, ..axes[0] };
        axes = vec![Axis { descending: true, ..end }, end];
    }
    if has_states {
        let states = Some(rng.one_of(&[States::Flag, States::Flag, States::Flag, States::Numbered(3)]));
        axes.push(Axis { first: 0, inclusive: false, descending: rng.percent(20), bordered: false, states });
    }
    (axes, jagged)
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
    if writer.rng.percent(15) {
        bases.push(Clause { head: anywhere(), guard: Some(writer.condition()), value: writer.boundary(true) });
    }
    let is_plain = !matches!(shape.theme, Theme::Mixed | Theme::Stencil) && writer.rng.percent(65);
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
        || matches!(shape.theme, Theme::Splits | Theme::Weights);
    if writer.rng.percent(if needs_one { 96 } else { 40 }) {
        sentinels.push(Clause { head: Vec::new(), guard: None, value: writer.boundary(false) });
    }
    Table { shorter: !shape.is_stencil() && writer.rng.percent(if is_plain { 0 } else { 12 }), bases, rules, sentinels }
}

fn answer(rng: &mut Rng, shape: &Shape, may_ask_for_a_path: bool) -> Vec<Question> {
    let dimensions = shape.axes.len();
    let before_end = |dimension: usize, distance: i64| match shape.axes[dimension].descending {
        true => shape.first(dimension).plus(distance),
        false => shape.last(dimension).plus(-distance),
    };
    let (rolls, has_states) = (rng.percent(60), shape.column_dimension() + 1 < dimensions);
    let last_table = shape.cells.len() - 1;
    if rng.percent(20) {
        return vec![Question::Extreme { table: last_table, least: rng.bool() }];
    }
    let question = |rng: &mut Rng, table: usize| {
        let near_end = |dimension: usize| match shape.axes[dimension].states {
            Some(_) => before_end(dimension, rng.i64(0..2)),
            None => before_end(dimension, rng.one_of(&[0, 0, 0, 0, 0, 0, 1, 2])),
        };
        let mut subscripts: Vec<Index> = (0..dimensions).map(near_end).collect();
        match rng.u32(if rolls { 0..3 } else { 3..9 }) {
            0 if dimensions > 1 && !has_states => {
                subscripts[dimensions - 1] = Anchor::Round.plus(0);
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
    answer
}
