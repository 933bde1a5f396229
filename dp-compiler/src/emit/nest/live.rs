//! The loop over the columns of bounded tables, which visits only the cells that may live.

use super::Nest;
use crate::emit::inlined;
use crate::emit::lower::{Access, Exit, Lower};
use crate::emit::names::{of_table, store_in};
use crate::ir::*;
use crate::plan::live::{Condition, Line, Live, Reading, Want};
use crate::plan::{Loop, Step};
use proc_macro2::TokenStream;

/// A stencil fills a few dead cells sooner than it starts again after them.
const STENCIL_STRIDE: usize = 16;

impl<'a> Nest<'a> {
    /// The plan of a loop directly inside the outermost, if it is such a loop.
    pub(super) fn live(&self, repeated: &Loop) -> Option<&'a Live> {
        self.tabulation.live.iter().find(|live| self.outer.len() == 1 && live.tables.contains(&repeated.axes[0].0))
    }

    /// A method of a bounded table's store, for its kind of bound.
    fn of_store(&self, table: TableId, method: TokenStream) -> TokenStream {
        let (store, upper) = (store_in(self.group, table), self.emitter.function[table].is_bounded_for(Extreme::Least));
        code!(#store.#method::<#upper>)
    }

    fn is_saved(&self, table: TableId) -> bool {
        self.group.window(table).is_some_and(|window| window.is_saved)
    }

    /// Comes before the outermost loop.
    pub(super) fn frontier(&self, live: &Live) -> TokenStream {
        let (first, nest) = (live.tables[0], &self.tabulation.nest);
        let ([frontier, history], store) =
            (["frontier", "history"].map(|role| of_table(role, first)), store_in(self.group, first));
        let [down_rows, down] = [0, 1].map(|depth| nest.around(first)[depth].0.direction == Direction::Down);
        let stride = if live.stencil.is_some() { STENCIL_STRIDE } else { 1 };
        let from_zero = self.emitter.function[first].dimensions[1].starts_at_zero();
        let kept = live.tables.iter().map(|&table| {
            let (kill, is_saved) = (self.of_store(table, code!(kill)), self.is_saved(table));
            code!(let __dp_kept = __dp::Ord::max(__dp_kept, #kill(#is_saved));)
        });
        code! {
            let (__dp_kept, __dp_runs) = (0, [#store.layout.hull(0), #store.layout.hull(1)]);
            #(#kept)*
            let mut #frontier = __dp::live::Frontier::<#down, #stride, #from_zero>::new(__dp_call, #history, __dp_runs, #down_rows, __dp_kept)?;
        }
    }

    pub(super) fn begin_line(&self, table: TableId) -> TokenStream {
        let (history, store) = (of_table("history", table), store_in(self.group, table));
        code!(#history.borrow_mut().begin_line(__dp_call, #store.layout.hull(0))?;)
    }

    /// Comes after a cell of such a line.
    pub(super) fn note_in_line(&self, table: TableId) -> TokenStream {
        let (history, bury) = (of_table("history", table), self.of_store(table, code!(bury_if_dead)));
        code!(#bury(__dp_call, &mut #history.borrow_mut(), [__dp_index_0])?;)
    }

    pub(super) fn live_row(&self, repeated: &'a Loop, live: &'a Live) -> TokenStream {
        let [frontier, history] = ["frontier", "history"].map(|role| of_table(role, live.tables[0]));
        let (store, inlined) = (store_in(self.group, live.tables[0]), inlined());
        let recycled = live.tables.iter().map(|&table| self.of_store(table, code!(recycle)));
        let wants = live.tables.iter().zip(&live.wants).map(|(&table, want)| {
            let (row, want) = (self.row_index(table), self.in_rule(table).want(want));
            code!({ #row #want })
        });
        let tests: Vec<_> = live.tables.iter().map(|&table| of_table("is_live", table)).collect();
        let liveness = live.tables.iter().map(|&table| self.of_store(table, code!(liveness)));
        let saved = live.tables.iter().filter(|&&table| self.is_saved(table)).map(|&table| store_in(self.group, table));
        let part = self.part_of_row(repeated, live);
        let listed = live.is_listed.then(|| code!(#history.borrow_mut().list(__dp_call)?;));
        let allowed = crate::emit::bound::allowed();
        let row = code!({
            let __dp_run_1 = #store.layout.hull(1);
            #allowed
            #frontier.begin_row(#store.extent(__dp_position_0).0, #inlined |__dp_frontier, __dp_within| { #(#wants)* __dp::Ok(()) })?;
            #(#recycled(__dp_careful, &#history.borrow(), #frontier.last_wanted());)*
            while let __dp::Some(__dp_part) = #frontier.next_part() {
                #part
                #(let #tests = #liveness(__dp_careful, __dp_position_0);)*
                #frontier.survey(__dp_part, #inlined |__dp_column| #(#tests(__dp_column))||*)?;
            }
            #frontier.end_row()?;
            #listed
            #(#saved.save_row(__dp_call, &#history.borrow(), __dp_position_0)?;)*
        });
        let Some(patience) = live.patience else { return row };
        // Of equal extremes the lowest counts, which may be dead. Jagged rows may have been empty so far.
        let needs_rows = |&table: &TableId| {
            (self.emitter.function[table].is_jagged() && self.group.folds(table) != [false; 2])
                || self
                    .group
                    .window(table)
                    .is_some_and(|it| it.column.is_some() || (it.locates && it.direction == Direction::Down))
        };
        let is_all = self.tabulation.nest.body.len() == 1 && !live.tables.iter().any(needs_rows);
        let end = is_all.then(|| code!(else { break; }));
        code!(if !#frontier.has_ended(#patience) #row #end)
    }

    /// Fills the rounds `__dp_part`.
    fn part_of_row(&self, repeated: &'a Loop, live: &'a Live) -> TokenStream {
        let steps = Self { outer: vec![self.outer[0], repeated], ..*self }.steps(repeated);
        let position = if repeated.direction == Direction::Up {
            code!(__dp_round_1)
        } else {
            code!(__dp_run_1.len - 1 - __dp_round_1)
        };
        let is_from_zero = self.emitter.function[live.tables[0]].dimensions[1].starts_at_zero();
        let index = if is_from_zero { code!((#position) as __dp::i128) } else { code!(__dp_run_1.at(#position)) };
        let count = self.emitter.count(&repeated.body.iter().filter(|step| matches!(step, Step::Cell(_))).count());
        let cells =
            code!({ for __dp_round_1 in __dp_part.start..__dp_part.end { let __dp_index_1 = #index; #steps #count } });
        let Some(stencil) = &live.stencil else { return cells };
        let limits = live.tables.iter().filter(|&&table| self.emitter.function.has_row_bound(table)).map(|&table| {
            let (limit, row) = (of_table("limit", table), self.row_index(table));
            let value =
                self.emitter.function[table].bound.as_ref().map(|bound| self.in_rule(table).place(&bound.value));
            code!(let #limit = { #row __dp::live::number(&(#value)) };)
        });
        let (mut columns, mut rounds) = (code!(__dp_run_1), code!(__dp_part.start..__dp_part.end));
        if stencil.is_jagged {
            let (store, frontier) = (store_in(self.group, live.tables[0]), of_table("frontier", live.tables[0]));
            columns = code!(#store.layout.run(1, [__dp_index_0, 0]));
            rounds = code!(__dp_part.start - #frontier.own.start..__dp_part.end - #frontier.own.start);
        }
        let (filler, rounds) = (self.emitter.row_filler(stencil), code!([__dp_round_0..__dp_round_0 + 1, #rounds]));
        let filled = self.emitter.fill_rows(self.group, stencil, &code!(__dp_stores), &code!(__dp_runs), &rounds);
        code!(if __dp_careful.is_none() { #(#limits)* #filler let __dp_runs = [__dp_run_0, #columns]; #filled?; } else #cells)
    }

    /// Declares a table's first index.
    fn row_index(&self, table: TableId) -> TokenStream {
        let Dimension { name, index_type, .. } = &self.emitter.function[table].dimensions[0];
        code!(let #name = <#index_type as __dp::Coordinate>::at(__dp_index_0); let _ = #name;)
    }

    /// Lowers a part of a table's rules that is evaluated before its row.
    fn in_rule(&self, table: TableId) -> Lower<'a> {
        let access = Access::Tabulated(self.group, self.tabulation);
        Lower { access, table: Some(table), is_partial: true, ..Lower::new(self.emitter, Exit::Return) }
    }
}

impl<'a> Lower<'a> {
    /// Wants those of the columns `__dp_within` that may live.
    fn want(self, want: &'a Want) -> TokenStream {
        match want {
            Want::All => code!(__dp_frontier.want(__dp_within)?;),
            Want::Each(wants) => {
                let wants = wants.iter().map(|want| self.want(want));
                code!({ #(#wants)* })
            }
            Want::Let(statement) => self.statement(statement, false),
            Want::For(parts) => {
                let (pattern, items, body) = (&parts.0.syntax, self.value(&parts.1), self.want(&parts.2));
                code!(for #pattern in #items { #body })
            }
            Want::Split(parts) => {
                let (split, [holding, failing]) =
                    (self.split(&parts.0), parts.1.each_ref().map(|want| self.want(want)));
                code!({
                    let (__dp_holding, __dp_failing) = #split;
                    if let __dp::Some(__dp_within) = __dp_holding.unless_empty() { #holding }
                    if let __dp::Some(__dp_within) = __dp_failing.unless_empty() { #failing }
                })
            }
            Want::Read(reading) => {
                let Reading { table, row, ends, is_dead_outside, is_checked } = &**reading;
                let [firsts, lasts] = ends.each_ref().map(|lines| lines.iter().map(|line| self.line(line)));
                let other = self
                    .emitter
                    .history(*table)
                    .filter(|other| Some(other) != self.table.and_then(|own| self.emitter.history(own)).as_ref());
                let (history, row) =
                    (other.map_or(code!(__dp::None), |other| code!(__dp::Some(#other))), self.value(row));
                code!(__dp_frontier.read(__dp_within, (#history, #row), ([#(#firsts),*], [#(#lasts),*]), [#(#is_dead_outside),*], #is_checked)?;)
            }
        }
    }

    /// Those of the columns `__dp_within` where a condition may hold, and where it may fail.
    fn split(self, condition: &'a Condition) -> TokenStream {
        match condition {
            Condition::Unknown => code!((__dp_within, __dp_within)),
            Condition::Fixed(node) => {
                let value = self.value(node);
                code!(__dp_within.split_by(#value))
            }
            Condition::Sign(line, relation) => {
                let (line, holds) = (self.line(line), [-1, 0, 1].map(|sign| relation.holds(sign.cmp(&0))));
                code!(__dp_frontier.split(__dp_within, #line, [#(#holds),*]))
            }
            Condition::Not(opposite) => {
                let opposite = self.split(opposite);
                code!({ let (__dp_failing, __dp_holding) = #opposite; (__dp_holding, __dp_failing) })
            }
            Condition::And(both) => {
                let [first, second] = both.each_ref().map(|each| self.split(each));
                code!({
                    let (__dp_within, __dp_failed) = #first;
                    let (__dp_holding, __dp_failing) = if __dp_within.unless_empty().is_some() { #second } else { (__dp_within, __dp_within) };
                    (__dp_holding, __dp_failed.union(__dp_failing))
                })
            }
        }
    }

    fn line(self, Line { slope, at_zero }: &'a Line) -> TokenStream {
        let at_zero = self.value(at_zero);
        code!((#slope, #at_zero))
    }
}
