//! Whether the way from a cell is a *chain*: at most one read and one pick flow into each value on it. A chain meets no cell
//! twice, since no needed cell needs itself, so its cells need no numbers and its trail fits in registers.

use crate::ir::*;
use std::collections::BTreeMap;

/// The trails that are chains, each with the most dimensions of a table on it.
pub fn find(function: &Function, passes: &dyn Fn(Way, TableId) -> bool) -> BTreeMap<Way, usize> {
    let asks_for_more = function
        .nodes()
        .flat_map(Node::descendants)
        .any(|node| matches!(node.kind, Kind::Query { query: Query::Choices | Query::Way(Way::Solution), .. }));
    let is_cyclic =
        |table: &Table| function.systems[table.system].tables.iter().any(|&other| function[other].start.is_some());
    let chain = |way: Way| {
        let mut dimensions = None;
        for id in function.table_ids().filter(|&table| passes(way, table)) {
            let (table, mut counter) = (&function[id], Counter { function, passes, way, variables: BTreeMap::new() });
            let is_single = |clause: &Clause| counter.flow(&clause.value, false).is_some() && counter.knows_all(clause);
            (!table.is_hashed() && !is_cyclic(table) && table.clauses.iter().all(is_single)).then_some(())?;
            dimensions = dimensions.max(Some(table.dimensions.len()));
        }
        Some((way, dimensions?))
    };
    // A trace shares the cells' numbers.
    let ways = [Way::Path, Way::Picks].into_iter().filter(|_| function.options.trace.is_none());
    ways.filter(|&way| way == Way::Path || !asks_for_more).filter_map(chain).collect()
}

/// Whether a read may flow into a value, and whether a pick may.
type Flow = [bool; 2];

const NOTHING: Flow = [false; 2];

struct Counter<'a> {
    function: &'a Function,
    passes: &'a dyn Fn(Way, TableId) -> bool,
    way: Way,
    variables: BTreeMap<BindingId, Flow>,
}

impl Counter<'_> {
    /// Whether each variable that a read may flow into is bound by a `let`. Nothing may flow into a mutable one.
    fn knows_all(&self, clause: &Clause) -> bool {
        let mut bound = clause.nodes().flat_map(Node::descendants).flat_map(Node::bindings);
        bound.all(|binding| !self.function[binding].carries || self.variables.contains_key(&binding))
    }

    /// `None` if there may be two reads or two picks. `is_choice` tells whether only one candidate of the nearest reducer counts.
    fn flow(&mut self, node: &Node, is_choice: bool) -> Option<Flow> {
        let function = self.function;
        let mut of_parts = |parts: Vec<&Node>, is_choice: bool, are_alternatives: bool| {
            parts.into_iter().try_fold(NOTHING, |all, part| joined(all, self.flow(part, is_choice)?, are_alternatives))
        };
        match &node.kind {
            Kind::Read(read) => Some([(self.passes)(self.way, read.table), false]),
            Kind::Variable(binding, _) if function[*binding].carries => self.variables.get(binding).copied(),
            Kind::Pick { value, .. } => joined([false, self.way.has_labels()], self.flow(value, false)?, false),
            Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }) => of_parts(node.operands(), false, true),
            Kind::Reduce(Reduce { reducer, arithmetic, .. }) => {
                let chooses = *reducer == Reducer::Any || (reducer.side().is_some() && *arithmetic != Arithmetic::Rust);
                of_parts(node.children(), chooses, chooses)
            }
            Kind::Candidates(_) => of_parts(node.children(), is_choice, is_choice),
            Kind::If { .. } | Kind::Match { .. } => of_parts(node.operands(), is_choice, true),
            Kind::For { body, .. } => self.flow(body, is_choice).filter(|&flow| is_choice || flow == NOTHING),
            Kind::Block { statements, tail } => {
                for statement in statements {
                    // The link is set aside while a variable gets its value, and a jump would lose it.
                    if let Statement::Let { pattern, value: Some(value), .. } = statement {
                        let carries = pattern.bindings.iter().any(|&variable| function[variable].carries);
                        (!carries || value.jumps_out().is_empty()).then_some(())?;
                    }
                    match statement.definition() {
                        Some((variable, value)) if !self.function[variable].mutable => {
                            let flow = self.flow(value, false)?;
                            self.variables.insert(variable, flow);
                        }
                        _ => {
                            let mut parts = statement.nodes().into_iter();
                            parts.all(|part| self.flow(part, false) == Some(NOTHING)).then_some(())?;
                            if let Statement::Let { pattern, .. } = statement {
                                self.variables.extend(pattern.bindings.iter().map(|&variable| (variable, NOTHING)));
                            }
                        }
                    }
                }
                tail.as_ref().map_or(Some(NOTHING), |tail| self.flow(tail, is_choice))
            }
            Kind::Host(Host { form: Form::Control | Form::Closure | Form::Assign, .. }) | Kind::Compound { .. } => {
                of_parts(node.children(), false, false).filter(|&flow| flow == NOTHING)
            }
            _ => of_parts(node.children(), false, false),
        }
    }
}

fn joined(one: Flow, other: Flow, are_alternatives: bool) -> Option<Flow> {
    let doubles = (one[0] && other[0]) || (one[1] && other[1]);
    (are_alternatives || !doubles).then_some([one[0] || other[0], one[1] || other[1]])
}
