//! The questions that a fill has answered on its way, or whose answer is the store itself.

use super::list::index_of_key;
use super::lower::Lower;
use super::names::{list_entry, of_table};
use crate::ir::{Extreme, Query, TableId};
use proc_macro2::{Span, TokenStream};

impl Lower<'_> {
    pub fn finding(self, table: TableId, query: Query, span: Span) -> Option<TokenStream> {
        let group = self.emitter.plan.group_of(table)?;
        let [read, domain, folded] = ["read", "domain", "folded"].map(|role| of_table(role, table));
        let found = match query {
            Query::Index(side) if group.window(table).is_some_and(|window| window.locates) => {
                let (least, key) = (side == Extreme::Least, self.emitter.key_type(table));
                let index = index_of_key(&self.function()[table], true);
                let found = code!(span => #folded.leader::<#least>(__dp_call).and_then(|__dp_at| #domain.in_plane::<#key>(__dp_at)));
                let found = self.attempt(found, span);
                code!(span => #found.map(|__dp_key| #index))
            }
            Query::Table if self.emitter.plan.moved == Some(table) => {
                let (stores, entry) = (of_table("stores", group.tables[0]), list_entry(group.position(table)?));
                self.attempt(code!(span => #stores #entry.take_table(__dp_call, #domain)), span)
            }
            _ => return None,
        };
        // Holding the reader keeps what the rules read borrowed, as under any other plan.
        Some(code!(span => ({ let _ = &#read; #found })))
    }
}
