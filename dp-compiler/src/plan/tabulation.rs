//! The schedule of a group that loops fill: first its order, then its storage, then its traversal.

use super::fills::{self, Bits, Choice, Traversal};
use super::live::{self, Live};
use super::loops::weighted::Cells;
use super::loops::{Strategies, Strategy};
use super::power::{self, Power};
use super::threads::{self, Threads};
use super::{Group, Kernel, Loop, OrderCheck, Planner, Refusal, Replay, Stencil, Window, fold, replay, verify, window};
use crate::analyse::dependence::Dependence;
use crate::diagnostics::Diagnostics;
use crate::ir::*;
use std::collections::BTreeMap;

/// The types of a memo's closures nest, and with many tables rustc would take minutes over them.
const MOST_TABLES_ON_DEMAND: usize = 8;

pub struct Tabulation {
    /// The clauses that the fill runs until a cell stops, where they differ from the written ones.
    pub normal: BTreeMap<TableId, Vec<Clause>>,
    pub nest: Loop,
    /// By read, the checks for those whose order is not proved.
    pub checks: BTreeMap<usize, OrderCheck>,
    /// Whether a failed check leads to memoisation, instead of being a fault.
    pub gives_way: bool,
    /// Whether a table that turns out too large does.
    pub tries_on_demand: bool,
    /// One for each table of the group.
    pub windows: Vec<Result<Window, Refusal>>,
    /// Set if a path goes through the group although it rolls.
    pub replay: Option<Replay>,
    pub traversal: Traversal,
    pub bits: Option<Bits>,
    /// The loops over columns that visit only the cells which may live, whatever the traversal.
    pub live: Vec<Live>,
    /// The tables of one dimension that note where they live.
    pub lines: Vec<TableId>,
    pub strategies: Strategies,
    /// `Ok` if most rows can be skipped.
    pub power: Result<Power, Refusal>,
    /// What is vectorised.
    pub vectorised: Result<&'static str, Refusal>,
    /// Why no row is filled from slices, if none is.
    #[cfg_attr(not(feature = "study"), expect(dead_code))]
    pub unsliced: Refusal,
    /// Whether the instruction set is chosen once for the whole fill, so that its kernels need no call of their own.
    pub is_wide: bool,
    /// `Ok` if threads are asked for, and can share the rules, the sentinels and the readers that those use.
    pub threads: Result<Threads, Refusal>,
}

impl Tabulation {
    /// Whether a memo may take over from the loops.
    pub fn may_memoise(&self) -> bool {
        self.gives_way || self.tries_on_demand
    }

    /// The stencil and the kernel that the wavefront runs.
    pub fn wavefront(&self) -> Option<(&Stencil, &Kernel)> {
        let stencil = self.traversal.sliced().filter(|stencil| !stencil.is_bounded)?;
        Some((stencil, stencil.vector.as_ref().ok()?))
    }
}

/// A group whose order and storage are settled.
#[derive(Clone, Copy)]
pub struct Filling<'a> {
    pub function: &'a Function,
    pub written: &'a Function,
    pub earlier: &'a [Group],
    pub tables: &'a [TableId],
    /// Those among its own tables.
    pub reads: &'a [&'a Dependence<'a>],
    pub nest: &'a Loop,
    pub checks: &'a BTreeMap<usize, OrderCheck>,
    pub windows: &'a [Result<Window, Refusal>],
    pub is_replayed: bool,
    /// The tables of each loop that visits only the cells which may live.
    pub live_loops: &'a [Vec<TableId>],
}

impl Filling<'_> {
    pub fn is_bounded(self) -> bool {
        self.tables.iter().any(|&table| self.function[table].bound.is_some())
    }

    /// The window of a table of the group.
    pub fn window(self, table: TableId) -> Option<Window> {
        self.windows[self.tables.iter().position(|&member| member == table)?].as_ref().ok().copied()
    }

    /// Whether a table of the group keeps a ring across `dimension`.
    pub fn rolls(self, table: TableId, dimension: usize) -> bool {
        self.window(table).is_some_and(|window| window.dimension == dimension)
    }
}

impl Planner<'_, '_> {
    pub(super) fn tabulate(
        self,
        tables: &[TableId],
        nest: Loop,
        earlier: &[Group],
        diagnostics: &mut Diagnostics,
    ) -> Tabulation {
        let (function, reads) = (self.function, &self.within(tables));
        let verify::Verdict { mut checks, gives_way, contradiction } = verify::order(&nest, reads);
        if let Some(contradiction) = contradiction {
            contradiction.report(function, self.scheduler(None).nest(tables, reads.clone()).ok().as_ref(), diagnostics);
        }

        let is_retraced = replay::is_retraced(self.ways, tables);
        let may_take_notes = &fold::suits_fill(function, gives_way);
        let live = live::loops(function, &nest);
        let window = |&table: &TableId| {
            let is_live = live.iter().any(|tables| tables.contains(&table));
            match window::find(function, tables, table, &nest, reads, may_take_notes, is_live)? {
                window if !is_retraced || live.is_empty() => Ok(window),
                window if is_live => Ok(Window { is_saved: true, column: None, ..window }),
                _ => Err("a path goes through a bounded table that is filled with it".into()),
            }
        };
        let mut windows: Vec<_> = tables.iter().map(window).collect();
        let column = windows.iter().flatten().find_map(|window| window.column);
        for window in &mut windows {
            if window.as_ref().is_ok_and(|window| window.column.is_some() && window.column != column) {
                *window = Err("another column is kept of a table that is filled with it".into());
            }
        }
        let locates = windows.iter().flatten().any(|window| window.locates);
        windows.iter_mut().flatten().for_each(|window| window.locates = locates);
        let replay =
            (is_retraced && live.is_empty()).then(|| replay::find(function, self.ways, tables, &windows, gives_way));
        let replay = replay.and_then(|replay| replay.map_err(|refusal| windows.fill(Err(refusal))).ok());

        let filling = Filling {
            function,
            written: self.written,
            earlier,
            tables,
            reads,
            nest: &nest,
            checks: &checks,
            windows: &windows,
            is_replayed: replay.is_some(),
            live_loops: &live,
        };
        let Choice { mut traversal, bits, live, mut strategies, vectorised, unsliced } = fills::choose(filling);
        strategies.offer_to_paths(function, self.written);
        let (lines, power) = (live::lines(filling), power::find(filling, &traversal, &strategies));
        let threads = threads::find(filling, &traversal, &strategies);
        let has_threads = threads.as_ref().is_ok_and(|threads| !threads.independent.is_empty());
        if let Traversal::Stencil(stencil) = &mut traversal {
            stencil.narrow_rows.take_if(|_| has_threads || strategies.share());
        }
        let (is_wide, tries_on_demand) =
            (!has_threads && is_wide(&traversal, &strategies), tries_on_demand(filling, &traversal, threads.is_ok()));

        let differs = |&&table: &&TableId| !Clause::are_alike(&self.written[table].clauses, &function[table].clauses);
        let normal: BTreeMap<_, _> =
            tables.iter().filter(differs).map(|&table| (table, function[table].clauses.clone())).collect();
        // A check depends only on the two tables, so it serves the written rule's reads too.
        for read in reads.iter().filter(|read| normal.contains_key(&read.reader)) {
            let Some(check) = checks.get(&read.read.id).cloned() else { continue };
            let written = self.written[read.reader].nodes().flat_map(Node::descendants).filter_map(Node::read);
            checks.extend(written.filter(|other| other.table == read.target()).map(|other| (other.id, check.clone())));
        }
        Tabulation {
            normal,
            nest,
            checks,
            gives_way,
            tries_on_demand,
            windows,
            replay,
            traversal,
            bits,
            live,
            lines,
            strategies,
            power,
            vectorised,
            unsliced,
            is_wide,
            threads,
        }
    }
}

fn is_wide(traversal: &Traversal, strategies: &Strategies) -> bool {
    let has_kernel = |(_, strategy): (_, &Strategy)| match strategy {
        Strategy::Weighted(weighted) => matches!(weighted.cells, Cells::InRow { .. }),
        Strategy::Partitioned(reduction) => reduction.wraps,
        Strategy::Separated(_) | Strategy::Splits(_) => false,
    };
    // A stencil, like threads, runs the rules from outside the fill's own loops.
    (traversal.rows().any(|rows| rows.is_closed && rows.vector.is_ok()) || strategies.iter().any(has_kernel))
        && traversal.sliced().is_none()
        && !strategies.share()
}

/// A group that rolls under reads at constant offsets would only need more as a memo, and threads could not share its reader.
fn tries_on_demand(
    Filling { function, tables, windows, .. }: Filling,
    traversal: &Traversal,
    has_threads: bool,
) -> bool {
    let is_regular = windows.iter().all(|window| window.as_ref().is_ok_and(|window| window.column.is_none()))
        && traversal.stencil().is_some_and(|stencil| stencil.all_constant);
    let is_storeless = traversal.carried().is_some_and(|carried| !carried.is_stored());
    let others = function.table_ids().filter(|table| !tables.contains(table)).flat_map(|table| function[table].nodes());
    let is_shared = has_threads
        && others.flat_map(Node::descendants).filter_map(Node::read).any(|read| tables.contains(&read.table));
    let is_declared = function.systems[function[tables[0]].system].fill.is_some();
    function.tables.len() <= MOST_TABLES_ON_DEMAND && !(is_declared || is_storeless || is_shared || is_regular)
}
