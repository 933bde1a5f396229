//! What a `const fn` cannot have. Calls of functions that are not `const` are left to rustc, which says so itself.

use crate::diagnostics::{Diagnostics, Location};
use crate::ir::*;
use crate::parse::type_word;
use crate::plan::{Plan, Schedule};

pub fn check(function: &Function, plan: &Plan) -> syn::Result<()> {
    let mut diagnostics = Diagnostics::default();
    let mut forbid = |at: Location, what: &str, instead: &str| {
        diagnostics.report(at, format!("a `const fn` cannot {what}"), format!("{instead}, or remove the `const`"));
    };
    if let Some(span) = function.header.fallible {
        forbid(span.into(), "be a `try fn`, because an `Error` is allocated", "let a fault panic");
    }
    let options = &function.options;
    let simd = options.requirements.iter().find(|(wanted, _)| *wanted == Requirement::Simd).map(|&(_, span)| span);
    let poll = options.poll.as_ref().map(|poll| Location::of(poll).start);
    for (span, option) in [(poll, "poll"), (options.parallel, "parallel"), (options.trace, "trace"), (simd, "simd")] {
        span.into_iter().for_each(|span| forbid(span.into(), &format!("have `{option}`"), "leave it out"));
    }
    for id in function.table_ids() {
        let table = &function[id];
        let name = &table.name;
        if table.class == CellClass::Other && type_word(&table.cell).is_none() {
            forbid(Location::of(&table.cell), "have cells that are not primitive", "use a table for each part");
        }
        if let Some(temperature) = &table.temperature {
            forbid(temperature.location, "have a soft table, which needs `exp` and `ln`", "leave out the `soft`");
        }
        match plan.group_of(id).map(|group| &group.schedule) {
            Some(Schedule::Memoised(reason, _)) => forbid(
                name.span().into(),
                &format!("memoise, and `{name}` is not tabulated: {reason}"),
                "give every dimension a range and declare an order, such as `fill forward;`",
            ),
            Some(Schedule::Cyclic(_)) => {
                forbid(name.span().into(), "have a table declared `from`", "count the steps in a dimension");
            }
            _ => {}
        }
    }
    for node in function.nodes().flat_map(Node::descendants) {
        match &node.kind {
            Kind::For { items, .. } if is_adapted(items) => {
                let what = "run a `for` over anything but a range, its `.rev()`, a slice, an array or `bits(..)`";
                forbid(items.location, what, "loop over the positions");
            }
            Kind::Host(Host { form: Form::Closure, .. }) => {
                forbid(node.location, "use a closure", "use a reducer or another `const fn`");
            }
            Kind::Query { query: Query::Table | Query::Choices | Query::Way(_), .. } => {
                forbid(
                    node.location,
                    "allocate a table, a path or picks",
                    "use `array()`, or read the cells in a loop",
                );
            }
            _ => {}
        }
    }
    diagnostics.finish()
}

/// Whether the items of a `for` come from a method of an iterator, other than a range's `rev`.
fn is_adapted(items: &Node) -> bool {
    let is_iterator =
        |receiver: &Node| receiver.counts_rounds() || receiver.method("iter").is_some() || is_adapted(receiver);
    matches!(items.form(), Some(Form::Method(_))) && items.rounds().is_none() && is_iterator(items.children()[0])
}
