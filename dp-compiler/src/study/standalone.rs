//! Frees an expanded file from dp-runtime: prints the helpers below their users, and its types in a module at the end.

use super::Message;
use super::helpers::{Helpers, entry};
use super::imports::{self, SUPPORTED};
use super::source::{extent, parse_expanded, preamble};
use super::syntax::words;
use super::types::FileTypes;
use crate::parse::{flattened, is_punct, is_word, names_after};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use std::ops::Range;
use syn::Item;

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

pub fn invokes_macro(text: &str) -> bool {
    let tokens = flattened(text[preamble(text)..].parse().unwrap_or_default());
    tokens.windows(2).any(|pair| is_word(&pair[0], "dp") && is_punct(&pair[1], '!'))
}

/// The file with its helpers, and whether it still needs dp-runtime.
pub fn finish(text: &str, helpers: &Helpers) -> Result<(String, bool), Vec<Message>> {
    let mut file = parse_expanded(text)?;
    let (declared, replaces_prelude) = (FileTypes::of(&mut file), !invokes_macro(text));
    let text = &if replaces_prelude {
        imports::redirected(text, &mut file, &declared, &helpers.support())
    } else {
        text.into()
    };
    let (file, mut edits) = (parse_expanded(text)?, Vec::new());
    Module { text, helpers, declared: &declared, replaces_prelude }.add_helpers(&file.items, text.len(), 0, &mut edits);
    let mut text = edited(text, edits);
    let (used, support) = (words(&parse_expanded(&text)?), helpers.support().to_string());
    let is_named = |name: &&str| {
        used.contains(*name) && (!declared.declares(name) || text.contains(&format!("{support}::{name}")))
    };
    let entries = SUPPORTED.iter().filter(|(_, names)| names.iter().any(is_named)).map(|(name, _)| entry(name));
    if used.contains(&support) {
        let items = indented(&entries.collect::<Vec<_>>().join("\n\n"), "    ");
        text += &format!("\n/// In place of dp-runtime's types.\n#[allow(dead_code)]\nmod {support} {{\n{items}\n}}\n");
    }
    Ok((text, used.contains(RUNTIME)))
}

struct Module<'a> {
    text: &'a str,
    helpers: &'a Helpers,
    declared: &'a FileTypes,
    replaces_prelude: bool,
}

impl Module<'_> {
    /// Puts the helpers that `items` use at `end`, and those of each inner module at its own end.
    fn add_helpers(&self, items: &[Item], end: usize, depth: usize, edits: &mut Vec<Edit>) {
        let (mut own, mut imported, indent) = (TokenStream::new(), TokenStream::new(), &"    ".repeat(depth));
        for item in items {
            match item {
                Item::Mod(syn::ItemMod { content: Some((_, inner)), .. }) => {
                    self.add_helpers(inner, extent(item).end - 1, depth + 1, edits);
                }
                Item::Use(_) => item.to_tokens(&mut imported),
                _ => item.to_tokens(&mut own),
            }
        }
        let (mut used, tokens) = (words(&own), flattened(own));
        let is_own = |name: &str| {
            let is_globbed = flattened(imported.clone()).iter().any(|token| is_punct(token, '*'));
            let is_here = names_after("fn", &tokens).any(|own| own == name) || words(&imported).contains(name);
            self.declared.declares(name) && (is_here || is_globbed)
        };
        let is_called = |name: &str| self.replaces_prelude && !is_own(name) && calls(&tokens, name);
        let mut texts = self.helpers.prelude(is_called, &mut used);
        texts.extend(self.helpers.definitions(&used));
        let support = self.helpers.support().to_string();
        let in_helper = texts.iter().any(|text| text.contains(&format!("{support}::")));
        if depth > 0 && (in_helper || used.contains(&support) || words(&imported).contains(&support)) {
            texts.push(format!("use {}{support};", "super::".repeat(depth)));
        }
        if !texts.is_empty() {
            let last = self.text[..end].trim_end().len();
            let closing = indent.strip_suffix("    ").unwrap_or_default();
            edits.push((last..end, format!("\n\n{}\n{closing}", indented(&texts.join("\n\n"), indent))));
        }
    }
}

/// Whether `name` is called, or is used as a value and never bound as a variable.
fn calls(tokens: &[TokenTree], name: &str) -> bool {
    let is_member = |before: &[TokenTree]| is_punct(&before[1], '.') || before.iter().all(|it| is_punct(it, ':'));
    let uses = || tokens.windows(4).filter(|it| is_word(&it[2], name) && !is_member(&it[..2])).map(|it| &it[1..]);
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
