//! Where a table's cells are kept: nested vectors, a ring of them, or a map.

use super::exact::Exact;
use super::*;
use crate::plan::Window;
use crate::study::helpers::Helper;
use crate::study::wording;

/// A value for the cells that are not filled yet.
pub fn blank(ty: &Ty) -> Option<TokenStream> {
    Some(match ty {
        Ty::Int(_) => quote!(0),
        Ty::Float(_) => quote!(0.0),
        Ty::Number(_) => quote!(Default::default()),
        Ty::Bool => quote!(false),
        Ty::Optional(_) => quote!(None),
        Ty::Tuple(parts) => {
            let parts = parts.iter().map(blank).collect::<Option<Vec<_>>>()?;
            quote!((#(#parts,)*))
        }
        _ => return None,
    })
}

/// What is written in place of a variable.
#[derive(Clone)]
pub struct Substitute {
    pub variable: BindingId,
    pub code: TokenStream,
    pub exact: Option<Exact>,
}

impl Teacher<'_> {
    pub(super) fn is_cached(&self, id: TableId) -> bool {
        matches!(self.keeping[id.0], Keeping::Cache { .. })
    }

    /// Whether its cells are kept in 128 bits, whatever their type.
    pub(super) fn is_wide(&self, id: TableId) -> bool {
        self.plan.group_of(id).and_then(|group| self.power(group)).is_some_and(|power| power.side.is_some())
    }

    /// Runs `work` while a table's cells have the type that they are kept in.
    pub(super) fn as_stored<R>(&self, id: TableId, work: impl FnOnce() -> R) -> R {
        if self.is_wide(id) { self.types.widened(&[id], true, work) } else { work() }
    }

    /// How many cells lie before and after the range of a dimension.
    pub(super) fn padding(&self, id: TableId, position: usize) -> [i128; 2] {
        let Keeping::Array { padding, .. } = &self.keeping[id.0] else { return [0; 2] };
        padding.get(position).copied().unwrap_or_default()
    }

    fn is_padded(&self, id: TableId) -> bool {
        (0..self.function[id].dimensions.len()).any(|position| self.padding(id, position) != [0; 2])
    }

    /// Sentences on where its cells lie, unless that is at their indices.
    pub(super) fn layout_in_words(&self, id: TableId) -> String {
        let table = &self.function[id];
        let moved = table.dimensions.iter().enumerate().filter_map(|(position, Dimension { name, .. })| {
            let origin = self.origin(id, position).as_constant().filter(|_| !self.is_cached(id))?;
            let at = if origin < 0 { format!("{name} + {}", -origin) } else { format!("{name} - {origin}") };
            Some(match (origin, self.planes(id, position)) {
                (0, planes) => format!("{name} at {name} % {}", planes?),
                (_, Some(planes)) => format!("{name} at ({at}) % {planes}"),
                (_, None) => format!("{name} at {at}"),
            })
        });
        let moved: Vec<String> = moved.collect();
        let listed = table.dimensions.iter().filter(|index| index.list.is_some());
        let listed = listed.map(|index| format!(" {} counts positions in its list.", index.name));
        let sentences = [
            Some(listed.collect()),
            self.plan.bands.contains_key(&id).then(|| " It holds only the band in which cells read others.".into()),
            self.is_padded(id).then(|| match table.sentinels.is_empty() {
                true => " It is padded, as cells that nothing needs read beyond it.".into(),
                false => " It is padded with its sentinels.".into(),
            }),
            self.window(id).map(|window| format!(" It keeps {}.", wording::window(table, window))),
            (!moved.is_empty()).then(|| format!(" It stores {}.", crate::diagnostics::joined(moved))),
        ];
        sentences.into_iter().flatten().collect()
    }

    /// The type that its cells have here.
    pub(super) fn cell_type(&self, id: TableId) -> TokenStream {
        let cell = &self.function[id].cell;
        if self.types.cell(id) == self.types.file.read(cell) { quote!(#cell) } else { quote!(i128) }
    }

    /// How many planes a table keeps, if it rolls across the dimension at `position`.
    pub(super) fn planes(&self, id: TableId, position: usize) -> Option<TokenStream> {
        self.window(id).filter(|window| window.dimension == position).map(|window| number(window.planes as i128))
    }

    pub(super) fn window(&self, id: TableId) -> Option<Window> {
        if let Keeping::Array { window, .. } = self.keeping[id.0] { window } else { None }
    }

    /// The value of a cell before it is filled. Without one, the array holds `Option`s.
    pub(super) fn unfilled(&self, id: TableId) -> Option<TokenStream> {
        let table = &self.function[id];
        let given = table.start.as_ref().or(self.catch_all(id).filter(|_| self.is_padded(id)));
        let value = match (given, &table.cell) {
            (Some(value), _) => Some(unsealed(self.value(value))),
            (_, syn::Type::Array(syn::TypeArray { elem, len, .. })) => {
                blank(&self.types.file.read(elem)).filter(|_| self.is_copy(id)).map(|item| quote!([#item; #len]))
            }
            _ => blank(&self.types.cell(id)),
        };
        value.filter(|_| matches!(self.keeping[id.0], Keeping::Array { checked: false, .. } | Keeping::Variable))
    }

    pub(super) fn is_copy(&self, id: TableId) -> bool {
        match &self.function[id].cell {
            syn::Type::Array(array) => self.types.file.read(&array.elem).is_copy(),
            cell => matches!(cell, syn::Type::Reference(_)) || self.types.cell(id).is_copy(),
        }
    }

    pub(super) fn key_type(&self, id: TableId) -> TokenStream {
        tuple(self.keyed(id).iter().map(|dimension| &dimension.index_type))
    }

    pub(super) fn key_pattern(&self, id: TableId) -> TokenStream {
        tuple(self.keyed(id).iter().map(|dimension| &dimension.name))
    }

    /// The dimensions that name a cell.
    fn keyed(&self, id: TableId) -> &[Dimension] {
        if matches!(self.keeping[id.0], Keeping::Variable) { &[] } else { &self.function[id].dimensions }
    }

    /// The parameter of a closure over a table's cells, and the statement that its body needs first.
    pub(super) fn key_parameter(&self, id: TableId) -> (TokenStream, Option<TokenStream>) {
        parameter(&self.key_pattern(id), &self.key_type(id), &quote!(_))
    }

    /// The type of what an array holds at each value of its first index.
    pub(super) fn row_type(&self, id: TableId) -> TokenStream {
        let cell = self.cell_type(id);
        let cell = if self.unfilled(id).is_some() { quote!(#cell) } else { quote!(Option<#cell>) };
        self.function[id].dimensions[1..].iter().fold(cell, |inner, _| quote!(Vec<#inner>))
    }

    pub(super) fn allocate(&self, id: TableId) -> TokenStream {
        let (Table { name, cell, .. }, key) = (&self.function[id], self.key_type(id));
        match self.keeping[id.0] {
            Keeping::Variable => TokenStream::new(),
            Keeping::Cache { .. } if !self.has_plain_memos => {
                let memo = self.helpers.name(Helper::Plain("Memo"));
                quote!(let #name: #memo<#key, #cell> = #memo::new();)
            }
            Keeping::Cache { is_hashed: true, .. } => {
                let map = self.hash_map();
                quote!(let mut #name: #map<#key, #cell> = #map::new();)
            }
            _ if self.is_const => self.allocate_fixed(id),
            _ => {
                let (row, cells) = (self.row_type(id), self.cells_from(id, 0));
                let sentinels = self.is_padded(id).then(|| self.place_sentinels(id));
                quote!(let mut #name: Vec<#row> = #cells; #sentinels)
            }
        }
    }

    /// Whether the sizes of the later dimensions depend on this one's index.
    pub(super) fn shapes_rows(&self, id: TableId, position: usize) -> bool {
        let dimensions = &self.function[id].dimensions;
        let mut jagged = (position + 1..dimensions.len()).filter(|&later| dimensions[later].is_jagged());
        jagged.any(|later| words(&self.length(id, later)).contains(&dimensions[position].name.to_string()))
    }

    /// The unfilled cells of the dimensions from `position` on.
    pub(super) fn cells_from(&self, id: TableId, position: usize) -> TokenStream {
        if position == self.function[id].dimensions.len() {
            return self.unfilled(id).unwrap_or_else(|| quote!(None));
        }
        let inner = match (self.planes(id, position), self.shapes_rows(id, position)) {
            (Some(_), true) => quote!(Vec::new()),
            (None, true) => return self.uneven_rows(id, position),
            _ => self.cells_from(id, position + 1),
        };
        let length = unsealed(self.length(id, position));
        quote!(vec![#inner; #length])
    }

    fn uneven_rows(&self, id: TableId, position: usize) -> TokenStream {
        let dimension = &self.function[id].dimensions[position];
        let (index, row, values) = (&dimension.name, self.cells_from(id, position + 1), self.values_of(dimension));
        let Some(range) = dimension.range() else { return unsealed(quote!(#values.map(|#index| #row).to_vec())) };
        let (run, origin) = (self.run(range), self.origin(id, position));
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
                (Some(_), _) => {
                    let origin = self.at(id, &subscripts[..position], || self.origin(id, position));
                    let offset = self.exact(subscript).minus(origin);
                    match offset.as_constant().zip(self.window(id).filter(|window| window.dimension == position)) {
                        Some((offset, window)) => return number(offset.rem_euclid(window.planes as i128)),
                        None => offset.to(Int::USIZE),
                    }
                }
                (None, &Kind::Bool(value)) => number(value.into()),
                (None, _) => cast(self.value(subscript), None, Int::USIZE),
            };
            let ring = self.planes(id, position).into_iter();
            sealed(quote!(#offset #(% #ring)*))
        });
        let (name, offsets) = (&table.name, self.flattened(id, offsets.take(self.keyed(id).len()).collect()));
        quote!(#name #([#offsets])*)
    }

    /// Runs `work` with the table's first indices standing for `subscripts`.
    pub(super) fn at<R>(&self, id: TableId, subscripts: &[Node], work: impl FnOnce() -> R) -> R {
        let dimensions = &self.function[id].dimensions;
        let used = |dimension: &Dimension| {
            dimensions
                .iter()
                .filter_map(Dimension::range)
                .any(|range| [&range.first, &range.end].iter().any(|end| end.mentions(dimension.binding)))
        };
        let pairs = || dimensions.iter().zip(subscripts).filter(|(dimension, _)| used(dimension));
        let substitute = |(index, subscript): (&Dimension, &Node)| Substitute {
            variable: index.binding,
            code: self.index_value(index, subscript),
            exact: index.range().map(|_| self.exact(subscript)),
        };
        let values: Vec<_> = pairs().map(substitute).collect();
        let types: Vec<_> = pairs().map(|(index, _)| (&index.name, self.types.index(index))).collect();
        scoped(&self.substitutes, || {
            self.substitutes.borrow_mut().extend(values);
            self.types.retyped(&types, work)
        })
    }

    pub(super) fn substitute(&self, variable: BindingId) -> Option<Substitute> {
        self.substitutes.borrow().iter().rfind(|substitute| substitute.variable == variable).cloned()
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
        let dimensions = self.keyed(id).iter();
        tuple(dimensions.zip(subscripts).map(|(dimension, subscript)| self.index_value(dimension, subscript)))
    }

    pub(super) fn own_subscripts(&self, id: TableId) -> Vec<Node> {
        self.function[id].dimensions.iter().map(|dimension| self.own_index(dimension)).collect()
    }

    /// The value of a cell that is in range.
    pub(super) fn load(&self, id: TableId, subscripts: &[Node]) -> TokenStream {
        if self.is_cached(id) {
            return self.recall(id, subscripts);
        }
        let cloned = (!self.is_copy(id)).then(|| quote!(.clone()));
        let is_bare = self.unfilled(id).is_some() || self.keyed(id).is_empty();
        let (place, filled) =
            (self.place(id, subscripts), (!is_bare).then(|| quote!(.expect("read before it is filled"))));
        match self.types.cell(id).int().filter(|&int| self.is_wide(id) && int != Int::I128) {
            Some(int) => self.narrowed(id, place, int),
            None => sealed(quote!(#place #cloned #filled)),
        }
    }

    /// The cell at the table's own indices.
    pub(super) fn own_cell(&self, id: TableId) -> TokenStream {
        self.load(id, &self.own_subscripts(id))
    }

    pub(super) fn store(&self, id: TableId, subscripts: &[Node], value: TokenStream) -> TokenStream {
        let place = self.place(id, subscripts);
        let value = if self.unfilled(id).is_some() { value } else { quote!(Some(#value)) };
        quote!(#place = #value;)
    }
}
