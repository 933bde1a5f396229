//! Which reads flow into a value, and so which tables a question about its way passes through.

use super::components::reachable;
use super::solutions::Solutions;
use crate::diagnostics::Diagnostics;
use crate::ir::*;
use std::collections::{BTreeMap, BTreeSet};

/// The tables whose rules must be able to leave a trail.
#[derive(Clone, Default)]
pub struct Ways {
    /// By the first question that needs that trail.
    retraced: BTreeSet<(Way, TableId)>,
    /// From a reader to each table whose values flow into it.
    edges: BTreeSet<(TableId, TableId)>,
    /// The trails that never branch, with the most dimensions of a table on them.
    pub chains: BTreeMap<Way, usize>,
    pub solutions: Solutions,
}

impl Ways {
    pub fn passes(&self, way: Way, table: TableId) -> bool {
        self.retraced.contains(&(way.trail(), table))
    }

    /// The trails that a table's rules must be able to leave.
    pub fn trails(&self, table: TableId) -> impl Iterator<Item = Way> {
        self.retraced.iter().filter(move |&&(_, passed)| passed == table).map(|&(way, _)| way)
    }

    pub fn is_retraced(&self, table: TableId) -> bool {
        self.trails(table).next().is_some()
    }

    /// The tables that a way from `start` may pass through.
    pub fn from(&self, way: Way, start: TableId) -> Vec<TableId> {
        if way.is_exhaustive() {
            return self.solutions.tables(start);
        }
        reachable(start, &self.edges).into_iter().filter(|&table| self.passes(way, table)).collect()
    }
}

pub fn ways(function: &Function, diagnostics: &mut Diagnostics) -> Ways {
    let mut ways = Ways::default();
    let asked = function.nodes().flat_map(Node::descendants).filter_map(|node| match node.kind {
        Kind::Query { table, query: Query::Way(way), .. } => Some((node.location, table, Some(way))),
        Kind::Query { table, query: Query::Choices, .. } => Some((node.location, table, None)),
        _ => None,
    });
    let asked: Vec<_> = asked.collect();
    if asked.is_empty() {
        return ways;
    }
    let flows = |table: TableId| function[table].clauses.iter().flat_map(|clause| flowing(&clause.value));
    for reader in function.table_ids() {
        ways.edges.extend(flows(reader).filter_map(Node::read).map(|read| (reader, read.table)));
    }
    if asked.iter().any(|&(.., way)| way >= Some(Way::Solution)) {
        ways.solutions = Solutions::of(function);
    }
    let picks = |table: TableId| flows(table).any(|node| matches!(node.kind, Kind::Pick { .. }));
    for (location, start, way) in asked {
        let wanted = |table: TableId| if way == Some(Way::Path) { table == start } else { picks(table) };
        let leads_to_wanted = |&table: &TableId| reachable(table, &ways.edges).into_iter().any(wanted);
        let passed: Vec<TableId> = match way {
            None if picks(start) => vec![start],
            Some(way) if way.is_exhaustive() => ways.solutions.tables(start),
            _ => reachable(start, &ways.edges).into_iter().filter(leads_to_wanted).collect(),
        };
        let way = way.unwrap_or(Way::Picks);
        if way != Way::CountBest && !passed.iter().any(|&table| wanted(table)) {
            let problem = format!("no `pick` flows into `{}`, so it has no labels to give", function[start].name);
            diagnostics.report(location, problem, "label the candidates with `pick(label, value)`, or ask for `path`");
        } else if way >= Way::Solution {
            ways.solutions.check(function, way, start, location, diagnostics);
        }
        ways.retraced.extend(passed.into_iter().map(|table| (way.trail(), table)));
    }
    let followed = ways.retraced.iter().filter(|(way, _)| !way.is_exhaustive()).map(|&(_, table)| table);
    for clause in followed.collect::<BTreeSet<_>>().into_iter().flat_map(|table| &function[table].clauses) {
        flowing(&clause.value).into_iter().for_each(|node| check_clamp(function, clause, node, diagnostics));
    }
    ways.chains = super::chain::find(function, &|way, table| ways.passes(way, table));
    ways
}

/// The node, and everything under it that is neither a condition, a subscript nor a label.
pub fn flowing(node: &Node) -> Vec<&Node> {
    let children = match &node.kind {
        Kind::Read(_) | Kind::Query { .. } | Kind::Host(Host { form: Form::Closure, .. }) => Vec::new(),
        Kind::Host(Host { form: Form::Index, holes, .. }) => holes.iter().take(1).collect(),
        Kind::If { condition, .. } => bound_by(condition).into_iter().chain(node.operands()).collect(),
        Kind::Host(host) if host.only_observes() => Vec::new(),
        Kind::Host(host) if host.is_while() => bound_by(&host.holes[0]).into_iter().chain(&host.holes[1..]).collect(),
        Kind::Match { scrutinee, arms } => {
            let in_guards = arms.iter().flat_map(|arm| &arm.guard).flat_map(bound_by);
            [&**scrutinee].into_iter().chain(in_guards).chain(node.operands()).collect()
        }
        Kind::For { items, .. } if !items.counts_rounds() => node.children(),
        Kind::For { .. } | Kind::Pick { .. } | Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }) => {
            node.operands()
        }
        _ => node.children(),
    };
    [node].into_iter().chain(children.into_iter().flat_map(flowing)).collect()
}

/// The `let` tests of a condition, whose values flow on through the names that they bind.
pub fn bound_by(condition: &Node) -> Vec<&Node> {
    match condition.form() {
        Some(Form::Let(_)) => vec![condition],
        Some(Form::And) => condition.children().into_iter().flat_map(bound_by).collect(),
        _ => Vec::new(),
    }
}

fn check_clamp(function: &Function, clause: &Clause, node: &Node, diagnostics: &mut Diagnostics) {
    if let Kind::Reduce(reduce) = &node.kind
        && is_meant_as_clamp(function, clause, reduce)
    {
        let is_max = reduce.reducer.side() == Some(Extreme::Greatest);
        let (reducer, clamp) = if is_max { ("max", "at_least") } else { ("min", "at_most") };
        diagnostics.report(
            node.location,
            format!("a path would end wherever the constant candidate of this `{reducer}` wins"),
            format!("write `{clamp}(bound, value)` to go on through it, or make the constant a `pick` if the path should end"),
        );
    }
}

/// `max(c, ..min(reads)..)` ends a path wherever `c` wins, though it is almost always meant as a clamp.
pub fn is_meant_as_clamp(function: &Function, clause: &Clause, Reduce { reducer, candidates, .. }: &Reduce) -> bool {
    let Some(side) = &reducer.side() else { return false };
    let [Node { kind: Kind::Offer(first), .. }, Node { kind: Kind::Offer(second), .. }] = &candidates[..] else {
        return false;
    };
    let reads =
        |node: &Node| through_variables(function, clause, node).iter().any(|part| matches!(part.kind, Kind::Read(_)));
    let is_bound = |node: &Node| !reads(node) && !matches!(node.kind, Kind::Pick { .. });
    let holds_opposite = |node: &Node| {
        through_variables(function, clause, node).into_iter().any(|part| {
            matches!(part.kind, Kind::Reduce(Reduce { reducer, .. }) if reducer.side().is_some_and(|inner| inner != *side))
                && reads(part)
        })
    };
    (is_bound(first) && holds_opposite(second)) || (is_bound(second) && holds_opposite(first))
}

/// What flows into `node`, with what flows into the variables that it uses.
fn through_variables<'f>(function: &Function, clause: &'f Clause, node: &'f Node) -> Vec<&'f Node> {
    let mut parts = flowing(node);
    let blocks = clause.value.descendants().filter_map(|node| match &node.kind {
        Kind::Block { statements, .. } => Some(statements),
        _ => None,
    });
    for statement in blocks.flatten().collect::<Vec<_>>().into_iter().rev() {
        if let Statement::Let { pattern, value: Some(value), .. } = statement {
            let uses = |part: &&Node| matches!(part.kind, Kind::Variable(name, _) if function[name].carries && pattern.bindings.contains(&name));
            if parts.iter().any(uses) {
                parts.extend(flowing(value));
            }
        }
    }
    parts
}
