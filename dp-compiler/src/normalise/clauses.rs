//! A rule that is one `if` becomes two clauses, and a guard that singles out an edge becomes a head. So
//! `t[i] = if i == 0 { 1 } else { .. }` is `base t[0] = 1; t[i] = ..`.

use super::{Rules, each_node};
use crate::analyse::affine::Affine;
use crate::analyse::dependence::uncapped;
use crate::analyse::facts::Effects;
use crate::ir::*;

pub fn split(Rules { function, table, clauses }: Rules) {
    each_node(clauses, &mut |node| either_is_zero(function, node));
    let mut pending: Vec<Clause> = clauses.drain(..).rev().collect();
    while let Some(mut clause) = pending.pop() {
        if let Kind::If { condition, then, otherwise: Some(otherwise) } = &clause.value.unbraced().kind
            && clause.matches_all()
            && !condition.binds()
        {
            let (guard, [then, otherwise]) =
                (Some((**condition).clone()), [then, otherwise].map(|arm| arm.unbraced().clone()));
            pending.extend([Clause { value: otherwise, ..clause.clone() }, Clause { guard, value: then, ..clause }]);
        } else if let Some(Kind::Host(Host { form: Form::Or, holes, .. })) =
            clause.guard.as_ref().map(|guard| &guard.kind)
            && edge(function, table, &holes[1]).is_some()
            && function.is_cheap(&clause.value)
        {
            pending.extend(holes.iter().rev().map(|case| Clause { guard: Some(case.clone()), ..clause.clone() }));
        } else {
            while let Some(guard) = &clause.guard
                && let (first, rest) = first_conjunct(guard)
                && let Some((dimension, index)) =
                    edge(function, table, first).filter(|&(dimension, _)| clause.head[dimension].is_none())
            {
                (clause.head[dimension], clause.guard) = (Some(index.clone()), rest);
            }
            clauses.push(clause);
        }
    }
    if let Some(last) = clauses.iter().position(Clause::matches_all) {
        clauses.truncate(last + 1);
    }
}

/// `i == 0 || j == 0` for `min(i, j) == 0` and `i * j == 0`.
fn either_is_zero(function: &Function, node: &mut Node) {
    let Kind::Compare { relation: Relation::Equal, left, right, mode: Comparison::Exact, .. } = &node.kind else {
        return;
    };
    let indices = match &left.kind {
        Kind::Reduce(Reduce { reducer: Reducer::Extreme(Extreme::Least), .. }) => uncapped(left, Extreme::Least),
        _ => left.chain(Operator::Multiply, Arithmetic::Index),
    };
    let is_natural = |index: &Node| function.dimension_of(index.unconverted()).is_some_and(Dimension::is_usize);
    if let ([first, second], Kind::Integer { value: 0, .. }) = (&indices[..], &right.kind)
        && is_natural(first)
        && is_natural(second)
    {
        let is_zero = |index: &Node| index.clone().compared(Relation::Equal, (**right).clone(), Comparison::Exact);
        *node = is_zero(first).or(is_zero(second)).parenthesised();
    }
}

/// `a` and `b && c` for `a && b && c`.
fn first_conjunct(condition: &Node) -> (&Node, Option<Node>) {
    let Kind::Host(Host { form: Form::And, holes, .. }) = &condition.kind else { return (condition, None) };
    if condition.binds() {
        return (condition, None);
    }
    let (first, rest) = first_conjunct(&holes[0]);
    (first, Some(rest.map_or_else(|| holes[1].clone(), |rest| rest.and(holes[1].clone()))))
}

/// The dimension and the value in `index == value`, if that is an end of its range.
fn edge<'n>(function: &Function, table: TableId, condition: &'n Node) -> Option<(usize, &'n Node)> {
    let Kind::Compare { relation: Relation::Equal, left, right, mode: Comparison::Exact, .. } = &condition.kind else {
        return None;
    };
    let at_end = |index: &Node, value: &'n Node| {
        let dimensions = &function[table].dimensions;
        let dimension = dimensions.iter().position(|each| Some(each.binding) == index.unconverted().variable())?;
        let place = Affine::of(function, &[], value).filter(|_| !function.may(value, Effects::READ | Effects::HIDE));
        (place.is_some() && Affine::ends(function, &dimensions[dimension]).contains(&place))
            .then_some((dimension, value))
    };
    at_end(left, right).or_else(|| at_end(right, left))
}
