//! Whole numbers as sums, so that they can be written without a negative step wherever the types allow:
//! `i - w + 1` becomes `i + 1 - w`, and `i - w >= 0` becomes `i >= w`.

use crate::ir::{Extreme, Reducer};
use crate::study::syntax::{number, sealed, word};
use crate::study::types::Int;
use proc_macro2::{Span, TokenStream};
use quote::quote;

/// What an index or a shifted literal is taken to fit, so that a few can be added in 64 bits.
pub const INDEX_BITS: u32 = 62;

/// `added - taken + constant`.
#[derive(Clone, Default)]
pub struct Exact {
    added: Vec<Term>,
    taken: Vec<Term>,
    constant: i128,
}

#[derive(Clone)]
pub enum Term {
    /// Plain Rust, with its type if that is known. A natural one is never negative. It has at most so many bits.
    Operand {
        code: TokenStream,
        int: Option<Int>,
        natural: bool,
        bits: u32,
    },
    /// A product, a quotient or a remainder.
    Applied(Exact, TokenStream, Exact),
    /// `literal << by`.
    Shifted(i128, TokenStream),
    Extreme(Extreme, Exact, Exact),
    /// `max(0, ..)`.
    Floored(Exact),
    Choice(TokenStream, Exact, Exact),
}

impl From<Term> for Exact {
    fn from(term: Term) -> Self {
        Self { added: vec![term], ..Self::default() }
    }
}

impl From<i128> for Exact {
    fn from(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl PartialEq for Exact {
    fn eq(&self, other: &Self) -> bool {
        self.clone().minus(other.clone()).as_constant() == Some(0)
    }
}

/// `code`, whose type is `from`, as a `to`.
pub fn cast(code: TokenStream, from: Option<Int>, to: Int) -> TokenStream {
    if from == Some(to) { code } else { sealed(quote!(#code as #to)) }
}

/// A literal that has its type whatever stands around it.
pub fn typed_number(value: i128, int: Int) -> TokenStream {
    let literal = syn::LitInt::new(&format!("{}_{}", value.unsigned_abs(), int.name()), Span::call_site());
    if value < 0 { sealed(quote!(-#literal)) } else { quote!(#literal) }
}

impl Term {
    fn parts(&self) -> Vec<&Exact> {
        match self {
            Self::Operand { .. } | Self::Shifted(..) => Vec::new(),
            Self::Floored(only) => vec![only],
            Self::Applied(left, _, right) | Self::Extreme(_, left, right) | Self::Choice(_, left, right) => {
                vec![left, right]
            }
        }
    }

    fn is_natural(&self) -> bool {
        match self {
            Self::Operand { natural, .. } => *natural,
            Self::Shifted(literal, _) => *literal >= 0,
            Self::Floored(_) => true,
            _ => self.parts().into_iter().all(Exact::is_natural),
        }
    }

    /// The most bits that it or a step towards it may have.
    fn bits(&self) -> u32 {
        match self {
            Self::Operand { bits, .. } => *bits,
            Self::Applied(left, operator, right) if operator.to_string() == "*" => left.bits() + right.bits(),
            // These saturate on the way.
            Self::Extreme(Extreme::Least, left, right) if self.is_natural() => left.bits().min(right.bits()),
            Self::Floored(value) if value.has_natural_terms() => value.split().0.bits(),
            _ => self.parts().into_iter().map(Exact::bits).max().unwrap_or(INDEX_BITS),
        }
    }

    /// Sums and products may wrap on the way to a result that fits. What is compared or divided must not.
    fn computed_in(&self, int: Int) -> TokenStream {
        let may_wrap = self.parts().into_iter().any(|part| !part.fits(int));
        sealed(match self {
            Self::Extreme(Extreme::Least, left, right) if may_wrap && left.fits(int) && right.saturates_in(int) => {
                let (left, right) = (left.computed_in(int), right.saturating(int));
                quote!(#int::min(#left, #right))
            }
            Self::Extreme(Extreme::Least, left, right) if may_wrap && right.fits(int) && left.saturates_in(int) => {
                Self::Extreme(Extreme::Least, right.clone(), left.clone()).computed_in(int)
            }
            Self::Extreme(..) if may_wrap => cast(self.computed_in(Int::I128), None, int),
            Self::Applied(_, operator, _) if may_wrap && operator.to_string() != "*" => {
                cast(self.computed_in(Int::I128), None, int)
            }
            Self::Operand { code, int: own, .. } => cast(code.clone(), *own, int),
            Self::Applied(left, operator, right) => {
                let left = if right.as_constant().is_some() { left.typed_in(int) } else { left.computed_in(int) };
                let right = right.computed_in(int);
                quote!(#left #operator #right)
            }
            Self::Shifted(literal, by) => {
                let literal = typed_number(*literal, int);
                quote!(#literal << #by)
            }
            Self::Extreme(side, left, right) => {
                let name = word(Reducer::Extreme(*side).laws().name);
                let (left, right) = (left.computed_in(int), right.computed_in(int));
                quote!(#int::#name(#left, #right))
            }
            Self::Floored(value) => value.floored(int),
            Self::Choice(condition, then, otherwise) => {
                let (then, otherwise) = (then.typed_in(int), otherwise.computed_in(int));
                quote!(if #condition { #then } else { #otherwise })
            }
        })
    }
}

impl Exact {
    pub fn operand(code: TokenStream, int: Int) -> Self {
        Term::Operand { code, int: Some(int), natural: !int.is_signed(), bits: int.bits().min(INDEX_BITS) }.into()
    }

    pub fn plus(mut self, other: impl Into<Self>) -> Self {
        let other = other.into();
        let text = |term: &Term| term.computed_in(Int::I128).to_string();
        let merge = |terms: Vec<Term>, same: &mut Vec<Term>, opposite: &mut Vec<Term>| {
            for term in terms {
                match opposite.iter().position(|candidate| text(candidate) == text(&term)) {
                    Some(cancelled) => drop(opposite.remove(cancelled)),
                    None => same.push(term),
                }
            }
        };
        merge(other.added, &mut self.added, &mut self.taken);
        merge(other.taken, &mut self.taken, &mut self.added);
        Self { constant: self.constant.saturating_add(other.constant), ..self }
    }

    pub fn minus(self, other: impl Into<Self>) -> Self {
        let Self { added, taken, constant } = other.into();
        self.plus(Self { added: taken, taken: added, constant: constant.saturating_neg() })
    }

    pub fn extreme(self, side: Extreme, other: Self) -> Self {
        let is_least = side == Extreme::Least;
        match (self.clone().minus(other.clone()).as_constant(), self.as_constant(), other.as_constant()) {
            (Some(lead), ..) if (lead <= 0) == is_least => self,
            (Some(_), ..) => other,
            (_, Some(0), _) if !is_least => Term::Floored(other).into(),
            (_, _, Some(0)) if !is_least => Term::Floored(self).into(),
            _ => Term::Extreme(side, self, other).into(),
        }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms().next().is_none().then_some(self.constant)
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.added.iter().chain(&self.taken)
    }

    fn has_natural_terms(&self) -> bool {
        self.terms().all(Term::is_natural)
    }

    /// Whether neither it nor any step towards it is ever negative.
    pub fn is_natural(&self) -> bool {
        self.has_natural_terms() && self.taken.is_empty() && self.constant >= 0
    }

    /// Whether it is never negative, given that none of `facts` is. It tries sums of at most `depth` of them.
    pub fn follows_from(&self, facts: &[Self], depth: usize) -> bool {
        let bears_on_it =
            |(fact, rest): &(&Self, Self)| rest.terms().count() < self.terms().count() + fact.terms().count();
        let rests = || facts.iter().map(|fact| (fact, self.clone().minus(fact.clone()))).filter(bears_on_it);
        self.is_natural() || (depth > 0 && rests().any(|(_, rest)| rest.follows_from(facts, depth - 1)))
    }

    /// The types of its operands. A constant that 64 bits cannot hold counts as one.
    fn ints(&self) -> Vec<Option<Int>> {
        let of_term = |term: &Term| match term {
            Term::Operand { int, .. } => vec![*int],
            Term::Shifted(..) => vec![None],
            _ => term.parts().into_iter().flat_map(Self::ints).collect(),
        };
        self.terms().flat_map(of_term).chain((!Int::I64.holds(self.constant)).then_some(Some(Int::I128))).collect()
    }

    /// The type of a lone operand.
    fn lone(&self) -> Option<Option<Int>> {
        match (&self.added[..], &self.taken[..], self.constant) {
            ([Term::Operand { int, .. }], [], 0) => Some(*int),
            _ => None,
        }
    }

    /// Whether it is an operand of this type or a constant that fits, with no arithmetic.
    pub fn is_plainly(&self, int: Int) -> bool {
        self.lone() == Some(Some(int)) || self.as_constant().is_some_and(|constant| int.holds(constant))
    }

    fn bits(&self) -> u32 {
        self.terms().map(Term::bits).fold(128 - self.constant.unsigned_abs().leading_zeros(), u32::max)
    }

    /// Whether it is far from the limits of 64 bits.
    pub fn is_modest(&self) -> bool {
        self.bits() <= INDEX_BITS
    }

    /// Whether no step towards it is too large for `int`.
    pub fn fits(&self, int: Int) -> bool {
        let is_operand = self.lone().flatten().is_some_and(|own| int.includes(own));
        int.bits() == 128 || is_operand || self.is_plainly(int) || (int.bits() == 64 && self.is_modest())
    }

    fn saturates_in(&self, int: Int) -> bool {
        self.is_natural() && self.terms().all(|term| Self::from(term.clone()).fits(int)) && int.holds(self.constant)
    }

    fn steps(&self, int: Int) -> impl Iterator<Item = TokenStream> {
        self.added
            .iter()
            .map(move |term| term.computed_in(int))
            .chain((self.constant > 0).then(|| number(self.constant)))
    }

    /// A natural sum, or `MAX` if it is more.
    fn saturating(&self, int: Int) -> TokenStream {
        self.steps(int).reduce(|sum, next| quote!(#int::saturating_add(#sum, #next))).unwrap_or_else(|| number(0))
    }

    /// The signed type that holds it and every step towards it, whatever its operands are.
    pub fn signed_type(&self) -> Int {
        if self.is_modest() || self.lone().flatten().is_some() { self.signed_type_if_small() } else { Int::I128 }
    }

    /// The signed type to compute it in, given that the result fits 64 bits.
    fn signed_type_if_small(&self) -> Int {
        let is_wide = |int: &Int| int.bits() == 128 || *int == Int::U64;
        if self.ints().iter().flatten().any(is_wide) { Int::I128 } else { Int::I64 }
    }

    /// The type to compute it in, given that the result is not negative.
    fn type_if_natural(&self) -> Int {
        let ints = self.ints();
        match self.has_natural_terms() {
            false => self.signed_type_if_small(),
            true if ints.iter().flatten().any(|int| int.bits() == 128) => Int::U128,
            true if ints.contains(&Some(Int::U64)) => Int::U64,
            true => Int::USIZE,
        }
    }

    /// A type that holds it.
    pub fn own_type(&self) -> Int {
        self.lone().flatten().unwrap_or_else(|| {
            if self.is_natural() && self.is_modest() { self.type_if_natural() } else { self.signed_type() }
        })
    }

    /// Every step in `int`, additions first.
    pub fn computed_in(&self, int: Int) -> TokenStream {
        let (gain, loss) = self.split();
        let (mut added, mut taken) = (gain.steps(int), loss.steps(int));
        let negated = || taken.next().map(|first| quote!(-#first));
        let first = added.next().or_else(|| int.is_signed().then(negated).flatten()).unwrap_or_else(|| number(0));
        sealed(quote!(#first #(+ #added)* #(- #taken)*))
    }

    /// As [`Self::computed_in`], where nothing else would give a constant its type.
    pub fn typed_in(&self, int: Int) -> TokenStream {
        self.as_constant().map_or_else(|| self.computed_in(int), |constant| typed_number(constant, int))
    }

    /// Its value as an `int`, given that it fits.
    pub fn to(&self, int: Int) -> TokenStream {
        let steps = self.terms().count() + usize::from(self.constant != 0);
        let is_plain = self.terms().all(|term| matches!(term, Term::Operand { int: own, .. } if *own == Some(int)));
        let working = match int.is_signed() {
            _ if self.lone().is_some() || self.as_constant().is_some() || int == Int::I128 => int,
            _ if is_plain && steps <= 2 && int.holds(self.constant.saturating_abs()) => int,
            true => self.signed_type_if_small(),
            false if int.bits() >= self.type_if_natural().bits() && self.has_natural_terms() => int,
            false => self.type_if_natural(),
        };
        cast(self.computed_in(working), Some(working), int)
    }

    /// Its value as an `int`, or 0 where it is negative.
    pub fn floored(&self, int: Int) -> TokenStream {
        let (working, (gain, loss)) = (self.type_if_natural(), self.split());
        match self.as_constant() {
            Some(constant) => number(constant.max(0)),
            None if self.is_natural() => self.to(int),
            None if self.has_natural_terms() && gain.fits(working) && loss.saturates_in(working) => {
                let loss = if loss.fits(working) { loss.computed_in(working) } else { loss.saturating(working) };
                let gain = gain.typed_in(working);
                cast(quote!(#gain.saturating_sub(#loss)), Some(working), int)
            }
            None => {
                let (working, value) = (self.signed_type(), self.computed_in(self.signed_type()));
                cast(quote!(#working::max(#value, 0)), Some(working), int)
            }
        }
    }

    /// What it adds, and what it takes away.
    fn split(&self) -> (Self, Self) {
        let side = |terms: &[Term], constant: i128| Self { added: terms.to_vec(), taken: Vec::new(), constant };
        (side(&self.added, self.constant.max(0)), side(&self.taken, self.constant.min(0).saturating_neg()))
    }

    /// `self <relation> other`.
    pub fn compare(&self, relation: &TokenStream, other: &Self) -> TokenStream {
        let constant = self.constant.saturating_abs().max(other.constant.saturating_abs());
        let both = Self { added: self.terms().chain(other.terms()).cloned().collect(), taken: Vec::new(), constant };
        let plain = [self, other].into_iter().find_map(|side| side.lone().flatten());
        let (left, right, int) = match plain.filter(|&int| self.is_plainly(int) && other.is_plainly(int)) {
            Some(int) => (self.clone(), other.clone(), int),
            None if self.has_natural_terms() && other.has_natural_terms() => {
                let ((left, to_right), (right, to_left)) = (self.split(), other.split());
                let (left, right) = (left.plus(to_left), right.plus(to_right));
                // Data, unlike an index, may lie at the limit of its type.
                let may_overflow = [&left, &right].iter().any(|side| !side.is_modest() && side.lone().is_none());
                (left, right, if may_overflow { Int::U128 } else { both.type_if_natural() })
            }
            None => (self.clone(), other.clone(), both.signed_type()),
        };
        let (left, right) = (left.computed_in(int), right.computed_in(int));
        sealed(quote!(#left #relation #right))
    }
}
