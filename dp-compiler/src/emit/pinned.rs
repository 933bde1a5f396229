//! A `for` with the rows that it reads found beforehand. A read that misses its row is made in the ordinary way.

use super::lower::{Access, Lower, order_of_read};
use super::names::{numbered, of_table, store_in};
use super::vector::bounds_checks;
use crate::ir::*;
use crate::plan::OrderCheck;
use proc_macro2::TokenStream;

impl<'a> Lower<'a> {
    /// A `for` that pins rows, or a read of one.
    pub fn with_pinned_rows(self, node: &'a Node) -> Option<TokenStream> {
        let Access::Tabulated(_, tabulation) = self.access else { return None };
        let span = node.location.start;
        if let Kind::Read(read) = &node.kind {
            tabulation.pinned.get(&read.id)?;
            let (row, arithmetic) = (numbered("row_of_read", read.id), of_table("arithmetic", read.table));
            // The subscript may move what it uses, so it is only written once.
            let (column, mut missed) = (read.subscripts.last()?, read.clone());
            let stand_in = Host { form: Form::Path, template: code!(__dp_column), holes: Vec::new() };
            *missed.subscripts.last_mut()? = Node::new(Kind::Host(stand_in), column.location);
            let (column, value) = (self.value(column), self.attempt(code!(__dp::load(#arithmetic, __dp_slot)), span));
            let coordinate = self.subscript(self.function()[read.table].dimensions.last()?, missed.subscripts.last()?);
            let missed = self.read(&missed, span);
            return Some(code!(span => (match #column {
                __dp_column => match #row.get(#coordinate) { __dp::Some(__dp_slot) => #value, __dp::None => #missed },
            })));
        }
        let Kind::For { pattern, body, .. } = &node.kind else { return None };
        let mut rows = TokenStream::new();
        for part in body.descendants() {
            let Kind::Read(read) = &part.kind else { continue };
            if tabulation.pinned.get(&read.id).is_none_or(|variable| pattern.bindings.first() != Some(variable)) {
                continue;
            }
            let checks =
                read.subscripts[..read.subscripts.len() - 1].iter().map(|subscript| bounds_checks(self, subscript));
            let (name, inlined, row) = (numbered("row_of_read", read.id), super::inlined(), self.pinned_row(read));
            rows.extend(code! {
                let #name = __dp::streak::Pinned::found(#inlined || { use __dp::vector::Unsuited as _; #(#checks)* #row });
            });
        }
        let repeated = (!rows.is_empty()).then(|| self.ordinary(node))?;
        Some(code!(span => { #rows #repeated }))
    }

    /// The statements that give the row of a read, if the fill has passed it.
    pub fn pinned_row(self, read: &'a Read) -> Option<TokenStream> {
        let Access::Tabulated(group, tabulation) = self.access else { return None };
        let (last, store) = (read.subscripts.len() - 1, store_in(group, read.table));
        let subscripts = self.function()[read.table].dimensions.iter().zip(&read.subscripts[..last]);
        let subscripts = subscripts.map(|(dimension, subscript)| self.subscript(dimension, subscript));
        let is_filled = tabulation.checks.get(&read.id).map(|check| {
            let loops = check.loops.iter().copied().take_while(|&(_, target, _)| target != last).collect();
            let when = order_of_read(&OrderCheck { loops, tie: std::cmp::Ordering::Equal });
            code!(&& #when.is_lt())
        });
        Some(code! {
            let __dp_at = [#(#subscripts,)* 0];
            if __dp_careful.is_none() #is_filled { #store.pin(&__dp_at) } else { __dp::Err(__dp::Stop::Declined) }
        })
    }
}
