//! A `for` whose candidates separate into *terms*, which belong to a place on a line, and what the cell asks of them.
//!
//! One index around the loop is its *driver*: cells that differ only in it share their terms. The place of a round is its
//! variable, or else the one expression such as `i - k` through which the variable and the driver reach the terms.

mod cases;
mod polynomial;

pub use cases::{Case, Filter, Guard, Side};
pub use polynomial::{Factor, Narrow, Polynomial, Separation, Varies};

use super::{Reducing, may_be_long};
use crate::analyse::affine::{Affine, Atom};
use crate::analyse::dependence::uncapped;
use crate::ir::*;
use crate::normalise::substitute_all;
use crate::plan::Filling;
use std::collections::BTreeSet;

/// What stands in the way.
pub type Obstacle = &'static str;

pub const MIXED: Obstacle = "its candidates do not separate into terms in its variable and terms in the cell's indices";
pub const SHORT: Obstacle = "it has only a few rounds";

pub struct Separated {
    pub table: TableId,
    pub reducer: Reducer,
    /// What a place stands for, if that is not the variable.
    pub position: Option<Separation>,
    /// The other indices that terms depend on, and the one among them that changes faster than the driver.
    pub line: Vec<BindingId>,
    pub lane: Option<BindingId>,
    /// The rule's variables that change with the driver, and last the driver itself.
    #[cfg_attr(not(feature = "study"), expect(dead_code))]
    pub asked: Vec<BindingId>,
    pub cases: Vec<Case>,
    /// Whether a path finds the winning round in the same way.
    pub serves_paths: bool,
}

/// Tells how the parts of a loop's body vary.
#[derive(Clone, Copy)]
struct Separator<'a> {
    filling: Filling<'a>,
    table: TableId,
    variable: BindingId,
    /// The driver, and the rule's variables outside the loop that may change with it.
    asked: &'a [BindingId],
    position: Option<&'a Node>,
}

pub fn find(filling: Filling, reducing: &Reducing) -> Result<Separated, Obstacle> {
    let (function, &Reducing { table, reducer, variable, .. }) = (filling.function, reducing);
    let rounds = reducing.items.rounds().ok_or("it does not go through a range")?;
    if !function[table].may_hold_integers() {
        return Err("floats round, so their candidates cannot be regrouped");
    } else if reducer == Reducer::Product {
        return Err("only `sum`, `min` and `max` are rewritten");
    }
    for first in uncapped(rounds.first, Extreme::Greatest) {
        let mut ends = uncapped(rounds.end, Extreme::Least).into_iter();
        ends.try_for_each(|end| is_long(Affine::range(function, &[], first, end, rounds.inclusive)))?;
    }
    let body = &substitute_all(function, reducing.body);
    let inside: Vec<BindingId> = body.descendants().flat_map(Node::bindings).chain([variable]).collect();
    let locals = body.variables().filter(|&used| function[used].role == Role::Local && !inside.contains(&used));
    let (locals, loops): (Vec<BindingId>, _) = (locals.collect(), filling.nest.around(table));
    let indices: Vec<&Dimension> =
        loops.iter().filter_map(|(around, _)| Some(&function[table].dimensions[around.dimension(table)?])).collect();
    let positions =
        body.descendants().filter(|part| matches!(part.kind, Kind::Binary { .. }) && part.mentions(variable));
    let positions: Vec<Option<&Node>> = [None].into_iter().chain(positions.map(Some)).collect();

    let mut obstacle = MIXED;
    for (depth, driver) in indices.iter().enumerate().rev() {
        let is_asked =
            |&local: &BindingId| sources(function, table, local).is_none_or(|all| all.contains(&driver.binding));
        let asked = &locals.iter().copied().filter(is_asked).chain([driver.binding]).collect::<Vec<_>>();
        for &position in positions.iter().filter(|_| is_long(Affine::ends(function, driver)).is_ok()) {
            let separator = Separator { filling, table, variable, asked, position };
            match separator.separated(reducer, body, &indices[..depth], &indices[depth + 1..]) {
                Ok(separated) => return Ok(separated),
                Err(other) if obstacle == MIXED => obstacle = other,
                Err(_) => {}
            }
        }
    }
    Err(obstacle)
}

/// The variables from outside the rule that decide a variable's value. `None` if more than `let`s go into it.
fn sources(function: &Function, table: TableId, variable: BindingId) -> Option<BTreeSet<BindingId>> {
    let nodes = function[table].nodes().flat_map(Node::descendants);
    let statements: Vec<&Statement> = nodes
        .flat_map(|node| if let Kind::Block { statements, .. } = &node.kind { &statements[..] } else { &[] })
        .collect();
    let (mut found, mut pending) = (BTreeSet::new(), vec![variable]);
    while let Some(next) = pending.pop() {
        if found.insert(next) && function[next].role == Role::Local {
            let value = statements.iter().find_map(|statement| match statement {
                Statement::Let { pattern, value, .. } if pattern.bindings.contains(&next) => value.as_ref(),
                _ => None,
            });
            pending
                .extend(value.filter(|value| !function[next].mutable && function.is_transparent(value))?.variables());
        }
    }
    Some(found)
}

fn is_long(ends: [Option<Affine>; 2]) -> Result<(), Obstacle> {
    may_be_long(ends).then_some(()).ok_or(SHORT)
}

impl Separator<'_> {
    fn separated(
        self,
        reducer: Reducer,
        body: &Node,
        outer: &[&Dimension],
        inner: &[&Dimension],
    ) -> Result<Separated, Obstacle> {
        let position = self.position.map(|position| self.linear(position, None).ok_or(MIXED)).transpose()?;
        let mut is_strided = false;
        if let Some(Separation { products, operands, .. }) = &position {
            let [[_, step]] = &products[..] else { return Err(MIXED) };
            step.operands().all(|number| self.is_fixed(&operands[number].node)).then_some(()).ok_or(MIXED)?;
            is_strided = step.as_constant().is_none_or(|step| step.abs() != 1);
        }
        let cases = self.cases(reducer, body)?;
        let speculates = cases.iter().any(|case| !case.guards.is_empty());
        let position = position.map(|position| position.speculated(self.filling.function, [false, speculates]));
        let variables: BTreeSet<_> = cases.iter().flat_map(Case::terms).flat_map(Node::variables).collect();
        let variables: Vec<_> = variables
            .into_iter()
            .filter_map(|used| sources(self.filling.function, self.table, used))
            .flatten()
            .collect();
        let is_used = |index: &&BindingId| variables.contains(index);
        let used = |indices: &[&Dimension]| -> Vec<BindingId> {
            indices.iter().map(|index| &index.binding).filter(is_used).copied().collect()
        };
        let lane = match used(inner)[..] {
            [] => None,
            [only] if !is_strided => Some(only),
            _ => return Err("too many of its ranges would be in progress at once"),
        };
        let (line, position) = ([used(outer), used(inner)].concat(), position.transpose()?);
        Ok(Separated {
            table: self.table,
            reducer,
            position,
            line,
            lane,
            asked: self.asked.to_vec(),
            cases,
            serves_paths: false,
        })
    }

    /// Whether it is the same for a whole line.
    fn is_fixed(self, node: &Node) -> bool {
        node.variables().all(|used| used != self.variable && !self.asked.contains(&used))
    }

    /// `None` if it depends on both the round and the cell.
    fn varies(self, node: &Node) -> Option<Varies> {
        match (self.is_fixed(node), node.mentions(self.variable)) {
            (true, _) => Some(Varies::Never),
            (false, false) => Some(Varies::ByCell),
            (false, true) => self.follows_place(node).then_some(Varies::ByPlace),
        }
    }

    fn follows_place(self, node: &Node) -> bool {
        let is_position = || {
            let Some(position) = self.position else { return node.variable() == Some(self.variable) };
            let [own, wanted] = [node, position].map(|sum| Affine::of(self.filling.function, &[], sum));
            let is_fixed = |atom: &Atom| {
                let mut fixed = node.descendants().chain(position.descendants()).filter(|part| self.is_fixed(part));
                fixed.any(|part| atom.is(part))
            };
            let mut rests = [1, -1].into_iter().filter_map(|sign| own.clone()?.plus(sign, wanted.as_ref()?));
            rests.any(|rest| rest.terms.keys().all(is_fixed))
        };
        self.is_fixed(node)
            || is_position()
            || (node.variable().is_none() && node.children().into_iter().all(|child| self.follows_place(child)))
    }
}

impl Separated {
    /// Every expression that it evaluates.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let position = self.position.iter().flat_map(|position| &position.operands);
        position.map(|operand| &operand.node).chain(self.cases.iter().flat_map(Case::parts).map(|(node, _)| node))
    }

    /// Whether its expressions mean the same inside the loop of the rule as it is `written`.
    pub fn suits(&self, function: &Function, written: &Table) -> bool {
        let bound: Vec<BindingId> = written.nodes().flat_map(Node::descendants).flat_map(Node::bindings).collect();
        let own: Vec<BindingId> = self.nodes().flat_map(Node::descendants).flat_map(Node::bindings).collect();
        let is_hidden = |used: BindingId| {
            let hiders = bound.iter().filter(|&&other| other != used && function[other].name == function[used].name);
            let is_repeated = |other: &BindingId| {
                let is_for = |node: &Node| node.loop_pattern().is_some_and(|pattern| pattern.bindings == [*other]);
                written.nodes().flat_map(Node::descendants).any(is_for)
            };
            // The variables of two innermost loops are never in scope together.
            hiders.into_iter().any(|other| !(is_repeated(other) && is_repeated(&used)))
        };
        let is_declared = |used: BindingId| function[used].role != Role::Local || bound.contains(&used);
        let mut free = self.nodes().flat_map(Node::variables).filter(|used| !own.contains(used));
        free.all(|used| is_declared(used) && !is_hidden(used))
    }

    /// Whether a cell takes a logarithm, and not constant time.
    pub fn searches(&self) -> bool {
        self.cases.iter().any(|case| case.filter.is_some() || self.has_lines(case))
    }

    /// Whether the candidates of a case are straight lines in a term of the cell.
    pub fn has_lines(&self, case: &Case) -> bool {
        self.reducer != Reducer::Sum && case.value.products.len() > 1
    }

    pub fn description(&self) -> &'static str {
        if self.cases.iter().any(|case| self.has_lines(case)) {
            "a `for` searches the hull of its candidates, which are straight lines"
        } else if self.searches() {
            "a `for` searches running totals of its candidates, sorted by their keys"
        } else if self.position.as_ref().is_some_and(|position| position.products[0][1].as_constant().is_none()) {
            "a `for` slides a window for each residue of its step"
        } else {
            "a `for` keeps running totals: prefix sums, a window that slides, or a sparse table"
        }
    }
}
