//! The value of a cell: from its clauses, from storage, or from a sentinel.

use super::Site;
use super::table::{index, layout};
use crate::ir::*;
use crate::plan::OrderCheck;
use proc_macro2::{Span, TokenStream};

impl Site<'_> {
    /// The value that its clauses give the cell at `__dp_at`, whose indices are bound.
    pub fn cell(self, table: TableId) -> TokenStream {
        self.first_match(table, &self.function[table].clauses, &code!(__dp::Stop::NoRule))
    }

    fn sentinel(self, table: TableId) -> TokenStream {
        let layout = layout(table);
        let unmatched = code!(__dp_call.stop_at(__dp::Stop::OutOfRange, #layout.cell(__dp_at)));
        Self { away: Some(table), ..self }.first_match(table, &self.function[table].sentinels, &unmatched)
    }

    fn first_match(self, id: TableId, clauses: &[Clause], unmatched: &TokenStream) -> TokenStream {
        let (table, label) = (&self.function[id], self.label());
        let cell = &table.cell;
        let tried = clauses.iter().map(|clause| {
            let (span, value) = (clause.value.location.start, self.value(&clause.value));
            let mut code = match clause.value.diverges() {
                true => code!(span => #value;),
                false => code!(span => let __dp_cell: #cell = #value; break #label __dp_cell;),
            };
            if let Some(guard) = &clause.guard {
                let (span, guard) = (guard.location.start, self.value(guard));
                code = code!(span => if #guard { #code });
            }
            for (position, wanted) in clause.head.iter().enumerate().rev() {
                let Some(wanted) = wanted else { continue };
                let wanted = self.subscript(&table.dimensions[position], wanted);
                code = code!(if __dp_at[#position] == (#wanted) { #code });
            }
            let indices = (clause.kind == ClauseKind::Sentinel).then(|| self.sentinel_indices(table, clause));
            code!({ #indices #code })
        });
        let unmatched = (!clauses.iter().any(Clause::matches_all)).then(|| self.fail(unmatched, table.name.span()));
        if clauses.is_empty() { code!({ #unmatched }) } else { code!((#label: { #(#tried)* #unmatched })) }
    }

    /// Binds the indices that a sentinel uses, and no others: only those must fit an `i64`.
    fn sentinel_indices(self, table: &Table, clause: &Clause) -> TokenStream {
        let used = table.dimensions.iter().enumerate().filter(|(_, dimension)| clause.mentions(dimension.binding));
        let bound = used.map(|(position, dimension)| {
            let name = &dimension.name;
            let checked =
                code!(__dp_const::Range::new::<::core::primitive::i64>(__dp_at[#position], __dp_at[#position], true));
            let checked = self.attempt(&checked, name.span());
            let value = match dimension.extent {
                Extent::Bool => index(dimension, position),
                _ => code!(#checked.first as ::core::primitive::i64),
            };
            code!(let #name = #value; let _ = #name;)
        });
        bound.collect()
    }

    fn subscript(self, dimension: &Dimension, node: &Node) -> TokenStream {
        let (span, value) = (node.location.start, self.value(node));
        match dimension.extent {
            Extent::Bool => code!(span => ({ let __dp_flag: __dp::bool = #value; __dp_flag as __dp::i128 })),
            _ => value,
        }
    }

    pub fn read(self, read: &Read, span: Span) -> TokenStream {
        let dimensions = self.function[read.table].dimensions.iter();
        let subscripts = dimensions.zip(&read.subscripts).map(|(dimension, node)| self.subscript(dimension, node));
        let layout = layout(read.table);
        let available = match self.filling.filter(|(group, _)| group.position(read.table).is_some()) {
            Some((_, tabulation)) => {
                tabulation.checks.get(&read.id).map(|check| self.check_order(read.table, check, span))
            }
            None => self.window(read.table).map(|_| self.attempt(&code!(#layout.holds(__dp_at)), span)),
        };
        let (slot, stored, sentinel) =
            (self.slot(read.table), self.stored(read.table, span), self.sentinel(read.table));
        code!(span => ({
            let __dp_at = [#(#subscripts),*];
            match #slot { __dp::Some(__dp_slot) => { #available; #stored } __dp::None => #sentinel }
        }))
    }

    /// The cell at `__dp_at`, which lies in `__dp_slot`.
    fn stored(self, table: TableId, span: Span) -> TokenStream {
        let (cells, marks, layout) = (self.array("cells", table), self.array("marks", table), layout(table));
        let failure = self.fail(&code!(__dp_call.spread(#layout.cell(__dp_at), #marks[__dp_slot])), span);
        code!(if #marks[__dp_slot] == __dp_const::SOUND { #cells[__dp_slot] } else { #failure })
    }

    /// Stops unless the cell at `__dp_at` has had its turn before that at `__dp_here`.
    fn check_order(self, table: TableId, check: &OrderCheck, span: Span) -> TokenStream {
        let (first, second) = crate::emit::ordered_places(check);
        let (layout, tie) = (layout(table), check.tie as i128);
        let stop =
            |stop: TokenStream| self.fail(&code!(__dp_call.stop_at(__dp::Stop::#stop, #layout.cell(__dp_at))), span);
        let (cycle, wrong_order, pending) = (stop(code!(Cycle)), stop(code!(WrongOrder)), stop(code!(Pending)));
        let waits = code!(if __dp_call.is_first_pass() { #pending });
        let late = match (self.repeats_passes(), first.first().zip(second.first())) {
            (false, _) => wrong_order,
            (true, Some((first, second))) if self.rolls() => code!(if #first > #second { #wrong_order } else #waits),
            (true, _) => waits,
        };
        code!(match __dp_const::order([#(#first,)* #tie], [#(#second,)* 0]) {
            __dp::Ordering::Less => {}
            __dp::Ordering::Equal => #cycle,
            __dp::Ordering::Greater => #late,
        })
    }

    pub fn as_array(self, table: TableId, span: Span) -> TokenStream {
        let (count, cell) = (self.function[table].dimensions.len(), &self.function[table].cell);
        let blank = (0..count).fold(code!(__dp_const::zero::<#cell>()), |row, _| code!(__dp_const::repeated(#row)));
        let (slot, stored, ragged) =
            (self.slot(table), self.stored(table, span), self.fail(&code!(__dp::Stop::Ragged), span));
        let copy = code!(if let __dp::Some(__dp_slot) = #slot { *__dp_row = #stored; });
        let copy = (0..count).rfold(copy, |copy, dimension| {
            let ranges = self.ranges(table, dimension + 1);
            code! {
                let (__dp_range, __dp_len, mut __dp_position) = (#ranges[#dimension], __dp_row.len(), 0);
                if !::core::matches!(__dp_range.count(), __dp::Some(__dp_count) if __dp_count == __dp_len) { #ragged }
                while __dp_position < __dp_len {
                    __dp_at[#dimension] = __dp_range.first + __dp_position as __dp::i128;
                    { let __dp_row = &mut __dp_row[__dp_position]; #copy }
                    __dp_position += 1;
                }
            }
        });
        code!(span => ({
            let (mut __dp_array, mut __dp_at) = (#blank, [0; #count]);
            { let __dp_row = &mut __dp_array; #copy }
            __dp_array
        }))
    }

    /// The first of a table's least or greatest cells, or its index.
    pub fn extreme(self, table: TableId, side: Extreme, wants_index: bool, span: Span) -> TokenStream {
        let dimensions = &self.function[table].dimensions;
        let indices = dimensions.iter().enumerate().map(|(position, dimension)| {
            let index = index(dimension, position);
            dimension.list.as_ref().map_or(index.clone(), |list| super::list::item(list, &index))
        });
        let label = match dimensions.len() {
            _ if !wants_index => code!(__dp_cell),
            1 => code!(#(#indices)*),
            _ => code!((#(#indices),*)),
        };
        let (slot, stored) = (self.slot(table), self.stored(table, span));
        let contest = self.contest(side, &label, &code!(__dp_cell), span);
        let visit = code!(if let __dp::Some(__dp_slot) = #slot { let __dp_cell = #stored; #contest });
        let cells = self.each_prefix(table, dimensions.len(), &visit);
        code!(span => ({
            let mut __dp_best = __dp::None;
            #cells
            match __dp_best { __dp::Some((__dp_label, _)) => __dp::Some(__dp_label), __dp::None => __dp::None }
        }))
    }
}
