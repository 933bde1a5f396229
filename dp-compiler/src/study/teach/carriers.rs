//! Variables that a way back passes through. Beside each stands the list of its sources.

use super::effects::is_bound_in;
use super::sources::Retrace;
use super::*;
use crate::analyse::flow::{bound_by, flowing};

/// A question, and the table whose rule runs again for it.
pub type Rerun<'r> = (&'r Retrace, TableId);

/// Some variables, and the value that their pattern takes apart.
type Binder<'n> = (Vec<BindingId>, &'n Node);

fn binder(test: &Node) -> Binder<'_> {
    (test.bindings(), test.children()[0])
}

/// The patterns of a condition, a branch or a loop.
fn binders(node: &Node) -> Vec<Binder<'_>> {
    let (first, conditions) = match &node.kind {
        Kind::Match { scrutinee, arms } => (Some(&**scrutinee), arms.iter().flat_map(|arm| &arm.guard).collect()),
        Kind::For { items, .. } => (Some(&**items), Vec::new()),
        Kind::If { condition, .. } => (None, vec![&**condition]),
        Kind::Host(host) if host.is_while() => (None, vec![&host.holes[0]]),
        _ => (None, vec![node]),
    };
    let tests = conditions.into_iter().flat_map(bound_by).map(binder);
    first.map(|value| (node.bindings(), value)).into_iter().chain(tests).collect()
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

    /// The list of a variable's sources, if it may have any. Variables of one name have a list each.
    pub(super) fn sources_held(&self, rerun: Rerun, variable: BindingId) -> Option<Ident> {
        let Binding { name, carries: true, .. } = &self.function[variable] else { return None };
        let node = Node::new(Kind::Variable(variable, name.clone()), name.span().into());
        let holds =
            |clause: &&Clause| Sources::of(self.function, clause).holds(&node, |part| self.is_source(rerun, part));
        let clause = self.function[rerun.1].clauses.iter().find(holds)?;
        let bound = clause.nodes().flat_map(Node::descendants).flat_map(Node::bindings);
        let hidden = bound.filter(|&other| other < variable && self.function[other].name == *name).count();
        Some(self.shared(&format!("{name}_{}sources", "new_".repeat(hidden))))
    }

    /// Whether this is a variable that may not be `Copy`, in a rule that a way back may evaluate more than once.
    pub(super) fn is_retraced_by_move(&self, node: &Node) -> bool {
        node.variable().is_some_and(|variable| self.function[variable].carries)
            && self.function.table_ids().any(|table| self.plan.ways.is_retraced(table))
            && !self.types.of(node).is_copy()
    }

    /// Whether a variable from outside the node may change, so that a second run might differ.
    pub(super) fn has_state(&self, node: &Node) -> bool {
        let changes =
            |variable: BindingId| self.function[variable].mutable && self.function[variable].role == Role::Local;
        node.variables().any(|variable| changes(variable) && !is_bound_in(node, variable))
    }

    /// The list of what flows into a value that is evaluated next, after what is there `already`.
    pub(super) fn listed(&self, (retrace, id): Rerun, already: Option<&Ident>, value: &Node) -> TokenStream {
        let (list, sources) = (&retrace.list, self.sources(retrace, id, value));
        let first = already.map_or(quote!(Vec::new()), |held| quote!(#held.clone()));
        if sources.is_empty() { first } else { quote!({ let mut #list = #first; #sources #list }) }
    }

    /// The list of one of the variables that take a value apart.
    fn listed_for(&self, rerun: Rerun, variable: BindingId, value: &Node) -> TokenStream {
        let Some(at) = self.function[variable].element else { return self.listed(rerun, None, value) };
        let elements = value.children();
        let earlier = elements[..at].iter().map(|element| self.effects_alone(element));
        let (earlier, own): (TokenStream, _) = (earlier.collect(), self.listed(rerun, None, elements[at]));
        if earlier.is_empty() { own } else { self.on_copies(value, quote!(#earlier #own)) }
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
            let (sources, mutable) =
                (self.listed_for(rerun?, variable, value), self.function[variable].mutable.then(|| quote!(mut)));
            Some(quote!(let #mutable #held = #sources;))
        };
        let is_early = value.is_some_and(|value| self.replacement(value).is_some());
        let lists: TokenStream = variables.iter().filter(|_| !is_early).filter_map(define).collect();
        quote!(#lists #code)
    }

    /// The same for the variables that a condition binds.
    pub(super) fn hold_tested(&self, rerun: Option<Rerun>, condition: &Node, code: TokenStream) -> TokenStream {
        let hold = |code, (variables, value): Binder| self.hold(rerun, &variables, Some(value), code);
        bound_by(condition).into_iter().map(binder).rfold(code, hold)
    }

    /// The `code` for some conditions, branches or loops. Where their bodies could no longer work out the sources of a
    /// pattern's value, because its variables are hidden or have changed, the value notes them itself.
    pub(super) fn noting_early<'n>(
        &self,
        rerun: Option<Rerun>,
        nodes: impl IntoIterator<Item = &'n Node>,
        code: impl FnOnce() -> TokenStream,
    ) -> TokenStream {
        let Some(rerun) = rerun else { return code() };
        let binders: Vec<Binder> = nodes.into_iter().flat_map(binders).collect();
        let is_hidden = |used: BindingId| {
            let mut bound = binders.iter().flat_map(|(variables, _)| variables);
            bound.any(|&it| it != used && self.function[it].name == self.function[used].name)
        };
        let note = |(variables, value): &Binder| {
            let is_lost = (self.has_state(value) && !value.is_place())
                || (value.variable().is_none() && value.variables().any(is_hidden));
            let list = |&it: &BindingId| Some((self.sources_held(rerun, it)?, self.listed_for(rerun, it, value)));
            let (held, lists): (Vec<_>, Vec<_>) = variables.iter().filter(|_| is_lost).filter_map(list).unzip();
            let noted =
                (!held.is_empty()).then(|| self.value(value)).map(|code| quote!(({ #(#held = #lists;)* #code })));
            self.hoisted.borrow_mut().extend(noted.map(|noted| (std::ptr::from_ref(*value), noted)));
            let list = &rerun.0.list;
            quote!(#(let mut #held = #list[..0].to_vec();)*)
        };
        scoped(&self.hoisted, || [binders.iter().map(note).collect(), code()].into_iter().collect())
    }

    /// A statement of a rule, which keeps the lists of the variables that it changes.
    pub(super) fn rerun_statement(&self, rerun: Rerun, statement: &Statement, last: bool) -> TokenStream {
        scoped(&self.hoisted, || {
            match statement {
                Statement::Expression { node, .. } if self.has_sources(rerun, node) => {
                    return self.effects(rerun, node, false);
                }
                Statement::Let { otherwise: Some(block), .. } if self.has_sources(rerun, block) => {
                    let code = self.effects(rerun, block, false);
                    self.hoisted.borrow_mut().push((&**block, code));
                }
                _ => {}
            }
            self.statement(statement, last)
        })
    }

    /// Runs a node and lists what flows into it. The statements have its value if it `is_wanted`.
    pub(super) fn effects(&self, rerun @ (retrace, id): Rerun, node: &Node, is_wanted: bool) -> TokenStream {
        let (list, end) = (&retrace.list, (!is_wanted).then(|| quote!(;)));
        let assigns = matches!(node.kind, Kind::Compound { .. }) || node.form() == Some(&Form::Assign);
        let held = node.variables().next().filter(|_| assigns).and_then(|variable| self.sources_held(rerun, variable));
        let noted = match (&node.kind, held) {
            _ if !self.has_sources(rerun, node) || self.replacement(node).is_some() => TokenStream::new(),
            (Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } | Kind::For { .. }, _) => {
                let each = |tail: &Node| self.effects(rerun, tail, is_wanted);
                return Self::in_turn([node], &|node| self.branches_after(node, &each, Some(rerun)));
            }
            (Kind::Host(host @ Host { form: Form::Control, .. }), _) => {
                return self.naming(|| self.repeated(rerun, node, host, is_wanted));
            }
            (kind, Some(held)) => {
                let (place, value) = (node.children()[0], node.children()[1]);
                let is_new = place.variable().is_some() && matches!(kind, Kind::Host(it) if it.is_plain_assignment());
                let sources = self.listed(rerun, (!is_new).then_some(&held), value);
                match (self.has_sources(rerun, value), is_new) {
                    (true, _) => quote!(#held = #sources;),
                    (false, true) => quote!(#held = #list[..0].to_vec();),
                    (false, false) => TokenStream::new(),
                }
            }
            _ => self.sources(retrace, id, node),
        };
        [noted, self.using(node, |value| quote!(#value #end))].into_iter().collect()
    }

    /// A loop or a labelled block. A `break` may stand anywhere in it, so it brings the sources of its value along.
    fn repeated(&self, rerun: Rerun, node: &Node, Host { template, holes, .. }: &Host, is_wanted: bool) -> TokenStream {
        let (list, brought, result) = (&rerun.0.list, self.local("brought"), self.local("result"));
        let (mut exits, beyond): (Vec<_>, _) = (holes.iter().flat_map(Node::jumps_out).collect(), node.jumps_out());
        exits.retain(|exit| self.has_sources(rerun, exit) && !is_among(&beyond, exit));
        let repeated = scoped(&self.hoisted, || {
            for &exit in &exits {
                let (sources, jump) = (self.listed(rerun, None, exit.children()[0]), self.value(exit));
                self.hoisted.borrow_mut().push((exit, sealed(quote!({ #brought = #sources; #jump }))));
            }
            self.noting_early(Some(rerun), [node], || {
                fill_holes(template.clone(), &|hole| match &holes[hole..] {
                    [body] => {
                        let body = self.hold_tested(Some(rerun), &holes[0], self.effects(rerun, body, true));
                        quote!({ #body })
                    }
                    _ => self.value(&holes[hole]),
                })
            })
        });
        let (end, value) = if is_wanted { (None, Some(&result)) } else { (Some(quote!(;)), None) };
        match exits.is_empty() {
            true => quote!(#repeated #end),
            false => quote!(let mut #brought = Vec::new(); let #result = #repeated; #list.extend(#brought); #value),
        }
    }
}
