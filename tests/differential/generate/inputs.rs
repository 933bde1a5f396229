//! Random arguments, both small and near the limits of types and lanes.

use crate::dice::Dice;
use crate::oracle::{self, Allowed, Value};
use crate::program::*;
use fastrand::Rng;
use num_bigint::BigInt;

const SMALL_INPUTS: usize = 8;
/// How many values the interpreter may compute for one program before it takes no further input.
const STEPS: usize = 600_000;
/// How often an input is tried again, with its values moved to a limit.
const AIMS: usize = 3;
/// The powers of two at which a lane, or a proof about one, gives out.
const LANE_BITS: [u32; 13] = [14, 15, 15, 15, 15, 15, 16, 30, 31, 31, 31, 32, 62];

/// The arguments of one call.
#[derive(Clone, Default)]
pub struct Inputs {
    pub sizes: [i64; 3],
    pub width: i64,
    pub probes: [i64; 3],
    pub modulus: u128,
    pub level: Value,
    pub by_row: Vec<Value>,
    pub by_column: Vec<Value>,
    pub points: Vec<Value>,
    pub hops: Vec<i64>,
    pub row_letters: Vec<usize>,
    pub column_letters: Vec<usize>,
    pub scores: Vec<Vec<Value>>,
    pub grid: Vec<Vec<Value>>,
}

pub struct Case {
    pub inputs: Inputs,
    pub allowed: Allowed,
}

/// The calls to make of the program with this seed.
pub fn cases(program: &Program, seed: u64) -> Vec<Case> {
    let (rng, shape) = (&mut Rng::with_seed(!seed), &program.shape);
    let large = match shape.theme {
        Theme::Mixed => 1,
        Theme::Splits | Theme::Cyclic | Theme::Slopes => 2,
        Theme::Hops | Theme::Sliding | Theme::Weights | Theme::Linear => 4,
        Theme::Steps | Theme::Machine => 6,
        Theme::Stencil | Theme::Alignment => 10,
    };
    let (mut cases, mut steps) = (Vec::new(), 0);
    for round in 0..SMALL_INPUTS + large {
        let sizes = sizes(rng, shape, round >= SMALL_INPUTS);
        let mut next = Some(inputs(rng, shape, sizes));
        for _ in 0..=AIMS {
            let Some(inputs) = next.filter(|_| steps < STEPS) else { break };
            let allowed = oracle::run(program, &inputs);
            next = aimed(rng, shape, &inputs, &allowed)
                .filter(|_| shape.family != Family::Logic && shape.theme != Theme::Cyclic);
            steps += allowed.steps;
            cases.push(Case { inputs, allowed });
        }
    }
    // An input that equals `MAX` must not pass for `INF`.
    for _ in 0..if shape.family == Family::Infinite && shape.theme != Theme::Cyclic { SMALL_INPUTS } else { 0 } {
        let sizes = sizes(rng, shape, false);
        let mut inputs = inputs(rng, shape, sizes);
        let (entries, number) = match rng.choice(&mut inputs.grid) {
            Some(row) if rng.bool() => (row, shape.grid),
            _ => (&mut inputs.by_row, shape.line),
        };
        rng.choice(entries).into_iter().for_each(|entry| *entry = Value::Infinity.plain(number));
        cases.push(Case { allowed: oracle::run(program, &inputs), inputs });
    }
    cases.retain(|case| !case.allowed.is_endless);
    cases
}

/// A small input on which a generator can try its program.
pub fn sample(rng: &mut Rng, shape: &Shape) -> Inputs {
    let inputs = inputs(rng, shape, [6, 7, 7]);
    Inputs { width: shape.width.unwrap_or(3), hops: (1..=3).cycle().take(inputs.hops.len()).collect(), ..inputs }
}

/// Rows that are long enough for a fast path, and few enough for the interpreter.
fn long_rows(rng: &mut Rng, shape: &Shape) -> [i64; 3] {
    let (along, splits) = (shape.column_dimension(), shape.theme == Theme::Splits);
    let is_cheap = along == 1 && !splits && shape.theme != Theme::Sliding;
    let too_many = if is_cheap { 12 } else { 5 + 3 * i64::from(splits) };
    let mut sizes = [rng.i64(2..too_many), rng.i64(2..4), 1];
    sizes[along] = match (splits, along) {
        (true, 0) => rng.i64(40..200),
        (true, _) => rng.i64(40..72),
        (false, 0) => rng.i64(40..700),
        (false, _) if rng.percent(70) => rng.i64(40..140),
        (false, _) => rng.i64(140..330),
    };
    if shape.jagged && (splits || rng.percent(30)) {
        sizes[1] = rng.i64(40..56).min(sizes[1]);
        sizes[0] = sizes[1] - rng.one_of(&[0, 0, 0, 1]).min(sizes[1]);
    }
    sizes
}

fn sizes(rng: &mut Rng, shape: &Shape, large: bool) -> [i64; 3] {
    if large && shape.theme == Theme::Weights {
        let mut sizes = [if rng.percent(25) { rng.i64(32..36) } else { rng.i64(4..8) }, 2, 1];
        sizes[shape.column_dimension()] =
            if sizes[0] > 8 || rng.percent(85) { rng.i64(8..26) } else { rng.i64(62..66) };
        return sizes;
    } else if large && shape.theme == Theme::Linear {
        return [rng.i64(2500..4500), rng.i64(1..4), 1];
    } else if large && shape.theme == Theme::Cyclic {
        return [rng.i64(8..20), rng.i64(8..20), 2];
    } else if large && !matches!(shape.theme, Theme::Mixed | Theme::Stencil | Theme::Alignment) {
        return long_rows(rng, shape);
    }
    let [rows, columns] = match (large, shape.column_dimension() + 1) {
        (false, _) if rng.percent(15) => [rng.i64(0..3), rng.i64(0..3)],
        (false, 1) => [rng.i64(2..20), 0],
        (false, 2) if !shape.is_stencil() && rng.percent(40) => [rng.i64(7..14), rng.i64(7..20)],
        (false, _) => [rng.i64(2..8), rng.i64(2..8)],
        (true, 1) => [rng.i64(100..300), 0],
        (true, 3) => [rng.i64(8..16), rng.i64(8..16)],
        (true, _) if !shape.is_stencil() => [rng.i64(20..52), rng.i64(20..52)],
        (true, _) => match rng.u32(..12) {
            0 | 1 => [rng.i64(15..30), rng.i64(125..280)],
            2..5 => [rng.i64(128..170), rng.i64(50..60)],
            5 => [rng.i64(15..22), rng.i64(46..53)],
            6..9 => [rng.i64(20..40), rng.i64(52..72)],
            _ => [rng.i64(40..84), rng.i64(52..72)],
        },
    };
    // An interval's last split reads the row of its end.
    [rows, if shape.jagged && shape.theme == Theme::Splits { rows } else { columns }, rng.i64(1..4)]
}

fn limit_bits(rng: &mut Rng, number: Number) -> u32 {
    let own = number.magnitude_bits();
    if rng.percent(35) { own } else { rng.one_of(&LANE_BITS).min(own) }
}

/// How the entries of the inputs are drawn.
#[derive(Clone, Copy)]
struct Spread {
    greatest: u128,
    negative_percent: u32,
    /// One entry in this many lies at a limit.
    spike_odds: Option<u32>,
}

impl Spread {
    fn draw(self, rng: &mut Rng, number: Number) -> Value {
        let spike = self.spike_odds.is_some_and(|odds| rng.u32(..odds) == 0);
        let negative = !number.is_unsigned() && rng.percent(if spike { 50 } else { self.negative_percent });
        if let Number::Float(bits) = number {
            let magnitude = match spike {
                true => rng.one_of(&[f64::INFINITY, f64::NAN, f32::MAX.into(), f64::MAX, 1e-40, 0.0]),
                false => rng.u128(..=self.greatest) as f64 / rng.one_of(&[1.0, 10.0]),
            };
            return Value::real(if negative { -magnitude } else { magnitude }, bits);
        }
        let magnitude = match spike {
            true => (BigInt::from(1) << limit_bits(rng, number)) + rng.i64(-2..=1),
            false => rng.u128(..=self.greatest.min(u128::MAX >> (128 - number.magnitude_bits()))).into(),
        };
        within(if negative { -magnitude } else { magnitude }, number)
    }
}

fn within(value: BigInt, number: Number) -> Value {
    let [least, greatest] = number.limits();
    Value::Whole(value.clamp(least, greatest))
}

fn inputs(rng: &mut Rng, shape: &Shape, sizes: [i64; 3]) -> Inputs {
    let count = |dimension: usize| {
        let axis = shape.axes[dimension];
        (sizes[dimension] + i64::from(axis.inclusive) - axis.first).max(0)
    };
    let [rows, columns] =
        [0, shape.column_dimension()].map(|each| (count(each) - i64::from(shape.axes[each].bordered)).max(0));
    let cell = shape.cells[0];
    let limit = u128::MAX >> (128 - limit_bits(rng, if cell == Number::Bool { shape.line } else { cell }));
    let greatest = match rng.u32(..10) {
        0..2 => 1,
        2..4 => 3,
        4..6 => 40,
        6..9 => limit / rng.u128(1..=2 * (rows + columns + 1) as u128),
        _ => limit,
    };
    let spike_odds = rng.percent(25).then(|| rng.one_of(&[rows + 1, rows * columns + 1]) as u32);
    let spread = match shape.theme {
        // Costs that are negative need not settle, and the language does not say which values arise on the way.
        Theme::Cyclic => Spread { greatest: greatest.min(40), negative_percent: 0, spike_odds: None },
        _ => Spread { greatest, negative_percent: rng.one_of(&[0, 0, 50, 50, 100]), spike_odds },
    };
    let letters = rng.one_of(&[1, 2, 4, 4, 17, 24, 40]);
    let [row_letters, column_letters] =
        [rows, columns].map(|len| (0..len).map(|_| rng.u8(..letters as u8).into()).collect());
    let mut entries = |len: i64, number: Number| (0..len).map(|_| spread.draw(rng, number)).collect::<Vec<_>>();
    let (by_row, by_column) = (entries(rows, shape.line), entries(columns, shape.line));
    let mut points = entries((0..=shape.column_dimension()).map(count).max().unwrap() + 1, shape.line);
    let mut scores: Vec<_> = (0..letters).map(|_| entries(letters, shape.grid)).collect();
    if shape.theme == Theme::Alignment && letters > 2 && rows % 4 > 0 {
        // Two values, as if the letters of one class were equal.
        let values = scores[0].clone();
        for (x, row) in scores.iter_mut().enumerate() {
            row.iter_mut().enumerate().for_each(|(y, score)| *score = values[usize::from(x % 3 == y % 3)].clone());
        }
    }
    let grid = (0..rows).map(|_| entries(columns, shape.grid)).collect();
    if shape.theme == Theme::Splits && shape.family != Family::Float && rng.percent(60) {
        points.sort_by(|one, other| one.partial_cmp(other).unwrap());
        let swapped = rng.usize(..points.len());
        points.swap(swapped, swapped.saturating_sub(rng.one_of(&[0, 0, 1])));
    }
    let shortest_hop = rng.one_of(&match shape.hops {
        Hops::Signed => [1, 1, 0, -2, -columns / 2],
        _ => [1, 1, 1, 0, 1 + columns / 4],
    });
    let longest_hop = rng.one_of(&[3, 20, columns + 3]).max(shortest_hop);
    let widest = rng.one_of(&[3, 12, 40, 40, 70]);
    let moduli = [1, 2, 97, limit / 2, limit, limit.saturating_add(1), rng.u128(..=limit), rng.u128(..=limit)];
    let probe = |dimension: usize| match shape.axes.get(dimension) {
        Some(axis) if rng.percent(92) => axis.first + rng.i64(0..count(dimension).max(1)),
        _ => rng.i64(-3..=sizes[dimension] + 2),
    };
    Inputs {
        sizes,
        probes: [0, 1, 2].map(probe),
        width: shape.width.unwrap_or(rng.i64(i64::from(widest > 3)..=widest)),
        modulus: if rng.percent(3) { rng.one_of(&[0, u128::MAX]) } else { rng.one_of(&moduli) },
        level: Spread { greatest: greatest.min(9), ..spread }.draw(rng, cell),
        hops: (0..rows).map(|_| rng.i64(shortest_hop..=longest_hop)).collect(),
        by_row,
        by_column,
        points,
        row_letters,
        column_letters,
        scores,
        grid,
    }
}

/// The same inputs, with the level moved so that the most extreme value of the run should land beside a limit.
fn aimed(rng: &mut Rng, shape: &Shape, inputs: &Inputs, allowed: &Allowed) -> Option<Inputs> {
    let (Value::Whole(level), [least, greatest]) = (&inputs.level, allowed.extremes.as_ref()?) else { return None };
    let cell = shape.cells[0];
    let limit = BigInt::from(1) << limit_bits(rng, cell);
    let shift = match rng.percent(if cell.is_unsigned() { 85 } else { 55 }) {
        true => limit - 1 - greatest,
        false if cell.is_unsigned() => -least,
        false => -limit - least,
    };
    // A sum over splits or over a sliding range counts the level many times.
    let times = match shape.theme {
        Theme::Splits if rng.bool() => inputs.sizes[0],
        Theme::Sliding if rng.bool() => inputs.width,
        _ => 1,
    };
    let shift: BigInt = shift / times.max(1);
    Some(Inputs { level: within(level + shift + rng.one_of(&[-2, -1, -1, 0, 0, 0, 1, 1, 2]), cell), ..inputs.clone() })
}

impl Inputs {
    /// The line that `driver::Arguments` parses.
    pub fn line(&self, shape: &Shape) -> String {
        let integers = |values: &[i64]| values.iter().map(i64::to_string).collect::<Vec<_>>().join(" ");
        let values = |values: &[Value], number: Number| {
            values.iter().map(|value| value.text(number)).collect::<Vec<_>>().join(" ")
        };
        let letters = |letters: &[usize]| letters.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
        let rows = |rows: &[Vec<Value>]| rows.iter().map(|row| values(row, shape.grid) + ";").collect::<String>();
        let fields = [
            format!("{} {}", integers(&self.sizes), self.width),
            integers(&self.probes),
            self.modulus.to_string(),
            self.level.text(shape.cells[0]),
            values(&self.by_row, shape.line),
            values(&self.by_column, shape.line),
            values(&self.points, shape.line),
            integers(&self.hops),
            letters(&self.row_letters),
            letters(&self.column_letters),
            rows(&self.scores),
            rows(&self.grid),
        ];
        fields.join("|")
    }
}
