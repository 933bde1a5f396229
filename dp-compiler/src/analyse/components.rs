//! Which tables need each other.

use crate::ir::TableId;
use std::collections::BTreeSet;

/// The tables that `from` leads to along `edges`, itself included.
pub fn reachable(from: TableId, edges: &BTreeSet<(TableId, TableId)>) -> BTreeSet<TableId> {
    let (mut reached, mut pending) = (BTreeSet::from([from]), vec![from]);
    while let Some(table) = pending.pop() {
        let targets = edges.range((table, TableId(0))..(TableId(table.0 + 1), TableId(0))).map(|&(_, target)| target);
        pending.extend(targets.filter(|&target| reached.insert(target)));
    }
    reached
}

/// The strongly connected components of `tables`, each after those that it reads and otherwise in written order.
/// An edge goes from a reader to the table that it reads.
pub fn components(tables: &[TableId], edges: impl IntoIterator<Item = (TableId, TableId)>) -> Vec<Vec<TableId>> {
    let edges = edges.into_iter().collect();
    let mut left: Vec<(TableId, BTreeSet<TableId>)> =
        tables.iter().map(|&table| (table, reachable(table, &edges))).collect();
    let mut components = Vec::new();
    // A reader reaches more than any table outside its component that it reads, and its own component reaches the same.
    while let Some((_, smallest)) = left.iter().min_by_key(|(_, reached)| reached.len()).cloned() {
        let (component, rest): (Vec<_>, Vec<_>) = left.into_iter().partition(|(_, reached)| *reached == smallest);
        components.push(component.into_iter().map(|(table, _)| table).collect());
        left = rest;
    }
    components
}
