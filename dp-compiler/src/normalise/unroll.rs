//! Writes out a reducer's `for` over a few items, such as `for (di, dj) in [(1, 0), (0, 1)]`, so that its reads have
//! constant offsets.

use super::types::{pin_value, take_apart, with_plain_literal};
use super::{Rules, each_node, with_fresh_variables};
use crate::analyse::affine::Affine;
use crate::analyse::dependence::uncapped;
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
    let near = pattern.name().filter(|&it| function[it].sublinear.is_none()).and_then(|_| near_index(function, items));
    let (syntax, (items, mut guards)) = match near {
        Some(rounds) => ((*pattern.syntax).clone(), rounds.into_iter().unzip()),
        None => listed(function, &pattern.syntax, items).map(|(syntax, items)| (syntax, (items, Vec::new())))?,
    };
    guards.resize(items.len(), None);
    let subscripts = || body.descendants().filter_map(Node::read).flat_map(|read| &read.subscripts);
    let moves_a_read = subscripts().flat_map(Node::variables).any(|used| pattern.bindings.contains(&used))
        || items.iter().any(|item| function.may(item, Effects::READ));
    let is_simple = function.is_transparent(body)
        && !body.offers().is_empty()
        && !items.iter().any(|item| function.may(item, forbidden));
    let is_short = (1..=MOST_ROUNDS).contains(&items.len()) && items.len() * body.descendants().count() <= MOST_NODES;
    (moves_a_read && is_simple && is_short).then_some(())?;
    let round = |(item, guard): (Node, Option<Node>)| {
        let mut lets = take_apart(function, Statement::binding(syntax.clone(), pattern.bindings.clone(), item));
        for statement in &mut lets {
            let (variable, value) = statement.definition_mut()?;
            pin_value(function, variable, value);
        }
        let round = with_fresh_variables(function, (**body).clone().after(lets));
        Some(guard.into_iter().fold(round, |round, guard| guard.branch(round, None)))
    };
    items.into_iter().zip(guards).map(round).collect()
}

/// The first items of a range such as `max(0, j - 1)..min(n, j + 2)` around the last of several indices, each with the
/// condition that the range has it.
fn near_index(function: &Function, items: &Node) -> Option<Vec<(Node, Option<Node>)>> {
    let (rounds, at) = (items.rounds().filter(|rounds| !rounds.is_reversed)?, items.location);
    (function.is_cheap(items) && !function.may(items, Effects::READ)).then_some(())?;
    let is_last = |node: &&Node| match node.variable().map(|variable| function[variable].role) {
        Some(Role::Index { table, dimension }) => dimension > 0 && dimension + 1 == function[table].dimensions.len(),
        _ => false,
    };
    let index = items.descendants().find(is_last).filter(|index| function.is_ranged_index(index))?;
    let (dimension, sum) = (function.dimension_of(index)?, |node: &Node| Affine::of(function, &[], node));
    let mut firsts: Vec<Node> = uncapped(rounds.first, Extreme::Greatest).into_iter().cloned().collect();
    if let Some([from, by]) = rounds.first.method("saturating_sub").filter(|_| dimension.is_usize()) {
        let difference = from.clone().applied(Operator::Subtract, by.clone(), Arithmetic::Own);
        firsts = vec![difference, Node::integer(0, Arithmetic::Rust, at)];
    }
    let mut ends: Vec<Node> = uncapped(rounds.end, Extreme::Least).into_iter().cloned().collect();
    let take_offset = |caps: &mut Vec<Node>| {
        let offset = |cap: &Node| sum(cap)?.plus(-1, &sum(index)?)?.as_constant().filter(|offset| offset.abs() < 64);
        let position = caps.iter().position(|cap| offset(cap).is_some())?;
        offset(&caps.remove(position))
    };
    let excluded = i128::from(!rounds.inclusive);
    let offsets = take_offset(&mut firsts)?..=take_offset(&mut ends)? - excluded;
    let [lowest, highest] = Affine::ends(function, dimension);
    let shifted = |node: Node, by: i128, arithmetic: Arithmetic, literal: Arithmetic| match by {
        0 => node,
        1.. => node.applied(Operator::Add, Node::integer(by, literal, at), arithmetic),
        _ => node.applied(Operator::Subtract, Node::integer(-by, literal, at), arithmetic),
    };
    let round = |offset: i128| {
        let above = firsts.iter().map(|cap| (cap, offset, Relation::GreaterOrEqual, &lowest));
        let tests = above.chain(ends.iter().map(|cap| (cap, offset + excluded, Relation::LessOrEqual, &highest)));
        let guard = tests.filter_map(|(cap, by, relation, extreme)| {
            let slack = extreme.clone().zip(sum(cap)).and_then(|(extreme, cap)| extreme.plus(-1, &cap)?.as_constant());
            let item = shifted(index.clone().admitted(Arithmetic::Index), by, Arithmetic::Index, Arithmetic::Index);
            (!slack.is_some_and(|slack| relation.holds(slack.cmp(&-by)))).then(|| {
                item.compared(relation, cap.clone().parenthesised().admitted(Arithmetic::Index), Comparison::Exact)
            })
        });
        (shifted(index.clone(), offset, Arithmetic::Own, Arithmetic::Rust), guard.reduce(Node::and))
    };
    Some(offsets.take(MOST_ROUNDS + 1).map(round).collect())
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
