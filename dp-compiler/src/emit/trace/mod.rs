//! `#[dp(trace)]`: each rule is lowered once more, telling the recorder its reads and its formula as it goes.

mod formula;

use super::Emitter;
use super::lower::exact::Clauses;
use super::lower::{Access, Exit, Lower, Special};
use super::names::{index_names, numbered, of_table};
use crate::ir::*;
use formula::{Formula, Piece};
use proc_macro2::{Literal, TokenStream};

impl<'a> Emitter<'a> {
    fn is_traced(self) -> bool {
        self.function.options.trace.is_some()
    }

    /// What a traced function needs before the fills of a system's `tables`.
    pub fn trace_system(self, tables: &[TableId]) -> Option<TokenStream> {
        let function = self.function.header.signature.ident.to_string();
        let tracers = tables.iter().map(|&id| {
            let (table, tracer, domain) = (&self.function[id], of_table("tracer", id), of_table("domain", id));
            let (name, cell) = (table.name.to_string(), &table.cell);
            let indices =
                table.dimensions.iter().map(|it| if table.is_single { "cell".into() } else { it.name.to_string() });
            let ranges = if table.is_hashed() { code!([]) } else { code!({ #domain.even }) };
            let names = table.dimensions.iter().map(index_names);
            let infinities = match table.has_infinities {
                true => code!(__dp::Probe::<#cell>::NEW.infinities()),
                false => code!(__dp::Default::default()),
            };
            code! {
                let #tracer = if __dp::trace::is_recording() {
                    __dp::trace::Tracer::new(__dp::trace::Declaration {
                        function: #function,
                        name: #name,
                        indices: &[#(#indices),*],
                        ranges: &#ranges,
                        names: &[#(#names),*],
                        infinities: #infinities,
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

    /// Records a table declared `from`, once it has settled. Its values improve towards the least if it `falls`.
    pub fn trace_settled(self, id: TableId, falls: bool) -> Option<TokenStream> {
        let [tracer, domain, read] = ["tracer", "domain", "read"].map(|role| of_table(role, id));
        let recorded = self.is_traced().then(|| self.recorded_cell(Lower::new(self, Exit::Return), id))?;
        let key = self.key_type(id);
        Some(code!(if #tracer.is_on() {
            #tracer.settled(__dp_call, #domain, #falls, #read, |__dp_at| {
                let __dp_key: #key = __dp::DenseKey::at(__dp_at);
                #recorded
            });
        }))
    }

    /// The outcome of the cell at `__dp_key`, as a step of the trace.
    fn recorded_cell(self, lower: Lower<'a>, id: TableId) -> TokenStream {
        let (table, tracer) = (&self.function[id], of_table("tracer", id));
        let observer = Observer { rules_of: Some(id), formula: Formula::of(table), inner: lower.special };
        let observed = Lower { special: Some(&observer), trail: Some(Way::Path), ..lower }.cell(id);
        let exact = self.exactly(id, Clauses::OfCells, |exact| lower.exact(exact).cell(id));
        let observed = lower.or_exactly(id, Clauses::OfCells, observed, exact);
        let (is_memoised, cell, key) = (matches!(lower.access, Access::Memoised(_)), &table.cell, key_texts(table));
        let text = text(&code!(__dp_value));
        code!(#tracer.cell::<#cell>(#is_memoised, &#key, |__dp_value| #text, |__dp_trail| { #observed }))
    }

    /// Makes the answer record which cells it asks about.
    pub fn observed_answer(self, lower: Lower<'a>) -> Lower<'a> {
        const ANSWER: &Observer = &Observer { rules_of: None, formula: Formula::NONE, inner: None };
        if self.is_traced() { Lower { special: Some(ANSWER), ..lower } } else { lower }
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

/// Lowers a table's rules, or the answer, so that they report what they do.
struct Observer<'s> {
    rules_of: Option<TableId>,
    formula: Formula,
    /// The fill's own way of lowering.
    inner: Option<&'s dyn Special>,
}

impl Observer<'_> {
    fn unobserved<'a>(&self, lower: Lower<'a>, node: &'a Node) -> TokenStream {
        self.inner.and_then(|inner| inner.lower(lower, node)).unwrap_or_else(|| lower.ordinary(node))
    }

    /// The node, reporting the cell that it asks about. [`Special::subscripts`] starts `__dp_reading`.
    fn asking<'a>(&self, lower: Lower<'a>, node: &'a Node) -> TokenStream {
        let (Kind::Read(Read { table, .. }) | Kind::Query { table, .. }) = node.kind else {
            return self.unobserved(lower, node);
        };
        let (tracer, value) = (of_table("tracer", table), self.unobserved(lower.aside(), node));
        let shown = text(&code!(&__dp_asked));
        let report = match (&node.kind, self.rules_of) {
            (Kind::Read(_), Some(_)) => {
                let trail = if lower.trail.is_some() { code!(__dp::Some(__dp_trail)) } else { code!(__dp::None) };
                code!(#tracer.read(__dp_reading, #shown, #trail))
            }
            (Kind::Read(_), None) => code!(#tracer.answer(__dp_reading, __dp::Some(#shown))),
            (Kind::Query { query: Query::Way(_), .. }, None) => code!(#tracer.answer(__dp_reading, __dp::None)),
            (Kind::Query { query: Query::Way(_), .. }, Some(_)) => code!(let _ = __dp_reading),
            (Kind::Query { query: Query::Value(side) | Query::Index(side), .. }, None) => {
                let report = report_extreme(lower, table, *side);
                return code!(({ let __dp_asked = #value; #report __dp_asked }));
            }
            _ => return value,
        };
        code!(({
            let mut __dp_reading = __dp::None;
            let __dp_asked = #value;
            if let __dp::Some(__dp_reading) = __dp_reading { #report; }
            __dp_asked
        }))
    }
}

/// Finds the winner of `t.max()` or its like once more, because the answer keeps only its value or its index.
fn report_extreme(lower: Lower, table: TableId, side: Extreme) -> TokenStream {
    let [tracer, domain, read] = ["tracer", "domain", "read"].map(|role| of_table(role, table));
    let (least, key_type) = (side == Extreme::Least, lower.emitter.key_type(table));
    let (key, shown) = (key_texts(&lower.function()[table]), text(&code!(&__dp_value)));
    code! {
        if #tracer.is_on() {
            if let __dp::Ok(__dp::Some((__dp_key, __dp_value))) = #domain.extreme::<#least, #key_type, _>(__dp_call, &#read) {
                if let __dp::Some(__dp_reading) = #tracer.reading(&#key, true, false) {
                    #tracer.answer(__dp_reading, __dp::Some(#shown));
                }
            }
        }
    }
}

impl Special for Observer<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let value = self.asking(lower, node);
        let Some(table) = self.rules_of else { return Some(value) };
        let (tracer, plain) = (of_table("tracer", table), Piece::default());
        let Piece { is_base, is_candidate, before, shows_value, after } = self.formula.piece(node).unwrap_or(&plain);
        let write = |text: &str| (!text.is_empty()).then(|| code!(#tracer.write(#text);));
        let base = is_base.then(|| code!(#tracer.base();));
        let comma = is_candidate.then(|| code!(#tracer.candidate();));
        let shown = shows_value.then(|| text(&code!(&__dp_shown))).map(|shown| code!(#tracer.operand(#shown);));
        let (before, after) = (write(before), write(after));
        let (start, end) = (code!(#base #comma #before), code!(#shown #after));
        Some(match (start.is_empty(), end.is_empty()) {
            (true, true) => value,
            (_, true) => code!(({ #start #value })),
            _ => code!(({ #start let __dp_shown = #value; #end __dp_shown })),
        })
    }

    fn subscripts(&self, lower: Lower, id: TableId, subscripts: TokenStream) -> TokenStream {
        let (table, [tracer, domain, locate]) =
            (&lower.function()[id], ["tracer", "domain", "locate"].map(|role| of_table(role, id)));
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
            false => code!({ *#domain }.contains(__dp_at) == __dp::Ok(true)),
        };
        let (pattern, by_rule) = (lower.emitter.subscripts(id, parts.iter()), self.rules_of.is_some());
        code!(({
            let __dp_at = #subscripts;
            if #tracer.is_on() {
                let #pattern = &__dp_at;
                __dp_reading = #tracer.reading(&[#(#texts),*], #in_range, #by_rule);
            }
            __dp_at
        }))
    }
}
