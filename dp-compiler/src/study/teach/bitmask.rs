//! Recognises a read whose subscript certainly sets or clears a bit of the index, and so is never the same mask.

use crate::analyse::affine::Affine;
use crate::analyse::dependence::Dependence;
use crate::ir::*;

/// Whether `subscript` is a larger mask than the index, for a fill that goes down, or a smaller one for one that goes up.
pub fn is_earlier(site: &Site, subscript: &Node, going: Direction) -> bool {
    match (site.with_index(subscript.unconverted()), going) {
        (Some((Form::BitOr, bit)), Direction::Down) => is_one_bit(bit) && site.is_tested(bit, Relation::Equal),
        (Some((Form::BitXor, part)), Direction::Up) => site.is_set(part),
        (Some((Form::BitAnd, kept)), Direction::Up) => {
            kept.form() == Some(&Form::Not) && site.is_set(kept.children()[0])
        }
        _ => false,
    }
}

fn is_one_bit(node: &Node) -> bool {
    matches!(&node.kind, Kind::Shift { literal, .. } if literal.is_one())
}

fn is_variable(node: &Node, binding: BindingId) -> bool {
    node.unconverted().variable() == Some(binding)
}

/// The tests that all hold where `condition` does.
fn conjuncts(condition: &Node) -> Vec<&Node> {
    match condition.form() {
        Some(Form::And) => condition.children().into_iter().flat_map(conjuncts).collect(),
        _ => vec![condition],
    }
}

/// Where a read stands.
pub struct Site<'a> {
    pub function: &'a Function,
    pub read: &'a Dependence<'a>,
    pub index: BindingId,
}

impl Site<'_> {
    /// The form and the other operand of `index <operator> other`.
    fn with_index<'n>(&self, node: &'n Node) -> Option<(&'n Form, &'n Node)> {
        let Kind::Host(Host { form, holes, .. }) = &node.kind else { return None };
        let [left, right] = &holes[..] else { return None };
        is_variable(left, self.index).then_some((form, right))
    }

    fn is_inside(&self, node: &Node) -> bool {
        node.descendants().filter_map(Node::read).any(|read| read.id == self.read.read.id)
    }

    /// Whether a test on the way to the read says `index & bit <relation> 0`.
    fn is_tested(&self, bit: &Node, relation: Relation) -> bool {
        let clause = self.read.clause;
        let guard = clause.guard.iter().filter(|_| self.is_inside(&clause.value));
        let conditions = clause.value.descendants().filter_map(|node| match &node.kind {
            Kind::If { condition, then, .. } if self.is_inside(then) => Some(&**condition),
            _ => None,
        });
        let value = |node: &Node| Affine::of(self.function, &[], node);
        guard.chain(conditions).flat_map(conjuncts).any(|test| {
            let Kind::Compare { relation: tested, left, right, .. } = &test.kind else { return false };
            let is_bit = |other: &Node| value(bit).is_some() && value(other) == value(bit);
            *tested == relation
                && matches!(right.kind, Kind::Integer { value: 0, .. })
                && matches!(self.with_index(left), Some((Form::BitAnd, other)) if is_bit(other))
        })
    }

    /// Whether `part` has a bit, and none that the index lacks.
    fn is_set(&self, part: &Node) -> bool {
        match &part.kind {
            Kind::Shift { by, .. } if is_one_bit(part) => {
                self.is_tested(part, Relation::NotEqual) || self.comes_from("bits", by)
            }
            _ => self.comes_from("submasks", part),
        }
    }

    /// Whether `variable` is bound by a `for` over `helper(index)`.
    fn comes_from(&self, helper: &str, variable: &Node) -> bool {
        self.read.clause.value.descendants().any(|node| {
            let Kind::For { pattern, items, .. } = &node.kind else { return false };
            let [name, mask] = items.children()[..] else { return false };
            let is_helper = items.form() == Some(&Form::Call) && name.keyword().is_some_and(|name| name == helper);
            let bound = pattern.name().filter(|&bound| !self.function[bound].mutable);
            is_helper && is_variable(mask, self.index) && bound.is_some_and(|bound| is_variable(variable, bound))
        })
    }
}
