//! A `for` in a `min` or `max` whose one candidate is a cell plus a *weight*, which the round and the innermost index decide.

use super::{Reducing, sieve};
use crate::ir::*;
use crate::plan::Filling;

pub struct Weighted {
    pub table: TableId,
    /// The dimension of the innermost loop.
    pub inner: usize,
    pub least: bool,
    pub read: Node,
    pub weight: Node,
    pub cells: Cells,
    /// The candidate that wins: the best sum, with the terms that are hoisted out of the loop.
    pub result: Node,
    /// Whether its terms are regrouped.
    pub needs_integers: bool,
    /// Whether no term is hoisted and the rounds rise. Otherwise a float's zero or infinity is left to the plain loop.
    pub is_as_written: bool,
}

pub enum Cells {
    /// No read depends on the innermost index, so they are made once for the whole loop over it.
    Gathered,
    /// Round `k` reads column `k` of one row, perhaps under a condition beside its tests of bits. One that `is_fixed` is decided
    /// by what decides a weight.
    InRow { is_guarded: bool, is_fixed: bool },
}

pub fn find(filling: Filling, reducing: &Reducing) -> Option<Weighted> {
    let (function, &Reducing { table, reducer, variable, items, body, .. }) = (filling.function, reducing);
    let (loops, rounds) = (filling.nest.around(table), reducing.long_range(function));
    let (Reducer::Extreme(side), [offer], [_, .., (innermost, _)]) = (reducer, &body.offers()[..], &loops[..]) else {
        return None;
    };
    let is_bits =
        items.form() == Some(&Form::Call) && items.children()[0].keyword().is_some_and(|name| name.ends_with("bits"));
    let is_range =
        rounds.is_some_and(|rounds| function.has_own_type(rounds.first) || function.has_own_type(rounds.end));
    // A recorded rule takes its reads apart.
    ((is_bits || is_range) && function.options.trace.is_none() && function[table].modulus.is_none()).then_some(())?;
    let inner = innermost.dimension(table)?;
    let index = function[table].dimensions[inner].binding;
    let uses_only = |node: &Node, allowed: &dyn Fn(BindingId) -> bool| {
        let own: Vec<BindingId> = node.descendants().flat_map(Node::bindings).collect();
        node.variables().all(|used| used == variable || own.contains(&used) || allowed(used))
    };
    let is_weight = |node: &Node| {
        !node.descendants().filter_map(Node::read).any(|read| filling.tables.contains(&read.table))
            && uses_only(node, &|used| used == index || function[used].role == Role::Outer)
    };
    let candidate = if let Kind::Pick { value, .. } = &offer.kind { value } else { *offer };
    let split = |mut result: Node| Some((take_sum(function, reducing, &mut result, &is_weight)?, result));
    let as_written = split(candidate.clone());
    let needs_integers = as_written.is_none();
    let ([cell, weight], result) = as_written.or_else(|| split(regrouped(function, reducing, candidate)?))?;
    let read = cell.read()?;
    let (mut steering, mut is_guarded) = (vec![items, &cell], false);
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
        match sieve::find(function, variable, body).rest {
            Some(rest) => Cells::InRow { is_guarded: !rest.is_empty(), is_fixed: rest.into_iter().all(is_weight) },
            None => Cells::InRow { is_guarded, is_fixed: false },
        }
    } else {
        return None;
    };
    let is_as_written = matches!(result.kind, Kind::Planned(_)) && rounds.is_none_or(|rounds| !rounds.is_reversed);
    Some(Weighted {
        table,
        inner,
        least: side == Extreme::Least,
        read: cell,
        weight,
        cells,
        result,
        needs_integers,
        is_as_written,
    })
}

/// Takes `cell + weight` out from under any invariant terms, and leaves the best such sum in its place.
fn take_sum(
    function: &Function,
    reducing: &Reducing,
    node: &mut Node,
    is_weight: &dyn Fn(&Node) -> bool,
) -> Option<[Node; 2]> {
    let is_cell = |node: &Node| node.read().is_some_and(|read| read.table == reducing.table);
    let is_sum =
        |[cell, weight]: &[&Node; 2]| is_cell(cell) && is_weight(weight) && !reducing.is_invariant(function, cell);
    let sum = match &node.kind {
        Kind::Binary { operator: Operator::Add, left, right, .. } => {
            [[&**left, right], [right, left]].into_iter().find(is_sum)
        }
        _ => None,
    };
    if let Some(sum) = sum.map(|terms| terms.map(Node::clone)) {
        node.kind = Kind::Planned(Planned::Best);
        return Some(sum);
    }
    let varying = reducing.under_invariant(function, node)?;
    take_sum(function, reducing, node.children_mut().remove(varying), is_weight)
}

/// A sum of integers as `cell + (the other terms that vary) + the invariant ones`.
fn regrouped(function: &Function, reducing: &Reducing, sum: &Node) -> Option<Node> {
    let arithmetic = Arithmetic::Table(reducing.table);
    let (invariant, varying): (Vec<&Node>, Vec<&Node>) =
        sum.chain(Operator::Add, arithmetic).into_iter().partition(|term| reducing.is_invariant(function, term));
    let (cells, weights): (Vec<&Node>, Vec<&Node>) =
        varying.into_iter().partition(|term| term.read().is_some_and(|read| read.table == reducing.table));
    let add = |sum: Node, term: Node| sum.applied(Operator::Add, term, arithmetic);
    let (&[cell], true) = (&cells[..], function[reducing.table].may_hold_integers()) else { return None };
    let weight = weights.into_iter().cloned().reduce(add)?;
    Some(invariant.into_iter().cloned().fold(add(cell.clone(), weight), add))
}
