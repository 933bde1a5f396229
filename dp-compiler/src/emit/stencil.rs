//! The scalar fill of a stencil's interior, a row at a time. Other rows are slices, and the row's own latest cells stay
//! in variables.

use super::lower::{Exit, Lower, Special};
use super::names::{list_entry, numbered, of_table};
use super::{Emitter, inlined};
use crate::ir::{Direction, Node, TableId};
use crate::plan::{Group, Stencil, Tap};
use proc_macro2::{Ident, TokenStream};

struct Taps<'a> {
    stencil: &'a Stencil,
    /// The taps into other rows.
    slices: Vec<Tap>,
}

/// The variable for a table's cell that lies `back` columns earlier in the row being filled.
fn recent(table: TableId, back: usize) -> Ident {
    numbered(&format!("recent_{}", table.0), back)
}

impl Special for Taps<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let (tap, span) = (self.stencil.tap(node)?, node.location.start);
        let slot = match self.slices.iter().position(|&slice| slice == tap).map(|slice| numbered("slice", slice)) {
            Some(slice) => code!(#slice[__dp_column]),
            None => {
                let recent = recent(tap.table, tap.columns.unsigned_abs());
                code!(#recent)
            }
        };
        let arithmetic = of_table("arithmetic", tap.table);
        Some(lower.attempt(code!(span => __dp::load(#arithmetic, &#slot)), span))
    }
}

/// `position`, moved back by `lead` steps of a loop in `direction`.
fn back(position: &TokenStream, lead: isize, direction: Direction) -> TokenStream {
    let distance = lead.unsigned_abs();
    if (lead > 0) == (direction == Direction::Up) { code!(#position - #distance) } else { code!(#position + #distance) }
}

impl<'a> Emitter<'a> {
    /// The closure `__dp_fill_row`. Each row that it fills is a parameter of its own, which tells the optimiser that
    /// no input changes while it runs.
    pub fn row_filler(self, stencil: &'a Stencil) -> TokenStream {
        let all = stencil.interior_taps();
        let taps = Taps { stencil, slices: all.iter().copied().filter(|tap| tap.rows > 0).collect() };
        let slices: Vec<Ident> = (0..taps.slices.len()).map(|slice| numbered("slice", slice)).collect();
        let rows: Vec<Ident> = stencil.interior.iter().map(|&(table, _)| of_table("row", table)).collect();
        let (mut start, mut cells, mut shifts) = (TokenStream::new(), TokenStream::new(), TokenStream::new());
        for ((table, clauses), row) in stencil.interior.iter().zip(&rows) {
            let own_row = all.iter().filter(|tap| tap.table == *table && tap.rows == 0);
            let reach = own_row.map(|tap| tap.columns).max();
            let (arithmetic, cell, inlined) = (of_table("arithmetic", *table), recent(*table, 0), inlined());
            let (key, cell_type) = (self.key_type(*table), &self.function[*table].cell);
            let body = Lower { special: Some(&taps), ..Lower::new(self, Exit::Return) }.first_match(*table, clauses);
            let stored = if reach.is_some() { code!(__dp::Clone::clone(&#cell)) } else { code!(#cell) };
            cells.extend(code! {
                let #cell = match __dp::function::<#key, #cell_type, _>(#inlined |__dp_key| { #body })(__dp::DenseKey::at(__dp_here)) {
                    __dp::Ok(__dp_cell) => __dp::slot(#arithmetic, __dp_cell),
                    __dp::Err(__dp_stop) => return __dp::Err(__dp_stop),
                };
                #row[__dp_column] = #stored;
            });
            for lead in (1..=reach.unwrap_or(0)).rev() {
                let first = if stencil.directions[1] == Direction::Up {
                    code!(__dp_first)
                } else {
                    code!(__dp_first + __dp_len - 1)
                };
                let position = back(&first, lead, stencil.directions[1]);
                let (older, newer) = (recent(*table, lead.unsigned_abs()), recent(*table, lead.unsigned_abs() - 1));
                start.extend(code!(let mut #older = __dp::Clone::clone(&#row[#position]);));
                shifts.extend(code!(#older = #newer;));
            }
        }
        let column =
            if stencil.directions[1] == Direction::Up { code!(__dp_done) } else { code!(__dp_len - 1 - __dp_done) };
        code! {
            let __dp_fill_row = |__dp_start: [__dp::i128; 2], __dp_first: __dp::usize, __dp_len: __dp::usize, #(#rows: &mut [_],)* #(#slices: &[_]),*| {
                #start
                #(let #rows = &mut #rows[__dp_first..][..__dp_len];)*
                #(let #slices = &#slices[..__dp_len];)*
                let mut __dp_done = 0;
                while __dp_done < __dp_len {
                    let __dp_column = #column;
                    let __dp_here = [__dp_start[0], __dp_start[1].wrapping_add(__dp_column as __dp::i128)];
                    #cells
                    #shifts
                    __dp_done += 1;
                }
                __dp::Ok(())
            };
        }
    }

    /// At the head of the inner loop: fills the row's interior when the loop comes to it.
    pub fn fill_interior_row(self, group: &Group, stencil: &Stencil, first_index: &TokenStream) -> TokenStream {
        let [[above, below], [before, after]] = stencil.margins;
        let store = |table: TableId| list_entry(group.position(table).unwrap_or_default());
        let slices: Vec<Tap> = stencil.interior_taps().into_iter().filter(|tap| tap.rows > 0).collect();
        let starts: Vec<Ident> = (0..slices.len()).map(|slice| numbered("slice", slice)).collect();
        let positions = slices.iter().map(|tap| {
            let (store, row) =
                (store(tap.table), back(&code!(__dp_position_0), tap.rows.cast_signed(), stencil.directions[0]));
            back(&code!(__dp_stores #store.row_start(#row) + __dp_first), tap.columns, stencil.directions[1])
        });
        let tables = || stencil.interior.iter().map(|&(table, _)| table);
        let (stores, rows): (Vec<_>, Vec<_>) = tables().map(|table| (store(table), of_table("row", table))).unzip();
        let (others, sources) =
            (tables().map(|table| of_table("others", table)), slices.iter().map(|tap| of_table("others", tap.table)));
        let first =
            if stencil.directions[1] == Direction::Up { code!(#before) } else { code!(__dp_run_1.len - __dp_end) };
        code! {
            if __dp_careful.is_none() && __dp_round_1 == #before && __dp_round_0 + 1 > #above && __dp_run_0.len - __dp_round_0 > #below {
                let __dp_end = __dp::Ord::min(__dp_run_1.len.saturating_sub(#after), __dp_rounds_1);
                if __dp_end > #before {
                    let __dp_first = #first;
                    #(let #starts = #positions;)*
                    #(let (#rows, #others) = __dp_stores #stores.split(__dp_position_0);)*
                    __dp_fill_row([__dp_index_0, #first_index], __dp_first, __dp_end - #before, #(#rows,)* #(#sources.from(#starts)),*)?;
                    __dp_round_1 = __dp_end;
                    continue;
                }
            }
        }
    }
}
