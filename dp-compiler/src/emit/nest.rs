//! The one place where loop nests are built. The loop at depth `d` keeps its range in `__dp_run_d`, counts in
//! `__dp_round_d`, and has its coordinate in `__dp_index_d`.

mod live;

use super::Emitter;
use super::carried::Carrier;
use super::names::{numbered, of_table, store_in};
use crate::ir::{Direction, Extreme, TableId};
use crate::plan::{Group, Loop, Step, Tabulation, Traversal};
use proc_macro2::{Ident, TokenStream};

/// A place inside a nest of loops.
#[derive(Clone)]
pub struct Nest<'a> {
    emitter: Emitter<'a>,
    group: &'a Group,
    tabulation: &'a Tabulation,
    outer: Vec<&'a Loop>,
}

impl<'a> Nest<'a> {
    pub fn new(emitter: Emitter<'a>, group: &'a Group, tabulation: &'a Tabulation) -> Self {
        Self { emitter, group, tabulation, outer: Vec::new() }
    }

    /// The whole fill, over the part that `__dp_stretch` gives.
    pub fn loops(&self) -> TokenStream {
        let independent = self.tabulation.threads.iter().flat_map(|threads| &threads.independent);
        let paces = independent.map(|&(table, _)| of_table("pace", table));
        let is_tiled = matches!(self.tabulation.traversal, Traversal::Tiles);
        let loops = if is_tiled { self.tiles() } else { self.repeat(&self.tabulation.nest) };
        let leads = self.tabulation.traversal.rows().map(|rows| of_table("lead", rows.tables[0].0));
        let copied = self.tabulation.strategies.transposed();
        let copies: Vec<TokenStream> = copied.iter().map(|&table| store_in(self.group, table)).collect();
        // Tiles start their own.
        let starts = copied.iter().zip(&copies).filter(|_| !is_tiled).map(|(&table, store)| {
            let suits = self.emitter.has_numbers(table, false);
            code!(if #suits && __dp_careful.is_none() { #store.start_transposed(__dp_call); })
        });
        let lines = self.tabulation.lines.iter().map(|&table| self.begin_line(table));
        let (tally, frontiers) = (self.emitter.tally(), self.tabulation.live.iter().map(|live| self.frontier(live)));
        code! {
            #tally
            #(#frontiers)*
            #(#lines)*
            #(let mut #paces = <__dp::Pace as __dp::Default>::default();)*
            #(let mut #leads = 0;)*
            #(#copies.drop_transposed(__dp_call);)*
            #(#starts)*
            #loops
            #(#copies.drop_transposed(__dp_call);)*
        }
    }

    /// The body of the innermost loop of a stencil.
    pub fn innermost_cells(&self) -> TokenStream {
        let outer = self.tabulation.nest.around(self.group.tables[0]).into_iter().map(|(around, _)| around).collect();
        let inside = Self { outer, ..*self };
        inside.outer.last().map(|innermost| inside.steps(innermost)).unwrap_or_default()
    }

    /// The two loops of one table, with the inner one taken outside a few rounds of the outer.
    fn tiles(&self) -> TokenStream {
        let (table, cell) = (self.group.tables[0], self.innermost_cells());
        let (store, loops) = (store_in(self.group, table), self.tabulation.nest.around(table));
        let down = self.tabulation.nest.direction == Direction::Down;
        let [row, column] = [0, 1].map(|depth| {
            let [run, round] = ["run", "round"].map(|role| numbered(role, depth));
            if loops[depth].0.direction == Direction::Up {
                code!(#run.at(#round))
            } else {
                code!(#run.at(#run.len - 1 - #round))
            }
        });
        let [suits, has_integers] = [false, true].map(|integers| self.emitter.has_numbers(table, integers));
        let bounds = self.tabulation.strategies.sole_intervals().map(|variable| numbered("splits", variable.0));
        let is_needed = bounds.map(|bounds| code!(&& (!#has_integers || #bounds.has_failed())));
        let count = self.emitter.count(&code!(__dp_height));
        code! {
            let (__dp_run_0, mut __dp_top, mut __dp_may_copy) = (#store.layout.hull(0), 0, #suits && __dp_careful.is_none());
            let _ = __dp_stretch;
            while __dp_top < __dp_run_0.len {
                if __dp_may_copy #is_needed {
                    #store.start_transposed_after(__dp_call, __dp_top, #down);
                    __dp_may_copy = false;
                }
                let (__dp_height, __dp_run_1) = #store.tile_rows(__dp_top, #down);
                for __dp_round_1 in 0..__dp_run_1.len {
                    for __dp_round_0 in __dp_top..__dp_top + __dp_height {
                        let (__dp_index_0, __dp_index_1) = (#row, #column);
                        #cell
                    }
                    #count
                }
                __dp_top += __dp_height;
            }
        }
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
        let (store, coordinates) = (store_in(self.group, table), self.coordinates(table));
        let knows_row = (0..dimension).all(|earlier| self.depth_of(table, earlier).is_some());
        if knows_row && self.emitter.function[table].dimensions[dimension].is_jagged() {
            code!(#store.layout.run(#dimension, #coordinates))
        } else {
            code!(#store.layout.hull(#dimension))
        }
    }

    fn repeat(&self, repeated: &'a Loop) -> TokenStream {
        if let Some(live) = self.live(repeated) {
            return self.live_row(repeated, live);
        }
        let depth = self.outer.len();
        let [run, round, rounds, position, index] =
            ["run", "round", "rounds", "position", "index"].map(|role| numbered(role, depth));
        let runs = repeated.axes.iter().map(|&(table, dimension)| self.run(table, dimension));
        let stencil = self.tabulation.traversal.sliced();
        // The tables of a stencil have the same ranges.
        let range =
            runs.take(if stencil.is_some() { 1 } else { usize::MAX }).reduce(|union, run| code!(#union.union(#run)));
        let dimensions =
            || repeated.axes.iter().map(|&(table, dimension)| &self.emitter.function[table].dimensions[dimension]);
        let from_zero = dimensions().all(|dimension| dimension.starts_at_zero());
        let at =
            |position: TokenStream| if from_zero { code!(#position as __dp::i128) } else { code!(#run.at(#position)) };
        let (first, end, shortcut) = match (depth, stencil) {
            (0, _) => {
                let wavefront = (self.tabulation.wavefront())
                    .map(|(stencil, kernel)| self.emitter.advance_wavefront(self.group, stencil, kernel));
                (code!(__dp_stretch.rows.start), code!(__dp::Ord::min(#run.len, __dp_stretch.rows.end)), wavefront)
            }
            (_, Some(stencil)) => {
                let row = self.emitter.fill_stored_row(self.group, stencil);
                (code!(0), code!(__dp::Ord::min(#run.len, __dp_stretch.width)), Some(row))
            }
            _ => (code!(0), code!(#run.len), None),
        };
        let reached = if repeated.direction == Direction::Up { code!(#round) } else { code!(#run.len - 1 - #round) };
        let coordinate = at(code!(#position));
        let locate = code!(let #position = #reached; let #index = #coordinate;);
        let carried = self.tabulation.traversal.carried().filter(|carried| depth == 0 && carried.is_stored());
        let carried = carried
            .map(|carried| Carrier { group: self.group, nest: repeated, carried }.fill_stores(self.emitter, &locate));
        let inside = Self { outer: [&self.outer[..], &[repeated]].concat(), ..*self };
        let (body, [before, segment]) = (inside.steps(repeated), inside.segment(repeated).unwrap_or_default());
        let folds = (depth == 0).then(|| self.folds(&index));
        let cells = repeated.body.iter().filter(|step| matches!(step, Step::Cell(_))).count();
        let count = self.emitter.count(&cells).filter(|_| cells > 0);
        let serial = code!({
            let #run = #range;
            let (mut #round, #rounds) = (#first, #end);
            #before
            while #round < #rounds {
                #carried
                #shortcut
                #locate
                #segment
                #body
                #folds
                #count
                #round += 1;
            }
        });
        match self.on_threads(repeated) {
            Some(filled) => code!(if __dp_careful.is_some() || !(#filled) #serial),
            None => serial,
        }
    }

    /// If the loop's cells are independent, tries to fill them on threads and tells whether it has.
    fn on_threads(&self, repeated: &Loop) -> Option<TokenStream> {
        let (table, depth) = (repeated.axes[0].0, self.outer.len());
        self.tabulation.threads.as_ref().ok().filter(|threads| threads.independent.contains(&(table, depth)))?;
        let (store, coordinates) = (store_in(self.group, table), self.coordinates(table));
        let (pace, rule, has_slices) = (
            of_table("pace", table),
            of_table("rule", table),
            matches!(self.tabulation.traversal, Traversal::Stencil(_) | Traversal::Band(_) | Traversal::Rows(_)),
        );
        Some(code!(
            __dp::Independent { call: __dp_call, coordinates: #coordinates, dimension: #depth, has_slices: #has_slices }.fill(
                __dp_stores,
                |__dp_stores| &mut #store,
                &mut #pace,
                |__dp_stores, __dp_at| #rule(__dp_stores, __dp::None, __dp::DenseKey::at(__dp_at)),
            )
        ))
    }

    /// In an innermost loop that can fill segments, the statements before it and at the head of each round.
    fn segment(&self, innermost: &Loop) -> Option<[TokenStream; 2]> {
        let Step::Cell(table) = innermost.body[0] else { return None };
        let tables = self.tabulation.traversal.rows().find(|rows| rows.tables[0].0 == table)?.tables.len();
        let [round, rounds] = ["round", "rounds"].map(|role| numbered(role, self.outer.len() - 1));
        let (fill, lead, coordinates) =
            (of_table("fill_segment", table), of_table("lead", table), self.coordinates(table));
        let (len, count) =
            (self.emitter.piece_of(code!(#rounds - #round)), self.emitter.count(&code!(__dp_segment.len * #tables)));
        // The few cells that began one row outside any segment will probably begin the next, so they get no prologue.
        let head = code! {
            if __dp_careful.is_none() && #round >= __dp_plain_until && #rounds - #round >= __dp::partition::SHORTEST {
                let mut __dp_segment = __dp::partition::Segment { len: #len };
                if #fill(__dp_stores, &mut __dp_segment, #coordinates).is_ok() {
                    #lead = if #round <= 2 { #round } else { #lead };
                    #round += __dp_segment.len;
                    #count
                    continue;
                }
                __dp_plain_until = #round + __dp_segment.len;
            }
        };
        Some([code!(let mut __dp_plain_until = #lead;), head])
    }

    /// Takes the plane that the outermost loop has just filled into the extremes and the column that are asked for later.
    fn folds(&self, index: &Ident) -> TokenStream {
        let mut folds: TokenStream = self.tabulation.lines.iter().map(|&table| self.note_in_line(table)).collect();
        for &table in &self.group.tables {
            let (store, window) = (store_in(self.group, table), self.group.window(table));
            for least in self.group.folded_sides(table) {
                let locates = window.is_some_and(|window| window.locates);
                folds.extend(match self.emitter.history(table) {
                    Some(history) => code!(#store.fold_spans::<#least>(&#history.borrow(), #index);),
                    None => code!(#store.fold_plane::<#least, #locates>(#index);),
                });
            }
            if window.is_some_and(|window| window.column.is_some()) {
                folds.extend(
                    code!(if __dp_stretch.has_whole_rows() { #store.save_column(__dp_call, __dp_position_0)?; }),
                );
            }
            if let Some((scan, _)) = self.emitter.plan.rolling_scan(table) {
                let least = scan.side == Extreme::Least;
                folds.extend(code!(#store.fold_columns::<#least>(__dp_call, __dp_position_0)?;));
            }
        }
        folds
    }

    fn steps(&self, repeated: &'a Loop) -> TokenStream {
        let steps = repeated.body.iter().map(|step| match step {
            Step::Loop(inner) => self.repeat(inner),
            Step::Cell(table) => self.cell(*table),
        });
        steps.collect()
    }

    fn cell(&self, table: TableId) -> TokenStream {
        let (store, coordinates, rule) =
            (store_in(self.group, table), self.coordinates(table), of_table("rule", table));
        let transpose = self
            .tabulation
            .strategies
            .transposed()
            .contains(&table)
            .then(|| code!(#store.transpose(__dp_slot, #coordinates);));
        code! {
            if let __dp::Some(__dp_slot) = #store.slot(#coordinates) {
                let __dp_cell = #rule(__dp_stores, __dp_careful, __dp::DenseKey::at(#coordinates));
                if let __dp::Err(__dp_stop) = #store.put(__dp_careful, __dp_slot, #coordinates, __dp_cell) {
                    return __dp::Err(__dp_stop);
                }
                #transpose
            }
        }
    }
}
