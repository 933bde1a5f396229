//! The loops of a fill.

use super::cell::cell_name;
use super::table::{local, repeat, shared};
use super::*;
use crate::plan::{Group, Loop, Step, Tabulation};

impl<'a> Site<'a> {
    pub fn fill(self, group: &'a Group, tabulation: &'a Tabulation) -> TokenStream {
        Self { filling: Some((group, tabulation)), ..self }.nest(&tabulation.nest, &[])
    }

    /// Whether an inferred order may fail, so that cells wait for a later pass.
    pub fn repeats_passes(self) -> bool {
        self.filling.is_some_and(|(_, tabulation)| tabulation.gives_way)
    }

    /// Whether a table that is being filled drops its planes, so that each plane must be swept by itself.
    pub fn rolls(self) -> bool {
        self.filling.is_some_and(|(_, tabulation)| tabulation.windows.iter().any(Result::is_ok))
    }

    fn nest(self, repeated: &Loop, outer: &[&Loop]) -> TokenStream {
        let inside = [outer, &[repeated]].concat();
        let mut hoisted = TokenStream::new();
        let steps = repeated.body.iter().map(|step| match step {
            Step::Loop(inner) => self.nest(inner, &inside),
            Step::Cell(table) => {
                let row = Row { along: repeated.dimension(*table).unwrap_or_default(), hoisted: Default::default() };
                let store = self.store(*table, &inside, &row);
                hoisted.extend(row.hoisted.take());
                store
            }
        });
        let ranges = repeated.axes.iter().map(|&(table, dimension)| {
            let (at, layout) = (coordinates(table, dimension, outer), local("layout", table));
            let Some(at) = at.filter(|_| self.function[table].dimensions[dimension].is_jagged()) else {
                return code!(#layout.hulls[#dimension]);
            };
            let (row, in_range) = (self.row(table, dimension, &at), self.in_range(table, &at, &|_| [false; 2]));
            code!((if #in_range { #row } else { __dp_const::Range::EMPTY }))
        });
        let range = ranges.reduce(|union, range| code!(#union.union(#range))).unwrap_or_default();
        let swept = |body: TokenStream, here: bool| match outer.is_empty() && self.repeats_passes() && here {
            true => code!(loop { #body if !__dp_call.passes_again() { break; } }),
            false => body,
        };
        let body = swept(steps.collect(), self.rolls());
        let rounds = swept(repeat(&numbered("index", outer.len()), &range, repeated.direction, &body), !self.rolls());
        code!({ #hoisted #rounds })
    }

    /// Whether the loop over one of a table's dimensions keeps to its range.
    fn keeps_to_range(self, table: TableId, dimension: usize, loops: &[&Loop]) -> bool {
        depth_of(loops, table, dimension).is_some_and(|depth| {
            match self.function[table].dimensions[dimension].is_jagged() {
                true => loops[depth].axes.len() == 1 && coordinates(table, dimension, &loops[..depth]).is_some(),
                false => {
                    loops[depth].has_one_range(self.function)
                        && loops[depth].axes.iter().all(|&(other, at)| !self.function[other].dimensions[at].is_jagged())
                }
            }
        })
    }

    /// Computes the cell that the loops have chosen, if it is in range.
    fn store(self, table: TableId, loops: &[&Loop], row: &Row) -> TokenStream {
        let at = &coordinates(table, self.function[table].dimensions.len(), loops).unwrap_or_default();
        let ([cells, marks], cell) =
            (["cells", "marks"].map(|role| shared(self.function, role, table)), &self.function[table].cell);
        let (done, declined, stopped, name) = (self.label(), self.label(), self.label(), cell_name(table, at));
        let is_reused = self.repeats_passes() || self.window(table).is_some();
        let row_along = row.along;
        let proved = &|dimension| [self.keeps_to_range(table, dimension, loops); 2];
        let attempts =
            [(self.written, Exit::Decline(&declined), Some(row)), (self.function, Exit::Break(&stopped), None)];
        let [first, careful] = attempts.map(|(function, exit, row)| {
            let site = Site { function, exit, row, cursor: Some(Cursor { table, at, is_outside: false }), ..self };
            let (value, slot) =
                (site.cell(table), site.locate(table, at, &|dimension| dimension != row_along, proved).1);
            let unmarked = is_reused.then(|| code!(if __dp_has_marks { #marks[#slot] = __dp_const::SOUND; }));
            // Without a way out, what follows the attempt would be reported as unreachable.
            let way_out = site.fail(&code!(__dp::Stop::Declined), self.function[table].name.span());
            code!(let __dp_cell: #cell = #value; #cells[#slot] = __dp_cell; #unmarked if true { break #done; } #way_out)
        });
        let slot = self.slot(table, at);
        let in_range = self.in_range(table, at, proved);
        let is_due = self
            .repeats_passes()
            .then(|| code!((!__dp_has_marks || __dp_call.is_first_pass() || #marks[#slot] == __dp_const::WAITING)));
        let conditions = in_range.into_iter().chain(is_due);
        code!(#done: {
            #(if #conditions {} else { break #done; })*
            #declined: { #first }
            #[allow(unused_variables)]
            let __dp_stop = #stopped: { #careful };
            (#marks[#slot], __dp_has_marks) = (__dp_call.mark(__dp_stop, #name), true);
        })
    }
}

/// A table's first `count` coordinates, if the loops have chosen them all.
fn coordinates(table: TableId, count: usize, loops: &[&Loop]) -> Option<Vec<TokenStream>> {
    let each = (0..count).map(|dimension| depth_of(loops, table, dimension).map(|depth| numbered("index", depth)));
    each.map(|index| index.map(|index| code!(#index))).collect()
}

fn depth_of(loops: &[&Loop], table: TableId, dimension: usize) -> Option<usize> {
    loops.iter().position(|outer| outer.dimension(table) == Some(dimension))
}
