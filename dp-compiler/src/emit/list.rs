//! The way from a listed dimension's positions to its values, and back.

use super::inlined;
use super::lower::Lower;
use super::names::numbered;
use crate::ir::*;
use proc_macro2::{Literal, Span, TokenStream};
use syn::spanned::Spanned;

impl<'a> Lower<'a> {
    /// Declares the closures for both ways. They repeat each constant, so that the optimiser sees it wherever they run.
    pub fn list(self, dimension: &'a Dimension) -> Option<TokenStream> {
        let list = dimension.list.as_ref().filter(|list| list.id == dimension.binding)?;
        let [all, item, position, unlisted] =
            ["list", "item", "position", "unlisted"].map(|it| numbered(it, list.id.0));
        let (item_type, count, span) = (&list.item_type, list.items.len(), list.item_type.span());
        let values = list.items.iter().map(|item| self.value(item));
        let distinct = self.attempt(code!(span => __dp::distinct(&#all)), span);
        let spelt = |(at, item): (usize, &'a Node)| if item.is_pattern() { self.value(item) } else { code!(#all[#at]) };
        let spelt: Vec<_> = list.items.iter().enumerate().map(spelt).collect();
        let (places, inlined): (Vec<_>, _) = ((0..count).map(Literal::usize_suffixed).collect(), inlined());
        let (typed, cast) = match list.holds_integers {
            true => (code!(0_i128), Some(code!(as __dp::i128))),
            false => (code!(#item(0)), None),
        };
        let (others, other, absent) = match self.function().tells_unlisted_apart(list.id) {
            true => {
                let back = list.holds_integers.then(|| code!(as #item_type));
                let others = code!(let #unlisted = &__dp::Unlisted::new(#count););
                (Some(others), code!(#unlisted.value(__dp_at) #back), code!(#unlisted.position(*__dp_value)))
            }
            false => (None, spelt.last().cloned().unwrap_or(code!(#all[__dp_at])), code!(#count)),
        };
        Some(code! {
            let #all: [#item_type; #count] = [#(#values),*];
            #distinct;
            #others
            let #item = __dp::item_of(&#all, #inlined |__dp_at| match __dp_at { #(#places => #spelt,)* _ => #other });
            let #position = __dp::position_of(|| #typed, #inlined |__dp_value| {
                #(if *__dp_value == (#item(#places) #cast) { return #places; })*
                #absent
            });
        })
    }

    /// A [`Form::Listed`] or a [`Form::Position`].
    pub fn lookup(self, host: &'a Host) -> Option<TokenStream> {
        let operand = host.holes.first()?;
        match host.form {
            Form::Listed(list) => Some(item(list, &self.aside().value(operand), operand.location.start)),
            Form::Position(list) => {
                let (position, value) = (numbered("position", list.0), self.aside().place(operand));
                Some(code!(operand.location.start => #position(&(#value))))
            }
            _ => None,
        }
    }

    /// In a sentinel that names a listed integer, checks that the one at `coordinate` fits its type.
    pub fn check_unlisted(self, index: &Dimension, coordinate: &TokenStream, clause: &Clause) -> Option<TokenStream> {
        let List { id, item_type, items, .. } = index.list.as_ref().filter(|list| list.holds_integers)?;
        let is_value = |node: &Node| node.form() == Some(&Form::Listed(*id)) && node.mentions(index.binding);
        let is_needed = clause.nodes().flat_map(Node::descendants).any(is_value);
        (is_needed && self.function().tells_unlisted_apart(*id)).then_some(())?;
        let (unlisted, count) = (numbered("unlisted", id.0), items.len() as i128);
        let fits = code!(__dp::Bounds::new::<#item_type>(__dp_whole, __dp_whole, true));
        let fits = self.attempt(fits, index.name.span());
        Some(code!(if #coordinate >= #count { let __dp_whole = #unlisted.value(#coordinate as __dp::usize); #fits; }))
    }
}

fn item(list: BindingId, position: &TokenStream, span: Span) -> TokenStream {
    let item = numbered("item", list.0);
    code!(span => #item((#position) as __dp::usize))
}

/// The index of the cell whose key is `__dp_key`: bare for one dimension, and a tuple otherwise. The key has the
/// dimensions as they are stored, or else as they are declared.
pub fn index_of_key(table: &Table, is_as_stored: bool) -> TokenStream {
    let parts = table.declared().into_iter().enumerate().map(|(declared, position)| {
        let (part, dimension) =
            (Literal::usize_unsuffixed(if is_as_stored { position } else { declared }), &table.dimensions[position]);
        let part = code!(__dp_key.#part);
        dimension.list.as_ref().map_or(part.clone(), |list| item(list.id, &part, Span::mixed_site()))
    });
    code!((#(#parts),*))
}
