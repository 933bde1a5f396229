//! The closure that fills a segment of a row, and its call in the loop.

use super::{Partitioning, checked_arithmetics, reached, start_of, store, watch};
use crate::emit::lower::{Access, Exit, Lower, Special};
use crate::emit::names::{all, numbered, of_table};
use crate::emit::{Emitter, inlined};
use crate::ir::*;
use crate::plan::{Group, Partition, Rows, Tabulation};
use proc_macro2::{Span, TokenStream};

struct Kernel<'a> {
    function: &'a Function,
    rows: &'a Rows,
    /// The candidates that note a NaN in `__dp_nans`, and do not stop.
    noted: Vec<&'a Node>,
}

impl Kernel<'_> {
    fn is_bool(&self, table: TableId) -> bool {
        self.function[table].holds_truths()
    }

    /// Whether a walk is loaded before the rule, so that no load depends on a branch. Other cells may be dear to clone.
    fn is_eager(&self, number: usize) -> bool {
        let walk = &self.rows.partition.walks[number];
        self.function.has_cheap_cells(walk.read.table) && walk.counter.is_none()
    }

    /// The variable that holds the walk's cell from this step or the one before, if there is one.
    fn recent(&self, number: usize) -> Option<usize> {
        let (walk, back) = (&self.rows.partition.walks[number], *self.rows.recent.get(&number)?);
        let turn = |table: TableId| self.rows.tables.iter().position(|filled| filled.0 == table);
        let (target, reader) = (turn(walk.read.table)?, turn(walk.reader)?);
        (self.is_eager(number) && (back == 1 || target < reader)).then_some(back)
    }

    /// Whether the kernel runs against the fill. Cells that read none of each other are always taken upwards.
    fn is_reversed(&self) -> bool {
        self.rows.is_independent && self.rows.direction == Direction::Down
    }

    /// The cell that a walk has come to.
    fn load(&self, lower: Lower, number: usize) -> TokenStream {
        let walk = &self.rows.partition.walks[number];
        let (table, place) = (walk.read.table, start_of(&self.rows.partition, number));
        let (checked, slice, slots) = (of_table("checked", table), numbered("slice", number), of_table("slots", table));
        let attempt = |outcome| lower.attempt(outcome, Span::call_site());
        let Some((_, rises)) = walk.motion else { return attempt(code!(__dp::load(#checked, &#place))) };
        let slice = match walk.counter {
            Some(_) => attempt(code!(__dp::partition::walked(#slots, #place, __dp_len, #rises))),
            None => code!(#slice),
        };
        let slot = reached(&slice, rises != self.is_reversed());
        // With no exit for a blank slot, truths vectorise too.
        let cell = match self.is_bool(table) {
            true => code!((#slot.get() == __dp::Some(true))),
            false => attempt(code!(__dp::partition::peek(#checked, &#slot))),
        };
        let padding = numbered("padding", number);
        match (self.rows.padded.contains(&number), self.is_eager(number)) {
            (true, true) => code!(__dp::Clone::clone(&#padding).unwrap_or(#cell)),
            (true, false) => {
                code!((match &#padding { __dp::Some(__dp_cell) => __dp::Clone::clone(__dp_cell), __dp::None => #cell }))
            }
            (false, _) => cell,
        }
    }
}

impl Special for Kernel<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        if let Kind::Offer(candidate) = &node.kind
            && self.noted.iter().any(|&noted| std::ptr::eq(noted, &**candidate))
        {
            let candidate = lower.value(candidate);
            return Some(
                code!(node.location.start => { let __dp_candidate = #candidate; __dp_total.note(__dp_candidate, __dp_nans); }),
            );
        }
        Partition::walk_of(node).filter(|&number| !self.is_eager(number)).map(|number| self.load(lower, number))
    }
}

impl<'a> Emitter<'a> {
    /// The closure that sets up the segment from the cell `__dp_here` on, and fills it.
    pub fn segment_filler(self, group: &'a Group, tabulation: &'a Tabulation, rows: &'a Rows) -> TokenStream {
        let lower = Lower { access: Access::Tabulated(group, tabulation), ..Lower::new(self, Exit::Return) };
        let partitioning = Partitioning { lower, partition: &rows.partition, padded: &rows.padded };
        let (first, rises, inlined) = (rows.tables[0].0, rows.direction == Direction::Up, inlined());
        let prologue = rows.tables.iter().map(|(table, prologue, _)| {
            let names: Vec<_> = self.function[*table].dimensions.iter().map(|index| &index.name).collect();
            let (key, store, start, prologue) = (
                self.key_type(*table),
                store(lower, *table),
                of_table("start", *table),
                partitioning.prologue(prologue),
            );
            code! {
                let #start = __dp::partition::in_range(#store.along_row(__dp_segment, __dp_here, #rises)?)?;
                { let (#(#names,)*): #key = __dp::DenseKey::at(__dp_here); let _ = (#(#names,)*); #prologue }
            }
        });
        let is_used = |&&table: &&TableId| {
            rows.tables.iter().any(|filled| filled.0 == table)
                || rows.partition.walks.iter().any(|walk| walk.read.table == table && walk.motion.is_some())
        };
        let others = group.tables.iter().filter(|&&table| table != first).filter(is_used).map(|&table| {
            let (slots, store) = (of_table("slots", table), store(lower, table));
            code!(let #slots = __dp::partition::shared(#store.slots_mut());)
        });
        let (name, stores, slots) =
            (of_table("fill_segment", first), of_table("stores", group.tables[0]), of_table("slots", first));
        let (sites, own, kernel, count) = (
            partitioning.sites(),
            store(lower, first),
            self.row_kernel(partitioning, group, rows),
            self.function[first].dimensions.len(),
        );
        let fill = if tabulation.is_wide && rows.is_closed { code!(fill_here) } else { code!(fill_wide) };
        code! {
            let #name = __dp::partition::filler::<_, #count, _>(&#stores, #inlined |__dp_stores, __dp_segment, __dp_here| {
                let __dp_careful = __dp::None::<&__dp::Call>;
                #sites
                #(#prologue)*
                #(#others)*
                let __dp_len = __dp_segment.len;
                __dp::partition::#fill(#own.slots_mut(), #inlined |#slots| {
                    let #slots = __dp::partition::shared(#slots);
                    #kernel
                })
            });
        }
    }

    fn row_kernel(self, partitioning: Partitioning, group: &Group, rows: &'a Rows) -> TokenStream {
        let noted = rows.noting_extremes(self.function).into_iter().flat_map(Node::offers).collect();
        let kernel = Kernel { function: self.function, rows, noted };
        let lower = Lower { special: Some(&kernel), is_partial: true, ..Lower::new(self, Exit::Return) };
        let rises = rows.direction == Direction::Up;
        let (mut start, mut cells, mut shifts) = (TokenStream::new(), TokenStream::new(), TokenStream::new());
        for (table, _, clauses) in &rows.tables {
            let walks = rows.partition.walks.iter().enumerate().filter(|(_, walk)| walk.reader == *table);
            for (number, walk) in walks.filter(|(_, walk)| walk.counter.is_none()) {
                let (name, slice, slots) =
                    (numbered("walk", number), numbered("slice", number), of_table("slots", walk.read.table));
                let (loaded, cell, load) =
                    (numbered("loaded", number), of_table("filled", walk.read.table), kernel.load(lower, number));
                start.extend(
                    walk.motion.map(
                        |(_, rises)| code!(let #slice = __dp::partition::walked(#slots, #name, __dp_len, #rises)?;),
                    ),
                );
                if rows.padded.contains(&number) && kernel.is_eager(number) {
                    let padding = numbered("padding", number);
                    start.extend(code!(let #padding = #padding;));
                }
                match kernel.recent(number) {
                    Some(0) => cells.extend(code!(let #loaded = __dp::Clone::clone(&#cell);)),
                    Some(_) => {
                        start.extend(code!(let mut #loaded = { let __dp_done = 0; #load };));
                        shifts.extend(code!(#loaded = __dp::Clone::clone(&#cell);));
                    }
                    None if kernel.is_eager(number) => cells.extend(code!(let #loaded = #load;)),
                    None => {}
                }
            }
            let [row, slots, first, checked, cell] =
                ["row", "slots", "start", "checked", "filled"].map(|role| of_table(role, *table));
            let (key, cell_type, body, inlined) =
                (self.key_type(*table), &self.function[*table].cell, lower.first_match(*table, clauses), inlined());
            let (counters, slot) =
                (all("rounds_of", rows.partition.counters), reached(&row, rises != kernel.is_reversed()));
            let value = code!(__dp::function::<#key, #cell_type, _>(#inlined |__dp_key| { #(let mut #counters = 0_usize;)* #body })(__dp::DenseKey::at(__dp_here)));
            let value = lower.attempt(value, Span::call_site());
            start.extend(code!(let #row = __dp::partition::walked(#slots, #first, __dp_len, #rises)?;));
            cells.extend(code!(let #cell = #value; #slot.set(__dp::slot(#checked, __dp::Clone::clone(&#cell)));));
        }
        let (truths, checked) = (partitioning.truths(), checked_arithmetics(group.tables.iter().copied()));
        let [mut watch, mut verdict] = watch(rows.tables.iter().map(|table| table.0).filter(|_| rows.wraps));
        if !kernel.noted.is_empty() {
            watch.extend(code!(let __dp_nans = &::core::cell::Cell::new(0);));
            verdict.extend(code!(if __dp_nans.get() != 0 {
                return __dp::Err(__dp::Stop::Declined);
            }));
        }
        let (last, moved) = (
            self.function[rows.tables[0].0].dimensions.len() - 1,
            if rises { code!(wrapping_add) } else { code!(wrapping_sub) },
        );
        let row = of_table("row", rows.tables[0].0);
        let steps_in = if kernel.is_reversed() { code!(__dp_len - 1 - __dp_done) } else { code!(__dp_done) };
        let step = code! {
            let mut __dp_here = __dp_first;
            __dp_here[#last] = __dp_here[#last].#moved((#steps_in) as __dp::i128);
            #cells
            #shifts
            __dp_done += 1;
        };
        let steps = match rows.is_independent && last == 1 {
            true => code! {
                let mut __dp_block = 0;
                while let __dp::Some([mut __dp_done, __dp_end]) = __dp::partition::block(#row, __dp_block, __dp_first[0] & 1 == 1) {
                    while __dp_done < __dp_end { #step }
                    __dp_block += 1;
                }
            },
            false => code!(let mut __dp_done = 0; while __dp_done < __dp_len { #step }),
        };
        // After one cell, the optimiser has loaded what lies behind the bounds checks of the user's data.
        let warm_up = (rows.is_independent && rows.vector.is_ok() && !rows.is_closed)
            .then(|| code!({ let mut __dp_done = 0; #step let _ = __dp_done; }));
        code! {
            let (__dp_len, __dp_first) = (__dp_len, __dp_here);
            #truths #checked #watch #start
            #warm_up
            #steps
            #verdict
            __dp::Ok(())
        }
    }
}
