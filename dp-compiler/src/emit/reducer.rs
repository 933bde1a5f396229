//! Reducers, clamps and picks. A reducer keeps `__dp_total`, and each candidate goes to it where it stands.

use super::lower::{Lower, spanning};
use super::names::of_table;
use crate::ir::*;
use proc_macro2::{Span, TokenStream};
use quote::quote;

/// How many candidates of a soft reducer with a `for` are weighed at once.
const SOFT_ROOM: usize = 32;

impl<'a> Lower<'a> {
    pub fn reduce(self, reduce: &'a Reduce, span: Span) -> TokenStream {
        if let (Some(method), Arithmetic::Rust) = (&reduce.method, reduce.arithmetic) {
            let [receiver, argument] = [0, 1].map(|position| self.place(reduce.candidates[position].children()[0]));
            return quote!(#receiver.#method(#argument));
        }
        let arithmetic = self.arithmetic(reduce.arithmetic, span);
        let candidates = Self { reducer: Some(reduce), ..self }.candidates(&reduce.candidates);
        let contest = self.trail.map(|_| code!(let mut __dp_winner = __dp_trail.contest();));
        let contested = |value: TokenStream| match self.is_on_chain() {
            true => {
                code!(span => ({ #contest let __dp_decided = #value; __dp_trail.decide(__dp_winner); __dp_decided }))
            }
            false if contest.is_some() => code!(span => ({ #contest #value })),
            false => value,
        };
        let finish = || self.attempt(code!(span => __dp_total.finish()), span);
        let or_else = |empty: TokenStream| {
            let empty = self.attempt(code!(span => __dp::Probe::of_option(&__dp_total).#empty()), span);
            code!(span => match __dp_total { __dp::Some(__dp_total) => __dp_total, __dp::None => #empty })
        };
        let extreme = |side: Extreme| match side {
            Extreme::Least => code!(span => #arithmetic.least()),
            Extreme::Greatest => code!(span => #arithmetic.greatest()),
        };
        let (start, finish) = match reduce.reducer {
            Reducer::Extreme(side) => (extreme(side), finish()),
            Reducer::Soft(side, table) => {
                let (hard, best, least) = (extreme(side), finish(), side == Extreme::Least);
                let temperature = of_table("temperature", table);
                let parts = || reduce.candidates.iter().flat_map(Node::value_positions);
                let has_loop = parts().any(|part| matches!(part.kind, Kind::For { .. }));
                let room = if has_loop { SOFT_ROOM } else { reduce.candidates.iter().flat_map(Node::offers).count() };
                let rivals = code!(span => let __dp_room = &mut [0.0; #room]; let mut __dp_rivals = #temperature.rivals::<#least>(__dp_room));
                (
                    code!(span => #hard; #rivals),
                    code!(span => match #best { __dp_best => __dp::Probe::of(&__dp_best).softened(__dp_best, &mut __dp_rivals) }),
                )
            }
            Reducer::Label(side) => {
                let least = side == Extreme::Least;
                (code!(span => __dp::Labelled::<_, _, #least>::start()), finish())
            }
            Reducer::Sum => (code!(span => #arithmetic.empty_sum()), or_else(code!(span => zero))),
            Reducer::Product => (code!(span => #arithmetic.empty_product()), or_else(code!(span => one))),
            Reducer::Any | Reducer::All => {
                let (label, undecided) = (decision_label(reduce), reduce.reducer == Reducer::All);
                return contested(code!(span => (#label: { #candidates #undecided })));
            }
        };
        contested(code!(span => ({ let mut __dp_total = #start; #candidates #finish })))
    }

    pub fn candidates(self, candidates: &'a [Node]) -> TokenStream {
        let candidates = candidates.iter().map(|candidate| self.value(candidate));
        code!({ #(#candidates;)* })
    }

    pub fn offer(self, candidate: &'a Node) -> TokenStream {
        let Some(reduce) = self.reducer else { return self.value(candidate) };
        let span = candidate.location.start;
        let value = match (&candidate.kind, reduce.reducer) {
            (Kind::Pick { label, value }, Reducer::Label(_)) => {
                let (label, value) = (self.value(label), self.aside().value(value));
                self.tentatively(candidate, code!(span => (#label, #value)))
            }
            // A loop that a normal form has made a sum may have added values of any type.
            (_, Reducer::Sum) => self.number(reduce.arithmetic, self.value(candidate)),
            _ => self.value(candidate),
        };
        let taken = self.take(reduce, candidate);
        code!(span => { let __dp_candidate = #value; #taken })
    }

    /// Gives the reducer `__dp_candidate`, which is the value of `candidate`.
    pub fn take(self, reduce: &'a Reduce, candidate: &'a Node) -> TokenStream {
        let span = candidate.location.start;
        let judge = |wins: TokenStream| match self.trail {
            Some(_) => code!(span => __dp_trail.judge(&mut __dp_winner, #wins);),
            None => code!(span => let _ = #wins;),
        };
        match reduce.reducer {
            Reducer::Soft(..) => {
                let rival = code!(span => __dp::Probe::of(&__dp_candidate).rival(__dp_candidate, &mut __dp_rivals));
                judge(self.attempt(code!(span => __dp_total.offer(#rival)), span))
            }
            Reducer::Extreme(_) | Reducer::Label(_) => {
                let offered = spanning(&code!(span => __dp_candidate), candidate.location);
                let is_silent = self.trail.is_none() && matches!(reduce.reducer, Reducer::Extreme(_));
                let method = if is_silent { code!(span => take) } else { code!(span => offer) };
                judge(self.attempt(code!(span => __dp_total.#method(#offered)), span))
            }
            Reducer::Any => {
                let (judged, label) = (judge(code!(span => __dp_candidate)), decision_label(reduce));
                code!(span => #judged if __dp_candidate { break #label true; })
            }
            Reducer::All => {
                let label = decision_label(reduce);
                code!(span => if __dp_candidate {} else { break #label false; })
            }
            Reducer::Sum | Reducer::Product => {
                let operator = reduce.reducer.laws().operator.unwrap_or(Operator::Add);
                let total = self.apply_over(
                    candidate,
                    operator,
                    reduce.arithmetic,
                    [&code!(span => __dp_left), &code!(span => __dp_right)],
                    span,
                );
                code!(span => __dp_total = __dp::Some(match __dp::alike(__dp_total, __dp_candidate) {
                    (__dp::Some(__dp_left), __dp_right) => #total,
                    (__dp::None, __dp_first) => __dp_first,
                });)
            }
        }
    }

    pub fn clamp(self, side: Extreme, bound: &'a Node, value: &'a Node, span: Span) -> TokenStream {
        let (bound, value) = (self.value(bound), self.value(value));
        let clamp = if side == Extreme::Least { code!(span => at_least) } else { code!(span => at_most) };
        self.attempt(code!(span => __dp::#clamp(#bound, #value)), span)
    }

    /// A label is only computed for a question that gives it. Elsewhere it is still checked, and its variables count as used.
    pub fn pick(self, label: &'a Node, value: &'a Node) -> TokenStream {
        let (span, is_diverging) = (label.location.start, value.diverges());
        let (mut label, value) = (self.aside().value(label), self.value(value));
        if let Some(table) = self.table {
            let labels = of_table("labels", table);
            label = code!(span => #labels.alike(#label));
        }
        match self.trail {
            Some(way) if way.has_labels() => {
                let ended = code!(span => let __dp_picked = #value; __dp_trail.end_pick(); __dp_picked);
                let value = if is_diverging { value } else { ended };
                code!(span => ({ let __dp_label = #label; __dp_trail.pick(__dp_label); #value }))
            }
            _ => code!(span => ({ if false { let _ = #label; } #value })),
        }
    }
}

/// The block that an `any` or `all` leaves once it is decided. It is numbered so that one inside it shadows no label.
fn decision_label(reduce: &Reduce) -> syn::Lifetime {
    let is_reducer = |node: &&Node| matches!(node.kind, Kind::Reduce(_));
    let inner = reduce.candidates.iter().flat_map(Node::descendants).filter(is_reducer).count();
    syn::Lifetime::new(&format!("'__dp_decided_{inner}"), Span::mixed_site())
}
