//! A tabulated group: its stores, its rules, and the one place where loop nests are built.

use super::lower::{Access, Exit, Lower};
use super::names::{list, list_entry, numbered, of_table};
use super::table::dimension_bits;
use super::{Emitter, inlined};
use crate::ir::{Dimension, Direction, TableId};
use crate::plan::{Group, Loop, Step, Tabulation, Window};
use proc_macro2::{Span, TokenStream};

impl<'a> Emitter<'a> {
    pub fn tabulated(self, group: &'a Group, tabulation: &'a Tabulation) -> TokenStream {
        let (first, inlined) = (group.tables[0], inlined());
        let (stores, held) = (of_table("stores", first), of_table("order_held", first));
        let windows = tabulation.windows.iter().map(|window| window.as_ref().ok().copied());
        let created = list(group.tables.iter().zip(windows).map(|(&table, window)| self.store(table, window)));
        let rules = group.tables.iter().map(|&table| {
            let (rule, key, cell) = (of_table("rule", table), self.key_type(table), &self.function[table].cell);
            let lower = Lower { access: Access::Tabulated(group, tabulation), ..Lower::new(self, Exit::Return) };
 let body = self.observed_cell(lower, table);
            let here = (!tabulation.checks.is_empty()).then(|| code!(let __dp_here = __dp::DenseKey::coordinates(__dp_key);));
            code! {
                let #rule = __dp::tabulated_rule::<_, #key, #cell, _>(&#stores, #inlined |__dp_stores, __dp_careful, __dp_key| {
                    #here
                    #body
                });
            }
        });
        let nest = Nest { emitter: self, group, outer: Vec::new() }.repeat(&tabulation.nest);
        let recording =
            self.is_recording().map(|recording| code!(if #recording { return __dp::Err(__dp::Stop::Declined); }));
        let filled = code!({
            let __dp_nest = __dp::loop_nest(&#stores, #inlined |__dp_stores, __dp_careful| { #nest __dp::Ok(()) });
            __dp::tabulate(&mut #stores, |__dp_stores| { #recording __dp_nest(__dp_stores, false) }, |__dp_stores| __dp_nest(__dp_stores, true))
        });
        let place = format!("the fill of `{}`", self.function[first].name);
        let attempt = |outcome: TokenStream| self.outside(&place).attempt(outcome, Span::call_site());
        let entries: Vec<TokenStream> = (0..group.tables.len()).map(list_entry).collect();
        let fill = if tabulation.gives_way {
            let (filled, executor) = (attempt(code!(__dp::order_held(#filled))), self.executor(group));
            code! {
                let #held = #filled;
                if !#held { #(#stores #entries.release();)* }
                #executor
            }
        } else {
            let filled = attempt(filled);
            code!(#filled;)
        };
        let readers = group.tables.iter().zip(&entries).map(|(&table, entry)| {
            let sentinel = of_table("sentinel", table);
            let stored = code!(#stores #entry.read_finished(__dp_at, &#sentinel));
            let demanded = self.demand_from_outside(group, table);
            self.reader(
                table,
                &if tabulation.gives_way { code!(if #held { #stored } else { #demanded }) } else { stored },
            )
        });
        code! {
            let mut #stores = #created;
            #(#rules)*
            #fill
            #(#readers)*
        }
    }

    fn store(self, id: TableId, window: Option<Window>) -> TokenStream {
        let table = &self.function[id];
        let (arithmetic, domain, count) = (of_table("arithmetic", id), of_table("domain", id), table.dimensions.len());
        let (from_zero, jagged) =
            (dimension_bits(table, Dimension::starts_at_zero), dimension_bits(table, Dimension::is_jagged));
        // The ring of a jagged table is in the places of its rows.
        let rolled = window.filter(|_| jagged == 0).map_or(0_u8, |window| 1 << window.dimension);
        let window = window.map_or(code!(__dp::None), |Window { dimension, planes, direction }| {
            let down = direction == Direction::Down;
            code!(__dp::Some(__dp::Window { dimension: #dimension, planes: #planes, down: #down }))
        });
        let store = code!(__dp::Store::<_, #count, #from_zero, #jagged, #rolled>::new(__dp_call, #arithmetic, #domain, #window));
        self.outside(&format!("the table `{}`", table.name)).attempt(store, table.name.span())
    }
}

/// A place inside a nest of loops. The loop at depth `d` keeps its coordinate in `__dp_index_d`.
#[derive(Clone)]
struct Nest<'a> {
    emitter: Emitter<'a>,
    group: &'a Group,
    outer: Vec<&'a Loop>,
}

impl<'a> Nest<'a> {
    fn store(&self, table: TableId) -> TokenStream {
        let entry = list_entry(self.group.position(table).unwrap_or_default());
        code!(__dp_stores #entry)
    }

    fn depth_of(&self, table: TableId, dimension: usize) -> Option<usize> {
        self.outer.iter().position(|outer| outer.dimension(table) == Some(dimension))
    }

    /// A table's coordinates, with 0 for those that no loop has chosen yet.
    fn coordinates(&self, table: TableId) -> TokenStream {
        let each = (0..self.emitter.function[table].dimensions.len()).map(|dimension| {
            let index = self.depth_of(table, dimension).map(|depth| numbered("index", depth));
            index.map_or(code!(0), |index| code!(#index))
        });
        code!([#(#each),*])
    }

    /// The coordinates that one table needs from a loop over `dimension`.
    fn run(&self, table: TableId, dimension: usize) -> TokenStream {
        let (store, coordinates) = (self.store(table), self.coordinates(table));
        let knows_row = (0..dimension).all(|earlier| self.depth_of(table, earlier).is_some());
        if knows_row && self.emitter.function[table].dimensions[dimension].is_jagged() {
            code!(#store.layout.run(#dimension, #coordinates))
        } else {
            code!(#store.layout.hull(#dimension))
        }
    }

    fn repeat(&self, repeated: &'a Loop) -> TokenStream {
        let runs = repeated.axes.iter().map(|&(table, dimension)| self.run(table, dimension));
        let run = runs.reduce(|union, run| code!(#union.union(#run)));
        let from_zero = repeated
            .axes
            .iter()
            .all(|&(table, dimension)| self.emitter.function[table].dimensions[dimension].starts_at_zero());
        let position = match repeated.direction {
            Direction::Up => code!(__dp_round),
            Direction::Down => code!((__dp_run.len - 1 - __dp_round)),
        };
        let coordinate = if from_zero { code!(#position as __dp::i128) } else { code!(__dp_run.at(#position)) };
        let index = numbered("index", self.outer.len());
        let inside = Self { outer: [&self.outer[..], &[repeated]].concat(), ..*self };
        let body = repeated.body.iter().map(|step| match step {
            Step::Loop(inner) => inside.repeat(inner),
            Step::Cell(table) => inside.cell(*table),
        });
        code!({
            let (__dp_run, mut __dp_round) = (#run, 0);
            while __dp_round < __dp_run.len {
                let #index = #coordinate;
                #(#body)*
                __dp_round += 1;
            }
        })
    }

    fn cell(&self, table: TableId) -> TokenStream {
        let (store, coordinates, rule) = (self.store(table), self.coordinates(table), of_table("rule", table));
        code! {
            if let __dp::Some(__dp_slot) = #store.slot(#coordinates) {
                let __dp_cell = #rule(__dp_stores, __dp_careful, __dp::DenseKey::at(#coordinates));
                if let __dp::Err(__dp_stop) = #store.put(__dp_careful, __dp_slot, #coordinates, __dp_cell) {
                    return __dp::Err(__dp_stop);
                }
            }
        }
    }
}
