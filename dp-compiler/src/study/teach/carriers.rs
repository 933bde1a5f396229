//! Variables that a way back passes through. Beside each stands the list of its sources.

use super::sources::Retrace;
use super::*;
use crate::analyse::flow::{bound_by, flowing};

/// A question, and the table whose rule runs again for it.
pub type Rerun<'r> = (&'r Retrace, TableId);

/// The variable that a node assigns to.
fn assigned(node: &Node) -> Option<BindingId> {
    let assigns = matches!(node.kind, Kind::Compound { .. }) || node.form() == Some(&Form::Assign);
    node.variables().next().filter(|_| assigns)
}

fn is_bound_in(node: &Node, variable: BindingId) -> bool {
    node.descendants().any(|part| part.bindings().contains(&variable))
}

impl Teacher<'_> {
    fn is_source(&self, (retrace, id): Rerun, node: &Node) -> bool {
        match &node.kind {
            Kind::Read(read) => retrace.tables.contains(&read.table),
            Kind::Pick { .. } => retrace.way.has_labels(),
            Kind::Reduce(_) if retrace.way.is_exhaustive() => {
                is_among(&self.plan.ways.solutions.choices(self.function, id), node)
            }
            _ => false,
        }
    }

    /// Whether anything that the way follows may flow into `node`.
    pub(super) fn has_sources(&self, rerun: Rerun, node: &Node) -> bool {
        let holds = |part: &Node| part.variables().any(|variable| self.sources_held(rerun, variable).is_some());
        let names = |part: &Node| part.variable().is_some() || part.form() == Some(&Form::Closure);
        flowing(node).into_iter().any(|part| self.is_source(rerun, part) || (names(part) && holds(part)))
    }

    /// The list of a variable's sources, if it may have any.
    pub(super) fn sources_held(&self, rerun: Rerun, variable: BindingId) -> Option<Ident> {
        let Binding { name, carries: true, .. } = &self.function[variable] else { return None };
        let node = Node::new(Kind::Variable(variable, name.clone()), name.span().into());
        let holds = |clause| Sources::of(self.function, clause).holds(&node, |part| self.is_source(rerun, part));
        self.function[rerun.1].clauses.iter().any(holds).then(|| self.shared(&format!("{name}_sources")))
    }

    /// Whether this is a variable that may not be `Copy`, in a rule that a way back may evaluate more than once.
    pub(super) fn is_retraced_by_move(&self, node: &Node) -> bool {
        node.variable().is_some_and(|variable| self.function[variable].carries)
            && self.function.table_ids().any(|table| self.plan.ways.is_retraced(table))
            && !self.types.of(node).is_copy()
    }

    /// Whether a variable from outside the node may change as it runs, so that it cannot run twice.
    pub(super) fn has_state(&self, node: &Node) -> bool {
        let changes =
            |variable: BindingId| self.function[variable].mutable && self.function[variable].role == Role::Local;
        node.variables().any(|variable| changes(variable) && !is_bound_in(node, variable))
    }

    /// The list of what flows into a value that is also evaluated, after what is there `already`.
    pub(super) fn listed(&self, (retrace, id): Rerun, already: Option<&Ident>, value: &Node) -> TokenStream {
        self.check_may_run_twice(value);
        let (list, sources) = (&retrace.list, Self::in_turn([value], &|value| self.sources(retrace, id, value)));
        let first = already.map_or(quote!(Vec::new()), |held| quote!(#held.clone()));
        if sources.is_empty() { first } else { quote!({ let mut #list = #first; #sources #list }) }
    }

    pub(super) fn check_may_run_twice(&self, node: &Node) {
        if node.descendants().filter_map(assigned).any(|variable| !is_bound_in(node, variable)) {
            self.decline("the way back leads through a value that assigns to a variable around it");
        }
    }

    /// `code` after the lists that it uses, of `variables` that are bound to parts of a `value`.
    pub(super) fn hold(
        &self,
        rerun: Option<Rerun>,
        variables: &[BindingId],
        value: Option<&Node>,
        code: TokenStream,
    ) -> TokenStream {
        let define = |&variable: &BindingId| {
            let held = self.sources_held(rerun?, variable).filter(|held| words(&code).contains(&held.to_string()))?;
            let Some(value) = value else { return Some(quote!(let mut #held = Vec::new();)) };
            let Binding { element, mutable, .. } = self.function[variable];
            let sources = self.listed(rerun?, None, element.map_or(value, |at| value.children()[at]));
            let mutable = mutable.then(|| quote!(mut));
            Some(quote!(let #mutable #held = #sources;))
        };
        let lists: TokenStream = variables.iter().filter_map(define).collect();
        quote!(#lists #code)
    }

    /// The same for a branch or a round, where those `variables` are in scope already.
    pub(super) fn hold_inside(
        &self,
        rerun: Option<Rerun>,
        variables: &[BindingId],
        value: &Node,
        code: TokenStream,
    ) -> TokenStream {
        let is_hidden =
            |used: BindingId| variables.iter().any(|&it| self.function[it].name == self.function[used].name);
        let matters = rerun.is_some_and(|rerun| value.variable().is_none() && self.has_sources(rerun, value));
        if matters && value.variables().any(is_hidden) {
            self.decline("the way back leads through a pattern that hides a variable of its own value");
        }
        self.hold(rerun, variables, Some(value), code)
    }

    /// The same for the variables that a condition binds.
    pub(super) fn hold_tested(&self, rerun: Option<Rerun>, condition: &Node, code: TokenStream) -> TokenStream {
        let hold = |code, test: &Node| self.hold_inside(rerun, &test.bindings(), test.children()[0], code);
        bound_by(condition).into_iter().rfold(code, hold)
    }

    /// Runs a statement of a rule, and keeps the lists of the variables that it changes.
    pub(super) fn effects(&self, rerun @ (retrace, id): Rerun, node: &Node) -> TokenStream {
        let noted = match (&node.kind, assigned(node).and_then(|variable| self.sources_held(rerun, variable))) {
            _ if !self.has_sources(rerun, node) => TokenStream::new(),
            (Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } | Kind::For { .. }, _) => {
                let each = |tail: &Node| self.effects(rerun, tail);
                return Self::in_turn([node], &|node| self.branches_after(node, &each, Some(rerun)));
            }
            (Kind::Host(Host { form: Form::Control, template, holes }), _) => {
                let repeated = fill_holes(template.clone(), &|hole| match &holes[hole..] {
                    [body] => {
                        let body = self.hold_tested(Some(rerun), &holes[0], self.effects(rerun, body));
                        quote!({ #body })
                    }
                    _ => self.value(&holes[hole]),
                });
                return quote!(#repeated;);
            }
            (kind, Some(held)) => {
                let (place, value) = (node.children()[0], node.children()[1]);
                let is_new = place.variable().is_some() && matches!(kind, Kind::Host(it) if it.is_plain_assignment());
                let sources = self.listed(rerun, (!is_new).then_some(&held), value);
                quote!(#held = #sources;)
            }
            _ => self.sources(retrace, id, node),
        };
        [noted, self.using(node, |value| quote!(#value;))].into_iter().collect()
    }
}
