//! Wires a reducer over live values.
//!
//! One that goes the way of its values, as `min` does from `INF`, needs nothing of its own: every step distributes over
//! it, so each candidate goes straight on. Any other becomes a chain of junctions, each with the total so far.

use super::wiring::{Combine, Sink, Wire};
use crate::ir::*;
use proc_macro2::{Span, TokenStream};
use syn::Lifetime;

impl Wire<'_> {
    /// A reducer, `&&` or `||` whose value moves towards `side`.
    pub fn reduce(self, node: &Node, side: Extreme, sink: Sink) -> TokenStream {
        let (span, lower) = (node.location.start, self.lower);
        let worse = |first, second| self.worse(side, &first, &second);
        let chosen = match &node.kind {
            Kind::Reduce(Reduce { reducer: Reducer::Extreme(chosen), .. }) => Some(*chosen),
            Kind::Reduce(Reduce { reducer: reducer @ (Reducer::Sum | Reducer::Product), arithmetic, .. }) => {
                let operator = if *reducer == Reducer::Sum { Operator::Add } else { Operator::Multiply };
                let combine = |left, right| lower.apply_over(node, operator, *arithmetic, [&left, &right], span);
                return self.pair_or_chain(node, side, operator == Operator::Add, &combine, sink);
            }
            _ => node.logic(),
        };
        if chosen != Some(side) {
            return self.pair_or_chain(node, side, false, &worse, sink);
        }
        let candidates = self.each_candidate(node, sink, &|wire, candidate| {
            let fed = wire.feed(candidate, sink);
            code!(__dp_any_candidate = true; #fed)
        });
        let empty = self.empty(node, sink);
        code!({ let mut __dp_any_candidate = false; #candidates if !__dp_any_candidate { #empty } })
    }

    fn pair_or_chain(self, node: &Node, side: Extreme, adds: bool, combine: Combine, sink: Sink) -> TokenStream {
        if let [Node { kind: Kind::Offer(left), .. }, Node { kind: Kind::Offer(right), .. }] = node.children()[..]
            && node.logic().is_none()
        {
            return self.binary([left, right], adds, combine, sink);
        }
        let candidates = self.each_candidate(node, sink, &|wire, candidate| {
            let latest = wire.node_of(candidate, sink.table);
            let joined = wire.junction(side, sink.table, &|total| wire.join(combine, total));
            code!({
                let __dp_second = #latest;
                __dp_chain = __dp::Some(if let __dp::Some(__dp_first) = __dp_chain { #joined } else { __dp_second });
            })
        });
        let (connect, empty) = (self.connect(&code!(__dp_source), sink), self.empty(node, sink));
        code!({
            let mut __dp_chain = __dp::None;
            #candidates
            if let __dp::Some(__dp_source) = __dp_chain { #connect } else { #empty }
        })
    }

    /// Hands each candidate to `take`. In logic, one that is known either decides or does not count.
    fn each_candidate(self, node: &Node, sink: Sink, take: &dyn Fn(Wire, &Node) -> TokenStream) -> TokenStream {
        let deciding = node.logic().map(|chosen| chosen == Extreme::Greatest);
        let label = Lifetime::new(&format!("'__dp_wired_{}", self.wiring.fresh()), Span::mixed_site());
        let offer = |wire: Wire, candidate: &Node| match deciding {
            Some(deciding) if !wire.is_live(candidate) => {
                let (known, taken) =
                    (wire.lower.value(candidate), take(wire, &Node::new(Kind::Bool(deciding), candidate.location)));
                code!({
                    let __dp_known: __dp::bool = #known;
                    if __dp_known == #deciding { #taken break #label; }
                })
            }
            _ => take(wire, candidate),
        };
        let candidates: TokenStream = (node.children().into_iter())
            .map(|child| if node.form().is_some() { offer(self, child) } else { self.offers(child, sink, &offer) })
            .collect();
        if deciding.is_some() { code!(#label: { #candidates }) } else { candidates }
    }

    fn offers(self, node: &Node, sink: Sink, offer: &dyn Fn(Wire, &Node) -> TokenStream) -> TokenStream {
        match &node.kind {
            Kind::Offer(candidate) => offer(self, candidate),
            Kind::Candidates(nodes) => nodes.iter().map(|node| self.offers(node, sink, offer)).collect(),
            Kind::Host(_) => {
                let none = self.lower.value(node);
                code!({ #none })
            }
            _ => self.control(node, sink.table, &|wire, tail| wire.offers(tail, sink, offer)),
        }
    }

    /// Sends what the reducer gives without a candidate.
    fn empty(self, node: &Node, sink: Sink) -> TokenStream {
        let (span, cell) = (node.location.start, &self.lower.function()[sink.table].cell);
        let value = match &node.kind {
            Kind::Reduce(Reduce { reducer: Reducer::Sum, .. }) => {
                self.lower.attempt(code!(__dp::Probe::<#cell>::NEW.zero()), span)
            }
            Kind::Reduce(Reduce { reducer: Reducer::Product, .. }) => {
                self.lower.attempt(code!(__dp::Probe::<#cell>::NEW.one()), span)
            }
            &Kind::Reduce(Reduce { reducer: reducer @ Reducer::Extreme(_), arithmetic, .. }) => {
                self.lower.reduce(&Reduce { reducer, candidates: Vec::new(), method: None, arithmetic }, span)
            }
            _ => {
                let undecided = node.logic() == Some(Extreme::Least);
                code!(#undecided)
            }
        };
        self.constant(&value, sink)
    }
}
