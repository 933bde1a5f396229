//! A `for` over a split point, whose best candidate the runtime finds from closures for its terms.

use crate::emit::lower::Lower;
use crate::emit::names::{list_entry, numbered, of_table};
use crate::emit::{Emitter, inlined};
use crate::ir::*;
use crate::plan::{Group, Shape, Splits};
use proc_macro2::{Span, TokenStream};

impl<'a> Lower<'a> {
    /// Takes `rounds`, or leaves them to `otherwise`.
    pub(super) fn at_best_split(
        self,
        variable: BindingId,
        plan: &'a Splits,
        rounds: &TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let (table, name, inlined) = (&self.function()[plan.table], &self.function()[variable].name, inlined());
        let (numbers, suits) = (self.emitter.numbers(plan.table, true), self.emitter.has_numbers(plan.table, true));
        let check = self.check_deferred();
        let plain = Lower { defers: false, special: None, reducer: None, is_partial: true, ..self };
        let term = |term: &'a Node| {
            let term = plain.value(term);
            code!(#numbers.hint(#term).exact()?)
        };
        let closure = |parts: &'a Vec<Node>| {
            let parts = parts.iter().map(term);
            code!(#inlined |#name| { let _ = &#name; __dp::Ok([#(#parts),*]) })
        };
        let statements = plan.statements.iter().map(|statement| plain.statement(statement, false));
        let (signs, terms) = (plan.rest.iter().map(|(sign, _)| sign), plan.rest.iter().map(|(_, node)| term(node)));
        let rest = code!({ #(#statements)* __dp::Ok([#((#signs, #terms)),*]) });
        let arguments = match &plan.shape {
            Shape::Intervals(sides) => {
                let [left, right] = sides.each_ref().map(closure);
                code!(#left, #right, #inlined || #rest)
            }
            Shape::Layers { parts, inner, .. } => {
                let (parts, Dimension { name: index, index_type, .. }) = (closure(parts), &table.dimensions[*inner]);
                code!(__dp::DenseKey::coordinates(__dp_key), #parts, #inlined |__dp_round, __dp_at| {
                    let (#index,): (#index_type,) = __dp::DenseKey::at([__dp_at]);
                    let (_, #name) = (&#index, __dp_round);
                    let _ = &#name;
                    #rest
                })
            }
        };
        let (kept, cell) = (numbered("splits", variable.0), &table.cell);
        let best = self.attempt(code!(__dp::Hint::<#cell, _>::new(__dp_best).exact()), Span::call_site());
        let taken = self.attempt(code!(__dp_total.take(#best)), Span::call_site());
        code!({
            #check
            match if #suits { #kept.best(#rounds, #arguments) } else { __dp::Err(__dp::Stop::Declined) } {
                __dp::Ok(__dp_best) => #taken,
                _ => { #otherwise }
            }
        })
    }
}

impl Emitter<'_> {
    /// What keeps the winners of a `for`, and how far its inequality has been checked.
    pub(super) fn splits(self, group: &Group, &Splits { table, least, ref shape, .. }: &Splits) -> TokenStream {
        let (stores, entry) =
            (of_table("stores", group.tables[0]), list_entry(group.position(table).unwrap_or_default()));
        let numbers = self.numbers(table, true);
        let arguments = code!(__dp_call, #numbers, #stores #entry.lengths());
        match shape {
            Shape::Intervals(_) => code!(__dp::Intervals::<_, #least>::new(#arguments)),
            Shape::Layers { inner, rises, .. } => {
                code!(__dp::Layers::<_, _, _, #inner, #rises, #least>::new(#arguments))
            }
        }
    }
}
