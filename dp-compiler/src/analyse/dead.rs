//! Whether a cell or a round of a `for` is dead because its every candidate adds to a dead read. The test is the rule
//! without its terms: it keeps only the reads, and what decides which of them are made. A *blind* test also does
//! without the conditions that may fault, and holds if the cell is dead whichever way they go.

use super::facts::Effects;
use crate::diagnostics::Location;
use crate::ir::*;
use proc_macro2::{Ident, Span};
use quote::ToTokens;

/// A bounded table's clauses, each with the test in place of its value. A cell that matches none is not known to be dead.
pub fn of_cells(function: &Function, table: &Table) -> Vec<Clause> {
    table.bound.as_ref().map_or(Vec::new(), |bound| Tester::new(function, bound.side, false).clauses(&table.clauses))
}

/// The same with blind tests.
pub fn of_cells_blindly(function: &Function, table: &Table, side: Extreme) -> Vec<Clause> {
    Tester::new(function, side, true).clauses(&table.clauses)
}

/// The test of one round of a `for` in `reduce`, if that can be dead.
pub fn of_round(function: &Function, reduce: &Reduce, body: &Node) -> Option<Node> {
    let (Some(side), Arithmetic::Table(table)) = (reduce.reducer.side(), reduce.arithmetic) else { return None };
    let is_bounded = |read: &Read| function[read.table].is_bounded_for(side);
    let is_plain = |part: &Node| !matches!(part.kind, Kind::For { .. } | Kind::Planned(_));
    let suits = function[table].has_infinities
        && body.descendants().filter_map(Node::read).any(is_bounded)
        && body.descendants().all(is_plain)
        && function.is_transparent(body);
    let test = suits.then(|| Tester::new(function, side, false).all(std::slice::from_ref(body), body.location))?;
    (!is_never(&test)).then_some(test)
}

/// The blind test of a round that has a test.
pub fn of_round_blindly(function: &Function, side: Extreme, body: &Node) -> Node {
    Tester::new(function, side, true).all(std::slice::from_ref(body), body.location)
}

pub fn is_never(test: &Node) -> bool {
    matches!(test.kind, Kind::Bool(false))
}

/// The reads and other simple tests that must all hold for a test to hold.
pub fn leaves(test: &Node) -> Vec<&Node> {
    match &test.kind {
        Kind::Reduce(_) => test.offers().into_iter().flat_map(leaves).collect(),
        Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } => {
            test.tails().into_iter().flat_map(leaves).collect()
        }
        _ => vec![test],
    }
}

/// Whether it is that of a `let` which holds the test of a variable.
pub fn is_test(pattern: &Pattern) -> bool {
    pattern.bindings.is_empty() && matches!(*pattern.syntax, syn::Pat::Ident(_))
}

struct Tester<'f> {
    function: &'f Function,
    /// That of the reducer which dead cells lose.
    side: Extreme,
    /// The variables that may be dead, each with the name of its test.
    variables: Vec<(BindingId, Ident)>,
    is_blind: bool,
    /// The variables that a blind test does without.
    unknown: Vec<BindingId>,
    /// Whether it has passed over a condition, which may have kept a subscript in bounds.
    is_speculative: bool,
}

impl<'f> Tester<'f> {
    fn new(function: &'f Function, side: Extreme, is_blind: bool) -> Self {
        Self { function, side, variables: Vec::new(), is_blind, unknown: Vec::new(), is_speculative: false }
    }

    /// Whether the test must do without the node.
    fn avoids(&self, node: &Node) -> bool {
        let function = self.function;
        let may_overflow = |part: &Node| {
            matches!(part.kind, Kind::Binary { .. } | Kind::Negate { .. })
                && part.arithmetic() != Some(Arithmetic::Index)
        };
        let parts = node.rounds().map_or(vec![node], |rounds| vec![rounds.first, rounds.end]);
        self.is_blind
            && (function.may(node, Effects::DIVIDE | Effects::READ)
                || node.descendants().any(may_overflow)
                || node.variables().any(|variable| self.unknown.contains(&variable))
                || (self.is_speculative && !parts.iter().all(|part| function.is_harmless(part))))
    }

    /// Whether it must take every branch of the node.
    fn passes_over(&mut self, node: &Node) -> bool {
        let branches = node.operands();
        let steering = || node.children().into_iter().filter(|child| !is_among(&branches, child));
        let passes = !matches!(node.kind, Kind::Block { .. }) && steering().any(|child| self.avoids(child));
        if passes {
            self.unknown.extend(steering().flat_map(Node::descendants).chain([node]).flat_map(Node::bindings));
            self.is_speculative = true;
        }
        passes
    }

    fn clauses(mut self, clauses: &[Clause]) -> Vec<Clause> {
        let tested = |clause: &Clause| {
            let Some(guard) = clause.guard.as_ref().filter(|guard| self.avoids(guard)) else {
                return Clause { value: self.test(&clause.value), ..clause.clone() };
            };
            self.unknown.extend(guard.descendants().flat_map(Node::bindings));
            self.is_speculative = true;
            let (may_live, value) = (self.test(&clause.value).negated(), Node::new(Kind::Bool(false), clause.location));
            Clause { guard: Some(may_live), value, ..clause.clone() }
        };
        clauses.iter().map(tested).collect()
    }

    fn test(&mut self, node: &Node) -> Node {
        let (function, location) = (self.function, node.location);
        let truth = |holds| Node::new(Kind::Bool(holds), location);
        let negative = self.side == Extreme::Greatest;
        match &node.kind {
            Kind::Infinity { negative: sign, .. } => truth(*sign == negative),
            Kind::Read(read) if read.subscripts.iter().any(|subscript| self.avoids(subscript)) => truth(false),
            Kind::Read(read) if function[read.table].is_bounded_for(self.side) => {
                let dead = Node::new(Kind::Infinity { negative, arithmetic: Arithmetic::Table(read.table) }, location);
                node.clone().compared(Relation::Equal, dead, Comparison::WithInfinity)
            }
            Kind::Variable(variable, _) => match self.variables.iter().find(|(tested, _)| tested == variable) {
                Some((_, name)) => {
                    let name = Host { form: Form::Path, template: name.to_token_stream(), holes: Vec::new() };
                    Node::new(Kind::Host(name), location)
                }
                None => truth(false),
            },
            Kind::Admit { arithmetic: Arithmetic::Table(_), operand } | Kind::Pick { value: operand, .. } => {
                self.test(operand)
            }
            Kind::Host(Host { form: Form::Typed, holes, .. }) => self.test(&holes[0]),
            Kind::Binary { operator, left, right, arithmetic: Arithmetic::Table(_), .. } => match operator {
                _ if function.may(node, Effects::JUMP) => truth(false),
                Operator::Add => either(self.test(left), self.test(right)),
                Operator::Subtract => self.test(left),
                _ => truth(false),
            },
            Kind::Reduce(Reduce { reducer, candidates, arithmetic: Arithmetic::Table(_), .. }) => match reducer {
                _ if reducer.side() == Some(self.side) => self.all(candidates, location),
                Reducer::Sum if !function.may(node, Effects::JUMP) => (candidates.iter())
                    .filter_map(|term| if let Kind::Offer(term) = &term.kind { Some(self.test(term)) } else { None })
                    .fold(truth(false), either),
                _ => truth(false),
            },
            Kind::If { .. } | Kind::Match { .. } if self.passes_over(node) => {
                node.operands().into_iter().map(|branch| self.test(branch)).reduce(Node::and).unwrap_or(truth(false))
            }
            Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } => {
                let test = self.through(node, Self::test);
                if test.tails().into_iter().all(|tail| is_never(tail) || tail.diverges()) { truth(false) } else { test }
            }
            _ if node.diverges() => node.clone(),
            _ => truth(false),
        }
    }

    fn all(&mut self, candidates: &[Node], location: Location) -> Node {
        let candidates = candidates.iter().map(|candidate| self.candidate(candidate)).collect();
        let all = Reduce { reducer: Reducer::All, candidates, method: None, arithmetic: Arithmetic::Own };
        let all = Node::new(Kind::Reduce(all), location);
        let always_lives = |candidate: &Node| matches!(&candidate.kind, Kind::Offer(test) if is_never(test));
        let is_hopeless = all.offers().into_iter().all(is_never) || all.children().into_iter().any(always_lives);
        if is_hopeless { Node::new(Kind::Bool(false), location) } else { all }
    }

    fn candidate(&mut self, node: &Node) -> Node {
        match &node.kind {
            Kind::Offer(value) => Node::new(Kind::Offer(Box::new(self.test(value))), node.location),
            _ if self.passes_over(node) => {
                let branches = node.operands().into_iter().map(|branch| self.candidate(branch));
                Node::new(Kind::Candidates(branches.collect()), node.location)
            }
            _ => self.through(node, Self::candidate),
        }
    }

    /// A branch, a block or a loop with `tail` applied to its tails.
    fn through(&mut self, node: &Node, tail: fn(&mut Self, &Node) -> Node) -> Node {
        if let Kind::Block { statements, tail: last } = &node.kind {
            return self.block(statements, last.as_deref(), tail, node);
        }
        let (mut copy, tails) = (Node { origin: None, ..node.clone() }, node.operands());
        for (child, written) in copy.children_mut().into_iter().zip(node.children()) {
            if is_among(&tails, written) {
                *child = tail(self, written);
            }
        }
        copy
    }

    fn block(
        &mut self,
        statements: &[Statement],
        last: Option<&Node>,
        tail: fn(&mut Self, &Node) -> Node,
        block: &Node,
    ) -> Node {
        let (function, mut all) = (self.function, Vec::new());
        for statement in statements {
            if let Some((variable, value)) = statement.definition()
                && !function[variable].mutable
                && !function.may(value, Effects::JUMP)
                && let test = self.test(value)
                && !is_never(&test)
            {
                let name = Ident::new(&format!("__dp_is_dead_{}", variable.0), Span::mixed_site());
                all.push(Statement::binding(syn::parse_quote!(#name), Vec::new(), test));
                self.variables.push((variable, name));
            }
            if let Statement::Let { pattern, value: Some(value), .. } = statement
                && self.avoids(value)
            {
                self.unknown.extend(&pattern.bindings);
            }
            all.push(statement.clone());
        }
        let (last, mut kept) = (last.map(|last| Box::new(tail(self, last))), Vec::<Statement>::new());
        for statement in all.into_iter().rev() {
            let later = || kept.iter().flat_map(Statement::nodes).chain(last.as_deref()).flat_map(Node::descendants);
            let is_needed = match &statement {
                Statement::Let { pattern, value: Some(value), otherwise: None, .. } => {
                    let name = Some(pattern.syntax.to_token_stream().to_string());
                    let uses = |part: &Node| {
                        part.variable().map_or_else(|| part.keyword() == name, |it| pattern.bindings.contains(&it))
                    };
                    !function.is_transparent(value) || later().any(uses)
                }
                _ => true,
            };
            kept.splice(..0, is_needed.then_some(statement));
        }
        Node::new(Kind::Block { statements: kept, tail: last }, block.location)
    }
}

fn either(first: Node, second: Node) -> Node {
    match (is_never(&first), is_never(&second)) {
        (_, true) => first,
        (true, _) => second,
        _ => first.or(second),
    }
}
