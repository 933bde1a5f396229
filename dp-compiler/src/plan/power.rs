//! Whether a group's rows can be skipped by a matrix power: away from the ends of the outermost loop, each must be one
//! and the same linear function of those before it. The runtime finds the weights.

use super::loops::Strategies;
use super::{Filling, Refusal, Traversal};
use crate::analyse::affine::{Affine, Atom};
use crate::diagnostics::tidy;
use crate::ir::*;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// A row that is further from both ends lies in the middle.
const WIDEST_MARGIN: usize = 1 << 10;

pub struct Power {
    /// The extreme that the rules take of cells plus weights. With none, they add multiples of residues.
    pub side: Option<Extreme>,
    /// How many of the first rounds, and of the last, have rules of their own.
    pub margins: [usize; 2],
    /// Whether the loops may take as many steps for one cell as a row has cells.
    pub is_dense: bool,
}

pub fn find(filling: Filling, traversal: &Traversal, strategies: &Strategies) -> Result<Power, Refusal> {
    let Filling { function, tables, nest, .. } = filling;
    suits_runtime(filling, traversal).map_err(Refusal::from)?;
    let (mut side, mut margins) = (None, [0; 2]);
    for table in tables.iter().map(|&table| &function[table]) {
        let (values, bounded) = (BTreeMap::new(), Vec::new());
        let mut prover =
            Prover { filling, table, values, bounded, side: &mut side, margins: &mut margins, unknowns: 0 };
        prover.clauses(&table.clauses)?;
        if table.dimensions.len() > 1 {
            prover.clauses(&table.sentinels)?;
        }
    }
    if nest.direction == Direction::Down {
        margins.reverse();
    }
    let mut nodes = tables.iter().flat_map(|&table| function[table].nodes()).flat_map(Node::descendants);
    let has_loop = nodes.any(|node| matches!(node.kind, Kind::For { .. }));
    Ok(Power {
        side: function[tables[0]].modulus.is_none().then(|| side.unwrap_or(Extreme::Least)),
        margins,
        is_dense: has_loop && !strategies.share() && traversal.carried().is_none(),
    })
}

fn suits_runtime(filling: Filling, traversal: &Traversal) -> Result<(), &'static str> {
    let Filling { function, tables, nest, .. } = filling;
    let (first, members) = (&function[tables[0]], || tables.iter().map(|&table| &function[table]));
    let modulus = |table: &Table| table.modulus.as_ref().map(Node::fingerprint);
    let is_alike = |table: &Table| {
        table.has_cells_of(first) && table.has_infinities == first.has_infinities && modulus(table) == modulus(first)
    };
    let rolls = |&table: &TableId| filling.window(table).is_some_and(|window| !window.takes_notes());
    let is_box = |table: &Table| !table.dimensions.iter().any(Dimension::is_jagged);
    let is_by_rows = nest.axes.iter().all(|&(_, dimension)| dimension == 0) && !matches!(traversal, Traversal::Tiles);
    let conditions = [
        (!function.is_const() && function.options.trace.is_none(), "a `const fn` or a trace visits every cell"),
        (!filling.is_bounded(), "it has a bound"),
        (!filling.reads.is_empty(), "no row follows from another"),
        (tables.iter().all(rolls) && !filling.is_replayed, "more than its latest rows is needed"),
        (filling.checks.is_empty(), "only the data can tell the order of its reads"),
        (is_by_rows && nest.has_one_range(function) && members().all(is_box), "its rows differ in shape"),
        (members().all(is_alike), "its tables differ in type, modulus or infinities"),
        (
            first.modulus.is_some() || matches!(first.class, CellClass::Integer { .. }),
            "its cells are neither residues nor spelt as integers",
        ),
    ];
    conditions.into_iter().try_for_each(|(holds, otherwise)| holds.then_some(()).ok_or(otherwise))
}

/// What an expression comes to in the rows between the margins.
#[derive(Clone)]
enum Value {
    /// It reads no cell of the group. Only a term in the row's index itself differs from row to row.
    Plain(Affine),
    /// A condition that the row's index decides.
    Settled(bool),
    Linear,
}

/// Goes through the clauses of one table.
struct Prover<'a> {
    filling: Filling<'a>,
    table: &'a Table,
    values: BTreeMap<BindingId, Value>,
    /// The variables of `for` loops, each with its ends less their terms in the row's index.
    bounded: Vec<(BindingId, [Option<Affine>; 2])>,
    side: &'a mut Option<Extreme>,
    /// At the low end of the range, and at the high end.
    margins: &'a mut [usize; 2],
    unknowns: usize,
}

impl Prover<'_> {
    fn clauses(&mut self, clauses: &[Clause]) -> Result<(), Refusal> {
        for clause in clauses {
            if let Some(Some(row)) = clause.head.first() {
                let row_sum = self.fixed(row)?;
                self.sign(self.row().plus(-1, &row_sum), row)?;
                continue;
            }
            clause.head.iter().flatten().try_for_each(|index| self.fixed(index).map(drop))?;
            let holds = clause.guard.as_ref().map_or(Ok(Some(true)), |guard| self.condition(guard))?;
            if holds != Some(false) {
                self.is_linear(&clause.value)?;
            }
            if holds == Some(true) && clause.head.iter().all(Option::is_none) {
                break;
            }
        }
        Ok(())
    }

    fn value(&mut self, node: &Node) -> Result<Value, Refusal> {
        let (function, children) = (self.filling.function, node.children());
        let is_whole = matches!(node.arithmetic(), Some(Arithmetic::Index | Arithmetic::Own));
        Ok(match &node.kind {
            Kind::Variable(binding, _) if !function[*binding].mutable => {
                self.values.get(binding).cloned().unwrap_or_else(|| Value::Plain(Affine::variable(*binding)))
            }
            Kind::Read(read) if self.filling.tables.contains(&read.table) => {
                let row = self.plain(children[0])?;
                if self.slope(&row) != 1 {
                    return Err(format!("`{}` does not move with the row", read.text));
                }
                children[1..].iter().try_for_each(|subscript| self.fixed(subscript).map(drop))?;
                Value::Linear
            }
            Kind::Host(Host { form: Form::Typed, .. }) => self.value(children[0])?,
            Kind::Admit { .. } if is_whole => Value::Plain(self.plain(children[0])?),
            Kind::Binary { operator: operator @ (Operator::Add | Operator::Subtract), .. } if is_whole => {
                let sign = if *operator == Operator::Add { 1 } else { -1 };
                let sum = self.plain(children[0])?.plus(sign, &self.plain(children[1])?);
                Value::Plain(sum.ok_or_else(|| self.varies(node))?)
            }
            Kind::Reduce(Reduce { reducer: Reducer::Extreme(side), .. })
                if is_whole
                    && children.len() == 2
                    && children.iter().all(|child| matches!(child.kind, Kind::Offer(_))) =>
            {
                let offers = node.offers();
                match self.compare(offers[0], offers[1], node)? {
                    (Some(order), [a, b]) => {
                        Value::Plain(if order.is_lt() == (*side == Extreme::Least) { a } else { b })
                    }
                    (None, [a, _]) => {
                        let slope = self.slope(&a);
                        Value::Plain(self.unknown().plus(slope, &self.row()).ok_or_else(|| self.varies(node))?)
                    }
                }
            }
            Kind::Compare { relation, left, right, .. } => match self.compare(left, right, node)? {
                (Some(order), _) => Value::Settled(relation.holds(order)),
                (None, _) => Value::Plain(self.unknown()),
            },
            Kind::Host(Host { form: form @ (Form::And | Form::Or), .. }) => {
                let (decisive, left) = (Some(*form == Form::Or), self.condition(children[0])?);
                let right = if left == decisive { left } else { self.condition(children[1])? };
                right
                    .filter(|_| left.is_some() || right == decisive)
                    .map_or(Value::Plain(self.unknown()), Value::Settled)
            }
            Kind::If { condition, .. } => match self.condition(condition)? {
                Some(holds) => self.any_of(children.get(if holds { 1 } else { 2 }).copied())?,
                None => self.any_of(node.operands())?,
            },
            Kind::Match { scrutinee, arms } => {
                let guards = arms.iter().filter_map(|arm| arm.guard.as_ref());
                guards.chain([&**scrutinee]).try_for_each(|steering| self.fixed(steering).map(drop))?;
                self.any_of(node.operands())?
            }
            Kind::Block { statements, tail } => {
                statements.iter().try_for_each(|statement| self.statement(statement))?;
                self.any_of(tail.as_deref())?
            }
            Kind::For { pattern, items, .. } => {
                self.items(pattern, items)?;
                self.any_of(node.operands())?
            }
            Kind::Offer(_) | Kind::Candidates(_) | Kind::Pick { .. } => self.any_of(node.operands())?,
            Kind::Decline
            | Kind::Reduce(Reduce { reducer: Reducer::Label(_), .. })
            | Kind::Host(Host { form: Form::Macro | Form::Other, .. }) => {
                return Err(format!("it cannot tell what `{}` depends on", tidy(node)));
            }
            _ => {
                let linear = children.iter().map(|child| self.is_linear(child)).collect::<Result<Vec<_>, _>>()?;
                if linear.contains(&true) {
                    return self
                        .keeps_linear(node, &linear)
                        .then_some(Value::Linear)
                        .ok_or_else(|| self.nonlinear(node));
                }
                let is_outer = node.variables().all(|binding| function[binding].role == Role::Outer);
                let sum = is_outer.then(|| Affine::of(function, &[], node)).flatten();
                Value::Plain(sum.unwrap_or_else(|| self.unknown()))
            }
        })
    }

    /// Whether an operator is linear, given which of its operands are. The others are the same in every row.
    fn keeps_linear(&mut self, node: &Node, linear: &[bool]) -> bool {
        let is_own =
            matches!(node.arithmetic(), Some(Arithmetic::Table(table)) if self.filling.tables.contains(&table));
        let is_modular = self.table.modulus.is_some();
        let mut takes = |side: Extreme| !is_modular && *self.side.get_or_insert(side) == side;
        match node.kind {
            Kind::Clamp { side: Extreme::Least, .. } => takes(Extreme::Greatest),
            Kind::Clamp { side: Extreme::Greatest, .. } => takes(Extreme::Least),
            _ if !is_own => false,
            Kind::Admit { .. } => true,
            Kind::Reduce(Reduce { reducer: Reducer::Extreme(side), .. }) => takes(side),
            Kind::Negate { .. } | Kind::Reduce(Reduce { reducer: Reducer::Sum, .. }) => is_modular,
            Kind::Binary { operator: Operator::Add, .. } => is_modular || linear.contains(&false),
            Kind::Binary { operator: Operator::Subtract, .. } => is_modular || !linear[1],
            Kind::Binary { operator: Operator::Multiply, .. } => is_modular && linear.contains(&false),
            _ => false,
        }
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Refusal> {
        match (statement.definition().filter(|&(name, _)| !self.filling.function[name].mutable), statement.as_check()) {
            (Some((name, value)), _) => self.value(value).map(|value| drop(self.values.insert(name, value))),
            (_, Some(check)) => self.value(check).map(drop),
            _ => statement.nodes().into_iter().try_for_each(|node| self.fixed(node).map(drop)),
        }
    }

    /// The items of a `for` must stay, or be a range whose ends move together.
    fn items(&mut self, pattern: &Pattern, items: &Node) -> Result<(), Refusal> {
        let name = pattern.name().filter(|&name| !self.filling.function[name].mutable);
        let Some((name, Rounds { first, end, .. })) = name.zip(items.rounds()) else {
            return self.fixed(items).map(drop);
        };
        let ends = [self.plain(first)?, self.plain(end)?];
        let (slope, row) = (self.slope(&ends[0]), self.row());
        let item = Affine::variable(name).plus(slope, &row).filter(|_| slope == self.slope(&ends[1]));
        self.values.insert(name, Value::Plain(item.ok_or_else(|| self.varies(items))?));
        self.bounded.push((name, ends.map(|end| end.plus(-slope, &row))));
        Ok(())
    }

    /// The value of something that is one of `branches`.
    fn any_of<'n>(&mut self, branches: impl IntoIterator<Item = &'n Node>) -> Result<Value, Refusal> {
        let is_linear =
            branches.into_iter().try_fold(false, |any, branch| self.is_linear(branch).map(|it| any | it))?;
        Ok(if is_linear { Value::Linear } else { Value::Plain(self.unknown()) })
    }

    /// Whether it is linear, and not just the same in every row.
    fn is_linear(&mut self, node: &Node) -> Result<bool, Refusal> {
        match self.value(node)? {
            Value::Plain(sum) if self.slope(&sum) != 0 => Err(self.varies(node)),
            value => Ok(matches!(value, Value::Linear)),
        }
    }

    fn plain(&mut self, node: &Node) -> Result<Affine, Refusal> {
        match self.value(node)? {
            Value::Plain(sum) => Ok(sum),
            Value::Settled(_) => Ok(self.unknown()),
            Value::Linear => Err(format!("`{}` steers the rule", tidy(node))),
        }
    }

    /// Something that is the same in every row.
    fn fixed(&mut self, node: &Node) -> Result<Affine, Refusal> {
        self.plain(node).and_then(|sum| if self.slope(&sum) == 0 { Ok(sum) } else { Err(self.varies(node)) })
    }

    /// Whether it holds, if the row's index decides that.
    fn condition(&mut self, node: &Node) -> Result<Option<bool>, Refusal> {
        match self.value(node)? {
            Value::Settled(holds) => Ok(Some(holds)),
            Value::Plain(_) => Ok(None),
            Value::Linear => Err(self.nonlinear(node)),
        }
    }

    /// Both sides, and their order if the row's index decides it.
    fn compare(&mut self, left: &Node, right: &Node, whole: &Node) -> Result<(Option<Ordering>, [Affine; 2]), Refusal> {
        let (left, right) = (self.plain(left)?, self.plain(right)?);
        let moves = self.slope(&left) != self.slope(&right);
        let order = moves.then(|| self.sign(left.clone().plus(-1, &right), whole)).transpose()?;
        Ok((order, [left, right]))
    }

    /// The sign that a sum which moves with the row keeps between the margins. Widens one of them to hold its zero.
    fn sign(&mut self, sum: Option<Affine>, node: &Node) -> Result<Ordering, Refusal> {
        let ends = Affine::ends(self.filling.function, &self.table.dimensions[0]);
        let slope = sum.as_ref().map(|sum| self.slope(sum)).filter(|slope| slope.abs() == 1);
        let margin = |end: usize| {
            let zero = self.row().plus(-slope?, sum.as_ref()?)?;
            let mut loops = self.bounded.iter().rev();
            let furthest = loops.try_fold(zero, |zero, (variable, ends)| zero.eliminate(*variable, ends, end == 0))?;
            let distance = furthest.plus(-1, ends[end].as_ref()?)?.as_constant()?.checked_mul([1, -1][end])?;
            Some((usize::try_from(distance.max(0)).ok().filter(|&rows| rows < WIDEST_MARGIN)? + 1, end))
        };
        let Some((rows, end)) = (0..2).filter_map(margin).min() else {
            return Err(format!("`{}` may single out rows in the middle", tidy(node)));
        };
        self.margins[end] = self.margins[end].max(rows);
        Ok(if (end == 0) == (slope == Some(1)) { Ordering::Greater } else { Ordering::Less })
    }

    fn row(&self) -> Affine {
        Affine::variable(self.table.dimensions[0].binding)
    }

    fn slope(&self, sum: &Affine) -> i128 {
        sum.terms.get(&Atom::Variable(self.table.dimensions[0].binding)).copied().unwrap_or(0)
    }

    /// A value that is the same in every row, and equal to no other.
    fn unknown(&mut self) -> Affine {
        self.unknowns += 1;
        Affine { constant: 0, terms: BTreeMap::from([(Atom::Opaque(format!("#{}", self.unknowns)), 1)]) }
    }

    fn varies(&self, node: &Node) -> Refusal {
        format!("the rule uses `{}`, which differs from row to row", tidy(node))
    }

    fn nonlinear(&self, node: &Node) -> Refusal {
        let form =
            if self.table.modulus.is_some() { "a sum of multiples" } else { "one extreme of cells plus weights" };
        format!("`{}` is not {form}", tidy(node))
    }
}
