//! Points a file's uses of dp-runtime at what is printed in its place.

use super::source::extent;
use super::standalone::{Edit, RUNTIME, edited, indentation};
use super::syntax::{Remarks, word};
use super::types::FileTypes;
use crate::parse::{flattened, is_punct, is_word};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::ops::Range;
use syn::visit_mut::VisitMut;
use syn::{ItemUse, UseTree};

/// The entries of the library that stand in for the runtime's items, each with the names of those.
pub const SUPPORTED: [(&str, &[&str]); 4] = [
    ("Error", &["Error", "ErrorKind", "try_shape"]),
    ("Number", &["Number", "Signed"]),
    ("Solution", &["Solution"]),
    ("Table", &["Table"]),
];

/// What only the runtime has.
const TRACING: [&str; 2] = ["record", "Trace"];

pub fn redirected(text: &str, file: &mut syn::File, declared: &FileTypes, support: &Ident) -> String {
    let (tokens, mut found) = (flattened(file.to_token_stream()), Uses::default());
    found.visit_file_mut(file);
    let is_own = |root: &Ident| {
        let is_module = |pair: &[TokenTree]| is_word(&pair[0], "mod") && is_word(&pair[1], &root.to_string());
        ["std", "core", "alloc", "crate", "self", "super", RUNTIME].iter().any(|known| root == known)
            || root.to_string().starts_with(char::is_uppercase)
            || tokens.windows(2).any(is_module)
    };
    let is_foreign = |item: &ItemUse| matches!(&item.tree, UseTree::Path(root) if !is_own(&root.ident));
    // Another crate may expect the runtime's own errors.
    let shares_errors = found.0.iter().any(is_foreign);
    let is_bare = |name: &&str| {
        let is_use =
            |around: &[TokenTree]| is_word(&around[2], name) && !around[..2].iter().all(|it| is_punct(it, ':'));
        !declared.declares(name) && tokens.windows(3).any(is_use)
    };
    let imports =
        Imports { text, support, shares_errors, globbed: ["Table", "try_shape"].into_iter().filter(is_bare).collect() };
    let mut edits: Vec<Edit> = found.0.iter().filter_map(|item| imports.import(item)).collect();
    let is_imported = |at: usize| found.0.iter().any(|item| extent(item).contains(&at));
    let roots = tokens.iter().filter(|token| is_word(token, RUNTIME)).map(|root| root.span().byte_range().start);
    edits.extend(roots.filter(|&at| !is_imported(at)).filter_map(|at| imports.path(at)));
    edited(text, edits)
}

#[derive(Default)]
struct Uses(Vec<ItemUse>);

impl VisitMut for Uses {
    fn visit_item_use_mut(&mut self, item: &mut ItemUse) {
        self.0.push(item.clone());
    }
}

struct Imports<'a> {
    text: &'a str,
    support: &'a Ident,
    shares_errors: bool,
    /// The names that the file takes from the prelude's `*`, but for its plain functions.
    globbed: Vec<&'static str>,
}

impl Imports<'_> {
    /// The module that now has one of the runtime's items. A function of the prelude is printed beside its users instead.
    fn home(&self, name: &str) -> Option<TokenStream> {
        let runtime = word(RUNTIME);
        match SUPPORTED.iter().find(|(_, names)| names.contains(&name)) {
            Some(("Error", _)) if self.shares_errors && name == "try_shape" => Some(quote!(#runtime::prelude)),
            Some(("Error", _)) if self.shares_errors => Some(quote!(#runtime)),
            Some(_) => Some(self.support.to_token_stream()),
            None => TRACING.contains(&name).then(|| quote!(#runtime)),
        }
    }

    /// Each name that a tree imports, with the tokens that do.
    fn leaves(&self, tree: &UseTree) -> Vec<(String, TokenStream)> {
        match tree {
            UseTree::Path(path) if path.ident == RUNTIME || path.ident == "prelude" => self.leaves(&path.tree),
            UseTree::Path(syn::UsePath { ident, .. })
            | UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { ident, .. }) => {
                vec![(ident.to_string(), tree.to_token_stream())]
            }
            UseTree::Glob(_) => {
                self.globbed.iter().map(|&name| (name.into(), word(name).into_token_stream())).collect()
            }
            UseTree::Group(group) => group.items.iter().flat_map(|tree| self.leaves(tree)).collect(),
        }
    }

    fn import(&self, item @ ItemUse { attrs, vis, tree, .. }: &ItemUse) -> Option<Edit> {
        matches!(tree, UseTree::Path(root) if root.ident == RUNTIME).then_some(())?;
        let import = |(name, leaf): (String, TokenStream)| {
            self.home(&name).map(|home| quote!(#(#attrs)* #vis use #home::#leaf;))
        };
        let printed = Remarks::default().print(self.leaves(tree).into_iter().filter_map(import).collect()).ok()?;
        let (range, indent) = (extent(item), indentation(self.text, extent(item).start));
        Some(match printed.trim_end() {
            "" => (self.whole_lines(range), String::new()),
            lines => (range, lines.replace('\n', &format!("\n{indent}"))),
        })
    }

    /// For a path that starts at `start` with the runtime's name.
    fn path(&self, start: usize) -> Option<Edit> {
        let rest = self.text[start..].strip_prefix(RUNTIME)?.strip_prefix("::")?;
        let rest = rest.strip_prefix("prelude::").unwrap_or(rest);
        let home = self.home(rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()?);
        let start = self.text[..start].strip_suffix("::").map_or(start, str::len);
        Some((
            start..self.text.len() - rest.len(),
            home.map(|home| format!("{home}::").replace(' ', "")).unwrap_or_default(),
        ))
    }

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
