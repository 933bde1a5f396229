//! A memoised table that is filled along its edges. Its rule is lowered once to find them, and once to follow them.

use super::lower::{Exit, Lower, Special};
use super::names::of_table;
use super::{Emitter, inlined};
use crate::analyse::edges::Edges;
use crate::ir::*;
use crate::plan::Group;
use proc_macro2::TokenStream;
use std::ptr;

/// Notes each read in `__dp_scout` and gives 0 for it, and leaves the rule after the reducer.
struct Scouting<'e> {
    table: TableId,
    edges: &'e Edges<'e>,
    /// The variable that says whether the read is made, where it takes the place of a branch.
    guard: Option<&'e TokenStream>,
}

impl Special for Scouting<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        match &node.kind {
            _ if ptr::eq(node, self.edges.reducer) => {
                let reduced = lower.ordinary(node);
                Some(
                    code!(({ let __dp_reduced = #reduced; if true { return __dp::Err(__dp::Stop::Pending); } __dp_reduced })),
                )
            }
            Kind::If { condition, then, otherwise: None } if !condition.binds() => {
                let Kind::Offer(term) = &then.unbraced().kind else { return None };
                self.edges.terms.iter().find(|&&other| ptr::eq(other, &**term))?;
                let mut subscripts = term.descendants().filter_map(Node::read).flat_map(|read| &read.subscripts);
                subscripts.all(|subscript| lower.function().is_harmless(subscript)).then_some(())?;
                let is_read = code!(__dp_is_read);
                let unguarded = Scouting { guard: Some(&is_read), ..*self };
                let (condition, then) =
                    (lower.value(condition), Lower { special: Some(&unguarded), ..lower }.value(then));
                Some(code!({ let __dp_is_read: __dp::bool = #condition; #then }))
            }
            Kind::Read(read) if read.table == self.table => {
                let (subscripts, guard) =
                    (lower.subscripts(read.table, &read.subscripts), self.guard.cloned().unwrap_or(code!(true)));
                let cell = &lower.function()[read.table].cell;
                Some(code!(({ __dp_scout.note(#subscripts, #guard); <#cell as __dp::Default>::default() })))
            }
            _ => lower
                .unrolled(node)
                .filter(|_| matches!(lower.reducer, Some(Reduce { reducer: Reducer::Extreme(_) | Reducer::Sum, .. }))),
        }
    }
}

/// Takes the cells in `__dp_reads` in place of the arguments that read the table.
struct Following<'e> {
    table: TableId,
    edges: &'e Edges<'e>,
}

impl Special for Following<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        match &node.kind {
            Kind::Read(read) if read.table == self.table => return Some(code!(__dp_read)),
            // A label may use the variables of the loops that are gone.
            Kind::Pick { value, .. } => return Some(lower.value(value)),
            _ if self.edges.arguments.iter().position(|&argument| ptr::eq(argument, node))? > 0 => {
                return Some(code!({}));
            }
            _ => {}
        }
        let (reduce, term) = (lower.reducer?, *node.offers().first()?);
        let (value, taken) = (lower.value(term), lower.take(reduce, term));
        let round = match reduce.reducer {
            Reducer::Sum => {
                code!(let __dp_candidate = (#value) & __dp_mask; #taken)
            }
            _ => code!(let __dp_candidate = #value; __dp_total.take_masked(__dp_mask, __dp_candidate);),
        };
        Some(code!(for &(__dp_mask, __dp_read) in __dp_reads { #round }))
    }
}

impl Emitter<'_> {
    /// If the group has that shape, declares its table's `ordered`, which has all its cells or none.
    pub fn along_edges(self, group: &Group) -> Option<TokenStream> {
        let (edges, table) = (&group.edges(self.function)?, group.tables[0]);
        let rule = |special: &dyn Special| {
            let lower = Lower { special: Some(special), is_partial: true, ..Lower::new(self, Exit::Return) };
            lower.first_match(table, &self.function[table].clauses)
        };
        let (scout, follow) = (rule(&Scouting { table, edges, guard: None }), rule(&Following { table, edges }));
        let ([ordered, domain], inlined) = (["ordered", "domain"].map(|role| of_table(role, table)), inlined());
        let (key, cell) = (self.key_type(table), &self.function[table].cell);
        let filled = code!(__dp::Ordered::<#cell>::along_edges::<#key>(
            __dp_call,
            #domain,
            #inlined |__dp_scout, __dp_key| { #scout },
            #inlined |__dp_reads, __dp_key| { #follow },
        ));
        let recorded = self.is_recording().map(|recording| code!(if #recording { __dp::Ordered::NONE } else));
        Some(code!(let #ordered = &#recorded { #filled.unwrap_or(__dp::Ordered::NONE) };))
    }
}
