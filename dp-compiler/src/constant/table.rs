//! A table's storage: its share of the fixed arrays, its ranges, and the slot of a cell.

use super::{Exit, Site};
use crate::emit::{index_names, numbered};
use crate::ir::*;
use crate::plan::Window;
use proc_macro2::{Ident, Span, TokenStream};
use std::collections::BTreeSet;
use syn::spanned::Spanned;

pub fn layout(table: TableId) -> Ident {
    numbered("layout", table.0)
}

/// The reference through which a table's sentinels and jagged ranges reach a variable.
pub fn captured(table: TableId, binding: BindingId) -> Ident {
    numbered(&format!("captured_{}", table.0), binding.0)
}

impl Site<'_> {
    /// The array in this `role` for a table. Tables whose cell types are spelt alike share theirs.
    pub fn array(self, role: &str, table: TableId) -> Ident {
        let first = self.function.tables.iter().position(|other| other.has_cells_of(&self.function[table]));
        numbered(role, first.unwrap_or_default())
    }

    pub fn arrays(self) -> TokenStream {
        let owners =
            self.function.table_ids().filter(|&table| self.array("cells", table) == numbered("cells", table.0));
        let declared = owners.map(|table| {
            let [cells, marks, taken] = ["cells", "marks", "taken"].map(|role| self.array(role, table));
            let (cell, memory) = (&self.function[table].cell, self.memory());
            let (span, capacity) = (cell.span(), code!(__dp_const::capacity::<#cell>(#memory)));
            code!(span =>
                #[allow(clippy::large_stack_arrays)]
                let mut #cells = [__dp_const::zero::<#cell>(); #capacity];
                #[allow(clippy::large_stack_arrays)]
                let mut #marks = [__dp_const::SOUND; #capacity];
                let mut #taken = 0;
            )
        });
        declared.collect()
    }

    pub fn window(self, table: TableId) -> Option<Window> {
        self.plan.group_of(table)?.window(table)
    }

    /// Declares a table's arithmetic and layout.
    pub fn table(self, id: TableId) -> TokenStream {
        let table = &self.function[id];
        let (state, whole) = (format!("the `state` of `{}`", table.name), format!("the table `{}`", table.name));
        let [state, whole] = [&state, &whole].map(|place| Site { exit: Exit::Panic(place), ..self });
        let (cell, span, infinite) = (&table.cell, table.cell.span(), table.has_infinities);
        let chosen = match &table.modulus {
            Some(modulus) => {
                let modular = state
                    .with_bits(modulus, &|operand| code!(span => __dp_const::Arithmetic::<#cell>::modular(#operand)));
                state.attempt(&modular, span)
            }
            None => code!(span => __dp_const::Arithmetic::<#cell>::new(#infinite)),
        };
        let window = self.window(id).map_or(code!(__dp::None), |Window { dimension, planes, direction, .. }| {
            let down = direction == Direction::Down;
            code!(__dp::Some(__dp::Window { dimension: #dimension, planes: #planes, down: #down }))
        });
        let (names, lists) =
            (table.dimensions.iter().map(index_names), table.dimensions.iter().map(|it| state.list(it)));
        let (arithmetic, layout, taken) = (numbered("arithmetic", id.0), layout(id), self.array("taken", id));
        let (name, count, captures) = (table.name.to_string(), table.dimensions.len(), self.captures(id));
        let measured = table.dimensions.iter().enumerate().map(|(position, dimension)| {
            if !dimension.is_jagged() {
                let range = state.range(id, position);
                return code!(#layout.include(#position, #range););
            }
            let range = whole.range(id, position);
            let rows = whole.each_prefix(id, position, &code!(#layout.include(#position, #range);));
            let afforded = whole.attempt(&code!(__dp_call.afford(#layout.slots(#position))), span);
            code!(#afforded; #rows)
        });
        let allocated = whole.attempt(&code!(#layout.allocate::<#cell>(__dp_call, &mut #taken)), table.name.span());
        code! {
            let #arithmetic = #chosen;
            #(#lists)*
            #captures
            let mut #layout = __dp_const::Layout::<#count>::new::<#cell>(#name, &[#(#names),*], #window);
            #(#measured)*
            #allocated;
        }
    }

    fn captures(self, id: TableId) -> TokenStream {
        let table = &self.function[id];
        let jagged = table.dimensions.iter().filter_map(Dimension::range).filter(|range| range.jagged);
        let ends = jagged.flat_map(|range| [&range.first, &range.end]);
        let mut seen = BTreeSet::new();
        let capture = |node: &Node| {
            let binding = node.variable().filter(|&binding| self.function[binding].role == Role::Outer)?;
            let captured = captured(id, binding);
            seen.insert(binding).then(|| code!(let #captured = &#node;))
        };
        ends.chain(table.sentinels.iter().flat_map(Clause::nodes))
            .flat_map(Node::descendants)
            .filter_map(capture)
            .collect()
    }

    /// Binds the first `count` indices of a table to the coordinates in `__dp_at`.
    pub fn indices(self, table: TableId, count: usize) -> TokenStream {
        let bound = self.function[table].dimensions[..count].iter().enumerate().map(|(position, dimension)| {
            let (name, index) = (&dimension.name, index(dimension, position));
            code!(let #name = #index; let _ = #name;)
        });
        bound.collect()
    }

    /// A dimension's range, under the earlier coordinates in `__dp_at`.
    fn range(self, table: TableId, position: usize) -> TokenStream {
        let dimension = &self.function[table].dimensions[position];
        let Some(Range { first, end, inclusive, jagged }) = dimension.range() else {
            return code!(__dp_const::Range::BOOL);
        };
        let (site, index) = (Self { away: jagged.then_some(table), ..self }, &dimension.index_type);
        let (first, end, span) = (site.value(first), site.value(end), index.span());
        let range = self.attempt(&code!(span => __dp_const::Range::new::<#index>(#first, #end, #inclusive)), span);
        let earlier = jagged.then(|| self.indices(table, position));
        code!({ #earlier #range })
    }

    /// The ranges of a table under the coordinates in `__dp_at`, exact for the first `count` dimensions.
    pub fn ranges(self, table: TableId, count: usize) -> TokenStream {
        let layout = layout(table);
        let jagged = (0..count).filter(|&position| self.function[table].dimensions[position].is_jagged());
        let row = |position| {
            let range = self.range(table, position);
            code!(if #layout.contains(#position, &__dp_ranges, __dp_at) { __dp_ranges[#position] = #range; })
        };
        match jagged.map(row).collect::<TokenStream>() {
            rows if rows.is_empty() => code!(#layout.hulls),
            rows => code!(({ let mut __dp_ranges = #layout.hulls; #rows __dp_ranges })),
        }
    }

    /// The slot of the cell at `__dp_at`, if it is in range.
    pub fn slot(self, table: TableId) -> TokenStream {
        let (layout, ranges) = (layout(table), self.ranges(table, self.function[table].dimensions.len()));
        code!(#layout.slot(&#ranges, __dp_at))
    }

    /// Runs `body` with each choice of the first `count` indices in `__dp_at`, in declared order.
    pub fn each_prefix(self, table: TableId, count: usize, body: &TokenStream) -> TokenStream {
        let loops = (0..count).rfold(body.clone(), |body, position| {
            let (ranges, coordinate) = (self.ranges(table, position + 1), Ident::new("__dp_next", Span::mixed_site()));
            let body = code!(__dp_at[#position] = #coordinate; #body);
            repeat(&coordinate, &code!(#ranges[#position]), Direction::Up, &body)
        });
        let dimensions = self.function[table].dimensions.len();
        code!({ let mut __dp_at = [0; #dimensions]; #loops })
    }
}

/// The index at one of the coordinates in `__dp_at`.
pub fn index(dimension: &Dimension, position: usize) -> TokenStream {
    let index = &dimension.index_type;
    if dimension.range().is_some() { code!(__dp_at[#position] as #index) } else { code!(__dp_at[#position] != 0) }
}

/// Runs `body` with each `coordinate` of a range.
pub fn repeat(coordinate: &Ident, range: &TokenStream, direction: Direction, body: &TokenStream) -> TokenStream {
    let (from, to, step) = match direction {
        Direction::Up => (code!(first), code!(last), code!(+=)),
        Direction::Down => (code!(last), code!(first), code!(-=)),
    };
    code!({
        let __dp_range: __dp_const::Range = #range;
        let mut #coordinate = __dp_range.#from;
        if __dp_range.first <= __dp_range.last {
            loop {
                { #body }
                if #coordinate == __dp_range.#to { break; }
                #coordinate #step 1;
            }
        }
    })
}
