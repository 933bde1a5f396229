//! The fixed arrays that hold the cells of each type, and their marks.

use super::*;
use syn::{Item, Stmt};

/// The longest array still fits a 32-bit target.
const GENERIC_LENGTHS: std::ops::RangeInclusive<u32> = 6..=26;

impl<'a> Site<'a> {
    /// The limit in bytes, as a constant expression.
    pub fn memory(self) -> TokenStream {
        if let Some(bytes) = &self.written.options.memory {
            return code!((#bytes) as __dp::usize);
        }
        let name = self.written.header.signature.ident.to_string();
        let site = Self { exit: Exit::Panic("a `state`"), ..self };
        let rooms = self.lookup_tables().map(|id| {
            let Table { cell, dimensions, .. } = &self.written[id];
            let ranges = (0..dimensions.len()).map(|position| site.range(id, position, &[]));
            code!({
                let __dp_call = __dp_const::Call::new(#name, 0);
                __dp_const::room::<#cell>(&[#(#ranges),*])
            })
        });
        code!(__dp_const::DEFAULT_MEMORY #(+ #rooms)*)
    }

    /// In a function that asks for an array, the whole tables whose ranges are constants. They bring their own room.
    fn lookup_tables(self) -> impl Iterator<Item = TableId> {
        let has_array = self.written.asks_for_array();
        let declares = |part: &Part, name: &Ident| matches!(part, Part::Prelude(it) if matches!(&**it, Stmt::Item(Item::Const(it)) if it.ident == *name));
        let is_constant = move |node: &Node| match &node.kind {
            Kind::Variable(_, name) => self.written.body.iter().any(|part| declares(part, name)),
            _ => node.table().is_none() && (node.form() != Some(&Form::Path) || node.is_pattern()),
        };
        let is_lookup =
            move |&id: &TableId| has_array && self.window(id).is_none() && self.ends_of(id).all(is_constant);
        self.written.table_ids().filter(is_lookup)
    }

    /// Every node in the ranges of a table.
    fn ends_of(self, id: TableId) -> impl Iterator<Item = &'a Node> {
        let ranges = self.written[id].dimensions.iter().filter_map(Dimension::range);
        ranges.flat_map(|range| [&range.first, &range.end]).flat_map(Node::descendants)
    }

    pub fn arrays(self) -> TokenStream {
        let owners = self.written.table_ids().filter(|&id| shared(self.written, "cells", id) == local("cells", id));
        let declared = owners.map(|table| {
            let [cells, marks, taken] = ["cells", "marks", "taken"].map(|role| local(role, table));
            let (cell, memory) = (&self.written[table].cell, self.memory());
            let (span, capacity) = (cell.span(), code!(__dp_const::capacity::<#cell>(#memory)));
            let arrays = |len| code!(span => (&mut [__dp_const::zero::<#cell>(); #len], &mut [__dp_const::SOUND; #len]));
            // A length cannot be computed from generics, but they can choose among lengths. Only that one takes room.
            let arrays = match self.may_be_generic() {
                true => {
                    let lengths: Vec<_> = GENERIC_LENGTHS.map(|power| 1_usize << power).collect();
                    let each = lengths.iter().map(|len| arrays(code!(#len)));
                    let too_large = Self { exit: Exit::Panic("the `memory`"), ..self }.fail(&code!(__dp::Stop::TooLarge), span);
                    code!(: (&mut [#cell], &mut [__dp_const::u8]) = #(if const { #capacity <= #lengths } { #each } else)* { #too_large })
                }
                false => [code!(=), arrays(capacity)].into_iter().collect(),
            };
            code!(#[allow(clippy::large_stack_arrays)] let (#cells, #marks) #arrays; let mut #taken = 0;)
        });
        declared.collect()
    }

    /// Whether the limit may use the function's generics, or those of an `impl` around it, which a macro cannot see.
    fn may_be_generic(self) -> bool {
        let generics = &self.written.header.signature.generics;
        let names = || generics.type_params().map(|it| &it.ident).chain(generics.const_params().map(|it| &it.ident));
        let Some(bytes) = &self.written.options.memory else {
            let mut parts = self.lookup_tables().flat_map(|id| self.ends_of(id));
            return parts.any(|part| part.form() == Some(&Form::Path));
        };
        let text = bytes.to_token_stream().to_string();
        text.split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| names().any(|name| name == word) || matches!(word.as_bytes(), [b'A'..=b'Z']))
    }
}
