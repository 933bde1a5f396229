//! Rules that leave the trail of every solution: all the candidates of each choice, and the terms that they add up.

use super::lower::{Lower, Special};
use super::{Emitter, names::of_table};
use crate::ir::*;
use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;

/// Lowers the operators and reducers of one table whose values differ between solutions.
pub struct Terms<'f> {
    table: TableId,
    varying: Vec<&'f Node>,
}

impl<'f> Terms<'f> {
    pub fn of(emitter: Emitter<'f>, table: TableId) -> Self {
        Self { table, varying: emitter.plan.ways.solutions.varying(emitter.function, table) }
    }

    /// The reducer, if it is one of these.
    fn recorded<'a>(&self, reduce: Option<&'a Reduce>) -> Option<&'a Reduce> {
        let reduce = reduce?;
        let is_it = |node: &&Node| matches!(&node.kind, Kind::Reduce(other) if std::ptr::eq(other, reduce));
        self.varying.iter().any(is_it).then_some(reduce)
    }

    fn reduce<'a>(lower: Lower<'a>, reduce: &'a Reduce, span: Span) -> TokenStream {
        let value = match reduce.reducer {
            Reducer::Any => {
                let candidates = Lower { reducer: Some(reduce), ..lower }.candidates(&reduce.candidates);
                code!(span => { let mut __dp_total = false; #candidates __dp_total })
            }
            _ => lower.reduce(reduce, span),
        };
        let start =
            if matches!(reduce.reducer, Reducer::Sum | Reducer::All) { code!(begin_sum) } else { code!(begin_choice) };
        code!(span => ({
            let mut __dp_group = __dp_trail.#start();
            let __dp_reduced = #value;
            __dp_trail.end(__dp_group);
            __dp_reduced
        }))
    }

    fn offer<'a>(&self, lower: Lower<'a>, reduce: &'a Reduce, candidate: &'a Node) -> TokenStream {
        let (span, value) = (candidate.location.start, lower.value(candidate));
        let table = if let Arithmetic::Table(table) = reduce.arithmetic { table } else { self.table };
        let infinite = lower.function()[table].has_infinities;
        let taken = match reduce.reducer {
            Reducer::Any => code!(span => __dp_total |= __dp_candidate;),
            _ => lower.aside().take(reduce, candidate),
        };
        code!(span => {
            __dp_trail.begin_candidate(&__dp_group);
            let __dp_candidate = #value;
            __dp_trail.end_candidate(&mut __dp_group, &__dp_candidate, #infinite);
            #taken
        })
    }
}

impl Special for Terms<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        lower.trail?;
        match &node.kind {
            Kind::Reduce(reduce) => Some(Self::reduce(lower, self.recorded(Some(reduce))?, node.location.start)),
            Kind::Offer(candidate) => Some(self.offer(lower, self.recorded(lower.reducer)?, candidate)),
            Kind::Binary { operator, token, left, right, arithmetic } if is_among(&self.varying, node) => {
                let (span, subtracts) = (token.span(), *operator == Operator::Subtract);
                let [left, right] = [left, right].map(|operand| {
                    let value = lower.value(operand);
                    code!(span => ({
                        let __dp_start = __dp_trail.mark();
                        let __dp_term = #value;
                        __dp_trail.term(__dp_start, &__dp_term);
                        __dp_term
                    }))
                });
                let total = lower.apply_over(node, *operator, *arithmetic, [&left, &right], span);
                Some(code!(span => ({ let __dp_sum = #total; __dp_trail.combine(#subtracts); __dp_sum })))
            }
            _ => None,
        }
    }
}

impl Emitter<'_> {
    /// What a question about all the solutions of a cell of `table` is told, after the cell and before its own arguments.
    pub fn ranking(self, way: Way, table: TableId) -> TokenStream {
        let solutions = &self.plan.ways.solutions;
        let least = solutions.side(self.function, table) == Some(Extreme::Least);
        let temperatures = solutions.tables(table).into_iter().map(|table| of_table("temperature", table));
        let infinite = self.function[table].has_infinities;
        match way {
            Way::Sample | Way::Marginals => code!(#least, &[#(#temperatures),*]),
            Way::Top => code!(#least, #infinite),
            _ => code!(#least),
        }
    }
}
