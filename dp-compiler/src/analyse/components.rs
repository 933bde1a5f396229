//! Which tables need each other.

use crate::gather::Gather;
use crate::ir::TableId;
use crate::sorted;

/// The tables that `from` leads to along the sorted `edges`, in order and itself included.
pub fn reachable(from: TableId, edges: &[(TableId, TableId)]) -> Vec<TableId> {
    let (mut reached, mut pending) = (vec![from], vec![from]);
    while let Some(table) = pending.pop() {
        for &(_, target) in
            &edges[edges.partition_point(|edge| edge.0 < table)..edges.partition_point(|edge| edge.0 <= table)]
        {
            if sorted::insert(&mut reached, target) {
                pending.push(target);
            }
        }
    }
    reached
}

/// The strongly connected components of `tables`, each after those that it reads and otherwise in written order.
/// An edge goes from a reader to the table that it reads.
pub fn components(tables: &[TableId], edges: impl IntoIterator<Item = (TableId, TableId)>) -> Vec<Vec<TableId>> {
    let edges = sorted::set(edges);
    let mut left: Vec<(TableId, Vec<TableId>)> = tables.iter().map(|&table| (table, reachable(table, &edges))).gather();
    let mut components = Vec::new();
    // A reader reaches more than any table outside its component that it reads, and its own component reaches the same.
    while let Some((_, smallest)) = left.iter().min_by_key(|(_, reached)| reached.len()).cloned() {
        let (component, rest): (Vec<_>, Vec<_>) = left.into_iter().partition(|(_, reached)| *reached == smallest);
        components.push(component.into_iter().map(|(table, _)| table).gather());
        left = rest;
    }
    components
}
