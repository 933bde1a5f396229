//! The ways to run a `for` inside a rule.

pub mod columns;
mod factors;
pub mod reduction;
pub mod separated;
pub mod sieve;
pub mod splits;
pub mod summed;
pub mod weighted;

use super::live::LiveRounds;
use super::{Filling, Group};
use crate::analyse::affine::Affine;
use crate::analyse::dead;
use crate::ir::*;
use reduction::Reduction;
use separated::{Obstacle, Separated};
use splits::Splits;
use std::collections::{BTreeMap, BTreeSet};
use weighted::Weighted;

pub const SHARES: &str = "each `for` starts from what those before it have found";

/// A range that is known to be shorter is left as it is.
const FEWEST_ROUNDS: i128 = 12;

pub enum Strategy {
    Separated(Box<Separated>),
    Weighted(Box<Weighted>),
    Splits(Box<Splits>),
    Partitioned(Box<Reduction>),
}

/// By the first variable of a `for`, what it tries in turn as it runs. The plain loop comes last.
#[derive(Default)]
pub struct Strategies {
    tried: BTreeMap<BindingId, Vec<Strategy>>,
    obstacles: BTreeMap<BindingId, Obstacle>,
}

/// An innermost `for` with one plain variable, among the candidates of a reducer of numbers. Its body may be copied.
pub struct Reducing<'a> {
    pub table: TableId,
    pub reducer: Reducer,
    pub variable: BindingId,
    pub items: &'a Node,
    pub body: &'a Node,
}

pub fn choose(filling: Filling, is_stencil: bool) -> Strategies {
    let (function, mut strategies) = (filling.function, Strategies::default());
    for (&table, clause) in
        filling.tables.iter().flat_map(|table| function[*table].clauses.iter().map(move |clause| (table, clause)))
    {
        let nodes = || clause.nodes().flat_map(Node::descendants);
        for node in nodes() {
            let Kind::For { pattern, items, body, .. } = &node.kind else { continue };
            let Some(&variable) = pattern.bindings.first() else { continue };
            let Some(reducer) = nodes().find_map(|around| reducer_of(function, table, around, node)) else { continue };
            let is_sparse = |around: &Node| {
                matches!(&around.kind, Kind::Reduce(reduce) if LiveRounds::of(function, reduce, pattern, items, body)
                .is_some_and(|rounds| filling.earlier.iter().flat_map(Group::live).any(|live| live.tables.contains(&rounds.table))))
            };
            if nodes().any(is_sparse) {
                continue;
            }
            let reducing = &Reducing { table, reducer, variable, items, body };
            let separated = separated::find(filling, reducing);
            strategies.obstacles.extend(separated.as_ref().err().map(|&obstacle| (variable, obstacle)));
            // A stencil's interior keeps up no transposed copy, and the short ranges of a separated loop would not repay one.
            let may_transpose = separated.is_err() || function.options.requires(Requirement::Simd);
            let splits = splits::find(filling, reducing).filter(|_| separated.is_err() && !filling.is_bounded());
            let each = [
                separated.ok().map(Box::new).map(Strategy::Separated),
                weighted::find(filling, reducing).map(Box::new).map(Strategy::Weighted),
                splits.map(Box::new).map(Strategy::Splits),
                reduction::find(filling, reducing, may_transpose && !is_stencil)
                    .map(Box::new)
                    .map(Strategy::Partitioned),
            ];
            // Those that run every round would evaluate the terms of dead ones.
            let may_be_dead = nodes().any(|around| matches!(&around.kind, Kind::Reduce(reduce) if dead::of_round(function, reduce, body).is_some()));
            let each = each
                .into_iter()
                .flatten()
                .filter(|strategy| !may_be_dead || matches!(strategy, Strategy::Separated(_)));
            strategies.tried.insert(variable, each.collect());
        }
    }
    strategies
}

/// The reducer that `around` is, if `repeat` is a [`Reducing`] loop of it.
fn reducer_of(function: &Function, table: TableId, around: &Node, repeat: &Node) -> Option<Reducer> {
    fn leads_to(node: &Node, repeat: &Node) -> bool {
        let mut parts = node.operands().into_iter().filter(|part| !matches!(part.kind, Kind::Offer(_)));
        parts.any(|part| std::ptr::eq(part, repeat) || leads_to(part, repeat))
    }
    let (Kind::Reduce(reduce), Kind::For { pattern, body, label: None, .. }) = (&around.kind, &repeat.kind) else {
        return None;
    };
    let is_innermost = body.descendants().all(|part| !matches!(part.kind, Kind::For { .. }));
    let suits = reduce.reducer.laws().reorders
        && reduce.arithmetic == Arithmetic::Table(table)
        && function[table].class != CellClass::Other;
    (suits && leads_to(around, repeat) && pattern.name().is_some() && is_innermost && function.is_transparent(body))
        .then_some(reduce.reducer)
}

/// Whether the last of two ends may lie far enough after the first.
pub fn may_be_long([first, last]: [Option<Affine>; 2]) -> bool {
    first
        .zip(last)
        .and_then(|(first, last)| last.plus(-1, &first)?.as_constant())
        .is_none_or(|count| count >= FEWEST_ROUNDS)
}

impl<'a> Reducing<'a> {
    /// Its range, unless that is known to be short.
    fn long_range(&self, function: &Function) -> Option<Rounds<'a>> {
        let rounds = self.items.rounds()?;
        may_be_long(Affine::range(function, &[], rounds.first, rounds.end, rounds.inclusive)).then_some(rounds)
    }

    /// Whether a term can be *hoisted*: `min(for k in .. { t[k] + c })` is `min(for k in .. { t[k] }) + c`. With an infinite
    /// integer for `c`, a candidate that loses could be undefined.
    fn is_invariant(&self, function: &Function, term: &Node) -> bool {
        let inside: Vec<BindingId> = self.body.descendants().flat_map(Node::bindings).chain([self.variable]).collect();
        let may_be_infinite = |part: &&Node| {
            matches!(part.kind, Kind::Infinity { .. } | Kind::Reduce(_)) || function.may_be_infinite(part)
        };
        !term.variables().any(|used| inside.contains(&used))
            && (function[self.table].class == CellClass::Float || !term.value_positions().iter().any(may_be_infinite))
    }

    /// The operand of `node` that varies, if the operator and its other operand can be hoisted.
    fn under_invariant(&self, function: &Function, node: &Node) -> Option<usize> {
        let Kind::Binary { operator, left, right, .. } = &node.kind else { return None };
        let is_exact = *operator != Operator::Multiply || !function[self.table].has_infinities;
        (self.reducer.laws().distributive.contains(operator) && is_exact).then_some(())?;
        let from_left = self.is_invariant(function, left) && *operator != Operator::Subtract;
        if self.is_invariant(function, right) { Some(0) } else { from_left.then_some(1) }
    }
}

impl Strategy {
    /// What it does instead of running its rounds one by one.
    pub fn sublinear(&self) -> Option<&'static str> {
        match self {
            Self::Separated(separated) => Some(separated.description()),
            Self::Splits(splits) => Some(splits.description()),
            Self::Weighted(_) | Self::Partitioned(_) => None,
        }
    }

    pub fn vectorised(&self) -> Option<&'static str> {
        match self {
            Self::Separated(_) | Self::Splits(_) => None,
            Self::Weighted(_) => {
                Some("the rounds of a `for` at once, if they are below 64, with weights that are computed once")
            }
            Self::Partitioned(reduction) => reduction.wraps.then_some("several rounds of a `for` at once"),
        }
    }
}

impl Strategies {
    pub fn of(&self, pattern: &Pattern) -> &[Strategy] {
        pattern.bindings.first().and_then(|variable| self.tried.get(variable)).map_or(&[], Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (BindingId, &Strategy)> {
        self.tried.iter().flat_map(|(&variable, each)| each.iter().map(move |strategy| (variable, strategy)))
    }

    fn reductions(&self) -> impl Iterator<Item = &Reduction> {
        self.iter().filter_map(
            |(_, strategy)| if let Strategy::Partitioned(reduction) = strategy { Some(&**reduction) } else { None },
        )
    }

    pub fn separated(&self) -> impl Iterator<Item = (BindingId, &Separated)> {
        self.iter().filter_map(|(variable, strategy)| {
            if let Strategy::Separated(separated) = strategy { Some((variable, &**separated)) } else { None }
        })
    }

    /// Whether a `for` keeps something from cell to cell that spares it its rounds, whatever the data.
    pub fn share(&self) -> bool {
        self.separated().next().is_some()
    }

    /// How the `for` with this pattern avoids its rounds, or why it does not.
    pub fn sublinear(&self, pattern: &Pattern) -> Result<&'static str, Obstacle> {
        const UNSUITED: Obstacle = "it is no innermost `for` of a `sum`, `min` or `max` of the table's numbers, with one \
                                    variable and no jump, closure or macro";
        let found = self.of(pattern).iter().find_map(Strategy::sublinear);
        found.ok_or(pattern.name().and_then(|variable| self.obstacles.get(&variable)).unwrap_or(&UNSUITED))
    }

    /// For a traversal that runs each `for` as it is written.
    pub fn clear(&mut self) {
        for variable in std::mem::take(&mut self.tried).into_keys() {
            self.obstacles.entry(variable).or_insert(separated::SHORT);
        }
    }

    /// Lets paths use the strategies that also fit the rules as they are `written`.
    pub fn offer_to_paths(&mut self, function: &Function, written: &Function) {
        for strategy in self.tried.values_mut().flatten() {
            if let Strategy::Separated(separated) = strategy {
                separated.serves_paths =
                    separated.reducer.laws().selects && separated.suits(function, &written[separated.table]);
            }
        }
    }

    /// The variable of the group's only `for` with a strategy, if Knuth's bounds may spare it the transposed copy.
    pub fn sole_intervals(&self) -> Option<BindingId> {
        let (variable, Strategy::Splits(splits)) = self.iter().next()? else { return None };
        let is_sole = self.iter().all(|(other, _)| other == variable);
        (is_sole && matches!(splits.shape, splits::Shape::Intervals(_))).then_some(variable)
    }

    /// The tables that keep a transposed copy during the fill, because a `for` reads down their columns.
    pub fn transposed(&self) -> BTreeSet<TableId> {
        let walks = self.reductions().flat_map(|reduction| &reduction.partition.walks);
        walks.filter(|walk| walk.is_in_column()).map(|walk| walk.read.table).collect()
    }
}
