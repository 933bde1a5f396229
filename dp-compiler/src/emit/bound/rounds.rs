//! A `for` that goes over only the live parts of a row.

use crate::emit::lower::{Access, Exit, Lower, Special};
use crate::emit::names::store_in;
use crate::ir::*;
use crate::plan::live::LiveRounds;
use proc_macro2::{Span, TokenStream};

/// Lowers a round whose cell the loop has at hand.
struct AtHand<'r> {
    /// The fingerprint of the read.
    read: &'r str,
    /// The candidates that go to `__dp_best`, and not straight to their reducer.
    offers: Vec<*const Node>,
    /// No cell is NaN during a fast fill.
    is_bare: bool,
}

impl Special for AtHand<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        match &node.kind {
            Kind::Read(_) if node.fingerprint() == self.read => Some(code!(__dp_at_hand)),
            Kind::Offer(candidate) if self.offers.contains(&std::ptr::from_ref(&**candidate)) => {
                let (candidate, may_be_nan) = (lower.value(candidate), !self.is_bare);
                Some(code!({ let __dp_candidate = #candidate; __dp_best.take(__dp_candidate, #may_be_nan)?; }))
            }
            _ => None,
        }
    }
}

impl<'a> Lower<'a> {
    pub fn live_rounds(self, pattern: &Pattern, items: &'a Node, body: &'a Node, span: Span) -> Option<TokenStream> {
        let rounds = LiveRounds::of(self.function(), self.reducer?, pattern, items, body)?;
        let (history, is_dead_outside) = (self.emitter.history(rounds.table)?, rounds.is_dead_outside);
        let counted = if items.rounds()?.inclusive { code!(inclusive) } else { code!(exclusive) };
        let place = rounds.place.iter().map(|part| Lower { special: None, ..self.aside() }.value(part));
        let (items, mentions, round) = (self.aside().value(items), self.mentions(pattern), self.round(body));
        Some(self.counted(body, |count| {
            let (pattern, stored) = (&pattern.syntax, self.stored_rounds(&rounds, pattern, body, count.as_ref()));
            code!(span => {
                let __dp_history = #history.borrow();
                let __dp_parts = __dp_history.parts([#(#place),*], #is_dead_outside, __dp::partition::Counted::#counted(#items));
                #stored { for __dp_part in __dp_parts.each() { for #pattern in __dp_part { #count #mentions #round } } }
            })
        }))
    }

    /// An `if` up to its `else`, which takes the cells straight from a store that is being filled.
    fn stored_rounds(
        self,
        rounds: &LiveRounds,
        pattern: &Pattern,
        body: &'a Node,
        count: Option<&TokenStream>,
    ) -> Option<TokenStream> {
        let (Access::Tabulated(group, _), Exit::Return) = (self.access, self.exit) else { return None };
        let live = group.live().iter().find(|live| live.tables.contains(&rounds.table))?;
        let (store, upper) =
            (store_in(group, rounds.table), self.function()[rounds.table].is_bounded_for(Extreme::Least));
        let floats = match *self.reducer? {
            Reduce { reducer: Reducer::Extreme(_), arithmetic: Arithmetic::Table(table), .. } => {
                Some(&self.function()[table]).filter(|table| table.class == CellClass::Float).map(|table| &table.cell)
            }
            _ => None,
        };
        let start = floats.map(|cell| code!(let mut __dp_best = __dp::live::BestFloat::<#cell, #upper>::NONE;));
        let end = floats.map(|_| code!(__dp_total.take(__dp_best.0)?;));
        let offers = body.offers().into_iter().filter(|_| floats.is_some()).map(std::ptr::from_ref).collect();
        let at_hand = &AtHand { read: &rounds.read, offers, is_bare: rounds.is_bare };
        let round = Lower { special: Some(at_hand), is_partial: true, ..self }.value(body);
        let row = code!(#store.cells_of(__dp_careful, &__dp_parts));
        if rounds.is_bare {
            return Some(code!(if let __dp::Some(__dp_row) = #row {
                #start
                for __dp_cells in __dp_parts.slices(__dp_row) { for &__dp_at_hand in __dp_cells { #count #round } }
                #end
            } else));
        }
        let (pattern, lists_only_live) = (&pattern.syntax, live.stencil.is_none() && live.tables.len() == 1);
        let allowed = super::allowed();
        Some(code!(if let __dp::Some(__dp_listed) = #row.and_then(|__dp_row| __dp_parts.listed(__dp_row)) {
            #start
            #allowed
            for (#pattern, __dp_at_hand) in __dp_listed {
                #count
                if #lists_only_live || __dp::live::lives::<#upper, _>(__dp_at_hand) { #round }
            }
            #end
        } else))
    }
}
