//! Brings plain Rust on a table's numbers into the table's arithmetic, where plans can read it. So `std::cmp::min(a, b)`,
//! `[a, b].iter().min().unwrap()` and `if a < b { a } else { b }` are all `min(a, b)`.

use super::{Rules, each_node};
use crate::analyse::facts::{Effects, is_primitive_number};
use crate::ir::*;

pub fn convert(Rules { function, table, clauses }: Rules) {
    let cells = Cells { function, table };
    each_node(clauses, &mut |node| {
        if let Kind::Block { statements, .. } = &mut node.kind
            && cells.are_plain()
        {
            for (_, value) in statements.iter_mut().filter_map(Statement::definition_mut) {
                *value = cells.converted(value).unwrap_or_else(|| value.take());
            }
        }
        let converted = match &node.kind {
            Kind::Admit { arithmetic, operand } if *arithmetic == cells.arithmetic() => cells.converted(operand),
            _ => cells.selected(node),
        };
        if let Some(converted) = converted {
            *node = converted;
        }
    });
}

#[derive(Clone, Copy)]
pub struct Cells<'f> {
    pub function: &'f Function,
    pub table: TableId,
}

impl Cells<'_> {
    pub fn arithmetic(self) -> Arithmetic {
        Arithmetic::Table(self.table)
    }

    /// Whether the cells are spelt as numbers, and none is dead.
    fn are_numbers(self) -> bool {
        let table = &self.function[self.table];
        matches!(table.class, CellClass::Integer { .. } | CellClass::Float) && table.bound.is_none()
    }

    fn are_ordered(self) -> bool {
        self.are_numbers() && self.function[self.table].modulus.is_none()
    }

    /// Whether plain Rust computes on them as the table does. It takes an integer's `INF` for a number.
    fn are_plain(self) -> bool {
        let table = &self.function[self.table];
        self.are_ordered() && (table.class == CellClass::Float || !table.has_infinities)
    }

    /// The node in the table's arithmetic, if it is known to have the cell type.
    pub fn converted(self, node: &Node) -> Option<Node> {
        let is_ours = node.origin == Some(self.table);
        let inherited = |part: &Node| Node { origin: part.origin.or(node.origin), ..part.clone() };
        match &node.kind {
            _ if node.arithmetic() == Some(self.arithmetic()) => Some(node.clone()),
            Kind::Read(read) => (read.table == self.table).then(|| node.clone()),
            _ if !(self.are_plain() || (is_ours && self.are_numbers())) => None,
            Kind::Variable(..) => is_ours.then(|| node.clone().admitted(self.arithmetic())),
            Kind::Host(Host { form: Form::Typed, holes, .. }) => self.converted(&inherited(&holes[0])),
            Kind::Binary { operator, left, right, arithmetic: Arithmetic::Own, .. } if self.are_plain() => {
                // Either side may be a reference, or in floats of any type.
                let [left, right] = [left, right].map(|side| match side.kind {
                    Kind::Integer { value, .. } => Some(Node::integer(value, self.arithmetic(), side.location)),
                    _ => self.converted(side),
                });
                let (left, right) = left.zip(right).filter(|(left, right)| left.origin.or(right.origin).is_some())?;
                Some(left.applied(*operator, right, self.arithmetic()))
            }
            Kind::If { .. } | Kind::Block { .. } => self.selected(node).or_else(|| {
                let mut branches = node.clone();
                let tails: Vec<Node> = node.operands().into_iter().map(inherited).collect();
                let each = self.all_converted(tails.iter().collect())?.into_iter().rev();
                branches.children_mut().into_iter().rev().zip(each).for_each(|(tail, converted)| *tail = converted);
                Some(branches)
            }),
            _ => {
                let (side, candidates) = extreme_of(&self.function[self.table], node).filter(|_| self.are_ordered())?;
                Some(
                    self.reduced(
                        Reducer::Extreme(side),
                        self.all_converted(candidates)?.into_iter().map(Node::offered),
                    ),
                )
            }
        }
    }

    /// Converts nodes of one type, if any is known to have the cell type.
    fn all_converted(self, nodes: Vec<&Node>) -> Option<Vec<Node>> {
        let known: Vec<Option<Node>> = nodes.iter().map(|node| self.converted(node)).collect();
        let each =
            nodes.into_iter().zip(&known).map(|(node, known)| known.clone().unwrap_or_else(|| self.admitted(node)));
        known.iter().any(Option::is_some).then(|| each.collect())
    }

    /// A node of the cell type, converted as an input is.
    pub fn admitted(self, node: &Node) -> Node {
        match &node.kind {
            _ if node.diverges() || matches!(node.kind, Kind::Decline) => node.clone(),
            _ if self.function.has_own_type(node) => node.clone().admitted(self.arithmetic()),
            _ => node.clone().typed(&self.function[self.table].cell).admitted(self.arithmetic()),
        }
    }

    pub fn reduced(self, reducer: Reducer, candidates: impl IntoIterator<Item = Node>) -> Node {
        let candidates: Vec<Node> = candidates.into_iter().collect();
        let (location, arithmetic) = (candidates[0].location, self.arithmetic());
        let reduce = Reduce { reducer, candidates, method: None, arithmetic };
        Node { origin: Some(self.table), ..Node::new(Kind::Reduce(reduce), location) }
    }

    /// `max(b, a)` for `if a > b { a } else { b }`, and that under `if c` for `if c && a > b`.
    fn selected(self, node: &Node) -> Option<Node> {
        let Kind::If { condition, then, otherwise: Some(otherwise) } = &node.kind else { return None };
        let (first, test) = match (condition.form(), &condition.children()[..]) {
            (Some(Form::And), &[first, test]) => (Some(first), test),
            _ => (None, &**condition),
        };
        let Kind::Compare { relation, left, right, mode: Comparison::Rust, .. } = &test.kind else { return None };
        let mut branches = [then, otherwise].map(|branch| branch.unbraced());
        let are_values = branches.iter().all(|branch| !matches!(branch.kind, Kind::Offer(_) | Kind::Candidates(_)));
        let may_copy = first.is_none() || !self.function.may(branches[1], Effects::BIND | Effects::CALL);
        let has_cell = [left, right].iter().any(|side| self.converted(side).is_some());
        (self.are_ordered() && are_values && has_cell && may_copy).then_some(())?;
        let (prints, mut sides) = (branches.map(Node::fingerprint), [left, right].map(|side| side.fingerprint()));
        let relation = if prints[0] == sides[0] { *relation } else { relation.mirrored() };
        if prints[0] != sides[0] {
            sides.reverse();
        }
        let side = match relation {
            Relation::Less | Relation::LessOrEqual if prints == sides => Extreme::Least,
            Relation::Greater | Relation::GreaterOrEqual if prints == sides => Extreme::Greatest,
            _ => return None,
        };
        let kept = self.converted(branches[1]).unwrap_or_else(|| self.admitted(branches[1]));
        // The earliest among equals wins, and 0.0 equals -0.0.
        if matches!(relation, Relation::Less | Relation::Greater) {
            branches.reverse();
        }
        let extreme =
            self.reduced(Reducer::Extreme(side), self.all_converted(branches.into())?.into_iter().map(Node::offered));
        Some(first.into_iter().fold(extreme, |extreme, first| first.clone().branch(extreme, Some(kept.clone()))))
    }
}

/// The side and the candidates of a `min` or `max` that is Rust's own.
fn extreme_of<'n>(table: &Table, node: &'n Node) -> Option<(Extreme, Vec<&'n Node>)> {
    let taken = if node.form() == Some(&Form::Dereference) { node.children()[0] } else { node };
    match (&taken.kind, taken.form(), &taken.children()[..]) {
        (Kind::Reduce(Reduce { reducer, arithmetic: Arithmetic::Rust, .. }), ..) => {
            Some((reducer.side()?, taken.offers()))
        }
        (_, Some(Form::Call), &[path, first, second]) => Some((side_of_function(table, path)?, vec![first, second])),
        (_, Some(Form::Method(name)), &[items, first, path]) if name == "fold" => {
            Some((side_of_function(table, path)?, [first].into_iter().chain(items.iterated().0.array()?).collect()))
        }
        _ => {
            let extreme = &taken.method("unwrap")?[0];
            let (Form::Method(name), [items]) = (extreme.form()?, &extreme.children()[..]) else { return None };
            Some((side_named(name)?, items.iterated().0.array()?.iter().collect()))
        }
    }
}

/// The side of a path such as `std::cmp::min` or `f64::max`.
fn side_of_function(table: &Table, path: &Node) -> Option<Extreme> {
    let path = path.keyword()?;
    let (owner, name) = path.trim_start_matches("::").rsplit_once("::")?;
    let is_rusts = ["std::cmp", "core::cmp", "Ord"].contains(&owner) || is_primitive_number(owner);
    side_named(name).filter(|_| is_rusts || table.presumed().contains_key(&path))
}

fn side_named(name: &str) -> Option<Extreme> {
    Reducer::named(&syn::parse_str(name).ok()?)?.side()
}
