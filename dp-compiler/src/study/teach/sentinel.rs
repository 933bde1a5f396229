//! A table with sentinels is read through a closure, which first asks whether the cell is in range.

use super::Teacher;
use super::exact::Exact;
use crate::ir::*;
use crate::study::syntax::{conjunction, parameter};
use crate::study::types::{Int, Ty};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// The closure that reads one table.
#[derive(Clone)]
pub struct Reader {
    name: Ident,
    /// For each dimension, the type that subscripts come in if the index's own cannot hold them all.
    widened: Vec<Option<Int>>,
}

impl Teacher<'_> {
    pub(super) fn read(&self, read: &Read) -> TokenStream {
        let Some(Reader { name, widened }) = self.readers.borrow().get(&read.table).cloned() else {
            return self.load(read.table, &read.subscripts);
        };
        let table = &self.function[read.table];
        let subscripts =
            table.dimensions.iter().zip(&read.subscripts).zip(widened).map(|((index, subscript), wide)| {
                wide.map_or_else(|| self.index_value(index, subscript), |int| self.exact(subscript).to(int))
            });
        let array = (!self.is_cached(read.table)).then_some(&table.name).into_iter();
        quote!(#name(#(&#array,)* #(#subscripts),*))
    }

    /// Whether these subscripts name a cell in range, or `None` if they must.
    pub(super) fn names_a_cell(&self, id: TableId, subscripts: &[Node]) -> Option<TokenStream> {
        let table = &self.function[id];
        let test = |(position, (index, subscript)): (usize, (&Dimension, &Node))| match index.range() {
            Some(range) => self.at(id, &subscripts[..position], || self.run(range)).contains(&self.exact(subscript)),
            None => self.fits_key(index, subscript),
        };
        conjunction(table.dimensions.iter().zip(subscripts).enumerate().filter_map(test))
            .filter(|_| !table.sentinels.is_empty())
    }

    /// Whether a subscript fits a hashed integer key, or `None` if it must.
    fn fits_key(&self, index: &Dimension, subscript: &Node) -> Option<TokenStream> {
        let Ty::Int(int) = self.types.index(index) else { return None };
        let subscript = self.exact(subscript);
        let (wide, value) = (subscript.own_type(), subscript.to(subscript.own_type()));
        let fits = subscript.is_plainly(int) || wide == int;
        (!fits).then(|| quote!(<#int as std::convert::TryFrom<#wide>>::try_from(#value).is_ok()))
    }

    pub(super) fn declare_reader(&self, id: TableId) -> Option<TokenStream> {
        let table = &self.function[id];
        let reads = self.function.nodes().flat_map(Node::descendants).filter_map(Node::read);
        let reads: Vec<&Read> = reads.filter(|read| read.table == id).collect();
        if table.sentinels.is_empty() || reads.is_empty() {
            return None;
        }
        let widened: Vec<_> =
            (0..table.dimensions.len()).map(|position| self.widened(table, position, &reads)).collect();
        let indices = || table.dimensions.iter().zip(&widened);
        let array = (!self.is_cached(id)).then(|| {
            let (name, row) = (&table.name, self.row_type(id));
            parameter(&quote!(#name), &quote!(&[#row]), &quote!(&[_]))
        });
        let parameters = indices().map(|(Dimension { name, index_type, .. }, wide)| match wide {
            Some(int) => (quote!(#name: #int), None),
            None => parameter(&quote!(#name), &quote!(#index_type), &quote!(_)),
        });
        let (parameters, typings): (Vec<_>, Vec<_>) = array.into_iter().chain(parameters).unzip();
        let retyped = |only_ranged: bool| -> Vec<_> {
            let chosen = indices().filter(|(index, _)| !only_ranged || index.range().is_some());
            chosen.filter_map(|(index, wide)| Some((&index.name, Ty::Int((*wide)?)))).collect()
        };
        let keys = indices().filter(|(index, wide)| index.range().is_none() && wide.is_some()).map(|(index, _)| index);
        let narrowing: TokenStream =
            self.types.retyped(&retyped(false), || keys.map(|key| self.narrow(id, key)).collect());
        let cases = self.types.retyped(&retyped(true), || self.cases(id));
        let (name, cell) = (self.reserve(&format!("{}_at", table.name)), &table.cell);
        self.readers.borrow_mut().insert(id, Reader { name: name.clone(), widened: widened.clone() });
        let (blank, heading) =
            (self.remarks.blank(), self.remarks.comment("Sentinels: what a read outside the table gives."));
        Some(quote!(#blank #heading let #name = |#(#parameters),*| -> #cell { #(#typings)* #narrowing #cases };))
    }

    /// The cell if it is in range, and otherwise the first matching sentinel.
    fn cases(&self, id: TableId) -> TokenStream {
        let table = &self.function[id];
        let cell = self.load(id, &self.own_subscripts(id));
        let Some(inside) = conjunction(table.dimensions.iter().filter_map(|index| self.in_range(index))) else {
            return cell;
        };
        let outside = self.first_match(
            id,
            table.sentinels.iter(),
            &|clause| self.commented(clause, self.result(&clause.value)),
            Some("out of range"),
        );
        quote!(if #inside { #cell } else { #outside })
    }

    /// Gives a hashed key its own type, or answers for a subscript that does not fit it.
    fn narrow(&self, id: TableId, key: &Dimension) -> TokenStream {
        let (table, name, int) = (&self.function[id], &key.name, self.index_int(key));
        let answer = |clause: &Clause| self.using(&clause.value, |value| quote!(return #value;));
        let unfit = self.first_match(id, table.blind_sentinels(), &answer, Some("the key does not fit"));
        quote!(let Ok(#name) = <#int as std::convert::TryFrom<_>>::try_from(#name) else { #unfit };)
    }

    fn widened(&self, table: &Table, position: usize, reads: &[&Read]) -> Option<Int> {
        let index = &table.dimensions[position];
        let int = self.types.index(index).int()?;
        let subscripts: Vec<_> = reads.iter().map(|read| self.exact(&read.subscripts[position])).collect();
        let fits = |subscript: &Exact| subscript.is_plainly(int) || subscript.own_type() == int;
        let is_wide = int.bits() == 128 || subscripts.iter().any(|subscript| subscript.signed_type() == Int::I128);
        let signed = if is_wide { Int::I128 } else { Int::I64 };
        if index.range().is_none() {
            let answers = table.blind_sentinels().next().is_some();
            return (answers && !subscripts.iter().all(fits)).then_some(signed);
        }
        let uses =
            |clause: &Clause| clause.guard.iter().chain([&clause.value]).any(|node| node.mentions(index.binding));
        if table.sentinels.iter().any(uses) { Some(Int::I64) } else { (!subscripts.iter().all(fits)).then_some(signed) }
    }
}
