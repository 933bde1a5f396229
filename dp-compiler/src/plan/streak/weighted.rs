//! A `for` in a `min` or `max` whose one candidate is a cell plus a *weight*, which the round and the innermost index decide.

use super::Filling;
use super::reduction::{Repeated, long_range, repeats};
use crate::ir::*;
use std::collections::BTreeMap;

pub struct Weighted {
    pub table: TableId,
    /// The dimension of the innermost loop.
    pub inner: usize,
    pub least: bool,
    pub read: Node,
    pub weight: Node,
    pub cells: Cells,
}

pub enum Cells {
    /// No read depends on the innermost index, so they are made once for the whole loop over it.
    Gathered,
    /// Round `k` reads column `k` of one row, perhaps under a condition.
    InRow { is_guarded: bool },
}

/// The plans, by the variable of each `for`.
pub fn weighted(filling: Filling) -> BTreeMap<BindingId, Weighted> {
    let (mut found, options) = (BTreeMap::new(), &filling.function.options);
    // Threads cannot share the weights, and a recorded rule takes its reads apart.
    if options.parallel.is_none() && options.trace.is_none() {
        for repeated in repeats(filling) {
            if let Some(weighted) = find(filling, &repeated) {
                found.insert(repeated.variable, weighted);
            }
        }
    }
    found
}

fn find(filling: Filling, &Repeated { table, reducer, variable, items, body, .. }: &Repeated) -> Option<Weighted> {
    let (function, loops) = (filling.function, filling.tabulation.nest.around(table));
    let (Reducer::Extreme(side), [offer], [_, .., (innermost, _)]) = (reducer, &body.offers()[..], &loops[..]) else {
        return None;
    };
    let is_bits = matches!(&items.kind, Kind::Host(Host { form: Form::Call, holes, .. }) if names_bits(&holes[0]));
    let is_range = long_range(function, items).is_some() && function.has_own_type(items);
    ((is_bits || is_range) && function[table].modulus.is_none()).then_some(())?;
    let candidate = if let Kind::Pick { value, .. } = &offer.kind { value } else { *offer };
    let Kind::Binary { operator: Operator::Add, left, right, arithmetic, .. } = &candidate.kind else { return None };
    let inner = innermost.dimension(table)?;
    let index = function[table].dimensions[inner].binding;
    let uses_only = |node: &Node, allowed: &dyn Fn(BindingId) -> bool| {
        let own: Vec<BindingId> = node.descendants().flat_map(Node::bindings).collect();
        node.variables().all(|used| used == variable || own.contains(&used) || allowed(used))
    };
    let is_weight = |node: &Node| {
        let is_ours = |part: &Node| matches!(&part.kind, Kind::Read(read) if filling.tables.contains(&read.table));
        !node.descendants().any(is_ours) && uses_only(node, &|used| used == index || function[used].role == Role::Outer)
    };
    let (cell, weight) = if is_weight(right) { (left, right) } else { (right, left) };
    let Kind::Read(read) = &cell.kind else { return None };
    (*arithmetic == Arithmetic::Table(table) && read.table == table && is_weight(weight)).then_some(())?;
    let (mut steering, mut is_guarded) = (vec![items, &**cell], false);
    let mut node = body;
    while !matches!(node.kind, Kind::Offer(_)) {
        node = match &node.kind {
            Kind::If { condition, then, otherwise: None } => {
                steering.push(condition);
                is_guarded = true;
                then
            }
            Kind::Block { statements, tail: Some(tail) } => {
                for statement in statements {
                    let Statement::Let { value: Some(value), .. } = statement else { return None };
                    steering.push(function.has_own_type(value).then_some(value)?);
                }
                tail
            }
            _ => return None,
        };
    }
    let inside: Vec<BindingId> = body.descendants().flat_map(Node::bindings).collect();
    let is_shared = |used: BindingId| used != index && (function[used].role != Role::Local || inside.contains(&used));
    let (column, row) = read.subscripts.split_last()?;
    let cells = if steering.iter().all(|node| uses_only(node, &is_shared)) {
        Cells::Gathered
    } else if matches!(column.unconverted().kind, Kind::Variable(used, _) if used == variable)
        && function[table].dimensions[row.len()].starts_at_zero()
        && !filling.rolls(table, row.len())
        && row.iter().all(|subscript| !subscript.variables().any(|used| used == variable || inside.contains(&used)))
    {
        Cells::InRow { is_guarded }
    } else {
        return None;
    };
    let (read, weight) = ((**cell).clone(), (**weight).clone());
    Some(Weighted { table, inner, least: side == Extreme::Least, read, weight, cells })
}

/// The runtime tells by its type whether this is the prelude's.
fn names_bits(callee: &Node) -> bool {
    matches!(&callee.kind, Kind::Host(Host { form: Form::Path, template, .. }) if template.to_string().ends_with("bits"))
}
