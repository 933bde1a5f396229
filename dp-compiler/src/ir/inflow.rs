//! How each part of a clause bears on its value, through variables too.

use super::*;
use std::collections::BTreeSet;

/// A part of a clause, as one of its uses sees it.
#[derive(Clone, Copy)]
pub struct Inflow<'f> {
    pub node: &'f Node,
    /// Whether it goes into the value. Otherwise it only steers.
    pub flows: bool,
    /// The nearest thing around it that does more than add it or choose it, with the operand that holds it.
    pub obstacle: Option<(&'f Node, &'f Node)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Passage {
    Adds,
    Transforms,
    Steers,
}

/// What each variable of a clause is given.
pub struct Sources<'f>(Vec<(BindingId, &'f Node)>);

impl<'f> Sources<'f> {
    pub fn of(function: &Function, clause: &'f Clause) -> Self {
        let mut sources = Vec::new();
        let mut bind = |bindings: &[BindingId], value: &'f Node| {
            let part = |binding: BindingId| function[binding].element.map_or(value, |at| value.children()[at]);
            sources.extend(bindings.iter().map(|&binding| (binding, part(binding))));
        };
        let mut changes = Vec::new();
        for node in clause.nodes().flat_map(Node::descendants) {
            match &node.kind {
                Kind::Block { statements, .. } => statements.iter().for_each(|statement| {
                    if let Statement::Let { pattern, value: Some(value), .. } = statement {
                        bind(&pattern.bindings, value);
                    }
                }),
                Kind::Match { scrutinee, arms } => arms.iter().for_each(|arm| bind(&arm.pattern.bindings, scrutinee)),
                Kind::For { pattern, items, .. } if !items.counts_rounds() => bind(&pattern.bindings, items),
                Kind::Host(Host { form: Form::Let(bindings), holes, .. }) => bind(bindings, &holes[0]),
                Kind::Compound { .. } | Kind::Host(Host { form: Form::Assign | Form::Method(_), .. }) => {
                    let is_assigned = |&variable: &BindingId| {
                        let Binding { role, mutable, .. } = function[variable];
                        role == Role::Local && (mutable || node.form() == Some(&Form::Assign))
                    };
                    changes.extend(node.variables().next().filter(is_assigned).map(|variable| (variable, node)));
                }
                _ => {}
            }
        }
        sources.extend(changes);
        Self(sources)
    }

    /// The node and all that bears on it, but for labels and assertions. A part with several uses may come several times.
    pub fn inflows(&self, node: &'f Node) -> Vec<Inflow<'f>> {
        let (mut found, mut followed) = (Vec::new(), BTreeSet::new());
        let mut pending = vec![Inflow { node, flows: true, obstacle: None }];
        while let Some(inflow @ Inflow { node, flows, obstacle }) = pending.pop() {
            found.push(inflow);
            if let Some(variable) = node.variable().filter(|&it| followed.insert((it, flows, obstacle.is_some()))) {
                let sources = self.0.iter().filter(|(bound, _)| *bound == variable);
                pending.extend(sources.map(|&(_, node)| Inflow { node, ..inflow }));
            }
            pending.extend(passages(node).into_iter().rev().map(|(part, passage)| Inflow {
                node: part,
                flows: flows && passage != Passage::Steers,
                obstacle: if flows && passage != Passage::Adds { Some((node, part)) } else { obstacle },
            }));
        }
        found
    }

    /// Whether something that passes `test` flows into the node.
    pub fn holds(&self, node: &'f Node, test: impl Fn(&Node) -> bool) -> bool {
        self.inflows(node).iter().any(|inflow| inflow.flows && test(inflow.node))
    }
}

impl Node {
    /// The children that are conditions, subscripts or the range of a `for`.
    pub fn steering(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Read(_) | Kind::Query { .. } => self.children(),
            Kind::If { condition, .. } => vec![condition],
            Kind::For { items, .. } if items.counts_rounds() => vec![items],
            Kind::Match { scrutinee, arms } => {
                let only_tests = arms.iter().all(|arm| arm.pattern.bindings.is_empty());
                arms.iter().flat_map(|arm| &arm.guard).chain(only_tests.then_some(&**scrutinee)).collect()
            }
            Kind::Host(Host { form: Form::Index, holes, .. }) => vec![&holes[1]],
            Kind::Host(host) if host.is_while() => vec![&host.holes[0]],
            _ => Vec::new(),
        }
    }

    /// Whether it is a bare `min`, `max` or `any`.
    pub fn may_choose(&self) -> bool {
        let Kind::Reduce(Reduce { reducer, method: None, .. }) = self.kind else { return false };
        reducer == Reducer::Any || reducer.side().is_some()
    }
}

/// How the node's children bear on it. The value of a `let` is reached through its variables instead.
fn passages(node: &Node) -> Vec<(&Node, Passage)> {
    use Passage::{Adds, Steers, Transforms};
    fn each(nodes: Vec<&Node>, passage: Passage) -> Vec<(&Node, Passage)> {
        nodes.into_iter().map(|node| (node, passage)).collect()
    }
    let is_among = |nodes: &[&Node], child: &Node| nodes.iter().any(|&other| std::ptr::eq(other, child));
    let (steering, operands) = (node.steering(), node.operands());
    let passage = |child: &Node| match &node.kind {
        _ if is_among(&steering, child) => Steers,
        Kind::If { .. } | Kind::Match { .. } | Kind::For { .. } if !is_among(&operands, child) => Steers,
        Kind::If { .. } | Kind::Match { .. } | Kind::For { .. } => Adds,
        Kind::Admit { .. } | Kind::Offer(_) | Kind::Candidates(_) | Kind::Binary { operator: Operator::Add, .. } => {
            Adds
        }
        Kind::Binary { operator: Operator::Subtract, left, .. } if std::ptr::eq(&**left, child) => Adds,
        Kind::Reduce(Reduce { reducer, method: None, .. }) if *reducer != Reducer::Product => Adds,
        Kind::Host(Host { form: Form::And | Form::Typed, .. }) => Adds,
        _ => Transforms,
    };
    match &node.kind {
        Kind::Pick { value, .. } => vec![(value, Adds)],
        Kind::Host(host) if host.only_observes() || node.panics() => Vec::new(),
        Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }) => {
            [each(node.children(), Steers), each(operands, Transforms)].concat()
        }
        Kind::Block { statements, .. } => {
            let in_place = statements.iter().flat_map(|statement| match statement {
                Statement::Expression { node, .. } => vec![(node, Transforms)],
                Statement::Let { value: Some(value), otherwise: Some(block), .. } => {
                    vec![(value, Steers), (block, Transforms)]
                }
                _ => Vec::new(),
            });
            in_place.chain(each(operands, Adds)).collect()
        }
        _ => node.children().into_iter().map(|child| (child, passage(child))).collect(),
    }
}
