//! Tables that are filled on demand: a recursive function for each, which is handed all that its rules use.
//!
//! A function must spell the types of its parameters. Where the file does not show one, closures take its place.

use super::*;
use crate::plan::Group;
use syn::visit_mut::{self, VisitMut};
use syn::{Type, parse_quote};

/// The recursive function of one table.
#[derive(Clone)]
pub struct Recursion {
    name: Ident,
    widened: Vec<Option<Int>>,
    captures: Vec<Capture>,
}

/// A parameter after the indices.
#[derive(Clone)]
struct Capture {
    name: Ident,
    ty: Type,
    /// What stands before its name where no recursive function has borrowed it yet.
    borrow: Option<TokenStream>,
    variable: Option<BindingId>,
}

impl<'a> Teacher<'a> {
    pub(super) fn on_demand(&self, group: &'a Group) -> TokenStream {
        let rules: TokenStream = match self.has_plain_memos {
            true => self.recursions(&group.tables).unwrap_or_else(|| {
                self.needs_closures.set(true);
                TokenStream::new()
            }),
            false => group.tables.iter().map(|&table| self.recursive_closure(table)).collect(),
        };
        let heading = self.remarks.comment("Order: on demand. A cell runs its rule the first time that it is needed.");
        let has_loops = matches!(self.keeping[group.tables[0].0], Keeping::Cache { has_loops: true, .. });
        let (blank, loops) =
            (self.remarks.blank(), group.tabulation().filter(|_| has_loops).map(|it| self.loops(group, it)));
        quote!(#blank #heading #rules #loops)
    }

    /// The value of a memo's cell.
    pub(super) fn recall(&self, id: TableId, subscripts: &[Node]) -> TokenStream {
        let Some(Recursion { name, widened, captures }) = self.recursions.borrow().get(&id).cloned() else {
            let (name, key) = (&self.function[id].name, self.key(id, subscripts));
            return quote!(#name.get(#key));
        };
        let captures =
            captures.iter().map(
                |Capture { name, borrow, .. }| {
                    if self.in_recursion.get() { self.parameter(name) } else { quote!(#borrow #name) }
                },
            );
        let generics = &self.function.header.signature.generics;
        let types = generics.type_params().map(|it| &it.ident).chain(generics.const_params().map(|it| &it.ident));
        let turbofish = Some(types.collect::<Vec<_>>()).filter(|all| !all.is_empty()).map(|all| quote!(::<#(#all),*>));
        let subscripts = self.arguments(id, subscripts, &widened);
        quote!(#name #turbofish(#(#subscripts,)* #(#captures),*))
    }

    /// What a recursive function calls a variable.
    fn parameter(&self, name: &Ident) -> TokenStream {
        if name == "self" { self.shared("this").into_token_stream() } else { quote!(#name) }
    }

    /// Whether it is a variable of which the function that is being written has only a reference.
    pub(super) fn is_borrowed(&self, node: &Node) -> bool {
        node.variable().is_some_and(|variable| self.borrowed.borrow().contains(&variable))
    }

    fn recursive_closure(&self, id: TableId) -> TokenStream {
        let Table { name, cell, dimensions, .. } = &self.function[id];
        let (rule, (key, typing)) = (self.reserve(&format!("{name}_rule")), self.key_parameter(id));
        let body = self.cell_value(id);
        let allow = unless_used(dimensions.iter().map(|index| &index.name), &body);
        quote!(#allow let #rule = |#key| -> #cell { #typing #body }; #name.define(&#rule);)
    }

    fn recursions(&self, tables: &[TableId]) -> Option<TokenStream> {
        tables.iter().all(|&table| self.is_read_in_turn(table)).then_some(())?;
        let (needed, captures) = self.captures(tables)?;
        let is_alone = self.function.table_ids().filter(|&table| self.is_cached(table)).count() == 1;
        for &id in tables {
            let name =
                self.reserve(&if is_alone { "solve".into() } else { format!("solve_{}", self.function[id].name) });
            let recursion = Recursion { name, widened: self.widened(id), captures: captures.clone() };
            self.recursions.borrow_mut().insert(id, recursion);
        }
        self.in_recursion.set(true);
        self.borrowed.replace(captures.iter().filter(|it| it.borrow.is_some()).filter_map(|it| it.variable).collect());
        let functions: TokenStream = scoped(&self.substitutes, || {
            let own = captures.iter().filter(|it| it.name == "self").filter_map(|it| it.variable);
            let code = self.parameter(&word("self"));
            self.substitutes.borrow_mut().extend(own.map(|variable| Substitute {
                variable,
                code: code.clone(),
                exact: None,
            }));
            tables.iter().map(|&id| self.recursive_function(id, &needed)).collect()
        });
        self.borrowed.take();
        self.in_recursion.set(false);
        let used = words(&functions);
        (!used.contains("self") && !used.contains("Self") && !self.owner.is_generic).then_some(functions)
    }

    fn recursive_function(&self, id: TableId, needed: &BTreeSet<TableId>) -> TokenStream {
        let Table { name: store, cell, .. } = &self.function[id];
        let Recursion { name, widened, captures } = self.recursions.borrow()[&id].clone();
        let (keys, outside) = self.outside(id, &widened, |tests| {
            let Some(outside) = Test::not_all(tests).filter(|_| self.has_outside(id)) else { return quote!() };
            let sentinels = self.beyond(id, &widened, &|it| quote!(return #it;));
            let heading = self.remarks.comment("Sentinels: what a read outside the table gives.");
            quote!(#heading if #outside { #sentinels })
        });
        let (known, value, own) = (self.shared("known"), self.shared("value"), self.own_subscripts(id));
        let copy = |name: TokenStream, copied| if self.is_copy(id) { copied } else { quote!(#name.clone()) };
        let (recalled, kept) = (copy(quote!(#known), quote!(*#known)), copy(quote!(#value), quote!(#value)));
        let (found, keep) = if matches!(self.keeping[id.0], Keeping::Cache { is_hashed: true, .. }) {
            let key = self.key(id, &own);
            (quote!(#store.get(&#key)), quote!(#store.insert(#key, #kept);))
        } else {
            let place = self.place(id, &own);
            (quote!(&#place), self.store(id, &own, kept))
        };
        let readers = needed.iter().map(|&table| self.reader_declaration(table));
        let cases = self.cell_value(id);
        let narrowed = self.narrowed_indices(id, &widened, &quote!(#found #cases));
        let body = self.without_unused(quote! {
            #keys #outside #narrowed
            if let Some(#known) = #found { return #recalled; }
            #(#readers)*
            let #value: #cell = { #cases };
            #keep
            #value
        });
        let (names, types): (Vec<_>, Vec<_>) = captures.iter().map(|it| (self.parameter(&it.name), &it.ty)).unzip();
        let allow = unless_used(names.iter(), &body);
        let indices = self.reader_indices(id, &widened).into_iter().map(|(name, ty)| quote!(#name: #ty));
        let generics = &self.function.header.signature.generics;
        let mut signature: syn::Signature = parse_quote!(fn #name(#(#indices,)* #(#names: #types),*) -> #cell);
        signature.generics = generics.clone();
        let stored = needed.iter().flat_map(|&table| [self.key_type(table), self.cell_type(table)]);
        let stored: Vec<String> = stored.map(|ty| ty.to_string()).filter(|ty| ty.contains('&')).collect();
        if !stored.is_empty() {
            let lifetime = syn::Lifetime::new(&format!("'{}", self.shared("data")), proc_macro2::Span::call_site());
            let keeps_lists = stored.iter().any(|ty| ty.contains("& ["));
            Borrows { lifetime: &lifetime, keeps_lists }.visit_signature_mut(&mut signature);
            signature.generics.lifetimes_mut().for_each(|outer| outer.bounds.push(lifetime.clone()));
            signature.generics.params.insert(0, parse_quote!(#lifetime));
        }
        quote!(#allow #signature { #body })
    }

    /// Whether no two pieces of code would borrow a memo at once.
    fn is_read_in_turn(&self, id: TableId) -> bool {
        let reads =
            |node: &Node| node.descendants().filter(|part| part.table().is_some_and(|it| self.is_cached(it))).count();
        let closures =
            |node: &'a Node| node.descendants().filter(|part| part.form() == Some(&Form::Closure) && reads(part) > 0);
        let in_answer = |node: &'a Node| {
            let ends = ["collect", "sum", "max", "min", "count", "unwrap", "unwrap_or", "for_each", "any", "all"];
            let is_last = self.function.answer_nodes().last().is_some_and(|last| std::ptr::eq(last, node));
            let is_consumed = is_last || ends.iter().any(|name| node.method(name).is_some());
            closures(node).all(|closure| is_consumed && reads(closure) == reads(node))
        };
        let in_table = |other: TableId| {
            let (table, group) = (&self.function[other], self.plan.group_of(other));
            let shares = |group: &Group| {
                self.power(group).is_some()
                    || group.tabulation().is_some_and(|it| it.strategies.iter().any(|(_, it)| it.sublinear().is_some()))
            };
            let mut later = table
                .sentinels
                .iter()
                .flat_map(Clause::nodes)
                .chain(table.nodes().filter(|_| group.is_some_and(shares)));
            table.nodes().all(|node| closures(node).next().is_none())
                && (self.is_cached(other) || !later.any(|node| node.descendants().any(|part| part.table() == Some(id))))
        };
        self.function.answer_nodes().all(in_answer) && self.function.table_ids().all(in_table)
    }

    /// The tables that the rules of a `group` lead to, and the parameters for those and for the variables that they use.
    fn captures(&self, group: &[TableId]) -> Option<(BTreeSet<TableId>, Vec<Capture>)> {
        let (mut tables, mut variables, mut names) = (BTreeSet::new(), BTreeSet::new(), TokenStream::new());
        let mut pending = group.to_vec();
        while let Some(id) = pending.pop() {
            if !tables.insert(id) {
                continue;
            }
            let table = &self.function[id];
            let ranges = table.dimensions.iter().chain(self.declared(id)).filter_map(Dimension::range);
            let ends = ranges.flat_map(|range| [Some(&range.first), self.has_outside(id).then_some(&range.end)]);
            let outside = table.sentinels.iter().chain(self.plan.bands.get(&id).into_iter().flat_map(|it| &it.outside));
            let mut nodes: Vec<&Node> = ends.flatten().chain(outside.flat_map(Clause::nodes)).collect();
            if self.is_cached(id) {
                nodes
                    .extend(table.clauses.iter().flat_map(Clause::nodes).chain(table.bound.iter().map(|it| &it.value)));
                pending.extend(self.plan.group_of(id).iter().flat_map(|group| &group.tables));
            }
            names.extend(table.temperature.as_ref().map(|_| self.temperature(id).into_token_stream()));
            let modulus = self.modulus(Arithmetic::Table(id)).map(|modulus| modulus.as_type(Int::U128));
            let is_named = |node: &&Node| words(&modulus).contains(&node.to_token_stream().to_string());
            nodes.extend(table.modulus.iter().filter(is_named));
            names.extend(modulus);
            while let Some(node) = nodes.pop() {
                if let Some(code) = self.replacement(node) {
                    names.extend(code);
                    continue;
                }
                match self.is_pinned(node) {
                    true => names.extend(self.exact(node).to(Int::I128)),
                    false => nodes.extend(node.children()),
                }
                if let Some(&(Form::Listed(list) | Form::Position(list))) = node.form() {
                    names.extend(self.values_name(list).into_token_stream());
                }
                pending.extend(node.table().filter(|_| !self.is_pinned(node)));
                let is_outer = |&variable: &BindingId| {
                    self.function[variable].role == Role::Outer && !self.types.is_item(variable)
                };
                variables.extend(node.variable().filter(is_outer).filter(|_| !self.is_pinned(node)));
            }
        }
        let mut captures = variables.into_iter().map(|variable| self.capture(variable)).collect::<Option<Vec<_>>>()?;
        let (names, generated) = (words(&names), self.variables.borrow());
        let generated = generated.iter().filter(|(name, _)| names.contains(&name.to_string()));
        let capture = |(name, ty): &(Ident, TokenStream)| Capture {
            name: name.clone(),
            ty: parse_quote!(#ty),
            borrow: None,
            variable: None,
        };
        captures.extend(generated.map(capture));
        captures.iter().all(|capture| !words(&capture.ty).contains("_")).then_some(())?;
        // The memos come last, so that a subscript may read them too.
        let (memos, filled): (Vec<TableId>, Vec<TableId>) = tables.iter().partition(|&&table| self.is_cached(table));
        for id in filled.into_iter().chain(memos) {
            let (Table { name, cell, .. }, key, row) = (&self.function[id], self.key_type(id), self.row_type(id));
            let (ty, borrow) = match self.keeping[id.0] {
                Keeping::Cache { is_hashed: true, .. } => {
                    let map = self.hash_map();
                    (parse_quote!(&mut #map<#key, #cell>), Some(quote!(&mut)))
                }
                Keeping::Cache { .. } => (parse_quote!(&mut [#row]), Some(quote!(&mut))),
                Keeping::Array { .. } if !self.is_wide(id) => (parse_quote!(&[#row]), Some(quote!(&))),
                Keeping::Variable if self.is_copy(id) => (cell.clone(), None),
                _ => return None,
            };
            captures.push(Capture { name: name.clone(), ty, borrow, variable: None });
        }
        Some((tables, captures))
    }

    fn capture(&self, variable: BindingId) -> Option<Capture> {
        let (ty, borrow) = match self.types.spelling(variable).filter(|_| !self.is_rebound(variable))? {
            Type::Reference(reference) => (Type::Reference(syn::TypeReference { mutability: None, ..reference }), None),
            ty if self.types.file.read(&ty).is_copy() => (ty, None),
            Type::ImplTrait(ty) if ty.bounds.len() > 1 => (parse_quote!(&(#ty)), Some(quote!(&))),
            ty => (parse_quote!(&#ty), Some(quote!(&))),
        };
        Some(Capture { name: self.function[variable].name.clone(), ty, borrow, variable: Some(variable) })
    }
}

/// The attribute that some of `names` need if `code` does not use them.
fn unless_used(mut names: impl Iterator<Item = impl ToString>, code: &TokenStream) -> Option<TokenStream> {
    let used = words(code);
    names.any(|name| !used.contains(&name.to_string())).then(|| quote!(#[allow(unused_variables)]))
}

/// Gives shared references one lifetime, since keys and cells may borrow from any input.
struct Borrows<'l> {
    lifetime: &'l syn::Lifetime,
    /// Whether they may borrow a list of references, and not only what those refer to.
    keeps_lists: bool,
}

impl VisitMut for Borrows<'_> {
    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        let holds_references = reference.elem.to_token_stream().to_string().contains('&');
        if reference.mutability.is_none() && (self.keeps_lists || !holds_references) {
            reference.lifetime.get_or_insert_with(|| self.lifetime.clone());
        }
        visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut syn::ParenthesizedGenericArguments) {}
}
