//! How each table is computed and stored, with the reason for each refusal. Nothing here changes a result.

mod carried;
mod columns;
mod cyclic;
mod fold;
mod kernel;
mod order;
mod pinned;
mod replay;
mod require;
mod stencil;
mod streak;
mod sweep;
mod threads;
mod verify;
mod window;

pub use carried::Carried;
pub use columns::ColumnScan;
pub use cyclic::Settling;
pub use kernel::{Instruction, Kernel, Stream, Usage, Varies, Windows};
pub use order::{Loop, Step};
pub use replay::Replay;
pub use require::meets_requirements;
pub use stencil::{Stencil, Tap};
pub use streak::{Cells, Probe, Reduction, Rows, Runs, Site, Sliding, Summed, Survey, Weighted};
pub use threads::Threads;
pub use verify::OrderCheck;
pub use window::{Window, narrow_rows};

use crate::analyse::Analysis;
use crate::analyse::components::components;
use crate::analyse::dependence::Dependence;
use crate::analyse::flow::Ways;
use crate::diagnostics::Diagnostics;
use crate::ir::{BindingId, Clause, FillOrder, Function, Node, System, TableId};
use order::Scheduler;
use std::collections::{BTreeMap, BTreeSet};
use streak::Filling;

/// Why an optimisation does not apply.
pub type Refusal = String;

pub struct Plan {
    /// Each after the groups that it reads.
    pub groups: Vec<Group>,
    pub ways: Ways,
    pub column_scans: Vec<ColumnScan>,
}

/// Tables that are computed together.
pub struct Group {
    pub tables: Vec<TableId>,
    pub schedule: Schedule,
}

pub enum Schedule {
    Memoised(Refusal),
    Tabulated(Box<Tabulation>),
    Cyclic(Settling),
}

pub struct Tabulation {
    pub nest: Loop,
    /// The clauses that the fill runs until a cell stops, where they differ from the written ones.
    pub normal: BTreeMap<TableId, Vec<Clause>>,
    /// By read, the checks for those whose order is not proved.
    pub checks: BTreeMap<usize, OrderCheck>,
    /// Whether a failed check leads to memoisation, instead of being a fault.
    pub gives_way: bool,
    /// One for each table of the group.
    pub windows: Vec<Result<Window, Refusal>>,
    /// Set if a path goes through the group although it rolls.
    pub replay: Option<Replay>,
    pub stencil: Result<Stencil, Refusal>,
    pub carried: Result<Carried, Refusal>,
    /// For each innermost loop, by its first table. Empty for a stencil.
    pub streaks: Vec<(TableId, Result<Rows, Refusal>)>,
    /// By the variable of the `for`.
    pub reductions: BTreeMap<BindingId, Reduction>,
    /// Likewise. Where the runtime declines, the `for` has its other plan, if any.
    pub weighted: BTreeMap<BindingId, Weighted>,
    /// By read, the variable of the `for` before which its row is found.
    pub pinned: BTreeMap<usize, BindingId>,
    /// Whether a few rows are filled together, column by column, so that each column is read while it is in the cache.
    pub is_banded: bool,
    /// The tables whose innermost loop, unless it fills streaks, passes over the cells of their first base.
    pub sieved: Vec<TableId>,
    /// Whether the instruction set is chosen once for the whole fill.
    pub is_wide: bool,
    /// `Ok` if threads are asked for, and can share the rules, the sentinels and the readers that those use.
    pub threads: Result<Threads, Refusal>,
}

impl Tabulation {
    /// The innermost loops that are filled in streaks.
    pub fn rows(&self) -> impl Iterator<Item = &Rows> {
        self.streaks.iter().filter_map(|(_, rows)| rows.as_ref().ok())
    }

    /// The tables that keep a transposed copy during the fill.
    pub fn mirrored(&self) -> BTreeSet<TableId> {
        self.reductions.values().flat_map(Reduction::mirrored).collect()
    }

    /// What is vectorised.
    pub fn vectorised(&self) -> Result<&'static str, Refusal> {
        let stencil = self.stencil.as_ref();
        let mut rows = self.streaks.iter().map(|(_, rows)| rows.as_ref().and_then(|rows| rows.vector.as_ref()));
        match (stencil.and_then(|stencil| stencil.vector.as_ref()), rows.find_map(Result::err)) {
            (Ok(_), _) => Ok("several cells at once, if the table is large enough"),
            (_, None) if !self.streaks.is_empty() => Ok("several cells of a row at once"),
            _ if self.reductions.values().any(|reduction| matches!(reduction.runs, Runs::Wrapping)) => {
                Ok("several rounds of a `for` at once")
            }
            _ if !self.weighted.is_empty() => {
                Ok("the rounds of a `for` at once, if they are below 64, with weights that are computed once")
            }
            _ if self.carried.is_ok() && stencil.is_err() => {
                Err("each of its few cells waits for those before it".into())
            }
            (Err(refusal), in_rows) => Err(in_rows.unwrap_or(refusal).clone()),
        }
    }

    pub fn slides(&self) -> bool {
        self.reductions.values().any(|reduction| matches!(reduction.runs, Runs::Sliding(_)))
    }
}

impl Plan {
    /// The clauses that a table's fast fills run.
    pub fn clauses<'a>(&'a self, function: &'a Function, table: TableId) -> &'a [Clause] {
        let normal = self.groups.iter().find_map(|group| match &group.schedule {
            Schedule::Tabulated(tabulation) => tabulation.normal.get(&table),
            _ => None,
        });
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
    /// Whether a table's least cell, and its greatest, are taken during the fill.
    pub fn folds(&self, table: TableId) -> [bool; 2] {
        match (&self.schedule, self.position(table)) {
            (Schedule::Tabulated(tabulation), Some(position)) => {
                tabulation.windows[position].as_ref().map_or([false; 2], |window| window.folds)
            }
            _ => [false; 2],
        }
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
    let planner = Planner { function, dependences: &analysis.dependences, ways: &analysis.ways };
    let mut groups = Vec::new();
    for mut group in function.systems.iter().flat_map(|system| planner.system(system, diagnostics)) {
        if let Schedule::Tabulated(tabulation) = &mut group.schedule {
            let reads = planner.within(&group.tables);
            planner.choose_shortcuts(&groups, &group.tables, tabulation, &reads);
            tabulation.sieved = streak::sieved(Filling { function, tables: &group.tables, tabulation, reads: &reads });
            tabulation.is_wide = streak::is_wide(function, tabulation);
            tabulation.threads = threads::find(function, &groups, &group.tables, tabulation, &reads);
            for &table in
                group.tables.iter().filter(|&&id| !Clause::are_alike(&written[id].clauses, &function[id].clauses))
            {
                tabulation.normal.insert(table, function[table].clauses.clone());
                let nodes = written[table].clauses.iter().flat_map(Clause::nodes).flat_map(Node::descendants);
                for read in nodes.filter_map(Node::read) {
                    let alike = reads.iter().filter(|other| other.reader == table && other.target() == read.table);
                    let check = alike.filter_map(|other| tabulation.checks.get(&other.read.id)).next().cloned();
                    tabulation.checks.extend(check.map(|check| (read.id, check)));
                }
            }
        }
        groups.push(group);
    }
    Plan { column_scans: columns::find(function, &groups), groups, ways: analysis.ways }
}

#[derive(Clone, Copy)]
struct Planner<'a, 'f> {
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

    fn system(self, system: &System, diagnostics: &mut Diagnostics) -> Vec<Group> {
        if system.tables.iter().any(|&table| self.function[table].start.is_some()) {
            let schedule = Schedule::Cyclic(cyclic::plan(self.function, system, diagnostics));
            return vec![Group { tables: system.tables.clone(), schedule }];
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
        groups.into_iter().map(|tables| Group { schedule: self.schedule(&tables, fill, diagnostics), tables }).collect()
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

    fn schedule(self, tables: &[TableId], fill: Option<&'a FillOrder>, diagnostics: &mut Diagnostics) -> Schedule {
        let dependences = self.within(tables);
        let nest =
            match self.may_tabulate(tables, fill).and_then(|()| self.scheduler(fill).nest(tables, dependences.clone()))
            {
                Ok(nest) => nest,
                Err(refusal) => return Schedule::Memoised(refusal),
            };
        let verdict = verify::order(&nest, &dependences);
        if let Some(contradiction) = verdict.contradiction {
            let working = self.scheduler(None).nest(tables, dependences.clone()).ok();
            contradiction.report(self.function, working.as_ref(), diagnostics);
        }
        let stencil = stencil::find(self.function, &nest, &dependences, verdict.checks.is_empty());
        let is_retraced = replay::is_retraced(self.ways, tables);
        let window = |&table: &TableId| {
            window::find(self.function, tables, table, &nest, &dependences, &|dimension| {
                fold::suits_fill(self.function, verdict.gives_way, is_retraced)?;
                fold::keeps_ties(&self.function[table], dimension, nest.direction)
            })
        };
        let windows = tables.iter().map(window).collect();
        let mut tabulation = Tabulation {
            nest,
            normal: BTreeMap::new(),
            checks: verdict.checks,
            gives_way: verdict.gives_way,
            windows,
            replay: None,
            stencil,
            carried: Err(Refusal::new()),
            streaks: Vec::new(),
            pinned: BTreeMap::new(),
            is_banded: false,
            sieved: Vec::new(),
            is_wide: false,
            reductions: BTreeMap::new(),
            weighted: BTreeMap::new(),
            threads: Err(Refusal::new()),
        };
        if is_retraced {
            match replay::find(self.function, tables, &tabulation) {
                Ok(replay) => tabulation.replay = Some(replay),
                Err(refusal) => tabulation.windows.fill(Err(refusal)),
            }
        }
        Schedule::Tabulated(Box::new(tabulation))
    }

    /// Chooses among the faster fills, some of which would go round what another keeps up.
    fn choose_shortcuts(
        self,
        earlier: &[Group],
        tables: &[TableId],
        tabulation: &mut Tabulation,
        reads: &[&Dependence],
    ) {
        let function = self.function;
        tabulation.reductions = streak::reductions(Filling { function, tables, tabulation, reads }, earlier);
        tabulation.weighted = streak::weighted(Filling { function, tables, tabulation, reads });
        tabulation.pinned = pinned::rows(Filling { function, tables, tabulation, reads });
        if tabulation.slides() {
            if tabulation.stencil.as_ref().is_ok_and(|stencil| stencil.vector.is_err()) {
                tabulation.stencil = Err(SLIDES.into());
            }
            tabulation.carried = Err(SLIDES.into());
            return;
        }
        tabulation.carried = carried::find(function, tables, tabulation, reads);
        if tabulation.carried.is_ok() {
            tabulation.reductions = BTreeMap::new();
        } else if !tabulation.mirrored().is_empty() {
            tabulation.is_banded = streak::allows_bands(Filling { function, tables, tabulation, reads });
        } else {
            let streaks = streak::rows(Filling { function, tables, tabulation, reads });
            if tabulation.stencil.as_ref().is_ok_and(|stencil| !streaks_beat(function, stencil, &streaks)) {
                return;
            } else if tabulation.stencil.is_ok() {
                tabulation.stencil = Err("no cell reads its own row".into());
            }
            tabulation.streaks = streaks;
        }
    }
}

/// Whether a stencil is better off row by row. The wavefront has narrower lanes and threads, but must transpose an input
/// that varies by cell.
fn streaks_beat(function: &Function, stencil: &Stencil, streaks: &[(TableId, Result<Rows, Refusal>)]) -> bool {
    let transposes = |kernel: &Kernel| kernel.streams.iter().any(|stream| stream.sliced.is_some());
    matches!(streaks, [(_, Ok(Rows { is_independent: true, vector: Ok(()), .. }))])
        && (stencil.vector.as_ref().ok()).is_none_or(|kernel| transposes(kernel) && function.options.parallel.is_none())
}

const SLIDES: &str = "each sliding window starts from the one before";
