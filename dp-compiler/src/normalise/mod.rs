//! Rewrites each rule into a *normal form*, so that spellings with one meaning get one plan.
//!
//! Wherever the normal form gives a value, the rule as it is written gives the same. It may stop where that does not: the
//! fill then starts again with the written rule, which also makes the paths, the traces and rustc's errors.

mod adapters;
mod assignments;
mod branches;
mod cells;
mod checks;
mod clauses;
mod lets;
mod matches;
mod quotients;
mod settled;
mod sharing;
mod simplify;
mod types;
mod unroll;
mod verify;

pub use lets::substitute_all;
pub use sharing::share_cells;

use crate::ir::*;
use std::collections::BTreeMap;

/// The bases and rules of a table, for a pass to rewrite. It may add variables to the function.
pub struct Rules<'a> {
    function: &'a mut Function,
    table: TableId,
    clauses: &'a mut Vec<Clause>,
}

type Pass = fn(Rules);

const PASSES: &[(&str, Pass)] = &[
    ("adapters", adapters::to_ranges),
    ("types", types::pin),
    ("matches", matches::to_branches),
    ("branches", branches::tidy),
    ("assignments", assignments::to_values),
    ("lets", lets::substitute),
    ("unroll", unroll::short_loops),
    ("lets", lets::substitute),
    ("simplify", simplify::operands),
    ("cells", cells::convert),
    ("lets", lets::substitute),
    ("quotients", quotients::to_products),
    ("checks", checks::drop_redundant),
    ("clauses", clauses::split),
    ("settled", settled::guards),
];

/// The function with the normal form of each table that loops might fill. `written` learns the variables of that form.
pub fn function(written: &mut Function) -> Function {
    let mut normal = written.clone();
    let mut last_read =
        normal.nodes().flat_map(Node::descendants).filter_map(Node::read).map(|read| read.id).max().unwrap_or(0);
    for id in written.table_ids().filter(|&id| written[id].start.is_none() && !written[id].is_hashed()) {
        let mut clauses = written[id].clauses.clone();
        for (name, pass) in PASSES {
            pass(Rules { function: &mut normal, table: id, clauses: &mut clauses });
            debug_assert_eq!(
                verify::against(&normal, &written[id].clauses, &clauses),
                Ok(()),
                "after the pass `{name}`"
            );
        }
        if !Clause::are_alike(&clauses, &written[id].clauses) {
            for node in clauses.iter_mut().flat_map(Clause::nodes_mut) {
                node.rewrite(&mut |part| {
                    if let Kind::Read(read) = &mut part.kind {
                        last_read += 1;
                        read.id = last_read;
                    }
                });
            }
            normal.tables[id.0].clauses = clauses;
        }
    }
    written.bindings.clone_from(&normal.bindings);
    normal
}

/// Lets `change` have each node of the clauses, children first, except within Rust that hides what it does with them.
fn each_node(clauses: &mut [Clause], change: &mut dyn FnMut(&mut Node)) {
    clauses.iter_mut().flat_map(Clause::nodes_mut).for_each(|node| visible(node, change));
}

fn visible(node: &mut Node, change: &mut dyn FnMut(&mut Node)) {
    if !hides(node) {
        node.children_mut().into_iter().for_each(|child| visible(child, change));
        change(node);
    }
}

fn hides(node: &Node) -> bool {
    matches!(node.form(), Some(Form::Macro | Form::Diverges | Form::Closure | Form::Control | Form::Other))
}

/// Whether a variable of this name would capture something in `node`.
fn uses_name(node: &Node, name: &syn::Ident) -> bool {
    node.descendants().any(|part| match &part.kind {
        Kind::Variable(_, used) => used == name,
        Kind::Host(Host { form: Form::Path, template, .. }) => *name == template.to_string(),
        _ => false,
    })
}

/// A copy that declares variables of its own.
fn with_fresh_variables(function: &mut Function, mut node: Node) -> Node {
    let mut fresh = BTreeMap::new();
    for declared in node.descendants().flat_map(Node::bindings) {
        fresh.insert(declared, BindingId(function.bindings.len()));
        let original = function[declared].original.or(Some(declared));
        function.bindings.push(Binding { has_witness: false, original, ..function[declared].clone() });
    }
    node.rename(&fresh);
    node
}
