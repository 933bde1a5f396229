//! Puts the factors of a product that stay the same throughout a streak first, where the optimiser takes them out of it.

use super::survey::Surveyor;
use crate::ir::*;
use proc_macro2::Span;

/// An order that overflows where the written one would not is no fault: the streak is then done again as written.
pub fn gather_still(surveyor: &Surveyor, node: &mut Node) {
    let mut factors = Vec::new();
    if !flatten(node, Arithmetic::Table(surveyor.table), &mut factors) || factors.len() < 3 {
        return node.children_mut().into_iter().for_each(|child| gather_still(surveyor, child));
    }
    let (mut ordered, moving): (Vec<Node>, Vec<Node>) =
        factors.into_iter().partition(|factor| surveyor.slope(factor) == Some(0));
    ordered.extend(moving);
    let Kind::Binary { operator, token, arithmetic, .. } = node.kind else { return };
    let times = |left: Node, right: Node| {
        let kind = Kind::Binary { operator, token, left: Box::new(left), right: Box::new(right), arithmetic };
        Node::new(kind, node.location)
    };
    if let Some(product) = ordered.into_iter().reduce(times) {
        node.kind = product.kind;
    }
}

/// Lists the factors, if all are literals or plain places.
fn flatten(node: &Node, ours: Arithmetic, factors: &mut Vec<Node>) -> bool {
    match &node.kind {
        Kind::Binary { operator: Operator::Multiply, left, right, arithmetic, .. } if *arithmetic == ours => {
            return flatten(left, ours, factors) && flatten(right, ours, factors);
        }
        Kind::Integer { .. } => factors.push(node.clone()),
        Kind::Admit { arithmetic, operand } if node.origin.is_none() && is_place(operand) => {
            // Another type's product need not commute, so its streak is declined.
            let hole = Host::hole(0, Span::mixed_site());
            let template = quote::quote_spanned!(Span::mixed_site() => (match __dp::streak::Held(&#hole).integer() {
                __dp::Some(__dp_factor) => __dp_factor,
                __dp::None => return __dp::Err(__dp::Stop::Declined),
            }));
            let integer = Node::new(
                Kind::Host(Host { form: Form::Field, template, holes: vec![(**operand).clone()] }),
                node.location,
            );
            factors.push(Node::new(Kind::Admit { arithmetic: *arithmetic, operand: Box::new(integer) }, node.location));
        }
        _ => return false,
    }
    true
}

fn is_place(node: &Node) -> bool {
    matches!(node.kind, Kind::Variable(..))
        || matches!(node.form(), Some(Form::Index | Form::Field | Form::Dereference))
}
