//! One way to write a branch: no `!` before its condition, no empty arm, and no `continue` or `panic!` for a value.

use super::{Rules, each_node};
use crate::ir::*;

pub fn tidy(Rules { clauses, .. }: Rules) {
    each_node(clauses, &mut |node| match &mut node.kind {
        Kind::For { body, .. } => skip_rounds_by_branch(body),
        Kind::If { condition, then, otherwise } => {
            otherwise.take_if(|otherwise| is_empty(otherwise));
            let is_reversed =
                is_empty(then) || (condition.form() == Some(&Form::Not) && condition.children()[0].is_condition());
            if let Some(other) = otherwise.as_mut().filter(|_| is_reversed && !condition.binds()) {
                **condition = condition.take().negated();
                std::mem::swap(then, other);
                otherwise.take_if(|otherwise| is_empty(otherwise));
            }
            [Some(then), otherwise.as_mut()].into_iter().flatten().for_each(|arm| decline_panics(arm));
        }
        _ => {}
    });
    clauses.iter_mut().for_each(|clause| decline_panics(&mut clause.value));
}

fn is_empty(node: &Node) -> bool {
    match &node.kind {
        Kind::Block { statements, tail } => statements.is_empty() && tail.as_deref().is_none_or(is_empty),
        _ => node.tuple().is_some_and(<[Node]>::is_empty),
    }
}

/// The written rule is left to panic.
fn decline_panics(node: &mut Node) {
    if node.panics() {
        *node = Node::new(Kind::Decline, node.location);
    }
}

/// `{ if !c { rest } }` for `{ if c { continue; } rest }`.
fn skip_rounds_by_branch(body: &mut Node) {
    let (location, Kind::Block { statements, tail }) = (body.location, &mut body.kind) else { return };
    while let Some((position, condition)) = statements.iter().enumerate().rev().find_map(|(position, statement)| {
        let Statement::Expression { node: Node { kind: Kind::If { condition, then, otherwise: None }, .. }, .. } =
            statement
        else {
            return None;
        };
        let continues = then.sole().and_then(Node::keyword).is_some_and(|words| words == "continue");
        (continues && !condition.binds()).then(|| (position, (**condition).clone()))
    }) {
        let rest = Node::over_operands(
            Kind::Block { statements: statements.split_off(position + 1), tail: tail.take() },
            location,
        );
        statements.pop();
        *tail = Some(Box::new(condition.negated().branch(rest, None)));
    }
}
