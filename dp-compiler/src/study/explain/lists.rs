//! Hashed keys that could be listed dimensions.

use crate::diagnostics::tidy;
use crate::ir::*;
use crate::parse::type_word;

/// For each key of a table that seems to have few values, how to list them. `file` is the text around the function.
pub fn suggestions(file: &str, function: &Function, id: TableId) -> Vec<String> {
    let keys = function[id].dimensions.iter().enumerate().filter(|(_, key)| matches!(key.extent, Extent::Hashed));
    let suggestion = |(position, Dimension { name, index_type, .. }): (usize, &Dimension)| {
        let values = variants(file, index_type).or_else(|| constants(function, id, position))?.join(", ");
        let listed = format!("[{name}: {} in [{values}]]", tidy(index_type));
        Some(format!("`{name}` is hashed, but has few values: as the listed dimension `{listed}` it is stored densely"))
    };
    keys.filter_map(suggestion).collect()
}

/// The variants of an enum of the file, if none has fields.
fn variants(file: &str, key: &syn::Type) -> Option<Vec<String>> {
    let name = type_word(key)?;
    let declared = syn::parse_file(file).ok()?.items.into_iter().find_map(|item| match item {
        syn::Item::Enum(declared) if declared.ident == name => Some(declared),
        _ => None,
    })?;
    declared.variants.iter().map(|it| it.fields.is_empty().then(|| format!("{name}::{}", it.ident))).collect()
}

/// The constants that heads and reads give a key, if the only other subscript is the key itself.
fn constants(function: &Function, id: TableId, position: usize) -> Option<Vec<String>> {
    let heads = function[id].clauses.iter().filter_map(|clause| clause.head[position].as_ref());
    let reads = function.nodes().flat_map(Node::descendants).filter(|node| node.table() == Some(id));
    let own = Some(function[id].dimensions[position].binding);
    let mut values = Vec::new();
    for subscript in heads.chain(reads.filter_map(|read| read.children().get(position).copied())) {
        if subscript.variable() != own {
            let value = subscript.is_pattern().then(|| tidy(subscript))?;
            values.extend((!values.contains(&value)).then_some(value));
        }
    }
    (values.len() > 1).then_some(values)
}
