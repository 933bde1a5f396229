//! One function of a file, with the items that it needs and no others.

use super::Message;
use super::source::{comments_above, extent, parse_expanded};
use super::syntax::{name_of, words};
use crate::parse::{flattened, names_after};
use quote::ToTokens;
use std::collections::HashSet;
use syn::{Item, ItemMacro, ItemMod, ItemTrait, UseTree};

pub fn of(text: &str, function: &str) -> Result<String, Vec<Message>> {
    let items = parse_expanded(text)?.items;
    let mut kept: Vec<bool> = items.iter().map(|item| functions_in(item).contains(function)).collect();
    loop {
        let bodies = items.iter().zip(&kept).filter(|(item, kept)| **kept && !matches!(item, Item::Use(_)));
        let used: HashSet<String> = bodies.flat_map(|(item, _)| words(item)).collect();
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
    names_after("fn", &flattened(item.to_token_stream())).collect()
}

fn is_needed(item: &Item, used: &HashSet<String>) -> bool {
    match item {
        Item::Use(import) => imports_any(&import.tree, used),
        Item::Impl(block) => !words(&block.self_ty).is_disjoint(used),
        Item::Macro(ItemMacro { ident: Some(ident), .. })
        | Item::Mod(ItemMod { ident, .. })
        | Item::Trait(ItemTrait { ident, .. }) => used.contains(&ident.to_string()),
        Item::Macro(_) => !functions_in(item).is_disjoint(used),
        _ => name_of(item).is_some_and(|name| used.contains(&name.to_string())),
    }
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
