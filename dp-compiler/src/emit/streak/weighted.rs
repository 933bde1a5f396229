//! A `for` over a cell plus a weight, which runs in lanes where the runtime agrees, and in the ordinary way elsewhere.

use crate::emit::lower::{Access, Lower, Special};
use crate::emit::names::{list_entry, numbered, of_table};
use crate::emit::{Emitter, inlined};
use crate::ir::*;
use crate::plan::{Cells, Group, Tabulation, Weighted};
use proc_macro2::{Ident, TokenStream};

/// In a copy of the loop's body, leaves with the candidate's read, or with nothing, in place of offering it.
struct Found<'a>(&'a Weighted);

impl Special for Found<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let (Kind::Offer(candidate), None) = (&node.kind, lower.reducer) else { return None };
        let own: Vec<BindingId> = candidate.descendants().flat_map(Node::bindings).collect();
        let used =
            candidate.variables().filter(|used| lower.function()[*used].role == Role::Local && !own.contains(used));
        let names = used.map(|used| &lower.function()[used].name);
        let cell = if let Cells::Gathered = self.0.cells { lower.value(&self.0.read) } else { code!(()) };
        Some(code!({ #(let _ = &#names;)* *__dp_found = __dp::Some(#cell); }))
    }
}

impl<'a> Lower<'a> {
    /// A `for` that its tabulated group has such a plan for.
    pub(super) fn with_weights(self, node: &'a Node) -> Option<TokenStream> {
        let (Kind::For { pattern, items, body, .. }, Access::Tabulated(_, tabulation)) = (&node.kind, self.access)
        else {
            return None;
        };
        let variable = *pattern.bindings.first()?;
        let plan = tabulation.weighted.get(&variable).filter(|_| !self.defers)?;
        let (name, kept, arithmetic, inlined) = (
            &self.function()[variable].name,
            numbered("weighted", variable.0),
            of_table("arithmetic", plan.table),
            inlined(),
        );
        let plain = Lower { special: None, reducer: None, ..self };
        let (body, weight) = (Lower { special: Some(&Found(plan)), ..plain }.value(body), plain.value(&plan.weight));
        let found =
            code!(#inlined |#name| { let (__dp_found, _) = (&mut __dp::None, &#name); #body; __dp::Ok(*__dp_found) });
        let cells = match (&plan.cells, &plan.read.kind) {
            (&Cells::InRow { is_guarded }, Kind::Read(read)) => {
                let row = plain.pinned_row(read);
                code!(#is_guarded.then_some(#found), #inlined || { #row })
            }
            _ => found,
        };
        let mut given = node.clone();
        if let Kind::For { items, .. } = &mut given.kind
            && let Kind::Host(host) = &mut items.kind
        {
            (host.template, host.holes) = (code!(__dp_given), Vec::new());
        }
        let (items, ordinary) =
            (self.value(items), self.without_weights(&given).unwrap_or_else(|| self.ordinary(&given)));
        let taken = self.attempt(code!(__dp_total.take(__dp_best)), node.location.start);
        Some(code!(node.location.start => match #items { __dp_given => {
            use __dp::streak::Unweighted as _;
            if let __dp::Ok(__dp_best) = #kept.best(
                __dp::DenseKey::coordinates(__dp_key),
                __dp_careful,
                #inlined || __dp::streak::Items(&__dp_given).rounds(),
                #cells,
                #inlined |#name| { let _ = &#name; __dp::streak::Weight(#arithmetic, #weight).cell() },
            ) { #taken; } else { #ordinary }
        } }))
    }
}

impl Emitter<'_> {
    /// The variables that keep the weights of a group, with their values.
    pub(super) fn weights(self, group: &Group, tabulation: &Tabulation) -> Vec<(Ident, TokenStream)> {
        let mut kept = Vec::new();
        for (variable, Weighted { table, inner, least, cells, .. }) in tabulation.weighted.iter() {
            let (arithmetic, stores) = (of_table("arithmetic", *table), of_table("stores", group.tables[0]));
            let (entry, count) =
                (list_entry(group.position(*table).unwrap_or_default()), self.function[*table].dimensions.len());
            let kind = if let Cells::Gathered = cells { code!(Gathered) } else { code!(InRow) };
            kept.push((
                numbered("weighted", variable.0),
                code!(__dp::streak::#kind::<_, #count, #inner, #least>::new(__dp_call, #arithmetic, &#stores #entry.layout)),
            ));
        }
        kept
    }
}
