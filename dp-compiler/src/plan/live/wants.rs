//! Which cells of a row may live. This follows the test for dead cells, for a whole row at once.

use super::lines::{Line, Liner};
use super::{is_dead_outside, margins};
use crate::analyse::affine::Affine;
use crate::analyse::dead;
use crate::analyse::facts::Effects;
use crate::ir::*;
use crate::plan::Filling;
use std::cmp::Ordering;

/// Reads at offsets up to this are not worth following one by one.
const NEAR: i128 = 8;

/// Those that may live, of the columns in question.
pub enum Want {
    All,
    Each(Vec<Want>),
    Read(Box<Reading>),
    /// Where a condition may hold, and where it may fail.
    Split(Box<(Condition, [Want; 2])>),
    /// A `let` that is the same in all of them, for the wants after it.
    Let(Box<Statement>),
    /// A `for` over such items.
    For(Box<(Pattern, Node, Want)>),
}

pub struct Reading {
    pub table: TableId,
    pub row: Node,
    /// Lines in the reader's column that the column read is not below, and not above.
    pub ends: [Vec<Line>; 2],
    /// Whether it is dead beyond the rows, and elsewhere out of range.
    pub is_dead_outside: [bool; 2],
    /// Whether it may come before its cell is filled.
    pub is_checked: bool,
}

pub enum Condition {
    Unknown,
    /// It is the same throughout the row.
    Fixed(Node),
    /// A line in the column, compared with 0.
    Sign(Line, Relation),
    Not(Box<Condition>),
    And(Box<[Condition; 2]>),
}

#[derive(Clone)]
pub(super) struct Finder<'a> {
    filling: Filling<'a>,
    /// The tables that have a history, and those that share this one's.
    tracked: &'a [TableId],
    own: &'a [TableId],
    table: &'a Table,
    /// The variables of the rule that are the same throughout the row.
    fixed: Vec<BindingId>,
    counters: Vec<(BindingId, [Vec<Line>; 2])>,
    /// Whether perhaps no cell of the row comes here.
    is_speculative: bool,
}

impl<'a> Finder<'a> {
    /// A table's wants, and whether they are *steady*: from the third row on, only live cells can make them grow.
    pub fn cells(filling: Filling<'a>, tracked: &'a [TableId], own: &'a [TableId], table: TableId) -> (Want, bool) {
        let table = &filling.function[table];
        let fixed = vec![table.dimensions[0].binding];
        let finder = Self { filling, tracked, own, table, fixed, counters: Vec::new(), is_speculative: false };
        let want = finder.clone().clauses(&dead::of_cells(filling.function, table));
        let is_steady = finder.is_steady(&want, table.is_jagged());
        (want, is_steady)
    }

    fn clauses(mut self, tests: &[Clause]) -> Want {
        let Some((test, others)) = tests.split_first() else { return Want::All };
        let mut conditions = Vec::new();
        for (index, pinned) in self.table.dimensions.iter().zip(&test.head) {
            let Some(pinned) = pinned else { continue };
            let own = Node::new(Kind::Variable(index.binding, index.name.clone()), pinned.location)
                .admitted(Arithmetic::Index);
            let equal = own.compared(Relation::Equal, pinned.clone(), Comparison::Exact);
            conditions.push(if index.range().is_some() { self.condition(&equal) } else { self.unknown() });
        }
        conditions.extend(test.guard.iter().map(|guard| self.condition(guard)));
        let matched = self.clone().test(&test.value);
        match conditions.into_iter().reduce(|first, second| Condition::And([first, second].into())) {
            Some(condition) => Want::Split((condition, [matched, self.clauses(others)]).into()),
            None => matched,
        }
    }

    fn test(mut self, node: &Node) -> Want {
        let each = |finder: &Self, nodes: Vec<&Node>| {
            finder.merged(nodes.into_iter().map(|node| finder.clone().test(node)).collect())
        };
        match &node.kind {
            Kind::Bool(false) => Want::All,
            Kind::Compare { left, .. } => left.read().and_then(|read| self.read(read)).map_or(Want::All, Want::Read),
            Kind::Host(Host { form: Form::Or, holes, .. }) => match self.clone().test(&holes[0]) {
                Want::All => self.test(&holes[1]),
                first => first,
            },
            // A variable's test has been followed where it is declared.
            Kind::Bool(true) | Kind::Host(Host { form: Form::Path, .. }) => Want::Each(Vec::new()),
            Kind::Reduce(_) | Kind::Candidates(_) | Kind::Offer(_) => each(&self, node.children()),
            Kind::If { condition, then, otherwise } => {
                let condition = self.condition(condition);
                Want::Split(
                    (condition, [self.clone().test(then), each(&self, otherwise.as_deref().into_iter().collect())])
                        .into(),
                )
            }
            Kind::Match { .. } => each(&Self { is_speculative: true, ..self }, node.operands()),
            Kind::Block { statements, tail } if !node.may_shadow() => {
                let mut wants: Vec<Want> =
                    statements.iter().filter_map(|statement| self.statement(statement)).collect();
                wants.extend(tail.iter().map(|tail| self.clone().test(tail)));
                self.merged(wants)
            }
            Kind::For { pattern, items, body, .. } => {
                let range = pattern.name().filter(|&name| !self.function()[name].mutable).zip(items.rounds());
                if self.is_fixed(items) && (range.is_none() || body.mentions(self.table.dimensions[1].binding)) {
                    self.fixed.extend(&pattern.bindings);
                    return Want::For((pattern.clone(), Node::clone(items), self.test(body)).into());
                }
                self.counters
                    .extend(range.map(|(counter, rounds)| (counter, self.with_liner(|liner| liner.of_range(rounds)))));
                Self { is_speculative: true, ..self }.test(body)
            }
            Kind::Host(Host { form: Form::Diverges, .. }) if !node.panics() => Want::Each(Vec::new()),
            _ => Want::All,
        }
    }

    /// All the wants, with neighbouring reads of one row as one.
    fn merged(&self, wants: Vec<Want>) -> Want {
        let mut all: Vec<Want> = Vec::new();
        let declares = |wants: &[Want]| wants.iter().any(|want| matches!(want, Want::Let(_)));
        let offset = |lines: &[Line]| match lines {
            [Line { slope: 1, at_zero }] => {
                Affine::of(self.function(), &[], at_zero)?.as_constant().filter(|offset| offset.abs() <= NEAR)
            }
            _ => None,
        };
        let key = |read: &Reading| {
            let is_near = read.ends.iter().all(|lines| offset(lines).is_some())
                && self.own.contains(&read.table)
                && !read.is_checked;
            is_near.then(|| (read.row.fingerprint(), read.is_dead_outside))
        };
        for want in wants.into_iter().flat_map(|want| match want {
            Want::Each(wants) if !declares(&wants) => wants,
            other => vec![other],
        }) {
            let mut reads =
                all.iter_mut().filter_map(|want| if let Want::Read(read) = want { Some(read) } else { None });
            if let Want::Read(read) = &want
                && let Some(like) = reads.find(|other| key(read).is_some() && key(other) == key(read))
            {
                for (end, is_wider) in [Ordering::Less, Ordering::Greater].into_iter().enumerate() {
                    if offset(&read.ends[end]).cmp(&offset(&like.ends[end])) == is_wider {
                        like.ends[end].clone_from(&read.ends[end]);
                    }
                }
            } else {
                all.push(want);
            }
        }
        Want::Each(all)
    }

    fn statement(&mut self, statement: &Statement) -> Option<Want> {
        match statement {
            Statement::Let { pattern, value: Some(value), .. } if dead::is_test(pattern) => {
                Some(self.clone().test(value))
            }
            // Inside a `for` that is not run, it could hide a variable of that one's range.
            Statement::Let { pattern, value: Some(value), otherwise: None, .. }
                if self.counters.is_empty()
                    && self.is_fixed(value)
                    && !pattern.bindings.iter().any(|&it| self.function()[it].mutable) =>
            {
                self.fixed.extend(&pattern.bindings);
                Some(Want::Let(statement.clone().into()))
            }
            _ => {
                self.is_speculative |= !statement.nodes().iter().all(|node| self.function().is_transparent(node));
                None
            }
        }
    }

    fn read(&self, read: &Read) -> Option<Box<Reading>> {
        let (function, target) = (self.function(), &self.function()[read.table]);
        let [row, column, others @ ..] = &read.subscripts[..] else { return None };
        let is_inside = |(dimension, subscript): (&Dimension, &Node)| {
            let is_own = function
                .dimension_of(subscript.bare())
                .is_some_and(|own| Affine::ends(function, own) == Affine::ends(function, dimension));
            let is_fixed = |index: Affine| {
                margins(function, dimension, &index).iter().all(|margin| margin.is_some_and(|it| it >= 0))
            };
            matches!(dimension.extent, Extent::Bool)
                || is_own
                || Affine::of(function, &[], subscript).is_some_and(is_fixed)
        };
        let mut is_dead_outside = is_dead_outside(function, target);
        let stays_inside =
            is_dead_outside[1] || (!target.is_jagged() && target.dimensions[2..].iter().zip(others).all(is_inside));
        // A subscript that has a fault makes no read, and so no dead one.
        let may_divide_by_zero = |part: &Node| {
            matches!(&part.kind, Kind::Binary { operator: Operator::Divide | Operator::Remainder, right, .. }
                if !matches!(right.kind, Kind::Integer { value: 1.., .. }) && !self.is_fixed(part))
        };
        let has_value = !read.subscripts.iter().flat_map(Node::descendants).any(may_divide_by_zero);
        (self.tracked.contains(&read.table) && self.is_fixed(row) && stays_inside && has_value).then_some(())?;
        // Before it is out of range, a subscript in a type of its own may overflow.
        is_dead_outside[1] &= !column
            .descendants()
            .any(|part| matches!(part.kind, Kind::Binary { arithmetic: Arithmetic::Own, .. }) && !self.is_fixed(part));
        let (ends, is_checked) =
            (self.with_liner(|liner| liner.ends(column)), self.filling.checks.contains_key(&read.id));
        Some(Reading { table: read.table, row: row.clone(), ends, is_dead_outside, is_checked }.into())
    }

    fn condition(&mut self, node: &Node) -> Condition {
        let not = |condition| Condition::Not(Box::new(condition));
        match &node.kind {
            Kind::Host(Host { form: Form::Not, holes, .. }) if holes[0].is_condition() => {
                not(self.condition(&holes[0]))
            }
            Kind::Host(Host { form: Form::And, holes, .. }) => {
                Condition::And([0, 1].map(|side| self.condition(&holes[side])).into())
            }
            Kind::Host(Host { form: Form::Or, holes, .. }) => {
                not(Condition::And([0, 1].map(|side| not(self.condition(&holes[side]))).into()))
            }
            _ if self.is_fixed(node) => Condition::Fixed(node.clone()),
            Kind::Compare { relation, left, right, mode: Comparison::Exact, .. } => {
                let difference =
                    self.with_liner(|liner| liner.line(left)?.applied(Operator::Subtract, &liner.line(right)?));
                difference.map_or_else(|| self.unknown(), |line| Condition::Sign(line, *relation))
            }
            _ => self.unknown(),
        }
    }

    fn unknown(&mut self) -> Condition {
        self.is_speculative = true;
        Condition::Unknown
    }

    fn function(&self) -> &'a Function {
        self.filling.function
    }

    fn with_liner<R>(&self, find: impl FnOnce(Liner) -> R) -> R {
        let (variable, is_fixed) = (self.table.dimensions[1].binding, &|node: &Node| self.is_fixed(node));
        find(Liner { function: self.function(), variable, is_fixed, counters: &self.counters })
    }

    /// Whether it has one value throughout the row, and may be evaluated before it.
    fn is_fixed(&self, node: &Node) -> bool {
        let function = self.function();
        node.variables().all(|variable| function[variable].role == Role::Outer || self.fixed.contains(&variable))
            && !function.may(node, Effects::READ | Effects::BIND | Effects::JUMP | Effects::HIDE)
            && (!self.is_speculative || function.is_harmless(node))
    }

    /// Where the columns in question may differ between rows, it `varies`.
    fn is_steady(&self, want: &Want, varies: bool) -> bool {
        match want {
            Want::All => !varies,
            Want::Let(_) => true,
            Want::Each(wants) => wants.iter().all(|want| self.is_steady(want, varies)),
            Want::For(parts) => self.is_steady(&parts.2, varies || self.varies(&parts.1)),
            Want::Read(reading) => {
                let moves = reading.ends.iter().flatten().any(|line| self.varies(&line.at_zero));
                self.own.contains(&reading.table) && (reading.is_dead_outside[1] || !(varies || moves))
            }
            Want::Split(parts) => match self.late_truth(&parts.0) {
                Some(truth) => self.is_steady(&parts.1[usize::from(!truth)], varies),
                None => parts.1.iter().all(|want| self.is_steady(want, varies || self.shifts(&parts.0))),
            },
        }
    }

    fn varies(&self, node: &Node) -> bool {
        node.variables().any(|variable| self.function()[variable].role != Role::Outer)
    }

    /// Whether it may part the columns of two late rows differently.
    fn shifts(&self, condition: &Condition) -> bool {
        match condition {
            _ if self.late_truth(condition).is_some() => false,
            Condition::Unknown => false,
            Condition::Fixed(node) | Condition::Sign(Line { at_zero: node, .. }, _) => self.varies(node),
            Condition::Not(opposite) => self.shifts(opposite),
            Condition::And(both) => both.iter().any(|each| self.shifts(each)),
        }
    }

    /// What a condition is in every row but the first two.
    fn late_truth(&self, condition: &Condition) -> Option<bool> {
        match condition {
            Condition::Not(opposite) => self.late_truth(opposite).map(|truth| !truth),
            Condition::And(both) => match both.each_ref().map(|each| self.late_truth(each)) {
                [Some(false), _] | [_, Some(false)] => Some(false),
                [first, second] => first.and(second),
            },
            Condition::Fixed(Node {
                kind: Kind::Compare { relation, left, right, mode: Comparison::Exact, .. },
                ..
            }) => {
                let (function, rows, is_up) =
                    (self.function(), &self.table.dimensions[0], self.filling.nest.direction == Direction::Up);
                let difference = Affine::of(function, &[], left)?.plus(-1, &Affine::of(function, &[], right)?)?;
                let round = Affine::variable(rows.binding)
                    .plus(-1, Affine::ends(function, rows)[usize::from(!is_up)].as_ref()?)?;
                let is_near = |&slope: &i128| {
                    difference
                        .clone()
                        .plus(-slope, &round)
                        .and_then(|it| it.as_constant())
                        .is_some_and(|it| (-1..=1).contains(&it))
                };
                [1, -1]
                    .into_iter()
                    .find(is_near)
                    .map(|slope| relation.holds(if is_up { slope.cmp(&0) } else { 0.cmp(&slope) }))
            }
            _ => None,
        }
    }
}
