//! The variables that generated code keeps for each table, and the types that they take.

use super::Emitter;
use crate::ir::{Dimension, Extent, TableId};
use crate::plan::Group;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::ToTokens;

/// A variable of generated code.
pub fn numbered(role: &str, number: usize) -> Ident {
    Ident::new(&format!("__dp_{role}_{number}"), Span::mixed_site())
}

/// The first `count` variables of a role.
pub fn all(role: &str, count: usize) -> Vec<Ident> {
    (0..count).map(|number| numbered(role, number)).collect()
}

/// The variable that plays `role` for a table.
pub fn of_table(role: &str, table: TableId) -> Ident {
    numbered(role, table.0)
}

/// The same variable, for an error that should point at `span`.
pub fn located(mut name: Ident, span: Span) -> Ident {
    name.set_span(name.span().located_at(span));
    name
}

/// The fields that lead to an entry of the list `(first, (second, ()))`.
pub fn list_entry(position: usize) -> TokenStream {
    let fields = (0..=position).map(|step| Literal::usize_unsuffixed(usize::from(step < position)));
    code!(#(. #fields)*)
}

/// The store of a table of the group that is being filled.
pub fn store_in(group: &Group, table: TableId) -> TokenStream {
    let entry = list_entry(group.position(table).unwrap_or_default());
    code!(__dp_stores #entry)
}

/// The list `(first, (second, ()))`, which unlike a tuple can have a trait at any length.
pub fn list(entries: impl DoubleEndedIterator<Item = TokenStream>) -> TokenStream {
    entries.rfold(code!(()), |rest, entry| code!((#entry, #rest)))
}

/// How messages and traces name the indices of a dimension.
pub fn index_names(dimension: &Dimension) -> TokenStream {
    let names = dimension.names();
    code!(&[#(#names),*])
}

impl Emitter<'_> {
    /// Whether a table's cells turn out to be primitive numbers, or `integers`.
    pub fn has_numbers(self, table: TableId, integers: bool) -> TokenStream {
        let (cell, test) = (&self.function[table].cell, if integers { code!(is_integer) } else { code!(is_number) });
        code!(__dp::Probe::<#cell>::NEW.#test())
    }

    /// The table's arithmetic if they do, and otherwise one that lets code which never runs compile.
    pub fn numbers(self, table: TableId, integers: bool) -> TokenStream {
        let (cell, kind) = (&self.function[table].cell, if integers { code!(integers) } else { code!(numbers) });
        let arithmetic = of_table("arithmetic", table);
        code!(__dp::Probe::<#cell>::NEW.#kind(#arithmetic))
    }

    /// The indices of a cell in range, as a tuple type.
    pub fn key_type(self, table: TableId) -> TokenStream {
        let types = self.function[table].dimensions.iter().map(|dimension| &dimension.index_type);
        code!((#(#types,)*))
    }

    /// How messages name a cell of a dense table.
    pub fn label(self, table: TableId) -> TokenStream {
        let table = &self.function[table];
        let declared = if table.is_single { Vec::new() } else { table.declared() };
        let (name, names) = (table.name.to_string(), declared.iter().map(|&at| index_names(&table.dimensions[at])));
        code!(&__dp::Label { name: #name, subscripts: &[#((#declared, #names)),*] })
    }

    /// The subscripts of a read, which may be out of range: whole numbers, and for a hashed key whether it fits.
    pub fn subscripts_type(self, table: TableId) -> TokenStream {
        let dimensions = &self.function[table].dimensions;
        if !self.function[table].is_hashed() {
            let count = dimensions.len();
            return code!([__dp::i128; #count]);
        }
        let types = dimensions.iter().map(|dimension| match (&dimension.extent, &dimension.index_type) {
            (Extent::Hashed, key) => code!(__dp::Option<#key>),
            _ => code!(__dp::i128),
        });
        code!((#(#types,)*))
    }

    /// A value or a pattern of [`Self::subscripts_type`].
    pub fn subscripts(self, table: TableId, each: impl Iterator<Item = impl ToTokens>) -> TokenStream {
        if self.function[table].is_hashed() { code!((#(#each,)*)) } else { code!([#(#each),*]) }
    }
}
