//! A Rust file, and the `dp!` functions in it.

use super::Message;
use super::syntax::words;
use super::types::FileTypes;
use crate::diagnostics::{Location, listed, misspelt};
use crate::ir::Function;
use crate::parse;
use crate::plan::Plan;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::HashSet;
use std::ops::Range;
use syn::parse::ParseStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Macro};

pub struct Source<'t> {
    pub text: &'t str,
    pub types: FileTypes,
    pub invocations: Vec<Invocation>,
    /// Every identifier in the file.
    pub words: HashSet<String>,
    /// The bytes of each token, where a delimiter counts as one, in order.
    tokens: Vec<Range<usize>>,
    /// The bytes of each pair of delimiters and what is between them.
    groups: Vec<Range<usize>>,
}

/// One `dp! { .. }`.
pub struct Invocation {
    pub range: Range<usize>,
    /// Those on the macro, which hold for each of its functions.
    pub attributes: Vec<Range<usize>>,
    pub path: Range<usize>,
    pub functions: Vec<Written>,
}

/// A function as it is written.
pub struct Written {
    pub item: parse::Item,
    pub tokens: TokenStream,
    pub owner: Owner,
}

/// The `impl` or the trait that a function stands in.
#[derive(Clone, Default)]
pub struct Owner {
    pub ty: Option<syn::Type>,
    /// Whether it has parameters, which an inner function could not name.
    pub is_generic: bool,
    /// Whether the function is one of its items, and not inside one.
    pub is_direct: bool,
}

/// The bytes that a piece of parsed syntax covers.
pub fn extent(syntax: &impl ToTokens) -> Range<usize> {
    bytes(Location::of(syntax))
}

pub fn bytes(location: Location) -> Range<usize> {
    location.start.byte_range().start..location.end.byte_range().end
}

/// The length of a byte order mark and a `#!` line, which come before any Rust.
pub fn preamble(text: &str) -> usize {
    let rest = text.trim_start_matches('\u{feff}');
    let is_script = rest.strip_prefix("#!").is_some_and(|after| !after.trim_start().starts_with('['));
    text.len() - rest.len() + if is_script { rest.split_inclusive('\n').next().map_or(0, str::len) } else { 0 }
}

/// Parses a file so that its spans count bytes from the start of `text`.
fn parse_file(text: &str) -> Result<syn::File, Vec<Message>> {
    let skipped = preamble(text);
    let tokens: TokenStream =
        (" ".repeat(skipped) + &text[skipped..]).parse().map_err(|error: proc_macro2::LexError| {
            let start = error.span().byte_range().start;
            let end = start + text[start..].chars().next().map_or(0, char::len_utf8);
            vec![Message::new("unbalanced delimiter, or text that is not Rust", Some(start..end))]
        })?;
    syn::parse2(tokens).map_err(Message::from_errors)
}

/// Parses a file that `dp` has written. An error has no place in the user's, so it quotes its line.
pub fn parse_expanded(text: &str) -> Result<syn::File, Vec<Message>> {
    let quoted = |error: Message| {
        let line = error.range.and_then(|range| text.lines().nth(text[..range.start].matches('\n').count()));
        Message::new(
            format!("the expansion is not Rust: {} in `{}`", error.text, line.unwrap_or_default().trim()),
            None,
        )
    };
    parse_file(text).map_err(|errors| errors.into_iter().map(quoted).collect())
}

/// The whole-line `//` comments directly above the code that starts a line at `position`.
pub fn comments_above(text: &str, position: usize) -> Vec<&str> {
    let mut lines = text[..position].rsplit('\n').map(str::trim);
    if !lines.next().is_some_and(|before| ["", "state", "base", "sentinel"].contains(&before)) {
        return Vec::new();
    }
    let is_plain = |line: &&str| line.starts_with("//") && !line.starts_with("///") && !line.starts_with("//!");
    let mut comments: Vec<&str> = lines.take_while(is_plain).collect();
    comments.reverse();
    comments
}

impl<'t> Source<'t> {
    pub fn read(text: &'t str) -> Result<Self, Vec<Message>> {
        let (mut file, mut finder) = (parse_file(text)?, Finder::default());
        finder.visit_file_mut(&mut file);
        if !finder.errors.is_empty() {
            return Err(finder.errors);
        }
        let (invocations, mut types) = (finder.invocations, FileTypes::of(&mut file));
        let functions = invocations.iter().flat_map(|invocation| &invocation.functions);
        functions.for_each(|written| types.add_function(&written.item.header.signature, &written.tokens));
        let (mut tokens, mut groups) = (Vec::new(), Vec::new());
        for token in parse::flattened(file.to_token_stream()) {
            match token {
                TokenTree::Group(group) => {
                    tokens.extend([group.span_open(), group.span_close()].map(|span| span.byte_range()));
                    groups.push(group.span().byte_range());
                }
                token => tokens.push(token.span().byte_range()),
            }
        }
        tokens.sort_by_key(|token| token.start);
        tokens.dedup_by(|next, last| next.start < last.end);
        Ok(Self { text, types, invocations, words: words(&file), tokens, groups })
    }

    pub fn functions(&self) -> impl Iterator<Item = &Written> {
        self.invocations.iter().flat_map(|invocation| &invocation.functions)
    }

    /// Checks that there is a function to work on, and that it has the name `only` if that is given.
    pub fn check_choice(&self, only: Option<&str>) -> Result<(), Vec<Message>> {
        let names: Vec<String> = self.functions().map(Written::name).collect();
        let message = match only {
            _ if names.is_empty() && self.words.contains("macro_rules") && self.words.contains("dp") => {
                Message::new("no `dp!` function stands outside a `macro_rules!`", None)
                    .with_help("copy the function out, with the macro's arguments filled in")
            }
            _ if names.is_empty() => Message::new("there is no `dp!` function in this file", None),
            Some(name) if !names.iter().any(|known| known == name) => {
                let near = misspelt(name, names.clone()).map(|near| format!("did you mean `{near}`?"));
                let help = near.unwrap_or_else(|| format!("this file has {}", listed(&names)));
                Message::new(format!("there is no `dp!` function `{name}` in this file"), None).with_help(help)
            }
            _ => return Ok(()),
        };
        Err(vec![message])
    }

    /// A piece of the source on one line, without its comments, and with both ends of each delimiter in it.
    pub fn quote(&self, mut range: Range<usize>) -> String {
        while let Some(group) =
            self.groups.iter().find(|it| range.contains(&it.start) != range.contains(&it.end.wrapping_sub(1)))
        {
            range = range.start.min(group.start)..range.end.max(group.end);
        }
        let (mut quoted, mut end) = (String::new(), range.start);
        for token in self.tokens.iter().filter(|token| range.contains(&token.start)) {
            let (gap, text) = (&self.text[end..token.start], &self.text[token.clone()]);
            if gap.contains('\n') && [")", "]"].contains(&text) {
                quoted.truncate(quoted.trim_end_matches(',').len());
            } else if !(gap.is_empty() || (gap.contains('\n') && (quoted.ends_with(['(', '[']) || text == "."))) {
                quoted.push(' ');
            }
            (quoted, end) = (quoted + text, token.end);
        }
        quoted
    }
}

impl Written {
    pub fn name(&self) -> String {
        self.item.header.signature.ident.to_string()
    }

    /// The function and the plan that the macro runs, or the errors that it gives.
    pub fn optimised(&self) -> syn::Result<(Function, Plan)> {
        if self.item.header.signature.constness.is_some() {
            crate::compile(&TokenStream::new(), &self.item)?;
        }
        crate::optimised(&self.item)
    }

    pub fn is_chosen(&self, only: Option<&str>) -> bool {
        only.is_none_or(|name| self.name() == name)
    }

    /// A message that points at its name.
    pub fn message(&self, text: impl Into<String>) -> Message {
        Message::new(text, Some(extent(&self.item.header.signature.ident)))
    }
}

#[derive(Default)]
struct Finder {
    invocations: Vec<Invocation>,
    owner: Owner,
    errors: Vec<Message>,
}

impl Finder {
    fn found(&mut self, range: Range<usize>, attributes: &[Attribute], call: &Macro) {
        if call.path.segments.last().is_none_or(|last| last.ident != "dp") {
            return;
        }
        match parse::check_nesting(call.tokens.clone()).and_then(|()| call.parse_body_with(functions)) {
            Ok(mut functions) => {
                functions.iter_mut().for_each(|written| written.owner = self.owner.clone());
                let (attributes, path) = (attributes.iter().map(extent).collect(), extent(&call.path));
                self.invocations.push(Invocation { range, attributes, path, functions });
            }
            Err(errors) => self.errors.extend(Message::from_errors(errors)),
        }
    }
}

fn functions(input: ParseStream) -> syn::Result<Vec<Written>> {
    let mut functions = Vec::new();
    while !input.is_empty() {
        let (mut cursor, item, mut tokens) = (input.cursor(), parse::item(input)?, TokenStream::new());
        while let Some((token, next)) = cursor.token_tree().filter(|_| cursor != input.cursor()) {
            tokens.extend([token]);
            cursor = next;
        }
        functions.push(Written { item, tokens, owner: Owner::default() });
    }
    Ok(functions)
}

impl VisitMut for Finder {
    fn visit_item_macro_mut(&mut self, item: &mut syn::ItemMacro) {
        self.found(extent(item), &item.attrs, &item.mac);
    }

    fn visit_impl_item_macro_mut(&mut self, item: &mut syn::ImplItemMacro) {
        self.found(extent(item), &item.attrs, &item.mac);
    }

    fn visit_trait_item_macro_mut(&mut self, item: &mut syn::TraitItemMacro) {
        self.found(extent(item), &item.attrs, &item.mac);
    }

    fn visit_stmt_macro_mut(&mut self, item: &mut syn::StmtMacro) {
        let outer = std::mem::take(&mut self.owner);
        self.found(extent(item), &item.attrs, &item.mac);
        self.owner = outer;
    }

    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        let owner = match &*item {
            syn::Item::Impl(block) => Owner {
                ty: Some((*block.self_ty).clone()),
                is_generic: !block.generics.params.is_empty(),
                is_direct: true,
            },
            syn::Item::Trait(block) => {
                Owner { ty: None, is_generic: !block.generics.params.is_empty(), is_direct: true }
            }
            _ => Owner::default(),
        };
        let outer = std::mem::replace(&mut self.owner, owner);
        visit_mut::visit_item_mut(self, item);
        self.owner = outer;
    }
}
