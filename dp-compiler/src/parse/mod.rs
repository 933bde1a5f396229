//! Tokens to [`ast`]. Everything right of an `=` is Rust syntax, which `syn` reads.

pub mod ast;
mod batch;
mod body;
mod declaration;
mod mistakes;
mod nesting;
mod options;

pub use batch::parameter_name;
pub use declaration::is_compound;
pub use nesting::check_nesting;

use crate::diagnostics::{Diagnostics, error};
use ast::{Function, Header};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::{Attribute, Expr, Token, Type};

/// A function whose body is still tokens, so that its header survives a mistake there.
pub struct Item {
    pub header: Header,
    options: Vec<Attribute>,
    body: TokenStream,
    /// What was wrong with the items that were skipped to reach this one.
    skipped: Option<syn::Error>,
}

/// Reads up to the end of the next function.
pub fn item(input: ParseStream) -> syn::Result<Item> {
    let mut skipped = Diagnostics::default();
    loop {
        let ahead = input.fork();
        match function_item(&ahead) {
            Ok(item) => {
                input.advance_to(&ahead);
                return Ok(Item { skipped: skipped.finish().err(), ..item });
            }
            Err(error) => skipped.push(error),
        }
        while input.parse().is_ok_and(|token| !is_block(&token) && !is_punct(&token, ';')) {}
        if input.is_empty() {
            skipped.finish()?;
        }
    }
}

fn function_item(input: ParseStream) -> syn::Result<Item> {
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
    let header = Header { attributes, visibility, fallible, signature, braces };
    Ok(Item { header, options, body: content.parse()?, skipped: None })
}

/// Reads a function's options and body.
pub fn function(item: &Item, diagnostics: &mut Diagnostics) -> Function {
    item.skipped.iter().for_each(|error| diagnostics.push(error.clone()));
    let mut options = options::parse(&item.options, diagnostics);
    batch::check(&item.header, &mut options, diagnostics);
    let checked = nesting::check_body(item.body.clone()).map_err(|error| diagnostics.push(error));
    let (inner_attributes, body) =
        checked.map(|()| body::parse(&item.header, item.body.clone(), diagnostics)).unwrap_or_default();
    Function { options, inner_attributes, body }
}

/// Every token, with a group before its contents.
pub fn flattened(tokens: TokenStream) -> Vec<TokenTree> {
    let with_contents = |token: TokenTree| {
        let inner = if let TokenTree::Group(group) = &token { flattened(group.stream()) } else { Vec::new() };
        std::iter::once(token).chain(inner)
    };
    tokens.into_iter().flat_map(with_contents).collect()
}

pub fn is_word(token: &TokenTree, name: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word == name)
}

pub fn is_punct(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

/// The word after each `keyword`.
pub fn names_after<'t>(keyword: &'t str, tokens: &'t [TokenTree]) -> impl Iterator<Item = String> {
    let is_named = |pair: &&[TokenTree]| is_word(&pair[0], keyword) && matches!(pair[1], TokenTree::Ident(_));
    tokens.windows(2).filter(is_named).map(|pair| pair[1].to_string())
}

/// An expression without the parentheses and the invisible groups of `macro_rules!` around it.
pub fn ungrouped(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => ungrouped(&group.expr),
        Expr::Paren(paren) => ungrouped(&paren.expr),
        _ => expression,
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

/// A type without the parentheses and the invisible groups around it.
pub fn bare_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare_type(&group.elem),
        Type::Paren(paren) => bare_type(&paren.elem),
        _ => ty,
    }
}

/// The name of a type that is written as one word.
pub fn type_word(ty: &Type) -> Option<String> {
    match bare_type(ty) {
        Type::Path(path) if path.qself.is_none() => path.path.get_ident().map(ToString::to_string),
        _ => None,
    }
}
