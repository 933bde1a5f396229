//! A table's methods.

use super::inlined;
use super::list::index_of_key;
use super::lower::Lower;
use super::names::{all, of_table};
use super::trail::retracer;
use crate::ir::{Extreme, Node, Query, TableId, Way};
use crate::plan::Schedule;
use proc_macro2::{Ident, Span, TokenStream};

impl<'a> Lower<'a> {
    pub fn query(self, table: TableId, query: Query, subscripts: &'a [Node], span: Span) -> TokenStream {
        let (domain, read, key) = self.as_declared(table, of_table("read", table));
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
            let mut best = self.attempt(code!(span => #domain.extreme::<#least, #key, _>(__dp_call, &#read)), span);
            if group.is_some_and(|group| group.edges(self.function()).is_some())
                && !self.function()[table].is_permuted()
            {
                let ordered = of_table("ordered", table);
                best = code!(span => (if #ordered.has_cells() { #ordered.extreme::<#least, #key>() } else { #best }));
            }
            code!(span => #best.map(|(__dp_key, __dp_value)| #part))
        };
        let result = match query {
            Query::Way(way) => return self.way(table, way, subscripts, span),
            Query::Value(side) => extreme(side, code!(__dp_value)),
            Query::Index(side) => extreme(side, index_of_key(&self.function()[table], false)),
            Query::Choices => {
                let (question, first) = (self.question(table, Way::Picks), of_table("first_label", table));
                let (_, read, _) = self.as_declared(table, first.clone());
                let arithmetic = code!(__dp::Probe::<__dp::Option<_>>::NEW.arithmetic::<false>());
                let labels = self.attempt(code!(span => #domain.table(__dp_call, #arithmetic, &#read)), span);
                code!(span => #question let #first = |__dp_at| __dp_question.first_label(__dp_at); #labels)
            }
            Query::Array => {
                let count = self.function()[table].dimensions.len();
                let along = |each, at: usize| code!(span => #domain.array(__dp_call, #at, __dp_at, |__dp_at| #each));
                let rows = (1..count).rfold(code!(#read(__dp_at)), |each, dimension| {
                    let row = along(each, dimension);
                    code!(#row.map(|__dp_row| *__dp_row))
                });
                let array = self.attempt(along(rows, 0), span);
                code!(span => { let __dp_at = [0; #count]; *#array })
            }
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

    /// A table's domain, the function `read` of its subscripts, and its key type, with the dimensions in their declared order.
    fn as_declared(self, id: TableId, read: Ident) -> (TokenStream, TokenStream, TokenStream) {
        let (table, domain) = (&self.function()[id], of_table("domain", id));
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

    /// Declares `__dp_question`, which can follow a `way` from any cell of the table.
    fn question(self, table: TableId, way: Way) -> TokenStream {
        let passed = self.emitter.plan.ways.from(way, table);
        let numbers: Vec<_> = passed.iter().map(|table| table.0).collect();
        let keys: Vec<_> = passed.iter().map(|&table| of_table("keys", table)).collect();
        let retracers = passed.iter().map(|&table| retracer(way, table));
        let (read, visit) = (of_table("read", table), of_table("visit", table));
        let root = if passed.is_empty() { code!(__dp::None) } else { code!(#visit(&__dp_at)?) };
        let (cell, infinite) = (&self.function()[table].cell, self.function()[table].has_infinities);
        let (subscripts, label) =
            (self.emitter.subscripts_type(table), if way.has_labels() { code!(_) } else { code!(()) });
        code! {
            let __dp_question = __dp::Question::<#subscripts, #cell, #label, _> {
                call: __dp_call,
                keys: &[#((#numbers, #keys)),*],
                start: &|__dp_at| __dp::Ok((#root, __dp::Probe::<#cell>::NEW.solved(#read(__dp_at)?, #infinite))),
                retrace: &|__dp_trail, __dp_visit| {
                    #(if __dp_visit.table == #numbers { #retracers(__dp_trail, #keys.key(__dp_visit.number))?; })*
                    __dp::Ok(())
                },
            };
        }
    }

    /// `path` or `picks`, where the way never branches.
    fn chain(self, table: TableId, way: Way, arguments: &'a [Node], span: Span) -> TokenStream {
        let steps = self.emitter.plan.ways.from(way, table).into_iter().map(|passed| {
            let (number, key, retracer) = (passed.0, self.emitter.key_type(passed), retracer(way, passed));
            let named = (way == Way::Path && passed == table).then(|| index_of_key(&self.function()[table], true));
            let named = named.map_or(code!(__dp::None), |index| code!(__dp::Some(#index)));
            code!(if __dp_table == #number {
                let __dp_key: #key = __dp::DenseKey::at(__dp::resized(&__dp_at));
                #retracer(__dp_link, __dp_key)?;
                return __dp::Ok(#named);
            })
        });
        let (reach, number, method, inlined) =
            (of_table("reach", table), table.0, Ident::new(way.method(), span), inlined());
        let followed = code!(span => #reach(__dp_at, false).and_then(|(__dp_is_in_range, _)| __dp::Link::#method(
            __dp_call,
            __dp_is_in_range.then_some((#number, __dp::resized(&__dp_at))),
            #inlined |__dp_link, (__dp_table, __dp_at)| { #(#steps)* __dp::Ok(__dp::None) },
        )));
        let (subscripts, answer) = (self.subscripts(table, arguments), self.attempt(followed, span));
        code!(span => ({ let __dp_at = #subscripts; let __dp_answer = #answer; __dp_answer }))
    }

    fn way(self, table: TableId, way: Way, arguments: &'a [Node], span: Span) -> TokenStream {
        if self.emitter.plan.ways.chains.contains_key(&way) {
            return self.chain(table, way, arguments, span);
        }
        let (question, method) = (self.question(table, way), Ident::new(way.method(), span));
        let (subscripts, last) =
            (self.subscripts(table, arguments), arguments.get(self.function()[table].dimensions.len()));
        let (last, ranking) = (last.map(|last| self.aside().value(last)), || self.emitter.ranking(way, table));
        let others = match way {
            Way::Path => {
                let (keys, index) = (of_table("keys", table), index_of_key(&self.function()[table], true));
                vec![code!(#keys), code!(|__dp_key| #index)]
            }
            Way::Picks | Way::Solution => Vec::new(),
            Way::CountBest => match last.filter(|number| number.to_string() != "_") {
                Some(number) => vec![ranking(), code!(span => __dp::Probe::<#number>::NEW.counting())],
                None => vec![ranking(), code!(span => __dp::Counting::new())],
            },
            Way::Top | Way::Sample | Way::Marginals => [ranking()].into_iter().chain(last).collect(),
        };
        let answer = self.attempt(code!(span => __dp_question.#method(#subscripts #(, #others)*)), span);
        code!(span => ({ #question let __dp_answer = #answer; __dp_answer }))
    }
}
