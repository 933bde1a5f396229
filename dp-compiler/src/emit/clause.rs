//! A table's clauses, tried in order: the body of a closure that gives an `Outcome`.

use super::lower::{Access, Lower};
use super::names::numbered;
use crate::ir::*;
use proc_macro2::{Span, TokenStream};

type Finish<'f> = &'f dyn Fn(TokenStream, Span) -> TokenStream;

impl<'a> Lower<'a> {
    /// Prepares to lower `nodes` as the body of one closure, and gives the statement that this needs first.
    pub fn body_of(self, table: TableId, nodes: impl Iterator<Item = &'a Node>) -> (Self, Option<TokenStream>) {
        let defers = nodes.flat_map(Node::descendants).any(|node| node.form() == Some(&Form::Closure));
        let start = defers.then(|| code!(let __dp_deferred = &<__dp::Deferred as __dp::Default>::default();));
        (Self { table: Some(table), defers, ..self }, start)
    }

    /// The value of the cell in range whose indices are `__dp_key`.
    pub fn cell(self, id: TableId) -> TokenStream {
        // A fast fill finds a dead cell by evaluating it, and gives way to a careful one if that stops. Loops count their own cells.
        let (is_tested, step) = match self.access {
            Access::Tabulated(..) => (code!(__dp_careful.is_some()), None),
            _ => (code!(true), self.emitter.if_polled(code!(__dp_call.step()?;))),
        };
        let value = self.matched(id, &self.function()[id].clauses, Some(is_tested));
        code!(#step #value)
    }

    /// For a fast fill, the value that the first matching one of `clauses` gives the cell whose indices are `__dp_key`.
    pub fn first_match(self, id: TableId, clauses: &'a [Clause]) -> TokenStream {
        self.matched(id, clauses, None)
    }

    /// `is_tested` says whether a bounded cell is first tested for dead reads.
    fn matched(self, id: TableId, clauses: &'a [Clause], is_tested: Option<TokenStream>) -> TokenStream {
        let table = &self.function()[id];
        let is_partial = self.is_partial || !std::ptr::eq(clauses, &table.clauses[..]);
        let nodes = clauses.iter().flat_map(Clause::nodes).chain(table.bound.iter().map(|bound| &bound.value));
        let (lower, start) = Self { is_partial, ..self }.body_of(id, nodes);
        let names: Vec<_> = table.dimensions.iter().map(|dimension| &dimension.name).collect();
        let no_rule = (!clauses.iter().any(Clause::matches_all)).then(|| lower.failing(code!(__dp::Stop::NoRule)));
        let (cell, finish) = (&table.cell, |value, span| lower.returning(table, &value, span));
        let body = match &table.bound {
            Some(bound) => {
                let kept = |value, span| code!(span => let __dp_cell: #cell = #value; break '__dp_cell __dp_cell;);
                let tried = lower.tried(id, clauses, &kept);
                let test = is_tested.as_ref().and_then(|is_tested| lower.unless_dead(id, bound, is_tested));
                let bounded = lower.bounded(
                    id,
                    bound,
                    &code!('__dp_cell: { #tried #no_rule }),
                    &is_tested.unwrap_or(code!(false)),
                );
                code!(#test #bounded)
            }
            None => lower.tried(id, clauses, &finish).into_iter().chain(no_rule.into_iter().flatten()).collect(),
        };
        code! {
            #start
            let (#(#names,)*) = __dp_key;
            let _ = (#(&#names,)*);
            #body
        }
    }

    /// Tries clauses on the cell whose indices are in scope. `finish` leaves with the value of the one that matches.
    pub fn tried(self, id: TableId, clauses: &'a [Clause], finish: Finish) -> TokenStream {
        let table = &self.function()[id];
        let subscript = |dimension: usize| match &table.dimensions[dimension] {
            Dimension { extent: Extent::Hashed, name, .. } => code!(__dp::Some(&#name)),
            Dimension { name, .. } => code!(__dp::Coordinate::coordinate(#name)),
        };
        clauses.iter().map(|clause| self.clause(table, clause, &subscript, None, finish)).collect()
    }

    fn returning(self, table: &Table, value: &TokenStream, span: Span) -> TokenStream {
        let (cell, check) = (&table.cell, self.check_deferred());
        code!(span => let __dp_cell: #cell = #value; #check return __dp::Ok(__dp_cell);)
    }

    /// The value of the read out of range whose subscripts are `__dp_at`.
    pub fn sentinel(self, id: TableId) -> TokenStream {
        let table = &self.function()[id];
        let (lower, start) = self.body_of(id, table.sentinels.iter().flat_map(Clause::nodes));
        let parts: Vec<_> = (0..table.dimensions.len()).map(|dimension| numbered("at", dimension)).collect();
        let is_hashed = |dimension: usize| matches!(table.dimensions[dimension].extent, Extent::Hashed);
        let subscript = |dimension: usize| {
            let part = &parts[dimension];
            if is_hashed(dimension) { code!(__dp::Some(&#part)) } else { code!(#part) }
        };
        let sequence = |clauses: Vec<&'a Clause>, stop: TokenStream| {
            let reachable = clauses.iter().position(|clause| clause.matches_all()).map(|last| &clauses[..=last]);
            let tried = reachable.unwrap_or(&clauses).iter().map(|clause| {
                lower.clause(table, clause, &subscript, Some(lower.sentinel_indices(table, clause)), &|value, span| {
                    lower.returning(table, &value, span)
                })
            });
            let unmatched = reachable.is_none().then(|| lower.failing(stop));
            code!(#(#tried)* #unmatched)
        };
        if !table.is_hashed() {
            let label = self.emitter.label(id);
            let tried =
                sequence(table.sentinels.iter().collect(), code!(__dp::out_of_range(__dp_call, #label, __dp_at)));
            return code!(#start let [#(#parts),*] = __dp_at; #tried);
        }
        let unfit = sequence(table.blind_sentinels().collect(), code!(__dp::Stop::IndexOverflow));
        let patterns = parts
            .iter()
            .enumerate()
            .map(|(dimension, part)| if is_hashed(dimension) { code!(__dp::Some(#part)) } else { code!(#part) });
        let name = hashed_cell_name(table, parts.iter().map(|part| code!(&#part)));
        let tried = sequence(table.sentinels.iter().collect(), code!(__dp_call.stop_at(__dp::Stop::OutOfRange, #name)));
        code!(#start match __dp_at { (#(#patterns,)*) => { #tried } _ => { #unfit } })
    }

    /// Binds the indices that a sentinel uses, and no others: only those must fit an `i64`.
    fn sentinel_indices(self, table: &Table, clause: &Clause) -> TokenStream {
        let used = table.dimensions.iter().enumerate().filter(|(_, index)| clause.mentions(index.binding));
        let bound = used.map(|(dimension, index)| {
            let (name, part) = (&index.name, numbered("at", dimension));
            let value = match index.extent {
                Extent::Range(_) => self.attempt(code!(__dp::INDEX.sentinel_index(#part)), name.span()),
                Extent::Bool => code!(#part != 0),
                Extent::Hashed => code!(__dp::Clone::clone(&#part)),
            };
            let fits = self.check_unlisted(index, &code!(#part), clause);
            code!(#fits let #name = #value; let _ = &#name;)
        });
        bound.collect()
    }

    fn clause(
        self,
        table: &Table,
        clause: &'a Clause,
        subscript: &dyn Fn(usize) -> TokenStream,
        indices: Option<TokenStream>,
        finish: Finish,
    ) -> TokenStream {
        let (span, value) = (clause.value.location.start, self.value(&clause.value));
        let mut code = match clause.value.diverges() {
            true => code!(span => #value;),
            false => finish(value, span),
        };
        if let Some(guard) = &clause.guard {
            code = self.guarded(guard, &code);
        }
        for (dimension, value) in clause.head.iter().enumerate().rev() {
            let Some(value) = value else { continue };
            let (index, span) = (&table.dimensions[dimension], value.location.start);
            let (actual, wanted) = (subscript(dimension), self.subscript(index, value));
            let borrowed = matches!(index.extent, Extent::Hashed).then(|| code!(span => .as_ref()));
            code = code!(span => if #actual == (#wanted) #borrowed { #code });
        }
        code!({ #indices #code })
    }

    /// Runs `code` if the guard holds.
    fn guarded(self, guard: &'a Node, code: &TokenStream) -> TokenStream {
        if self.trail.is_some() {
            return self.branch_with_trail(guard, code, None);
        }
        let condition = self.value(guard);
        code!(guard.location.start => if #condition { #code })
    }

    fn failing(self, stop: TokenStream) -> TokenStream {
        let check = self.check_deferred();
        code!(#check return __dp::Err(#stop);)
    }
}

/// A cell's name, from a reference to each subscript. A key without `Debug` shows as `..`.
pub fn hashed_cell_name(table: &Table, subscripts: impl Iterator<Item = TokenStream>) -> TokenStream {
    let name = table.name.to_string();
    let shown = subscripts.map(|subscript| code!(__dp::Probe::of(#subscript).debug(#subscript)));
    code!(__dp::cell_name(#name, &[#(#shown),*]))
}
