//! Reducers and clamps, with the comparisons of primitive types.

use super::*;

impl Site<'_> {
    pub fn reduce(self, reduce: &Reduce, span: Span) -> TokenStream {
        let Reduce { reducer, candidates, method, arithmetic } = reduce;
        if let (Some(method), Arithmetic::Rust) = (method, arithmetic) {
            let [receiver, argument] = [0, 1].map(|position| self.value(candidates[position].children()[0]));
            return quote!(#receiver.#method(#argument));
        }
        let each = |take: &dyn Fn(Site, &Node) -> TokenStream| self.candidates(candidates, take);
        match *reducer {
            Reducer::Extreme(side) | Reducer::Soft(side, _) | Reducer::Label(side) => {
                let labelled = matches!(reducer, Reducer::Label(_));
                let offered = each(&|site, candidate| match &candidate.kind {
                    Kind::Pick { label, value } if labelled => {
                        site.contest(side, &self.value(label), &self.primitive(value), span)
                    }
                    _ => site.contest(side, &code!(()), &self.primitive(candidate), span),
                });
                let least = side == Extreme::Least;
                let empty = match self.arithmetic(*arithmetic) {
                    Some(own) if !labelled && matches!(arithmetic, Arithmetic::Table(_)) => {
                        self.attempt(&code!(#own.empty_extreme(#least)), span)
                    }
                    _ => self.fail(&code!(__dp::Stop::NoCandidate), span),
                };
                let winner = if labelled { code!((__dp_winner, _)) } else { code!((_, __dp_winner)) };
                code!(span => ({
                    let mut __dp_best = __dp::None;
                    #offered
                    match __dp_best { __dp::Some(#winner) => __dp_winner, __dp::None => #empty }
                }))
            }
            Reducer::Sum | Reducer::Product => {
                let (operator, start) = match (reducer, self.arithmetic(*arithmetic)) {
                    (Reducer::Sum, _) => (Operator::Add, code!(span => <_ as __dp_const::Scalar>::ZERO)),
                    (_, Some(arithmetic)) => (Operator::Multiply, code!(span => #arithmetic.empty_product())),
                    (_, None) => (Operator::Multiply, code!(span => <_ as __dp_const::Scalar>::ONE)),
                };
                let offered = each(&|site, candidate| {
                    let (span, value) = (candidate.location.start, self.primitive(candidate));
                    let total = site.binary(operator, *arithmetic, &code!(__dp_total), &code!(span => __dp_term), span);
                    code!({ let __dp_term = #value; __dp_total = #total; })
                });
                let number = self.type_of(*arithmetic);
                code!(span => ({ let mut __dp_total: #number = #start; #offered __dp_total }))
            }
            Reducer::Any | Reducer::All => {
                let (label, deciding) = (self.label(), *reducer == Reducer::Any);
                let offered = each(&|site, candidate| {
                    let value = site.value(candidate);
                    code!({ let __dp_flag: __dp::bool = #value; if __dp_flag == #deciding { break #label #deciding; } })
                });
                let undecided = !deciding;
                code!(span => (#label: { #offered #undecided }))
            }
        }
    }

    pub fn candidates(self, nodes: &[Node], take: &dyn Fn(Site, &Node) -> TokenStream) -> TokenStream {
        let each = nodes.iter().map(|node| self.candidate(node, take));
        code!({ #(#each;)* })
    }

    fn candidate(self, node: &Node, take: &dyn Fn(Site, &Node) -> TokenStream) -> TokenStream {
        match &node.kind {
            Kind::Offer(candidate) => take(self.blaming(node), candidate),
            Kind::Candidates(nodes) => self.candidates(nodes, take),
            _ => self.around(node, &|tail| self.candidate(tail, take)),
        }
    }

    /// Keeps `(label, value)` in `__dp_best` if the value is the first of the best.
    pub fn contest(self, side: Extreme, label: &TokenStream, value: &TokenStream, span: Span) -> TokenStream {
        let (beats, check) = (beats(side), self.comparable(&code!(__dp_new.1), span));
        code!(span => {
            let __dp_new = (#label, #value);
            #check
            __dp_best = __dp::Some(match __dp_best {
                __dp::Some(__dp_old) => match [__dp_new, __dp_old] {
                    [__dp_new, __dp_old] => if __dp_new.1 #beats __dp_old.1 { __dp_new } else { __dp_old },
                },
                __dp::None => __dp_new,
            });
        })
    }

    pub fn clamp(self, side: Extreme, bound: &Node, value: &Node, span: Span) -> TokenStream {
        let (bound, value, passes) = (self.value(bound), self.value(value), beats(side));
        let checks = [code!(__dp_bound), code!(__dp_free)].map(|operand| self.comparable(&operand, span));
        code!(span => ({
            let [__dp_bound, __dp_free] = [#bound, #value];
            #(#checks)*
            if __dp_free #passes __dp_bound { __dp_bound } else { __dp_free }
        }))
    }

    /// Only a NaN differs from itself.
    fn comparable(self, value: &TokenStream, span: Span) -> TokenStream {
        let failure = self.fail(&code!(__dp::Stop::NotANumber), span);
        code!(span => let __dp_same = #value; if __dp_same != #value { #failure })
    }
}

pub fn beats(side: Extreme) -> TokenStream {
    if side == Extreme::Least { code!(<) } else { code!(>) }
}
