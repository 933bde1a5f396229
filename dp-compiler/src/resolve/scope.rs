//! Which names are bound where.

use super::macros::is_known_macro;
use super::{Resolver, Site};
use crate::ir::{Binding, BindingId, Form, Kind, Node, Pattern, Role, TableId};
use crate::parse::ungrouped;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, FnArg, Item, Local, Macro, Pat, PatIdent, Signature, Stmt};

#[derive(Clone, Copy)]
pub enum Meaning {
    Variable(BindingId),
    Table(TableId),
}

impl Resolver<'_> {
    pub(super) fn meaning(&self, name: &str) -> Option<Meaning> {
        self.scope.iter().rev().find(|(bound, _)| bound == name).map(|&(_, meaning)| meaning)
    }

    /// In a user's macro, variables of one name differ if different expansions wrote them.
    pub(super) fn meaning_of(&self, name: &Ident) -> Option<Meaning> {
        let text = name.to_string();
        let mut meanings = self.scope.iter().rev().filter(|(bound, _)| *bound == text).map(|&(_, meaning)| meaning);
        let innermost = meanings.clone().next()?;
        let visible = |meaning: &Meaning| match *meaning {
            Meaning::Variable(binding) => hygiene(&self.bindings[binding.0].name) == hygiene(name),
            Meaning::Table(_) => true,
        };
        Some(meanings.find(visible).unwrap_or(innermost))
    }

    pub(super) fn table_named(&self, name: &Ident) -> Option<TableId> {
        match self.meaning(&name.to_string())? {
            Meaning::Table(table) => Some(table),
            Meaning::Variable(_) => None,
        }
    }

    /// Forgets the names that `resolve` binds.
    pub(super) fn scoped<R>(&mut self, resolve: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.scope.len();
        let resolved = resolve(self);
        self.scope.truncate(outer);
        resolved
    }

    pub(super) fn bind(&mut self, name: &Ident, role: Role) -> BindingId {
        let id = BindingId(self.bindings.len());
        let binding = Binding {
            name: name.clone(),
            role,
            mutable: false,
            callable: false,
            origin: None,
            carries: false,
            element: None,
            annotation: None,
            literal: None,
            has_witness: false,
            original: None,
            sublinear: None,
            is_input: self.systems.is_empty() || matches!(role, Role::Index { .. }),
        };
        self.bindings.push(binding);
        if self.table_named(name).is_some() {
            let problem = format!("`{name}` is a table, and a table's name cannot be rebound");
            self.diagnostics.report(name.span(), problem, "choose another name");
        }
        self.scope.push((name.to_string(), Meaning::Variable(id)));
        id
    }

    fn bind_here(&mut self, name: &Ident) -> BindingId {
        self.bind(name, if self.site == Site::Answer { Role::Outer } else { Role::Local })
    }

    /// Binds the names of a pattern that takes apart `source`.
    pub(super) fn pattern(&mut self, syntax: &Pat, source: Option<&Node>) -> Pattern {
        let carries = source.is_some_and(|source| self.carries(source));
        let elements = source.map(|source| elements(syntax, source)).unwrap_or_default();
        let is_input = source.is_some_and(|source| source.is_input(&self.bindings));
        let mut bindings = Vec::new();
        for name in names_in(syntax) {
            if name.ident == "INF" && !self.systems.is_empty() {
                let fix = "compare with `== INF`, or match on `finite(..)`";
                self.diagnostics.report(name.ident.span(), "`INF` is no pattern: here it would match every value", fix);
                continue;
            }
            if self.is_listed_constant(&name.ident) {
                continue;
            }
            let id = self.bind_here(&name.ident);
            let binding = &mut self.bindings[id.0];
            binding.mutable = name.mutability.is_some();
            binding.is_input |= is_input && !binding.mutable;
            binding.carries = carries && binding.role == Role::Local;
            binding.element = elements.iter().position(|names| names.iter().any(|bound| bound.ident == name.ident));
            bindings.push(id);
        }
        Pattern { syntax: Box::new(syntax.clone()), bindings }
    }

    fn carries(&self, source: &Node) -> bool {
        source.descendants().any(|node| match node.kind {
            Kind::Read(_) | Kind::Pick { .. } => true,
            Kind::Variable(binding, _) => self.bindings[binding.0].carries,
            _ => false,
        })
    }

    /// Binds the names of a `let`, whose value is `source` once resolved.
    pub(super) fn bind_local(&mut self, local: &Local, source: Option<&Node>) -> Pattern {
        let pattern = self.pattern(&local.pat, source);
        let value = local.init.as_ref().map(|init| ungrouped(&init.expr));
        let (untyped, annotation) =
            if let Pat::Type(typed) = &local.pat { (&*typed.pat, Some(&*typed.ty)) } else { (&local.pat, None) };
        for id in &pattern.bindings {
            let binding = &mut self.bindings[id.0];
            binding.mutable |= matches!(value, Some(Expr::Reference(reference)) if reference.mutability.is_some());
            binding.carries |= binding.role == Role::Local && (binding.mutable || value.is_none());
            if matches!(untyped, Pat::Ident(PatIdent { by_ref: None, subpat: None, .. })) {
                binding.callable = matches!(value, Some(Expr::Closure(_)));
                binding.annotation = annotation.cloned();
                binding.origin = source.and_then(|source| source.origin);
                self.bindings[id.0].literal =
                    value.filter(|_| !binding.mutable).and_then(|value| self.array_of_literals(value));
            }
        }
        pattern
    }

    pub(super) fn bind_item(&mut self, item: &Item) {
        let (name, callable) = match item {
            Item::Const(item) => (&item.ident, false),
            Item::Static(item) => (&item.ident, false),
            Item::Fn(item) => (&item.sig.ident, true),
            _ => return,
        };
        let id = self.bind_here(name);
        self.bindings[id.0].callable = callable;
        if let Item::Const(item) = item {
            self.bindings[id.0].literal = self.array_of_literals(&item.expr);
        }
    }

    fn array_of_literals(&mut self, value: &Expr) -> Option<Box<Node>> {
        fn is_literal(value: &Expr) -> bool {
            match ungrouped(value) {
                Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
                    elems.iter().all(is_literal)
                }
                Expr::Reference(syn::ExprReference { expr, .. }) | Expr::Unary(syn::ExprUnary { expr, .. }) => {
                    is_literal(expr)
                }
                other => matches!(other, Expr::Lit(_)),
            }
        }
        is_literal(value).then(|| Box::new(self.expression(value))).filter(|node| node.iterated().0.array().is_some())
    }

    /// A macro in statement position, unless it is one of std's, may bind any new word that it is given.
    pub(super) fn bind_macro(&mut self, call: &Macro) {
        if !is_known_macro(call) {
            self.bind_macro_words(call.tokens.clone());
        }
    }

    fn bind_macro_words(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Ident(word) if word != "INF" && self.meaning(&word.to_string()).is_none() => {
                    let id = self.bind_here(&word);
                    self.bindings[id.0].mutable = true;
                }
                TokenTree::Group(group) => self.bind_macro_words(group.stream()),
                _ => {}
            }
        }
    }

    pub(super) fn bind_parameters(&mut self, signature: &Signature) {
        for parameter in &signature.inputs {
            let bindings = match parameter {
                FnArg::Receiver(receiver) => vec![self.bind_here(&Ident::new("self", receiver.self_token.span))],
                FnArg::Typed(typed) => self.pattern(&typed.pat, None).bindings,
            };
            let written = parameter.to_token_stream().to_string();
            let has_word = |wanted: &str| written.split(|c: char| !c.is_alphanumeric()).any(|word| word == wanted);
            for id in bindings {
                self.bindings[id.0].mutable |= has_word("mut");
                self.bindings[id.0].callable = has_word("Fn") || has_word("fn");
                if let FnArg::Typed(typed) = parameter
                    && matches!(*typed.pat, Pat::Ident(_))
                {
                    self.bindings[id.0].annotation = Some((*typed.ty).clone());
                }
            }
        }
    }

    /// Binds what a statement before the first system binds, and leaves it as it is.
    pub(super) fn bind_prelude(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Local(local) => drop(self.bind_local(local, None)),
            Stmt::Item(item) => self.bind_item(item),
            Stmt::Macro(statement) => self.bind_macro(&statement.mac),
            Stmt::Expr(..) => {}
        }
    }
}

/// Stable Rust shows which expansion wrote a name only through `Debug`.
fn hygiene(name: &Ident) -> String {
    format!("{:?}", Span::call_site().resolved_at(name.span()))
}

/// The names bound to each element of `source`, if it is written out and the pattern has a part for each.
fn elements<'p>(pattern: &'p Pat, source: &Node) -> Vec<Vec<&'p PatIdent>> {
    let parts = match pattern {
        Pat::Type(typed) => return elements(&typed.pat, source),
        Pat::Tuple(tuple) => &tuple.elems,
        Pat::Slice(slice) => &slice.elems,
        _ => return Vec::new(),
    };
    let one_to_one = source.form() == Some(&Form::Aggregate) && source.children().len() == parts.len();
    parts.iter().filter(|_| one_to_one).map(names_in).collect()
}

/// The names that a pattern binds, each once.
fn names_in(pattern: &Pat) -> Vec<&PatIdent> {
    let mut names = Vec::new();
    add_names(pattern, &mut names);
    names
}

fn add_names<'p>(pattern: &'p Pat, names: &mut Vec<&'p PatIdent>) {
    match pattern {
        Pat::Ident(name) => {
            if name.ident != "None" && names.iter().all(|known| known.ident != name.ident) {
                names.push(name);
            }
            if let Some((_, inner)) = &name.subpat {
                add_names(inner, names);
            }
        }
        Pat::Guard(syn::PatGuard { pat, .. })
        | Pat::Paren(syn::PatParen { pat, .. })
        | Pat::Reference(syn::PatReference { pat, .. })
        | Pat::Type(syn::PatType { pat, .. }) => add_names(pat, names),
        Pat::Slice(syn::PatSlice { elems, .. })
        | Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => elems.iter().for_each(|part| add_names(part, names)),
        Pat::Or(either) => either.cases.iter().for_each(|case| add_names(case, names)),
        Pat::Struct(record) => record.fields.iter().for_each(|field| add_names(&field.pat, names)),
        _ => {}
    }
}
