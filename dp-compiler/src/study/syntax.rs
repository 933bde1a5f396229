//! Builds and prints Rust. Each expression is a [`sealed`] group, and the printer adds the parentheses that it needs.

use crate::parse::flattened;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use std::cell::RefCell;
use std::collections::HashSet;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, Stmt};

const LINE_WIDTH: usize = 88;

/// An expression that stays one operand wherever it is put.
pub fn sealed(tokens: TokenStream) -> TokenStream {
    Group::new(Delimiter::None, tokens).into_token_stream()
}

/// An expression with real parentheses, for the arguments of a macro, which are printed token by token.
pub fn unsealed(tokens: TokenStream) -> TokenStream {
    syn::parse2(tokens.clone()).map_or(tokens, |mut expression: Expr| {
        Unsealer.visit_expr_mut(&mut expression);
        expression.into_token_stream()
    })
}

pub fn word(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// An integer literal, with a large one in groups of three digits.
pub fn number(value: i128) -> TokenStream {
    let mut digits = value.unsigned_abs().to_string();
    if digits.len() > 5 {
        (1..digits.len()).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, '_'));
    }
    let (minus, literal) = ((value < 0).then(|| quote!(-)), syn::LitInt::new(&digits, Span::call_site()));
    sealed(quote!(#minus #literal))
}

/// The only part, or a tuple of them.
pub fn tuple(parts: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    match &parts.into_iter().collect::<Vec<_>>()[..] {
        [only] => only.to_token_stream(),
        parts => quote!((#(#parts),*)),
    }
}

/// A closure's parameter, and the statement that its body needs first. A reference in an annotation would have to
/// serve for every lifetime, so such a type is given by a `let`, and the parameter has only the `outline`.
pub fn parameter(pattern: &TokenStream, ty: &TokenStream, outline: &TokenStream) -> (TokenStream, Option<TokenStream>) {
    let borrows = |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if "&'".contains(punct.as_char()));
    let inner = ty.clone().into_iter().skip(usize::from(outline.to_string().starts_with('&')));
    match flattened(inner.collect()).iter().any(borrows) {
        true => (quote!(#pattern: #outline), Some(quote!(let #pattern: #ty = #pattern;))),
        false => (quote!(#pattern: #ty), None),
    }
}

/// All the tests joined by `&&`, or `None` if there are none.
pub fn conjunction(tests: impl IntoIterator<Item = TokenStream>) -> Option<TokenStream> {
    tests.into_iter().reduce(|all, test| quote!(#all && #test))
}

/// Every identifier, and every one that a format string may name.
pub fn words(code: &impl ToTokens) -> HashSet<String> {
    let of_token = |token: TokenTree| match token {
        TokenTree::Ident(word) => vec![word.to_string()],
        TokenTree::Literal(literal) => {
            let name = |rest: &str| rest.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
            literal.to_string().split('{').skip(1).map(name).collect()
        }
        _ => Vec::new(),
    };
    flattened(code.to_token_stream()).into_iter().flat_map(of_token).collect()
}

/// The name that an item declares.
pub fn name_of(item: &Item) -> Option<&Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        _ => None,
    }
}

/// The first of `wanted`, `wanted_2`, .. that is not taken.
pub fn fresh(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let joint = if wanted.starts_with(char::is_uppercase) { "" } else { "_" };
    let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}{joint}{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// `text` as lines of `//` comments.
pub fn comment_lines(text: &str, indent: &str) -> String {
    wrapped(text, &format!("{indent}// "), &format!("{indent}// "))
}

/// `text` in lines that fit a screen, the first after `first` and the others after `rest`.
pub fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let (mut lines, mut line) = (String::new(), first.to_owned());
    for (position, word) in phrases(text).iter().enumerate() {
        if position > 0 && line.chars().count() + word.chars().count() > LINE_WIDTH {
            lines = lines + std::mem::replace(&mut line, rest.to_owned()).trim_end() + "\n";
        }
        line = line + word + " ";
    }
    lines + line.trim_end() + "\n"
}

/// The words of `text`, joined where a break would fall in a subscript, in quoted code or in O notation.
fn phrases(text: &str) -> Vec<String> {
    let mut phrases: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let is_open = |phrase: &&mut String| {
            let count = |symbol: char| phrase.matches(symbol).count();
            let in_bound = phrase.starts_with("O(") && count('(') > count(')');
            phrase.len() < LINE_WIDTH / 2 && (count('[') > count(']') || count('`') % 2 == 1 || in_bound)
        };
        match phrases.last_mut().filter(is_open) {
            Some(phrase) => *phrase += &format!(" {word}"),
            None => phrases.push(word.into()),
        }
    }
    phrases
}

/// Comments and blank lines, which travel through the tokens as placeholder statements.
#[derive(Default)]
pub struct Remarks(RefCell<Vec<String>>);

impl Remarks {
    const PLACEHOLDER: &str = "__dp_remark_";

    pub fn blank(&self) -> TokenStream {
        self.comment("")
    }

    /// Prose, which is wrapped, or a line of the user's with its `//`, which stays as it is.
    pub fn comment(&self, text: impl Into<String>) -> TokenStream {
        let placeholder = format_ident!("{}{}", Self::PLACEHOLDER, self.0.borrow().len());
        self.0.borrow_mut().push(text.into());
        quote!(#placeholder;)
    }

    /// Formats items, and puts the remarks in their places.
    pub fn print(&self, items: TokenStream) -> syn::Result<String> {
        let mut file: syn::File = syn::parse2(items)?;
        Unsealer.visit_file_mut(&mut file);
        let (remarks, mut text) = (self.0.borrow(), String::new());
        for line in prettyplease::unparse(&file).lines() {
            let indent = &line[..line.len() - line.trim_start().len()];
            let number = line.trim().strip_prefix(Self::PLACEHOLDER).and_then(|rest| rest.strip_suffix(';'));
            match number.and_then(|number| remarks.get(number.parse::<usize>().ok()?)).map(String::as_str) {
                Some("") if text.ends_with("{\n") || text.ends_with("\n\n") => {}
                Some("") => text.push('\n'),
                Some(line) if line.starts_with("//") => text += &format!("{indent}{line}\n"),
                Some(prose) => text += &comment_lines(prose, indent),
                None => match line.trim_start().strip_prefix("#[allow(unused)] ") {
                    Some(statement) => text += &format!("{indent}#[allow(unused)]\n{indent}{statement}\n"),
                    None => text = text + line + "\n",
                },
            }
        }
        Ok(text)
    }
}

/// Removes the seals, and the braces of a block that is all of another or only an `else if`.
struct Unsealer;

impl VisitMut for Unsealer {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        while let Expr::Group(group) = expression {
            *expression = std::mem::replace(&mut *group.expr, Expr::PLACEHOLDER);
        }
        visit_mut::visit_expr_mut(self, expression);
        if let Expr::If(syn::ExprIf { else_branch: Some((_, otherwise)), .. }) = expression
            && let Expr::Block(block) = &mut **otherwise
            && let [Stmt::Expr(chained @ Expr::If(_), None)] = &mut block.block.stmts[..]
        {
            **otherwise = std::mem::replace(chained, Expr::PLACEHOLDER);
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        if let [Stmt::Expr(Expr::Block(inner), None)] = &mut block.stmts[..]
            && inner.label.is_none()
            && inner.attrs.is_empty()
        {
            block.stmts = std::mem::take(&mut inner.block.stmts);
        }
    }
}
