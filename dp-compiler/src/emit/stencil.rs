//! The scalar fill of a stencil, a segment of a row at a time. Other rows are slices, and the row's own latest cells
//! stay in variables. Where `__dp_edge` is set, the segment is one cell, and a read may be out of range.

use super::lower::{Exit, Lower, Special};
use super::names::{list_entry, numbered, of_table};
use super::partition::reached;
use super::{Emitter, inlined};
use crate::ir::*;
use crate::plan::{Group, Neighbour, Stencil, Unrolling};
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

struct Neighbours<'a> {
    stencil: &'a Stencil,
    /// The neighbours into other rows.
    slices: Vec<Neighbour>,
    bare_candidates: Vec<&'a Node>,
}

/// The variable for a table's cell that lies `back` columns earlier in the row being filled.
fn recent(table: TableId, back: usize) -> Ident {
    numbered(&format!("recent_{}", table.0), back)
}

impl Special for Neighbours<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let is_limit = |&table: &TableId| {
            lower.function()[table].bound.as_ref().is_some_and(|bound| std::ptr::eq(&bound.value, node))
                && lower.function().has_row_bound(table)
        };
        if let Some(table) = lower.table.filter(|_| self.stencil.is_partial).filter(is_limit) {
            return Some(of_table("limit", table).into_token_stream());
        }
        if let Kind::Offer(candidate) = &node.kind
            && is_among(&self.bare_candidates, candidate)
        {
            let (value, taken) = (lower.value(candidate), lower.take(lower.reducer?, candidate));
            return Some(code!(node.location.start => {
                let __dp_candidate = #value;
                if __dp_edge { #taken } else { __dp_total.note(__dp_candidate, &::core::cell::Cell::new(0)); }
            }));
        }
        let (neighbour, span) = (self.stencil.neighbour(node)?, node.location.start);
        let (is_beyond, slot) = match self.slices.iter().position(|&slice| slice == neighbour) {
            Some(slice) => {
                let slice = numbered("slice", slice);
                (code!(#slice.is_empty()), reached(&slice, self.stencil.directions[1] == Direction::Up))
            }
            None => {
                let lead = neighbour.columns.unsigned_abs();
                let recent = recent(neighbour.table, lead);
                (if lead == 0 { code!(false) } else { code!(__dp_round < #lead) }, code!(#recent))
            }
        };
        let [arithmetic, sentinel] = ["arithmetic", "sentinel"].map(|role| of_table(role, neighbour.table));
        let [rows, columns] = offsets(self.stencil, neighbour).map(|offset| offset as i128);
        let value = code!(span => match __dp_edge && #is_beyond {
            true => __dp::beyond(__dp_here, [#rows, #columns], &#sentinel),
            false => __dp::load(#arithmetic, &#slot),
        });
        Some(lower.attempt(value, span))
    }
}

/// A neighbour's position minus that of the cell being filled.
fn offsets(stencil: &Stencil, neighbour: Neighbour) -> [isize; 2] {
    let sign = |axis: usize| if stencil.directions[axis] == Direction::Up { -1 } else { 1 };
    [sign(0) * neighbour.rows.cast_signed(), sign(1) * neighbour.columns]
}

/// As the constants of the runtime's `unrolled`.
impl ToTokens for Unrolling {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { times, chooses } = self;
        tokens.extend(code!(#times, #chooses));
    }
}

impl<'a> Emitter<'a> {
    /// The closure `__dp_fill_rows`. Each table's cells are a parameter of their own, which tells the optimiser that no
    /// input changes while it runs.
    pub fn row_filler(self, stencil: &'a Stencil) -> TokenStream {
        let rules = stencil.whole.as_ref().unwrap_or(&stencil.interior);
        let inside = stencil.interior_neighbours();
        let all = if stencil.whole.is_some() { stencil.neighbours.values().copied().collect() } else { inside.clone() };
        let slices = all.iter().copied().filter(|neighbour| neighbour.rows > 0).collect();
        let neighbours = Neighbours { stencil, slices, bare_candidates: stencil.bare_candidates(self.function) };
        let [mut parameters, mut rows, mut start, mut cuts, mut cells, mut shifts] =
            [(); 6].map(|()| TokenStream::new());
        let (inlined, mut quick_cells, mut quicks) = (inlined(), TokenStream::new(), Vec::new());
        let [down_rows, down_columns] = stencil.directions.map(|direction| direction == Direction::Down);
        let (split, placing) =
            if stencil.is_jagged { (code!(split_jagged), code!(&[_])) } else { (code!(split), code!(_)) };
        let ([before, after], has_interior) = (stencil.margins[1], has_interior(stencil, &code!(__dp_runs[0])));
        let mut interior = code!(#before..if #has_interior { __dp_runs[1].len.saturating_sub(#after) } else { 0 });
        for table in stencil.tables() {
            let [cells, ring, row, others] = ["cells", "ring", "row", "others"].map(|role| of_table(role, table));
            parameters.extend(code!(#cells: &mut [_], #ring: #placing,));
            rows.extend(code!(let (#row, #others) = __dp::#split(#cells, #ring, __dp_runs[1].len, __dp_position); let _ = &#others;));
        }
        for (number, &neighbour) in neighbours.slices.iter().enumerate() {
            let (slice, others, back) =
                (numbered("slice", number), of_table("others", neighbour.table), neighbour.rows);
            let ([above, beside], shift) = (offsets(stencil, neighbour), numbered("shift", number));
            let (found, beside) = match stencil.is_jagged {
                true => (code!((#slice, #shift)), code!(#shift + #beside)),
                false => (code!(#slice), code!(#beside)),
            };
            rows.extend(
                code!(let #found = #others.row(__dp_position.wrapping_add_signed(#above), __dp_round_0 >= #back);),
            );
            if stencil.is_jagged && inside.contains(&neighbour) {
                interior = code!(__dp::reaching(#interior, __dp_runs[1].len, #down_columns, #slice, #beside));
            }
            // The margins only make room for the neighbours of the interior.
            let len = if inside.contains(&neighbour) { code!(__dp::Some(__dp_len)) } else { code!(__dp::None) };
            cuts.extend(
                code!(let #slice = __dp::part_of_row(#slice, __dp_edge, __dp_first.wrapping_add_signed(#beside), #len);),
            );
        }
        let counted =
            |down: bool, round: TokenStream, len: TokenStream| if down { code!(#len - 1 - #round) } else { round };
        for (table, clauses) in rules {
            let reach = all
                .iter()
                .filter(|neighbour| neighbour.table == *table && neighbour.rows == 0)
                .map(|neighbour| neighbour.columns)
                .max();
            let (arithmetic, row, cell) = (of_table("arithmetic", *table), of_table("row", *table), recent(*table, 0));
            let (key, cell_type) = (self.key_type(*table), &self.function[*table].cell);
            let lower = Lower { special: Some(&neighbours), ..Lower::new(self, Exit::Return) };
            let body = lower.first_match(*table, clauses);
            let stored = if reach.is_some() { code!(__dp::Clone::clone(&#cell)) } else { code!(#cell) };
            cuts.extend(code!(let #row = &mut #row[__dp_first..][..__dp_len];));
            let is_candidate = neighbours.bare_candidates.iter().any(|node| node.unconverted().table() == Some(*table));
            let tested = is_candidate.then(|| code!(if __dp::comparable(&__dp_cell).is_ok()));
            let declined = is_candidate.then(|| code!(__dp::Ok(_) => return __dp::Err(__dp::Stop::Declined),));
            let place = match down_columns {
                true => code!(*__dp::partition::from_end_mut(#row, __dp_done)),
                false => code!(#row[__dp_done]),
            };
            let filled = |body: &TokenStream, stop: TokenStream| {
                code! {
                    let #cell = match __dp::function::<#key, #cell_type, _>(#inlined |__dp_key| { #body })(__dp::DenseKey::at(__dp_here)) {
                        __dp::Ok(__dp_cell) #tested => __dp::slot(#arithmetic, __dp_cell),
                        #declined
                        __dp::Err(__dp_stop) => return __dp::Err(#stop),
                    };
                    #place = #stored;
                }
            };
            let quick = lower.quickly(*table, stencil);
            cells.extend(filled(&body, code!(__dp_stop)));
            quick_cells
                .extend(filled(quick.as_ref().map_or(&body, |quick| &quick.0), code!(__dp::live::declined(__dp_stop))));
            quicks.extend(quick);
            for lead in (1..=reach.unwrap_or(0).unsigned_abs()).rev() {
                let position = if down_columns {
                    code!(__dp_first + __dp_len - 1 + #lead)
                } else {
                    code!(__dp_first.wrapping_sub(#lead))
                };
                let (older, newer) = (recent(*table, lead), recent(*table, lead - 1));
                start.extend(code!(let mut #older = __dp::slot_at(#arithmetic, #row, #position);));
                shifts.extend(code!(#older = #newer;));
            }
        }
        let position = counted(down_rows, code!(__dp_round_0), code!(__dp_runs[0].len));
        let column = counted(down_columns, code!(__dp_done), code!(__dp_len));
        let first = if down_columns { code!(__dp_runs[1].len - __dp_round - __dp_len) } else { code!(__dp_round) };
        let [row_index, column_index] =
            [(0, code!(__dp_position)), (1, code!(__dp_first + __dp_column))].map(|(axis, at)| {
                let from_zero = self.function[rules[0].0].dimensions[axis].starts_at_zero();
                if from_zero { code!((#at) as __dp::i128) } else { code!(__dp_runs[#axis].at(#at)) }
            });
        let (times, first_table) = (stencil.unrolling, rules[0].0);
        let stays = stencil.may_stay_infinite(self.function).then(|| {
            let (cell, before) = (recent(first_table, 0), recent(first_table, 1));
            code!(if !__dp_edge && #cell == #before && __dp::live::is_infinite(#cell) {
                __dp_rest = __dp::Some((__dp_column, #cell));
                return __dp::Err(__dp::Stop::Declined);
            })
        });
        let each = |cells| {
            self.in_pieces([code!(0), code!(__dp_len)], rules.len(), |[first, end]| {
                code!(__dp::peeled::<#times>(#first, #end, #inlined |__dp_done| {
                    let __dp_column = #column;
                    let __dp_here = [#row_index, #column_index];
                    #cells
                    #stays
                    #shifts
                    __dp::Ok(())
                }))
            })
        };
        let mut rounds = each(cells);
        let quickly = (!quicks.is_empty()).then(|| {
            let after = quicks.iter().map(|quick| &quick.1);
            let rounds = each(quick_cells);
            code!(if !__dp_edge {
                match __dp::fixpoint::run(#inlined || {
                    #start
                    #cuts
                    #rounds?;
                    #(#after)*
                    __dp::Ok(())
                }) {
                    __dp::Err(__dp::Stop::Declined) => {}
                    __dp_filled => return __dp_filled,
                }
            })
        });
        if stays.is_some() {
            let (row, rest) =
                (of_table("row", first_table), if down_columns { code!(..__dp_column) } else { code!(__dp_column..) });
            rounds = code!({
                let mut __dp_rest = __dp::None;
                let __dp_filled = #rounds;
                let __dp::Some((__dp_column, __dp_cell)) = __dp_rest else { return __dp_filled };
                #row[#rest].fill(__dp_cell);
                __dp::Ok(())
            });
        }
        let (tally, outer) = (self.tally(), if stencil.is_partial { code!(#[inline(never)]) } else { inlined.clone() });
        code! {
            let __dp_fill_rows = __dp::marked(#outer |#parameters __dp_runs: [__dp::Run; 2], [__dp_rows, __dp_rounds]: [__dp::Range<__dp::usize>; 2]| {
                #tally
                for __dp_round_0 in __dp_rows {
                    let __dp_position = #position;
                    #rows
                    __dp::in_segments(#interior, &__dp_rounds, #inlined |__dp_edge, __dp_round, __dp_len| {
                        let __dp_first = #first;
                        #quickly
                        #start
                        #cuts
                        #rounds
                    })?;
                }
                __dp::Outcome::Ok(())
            });
        }
    }

    /// Calls `__dp_fill_rows` on the rows that the list `holders` has.
    pub fn fill_rows(
        self,
        group: &Group,
        stencil: &Stencil,
        holders: &TokenStream,
        runs: &TokenStream,
        rounds: &TokenStream,
    ) -> TokenStream {
        let (mut lent, mut arguments) = (TokenStream::new(), TokenStream::new());
        for position in stencil.tables().filter_map(|table| group.position(table)) {
            let (entry, rows) = (list_entry(position), numbered("lent", position));
            lent.extend(code!(let #rows = #holders #entry.rows();));
            arguments.extend(code!(#rows.0, #rows.1,));
        }
        code!(({ #lent __dp_fill_rows(#arguments #runs, #rounds) }))
    }

    /// At the head of the inner loop: fills the row, or if its edges read far away, its interior.
    pub fn fill_stored_row(self, group: &Group, stencil: &Stencil) -> TokenStream {
        let ([before, after], has_interior) = (stencil.margins[1], has_interior(stencil, &code!(__dp_run_0)));
        let (starts, first, end) = match stencil.whole {
            // The distances between jagged rows are added without checks.
            Some(_) => (
                stencil.is_jagged.then(|| code!(&&__dp_stores.0.layout.hull(1).len < __dp::usize::MAX / 8)),
                0,
                code!(__dp_rounds_1),
            ),
            None => (
                Some(code!(&& #has_interior && __dp_round_1 == #before && __dp_end > #before)),
                before,
                code!(__dp::Ord::min(__dp_run_1.len.saturating_sub(#after), __dp_rounds_1)),
            ),
        };
        let rounds = code!([__dp_round_0..__dp_round_0 + 1, #first..__dp_end]);
        let filled = self.fill_rows(group, stencil, &code!(__dp_stores), &code!([__dp_run_0, __dp_run_1]), &rounds);
        code! {
            let __dp_end = #end;
            if __dp_careful.is_none() #starts {
                #filled?;
                __dp_round_1 = __dp_end;
                continue;
            }
        }
    }
}

/// Whether the row `__dp_round_0` of `run` lies between the margins.
fn has_interior(stencil: &Stencil, run: &TokenStream) -> TokenStream {
    let [above, below] = stencil.margins[0];
    code!(__dp_round_0 + 1 > #above && #run.len - __dp_round_0 > #below)
}
