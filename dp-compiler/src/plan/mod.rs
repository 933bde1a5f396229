//! How each table is computed and stored, with the reason for each refusal. Nothing here changes a result.

pub mod band;
pub mod batch;
mod cyclic;
mod fills;
mod fold;
pub mod live;
mod loops;
mod moving;
mod order;
mod partition;
pub mod permute;
mod power;
mod projection;
mod replay;
mod require;
mod sweep;
mod tabulation;
mod threads;
mod verify;
mod window;

pub use cyclic::Settling;
pub use fills::carried::Carried;
pub use fills::kernel::{Instruction, Kernel, SequenceWindow, Stream, Usage, Varies, Windows};
pub use fills::stencil::{Neighbour, Stencil};
pub use fills::{Bits, Traversal, Unrolling, rows::Rows};
pub use fills::{bit_rows, differences};
pub use loops::reduction::Reduction;
pub use loops::splits::{Shape, Splits};
pub use loops::weighted::{Cells, Weighted};
pub use loops::{Strategy, columns::ColumnScan, separated, sieve, summed::Summed};
pub use order::{Loop, Step};
pub use partition::{Partition, Setup};
pub use power::Power;
pub use replay::Replay;
pub use require::meets_requirements;
pub use tabulation::Tabulation;
pub use verify::OrderCheck;
pub use window::Window;

use crate::analyse::Analysis;
use crate::analyse::components::components;
use crate::analyse::dependence::Dependence;
use crate::analyse::edges::{self, Edges};
use crate::analyse::flow::Ways;
use crate::diagnostics::Diagnostics;
use crate::ir::{Clause, FillOrder, Function, System, TableId};
use order::Scheduler;
use std::collections::BTreeMap;
use tabulation::Filling;

/// Why an optimisation does not apply.
pub type Refusal = String;

pub struct Plan {
    /// Each after the groups that it reads.
    pub groups: Vec<Group>,
    pub ways: Ways,
    pub column_scans: Vec<ColumnScan>,
    /// The tables whose range of columns is narrower than they declare.
    pub bands: BTreeMap<TableId, band::Band>,
    /// The table whose `table()` takes the cells out of its store.
    pub moved: Option<TableId>,
}

/// Tables that are computed together.
pub struct Group {
    pub tables: Vec<TableId>,
    pub schedule: Schedule,
}

pub enum Schedule {
    /// Why it is not tabulated, and whether its needed cells may be computed in the order of storage.
    Memoised(Refusal, Result<(), &'static str>),
    Tabulated(Box<Tabulation>),
    Cyclic(Settling),
}

impl Plan {
    /// The clauses that a table's fast fills run.
    pub fn clauses<'a>(&'a self, function: &'a Function, table: TableId) -> &'a [Clause] {
        let normal = self.groups.iter().find_map(|group| group.tabulation()?.normal.get(&table));
        normal.unwrap_or(&function[table].clauses)
    }

    /// The scan that lets a table roll if it turns out narrow, and the rows that it then keeps.
    pub fn rolling_scan(&self, table: TableId) -> Option<(&ColumnScan, usize)> {
        let scan = self.column_scans.iter().find(|scan| scan.table == table)?;
        Some((scan, scan.ring?))
    }

    pub fn group_of(&self, table: TableId) -> Option<&Group> {
        self.groups.iter().find(|group| group.tables.contains(&table))
    }
}

impl Group {
    /// Set if it is memoised, and first tried in Kahn's order.
    pub fn edges<'f>(&self, function: &'f Function) -> Option<Edges<'f>> {
        matches!(self.schedule, Schedule::Memoised(..)).then(|| edges::find(function, &self.tables))?
    }

    pub fn tabulation(&self) -> Option<&Tabulation> {
        if let Schedule::Tabulated(tabulation) = &self.schedule { Some(tabulation) } else { None }
    }

    pub fn window(&self, table: TableId) -> Option<Window> {
        self.tabulation()?.windows[self.position(table)?].as_ref().ok().copied()
    }

    /// Whether a table's least cell, and its greatest, are taken during the fill.
    pub fn folds(&self, table: TableId) -> [bool; 2] {
        self.window(table).map_or([false; 2], |window| window.folds)
    }

    /// For each extreme that is taken during the fill, whether it is the least.
    pub fn folded_sides(&self, table: TableId) -> impl Iterator<Item = bool> {
        [true, false].into_iter().zip(self.folds(table)).filter_map(|(least, folds)| folds.then_some(least))
    }

    /// Whether the table is one of these, and the plan leaves all of its cells in its store.
    pub fn stores_whole(&self, table: TableId) -> bool {
        let (Schedule::Tabulated(fill), Some(position)) = (&self.schedule, self.position(table)) else { return false };
        fill.windows[position].is_err() && !fill.gives_way && fill.replay.is_none()
    }

    pub fn position(&self, table: TableId) -> Option<usize> {
        self.tables.iter().position(|&member| member == table)
    }
}

/// `function` is `written` or its normal form, and `analysis` is of `function`.
pub fn function(written: &Function, function: &Function, analysis: Analysis, diagnostics: &mut Diagnostics) -> Plan {
    let planner = Planner { written, function, dependences: &analysis.dependences, ways: &analysis.ways };
    let mut groups = Vec::new();
    function.systems.iter().for_each(|system| planner.system(system, &mut groups, diagnostics));
    let (column_scans, moved) = (loops::columns::find(function, &groups), moving::find(function, &groups));
    Plan { column_scans, moved, groups, ways: analysis.ways, bands: BTreeMap::new() }
}

#[derive(Clone, Copy)]
struct Planner<'a, 'f> {
    written: &'a Function,
    function: &'f Function,
    dependences: &'a [Dependence<'f>],
    ways: &'a Ways,
}

impl<'a, 'f> Planner<'a, 'f> {
    fn within(self, tables: &[TableId]) -> Vec<&'a Dependence<'f>> {
        self.dependences
            .iter()
            .filter(|read| tables.contains(&read.reader) && tables.contains(&read.target()))
            .collect()
    }

    /// Adds the groups of a system to those `planned` so far.
    fn system(self, system: &System, planned: &mut Vec<Group>, diagnostics: &mut Diagnostics) {
        if system.tables.iter().any(|&table| self.function[table].start.is_some()) {
            let schedule = Schedule::Cyclic(cyclic::plan(self.function, system, diagnostics));
            return planned.push(Group { tables: system.tables.clone(), schedule });
        }
        let fill = system.fill.as_ref().map(|fill| &fill.order);
        let edges = self.within(&system.tables).into_iter().map(|read| (read.reader, read.target()));
        let mut groups: Vec<Vec<TableId>> = Vec::new();
        // Tables that can share their loops do, so that one can roll although another reads it.
        for component in components(&system.tables, edges) {
            let joined = groups.last().map(|previous| [&previous[..], &component[..]].concat());
            match joined.filter(|joined| {
                self.may_tabulate(joined, fill).is_ok()
                    && self.scheduler(fill).can_fuse(joined, &component, self.within(joined))
            }) {
                Some(joined) => drop(groups.splice(groups.len() - 1.., [joined])),
                None => groups.push(component),
            }
        }
        for tables in groups {
            let reads = self.within(&tables);
            let schedule =
                match self.may_tabulate(&tables, fill).and_then(|()| self.scheduler(fill).nest(&tables, reads)) {
                    Ok(nest) => Schedule::Tabulated(Box::new(self.tabulate(&tables, nest, planned, diagnostics))),
                    Err(refusal) => Schedule::Memoised(refusal, sweep::allows(self.written, &tables)),
                };
            planned.push(Group { tables, schedule });
        }
    }

    fn scheduler(self, fill: Option<&'a FillOrder>) -> Scheduler<'a, 'f> {
        Scheduler { function: self.function, fill }
    }

    fn may_tabulate(self, tables: &[TableId], fill: Option<&FillOrder>) -> Result<(), Refusal> {
        match tables.iter().find(|&&table| self.function[table].is_hashed()) {
            Some(&hashed) => Err(format!("`{}` has a hashed key", self.function[hashed].name)),
            None if matches!(fill, Some(FillOrder::Memo)) => Err("its system says `fill memo`".into()),
            None => Ok(()),
        }
    }
}
