//! The loops of a fill.

use super::table::{layout, repeat};
use super::{Exit, Site};
use crate::emit::numbered;
use crate::ir::TableId;
use crate::plan::{Group, Loop, Step, Tabulation};
use proc_macro2::TokenStream;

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
        let steps = repeated.body.iter().map(|step| match step {
            Step::Loop(inner) => self.nest(inner, &inside),
            Step::Cell(table) => self.store(*table, &inside),
        });
        let ranges = repeated.axes.iter().map(|&(table, dimension)| {
            let known = (0..dimension).all(|earlier| depth_of(outer, table, earlier).is_some());
            let (at, ranges) =
                (self.coordinates(table, outer), self.ranges(table, if known { dimension + 1 } else { 0 }));
            code!(({ let __dp_at = #at; #ranges[#dimension] }))
        });
        let range = ranges.reduce(|union, range| code!(#union.union(#range))).unwrap_or_default();
        let swept = |body: TokenStream, here: bool| match outer.is_empty() && self.repeats_passes() && here {
            true => code!(loop { #body if !__dp_call.passes_again() { break; } }),
            false => body,
        };
        let body = swept(steps.collect(), self.rolls());
        swept(repeat(&numbered("index", outer.len()), &range, repeated.direction, &body), !self.rolls())
    }

    /// A table's coordinates, with 0 for those that no loop has chosen yet.
    fn coordinates(self, table: TableId, loops: &[&Loop]) -> TokenStream {
        let each = (0..self.function[table].dimensions.len()).map(|dimension| {
            let index = depth_of(loops, table, dimension).map(|depth| numbered("index", depth));
            index.map_or(code!(0_i128), |index| code!(#index))
        });
        code!([#(#each),*])
    }

    /// Computes the cell that the loops have chosen, if it is in range.
    fn store(self, table: TableId, loops: &[&Loop]) -> TokenStream {
        let (at, slot, layout, label) = (self.coordinates(table, loops), self.slot(table), layout(table), self.label());
        let (cells, marks) = (self.array("cells", table), self.array("marks", table));
        let indices = self.indices(table, self.function[table].dimensions.len());
        let value = Site { exit: Exit::Break(&label), ..self }.cell(table);
        let due = self
            .repeats_passes()
            .then(|| code!(if __dp_call.is_first_pass() || #marks[__dp_slot] == __dp_const::WAITING));
        code!({
            let __dp_at = #at;
            match #slot {
                __dp::Some(__dp_slot) #due => {
                    let __dp_here = __dp_at;
                    let __dp_outcome: __dp::Outcome<_> = #label: { #indices __dp::Ok(#value) };
                    #marks[__dp_slot] = match __dp_outcome {
                        __dp::Ok(__dp_value) => { #cells[__dp_slot] = __dp_value; __dp_const::SOUND }
                        __dp::Err(__dp_stop) => __dp_call.mark(__dp_stop, #layout.cell(__dp_here)),
                    };
                }
                _ => {}
            }
        })
    }
}

fn depth_of(loops: &[&Loop], table: TableId, dimension: usize) -> Option<usize> {
    loops.iter().position(|outer| outer.dimension(table) == Some(dimension))
}
