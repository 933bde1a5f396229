//! Drops a guard that the ranges of a jagged table settle, as `[j in i - w..=i + w]` does `i.abs_diff(j) > w`.

use super::Rules;
use crate::analyse::limits;
use crate::ir::*;

pub fn guards(Rules { function, table, clauses }: Rules) {
    let table = &function[table];
    let Some(known) = limits::of_ranges(function, table).filter(|_| table.is_jagged()) else { return };
    let is_always = |clause: &Clause, truth: bool| {
        let wanted = clause.guard.as_ref().and_then(|guard| limits::of_condition(function, guard, truth));
        wanted.is_some_and(|wanted| limits::imply(&known, &wanted))
    };
    if clauses.iter().any(|clause| !is_always(clause, false)) {
        clauses.retain(|clause| !is_always(clause, false));
    }
    for clause in clauses.iter_mut().filter(|clause| is_always(clause, true)) {
        clause.guard = None;
    }
    if let Some(last) = clauses.iter().position(Clause::matches_all) {
        clauses.truncate(last + 1);
    }
}
