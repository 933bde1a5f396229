//! A reducer down a column of a finished table, cut to the round that wins.

use super::Emitter;
use super::lower::Lower;
use super::names::{list_entry, numbered, of_table};
use crate::ir::{Extreme, Form, Node, Pattern, Way};
use crate::plan::Group;
use proc_macro2::TokenStream;

impl Emitter<'_> {
    /// After the fill of a group, finds the winners that later rules will ask for.
    pub fn column_winners(self, group: &Group) -> TokenStream {
        let (stores, mut code) = (of_table("stores", group.tables[0]), TokenStream::new());
        for scan in &self.plan.column_scans {
            let Some(entry) = group.position(scan.table).map(list_entry) else { continue };
            let (winners, least) = (numbered("winners", scan.variable.0), scan.side == Extreme::Least);
            code.extend(code!(let #winners = &#stores #entry.winners::<#least>(__dp_call); let _ = #winners;));
        }
        code
    }
}

impl<'a> Lower<'a> {
    /// The rounds of a `for` that can matter, given the code for all its `items`.
    pub fn winning_rounds(self, pattern: &Pattern, items: &Node, all: TokenStream) -> TokenStream {
        let scans = &self.emitter.plan.column_scans;
        let scan = scans.iter().find(|scan| pattern.bindings.contains(&scan.variable));
        let Some(scan) = scan.filter(|_| !self.trail.is_some_and(Way::is_exhaustive)) else { return all };
        let (winners, column) = (numbered("winners", scan.variable.0), self.aside().value(&scan.column));
        let cut =
            if items.form() == Some(&Form::Range { inclusive: true }) { code!(inclusive) } else { code!(exclusive) };
        self.attempt(code!(#winners.#cut(#all, #column)), items.location.start)
    }
}
