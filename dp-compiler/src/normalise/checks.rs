//! Drops the checks that cannot fault, or whose faults the rule meets anyway.

use super::Rules;
use crate::analyse::affine::Affine;
use crate::analyse::dependence::uncapped;
use crate::ir::*;
use std::mem::discriminant;

/// Whether `scope` evaluates `part` whichever way it goes, in every fill.
pub fn is_evaluated(part: &Node, scope: &Node) -> bool {
    let (arithmetic, print) = (part.arithmetic(), part.fingerprint());
    let is_it = |node: &Node| {
        discriminant(&node.kind) == discriminant(&part.kind)
            && node.arithmetic() == arithmetic
            && node.fingerprint() == print
    };
    reaches(scope, &is_it, false)
}

/// A plan may work out a whole number such as `j - 1` from its place in the loops, and never evaluate it.
fn reaches(node: &Node, is_it: &dyn Fn(&Node) -> bool, mut is_whole: bool) -> bool {
    is_whole = match node.kind {
        Kind::Admit { arithmetic, .. } => arithmetic == Arithmetic::Index,
        _ => is_whole && matches!(node.bare().kind, Kind::Binary { .. } | Kind::Negate { .. }),
    };
    let (children, finds) = (node.children(), |child: &&Node| reaches(child, is_it, is_whole));
    (!is_whole && is_it(node))
        || children.iter().take(node.certain_children()).any(finds)
        || (matches!(node.kind, Kind::If { otherwise: Some(_), .. }) && children[1..].iter().all(finds))
}

pub fn drop_redundant(Rules { function, table, clauses }: Rules) {
    let mut known = Known { function, natural: Vec::new() };
    for index in &function[table].dimensions {
        let [first, _] = Affine::ends(function, index);
        known.natural.extend(first.and_then(|first| Affine::variable(index.binding).plus(-1, &first)));
    }
    for clause in clauses {
        clause.guard.iter_mut().for_each(|guard| known.visit(guard));
        let mut inside = known.clone();
        clause.guard.iter().for_each(|guard| inside.assume(guard, true));
        inside.visit(&mut clause.value);
        let mut pinned =
            function[table].dimensions.iter().zip(&clause.head).filter_map(|(index, at)| Some((index, at.as_ref()?)));
        match (pinned.next(), pinned.next(), &clause.guard) {
            (None, _, Some(guard)) => known.assume(guard, false),
            (Some((index, at)), None, None) => {
                let beyond = Affine::of(function, &[], at).and_then(|at| Affine::variable(index.binding).plus(-1, &at));
                known
                    .natural
                    .iter_mut()
                    .filter(|fact| Some(&**fact) == beyond.as_ref())
                    .for_each(|fact| fact.constant -= 1);
            }
            _ => {}
        }
    }
}

#[derive(Clone)]
struct Known<'f> {
    function: &'f Function,
    /// Sums that are at least 0 here.
    natural: Vec<Affine>,
}

impl Known<'_> {
    fn difference(&self, left: &Node, right: &Node, less: i128) -> Option<Affine> {
        let of = |node| Affine::of(self.function, &[], node);
        of(left)?.plus(-1, &of(right)?)?.plus(-1, &Affine::constant(less))
    }

    fn assume(&mut self, condition: &Node, truth: bool) {
        match &condition.kind {
            Kind::Host(Host { form, holes, .. }) if *form == if truth { Form::And } else { Form::Or } => {
                holes.iter().for_each(|part| self.assume(part, truth));
            }
            Kind::Compare { relation, left, right, mode: Comparison::Exact, .. } => {
                self.natural.extend(match if truth { *relation } else { relation.opposite() } {
                    Relation::GreaterOrEqual | Relation::Equal => self.difference(left, right, 0),
                    Relation::Greater => self.difference(left, right, 1),
                    Relation::LessOrEqual => self.difference(right, left, 0),
                    Relation::Less => self.difference(right, left, 1),
                    Relation::NotEqual => None,
                });
            }
            _ => {}
        }
    }

    /// Whether the check is a sum or a difference of `usize`s that is known to fit.
    fn passes(&self, check: &Node) -> bool {
        let Kind::Binary { operator, left, right, arithmetic: Arithmetic::Own, .. } = &check.kind else { return false };
        let is_usize = |side: &Node| self.function.dimension_of(side).is_some_and(Dimension::is_usize);
        let is_below = |fact: &Affine, sum: Option<Affine>| {
            sum.and_then(|sum| sum.plus(-1, fact)?.as_constant()).is_some_and(|slack| slack >= 0)
        };
        let fits = match operator {
            Operator::Subtract => self.natural.iter().any(|fact| is_below(fact, self.difference(left, right, 0))),
            // No fill lives to count that far.
            Operator::Add => is_usize(left) && matches!(right.bare().kind, Kind::Integer { value: 0..=64, .. }),
            _ => false,
        };
        fits && (is_usize(left) || is_usize(right))
    }

    fn visit(&self, node: &mut Node) {
        let mut inside = [self.clone(), self.clone()];
        match &mut node.kind {
            Kind::If { condition, .. } => _ = (inside[0].assume(condition, true), inside[1].assume(condition, false)),
            Kind::For { pattern, items, .. } => {
                if let Some((variable, rounds)) = pattern.name().zip(items.rounds()) {
                    let variable =
                        Node::new(Kind::Variable(variable, self.function[variable].name.clone()), items.location);
                    let above = uncapped(rounds.first, Extreme::Greatest)
                        .into_iter()
                        .map(|first| self.difference(&variable, first, 0));
                    let below = uncapped(rounds.end, Extreme::Least)
                        .into_iter()
                        .map(|end| self.difference(end, &variable, (!rounds.inclusive).into()));
                    inside[0].natural.extend(above.chain(below).flatten());
                }
            }
            Kind::Block { statements, .. } => {
                let mut earlier = std::mem::take(statements);
                while let Some(statement) = earlier.pop() {
                    match statement.as_check() {
                        Some(check) if is_evaluated(check, node) => {}
                        // Its operands may still fault.
                        Some(check) if self.passes(check) => {
                            let parts =
                                check.children().into_iter().flat_map(|side| self.function.faulting_parts(side));
                            earlier.extend(parts.cloned().map(Statement::check));
                        }
                        _ => node.prepend([statement]),
                    }
                }
            }
            _ => {}
        }
        let is_branch = matches!(node.kind, Kind::If { .. } | Kind::For { .. });
        for (position, child) in node.children_mut().into_iter().enumerate() {
            if is_branch && position > 0 { inside[position - 1].visit(child) } else { self.visit(child) }
        }
    }
}
