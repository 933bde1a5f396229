//! The types of a function's variables as source, for the parameters of a function that is handed them.

use super::{Ty, Types};
use crate::ir::{BindingId, Form, Kind, Node, Part, Statement};
use crate::study::syntax::{name_of, words};
use proc_macro2::Ident;
use syn::{Expr, Pat, Stmt, Type, parse_quote};

impl Ty {
    pub fn spelling(&self) -> Option<Type> {
        Some(match self {
            Self::Int(int) => parse_quote!(#int),
            Self::Float(name) => syn::parse_str(name).ok()?,
            Self::Named(name) | Self::Number(name) => syn::parse_str(name).ok()?,
            Self::Bool => parse_quote!(bool),
            Self::Char => parse_quote!(char),
            Self::Text => parse_quote!(String),
            Self::Reference(inner) => match &**inner {
                Self::Text => parse_quote!(&str),
                Self::List(item, false) => item.spelling().map(|item| parse_quote!(&[#item]))?,
                inner => inner.spelling().map(|inner| parse_quote!(&#inner))?,
            },
            Self::List(item, true) => item.spelling().map(|item| parse_quote!(Vec<#item>))?,
            Self::Optional(inner) => inner.spelling().map(|inner| parse_quote!(Option<#inner>))?,
            Self::Tuple(parts) => {
                let parts = parts.iter().map(Self::spelling).collect::<Option<Vec<_>>>()?;
                parse_quote!((#(#parts,)*))
            }
            _ => return None,
        })
    }
}

/// Whether a pattern is just this variable, and perhaps its type.
fn is_name(pattern: &Pat, name: &Ident) -> bool {
    match pattern {
        Pat::Type(typed) => is_name(&typed.pat, name),
        Pat::Ident(bound) => bound.by_ref.is_none() && bound.ident.span().byte_range() == name.span().byte_range(),
        _ => false,
    }
}

impl Types<'_> {
    fn prelude(&self) -> impl Iterator<Item = &Stmt> {
        self.function
            .body
            .iter()
            .filter_map(|part| if let Part::Prelude(statement) = part { Some(&**statement) } else { None })
    }

    /// The value of `let name = value;` or `const NAME: _ = value;` in the prelude.
    fn definition(&self, variable: BindingId) -> Option<&Expr> {
        let binding = Some(&self.function[variable]).filter(|binding| !binding.mutable)?;
        self.prelude().find_map(|statement| match statement {
            Stmt::Local(local) if is_name(&local.pat, &binding.name) => Some(&*local.init.as_ref()?.expr),
            Stmt::Item(syn::Item::Const(item))
                if item.ident.span().byte_range() == binding.name.span().byte_range() =>
            {
                Some(&*item.expr)
            }
            _ => None,
        })
    }

    pub fn constant(&self, variable: BindingId) -> Option<i128> {
        super::file::evaluated(self.definition(variable)?)
    }

    /// Whether it is the length of something in memory.
    pub fn is_length(&self, node: &Node) -> bool {
        match (&node.kind, node.variable().and_then(|variable| self.definition(variable))) {
            (_, Some(Expr::MethodCall(call))) => call.method == "len",
            (Kind::Host(host), _) => host.form == Form::Method("len".into()),
            (Kind::Variable(_, name), _) => self.prelude().any(|statement| {
                let Stmt::Local(syn::Local { pat, init: Some(init), .. }) = statement else { return false };
                let parts =
                    if let Expr::Tuple(tuple) = &*init.expr { tuple.elems.iter().collect() } else { vec![&*init.expr] };
                let measures =
                    |part: &&Expr| ["shape", "try_shape", "len"].iter().any(|word| words(part).contains(*word));
                words(pat).contains(&name.to_string()) && parts.iter().all(measures)
            }),
            _ => false,
        }
    }

    /// Whether it is a constant or a function, which an inner function sees too.
    pub fn is_item(&self, variable: BindingId) -> bool {
        let declares = |item: &syn::Item| {
            name_of(item)
                .is_some_and(|name| name.span().byte_range() == self.function[variable].name.span().byte_range())
        };
        self.function.body.iter().any(|part| match part {
            Part::Prelude(statement) => matches!(&**statement, Stmt::Item(item) if declares(item)),
            Part::Answer(statement) => matches!(&**statement, Statement::Item(item) if syn::parse2(item.clone()).is_ok_and(|item| declares(&item))),
            Part::System(_) => false,
        })
    }

    pub fn spelling(&self, variable: BindingId) -> Option<Type> {
        let binding = &self.function[variable];
        let written = binding.annotation.as_ref().filter(|ty| !words(ty).contains("_"));
        match (written, self.definition(variable), self.variable(variable)) {
            (Some(written), ..) => Some(written.clone()),
            (_, Some(Expr::Closure(closure)), Ty::Callable(result)) => {
                let annotation = |input: &Pat| if let Pat::Type(typed) = input { Some(typed.ty.clone()) } else { None };
                let inputs = closure.inputs.iter().map(annotation).collect::<Option<Vec<_>>>()?;
                let result = result.spelling().filter(|_| result.is_copy())?;
                Some(parse_quote!(impl Fn(#(#inputs),*) -> #result))
            }
            (.., ty) => ty.spelling(),
        }
    }
}
