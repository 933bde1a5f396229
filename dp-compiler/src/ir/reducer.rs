//! The reducers, and the laws that optimisations may rely on.

use super::{Extreme, Operator, TableId};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reducer {
    Extreme(Extreme),
    /// A `min` or `max` at the temperature of this table. It obeys none of the laws.
    Soft(Extreme, TableId),
    /// `argmin` or `argmax`.
    Label(Extreme),
    Sum,
    Product,
    Any,
    All,
}

/// What holds for a reducer over integers. Floats round, so for them only `min` and `max` distribute, and none reorders.
pub struct Laws {
    pub name: &'static str,
    /// The operator that takes in each candidate, if they accumulate.
    pub operator: Option<Operator>,
    /// Whether the result is one of the candidates, so that a path follows only that one.
    pub selects: bool,
    /// Whether every candidate is evaluated, and the result has their type and ignores their order.
    pub reorders: bool,
    /// The operators that distribute over it: `min(x + c, y + c)` is `min(x, y) + c`.
    pub distributive: &'static [Operator],
}

impl Reducer {
    pub fn named(name: &syn::Ident) -> Option<Self> {
        let sided =
            [Extreme::Least, Extreme::Greatest].into_iter().flat_map(|side| [Self::Extreme(side), Self::Label(side)]);
        sided.chain([Self::Sum, Self::Product, Self::Any, Self::All]).find(|reducer| name == reducer.laws().name)
    }

    /// The side of a `min` or `max`, hard or soft.
    pub fn side(self) -> Option<Extreme> {
        if let Self::Extreme(side) | Self::Soft(side, _) = self { Some(side) } else { None }
    }

    pub fn laws(self) -> Laws {
        use Operator::{Add, Multiply, Subtract};
        let (name, operator, selects, reorders, distributive): (_, _, _, _, &[_]) = match self {
            Self::Extreme(Extreme::Least) => ("min", None, true, true, &[Add, Subtract]),
            Self::Extreme(Extreme::Greatest) => ("max", None, true, true, &[Add, Subtract]),
            Self::Soft(Extreme::Least, _) => ("soft_min", None, false, false, &[]),
            Self::Soft(Extreme::Greatest, _) => ("soft_max", None, false, false, &[]),
            Self::Label(Extreme::Least) => ("argmin", None, false, false, &[]),
            Self::Label(Extreme::Greatest) => ("argmax", None, false, false, &[]),
            Self::Sum => ("sum", Some(Add), false, true, &[Multiply]),
            Self::Product => ("product", Some(Multiply), false, true, &[]),
            Self::Any => ("any", None, true, false, &[]),
            Self::All => ("all", None, false, false, &[]),
        };
        Laws { name, operator, selects, reorders, distributive }
    }
}
