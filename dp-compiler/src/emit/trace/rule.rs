//! A table's bases and rules, which report their reads, their tests and their formula as they go.

use super::formula::{Formula, Piece};
use super::{inputs, reading, shown, shown_place, text, with_reading};
use crate::analyse::flow::is_meant_as_clamp;
use crate::emit::lower::{Lower, Special};
use crate::emit::names::{numbered, of_table};
use crate::ir::*;
use proc_macro2::TokenStream;
use quote::ToTokens;

pub struct Observer<'s> {
    table: TableId,
    formula: Formula,
    /// The reducers like `max(1, min(..) - ..)`. No `path` compiles through one, and the page's goes on as in a clamp.
    clamps: Vec<&'s Reduce>,
    /// The fill's own way of lowering.
    inner: Option<&'s dyn Special>,
}

impl<'s> Observer<'s> {
    pub fn new(lower: Lower<'s>, table: TableId) -> Self {
        let (function, mut clamps) = (lower.function(), Vec::new());
        for clause in &function[table].clauses {
            clamps.extend(clause.value.descendants().filter_map(|node| match &node.kind {
                Kind::Reduce(reduce) if is_meant_as_clamp(function, clause, reduce) => Some(reduce),
                _ => None,
            }));
        }
        Self { table, formula: Formula::of(&function[table], !lower.emitter.is_exact()), clamps, inner: lower.special }
    }

    fn unobserved<'a>(&self, lower: Lower<'a>, node: &'a Node) -> TokenStream {
        self.inner.and_then(|inner| inner.lower(lower, node)).unwrap_or_else(|| lower.ordinary(node))
    }

    /// The node, reporting the cell that it asks about.
    fn asking<'a>(&self, lower: Lower<'a>, node: &'a Node) -> TokenStream {
        let is_clamp = |reduce: &&Reduce| self.clamps.iter().any(|clamp| std::ptr::eq(*clamp, *reduce));
        match (&node.kind, lower.reducer.filter(is_clamp), lower.trail) {
            (Kind::Read(read), _, trail) => {
                let (tracer, shown) = (of_table("tracer", read.table), text(&code!(&__dp_asked)));
                let trail = if trail.is_some() { code!(__dp::Some(__dp_trail)) } else { code!(__dp::None) };
                with_reading(&self.unobserved(lower.aside(), node), &code!(#tracer.read(__dp_reading, #shown, #trail)))
            }
            (Kind::Query { query: Query::Way(_), .. }, ..) => {
                with_reading(&self.unobserved(lower.aside(), node), &code!(let _ = __dp_reading))
            }
            (Kind::Query { .. }, ..) => self.unobserved(lower.aside(), node),
            (Kind::Offer(candidate), Some(reduce), Some(_)) => {
                let (value, taken) = (lower.value(candidate), lower.aside().take(reduce, candidate));
                code!({ let (__dp_candidate, _) = (#value, &mut __dp_winner); #taken })
            }
            _ => self.unobserved(lower, node),
        }
    }

    /// A test's `value`, reporting its outcome and what the sides of a comparison were.
    fn tested(&self, lower: Lower, node: &Node, value: &TokenStream) -> TokenStream {
        let (tracer, source) = (of_table("tracer", self.table), source::of(node));
        let Kind::Compare { token, left, right, .. } = &node.kind else {
            return code!(#tracer.test(#source, "", [__dp::None, __dp::None], #value));
        };
        let (symbol, sides) = (token.to_token_stream().to_string(), [0, 1].map(|side| numbered("side", side)));
        let is_call = |part: &Node| matches!(part.form(), Some(Form::Call | Form::Method(_) | Form::Macro));
        let starts = [left, right].into_iter().zip(&sides).map(|(node, side)| {
            let constant = source::of(node);
            match self.formula.piece(node).and_then(|piece| piece.side) {
                // A field is looked up a second time, which a call that takes its argument would not allow.
                Some(_) if node.form() == Some(&Form::Field) && !node.descendants().any(is_call) => {
                    let text = shown_place(Lower { special: self.inner, ..lower.aside() }, node);
                    code!(let #side = #text;)
                }
                Some(_) => code!(let mut #side = __dp::None;),
                None => code!(let #side = __dp::Some(__dp::From::from(#constant));),
            }
        });
        code!(({ #(#starts)* let __dp_holds = #value; #tracer.test(#source, #symbol, [#(#sides),*], __dp_holds) }))
    }
}

impl Special for Observer<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let mut value = self.asking(lower, node);
        let Some(Piece { clause, is_candidate, before, shows_value, after, is_converted, is_test, side }) =
            self.formula.piece(node)
        else {
            return Some(value);
        };
        let tracer = of_table("tracer", self.table);
        if *is_test {
            value = self.tested(lower, node, &value);
        }
        if *is_converted {
            let (name, text) = (source::of(node), text(&code!(__dp_operand)));
            value = code!(#tracer.converting(#name, #value, |__dp_operand| #text));
        }
        if let Some(side) = side.filter(|_| node.form() != Some(&Form::Field)).map(|side| numbered("side", side)) {
            let text = shown(&code!(__dp_side), inputs::may_spell(lower.function(), node));
            value = code!((*__dp::trace::seen(&mut #side, &(#value), |__dp_side| #text)));
        }
        let write = |text: &str| (!text.is_empty()).then(|| code!(#tracer.write(#text);));
        let clause = clause.map(|number| code!(#tracer.clause(#number);));
        let comma = is_candidate.then(|| code!(#tracer.candidate();));
        let operand = shows_value.then(|| {
            let (shown, name) = (text(&code!(&__dp_shown)), source::of(node));
            let name = if node.unconverted().read().is_some() { code!(__dp::None) } else { code!(__dp::Some(#name)) };
            code!(#tracer.operand(#shown, #name);)
        });
        let (before, after) = (write(before), write(after));
        let (start, end) = (code!(#clause #comma #before), code!(#operand #after));
        Some(match (start.is_empty(), end.is_empty()) {
            (true, true) => value,
            (_, true) => code!(({ #start #value })),
            // A `let` would end the temporaries that an operand such as `&t[k]` borrows.
            _ => code!((match ({ #start }, #value) { (_, __dp_shown) => { #end __dp_shown } })),
        })
    }

    fn subscripts(&self, lower: Lower, table: TableId, subscripts: TokenStream) -> TokenStream {
        reading(lower, table, &subscripts, true)
    }
}
