//! A rule that has a fault of its own runs once more, in cold code. There no step overflows before 128 bits, and a fault
//! tells its expression and its line.

pub mod widen;

use super::Emitter;
use super::lower::{Access, Exit, Lower};
use super::names::of_table;
use crate::analyse::facts::Effects;
use crate::ir::*;
use proc_macro2::TokenStream;
use std::collections::BTreeSet;

/// Which of a table's clauses are meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clauses {
    OfCells,
    Sentinels,
}

impl Emitter<'_> {
    /// The tables that the user declared. Any others are their twins.
    fn declared(self) -> usize {
        self.function.systems.iter().map(|system| system.tables.len()).sum()
    }

    pub fn is_exact(self) -> bool {
        self.function.tables.len() > self.declared()
    }

    /// The table whose twin this is, if it is one.
    pub fn twin_of(self, table: TableId) -> Option<TableId> {
        table.0.checked_sub(self.declared()).map(TableId)
    }

    /// What `body` makes of the function with these clauses widened, unless no operator in them can fault.
    pub fn exactly(
        self,
        id: TableId,
        which: Clauses,
        body: impl FnOnce(Emitter) -> TokenStream,
    ) -> Option<TokenStream> {
        let clauses = if which == Clauses::OfCells { &self.function[id].clauses } else { &self.function[id].sentinels };
        self.function.has_faulting_step(id, clauses).then_some(())?;
        let exact = Emitter { function: &widen::function(self.function, id, which), ..self };
        let used =
            exact.function[id].nodes().flat_map(Node::descendants).filter_map(|node| match node.arithmetic()? {
                Arithmetic::Table(twin) => Some((twin, exact.twin_of(twin).filter(|table| table.0 < self.declared())?)),
                _ => None,
            });
        let twins = used.collect::<BTreeSet<_>>().into_iter().map(|(twin, table)| {
            let [twin, own] = [twin, table].map(|table| of_table("arithmetic", table));
            code!(let #twin = #own.exactly();)
        });
        let body = body(exact);
        Some(code!(#(#twins)* #body))
    }
}

impl<'a> Lower<'a> {
    /// The same, for the function that [`Emitter::exactly`] gives. It leaves every loop as it is.
    pub fn exact<'e>(self, emitter: Emitter<'e>) -> Lower<'e>
    where
        'a: 'e,
    {
        Lower { emitter, special: None, is_partial: true, ..self }
    }

    /// The body of a closure that runs `written`, and after a fault of that `exact`. A fast fill gives up instead.
    pub fn or_exactly(
        self,
        id: TableId,
        which: Clauses,
        written: TokenStream,
        exact: Option<TokenStream>,
    ) -> TokenStream {
        let Some(exact) = exact else { return written };
        let (cell, key) =
            (&self.function()[id].cell, if which == Clauses::OfCells { code!(__dp_key) } else { code!(__dp_at) });
        // The cold closure borrows a copy of a flag, so that the optimiser sees the flag itself as a constant.
        let (is_wanted, copied) = match self.access {
            Access::Tabulated(..) => (code!(__dp_careful.is_some() &&), code!(let __dp_careful = __dp_careful;)),
            Access::Memoised(_) => (code!(!__dp_memo.is_failing &&), code!()),
            Access::Finished if self.is_on_chain() => (code!(!__dp_is_quick &&), code!(let __dp_is_quick = false;)),
            Access::Finished => (code!(), code!()),
        };
        let mark = self.trail.map(|_| code!(let __dp_start = __dp_trail.mark();));
        let forget = self.trail.map(|_| code!(let _ = __dp_trail.since(__dp_start);));
        let mut retried = code!(__dp_stop.retried(#key, |#key| { #exact }));
        if self.is_on_chain() {
            // Lent to cold code, a chain's trail could not stay in registers.
            retried = code! {
                let mut __dp_copy = __dp_trail.mark();
                let __dp_outcome = { let __dp_trail = &mut __dp_copy; let _ = &__dp_trail; #retried };
                *__dp_trail = __dp_copy;
                __dp_outcome
            };
        }
        code! {
            #mark
            let __dp_first = __dp::Clone::clone(&#key);
            return match __dp::fixpoint::run::<#cell>(#[inline(always)] || { let #key = __dp_first; #written }) {
                __dp::Err(__dp_stop) if #is_wanted __dp_stop.is_arithmetic() => {
                    #forget
                    #copied
                    #retried
                }
                __dp_outcome => __dp_outcome,
            };
        }
    }

    /// [`Self::cell`], and after a fault of that, the same exactly. A memo sees to that itself, and so clones no key.
    pub fn exact_cell(self, id: TableId) -> TokenStream {
        if matches!(self.access, Access::Memoised(_)) {
            return self.cell(id);
        }
        self.or_exactly(
            id,
            Clauses::OfCells,
            self.cell(id),
            self.emitter.exactly(id, Clauses::OfCells, |it| self.exact(it).cell(id)),
        )
    }

    /// The range of a `for` whose ends are `written`. Where a difference in them overflows, as `max(0, i - 3)` does in the
    /// first cells, a fast fill works it out in whole numbers and goes on.
    pub fn range(self, range: &'a Node, written: TokenStream) -> TokenStream {
        let is_plain = !self.function().may(range, Effects::READ | Effects::CALL | Effects::JUMP | Effects::HIDE);
        let is_fast =
            matches!((self.access, self.exit), (Access::Tabulated(..), Exit::Return)) && !self.emitter.is_exact();
        if !(is_plain && is_fast && widen::has_own_operator(range, |operator| operator == Operator::Subtract)) {
            return written;
        }
        let (function, whole) = (widen::with_twins(self.function()), widen::whole_range(self.function(), range, false));
        let whole = self.exact(Emitter { function: &function, ..self.emitter }).aside().value(&whole);
        code!((match __dp::fixpoint::run(#[inline(always)] || __dp::Ok(#written)) {
            __dp::Ok(__dp_range) => __dp_range,
            __dp::Err(_) => #whole,
        }))
    }
}
