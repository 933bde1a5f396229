//! A rule as the statements that list what flows into its value: cells, labels, and for all solutions their terms.

use super::reducer::fixed_candidates;
use super::sentinel::Within;
use super::speedup::Speedup;
use super::value::Tail;
use super::*;
use crate::analyse::flow::flowing;
use crate::plan::Strategy;
use crate::study::helpers::Helper;

/// One question about the way to a cell.
pub struct Retrace {
    pub way: Way,
    /// Those whose reads it follows.
    pub tables: Vec<TableId>,
    pub sink: Sink,
    /// The variable that takes what it finds.
    pub list: Ident,
    /// Whether it follows the candidates that lose too.
    pub follows_all: bool,
    /// Whether a cell may lie beyond the end of its range, which the walk must then test.
    pub defers_ends: Cell<bool>,
}

/// Where a rule's sources go. Labels that do not go with them go straight into the result.
#[derive(Clone)]
pub enum Sink {
    /// An `Option`, as each cell has at most one.
    Next,
    Cells,
    /// Cells and labels, as variants of this enum.
    Steps(Ident),
    /// Those and the terms, which have the type with this name.
    Parts(Ident, &'static str),
}

/// What one run of a rule may meet.
#[derive(Clone, Copy, Default)]
pub struct Outline {
    pub reads: usize,
    picks: bool,
    /// Whether a label may come after a read, and so after that cell's labels.
    pub picks_late: bool,
}

impl Outline {
    /// That of a rule which keeps lists of its own.
    const LISTS: Self = Self { reads: 2, picks: true, picks_late: true };

    fn then(self, next: Self) -> Self {
        let picks_late = self.picks_late || next.picks_late || (self.reads > 0 && next.picks);
        Self { reads: (self.reads + next.reads).min(2), picks: self.picks || next.picks, picks_late }
    }

    fn or(self, other: Self) -> Self {
        let (picks, picks_late) = (self.picks || other.picks, self.picks_late || other.picks_late);
        Self { reads: self.reads.max(other.reads), picks, picks_late }
    }
}

impl Retrace {
    pub fn new(way: Way, tables: Vec<TableId>, sink: Sink, list: Ident) -> Self {
        Self { way, tables, sink, list, follows_all: false, defers_ends: Cell::new(false) }
    }

    /// Pushes a variant of its enum.
    pub fn push(&self, variant: TokenStream) -> Option<TokenStream> {
        let (Sink::Steps(kind) | Sink::Parts(kind, _), list) = (&self.sink, &self.list) else { return None };
        Some(quote!(#list.push(#kind::#variant);))
    }
}

impl Teacher<'_> {
    pub(super) fn outline(&self, retrace: &Retrace) -> Outline {
        fn of(teacher: &Teacher, tables: &[TableId], node: &Node) -> Outline {
            let each = |nodes: Vec<&Node>| nodes.into_iter().map(|node| of(teacher, tables, node)).collect::<Vec<_>>();
            let any = |nodes| each(nodes).into_iter().fold(Outline::default(), Outline::or);
            let all = |nodes| each(nodes).into_iter().fold(Outline::default(), Outline::then);
            let is_source = |part: &Node| match part.kind {
                Kind::Variable(variable, _) => teacher.function[variable].carries,
                _ => matches!(part.kind, Kind::Read(_) | Kind::Pick { .. }),
            };
            let has_effect = |it: &Statement| {
                let in_place = it.nodes().into_iter().skip(usize::from(matches!(it, Statement::Let { .. })));
                in_place.flat_map(flowing).any(is_source)
            };
            match &node.kind {
                Kind::Read(read) => Outline { reads: tables.contains(&read.table).into(), ..Outline::default() },
                Kind::Variable(variable, _) if teacher.function[*variable].carries => Outline::LISTS,
                Kind::Reduce(reduce) if matches!(reduce.reducer, Reducer::Label(_)) || teacher.has_state(node) => {
                    Outline::LISTS
                }
                Kind::Block { statements, .. } if statements.iter().any(has_effect) => Outline::LISTS,
                Kind::Host(Host { form: Form::Control, .. }) => Outline::LISTS,
                Kind::Pick { value, .. } => Outline { picks: true, ..Outline::default() }.then(all(vec![value])),
                Kind::Reduce(reduce) if reduce.reducer.side().is_some() && reduce.arithmetic != Arithmetic::Rust => {
                    any(node.offers())
                }
                Kind::Reduce(reduce) if reduce.reducer == Reducer::Any => any(node.offers()),
                Kind::Reduce(reduce) if fixed_candidates(reduce).is_none() => {
                    any(node.offers()).then(any(node.offers()))
                }
                Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } => any(node.operands()),
                _ => all(node.children()),
            }
        }
        let clauses = retrace.tables.iter().flat_map(|&table| &self.function[table].clauses);
        clauses.map(|clause| of(self, &retrace.tables, &clause.value)).fold(Outline::default(), Outline::or)
    }

    /// Lists the sources of the cell at a table's own indices.
    pub(super) fn clause_sources(&self, retrace: &Retrace, id: TableId) -> TokenStream {
        let sources = |clause: &Clause| {
            let found = self.exactly(id, &clause.value, || {
                let found = self.flows(retrace, id, &clause.value);
                clause.guard.iter().fold(found, |found, guard| self.hold_tested(Some((retrace, id)), guard, found))
            });
            if found.is_empty() { self.remarks.comment("It comes from no other cell.") } else { found }
        };
        let clauses = &self.function[id].clauses;
        let cases = || self.first_match(id, clauses.iter(), &sources, None);
        let cases = self
            .in_table(id, || self.noting_early(Some((retrace, id)), clauses.iter().flat_map(|it| &it.guard), cases));
        if matches!(clauses[0].value.kind, Kind::Block { .. }) { quote!({ #cases }) } else { cases }
    }

    /// Goes on to a cell, if it is one.
    pub(super) fn follow(&self, retrace: &Retrace, id: TableId, subscripts: &[Node]) -> TokenStream {
        let (table, list, key) =
            (&self.function[id], &retrace.list, self.cell_key(&retrace.tables, id, self.key(id, subscripts)));
        let mut test = self.names_a_cell(id, subscripts);
        let is_plain =
            |(index, at): (&Dimension, &Node)| index.is_usize() && !index.is_jagged() && self.exact(at).is_modest();
        if test.is_some() && matches!(retrace.sink, Sink::Next) && table.dimensions.iter().zip(subscripts).all(is_plain)
        {
            let tests = self.range_tests(id, subscripts, Within::Declared).into_iter();
            let (starts, ends): (Vec<_>, Vec<_>) = tests.partition(|test| test.1 == Relation::GreaterOrEqual);
            retrace.defers_ends.set(retrace.defers_ends.get() || !ends.is_empty());
            test = Test::all(&starts);
        }
        let step = match retrace.sink {
            Sink::Next => quote!(#list = Some(#key);),
            _ => retrace.push(quote!(Cell(#key))).unwrap_or_else(|| quote!(#list.push(#key);)),
        };
        only_if(test, step)
    }

    /// Lists a read among the parts of a rule: as its cell, or as a term if it is input or a sentinel.
    pub(super) fn part_of_read(&self, retrace: &Retrace, id: TableId, subscripts: &[Node]) -> TokenStream {
        let term = || self.term(retrace, id, self.read_at(id, subscripts));
        match (retrace.tables.contains(&id), self.names_a_cell(id, subscripts)) {
            (false, _) => term(),
            (true, None) => self.follow(retrace, id, subscripts),
            (true, Some(_)) => {
                let (cell, term) = (self.follow(retrace, id, subscripts), term());
                quote!(#cell else { #term })
            }
        }
    }

    /// A value of a table, in the type of the terms. A truth adds nothing.
    pub(super) fn score(&self, retrace: &Retrace, id: TableId, value: TokenStream) -> TokenStream {
        match (&retrace.sink, self.types.cell(id)) {
            (_, Ty::Bool) => quote!(0),
            (_, Ty::Number(_)) => {
                let score = self.helpers.name(Helper::Plain("Score"));
                quote!(#score::of(#value))
            }
            (Sink::Parts(_, "i128"), Ty::Int(int)) if int.bits() == 128 => {
                let score = self.helpers.name(Helper::Typed("score", int.name()));
                quote!(#score(#value as #int))
            }
            (&Sink::Parts(_, score), cell) if cell != Ty::Float(score) => {
                let score = word(score);
                quote!(#value as #score)
            }
            _ => value,
        }
    }

    fn term(&self, retrace: &Retrace, id: TableId, value: TokenStream) -> TokenStream {
        let score = self.score(retrace, id, value);
        retrace.push(quote!(Term(#score))).unwrap_or_default()
    }

    /// Adds a candidate with its parts to a `choice`, unless it has no solution.
    pub(super) fn candidate(
        &self,
        retrace: &Retrace,
        id: TableId,
        choice: &Ident,
        value: &TokenStream,
        parts: &TokenStream,
    ) -> TokenStream {
        let (list, name, cell) = (&retrace.list, self.shared("value"), self.arithmetic_type(id));
        let score = self.score(retrace, id, quote!(#name));
        let add = only_if(
            self.is_possible(id, &quote!(#name)),
            quote!(let mut #list = Vec::new(); #parts #choice.push((#score, #list));),
        );
        quote!({ let #name: #cell = #value; #add })
    }

    /// Statements that list what flows into `node`, which stands in a rule of the table `id`. They change no variable.
    pub(super) fn sources(&self, retrace: &Retrace, id: TableId, node: &Node) -> TokenStream {
        self.as_trial(node, Self::in_turn([node], &|node| self.flows(retrace, id, node)))
    }

    /// The same, where nothing later looks at the variables.
    fn flows(&self, retrace: &Retrace, id: TableId, node: &Node) -> TokenStream {
        let (list, has_terms) = (&retrace.list, retrace.way.is_exhaustive());
        let each = |nodes: Vec<&Node>| {
            nodes.into_iter().rfold(TokenStream::new(), |later, node| match later.is_empty() {
                true => Self::in_turn([node], &|node| self.flows(retrace, id, node)),
                false => [self.sources(retrace, id, node), self.effects_alone(node), later].into_iter().collect(),
            })
        };
        match &node.kind {
            _ if node.diverges() && (has_terms || self.replacement(node).is_some()) => {
                self.using(node, |exit| quote!(#exit;))
            }
            _ if !self.has_sources((retrace, id), node) && has_terms => self.term(retrace, id, self.value(node)),
            _ if !self.has_sources((retrace, id), node) => TokenStream::new(),
            Kind::Read(Read { table, subscripts, .. }) => self.with_named(subscripts, || match has_terms {
                true => self.part_of_read(retrace, *table, subscripts),
                false => self.follow(retrace, *table, subscripts),
            }),
            Kind::Pick { label, value } if retrace.way.has_labels() => {
                let (label, labels, inner) = (self.value(label), self.shared("labels"), each(vec![value]));
                let begin = retrace.push(quote!(Pick(#label))).unwrap_or_else(|| quote!(#labels.push(#label);));
                let end = retrace.push(quote!(EndOfPick)).filter(|_| retrace.way != Way::Picks);
                quote!(#begin #inner #end)
            }
            Kind::Pick { value, .. } => each(vec![value]),
            Kind::Variable(..) | Kind::Host(Host { form: Form::Closure, .. }) => {
                let own = node.descendants().flat_map(Node::bindings).collect::<Vec<_>>();
                let used = node.variables().filter(|variable| !own.contains(variable));
                let held = used.filter_map(|variable| self.sources_held((retrace, id), variable));
                quote!(#(#list.extend_from_slice(&#held);)*)
            }
            Kind::Reduce(reduce) if has_terms => self.naming(|| self.reducer_parts(retrace, id, node, reduce)),
            Kind::Reduce(reduce) => self.naming(|| self.reducer_sources(retrace, id, node, reduce)),
            Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } => {
                self.branches_after(node, &|tail| self.flows(retrace, id, tail), Some((retrace, id)))
            }
            Kind::Binary { operator: Operator::Subtract, .. } if has_terms => {
                [Some(each(node.children())), retrace.push(quote!(Subtract))].into_iter().flatten().collect()
            }
            Kind::Binary { operator: Operator::Add, .. } | Kind::Host(Host { form: Form::And, .. }) if has_terms => {
                [Some(each(node.children())), retrace.push(quote!(Add))].into_iter().flatten().collect()
            }
            Kind::Admit { operand, .. } => each(vec![operand]),
            _ if has_terms => self.labelled_term(retrace, id, node),
            Kind::Host(Host { form: Form::Index, holes, .. }) => each(vec![&holes[0]]),
            Kind::Host(Host { form: form @ (Form::And | Form::Or), holes, .. }) => {
                let second = self.given(&holes[0], *form == Form::And, &holes[1], || each(vec![&holes[1]]));
                let (first, test, not) = (
                    self.sources(retrace, id, &holes[0]),
                    self.value(&holes[0]),
                    (*form == Form::Or).then(|| quote!(!)),
                );
                if second.is_empty() { first } else { quote!(#first if #not #test { #second }) }
            }
            Kind::For { .. } | Kind::Compound { .. } | Kind::Host(Host { form: Form::Control | Form::Assign, .. }) => {
                self.effects((retrace, id), node, false)
            }
            _ => each(node.children()),
        }
    }

    /// A value in which there is nothing to choose, as one term with the labels of its picks.
    fn labelled_term(&self, retrace: &Retrace, id: TableId, node: &Node) -> TokenStream {
        let (Sink::Parts(part, _), list) = (&retrace.sink, &retrace.list) else { return TokenStream::new() };
        let labels = Retrace::new(Way::Solution, Vec::new(), retrace.sink.clone(), list.clone());
        let (labels, term) = (self.listed((&labels, id), None, node), self.term(retrace, id, self.value(node)));
        quote!(#list.extend(#labels.into_iter().filter(|it| matches!(it, #part::Pick(_) | #part::EndOfPick))); #term)
    }

    /// Runs a reducer's loops and branches. What `take` writes for a candidate must change no variable.
    fn each_offer(&self, retrace: &Retrace, id: TableId, reduce: &Reduce, take: Tail) -> TokenStream {
        let take = |candidate: &Node| self.running_first(candidate, || take(candidate));
        let tail = |tail: &Node| self.offered(tail, &take);
        Self::in_turn(&reduce.candidates, &|each| self.branches_after(each, &tail, Some((retrace, id))))
    }

    fn reducer_parts(&self, retrace: &Retrace, id: TableId, node: &Node, reduce: &Reduce) -> TokenStream {
        let parts = |candidate: &Node| self.sources(retrace, id, candidate);
        if is_among(&self.plan.ways.solutions.choices(self.function, id), node) {
            let choice = self.local("choice");
            let table = if let Arithmetic::Table(table) = reduce.arithmetic { table } else { id };
            let add = |candidate: &Node| {
                self.peeking(candidate, |value| self.candidate(retrace, table, &choice, &value, &parts(candidate)))
            };
            let (candidates, push) =
                (self.each_offer(retrace, id, reduce, &add), retrace.push(quote!(Choice(#choice))));
            quote!(let mut #choice = Vec::new(); #candidates #push)
        } else if matches!(reduce.reducer, Reducer::Sum | Reducer::All) {
            let add =
                |candidate: &Node| [Some(parts(candidate)), retrace.push(quote!(Add))].into_iter().flatten().collect();
            let (start, terms) =
                (retrace.push(quote!(Term(Default::default()))), self.each_offer(retrace, id, reduce, &add));
            quote!(#start #terms)
        } else {
            self.labelled_term(retrace, id, node)
        }
    }

    fn reducer_sources(&self, retrace: &Retrace, id: TableId, node: &Node, reduce: &Reduce) -> TokenStream {
        let sources = |candidate: &Node| self.sources(retrace, id, candidate);
        let best = self.local("winner");
        let label = syn::Lifetime::new(&format!("'{best}"), Span::call_site());
        // Runs a test for each candidate, which may leave the block.
        let block = |test: Tail| {
            let tests = self.each_offer(retrace, id, reduce, test);
            quote!(#label: { #tests })
        };
        let winning = |candidate: &Node, wanted: Option<&Ident>| {
            let (sources, wanted) = (sources(candidate), wanted.into_iter());
            self.peeking(candidate, |value| quote!(if #value #(== #wanted)* { #sources break #label; }))
        };
        // One pass, in which the best candidate so far keeps its sources.
        let contest = |side: Extreme| {
            let (keep, list) = (self.helpers.name(Helper::Sided("Keep", side)), &retrace.list);
            let offers = self.each_offer(retrace, id, reduce, &|candidate| {
                let (flows, value) = match (&candidate.kind, reduce.reducer) {
                    (Kind::Pick { label, value }, Reducer::Label(_)) => (&**label, &**value),
                    _ => (candidate, candidate),
                };
                let sources = self.listed((retrace, id), None, flows);
                self.peeking(value, |value| quote!(#keep(&mut #best, #sources, #value);))
            });
            quote!(let mut #best = None; #offers if let Some(#best) = #best { #list.extend_from_slice(&#best.0); })
        };
        match (reduce.reducer, reduce.reducer.side().filter(|_| reduce.arithmetic != Arithmetic::Rust)) {
            (Reducer::Label(side), _) => contest(side),
            (Reducer::All, _) => block(&|candidate| {
                let sources = sources(candidate);
                self.peeking(candidate, |holds| quote!(#sources if !#holds { break #label; }))
            }),
            _ if retrace.follows_all => self.each_offer(retrace, id, reduce, &sources),
            (Reducer::Any, _) => block(&|candidate| winning(candidate, None)),
            (_, Some(side)) if self.has_state(node) => contest(side),
            (_, Some(side)) => {
                // A soft reducer's greatest weight is that of the candidate that a hard one takes.
                let hard = Node {
                    kind: Kind::Reduce(Reduce { reducer: Reducer::Extreme(side), ..reduce.clone() }),
                    ..node.clone()
                };
                let found = || self.using(&hard, |value| quote!(let #best = #value;));
                match fixed_candidates(reduce).as_deref() {
                    Some(&[a, b]) if matches!(self.types.of(node), Ty::Int(_) | Ty::Float(_)) => {
                        let relation = if side == Extreme::Least { quote!(<=) } else { quote!(>=) };
                        let (first, second, [a, b]) = (self.value(a), self.value(b), [a, b].map(sources));
                        let otherwise = (!b.is_empty()).then(|| quote!(else { #b }));
                        quote!(if #first #relation #second { #a } #otherwise)
                    }
                    Some([earlier @ .., last]) => {
                        let (found, last) = (found(), sources(last));
                        let (values, sources): (Vec<_>, Vec<_>) =
                            earlier.iter().map(|it| (self.value(it), sources(it))).unzip();
                        quote!(#found #(if #values == #best { #sources } else)* { #last })
                    }
                    _ => {
                        let found = found();
                        let search: TokenStream = scoped(&self.winners, || {
                            self.winners.borrow_mut().push(best.clone());
                            block(&|candidate| winning(candidate, Some(&best)))
                        });
                        quote!(#found #search)
                    }
                }
            }
            _ => self.each_offer(retrace, id, reduce, &sources),
        }
    }

    /// Gives a tree to each `for` of these tables whose terms all cells share, as a way back would repeat its rounds.
    pub(super) fn plant_trees(&self, tables: &[TableId]) -> TokenStream {
        let mut trees = TokenStream::new();
        for &table in tables.iter().filter(|&&table| !self.is_cached(table)) {
            for (repeat, variable, strategy) in self.spared(table) {
                if let Strategy::Separated(separated) = strategy
                    && separated.reducer.laws().selects
                    && separated.line.is_empty()
                    && repeat.children()[0].rounds().is_some_and(|rounds| !rounds.is_reversed)
                    && let Some(tabulation) = self.plan.group_of(table).and_then(Group::tabulation)
                    && let Ok(stores) = self
                        .check_numbers(table, repeat)
                        .and_then(|()| self.stores_for(separated, repeat, &tabulation.nest, true))
                {
                    trees.extend(stores.iter().map(|store| self.optional(&store.name, store.declaration())));
                    self.speedups.borrow_mut().push(Speedup { variable, table, strategy, stores, runs: Vec::new() });
                }
            }
        }
        trees
    }
}
