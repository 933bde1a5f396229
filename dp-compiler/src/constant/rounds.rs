//! A `for`, as the `while` that a `const fn` allows.

use super::*;
use syn::{Label, Pat};

impl Site<'_> {
    pub fn repeat(self, label: Option<&Label>, pattern: &Pat, items: &Node, body: &TokenStream) -> TokenStream {
        let span = items.location.start;
        let Some(Rounds { range, first, end, inclusive, is_reversed, .. }) = items.rounds() else {
            let items = self.items(items);
            return code!(span => {
                let mut __dp_items = #items;
                #label while let __dp::Some(__dp_item) = __dp_items.next() { let #pattern = __dp_item; #body }
            });
        };
        let written = [first, end].map(|end| self.value(end));
        let (start, item) = self.whole_range(range, &written).unwrap_or_else(|| {
            (code!(span => let [mut __dp_first, mut __dp_end] = [#(#written),*];), code!(__dp_item))
        });
        let (from, step) = if is_reversed { (code!(__dp_end), code!(-= 1)) } else { (code!(__dp_first), code!(+= 1)) };
        let (before, more, next) = match (inclusive, is_reversed) {
            (true, _) => (
                Some(code!(let mut __dp_more = __dp_first <= __dp_end;)),
                code!(__dp_more),
                code!(let __dp_item = #from; if __dp_first < __dp_end { #from #step; } else { __dp_more = false; }),
            ),
            (false, false) => (None, code!(__dp_first < __dp_end), code!(let __dp_item = #from; #from #step;)),
            (false, true) => (None, code!(__dp_first < __dp_end), code!(#from #step; let __dp_item = #from;)),
        };
        code!(span => { #start #before #label while #more { #next let #pattern = #item; #body } })
    }

    /// In a careful attempt, a range that might overflow is worked out in whole numbers. Gives the statements that start
    /// it, and `__dp_item` in the type of its `written` ends.
    fn whole_range(self, range: &Node, written: &[TokenStream; 2]) -> Option<(TokenStream, TokenStream)> {
        let may_overflow = widen::has_own_operator(range, |it| !matches!(it, Operator::Divide | Operator::Remainder));
        (matches!(self.exit, Exit::Break(_)) && may_overflow).then_some(())?;
        let ends_as_whole = range.children().into_iter().map(|end| {
            let mut end = end.clone();
            widen::whole(&mut end, Arithmetic::Index, widen::stored);
            self.value(&end)
        });
        let overflow = self.fail(&code!(__dp::Stop::OperatorOverflow), range.location.start);
        let start = code! {
            let mut __dp_typed = __dp_const::zero();
            if false { #(__dp_typed = #written;)* }
            let [mut __dp_first, mut __dp_end] = [#(#ends_as_whole),*];
        };
        let fits = code!(__dp_const::holds(__dp_typed, __dp_item));
        Some((start, code!({ if !#fits { #overflow } __dp_typed = __dp_item as _; __dp_typed })))
    }

    /// The runtime's stand-in for the iterator over a slice, an array or `bits`.
    fn items(self, items: &Node) -> TokenStream {
        let (span, children) = (items.location.start, items.children());
        let (kind, items) = match (items.form(), &children[..]) {
            (Some(Form::Method(name)), [slice]) if name == "iter" => {
                let slice = self.value(slice);
                (code!(&[_]), code!(span => &(#slice)))
            }
            (Some(Form::Call), [name, mask]) if name.keyword().is_some_and(|name| name == "bits") => {
                (code!(_), prelude::call(&syn::parse_quote!(#name), &self.value(mask)))
            }
            _ => (code!(_), self.value(items)),
        };
        code!(span => __dp_const::Items::<#kind> { items: #items, taken: 0 })
    }
}
