//! The fill of a group whose latest planes are carried in the list `__dp_local`, with its inner loops unrolled.

use super::lower::{Exit, Lower, Special};
use super::names::{list, list_entry, of_table};
use super::storeless::Storeless;
use super::{Emitter, inlined};
use crate::ir::{Direction, Form, Kind, Node, TableId};
use crate::plan::{Carried, Group, Loop, Step};
use proc_macro2::TokenStream;
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
pub struct Carrier<'a> {
    pub group: &'a Group,
    pub nest: &'a Loop,
    pub carried: &'a Carried,
}

impl Special for Carrier<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        if let (Kind::For { label, pattern, items, body }, Exit::Return) = (&node.kind, lower.exit) {
            // The optimiser unrolls a loop of constant length, so that its reads are at constant offsets.
            let (&(fewest, most), span) =
                (self.carried.short_loops.get(pattern.bindings.first()?)?, node.location.start);
            let is_inclusive = items.form() == Some(&Form::Range { inclusive: true });
            let counted = if is_inclusive { code!(inclusive) } else { code!(exclusive) };
            let (pattern, range, body) = (&pattern.syntax, lower.value(items), lower.value(body));
            let items =
                lower.attempt(code!(__dp::Few::<_, #most>::#counted(#range, __dp_local.0.past_edge(#fewest))), span);
            return Some(code!(span => #label for #pattern in #items { #body }));
        }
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
        let value = code!(span => __dp_local #entry.read(#back as __dp::usize, &__dp_at, &[#(#runs),*], &#sentinel));
        let (check, value) = (lower.check_deferred(), lower.attempt(value, span));
        Some(code!(span => ({ let __dp_at = #subscripts; #check #value })))
    }
}

impl<'a> Carrier<'a> {
    /// At the head of the outer loop: runs all the rest of it, once enough planes are stored. `locate` gives the
    /// position and the index of a round.
    pub fn fill_stores(self, emitter: Emitter<'a>, locate: &TokenStream) -> TokenStream {
        let (depth, down) = (self.carried.depth, self.is_down());
        let (mut started, mut each_round, mut at_end) = (Vec::new(), TokenStream::new(), TokenStream::new());
        for (position, &keeps) in self.carried.keeps.iter().enumerate() {
            let (entry, size, left) = (list_entry(position), self.size(position), if keeps { 0 } else { depth });
            started.push(code!(__dp_stores #entry.carry::<#size, #depth>(__dp_position_0, #down)));
            if keeps {
                each_round
                    .extend(code!(__dp_stores #entry.put_carried(&__dp_local #entry, 1, __dp_position_0, #down);));
            }
            at_end.extend(code!(__dp_stores #entry.end_carry(__dp_local #entry, #left, __dp_position_0, #down);));
        }
        let (started, rules) = (list(started.into_iter()), self.rules(emitter));
        let rounds = self.rounds(emitter, [code!(__dp_round_0), code!(__dp_rounds_0)], 0, locate, &each_round);
        code! {
            if __dp_careful.is_none() && __dp_round_0 + 1 >= #depth {
                #locate
                let mut __dp_local = #started;
                #rules
                #rounds?;
                let __dp_round_0 = __dp_rounds_0 - 1;
                #locate
                let _ = __dp_index_0;
                #at_end
                break;
            }
        }
    }

    /// The whole fill of a group that needs no stores.
    pub fn storeless(self, emitter: Emitter<'a>) -> Storeless {
        let (depth, mut holders) = (self.carried.depth, Vec::new());
        for position in 0..self.group.tables.len() {
            let size = self.size(position);
            holders.push(code!(__dp::Carried::<_, #size, #depth>));
        }
        let position = if self.is_down() { code!(__dp_runs[0].len - 1 - __dp_round_0) } else { code!(__dp_round_0) };
        let locate = code!(let __dp_index_0 = __dp_runs[0].at(#position););
        let fill = self.rounds(emitter, [code!(0), code!(__dp_runs[0].len)], depth - 1, &locate, &TokenStream::new());
        let tally = emitter.tally();
        let fill = emitter.if_polled(code!(__dp::fixpoint::run(|| { #tally #fill }))).unwrap_or(fill);
        Storeless { holders, rules: self.rules(emitter), fill }
    }

    fn is_down(self) -> bool {
        self.nest.direction == Direction::Down
    }

    /// The cells in a plane of the table at a position in the group.
    fn size(self, position: usize) -> usize {
        self.carried.planes[position].iter().map(|&(_, len)| len).product()
    }

    fn rules(self, emitter: Emitter<'a>) -> TokenStream {
        let mut rules = TokenStream::new();
        for &table in &self.group.tables {
            let (rule, inlined) = (of_table("rule", table), inlined());
            let (key, cell) = (emitter.key_type(table), &emitter.function[table].cell);
            let body = Lower { special: Some(&self), ..Lower::new(emitter, Exit::Return) }
                .first_match(table, emitter.plan.clauses(emitter.function, table));
            rules.extend(code! {
                let #rule = __dp::tabulated_rule::<_, #key, #cell, _>(&__dp_local, #inlined |__dp_local, _, __dp_key| {
                    let __dp_plane = __dp::Coordinate::coordinate(__dp_key.0);
                    #body
                });
            });
        }
        rules
    }

    /// The outcome of the rounds between two `ends`. Those before `edge` may read beyond the table's start.
    fn rounds(
        self,
        emitter: Emitter,
        ends: [TokenStream; 2],
        edge: usize,
        locate: &TokenStream,
        after: &TokenStream,
    ) -> TokenStream {
        let (mut advances, mut folds) = (TokenStream::new(), TokenStream::new());
        for (position, &table) in self.group.tables.iter().enumerate() {
            let (entry, down) = (list_entry(position), self.is_down());
            advances.extend(code!(__dp_local #entry.advance(__dp_behind);));
            for least in self.group.folded_sides(table) {
                folds.extend(match self.group.window(table).is_some_and(|window| window.locates) {
                    true => code!(__dp_local #entry.fold_at::<#least>(__dp_index_0);),
                    false => code!(__dp_local #entry.fold::<#least>(#down);),
                });
            }
        }
        let (cells, times, inlined) = (self.unrolled(&self.nest.body, &[]), self.carried.unrolling, inlined());
        let in_round = (0..self.group.tables.len()).map(|position| self.size(position)).sum();
        emitter.in_pieces(ends, in_round, |[first, end]| {
            code!(__dp::carry_through::<#times>(#first, #edge, #end, #inlined |__dp_round_0, __dp_behind| {
                #locate
                #advances
                #cells
                #after
                #folds
                __dp::Ok(())
            }))
        })
    }

    /// The cells of some steps, under loops that have each come to a coordinate.
    fn unrolled(self, steps: &[Step], outer: &[(&Loop, i128)]) -> TokenStream {
        let mut code = TokenStream::new();
        for step in steps {
            match step {
                Step::Cell(table) => code.extend(self.cell(*table, outer)),
                Step::Loop(inner) => {
                    let runs = inner.axes.iter().map(|&(table, dimension)| self.plane(table)[dimension - 1]);
                    let coordinates: BTreeSet<i128> =
                        runs.flat_map(|(first, len)| first..first + len as i128).collect();
                    let mut coordinates = Vec::from_iter(coordinates);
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
        let (entry, rule) = (list_entry(self.group.position(table)?), of_table("rule", table));
        Some(code! {
            match #rule(&__dp_local, __dp::None, __dp::DenseKey::at([__dp_index_0, #(#coordinates),*])) {
                __dp::Ok(__dp_cell) => __dp_local #entry.put(#place, __dp_cell),
                __dp::Err(__dp_stop) => return __dp::Err(__dp_stop),
            }
        })
    }
}
