//! Writes out a reducer's `for` over a few items, such as `for (di, dj) in [(1, 0), (0, 1)]`, so that its reads have
//! constant offsets.

use super::types::{pin_value, take_apart, with_plain_literal};
use super::{Rules, each_node, with_fresh_variables};
use crate::analyse::facts::Effects;
use crate::ir::*;
use syn::Pat;

const MOST_ROUNDS: usize = 9;
const MOST_NODES: usize = 300;

pub fn short_loops(Rules { function, clauses, .. }: Rules) {
    // A written array has the faults of all its items, but `any` and `all` may stop before the last round.
    let stops_early = (clauses.iter().flat_map(Clause::nodes).flat_map(Node::descendants))
        .any(|node| matches!(node.kind, Kind::Reduce(Reduce { reducer: Reducer::Any | Reducer::All, .. })));
    let forbidden = Effects::CALL | Effects::JUMP | Effects::HIDE;
    let forbidden = if stops_early { forbidden | Effects::FAULT } else { forbidden };
    each_node(clauses, &mut |node| {
        if let Some(rounds) = unrolled(function, node, forbidden) {
            *node = Node::over_operands(Kind::Candidates(rounds), node.location);
        }
    });
}

fn unrolled(function: &mut Function, node: &Node, forbidden: Effects) -> Option<Vec<Node>> {
    let Kind::For { pattern, items, body, label: None } = &node.kind else { return None };
    let (syntax, items) = listed(function, &pattern.syntax, items)?;
    let subscripts = || body.descendants().filter_map(Node::read).flat_map(|read| &read.subscripts);
    let moves_a_read = subscripts().flat_map(Node::variables).any(|used| pattern.bindings.contains(&used))
        || items.iter().any(|item| function.may(item, Effects::READ));
    let is_simple = function.is_transparent(body)
        && !body.offers().is_empty()
        && !items.iter().any(|item| function.may(item, forbidden));
    let is_short = (1..=MOST_ROUNDS).contains(&items.len()) && items.len() * body.descendants().count() <= MOST_NODES;
    (moves_a_read && is_simple && is_short).then_some(())?;
    let round = |item: Node| {
        let mut lets = take_apart(function, Statement::binding(syntax.clone(), pattern.bindings.clone(), item));
        for statement in &mut lets {
            let (variable, value) = statement.definition_mut()?;
            pin_value(function, variable, value);
        }
        Some(with_fresh_variables(function, (**body).clone().after(lets)))
    };
    items.into_iter().map(round).collect()
}

/// The items, if they are written out, with the pattern for one of them.
fn listed(function: &Function, pattern: &Pat, items: &Node) -> Option<(Pat, Vec<Node>)> {
    if let Some(rounds) = items.rounds() {
        return Some((pattern.clone(), counted(rounds)?));
    }
    let (array, lends) = items.iterated();
    let literal = array.variable().and_then(|variable| function[variable].literal.as_deref());
    let (array, is_borrowed) = literal.unwrap_or(array).iterated();
    let mut each = array.array()?.to_vec();
    let borrow = |node: &mut Node| *node = with_plain_literal(node.take()).borrowed();
    match (pattern, lends || (is_borrowed && items.method("copied").or(items.method("cloned")).is_none())) {
        (_, false) => {}
        (Pat::Reference(inner), true) => return Some(((*inner.pat).clone(), each)),
        (Pat::Tuple(_), true) if each.iter().all(|item| item.tuple().is_some()) => {
            each.iter_mut().flat_map(Node::children_mut).for_each(borrow)
        }
        (_, true) => each.iter_mut().for_each(borrow),
    }
    Some((pattern.clone(), each))
}

/// The first items of a range between two literals.
fn counted(rounds: Rounds) -> Option<Vec<Node>> {
    let [first, end] = [rounds.first, rounds.end].map(|end| with_plain_literal(end.bare().clone()).kind);
    let (Kind::Integer { value: first, .. }, Kind::Integer { value: end, .. }) = (first, end) else { return None };
    let literal = |value| Node::integer(value, Arithmetic::Rust, rounds.first.location);
    let mut each: Vec<Node> =
        (first..end.checked_add(rounds.inclusive.into())?).take(MOST_ROUNDS + 1).map(literal).collect();
    if rounds.is_reversed {
        each.reverse();
    }
    Some(each)
}
