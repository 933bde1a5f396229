//! A `for` in a `min` or `max` over a split point, whose candidate is a sum of terms that each lack one of the cell's indices.
//! The quadrangle inequality, which the runtime checks, then rules out most rounds.

use super::Reducing;
use crate::analyse::affine::{Affine, Atom};
use crate::ir::*;
use crate::plan::Filling;

/// The runtime leaves a shorter range or row to the plain loop.
const FEWEST_ROUNDS: i128 = 32;

pub struct Splits {
    pub table: TableId,
    pub least: bool,
    pub shape: Shape,
    /// The statements of the body. Only `rest` uses their variables.
    pub statements: Vec<Statement>,
    /// The terms beside the parts, in the order that they are applied, each with whether it is subtracted.
    pub rest: Vec<(bool, Node)>,
}

pub enum Shape {
    /// The parts that vary with the first round, and those that vary with the last. The rest is the same in all rounds.
    Intervals([Vec<Node>; 2]),
    /// No part varies with the innermost loop, which runs over the dimension `inner`. The rest varies with no other.
    Layers { parts: Vec<Node>, inner: usize, rises: bool },
}

impl Splits {
    pub fn description(&self) -> &'static str {
        match self.shape {
            Shape::Intervals(_) => {
                "each split is sought between those of the two shorter intervals, where the quadrangle inequality holds"
            }
            Shape::Layers { .. } => {
                "later layers search a queue of splits, where the first finds that the quadrangle inequality holds"
            }
        }
    }
}

pub fn find(filling: Filling, reducing: &Reducing) -> Option<Splits> {
    let (function, table) = (filling.function, reducing.table);
    // Threads cannot share what was checked, and a trace shows every read.
    let is_alone = function.options.parallel.is_none() && function.options.trace.is_none();
    (is_alone && function[table].may_hold_integers() && function[table].modulus.is_none()).then_some(())?;
    let rounds = reducing.items.rounds()?;
    may_be_long(Affine::range(function, &[], rounds.first, rounds.end, rounds.inclusive)).then_some(())?;
    intervals(filling, reducing, rounds).or_else(|| layers(filling, reducing))
}

fn intervals(filling: Filling, reducing: &Reducing, rounds: Rounds) -> Option<Splits> {
    let function = filling.function;
    let [first, last] = [rounds.first, rounds.end].map(|end| followed_index(function, end));
    let (first, last) = first.zip(last).filter(|(first, last)| first != last)?;
    let mut dimensions = function[reducing.table].dimensions.iter();
    dimensions.all(|dimension| may_be_long(Affine::ends(function, dimension))).then_some(())?;
    let follows =
        |part: &Node, index| varies_only_with(function, part, &|used| used == reducing.variable || used == index);
    let sum = Sum {
        arithmetic: Arithmetic::Table(reducing.table),
        is_rest: &|term| !term.mentions(reducing.variable),
        is_part: &|term| follows(term, first) || follows(term, last),
    };
    sum.of_body(filling, reducing, |parts| {
        let (left, right): (Vec<Node>, Vec<Node>) = parts.into_iter().partition(|part| follows(part, first));
        (!left.is_empty() && !right.is_empty()).then_some(Shape::Intervals([left, right]))
    })
}

fn layers(filling: Filling, reducing: &Reducing) -> Option<Splits> {
    let (function, table) = (filling.function, reducing.table);
    let [_, .., (innermost, _)] = filling.nest.around(table)[..] else { return None };
    let (inner, rises) = (innermost.dimension(table)?, innermost.direction == Direction::Up);
    let index = function[table].dimensions[inner].binding;
    may_be_long(Affine::ends(function, &function[table].dimensions[inner])).then_some(())?;
    // A range that stays put goes over states, whose weights seldom meet the inequality.
    reducing.items.variables().any(|used| used == index || function[used].role == Role::Local).then_some(())?;
    let inside: Vec<BindingId> = reducing.body.descendants().flat_map(Node::bindings).collect();
    let is_layer = |used: BindingId| used != index && function[used].role != Role::Local;
    let sum = Sum {
        arithmetic: Arithmetic::Table(table),
        is_rest: &|term| {
            reads_of_group(filling, term).next().is_none()
                && varies_only_with(function, term, &|used| {
                    [reducing.variable, index].contains(&used) || inside.contains(&used)
                })
        },
        is_part: &|term| varies_only_with(function, term, &|used| used == reducing.variable || is_layer(used)),
    };
    let splits = sum.of_body(filling, reducing, |parts| Some(Shape::Layers { parts, inner, rises }))?;
    // Otherwise the rounds keep their order from cell to cell, and a running extreme does better.
    let joins_both = |term: &Node| {
        term.variables().any(|used| inside.contains(&used))
            || (term.mentions(index) && term.mentions(reducing.variable))
    };
    splits.rest.iter().any(|(_, term)| joins_both(term)).then_some(splits)
}

fn may_be_long([first, last]: [Option<Affine>; 2]) -> bool {
    let distance = first.zip(last).and_then(|(first, last)| last.plus(-1, &first)?.as_constant());
    distance.is_none_or(|distance| distance >= FEWEST_ROUNDS)
}

/// The one index that an end of a range moves with, step for step.
fn followed_index(function: &Function, end: &Node) -> Option<BindingId> {
    let index = end.variables().find(|&used| matches!(function[used].role, Role::Index { .. }))?;
    let offset = Affine::of(function, &[], end)?.plus(-1, &Affine::variable(index))?;
    offset.as_constant().map(|_| index)
}

/// Whether each variable that `node` takes from inside the rule is `allowed`.
fn varies_only_with(function: &Function, node: &Node, allowed: &dyn Fn(BindingId) -> bool) -> bool {
    let own: Vec<BindingId> = node.descendants().flat_map(Node::bindings).collect();
    node.variables().all(|used| function[used].role == Role::Outer || own.contains(&used) || allowed(used))
}

fn reads_of_group<'n>(filling: Filling<'n>, node: &'n Node) -> impl Iterator<Item = &'n Read> {
    node.descendants().filter_map(Node::read).filter(move |read| filling.tables.contains(&read.table))
}

/// Takes a candidate apart. Each step of it is some of the parts plus a start of the rest, so bounds on those are bounds on it.
struct Sum<'a> {
    arithmetic: Arithmetic,
    is_rest: &'a dyn Fn(&Node) -> bool,
    is_part: &'a dyn Fn(&Node) -> bool,
}

impl Sum<'_> {
    fn of_body(
        &self,
        filling: Filling,
        reducing: &Reducing,
        shape: impl FnOnce(Vec<Node>) -> Option<Shape>,
    ) -> Option<Splits> {
        let Reducer::Extreme(side) = reducing.reducer else { return None };
        let (mut node, mut statements, mut parts) = (reducing.body, Vec::new(), Vec::new());
        loop {
            node = match &node.kind {
                Kind::Block { statements: more, tail: Some(tail) } => {
                    statements.extend(more.iter().cloned());
                    tail
                }
                Kind::Offer(value) | Kind::Pick { value, .. } => value,
                _ => break,
            };
        }
        statements.iter().flat_map(Statement::nodes).all(self.is_rest).then_some(())?;
        let rest = self.rest(node, &mut parts)?;
        // This also shows that the rounds are integers.
        let counts_rounds = |subscript: &Node| {
            Affine::of(filling.function, &[], subscript)
                .is_some_and(|sum| sum.terms.contains_key(&Atom::Variable(reducing.variable)))
        };
        let reads = parts.iter().flat_map(|part| reads_of_group(filling, part));
        reads.flat_map(|read| &read.subscripts).any(counts_rounds).then_some(())?;
        Some(Splits { table: reducing.table, least: side == Extreme::Least, shape: shape(parts)?, statements, rest })
    }

    /// Gives the rest of `node`, and adds its parts to `parts`.
    fn rest(&self, node: &Node, parts: &mut Vec<Node>) -> Option<Vec<(bool, Node)>> {
        let with = |mut rest: Vec<_>, is_subtracted: bool, term: &Node| {
            rest.push((is_subtracted, term.clone()));
            rest
        };
        match &node.unbraced().kind {
            Kind::Binary { operator, left, right, arithmetic, .. }
                if *arithmetic == self.arithmetic && !(self.is_part)(node) =>
            {
                match (operator, (self.is_rest)(left), (self.is_rest)(right)) {
                    (Operator::Add | Operator::Subtract, _, true) => {
                        Some(with(self.rest(left, parts)?, *operator == Operator::Subtract, right))
                    }
                    (Operator::Add, true, _) => Some(with(self.rest(right, parts)?, false, left)),
                    (Operator::Add, ..) => {
                        let sides = [self.rest(left, parts)?, self.rest(right, parts)?];
                        sides.iter().any(Vec::is_empty).then(|| sides.concat())
                    }
                    _ => None,
                }
            }
            _ => (self.is_part)(node).then(|| parts.push(node.clone())).map(|()| Vec::new()),
        }
    }
}
