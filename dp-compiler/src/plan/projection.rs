//! Turns the limits of a set of cells into ranges, for any order of its indices. `[x in 0..=n][y in 0..=n - x]` is also
//! `[y in 0..=n][x in 0..=n - y]`, by Fourier-Motzkin elimination.

use crate::analyse::affine::{Affine, Atom};
use crate::analyse::limits;
use crate::ir::*;

/// Elimination may square their number at each step.
const MOST_LIMITS: usize = 32;

/// The range of each dimension in `order`, in terms of those before it.
pub fn ranges(function: &Function, table: &Table, order: &[usize]) -> Option<Vec<Range>> {
    let (mut limits, mut ranges) = (limits::of_ranges(function, table)?, Vec::new());
    for &dimension in order.iter().rev() {
        ranges.insert(0, eliminate(function, table, dimension, &mut limits)?);
    }
    Some(ranges)
}

/// The range that `limits` give a dimension. They are left as the limits of the other dimensions.
pub fn eliminate(function: &Function, table: &Table, dimension: usize, limits: &mut Vec<Affine>) -> Option<Range> {
    let (index, mut firsts, mut lasts) = (Atom::Variable(table.dimensions[dimension].binding), Vec::new(), Vec::new());
    for mut limit in std::mem::take(limits) {
        match limit.terms.remove(&index) {
            None => limits.push(limit),
            Some(1) => firsts.push(Affine::default().plus(-1, &limit)?),
            Some(-1) => lasts.push(limit),
            Some(_) => return None,
        }
    }
    for (first, last) in firsts.iter().flat_map(|first| lasts.iter().map(move |last| (first, last))) {
        let implied = [last.clone().plus(-1, first)?];
        if !limits::imply(limits, &implied) {
            limits.extend(implied);
        }
    }
    let (first, end) =
        (extreme(function, table, Extreme::Greatest, &firsts)?, extreme(function, table, Extreme::Least, &lasts)?);
    let jagged = table.dimensions.iter().any(|other| first.mentions(other.binding) || end.mentions(other.binding));
    (limits.len() <= MOST_LIMITS).then_some(Range { first, end, inclusive: true, jagged })
}

fn extreme(function: &Function, table: &Table, side: Extreme, sums: &[Affine]) -> Option<Node> {
    let (terms, location) = (terms(function, table), table.dimensions[0].range()?.first.location);
    let mut nodes = sums.iter().map(|sum| sum.node(function, &terms, location)).collect::<Option<Vec<Node>>>()?;
    if nodes.len() <= 1 {
        return nodes.pop();
    }
    let candidates = nodes.into_iter().map(|node| Node::new(Kind::Offer(Box::new(node)), location)).collect();
    let reduce = Reduce { reducer: Reducer::Extreme(side), candidates, method: None, arithmetic: Arithmetic::Index };
    Some(Node::new(Kind::Reduce(reduce), location))
}

/// What a new range may be made of. A jagged one is evaluated for each row, and keeps what it uses borrowed.
fn terms(function: &Function, table: &Table) -> Vec<Node> {
    let jagged = || table.dimensions.iter().filter_map(Dimension::range).filter(|range| range.jagged);
    let is_borrowed = |variable: BindingId| {
        table.clauses.iter().any(|clause| clause.mentions(variable))
            || jagged().any(|range| range.first.mentions(variable) || range.end.mentions(variable))
    };
    let may_move = |term: &&Node| match term.variable() {
        Some(variable) => {
            function[variable].role == Role::Outer && (!function[variable].mutable || is_borrowed(variable))
        }
        None => {
            term.variables().all(|variable| function[variable].role == Role::Outer && is_borrowed(variable))
                && term.descendants().all(|part| part.form() != Some(&Form::Typed))
                && limits::is_inert(function, term)
        }
    };
    let location = table.clauses[0].location;
    let indices =
        table.dimensions.iter().map(|index| Node::new(Kind::Variable(index.binding, index.name.clone()), location));
    let inputs = table.nodes().flat_map(Node::descendants).filter(may_move).cloned();
    indices.chain(inputs).map(|term| term.admitted(Arithmetic::Index)).collect()
}
