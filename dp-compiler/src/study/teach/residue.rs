//! The arithmetic of a `mod` table, widened only where the modulus makes that necessary.

use super::exact::cast;
use super::*;

#[derive(Clone)]
pub struct Modulus {
    /// The constant or the variable that holds it.
    name: TokenStream,
    /// The type of `name`.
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

    /// Whether an operand is a cell that needs no reducing.
    pub(super) fn is_residue(&self, operand: &Node, modulus: &Modulus) -> bool {
        let own = operand.read().and_then(|read| self.modulus(Arithmetic::Table(read.table)));
        own.is_some_and(|own| own.name.to_string() == modulus.name.to_string())
    }

    /// Names the modulus of a table, unless it has a name.
    pub(super) fn declare_modulus(&self, id: TableId) -> Option<TokenStream> {
        let (node, cell) = (self.function[id].modulus.as_ref()?, self.types.cell(id).int()?);
        let (bare, exact) = (node.unconverted(), self.exact(node));
        let value = self.constant(node).or(exact.as_constant()).filter(|&value| value > 0).map(i128::unsigned_abs);
        let is_name = bare.variable().map_or(bare.keyword().is_some(), |variable| !self.may_change(variable));
        let earlier = self.moduli.borrow().values().find(|other| value.is_some() && other.value == value).cloned();
        let (name, int, declaration) = match (self.types.of(bare), earlier) {
            (_, Some(earlier)) => (earlier.name, earlier.int, None),
            (Ty::Int(int), _) if is_name => (bare.to_token_stream(), int, None),
            (ty, _) => {
                let fits = value.is_some_and(|value| value <= cell.greatest());
                let own = ty.int().filter(|_| bare.arithmetic().is_none());
                let int = if fits { cell } else { own.unwrap_or(cell.widened()) };
                let (name, written) = (self.reserve(if value.is_some() { "P" } else { "modulus" }), exact.to(int));
                self.variables.borrow_mut().extend(value.is_none().then(|| (name.clone(), quote!(#int))));
                let constant =
                    value.map(|value| number(value as i128)).map(|value| quote!(const #name: #int = #value;));
                (quote!(#name), int, Some(constant.unwrap_or_else(|| quote!(let #name: #int = #written;))))
            }
        };
        let modulus = Modulus { name, int, cell, value };
        let is_vast = modulus.greatest() > Int::I128.greatest();
        let limit = is_vast
            .then(|| modulus.as_type(Int::U128))
            .map(|it| quote!(assert!(#it >> 127 == 0, "sums of residues overflow");));
        self.moduli.borrow_mut().insert(id, modulus);
        Some(quote!(#declaration #limit))
    }
}

impl Modulus {
    pub fn as_type(&self, int: Int) -> TokenStream {
        cast(self.name.clone(), Some(self.int), int)
    }

    /// The most that it can be.
    fn greatest(&self) -> u128 {
        self.value.unwrap_or(self.int.greatest().min(self.cell.greatest().saturating_add(1)))
    }

    /// The narrowest type, from the cell's on, that holds any result up to `reach(M)`.
    fn room(&self, reach: impl Fn(u128) -> Option<u128>) -> Int {
        let holds = |int: &Int| reach(self.greatest()).is_some_and(|reach| reach <= int.greatest());
        [self.cell, Int::U64].into_iter().find(holds).unwrap_or(Int::U128)
    }

    /// A residue in a `working` type. One that has just been narrowed from that is taken as it was.
    fn widened(&self, residue: TokenStream, working: Int) -> TokenStream {
        let modulus = unsealed(self.as_type(working)).to_string();
        match syn::parse2(unsealed(residue.clone())) {
            Ok(syn::Expr::Lit(_)) => residue,
            Ok(syn::Expr::Cast(narrowed))
                if narrowed.expr.to_token_stream().to_string().ends_with(&format!("% {modulus})")) =>
            {
                let syn::Expr::Paren(inner) = *narrowed.expr else { return cast(residue, Some(self.cell), working) };
                sealed(inner.expr.into_token_stream())
            }
            _ => cast(residue, Some(self.cell), working),
        }
    }

    fn narrowed(&self, value: &TokenStream, working: Int) -> TokenStream {
        let (modulus, cell) = (self.as_type(working), self.cell);
        sealed(if working == cell { quote!(#value % #modulus) } else { quote!((#value % #modulus) as #cell) })
    }

    pub fn literal(&self, value: i128) -> TokenStream {
        match self.value.and_then(|modulus| i128::try_from(modulus).ok()) {
            Some(modulus) => number(value.rem_euclid(modulus)),
            None if value == 0 => number(0),
            None if value > 0 && self.int.holds(value) => self.narrowed(&number(value), self.int),
            None => self.reduced(number(value), &Ty::Int(Int::I128)),
        }
    }

    /// The residue of any integer.
    pub fn reduced(&self, value: TokenStream, ty: &Ty) -> TokenStream {
        let holds = |working: &Int| {
            let fits = |int: Int| int.is_signed() == working.is_signed() && int.bits() <= working.bits();
            ty.int().is_some_and(fits) && self.greatest() <= working.greatest()
        };
        let working = [self.cell, Int::U64, Int::I64, Int::U128].into_iter().find(holds).unwrap_or(Int::I128);
        let (value, modulus) = (cast(value, ty.int(), working), self.as_type(working));
        match working.is_signed() {
            true => cast(quote!(#working::rem_euclid(#value, #modulus)), Some(working), self.cell),
            false => self.narrowed(&value, working),
        }
    }

    /// The sum of `terms`, reduced once.
    pub fn sum(&self, terms: impl ExactSizeIterator<Item = TokenStream>) -> TokenStream {
        let count = terms.len() as u128;
        let working = self.room(|modulus| modulus.checked_mul(count));
        let terms = terms.map(|term| self.widened(term, working));
        if self.greatest().checked_mul(count).is_none() {
            let modulus = self.as_type(working);
            return cast(
                terms.reduce(|a, b| sealed(quote!((#a + #b) % #modulus))).unwrap_or_default(),
                Some(working),
                self.cell,
            );
        }
        self.narrowed(&quote!((#(#terms)+*)), working)
    }

    pub fn apply(&self, helpers: &Helpers, operator: Operator, left: TokenStream, right: TokenStream) -> TokenStream {
        if operator == Operator::Divide {
            let (inverse, modulus) =
                (helpers.name(Helper::Typed("inverse", self.cell.name())), self.as_type(Int::U128));
            return self.apply(helpers, Operator::Multiply, left, quote!(#inverse(#right, #modulus)));
        }
        let working =
            self.room(|modulus| modulus.checked_mul(if operator == Operator::Multiply { modulus } else { 2 }));
        let (left, right, modulus) = (self.widened(left, working), self.widened(right, working), self.as_type(working));
        let exact = match operator {
            Operator::Add => quote!((#left + #right)),
            Operator::Subtract => quote!((#left + #modulus - #right)),
            _ if self.greatest() > 1 << 64 => {
                let product = helpers.name(Helper::Plain("mul_mod"));
                return cast(quote!(#product(#left, #right, #modulus)), Some(working), self.cell);
            }
            _ => quote!(#left * #right),
        };
        self.narrowed(&exact, working)
    }

    /// `value << by`, by doubling.
    pub fn shifted(&self, value: i128, by: &TokenStream, power: &Ident) -> TokenStream {
        let (cell, first, doubled) =
            (self.cell, self.literal(value), self.sum([quote!(#power), quote!(#power)].into_iter()));
        quote!({ let mut #power: #cell = #first; for _ in 0..#by { #power = #doubled; } #power })
    }
}
