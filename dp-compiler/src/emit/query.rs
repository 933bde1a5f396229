//! A table's methods.

use super::lower::Lower;
use super::names::{all, of_table};
use super::trail::retracer;
use crate::ir::{Extreme, Node, Query, TableId, Way};
use crate::plan::Schedule;
use proc_macro2::{Literal, Span, TokenStream};

impl<'a> Lower<'a> {
    pub fn query(self, table: TableId, query: Query, subscripts: &'a [Node], span: Span) -> TokenStream {
        let (domain, read, key) = self.as_declared(table);
        let group = self.emitter.plan.group_of(table);
        if let Query::Value(side) = query
            && group.is_some_and(|group| group.folds(table) != [false; 2])
        {
            let (folded, least) = (of_table("folded", table), side == Extreme::Least);
            // Holding the reader keeps what the rules read borrowed, as under any other plan.
            return self.attempt(code!(span => ({ let _ = &(#read); #folded.extreme::<#least>(__dp_call) })), span);
        }
        let extreme = |side: Extreme, part: TokenStream| {
            let least = side == Extreme::Least;
            let best = self.attempt(code!(span => #domain.extreme::<#least, #key, _>(__dp_call, &#read)), span);
            code!(span => #best.map(|(__dp_key, __dp_value)| #part))
        };
        let result = match query {
            Query::Way(way) => return self.way(table, way, subscripts, span),
            Query::Value(side) => extreme(side, code!(__dp_value)),
            Query::Index(side) => extreme(side, self.index_value(0..self.function()[table].dimensions.len())),
            Query::Table => {
                let arithmetic = of_table("arithmetic", table);
                self.attempt(code!(span => #domain.table(__dp_call, #arithmetic, &#read)), span)
            }
        };
        let memoised = group.is_some_and(|group| matches!(group.schedule, Schedule::Memoised(..)));
        let flatten = of_table("flatten", table);
        let flatten = memoised.then(|| self.attempt(code!(#flatten()), span));
        code!(span => ({ #flatten; #result }))
    }

    /// A table's domain, its reader and its key type, with the dimensions in their declared order.
    fn as_declared(self, id: TableId) -> (TokenStream, TokenStream, TokenStream) {
        let (table, domain, read) = (&self.function()[id], of_table("domain", id), of_table("read", id));
        if !table.is_permuted() {
            return (code!(#domain), code!(#read), self.emitter.key_type(id));
        }
        let (declared, stored) = (table.declared(), all("at", table.dimensions.len()));
        let (given, types) =
            (declared.iter().map(|&at| &stored[at]), declared.iter().map(|&at| &table.dimensions[at].index_type));
        let count = stored.len();
        (
            code!((__dp::Domain { even: [#(#domain.even[#declared]),*], ..*#domain })),
            code!((|[#(#given),*]: [__dp::i128; #count]| #read([#(#stored),*]))),
            code!((#(#types,)*)),
        )
    }

    /// These parts of `__dp_key`: a bare index for one dimension, and a tuple otherwise.
    fn index_value(self, parts: impl IntoIterator<Item = usize>) -> TokenStream {
        let parts = parts.into_iter().map(Literal::usize_unsuffixed);
        code!((#(__dp_key.#parts),*))
    }

    fn way(self, table: TableId, way: Way, subscripts: &'a [Node], span: Span) -> TokenStream {
        let passed = self.emitter.plan.ways.from(way, table);
        let numbers = passed.iter().map(|table| table.0);
        let all_keys: Vec<_> = passed.iter().map(|&table| of_table("keys", table)).collect();
        let retracers = passed.iter().map(|&table| retracer(way, table));
        let (read, visit, keys, index) = (
            of_table("read", table),
            of_table("visit", table),
            of_table("keys", table),
            self.index_value(self.function()[table].declared()),
        );
        let retrace = code!(&mut |__dp_trail, __dp_visit| {
            #(if __dp_visit.table == #numbers { #retracers(__dp_trail, #all_keys.key(__dp_visit.number))?; })*
            __dp::Ok(())
        });
        let wanted = match way {
            Way::Path => code!(__dp_way.path(__dp_root, #retrace, #keys, |__dp_key| #index)),
            Way::Picks => code!(__dp_way.picks(__dp_root, #retrace)),
        };
        let (subscripts_type, subscripts) = (self.emitter.subscripts_type(table), self.subscripts(table, subscripts));
        let result = self.attempt(code!(span => __dp_follow(#subscripts)), span);
        code!(span => ({
            let __dp_follow = __dp::function::<#subscripts_type, _, _>(|__dp_at| {
                let __dp_keys: &[&dyn __dp::AnyKeys] = &[#(#all_keys),*];
                let __dp_way = __dp::Way::new(__dp_call, __dp_keys)?;
                let __dp_root = #visit(&__dp_at)?;
                #read(__dp_at)?;
                #wanted
            });
            #result
        }))
    }
}
