//! A table's methods.

use super::table::{index, shared};
use super::*;

impl Site<'_> {
    /// The first of a table's least or greatest cells, or its index.
    pub fn extreme(self, table: TableId, side: Extreme, wants_index: bool, span: Span) -> TokenStream {
        let dimensions = &self.function[table].dimensions;
        let cells = self.each_prefix(table, dimensions.len(), &[], &|at| {
            let indices = dimensions.iter().zip(at).map(|(dimension, at)| match &dimension.list {
                Some(list) => super::list::item(list, at),
                None => index(&dimension.index_type, at),
            });
            let label = if wants_index { code!((#(#indices),*)) } else { code!(__dp_cell) };
            let stored = self.stored(table, at, &self.slot(table, at), span);
            let contest = self.contest(side, &label, &code!(__dp_cell), span);
            code!(let __dp_cell = #stored; #contest)
        });
        code!(span => ({
            let mut __dp_best = __dp::None;
            #cells
            match __dp_best { __dp::Some((__dp_label, _)) => __dp::Some(__dp_label), __dp::None => __dp::None }
        }))
    }

    pub fn array(self, table: TableId, span: Span) -> TokenStream {
        let Table { dimensions, cell, .. } = &self.function[table];
        let blank =
            dimensions.iter().fold(code!(__dp_const::zero::<#cell>()), |row, _| code!(__dp_const::repeated(#row)));
        let copy = self.copy(table, &[], span);
        code!(span => ({ let mut __dp_array = #blank; { let __dp_row = &mut __dp_array; #copy } __dp_array }))
    }

    /// Copies the cells under some coordinates to `__dp_row`.
    fn copy(self, table: TableId, outer: &[TokenStream], span: Span) -> TokenStream {
        let (coordinate, cells) = (self.variable("at"), shared(self.function, "cells", table));
        let (at, row) = (&[outer, &[code!(#coordinate)]].concat(), self.row(table, outer.len(), outer));
        let (at_once, each) = match at.len() == self.function[table].dimensions.len() {
            true => {
                let slot = self.slot(table, at);
                let stored = self.stored(table, at, &slot, span);
                let at_once = code!(if !__dp_has_marks && __dp_len != 0 {
                    let #coordinate = __dp_range.first;
                    __dp_row.copy_from_slice(#cells.split_at(#slot).1.split_at(__dp_len).0);
                    __dp_position = __dp_len;
                });
                (Some(at_once), code!(*__dp_row = #stored;))
            }
            false => (None, self.copy(table, at, span)),
        };
        let ragged = self.fail(&code!(__dp::Stop::Ragged), span);
        code! {
            let (__dp_range, __dp_len, mut __dp_position) = (#row, __dp_row.len(), 0);
            if !::core::matches!(__dp_range.count(), __dp::Some(__dp_count) if __dp_count == __dp_len) { #ragged }
            #at_once
            while __dp_position < __dp_len {
                let #coordinate = __dp_range.first + __dp_position as __dp::i128;
                { let __dp_row = &mut __dp_row[__dp_position]; #each }
                __dp_position += 1;
            }
        }
    }
}
