//! Which way each table improves.

use crate::ir::*;
use std::collections::BTreeMap;

/// For each table, the end that it moves towards.
pub type Directions = BTreeMap<TableId, Extreme>;

pub fn find(function: &Function, system: &[TableId]) -> Directions {
    let evident = |id: TableId| away_from(&function[id]).or_else(|| of_reducers(&function[id], system));
    let shared = system.iter().find_map(|&id| evident(id));
    let guess = |id: TableId| match function[id].start.as_ref().map(|start| &start.kind) {
        Some(Kind::Integer { value: 2.., .. }) => Extreme::Least,
        _ => Extreme::Greatest,
    };
    system.iter().map(|&id| (id, evident(id).or(shared).unwrap_or_else(|| guess(id)))).collect()
}

/// The only way to go from a start that is an end of its type.
fn away_from(table: &Table) -> Option<Extreme> {
    match &table.start.as_ref()?.unconverted().kind {
        Kind::Infinity { negative: false, .. } | Kind::Bool(true) => Some(Extreme::Least),
        Kind::Infinity { negative: true, .. } | Kind::Bool(false) => Some(Extreme::Greatest),
        _ => None,
    }
}

/// The side of the reducer that chooses among reads, else of one that holds a read, else the side that a clamp bounds.
fn of_reducers(table: &Table, system: &[TableId]) -> Option<Extreme> {
    let reads = |node: &&Node| node.origin.is_some_and(|origin| system.contains(&origin));
    let nodes = || table.clauses.iter().flat_map(|clause| clause.value.descendants()).filter(reads);
    let side = |node: &Node| match node.kind {
        Kind::Reduce(Reduce { reducer: Reducer::Extreme(side), .. }) => Some(side),
        _ => node.logic(),
    };
    let chooses = |node: &&Node| {
        let repeats = |candidate: &Node| reads(&candidate) && !matches!(candidate.kind, Kind::Offer(_));
        node.children().into_iter().any(repeats) || node.offers().into_iter().filter(reads).count() > 1
    };
    let bounded = |node: &Node| if let Kind::Clamp { side, .. } = node.kind { Some(side) } else { None };
    (nodes().filter(chooses).find_map(side)).or_else(|| nodes().find_map(side)).or_else(|| nodes().find_map(bounded))
}
