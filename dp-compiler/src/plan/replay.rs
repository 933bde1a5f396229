//! Whether a group that a path goes through can still roll, keeping checkpoints to fill parts of it again from.

use super::{Refusal, Window};
use crate::analyse::affine::Affine;
use crate::analyse::flow::Ways;
use crate::ir::*;

pub struct Replay {
    /// How many rows back a rule reads; at least 1.
    pub depth: usize,
}

pub fn is_retraced(ways: &Ways, tables: &[TableId]) -> bool {
    tables.iter().any(|&table| ways.is_retraced(table))
}

pub fn find(
    function: &Function,
    ways: &Ways,
    tables: &[TableId],
    windows: &[Result<Window, Refusal>],
    gives_way: bool,
) -> Result<Replay, Refusal> {
    let refuse = |why: &str| Err(format!("a path goes through it, and {why}"));
    if tables.iter().flat_map(|&table| ways.trails(table)).any(Way::is_exhaustive) {
        return Err("the answer asks about all its solutions".into());
    }
    let mut depth = 1;
    for window in windows {
        match window {
            Ok(window) if window.dimension == 0 => depth = depth.max(window.planes - 1),
            Ok(_) => return refuse("its first index is not the outer loop"),
            Err(refusal) => return refuse(refusal),
        }
    }
    let dimensions = |table: TableId| &function[table].dimensions;
    let is_like_first = |&table: &TableId| {
        dimensions(table).len() == dimensions(tables[0]).len()
            && (0..dimensions(table).len())
                .all(|axis| Affine::have_one_range(function, (tables[0], axis), (table, axis)))
    };
    if !tables[1..].iter().all(is_like_first) || dimensions(tables[0]).iter().skip(2).any(Dimension::is_jagged) {
        return refuse("its cells do not form one box or band");
    } else if gives_way {
        return refuse("its order may have to give way");
    } else if tables
        .iter()
        .flat_map(|&table| &function[table].clauses)
        .any(|clause| followed(tables, &clause.value) > 1)
    {
        return refuse("that path may branch");
    }
    Ok(Replay { depth })
}

/// The most reads of `tables` that a path may follow out of this node, where 2 stands for any more than one.
fn followed(tables: &[TableId], node: &Node) -> usize {
    let each = |nodes: Vec<&Node>| -> Vec<usize> { nodes.into_iter().map(|node| followed(tables, node)).collect() };
    let in_variables = |node: &Node| {
        let blocks = node
            .descendants()
            .filter_map(|node| if let Kind::Block { statements, .. } = &node.kind { Some(statements) } else { None });
        each(blocks.flatten().flat_map(Statement::nodes).collect()).into_iter().any(|count| count > 1)
    };
    match &node.kind {
        Kind::Read(read) => usize::from(tables.contains(&read.table)),
        // What a variable holds is judged where it is bound.
        Kind::Variable(..) => usize::from(node.origin.is_some_and(|table| tables.contains(&table))),
        _ if in_variables(node) => 2,
        Kind::Reduce(reduce) if reduce.reducer.laws().selects => each(node.offers()).into_iter().max().unwrap_or(0),
        Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } => {
            each(node.operands()).into_iter().max().unwrap_or(0)
        }
        Kind::For { body, .. } => 2 * followed(tables, body).min(1),
        _ => each(node.children()).into_iter().sum::<usize>().min(2),
    }
}
