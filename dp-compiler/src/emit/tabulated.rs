//! A tabulated group: its stores, its rules, its fill, and the readers that later code uses.

use super::carried::Carrier;
use super::lower::{Access, Exit, Lower, Special};
use super::names::{list, list_entry, of_table};
use super::nest::Nest;
use super::table::dimension_bits;
use super::{Emitter, inlined};
use crate::ir::{Dimension, Direction, Extreme, Node, TableId};
use crate::plan::{Bits, Group, Replay, Stencil, Tabulation, Window};
use proc_macro2::{Span, TokenStream};

/// Takes over the loops in a rule that the plan can speed up, outside closures and traces.
struct FasterLoops;

impl Special for FasterLoops {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let (Exit::Return, None) = (lower.exit, lower.trail) else { return None };
        lower.faster_loop(node)
    }
}

impl<'a> Emitter<'a> {
    pub fn tabulated(self, group: &'a Group, tabulation: &'a Tabulation) -> TokenStream {
        let (stores, witnesses) = (of_table("stores", group.tables[0]), self.witnesses(group, tabulation));
        let (mut created, mut allocated) = (Vec::new(), code!(let __dp_allocated = __dp::Ok(());));
        for (position, &id) in group.tables.iter().enumerate() {
            created.push(self.store(id, tabulation.windows[position].as_ref().ok().copied(), tabulation));
            let (name, entry, domain) = (&self.function[id].name, list_entry(position), of_table("domain", id));
            let column = group.window(id).and_then(|window| window.column).map(|(from_last, distance)| {
                code!(.and_then(|()| #stores #entry.keep_column(__dp_call, #from_last, #distance)))
            });
            let outcome = code!(#stores #entry.allocate(__dp_call, #domain) #column);
            let outside = |outcome| self.outside(&format!("the table `{name}`")).attempt(outcome, name.span());
            allocated.extend(if tabulation.tries_on_demand {
                let unless_too_large =
                    outside(code!(__dp::unless_too_large(__dp_call, __dp_allocated.and_then(|()| #outcome))));
                code!(let __dp_allocated = #unless_too_large;)
            } else {
                [outside(outcome), code!(;)].into_iter().collect()
            });
        }
        let created = list(created.into_iter());
        let rules = group.tables.iter().map(|&table| self.rule(group, tabulation, table));
        let [kept, freed, released] = self.kept_by_loops(group, tabulation);
        let nest = self.nest(group, tabulation, &freed);
        let start = code!(let mut #stores = #created; #allocated #kept #(#rules)* #nest);
        if let Some(replay) = &tabulation.replay {
            let (blocks, fill) = (self.blocks(group, tabulation, replay), self.replayed_fill(group, tabulation));
            return code!(#witnesses #blocks #start #fill #released);
        }
        let carried = tabulation.traversal.carried().filter(|carried| !carried.is_stored());
        let tabulate = if carried.is_some() { code!(tabulate_carefully) } else { code!(tabulate) };
        let nest = of_table("nest", group.tables[0]);
        let mut filled = code!(__dp::#tabulate(__dp_call, &mut #stores, &#nest));
        if let Some(Bits::Differences(differences)) = &tabulation.bits {
            filled = self.by_differences(group, tabulation, differences, &filled);
        }
        if let Ok(power) = &tabulation.power {
            filled = self.powered(group, power, &filled);
        }
        let fill = self.fill(group, tabulation, &filled, &code!(#stores));
        let general = code!(#start #fill #released);
        let fill = match (carried, tabulation.traversal.stencil()) {
            (Some(carried), _) => self.storeless(
                group,
                tabulation,
                Carrier { group, nest: &tabulation.nest, carried }.storeless(self),
                &general,
            ),
            (_, Some(stencil @ &Stencil { narrow_rows: Some(rows), .. })) => {
                self.storeless(group, tabulation, self.narrow(group, stencil, rows), &general)
            }
            _ => general,
        };
        let (readers, winners) = (self.stored_readers(group, tabulation), self.column_winners(group));
        let histories = tabulation.histories().map(|tables| of_table("history", tables[0]));
        code!(#(let #histories = &<__dp::RefCell<__dp::live::History> as __dp::Default>::default();)* #witnesses #fill #winners #readers)
    }

    fn store(self, id: TableId, window: Option<Window>, tabulation: &Tabulation) -> TokenStream {
        let (replays, down) = (tabulation.replay.is_some(), tabulation.nest.direction == Direction::Down);
        let table = &self.function[id];
        let (arithmetic, domain, count) = (of_table("arithmetic", id), of_table("domain", id), table.dimensions.len());
        let (from_zero, jagged) =
            (dimension_bits(table, Dimension::starts_at_zero), dimension_bits(table, Dimension::is_jagged));
        // The ring of a jagged table is in the places of its rows.
        let rolled = window.filter(|_| jagged == 0).map_or(0_u8, |window| 1 << window.dimension);
        let ring = self.plan.rolling_scan(id).map(|(_, rows)| rows);
        let rolled = if ring.is_some() { 1 } else { rolled };
        let window = match window {
            _ if ring.is_some() => code!(__dp::window_if_narrow(#domain, #ring, #down)),
            _ if replays => code!(__dp_blocks.window()),
            Some(Window { dimension, planes, .. }) => {
                code!(__dp::Some(__dp::Window { dimension: #dimension, planes: #planes, down: #down }))
            }
            None => code!(__dp::None),
        };
        code!(__dp::Store::<_, #count, #from_zero, #jagged, #rolled>::new(#arithmetic, #domain, #window))
    }

    fn rule(self, group: &'a Group, tabulation: &'a Tabulation, table: TableId) -> TokenStream {
        let (rule, stores, inlined) = (of_table("rule", table), of_table("stores", group.tables[0]), inlined());
        let (key, cell) = (self.key_type(table), &self.function[table].cell);
        let lower = Lower {
            access: Access::Tabulated(group, tabulation),
            special: Some(&FasterLoops),
            ..Lower::new(self, Exit::Return)
        };
        let body = self.observed_cell(lower, table);
        let here =
            (!tabulation.checks.is_empty()).then(|| code!(let __dp_here = __dp::DenseKey::coordinates(__dp_key);));
        code! {
            let #rule = __dp::tabulated_rule::<_, #key, #cell, _>(&#stores, #inlined |__dp_stores, __dp_careful, __dp_key| {
                #here
                #body
            });
        }
    }

    /// The closure that fills a stretch of the stores, carefully or not. Each run has first `freed` what the last one kept,
    /// as a careful one needs the memory.
    fn nest(self, group: &'a Group, tabulation: &'a Tabulation, freed: &TokenStream) -> TokenStream {
        let (name, stores, inlined) =
            (of_table("nest", group.tables[0]), of_table("stores", group.tables[0]), inlined());
        let nest = Nest::new(self, group, tabulation);
        let row_filler = (tabulation.traversal.sliced())
            .filter(|stencil| stencil.narrow_rows.is_none() && tabulation.live.is_empty())
            .map(|stencil| self.row_filler(stencil));
        let wavefront = (tabulation.wavefront())
            .map(|(stencil, kernel)| self.wavefront(group, tabulation, stencil, kernel, &nest.innermost_cells()));
        let doubts = self.doubts(group);
        let loops = super::partition::with_lanes(tabulation, nest.loops());
        let segment_fillers = tabulation.traversal.rows().map(|rows| self.segment_filler(group, tabulation, rows));
        let bit_rows = match &tabulation.bits {
            Some(Bits::Rows(rows)) => Some(self.in_bit_rows(group, tabulation, rows)),
            _ => None,
        };
        code! {
            #(#segment_fillers)*
            #row_filler
            #wavefront
            let #name = __dp::loop_nest(&#stores, #inlined |__dp_stores, __dp_careful, __dp_stretch| {
                #(if __dp_careful.is_none() && #doubts { return __dp::Err(__dp::Stop::Declined); })*
                #freed
                #loops
                __dp::Ok(())
            });
            #bit_rows
        }
    }

    /// Runs the fill whose outcome is `filled`, and prepares the memo that may take over from `stores`.
    fn fill(
        self,
        group: &'a Group,
        tabulation: &Tabulation,
        filled: &TokenStream,
        stores: &TokenStream,
    ) -> TokenStream {
        let place = format!("the fill of `{}`", self.function[group.tables[0]].name);
        let attempt = |outcome| self.outside(&place).attempt(outcome, Span::call_site());
        let filled = code!(match __dp_allocated { __dp::Ok(()) => #filled, __dp_refused => __dp_refused });
        if !tabulation.may_memoise() {
            let filled = attempt(filled);
            return code!(#filled;);
        }
        let (may_try, entries) = (tabulation.tries_on_demand, (0..group.tables.len()).map(list_entry));
        let histories = tabulation.histories().map(|tables| of_table("history", tables[0]));
        let release = code!(#(#stores #entries.release(__dp_call);)* #(#histories.borrow_mut().release(__dp_call);)*);
        let outcome = attempt(code!(__dp::fill_held(__dp_call, #filled, #may_try, || { #release })));
        let (held, executor) = (of_table("held", group.tables[0]), self.executor(group));
        code!(let #held = #outcome; #executor)
    }

    /// What gives the cells that a table's store lacks: its sentinels, or the memo once the store is released.
    fn beyond_store(self, group: &Group, tabulation: &Tabulation, table: TableId) -> TokenStream {
        let (sentinel, held) = (of_table("sentinel", table), of_table("held", group.tables[0]));
        if !tabulation.may_memoise() {
            return code!(#sentinel);
        }
        let demanded = self.demand_from_outside(group, table);
        code!(|__dp_at| if #held { #sentinel(__dp_at) } else { __dp::marked(#[inline(never)] || #demanded)() })
    }

    fn stored_readers(self, group: &'a Group, tabulation: &Tabulation) -> TokenStream {
        let stores = of_table("stores", group.tables[0]);
        let entries: Vec<TokenStream> = (0..group.tables.len()).map(list_entry).collect();
        let readers = group.tables.iter().zip(&entries).map(|(&table, entry)| {
            // Holding the rule keeps what it reads borrowed, so that a program compiles under any plan or under none.
            let (rule, beyond) = (of_table("rule", table), self.beyond_store(group, tabulation, table));
            let in_column = from_column(group, table, &code!(#stores #entry));
            let read = if group.window(table).is_some_and(|window| window.is_saved) {
                let (history, upper) = (self.history(table), self.function[table].is_bounded_for(Extreme::Least));
                code!(read_saved::<#upper>(__dp_call, &#history.borrow(), __dp_at, &#beyond))
            } else {
                code!(read_finished(__dp_call, __dp_at, &#beyond))
            };
            self.reader(table, &code!({ let _ = &#rule; #in_column #stores #entry.#read }))
        });
        let folded = group.tables.iter().zip(&entries).filter(|&(&table, _)| group.folds(table) != [false; 2]);
        let folded = folded.map(|(&table, entry)| {
            let folded = of_table("folded", table);
            code!(let #folded = &#stores #entry;)
        });
        code!(#(#readers)* #(#folded)*)
    }

    fn blocks(self, group: &Group, tabulation: &Tabulation, replay: &Replay) -> TokenStream {
        let (domain, cells) =
            (of_table("domain", group.tables[0]), group.tables.iter().map(|&table| &self.function[table].cell));
        let directions =
            tabulation.traversal.stencil().map_or([tabulation.nest.direction; 2], |stencil| stencil.directions);
        let ([rows, columns], depth) = (directions.map(|direction| direction == Direction::Down), replay.depth);
        let reach = tabulation
            .traversal
            .stencil()
            .and_then(Stencil::column_reach)
            .map_or(code!(__dp::None), |reach| code!(__dp::Some(#reach)));
        code!(let __dp_blocks = __dp::Blocks::new(__dp_call, #domain, #(__dp::size_of::<#cells>())+*, [#rows, #columns], #depth, #reach);)
    }

    fn replayed_fill(self, group: &'a Group, tabulation: &Tabulation) -> TokenStream {
        let [stores, nest] = ["stores", "nest"].map(|role| of_table(role, group.tables[0]));
        let second = self.function[group.tables[0]].dimensions.len().min(2) - 1;
        let fill = self.fill(group, tabulation, &code!(#stores.fill(__dp_call, &#nest)), &code!(#stores.stores));
        let readers = group.tables.iter().enumerate().map(|(position, &table)| {
            let (beyond, entry) = (self.beyond_store(group, tabulation, table), list_entry(position));
            let in_column = from_column(group, table, &code!(__dp_replay.stores #entry));
            let slow = code!(match #stores {
                __dp::Ok(__dp_stores) => __dp_stores #entry.read(__dp::Some(__dp_call), &__dp_at, &#beyond),
                __dp::Err(__dp_replay) => {
                    let mut __dp_replay = __dp_replay.borrow_mut();
                    #in_column
                    __dp_replay.reach(__dp_call, [__dp_at[0], __dp_at[#second]], &#nest)?;
                    __dp_replay.stores #entry.read(__dp::Some(__dp_call), &__dp_at, &#beyond)
                }
            });
            let quick = code!(match #stores {
                __dp::Ok(__dp_stores) => __dp_stores #entry.cell(&__dp_at, true),
                __dp::Err(__dp_replay) => match __dp_replay.borrow().holding([__dp_at[0], __dp_at[#second]]) {
                    __dp::Some(__dp_stores) => __dp_stores #entry.cell(&__dp_at, false),
                    __dp::None => __dp::None,
                },
            });
            self.reader(table, &self.or_slowly(table, &quick, &slow))
        });
        let folded = group.tables.iter().enumerate().filter(|&(_, &table)| group.folds(table) != [false; 2]);
        let folded = folded.map(|(position, &table)| {
            let (folded, entry) = (of_table("folded", table), list_entry(position));
            code!(let #folded = &#stores.stores #entry.take_extremes();)
        });
        code! {
            let __dp_runs = [#stores.0.layout.hull(0), #stores.0.layout.hull(#second)];
            let mut #stores = __dp::Replay::new(#stores, __dp_blocks, __dp_runs);
            #fill
            #(#folded)*
            let #stores = &#stores.finished();
            #(#readers)*
        }
    }
}

/// In a reader, returns the cell if it lies in a column that `store` keeps.
fn from_column(group: &Group, table: TableId, store: &TokenStream) -> Option<TokenStream> {
    group.window(table)?.column?;
    Some(code!(if let __dp::Some(__dp_cell) = #store.read_column(__dp_call, __dp_at) { return __dp_cell; }))
}
