//! What every table has, however it is filled: its arithmetic, its ranges and its sentinels.

use super::exact::Clauses;
use super::lower::{Exit, Lower};
use super::names::{numbered, of_table};
use super::{Emitter, inlined};
use crate::ir::*;
use proc_macro2::TokenStream;
use syn::spanned::Spanned;

/// A bit for each dimension that passes `test`.
pub fn dimension_bits(table: &Table, test: impl Fn(&Dimension) -> bool) -> u8 {
    table.dimensions.iter().rev().fold(0, |bits, dimension| bits << 1 | u8::from(test(dimension)))
}

impl<'a> Emitter<'a> {
    pub fn table(self, id: TableId) -> TokenStream {
        let table = &self.function[id];
        let place = format!("the `state` of `{}`", table.name);
        let outside = self.outside(&place);
        let (arithmetic, labels, sentinel) =
            (of_table("arithmetic", id), of_table("labels", id), of_table("sentinel", id));
        let (cell, infinite, span) = (&table.cell, table.has_infinities, table.cell.span());
        let chosen = match &table.modulus {
            Some(modulus) => {
                let modulus = outside.value(modulus);
                let made = code!(span => __dp::Modular::<#cell>::new(#modulus));
                let (chosen, constant) = (outside.attempt(made.clone(), span), of_table("constant_modulus", id));
                let kept =
                    table.has_constant_modulus().then(|| code!(let #constant = move || #made; let _ = #constant;));
                code!(let #arithmetic = #chosen; #kept)
            }
            None => {
                let chosen = code!(span => __dp::Probe::<#cell>::NEW.arithmetic::<#infinite>());
                code!(let #arithmetic = #chosen;)
            }
        };
        let temperature = table.temperature.as_ref().map(|value| {
            let (name, degrees, value) = (of_table("temperature", id), id.degrees(), outside.value(value));
            let checked = outside.attempt(code!(span => __dp::Temperature::new::<#cell>(#degrees)), span);
            code!(let #degrees: #cell = #value; let #name = #checked;)
        });
        let labelled = has_labels(table).then(|| code!(let #labels = &__dp::Probe::NEW;));
        let band = self.plan.bands.get(&id);
        let even = table.dimensions.iter().enumerate().filter(|(_, dimension)| !dimension.is_jagged());
        let even = even.chain(band.map(|band| (1, &band.declared))).filter_map(|(position, dimension)| {
            let (name, bounds) = (even_bounds(id, position), bounds(outside, dimension)?);
            Some(code!(let #name = #bounds;))
        });
        let even: TokenStream = table.dimensions.iter().filter_map(|it| outside.list(it)).chain(even).collect();
        let inverses = table.inverts.then(|| {
            let is_even = |&position: &usize| table.dimensions[position].range().is_some_and(|range| !range.jagged);
            let ranges = (0..table.dimensions.len()).filter(is_even).map(|position| even_bounds(id, position));
            let name = of_table("inverses", id);
            code!(let #name = &#arithmetic.inverses(__dp_call, &[#(#ranges),*]);)
        });
        let ranges = if table.is_hashed() { self.hashed_ranges(id) } else { self.dense_ranges(id) };
        let (subscripts, lower, inlined) = (self.subscripts_type(id), Lower::new(self, Exit::Return), inlined());
        let exact = self.exactly(id, Clauses::Sentinels, |exact| lower.exact(exact).sentinel(id));
        let body = lower.or_exactly(id, Clauses::Sentinels, lower.sentinel(id), exact);
        let beside = band.map(|band| {
            let (is_declared, key) = (is_declared(id), self.key_type(id));
            let mut beside = self.function.clone();
            beside.tables[id.0].clauses.clone_from(&band.outside);
            let exact = Emitter { function: &beside, ..self }
                .exactly(id, Clauses::OfCells, |exact| lower.exact(exact).first_match(id, &exact.function[id].clauses));
            let cell = lower.or_exactly(id, Clauses::OfCells, lower.first_match(id, &band.outside), exact);
            code!(if #is_declared { let __dp_key: #key = __dp::DenseKey::at(__dp_at); #cell })
        });
        code! {
            #chosen
            #temperature
            #labelled
            #even
            #inverses
            #ranges
            let #sentinel = __dp::function::<#subscripts, #cell, _>(#inlined |__dp_at| { #beside #body });
        }
    }

    fn dense_ranges(self, id: TableId) -> TokenStream {
        let table = &self.function[id];
        let (lower, start) = self.jagged_lower(id);
        let jagged = table.dimensions.iter().enumerate().filter(|(_, dimension)| dimension.is_jagged());
        let jagged = jagged.map(|(position, dimension)| {
            let earlier = table.dimensions[..position].iter().enumerate().map(|(position, Dimension { name, index_type, .. })| {
                code!(let #name = <#index_type as __dp::Coordinate>::at(__dp_at[#position]); let _ = #name;)
            });
            let (bounds, check) = (bounds(lower, dimension), lower.check_deferred());
            code!(if __dp_dimension == #position { #(#earlier)* let __dp_bounds = #bounds; #check return __dp::Ok(__dp_bounds); })
        });
        let even = table.dimensions.iter().enumerate().map(|(position, dimension)| {
            let bounds = even_bounds(id, position);
            if dimension.is_jagged() { code!(__dp::None) } else { code!(__dp::Some(#bounds)) }
        });
        let (domain, locate, label) = (of_table("domain", id), of_table("locate", id), self.label(id));
        let (subscripts, key) = (self.subscripts_type(id), self.key_type(id));
        let on_a_way = self.plan.ways.is_retraced(id);
        let is_declared = is_declared(id);
        let located = match self.plan.bands.contains_key(&id) {
            true => code!(__dp::Outcome::Ok((#is_declared).then(|| <#key as __dp::DenseKey<2>>::at(*__dp_at)))),
            false => code!(#domain.key::<#key>(*__dp_at)),
        };
        let locate = on_a_way.then(|| code!(let #locate = |__dp_at: &#subscripts| #located;));
        code! {
            let #domain = &__dp::Domain {
                label: #label,
                even: [#(#even),*],
                jagged: &|__dp_dimension, __dp_at: #subscripts| { #start #(#jagged)* __dp::Err(__dp::Stop::Declined) },
            };
            #locate
        }
    }

    /// The closure that gives the key for a hashed table's subscripts, if they are in range.
    fn hashed_ranges(self, id: TableId) -> TokenStream {
        let table = &self.function[id];
        let (lower, start) = self.jagged_lower(id);
        let parts: Vec<_> = (0..table.dimensions.len()).map(|position| numbered("at", position)).collect();
        let indices = table.dimensions.iter().zip(&parts).enumerate().map(|(position, (dimension, part))| {
            let Dimension { name, index_type, .. } = dimension;
            if matches!(dimension.extent, Extent::Hashed) {
                return code! {
                    let __dp::Some(#name) = __dp::Clone::clone(#part) else { return __dp::Ok(__dp::None) };
                };
            }
            let even = even_bounds(id, position);
            let bounds = if dimension.is_jagged() { bounds(lower, dimension) } else { Some(code!(#even)) };
            let check = lower.check_deferred();
            code! {
                let __dp_bounds = #bounds;
                #check
                if !__dp_bounds.contains(*#part) { return __dp::Ok(__dp::None); }
                let #name = <#index_type as __dp::Coordinate>::at(*#part);
            }
        });
        let names = table.dimensions.iter().map(|dimension| &dimension.name);
        let (locate, subscripts, key) = (of_table("locate", id), self.subscripts_type(id), self.key_type(id));
        code! {
            let #locate = __dp::function_of_reference::<#subscripts, __dp::Option<#key>, _>(|(#(#parts,)*)| {
                #start
                #(#indices)*
                __dp::Ok(__dp::Some((#(#names,)*)))
            });
        }
    }

    fn jagged_lower(self, id: TableId) -> (Lower<'a>, Option<TokenStream>) {
        let ranges = self.function[id].dimensions.iter().filter_map(Dimension::range).filter(|range| range.jagged);
        Lower::new(self, Exit::Return).body_of(id, ranges.flat_map(|range| [&range.first, &range.end]))
    }
}

/// The variable for the range of a dimension that uses no earlier index.
fn even_bounds(table: TableId, dimension: usize) -> proc_macro2::Ident {
    numbered(&format!("bounds_{}", table.0), dimension)
}

/// Whether `__dp_at` is a cell of a table that is stored as a band, in the band or beside it.
fn is_declared(table: TableId) -> TokenStream {
    let [rows, columns] = [0, 1].map(|dimension| even_bounds(table, dimension));
    code!(#rows.contains(__dp_at[0]) && #columns.contains(__dp_at[1]))
}

fn bounds<'a>(lower: Lower<'a>, dimension: &'a Dimension) -> Option<TokenStream> {
    match &dimension.extent {
        Extent::Range(range) => {
            let (index, span, inclusive) = (&dimension.index_type, dimension.index_type.span(), range.inclusive);
            let (first, end) = (lower.value(&range.first), lower.value(&range.end));
            Some(lower.attempt(code!(span => __dp::Bounds::new::<#index>(#first, #end, #inclusive)), span))
        }
        Extent::Bool => Some(code!(__dp::Bounds::BOOL)),
        Extent::Hashed => None,
    }
}

/// Whether any `pick` in the table's declarations is more than a candidate of `argmin` or `argmax`.
fn has_labels(table: &Table) -> bool {
    let nodes = || table.clauses.iter().chain(&table.sentinels).flat_map(Clause::nodes).flat_map(Node::descendants);
    let is_labelled = |node: &&Node| matches!(node.kind, Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. }));
    nodes().filter(|node| matches!(node.kind, Kind::Pick { .. })).count()
        > nodes().filter(is_labelled).flat_map(Node::offers).count()
}
