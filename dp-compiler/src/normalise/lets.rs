//! Puts the value of a `let` in place of its uses, so that later stages see what a rule reads and how its parts vary.
//!
//! What may fault in the value stays behind as a check, unless the rule evaluates it anyway.

use super::{Rules, checks, each_node, hides, uses_name, visible};
use crate::analyse::facts::Effects;
use crate::ir::*;

/// Variables that use each other could otherwise double the rule at each `let`.
const MOST_NODES: usize = 600;

/// Substitutes where the rule then does no more work.
pub fn substitute(Rules { function, clauses, .. }: Rules) {
    each_node(clauses, &mut |node| in_block(function, node, false));
}

/// Substitutes wherever that keeps the meaning, for a plan that evaluates equal parts once.
pub fn substitute_all(function: &Function, node: &Node) -> Node {
    let mut node = node.clone();
    visible(&mut node, &mut |part| in_block(function, part, true));
    node
}

fn in_block(function: &Function, block: &mut Node, at_any_cost: bool) {
    let Kind::Block { statements, .. } = &mut block.kind else { return };
    // The block grows back from its end, so that it is always the scope of the next statement.
    let mut earlier = std::mem::take(statements);
    while let Some(statement) = earlier.pop() {
        let kept = substituted(function, &statement, block, at_any_cost).unwrap_or_else(|| vec![statement]);
        block.prepend(kept);
    }
}

/// Changes `scope` and gives what stays of the statement, or leaves both.
fn substituted(
    function: &Function,
    statement: &Statement,
    scope: &mut Node,
    at_any_cost: bool,
) -> Option<Vec<Statement>> {
    let (variable, value) = statement.definition()?;
    let (binding, size) = (&function[variable], value.descendants().count());
    let is_pinned = value.tails().into_iter().all(|tail| function.has_own_type(tail) || tail.diverges());
    let is_mutable = |used: BindingId| function[used].mutable && function[used].role == Role::Local;
    if binding.mutable
        || binding.callable
        || !is_pinned
        || value.variables().any(is_mutable)
        || function.may(value, Effects::JUMP)
    {
        return None;
    }
    let mut uses = Uses { variable, count: 0, repeats: false, is_hidden: false, is_borrowed: false };
    uses.find(scope, Position::default());
    let is_captured = scope.descendants().flat_map(Node::bindings).any(|later| uses_name(value, &function[later].name));
    let lends = |part: &Node| part.form() == Some(&Form::Reference) && !lives_on(function, part);
    let would_dangle =
        value.tails().into_iter().any(|tail| lends(tail.bare())) || (uses.is_borrowed && !lives_on(function, value));
    let is_free = function.is_cheap(value) || (uses.count <= 1 && !uses.repeats);
    if uses.is_hidden
        || is_captured
        || would_dangle
        || !(is_free || at_any_cost)
        || scope.descendants().count() + uses.count * size > MOST_NODES
    {
        return None;
    }
    let mut changed = scope.clone();
    changed.replace(variable, value);
    let unmet: Vec<&Node> =
        function.faulting_parts(value).into_iter().filter(|part| !checks::is_evaluated(part, &changed)).collect();
    (at_any_cost || uses.count == 0 || unmet.iter().all(|part| function.is_cheap(part))).then_some(())?;
    *scope = changed;
    Some(unmet.into_iter().cloned().map(Statement::check).collect())
}

/// Whether a borrow of the node, or of what it refers to, would outlive the expression.
fn lives_on(function: &Function, node: &Node) -> bool {
    match &node.bare().kind {
        Kind::Host(Host { form: Form::Reference | Form::Index | Form::Field, holes, .. }) => {
            lives_on(function, &holes[0])
        }
        Kind::Integer { .. } => true,
        _ => function.is_outer_place(node.bare()),
    }
}

struct Uses {
    variable: BindingId,
    count: usize,
    repeats: bool,
    is_hidden: bool,
    /// Whether a borrow of it may leave the expression that it stands in, as a temporary cannot.
    is_borrowed: bool,
}

#[derive(Clone, Copy, Default)]
struct Position {
    in_loop: bool,
    is_hidden: bool,
    is_borrowed: bool,
    /// Whether an operator around it ends any borrow.
    is_consumed: bool,
}

impl Uses {
    fn find(&mut self, node: &Node, at: Position) {
        if node.variable() == Some(self.variable) {
            self.count += 1;
            self.repeats |= at.in_loop;
            self.is_hidden |= at.is_hidden;
            self.is_borrowed |= at.is_borrowed && !at.is_consumed;
        }
        let numbers = node.numeric_operands();
        for (position, child) in node.children().into_iter().enumerate() {
            let inner = Position {
                in_loop: at.in_loop || (position == 1 && matches!(node.kind, Kind::For { .. })),
                is_hidden: at.is_hidden || hides(node) || node.may_shadow(),
                is_borrowed: node.form().is_some()
                    && (at.is_borrowed
                        || (position == 0 && matches!(node.form(), Some(Form::Reference | Form::Method(_))))),
                is_consumed: numbers.iter().any(|number| std::ptr::eq(*number, child))
                    || (node.form().is_some() && at.is_consumed)
                    || (position == 0 && matches!(node.kind, Kind::If { .. } | Kind::For { .. })),
            };
            self.find(child, inner);
        }
    }
}
