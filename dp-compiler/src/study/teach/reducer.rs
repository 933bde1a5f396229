//! Reducers: one expression where the candidates are fixed, and otherwise a loop around a running result.

use super::arithmetic::Operation;
use super::*;
use crate::study::helpers::Helper;

/// The candidates, if there are some and no loop or branch decides which.
pub fn fixed_candidates(reduce: &Reduce) -> Option<Vec<&Node>> {
    fn is_fixed(node: &Node) -> bool {
        matches!(node.kind, Kind::Offer(_))
            || matches!(&node.kind, Kind::Candidates(inner) if inner.iter().all(is_fixed))
    }
    let offers: Vec<&Node> = reduce.candidates.iter().flat_map(Node::offers).collect();
    (reduce.candidates.iter().all(is_fixed) && !offers.is_empty()).then_some(offers)
}

impl Teacher<'_> {
    pub(super) fn needs_steps(&self, reduce: &Reduce) -> bool {
        fixed_candidates(reduce).is_none() || matches!(reduce.reducer, Reducer::Label(_))
    }

    /// A function that gives the better of two values, and the first of two equal ones.
    pub(super) fn extreme_function(&self, side: Extreme, ty: &Ty) -> TokenStream {
        let name = word(Reducer::Extreme(side).laws().name);
        if self.is_const {
            let owner = ty.int().into_iter();
            return quote!(#(#owner::)* #name);
        } else if !matches!(ty, Ty::Int(_) | Ty::Open { .. }) {
            return self.helpers.name(Helper::Sided("Better", side)).into_token_stream();
        }
        if self.import("cmp", &name) { quote!(#name) } else { quote!(std::cmp::#name) }
    }

    /// The statements that a reducer needs, and its value after them.
    pub(super) fn reduce(&self, node: &Node, reduce: &Reduce) -> (TokenStream, TokenStream) {
        let ty = self.types.of(node);
        if let (Reducer::Soft(side, _), Ty::Int(_) | Ty::Open { .. }) = (reduce.reducer, &ty) {
            return self.reduce(node, &Reduce { reducer: Reducer::Extreme(side), ..reduce.clone() });
        }
        match (fixed_candidates(reduce), reduce.reducer, &ty) {
            (_, Reducer::Label(side), _) => self.winning_label(reduce, side),
            (Some(candidates), ..) => (TokenStream::new(), self.folded(node, reduce, &ty, &candidates)),
            (_, Reducer::Any | Reducer::All, _) => self.decision(reduce),
            (_, Reducer::Soft(_, table), _) => self.running(node, reduce, &self.types.cell(table)),
            (_, _, Ty::Int(_) | Ty::Float(_) | Ty::Number(_)) => self.running(node, reduce, &ty),
            _ => self.collected(node, reduce, &ty),
        }
    }

    fn folded(&self, node: &Node, reduce: &Reduce, ty: &Ty, candidates: &[&Node]) -> TokenStream {
        let join = |left: TokenStream, right: TokenStream| match (reduce.reducer, &reduce.method) {
            (_, Some(method)) if reduce.arithmetic == Arithmetic::Rust => quote!(#left.#method(#right)),
            (Reducer::Extreme(side) | Reducer::Label(side), _) => {
                let better = self.extreme_function(side, ty);
                quote!(#better(#left, #right))
            }
            (Reducer::Soft(side, table), _) => self.softly(side, table, [left, right]),
            (Reducer::Any, _) => sealed(quote!(#left || #right)),
            (Reducer::All, _) => sealed(quote!(#left && #right)),
            _ => self.apply(self.accumulation(node, reduce), left, right),
        };
        let is_soft = matches!(reduce.reducer, Reducer::Soft(..));
        candidates
            .iter()
            .map(|it| if is_soft { self.number(it) } else { self.value(it) })
            .reduce(join)
            .unwrap_or_default()
    }

    /// The loops and branches of `candidates`, with `take` giving the statements for each one offered.
    pub(super) fn each_candidate(&self, candidates: &[Node], take: &dyn Fn(&Node) -> TokenStream) -> TokenStream {
        Self::in_turn(candidates, &|candidate| self.branches(candidate, &|tail| self.offered(tail, take)))
    }

    /// The statements for a tail in a reducer, which is a candidate, `()`, or a way out such as `continue`.
    pub(super) fn offered(&self, tail: &Node, take: &dyn Fn(&Node) -> TokenStream) -> TokenStream {
        match &tail.kind {
            Kind::Offer(candidate) => take(candidate),
            Kind::Host(Host { form: Form::Aggregate, .. }) => TokenStream::new(),
            _ => self.using(tail, |exit| quote!(#exit;)),
        }
    }

    fn running(&self, node: &Node, reduce: &Reduce, ty: &Ty) -> (TokenStream, TokenStream) {
        let annotation = ty.spelling();
        let unit = |value: i128, float: TokenStream| match ty {
            Ty::Float(_) => float,
            _ => self.literal(value, &number(value), reduce.arithmetic),
        };
        let (name, empty) = match reduce.reducer {
            Reducer::Sum => ("total", unit(0, quote!(0.0))),
            Reducer::Product => ("total", unit(1, quote!(1.0))),
            reducer if reducer.side() == Some(Extreme::Least) => ("least", self.infinity(false, Some(ty))),
            _ => ("most", self.infinity(true, Some(ty))),
        };
        let name = self.local(name);
        let (start, rest) = match &reduce.candidates[..] {
            [Node { kind: Kind::Offer(first), .. }, rest @ ..] => {
                let start = self.using(first, |value| {
                    let value = self.by_value(first, value);
                    quote!(let mut #name: #annotation = #value;)
                });
                (start, rest)
            }
            all => (quote!(let mut #name: #annotation = #empty;), all),
        };
        let take = |candidate: TokenStream| match reduce.reducer {
            Reducer::Extreme(side) => {
                let better = self.extreme_function(side, ty);
                quote!(#name = #better(#name, #candidate);)
            }
            Reducer::Soft(side, table) => {
                let better = self.softly(side, table, [quote!(#name), candidate]);
                quote!(#name = #better;)
            }
            _ => {
                let update = self.update(self.accumulation(node, reduce), &quote!(#name), [quote!(#name), candidate]);
                quote!(#update;)
            }
        };
        let rest = self
            .each_candidate(rest, &|candidate| self.using(candidate, |value| take(self.by_value(candidate, value))));
        (quote!(#start #rest), quote!(#name))
    }

    /// How a sum or a product takes in a candidate.
    fn accumulation(&self, node: &Node, reduce: &Reduce) -> Operation {
        self.operation(node, reduce.reducer.laws().operator.unwrap_or(Operator::Multiply), reduce.arithmetic)
    }

    /// Names the temperature of a table, if it has one.
    pub(super) fn declare_temperature(&self, id: TableId) -> Option<TokenStream> {
        let Table { temperature, cell, .. } = &self.function[id];
        let (value, name) = (self.value(temperature.as_ref()?), self.temperature(id));
        self.variables.borrow_mut().push((name.clone(), quote!(#cell)));
        Some(self.optional(&name, quote!(let #name: #cell = #value;)))
    }

    pub(super) fn temperature(&self, id: TableId) -> Ident {
        self.shared(&format!("{}_temperature", self.function[id].name))
    }

    fn softly(&self, side: Extreme, table: TableId, [left, right]: [TokenStream; 2]) -> TokenStream {
        let Ty::Float(float) = self.types.cell(table) else {
            return self.decline("the file does not show which float a soft table holds");
        };
        let (better, temperature) = (self.helpers.name(Helper::Soft(side, float)), self.temperature(table));
        quote!(#better(#left, #right, #temperature))
    }

    /// `any` or `all`, which stops at the deciding candidate.
    fn decision(&self, reduce: &Reduce) -> (TokenStream, TokenStream) {
        let decider = reduce.reducer == Reducer::Any;
        let (name, undecided) = (self.local(if decider { "found" } else { "holds" }), !decider);
        let label = syn::Lifetime::new(&format!("'{name}"), Span::call_site());
        let not = undecided.then(|| quote!(!));
        let test = |candidate: TokenStream| quote!(if #not #candidate { break #label #decider; });
        let tests = self.each_candidate(&reduce.candidates, &|candidate| self.using(candidate, test));
        (quote!(let #name = #label: { #tests #undecided };), quote!(#name))
    }

    /// For a type with no value to start from.
    fn collected(&self, node: &Node, reduce: &Reduce, ty: &Ty) -> (TokenStream, TokenStream) {
        let list = self.local("candidates");
        let push = |candidate: TokenStream| quote!(#list.push(#candidate););
        let pushes = self.each_candidate(&reduce.candidates, &|candidate| self.using(candidate, push));
        let result = match (reduce.reducer, reduce.arithmetic) {
            (Reducer::Extreme(side), _) => {
                let better = self.extreme_function(side, ty);
                quote!(#list.into_iter().reduce(#better).expect("no candidate"))
            }
            (reducer, Arithmetic::Table(table)) => {
                let step = self.apply(self.accumulation(node, reduce), quote!(a), quote!(b));
                let of_none = self.total_of_none(table, reducer);
                quote!(#list.into_iter().reduce(|a, b| #step).unwrap_or_else(|| #of_none))
            }
            _ => {
                let total = self.helpers.name(Helper::Total(reduce.reducer, self.accumulation(node, reduce).operator));
                quote!(#total(#list))
            }
        };
        let mutable = (!pushes.is_empty()).then(|| quote!(mut));
        (quote!(let #mutable #list = Vec::new(); #pushes), result)
    }

    /// The 0 or 1 of a type that is not known to be a primitive, from the first trait that gives one.
    fn total_of_none(&self, table: TableId, reducer: Reducer) -> TokenStream {
        let (is_sum, name) = (reducer == Reducer::Sum, word(reducer.laws().name));
        let (unit, fold) = if is_sum { (quote!(0), "Sum") } else { (quote!(1), "Product") };
        let cell = &self.function[table].cell;
        let has = |name: &str| self.types.file.implements(cell, name);
        if has("From") && has("u8") {
            quote!(<#cell as From<u8>>::from(#unit))
        } else if !has(fold) && is_sum && has("Default") {
            quote!(<#cell>::default())
        } else if !has(fold) && (has("Add") || has("Mul")) {
            quote!(panic!("no candidate"))
        } else {
            quote!(std::iter::empty::<#cell>().#name())
        }
    }

    /// `argmin` or `argmax`.
    fn winning_label(&self, reduce: &Reduce, side: Extreme) -> (TokenStream, TokenStream) {
        let (winner, keep) = (self.local("winner"), self.helpers.name(Helper::Sided("Keep", side)));
        let offers = self.each_candidate(&reduce.candidates, &|candidate| {
            let Kind::Pick { label, value } = &candidate.kind else { return TokenStream::new() };
            let label = self.value(label);
            self.using(value, |value| quote!(#keep(&mut #winner, #label, #value);))
        });
        (quote!(let mut #winner = None; #offers), quote!(#winner.expect("no candidate").0))
    }
}
