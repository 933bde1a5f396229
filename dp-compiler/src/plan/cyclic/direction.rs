//! Which way each table improves.

use super::values_of;
use crate::ir::*;

/// Some tables, each with the end that it moves towards.
pub struct Directions(Vec<(TableId, Extreme)>);

impl Directions {
    /// `None` for any other table.
    pub fn of(&self, table: TableId) -> Option<Extreme> {
        self.0.iter().find(|(listed, _)| *listed == table).map(|&(_, side)| side)
    }

    pub fn only(&self, tables: &[TableId]) -> Self {
        Self(self.0.iter().copied().filter(|(table, _)| tables.contains(table)).collect())
    }
}

pub fn find(function: &Function, system: &[TableId]) -> Directions {
    let evident = |id: TableId| away_from(&function[id]).or_else(|| of_reducers(&function[id], system));
    let shared = system.iter().find_map(|&id| evident(id));
    let guess = |id: TableId| match function[id].start.as_ref().map(|start| &start.kind) {
        Some(Kind::Integer { value: 2.., .. }) => Extreme::Least,
        _ => Extreme::Greatest,
    };
    Directions(system.iter().map(|&id| (id, evident(id).or(shared).unwrap_or_else(|| guess(id)))).collect())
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
    let nodes = || values_of(table).filter(reads);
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
