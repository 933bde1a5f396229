//! Loops over the columns of bounded tables that visit only the cells which may live, and `for`s that do likewise.

mod lines;
mod rounds;
mod wants;

pub use lines::Line;
pub use rounds::LiveRounds;
pub use wants::{Condition, Reading, Want};

use super::fills::stencil::{self, Stencil};
use super::{Filling, Group, Loop, Step, Tabulation};
use crate::analyse::affine::Affine;
use crate::analyse::dead;
use crate::analyse::dependence::Dependence;
use crate::analyse::facts::Effects;
use crate::ir::*;
use wants::Finder;

/// One loop over the second dimension, directly inside the outermost.
pub struct Live {
    /// In the order in which a cell's tables are filled. They share one history of where their rows live.
    pub tables: Vec<TableId>,
    /// For each of them, which cells of a row may live.
    pub wants: Vec<Want>,
    /// If all the rows to come are dead once some in a row have wanted no cell, how many.
    pub patience: Option<usize>,
    /// Set if a part of a row can be filled from slices.
    pub stencil: Option<Stencil>,
    /// Whether a `for` takes the live cells of a row one by one.
    pub is_listed: bool,
}

/// The tables of each loop of a nest that could be such a loop.
pub fn loops(function: &Function, nest: &Loop) -> Vec<Vec<TableId>> {
    let variables =
        function.nodes().flat_map(Node::descendants).filter_map(Node::loop_pattern).filter_map(Pattern::name);
    // A trace shows every cell.
    let suits = !function.is_const()
        && function.options.trace.is_none()
        && !function.options.requires(Requirement::Simd)
        && variables.into_iter().all(|variable| function[variable].sublinear.is_none())
        && nest.has_one_range(function);
    let is_bounded = |&(id, dimension): &(TableId, usize)| {
        let table = &function[id];
        let has_ranges = table.dimensions.iter().take(2).all(|index| index.range().is_some());
        let has_rows = has_ranges && (table.dimensions.len() == 2 || !table.is_jagged());
        table.bound.is_some() && has_rows && (nest.dimension(id), dimension) == (Some(0), 1)
    };
    let inner =
        inner_loops(nest).filter(|inner| suits && inner.axes.iter().all(is_bounded) && inner.has_one_range(function));
    inner.map(tables_in).collect()
}

fn inner_loops(nest: &Loop) -> impl Iterator<Item = &Loop> {
    nest.body.iter().filter_map(|step| if let Step::Loop(inner) = step { Some(inner) } else { None })
}

fn tables_in(repeated: &Loop) -> Vec<TableId> {
    let tables = |step: &Step| match step {
        Step::Loop(inner) => tables_in(inner),
        Step::Cell(table) => vec![*table],
    };
    repeated.body.iter().flat_map(tables).collect()
}

pub fn find(filling: Filling, loops: &[Vec<TableId>]) -> Vec<Live> {
    let earlier = filling.earlier.iter().flat_map(Group::live).flat_map(|live| &live.tables);
    let tracked: Vec<TableId> = earlier.chain(loops.iter().flatten()).copied().collect();
    let live = |tables: &Vec<TableId>| {
        let (wants, are_steady): (_, Vec<bool>) =
            tables.iter().map(|&table| Finder::cells(filling, &tracked, tables, table)).unzip();
        let planes =
            tables.iter().try_fold(2, |most, &table| Some(filling.window(table)?.planes.next_power_of_two().max(most)));
        let patience =
            planes.filter(|_| filling.checks.is_empty() && !are_steady.contains(&false)).map(|planes| planes + 1);
        let is_listed =
            tables.iter().flat_map(|&table| LiveRounds::along(filling.function, table)).any(|rounds| !rounds.is_bare)
                && !filling.function[tables[0]].is_jagged();
        Live { tables: tables.clone(), wants, patience, stencil: stencil_of(filling, tables), is_listed }
    };
    loops.iter().map(live).collect()
}

/// The bounded tables of one dimension along which a `for` goes. Each has a history of one row.
pub fn lines(filling: Filling) -> Vec<TableId> {
    let is_line = |&id: &TableId| {
        let (function, table) = (filling.function, &filling.function[id]);
        table.bound.is_some()
            && matches!(&table.dimensions[..], [only] if only.range().is_some())
            && filling.window(id).is_none()
            && !function.is_const()
            && function.options.trace.is_none()
            && function.options.parallel.is_none()
            && !LiveRounds::along(function, id).is_empty()
    };
    filling.tables.iter().copied().filter(is_line).collect()
}

fn stencil_of(filling: Filling, tables: &[TableId]) -> Option<Stencil> {
    let function = filling.function;
    let is_ours = |read: &&Dependence| {
        tables.contains(&read.reader) && !(read.is_in_bound && function.has_row_bound(read.reader))
    };
    let reads: Vec<&Dependence> = filling.reads.iter().copied().filter(is_ours).collect();
    let has_loop = |table: &Table| table.clauses.iter().any(|clause| function.may(&clause.value, Effects::LOOP));
    let suits = reads.iter().all(|read| tables.contains(&read.target()))
        && tables.iter().all(|&table| function[table].dimensions.len() == 2 && !has_loop(&function[table]));
    let inner = inner_loops(filling.nest).find(|inner| suits && inner.dimension(tables[0]).is_some())?;
    let stencil = stencil::of_loop(Filling { reads: &reads, ..filling }, inner, tables).ok()?;
    stencil.all_constant.then_some(Stencil { is_partial: true, ..stencil })
}

impl Function {
    /// Whether a table's bound is one number for each row, which may be worked out beforehand.
    pub fn has_row_bound(&self, table: TableId) -> bool {
        let Table { bound, dimensions, .. } = &self[table];
        bound.as_ref().is_some_and(|Bound { value, .. }| {
            self.is_transparent(value) && !dimensions[1..].iter().any(|index| value.mentions(index.binding))
        })
    }
}

impl Stencil {
    /// Whether a cell of the interior, which runs to the end of its row, is dead if all its neighbours are.
    pub fn lives_by_neighbours(&self, function: &Function) -> bool {
        let is_neighbour = |leaf: &Node| leaf.children().first().is_some_and(|read| self.neighbour(read).is_some());
        let lives_by_neighbours = |(table, clauses): &(TableId, Vec<Clause>)| {
            let tests = dead::of_cells(function, &Table { clauses: clauses.clone(), ..function[*table].clone() });
            tests.last().is_some_and(Clause::matches_all)
                && tests
                    .iter()
                    .flat_map(|test| dead::leaves(&test.value))
                    .all(|leaf| is_neighbour(leaf) || matches!(leaf.kind, Kind::Bool(true)))
        };
        self.margins[1][1] == 0 && self.interior.iter().all(lives_by_neighbours)
    }
}

impl Group {
    pub fn live(&self) -> &[Live] {
        self.tabulation().map_or(&[], |tabulation| &tabulation.live)
    }
}

impl Tabulation {
    /// For each history, the tables that share it.
    pub fn histories(&self) -> impl Iterator<Item = &[TableId]> {
        self.live.iter().map(|live| &live.tables[..]).chain(self.lines.chunks(1))
    }
}

/// Whether every read of a bounded table is dead that lies beyond its rows, and that lies in them but is out of range.
fn is_dead_outside(function: &Function, table: &Table) -> [bool; 2] {
    let negative = table.is_bounded_for(Extreme::Greatest);
    let is_dead = |clause: &Clause| matches!(clause.value.unbraced().kind, Kind::Infinity { negative: sign, .. } if sign == negative);
    let is_for_other_rows = |clause: &Clause| {
        let row = clause.head.first().and_then(|row| Affine::of(function, &[], row.as_ref()?));
        row.is_some_and(|row| {
            margins(function, &table.dimensions[0], &row).iter().any(|margin| margin.is_some_and(|it| it < 0))
        })
    };
    let has_catch_all = table.sentinels.iter().any(|clause| clause.matches_all() && is_dead(clause));
    let others = || table.sentinels.iter().filter(|clause| !is_dead(clause));
    [has_catch_all && others().next().is_none(), has_catch_all && others().all(is_for_other_rows)]
}

/// How far an index lies after the first of a dimension, and before its last.
fn margins(function: &Function, dimension: &Dimension, index: &Affine) -> [Option<i128>; 2] {
    let [first, last] = Affine::ends(function, dimension);
    [first.and_then(|first| index.clone().plus(-1, &first)), last.and_then(|last| last.plus(-1, index))]
        .map(|margin| margin?.as_constant())
}
