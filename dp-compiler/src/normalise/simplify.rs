//! Clears away what stands between an operator and its operands once variables are gone.

use super::types::with_plain_literal;
use super::{Rules, each_node};
use crate::analyse::affine::Affine;
use crate::ir::*;

pub fn operands(Rules { function, clauses, .. }: Rules) {
    each_node(clauses, &mut |node| {
        function.drop_lookup(node);
        let simpler = match &mut node.kind {
            Kind::Admit { arithmetic: Arithmetic::Index, operand } => {
                element(operand).map(|value| Node::integer(value, Arithmetic::Index, operand.location))
            }
            // Only among candidates, where no branch gives another its type.
            Kind::If { condition, then, otherwise: None } if !then.offers().is_empty() => {
                truth(function, condition).map(|holds| if holds { then.take() } else { Node::nothing(then.location) })
            }
            Kind::Host(Host { form: form @ (Form::Index | Form::Field), holes, .. }) => {
                while let Some(whole) = borrowed_whole(&holes[0], *form == Form::Index) {
                    holes[0] = whole.clone();
                }
                None
            }
            Kind::Host(Host { form: Form::Dereference, holes, .. }) if holes[0].form() == Some(&Form::Reference) => {
                Some(holes[0].children()[0].clone().parenthesised())
            }
            _ => None,
        };
        if let Some(simpler) = simpler {
            *node = simpler;
        }
    });
}

/// The truth of a condition on small literals.
fn truth(function: &Function, condition: &Node) -> Option<bool> {
    match (&condition.kind, &condition.children()[..]) {
        (Kind::Compare { relation, .. }, &[left, right]) => {
            // No type overflows on the way to such a number.
            let is_small = |side: &Node| {
                side.descendants().all(|part| {
                    Affine::of(function, &[], part)
                        .and_then(|sum| sum.as_constant())
                        .is_some_and(|value| (0..128).contains(&value))
                })
            };
            let [left, right] =
                [left, right].map(|side| Affine::of(function, &[], side).filter(|_| is_small(side))?.as_constant());
            Some(relation.holds(left?.cmp(&right?)))
        }
        (Kind::Host(Host { form: form @ (Form::And | Form::Or), .. }), &[left, right]) => {
            let decides = *form == Form::Or;
            if truth(function, left)? == decides { Some(decides) } else { truth(function, right) }
        }
        _ => None,
    }
}

/// The literal in `(1, 0).0` or `[1, 0][0]`.
fn element(node: &Node) -> Option<i128> {
    let Kind::Host(Host { form, template, holes }) = &node.kind else { return None };
    let (parts, position) = match (form, &holes[..]) {
        (Form::Field, [whole]) => (whole.bare().tuple()?, template.clone().into_iter().last()?.to_string()),
        (Form::Index, [whole, position]) => (whole.bare().array()?, position.fingerprint()),
        _ => return None,
    };
    let values: Vec<i128> = (parts.iter().map(|part| with_plain_literal(part.bare().clone()).kind))
        .map(|kind| if let Kind::Integer { value, .. } = kind { Some(value) } else { None })
        .collect::<Option<_>>()?;
    values.get(position.parse::<usize>().ok()?).copied()
}

/// `row` for `&row`, and where it is indexed, for `row[..]` and `row.as_slice()` too.
fn borrowed_whole(node: &Node, is_indexed: bool) -> Option<&Node> {
    let node = if is_indexed && node.bare().form() == Some(&Form::Reference) { node.bare() } else { node };
    match (node.form()?, &node.children()[..]) {
        (Form::Reference, &[whole]) => Some(whole),
        (Form::Index, &[whole, all]) if is_indexed && all.keyword().is_some_and(|text| text == "..") => Some(whole),
        _ => node.method("as_slice")?.first().filter(|_| is_indexed),
    }
}
