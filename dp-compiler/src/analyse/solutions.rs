//! Which reducers a solution chooses in, and whether the rules on its way are additive.

use super::components::reachable;
use crate::diagnostics::{Diagnostics, Location};
use crate::ir::*;
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::spanned::Spanned;

/// How the tables of a function bear on each other's solutions.
#[derive(Clone, Default)]
pub struct Solutions {
    /// From a reader to each table whose values flow into it.
    edges: BTreeSet<(TableId, TableId)>,
    /// The tables with a choice or a `pick` on their way. Any other counts as input.
    decisive: BTreeSet<TableId>,
}

/// A clause, and the uses of its parts.
struct Rule<'f> {
    sources: Sources<'f>,
    inflows: Vec<Inflow<'f>>,
}

fn rules<'f>(function: &Function, clauses: &'f [Clause]) -> Vec<Rule<'f>> {
    let rule = |clause: &'f Clause| {
        let sources = Sources::of(function, clause);
        let tests = clause.head.iter().flatten().chain(&clause.guard);
        let steering = tests.flat_map(|test| sources.inflows(test)).map(|inflow| Inflow { flows: false, ..inflow });
        Rule { inflows: steering.chain(sources.inflows(&clause.value)).collect(), sources }
    };
    clauses.iter().map(rule).collect()
}

impl<'f> Rule<'f> {
    fn flowing(&self) -> impl Iterator<Item = &'f Node> {
        self.inflows.iter().filter(|inflow| inflow.flows).map(|inflow| inflow.node)
    }

    /// Whether the node is a bare `min`, `max` or `any` that holds a `pick`, or a read of a table that `counts`.
    fn chooses(&self, node: &'f Node, counts: impl Fn(TableId) -> bool) -> bool {
        let is_held = |part: &Node| is_pick(part) || part.read().is_some_and(|read| counts(read.table));
        node.may_choose() && self.sources.holds(node, is_held)
    }
}

fn is_pick(node: &Node) -> bool {
    matches!(node.kind, Kind::Pick { .. })
}

fn side_of(node: &Node) -> Option<Extreme> {
    if let Kind::Reduce(reduce) = &node.kind { reduce.reducer.side() } else { None }
}

impl Solutions {
    pub fn of(function: &Function) -> Self {
        let (mut edges, mut deciding) = (BTreeSet::new(), BTreeSet::new());
        for id in function.table_ids() {
            for rule in [&function[id].clauses, &function[id].sentinels].into_iter().flat_map(|it| rules(function, it))
            {
                edges.extend(rule.flowing().filter_map(Node::read).map(|read| (id, read.table)));
                deciding.extend(rule.flowing().any(|node| is_pick(node) || rule.chooses(node, |_| true)).then_some(id));
            }
        }
        let decides = |&id: &TableId| reachable(id, &edges).into_iter().any(|table| deciding.contains(&table));
        Self { decisive: function.table_ids().filter(decides).collect(), edges }
    }

    /// The tables that the solutions of a cell of `start` pass through.
    pub fn tables(&self, start: TableId) -> Vec<TableId> {
        reachable(start, &self.edges).into_iter().filter(|table| self.decisive.contains(table)).collect()
    }

    /// Whether the best solution of a cell of `start` is its least or its greatest.
    pub fn side(&self, function: &Function, start: TableId) -> Option<Extreme> {
        let tables = self.tables(start);
        let of_choices = tables.iter().flat_map(|&table| self.choices(function, table)).find_map(side_of);
        of_choices.or_else(|| tables.iter().find_map(|&table| Some(function[table].bound.as_ref()?.side)))
    }

    /// Those that hold more than input.
    fn binding_choices<'f>(&self, rule: &Rule<'f>) -> Vec<&'f Node> {
        rule.flowing().filter(|node| rule.chooses(node, |table| self.decisive.contains(&table))).collect()
    }

    /// The reducers of a table in which a solution takes a candidate. One that holds only input, as `max(0, sum[i] - cap)`
    /// does, is just a term wherever it could not be a choice.
    pub fn choices<'f>(&self, function: &'f Function, table: TableId) -> Vec<&'f Node> {
        let on_the_way = self.tables(table).into_iter().flat_map(|other| rules(function, &function[other].clauses));
        let mut side = on_the_way.flat_map(|rule| self.binding_choices(&rule)).find_map(side_of);
        let mut choices = Vec::new();
        for rule in rules(function, &function[table].clauses) {
            let (binding, mut terms) = (self.binding_choices(&rule), Vec::new());
            for &Inflow { node, flows, obstacle } in &rule.inflows {
                if !flows || is_among(&binding, node) || !rule.chooses(node, |_| true) {
                    continue;
                }
                if obstacle.is_some() || side_of(node).is_some_and(|own| own != *side.get_or_insert(own)) {
                    terms.extend(rule.sources.inflows(node).into_iter().map(|inflow| inflow.node));
                }
            }
            let is_choice = |node: &&'f Node| rule.chooses(node, |_| true) && !is_among(&terms, node);
            choices.extend(rule.flowing().filter(|node| is_among(&binding, node) || is_choice(node)));
        }
        choices
    }

    /// The operators and reducers of a table whose values differ between solutions.
    pub fn varying<'f>(&self, function: &'f Function, table: TableId) -> Vec<&'f Node> {
        let choices = self.choices(function, table);
        let varies =
            |part: &Node| is_among(&choices, part) || part.read().is_some_and(|it| self.decisive.contains(&it.table));
        let mut varying = Vec::new();
        for rule in rules(function, &function[table].clauses) {
            let combining = rule.flowing().filter(|node| matches!(node.kind, Kind::Binary { .. } | Kind::Reduce(_)));
            varying.extend(combining.filter(|node| rule.sources.holds(node, varies)));
        }
        varying
    }

    /// Reports the first thing that keeps `way` from being asked of `start`.
    pub fn check(&self, function: &Function, way: Way, start: TableId, at: Location, diagnostics: &mut Diagnostics) {
        let mut tables = self.tables(start);
        let softness = tables.iter().find_map(|&table| check_softness(&function[table], way, at));
        if tables.is_empty() {
            tables.push(start);
        }
        let additivity = || {
            let each = tables.iter().find_map(|&table| self.check_additive(function, table, &tables));
            let (at, cause, fix) = each
                .or_else(|| self.check_one_side(function, &tables))
                .or_else(|| self.check_bounds(function, start))?;
            Some((at, format!("`{}` needs additive rules, and {cause}", way.method()), fix))
        };
        if let Some((at, problem, fix)) = softness.or_else(|| way.is_exhaustive().then(additivity)?) {
            diagnostics.report(at, problem, fix);
        }
    }

    fn check_additive(&self, function: &Function, id: TableId, tables: &[TableId]) -> Option<Mistake> {
        let (table, name) = (&function[id], &function[id].name);
        if let Some(modulus) = &table.modulus {
            let fix = "remove the `mod`; to count modulo a number, give `count_best` a type that does";
            return Some((modulus.location, format!("`{name}` holds residues, which have no order"), fix.into()));
        } else if let Some(start) = &table.start {
            let fix = "count the steps in a dimension, so that no way can circle";
            return Some((start.location, format!("`{name}` is declared `from`"), fix.into()));
        } else if table.class == CellClass::Other && !table.holds_truths() {
            let fix = "keep one number in the table, and the rest in the labels of its `pick`s";
            return Some((Location::of(&table.cell), format!("the cells of `{name}` are no numbers"), fix.into()));
        }
        let is_integer = |read: &Read| matches!(function[read.table].class, CellClass::Integer { .. });
        let is_rounded = |read: &Read| table.class == CellClass::Float && is_integer(read);
        let subject = |rule: &Rule, inflow: &Inflow| match inflow.node.read() {
            Some(read) => tables.contains(&read.table).then(|| format!("`{}`", read.text)),
            None => (inflow.flows && is_among(&self.binding_choices(rule), inflow.node)).then(|| "a choice".into()),
        };
        for rule in rules(function, &table.clauses) {
            for inflow in rule.inflows.iter().filter(|inflow| inflow.node.may_choose() || inflow.node.read().is_some())
            {
                let Some(subject) = subject(&rule, inflow) else { continue };
                if !inflow.flows {
                    let fix = "a way to `INF` or `false` is no solution, so it needs no test; \
                        keep anything else that is tested in a dimension";
                    return Some((
                        inflow.node.location,
                        format!("{subject} steers a guard, a condition or a subscript"),
                        fix.into(),
                    ));
                } else if let Some((obstacle, operand)) = inflow.obstacle {
                    return Some(describe(obstacle, operand, &subject));
                } else if inflow.node.read().is_some_and(is_rounded) {
                    let cause = format!("the solutions of {subject} are integers, which `{name}` would round");
                    return Some((
                        inflow.node.location,
                        cause,
                        "give both tables float cells, or both integers".into(),
                    ));
                } else if table.holds_truths() && side_of(inflow.node).is_some() {
                    let cause = "truths have no `min` or `max`".into();
                    return Some((inflow.node.location, cause, "write `any` or `all`".into()));
                }
            }
        }
        rules(function, &table.sentinels).iter().find_map(|rule| {
            let (inflow, subject) = rule.inflows.iter().find_map(|inflow| Some((inflow, subject(rule, inflow)?)))?;
            let fix = "widen the range, and make the sentinel a `base`".into();
            Some((inflow.node.location, format!("no way leads through a sentinel to {subject}"), fix))
        })
    }

    fn check_bounds(&self, function: &Function, start: TableId) -> Option<Mistake> {
        let side = self.side(function, start)?;
        let mut bounds = self.tables(start).into_iter().filter_map(|table| function[table].bound.as_ref());
        let bound = bounds.find(|bound| bound.side != side)?;
        let fix = "`..=hi` goes with `min`, and `lo..` with `max`; `solution` and `picks` follow any rule";
        Some((bound.value.location, "this bound cuts off the best solutions".into(), fix.into()))
    }

    fn check_one_side(&self, function: &Function, tables: &[TableId]) -> Option<Mistake> {
        let choices = tables.iter().flat_map(|&table| self.choices(function, table));
        let mut sided = choices.filter_map(|node| Some((node, side_of(node)?)));
        let (_, first) = sided.next()?;
        let (node, _) = sided.find(|&(_, side)| side != first)?;
        let fix = "a solution is best in one direction only; `solution` and `picks` follow any rule";
        Some((node.location.start.into(), "these choose with both `min` and `max`".into(), fix.into()))
    }
}

/// Where, what, and how to fix it.
type Mistake = (Location, String, String);

fn check_softness(table: &Table, way: Way, at: Location) -> Option<Mistake> {
    let (name, method) = (&table.name, way.method());
    let (problem, fix) = match (matches!(way, Way::Sample | Way::Marginals), table.temperature.is_some()) {
        (true, false) => (
            format!("`{method}` weighs solutions by a temperature, and `{name}` has none"),
            format!("declare `{name}` with float cells and `soft`, as in `: f64 soft 1.0`"),
        ),
        (false, true) => (
            format!("`{method}` needs cells that are the values of solutions, and `{name}` is soft"),
            "remove the `soft`, or ask for `sample`, `marginals` or `picks`".into(),
        ),
        _ => return None,
    };
    Some((at, problem, fix))
}

/// Names the operator that stands between a rule's value and `subject`.
fn describe(obstacle: &Node, operand: &Node, subject: &str) -> Mistake {
    const ONLY: &str = "only add to it or subtract from it; `solution` and `picks` follow any rule";
    const LOGARITHMS: &str = "add logarithms instead of multiplying; `solution` and `picks` follow any rule";
    const LET: &str = "bind each step with a new `let`, and loop with `sum`, `min` or `max`";
    let (at, what, fix) = match &obstacle.kind {
        Kind::Binary { operator: Operator::Subtract, token, .. } => {
            return (token.span().into(), format!("this `-` has {subject} on its right"), ONLY.into());
        }
        Kind::Binary { operator, token, .. } => {
            let fix = if *operator == Operator::Remainder { ONLY } else { LOGARITHMS };
            (token.span().into(), format!("`{}`", token.to_token_stream()), fix)
        }
        Kind::Compare { token, .. } => (token.span().into(), "comparison".into(), ONLY),
        Kind::Reduce(Reduce { method: Some(method), .. }) => {
            (method.span().into(), format!("`.{method}(..)`"), "only a bare `min(a, b)` or `max(a, b)` is a choice")
        }
        Kind::Reduce(Reduce { reducer, .. }) => {
            let fix = if *reducer == Reducer::Product { LOGARITHMS } else { ONLY };
            (obstacle.location.start.into(), format!("`{}`", reducer.laws().name), fix)
        }
        Kind::Clamp { .. } => (obstacle.location.start.into(), "clamp".into(), "make the bound a candidate of its own"),
        Kind::Negate { .. } => (obstacle.location.start.into(), "negation".into(), ONLY),
        Kind::Host(Host { form: Form::Or, .. }) => (obstacle.location, "`||`".into(), "choose with `any(a, b)`"),
        Kind::Compound { .. } | Kind::Host(Host { form: Form::Assign, .. }) => {
            (obstacle.location, "assignment".into(), LET)
        }
        Kind::Block { .. } => (operand.location, "statement".into(), LET),
        _ => (obstacle.location, "expression".into(), ONLY),
    };
    (at, format!("this {what} stands between the value and {subject}"), fix.into())
}
