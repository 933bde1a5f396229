//! Reads in a `for` that stay in one row, at whatever column. The row is found, and its order checked, before the loop.

use super::streak::Filling;
use crate::ir::*;
use std::collections::BTreeMap;

/// By read, the first variable of the innermost `for` around it.
pub fn rows(filling: Filling) -> BTreeMap<usize, BindingId> {
    let mut pinned = BTreeMap::new();
    // A recorded rule takes its reads apart.
    if filling.function.options.trace.is_some() {
        return pinned;
    }
    let clauses = filling.tables.iter().flat_map(|&table| &filling.function[table].clauses);
    for node in clauses.flat_map(Clause::nodes).flat_map(Node::descendants) {
        let Kind::For { pattern, items, body, .. } = &node.kind else { continue };
        let Some(&variable) = pattern.bindings.first() else { continue };
        let is_plain = body
            .descendants()
            .all(|part| !matches!(part.kind, Kind::For { .. }) && part.form() != Some(&Form::Closure));
        if !is_plain || filling.tabulation.reductions.contains_key(&variable) {
            continue;
        }
        let inside: Vec<BindingId> = node.descendants().flat_map(Node::bindings).collect();
        let changes = |binding: BindingId| inside.contains(&binding) || filling.function[binding].mutable;
        // The loop may have no rounds, so its rows must be harmless to look for, as an argument of its items is.
        let is_argument = |subscript: &Node| {
            items.form() == Some(&Form::Call)
                && items.children().into_iter().any(|argument| argument.fingerprint() == subscript.fingerprint())
        };
        let is_harmless = |subscript: &Node| filling.function.may_speculate(subscript) || is_argument(subscript);
        for part in body.descendants() {
            let Kind::Read(read) = &part.kind else { continue };
            let Some((_, row @ [_, ..])) = read.subscripts.split_last() else { continue };
            let is_fixed = row.iter().all(|subscript| is_harmless(subscript) && !subscript.variables().any(changes));
            let is_simple = !read.subscripts[row.len()].descendants().any(|part| matches!(part.kind, Kind::Read(_)));
            if is_fixed && is_simple && filling.tables.contains(&read.table) && !filling.rolls(read.table, row.len()) {
                pinned.insert(read.id, variable);
            }
        }
    }
    pinned
}
