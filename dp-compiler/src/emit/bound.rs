//! A table's bound, and the tests that spare dead cells and dead rounds their evaluation.

mod quick;
mod rounds;

use super::Emitter;
use super::lower::{Access, Exit, Lower};
use super::names::of_table;
use crate::analyse::dead;
use crate::ir::*;
use proc_macro2::{Ident, TokenStream};

impl<'a> Lower<'a> {
    /// Returns `cell`, or the infinity if that is beyond the bound. Until a cell `is_tested`, a NaN might be dead.
    pub fn bounded(self, id: TableId, bound: &'a Bound, cell: &TokenStream, is_tested: &TokenStream) -> TokenStream {
        let (span, upper) = (bound.value.location.start, bound.side == Extreme::Least);
        let (arithmetic, limit) = (self.arithmetic(Arithmetic::Table(id), span), self.aside().place(&bound.value));
        let marked = self.trail.filter(|way| way.is_exhaustive()).map(|_| code!(__dp_trail.bound(__dp_limit);));
        let check = self.check_deferred();
        code! { span =>
            #[allow(clippy::diverging_sub_expression)]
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
        let (function, table) = (self.function(), &self.function()[id]);
        let lowered = |mut tests: Vec<Clause>| {
            tests.truncate(tests.iter().rposition(|test| !dead::is_never(&test.value))? + 1);
            let tried = self.testing().tried(id, &tests, &|test, span| code!(span => break '__dp_dead #test;));
            let unmatched = (!tests.iter().any(Clause::matches_all)).then(|| code!(false));
            Some(code!('__dp_dead: { #tried #unmatched }))
        };
        let is_transparent = table.clauses.iter().flat_map(Clause::nodes).all(|node| function.is_transparent(node));
        let blind = || lowered(dead::of_cells_blindly(function, table, bound.side)).filter(|_| is_transparent);
        let test = self.or_blindly(lowered(dead::of_cells(function, table))?, blind);
        let arithmetic = of_table("arithmetic", id);
        let infinity = if bound.side == Extreme::Least { code!(infinity) } else { code!(negative_infinity) };
        let (check, allowed) = (self.check_deferred(), allowed());
        Some(code!(if #is_wanted {
            #allowed
            let __dp_is_dead = #test;
            #check
            if __dp_is_dead { return __dp::Ok(#arithmetic.#infinity()); }
        }))
    }

    /// The body of a `for`, which in a `min` or `max` leaves out a round that is dead.
    pub fn round(self, body: &'a Node) -> TokenStream {
        let written = self.value(body);
        let Some(test) = self.reducer.and_then(|reduce| dead::of_round(self.function(), reduce, body)) else {
            return written;
        };
        let side = self.reducer.and_then(|reduce| reduce.reducer.side());
        let blind = || Some(self.testing().value(&dead::of_round_blindly(self.function(), side?, body)));
        let (test, allowed) = (self.or_blindly(self.testing().value(&test), blind), allowed());
        code!({ #allowed let __dp_is_dead = #test; if !__dp_is_dead { #written } })
    }

    fn testing(self) -> Self {
        Self { special: None, is_partial: true, ..self.aside() }
    }

    /// In a rule's last attempt, a `test` that has a fault of its own gives way to the `blind` one, and that to the rule.
    fn or_blindly(self, test: TokenStream, blind: impl FnOnce() -> Option<TokenStream>) -> TokenStream {
        let is_last = self.emitter.is_exact() && matches!(self.exit, Exit::Return);
        let Some(blind) = is_last.then(blind).flatten().filter(|blind| blind.to_string() != test.to_string()) else {
            return test;
        };
        let is_read = if let Access::Memoised(_) = self.access { code!(__dp_memo.is_failing) } else { code!(false) };
        [blind, test].iter().fold(code!(false), |otherwise, test| {
            code!(match __dp::fixpoint::run(|| { let __dp_is_dead = #test; __dp::Ok(__dp_is_dead) }) {
                __dp::Err(__dp_stop) if __dp_stop.is_arithmetic() && !#is_read => #otherwise,
                __dp_outcome => __dp_outcome?,
            })
        })
    }
}

impl Emitter<'_> {
    /// The variable that tells where a table's rows live, if it has one.
    pub fn history(self, table: TableId) -> Option<Ident> {
        let tables = self.plan.group_of(table)?.tabulation()?.histories().find(|tables| tables.contains(&table))?;
        Some(of_table("history", tables[0]))
    }
}

/// A test lacks the terms, and so some uses of what its patterns bind. Its block may only break.
pub fn allowed() -> TokenStream {
    code!(#[allow(unused_variables, unused_assignments, clippy::diverging_sub_expression)])
}
