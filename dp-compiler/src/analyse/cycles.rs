//! Cycles that the rules show before they run.

use super::dependence::Dependence;
use crate::diagnostics::Diagnostics;
use crate::ir::*;

pub fn check(function: &Function, dependences: &[Dependence], diagnostics: &mut Diagnostics) {
    for id in function.table_ids().filter(|&id| function[id].start.is_none()) {
        let table = &function[id];
        let certain = dependences.iter().filter(|read| read.unconditional && read.reader == id && read.target() == id);
        let offsets: Vec<(&Dependence, Vec<i128>)> =
            certain.filter_map(|read| Some((read, read.constant_offsets(|offset| offset.known)?))).collect();
        for (read, _) in offsets.iter().filter(|(_, offsets)| offsets.iter().all(|&offset| offset == 0)) {
            let cell = &read.read.text;
            let fix = match table.holds_truths() || could_settle(read) {
                true => format!(
                    "read another cell; if cells should improve until they settle, declare `{}` with `from INF`",
                    table.name
                ),
                false => format!(
                    "read another cell, or solve for this one: `{cell} = rest + p * {cell}` is `{cell} = rest / (1 - p)`"
                ),
            };
            diagnostics.report(read.location, format!("`{cell}` needs itself"), fix);
        }
        if !matches!(&table.clauses[..], [only] if only.matches_all()) {
            continue;
        }
        let mut pairs = offsets
            .iter()
            .enumerate()
            .flat_map(|(position, later)| offsets[..position].iter().map(move |earlier| (earlier, later)));
        if let Some(((earlier, _), (later, _))) = pairs.find(|((_, a), (_, b))| are_opposite(a, b)) {
            diagnostics.report(
                later.location,
                format!(
                    "`{}` and `{}` lie in opposite directions, so neighbouring cells need each other",
                    earlier.read.text, later.read.text
                ),
                format!("guard the reads, or declare `{}` with `from INF` to let its cells settle", table.name),
            );
        }
    }
}

/// Whether the read is a candidate, or a term of one. A weighted one, as in an expectation, would stay infinite.
fn could_settle(dependence: &Dependence) -> bool {
    let is_read = |part: &Node| part.read().is_some_and(|read| read.id == dependence.read.id);
    let around =
        || dependence.clause.nodes().flat_map(Node::descendants).filter(|node| node.descendants().any(is_read));
    let weighs =
        |node: &Node| matches!(node.kind, Kind::Binary { operator: Operator::Multiply | Operator::Divide, .. });
    around().any(Node::may_choose) && !around().any(weighs)
}

/// Whether one offset is a negative multiple of the other.
fn are_opposite(a: &[i128], b: &[i128]) -> bool {
    let Some(pivot) = a.iter().position(|&offset| offset != 0) else { return false };
    let parallel = a.iter().zip(b).all(|(x, y)| x.checked_mul(b[pivot]) == y.checked_mul(a[pivot]));
    parallel && a[pivot].signum() == -b[pivot].signum()
}
