//! Turns a quotient of residues into a product: `x / (a * b)` is `x * (1 / a) * (1 / b)`. The rule is then as linear in `x`
//! as any product is, and each divisor is as simple as it can be. A product has an inverse just if its factors do.

use super::{Rules, each_node};
use crate::ir::*;

pub fn to_products(Rules { function, clauses, .. }: Rules) {
    each_node(clauses, &mut |node| {
        let Kind::Binary { operator: Operator::Divide, left, right, arithmetic, .. } = &node.kind else { return };
        if function.inverting(*arithmetic).is_none() || left.is_one() {
            return;
        }
        let inverses = right.chain(Operator::Multiply, *arithmetic).into_iter().map(|factor| {
            Node::integer(1, *arithmetic, factor.location).applied(Operator::Divide, factor.clone(), *arithmetic)
        });
        *node = inverses.fold(Node::clone(left), |product, by| product.applied(Operator::Multiply, by, *arithmetic));
    });
}
