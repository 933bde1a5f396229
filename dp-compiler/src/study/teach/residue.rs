//! The arithmetic of a `mod` table, widened only where the modulus makes that necessary.

use super::Teacher;
use super::exact::cast;
use crate::ir::{Arithmetic, Operator, TableId};
use crate::study::helpers::{Helper, Helpers};
use crate::study::syntax::{number, sealed};
use crate::study::types::{Int, Ty};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

#[derive(Clone)]
pub struct Modulus {
    name: Ident,
    /// The type of the variable `name`.
    int: Int,
    cell: Int,
    /// Its value, if the source shows it.
    value: Option<u128>,
}

impl Teacher<'_> {
    pub(super) fn modulus(&self, arithmetic: Arithmetic) -> Option<Modulus> {
        let Arithmetic::Table(table) = arithmetic else { return None };
        self.moduli.borrow().get(&table).cloned()
    }

    /// Names the modulus of a table, if it has one.
    pub(super) fn declare_modulus(&self, id: TableId) -> Option<TokenStream> {
        let node = self.function[id].modulus.as_ref()?;
        let known = self.constant(node).or_else(|| self.exact(node).as_constant());
        let value = known.filter(|&value| value > 0).map(i128::unsigned_abs);
        let cell = self.types.cell(id).int()?;
        if cell.bits() == 128 && value.is_none_or(|value| value > u128::from(u64::MAX)) {
            self.decline("the product of two residues may pass 128 bits");
        }
        let fits = value.is_some_and(|value| value <= cell.greatest()) || self.types.of(node).int() == Some(cell);
        let int = if fits { cell } else { cell.widened() };
        let same = |other: &&Modulus| value.is_some() && (other.value, other.int) == (value, int);
        let earlier = self.moduli.borrow().values().find(same).map(|other| other.name.clone());
        let name = earlier.clone().unwrap_or_else(|| self.reserve("modulus"));
        self.moduli.borrow_mut().insert(id, Modulus { name: name.clone(), int, cell, value });
        let written = self.exact(node).to(int);
        earlier.is_none().then(|| quote!(let #name: #int = #written;))
    }
}

impl Modulus {
    fn as_type(&self, int: Int) -> TokenStream {
        let name = &self.name;
        cast(quote!(#name), Some(self.int), int)
    }

    pub fn literal(&self, value: i128) -> TokenStream {
        match self.value.and_then(|modulus| i128::try_from(modulus).ok()) {
            Some(modulus) => number(value.rem_euclid(modulus)),
            None if value == 0 => number(0),
            None if value > 0 && self.int.holds(value) => self.reduced(number(value), &Ty::Int(self.int)),
            None => self.reduced(number(value), &Ty::Int(Int::I128)),
        }
    }

    /// The residue of any integer.
    pub fn reduced(&self, value: TokenStream, ty: &Ty) -> TokenStream {
        let Some(int) = ty.int().filter(|int| !int.is_signed()) else {
            let (value, modulus) = (cast(value, ty.int(), Int::I128), self.as_type(Int::I128));
            return cast(quote!(i128::rem_euclid(#value, #modulus)), Some(Int::I128), self.cell);
        };
        let working = if int.greatest() > self.int.greatest() { int } else { self.int };
        let (value, modulus) = (cast(value, Some(int), working), self.as_type(working));
        cast(sealed(quote!(#value % #modulus)), Some(working), self.cell)
    }

    /// Whether the cell type holds any result up to `reach(M)`.
    fn has_room(&self, reach: impl Fn(u128) -> Option<u128>) -> bool {
        self.int == self.cell && self.value.and_then(reach).is_some_and(|reach| reach <= self.cell.greatest())
    }

    /// The sum of `terms`, reduced once, if the cell type has room for it.
    pub fn sum(&self, terms: impl ExactSizeIterator<Item = TokenStream>) -> Option<TokenStream> {
        let (name, count) = (&self.name, terms.len() as u128);
        self.has_room(|modulus| modulus.checked_mul(count)).then(|| sealed(quote!((#(#terms)+*) % #name)))
    }

    pub fn apply(&self, helpers: &Helpers, operator: Operator, left: TokenStream, right: TokenStream) -> TokenStream {
        let factor = |modulus: u128| if operator == Operator::Multiply { modulus } else { 2 };
        let name = &self.name;
        sealed(match operator {
            _ if !self.has_room(|modulus| modulus.checked_mul(factor(modulus))) => {
                let helper = helpers.name(Helper::Modular(operator, self.cell));
                let modulus = self.as_type(self.cell.widened());
                quote!(#helper(#left, #right, #modulus))
            }
            Operator::Add => quote!((#left + #right) % #name),
            Operator::Subtract => quote!((#left + #name - #right) % #name),
            _ => quote!(#left * #right % #name),
        })
    }

    /// `value << by`, by doubling.
    pub fn shifted(&self, helpers: &Helpers, value: i128, by: &TokenStream, power: &Ident) -> TokenStream {
        let (cell, first) = (self.cell, self.literal(value));
        let doubled = self.apply(helpers, Operator::Add, quote!(#power), quote!(#power));
        quote!((0..#by).fold(#first, |#power: #cell, _| #doubled))
    }
}
