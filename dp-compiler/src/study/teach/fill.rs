//! A group of tables: their state, then the loops or the recursion that fill them.

use super::Teacher;
use super::ranges::Run;
use crate::control;
use crate::ir::*;
use crate::plan::{Group, Loop, Schedule, Step};
use crate::study::syntax::{conjunction, words};
use crate::study::wording;
use proc_macro2::{Span, TokenStream};
use quote::quote;

impl Teacher<'_> {
    pub(super) fn group(&self, group: &Group) -> TokenStream {
        let mut code: TokenStream = group.tables.iter().map(|&table| self.state(table)).collect();
        code.extend(group.tables.iter().filter_map(|&table| self.declare_reader(table)));
        let (order, fill) = match &group.schedule {
            Schedule::Tabulated(tabulation) if !self.is_cached(group.tables[0]) => {
                let order = wording::order(self.function, &tabulation.nest);
                (format!("{order}, so that a cell is filled before it is read"), self.nest(&tabulation.nest, &[]))
            }
            _ => {
                let rules = group.tables.iter().map(|&table| self.recursion(table)).collect();
                ("on demand. `get` runs the rule the first time that a cell is needed".into(), rules)
            }
        };
        let (blank, heading) = (self.remarks.blank(), self.remarks.comment(format!("Order: {order}.")));
        quote!(#code #blank #heading #fill)
    }

    fn state(&self, id: TableId) -> TokenStream {
        let table = &self.function[id];
        let mut text = format!("State: {}.", wording::state(self.source, self.function, id));
        if let Some(window) = self.window(id) {
            let (index, planes) = (&table.dimensions[window.dimension].name, window.planes);
            text += &format!(" It keeps {}, and stores {index} at {index} % {planes}.", wording::window(table, window));
        }
        if let Some(int) = self.types.cell(id).int().filter(|_| table.has_infinities) {
            text += &format!(" {}::MAX stands for INF.", int.name());
        }
        let (blank, own, heading) =
            (self.remarks.blank(), self.comments_above(table.name.span()), self.remarks.comment(text));
        let (bounds, modulus, cells) = (self.pin_bounds(id), self.declare_modulus(id), self.allocate(id));
        quote!(#blank #own #heading #bounds #modulus #cells)
    }

    fn recursion(&self, id: TableId) -> TokenStream {
        let Table { name, cell, clauses, dimensions, .. } = &self.function[id];
        let (rule, (key, typing)) = (self.reserve(&format!("{name}_rule")), self.key_parameter(id));
        let value = |clause: &Clause| self.commented(clause, self.result(&clause.value));
        let body = self.first_match(id, clauses.iter(), &value, Some("no rule matches"));
        let used = words(&body);
        let is_unused = |index: &Dimension| !used.contains(&index.name.to_string());
        let allow = dimensions.iter().any(is_unused).then(|| quote!(#[allow(unused_variables)]));
        quote!(#allow let #rule = |#key| -> #cell { #typing #body }; #name.define(&#rule);)
    }

    /// `code` under the user's comments on its clause, and one that says which kind a base or a rule is.
    pub(super) fn commented(&self, clause: &Clause, code: TokenStream) -> TokenStream {
        let kind = if clause.kind == ClauseKind::Base { "Base case." } else { "Recurrence." };
        let heading = (clause.kind != ClauseKind::Sentinel).then(|| self.remarks.comment(kind));
        let own = self.comments_above(clause.location.start);
        quote!(#heading #own #code)
    }

    /// An `if` chain that runs the `body` of the first clause that matches, and panics with `unmatched` if given.
    pub(super) fn first_match<'c>(
        &self,
        id: TableId,
        clauses: impl Iterator<Item = &'c Clause>,
        body: &dyn Fn(&Clause) -> TokenStream,
        unmatched: Option<&str>,
    ) -> TokenStream {
        let table = &self.function[id];
        let mut last =
            unmatched.map(|cause| format!("{}: {cause}", table.name)).map(|message| quote!(panic!(#message)));
        let mut cases = Vec::new();
        for clause in clauses {
            let heads = table.dimensions.iter().zip(&clause.head);
            let tests = heads.filter_map(|(index, wanted)| Some(self.equals(index, wanted.as_ref()?)));
            let Some(test) = conjunction(tests.chain(clause.guard.iter().map(|guard| self.value(guard)))) else {
                last = Some(body(clause));
                break;
            };
            cases.push((test, body(clause)));
        }
        let branch = |otherwise, (test, then)| Some(control::branch(&test, &then, otherwise, Span::call_site()));
        cases.into_iter().rfold(last, branch).unwrap_or_default()
    }

    fn equals(&self, index: &Dimension, wanted: &Node) -> TokenStream {
        let name = &index.name;
        match (&wanted.kind, self.value_unless_whole(index, wanted)) {
            (Kind::Bool(true), _) => quote!(#name),
            (Kind::Bool(false), _) => quote!(!#name),
            (_, Some(wanted)) => quote!(#name == #wanted),
            (_, None) => self.exact(&self.own_index(index)).compare(&quote!(==), &self.exact(wanted)),
        }
    }

    /// One loop. `unsure` lists the dimensions whose loops around it may leave their range.
    fn nest(&self, repeated: &Loop, unsure: &[(TableId, usize)]) -> TokenStream {
        let dimension = |&(table, position): &(TableId, usize)| &self.function[table].dimensions[position];
        let lead = dimension(&repeated.axes[0]);
        let runs: Vec<Option<(Run, bool)>> = repeated.axes.iter().map(|&axis| self.run_of(repeated, axis)).collect();
        let whole = runs.iter().flatten().map(|(run, _)| run.clone()).reduce(Run::union);
        let is_sure = |run: &Option<(Run, bool)>| {
            run.as_ref().zip(whole.as_ref()).is_none_or(|((run, is_own), whole)| *is_own && run.covers_exactly(whole))
        };
        let doubted = repeated.axes.iter().zip(&runs).filter(|(_, run)| !is_sure(run)).map(|(&axis, _)| axis);
        let unsure: Vec<_> = unsure.iter().copied().chain(doubted).collect();
        let items = match (whole.map(|run| run.items(self.index_int(lead))), repeated.direction) {
            (Some(items), Direction::Up) => items,
            (Some(items), Direction::Down) => quote!(#items.rev()),
            (None, Direction::Up) => quote!([false, true]),
            (None, Direction::Down) => quote!([true, false]),
        };
        let name = &lead.name;
        let aliases = repeated.axes.iter().map(|axis| &dimension(axis).name).filter(|alias| *alias != name);
        let rows = repeated.axes.iter().filter_map(|&(table, position)| self.renew_row(table, position));
        let body = repeated.body.iter().map(|step| match step {
            Step::Loop(inner) => self.nest(inner, &unsure),
            Step::Cell(table) => self.cell(*table, &unsure),
        });
        quote!(for #name in #items { #(let #aliases = #name;)* #(#rows)* #(#body)* })
    }

    /// The values that a loop must cover for one table, and whether those are exactly its range.
    fn run_of(&self, repeated: &Loop, (table, position): (TableId, usize)) -> Option<(Run, bool)> {
        let range = self.function[table].dimensions[position].range()?;
        let run = self.run(range);
        Some(match super::stage::waits_for_inner_loop(self.function, repeated, table, &range.first) {
            true => (Run { first: 0.into(), ..run }, false),
            false => (run, true),
        })
    }

    /// In a ring of rows that differ in length, makes the row that this round fills.
    fn renew_row(&self, id: TableId, position: usize) -> Option<TokenStream> {
        self.planes(id, position).filter(|_| self.shapes_rows(id, position))?;
        let (place, row) = (self.place(id, &self.own_subscripts(id)[..=position]), self.cells_from(id, position + 1));
        Some(quote!(#place = #row;))
    }

    fn cell(&self, id: TableId, unsure: &[(TableId, usize)]) -> TokenStream {
        let table = &self.function[id];
        let store = |tail: &Node| match tail.form() {
            Some(Form::Diverges) => self.value(tail),
            _ => self.using(tail, |value| self.store(id, value)),
        };
        let assign = |clause: &Clause| self.commented(clause, self.branches(&clause.value, &store));
        let mut cases = self.first_match(id, table.clauses.iter(), &assign, None);
        if matches!(&table.clauses[..], [only] if matches!(only.value.kind, Kind::Block { .. })) {
            cases = quote!({ #cases });
        }
        let doubted = table.dimensions.iter().enumerate().filter(|&(position, _)| unsure.contains(&(id, position)));
        match conjunction(doubted.filter_map(|(_, index)| self.in_range(index))) {
            Some(inside) => quote!(if #inside { #cases }),
            None => cases,
        }
    }
}
