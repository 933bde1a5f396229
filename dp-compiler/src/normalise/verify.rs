//! What must hold after each pass.

use crate::ir::*;
use std::collections::BTreeSet;

pub fn against(function: &Function, written: &[Clause], normal: &[Clause]) -> Result<(), String> {
    let declared: Vec<BindingId> = parts(normal).flat_map(Node::bindings).collect();
    if declared.len() != BTreeSet::from_iter(&declared).len() {
        return Err("a variable is declared twice".into());
    }
    let free = |clauses| undeclared(function, clauses);
    if let Some(&lost) = free(normal).difference(&free(written)).next() {
        return Err(format!("`{}` has lost its declaration", function[lost].name));
    }
    let is_offer = |node: &&Node| matches!(node.kind, Kind::Offer(_));
    let taken = parts(normal).filter(|node| matches!(node.kind, Kind::Reduce(_))).flat_map(Node::offers);
    if taken.count() == parts(normal).filter(is_offer).count() {
        Ok(())
    } else {
        Err("a candidate has no reducer".into())
    }
}

fn parts(clauses: &[Clause]) -> impl Iterator<Item = &Node> {
    clauses.iter().flat_map(Clause::nodes).flat_map(Node::descendants)
}

/// The local variables that no node declares, as those of closures are not.
fn undeclared(function: &Function, clauses: &[Clause]) -> BTreeSet<BindingId> {
    let declared: BTreeSet<BindingId> = parts(clauses).flat_map(Node::bindings).collect();
    parts(clauses)
        .filter_map(Node::variable)
        .filter(|variable| function[*variable].role == Role::Local && !declared.contains(variable))
        .collect()
}
