//! The answer of a traced function, which reports what it asks, which candidates win, and what it returns.

use super::{inputs, key_texts, reading, shown, text, with_reading};
use crate::emit::Emitter;
use crate::emit::lower::{Lower, Special};
use crate::emit::names::of_table;
use crate::ir::*;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{FnArg, Pat, ReturnType};

impl<'a> Emitter<'a> {
    /// Opens the call in the trace. It comes first, while the arguments are still there.
    pub fn traced_call(self) -> Option<TokenStream> {
        (self.is_traced() && !self.function.systems.is_empty()).then_some(())?;
        let signature = &self.function.header.signature;
        let arguments = signature.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(typed) if typed.attrs.is_empty() => Some(match &*typed.pat {
                Pat::Ident(syn::PatIdent { ident, .. }) => {
                    shown(&code!(&#ident), !inputs::is_counted(self.function, &ident.to_string()))
                }
                _ => code!(__dp::From::from("..")),
            }),
            _ => None,
        });
        let name = signature.ident.to_string();
        Some(code! {
            let __dp_traced = if __dp::trace::is_recording() {
                __dp::trace::Answer::new(#name, &[#(#arguments),*])
            } else {
                __dp::trace::Answer::OFF
            };
        })
    }

    /// A statement of the answer. The `last` may be the function's value.
    pub fn answer(self, statement: &'a Statement, last: bool) -> TokenStream {
        let lower = self.outside("the answer");
        if !self.is_traced() {
            return lower.statement(statement, last);
        }
        let steering = statement.nodes().into_iter().flat_map(Node::descendants).flat_map(Node::steering);
        let mut observer = Observer { steering: steering.flat_map(Node::descendants).collect(), returned: Vec::new() };
        statement.nodes().into_iter().for_each(|node| find_returns(node, &mut observer.returned));
        if let (Statement::Expression { node, semicolon: None }, true) = (statement, last) {
            observer.returned.push(node);
        }
        Lower { special: Some(&observer), ..lower }.statement(statement, last)
    }
}

/// Finds the value of each `return` from the function itself.
fn find_returns<'a>(node: &'a Node, found: &mut Vec<&'a Node>) {
    match &node.kind {
        Kind::Host(Host { form: Form::Closure, .. }) => return,
        Kind::Host(Host { form: Form::Diverges, template, holes }) if template.to_string().starts_with("return") => {
            found.extend(holes);
        }
        _ => {}
    }
    node.children().into_iter().for_each(|child| find_returns(child, found));
}

struct Observer<'s> {
    steering: Vec<&'s Node>,
    returned: Vec<&'s Node>,
}

/// Whether it takes one of its candidates, and they come from a table.
fn is_contest(reduce: &Reduce) -> bool {
    matches!(reduce.reducer, Reducer::Extreme(_) | Reducer::Any)
        && reduce.arithmetic != Arithmetic::Rust
        && reduce.candidates.iter().flat_map(Node::descendants).any(|part| part.read().is_some())
}

impl Observer<'_> {
    fn observed<'a>(&self, lower: Lower<'a>, node: &'a Node) -> TokenStream {
        let (asked, flows) = (text(&code!(&__dp_asked)), !is_among(&self.steering, node));
        let answer = |table: TableId, value: TokenStream| {
            let tracer = of_table("tracer", table);
            code!(#tracer.answer(__dp_reading, #value, #flows))
        };
        if let (Kind::Offer(candidate), Some(reduce)) = (&node.kind, lower.reducer.filter(|it| is_contest(it))) {
            let (value, taken) = (lower.value(candidate), lower.take(reduce, candidate));
            let shown = text(&code!(&__dp_candidate));
            return code!({
                let __dp_candidate = #value;
                if __dp_traced.is_on() { __dp_traced.offer(&mut __dp_contest, #shown); }
                #taken
            });
        }
        let value = lower.ordinary(node);
        match &node.kind {
            Kind::Read(read) => with_reading(&value, &answer(read.table, code!(__dp::Some(#asked)))),
            Kind::Query { table, query: Query::Way(_), .. } => with_reading(&value, &answer(*table, code!(__dp::None))),
            Kind::Query { table, query: Query::Value(side) | Query::Index(side), .. } => {
                let report = with_extreme(lower, *table, *side, &answer(*table, code!(__dp::Some(#asked))));
                code!(({ let __dp_extreme = #value; #report __dp_extreme }))
            }
            Kind::Reduce(reduce) if is_contest(reduce) => code!(({
                let mut __dp_contest = __dp_traced.contest();
                let __dp_asked = #value;
                if __dp_traced.is_on() { __dp_traced.decide(__dp_contest, &#asked); }
                __dp_asked
            })),
            _ => value,
        }
    }
}

/// Finds the winner of `t.max()` or its like once more, because the answer keeps only its value or its index.
fn with_extreme(lower: Lower, table: TableId, side: Extreme, report: &TokenStream) -> TokenStream {
    let [tracer, domain, read] = ["tracer", "domain", "read"].map(|role| of_table(role, table));
    let (least, key_type) = (side == Extreme::Least, lower.emitter.key_type(table));
    let key = key_texts(&lower.function()[table]);
    code! {
        if #tracer.is_on() {
            if let __dp::Ok(__dp::Some((__dp_key, __dp_asked))) = #domain.extreme::<#least, #key_type, _>(__dp_call, &#read) {
                if let __dp::Some(__dp_reading) = #tracer.reading(&#key, true, false) { #report; }
            }
        }
    }
}

impl Special for Observer<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let value = self.observed(lower, node);
        let ReturnType::Type(_, output) = &lower.function().header.signature.output else { return Some(value) };
        // The type keeps the coercions of a `return`, and a variable cannot have one that is opaque.
        let is_nameable = !output.to_token_stream().to_string().split([' ', '(', '[']).any(|word| word == "impl");
        if !(is_among(&self.returned, node) && is_nameable) || node.diverges() {
            return Some(value);
        }
        let returned = shown(&code!(&__dp_returned), false);
        Some(code!({
            let __dp_returned: #output = #value;
            #[allow(unreachable_code)]
            {
                if __dp_traced.is_on() { __dp_traced.returns(#returned); }
                __dp_returned
            }
        }))
    }

    fn subscripts(&self, lower: Lower, table: TableId, subscripts: TokenStream) -> TokenStream {
        reading(lower, table, &subscripts, false)
    }
}
