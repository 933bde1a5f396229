//! What the answer asks of a table: its best cell, and the way that a value came.

use super::Teacher;
use super::value::Tail;
use crate::analyse::flow::{bound_by, flowing};
use crate::ir::*;
use crate::study::helpers::Helper;
use crate::study::syntax::word;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

/// One question about the way to a cell of `start`, and the names that its code uses.
#[derive(Clone)]
pub struct Retrace {
    way: Way,
    start: TableId,
    /// The enum of steps. A path through one table needs none: its steps are that table's indices.
    step: Option<Ident>,
    /// The tables on the way, each with the closure that lists what a cell came from.
    closures: Vec<(TableId, Ident)>,
    /// The list that such a closure builds.
    list: Ident,
}

impl Teacher<'_> {
    /// `t.max()` and its like: the loops, and the result after them.
    pub(super) fn extreme_cell(&self, id: TableId, side: Extreme, wants_index: bool) -> (TokenStream, TokenStream) {
        let (best, cell) = (self.local("winner"), self.load(id, &self.own_subscripts(id)));
        let (step, result) = if wants_index || self.types.cell(id).int().is_none() {
            let (keep, index) = (self.helpers.name(Helper::Keep(side)), self.key_pattern(id));
            let part = if wants_index { quote!(|(index, _)| index) } else { quote!(|(_, value)| value) };
            (quote!(#keep(&mut #best, #index, #cell);), quote!(#best.map(#part)))
        } else {
            let (better, value) = (self.extreme_function(side, &self.types.cell(id)), self.local("cell"));
            (quote!(let #value = #cell; #best = Some(#better(#best.unwrap_or(#value), #value));), quote!(#best))
        };
        let loops = self.function[id].dimensions.iter().rfold(step, |body, dimension| {
            let (index, values) = (&dimension.name, self.values_of(dimension));
            quote!(for #index in #values { #body })
        });
        (quote!(let mut #best = None; #loops), result)
    }

    /// Names the parts of each different `path` and `picks` in the function.
    pub(super) fn plan_retraces(&self) -> Vec<Retrace> {
        let mut retraces: Vec<Retrace> = Vec::new();
        for node in self.function.nodes().flat_map(Node::descendants) {
            let Kind::Query { table: start, query: Query::Way(way), .. } = node.kind else { continue };
            if retraces.iter().all(|earlier| (earlier.way, earlier.start) != (way, start)) {
                let tables = self.plan.ways.from(way, start);
                let step = (way == Way::Picks || tables.len() > 1).then(|| self.reserve("Step"));
                let closure =
                    |table: TableId| (table, self.reserve(&format!("{}_came_from", self.function[table].name)));
                let list = retraces.first().map_or_else(|| self.reserve("sources"), |first| first.list.clone());
                retraces.push(Retrace { way, start, step, closures: tables.into_iter().map(closure).collect(), list });
            }
        }
        retraces
    }

    fn variant(&self, table: TableId) -> Ident {
        let name = self.function[table].name.to_string().replace("r#", "");
        let capitalised = |part: &str| {
            let mut letters = part.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
        };
        word(&format!("In{}", name.split('_').map(capitalised).collect::<String>()))
    }

    /// The closures that retrace the tables of one system.
    pub(super) fn retracers(&self, system: usize) -> TokenStream {
        let mut code = TokenStream::new();
        for retrace in &self.retraces {
            let here = retrace.closures.iter().filter(|(table, _)| self.function[*table].system == system);
            for (table, name) in here {
                code.extend(self.remarks.blank());
                if *table == retrace.closures[0].0 {
                    code.extend(self.step_enum(retrace).into_iter().chain([self.remarks.blank()]));
                }
                let sources = |clause: &Clause| {
                    clause.guard.iter().for_each(|guard| self.check_binds_no_source(guard));
                    let found = self.sources(retrace, &clause.value);
                    if found.is_empty() { self.remarks.comment("The way ends here.") } else { found }
                };
                let cases = self.first_match(*table, self.function[*table].clauses.iter(), &sources, None);
                let ((key, typing), list) = (self.key_parameter(*table), &retrace.list);
                let cell = self.function[*table].own_cell();
                let heading =
                    self.remarks.comment(format!("The way back: run the rule for {cell} again, and note what won."));
                code.extend(quote! {
                    #heading
                    #[allow(unused)]
                    let #name = |#key| { #typing let mut #list = Vec::new(); #cases #list };
                });
            }
        }
        code
    }

    fn step_enum(&self, retrace: &Retrace) -> Option<TokenStream> {
        let name = retrace.step.as_ref()?;
        let parameter = |((table, _), letter): (&(TableId, _), char)| (self.variant(*table), word(&letter.to_string()));
        let cells = retrace.closures.iter().zip('A'..).map(parameter);
        let (variants, parameters): (Vec<_>, Vec<_>) =
            cells.chain((retrace.way == Way::Picks).then(|| (word("Picked"), word("Label")))).unzip();
        let derived = if retrace.way == Way::Path { quote!(Clone, PartialEq, Eq, Hash) } else { quote!(Clone) };
        Some(quote!(#[derive(#derived)] enum #name<#(#parameters),*> { #(#variants(#parameters)),* }))
    }

    /// The step to a cell.
    fn step_to(&self, retrace: &Retrace, table: TableId, subscripts: &[Node]) -> TokenStream {
        let (key, variant) = (self.key(table, subscripts), self.variant(table));
        retrace.step.as_ref().map_or(key.clone(), |step| quote!(#step::#variant(#key)))
    }

    /// `path` or `picks`: the walk, and the result after it.
    pub(super) fn way(&self, start: TableId, way: Way, subscripts: &[Node]) -> (TokenStream, TokenStream) {
        let Some(retrace) = self.retraces.iter().find(|retrace| (retrace.way, retrace.start) == (way, start)) else {
            return Default::default();
        };
        let (walk, first) = (self.helpers.name(Helper::Walk(way)), self.step_to(retrace, start, subscripts));
        let walked = |came_from: &Ident| match self.names_a_cell(start, subscripts) {
            Some(inside) => quote!(if #inside { #walk(#first, &#came_from) } else { Vec::new() }),
            None => quote!(#walk(#first, &#came_from)),
        };
        let Some(step) = &retrace.step else { return (TokenStream::new(), walked(&retrace.closures[0].1)) };
        let (variants, closures): (Vec<_>, Vec<_>) =
            retrace.closures.iter().map(|(table, closure)| (self.variant(*table), closure)).unzip();
        let picked = (way == Way::Picks).then(|| quote!(#step::Picked(_) => Vec::new(),));
        let (wanted, found) = match way {
            Way::Path => (self.variant(start), self.local("cells")),
            _ => (word("Picked"), self.local("labels")),
        };
        let (came_from, each, part) = (self.local("came_from"), self.local("step"), self.local("part"));
        let steps = walked(&came_from);
        let code = quote! {
            let #came_from = |#each| match #each { #(#step::#variants(#part) => #closures(#part),)* #picked };
            let mut #found = Vec::new();
            for #each in #steps {
                if let #step::#wanted(#part) = #each { #found.push(#part); }
            }
        };
        (code, quote!(#found))
    }

    /// Whether anything that the way follows may flow into `node`.
    fn has_sources(&self, retrace: &Retrace, node: &Node) -> bool {
        let is_source = |part: &Node| match &part.kind {
            Kind::Read(read) => retrace.closures.iter().any(|(table, _)| *table == read.table),
            Kind::Pick { .. } => retrace.way == Way::Picks,
            Kind::Variable(..) => self.sources_held(part).is_some(),
            Kind::Host(Host { form: Form::Closure, .. }) => {
                part.variables().any(|binding| self.function[binding].carries)
            }
            _ => false,
        };
        flowing(node).into_iter().any(is_source)
    }

    /// Whether this is a variable that may not be `Copy`, in a rule that the way back evaluates more than once.
    pub(super) fn is_retraced_by_move(&self, node: &Node) -> bool {
        self.sources_held(node).is_some() && !self.types.of(node).is_copy()
    }

    /// The list of a variable's sources.
    fn sources_held(&self, node: &Node) -> Option<Ident> {
        self.carriers.borrow().get(&node.variable()?).cloned()
    }

    fn check_binds_no_source(&self, condition: &Node) {
        self.check_carry_nothing(bound_by(condition).into_iter().flat_map(Node::bindings).collect());
    }

    fn check_carry_nothing(&self, bindings: Vec<BindingId>) {
        if let Some(Binding { name, .. }) =
            bindings.into_iter().map(|id| &self.function[id]).find(|bound| bound.carries)
        {
            self.decline(format!("the way back leads through the pattern that binds `{name}`"));
        }
    }

    /// Statements that list the cells and labels that flow into `node`.
    fn sources(&self, retrace: &Retrace, node: &Node) -> TokenStream {
        let list = &retrace.list;
        let each = |nodes: Vec<&Node>| Self::in_turn(nodes, &|node| self.sources(retrace, node));
        match &node.kind {
            _ if !self.has_sources(retrace, node) => TokenStream::new(),
            Kind::Read(read) => {
                let step = self.step_to(retrace, read.table, &read.subscripts);
                let push = quote!(#list.push(#step););
                self.names_a_cell(read.table, &read.subscripts)
                    .map_or(push.clone(), |inside| quote!(if #inside { #push }))
            }
            Kind::Pick { label, value } => {
                let step = retrace.step.as_ref().filter(|_| retrace.way == Way::Picks);
                let push = |(step, label)| quote!(#list.push(#step::Picked(#label)););
                step.map(|step| (step, self.value(label))).map(push).into_iter().chain([each(vec![value])]).collect()
            }
            Kind::Variable(..) => {
                let held = self.sources_held(node);
                quote!(#list.extend(#held.clone());)
            }
            Kind::Reduce(reduce) => self.naming(|| self.reducer_sources(retrace, node, reduce)),
            Kind::If { .. } | Kind::Match { .. } | Kind::Block { .. } => {
                self.through(retrace, node, &|tail| self.sources(retrace, tail))
            }
            Kind::Host(Host { form: Form::Index, holes, .. }) => each(vec![&holes[0]]),
            Kind::Host(Host { form: form @ (Form::And | Form::Or), holes, .. }) => {
                let (first, test, second) = (each(vec![&holes[0]]), self.value(&holes[0]), each(vec![&holes[1]]));
                let not = (*form == Form::Or).then(|| quote!(!));
                quote!(#first if #not #test { #second })
            }
            Kind::For { .. } | Kind::Host(Host { form: Form::Closure | Form::Control | Form::Assign, .. }) => {
                self.decline("the way back leads through a loop, a closure or an assignment")
            }
            _ => each(node.children()),
        }
    }

    /// Follows branches and blocks, and keeps the sources of each `let` beside its variables.
    fn through(&self, retrace: &Retrace, node: &Node, tail: Tail) -> TokenStream {
        for part in node.value_positions() {
            match &part.kind {
                Kind::If { condition, .. } => self.check_binds_no_source(condition),
                Kind::Match { .. } | Kind::For { .. } => self.check_carry_nothing(part.bindings()),
                _ => {}
            }
        }
        self.branches_after(node, tail, &|statement| match statement {
            Statement::Let { pattern, value: Some(value), .. } if self.has_sources(retrace, value) => {
                let first = *pattern.bindings.first()?;
                let (list, sources) = (&retrace.list, self.sources(retrace, value));
                let held = self.reserve(&format!("{}_{list}", self.function[first].name));
                self.carriers.borrow_mut().extend(pattern.bindings.iter().map(|&binding| (binding, held.clone())));
                Some((held, quote!({ let mut #list = Vec::new(); #sources #list })))
            }
            Statement::Expression { node, .. } if self.has_sources(retrace, node) => {
                self.decline("the way back leads through a variable that changes");
                None
            }
            _ => None,
        })
    }

    fn reducer_sources(&self, retrace: &Retrace, node: &Node, reduce: &Reduce) -> TokenStream {
        let each = |take: Tail| {
            Self::in_turn(&reduce.candidates, &|each| self.through(retrace, each, &|tail| self.offered(tail, take)))
        };
        let sources = |candidate: &Node| Self::in_turn([candidate], &|candidate| self.sources(retrace, candidate));
        let best = self.local("winner");
        let label = syn::Lifetime::new(&format!("'{best}"), Span::call_site());
        // Runs a test for each candidate, which may leave the block.
        let block = |test: Tail| {
            let tests = each(test);
            quote!(#label: { #tests })
        };
        let winning = |candidate: &Node, wanted: Option<&Ident>| {
            let (sources, wanted) = (sources(candidate), wanted.into_iter());
            self.using(candidate, |value| quote!(if #value #(== #wanted)* { #sources break #label; }))
        };
        match reduce.reducer {
            Reducer::Extreme(_) if reduce.arithmetic != Arithmetic::Rust => {
                let found = self.using(node, |value| quote!(let #best = #value;));
                let search = block(&|candidate| winning(candidate, Some(&best)));
                quote!(#found #search)
            }
            Reducer::Any => block(&|candidate| winning(candidate, None)),
            Reducer::All => block(&|candidate| {
                let (sources, holds) = (sources(candidate), self.value(candidate));
                quote!(#sources if !#holds { break #label; })
            }),
            Reducer::Label(_) => self.decline("the way back leads through the label of an `argmin` or `argmax`"),
            _ => each(&sources),
        }
    }
}
