//! A table whose first base gives one value wherever a cheap guard holds, and whose rule is dear.

use super::Filling;
use crate::ir::*;

/// The tables whose rows are sieved by their first clause.
pub fn sieved(filling: Filling) -> Vec<TableId> {
    let (function, tabulation) = (filling.function, filling.tabulation);
    // The other fills pass the cells in their own ways.
    let is_plain = tabulation.stencil.is_err() && tabulation.carried.is_err() && tabulation.mirrored().is_empty();
    let suits = |&table: &TableId| {
        let (loops, last) = (tabulation.nest.around(table), function[table].dimensions.len() - 1);
        let ([_, .., (inner, _)], [base, rules @ ..]) = (&loops[..], &function[table].clauses[..]) else {
            return false;
        };
        let is_cheap = |guard: &Node| {
            let is_dear = |part: &Node| {
                matches!(part.kind, Kind::Read(_) | Kind::For { .. })
                    || matches!(part.form(), Some(Form::Call | Form::Method(_) | Form::Let(_)))
            };
            guard.mentions(function[table].dimensions[last].binding)
                && function.is_transparent(guard)
                && !guard.descendants().any(is_dear)
        };
        inner.axes == [(table, last)]
            && !filling.rolls(table, last)
            && base.head.iter().all(Option::is_none)
            && base.guard.as_ref().is_some_and(is_cheap)
            && matches!(base.value.kind, Kind::Integer { .. } | Kind::Infinity { .. } | Kind::Bool(_))
            && rules.iter().any(|rule| rule.value.descendants().any(|part| matches!(part.kind, Kind::For { .. })))
    };
    filling
        .tables
        .iter()
        .copied()
        .filter(|table| is_plain && function.options.trace.is_none() && suits(table))
        .collect()
}
