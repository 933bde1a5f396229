//! Puts the arithmetic on a segment's inputs in the form that the optimiser vectorises. A form that overflows where the written
//! one would not is no fault: the segment is then done again as written.

use crate::ir::*;
use crate::plan::partition::Partitioner;

pub fn rearrange(partitioner: &Partitioner, node: &mut Node) {
    let table = partitioner.table;
    let rearranged = match &node.kind {
        Kind::Admit { operand, arithmetic }
            if *arithmetic == Arithmetic::Table(table) && operand.arithmetic() == Some(Arithmetic::Own) =>
        {
            promoted(table, operand).filter(|_| partitioner.slope(operand) != Some(0))
        }
        _ => with_invariant_factors_first(partitioner, node),
    };
    match rearranged {
        Some(rearranged) => *node = rearranged,
        None => node.children_mut().into_iter().for_each(|child| rearrange(partitioner, child)),
    }
}

/// The input as a cell. Another type's operators obey no laws, so its segment is declined.
fn as_cell(table: TableId, input: &Node) -> Option<Node> {
    let arithmetic = Arithmetic::Table(table);
    match input.kind {
        Kind::Integer { value, .. } => Some(Node::integer(value, arithmetic, input.location)),
        _ => Some(integer(input)?.admitted(arithmetic)),
    }
}

fn integer(input: &Node) -> Option<Node> {
    let is_plain = input.is_place() || input.form() == Some(&Form::Cast);
    (is_plain && input.origin.is_none())
        .then(|| Node::new(Kind::Planned(Planned::Integer(input.clone().into())), input.location))
}

fn with_invariant_factors_first(partitioner: &Partitioner, product: &Node) -> Option<Node> {
    let arithmetic = Arithmetic::Table(partitioner.table);
    let factors = Some(product.chain(Operator::Multiply, arithmetic)).filter(|factors| factors.len() > 2)?;
    let mut factors: Vec<&Node> = factors.into_iter().map(Node::unconverted).collect();
    factors.sort_by_key(|factor| !matches!(factor.kind, Kind::Planned(_)) && partitioner.slope(factor) != Some(0));
    let cells: Vec<Node> =
        factors.into_iter().map(|factor| as_cell(partitioner.table, factor)).collect::<Option<_>>()?;
    cells.into_iter().reduce(|left, right| left.applied(Operator::Multiply, right, arithmetic))
}

/// The value of a `let` such as `p[i] * p[k]`, in the table's arithmetic, which needs no branch to watch for overflow.
fn promoted(table: TableId, node: &Node) -> Option<Node> {
    let Kind::Binary { operator, left, right, arithmetic: Arithmetic::Own, .. } = &node.kind else {
        return as_cell(table, node);
    };
    let mut leaves = std::iter::successors(Some(node), |part| part.operands().first().copied()).chain([&**right]);
    let value = promoted(table, left)?.applied(*operator, promoted(table, right)?, Arithmetic::Table(table));
    Some(Node::new(Kind::Planned(Planned::Within(table, [leaves.find_map(integer)?, value].into())), node.location))
}
