//! Fills a table whose rule takes the best of its three neighbours, each plus a step that one test decides.
//!
//! Take away from each cell what the steps down and across alone would give it. What is left follows
//! `max(above, left, diagonal + gain)`, and rises from one cell to the next by at most the greater gain. So a row is
//! known from those small differences: in edit distance they are 0, 1 or 2.

use super::band::{Advance, End, Sweep};
use super::bytes::Bytes;
use super::costs::{Classes, Cost};
use super::masks::Test;
use super::planes::Planes;
use super::{Rectangle, Stores, spare};
use crate::fault::Outcome;
use crate::fills::instruction_set::{allows_lanes, count_rows, widest_with};
use crate::fills::wavefront::{Family, Laned, Span};
use crate::simd::{Lane, Lanes, Scalar};
use crate::storage::{Call, Store};

/// A smaller interior is not worth setting out.
const FEWEST_ROWS: usize = 12;
const FEWEST_COLUMNS: usize = 32;
/// A bound that allows fewer steps leaves so few cells that they are better filled one by one.
const FEWEST_STEPS: i64 = 8;

/// The most that a cell or a step may be, so that the sum of three fits a lane.
const LARGEST: i128 = 1 << 29;

/// What the rule adds to the diagonal neighbour, the one above and the one before, if it reads them: where the test
/// fails, and where it holds.
type Steps = [[Option<i128>; 3]; 2];

/// A value as a bound. One that does not fit becomes an end of the range.
#[inline(always)]
pub fn bound<E: Scalar>(value: Outcome<E>) -> Option<i32> {
    value.ok().map(E::to_lane)
}

/// A value as a part of a step, if it is small.
#[inline(always)]
pub fn step<E: Scalar>(value: Outcome<E>) -> Option<i128> {
    bound(value).map(i128::from).filter(|step| step.abs() < LARGEST)
}

/// Whether the rows and the columns are filled down, and how many of each come before the interior.
pub struct Edges<const DOWN: bool, const BACK: bool, const ABOVE: usize, const BEFORE: usize>;

pub struct Differences<'a> {
    pub call: &'a Call,
    /// 1 if the rule takes the greatest, and -1 if the least. A *score* is a value times this.
    pub sign: i8,
    /// The steps, and the value beyond which a cell is dead, as evaluated in a cell of the interior.
    pub constants: &'a dyn Fn([i128; 2]) -> Option<(Steps, Option<i32>)>,
    pub test: Test<'a>,
    /// Set if the steps vary with a cost instead. The test is then the equality of the two letters that it depends on.
    pub cost: Option<Cost<'a>>,
    /// Whether the test can have no fault in a cell that is left out.
    pub is_harmless: bool,
    /// Whether the last cell is all that is read afterwards. Otherwise the last row is.
    pub needs_corner_only: bool,
}

/// The rule, in scores.
struct Gains<'c> {
    /// A step down, and one across.
    straight: [i64; 2],
    /// What a diagonal step gains over those two: where the test fails, and where it holds.
    diagonal: [u8; 2],
    /// If there is a cost, what the test compares.
    classes: Option<&'c Classes>,
    /// The least score that is not dead.
    floor: Option<i64>,
}

impl Gains<'_> {
    fn most(&self) -> u8 {
        self.diagonal[0].max(self.diagonal[1])
    }

    /// The worst step, and the best. A diagonal one counts as two.
    fn extremes(&self) -> [i64; 2] {
        let [down, across] = self.straight;
        [down.min(across), down.max(across).max((down + across + i64::from(self.most()) + 1).div_euclid(2))]
    }
}

impl Differences<'_> {
    /// Fills the edges by `fill_cell`, and from them what is read afterwards. `None` leaves the table to its loops.
    #[inline(never)]
    pub fn fill<
        const DOWN: bool,
        const BACK: bool,
        const ABOVE: usize,
        const BEFORE: usize,
        A: Laned,
        const FROM_ZERO: u8,
    >(
        &self,
        _: Edges<DOWN, BACK, ABOVE, BEFORE>,
        stores: &mut Stores<A, FROM_ZERO, 1>,
        arithmetic: A,
        fill_cell: impl Fn(&mut Stores<A, FROM_ZERO, 1>, [i128; 2]) -> Outcome<()>,
    ) -> Option<()> {
        let table = Rectangle::of(&stores.0, [DOWN, BACK]);
        let [rows, columns] = table.runs.map(|run| run.len);
        let is_large = rows >= ABOVE + FEWEST_ROWS && columns >= BEFORE + FEWEST_COLUMNS;
        (matches!(A::FAMILY, Family::Integers { .. }) && is_large).then_some(())?;
        let interior = table.part(&[ABOVE..rows, BEFORE..columns]);
        let classes = match self.cost.filter(|_| allows_lanes()) {
            Some(cost) => Some(Classes::find(self.call, interior, self.test, cost)?),
            None => None,
        };
        let gains = self.gains(interior, classes.as_ref())?;
        let infinity = if gains.floor.is_some() { -self.sign } else { 0 };
        let mut left = spare(self.call, rows, A::BLANK)?;
        let mut edges = spare(self.call, rows.checked_add(columns)?, 0)?;
        let (left_edge, top_edge) = edges.split_at_mut(rows);
        let row_slot =
            |store: &Store<A, 2, FROM_ZERO, 0, 1>, row| store.slot([table.coordinate(0, row), table.runs[1].first]);
        for row in 0..ABOVE {
            (0..columns).try_for_each(|column| {
                fill_cell(stores, [table.coordinate(0, row), table.coordinate(1, column)]).ok()
            })?;
        }
        let cells = &stores.0.cells[row_slot(&stores.0, ABOVE - 1)?..][..columns];
        A::load(cells, Lanes::I32(top_edge), 0);
        left[ABOVE - 1].clone_from(&cells[if BACK { columns - BEFORE } else { BEFORE - 1 }]);
        for (row, left) in left.iter_mut().enumerate().skip(ABOVE) {
            let cell = |column| [table.coordinate(0, row), table.coordinate(1, column)];
            (0..BEFORE).try_for_each(|column| fill_cell(stores, cell(column)).ok())?;
            left.clone_from(&stores.0.cells[stores.0.slot(cell(BEFORE - 1))?]);
        }
        A::load(&left, Lanes::I32(left_edge), 0);
        if BACK {
            top_edge.reverse();
        }
        let (left_edge, last_row) = (&left_edge[ABOVE - 1..], &mut top_edge[BEFORE - 1..]);
        let known = self.solve(interior, gains, arithmetic.limits().cells, left_edge, last_row)?;
        let first = row_slot(&stores.0, rows - 1)? + if BACK { 0 } else { columns - known };
        let lanes = Lanes::I32(&mut top_edge[columns - known..]);
        <A as Laned>::store(&mut stores.0.cells[first..][..known], lanes, infinity, BACK);
        count_rows(rows - ABOVE);
        Some(())
    }

    /// The rule's gains, if its differences are small and it equals the best of all three neighbours on those.
    fn gains<'c>(&self, interior: Rectangle, classes: Option<&'c Classes>) -> Option<Gains<'c>> {
        allows_lanes().then_some(())?;
        let score = |value: i128| value as i64 * i64::from(self.sign);
        let inside = [0, 1].map(|axis| interior.coordinate(axis, 0));
        let (mut steps, (mut given, bound)) = ([[None; 3]; 2], (self.constants)(inside)?);
        for (given, &cell) in given.iter_mut().zip(classes.iter().flat_map(|classes| &classes.cells)) {
            *given = (self.constants)(cell)?.0[0];
        }
        for (scored, step) in steps.as_flattened_mut().iter_mut().zip(given.as_flattened()) {
            *scored = step.map_or(Some(None), |step| (step.unsigned_abs() < 1 << 24).then(|| Some(score(step))))?;
        }
        let straight = [steps[0][1].max(steps[1][1])?, steps[0][2].max(steps[1][2])?];
        let gain = |truth: usize| steps[truth][0].map_or(-1, |step| step - straight[0] - straight[1]);
        let most = gain(0).max(gain(1));
        // No difference exceeds the greater gain, so a rule that has it may ignore the other neighbours.
        let is_complete = |truth: usize| gain(truth) == most || steps[truth][1..] == straight.map(Some);
        (most > 0 && is_complete(0) && is_complete(1)).then_some(())?;
        let diagonal = [u8::try_from(gain(0).max(0)).ok()?, u8::try_from(gain(1).max(0)).ok()?];
        let gains = Gains { straight, diagonal, classes, floor: bound.map(|bound| score(bound.into())) };
        // A way must not come back to life.
        gains
            .floor
            .is_none_or(|floor| gains.extremes()[1] <= 0 && floor <= FEWEST_STEPS * straight[0].max(straight[1]))
            .then_some(gains)
    }

    /// Turns the cells above the interior into those of its last row, and tells how many at its end are known. Both
    /// edges start with the corner that they share.
    fn solve(
        &self,
        interior: Rectangle,
        mut gains: Gains,
        cells: Span,
        left: &[i32],
        top: &mut [i32],
    ) -> Option<usize> {
        let ([rows, columns], sign) = (interior.runs.map(|run| run.len), i64::from(self.sign));
        let mut differences = spare(self.call, rows + 2 * columns, 0)?;
        let (edges, row) = differences.split_at_mut(rows + columns);
        widest_with(
            edges,
            #[inline(always)]
            |edges| {
                self.prove(&mut gains, cells, [left, top])?;
                self.subtract(&gains, 0, left, &mut edges[..rows])?;
                self.subtract(&gains, 1, top, &mut edges[rows..])
            },
        )?;
        let unit = reduce(&mut gains.diagonal, edges);
        let (of_classes, mut planes, mut bytes);
        let test = match (self.test, gains.classes) {
            (Test::Equal(letters), Some(classes)) => {
                of_classes = [0, 1].map(|axis| classes.along(axis, letters[axis]));
                Test::Equal([&of_classes[0], &of_classes[1]])
            }
            (test, _) => test,
        };
        let (height, may_skip, advance): (_, _, Advance) = if Planes::kernel(gains.diagonal).is_some() {
            planes = Planes::new(self.call, interior, test, gains.diagonal)?;
            (planes.height(), planes.masks.are_all_shared, &mut |block, row, left| planes.advance(block, row, left))
        } else {
            bytes = Bytes::new(self.call, interior, test, gains.diagonal)?;
            (Bytes::HEIGHT, true, &mut |block, row, left| bytes.advance(block, row, left))
        };
        let (may_skip, (left, above)) = (may_skip || self.is_harmless, edges.split_at(rows));
        (may_skip || gains.floor.is_none()).then_some(())?;
        let mut sweep = Sweep { left, top: above, most: gains.most().into(), height, advance, row };
        let (corner, [down, across]) = (sign * i64::from(top[0]), gains.straight);
        let score =
            |[row, column]: [usize; 2], level: i64| corner + down * row as i64 + across * column as i64 + unit * level;
        let dead = <i32 as Lane>::infinity(-self.sign);
        let cell = |column: usize, level: i64| match score([rows, column], level) {
            score if gains.floor > Some(score) => dead,
            score => (sign * score) as i32,
        };
        if self.needs_corner_only {
            let floor = gains.floor.map(|floor| (floor - score([rows, columns], 0) + unit - 1).div_euclid(unit));
            top[columns] = sweep.corner(floor, may_skip)?.map_or(dead, |level| cell(columns, level));
            return Some(1);
        }
        let is_live = |cell, level| gains.floor <= Some(score(cell, level));
        let end = sweep.run(gains.floor.map(|_| &is_live as _))?;
        top.fill(dead);
        if let End::Reached(start, mut level) = end {
            for (column, &difference) in (start + 1..).zip(&sweep.row[start..]) {
                level += i64::from(difference);
                top[column] = cell(column, level);
            }
        }
        Some(columns)
    }

    /// Proves that every live cell fits its type, and is not too large: each is a cell of an edge plus the steps of some way.
    #[inline(always)]
    fn prove(&self, gains: &mut Gains, cells: Span, edges: [&[i32]; 2]) -> Option<()> {
        let (sign, steps) = (i128::from(self.sign), (edges[0].len() + edges[1].len()) as i128);
        let ([mut least, mut most], [worst, best]) = ([i32::MAX, i32::MIN], gains.extremes());
        for edge in edges {
            edge.iter().for_each(|&cell| (least, most) = (least.min(cell), most.max(cell)));
        }
        let [a, b] = [least, most].map(|value| sign * i128::from(value));
        let lowest = a.min(b) + steps * i128::from(worst.min(0));
        gains.floor.take_if(|&mut floor| i128::from(floor) <= lowest);
        let lowest = gains.floor.map_or(lowest, i128::from);
        let highest = a.max(b) + steps * i128::from(best.max(0));
        let allowed = cells.intersection(Span { least: -LARGEST, greatest: LARGEST });
        [lowest, highest].iter().all(|score| (allowed.least..=allowed.greatest).contains(&(sign * score))).then_some(())
    }

    /// The differences along an edge, if all are in range. A dead cell counts as the lowest in range, which must be dead too.
    #[inline(always)]
    fn subtract(&self, gains: &Gains, axis: usize, edge: &[i32], differences: &mut [u8]) -> Option<()> {
        let (step, floor) = (gains.straight[axis] as i32, gains.floor.map_or(i32::MIN, |floor| floor as i32));
        let (flip, most) = (i32::from(self.sign >> 1), u32::from(gains.most()));
        let score = |cell: i32| (cell ^ flip).wrapping_sub(flip);
        let mut all_fit = score(edge[0]) >= floor;
        for (difference, (&before, &cell)) in differences.iter_mut().zip(edge.iter().zip(&edge[1..])) {
            let (was_live, is_live, lowest) =
                (score(before) >= floor, score(cell) >= floor, score(before).wrapping_add(step));
            let rise = if is_live { score(cell).wrapping_sub(lowest).cast_unsigned() } else { 0 };
            all_fit &= (rise <= most) & if was_live { is_live | (lowest < floor) } else { !is_live };
            *difference = rise as u8;
        }
        all_fit.then_some(())
    }
}

/// Divides gains and differences by the greatest unit that they share, and gives that.
fn reduce(gains: &mut [u8; 2], differences: &mut [u8]) -> i64 {
    let divisor = |mut a: u8, mut b: u8| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    };
    let mut unit = divisor(gains[0], gains[1]);
    if unit > 1 {
        unit = differences.iter().fold(unit, |unit, &difference| divisor(unit, difference));
        let all = gains.iter_mut().chain(differences).filter(|value| **value != 0);
        all.for_each(|value| *value /= unit);
    }
    unit.into()
}
