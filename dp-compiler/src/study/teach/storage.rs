//! Where a table's cells are kept: nested vectors, a ring of them, or a cache.

use super::Teacher;
use super::stage::Keeping;
use crate::ir::*;
use crate::plan::Window;
use crate::study::helpers::Helper;
use crate::study::syntax::{number, parameter, sealed, tuple, unsealed, words};
use crate::study::types::{Int, Ty};
use proc_macro2::TokenStream;
use quote::quote;

/// A value for the cells that are not filled yet.
fn blank(ty: &Ty) -> Option<TokenStream> {
    Some(match ty {
        Ty::Int(_) => quote!(0),
        Ty::Float(_) => quote!(0.0),
        Ty::Bool => quote!(false),
        Ty::Optional(_) => quote!(None),
        Ty::Tuple(parts) => {
            let parts = parts.iter().map(blank).collect::<Option<Vec<_>>>()?;
            quote!((#(#parts,)*))
        }
        _ => return None,
    })
}

impl Teacher<'_> {
    pub(super) fn is_cached(&self, id: TableId) -> bool {
        matches!(self.keeping[id.0], Keeping::Cache)
    }

    /// How many planes a table keeps, if it rolls across the dimension at `position`.
    pub(super) fn planes(&self, id: TableId, position: usize) -> Option<TokenStream> {
        self.window(id).filter(|window| window.dimension == position).map(|window| number(window.planes as i128))
    }

    pub(super) fn window(&self, id: TableId) -> Option<Window> {
        if let Keeping::Array { window, .. } = self.keeping[id.0] { window } else { None }
    }

    /// The value of a cell before it is filled. Without one, the array holds `Option`s.
    fn unfilled(&self, id: TableId) -> Option<TokenStream> {
        let value = match &self.function[id].cell {
            syn::Type::Array(syn::TypeArray { elem, len, .. }) => {
                blank(&self.types.file.read(elem)).filter(|_| self.is_copy(id)).map(|item| quote!([#item; #len]))
            }
            _ => blank(&self.types.cell(id)),
        };
        value.filter(|_| !matches!(self.keeping[id.0], Keeping::Array { checked: true, .. }))
    }

    fn is_copy(&self, id: TableId) -> bool {
        match &self.function[id].cell {
            syn::Type::Array(array) => self.types.file.read(&array.elem).is_copy(),
            cell => matches!(cell, syn::Type::Reference(_)) || self.types.cell(id).is_copy(),
        }
    }

    fn key_type(&self, id: TableId) -> TokenStream {
        tuple(self.function[id].dimensions.iter().map(|dimension| &dimension.index_type))
    }

    pub(super) fn key_pattern(&self, id: TableId) -> TokenStream {
        tuple(self.function[id].dimensions.iter().map(|dimension| &dimension.name))
    }

    /// The parameter of a closure over a table's cells, and the statement that its body needs first.
    pub(super) fn key_parameter(&self, id: TableId) -> (TokenStream, Option<TokenStream>) {
        parameter(&self.key_pattern(id), &self.key_type(id), &quote!(_))
    }

    /// The type of what an array holds at each value of its first index.
    pub(super) fn row_type(&self, id: TableId) -> TokenStream {
        let cell = &self.function[id].cell;
        let cell = if self.unfilled(id).is_some() { quote!(#cell) } else { quote!(Option<#cell>) };
        self.function[id].dimensions[1..].iter().fold(cell, |inner, _| quote!(Vec<#inner>))
    }

    pub(super) fn allocate(&self, id: TableId) -> TokenStream {
        let (name, cell) = (&self.function[id].name, &self.function[id].cell);
        if self.is_cached(id) {
            let (memo, key) = (self.helpers.name(Helper::Memo), self.key_type(id));
            return quote!(let #name: #memo<#key, #cell> = #memo::new(););
        }
        let (row, cells) = (self.row_type(id), self.cells_from(id, 0));
        quote!(let mut #name: Vec<#row> = #cells;)
    }

    /// Whether the sizes of the later dimensions depend on this one's index.
    pub(super) fn shapes_rows(&self, id: TableId, position: usize) -> bool {
        let dimensions = &self.function[id].dimensions;
        let mut jagged = dimensions[position + 1..].iter().filter_map(Dimension::range).filter(|range| range.jagged);
        jagged.any(|range| words(&self.length(range)).contains(&dimensions[position].name.to_string()))
    }

    fn length(&self, range: &Range) -> TokenStream {
        self.run(range).end.minus(self.origin(range)).floored(Int::USIZE)
    }

    /// The unfilled cells of the dimensions from `position` on.
    pub(super) fn cells_from(&self, id: TableId, position: usize) -> TokenStream {
        let Some(dimension) = self.function[id].dimensions.get(position) else {
            return self.unfilled(id).unwrap_or_else(|| quote!(None));
        };
        let (inner, length) = match (self.planes(id, position), dimension.range(), self.shapes_rows(id, position)) {
            (Some(planes), _, true) => (quote!(Vec::new()), planes),
            (Some(planes), ..) => (self.cells_from(id, position + 1), planes),
            (_, _, true) => return self.uneven_rows(id, position),
            (_, Some(range), _) => (self.cells_from(id, position + 1), self.length(range)),
            (_, None, _) => (self.cells_from(id, position + 1), quote!(2)),
        };
        let length = unsealed(length);
        quote!(vec![#inner; #length])
    }

    fn uneven_rows(&self, id: TableId, position: usize) -> TokenStream {
        let dimension = &self.function[id].dimensions[position];
        let (index, row, values) = (&dimension.name, self.cells_from(id, position + 1), self.values_of(dimension));
        let Some(range) = dimension.range() else { return unsealed(quote!(#values.map(|#index| #row).to_vec())) };
        let (run, origin) = (self.run(range), self.origin(range));
        let rows = quote!(#values.map(|#index| #row));
        unsealed(match run.first.minus(origin) {
            unused if unused.as_constant() == Some(0) => quote!(#rows.collect::<Vec<_>>()),
            unused => {
                let unused = unused.to(Int::USIZE);
                quote!((0..#unused).map(|_| Vec::new()).chain(#rows).collect::<Vec<_>>())
            }
        })
    }

    /// The place in an array that the first `subscripts` lead to.
    pub(super) fn place(&self, id: TableId, subscripts: &[Node]) -> TokenStream {
        let table = &self.function[id];
        let offsets = table.dimensions.iter().zip(subscripts).enumerate().map(|(position, (dimension, subscript))| {
            let offset = match (dimension.range(), &subscript.kind) {
                (Some(range), _) => {
                    let origin = self.at(id, &subscripts[..position], || self.origin(range));
                    self.exact(subscript).minus(origin).to(Int::USIZE)
                }
                (None, &Kind::Bool(value)) => number(value.into()),
                (None, _) => super::exact::cast(self.value(subscript), None, Int::USIZE),
            };
            let ring = self.planes(id, position).into_iter();
            quote!(#offset #(% #ring)*)
        });
        let name = &table.name;
        quote!(#name #([#offsets])*)
    }

    /// Runs `work` with the table's first indices standing for `subscripts`.
    pub(super) fn at<R>(&self, id: TableId, subscripts: &[Node], work: impl FnOnce() -> R) -> R {
        let dimensions = &self.function[id].dimensions;
        let used = |dimension: &Dimension| {
            dimensions.iter().filter_map(Dimension::range).any(|range| range.first.mentions(dimension.binding))
        };
        let pairs = || dimensions.iter().zip(subscripts).filter(|(dimension, _)| used(dimension));
        let values: Vec<_> =
            pairs().map(|(index, subscript)| (index.binding, self.index_value(index, subscript))).collect();
        let types: Vec<_> = pairs().map(|(index, _)| (&index.name, self.types.index(index))).collect();
        super::scoped(&self.substitutes, || {
            self.substitutes.borrow_mut().extend(values);
            self.types.retyped(&types, work)
        })
    }

    pub(super) fn substitute(&self, binding: BindingId) -> Option<TokenStream> {
        self.substitutes.borrow().iter().rfind(|(index, _)| *index == binding).map(|(_, value)| value.clone())
    }

    /// A subscript in its index's own type.
    pub(super) fn index_value(&self, dimension: &Dimension, subscript: &Node) -> TokenStream {
        match (self.types.index(dimension), self.value_unless_whole(dimension, subscript)) {
            (Ty::Reference(_), Some(value)) => value,
            (ty, Some(value)) if subscript.is_place() && !ty.is_copy() => quote!(#value.clone()),
            (_, Some(value)) => value,
            (_, None) => self.exact(subscript).to(self.index_int(dimension)),
        }
    }

    /// The subscript as it is, if its dimension is not one of integers.
    pub(super) fn value_unless_whole(&self, dimension: &Dimension, subscript: &Node) -> Option<TokenStream> {
        let is_whole = dimension.range().is_some() || matches!(self.types.index(dimension), Ty::Int(_));
        (!is_whole).then(|| self.value(subscript))
    }

    pub(super) fn key(&self, id: TableId, subscripts: &[Node]) -> TokenStream {
        let dimensions = self.function[id].dimensions.iter();
        tuple(dimensions.zip(subscripts).map(|(dimension, subscript)| self.index_value(dimension, subscript)))
    }

    pub(super) fn own_subscripts(&self, id: TableId) -> Vec<Node> {
        self.function[id].dimensions.iter().map(|dimension| self.own_index(dimension)).collect()
    }

    /// The value of a cell that is in range.
    pub(super) fn load(&self, id: TableId, subscripts: &[Node]) -> TokenStream {
        if self.is_cached(id) {
            let (name, key) = (&self.function[id].name, self.key(id, subscripts));
            return quote!(#name.get(#key));
        }
        let cloned = (!self.is_copy(id)).then(|| quote!(.clone()));
        let filled = self.unfilled(id).is_none().then(|| quote!(.expect("read before it is filled")));
        let place = self.place(id, subscripts);
        sealed(quote!(#place #cloned #filled))
    }

    /// Stores the cell at the table's own indices.
    pub(super) fn store(&self, id: TableId, value: TokenStream) -> TokenStream {
        let place = self.place(id, &self.own_subscripts(id));
        let value = if self.unfilled(id).is_some() { value } else { quote!(Some(#value)) };
        quote!(#place = #value;)
    }
}
