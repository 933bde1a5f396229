//! A system declared `from`. Each rule is lowered twice: to wire a circuit, and as it is written, to check the result.

mod reducer;
mod wiring;

use super::exact::Clauses;
use super::lower::{Exit, Lower, Special};
use super::names::of_table;
use super::table::dimension_bits;
use super::{Emitter, limit};
use crate::ir::*;
use crate::plan::{Group, Schedule, Settling};
use proc_macro2::{Span, TokenStream};
use wiring::Wiring;

/// How the values of a component's tables become those of its circuit.
#[derive(Clone, Copy)]
struct Carrier<'a> {
    function: &'a Function,
    mixed: bool,
}

impl Carrier<'_> {
    fn widen(self, table: TableId, value: TokenStream) -> TokenStream {
        let cell = &self.function[table].cell;
        if self.mixed { code!(__dp::fixpoint::Carrier::<#cell>::NEW.widen(#value)) } else { value }
    }

    fn narrow(self, table: TableId, value: TokenStream) -> TokenStream {
        let cell = &self.function[table].cell;
        if self.mixed { code!(__dp::fixpoint::Carrier::<#cell>::NEW.narrow(#value)) } else { value }
    }

    /// [`Self::widen`] for an `Outcome`.
    fn widen_outcome(self, table: TableId, outcome: TokenStream) -> TokenStream {
        let widened = self.widen(table, code!(__dp_value));
        if self.mixed { code!(#outcome.map(|__dp_value| #widened)) } else { outcome }
    }
}

impl<'a> Emitter<'a> {
    pub fn cyclic(self, _group: &'a Group, settling: &'a Settling) -> TokenStream {
        let steps = self.function.options.steps.as_ref().map_or_else(|| code!(__dp::fixpoint::Steps::DEFAULT), limit);
        let components = (0..settling.components.len()).map(|number| self.component(settling, number));
        code!(let __dp_steps = &__dp::fixpoint::Steps::new(#steps); #(#components)*)
    }

    fn component(self, settling: &'a Settling, number: usize) -> TokenStream {
        let component = &settling.components[number];
        let (tables, first) = (&component.tables, component.tables[0]);
        let carrier = Carrier { function: self.function, mixed: component.mixed };
        let (members, settled) = (of_table("members", first), of_table("settled", first));
        let has_paths = self.is_traced() || tables.iter().any(|&table| self.is_on_a_way(table));
        let falls = |table: TableId| component.live.tables.of(table) == Some(Extreme::Least);
        let numbered = tables.iter().enumerate().map(|(position, &table)| {
            self.numbered_cells(table, position.checked_sub(1).map(|previous| tables[previous]))
        });
        let each = tables.iter().map(|&table| {
            let (cells, start, cell) = (of_table("cells", table), of_table("start", table), &self.function[table].cell);
            let (start, falls) = (carrier.widen(table, code!(__dp::Clone::clone(&#start))), falls(table));
            let rule = WrittenRule { carrier, tables }.closure(self, table, has_paths);
            code!(__dp::fixpoint::Member {
                cells: #cells,
                cell_type: __dp::fixpoint::type_name::<#cell>(),
                start: #start,
                falls: #falls,
                rule: &#rule,
            })
        });
        let side = |node: &Node| component.live.side(node);
        let traced = self.trace_settled(tables, &falls);
        let wiring = Wiring::new(carrier, &side);
        let wired: TokenStream = tables.iter().map(|&table| wiring.table(self, table)).collect();
        let (sites, identity, monotone, falls) = (wiring.sites(), wiring::identity(), component.monotone, falls(first));
        let place = format!("the table `{}`", self.function[first].name);
        let solved = code!(__dp::fixpoint::run(|| {
            let __dp_like = &#members[0].start;
            let mut __dp_circuit = __dp::fixpoint::Circuit::<_, #sites, #falls>::new(__dp_call, __dp_steps, #members)?;
            #identity
            #wired
            __dp::fixpoint::Settled::new(__dp_circuit, #members, #monotone, #has_paths)
        }));
        let solved = self.outside(&place).attempt(solved, Span::call_site());
        let readers = tables.iter().map(|&table| self.settled_reader(carrier, first, table));
        code! {
            #(#numbered)*
            let #members = &[#(#each),*];
            let #settled = &#solved;
            #(#readers)*
            #traced
        }
    }

    fn is_on_a_way(self, table: TableId) -> bool {
        self.plan.ways.is_retraced(table)
    }

    /// A table's start, and the numbers of its cells, which follow those of the `previous` table.
    fn numbered_cells(self, id: TableId, previous: Option<TableId>) -> TokenStream {
        let table = &self.function[id];
        let place = format!("the `state` of `{}`", table.name);
        let (outside, count, cell) = (self.outside(&place), table.dimensions.len(), &table.cell);
        let (cells, start, domain) = (of_table("cells", id), of_table("start", id), of_table("domain", id));
        let (from_zero, jagged) =
            (dimension_bits(table, Dimension::starts_at_zero), dimension_bits(table, Dimension::is_jagged));
        let first =
            previous.map(|previous| of_table("cells", previous)).map_or(code!(0), |cells| code!(#cells.nodes.end));
        let created = code!(__dp::fixpoint::Cells::<#count, #from_zero, #jagged>::new(__dp_call, #domain, #first));
        let created = outside.attempt(created, table.name.span());
        let value = table.start.as_ref().map(|start| outside.value(start));
        code!(let #start: #cell = #value; let #cells = &#created;)
    }

    fn settled_reader(self, carrier: Carrier, first: TableId, table: TableId) -> TokenStream {
        let (settled, cells) = (of_table("settled", first), of_table("cells", table));
        let (sentinel, locate) = (of_table("sentinel", table), of_table("locate", table));
        let (value, subscripts) =
            (carrier.narrow(table, code!(#settled.read(__dp_node)?)), self.subscripts_type(table));
        let reader = self.reader(
            table,
            &code!(match #cells.node(__dp_at) {
                __dp::Some(__dp_node) => __dp::Ok(#value),
                __dp::None => #sentinel(__dp_at),
            }),
        );
        let locate = self.is_on_a_way(table).then(|| {
            code!(let #locate = |__dp_at: &#subscripts| match #cells.node(*__dp_at) {
                __dp::Some(__dp_node) if #settled.hides(__dp_node) => __dp::Ok(__dp::None),
                _ => #locate(__dp_at),
            };)
        });
        code!(#reader #locate)
    }

    /// The `body` that retraces the cell at `__dp_key`, steered out of any cycle of equal candidates.
    pub fn leaving_cycles(self, table: TableId, body: TokenStream) -> TokenStream {
        let Some(Schedule::Cyclic(settling)) = self.plan.group_of(table).map(|group| &group.schedule) else {
            return body;
        };
        let component = settling.components.iter().find(|component| component.tables.contains(&table));
        let settled = of_table("settled", component.map_or(table, |component| component.tables[0]));
        let cells = of_table("cells", table);
        code!(#settled.retrace(#cells.node(__dp::DenseKey::coordinates(__dp_key)), || { #body }))
    }
}

/// A rule as it is written, over the values that `__dp_value_of` gives the cells of these tables.
struct WrittenRule<'a> {
    carrier: Carrier<'a>,
    tables: &'a [TableId],
}

impl WrittenRule<'_> {
    fn closure(&self, emitter: Emitter, table: TableId, has_paths: bool) -> TokenStream {
        let trail = has_paths.then_some(Way::Path);
        let lower = Lower { special: Some(self), trail, ..Lower::new(emitter, Exit::Return) };
        let exact =
            emitter.exactly(table, Clauses::OfCells, |it| Lower { special: Some(self), ..lower.exact(it) }.cell(table));
        let body = lower.or_exactly(table, Clauses::OfCells, lower.cell(table), exact);
        let (cells, key, cell) = (of_table("cells", table), emitter.key_type(table), &emitter.function[table].cell);
        let value = self.carrier.widen_outcome(table, code!(__dp::fixpoint::run::<#cell>(|| { #body })));
        let like = self.carrier.widen(table, {
            let start = of_table("start", table);
            code!(__dp::Clone::clone(&#start))
        });
        code!(__dp::fixpoint::rule(&#like, |__dp_value_of, __dp_trail, __dp_node| {
            let __dp_key: #key = #cells.key(__dp_node);
            #value
        }))
    }
}

impl Special for WrittenRule<'_> {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        let Kind::Read(read) = &node.kind else { return None };
        if !self.tables.contains(&read.table) {
            return Some(lower.aside().ordinary(node));
        }
        let (span, cells, sentinel) =
            (node.location.start, of_table("cells", read.table), of_table("sentinel", read.table));
        let subscripts = lower.subscripts(read.table, &read.subscripts);
        let (check, trail) = (lower.check_deferred(), lower.trail.map(|_| code!(__dp_trail.pick(__dp_node);)));
        let inside = self.carrier.narrow(read.table, lower.attempt(code!(__dp_value_of(__dp_node)), span));
        let outside = lower.attempt(code!(#sentinel(__dp_at)), span);
        Some(code!(span => ({
            let __dp_at = #subscripts;
            #check
            match #cells.node(__dp_at) {
                __dp::Some(__dp_node) => { #trail #inside }
                __dp::None => #outside,
            }
        })))
    }
}
