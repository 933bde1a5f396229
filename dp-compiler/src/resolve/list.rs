//! Listed dimensions become ranges of positions: see [`List`].

use super::scope::Meaning;
use super::system::class_of;
use super::{Resolver, Site};
use crate::ir::*;
use crate::parse::ast;
use quote::ToTokens;
use syn::{Expr, Ident, parse_quote};

/// Drops the lookups that the spelling settles.
pub fn settle(function: &mut Function) {
    if List::all(&function.tables).next().is_some() {
        let known = function.clone();
        function.nodes_mut().for_each(|node| node.rewrite(&mut |part| known.drop_lookup(part)));
    }
}

impl Resolver<'_> {
    /// The list of the dimension whose index is bound next.
    pub(super) fn list(&mut self, table: TableId, syntax: &ast::Dimension) -> Option<List> {
        let items: Vec<Node> = syntax.items.as_ref()?.iter().map(|item| self.expression(item)).collect();
        let earlier = &self.tables[table.0].dimensions;
        if let Some(item) = items.iter().find(|item| earlier.iter().any(|index| item.mentions(index.binding))) {
            let fix = "list every value that any row needs, or use a range";
            self.diagnostics.report(item.location, "a listed value cannot depend on another index", fix);
        }
        let are_numerals = items.iter().all(|item| matches!(item.kind, Kind::Integer { value: 0.., .. }));
        let unwritten = if are_numerals { parse_quote!(usize) } else { parse_quote!(_) };
        let item_type = syntax.annotation.clone().unwrap_or(unwritten);
        let spelling = item_type.to_token_stream().to_string();
        let is_alike = |other: &&List| {
            other.item_type.to_token_stream().to_string() == spelling
                && other.items.len() == items.len()
                && other.items.iter().zip(&items).all(|(item, other)| item.is_same_item(other, &self.bindings))
        };
        let id = List::all(&self.tables).find(is_alike).map_or(BindingId(self.bindings.len()), |first| first.id);
        let holds_integers = matches!(class_of(&item_type), CellClass::Integer { .. }) && spelling != "u128";
        Some(List { id, item_type, items, holds_integers })
    }

    fn list_of(&self, index: BindingId) -> Option<&List> {
        let Role::Index { table, dimension } = self.bindings[index.0].role else { return None };
        self.tables[table.0].dimensions.get(dimension)?.list.as_ref()
    }

    /// Whether the name is a listed variant or constant, and so binds nothing in a pattern.
    pub(super) fn is_listed_constant(&self, name: &Ident) -> bool {
        List::all(&self.tables).any(|list| list.position_of_pattern(name).is_some())
    }

    /// What the name of a variable stands for.
    pub(super) fn value_of(&self, variable: Node) -> Node {
        match variable.variable().and_then(|index| self.list_of(index)) {
            Some(list) => list.item(variable),
            None => variable,
        }
    }

    /// A subscript of a read or a head.
    pub(super) fn subscript(&mut self, table: TableId, dimension: usize, syntax: &Expr) -> Node {
        let value = self.expression(syntax);
        match self.tables[table.0].dimensions.get(dimension).and_then(|dimension| dimension.list.as_ref()) {
            Some(list) => list.position(value),
            None => value,
        }
    }

    /// Plain Rust. A macro or a struct may use a listed index by its name alone, so there a variable holds its value.
    pub(super) fn host_with_values(&mut self, syntax: &Expr) -> Node {
        if self.site == Site::Answer || !matches!(syntax, Expr::Macro(_) | Expr::Struct(_)) {
            return self.host(syntax);
        }
        let text = syntax.to_token_stream().to_string();
        let words: std::collections::BTreeSet<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let index = |word| match self.meaning(word)? {
            Meaning::Variable(index) => self.list_of(index).map(|_| self.bindings[index.0].name.clone()),
            Meaning::Table(_) => None,
        };
        let names: Vec<Ident> = words.into_iter().filter_map(index).collect();
        self.scoped(|resolver| {
            let statements =
                names.iter().flat_map(|name| [parse_quote!(let #name = #name;), parse_quote!(let _ = #name;)]);
            let statements = statements.map(|statement| resolver.statement(&statement)).collect();
            resolver.host(syntax).after(statements)
        })
    }
}
