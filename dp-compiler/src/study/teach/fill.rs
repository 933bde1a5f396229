//! A group of tables: their state, then the loops that fill them.

use super::bases::Region;
use super::*;
use crate::control;
use crate::plan::{Schedule, Step};
use crate::study::wording;

/// By table, what the bases before the loops leave to those.
pub type Remainders<'a> = BTreeMap<TableId, Remainder<'a>>;

pub struct Remainder<'a> {
    pub region: Region,
    clauses: &'a [Clause],
    /// The bases that each round of a ring sets first.
    in_round: TokenStream,
}

impl<'a> Teacher<'a> {
    pub(super) fn group(&self, group: &'a Group) -> TokenStream {
        let first = group.tables[0];
        let states: Vec<TokenStream> = group.tables.iter().map(|&table| self.state(table)).collect();
        let fill = || {
            let readers: TokenStream = group.tables.iter().map(|&table| self.declare_reader(table)).collect();
            let fill = match (&self.keeping[first.0], &group.schedule) {
                (Keeping::Variable, _) => self.variable(first),
                (_, Schedule::Cyclic(_)) => self.settle(&group.tables),
                (Keeping::Array { .. }, Schedule::Tabulated(tabulation)) => self.loops(group, tabulation),
                _ => self.on_demand(group),
            };
            quote!(#(#states)* #readers #fill)
        };
        if !self.is_wide(first) {
            return fill();
        }
        let fill = self.types.widened(&group.tables, true, fill);
        std::iter::once(fill).chain(group.tables.iter().map(|&table| self.declare_reader(table))).collect()
    }

    fn state(&self, id: TableId) -> TokenStream {
        let table = &self.function[id];
        self.note_dead_cells(id);
        let (lists, bounds) = (self.declare_lists(id), self.pin_bounds(id));
        let (modulus, temperature) = (self.declare_modulus(id), self.declare_temperature(id));
        let declared = Table { dimensions: self.declared(id).cloned().collect(), ..table.clone() };
        let mut text = format!("State: {}.", wording::state(self.source, &declared));
        text += &self.layout_in_words(id);
        if let Some(int) = self.types.cell(id).int().filter(|_| table.has_infinities) {
            text += &format!(" {}::MAX stands for INF.", if self.is_wide(id) { "i128" } else { int.name() });
        }
        let (blank, own, heading) =
            (self.remarks.blank(), self.comments_above(table.name.span()), self.remarks.comment(text));
        let cells = self.as_stored(id, || self.allocate(id));
        quote!(#blank #own #heading #lists #bounds #modulus #temperature #cells)
    }

    /// A table of one cell.
    fn variable(&self, id: TableId) -> TokenStream {
        let (Table { name, cell, .. }, value) = (&self.function[id], self.cell_value(id));
        quote!(let #name: #cell = { #value };)
    }

    /// The statements whose value is that of the cell at the table's own indices.
    pub(super) fn cell_value(&self, id: TableId) -> TokenStream {
        let value = |clause: &Clause| self.commented(clause, self.outcome(id, &clause.value, true, &|value| value));
        self.in_table(id, || self.first_match(id, self.function[id].clauses.iter(), &value, Some("no rule matches")))
    }

    /// Stores a clause's `value` in a cell.
    pub(super) fn assign(&self, id: TableId, subscripts: &[Node], value: &Node) -> TokenStream {
        self.outcome(id, value, true, &|value| self.store(id, subscripts, value))
    }

    /// The branches of a clause's `value`, with `take` for the cell that each gives. A sentinel is not `bounded`.
    pub(super) fn outcome(
        &self,
        id: TableId,
        value: &Node,
        bounded: bool,
        take: &dyn Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let narrow = self.types.cell(id).int().filter(|_| self.may_stray(id, value));
        let finish = |value: TokenStream| {
            let value = if bounded { self.bounded(id, value) } else { value };
            match narrow {
                Some(int) => self.types.in_cells(|| take(self.narrowed(id, value, int))),
                None => take(value),
            }
        };
        let is_hiding = |inner: BindingId| {
            let mut outer = self.function.bindings[..inner.0].iter().filter(|it| it.role != Role::Local);
            outer.any(|it| it.name == self.function[inner].name)
        };
        let binders = value.descendants().filter(|part| part.loop_pattern().is_none());
        self.exactly(id, value, || {
            // The cell's place and its bound need the names that the value hides.
            if binders.flat_map(Node::bindings).any(is_hiding) {
                return self.using(value, finish);
            }
            self.branches(value, &|tail| {
                if tail.form() == Some(&Form::Diverges) { self.value(tail) } else { self.using(tail, finish) }
            })
        })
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
        let scope: Vec<&Node> = table.clauses.iter().chain(&table.sentinels).flat_map(Clause::nodes).collect();
        let mut last =
            unmatched.map(|cause| format!("{}: {cause}", table.name)).map(|message| quote!(panic!(#message)));
        let mut cases = Vec::new();
        scoped(&self.known, || {
            for clause in clauses {
                let heads = table.dimensions.iter().zip(&clause.head);
                let pins: Vec<_> = heads.filter_map(|(index, wanted)| Some((index, wanted.as_ref()?))).collect();
                let tests = pins.iter().map(|(index, wanted)| self.equals(index, wanted));
                let Some(test) = conjunction(tests.chain(clause.guard.iter().map(|guard| self.value(guard)))) else {
                    last = Some(body(clause));
                    break;
                };
                let learn = |truth: bool| {
                    clause.guard.iter().for_each(|guard| self.learn_condition(guard, truth, &scope));
                    let is_whole =
                        |(index, wanted): &&(&Dimension, &Node)| index.range().is_some() && self.is_steady(wanted);
                    for (index, wanted) in pins.iter().filter(is_whole).filter(|_| clause.kind != ClauseKind::Sentinel)
                    {
                        let relation = if truth { Relation::Equal } else { Relation::NotEqual };
                        self.learn_of(id, &[Test(self.exact(&self.own_index(index)), relation, self.exact(wanted))]);
                    }
                };
                let then = || {
                    learn(true);
                    body(clause)
                };
                cases.push((test, scoped(&self.known, then)));
                if pins.len() + clause.guard.iter().count() == 1 {
                    learn(false);
                }
            }
        });
        let branch = |otherwise: Option<TokenStream>, (test, then)| {
            Some(control::branch(&test, &then, otherwise.filter(|code| !code.is_empty()), Span::call_site()))
        };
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

    /// The bases of a group, and then its loops.
    pub(super) fn loops(&self, group: &'a Group, tabulation: &'a Tabulation) -> TokenStream {
        let (mut bases, mut remainders) = (TokenStream::new(), Remainders::new());
        for &id in &group.tables {
            let early = self.early_bases(id, &group.tables);
            let (region, clauses) = (self.region(id, &[], early), &self.function[id].clauses[early.len()..]);
            bases.extend([self.remarks.blank(), self.bases(id, early, false)]);
            remainders.insert(id, Remainder { region, clauses, in_round: self.bases(id, early, true) });
        }
        let (nest, order) = (&tabulation.nest, wording::order(self.function, &tabulation.nest));
        let heading = self.remarks.comment(match self.is_cached(group.tables[0]) {
            true => format!("Asking for the cells by {order} spares the recursion, wherever the data agrees."),
            false => format!("Order: {order}, so that a cell is filled before it is read."),
        });
        let loops = scoped(&self.speedups, || {
            self.plan_speedups(group, tabulation, &remainders);
            let (declared, (run, body)) = (self.declare_speedups(nest, 0), self.round(nest, &remainders, &[], 0));
            let loops = match (self.power(group), run) {
                (Some(power), Some(run)) => self.powered(group, nest, power, &run, &body),
                (_, run) => self.repeat(nest, run, &body),
            };
            quote!(#declared #loops)
        });
        let (blank, frontiers) = (self.remarks.blank(), self.declare_frontiers(group));
        quote!(#bases #blank #heading #frontiers #loops)
    }

    pub(super) fn lead(&self, repeated: &Loop) -> &'a Dimension {
        let (table, position) = repeated.axes[0];
        &self.function[table].dimensions[position]
    }

    /// A `for` over `run`, in the name and the direction of a loop.
    pub(super) fn repeat(&self, repeated: &Loop, run: Option<Run>, body: &TokenStream) -> TokenStream {
        let lead @ Dimension { name, .. } = self.lead(repeated);
        let items = match (run.map(|run| run.items(self.index_int(lead))), repeated.direction) {
            (Some(items), Direction::Up) => items,
            (Some(items), Direction::Down) => quote!(#items.rev()),
            (None, Direction::Up) => quote!([false, true]),
            (None, Direction::Down) => quote!([true, false]),
        };
        quote!(for #name in #items { #body })
    }

    /// The run and the body of a loop. `unsure` lists the dimensions whose loops around it may leave their range.
    fn round(
        &self,
        repeated: &Loop,
        remainders: &Remainders,
        unsure: &[(TableId, usize)],
        depth: usize,
    ) -> (Option<Run>, TokenStream) {
        let runs: Vec<_> = repeated.axes.iter().map(|&axis| self.run_of(repeated, remainders, axis)).collect();
        let whole = runs.iter().flatten().map(|(run, _)| run.clone()).reduce(Run::union);
        let is_sure = |run: &Option<(Run, bool)>| {
            run.as_ref().zip(whole.as_ref()).is_none_or(|((run, is_own), whole)| *is_own && run.covers_exactly(whole))
        };
        let doubted = repeated.axes.iter().zip(&runs).filter(|(_, run)| !is_sure(run)).map(|(&axis, _)| axis);
        let unsure: Vec<_> = unsure.iter().copied().chain(doubted).collect();
        let name = &self.lead(repeated).name;
        let aliases = repeated.axes.iter().map(|&(table, position)| &self.function[table].dimensions[position].name);
        let aliases = aliases.filter(|alias| *alias != name);
        let rows = repeated.axes.iter().filter_map(|&(table, position)| self.renew_row(table, position));
        let bases = remainders.values().filter(|_| depth == 0).map(|remainder| &remainder.in_round);
        let body = repeated.body.iter().map(|step| match step {
            Step::Loop(inner) => {
                let (run, body) = self.round(inner, remainders, &unsure, depth + 1);
                let near = run.as_ref().and_then(|run| self.near_live_cells(inner, run, &body));
                let (declared, repeated) =
                    (self.declare_speedups(inner, depth + 1), near.unwrap_or_else(|| self.repeat(inner, run, &body)));
                quote!(#declared #repeated)
            }
            Step::Cell(table) => self.cell(*table, &remainders[table], &unsure),
        });
        (whole, quote!(#(let #aliases = #name;)* #(#rows)* #(#bases)* #(#body)*))
    }

    /// The values that a loop must cover for one table, and whether those are exactly its own.
    fn run_of(
        &self,
        repeated: &Loop,
        remainders: &Remainders,
        (table, position): (TableId, usize),
    ) -> Option<(Run, bool)> {
        let range = self.function[table].dimensions[position].range()?;
        let run = remainders[&table].region.runs[position].clone()?;
        Some(match super::stage::waits_for_inner_loop(self.function, repeated, table, &range.first) {
            true => (Run { first: 0.into(), ..run }, false),
            false => (run, true),
        })
    }

    /// In a ring of rows that differ in length, makes the row that this round fills.
    fn renew_row(&self, id: TableId, position: usize) -> Option<TokenStream> {
        self.planes(id, position).filter(|_| self.shapes_rows(id, position) && !self.is_const)?;
        let (place, row) = (self.place(id, &self.own_subscripts(id)[..=position]), self.cells_from(id, position + 1));
        Some(quote!(#place = #row;))
    }

    fn cell(
        &self,
        id: TableId,
        Remainder { region, clauses, .. }: &Remainder,
        unsure: &[(TableId, usize)],
    ) -> TokenStream {
        let own = self.own_subscripts(id);
        let assign = |clause: &Clause| self.commented(clause, self.assign(id, &own, &clause.value));
        let cases = match clauses {
            _ if self.is_cached(id) => [self.load(id, &own), quote!(;)].into_iter().collect(),
            _ => self.within(id, &region.runs, || self.first_match(id, clauses.iter(), &assign, None)),
        };
        let is_block = matches!(clauses, [Clause { value: Node { kind: Kind::Block { .. }, .. }, .. }]);
        let doubted =
            region.runs.iter().zip(&own).enumerate().filter(|&(position, _)| unsure.contains(&(id, position)));
        let doubts = doubted.filter_map(|(_, (run, index))| Test::all(&self.doubts(run.as_ref()?, &self.exact(index))));
        only_if(conjunction(doubts.chain(region.test())), if is_block { quote!({ #cases }) } else { cases })
    }
}
