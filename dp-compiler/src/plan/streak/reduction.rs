//! A reducer's `for` over a range, whose reads walk along rows or columns of the group, or along rows of finished tables.

use super::Filling;
use super::factors::gather_still;
use super::probe::{Probe, Survey};
use super::sliding::{self, Sliding};
use super::summed::{self, Summed};
use super::survey::{MayWalk, Surveyor};
use super::wrapping::Wrapping;
use crate::analyse::affine::Affine;
use crate::ir::*;
use crate::plan::Group;
use std::collections::BTreeMap;

/// A range that is known to be shorter is left as it is.
const FEWEST_ROUNDS: i128 = 12;

pub struct Reduction {
    /// The table whose rule has it.
    pub table: TableId,
    pub survey: Survey,
    pub probes: Vec<Probe>,
    pub kernel: Node,
    pub runs: Runs,
    /// A leaner form of a wrapping kernel.
    pub summed: Option<Summed>,
}

pub enum Runs {
    /// From slices, with each operator checked.
    Checked,
    /// From slices, without a branch, and judged afterwards.
    Wrapping,
    Sliding(Sliding),
}

/// An innermost `for` with one plain variable, among the candidates of a reducer.
pub struct Repeated<'a> {
    pub table: TableId,
    pub clause: &'a Clause,
    pub reducer: Reducer,
    pub variable: BindingId,
    pub items: &'a Node,
    pub body: &'a Node,
}

/// The plans, by the variable of each `for`.
pub fn reductions(filling: Filling, earlier: &[Group]) -> BTreeMap<BindingId, Reduction> {
    let mut found = BTreeMap::new();
    for repeated in repeats(filling) {
        if let Some(reduction) = find(filling, earlier, &repeated) {
            found.insert(repeated.variable, reduction);
        }
    }
    found
}

/// The loops of a group whose bodies may be copied.
pub fn repeats(filling: Filling<'_>) -> Vec<Repeated<'_>> {
    let (function, mut found) = (filling.function, Vec::new());
    for &table in filling.tables {
        for clause in &function[table].clauses {
            for node in clause.nodes().flat_map(Node::descendants) {
                let Kind::Reduce(reduce @ Reduce { reducer, .. }) = &node.kind else { continue };
                if !suits(function, table, reduce) {
                    continue;
                }
                let mut pending: Vec<&Node> = reduce.candidates.iter().collect();
                while let Some(node) = pending.pop() {
                    if let Kind::For { pattern, items, body, label: None } = &node.kind
                        && let syn::Pat::Ident(syn::PatIdent { by_ref: None, subpat: None, .. }) = &*pattern.syntax
                        && let [variable] = pattern.bindings[..]
                        && body.descendants().all(|part| !matches!(part.kind, Kind::For { .. }))
                        && function.is_transparent(body)
                    {
                        found.push(Repeated { table, clause, reducer: *reducer, variable, items, body });
                    }
                    pending.extend(node.operands().into_iter().filter(|_| !matches!(node.kind, Kind::Offer(_))));
                }
            }
        }
    }
    found
}

/// The ends of a range, unless it is known to be short.
pub fn long_range<'a>(function: &Function, items: &'a Node) -> Option<[&'a Node; 2]> {
    let Kind::Host(Host { form: Form::Range { inclusive }, holes, .. }) = &items.kind else { return None };
    let [first, end] = &holes[..] else { return None };
    let [first_item, last_item] = Affine::range(function, &[], first, end, *inclusive);
    let rounds = first_item.zip(last_item).and_then(|(first, last)| last.plus(-1, &first)?.as_constant());
    rounds.is_none_or(|rounds| rounds >= FEWEST_ROUNDS).then_some([first, end])
}

/// Whether the reducer's total is a number, which a streak can take a copy of.
fn suits(function: &Function, table: TableId, reduce: &Reduce) -> bool {
    reduce.reducer.laws().reorders
        && reduce.arithmetic == Arithmetic::Table(table)
        && matches!(function[table].class, CellClass::Integer { .. } | CellClass::Float)
}

fn find(
    filling: Filling,
    earlier: &[Group],
    &Repeated { table, clause, reducer, variable, items, body }: &Repeated,
) -> Option<Reduction> {
    let function = filling.function;
    let ends = long_range(function, items)?;
    let inside: Vec<BindingId> = body.descendants().flat_map(Node::bindings).collect();
    let around = body.variables().filter(|binding| !inside.contains(binding)).map(|binding| (binding, 0));
    let slopes: BTreeMap<BindingId, i128> = around.chain([(variable, 1)]).collect();
    let surveyed = |may_walk: MayWalk, then: &dyn Fn(&Surveyor, &Node) -> Option<Runs>| {
        let (survey, slopes, (unsettled, used)) = (Survey::default(), slopes.clone(), Default::default());
        let mut surveyor =
            Surveyor { filling, survey, table, step: 1, slopes, may_walk, unsettled, used, counter: None };
        let (mut kernel, mut probes) = (body.clone(), Vec::new());
        surveyor.visit(&mut kernel, &mut probes, false);
        let runs = then(&surveyor, &kernel)?;
        let mut summed = None;
        if matches!(runs, Runs::Wrapping) {
            gather_still(&surveyor, &mut kernel);
            summed = summed::find(function, table, &surveyor.survey, &kernel);
        }
        Some(Reduction { table, survey: surveyor.survey, probes, kernel, runs, summed })
    };
    let slides = |surveyor: &Surveyor, kernel: &Node| {
        sliding::find(surveyor, clause, reducer, variable, ends, kernel).map(Runs::Sliding)
    };
    let may_walk = |read: &Read, motion: Option<(usize, i128)>| {
        let (dimensions, is_checked) = (read.subscripts.len(), filling.tabulation.checks.contains_key(&read.id));
        if !filling.tables.contains(&read.table) {
            return motion.is_some_and(|(dimension, _)| dimension + 1 == dimensions)
                && earlier.iter().any(|group| group.stores_whole(read.table));
        }
        // A stencil's interior is filled without keeping up a transposed copy.
        let is_whole =
            !filling.rolls(read.table, 0) && !filling.rolls(read.table, 1) && filling.tabulation.stencil.is_err();
        motion
            .is_some_and(|(dimension, _)| !is_checked && (dimension + 1 == dimensions || (dimensions == 2 && is_whole)))
    };
    let walks = |surveyor: &Surveyor, kernel: &Node| {
        let mut wrapping = Wrapping { tables: &[table], is_fresh: &|_| false, tainted: Vec::new() };
        let is_integer =
            matches!(function[table].class, CellClass::Integer { .. }) && function[table].modulus.is_none();
        let wraps = is_integer && matches!(reducer, Reducer::Extreme(_)) && wrapping.is_harmless(kernel, false);
        (!surveyor.survey.walks.is_empty()).then_some(if wraps { Runs::Wrapping } else { Runs::Checked })
    };
    surveyed(&|_, _| false, &slides).or_else(|| surveyed(&may_walk, &walks))
}

impl Reduction {
    /// The tables that it reads down a column.
    pub fn mirrored(&self) -> impl Iterator<Item = TableId> {
        self.survey.walks.iter().filter(|walk| walk.is_in_column()).map(|walk| walk.read.table)
    }
}
