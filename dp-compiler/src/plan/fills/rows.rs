//! An innermost loop along the last dimension, all of whose reads of the group walk along rows, at any offset.

use crate::ir::*;
use crate::plan::Filling;
use crate::plan::order::{Loop, Standing, Step};
use crate::plan::partition::Wrapping;
use crate::plan::partition::{Partition, Setup};
use crate::plan::partition::{Partitioner, branch};
use crate::plan::{OrderCheck, Refusal};
use std::collections::BTreeMap;

pub struct Rows {
    pub direction: Direction,
    pub partition: Partition,
    /// Each table with its prologue and its kernel, in the order in which a cell's tables are filled.
    pub tables: Vec<(TableId, Vec<Setup>, Vec<Clause>)>,
    /// By walk, how many steps back in the segment it reads, if that is 0 or 1.
    pub recent: BTreeMap<usize, usize>,
    /// The walks at an offset from the data, for which the sentinel is one value along a row.
    pub padded: Vec<usize>,
    /// Whether no cell of a segment can read another.
    pub is_independent: bool,
    /// Whether the kernel loads none of the user's data, which its stores could seem to change.
    pub is_closed: bool,
    /// Whether integers compute without a branch, and are judged afterwards.
    pub wraps: bool,
    /// Whether nothing known keeps the kernel from using vector instructions.
    pub vector: Result<(), Refusal>,
}

/// The plan for each innermost loop.
pub fn find_all(filling: Filling) -> Vec<Result<Rows, Refusal>> {
    let leads_its_loop = |&table: &TableId| {
        let loops: Vec<&Loop> = filling.nest.around(table).into_iter().map(|(around, _)| around).collect();
        matches!(loops.last()?.body[0], Step::Cell(first) if first == table).then(|| find(filling, &loops))
    };
    filling.tables.iter().filter_map(leads_its_loop).collect()
}

fn find(filling: Filling, loops: &[&Loop]) -> Result<Rows, Refusal> {
    let (function, last, inner) = (filling.function, loops.len() - 1, loops[loops.len() - 1]);
    let tables: Vec<TableId> = inner.axes.iter().map(|&(table, _)| table).collect();
    let cells: Vec<TableId> =
        inner.body.iter().filter_map(|step| if let Step::Cell(table) = step { Some(*table) } else { None }).collect();
    let runs_along_row = |&table: &TableId| {
        loops.iter().all(|around| around.dimension(table) == around.dimension(tables[0]))
            && inner.dimension(table) == Some(last)
            && function[table].dimensions[last].range().is_some()
            && !filling.rolls(table, last)
    };
    if cells.len() != tables.len() || !tables.iter().all(runs_along_row) {
        return Err("its innermost loop does not run along a row in memory".into());
    }
    let clauses = || tables.iter().flat_map(|&table| &function[table].clauses);
    if !clauses().flat_map(Clause::nodes).all(|node| function.is_transparent(node)) {
        return Err("its rule has a closure, a macro, a jump or a mutable variable".into());
    }
    let in_own_row = filling.reads.iter().filter(|read| {
        tables.contains(&read.target()) && !loops[..last].iter().any(|outer| outer.standing(read) == Standing::Carried)
    });
    let unsettled: Vec<usize> = in_own_row.map(|read| read.read.id).collect();
    let may_walk = |read: &Read, motion: Option<(usize, i128)>| {
        let is_ours = filling.tables.contains(&read.table);
        let (Some((dimension, slope)), true) = (motion, is_ours) else { return is_ours };
        // The order of a read is checked at the start of the segment only, so it must keep its distance in every loop.
        let keeps_order = |check: &OrderCheck| {
            slope == 1 && check.loops.iter().all(|&(reader, target, _)| (reader == last) == (target == dimension))
        };
        dimension + 1 == read.subscripts.len() && filling.checks.get(&read.id).is_none_or(keeps_order)
    };
    let mut partitioner = Partitioner {
        filling,
        partition: Partition::default(),
        table: tables[0],
        step: if inner.direction == Direction::Up { 1 } else { -1 },
        slopes: tables.iter().map(|&table| (function[table].dimensions[last].binding, 1)).collect(),
        may_walk: &may_walk,
        unsettled: unsettled.clone(),
        used: Vec::new(),
        counter: None,
    };
    let mut partitioned = Vec::new();
    for &table in &cells {
        let (mut prologue, mut kernel) = (Vec::new(), Vec::new());
        partitioner.table = table;
        partitioner.clauses(&function[table].clauses, &mut prologue, &mut kernel, false)?;
        partitioned.push((table, prologue, kernel));
    }
    let (recent, padded) = Default::default();
    let (direction, partition) = (inner.direction, partitioner.partition);
    let mut rows = Rows {
        direction,
        partition,
        tables: partitioned,
        recent,
        padded,
        is_independent: unsettled.is_empty(),
        is_closed: false,
        wraps: false,
        vector: Ok(()),
    };
    if let Some(read) = rows
        .nodes()
        .flat_map(Node::descendants)
        .filter_map(Node::read)
        .find(|read| filling.tables.contains(&read.table))
    {
        return Err(format!("`{}` does not walk along a row as the loop does", read.text));
    }
    if rows.partition.walks.iter().all(|walk| walk.motion.is_none())
        || rows.tables.iter().any(|table| table.2.is_empty())
    {
        return Err("it reads no row of its own".into());
    }
    let is_open = |node: &Node| match node.kind {
        Kind::Variable(binding, _) => function[binding].role == Role::Outer,
        Kind::Read(_) => true,
        _ => matches!(node.form(), Some(Form::Index | Form::Field | Form::Method(_) | Form::Call)),
    };
    let is_closed = !rows.nodes().flat_map(Node::descendants).any(is_open);
    rows.is_closed = is_closed;
    rows.classify_walks(filling, loops);
    rows.choose_arithmetic(function, &cells, &unsettled);
    Ok(rows)
}

impl Rows {
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.tables.iter().flat_map(|(_, _, clauses)| clauses).flat_map(Clause::nodes)
    }

    /// The `min` and `max` of floats whose results only flow into cells that the segment does not read. They may note a NaN
    /// and go on.
    pub fn noting_extremes(&self, function: &Function) -> Vec<&Node> {
        let floats = self.tables.iter().filter(|table| self.is_independent && function[table.0].may_hold_floats());
        let parts = floats.flat_map(|table| &table.2).flat_map(|clause| clause.value.value_positions());
        let is_extreme = |part: &&Node| {
            matches!(part.kind, Kind::Reduce(Reduce { reducer: Reducer::Extreme(_), arithmetic: Arithmetic::Table(table), .. })
                if function[table].may_hold_floats())
        };
        parts.filter(is_extreme).collect()
    }

    fn classify_walks(&mut self, filling: Filling, loops: &[&Loop]) {
        for (number, walk) in self.partition.walks.iter().enumerate().filter(|(_, walk)| walk.motion.is_some()) {
            let Some(read) = filling.reads.iter().find(|read| read.read.id == walk.read.id) else { continue };
            let leads: Vec<Option<i128>> =
                loops.iter().map(|around| around.offset(read).written.lead(around.direction).exactly()).collect();
            match &leads[..] {
                _ if walk.counter.is_some() => {}
                [outer @ .., Some(back @ (0 | 1))] if outer.iter().all(|&lead| lead == Some(0)) => {
                    self.recent.insert(number, usize::from(*back == 1));
                }
                [.., None] if has_level_sentinel(&filling.function[walk.read.table]) => self.padded.push(number),
                _ => {}
            }
        }
    }

    fn choose_arithmetic(&mut self, function: &Function, tables: &[TableId], unsettled: &[usize]) {
        let is_fresh = |node: &Node| {
            Partition::walk_of(node).is_some_and(|at| unsettled.contains(&self.partition.walks[at].read.id))
        };
        let mut wrapping = Wrapping { tables, is_fresh: &is_fresh, tainted: Vec::new() };
        let is_harmless = self.tables.iter().all(|(_, _, clauses)| {
            let mut steered = false;
            clauses.iter().all(|clause| {
                let guard = clause.guard.iter().all(|guard| wrapping.is_harmless(guard, steered));
                steered |= clause.guard.iter().any(|guard| wrapping.taints(guard));
                guard && wrapping.is_harmless(&clause.value, steered)
            })
        });
        let may_overflow = |&table: &TableId| {
            function[table].modulus.is_none()
                && matches!(function[table].class, CellClass::Integer { .. } | CellClass::Unknown)
        };
        let is_serial = self.recent.values().any(|&back| back == 1);
        self.wraps = !is_serial && is_harmless && tables.iter().all(may_overflow);
        let is_other = |&table: &TableId| function[table].class == CellClass::Other && !function[table].holds_truths();
        let refusal = if is_serial {
            Some("each cell waits for the one before it")
        } else if tables.iter().any(is_other) {
            Some("its cells are not numbers")
        } else if !self.wraps && tables.iter().any(may_overflow) {
            Some("a value that it computes goes through plain Rust, so each operator must be checked at once")
        } else {
            let noting = self.noting_extremes(function);
            let mut parts = self.nodes().flat_map(Node::descendants);
            parts.find_map(|part| {
                stays_scalar(function, part).filter(|_| !noting.iter().any(|&it| std::ptr::eq(it, part)))
            })
        };
        self.vector = refusal.map_or(Ok(()), |refusal| Err(refusal.into()));
    }
}

/// Why an operation keeps a kernel from vector instructions.
fn stays_scalar(function: &Function, node: &Node) -> Option<&'static str> {
    match &node.kind {
        Kind::Binary { operator, arithmetic: Arithmetic::Table(table), .. } => match operator {
            Operator::Multiply if function[*table].modulus.is_some() => Some("it multiplies residues"),
            Operator::Divide if function[*table].class == CellClass::Float => None,
            Operator::Divide | Operator::Remainder => Some("it divides, which integer lanes cannot"),
            _ => None,
        },
        Kind::Clamp { .. } | Kind::Reduce(Reduce { reducer: Reducer::Extreme(_), .. }) => {
            let is_float = node.origin.is_some_and(|table| function[table].class == CellClass::Float);
            is_float.then_some("each float that it compares is tested for NaN")
        }
        _ => None,
    }
}

/// Whether the reads beyond either end of a row all give one value, which it is harmless to compute.
fn has_level_sentinel(table: &Table) -> bool {
    let last = table.dimensions.len() - 1;
    let is_level = |clause: &Clause| {
        let mut nodes = clause.nodes().flat_map(Node::descendants);
        clause.head.get(last).is_none_or(Option::is_none)
            && !clause.mentions(table.dimensions[last].binding)
            && nodes.all(|node| {
                !matches!(node.kind, Kind::Read(_)) && matches!(node.form(), None | Some(Form::Literal | Form::Path))
            })
    };
    !table.sentinels.is_empty() && table.sentinels.iter().all(is_level)
}

impl Partitioner<'_> {
    /// Partitions clauses that are tried in order. One whose head singles out an index is left to the ordinary code.
    fn clauses(
        &mut self,
        clauses: &[Clause],
        prologue: &mut Vec<Setup>,
        kernel: &mut Vec<Clause>,
        speculative: bool,
    ) -> Result<(), Refusal> {
        let Some((clause, rest)) = clauses.split_first() else { return Ok(()) };
        let (table, mut clause) = (&self.filling.function[self.table], clause.clone());
        let is_edge =
            table.dimensions.iter().zip(&clause.head).any(|(index, head)| head.is_some() && index.range().is_some());
        if !is_edge && clause.head.iter().any(Option::is_some) && clause.guard.iter().any(Node::binds) {
            return Err("a rule has both a head to test and a guard that binds".into());
        }
        let heads =
            table.dimensions.iter().zip(&mut clause.head).filter_map(|(index, head)| Some(equals(index, head.take()?)));
        let mut condition = heads.chain(clause.guard.take().filter(|_| !is_edge)).reduce(Node::and);
        let known =
            condition.as_mut().map_or((Vec::new(), true), |condition| self.condition(condition, prologue, speculative));
        let (mut then, mut otherwise) = (Vec::new(), Vec::new());
        if is_edge {
            known.1.then_some(()).ok_or("a head cannot be tested ahead of the cell")?;
            branch(prologue, known, vec![Setup::Decline], otherwise);
            return self.clauses(rest, prologue, kernel, speculative);
        } else if condition.is_none() {
            self.visit(&mut clause.value, prologue, speculative);
            kernel.push(clause);
            return Ok(());
        }
        self.visit(&mut clause.value, &mut then, speculative || !known.1);
        kernel.push(Clause { guard: condition, ..clause });
        self.clauses(rest, &mut otherwise, kernel, speculative || !known.1)?;
        branch(prologue, known, then, otherwise);
        Ok(())
    }
}

/// A head's subscript as a condition.
fn equals(index: &Dimension, value: Node) -> Node {
    let name = Node::new(Kind::Variable(index.binding, index.name.clone()), value.location);
    match index.range() {
        Some(_) => name.admitted(Arithmetic::Index).compared(Relation::Equal, value, Comparison::Exact),
        None => name.compared(Relation::Equal, value, Comparison::Rust),
    }
}
