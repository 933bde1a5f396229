//! Subscripts, heads and bounds as [`Exact`] sums.

use super::exact::{INDEX_BITS, Term};
use super::*;

impl Teacher<'_> {
    /// Whether an arithmetic works on whole numbers.
    pub(super) fn is_whole(&self, arithmetic: Arithmetic) -> bool {
        !matches!(arithmetic, Arithmetic::Table(_)) && self.types.result(arithmetic).is_some()
    }

    pub(super) fn exact(&self, node: &Node) -> Exact {
        if let Some((_, pinned)) = self.pinned.borrow().iter().find(|(bound, _)| std::ptr::eq(*bound, node)) {
            return pinned.clone();
        }
        self.as_sum(node).unwrap_or_else(|| self.lone_operand(node))
    }

    /// An end of a `for` range, whose checked arithmetic counts as that of whole numbers.
    pub(super) fn whole(&self, end: &Node) -> Exact {
        let mut end = end.clone();
        crate::emit::exact::widen::whole(&mut end, Arithmetic::Index, |operand, _| operand);
        self.exact(&end)
    }

    /// `None` for a node that is no arithmetic on whole numbers, or that needs statements.
    pub(super) fn as_sum(&self, node: &Node) -> Option<Exact> {
        let is_whole = arithmetic_of(node).is_some_and(|arithmetic| self.is_whole(arithmetic));
        Some(match &node.kind {
            Kind::Integer { value, .. } => (*value).into(),
            Kind::Block { statements, tail: Some(tail) } if statements.is_empty() => self.exact(tail),
            Kind::If { condition, then, otherwise: Some(otherwise) } => {
                Term::Choice(self.value(condition), self.exact(then), self.exact(otherwise)).into()
            }
            _ if !is_whole => return None,
            // As the `MAX` of a narrow type, `INF` might pass for a number.
            Kind::Admit { operand, arithmetic } => {
                match self.types.of(operand).int().filter(|_| self.may_be_infinite(operand)) {
                    Some(int) if int.bits() < 32 || *arithmetic != Arithmetic::Index => {
                        Term::Operand { code: self.widely(operand), int: Some(Int::I128), natural: false, bits: 101 }
                            .into()
                    }
                    _ => self.lone_operand(operand),
                }
            }
            Kind::Pick { value, .. } => self.exact(value),
            Kind::Negate { operand, .. } => Exact::from(0).minus(self.exact(operand)),
            Kind::Shift { literal, by, .. } => {
                let literal = self.exact(literal).as_constant()?;
                let places = self.exact(by).as_constant().and_then(|places| u32::try_from(places).ok());
                let product = places.and_then(|places| literal.checked_mul(2_i128.checked_pow(places)?));
                // A constant that needs 128 bits says so, where a shift would be computed in 64.
                match product.filter(|&product| !Int::I64.holds(product)) {
                    Some(wide) => wide.into(),
                    None => Term::Shifted(literal, self.shift(by)).into(),
                }
            }
            Kind::Binary { operator, token, left, right, .. } => match operator {
                Operator::Add => self.exact(left).plus(self.exact(right)),
                Operator::Subtract => self.exact(left).minus(self.exact(right)),
                _ => Term::Applied(self.exact(left), token.to_token_stream(), self.exact(right)).into(),
            },
            Kind::Clamp { side, bound, value } => self.exact(bound).extreme(opposite(*side), self.exact(value)),
            Kind::Reduce(reduce @ Reduce { reducer: Reducer::Extreme(side), .. }) => {
                let candidates = super::reducer::fixed_candidates(reduce)?.into_iter().map(|node| self.exact(node));
                candidates.reduce(|best, candidate| best.extreme(*side, candidate))?
            }
            _ => return None,
        })
    }

    /// The number of places that a literal is shifted by.
    pub(super) fn shift(&self, by: &Node) -> TokenStream {
        let by = self.exact(by);
        by.to(if by.is_plainly(by.own_type()) { by.own_type() } else { Int::USIZE })
    }

    fn lone_operand(&self, node: &Node) -> Exact {
        let ty = self.types.of(node);
        if let Some(value) = node.variable().and_then(|variable| self.substitute(variable)?.exact) {
            return value;
        } else if takes_any_type(node) {
            return Exact::operand(self.ascribed(node, Int::USIZE), Int::USIZE);
        }
        let bits = match self.constant(node) {
            Some(value) => 128 - value.unsigned_abs().leading_zeros(),
            None if matches!(ty, Ty::Open { .. }) || self.is_short(node) => 30,
            None => ty.int().map_or(128, Int::bits).min(if self.counts(node) { INDEX_BITS } else { 128 }),
        };
        Term::Operand { code: self.number(node), int: ty.int(), natural: ty.is_natural(), bits }.into()
    }

    /// The value of a constant that the file spells out.
    pub(super) fn constant(&self, node: &Node) -> Option<i128> {
        match node.unconverted().variable() {
            Some(variable) => self.types.constant(variable),
            None => self.types.file.constant(&node.unconverted().keyword()?),
        }
    }

    /// Whether it is a small constant, a length, a ranged index, part of a range's bound, or the counter of a loop.
    pub(super) fn counts(&self, node: &Node) -> bool {
        let Kind::Variable(binding, _) = node.kind else {
            return self.constant(node).is_some_and(|value| Int::U32.holds(value)) || node.method("len").is_some();
        };
        let is_in_range = |index: &Dimension| {
            index.range().is_some_and(|range| {
                index.binding == binding || range.first.mentions(binding) || range.end.mentions(binding)
            })
        };
        let is_counter = |part: &Node| matches!(&part.kind, Kind::For { pattern, items, .. } if pattern.bindings == [binding] && items.counts_rounds());
        self.function.table_ids().flat_map(|id| self.declared(id)).any(is_in_range)
            || self.function.nodes().flat_map(Node::descendants).any(is_counter)
    }

    /// A call whose type is open, with that type given.
    pub(super) fn ascribed(&self, node: &Node, int: Int) -> TokenStream {
        let value = self.value(node);
        match &node.kind {
            Kind::Host(Host { form: Form::Method(name), holes, .. }) if name == "sum" || name == "product" => {
                let (items, name) = (self.value(&holes[0]), word(name));
                quote!(#items.#name::<#int>())
            }
            _ => quote!(std::convert::identity::<#int>(#value)),
        }
    }

    /// The `code` of a node, without the references that its type is known to have.
    pub(super) fn by_value(&self, node: &Node, mut code: TokenStream) -> TokenStream {
        let mut ty = self.types.of(node);
        while let Ty::Reference(inner) = ty {
            (code, ty) = (sealed(quote!(*#code)), *inner);
        }
        code
    }

    /// A number by value, where the node may be a reference to one.
    pub(super) fn number(&self, node: &Node) -> TokenStream {
        let (code, ty) = (self.by_value(node, self.value(node)), self.types.of(node));
        let may_be_reference = match &node.kind {
            Kind::Host(Host { form: Form::Method(name), .. }) => name.starts_with("unwrap") || name == "expect",
            kind => matches!(kind, Kind::Variable(..)),
        };
        if *ty.peeled() == Ty::Unknown && may_be_reference && !self.is_const { quote!(#code.to_owned()) } else { code }
    }
}

/// The reducer that a clamp amounts to: `at_least` is a `max`.
pub fn opposite(side: Extreme) -> Extreme {
    if side == Extreme::Least { Extreme::Greatest } else { Extreme::Least }
}

/// Whether it is a call that gives whichever type is asked of it.
pub fn takes_any_type(node: &Node) -> bool {
    let Kind::Host(Host { form, holes, template }) = &node.kind else { return false };
    match form {
        _ if template.to_string().contains(":: <") => false,
        Form::Method(name) if name.starts_with("unwrap") || name == "expect" => takes_any_type(&holes[0]),
        Form::Method(name) => ["sum", "product", "into", "try_into", "parse"].contains(&name.as_str()),
        Form::Call => holes[0].keyword().is_some_and(|path| path == "Default::default"),
        _ => false,
    }
}
