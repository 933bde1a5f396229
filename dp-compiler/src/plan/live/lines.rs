//! Whole numbers as lines in one variable, from which it follows where a read or a comparison can lead.

use crate::analyse::dependence::uncapped;
use crate::ir::*;

/// `slope * variable + at_zero`.
#[derive(Clone)]
pub struct Line {
    pub slope: i8,
    pub at_zero: Node,
}

pub struct Liner<'a> {
    pub function: &'a Function,
    pub variable: BindingId,
    /// Whether a node has one value whatever the variable is, and may be evaluated.
    pub is_fixed: &'a dyn Fn(&Node) -> bool,
    /// The variables of `for`s, each with lines that it is not below, and that it is not above.
    pub counters: &'a [(BindingId, [Vec<Line>; 2])],
}

impl Line {
    fn constant(value: i128, like: &Node) -> Self {
        Self { slope: 0, at_zero: Node::integer(value, Arithmetic::Index, like.location) }
    }

    pub fn applied(&self, operator: Operator, other: &Self) -> Option<Self> {
        let slope = if operator == Operator::Add { self.slope + other.slope } else { self.slope - other.slope };
        let at_zero = self.at_zero.clone().applied(operator, other.at_zero.clone(), Arithmetic::Index);
        (slope.abs() <= 1).then_some(Self { slope, at_zero })
    }
}

impl Liner<'_> {
    /// The line that a node is.
    pub fn line(&self, node: &Node) -> Option<Line> {
        match &node.kind {
            &Kind::Integer { value, .. } if is_whole(node) => Some(Line::constant(value, node)),
            _ if node.variable() == Some(self.variable) => Some(Line { slope: 1, ..Line::constant(0, node) }),
            _ if (self.is_fixed)(node) && self.function.has_own_type(node) => {
                let is_exact = node.arithmetic() == Some(Arithmetic::Index);
                let at_zero = if is_exact { node.clone() } else { node.clone().admitted(Arithmetic::Index) };
                Some(Line { slope: 0, at_zero })
            }
            Kind::Binary { operator: operator @ (Operator::Add | Operator::Subtract), left, right, .. }
                if is_whole(node) =>
            {
                self.line(left)?.applied(*operator, &self.line(right)?)
            }
            _ => self.line(wrapped(node)?),
        }
    }

    /// Lines that a node is not below, and that it is not above.
    pub fn ends(&self, node: &Node) -> [Vec<Line>; 2] {
        if let Some(line) = self.line(node) {
            return [vec![line.clone()], vec![line]];
        }
        let combined = |operator: Operator, left: &Node, right: &Node| {
            let (left, right) = (self.ends(left), self.ends(right));
            [0, 1].map(|end| {
                let others = &right[end ^ usize::from(operator == Operator::Subtract)];
                left[end]
                    .iter()
                    .flat_map(|line| others.iter().filter_map(|other| line.applied(operator, other)))
                    .collect()
            })
        };
        match &node.kind {
            Kind::Variable(variable, _) => self
                .counters
                .iter()
                .find(|(counter, _)| counter == variable)
                .map(|(_, ends)| ends.clone())
                .unwrap_or_default(),
            Kind::Binary { operator: operator @ (Operator::Add | Operator::Subtract), left, right, .. }
                if is_whole(node) =>
            {
                combined(*operator, left, right)
            }
            Kind::Reduce(_) if is_whole(node) => [(0, Extreme::Greatest), (1, Extreme::Least)].map(|(end, side)| {
                let candidates =
                    Some(uncapped(node, side)).filter(|candidates| candidates.len() > 1).unwrap_or_default();
                candidates.into_iter().flat_map(|candidate| self.ends(candidate)[end].clone()).collect()
            }),
            Kind::Host(Host { holes, .. })
                if node.method("saturating_sub").is_some()
                    && self.function.dimension_of(&holes[0]).is_some_and(Dimension::is_usize) =>
            {
                let (left, right) = (&holes[0], &holes[1]);
                let [mut firsts, _] = combined(Operator::Subtract, left, right);
                firsts.push(Line::constant(0, node));
                [firsts, self.ends(left)[1].clone()]
            }
            _ => wrapped(node).map(|operand| self.ends(operand)).unwrap_or_default(),
        }
    }

    /// Lines that the items of a range are not below, and that they are not above.
    pub fn of_range(&self, Rounds { first, end, inclusive, .. }: Rounds) -> [Vec<Line>; 2] {
        let ([firsts, _], [_, ends]) = (self.ends(first), self.ends(end));
        let beyond = Line::constant((!inclusive).into(), end);
        [firsts, ends.iter().filter_map(|end| end.applied(Operator::Subtract, &beyond)).collect()]
    }
}

/// Whether its value, if it has one, is that of whole numbers.
fn is_whole(node: &Node) -> bool {
    matches!(node.arithmetic(), Some(Arithmetic::Index | Arithmetic::Own | Arithmetic::Rust))
}

/// The operand of a conversion to whole numbers, or of a pinned type.
fn wrapped(node: &Node) -> Option<&Node> {
    (matches!(node.kind, Kind::Admit { .. }) && is_whole(node) || node.form() == Some(&Form::Typed))
        .then(|| node.children()[0])
}
