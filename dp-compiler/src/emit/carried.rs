//! The fill of a group whose latest planes are carried in the list `__dp_carried`, with its inner loops unrolled.

use super::lower::{Exit, Lower, Special};
use super::names::{list, list_entry, of_table};
use super::{Emitter, inlined};
use crate::ir::{Direction, Kind, Node, TableId};
use crate::plan::{Carried, Group, Loop, Step};
use crate::sorted;
use proc_macro2::TokenStream;

#[derive(Clone, Copy)]
pub struct Carrier<'a> {
    pub group: &'a Group,
    pub nest: &'a Loop,
    pub carried: &'a Carried,
}

impl Special for Carrier<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let Kind::Read(read) = &node.kind else { return None };
        let position = self.group.position(read.table)?;
        let runs =
            self.carried.planes[position].iter().map(|(first, len)| code!(__dp::Run { first: #first, len: #len }));
        let (subscripts, entry, sentinel) =
            (lower.subscripts(read.table, &read.subscripts), list_entry(position), of_table("sentinel", read.table));
        let back = match self.nest.direction {
            Direction::Up => code!(__dp_plane.wrapping_sub(__dp_at[0])),
            Direction::Down => code!(__dp_at[0].wrapping_sub(__dp_plane)),
        };
        let span = node.location.start;
        let value = code!(span => __dp_carried #entry.read(#back as __dp::usize, &__dp_at, &[#(#runs),*], &#sentinel));
        let (check, value) = (lower.check_deferred(), lower.attempt(value, span));
        Some(code!(span => ({ let __dp_at = #subscripts; #check #value })))
    }
}

impl<'a> Carrier<'a> {
    /// At the head of the outer loop: runs all the rest of it, once enough planes are filled. `locate` gives the
    /// position and the index of a round.
    pub fn fill(self, emitter: Emitter<'a>, locate: &TokenStream) -> TokenStream {
        let (Self { group, carried, .. }, down) = (self, self.nest.direction == Direction::Down);
        let (depth, inlined) = (carried.depth, inlined());
        let (mut rules, mut each_round, mut at_end) = (TokenStream::new(), TokenStream::new(), TokenStream::new());
        for (position, &table) in group.tables.iter().enumerate() {
            let (entry, rule, folded) =
                (list_entry(position), of_table("carried_rule", table), of_table("folded", table));
            let (key, cell) = (emitter.key_type(table), &emitter.function[table].cell);
            let body = Lower { special: Some(&self), ..Lower::new(emitter, Exit::Return) }.cell(table);
            rules.extend(code! {
                let #rule = __dp::tabulated_rule::<_, #key, #cell, _>(&__dp_carried, #inlined |__dp_carried, _, __dp_key| {
                    let __dp_plane = __dp::Coordinate::coordinate(__dp_key.0);
                    #body
                });
            });
            let (count, when) = if carried.keeps[position] { (1, &mut each_round) } else { (depth, &mut at_end) };
            when.extend(code!(__dp_stores #entry.put_carried(&__dp_carried #entry, #count, __dp_position_0, #down);));
            if group.folds(table) != [false; 2] {
                rules.extend(code!(let mut #folded = __dp_stores #entry.take_folded();));
                at_end.extend(code!(__dp_stores #entry.put_folded(#folded);));
            }
            for least in group.folded_sides(table) {
                each_round.extend(code!(#folded.take_in::<#least>(&__dp_carried #entry.0[0], #down);));
            }
        }
        let entries: Vec<TokenStream> = (0..group.tables.len()).map(list_entry).collect();
        let started = list(entries.iter().zip(&carried.planes).map(|(entry, plane)| {
            let size = plane.iter().map(|&(_, len)| len).product::<usize>();
            code!(__dp_stores #entry.carry::<#size, #depth>(__dp_position_0, #down))
        }));
        let cells = self.unrolled(&self.nest.body, &[]);
        code! {
            if __dp_careful.is_none() && __dp_round_0 + 1 >= #depth {
                #locate
                let mut __dp_carried = #started;
                #rules
                loop {
                    #locate
                    #(__dp_carried #entries.advance();)*
                    #cells
                    #each_round
                    __dp_round_0 += 1;
                    if __dp_round_0 >= __dp_rounds_0 { #at_end break; }
                }
                break;
            }
        }
    }

    /// The cells of some steps, under loops that have each come to a coordinate.
    fn unrolled(self, steps: &[Step], outer: &[(&Loop, i128)]) -> TokenStream {
        let mut code = TokenStream::new();
        for step in steps {
            match step {
                Step::Cell(table) => code.extend(self.cell(*table, outer)),
                Step::Loop(inner) => {
                    let runs = inner.axes.iter().map(|&(table, dimension)| self.plane(table)[dimension - 1]);
                    let mut coordinates =
                        sorted::set(runs.flat_map(|(first, len)| (0..len).map(move |at| first + at as i128)));
                    if inner.direction == Direction::Down {
                        coordinates.reverse();
                    }
                    code.extend(
                        coordinates.into_iter().map(|at| self.unrolled(&inner.body, &[outer, &[(inner, at)]].concat())),
                    );
                }
            }
        }
        code
    }

    fn plane(self, table: TableId) -> &'a [(i128, usize)] {
        &self.carried.planes[self.group.position(table).unwrap_or_default()]
    }

    /// `None` if the coordinates are out of the table's ranges.
    fn cell(self, table: TableId, outer: &[(&Loop, i128)]) -> Option<TokenStream> {
        let (mut place, mut coordinates) = (0, Vec::new());
        for (before, &(first, len)) in self.plane(table).iter().enumerate() {
            let &(_, at) = outer.iter().find(|(around, _)| around.dimension(table) == Some(before + 1))?;
            place = place * len + usize::try_from(at.checked_sub(first)?).ok().filter(|&position| position < len)?;
            coordinates.push(at);
        }
        let (entry, rule) = (list_entry(self.group.position(table)?), of_table("carried_rule", table));
        Some(code! {
            match #rule(&__dp_carried, __dp::None, __dp::DenseKey::at([__dp_index_0, #(#coordinates),*])) {
                __dp::Ok(__dp_cell) => __dp_carried #entry.put(#place, __dp_cell),
                __dp::Err(__dp_stop) => return __dp::Err(__dp_stop),
            }
        })
    }
}
