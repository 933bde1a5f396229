//! Whole-number expressions as `constant + a * x + b * y + ..`, so that two subscripts can be subtracted.

use crate::diagnostics::Location;
use crate::ir::*;
use std::collections::BTreeMap;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Variable(BindingId),
    /// Any other expression. Rules are pure, so equal fingerprints mean equal values.
    Opaque(String),
}

impl Atom {
    pub fn is(&self, node: &Node) -> bool {
        match self {
            Self::Variable(binding) => node.variable() == Some(*binding),
            Self::Opaque(print) => node.fingerprint() == *print,
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Affine {
    pub constant: i128,
    pub terms: BTreeMap<Atom, i128>,
}

/// The immutable variables of a rule, each with its value.
pub type Aliases = [(BindingId, Affine)];

impl Affine {
    pub fn constant(constant: i128) -> Self {
        Self { constant, terms: BTreeMap::new() }
    }

    pub fn variable(binding: BindingId) -> Self {
        Self::atom(Atom::Variable(binding))
    }

    fn atom(atom: Atom) -> Self {
        Self { constant: 0, terms: BTreeMap::from([(atom, 1)]) }
    }

    /// `None` if the value may change while a rule runs, or the numbers pass 128 bits.
    pub fn of(function: &Function, aliases: &Aliases, node: &Node) -> Option<Self> {
        let of = |node: &Node| Self::of(function, aliases, node);
        let whole = |arithmetic: &Arithmetic| !matches!(arithmetic, Arithmetic::Table(_));
        let linear = match &node.kind {
            Kind::Integer { value, arithmetic, .. } if whole(arithmetic) => Some(Self::constant(*value)),
            Kind::Bool(value) => Some(Self::constant(i128::from(*value))),
            Kind::Admit { operand, arithmetic } if whole(arithmetic) => of(operand),
            Kind::Negate { operand, arithmetic } if whole(arithmetic) => Self::default().plus(-1, &of(operand)?),
            Kind::Variable(binding, _) => {
                aliases.iter().find(|(alias, _)| alias == binding).map(|(_, value)| value.clone())
            }
            Kind::Host(Host { form: Form::Typed, holes, .. }) => of(&holes[0]),
            Kind::Host(Host { form: Form::Reference | Form::Dereference, holes, .. }) => {
                of(&holes[0]).filter(|sum| sum.terms.is_empty())
            }
            Kind::Binary { operator, left, right, arithmetic, .. } if whole(arithmetic) => {
                let (left, right) = (of(left)?, of(right)?);
                match (operator, left.as_constant(), right.as_constant()) {
                    (Operator::Add, ..) => left.plus(1, &right),
                    (Operator::Subtract, ..) => left.plus(-1, &right),
                    (Operator::Multiply, Some(factor), _) => Self::default().plus(factor, &right),
                    (Operator::Multiply, _, Some(factor)) => Self::default().plus(factor, &left),
                    _ => None,
                }
            }
            _ => None,
        };
        let changes = |binding: BindingId| function[binding].mutable && function[binding].role == Role::Local;
        match node.kind {
            _ if linear.is_some() => linear,
            _ if node.variables().any(changes) => None,
            Kind::Variable(binding, _) => Some(Self::variable(binding)),
            _ => Some(Self::atom(Atom::Opaque(node.fingerprint()))),
        }
    }

    /// The first and last index of a dimension.
    pub fn ends(function: &Function, dimension: &Dimension) -> [Option<Self>; 2] {
        match &dimension.extent {
            Extent::Range(range) => Self::range(function, &[], &range.first, &range.end, range.inclusive),
            Extent::Bool => [Some(Self::constant(0)), Some(Self::constant(1))],
            Extent::Hashed => [None, None],
        }
    }

    /// Whether a dimension of one table and one of another have the same range, where their earlier indices agree.
    pub fn have_one_range(function: &Function, one: (TableId, usize), other: (TableId, usize)) -> bool {
        let mut renamed = function[other.0].dimensions[other.1].clone();
        if let Extent::Range(range) = &mut renamed.extent {
            for end in [&mut range.first, &mut range.end] {
                end.rewrite(&mut |part| {
                    if let Some(Role::Index { dimension, .. }) = part.variable().map(|index| function[index].role)
                        && let Some(index) = function[one.0].dimensions.get(dimension)
                    {
                        part.kind = Kind::Variable(index.binding, index.name.clone());
                    }
                });
            }
        }
        let ends = Self::ends(function, &function[one.0].dimensions[one.1]);
        ends.iter().all(Option::is_some) && ends == Self::ends(function, &renamed)
    }

    /// The first and last value of a range.
    pub fn range(
        function: &Function,
        aliases: &Aliases,
        first: &Node,
        end: &Node,
        inclusive: bool,
    ) -> [Option<Self>; 2] {
        let last =
            Self::of(function, aliases, end).and_then(|end| end.plus(-1, &Self::constant(i128::from(!inclusive))));
        [Self::of(function, aliases, first), last]
    }

    /// The sum as a whole number, if each of its atoms is one of `terms`.
    pub fn node(&self, function: &Function, terms: &[Node], location: Location) -> Option<Node> {
        let integer = |value: i128| Node::integer(value, Arithmetic::Index, location);
        self.terms.iter().try_fold(integer(self.constant), |sum, (atom, &coefficient)| {
            let wanted = Some(Self::atom(atom.clone()));
            let term = terms.iter().find(|term| Self::of(function, &[], term) == wanted)?.clone();
            Some(match (coefficient, &sum.kind) {
                (1, Kind::Integer { value: 0, .. }) => term,
                (1, _) => sum.applied(Operator::Add, term, Arithmetic::Index),
                (-1, _) => sum.applied(Operator::Subtract, term, Arithmetic::Index),
                _ => {
                    let product = integer(coefficient).applied(Operator::Multiply, term, Arithmetic::Index);
                    sum.applied(Operator::Add, product, Arithmetic::Index)
                }
            })
        })
    }

    /// `self + factor * other`.
    pub fn plus(mut self, factor: i128, other: &Self) -> Option<Self> {
        self.constant = self.constant.checked_add(factor.checked_mul(other.constant)?)?;
        for (atom, coefficient) in other.terms.iter() {
            let sum = self.terms.remove(atom).unwrap_or(0).checked_add(factor.checked_mul(*coefficient)?)?;
            if sum != 0 {
                self.terms.insert(atom.clone(), sum);
            }
        }
        Some(self)
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The least or greatest value when `variable` runs between `ends`.
    pub fn eliminate(mut self, variable: BindingId, ends: &[Option<Self>; 2], greatest: bool) -> Option<Self> {
        match self.terms.remove(&Atom::Variable(variable)) {
            Some(coefficient) => self.plus(coefficient, ends[usize::from((coefficient > 0) == greatest)].as_ref()?),
            None => Some(self),
        }
    }
}
