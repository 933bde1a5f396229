//! Operands and operators in a table's cell type, with its infinities.

use super::Teacher;
use super::exact::{cast, typed_number};
use super::whole::takes_any_type;
use crate::ir::*;
use crate::study::helpers::Helper;
use crate::study::syntax::{sealed, word};
use crate::study::types::{Int, Ty};
use proc_macro2::TokenStream;
use quote::quote;

/// An operator, its arithmetic, and whether an operand may be `INF` or `-INF`.
pub type Operation = (Operator, Arithmetic, bool);

impl Teacher<'_> {
    /// Whether Rust's own operators will not do.
    fn departs_from_rust(&self, (_, arithmetic, infinite): Operation) -> bool {
        self.modulus(arithmetic).is_some() || (infinite && self.absorbs(arithmetic))
    }

    /// Whether an arithmetic has infinities that its type knows nothing of.
    fn absorbs(&self, arithmetic: Arithmetic) -> bool {
        matches!(arithmetic, Arithmetic::Table(table) if self.function[table].has_infinities)
            && matches!(self.types.result(arithmetic), Some(Ty::Int(_) | Ty::Number(_)))
    }

    pub(super) fn may_be_infinite(&self, node: &Node) -> bool {
        let is_source = |part: &Node| match &part.kind {
            Kind::Infinity { .. } => true,
            Kind::Reduce(reduce @ Reduce { reducer: Reducer::Extreme(_), .. }) => {
                self.absorbs(reduce.arithmetic) && super::reducer::fixed_candidates(reduce).is_none()
            }
            _ => part.origin.is_some_and(|table| self.function[table].has_infinities),
        };
        node.value_positions().into_iter().any(is_source)
    }

    /// Whether a clause's `value` has a step that may well leave the type of its cells although the result does not:
    /// a negative or a wide operand, a difference that is compared, or a product that is divided.
    pub(super) fn may_stray(&self, id: TableId, value: &Node) -> bool {
        let Some(cell) = self.types.cell(id).int().filter(|int| int.bits() <= 64) else { return false };
        let is_own = |node: &&Node| node.arithmetic() == Some(Arithmetic::Table(id)) || node.table() == Some(id);
        let has = |node: &Node, test: &dyn Fn(&Node) -> bool| node.value_positions().into_iter().any(test);
        let may_not_fit = |node: &Node| match &node.kind {
            Kind::Negate { .. } | Kind::Binary { operator: Operator::Subtract, .. } => !cell.is_signed(),
            Kind::Admit { operand, .. } => {
                let is_small = cell.bits() >= 32 && self.counts(operand);
                !is_small && self.types.of(operand).int().is_some_and(|int| int.greatest() > cell.greatest())
            }
            _ => false,
        };
        let strays = |node: &Node| match &node.kind {
            Kind::Admit { operand, .. } => {
                !cell.is_signed() && self.types.of(operand).int().is_some_and(Int::is_signed)
            }
            Kind::Integer { value, .. } => !cell.holds(*value),
            Kind::Reduce(Reduce { reducer: Reducer::Extreme(_), .. }) | Kind::Clamp { .. } => has(node, &may_not_fit),
            Kind::Binary { operator: Operator::Divide | Operator::Remainder, .. } => has(node, &|part| {
                may_not_fit(part) || matches!(part.kind, Kind::Binary { operator: Operator::Multiply, .. })
            }),
            _ => false,
        };
        self.function[id].modulus.is_none()
            && (has(value, &strays) || (self.function[id].bound.is_some() && has(value, &may_not_fit)))
            && value.descendants().filter(is_own).count() == value.value_positions().into_iter().filter(is_own).count()
    }

    /// Runs `work` for a clause's `value`, in 128 bits if it may stray.
    pub(super) fn exactly<R>(&self, id: TableId, value: &Node, work: impl FnOnce() -> R) -> R {
        if self.may_stray(id, value) { self.types.widened(&[id], false, work) } else { work() }
    }

    /// A cell's `value`, or the infinity that stands for it beyond the table's bound.
    pub(super) fn bounded(&self, id: TableId, value: TokenStream) -> TokenStream {
        let Table { bound: Some(bound), cell, .. } = &self.function[id] else { return value };
        let (name, ty, is_low) = (self.shared("unbounded"), self.types.cell(id), bound.side == Extreme::Greatest);
        let (beyond, dead) = (if is_low { quote!(<) } else { quote!(>) }, self.infinity(is_low, Some(&ty)));
        let limit = self.limit(id, bound);
        let own = ty.int().map_or(quote!(#name), |int| cast(quote!(#name), Some(int), Int::I128));
        quote!({ let #name: #cell = #value; if #own #beyond #limit { #dead } else { #name } })
    }

    /// The value of a bound: an `i128`, or a float.
    pub(super) fn limit(&self, id: TableId, bound: &Bound) -> TokenStream {
        if self.types.cell(id).int().is_some() { self.widely(&bound.value) } else { self.value(&bound.value) }
    }

    pub(super) fn literal(&self, value: i128, tokens: &TokenStream, arithmetic: Arithmetic) -> TokenStream {
        match (self.modulus(arithmetic), self.types.result(arithmetic)) {
            (Some(modulus), _) => modulus.literal(value),
            (_, Some(Ty::Float(_))) => sealed(format!("{value}.0").parse().unwrap_or_default()),
            (_, Some(Ty::Number(owner))) => {
                let owner = word(&owner);
                quote!(#owner::of(#tokens))
            }
            _ => tokens.clone(),
        }
    }

    pub(super) fn infinity(&self, negative: bool, ty: Option<&Ty>) -> TokenStream {
        let (owner, names) = match ty {
            Some(Ty::Int(int)) => (word(int.name()), ["MAX", "MIN"]),
            Some(Ty::Float(float)) => (word(float), ["INFINITY", "NEG_INFINITY"]),
            Some(Ty::Number(owner)) => (word(owner), ["INF", "LEAST"]),
            _ => (self.helpers.name(Helper::Plain("Infinite")), ["INF", "NEG_INF"]),
        };
        let name = word(names[usize::from(negative)]);
        quote!(#owner::#name)
    }

    /// An operand, converted as it enters a value position.
    pub(super) fn admit(&self, arithmetic: Arithmetic, operand: &Node) -> TokenStream {
        let int = match self.types.result(arithmetic) {
            Some(Ty::Int(int)) => int,
            Some(ty) if matches!(self.types.of(operand).peeled(), Ty::Int(_) | Ty::Open { .. }) => {
                let from = self.types.of(operand).int().filter(|_| self.may_be_infinite(operand));
                return self.converted(self.number(operand), from, &ty);
            }
            Some(_) => return self.number(operand),
            None if self.is_retraced_by_move(operand) => {
                let name = self.value(operand);
                return quote!(Clone::clone(&#name));
            }
            None => return self.value(operand),
        };
        let (value, ty) = match self.types.of(operand) {
            _ if takes_any_type(operand) => (self.ascribed(operand, int), Ty::Int(int)),
            ty => (self.number(operand), ty),
        };
        match (self.modulus(arithmetic), ty.int()) {
            (Some(modulus), from) if self.is_residue(operand, &modulus) => cast(value, from, int),
            (Some(modulus), _) => modulus.reduced(value, &ty),
            (None, from) if self.may_be_infinite(operand) => self.converted(value, from, &Ty::Int(int)),
            (None, from) => cast(value, from, int),
        }
    }

    /// An integer as another number. It may be infinite if its type is given.
    fn converted(&self, value: TokenStream, from: Option<Int>, to: &Ty) -> TokenStream {
        let finite = |value: TokenStream| match (to, to.spelling()) {
            (Ty::Number(_), owner) => quote!(#owner::of(#value as i128)),
            (_, ty) => sealed(quote!(#value as #ty)),
        };
        let Some(from) = from else { return finite(value) };
        let ([above, below], rest) =
            ([false, true].map(|negative| self.infinity(negative, Some(to))), finite(quote!(finite)));
        let negative = (from.is_signed() && !to.is_natural()).then(|| quote!(#from::MIN => #below,));
        if Some(from) == to.int() {
            value
        } else {
            quote!(match #value { #from::MAX => #above, #negative finite => #rest })
        }
    }

    /// A read, in the type that its table computes in here.
    pub(super) fn read(&self, Read { table, subscripts, .. }: &Read) -> TokenStream {
        let (cell, value) = (self.types.cell(*table).int(), self.read_at(*table, subscripts));
        match self.types.result(Arithmetic::Table(*table)).and_then(|ty| ty.int()) {
            Some(int) if self.function[*table].has_infinities => self.converted(value, cell, &Ty::Int(int)),
            Some(int) => cast(value, cell, int),
            None => value,
        }
    }

    /// A shifted literal, a negation, a binary operator or a compound assignment.
    pub(super) fn operator(&self, node: &Node) -> TokenStream {
        match &node.kind {
            Kind::Shift { literal, by, arithmetic, .. } => {
                let value = self.exact(literal).as_constant().unwrap_or_default();
                if let Some(modulus) = self.modulus(*arithmetic) {
                    return modulus.shifted(value, &self.shift(by), &self.local("power"));
                }
                let (literal, by) = match self.types.result(*arithmetic) {
                    Some(Ty::Int(int)) => (typed_number(value, int), self.shift(by)),
                    Some(Ty::Float(float)) => {
                        let (literal, by, float) =
                            (self.literal(value, &quote!(), *arithmetic), self.exact(by).to(Int::U32), word(float));
                        let power = if self.is_const {
                            quote!((1_u128 << #by) as #float)
                        } else {
                            quote!(#float::exp2(#by as #float))
                        };
                        return quote!(#literal * #power);
                    }
                    Some(ty @ Ty::Number(_)) => {
                        let (literal, by) = (typed_number(value, Int::I128), self.shift(by));
                        return self.converted(sealed(quote!(#literal << #by)), None, &ty);
                    }
                    _ => (self.value(literal), self.value(by)),
                };
                quote!(#literal << #by)
            }
            Kind::Negate { operand, arithmetic } => {
                let (value, subtraction) =
                    (self.value(operand), (Operator::Subtract, *arithmetic, self.may_be_infinite(operand)));
                let is_unsigned = self.types.result(*arithmetic).is_some_and(|ty| ty.is_natural());
                if is_unsigned || self.departs_from_rust(subtraction) {
                    return self.apply(subtraction, self.literal(0, &quote!(0), *arithmetic), value);
                }
                // The type of `big * 2` stays open until the literal has one, and `-` cannot wait for that.
                let may_be_open = |part: &&Node| matches!(part.kind, Kind::Integer { .. } | Kind::Variable(..));
                let is_foreign = operand.origin.is_some() && self.types.of(operand) == Ty::Unknown;
                if is_foreign && operand.value_positions().iter().any(may_be_open) {
                    return quote!(std::ops::Neg::neg(#value));
                }
                quote!(-#value)
            }
            Kind::Binary { operator, left, right, arithmetic, .. } => {
                let terms = Some(summands(node)).filter(|terms| terms.len() > 2);
                if let Some((modulus, terms)) = self.modulus(*arithmetic).zip(terms) {
                    return modulus.sum(terms.into_iter().map(|term| self.value(term)));
                }
                let mut types = node.value_positions().into_iter().map(|part| self.types.of(part.unconverted()));
                if matches!(self.types.result(*arithmetic), Some(Ty::Float(_)))
                    && types.any(|ty| matches!(ty.peeled(), Ty::Named(_)))
                {
                    return self.decline("an operator of its floats has an operand of another type");
                }
                let infinite = self.may_be_infinite(left) || self.may_be_infinite(right);
                self.apply((*operator, *arithmetic, infinite), self.value(left), self.value(right))
            }
            Kind::Compound { operator, place, value, arithmetic, .. } => {
                let infinite = self.may_be_infinite(place) || self.may_be_infinite(value);
                let (ty, place, value) = (self.types.result(*arithmetic), self.value(place), self.value(value));
                // A variable, unlike a cell, may start at a value that is no residue.
                let old = self.modulus(*arithmetic).zip(ty).map(|(modulus, ty)| modulus.reduced(place.clone(), &ty));
                self.update((*operator, *arithmetic, infinite), &place, [old.unwrap_or_else(|| place.clone()), value])
            }
            _ => self.value(node),
        }
    }

    /// `place += value` and its like, where the place holds `old`.
    pub(super) fn update(
        &self,
        operation: Operation,
        place: &TokenStream,
        [old, value]: [TokenStream; 2],
    ) -> TokenStream {
        if self.departs_from_rust(operation) || matches!(self.types.result(operation.1), Some(Ty::Number(_))) {
            let result = self.apply(operation, old, value);
            return quote!(#place = #result);
        }
        let assign: TokenStream = format!("{}=", operation.0.symbol()).parse().unwrap_or_default();
        quote!(#place #assign #value)
    }

    pub(super) fn apply(&self, operation: Operation, left: TokenStream, right: TokenStream) -> TokenStream {
        let (operator, arithmetic, infinite) = operation;
        if let Some(modulus) = self.modulus(arithmetic) {
            return modulus.apply(self.helpers, operator, left, right);
        }
        let ty = self.types.result(arithmetic).filter(|_| infinite && self.absorbs(arithmetic));
        match ty.as_ref().and_then(Ty::int) {
            None if ty.is_some() => {
                let (owner, symbol) = (ty.and_then(|ty| ty.spelling()), operator.symbol().as_char());
                quote!(#owner::absorbing(#left, #symbol, #right))
            }
            Some(int) if !int.is_signed() && operator == Operator::Add => quote!(#int::saturating_add(#left, #right)),
            Some(int) if !int.is_signed() && operator == Operator::Multiply => {
                quote!(#int::saturating_mul(#left, #right))
            }
            Some(int) => {
                let helper = self.helpers.name(Helper::Absorbing(operator, int));
                quote!(#helper(#left, #right))
            }
            None => {
                let symbol = operator.symbol();
                sealed(quote!(#left #symbol #right))
            }
        }
    }
}

/// `a`, `b` and `c`, of `a + b + c`.
fn summands(node: &Node) -> Vec<&Node> {
    match &node.kind {
        Kind::Binary { operator: Operator::Add, left, right, .. } => [summands(left), vec![right]].concat(),
        _ => vec![node],
    }
}
