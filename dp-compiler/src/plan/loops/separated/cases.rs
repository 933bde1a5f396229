//! The body of a loop as *cases*: each a candidate, under conditions of which each is of a kind that can be served.

use super::polynomial::{Reading, check_speculation};
use super::{MIXED, Obstacle, Polynomial, Separation, Separator, Varies};
use crate::ir::*;

const MOST_CASES: usize = 6;

pub struct Case {
    /// In the order that the rule tests them.
    pub guards: Vec<Guard>,
    pub filter: Option<Filter>,
    /// For a `max`, negated. The first product of an extreme has 1 for its part in the cell.
    pub value: Separation,
}

#[derive(Clone)]
pub enum Guard {
    /// It must have the truth `wanted`. One that varies by place leaves out terms, and any other the whole case.
    Test { condition: Node, wanted: bool, varies: Varies, is_speculated: bool },
    /// Linear in the variable, and not negative: it shortens the range.
    Clip(Separation),
}

/// Compares keys of the terms with those of the cell.
#[derive(Default)]
pub struct Filter {
    pub equal: Option<Side>,
    /// How the term's key relates to the cell's.
    pub ordered: Option<(Side, Relation)>,
}

/// The two sides of a comparison of keys.
#[derive(Clone)]
pub enum Side {
    /// The term's and the cell's, as they are written, each with whether it is speculated.
    Ranked(Box<[(Node, bool); 2]>),
    /// Their difference: one product with the factor 1, and the constant.
    Whole(Separation),
}

/// A condition that has no `&&`, `||` or `!` that matters, with the relation that it must have or else its truth.
type Literal<'n> = (&'n Node, Result<Relation, bool>);

/// One way to a candidate: its conditions, and the checks that it passes.
#[derive(Clone, Default)]
struct Route<'n> {
    literals: Vec<Literal<'n>>,
    checks: Vec<&'n Node>,
}

impl Separator<'_> {
    pub(super) fn cases(self, reducer: Reducer, body: &Node) -> Result<Vec<Case>, Obstacle> {
        let (mut body, mut offers) = (body.clone(), Vec::new());
        body.rewrite(&mut |part| self.split_distance(part));
        self.offers(&body, Route::default(), &mut offers).ok_or(MIXED)?;
        let adds_nothing = |value: &Node| matches!(value.bare().kind, Kind::Integer { value: 0, .. });
        offers.retain(|(_, value)| !(reducer == Reducer::Sum && adds_nothing(value)));
        (1..=MOST_CASES).contains(&offers.len()).then_some(()).ok_or(MIXED)?;
        offers.iter().map(|(route, value)| self.case(reducer, route, value)).collect()
    }

    /// Makes two candidates of one that has a distance between a term and the cell, one for each side.
    fn split_distance(self, offer: &mut Node) {
        let ends = |part: &Node| -> Option<[Node; 2]> {
            let difference = match part.method("abs").map(|receiver| &receiver[0].bare().kind) {
                Some(Kind::Binary {
                    operator: Operator::Subtract, left, right, arithmetic: Arithmetic::Own, ..
                }) => [&**left, right],
                _ => <&[Node; 2]>::try_from(part.method("abs_diff")?).ok()?.each_ref(),
            };
            self.varies(part).is_none().then(|| difference.map(|end| end.clone().parenthesised()))
        };
        let is_offer =
            matches!(offer.kind, Kind::Offer(_)) && offer.descendants().all(|part| part.method("pow").is_none());
        let Some((print, [a, b])) =
            offer.descendants().filter(|_| is_offer).find_map(|part| Some((part.fingerprint(), ends(part)?)))
        else {
            return;
        };
        let [above, below] = [[&a, &b], [&b, &a]].map(|[greater, less]| {
            let mut side = offer.clone();
            side.rewrite(&mut |part| {
                if part.form().is_some() && part.fingerprint() == print {
                    *part = greater.clone().applied(Operator::Subtract, less.clone(), Arithmetic::Own);
                }
            });
            side
        });
        *offer = a.compared(Relation::GreaterOrEqual, b, Comparison::Rust).branch(above, Some(below));
    }

    fn offers<'n>(self, node: &'n Node, mut route: Route<'n>, found: &mut Vec<(Route<'n>, &'n Node)>) -> Option<()> {
        match &node.kind {
            _ if found.len() > 2 * MOST_CASES => return None,
            Kind::Offer(value) => found.push((route, value)),
            Kind::Candidates(each) => each.iter().try_for_each(|one| self.offers(one, route.clone(), found))?,
            Kind::Block { statements, tail } => {
                route.checks.extend(statements.iter().map(Statement::as_check).collect::<Option<Vec<_>>>()?);
                self.offers(tail.as_ref()?, route, found)?;
            }
            Kind::If { condition, then, otherwise } if !condition.binds() => {
                for (arm, truth) in [(&**then, true)].into_iter().chain(otherwise.as_deref().map(|arm| (arm, false))) {
                    for literals in self.ways(condition, truth)? {
                        let literals = [&route.literals[..], &literals].concat();
                        self.offers(arm, Route { literals, checks: route.checks.clone() }, found)?;
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// The ways, of which no two hold together, for a condition to have a truth.
    fn ways(self, condition: &Node, truth: bool) -> Option<Vec<Vec<Literal<'_>>>> {
        Some(match (&condition.unbraced().kind, &condition.unbraced().children()[..]) {
            _ if self.varies(condition).is_some() => vec![vec![(condition, Err(truth))]],
            (Kind::Host(Host { form: Form::Not, .. }), [inner]) => self.ways(inner, !truth)?,
            (Kind::Host(Host { form: form @ (Form::And | Form::Or), .. }), [left, right]) => {
                let goes_on = *form == Form::And;
                let (firsts, seconds) = (self.ways(left, goes_on)?, self.ways(right, truth)?);
                let both =
                    firsts.iter().flat_map(|first| seconds.iter().map(move |second| [&first[..], second].concat()));
                let early = if truth == goes_on { Vec::new() } else { self.ways(left, truth)? };
                Some(early.into_iter().chain(both).collect::<Vec<_>>()).filter(|ways| ways.len() <= MOST_CASES)?
            }
            (Kind::Compare { relation, mode: Comparison::Rust | Comparison::Exact, .. }, _) => {
                let relations = match if truth { *relation } else { relation.opposite() } {
                    Relation::NotEqual => vec![Relation::Less, Relation::Greater],
                    other => vec![other],
                };
                relations.into_iter().map(|relation| vec![(condition.unbraced(), Ok(relation))]).collect()
            }
            _ => return None,
        })
    }

    fn case(self, reducer: Reducer, route: &Route, value: &Node) -> Result<Case, Obstacle> {
        let (function, mut guards, mut filter) = (self.filling.function, Vec::new(), None::<Filter>);
        // Whether a condition has been passed that the terms do not heed, and one that the cell does not.
        let mut unheeded = [false; 2];
        for &(condition, wanted) in &route.literals {
            let (relation, [left, right]) = match (wanted, &condition.children()[..], self.varies(condition)) {
                (Err(wanted), _, Some(varies)) => {
                    let is_speculated = unheeded[usize::from(varies != Varies::ByPlace)];
                    check_speculation(function, condition, is_speculated)?;
                    unheeded[1] |= varies == Varies::ByPlace;
                    guards.push(Guard::Test { condition: condition.clone(), wanted, varies, is_speculated });
                    continue;
                }
                (Ok(relation), &[left, right], _) => (relation, [left, right]),
                _ => return Err(MIXED),
            };
            if let Some(difference) = self.linear(left, Some(right)) {
                let difference = difference.speculated(function, unheeded)?;
                let bounds: &[_] = match relation {
                    Relation::Less => &[(-1, -1)],
                    Relation::LessOrEqual => &[(-1, 0)],
                    Relation::Greater => &[(1, -1)],
                    Relation::GreaterOrEqual => &[(1, 0)],
                    Relation::Equal | Relation::NotEqual => &[(1, 0), (-1, 0)],
                };
                for &(times, added) in bounds {
                    guards.push(Guard::Clip(difference.clone().scaled(times, added).ok_or(MIXED)?));
                }
                continue;
            }
            let ((side, relation), filter) =
                (self.side(left, relation, right, unheeded)?, filter.get_or_insert_default());
            let is_second = match relation {
                Relation::Equal => filter.equal.replace(side).is_some(),
                _ => filter.ordered.replace((side, relation)).is_some(),
            };
            unheeded = [true; 2];
            if is_second {
                return Err("it compares more than one key by order, or more than one for equality");
            }
        }
        let case = Case { value: self.value(reducer, route, value)?.speculated(function, unheeded)?, guards, filter };
        if case.filter.is_some() && reducer != Reducer::Sum && case.value.products.len() > 1 {
            return Err("it both compares keys and multiplies a term by the cell's");
        } else if case.filter.is_some()
            && case.terms().flat_map(Node::descendants).any(|part| self.may_be_unfilled(part))
        {
            return Err("only a comparison of keys may keep it from reading a cell that is not filled yet");
        }
        Ok(case)
    }

    fn may_be_unfilled(self, node: &Node) -> bool {
        let is_looked_up =
            |subscript: &Node| subscript.mentions(self.variable) && self.linear(subscript, None).is_none();
        node.read()
            .is_some_and(|read| self.filling.tables.contains(&read.table) && read.subscripts.iter().any(is_looked_up))
    }

    fn side(
        self,
        left: &Node,
        relation: Relation,
        right: &Node,
        unheeded: [bool; 2],
    ) -> Result<(Side, Relation), Obstacle> {
        let function = self.filling.function;
        let callee = |side: &Node| (side.form() == Some(&Form::Call)).then(|| side.children()[0].fingerprint());
        let is_known = |side: &Node| {
            let is_open = |part: &&Node| part.origin.is_some_and(|of| function[of].class == CellClass::Unknown);
            function.has_own_type(side) && (side.read().is_some() || !side.value_positions().iter().any(is_open))
        };
        let have_types =
            (is_known(left) && is_known(right)) || (callee(left).is_some() && callee(left) == callee(right));
        let (sides, relation) = match [left, right].map(|side| self.varies(side)) {
            [Some(Varies::ByPlace), Some(Varies::ByCell)] if have_types => ([left, right], relation),
            [Some(Varies::ByCell), Some(Varies::ByPlace)] if have_types => ([right, left], relation.mirrored()),
            _ => {
                let difference = self.expander(Reading::Key).difference(left, Some(right)).ok_or(MIXED)?;
                matches!(&difference.products[..], [[_, factor]] if factor.as_constant() == Some(1))
                    .then_some(())
                    .ok_or(MIXED)?;
                return Ok((Side::Whole(difference.speculated(function, unheeded)?), relation));
            }
        };
        // A key that is linear in the variable might be what proves the order of a read.
        let is_lookup = |part: &Node| {
            part.read().is_some()
                || matches!(part.form(), Some(Form::Index | Form::Call | Form::Method(_) | Form::BitAnd))
        };
        sides[0]
            .descendants()
            .any(|part| is_lookup(part) && part.mentions(self.variable))
            .then_some(())
            .ok_or(MIXED)?;
        sides
            .iter()
            .zip(unheeded)
            .try_for_each(|(side, is_speculated)| check_speculation(function, side, is_speculated))?;
        Ok((Side::Ranked([0, 1].map(|side| (sides[side].clone(), unheeded[side])).into()), relation))
    }

    fn value(self, reducer: Reducer, route: &Route, value: &Node) -> Result<Separation, Obstacle> {
        let mut expander = self.expander(Reading::Candidate);
        let sign = if reducer == Reducer::Extreme(Extreme::Greatest) { -1 } else { 1 };
        let polynomial = expander.expand(value, self.filling.function[self.table].has_infinities).ok_or(MIXED)?;
        route.checks.iter().try_for_each(|check| expander.expand(check, false).map(drop)).ok_or(MIXED)?;
        let signed = Polynomial::default().plus(sign, &polynomial);
        let mut value = signed.and_then(|signed| expander.separate(&signed)).ok_or(MIXED)?;
        let one = Polynomial::constant(1);
        if reducer == Reducer::Sum {
            let constant = std::mem::take(&mut value.constant);
            let is_counted = constant.as_constant() != Some(0) || value.products.is_empty();
            value.products.extend(is_counted.then_some([one, constant]));
        } else if value.products.first().is_none_or(|[_, factor]| *factor != one) {
            value.products.insert(0, [Polynomial::default(), one]);
        }
        if reducer != Reducer::Sum && value.products.len() > 2 {
            return Err(
                "its candidates have more than one product of a term in its variable and a term in the cell's indices",
            );
        }
        Ok(value)
    }
}

impl Case {
    /// Each expression that it evaluates, and whether the terms do.
    pub fn parts(&self) -> Vec<(&Node, bool)> {
        let (mut parts, mut separations) = (Vec::new(), vec![&self.value]);
        for guard in &self.guards {
            match guard {
                Guard::Test { condition, varies, .. } => parts.push((condition, *varies == Varies::ByPlace)),
                Guard::Clip(clip) => separations.push(clip),
            }
        }
        for side in self.filter.iter().flat_map(Filter::sides) {
            match side {
                Side::Ranked(sides) => parts.extend([(&sides[0].0, true), (&sides[1].0, false)]),
                Side::Whole(difference) => separations.push(difference),
            }
        }
        for separation in separations {
            let operands = separation.operands.iter().enumerate();
            parts.extend(operands.map(|(number, operand)| (&operand.node, separation.is_in_terms(number))));
        }
        parts
    }

    pub fn terms(&self) -> impl Iterator<Item = &Node> {
        self.parts().into_iter().filter(|(_, is_term)| *is_term).map(|(node, _)| node)
    }
}

impl Filter {
    fn sides(&self) -> impl Iterator<Item = &Side> {
        self.equal.iter().chain(self.ordered.iter().map(|(side, _)| side))
    }
}
