//! Frees an expanded file from dp-runtime: takes out the prelude's import, and prints the helpers below their users.

use super::Message;
use super::helpers::Helpers;
use super::source::{extent, parse_file};
use super::syntax::{Remarks, words};
use super::types::FileTypes;
use crate::parse::{flattened, is_punct, is_word};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use std::ops::Range;
use syn::visit_mut::VisitMut;
use syn::{Item, ItemUse, UseTree};

pub const RUNTIME: &str = "dp_runtime";

/// A replacement for some bytes.
pub type Edit = (Range<usize>, String);

pub fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = text.to_owned();
    edits.into_iter().for_each(|(range, replacement)| text.replace_range(range, &replacement));
    text
}

/// The spaces before the code on the line of `position`.
pub fn indentation(text: &str, position: usize) -> &str {
    let line = &text[text[..position].rfind('\n').map_or(0, |end| end + 1)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// `code` with `indent` before every line that does not start inside a literal.
pub fn indented(code: &str, indent: &str) -> String {
    let literals =
        flattened(code.parse().unwrap_or_default()).into_iter().filter(|token| matches!(token, TokenTree::Literal(_)));
    let literals: Vec<Range<usize>> = literals.map(|literal| literal.span().byte_range()).collect();
    let mut start = 0;
    let lines = code.split_inclusive('\n').map(|line| {
        let is_text = literals.iter().any(|literal| literal.start < start && start < literal.end);
        start += line.len();
        if is_text || line == "\n" { line.to_owned() } else { format!("{indent}{line}") }
    });
    lines.collect()
}

/// The file with its helpers, and whether it still needs dp-runtime.
pub fn finish(text: &str, helpers: &Helpers) -> Result<(String, bool), Vec<Message>> {
    let mut file = parse_file(text)?;
    let (declared, tokens) = (FileTypes::of(&mut file), flattened(file.to_token_stream()));
    let mentions = |name: &str| !declared.declares(name) && tokens.iter().any(|token| is_word(token, name));
    let is_invocation = |pair: &[TokenTree]| is_word(&pair[0], "dp") && is_punct(&pair[1], '!');
    let mut imports = Imports { text, edits: Vec::new() };
    if !tokens.windows(2).any(is_invocation) && !mentions("try_shape") && !mentions("Table") {
        imports.visit_file_mut(&mut file);
    }
    let module = Module { text, helpers, declared: &declared, replaces_prelude: !imports.edits.is_empty() };
    module.add_helpers(&file.items, text.len(), "", &mut imports.edits);
    let text = edited(text, imports.edits);
    let needs_runtime = words(&parse_file(&text)?).contains(RUNTIME);
    Ok((text, needs_runtime))
}

struct Module<'a> {
    text: &'a str,
    helpers: &'a Helpers,
    declared: &'a FileTypes,
    replaces_prelude: bool,
}

impl Module<'_> {
    /// Puts the helpers that `items` use at `end`, and those of each inner module at its own end.
    fn add_helpers(&self, items: &[Item], end: usize, indent: &str, edits: &mut Vec<Edit>) {
        let mut own = TokenStream::new();
        for item in items {
            match item {
                Item::Mod(syn::ItemMod { content: Some((_, inner)), .. }) => {
                    let Range { start, end } = extent(item);
                    self.add_helpers(inner, end - 1, &format!("{}    ", indentation(self.text, start)), edits);
                }
                Item::Use(_) => {}
                _ => item.to_tokens(&mut own),
            }
        }
        let (mut used, tokens) = (words(&own), flattened(own));
        let is_called = |name: &str| self.replaces_prelude && !self.declared.declares(name) && calls(&tokens, name);
        let mut texts = self.helpers.prelude(is_called, &mut used);
        texts.extend(self.helpers.definitions(&used));
        if !texts.is_empty() {
            let last = self.text[..end].trim_end().len();
            let closing = indent.strip_suffix("    ").unwrap_or_default();
            edits.push((last..end, format!("\n\n{}\n{closing}", indented(&texts.join("\n\n"), indent))));
        }
    }
}

/// Whether `name` is called, or is used as a value and never bound as a variable.
fn calls(tokens: &[TokenTree], name: &str) -> bool {
    let uses = || tokens.windows(3).filter(|around| is_word(&around[1], name) && !is_punct(&around[0], '.'));
    let is_call = |around: &[TokenTree]| {
        matches!(&around[2], TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis)
            && !is_word(&around[0], "fn")
    };
    let is_bound = |around: &[TokenTree]| {
        ["let", "mut", "for", "fn"].iter().any(|keyword| is_word(&around[0], keyword))
            || [':', '|'].iter().any(|&symbol| is_punct(&around[2], symbol))
    };
    uses().any(is_call) || (uses().next().is_some() && !uses().any(is_bound))
}

/// Collects the edits that remove the prelude and the macro from every `use`.
struct Imports<'a> {
    text: &'a str,
    edits: Vec<Edit>,
}

/// What is left of the tree below `dp_runtime::`.
fn without_prelude(tree: &UseTree) -> Option<UseTree> {
    match tree {
        UseTree::Path(path) if path.ident == "prelude" => None,
        UseTree::Name(name) if name.ident == "dp" => None,
        UseTree::Group(group) => {
            let items: syn::punctuated::Punctuated<_, _> = group.items.iter().filter_map(without_prelude).collect();
            (!items.is_empty()).then(|| UseTree::Group(syn::UseGroup { items, ..group.clone() }))
        }
        other => Some(other.clone()),
    }
}

impl VisitMut for Imports<'_> {
    fn visit_item_use_mut(&mut self, item: &mut ItemUse) {
        let (range, before) = (extent(item), item.to_token_stream().to_string());
        let UseTree::Path(root) = &mut item.tree else { return };
        if root.ident != RUNTIME {
            return;
        }
        let Some(rest) = without_prelude(&root.tree) else {
            return self.edits.push((self.whole_lines(range), String::new()));
        };
        *root.tree = rest;
        if item.to_token_stream().to_string() != before {
            let printed = Remarks::default().print(item.to_token_stream()).unwrap_or_default();
            self.edits.push((range, printed.trim_end().into()));
        }
    }
}

impl Imports<'_> {
    /// `range` with its line if nothing else is on that, and with the blank line after it if one comes before too.
    fn whole_lines(&self, range: Range<usize>) -> Range<usize> {
        let start = self.text[..range.start].trim_end_matches([' ', '\t']).len();
        let (before, after) = (&self.text[..start], &self.text[range.end..]);
        let blank = after.split_inclusive('\n').take_while(|line| line.trim().is_empty()).map(str::len);
        let starts_paragraph = before.lines().next_back().is_none_or(|line| line.trim().is_empty());
        match blank.take(if starts_paragraph { 2 } else { 1 }).sum() {
            length @ 1.. if before.is_empty() || before.ends_with('\n') => start..range.end + length,
            _ => range,
        }
    }
}
