//! Two-dimensional tables whose rules read at constant offsets. Away from the edges no base matches and no read is out
//! of range, so that *interior* can be filled from slices, and often in vector lanes.

use super::Unrolling;
use super::kernel::{self, Kernel, Stream, Varies};
use crate::analyse::affine::{Affine, Atom};
use crate::analyse::dependence::{Dependence, uncapped};
use crate::analyse::limits;
use crate::ir::*;
use crate::plan::order::{Loop, Step};
use crate::plan::{Filling, Refusal};
use std::collections::{BTreeMap, BTreeSet};

/// The furthest that a read may reach, and that a base or a test of an index may lie from an edge.
const MOST_REACH: i128 = 8;

const NO_RECTANGLE: &str = "it is not a rectangle of two ranges";

/// The most rows to keep on the stack.
const MOST_NARROW_ROWS: usize = 4;

/// A read at a constant offset: so many rows and columns earlier in the fill.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbour {
    pub table: TableId,
    pub rows: usize,
    pub columns: isize,
}

pub struct Stencil {
    pub directions: [Direction; 2],
    /// The rows, and the columns, that the fill meets before and after the interior.
    pub margins: [[usize; 2]; 2],
    /// Of those before it, the ones in which a head or a test of an index makes a difference.
    pub ruled: [usize; 2],
    /// Each table with the clauses that can match in the interior, in the order in which a cell's tables are filled.
    pub interior: Vec<(TableId, Vec<Clause>)>,
    /// If every read is a neighbour, each table with all its clauses. Those for the edges, and the tests that are settled in the
    /// interior, first ask whether the cell is at an edge.
    pub whole: Option<Vec<(TableId, Vec<Clause>)>>,
    /// By read, in any clause, where its offset is constant.
    pub neighbours: BTreeMap<usize, Neighbour>,
    /// Whether that is every read.
    pub all_constant: bool,
    /// Whether a table has a bound, of which the kernel knows nothing.
    pub is_bounded: bool,
    /// Whether it fills only a part of a row, for which the bounds that allow it have been worked out.
    pub is_partial: bool,
    pub is_jagged: bool,
    pub vector: Result<Kernel, Refusal>,
    pub unrolling: Unrolling,
    /// If it needs no stores when it turns out to have few columns, the rows of its rings.
    pub narrow_rows: Option<usize>,
}

impl Neighbour {
    pub fn is_same_cell(self) -> bool {
        (self.rows, self.columns) == (0, 0)
    }
}

impl Stencil {
    pub fn tables(&self) -> impl Iterator<Item = TableId> {
        self.interior.iter().map(|&(table, _)| table)
    }

    /// The distinct reads of the interior.
    pub fn interior_neighbours(&self) -> BTreeSet<Neighbour> {
        let nodes = self.interior.iter().flat_map(|(_, clauses)| clauses).flat_map(Clause::nodes);
        nodes.flat_map(Node::descendants).filter_map(|node| self.neighbour(node)).collect()
    }

    /// About what a cell of the interior costs in scalar code, in operations on integers. Floats take twice as long.
    pub fn work(&self, function: &Function) -> usize {
        const LOOP: usize = 4;
        let values =
            self.interior.iter().flat_map(|(_, clauses)| clauses).flat_map(|clause| clause.value.value_positions());
        let operations =
            values.filter(|node| matches!(node.kind, Kind::Read(_) | Kind::Binary { .. } | Kind::Offer(_)));
        (LOOP + operations.count()) * if function[self.interior[0].0].class == CellClass::Float { 2 } else { 1 }
    }

    /// Whether the interior is one function, for each row, of the cell before, and can make that infinite. After two equal
    /// cells all are equal, and none has a fault.
    pub fn may_stay_infinite(&self, function: &Function) -> bool {
        let [(id, clauses)] = &self.interior[..] else { return false };
        let (table, before) = (&function[*id], Neighbour { table: *id, rows: 0, columns: 1 });
        let parts = || clauses.iter().flat_map(Clause::nodes).flat_map(Node::descendants);
        let uses = parts().filter(|part| part.variable() == Some(table.dimensions[1].binding)).count();
        let reads = parts().filter(|part| self.neighbour(part).is_some() && part.mentions(table.dimensions[1].binding));
        matches!(table.class, CellClass::Integer { .. })
            && table.bound.is_none()
            && self.interior_neighbours().into_iter().eq([before])
            && parts().any(|part| matches!(part.kind, Kind::Infinity { .. }))
            && clauses.iter().all(|clause| clause.head[1].is_none())
            && uses == reads.count()
    }

    /// The cells that may be floats and are candidates as they are, if the scalar fill makes all that lanes do not. It then
    /// tests each for NaN as it is made, and not at each read.
    pub fn bare_candidates<'s>(&'s self, function: &Function) -> Vec<&'s Node> {
        let is_serial = self.interior_neighbours().iter().any(|neighbour| neighbour.rows == 0);
        let clauses =
            self.whole.iter().flatten().filter(|_| is_serial && !self.is_bounded).flat_map(|(_, clauses)| clauses);
        let parts = clauses.flat_map(|clause| clause.value.value_positions());
        let extremes = parts.filter(|part| {
            matches!(
                part.kind,
                Kind::Reduce(Reduce { reducer: Reducer::Extreme(_), arithmetic: Arithmetic::Table(_), .. })
            )
        });
        let is_float =
            |node: &&Node| self.neighbour(node.unconverted()).is_some_and(|it| function[it.table].may_hold_floats());
        extremes.flat_map(Node::offers).filter(is_float).collect()
    }

    /// How many columns back a rule reads, if none reads further on.
    pub fn column_reach(&self) -> Option<usize> {
        let reach = self
            .neighbours
            .values()
            .try_fold(0, |reach, neighbour| Some(usize::try_from(neighbour.columns).ok()?.max(reach)));
        reach.filter(|_| self.all_constant)
    }

    pub fn neighbour(&self, node: &Node) -> Option<Neighbour> {
        if let Kind::Read(read) = &node.kind { self.neighbours.get(&read.id).copied() } else { None }
    }
}

pub fn find(filling: Filling) -> Result<Stencil, Refusal> {
    if filling.tables.iter().any(|&table| filling.function[table].is_jagged()) {
        return Err(NO_RECTANGLE.into());
    }
    of_two_ranges(filling)
}

/// The stencil of a jagged group. The wavefront can take it if no cell reads a later column, and nothing but the sentinels
/// is evaluated beside the rows.
pub fn find_band(filling: Filling) -> Option<Stencil> {
    let Filling { function, tables, .. } = filling;
    let mut stencil = function[tables[0]].is_jagged().then(|| of_two_ranges(filling))?.ok()?;
    let stays_inside = |stream: &Stream| {
        stream.varies != Varies::ByCell || stream.windows.as_ref().is_some_and(|windows| windows.along_diagonals)
    };
    let suits = stencil.vector.as_ref().is_ok_and(|kernel| kernel.streams.iter().all(stays_inside))
        && stencil.column_reach().is_some()
        && !moves_back(function, &function[tables[0]], stencil.directions)
        && stencil.margins[1][1] == 0
        && tables
            .iter()
            .flat_map(|&table| &function[table].sentinels)
            .flat_map(Clause::nodes)
            .all(|node| function.is_harmless(node));
    stencil.vector = stencil.vector.and_then(|kernel| suits.then_some(kernel).ok_or_else(|| NO_RECTANGLE.into()));
    stencil.all_constant.then_some(stencil)
}

/// Whether an end of the second range is known to move against the fill, from one row to the next.
fn moves_back(function: &Function, table: &Table, directions: [Direction; 2]) -> bool {
    let slope = |limit: &Affine, axis: usize| {
        limit.terms.get(&Atom::Variable(table.dimensions[axis].binding)).map_or(0, |slope| slope.signum())
    };
    let backwards = if directions[0] == directions[1] { 1 } else { -1 };
    limits::of_ranges(function, table).iter().flatten().any(|limit| slope(limit, 0) * slope(limit, 1) == backwards)
}

fn of_two_ranges(filling: Filling) -> Result<Stencil, Refusal> {
    let (inner, tables) = plain_nest(filling.function, filling.nest)?;
    of_loop(filling, inner, &tables)
}

/// The stencil of the tables that an inner loop fills. `filling` has only their reads.
pub fn of_loop(filling: Filling, inner: &Loop, tables: &[TableId]) -> Result<Stencil, Refusal> {
    let Filling { function, nest, reads, .. } = filling;
    let directions = [nest.direction, inner.direction];
    let neighbours: BTreeMap<usize, Neighbour> =
        reads.iter().filter_map(|read| Some((read.read.id, neighbour(read, directions)?))).collect();
    let mut edges = Edges { function, margins: [[0; 2]; 2], are_kept: false, follows_rows: false };
    let interior = edges.clauses(tables);
    let nodes = || interior.iter().flat_map(|(_, clauses)| clauses).flat_map(Clause::nodes).flat_map(Node::descendants);
    let is_inside = |id: usize| nodes().any(|node| matches!(&node.kind, Kind::Read(read) if read.id == id));
    if let Some(read) = reads.iter().find(|read| !neighbours.contains_key(&read.read.id) && is_inside(read.read.id)) {
        return Err(format!("`{}` is not at a small constant offset", read.read.text));
    } else if reads.iter().any(|read| read.is_in_bound) {
        return Err("its bound reads a table that is filled with it".into());
    } else if !filling.checks.is_empty() {
        return Err("its order has to be checked as it runs".into());
    } else if interior.iter().any(|(_, clauses)| clauses.is_empty()) {
        return Err("it has rules for its edges only".into());
    }
    let mut margins = edges.margins;
    (0..2).filter(|&axis| directions[axis] == Direction::Down).for_each(|axis| margins[axis].reverse());
    let (all_constant, is_jagged) = (neighbours.len() == reads.len(), function[tables[0]].is_jagged());
    let whole = all_constant.then(|| Edges { are_kept: true, ..edges }.clauses(tables));
    let (unrolling, narrow_rows) = (
        Unrolling::of(
            interior.iter().flat_map(|(_, clauses)| clauses),
            is_jagged && function[tables[0]].may_hold_integers(),
        ),
        narrow_rows(filling).filter(|_| all_constant && !is_jagged),
    );
    let mut stencil = Stencil {
        directions,
        margins,
        ruled: margins.map(|[before, _]| before),
        interior,
        whole,
        neighbours,
        all_constant,
        is_bounded: filling.is_bounded(),
        is_partial: false,
        is_jagged,
        vector: Err(Refusal::new()),
        unrolling,
        narrow_rows,
    };
    for neighbour in stencil.interior_neighbours() {
        let [[above, _], [before, after]] = &mut stencil.margins;
        *above = neighbour.rows.max(*above);
        let side = if neighbour.columns > 0 { before } else { after };
        *side = neighbour.columns.unsigned_abs().max(*side);
    }
    stencil.vector =
        if edges.follows_rows { Err(NO_RECTANGLE.into()) } else { kernel::find(function, filling.written, &stencil) };
    Ok(stencil)
}

fn narrow_rows(filling: Filling) -> Option<usize> {
    let rows = |&table: &TableId| {
        // A cell of another type may be too large for the stack.
        let is_small = matches!(filling.function[table].class, CellClass::Integer { .. } | CellClass::Float);
        Some(filling.window(table).filter(|window| is_small && !window.takes_notes())?.planes)
    };
    let rows = filling.tables.iter().try_fold(1, |most, table| Some(rows(table)?.max(most)))?;
    (rows <= MOST_NARROW_ROWS && !filling.is_replayed).then_some(rows.next_power_of_two())
}

/// The inner loop and its tables, if the nest is rows around columns, with the same ranges for all.
fn plain_nest<'a>(function: &Function, nest: &'a Loop) -> Result<(&'a Loop, Vec<TableId>), Refusal> {
    let dimensions = |table: TableId| &function[table].dimensions;
    let has_two_ranges =
        |table: TableId| dimensions(table).len() == 2 && dimensions(table).iter().all(|index| index.range().is_some());
    if !nest.axes.iter().all(|&(table, _)| has_two_ranges(table)) {
        return Err(NO_RECTANGLE.into());
    } else if nest.axes.iter().any(|&(_, dimension)| dimension != 0) {
        return Err("its second index has to be the outer loop".into());
    }
    let cell = |step: &Step| if let Step::Cell(table) = step { Some(*table) } else { None };
    match &nest.body[..] {
        [Step::Loop(inner)] if nest.has_one_range(function) && inner.has_one_range(function) => {
            Ok((inner, inner.body.iter().filter_map(cell).collect()))
        }
        _ => Err("its tables do not share their ranges and loops".into()),
    }
}

fn neighbour(read: &Dependence, directions: [Direction; 2]) -> Option<Neighbour> {
    let lead = |axis: usize| {
        let lead = read.offset(axis, axis).known.lead(directions[axis]).exactly()?;
        isize::try_from(lead).ok().filter(|_| (-MOST_REACH..=MOST_REACH).contains(&lead))
    };
    Some(Neighbour { table: read.target(), rows: lead(0)?.try_into().ok()?, columns: lead(1)? })
}

/// Finds how far in from each edge the heads and the tests of an index stop making a difference.
struct Edges<'f> {
    function: &'f Function,
    /// For each dimension, from its first index and from its last.
    margins: [[usize; 2]; 2],
    /// Whether what only matters at the edges stays in the clauses, for the cells there.
    are_kept: bool,
    /// Whether a margin lies at the ends of jagged rows, as for `t[i][i]`.
    follows_rows: bool,
}

impl Edges<'_> {
    fn clauses(&mut self, tables: &[TableId]) -> Vec<(TableId, Vec<Clause>)> {
        let (function, mut each) = (self.function, Vec::new());
        for &table in tables {
            each.push((
                table,
                function[table].clauses.iter().filter_map(|clause| self.inside(table, clause)).collect(),
            ));
        }
        each
    }

    /// The clause as it applies in the interior, if it can match there.
    fn inside(&mut self, table: TableId, clause: &Clause) -> Option<Clause> {
        for (index, pinned) in self.function[table].dimensions.iter().zip(&clause.head) {
            let pinned = pinned.as_ref().and_then(|pinned| Affine::of(self.function, &[], pinned));
            let difference = pinned.and_then(|pinned| Affine::variable(index.binding).plus(-1, &pinned));
            if difference.and_then(|difference| self.settles(table, &difference, Relation::Equal)).is_some() {
                let guard = clause.guard.clone().or(Some(Node::new(Kind::Planned(Planned::AtEdge), clause.location)));
                return self.are_kept.then(|| Clause { guard, ..clause.clone() });
            }
        }
        let mut clause = clause.clone();
        clause.guard.iter_mut().chain([&mut clause.value]).for_each(|node| self.fold_tests(table, node));
        Some(clause)
    }

    fn fold_tests(&mut self, table: TableId, node: &mut Node) {
        if let Kind::Compare { relation, left, right, mode: Comparison::Exact, .. } = &node.kind
            && let Some((left, right)) = Affine::of(self.function, &[], left).zip(Affine::of(self.function, &[], right))
            && let Some(truth) =
                left.plus(-1, &right).and_then(|difference| self.settles(table, &difference, *relation))
        {
            let at_edge = Node::new(Kind::Planned(Planned::AtEdge), node.location);
            *node = match (self.are_kept, truth) {
                (false, _) => Node::new(Kind::Bool(truth), node.location),
                (true, true) => at_edge.negated().or(node.take()).parenthesised(),
                (true, false) => at_edge.and(node.take()).parenthesised(),
            };
            return;
        }
        node.children_mut().into_iter().for_each(|child| self.fold_tests(table, child));
    }

    /// The ends of a range, or those beyond which no row of a jagged one goes.
    fn outermost_ends(&self, table: TableId, index: &Dimension) -> Option<[Option<Affine>; 2]> {
        let Range { first, end, inclusive, jagged } = index.range()?;
        let row = self.function[table].dimensions[0].binding;
        let fixed = |end, side| {
            if *jagged { uncapped(end, side).into_iter().find(|end| !end.mentions(row)) } else { Some(end) }
        };
        let ends = |end| Affine::range(self.function, &[], end, end, *inclusive);
        Some([
            fixed(first, Extreme::Greatest).and_then(|first| ends(first)[0].take()),
            fixed(end, Extreme::Least).and_then(|end| ends(end)[1].take()),
        ])
    }

    /// What `difference relation 0` is in the interior, if it only changes near an edge. The margin then covers that.
    fn settles(&mut self, table: TableId, difference: &Affine, relation: Relation) -> Option<bool> {
        let mut dimensions = self.function[table].dimensions.iter().enumerate().rev();
        let (axis, index, slope) = dimensions
            .find_map(|(axis, index)| Some((axis, index, *difference.terms.get(&Atom::Variable(index.binding))?)))?;
        let near = |ends: [Option<Affine>; 2]| {
            (0..2).find_map(|side| {
                let at_edge =
                    difference.clone().eliminate(index.binding, &[ends[side].clone(), ends[side].clone()], true)?;
                Some((side, at_edge.as_constant().filter(|value| (1 - MOST_REACH..MOST_REACH).contains(value))?))
            })
        };
        let Range { first, end, inclusive, .. } = index.range()?;
        let outermost = near(self.outermost_ends(table, index)?);
        let (side, at_edge) = outermost.or_else(|| near(Affine::range(self.function, &[], first, end, *inclusive)))?;
        self.follows_rows |= outermost.is_none();
        let inwards = slope.clamp(-2 * MOST_REACH, 2 * MOST_REACH) * if side == 0 { 1 } else { -1 };
        let truth = |distance: i128| relation.holds((at_edge + inwards * distance).cmp(&0));
        let margin = (0..MOST_REACH).rfind(|&distance| truth(distance) != truth(MOST_REACH)).map_or(0, |last| last + 1);
        self.margins[axis][side] = self.margins[axis][side].max(usize::try_from(margin).ok()?);
        Some(truth(MOST_REACH))
    }
}
