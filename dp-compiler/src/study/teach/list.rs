//! A listed dimension: an array of its values, and an index that counts their positions.

use super::*;

impl Teacher<'_> {
    pub(super) fn values_name(&self, list: BindingId) -> Ident {
        self.shared(&format!("{}_values", self.function[list].name))
    }

    /// The type that stands in for the array, if a sentinel must know a value that is not listed.
    fn positions(&self, list: BindingId) -> Option<Ident> {
        (self.function.tells_unlisted_apart(list) && !self.is_const)
            .then(|| self.helpers.name(Helper::Plain("Positions")))
    }

    pub(super) fn declare_lists(&self, id: TableId) -> TokenStream {
        let declare = |index: &Dimension| {
            let List { id, item_type, items, holds_integers } = index.list.as_ref()?;
            let (name, count) = (self.values_name(*id), number(items.len() as i128));
            self.variables.borrow().iter().all(|(declared, _)| *declared != name).then_some(())?;
            let items = items.iter().map(|item| self.value(item));
            let (ty, values) = match (self.positions(*id), holds_integers) {
                (Some(list), true) => {
                    (quote!(&#list<i128>), quote!(&#list::new(&[#(#items),*].map(|item: #item_type| item as i128))))
                }
                (Some(list), false) => (quote!(&#list<#item_type>), quote!(&#list::new(&[#(#items),*]))),
                (None, _) => (quote!([#item_type; #count]), quote!([#(#items),*])),
            };
            self.variables.borrow_mut().push((name.clone(), ty.clone()));
            Some(self.optional(&name, quote!(let #name: #ty = #values;)))
        };
        self.function[id].dimensions.iter().filter_map(declare).collect()
    }

    /// The value at a position, or the position of a value.
    pub(super) fn lookup(&self, Host { form, holes, .. }: &Host) -> Option<TokenStream> {
        let (&(Form::Listed(id) | Form::Position(id)), operand) = (form, holes.first()?) else { return None };
        let (List { items, item_type, holds_integers, .. }, values) = (self.function.list(id), self.values_name(id));
        if matches!(form, Form::Listed(_)) {
            let position = self.exact(operand).to(Int::USIZE);
            let cast = holds_integers.then(|| quote!(as #item_type));
            return Some(
                self.positions(id).map_or(quote!(#values[#position]), |_| quote!(#values.value(#position) #cast)),
            );
        }
        let (count, positions) =
            (number(items.len() as i128), (0..items.len() as i128).map(number).collect::<Vec<_>>());
        let value = if *holds_integers { self.exact(operand).computed_in(Int::I128) } else { self.number(operand) };
        let (item, cast) = (self.shared("item"), holds_integers.then(|| quote!(as i128)));
        Some(if self.positions(id).is_some() {
            quote!(#values.position(#value))
        } else if !self.is_const {
            quote!(#values.iter().position(|&#item| #item #cast == #value).unwrap_or(#count))
        } else if !holds_integers && items.iter().all(Node::is_pattern) {
            quote!(match #value { #(#items => #positions,)* #[allow(unreachable_patterns)] _ => #count })
        } else {
            quote!(#(if #values[#positions] #cast == #value { #positions } else)* { #count })
        })
    }

    /// The table's own indices as the user sees them.
    pub(super) fn own_key(&self, id: TableId) -> TokenStream {
        let part = |index: &Dimension| match &index.list {
            Some(list) => self.value(&list.item(self.own_index(index))),
            None => self.index_value(index, &self.own_index(index)),
        };
        tuple(self.function[id].dimensions.iter().map(part))
    }
}
