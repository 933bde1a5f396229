//! Whether `t.table()` can take the store's own cells.

use super::Group;
use crate::ir::*;

/// The table whose `table()` is evaluated once, and after every other use of a table.
pub fn find(function: &Function, groups: &[Group]) -> Option<TableId> {
    let uses_tables = |node: &Node| node.descendants().any(|part| part.table().is_some());
    let is_used = |part: &&Part| match part {
        Part::Answer(statement) => statement.nodes().into_iter().any(uses_tables),
        _ => true,
    };
    let Part::Answer(last) = function.body.iter().rfind(is_used)? else { return None };
    let mut node = *last.nodes().iter().rfind(|node| uses_tables(node))?;
    while let Some(Form::Aggregate | Form::Call | Form::Method(_) | Form::Field | Form::Reference) = node.form() {
        node = node.children().into_iter().rfind(|child| uses_tables(child))?;
    }
    let Kind::Query { table, query: Query::Table, .. } = node.kind else { return None };
    // A closure may be called later.
    let mut parts = function.answer_nodes().flat_map(Node::descendants);
    let is_last = !parts.any(|part| part.form() == Some(&Form::Closure) && uses_tables(part));
    let is_plain = matches!(function[table].class, CellClass::Integer { .. } | CellClass::Float)
        && !function[table].is_permuted()
        && function.options.trace.is_none();
    // What a later table keeps until the function ends may borrow the store.
    let group = groups.iter().find(|group| group.stores_whole(table))?;
    let mut later = function.table_ids().filter(|id| !group.tables.contains(id)).flat_map(|id| function[id].nodes());
    let is_lent = later.any(|node| node.descendants().filter_map(Node::table).any(|id| group.tables.contains(&id)));
    (is_last && is_plain && !is_lent).then_some(table)
}
