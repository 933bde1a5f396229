//! `#[dp(trace)]`: each rule is lowered once more, telling the recorder its reads and its formula as it goes.

mod answer;
mod formula;
mod inputs;
mod rule;

use super::Emitter;
use super::exact::Clauses;
use super::lower::{Access, Exit, Lower};
use super::names::{index_names, numbered, of_table};
use crate::ir::*;
use proc_macro2::{Literal, TokenStream};

impl<'a> Emitter<'a> {
    pub fn is_traced(self) -> bool {
        self.function.options.trace.is_some()
    }

    /// What a traced function needs before the fills of a system's `tables`.
    pub fn trace_system(self, tables: &[TableId]) -> Option<TokenStream> {
        let tracers = tables.iter().map(|&id| {
            let (table, tracer, domain) = (&self.function[id], of_table("tracer", id), of_table("domain", id));
            let (name, cell) = (table.name.to_string(), &table.cell);
            let indices =
                table.dimensions.iter().map(|it| if table.is_single { String::new() } else { it.name.to_string() });
            let ranges = if table.is_hashed() { code!([]) } else { code!({ #domain.even }) };
            let names = table.dimensions.iter().map(index_names);
            let infinities = match table.has_infinities {
                true => code!(__dp::Probe::<#cell>::NEW.infinities()),
                false => code!(__dp::Default::default()),
            };
            let arithmetic = of_table("arithmetic", id);
            let modulus =
                table.modulus.as_ref().map_or(code!(__dp::None), |_| code!(__dp::trace::modulus(#arithmetic)));
            let bound = table.bound.as_ref().map_or(code!(__dp::None), |Bound { side, value }| {
                let value = source::of(value);
                let text = if *side == Extreme::Least { format!("..={value}") } else { format!("{value}..") };
                code!(__dp::Some(#text))
            });
            let clauses = table.clauses.iter().map(|clause| source::of_clause(table, clause));
            let inputs = inputs::of(self.function, id).into_iter();
            let inputs = inputs.map(|inputs::Input { source, dimensions, .. }| code!((#source, &[#(#dimensions),*])));
            code! {
                let #tracer = if __dp_traced.is_on() {
                    __dp::trace::Tracer::new(__dp_traced, __dp::trace::Declaration {
                        name: #name,
                        indices: &[#(#indices),*],
                        ranges: &#ranges,
                        names: &[#(#names),*],
                        infinities: #infinities,
                        modulus: #modulus,
                        bound: #bound,
                        clauses: &[#(#clauses),*],
                        inputs: &[#(#inputs),*],
                    })
                } else {
                    __dp::trace::Tracer::OFF
                };
            }
        });
        self.is_traced().then(|| tracers.collect())
    }

    /// The body of the closure that computes the cell whose indices are `__dp_key`, in any fill.
    pub fn observed_cell(self, lower: Lower<'a>, id: TableId) -> TokenStream {
        let written = Lower { special: None, ..lower };
        let (lower, unobserved) = match lower.access {
            Access::Tabulated(_, tabulation) if tabulation.normal.contains_key(&id) => {
                let (careful, fast) = (written.exact_cell(id), lower.first_match(id, &tabulation.normal[&id]));
                (written, code!(if __dp_careful.is_some() { #careful } #fast))
            }
            _ => (lower, lower.exact_cell(id)),
        };
        if !self.is_traced() {
            return unobserved;
        }
        // The fast fill passes a constant, so it loses the recorded rule altogether.
        let careful = matches!(lower.access, Access::Tabulated(..)).then(|| code!(__dp_careful.is_some() &&));
        let (tracer, recorded) = (of_table("tracer", id), self.recorded_cell(lower, id));
        code!(if #careful #tracer.is_on() { return #recorded; } #unobserved)
    }

    /// Records tables declared `from`, once they have settled together. One that `falls` improves towards the least.
    pub fn trace_settled(self, tables: &[TableId], falls: &dyn Fn(TableId) -> bool) -> Option<TokenStream> {
        let settled = of_table("settled", tables[0]);
        let visible = tables.iter().map(|&id| {
            let [visible, cells] = ["visible", "cells"].map(|role| of_table(role, id));
            code!(let #visible = |__dp_at| #cells.node(__dp_at).is_some_and(|__dp_node| !#settled.hides(__dp_node));)
        });
        let recorded = tables.iter().map(|&id| {
            let [tracer, domain, read, visible] = ["tracer", "domain", "read", "visible"].map(|role| of_table(role, id));
            let (key, falls, rule) = (self.key_type(id), falls(id), self.recorded_cell(Lower::new(self, Exit::Return), id));
            let key = code!(let __dp_key: #key = __dp::DenseKey::at(__dp_at););
            // A cell is hidden from itself only while a path is steered out of a cycle.
            let again = self.leaving_cycles(id, code!(if !#visible(__dp_at) { __dp_again(); } __dp::Ok(())));
            code!(if #tracer.is_on() {
                #tracer.settled(__dp_call, #domain, #falls, #read, |__dp_at| { #key #rule }, |__dp_at, __dp_again| { #key #again });
            })
        });
        self.is_traced().then(|| visible.chain(recorded).collect())
    }

    /// The outcome of the cell at `__dp_key`, as a step of the trace.
    fn recorded_cell(self, lower: Lower<'a>, id: TableId) -> TokenStream {
        let (table, tracer, observer) = (&self.function[id], of_table("tracer", id), rule::Observer::new(lower, id));
        let lower = Lower { trail: Some(Way::Path), ..lower };
        let exact = self.exactly(id, Clauses::OfCells, |exact| {
            let lower = lower.exact(exact);
            let again = Lower { special: Some(&rule::Observer::new(lower, id)), ..lower }.cell(id);
            code!(#tracer.retry(); #again)
        });
        let observed =
            lower.or_exactly(id, Clauses::OfCells, Lower { special: Some(&observer), ..lower }.cell(id), exact);
        let (is_memoised, cell, key) = (matches!(lower.access, Access::Memoised(_)), &table.cell, key_texts(table));
        let (text, inputs) = (text(&code!(__dp_value)), inputs::reported(Lower::new(self, Exit::Return), id));
        code!(#tracer.cell::<#cell>(#is_memoised, &#key, |__dp_value| #text, |__dp_trail| { #inputs #observed }))
    }

    /// The condition under which a fill must run cell by cell, carefully and once, so that it can be recorded.
    pub fn is_recording(self) -> Option<TokenStream> {
        self.is_traced().then(|| code!(__dp::trace::is_recording()))
    }
}

/// The text of the value behind a reference.
fn text(reference: &TokenStream) -> TokenStream {
    code!(__dp::Probe::of(#reference).text(#reference))
}

/// The start of that text, for the eye alone. Its bytes become letters if they `may_spell`.
fn shown(reference: &TokenStream, may_spell: bool) -> TokenStream {
    code!(__dp::trace::shown(#reference, __dp::Probe::of(#reference).debug(#reference), #may_spell))
}

/// The same for a place, if it can be had. A field may be packed, so it is never borrowed: it is copied if its type allows,
/// and else the move stands behind a call that does not return, where rustc lets it be.
fn shown_place(lower: Lower, node: &Node) -> TokenStream {
    let (place, text) = (lower.place(node), shown(&code!(__dp_lent), inputs::may_spell(lower.function(), node)));
    if node.form() != Some(&Form::Field) {
        return code!({ let __dp_lent = &&(#place); __dp::Some(#text) });
    }
    code!({
        let __dp_type = &__dp::Probe::NEW;
        #[allow(unreachable_code)]
        if false { __dp::Probe::NEW.foresee(&()); __dp_type.alike(#place); }
        #[allow(unreachable_code)]
        if __dp_type.is_copy() { __dp_type.assume_copy(); let __dp_lent = &{ #place }; __dp::Some(#text) } else { __dp::None }
    })
}

/// The text of a listed index.
fn index_text(dimension: &Dimension, coordinate: &TokenStream) -> Option<TokenStream> {
    let names = index_names(dimension);
    dimension.list.as_ref().map(|_| code!(__dp::From::from(__dp::index_name(#names, #coordinate))))
}

/// The texts of the indices in `__dp_key`.
fn key_texts(table: &Table) -> TokenStream {
    let parts = table.dimensions.iter().zip((0..).map(Literal::usize_unsuffixed)).map(|(dimension, part)| {
        index_text(dimension, &code!(__dp_key.#part as __dp::i128)).unwrap_or_else(|| text(&code!(&__dp_key.#part)))
    });
    code!([#(#parts),*])
}

/// The `value` of a read or a question as `__dp_asked`, and then its `report` if [`reading`] has started `__dp_reading`.
fn with_reading(value: &TokenStream, report: &TokenStream) -> TokenStream {
    code!(({
        let mut __dp_reading = __dp::None;
        let __dp_asked = #value;
        if let __dp::Some(__dp_reading) = __dp_reading { #report; }
        __dp_asked
    }))
}

/// The `subscripts`, once they have started `__dp_reading`.
fn reading(lower: Lower, id: TableId, subscripts: &TokenStream, by_rule: bool) -> TokenStream {
    let [tracer, domain, locate, visible] = ["tracer", "domain", "locate", "visible"].map(|role| of_table(role, id));
    let table = &lower.function()[id];
    let parts: Vec<_> = (0..table.dimensions.len()).map(|dimension| numbered("at", dimension)).collect();
    let texts = table.dimensions.iter().zip(&parts).map(|(dimension, part)| match dimension.extent {
        Extent::Range(_) => index_text(dimension, &code!(*#part)).unwrap_or_else(|| text(&code!(#part))),
        Extent::Bool => text(&code!(&(*#part != 0))),
        Extent::Hashed => {
            let key = text(&code!(__dp_key));
            code!(#part.as_ref().map_or_else(|| __dp::From::from("?"), |__dp_key| #key))
        }
    });
    let in_range = match table.is_hashed() {
        true => code!(#locate(&__dp_at).is_ok_and(|__dp_key| __dp_key.is_some())),
        false if table.start.is_some() => code!(#visible(__dp_at)),
        false => code!({ *#domain }.contains(__dp_at) == __dp::Ok(true)),
    };
    let pattern = lower.emitter.subscripts(id, parts.iter());
    code!(({
        let __dp_at = #subscripts;
        if #tracer.is_on() {
            let #pattern = &__dp_at;
            __dp_reading = #tracer.reading(&[#(#texts),*], #in_range, #by_rule);
        }
        __dp_at
    }))
}
