//! Listed dimensions. A `const fn` cannot call `PartialEq`, so it compares with a constant by matching it.

use super::*;

impl Site<'_> {
    pub fn list(self, dimension: &Dimension) -> Option<TokenStream> {
        let list = dimension.list.as_ref().filter(|list| list.id == dimension.binding)?;
        let (all, item_type, count) = (numbered("list", list.id.0), &list.item_type, list.items.len());
        let (values, position) = (list.items.iter().map(|item| self.value(item)), position(list, false));
        let repeated = self.fail(&code!(__dp::Stop::Repeated), dimension.name.span());
        Some(code! {
            let #all: [#item_type; #count] = [#(#values),*];
            let mut __dp_listed = #count;
            while __dp_listed != 0 {
                __dp_listed -= 1;
                let __dp_value = #all[__dp_listed];
                if #position != __dp_listed as __dp::i128 { #repeated }
            }
        })
    }

    /// A [`Form::Listed`] or a [`Form::Position`].
    pub fn lookup(self, host: &Host) -> Option<TokenStream> {
        let (Form::Listed(id) | Form::Position(id)) = host.form else { return None };
        let (list, span, operand) = (self.function.list(id), host.holes[0].location.start, self.value(&host.holes[0]));
        if host.form == Form::Position(id) {
            let (position, all) = (position(list, list.holds_integers), numbered("list", id.0));
            let value = match list.holds_integers {
                true => operand,
                false => code!(span => __dp_const::like(&#all, &(#operand))),
            };
            return Some(code!(span => ({ let __dp_value = #value; #position })));
        }
        let unlisted = self.away.is_some().then(|| {
            let stop = self.fail(&code!(__dp::Stop::Unlisted), span);
            code!(if (#operand as __dp::i128) < 0 { #stop })
        });
        let item = item(list, &operand);
        Some(code!(span => ({ #unlisted #item })))
    }
}

pub fn item(list: &List, position: &TokenStream) -> TokenStream {
    let all = numbered("list", list.id.0);
    code!(#all[(#position) as __dp::usize])
}

/// The position of `__dp_value`, which may be a whole number, or else -1.
fn position(list: &List, is_whole: bool) -> TokenStream {
    let (all, cast) = (numbered("list", list.id.0), is_whole.then(|| code!(as __dp::i128)));
    let is_primitive = list.holds_integers || type_word(&list.item_type).is_some_and(|word| word == "char");
    let tests = list.items.iter().enumerate().map(|(at, item)| match is_primitive {
        true => code!(__dp_value == (#all[#at] #cast)),
        false => equals(item, &code!(__dp_value), &code!(#all[#at])),
    });
    let places = 0..list.items.len() as i128;
    code!((#(if #tests { #places } else)* { -1_i128 }))
}

/// Whether `value` equals `stored`, which is the value of `item`.
fn equals(item: &Node, value: &TokenStream, stored: &TokenStream) -> TokenStream {
    let Some(parts) = item.tuple().filter(|_| !item.is_pattern()) else {
        return if item.is_pattern() { code!(::core::matches!(#value, #item)) } else { code!(#value == #stored) };
    };
    let each = parts.iter().enumerate().map(|(field, part)| {
        let field = syn::Index::from(field);
        equals(part, &code!(#value.#field), &code!(#stored.#field))
    });
    code!(#(#each)&&*)
}
