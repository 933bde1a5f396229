//! An expression multiplied out, and gathered into products of a part in the place and a part in the cell.

use super::{Obstacle, Separator};
use crate::analyse::facts::Effects;
use crate::ir::*;
use std::collections::BTreeMap;

const MOST_MONOMIALS: usize = 64;
const MOST_DEGREE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Factor {
    /// The variable of the `for` is the sum of these two.
    Place,
    Origin,
    Operand(usize),
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Polynomial(pub BTreeMap<Vec<Factor>, i64>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Varies {
    Never,
    ByPlace,
    ByCell,
}

/// A part that is evaluated as it is written.
#[derive(Clone)]
pub struct Operand {
    pub node: Node,
    pub varies: Varies,
    /// Whether a guard might have kept the rule from it.
    pub is_speculated: bool,
    /// Whether it is only ever added, so that it may be infinite.
    pub is_added: bool,
    pub narrow: Option<Narrow>,
}

/// Plain Rust around a sum, which is exact only for small operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Narrow {
    pub addends: usize,
    pub power: u32,
    /// Whether the cast, if there is one, is to a signed type.
    pub cast: Option<bool>,
}

/// The sum of `constant`, which is in the cell, and of each product `[in the place, in the cell]`.
#[derive(Clone)]
pub struct Separation {
    pub operands: Vec<Operand>,
    pub products: Vec<[Polynomial; 2]>,
    pub constant: Polynomial,
    /// Whether it takes a cast of the variable for the variable.
    pub casts_variable: bool,
}

impl Polynomial {
    pub fn constant(value: i64) -> Self {
        Self([(Vec::new(), value)].into_iter().filter(|_| value != 0).collect())
    }

    fn factor(factor: Factor) -> Self {
        Self(BTreeMap::from([(vec![factor], 1)]))
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }

    pub fn operands(&self) -> impl Iterator<Item = usize> {
        self.0
            .keys()
            .flatten()
            .filter_map(|factor| if let Factor::Operand(number) = factor { Some(*number) } else { None })
    }

    /// `self + left * right`.
    fn plus_product(mut self, left: &Self, right: &Self) -> Option<Self> {
        for ((these, a), (those, b)) in left.0.iter().flat_map(|one| right.0.iter().map(move |other| (one, other))) {
            let mut factors = [&these[..], those].concat();
            factors.sort_unstable();
            let sum = self.0.remove(&factors).unwrap_or(0).checked_add(a.checked_mul(*b)?)?;
            (factors.len() <= MOST_DEGREE && self.0.len() < MOST_MONOMIALS && sum != i64::MIN).then_some(())?;
            self.0.extend((sum != 0).then_some((factors, sum)));
        }
        Some(self)
    }

    /// `self + times * other`.
    pub fn plus(self, times: i64, other: &Self) -> Option<Self> {
        self.plus_product(&Self::constant(times), other)
    }

    /// Takes out the greatest whole factor, with the sign of the first coefficient.
    fn content(&mut self) -> i64 {
        fn divisor(a: i64, b: i64) -> i64 {
            if b == 0 { a.abs() } else { divisor(b, a % b) }
        }
        let content =
            self.0.values().copied().fold(0, divisor) * self.0.values().next().map_or(1, |first| first.signum());
        self.0.values_mut().for_each(|coefficient| *coefficient /= content);
        content
    }
}

/// What is being multiplied out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Candidate,
    /// A whole number.
    Key,
    /// A whole number that must be linear in the variable itself.
    Linear,
}

pub struct Expander<'a> {
    separator: Separator<'a>,
    reading: Reading,
    operands: Vec<Operand>,
    casts_variable: bool,
}

impl<'a> Separator<'a> {
    pub(super) fn expander(self, reading: Reading) -> Expander<'a> {
        Expander { separator: self, reading, operands: Vec::new(), casts_variable: false }
    }

    /// `left - right` as a constant and at most one product, of the variable and its step.
    pub(super) fn linear(self, left: &Node, right: Option<&Node>) -> Option<Separation> {
        let separation = self.expander(Reading::Linear).difference(left, right)?;
        separation.products.iter().all(|[term, _]| *term == Polynomial::factor(Factor::Place)).then_some(separation)
    }
}

impl Expander<'_> {
    pub fn difference(mut self, left: &Node, right: Option<&Node>) -> Option<Separation> {
        let left = self.expand(left, false)?;
        let right = right.map_or(Some(Polynomial::default()), |right| self.expand(right, false))?;
        self.separate(&left.plus(-1, &right)?)
    }

    /// `is_added` says whether an infinity here would be one in the candidate.
    pub fn expand(&mut self, node: &Node, is_added: bool) -> Option<Polynomial> {
        let Separator { filling, table, variable, position, .. } = self.separator;
        let (function, is_linear) = (filling.function, self.reading == Reading::Linear);
        if let Kind::Integer { value, .. } = node.bare().kind {
            return i64::try_from(value).ok().map(Polynomial::constant);
        }
        let varies = match is_linear {
            true => (!node.mentions(variable)).then_some(Varies::ByCell),
            false => self.separator.varies(node),
        };
        // The type of `big * 2` is open, and an open type would be taken for an integer.
        let is_open = |part: &Node| matches!(part.arithmetic(), Some(Arithmetic::Table(of)) if function[of].class == CellClass::Unknown);
        let whole = if is_open(node) { node.unconverted() } else { node };
        if let Some(varies) = varies.filter(|_| !whole.value_positions().into_iter().any(is_open)) {
            return self.operand(whole, varies, is_added, None);
        }
        let is_own = node.arithmetic() == Some(Arithmetic::Table(table)) && self.reading == Reading::Candidate;
        let is_exact = match node.arithmetic() {
            Some(Arithmetic::Table(other)) => is_own || function[other].modulus.is_none(),
            Some(Arithmetic::Index | Arithmetic::Own | Arithmetic::Unreduced(_)) => true,
            Some(Arithmetic::Rust | Arithmetic::Key(..)) | None => false,
        };
        let is_added = is_added && (is_own || node.arithmetic().is_none());
        let may_negate = is_added && function[table].class == CellClass::Integer { signed: true };
        match &node.kind {
            Kind::Variable(binding, _) if *binding == variable => {
                let origin = i64::from(position.is_some() && !is_linear);
                Polynomial::factor(Factor::Place).plus(origin, &Polynomial::factor(Factor::Origin))
            }
            Kind::Admit { operand, .. } if is_exact => self.expand(operand, is_added),
            Kind::Negate { operand, .. } if is_exact => {
                Polynomial::default().plus(-1, &self.expand(operand, may_negate)?)
            }
            Kind::Binary { operator, left, right, .. } if is_exact => match operator {
                Operator::Add => self.expand(left, is_added)?.plus(1, &self.expand(right, is_added)?),
                Operator::Subtract => self.expand(left, is_added)?.plus(-1, &self.expand(right, may_negate)?),
                Operator::Multiply => {
                    Polynomial::default().plus_product(&self.expand(left, false)?, &self.expand(right, false)?)
                }
                Operator::Divide | Operator::Remainder => None,
            },
            Kind::Pick { value, .. } => self.expand(value, is_added),
            Kind::Host(Host { form: Form::Typed, holes, .. }) => self.expand(&holes[0], is_added),
            Kind::Block { statements, tail } => {
                statements.iter().try_for_each(|statement| self.expand(statement.as_check()?, false).map(drop))?;
                self.expand(tail.as_ref()?, is_added)
            }
            Kind::Host(Host { form: Form::Cast, holes, .. }) if holes[0].variable() == Some(variable) => {
                self.casts_variable = true;
                let is_wide = casts_to(node, &["i32", "u32", "i64", "u64", "isize", "usize", "i128", "u128"]);
                self.expand(&holes[0], false).filter(|_| is_wide)
            }
            _ if is_linear => None,
            _ => self.under_plain_rust(node),
        }
    }

    /// A short sum that is squared by `.pow(2)`, cast to 64 bits or more, or both.
    fn under_plain_rust(&mut self, node: &Node) -> Option<Polynomial> {
        let (power, node) = match node.method("pow") {
            Some([base, Node { kind: Kind::Integer { value: 2, .. }, .. }]) => (2, base.bare()),
            _ => (1, node),
        };
        let (cast, node) = match node {
            _ if casts_to(node, &["i64", "i128"]) => (Some(true), node.children()[0].bare()),
            _ if casts_to(node, &["u64", "u128"]) => (Some(false), node.children()[0].bare()),
            _ => (None, node),
        };
        let addends = match node.method("abs_diff") {
            Some([left, right]) if power == 2 => vec![(1, left), (-1, right)],
            _ => self.addends(node, 1),
        };
        let narrow =
            Some(Narrow { addends: addends.len(), power, cast }).filter(|narrow| (2..=8).contains(&narrow.addends))?;
        let mut sum = Polynomial::default();
        for (sign, addend) in addends {
            // The other addends leave room for a literal of 1.
            let value = match addend.bare().kind {
                Kind::Integer { value: 1, .. } => Polynomial::constant(1),
                _ => self.operand(addend, self.separator.varies(addend)?, false, Some(narrow))?,
            };
            sum = sum.plus(sign, &value)?;
        }
        if power == 1 { Some(sum) } else { Polynomial::default().plus_product(&sum, &sum) }
    }

    /// The operands of checked `+` and `-`, each with its sign.
    fn addends<'n>(&self, node: &'n Node, sign: i64) -> Vec<(i64, &'n Node)> {
        let is_whole = |table: &Table| table.modulus.is_none() && table.class != CellClass::Unknown;
        let is_checked = match node.bare().arithmetic() {
            Some(Arithmetic::Table(table)) => is_whole(&self.separator.filling.function[table]),
            other => other == Some(Arithmetic::Own),
        };
        match &node.bare().kind {
            Kind::Binary { operator: operator @ (Operator::Add | Operator::Subtract), left, right, .. }
                if is_checked && self.separator.varies(node).is_none() =>
            {
                let other = if *operator == Operator::Add { sign } else { -sign };
                [self.addends(left, sign), self.addends(right, other)].concat()
            }
            _ => vec![(sign, node)],
        }
    }

    fn operand(&mut self, node: &Node, varies: Varies, is_added: bool, narrow: Option<Narrow>) -> Option<Polynomial> {
        self.separator.filling.function.has_own_type(node).then_some(())?;
        let name = |node: &Node| (node.fingerprint(), node.arithmetic());
        let known = self.operands.iter().position(|known| name(&known.node) == name(node) && known.narrow == narrow);
        let number = known.unwrap_or(self.operands.len());
        match self.operands.get_mut(number) {
            Some(known) => known.is_added = false,
            None => self.operands.push(Operand { node: node.clone(), varies, is_speculated: false, is_added, narrow }),
        }
        Some(Polynomial::factor(Factor::Operand(number)))
    }

    /// The first product is the one with 1 for its part in the cell, if there is any.
    pub fn separate(self, polynomial: &Polynomial) -> Option<Separation> {
        let varies = |factor: &Factor| match factor {
            Factor::Place => Varies::ByPlace,
            Factor::Origin => Varies::ByCell,
            Factor::Operand(number) => self.operands[*number].varies,
        };
        let (mut constant, mut by_cell) = (Polynomial::default(), BTreeMap::<_, Polynomial>::new());
        for (factors, &coefficient) in &polynomial.0 {
            if factors.iter().any(|factor| varies(factor) == Varies::ByPlace) {
                let (cell, term): (Vec<_>, _) = factors.iter().partition(|factor| varies(factor) == Varies::ByCell);
                by_cell.entry(cell).or_default().0.insert(term, coefficient);
            } else {
                constant.0.insert(factors.clone(), coefficient);
            }
        }
        let mut products: Vec<[Polynomial; 2]> = Vec::new();
        for (cell, mut term) in by_cell {
            let is_linear = self.reading == Reading::Linear;
            let content = if cell.is_empty() && !is_linear { 1 } else { term.content() };
            let may_merge = |[known, factor]: &&mut [Polynomial; 2]| {
                *known == term && (is_linear || factor.as_constant().is_none())
            };
            match products.iter_mut().find(may_merge) {
                Some([_, factor]) => drop(factor.0.insert(cell, content)),
                None => products.push([term, Polynomial(BTreeMap::from([(cell, content)]))]),
            }
        }
        Some(Separation { operands: self.operands, products, constant, casts_variable: self.casts_variable })
    }
}

impl Separation {
    /// Notes whether its operands in the place, and those in the cell, are evaluated where the rule might not.
    pub fn speculated(mut self, function: &Function, [in_place, in_cell]: [bool; 2]) -> Result<Self, Obstacle> {
        for operand in &mut self.operands {
            operand.is_speculated = if operand.varies == Varies::ByPlace { in_place } else { in_cell };
            check_speculation(function, &operand.node, operand.is_speculated)?;
        }
        Ok(self)
    }

    /// Whether the terms need the operand with this number.
    pub fn is_in_terms(&self, number: usize) -> bool {
        self.operands[number].varies == Varies::ByPlace
            || self.products.iter().any(|[term, _]| term.operands().any(|used| used == number))
    }

    /// `times * self + added`.
    pub fn scaled(mut self, times: i64, added: i64) -> Option<Self> {
        self.constant = Polynomial::constant(added).plus(times, &self.constant)?;
        for [_, factor] in &mut self.products {
            *factor = Polynomial::default().plus(times, factor)?;
        }
        Some(self)
    }
}

fn casts_to(node: &Node, types: &[&str]) -> bool {
    let Kind::Host(Host { form: Form::Cast, template, .. }) = &node.kind else { return false };
    template.clone().into_iter().skip(2).map(|word| word.to_string()).all(|word| types.contains(&word.as_str()))
}

pub fn check_speculation(function: &Function, node: &Node, is_speculated: bool) -> Result<(), Obstacle> {
    let is_refused = is_speculated && function.may(node, Effects::PANIC | Effects::BIND);
    if is_refused { Err("a call under one of its conditions would have to run without it") } else { Ok(()) }
}
