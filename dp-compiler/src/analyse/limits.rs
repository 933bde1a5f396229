//! Sets of cells as *limits*: sums that are all at least 0 in just those cells.

use super::affine::Affine;
use super::dependence::uncapped;
use super::facts::Effects;
use crate::ir::*;

/// The cells in range.
pub fn of_ranges(function: &Function, table: &Table) -> Option<Vec<Affine>> {
    let mut limits = Vec::new();
    for dimension in &table.dimensions {
        let (range, index) = (dimension.range()?, Affine::variable(dimension.binding));
        for first in uncapped(&range.first, Extreme::Greatest) {
            limits.push(index.clone().plus(-1, &Affine::of(function, &[], first)?)?);
        }
        for end in uncapped(&range.end, Extreme::Least) {
            let [_, last] = Affine::range(function, &[], end, end, range.inclusive);
            limits.push(last?.plus(-1, &index)?);
        }
    }
    Some(limits)
}

/// The cells in which a condition has this `truth`.
pub fn of_condition(function: &Function, condition: &Node, truth: bool) -> Option<Vec<Affine>> {
    let (relation, sides, is_exact) = match &condition.kind {
        Kind::Host(Host { form: Form::Not, holes, .. }) => return of_condition(function, &holes[0], !truth),
        Kind::Host(Host { form, holes, .. }) if *form == if truth { Form::And } else { Form::Or } => {
            return Some(
                [of_condition(function, &holes[0], truth)?, of_condition(function, &holes[1], truth)?].concat(),
            );
        }
        Kind::Compare { relation, left, right, mode, .. } => {
            (if truth { *relation } else { relation.opposite() }, [&**left, &**right], *mode == Comparison::Exact)
        }
        _ => return None,
    };
    let ([lesser, greater], gap) = match relation {
        Relation::Less | Relation::LessOrEqual => (sides, relation == Relation::Less),
        Relation::Greater | Relation::GreaterOrEqual => ([sides[1], sides[0]], relation == Relation::Greater),
        Relation::Equal | Relation::NotEqual => return None,
    };
    let room = whole(function, greater)?.plus(-1, &Affine::constant(gap.into()))?;
    match distance(function, lesser.bare()) {
        Some(difference) => Some(vec![room.clone().plus(-1, &difference)?, room.plus(1, &difference)?]),
        None if is_exact => Some(vec![room.plus(-1, &whole(function, lesser)?)?]),
        None => None,
    }
}

/// Whether each of `wanted` follows from one of `known`.
pub fn imply(known: &[Affine], wanted: &[Affine]) -> bool {
    wanted
        .iter()
        .all(|wanted| known.iter().any(|known| known.terms == wanted.terms && known.constant <= wanted.constant))
}

/// The node as a sum, if nothing in it but whole numbers may fail.
fn whole(function: &Function, node: &Node) -> Option<Affine> {
    fn is_safe(function: &Function, node: &Node) -> bool {
        match node.arithmetic() {
            Some(Arithmetic::Index) if function.is_cheap(node) => {
                node.children().into_iter().all(|operand| is_safe(function, operand))
            }
            _ => is_inert(function, node),
        }
    }
    Affine::of(function, &[], node).filter(|_| is_safe(function, node))
}

/// Whether it is cheap, and gives a value wherever it is evaluated.
pub fn is_inert(function: &Function, node: &Node) -> bool {
    function.is_cheap(node)
        && !function.may(node, Effects::FAULT | Effects::PANIC)
        && node.descendants().all(|part| part.form() != Some(&Form::Index))
}

/// `i - j` for `i.abs_diff(j)` or `(i as i64 - j as i64).abs()`.
fn distance(function: &Function, node: &Node) -> Option<Affine> {
    let index = |node: &Node| function.is_ranged_index(node.bare()).then(|| Affine::of(function, &[], node))?;
    if let Some([from, to]) = node.method("abs_diff") {
        return index(from)?.plus(-1, &index(to)?);
    }
    // No table that starts at 0 and lists its rows has enough of them for such a cast to wrap.
    let widened = |node: &Node| {
        let Kind::Host(Host { form: Form::Cast, template, holes }) = &node.bare().kind else { return None };
        let is_wide = ["i32", "i64", "i128", "isize"].iter().any(|name| template.to_string().ends_with(name));
        index(&holes[0]).filter(|_| is_wide && function.dimension_of(&holes[0]).is_some_and(Dimension::starts_at_zero))
    };
    let difference = node.method("abs").or_else(|| node.method("unsigned_abs"))?[0].bare();
    let Kind::Binary { operator: Operator::Subtract, left, right, .. } = &difference.kind else { return None };
    widened(left)?.plus(-1, &widened(right)?)
}
