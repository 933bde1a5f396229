//! Fills that keep their few cells in local variables. Only if they decline does `general` make stores and fill them.

use super::names::{list, list_entry, of_table};
use super::{Emitter, inlined};
use crate::ir::{Direction, Extreme};
use crate::plan::{Group, Stencil, Tabulation};
use proc_macro2::TokenStream;

/// The parts of a fill whose cells are in the list `__dp_local`.
pub struct Storeless {
    /// The type that holds each table's cells.
    pub holders: Vec<TokenStream>,
    /// Declares each table's `rule`, for its reader to hold.
    pub rules: TokenStream,
    /// The outcome of the fill, over the ranges `__dp_runs`.
    pub fill: TokenStream,
}

impl<'a> Emitter<'a> {
    pub fn storeless(
        self,
        group: &Group,
        tabulation: &Tabulation,
        parts: Storeless,
        general: &TokenStream,
    ) -> TokenStream {
        let (Storeless { holders, rules, fill }, down) = (parts, tabulation.nest.direction == Direction::Down);
        let [stores, domain] = ["stores", "domain"].map(|role| of_table(role, group.tables[0]));
        let (mut started, mut finished) = (Vec::new(), Vec::new());
        for (position, &table) in group.tables.iter().enumerate() {
            let [arithmetic, domain] = ["arithmetic", "domain"].map(|role| of_table(role, table));
            let (entry, holder) = (list_entry(position), &holders[position]);
            started.push(code!(#holder::new(#arithmetic)));
            finished.push(
                code!(__dp_local #entry.finish(#domain, #down, __dp_stored.map(|__dp_stores| &__dp_stores #entry))),
            );
        }
        let (started, finished) = (list(started.into_iter()), list(finished.into_iter()));
        let doubts = self.doubts(group);
        let measured = tabulation.power.iter().map(|power| self.measured(group, power));
        // Starting afresh spares the fill from keeping its latest cells for the way out.
        code! {
            let mut __dp_local = #started;
            #rules
            let __dp_fallback;
            let __dp_stored = match __dp_local.0.runs(__dp_call, #domain) {
                __dp::Some(__dp_runs) if #(!#doubts &&)* #(!#measured.may_pay() &&)* #fill.is_ok() => __dp::None,
                _ => { __dp_local = #started; #general __dp_fallback = #stores; __dp::Some(&__dp_fallback) }
            };
            let #stores = #finished;
        }
    }

    /// The fill of a stencil with few columns, in rings of so many `rows`.
    pub fn narrow(self, group: &Group, stencil: &'a Stencil, rows: usize) -> Storeless {
        let (mut rules, mut holders) = (self.row_filler(stencil), Vec::new());
        for &table in &group.tables {
            let rule = of_table("rule", table);
            rules.extend(code!(let #rule = &__dp_fill_rows;));
            holders.push(code!(__dp::Narrow::<_, #rows>));
        }
        let rounds = code!([0..__dp_runs[0].len, 0..__dp_runs[1].len]);
        let fill = match stencil.lives_by_neighbours(self.function) {
            true => self.narrow_while_alive(group, stencil, rows),
            false => self.fill_rows(group, stencil, &code!(__dp_local), &code!(__dp_runs), &rounds),
        };
        Storeless { holders, rules, fill }
    }

    /// Once its rows have died, it fills only their margins.
    fn narrow_while_alive(self, group: &Group, stencil: &Stencil, ring: usize) -> TokenStream {
        let lent: Vec<_> = stencil.tables().map(|table| of_table("lent", table)).collect();
        let entries = stencil.tables().filter_map(|table| group.position(table)).map(list_entry);
        let uppers: Vec<_> =
            stencil.tables().map(|table| self.function[table].is_bounded_for(Extreme::Least)).collect();
        let rows: Vec<_> = lent.iter().map(|lent| code!(__dp::live::RowOf(#lent.0, #lent.1, __dp_position))).collect();
        let depth = stencil.interior_neighbours().iter().map(|neighbour| neighbour.rows).max().unwrap_or(0);
        let ([[above, below], [before, _]], inlined) = (stencil.margins, inlined());
        let [down_rows, down] = stencil.directions.map(|direction| direction == Direction::Down);
        let position = if down_rows { code!(__dp_runs[0].len - 1 - __dp_round) } else { code!(__dp_round) };
        let columns = if down { code!(__dp_runs[1].len - __dp_end..__dp_runs[1].len) } else { code!(0..__dp_end) };
        code!(({
            #(let #lent = __dp_local #entries.rows();)*
            __dp::live::fill_while_alive(__dp_runs[0].len, #depth, [#above, #below], #inlined |__dp_round, __dp_dead_rows| {
                let (__dp_position, mut __dp_end) = (#position, __dp_runs[1].len);
                if let __dp::Some(__dp_dead_rows) = __dp_dead_rows {
                    if __dp_dead_rows < #ring { #(#rows.kill::<#uppers>();)* }
                    __dp_end = __dp::Ord::min(__dp_end, #before);
                }
                __dp_fill_rows(#(#lent.0, #lent.1,)* __dp_runs, [__dp_round..__dp_round + 1, 0..__dp_end])?;
                __dp::Ok(#(#rows.lives::<#uppers>(#columns))||*)
            })
        }))
    }
}
