//! Tokens to [`ast`]. Everything right of an `=` is Rust syntax, which `syn` reads.

pub mod ast;
mod body;
mod declaration;
mod nesting;
mod options;

pub use declaration::is_compound;
pub use nesting::check_nesting;

use crate::diagnostics::{Diagnostics, error};
use ast::{Function, Header};
use proc_macro2::TokenStream;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Token, Type};

/// A function whose body is still tokens, so that its header survives a mistake there.
pub struct Item {
    pub header: Header,
    options: Vec<Attribute>,
    body: TokenStream,
}

/// Reads one function.
pub fn item(input: ParseStream) -> syn::Result<Item> {
    let (options, attributes) = input.call(Attribute::parse_outer)?.into_iter().partition(|a| a.path().is_ident("dp"));
    let visibility = input.parse()?;
    let fallible = input.parse::<Option<Token![try]>>()?.map(|token| token.span);
    let starts_function = input.peek(Token![fn])
        || input.peek(Token![async])
        || input.peek(Token![extern])
        || ((input.peek(Token![const]) || input.peek(Token![unsafe])) && !input.peek2(syn::Ident));
    if !starts_function {
        let fix = "`dp!` holds only functions; declarations go inside one, and other items outside the macro";
        return Err(error(input.span(), "expected `fn`", fix));
    }
    let signature = input.parse()?;
    let content;
    let braces = syn::braced!(content in input).span.join();
    Ok(Item { header: Header { attributes, visibility, fallible, signature, braces }, options, body: content.parse()? })
}

/// Reads a function's options and body.
pub fn function(item: &Item, diagnostics: &mut Diagnostics) -> Function {
    let options = options::parse(&item.options, diagnostics);
    let (inner_attributes, body) = body::parse(&item.header, item.body.clone(), diagnostics);
    Function { options, inner_attributes, body }
}

/// An expression without the parentheses and the invisible groups of `macro_rules!` around it.
pub fn ungrouped(mut expression: &Expr) -> &Expr {
    loop {
        expression = match expression {
            Expr::Group(group) => &group.expr,
            Expr::Paren(paren) => &paren.expr,
            _ => return expression,
        };
    }
}

/// The name, if the expression is nothing else.
pub fn bare_name(expression: &Expr) -> Option<&syn::Ident> {
    match expression {
        Expr::Group(group) => bare_name(&group.expr),
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// The name of a type that is written as one word.
pub fn type_word(ty: &Type) -> Option<String> {
    match ty {
        Type::Group(group) => type_word(&group.elem),
        Type::Paren(paren) => type_word(&paren.elem),
        Type::Path(path) if path.qself.is_none() => path.path.get_ident().map(ToString::to_string),
        _ => None,
    }
}
