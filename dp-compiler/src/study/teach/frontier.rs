//! The rows of a bounded stencil, which are filled only near the cells that live.

use super::*;
use crate::plan::live::Live;

impl<'a> Teacher<'a> {
    /// The plan for a table's rows, if they lie in a ring and a cell is dead whenever its neighbours are.
    fn live(&self, id: TableId) -> Option<&'a Live> {
        let live = self.plan.group_of(id)?.live().iter().find(|live| live.tables.contains(&id))?;
        live.stencil.as_ref().filter(|it| it.lives_by_neighbours(self.function) && it.margins[0][1] == 0)?;
        let suits = |&table: &TableId| {
            self.window(table).is_some_and(|window| window.dimension == 0) && !self.function[table].is_jagged()
        };
        let is_filled = self.plan.group_of(id).and_then(|it| self.power(it)).is_none();
        (self.stage.is_none() && is_filled && live.tables.iter().all(suits)).then_some(live)
    }

    /// Tells of a bounded table that loops go all over.
    pub(super) fn note_dead_cells(&self, id: TableId) {
        let table = &self.function[id];
        let searches =
            |node: &Node| node.loop_pattern().is_some() && node.descendants().any(|it| it.table() == Some(id));
        let visits_all = self.live(id).is_none() || self.function.nodes().flat_map(Node::descendants).any(searches);
        let is_loss = table.bound.is_some() && visits_all && !self.is_cached(id);
        self.note(is_loss.then(|| format!("the dead cells of `{}` are visited too, which `dp!` may skip", table.name)));
    }

    fn frontier_name(&self, live: &Live) -> Ident {
        self.shared(&format!("{}_frontier", self.function[live.tables[0]].name))
    }

    /// What stands before the loops of a group.
    pub(super) fn declare_frontiers(&self, group: &Group) -> TokenStream {
        let declare = |planned: &Live| {
            let stencil = self.live(planned.tables[0])?.stencil.as_ref()?;
            let planes = planned.tables.iter().filter_map(|&table| Some(self.window(table)?.planes)).max()?;
            let reach =
                stencil.neighbours.values().map(|neighbour| neighbour.columns.unsigned_abs()).max().unwrap_or(0);
            let [rows, reach, whole, edge] =
                [planes, reach, stencil.margins[0][0] + 2 * planes, stencil.margins[1][0] + reach]
                    .map(|it| number(it as i128));
            let (name, frontier) = (self.frontier_name(planned), self.helpers.name(Helper::Plain("Frontier")));
            let fields = quote!(rows: #rows, reach: #reach, edges: [#whole, #edge], live: Vec::new());
            Some(quote!(let mut #name = #frontier { #fields };))
        };
        group.live().iter().filter_map(declare).collect()
    }

    /// In place of a loop over the columns of a row.
    pub(super) fn near_live_cells(&self, columns: &Loop, run: &Run, body: &TokenStream) -> Option<TokenStream> {
        let (live, index) = (self.live(columns.axes[0].0)?, self.lead(columns));
        let (frontier, step, name) = (self.frontier_name(live), self.shared("step"), &index.name);
        let (taken, count) = (Exact::operand(quote!(#step), Int::USIZE), run.end.clone().minus(run.first.clone()));
        let column = match columns.direction {
            Direction::Up => run.first.clone().plus(taken),
            Direction::Down => run.end.clone().minus(1).minus(taken),
        };
        let lives = |&id: &TableId| {
            let is_low = self.function[id].is_bounded_for(Extreme::Greatest);
            let (cell, dead) = (self.own_cell(id), self.infinity(is_low, Some(&self.types.cell(id))));
            quote!(#cell != #dead)
        };
        let (column, count, lives) =
            (column.to(self.index_int(index)), count.floored(Int::USIZE), live.tables.iter().map(lives));
        Some(quote!(#frontier.fill_row(#count, |#step| { let #name = #column; #body #(#lives)||* });))
    }
}
