//! What the answer asks of all a table's cells: the best of them, or a copy.

use super::exact::cast;
use super::*;
use crate::study::helpers::Helper;

impl Teacher<'_> {
    /// The statements that a query needs, and its value after them.
    pub(super) fn query(&self, id: TableId, query: Query, arguments: &[Node]) -> (TokenStream, TokenStream) {
        match query {
            Query::Value(side) | Query::Index(side) => self.extreme_cell(id, side, matches!(query, Query::Index(_))),
            Query::Table => self.copied(id, self.own_cell(id), self.function[id].has_infinities),
            Query::Array => self.as_array(id),
            Query::Choices => self.copied(id, self.first_label(id), false),
            Query::Way(way) => self.way(id, way, arguments),
        }
    }

    /// Loops over all cells, in the order of their indices.
    pub(super) fn each_cell(&self, id: TableId, step: TokenStream) -> TokenStream {
        self.function[id].dimensions.iter().rfold(step, |body, dimension| {
            let (index, values) = (&dimension.name, self.values_of(dimension));
            quote!(for #index in #values { #body })
        })
    }

    /// `t.max()` and its like.
    fn extreme_cell(&self, id: TableId, side: Extreme, wants_index: bool) -> (TokenStream, TokenStream) {
        let (best, ty) = (self.local("winner"), self.types.cell(id));
        let cell = self.own_cell(id);
        let (step, result) = if wants_index || ty.int().is_none() || self.is_const {
            let (keep, index) = (self.helpers.name(Helper::Sided("Keep", side)), self.own_key(id));
            let (part, pattern) =
                if wants_index { (quote!(index), quote!((index, _))) } else { (quote!(value), quote!((_, value))) };
            let unwrapped = quote!(if let Some(#pattern) = #best { Some(#part) } else { None });
            (
                quote!(#keep(&mut #best, #index, #cell);),
                if self.is_const { unwrapped } else { quote!(#best.map(|#pattern| #part)) },
            )
        } else {
            let (better, value) = (self.extreme_function(side, &ty), self.local("cell"));
            (quote!(let #value = #cell; #best = Some(#better(#best.unwrap_or(#value), #value));), quote!(#best))
        };
        let loops = self.each_cell(id, step);
        (quote!(let mut #best = None; #loops), result)
    }

    /// `t.array()`, whose lengths come from its context.
    fn as_array(&self, id: TableId) -> (TokenStream, TokenStream) {
        let (cells, Table { dimensions, .. }) = (self.local("cells"), &self.function[id]);
        let cell = self.own_cell(id);
        if let Some(blank) = super::storage::blank(&self.types.cell(id)).filter(|_| self.is_copy(id)) {
            let filled = self.helpers.name(Helper::Plain("filled"));
            let array = dimensions.iter().fold(blank, |row, _| quote!(#filled(#row)));
            let offset = |index @ Dimension { name, .. }: &Dimension| match index.range() {
                Some(range) => self.exact(&self.own_index(index)).minus(self.exact(&range.first)).to(Int::USIZE),
                None => quote!(#name as usize),
            };
            let offsets = dimensions.iter().map(offset);
            let loops = self.each_cell(id, quote!(#cells #([#offsets])* = #cell;));
            return (quote!(let mut #cells = #array; #loops), quote!(#cells));
        }
        let loops = self.each_cell(id, quote!(#cells.push(#cell);));
        let next = quote!(#cells.next().expect("the array has the table's shape"));
        let array = self.function[id].dimensions.iter().fold(next, |each, _| quote!(std::array::from_fn(|_| #each)));
        (quote!(let mut #cells = Vec::new(); #loops let mut #cells = #cells.into_iter();), array)
    }

    /// A `Table` with a `value` for each cell.
    fn copied(&self, id: TableId, value: TokenStream, has_infinities: bool) -> (TokenStream, TokenStream) {
        let (cells, support, ty) = (self.local("cells"), self.helpers.support(), self.types.cell(id));
        let coordinate =
            |index @ Dimension { name, .. }: &Dimension| cast(quote!(#name), self.types.index(index).int(), Int::I64);
        let index: Vec<_> = self.function[id].dimensions.iter().map(coordinate).collect();
        let loops = self.each_cell(id, quote!(#cells.push(([#(#index),*], #value));));
        let words = [(false, "INF"), (true, "-INF")].into_iter().filter(|&(negative, _)| !negative || !ty.is_natural());
        let (values, words): (Vec<_>, Vec<_>) =
            words.map(|(negative, word)| (self.infinity(negative, Some(&ty)), word)).unzip();
        let is_whole = ty
            .spelling()
            .filter(|_| ty.int().is_none())
            .map(|number| quote!(!#number::IS_FLOAT && cell.is_unbounded() &&));
        let infinity = match has_infinities && matches!(ty, Ty::Int(_) | Ty::Number(_)) {
            true => quote!(|&cell| #(if #is_whole cell == #values { Some(#words) } else)* { None }),
            false => quote!(|_| None),
        };
        (quote!(let mut #cells = Vec::new(); #loops), quote!(#support::Table::new(#cells, #infinity)))
    }
}
