//! A table's bound, and the tests that spare dead cells and dead rounds their evaluation.

mod quick;

use super::Emitter;
use super::lower::{Access, Exit, Lower, Special};
use super::names::{of_table, store_in};
use crate::analyse::dead;
use crate::ir::*;
use crate::plan::live::LiveRounds;
use proc_macro2::{Ident, Span, TokenStream};

impl<'a> Lower<'a> {
    /// Returns `cell`, or the infinity if that is beyond the bound. Until a cell `is_tested`, a NaN might be dead.
    pub fn bounded(self, id: TableId, bound: &'a Bound, cell: &TokenStream, is_tested: &TokenStream) -> TokenStream {
        let (span, upper) = (bound.value.location.start, bound.side == Extreme::Least);
        let (arithmetic, limit) = (self.arithmetic(Arithmetic::Table(id), span), self.aside().place(&bound.value));
        let marked = self.trail.filter(|way| way.is_exhaustive()).map(|_| code!(__dp_trail.bound(__dp_limit);));
        let check = self.check_deferred();
        code! { span =>
            let __dp_cell = #cell;
            let __dp_limit = &(#limit);
            #check
            let __dp_cell = #arithmetic.bounded::<#upper, _>(__dp_cell, __dp_limit, #is_tested);
            #marked
            return __dp_cell;
        }
    }

    /// Where `is_wanted`, returns the infinity if every candidate of the cell adds to a dead read.
    pub fn unless_dead(self, id: TableId, bound: &Bound, is_wanted: &TokenStream) -> Option<TokenStream> {
        let mut tests = dead::of_cells(self.function(), &self.function()[id]);
        tests.truncate(tests.iter().rposition(|test| !dead::is_never(&test.value))? + 1);
        let lower = Lower { special: None, is_partial: true, ..self.aside() };
        let tried = lower.tried(id, &tests, &|test, span| code!(span => break '__dp_dead #test;));
        let unmatched = (!tests.iter().any(Clause::matches_all)).then(|| code!(false));
        let infinity = self.infinity(id, bound.side);
        let (check, allowed) = (self.check_deferred(), allowed());
        Some(code!(if #is_wanted {
            #allowed
            let __dp_is_dead = '__dp_dead: { #tried #unmatched };
            #check
            if __dp_is_dead { return __dp::Ok(#infinity); }
        }))
    }

    /// The body of a `for`, which in a `min` or `max` leaves out a round that is dead.
    pub fn round(self, body: &'a Node) -> TokenStream {
        let written = self.value(body);
        let Some(test) = self.reducer.and_then(|reduce| dead::of_round(self.function(), reduce, body)) else {
            return written;
        };
        let (test, allowed) = (Lower { special: None, is_partial: true, ..self.aside() }.value(&test), allowed());
        code!({ #allowed let __dp_is_dead = #test; if !__dp_is_dead { #written } })
    }

    /// A `for` that goes over only the live parts of a row, if it is such a one.
    pub fn live_rounds(self, pattern: &Pattern, items: &'a Node, body: &'a Node, span: Span) -> Option<TokenStream> {
        let LiveRounds { table, place, is_dead_outside, read, is_bare } =
            LiveRounds::of(self.function(), self.reducer?, pattern, items, body)?;
        let history = self.emitter.history(table)?;
        let counted = if items.rounds()?.inclusive { code!(inclusive) } else { code!(exclusive) };
        let place = place.iter().map(|part| Lower { special: None, ..self.aside() }.value(part));
        let (items, mentions, pattern, round) =
            (self.aside().value(items), self.mentions(pattern), &pattern.syntax, self.round(body));
        Some(self.counted(body, |count| {
            let plain = code!(span => for __dp_part in __dp_parts.each() { for #pattern in __dp_part { #count #mentions #round } });
            let sliced = self.store_being_filled(table).map(|store| {
                let (upper, row) = (self.function()[table].is_bounded_for(Extreme::Least), code!(#store.cells_of(__dp_careful, &__dp_parts)));
                let round = Lower { special: Some(&AtHand(read.clone())), is_partial: true, ..self }.value(body);
                let started = self.start_from_infinity();
                if is_bare {
                    return code!(span => if let __dp::Some(__dp_row) = #row {
                        #started
                        for __dp_cells in __dp_parts.slices(__dp_row) { for &__dp_at_hand in __dp_cells { #count #round } }
                    } else);
                }
                code!(span => if let __dp::Some(__dp_listed) = #row.and_then(|__dp_row| __dp_parts.listed(__dp_row)) {
                    #started
                    #[allow(unused_variables)]
                    for (#pattern, __dp_at_hand) in __dp_listed { #count if __dp::live::lives::<#upper, _>(__dp_at_hand) { #round } }
                } else)
            });
            code!(span => {
                let __dp_history = #history.borrow();
                let __dp_parts = __dp_history.parts([#(#place),*], #is_dead_outside, __dp::partition::Counted::#counted(#items));
                #sliced { #plain }
            })
        }))
    }

    fn store_being_filled(self, table: TableId) -> Option<TokenStream> {
        let (Access::Tabulated(group, _), Exit::Return) = (self.access, self.exit) else { return None };
        group.live().iter().any(|live| live.tables.contains(&table)).then(|| store_in(group, table))
    }

    /// A reducer of floats is much faster once it is known to have a candidate.
    fn start_from_infinity(self) -> Option<TokenStream> {
        let &Reduce { reducer: Reducer::Extreme(side), arithmetic: Arithmetic::Table(table), .. } = self.reducer?
        else {
            return None;
        };
        let infinity = self.infinity(table, side);
        (self.function()[table].class == CellClass::Float).then(|| code!(__dp_total.take(#infinity)?;))
    }

    /// The one that loses the extreme on `side`.
    fn infinity(self, table: TableId, side: Extreme) -> TokenStream {
        let arithmetic = of_table("arithmetic", table);
        if side == Extreme::Least { code!(#arithmetic.infinity()) } else { code!(#arithmetic.negative_infinity()) }
    }
}

/// Gives the reads with this fingerprint the cell that a loop has at hand.
struct AtHand(String);

impl Special for AtHand {
    fn lower<'a>(&self, _: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        (node.read().is_some() && node.fingerprint() == self.0).then(|| code!(__dp_at_hand))
    }
}

impl Emitter<'_> {
    /// The variable that tells where a table's rows live, if it has one.
    pub fn history(self, table: TableId) -> Option<Ident> {
        let tables = self.plan.group_of(table)?.tabulation()?.histories().find(|tables| tables.contains(&table))?;
        Some(of_table("history", tables[0]))
    }
}

/// A test lacks the terms, and so some uses of what its patterns bind.
fn allowed() -> TokenStream {
    code!(#[allow(unused_variables)])
}
