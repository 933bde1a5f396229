//! Operands and operators in a table's cell type, with its infinities.

use super::exact::typed_number;
use super::whole::takes_any_type;
use super::*;
use crate::study::helpers::verb;

#[derive(Clone, Copy)]
pub struct Operation {
    pub operator: Operator,
    pub arithmetic: Arithmetic,
    /// Whether an operand may be `INF` or `-INF`, which its type knows nothing of.
    absorbs: bool,
    is_checked: bool,
}

impl Teacher<'_> {
    /// The operation of a node that has this `operator`, or takes in its candidates by it.
    pub(super) fn operation(&self, node: &Node, operator: Operator, arithmetic: Arithmetic) -> Operation {
        let is_checked = self.is_checked(node);
        let infinite = is_checked || node.children().into_iter().any(|operand| self.may_be_infinite(operand));
        Operation { operator, arithmetic, absorbs: infinite && self.absorbs(arithmetic), is_checked }
    }

    /// Whether Rust's own operators will not do.
    fn departs_from_rust(&self, operation: Operation) -> bool {
        self.modulus(operation.arithmetic).is_some() || operation.absorbs || operation.is_checked
    }

    /// Whether an arithmetic has infinities that its type knows nothing of.
    fn absorbs(&self, arithmetic: Arithmetic) -> bool {
        matches!(arithmetic, Arithmetic::Table(table) if self.function[table].has_infinities)
            && matches!(self.types.result(arithmetic), Some(Ty::Int(_) | Ty::Number(_)))
    }

    fn is_bounded(&self, arithmetic: Arithmetic) -> bool {
        matches!(arithmetic, Arithmetic::Table(table) if self.function[table].bound.is_some())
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

    /// A cell's `value`, or the infinity that stands for it beyond the table's bound.
    pub(super) fn bounded(&self, id: TableId, value: TokenStream) -> TokenStream {
        let Some(bound) = &self.function[id].bound else { return value };
        let (name, is_low, cell) =
            (self.shared("unbounded"), bound.side == Extreme::Greatest, self.arithmetic_type(id));
        let ty = self.types.result(Arithmetic::Table(id)).unwrap_or_else(|| self.types.cell(id));
        let (beyond, dead) = (if is_low { quote!(<) } else { quote!(>) }, self.infinity(is_low, Some(&ty)));
        let limit = self.limit(id, bound);
        let own = match ty.int() {
            Some(int) if bound.value.descendants().any(|part| self.is_ever_infinite(part)) => {
                let wide = self.helpers.name(Helper::Typed("wide", int.name()));
                quote!(#wide(#name))
            }
            Some(int) => cast(quote!(#name), Some(int), Int::I128),
            None => quote!(#name),
        };
        // `dp!` would not have evaluated what it adds to a dead cell.
        let check = matches!(ty, Ty::Float(_)).then(|| quote!(assert!(!#name.is_nan(), "NaN");));
        quote!({ let #name: #cell = #value; #check if #own #beyond #limit { #dead } else { #name } })
    }

    pub(super) fn arithmetic_type(&self, id: TableId) -> TokenStream {
        let int = self.types.result(Arithmetic::Table(id)).and_then(|ty| ty.int());
        int.map_or_else(|| self.cell_type(id), |int| quote!(#int))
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
    pub(super) fn admit(&self, node: &Node, arithmetic: Arithmetic, operand: &Node) -> TokenStream {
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
            // In a bounded table an input may be `MAX` or `MIN`, and is no infinity for that.
            (None, from)
                if int.is_signed() && int.bits() < 128 && self.is_checked(node) && self.is_bounded(arithmetic) =>
            {
                let narrow = self.helpers.name(Helper::Typed("narrow", int.name()));
                let value = self.fitted(value, from, Int::I128, true);
                quote!(#narrow(#value))
            }
            (None, from) => self.fitted(value, from, int, self.is_checked(node) && !matches!(ty, Ty::Open { .. })),
        }
    }

    /// An integer as another. If it `is_checked`, one that does not fit panics.
    pub(super) fn fitted(&self, value: TokenStream, from: Option<Int>, to: Int, is_checked: bool) -> TokenStream {
        match from {
            _ if !is_checked || from.is_some_and(|from| to.includes(from)) => cast(value, from, to),
            Some(Int::U128) => {
                self.fitted(quote!(0_i128.checked_add_unsigned(#value).unwrap()), Some(Int::I128), to, true)
            }
            _ if to == Int::I128 => cast(value, from, to),
            _ => {
                let (fit, value) = (self.helpers.name(Helper::Typed("fit", to.name())), cast(value, from, Int::I128));
                quote!(#fit(#value))
            }
        }
    }

    /// An integer as another number. It may be infinite if its type is given.
    fn converted(&self, value: TokenStream, from: Option<Int>, to: &Ty) -> TokenStream {
        let finite = |value: TokenStream| match (to, to.spelling()) {
            (Ty::Number(_), owner) => quote!(#owner::of(#value as i128)),
            (Ty::Int(int), _) => self.fitted(value, from, *int, true),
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
                    Some(Ty::Int(int)) if self.is_checked(node) => {
                        let (literal, by) = (typed_number(value, int), self.exact(by).to(Int::U32));
                        let power = quote!(#int::checked_pow(2, #by).unwrap());
                        return if value == 1 { power } else { quote!(#literal.checked_mul(#power).unwrap()) };
                    }
                    Some(Ty::Int(int)) => (typed_number(value, int), self.shift(by)),
                    Some(Ty::Float(float)) => {
                        let (by, float) = (self.exact(by).to(Int::U32), word(float));
                        let literal = self.literal(value, &quote!(), *arithmetic);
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
                let (value, subtraction) = (self.value(operand), self.operation(node, Operator::Subtract, *arithmetic));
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
                let terms = Some(node.chain(Operator::Add, *arithmetic))
                    .filter(|terms| terms.len() > 2 && !self.types.holds_foreign(node));
                if let Some((modulus, terms)) = self.modulus(*arithmetic).zip(terms) {
                    return modulus.sum(terms.into_iter().map(|term| self.value(term)));
                }
                self.apply(self.operation(node, *operator, *arithmetic), self.value(left), self.value(right))
            }
            Kind::Compound { operator, place, value, arithmetic, .. } => {
                let (ty, place, value) = (self.types.result(*arithmetic), self.value(place), self.value(value));
                // A variable, unlike a cell, may start at a value that is no residue.
                let old = self.modulus(*arithmetic).zip(ty).map(|(modulus, ty)| modulus.reduced(place.clone(), &ty));
                self.update(
                    self.operation(node, *operator, *arithmetic),
                    &place,
                    [old.unwrap_or_else(|| place.clone()), value],
                )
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
        if self.departs_from_rust(operation) || matches!(self.types.result(operation.arithmetic), Some(Ty::Number(_))) {
            let result = self.apply(operation, old, value);
            return quote!(#place = #result);
        }
        let assign: TokenStream = format!("{}=", operation.operator.symbol()).parse().unwrap_or_default();
        quote!(#place #assign #value)
    }

    pub(super) fn apply(&self, operation: Operation, left: TokenStream, right: TokenStream) -> TokenStream {
        let Operation { operator, arithmetic, absorbs, is_checked } = operation;
        if let Some(modulus) = self.modulus(arithmetic) {
            return modulus.apply(self.helpers, operator, left, right);
        }
        let (symbol, ty) = (operator.symbol(), self.types.result(arithmetic).filter(|_| absorbs || is_checked));
        match (ty, operator) {
            (None, _) => sealed(quote!(#left #symbol #right)),
            (Some(Ty::Int(int)), Operator::Add | Operator::Multiply) if !int.is_signed() && !is_checked => {
                let name = if operator == Operator::Add { quote!(saturating_add) } else { quote!(saturating_mul) };
                quote!(#int::#name(#left, #right))
            }
            (Some(Ty::Int(int)), _) if absorbs => {
                let helper = self.helpers.name(Helper::Absorbing(operator, int));
                quote!(#helper(#left, #right))
            }
            (Some(Ty::Int(int)), _) if self.is_const => {
                let method = word(&format!("checked_{}", verb(operator)));
                quote!(#int::#method(#left, #right).unwrap())
            }
            (Some(Ty::Int(int)), _) => {
                let [checked, _] =
                    [Helper::Plain("Checked"), Helper::Checked(operator, int)].map(|it| self.helpers.name(it));
                sealed(quote!(#left #symbol #checked(#right)))
            }
            (Some(ty), _) => {
                let (owner, symbol) = (ty.spelling(), symbol.as_char());
                let name = if absorbs { quote!(absorbing) } else { quote!(checked) };
                quote!(#owner::#name(#left, #symbol, #right))
            }
        }
    }
}
