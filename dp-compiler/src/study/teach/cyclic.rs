//! A system declared `from`, whose cells settle best first.

use super::sources::{Retrace, Sink};
use super::*;
use crate::study::helpers::Helper;

impl Teacher<'_> {
    pub(super) fn settle(&self, tables: &[TableId]) -> TokenStream {
        let [work, cells, cell, value] = ["work", "cells", "cell", "value"].map(|name| self.shared(name));
        let reads = Retrace {
            follows_all: true,
            ..Retrace::new(Way::Path, tables.to_vec(), Sink::Cells, self.shared("sources"))
        };
        let listed = |retrace: &Retrace, id: TableId| {
            let (list, sources) = (&retrace.list, self.clause_sources(retrace, id));
            quote!(let mut #list = Vec::new(); #sources)
        };
        let (mut declared, mut arms) = (TokenStream::new(), Vec::new());
        for &id in tables {
            let (own, ty, retraces) = (self.own_subscripts(id), &self.function[id].cell, self.retraces_through(id));
            let (key, map) = (self.key(id, &own), self.hash_map());
            let marked = self.cell_key(tables, id, key.clone());
            declared.extend(self.each_cell(id, quote!(#cells.push(#marked);)));
            declared.extend(
                retraces.iter().map(|it| self.came_from(it, id)).map(|from| quote!(let mut #from = #map::new();)),
            );
            let doubt = "may break a tie otherwise than `dp!`, where a step costs nothing or less";
            self.note((!retraces.is_empty()).then(|| format!("a way through `{}` {doubt}", self.function[id].name)));
            let noted = retraces.iter().map(|it| (self.came_from(it, id), listed(it, id), &it.list));
            let noted: Vec<_> =
                noted.map(|(from, sources, list)| quote!(#sources #from.insert(#key, #list);)).collect();
            let list = &reads.list;
            let (sources, rule, urgency) = (listed(&reads, id), self.cell_value(id), self.urgency(id, &value));
            let (old, store) = self.in_table(id, || (self.load(id, &own), self.store(id, &own, quote!(#value))));
            let body = quote! {
                #sources
                #work.reads(#cell, #list);
                let #value: #ty = { #rule };
                if #value != #old && #work.settles(#cell, #urgency) { #(#noted)* #store }
            };
            arms.push((self.cell_key(tables, id, self.key_pattern(id)), body));
        }
        let body = match &arms[..] {
            [(pattern, body)] => quote!(let #pattern = #cell; #body),
            _ => {
                let (patterns, bodies): (Vec<_>, Vec<_>) = arms.into_iter().unzip();
                quote!(match #cell { #(#patterns => { #bodies })* })
            }
        };
        let (worklist, key, allow) =
            (self.helpers.name(Helper::Plain("Worklist")), self.cell_key_type(tables), self.allow_unused(tables));
        let blank = self.remarks.blank();
        let heading = self.remarks.comment("Order: best first, as in Dijkstra's algorithm, until no cell improves.");
        quote! {
            #blank #heading
            let mut #cells: Vec<#key> = Vec::new();
            #declared
            let mut #work = #worklist::new(#cells);
            #allow
            while let Some(#cell) = #work.next() { #body }
        }
    }

    /// The map from each cell of a table to what gave it its value, for one question.
    pub(super) fn came_from(&self, retrace: &Retrace, id: TableId) -> Ident {
        let asked =
            retrace.tables.iter().filter(|&&table| table != id).map(|&table| format!("_{}", self.function[table].name));
        let question = if retrace.way == Way::Path { "came_from" } else { retrace.way.method() };
        self.shared(&format!("{}_{question}{}", self.function[id].name, asked.collect::<String>()))
    }

    /// An `i128` that is lower for a better value. It decides only how soon the table settles.
    fn urgency(&self, id: TableId, value: &Ident) -> TokenStream {
        let table = &self.function[id];
        let side = |node: &Node| match node.kind {
            Kind::Infinity { negative, .. } => Some(if negative { Extreme::Greatest } else { Extreme::Least }),
            Kind::Reduce(Reduce { reducer, .. }) => reducer.side(),
            _ => None,
        };
        let nodes = table.start.iter().chain(table.clauses.iter().map(|clause| &clause.value));
        let not = (nodes.flat_map(Node::descendants).find_map(side) == Some(Extreme::Greatest)).then(|| quote!(!));
        let rank = match self.types.cell(id) {
            Ty::Int(_) => sealed(quote!(#value as i128)),
            Ty::Float(_) => sealed(quote!(#value.abs().to_bits() as i128 * #value.signum() as i128)),
            Ty::Number(_) => {
                let support = self.helpers.support();
                quote!(#support::Number::rank(#value))
            }
            _ => quote!(0),
        };
        quote!(#not #rank)
    }
}
