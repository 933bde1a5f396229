//! One function of a file, with the items that it needs and no others.

use super::Message;
use super::source::{comments_above, extent, parse_file};
use super::syntax::{flattened, words};
use proc_macro2::TokenTree;
use quote::ToTokens;
use std::collections::HashSet;
use syn::{Item, UseTree};

pub fn of(text: &str, function: &str) -> Result<String, Vec<Message>> {
    let items = parse_file(text)?.items;
    let mut kept: Vec<bool> = items.iter().map(|item| functions_in(item).contains(function)).collect();
    loop {
        let bodies = items.iter().zip(&kept).filter(|(item, kept)| **kept && !matches!(item, Item::Use(_)));
        let used: HashSet<String> = bodies.flat_map(|(item, _)| words(item.to_token_stream())).collect();
        let Some(next) = (0..items.len()).find(|&at| !kept[at] && is_needed(&items[at], &used)) else { break };
        kept[next] = true;
    }
    let mut excerpt = String::new();
    let mut after_import = false;
    for (item, _) in items.iter().zip(kept).filter(|(_, kept)| *kept) {
        let is_import = matches!(item, Item::Use(_));
        if !(excerpt.is_empty() || after_import && is_import) {
            excerpt.push('\n');
        }
        let range = extent(item);
        excerpt
            .extend(comments_above(text, range.start).into_iter().chain([&text[range]]).flat_map(|part| [part, "\n"]));
        after_import = is_import;
    }
    Ok(excerpt)
}

/// The name after each `fn`, in a macro's tokens too.
fn functions_in(item: &Item) -> HashSet<String> {
    let named = |pair: &[TokenTree]| match pair {
        [TokenTree::Ident(keyword), TokenTree::Ident(name)] if keyword == "fn" => Some(name.to_string()),
        _ => None,
    };
    flattened(item.to_token_stream()).windows(2).filter_map(named).collect()
}

fn is_needed(item: &Item, used: &HashSet<String>) -> bool {
    let name = match item {
        Item::Use(import) => return imports_any(&import.tree, used),
        Item::Impl(block) => return !words(block.self_ty.to_token_stream()).is_disjoint(used),
        Item::Macro(syn::ItemMacro { ident: Some(name), .. }) => name,
        Item::Macro(_) => return !functions_in(item).is_disjoint(used),
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Mod(item) => &item.ident,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return false,
    };
    used.contains(&name.to_string())
}

fn imports_any(tree: &UseTree, used: &HashSet<String>) -> bool {
    match tree {
        UseTree::Path(path) => imports_any(&path.tree, used),
        UseTree::Name(name) => name.ident == "self" || used.contains(&name.ident.to_string()),
        UseTree::Rename(renamed) => renamed.rename == "_" || used.contains(&renamed.rename.to_string()),
        UseTree::Glob(_) => true,
        UseTree::Group(group) => group.items.iter().any(|tree| imports_any(tree, used)),
    }
}
