//! Questions about the way that a value came. Each is a loop that runs rules again and notes what flows into them.

use super::sources::{Retrace, Sink};
use super::*;
use crate::study::helpers::Helper;

impl<'a> Teacher<'a> {
    /// How a question about a cell of `start` is answered.
    pub(super) fn retrace(&self, way: Way, start: TableId) -> Retrace {
        let tables = self.plan.ways.from(way, start);
        let mut retrace = Retrace::new(way, tables, Sink::Cells, self.shared("pending"));
        let outline = self.outline(&retrace);
        let is_cyclic = retrace.tables.iter().any(|&table| self.function[table].start.is_some());
        let is_direct = way == Way::Path || (way == Way::Picks && !outline.picks_late && !is_cyclic);
        if way.is_exhaustive() {
            let score = match self.types.cell(start) {
                Ty::Float(float) => float,
                Ty::Number(_) => "Score",
                _ => Int::I128.name(),
            };
            let ways = self.helpers.name(Helper::Ways("Ways", score));
            (retrace.sink, retrace.list) = (Sink::Parts(word(&format!("{ways}Part")), score), self.shared("parts"));
        } else if !is_direct {
            retrace.sink = Sink::Steps(self.helpers.name(Helper::Plain("Step")));
        } else if outline.reads <= 1 && retrace.tables.len() == 1 && !is_cyclic {
            (retrace.sink, retrace.list) = (Sink::Next, self.shared("next"));
        }
        retrace
    }

    /// Each different question about the ways through a table.
    pub(super) fn retraces_through(&self, id: TableId) -> Vec<Retrace> {
        let asked = self.function.nodes().flat_map(Node::descendants).filter_map(|node| match node.kind {
            Kind::Query { table, query: Query::Way(way), .. } => Some((way, table)),
            _ => None,
        });
        let asked: BTreeSet<_> = asked.collect();
        let retraces = asked.into_iter().map(|(way, start)| self.retrace(way, start));
        retraces.filter(|retrace| retrace.tables.contains(&id)).collect()
    }

    /// The statements that a question needs, and its answer after them.
    pub(super) fn way(&self, start: TableId, way: Way, arguments: &[Node]) -> (TokenStream, TokenStream) {
        let (subscripts, argument) = arguments.split_at(self.function[start].dimensions.len());
        let retrace = &self.retrace(way, start);
        if let Sink::Parts(_, score) = retrace.sink {
            return self.all_ways(retrace, score, (start, subscripts), argument.first());
        }
        let (Retrace { list, tables, .. }, found) =
            (retrace, self.shared(if way == Way::Path { "path" } else { "labels" }));
        let (first, cell_type) = (self.follow(retrace, start, subscripts), self.cell_key_type(tables));
        let (trees, arms) = scoped(&self.speedups, || (self.plant_trees(tables), self.arms(retrace, start)));
        let heading = self.remarks.comment("The way back: run each cell's rule again, and go on to what won.");
        let (allow, depth) = (self.allow_unused(tables), self.shared("depth"));
        let walk = if matches!(retrace.sink, Sink::Next) {
            let (pattern, body) = &arms[0];
            let start = match syn::parse2(first.clone()) {
                Ok(syn::Stmt::Expr(syn::Expr::Assign(syn::ExprAssign { right, .. }), _)) => quote!(#right;),
                _ => quote!(None; #first),
            };
            quote!(let mut #list: Option<#cell_type> = #start #allow while let Some(#pattern) = #list.take() { #body })
        } else {
            let (step, count, label) = (self.shared("step"), self.shared("earlier"), self.shared("label"));
            let (patterns, bodies): (Vec<_>, Vec<_>) = arms.into_iter().unzip();
            let (element, pattern, cases) = match &retrace.sink {
                Sink::Steps(kind) => {
                    let [pick, end] = match way {
                        Way::Solution => [quote!({ #found.push((#label, #depth)); #depth += 1; }), quote!(#depth -= 1)],
                        _ => [quote!(#found.push(#label)), quote!({})],
                    };
                    let cases = quote!(#(#kind::Cell(#patterns) => { #bodies })* #kind::Pick(#label) => #pick, #kind::EndOfPick => #end,);
                    (quote!(#kind<#cell_type, _>), quote!(#step), quote!(match #step { #cases }))
                }
                _ if tables.len() == 1 => (cell_type, patterns[0].clone(), bodies[0].clone()),
                _ => (cell_type, quote!(#step), quote!(match #step { #(#patterns => { #bodies })* })),
            };
            let seen = self.shared("seen");
            let seen = (way == Way::Path).then(|| quote!(let mut #seen = std::collections::HashSet::new();));
            let depth = (way == Way::Solution).then(|| quote!(let mut #depth = 0;));
            quote! {
                let mut #list: Vec<#element> = Vec::new();
                #first #seen #depth #allow
                while let Some(#pattern) = #list.pop() { let #count = #list.len(); #cases #list[#count..].reverse(); }
            }
        };
        let result = if way == Way::Solution {
            let (support, value) = (self.helpers.support(), self.read_at(start, subscripts));
            let solution = quote!(#support::Solution::new(#value, #found));
            self.is_possible(start, &value)
                .map_or(quote!(Some(#solution)), |test| quote!(if #test { Some(#solution) } else { None }))
        } else {
            quote!(#found)
        };
        (self.without_unused(quote!(#heading let mut #found = Vec::new(); #trees #walk)), result)
    }

    /// For each table on the way, the pattern of its cells and what the walk does at one.
    fn arms(&self, retrace: &Retrace, start: TableId) -> Vec<(TokenStream, TokenStream)> {
        let arm = |&id: &TableId| {
            let (list, own, seen, path) =
                (&retrace.list, self.own_subscripts(id), self.shared("seen"), self.shared("path"));
            let (key, cell) = (self.key(id, &own), self.cell_key(&retrace.tables, id, self.key(id, &own)));
            let cases = match self.function[id].start {
                Some(_) => {
                    let from = self.came_from(retrace, id);
                    quote!(#list.extend(#from.get(&#key).into_iter().flatten().cloned());)
                }
                None => self.with_aliases(|| self.clause_sources(retrace, id)),
            };
            let ends = self.function[id].dimensions.iter().filter(|_| retrace.defers_ends.get());
            let end = |index: &Dimension| Some(self.run(index.range()?).limits(&self.exact(&self.own_index(index))));
            let ends: Vec<Test> = ends.filter_map(end).map(|[_, end]| end).collect();
            let beyond = Test::not_all(&ends).map(|beyond| quote!(if #beyond { break; }));
            let is_path = retrace.way == Way::Path;
            let once =
                (is_path && matches!(retrace.sink, Sink::Cells)).then(|| quote!(if !#seen.insert(#cell) { continue; }));
            let listed = (is_path && id == start).then(|| self.own_key(id)).map(|key| quote!(#path.push(#key);));
            (self.cell_key(&retrace.tables, id, self.key_pattern(id)), quote!(#beyond #once #listed #cases))
        };
        retrace.tables.iter().map(arm).collect()
    }

    /// A rule that runs again may leave some of its variables unused.
    pub(super) fn allow_unused(&self, tables: &[TableId]) -> Option<TokenStream> {
        let binds = |&id: &TableId| {
            self.function[id].nodes().flat_map(Node::descendants).any(|node| !node.bindings().is_empty())
        };
        let is_simple = matches!(tables, [only] if self.function[*only].dimensions.len() <= 2 && !binds(only));
        (!is_simple).then(|| quote!(#[allow(unused)]))
    }

    /// `top`, `count_best`, `sample` and `marginals`.
    fn all_ways(
        &self,
        retrace: &Retrace,
        score: &str,
        (start, subscripts): (TableId, &[Node]),
        argument: Option<&Node>,
    ) -> (TokenStream, TokenStream) {
        let (Retrace { way, list, tables, .. }, ways, cell) = (retrace, self.local("ways"), self.shared("cell"));
        let methods = if matches!(way, Way::Sample | Way::Marginals) { "weights" } else { way.method() };
        let (graph, cell_type) = (self.helpers.name(Helper::Ways(methods, score)), self.cell_key_type(tables));
        let arm = |&id: &TableId| {
            let pattern = self.cell_key(tables, id, self.key_pattern(id));
            let cases = self.with_aliases(|| self.clause_sources(retrace, id));
            let value = self.in_table(id, || self.score(retrace, id, self.own_cell(id)));
            let bound = self.function[id].bound.as_ref().and_then(|bound| {
                let limit = self.with_aliases(|| self.limit(id, bound));
                retrace.push(quote!(Bound(#limit)))
            });
            quote!(#pattern => { let mut #list = Vec::new(); #bound #cases (#value, #list) })
        };
        let (arms, first) = (tables.iter().map(arm), self.shared("start"));
        let (value, parts) = (self.read_at(start, subscripts), self.part_of_read(retrace, start, subscripts));
        let candidate = self.candidate(retrace, start, &first, &value, &parts);
        let labels = if way.has_labels() { quote!(_) } else { quote!(()) };
        let heading = self.remarks.comment("All the ways back: run each cell's rule again, and note every candidate.");
        let steps = quote! {
            #heading
            let mut #first = Vec::new();
            #candidate
            #[allow(unused)]
            let #ways = #graph::<#labels>::of(#first, |#cell: #cell_type| match #cell { #(#arms)* });
        };
        let is_least = self.plan.ways.solutions.side(self.function, start) == Some(Extreme::Least);
        let (minus, own) = (is_least.then(|| quote!(-)), self.helpers.name(Helper::Plain("Score")));
        let one = match score {
            "i128" => quote!(1),
            "Score" => quote!(#own(1, 1.0, 1.0)),
            _ => quote!(1.0),
        };
        let (method, given, ty) =
            (word(way.method()), argument.map(|argument| self.value(argument)), &self.function[start].cell);
        let is_integer =
            |ty: &TokenStream| syn::parse2(ty.clone()).is_ok_and(|ty| self.types.file.read(&ty).int().is_some());
        let arguments = match way {
            Way::CountBest => match given.filter(|number| number.to_string() != "_") {
                Some(number) if is_integer(&number) => quote!([0 as #number, 1]),
                Some(number) => quote!([0_u8, 1].map(<#number>::from)),
                None => quote!([0_u8, 1].map(From::from)),
            },
            Way::Top if self.types.cell(start) == Ty::Bool => quote!(#given, |_| true),
            Way::Top if score == "Score" => quote!(#given, #own::cell::<#ty>),
            Way::Top => quote!(#given, |value| value as #ty),
            _ => {
                let temperature = self.temperature(start);
                quote!(#temperature, #given)
            }
        };
        (steps, quote!(#ways.#method(#minus #one, #arguments)))
    }

    /// The label that `choices` has for the cell at the table's own indices.
    pub(super) fn first_label(&self, id: TableId) -> TokenStream {
        let labels = self.shared("labels");
        let retrace = Retrace::new(Way::Picks, Vec::new(), Sink::Cells, labels.clone());
        let cases = self.with_aliases(|| self.clause_sources(&retrace, id));
        let possible = self.is_possible(id, &self.own_cell(id)).into_iter();
        quote!({ let mut #labels = Vec::new(); #[allow(unused)] { #cases } #labels.into_iter().next() #(.filter(|_| #possible))* })
    }

    /// Whether a value of a table is neither infinite nor `false`, or `None` if it always is.
    pub(super) fn is_possible(&self, id: TableId, value: &TokenStream) -> Option<TokenStream> {
        match self.types.result(Arithmetic::Table(id)).unwrap_or_else(|| self.types.cell(id)) {
            Ty::Bool => Some(value.clone()),
            Ty::Float(_) => Some(quote!(!#value.is_infinite())),
            Ty::Number(owner) => {
                let owner = word(&owner);
                let whole = (!self.function[id].has_infinities).then(|| quote!(!#owner::IS_FLOAT ||));
                Some(sealed(quote!(#whole !#owner::is_unbounded(#value))))
            }
            Ty::Int(_) if !self.function[id].has_infinities => None,
            Ty::Int(int) if int.is_signed() => Some(sealed(quote!(!matches!(#value, #int::MAX | #int::MIN)))),
            Ty::Int(int) => Some(sealed(quote!(#value != #int::MAX))),
            _ => None,
        }
    }

    /// A key, marked with its table if the cells of several `tables` go together.
    pub(super) fn cell_key(&self, tables: &[TableId], id: TableId, key: TokenStream) -> TokenStream {
        let (name, variant) = (self.key_enum(tables), self.variant(id));
        name.map_or(key.clone(), |name| quote!(#name::#variant(#key)))
    }

    pub(super) fn cell_key_type(&self, tables: &[TableId]) -> TokenStream {
        let keys = tables.iter().map(|&id| self.key_type(id));
        match self.key_enum(tables) {
            Some(name) => quote!(#name<#(#keys),*>),
            None if tables.is_empty() => quote!(std::convert::Infallible),
            None => keys.collect(),
        }
    }

    fn key_enum(&self, tables: &[TableId]) -> Option<Ident> {
        let mut enums = self.key_enums.borrow_mut();
        (tables.len() > 1).then(|| enums.entry(tables.to_vec()).or_insert_with(|| self.reserve("In")).clone())
    }

    pub(super) fn declare_key_enums(&self) -> TokenStream {
        let declare = |(tables, name): (&Vec<TableId>, &Ident)| {
            let parameters: Vec<Ident> = ('A'..).take(tables.len()).map(|letter| word(&letter.to_string())).collect();
            let variants = tables.iter().map(|&table| self.variant(table));
            quote!(#[derive(Clone, Copy, PartialEq, Eq, Hash)] enum #name<#(#parameters),*> { #(#variants(#parameters)),* })
        };
        self.key_enums.borrow().iter().map(declare).collect()
    }

    fn variant(&self, table: TableId) -> Ident {
        let name = self.function[table].name.to_string().replace("r#", "");
        let capitalised = |part: &str| {
            let mut letters = part.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
        };
        word(&name.split('_').map(capitalised).collect::<String>())
    }

    /// Keeps the variables of some clauses under other names, where later code hides them.
    pub(super) fn declare_aliases<'c>(&self, clauses: impl Iterator<Item = &'c Clause>) -> TokenStream {
        let used = clauses.flat_map(Clause::nodes).flat_map(Node::variables);
        let is_hidden =
            |&variable: &BindingId| self.function[variable].role == Role::Outer && self.is_rebound(variable);
        let declare = |variable: BindingId| {
            let name = &self.function[variable].name;
            let alias = self.reserve(&name.to_string());
            self.aliases.borrow_mut().push(Substitute { variable, code: sealed(quote!(*#alias)), exact: None });
            self.optional(&alias, quote!(let #alias = &#name;))
        };
        used.filter(is_hidden).collect::<BTreeSet<_>>().into_iter().map(declare).collect()
    }

    pub(super) fn with_aliases<R>(&self, work: impl FnOnce() -> R) -> R {
        let (in_answer, known) = (self.in_answer.replace(false), self.known.take());
        let result = scoped(&self.substitutes, || {
            self.substitutes.borrow_mut().extend(self.aliases.borrow().iter().cloned());
            work()
        });
        self.in_answer.set(in_answer);
        self.known.replace(known);
        result
    }
}
