//! A `for` whose round starts by testing its own bit in a set. The rounds that pass are a mask.

use crate::ir::*;

pub struct Sieve<'a> {
    /// The first tests of the round: the runtime's function for the mask of each, and its operand.
    pub tests: Vec<(&'static str, &'a Node)>,
    /// The other conditions, if nothing else stands before the round's one candidate.
    pub rest: Option<Vec<&'a Node>>,
}

pub fn find<'a>(function: &Function, variable: BindingId, body: &'a Node) -> Sieve<'a> {
    let (mut conditions, mut rest) = (Vec::new(), body.unbraced());
    while let Kind::If { condition, then, otherwise: None } = &rest.kind {
        conjuncts(condition, true, &mut conditions);
        rest = then.unbraced();
    }
    let is_fixed = |node: &Node| !node.mentions(variable) && function.is_cheap(node) && function.has_own_type(node);
    let tests: Vec<_> = conditions
        .iter()
        .map_while(|&(node, holds)| test(variable, node, holds).filter(|test| is_fixed(test.1)))
        .collect();
    let others = conditions[tests.len()..].iter().map(|condition| condition.0).collect();
    Sieve { tests, rest: matches!(rest.kind, Kind::Offer(_)).then_some(others) }
}

/// The parts of a condition that it needs, each with the truth that it must have.
fn conjuncts<'a>(condition: &'a Node, holds: bool, found: &mut Vec<(&'a Node, bool)>) {
    match (condition.form(), holds) {
        (Some(Form::And), true) | (Some(Form::Or), false) => {
            condition.children().into_iter().for_each(|side| conjuncts(side, holds, found));
        }
        (Some(Form::Not), _) => conjuncts(condition.children()[0], !holds, found),
        _ => found.push((condition, holds)),
    }
}

fn test(variable: BindingId, condition: &Node, holds: bool) -> Option<(&'static str, &Node)> {
    let Kind::Compare { relation, left, right, .. } = &condition.kind else { return None };
    let relation = if holds { *relation } else { relation.opposite() };
    let is_round = |node: &Node| node.bare().variable() == Some(variable);
    if relation == Relation::NotEqual && (is_round(left) || is_round(right)) {
        return Some(("others", if is_round(left) { right } else { left }));
    }
    let (Kind::Host(Host { form: Form::BitAnd, holes, .. }), &Kind::Integer { value, .. }) =
        (&left.bare().kind, &right.bare().kind)
    else {
        return None;
    };
    let (set, is_in_place) =
        [[0, 1], [1, 0]].into_iter().find_map(|[set, bit]| match (&holes[set].kind, &holes[bit].bare().kind) {
            (_, Kind::Shift { literal, by, arithmetic: Arithmetic::Rust, .. }) if literal.is_one() && is_round(by) => {
                Some((&holes[set], true))
            }
            (Kind::Host(Host { form: Form::Shift, holes, template }), Kind::Integer { value: 1, .. }) => {
                (template.to_string().contains(">>") && is_round(&holes[1])).then_some((&holes[0], false))
            }
            _ => None,
        })?;
    let mask = match (relation, value, is_in_place) {
        (Relation::NotEqual, 0, _) | (Relation::Equal, 1, false) | (Relation::Greater, 0, false) => "ones",
        (Relation::Equal, 0, _) | (Relation::NotEqual, 1, false) => "zeros",
        (Relation::Greater, 0, true) => "positives",
        _ => return None,
    };
    Some((mask, set))
}
