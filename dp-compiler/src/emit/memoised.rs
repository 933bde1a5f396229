//! A memoised group: its stores, its rules, and the readers that run them on demand.

use super::clause::hashed_cell_name;
use super::exact::Clauses;
use super::lower::{Access, Exit, Lower, Special};
use super::names::{list, list_entry, of_table};
use super::table::dimension_bits;
use super::{Emitter, inlined};
use crate::analyse::facts::Effects;
use crate::ir::{Dimension, Extent, Form, Kind, Node, Reduce, Reducer, Table, TableId};
use crate::plan::{Group, Schedule};
use proc_macro2::{Literal, Span, TokenStream};
use syn::spanned::Spanned;

/// Unrolls the innermost `for` of a `min` or `max`.
struct Unrolling;

impl Special for Unrolling {
    fn lower<'a>(&self, lower: Lower<'a>, node: &'a Node) -> Option<TokenStream> {
        matches!(lower.reducer, Some(Reduce { reducer: Reducer::Extreme(_), .. })).then(|| lower.unrolled(node))?
    }
}

impl<'a> Lower<'a> {
    /// Hands a reducer's innermost `for` to the runtime, which unrolls it if it goes over a few known items.
    pub fn unrolled(self, node: &'a Node) -> Option<TokenStream> {
        let Kind::For { pattern, items, body, label: None } = &node.kind else { return None };
        // A closure can neither leave the loop, as a macro might, nor give a variable around it its first value.
        let suits_closure = !self.function().may(body, Effects::LOOP | Effects::JUMP);
        let may_be_few = matches!(items.form(), Some(Form::Call | Form::Aggregate | Form::Path));
        let gives_candidates = matches!(self.exit, Exit::Return) && !body.offers().is_empty();
        if !(gives_candidates && may_be_few && suits_closure) {
            return None;
        }
        let (span, pattern, items, round, inlined) =
            (node.location.start, &pattern.syntax, self.value(items), self.round(body), inlined());
        let rounds = self.counted(body, |count| {
            let each = code!(span => #inlined |__dp_item| { #count let #pattern = __dp_item; #round; __dp::Ok(()) });
            self.attempt(code!(span => __dp::Rounds(#items).each(#each)), span)
        });
        Some(code!(span => { use __dp::AnyRounds as _; #rounds }))
    }
}

impl<'a> Emitter<'a> {
    pub fn memoised(self, group: &'a Group) -> TokenStream {
        let (executor, memo) = (self.executor(group), of_table("memo", group.tables[0]));
        let filled = self.along_edges(group);
        let readers = group.tables.iter().enumerate().map(|(position, &table)| {
            let ([flatten, ordered], entry) =
                (["flatten", "ordered"].map(|role| of_table(role, table)), list_entry(position));
            let mut flat = code!(#memo.borrow_mut().tables #entry.flatten(__dp_call));
            let mut read = self.demand_from_outside(group, table);
            if filled.is_some() {
                flat = code!(if #ordered.has_cells() { __dp::Ok(()) } else { #flat });
                read = self.or_slowly(table, &code!(#ordered.get(__dp_at).map(__dp::Ok)), &read);
            }
            let flatten = (!self.function[table].is_hashed()).then(|| code!(let #flatten = || #flat;));
            let reader = self.reader(table, &read);
            code!(#reader #flatten)
        });
        code!(#executor #filled #(#readers)*)
    }

    /// The closure through which later code reads a table. `body` has the subscripts in `__dp_at`.
    pub fn reader(self, table: TableId, body: &TokenStream) -> TokenStream {
        let (read, subscripts, cell) =
            (of_table("read", table), self.subscripts_type(table), &self.function[table].cell);
        let inlined = inlined();
        code!(let #read = &__dp::function::<#subscripts, #cell, _>(#inlined |__dp_at| #body);)
    }

    /// In a reader, the outcome that `quick` has, or else that of `slow`, which is kept out of the caller's loop.
    pub fn or_slowly(self, table: TableId, quick: &TokenStream, slow: &TokenStream) -> TokenStream {
        let (subscripts, axes) = (self.subscripts_type(table), 0..self.function[table].dimensions.len());
        // A copy made here keeps the coordinates out of memory on the quick path.
        code!(match #quick {
            __dp::Some(__dp_cell) => __dp_cell,
            __dp::None => __dp::function::<#subscripts, _, _>(#[cold] #[inline(never)] |__dp_at| #slow)([#(__dp_at[#axes]),*]),
        })
    }

    pub fn demand_from_outside(self, group: &Group, table: TableId) -> TokenStream {
        let (memo, rules) = (of_table("memo", group.tables[0]), of_table("rules", group.tables[0]));
        let (demand, rule) = (of_table("demand", table), of_table("lazy_rule", table));
        let reading = code!(__dp::Reading::Recursive(__dp::Rules(&#rules)));
        if !matches!(group.schedule, Schedule::Memoised(_, Ok(()))) {
            return code!(#demand(&mut #memo.borrow_mut(), #reading, __dp_at));
        }
        code!(#memo.borrow_mut().read_or_sweep(__dp::Rules(&#rules), &#rule, |__dp_memo| #demand(__dp_memo, #reading, __dp_at)))
    }

    pub fn executor(self, group: &'a Group) -> TokenStream {
        let (memo, rules, inlined) = (of_table("memo", group.tables[0]), of_table("rules", group.tables[0]), inlined());
        let stores = list(group.tables.iter().map(|&table| self.memo_store(table)));
        let demands = group.tables.iter().enumerate().map(|(position, &table)| {
            let (demand, subscripts, cell) = (of_table("demand", table), self.subscripts_type(table), &self.function[table].cell);
            let body = self.demand(table, position);
            code!(let #demand = __dp::memo_rule::<_, #subscripts, #cell, _>(#memo, #inlined |__dp_memo, __dp_rules, __dp_at| #body);)
        });
        let closures = group.tables.iter().map(|&table| {
            let (rule, key, cell) = (of_table("lazy_rule", table), self.key_type(table), &self.function[table].cell);
            let body = self.observed_cell(Lower { access: Access::Memoised(group), special: Some(&Unrolling), ..Lower::new(self, Exit::Return) }, table);
            code!(let #rule = __dp::memo_rule::<_, #key, #cell, _>(#memo, #inlined |__dp_memo, __dp_rules, __dp_key| { #body });)
        });
        let exact_rule = |&table: &TableId| {
            let (rule, key, cell) = (of_table("exact_rule", table), self.key_type(table), &self.function[table].cell);
            let lower = Lower { access: Access::Memoised(group), ..Lower::new(self, Exit::Return) };
            let body = self.exactly(table, Clauses::OfCells, |exact| lower.exact(exact).cell(table))?;
            Some(
                code!(let #rule = __dp::memo_rule::<_, #key, #cell, _>(#memo, |__dp_memo, __dp_rules, __dp_key| { #body });),
            )
        };
        let exact_rules: Vec<_> = group.tables.iter().map(exact_rule).collect();
        let jobs = group.tables.iter().enumerate().map(|(position, &table)| {
            let (rule, entry) = (of_table("lazy_rule", table), list_entry(position));
            let pattern = if position + 1 == group.tables.len() { code!(_) } else { code!(#position) };
            let exact = of_table("exact_rule", table);
            let retried = exact_rules[position].is_some().then(|| code! {
                __dp::Err(__dp_stop) if __dp_stop.is_arithmetic() && !__dp_memo.is_failing => {
                    let (__dp_key, __dp_reading) = (__dp_memo.tables #entry.key(__dp_job.slot), __dp::Reading::Recursive(__dp_rules));
                    __dp_stop.retried(__dp_key, |__dp_key| #exact(__dp_memo, __dp_reading, __dp_key))?
                }
            });
            code!(#pattern => {
                let __dp_key = __dp_memo.tables #entry.key(__dp_job.slot);
                let __dp_cell = match #rule(__dp_memo, __dp::Reading::Recursive(__dp_rules), __dp_key) {
                    __dp::Ok(__dp_cell) => __dp_cell,
                    #retried
                    __dp::Err(__dp_stop) => return __dp::Err(__dp_stop),
                };
                __dp_memo.tables #entry.finish(__dp_job.slot, __dp_cell);
                __dp::Ok(())
            })
        });
        code! {
            let #memo = &__dp::LazyCell::new(|| __dp::RefCell::new(__dp::Memo::new(__dp_call, #stores)));
            #(#demands)*
            #(#closures)*
            #(#exact_rules)*
            let #rules = __dp::memo_rules(#memo, move |__dp_memo, __dp_rules, __dp_job| match __dp_job.table { #(#jobs)* });
        }
    }

    fn memo_store(self, id: TableId) -> TokenStream {
        let (table, key) = (&self.function[id], self.key_type(id));
        let cell = &table.cell;
        if table.is_hashed() {
            let parts = (0..table.dimensions.len()).map(Literal::usize_unsuffixed).map(|part| code!(&__dp_key.#part));
            let name = hashed_cell_name(table, parts);
            let span = hashed_key_span(table);
            return code!(span => __dp::Hashed::<#key, #cell>::new(|__dp_key| #name));
        }
        let (arithmetic, domain, count) = (of_table("arithmetic", id), of_table("domain", id), table.dimensions.len());
        let (from_zero, jagged) =
            (dimension_bits(table, Dimension::starts_at_zero), dimension_bits(table, Dimension::is_jagged));
        code!(__dp::Dense::<#key, _, #count, #from_zero, #jagged>::new(#arithmetic, #domain))
    }

    fn demand(self, table: TableId, position: usize) -> TokenStream {
        let (entry, sentinel, locate) = (list_entry(position), of_table("sentinel", table), of_table("locate", table));
        let select = code!(|__dp_tables| &mut __dp_tables #entry);
        if self.function[table].is_hashed() {
            let span = hashed_key_span(&self.function[table]);
            code!(span => match #locate(&__dp_at)? {
                __dp::Some(__dp_key) => __dp_memo.read_hashed(__dp_rules, #position, #select, __dp_key),
                __dp::None => #sentinel(__dp_at),
            })
        } else {
            code!(__dp_memo.read_dense(__dp_rules, #position, #select, __dp_at, &#sentinel))
        }
    }
}

/// Where an error about a key that cannot be hashed should point.
fn hashed_key_span(table: &Table) -> Span {
    let hashed = table.dimensions.iter().find(|dimension| matches!(dimension.extent, Extent::Hashed));
    hashed.map_or(table.name.span(), |dimension| dimension.index_type.span())
}
