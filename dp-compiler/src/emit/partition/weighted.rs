//! A `for` over a cell plus a weight, which runs in lanes where the runtime agrees, and in the ordinary way elsewhere.

use crate::emit::lower::{Access, Lower, Special, order_of_read};
use crate::emit::names::{list_entry, numbered, of_table, store_in};
use crate::emit::{Emitter, inlined};
use crate::ir::*;
use crate::plan::{Cells, Group, OrderCheck, Weighted, sieve};
use proc_macro2::TokenStream;

/// In a copy of the loop's body, leaves with the candidate's read, or with nothing, in place of offering it.
struct Found<'a>(&'a Weighted);

impl Special for Found<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let (Kind::Offer(_), None) = (&node.kind, lower.reducer) else { return None };
        let Cells::Gathered = self.0.cells else { return Some(code!(*__dp_found = __dp::Some(()))) };
        let (numbers, cell) = (lower.emitter.numbers(self.0.table, false), lower.value(&self.0.read));
        Some(code!(*__dp_found = __dp::Some(#numbers.hint(#cell).exact()?)))
    }
}

impl<'a> Lower<'a> {
    /// Takes the rounds `given`, or leaves them to `otherwise` as `__dp_given`.
    pub(super) fn with_weights(
        self,
        node: &'a Node,
        plan: &'a Weighted,
        given: &TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let (Kind::For { pattern, items, body, .. }, false) = (&node.kind, self.defers) else {
            return code!(match #given { __dp_given => { #otherwise } });
        };
        let variable = pattern.bindings[0];
        let sieve = sieve::find(self.function(), variable, body);
        let (name, kept, inlined) = (&self.function()[variable].name, numbered("weighted", variable.0), inlined());
        let (numbers, suits) =
            (self.emitter.numbers(plan.table, false), self.emitter.has_numbers(plan.table, plan.needs_integers));
        let (span, plain) = (body.location.start, Lower { special: None, reducer: None, is_partial: true, ..self });
        let (body, weight) = (Lower { special: Some(&Found(plan)), ..plain }.value(body), plain.value(&plan.weight));
        let found =
            code!(#inlined |#name| { let (__dp_found, _) = (&mut __dp::None, &#name); #body; __dp::Ok(*__dp_found) });
        let cells = match (&plan.cells, &plan.read.kind) {
            (&Cells::InRow { is_guarded, is_fixed }, Kind::Read(read)) => {
                let row = plain.row_of(read);
                code!([#is_guarded, #is_fixed], #found, #inlined || #kept.row({ #row }?).exact())
            }
            _ => found,
        };
        let (cell, result) = (&self.function()[plan.table].cell, plain.value(&plan.result));
        let (best, least) = (self.attempt(code!(__dp::Hint::<#cell, _>::new(__dp_best).exact()), span), plan.least);
        let doubt = (!plan.is_as_written).then(|| code!(&& __dp::partition::is_certain::<#least, _>(#numbers, #numbers.hint(__dp::Clone::clone(&__dp_best)).exact())));
        let mask =
            (!sieve.tests.is_empty()).then(|| plain.sifted(&sieve, &code!(__dp::Some(__dp_rounds.mask)))).into_iter();
        // With fewer rounds, gathering their cells costs more than lanes save. The optimiser unrolls a constant range.
        let is_long = items.rounds().filter(|_| matches!(plan.cells, Cells::Gathered)).map(|_| {
            let fewest: usize = if items.variables().next().is_some() { 3 } else { 8 };
            code!(&& __dp::partition::Items(&__dp_given).rounds().len >= #fewest)
        });
        let taken = self.attempt(code!(__dp_total.take(__dp_best)), span);
        code!(span => match #given { __dp_given => {
            use __dp::partition::Unweighted as _;
            let __dp_best = if #suits #is_long { #kept.best(
                __dp::DenseKey::coordinates(__dp_key),
                __dp_careful,
                #inlined || {
                    let mut __dp_rounds = __dp::partition::Items(&__dp_given).rounds();
                    #(__dp_rounds.mask = #mask.unwrap_or(0);)*
                    __dp::Ok(__dp_rounds)
                },
                #cells,
                #inlined |#name| { let _ = &#name; #numbers.hint(#weight).exact() },
            ) } else { __dp::Err(__dp::Stop::Declined) };
            match match __dp_best { __dp::Ok(__dp_best) => { let __dp_best = #best; __dp::Some(#result) } _ => __dp::None } {
                __dp::Some(__dp_best) if true #doubt => #taken,
                _ => { #otherwise }
            }
        } })
    }

    /// The statements that give the row of a read, if the fill has passed it.
    fn row_of(self, read: &'a Read) -> Option<TokenStream> {
        let Access::Tabulated(group, tabulation) = self.access else { return None };
        let (last, store) = (read.subscripts.len() - 1, store_in(group, read.table));
        let subscripts = self.function()[read.table].dimensions.iter().zip(&read.subscripts[..last]);
        let subscripts = subscripts.map(|(dimension, subscript)| self.subscript(dimension, subscript));
        let is_filled = tabulation.checks.get(&read.id).map(|check| {
            let loops = check.loops.iter().copied().take_while(|&(_, target, _)| target != last).collect();
            let when = order_of_read(&OrderCheck { loops, tie: std::cmp::Ordering::Equal });
            code!(if #when.is_ge() { return __dp::Err(__dp::Stop::Declined); })
        });
        Some(code!(let __dp_at = [#(#subscripts,)* 0]; #is_filled #store.row_onwards(&__dp_at)))
    }
}

impl Emitter<'_> {
    /// What keeps the weights of a `for`.
    pub(super) fn weights(
        self,
        group: &Group,
        &Weighted { table, inner, least, ref cells, .. }: &Weighted,
    ) -> TokenStream {
        let (numbers, stores) = (self.numbers(table, false), of_table("stores", group.tables[0]));
        let (entry, count) =
            (list_entry(group.position(table).unwrap_or_default()), self.function[table].dimensions.len());
        let kind = if let Cells::Gathered = cells { code!(Gathered) } else { code!(InRow) };
        code!(__dp::partition::#kind::<_, #count, #inner, #least>::new(__dp_call, #numbers, &#stores #entry.layout))
    }
}
