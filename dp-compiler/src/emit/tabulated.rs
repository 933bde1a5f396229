//! A tabulated group: its stores, its rules, its fill, and the readers that later code uses.

use super::carried::Carrier;
use super::lower::{Access, Exit, Lower, Special};
use super::names::{list, list_entry, of_table};
use super::nest::Nest;
use super::table::dimension_bits;
use super::{Emitter, inlined};
use crate::ir::{Dimension, Direction, Node, TableId};
use crate::plan::{Group, Replay, Tabulation, Window, narrow_rows};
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
        let stores = of_table("stores", group.tables[0]);
        let (mut created, mut allocated) = (Vec::new(), TokenStream::new());
        for (position, &id) in group.tables.iter().enumerate() {
            created.push(self.store(id, tabulation.windows[position].as_ref().ok().copied(), tabulation));
            let (name, entry, domain) = (&self.function[id].name, list_entry(position), of_table("domain", id));
            let outcome = code!(#stores #entry.allocate(__dp_call, #domain));
            allocated.extend([self.outside(&format!("the table `{name}`")).attempt(outcome, name.span()), code!(;)]);
        }
        let created = list(created.into_iter());
        let rules = group.tables.iter().map(|&table| self.rule(group, tabulation, table));
        let nest = self.nest(group, tabulation);
        let [kept, released] = self.kept_by_loops(group, tabulation);
        let start = code!(let mut #stores = #created; #allocated #kept #(#rules)* #nest);
        if let Some(replay) = &tabulation.replay {
            let (blocks, fill) = (self.blocks(group, tabulation, replay), self.replayed_fill(group));
            return code!(#blocks #start #fill #released);
        }
        let carried = tabulation.carried.as_ref().ok().filter(|carried| !carried.is_stored());
        let fill = self.fill(group, tabulation, carried.is_some());
        let general = code!(#start #fill #released);
        let fill = match (carried, &tabulation.stencil, narrow_rows(self.function, group, tabulation)) {
            (Some(carried), ..) => self.storeless(
                group,
                tabulation,
                Carrier { group, nest: &tabulation.nest, carried }.storeless(self),
                &general,
            ),
            (_, Ok(stencil), Some(rows)) => {
                self.storeless(group, tabulation, self.narrow(group, stencil, rows), &general)
            }
            _ => general,
        };
        let (readers, winners) = (self.stored_readers(group, tabulation), self.column_winners(group));
        code!(#fill #winners #readers)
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

    /// The closure that fills a stretch of the stores, carefully or not.
    fn nest(self, group: &'a Group, tabulation: &'a Tabulation) -> TokenStream {
        let (name, stores, inlined) =
            (of_table("nest", group.tables[0]), of_table("stores", group.tables[0]), inlined());
        let nest = Nest::new(self, group, tabulation);
        let stencil = tabulation.stencil.as_ref().ok();
        let row_filler = stencil
            .filter(|_| narrow_rows(self.function, group, tabulation).is_none())
            .map(|stencil| self.row_filler(group, stencil));
        let sweeper = stencil.and_then(|stencil| {
            Some(self.sweeper(group, tabulation, stencil, stencil.vector.as_ref().ok()?, &nest.innermost_cells()))
        });
        let recording = self.is_recording().map(
            |recording| code!(if __dp_careful.is_none() && #recording { return __dp::Err(__dp::Stop::Declined); }),
        );
        let loops = super::streak::with_lanes(tabulation, nest.loops());
        let streak_fillers = tabulation.rows().map(|rows| self.streak_filler(group, tabulation, rows));
        code! {
            #(#streak_fillers)*
            #row_filler
            #sweeper
            let #name = __dp::loop_nest(&#stores, #inlined |__dp_stores, __dp_careful, __dp_stretch| {
                #recording
                #loops
                __dp::Ok(())
            });
        }
    }

    fn attempt_fill(self, group: &Group, outcome: TokenStream) -> TokenStream {
        self.outside(&format!("the fill of `{}`", self.function[group.tables[0]].name))
            .attempt(outcome, Span::call_site())
    }

    fn fill(self, group: &'a Group, tabulation: &Tabulation, after_fault: bool) -> TokenStream {
        let [stores, held, nest] = ["stores", "order_held", "nest"].map(|role| of_table(role, group.tables[0]));
        let tabulate = if after_fault { code!(tabulate_carefully) } else { code!(tabulate) };
        let filled = code!(__dp::#tabulate(__dp_call, &mut #stores, &#nest));
        if !tabulation.gives_way {
            let filled = self.attempt_fill(group, filled);
            return code!(#filled;);
        }
        let entries = (0..group.tables.len()).map(list_entry);
        let (filled, executor) = (self.attempt_fill(group, code!(__dp::order_held(#filled))), self.executor(group));
        code! {
            let #held = #filled;
            if !#held { #(#stores #entries.release(__dp_call);)* }
            #executor
        }
    }

    fn stored_readers(self, group: &'a Group, tabulation: &Tabulation) -> TokenStream {
        let [stores, held] = ["stores", "order_held"].map(|role| of_table(role, group.tables[0]));
        let entries: Vec<TokenStream> = (0..group.tables.len()).map(list_entry).collect();
        let readers = group.tables.iter().zip(&entries).map(|(&table, entry)| {
            let sentinel = of_table("sentinel", table);
            // Holding the rule keeps what it reads borrowed, so that a program compiles under any plan or under none.
            let rule = of_table("rule", table);
            let stored = code!({ let _ = &#rule; #stores #entry.read_finished(__dp_call, __dp_at, &#sentinel) });
            let demanded = self.demand_from_outside(group, table);
            self.reader(
                table,
                &if tabulation.gives_way { code!(if #held { #stored } else { #demanded }) } else { stored },
            )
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
            tabulation.stencil.as_ref().map_or([tabulation.nest.direction; 2], |stencil| stencil.directions);
        let ([rows, columns], depth) = (directions.map(|direction| direction == Direction::Down), replay.depth);
        let reach = replay.column_reach.map_or(code!(__dp::None), |reach| code!(__dp::Some(#reach)));
        code!(let __dp_blocks = __dp::Blocks::new(__dp_call, #domain, #(__dp::size_of::<#cells>())+*, [#rows, #columns], #depth, #reach);)
    }

    fn replayed_fill(self, group: &Group) -> TokenStream {
        let [stores, nest] = ["stores", "nest"].map(|role| of_table(role, group.tables[0]));
        let second = self.function[group.tables[0]].dimensions.len().min(2) - 1;
        let filled =
            self.attempt_fill(group, code!(__dp::Replay::fill(__dp_call, #stores, __dp_blocks, __dp_runs, &#nest)));
        let readers = group.tables.iter().enumerate().map(|(position, &table)| {
            let (sentinel, entry) = (of_table("sentinel", table), list_entry(position));
            let body = code!({
                let mut __dp_replay = #stores.borrow_mut();
                __dp_replay.reach(__dp_call, [__dp_at[0], __dp_at[#second]], &#nest)?;
                __dp_replay.stores #entry.read(__dp::Some(__dp_call), &__dp_at, &#sentinel)
            });
            self.reader(table, &body)
        });
        code! {
            let __dp_runs = [#stores.0.layout.hull(0), #stores.0.layout.hull(#second)];
            let #stores = &__dp::RefCell::new(#filled);
            #(#readers)*
        }
    }
}
