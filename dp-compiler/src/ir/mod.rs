//! A function with every name resolved: tables and clauses over a small expression tree.

mod build;
mod host;
mod inflow;
mod list;
mod node;
mod print;
mod reducer;
mod shape;
pub mod source;
mod walk;

pub use crate::parse::ast::{ClauseKind, Direction, Fill, FillOrder, Header, Options, Requirement};
pub use host::*;
pub use inflow::{Inflow, Sources};
pub use list::List;
pub use node::*;
pub use reducer::Reducer;
pub use shape::Rounds;
pub use walk::is_among;

use crate::diagnostics::Location;
use crate::parse::type_word;
use proc_macro2::Ident;
use quote::ToTokens;
use std::ops::Index;
use syn::{Attribute, Stmt, Type};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct TableId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct BindingId(pub usize);

#[derive(Clone)]
pub struct Function {
    pub header: Header,
    pub options: Options,
    pub inner_attributes: Vec<Attribute>,
    pub tables: Vec<Table>,
    pub systems: Vec<System>,
    pub bindings: Vec<Binding>,
    pub body: Vec<Part>,
}

#[derive(Clone)]
pub enum Part {
    /// A statement before the first system: plain Rust.
    Prelude(Box<Stmt>),
    System(usize),
    Answer(Box<Statement>),
}

/// A run of declarations.
#[derive(Clone)]
pub struct System {
    pub tables: Vec<TableId>,
    pub fill: Option<Fill>,
}

#[derive(Clone)]
pub struct Table {
    pub name: Ident,
    pub system: usize,
    pub dimensions: Vec<Dimension>,
    /// Whether it is declared without dimensions. It then has a hidden one, with the range `0..1`.
    pub is_single: bool,
    pub cell: Type,
    pub class: CellClass,
    pub modulus: Option<Node>,
    /// Whether `inverse` follows its modulus.
    pub inverts: bool,
    /// The value after `from`.
    pub start: Option<Node>,
    /// The value after `soft`.
    pub temperature: Option<Node>,
    pub bound: Option<Bound>,
    /// The bases, then the rules: the order in which a cell tries them.
    pub clauses: Vec<Clause>,
    pub sentinels: Vec<Clause>,
    pub has_infinities: bool,
}

/// `in ..=value` or `in value..`. A cell beyond it is *dead*.
#[derive(Clone)]
pub struct Bound {
    /// The reducer that a dead cell loses: `Least` for `..=value`.
    pub side: Extreme,
    /// An integer of any type, or in a float table a cell. It may use the indices and read any table.
    pub value: Node,
}

/// What the spelling of a cell type tells. The runtime sees the type itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellClass {
    Integer {
        signed: bool,
    },
    Float,
    /// A `bool`, a tuple or another type that cannot be a primitive number.
    Other,
    /// A name, which may be an alias.
    Unknown,
}

#[derive(Clone)]
pub struct Dimension {
    pub name: Ident,
    pub binding: BindingId,
    pub index_type: Type,
    pub extent: Extent,
    /// The values whose positions its range counts.
    pub list: Option<List>,
}

#[derive(Clone)]
pub enum Extent {
    Range(Box<Range>),
    Bool,
    Hashed,
}

#[derive(Clone)]
pub struct Range {
    pub first: Node,
    pub end: Node,
    pub inclusive: bool,
    /// Whether it uses earlier indices.
    pub jagged: bool,
}

/// A base, a rule or a sentinel.
#[derive(Clone)]
pub struct Clause {
    pub kind: ClauseKind,
    pub location: Location,
    /// What each index must equal, or `None` where anything matches. Empty for `sentinel name = v;`.
    pub head: Vec<Option<Node>>,
    pub guard: Option<Node>,
    pub value: Node,
}

/// A variable or an index.
#[derive(Clone)]
pub struct Binding {
    pub name: Ident,
    pub role: Role,
    /// Whether its value may differ between two uses.
    pub mutable: bool,
    /// Whether it is written as a closure or a function.
    pub callable: bool,
    /// The table whose value it holds.
    pub origin: Option<TableId>,
    /// Whether reads or picks may flow into it, so that a path must follow it.
    pub carries: bool,
    /// Which element it takes of a tuple or an array that is written out, as `b` does in `let (a, b) = (x, y)`.
    pub element: Option<usize>,
    /// The type after its name, in a `let` or as a parameter.
    pub annotation: Option<Type>,
    /// Its value, if that is an array of literals and never changes.
    pub literal: Option<Box<Node>>,
    /// Whether no table's value can have gone into it.
    pub is_input: bool,
    /// Whether a normal form asks for its type: see [`BindingId::witness`].
    pub has_witness: bool,
    /// For a normal form's copy of a variable, the written one, which has the witness.
    pub original: Option<BindingId>,
    /// For the variable of a `#[dp(sublinear)] for` and its copies, that variable and the place of the attribute.
    pub sublinear: Option<(BindingId, Location)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Bound outside any rule.
    Outer,
    /// Bound inside a rule.
    Local,
    Index {
        table: TableId,
        dimension: usize,
    },
}

impl Function {
    pub fn is_const(&self) -> bool {
        self.header.signature.constness.is_some()
    }

    pub fn table_ids(&self) -> impl Iterator<Item = TableId> + use<> {
        (0..self.tables.len()).map(TableId)
    }

    /// The dimension that `node` names, if it is a bare index.
    pub fn dimension_of(&self, node: &Node) -> Option<&Dimension> {
        let Role::Index { table, dimension } = self[node.variable()?].role else { return None };
        Some(&self[table].dimensions[dimension])
    }

    pub fn is_ranged_index(&self, node: &Node) -> bool {
        self.dimension_of(node).is_some_and(|dimension| dimension.range().is_some())
    }

    /// Whether a value of a table with infinities stands in one of the node's value positions.
    pub fn may_be_infinite(&self, node: &Node) -> bool {
        node.value_positions().iter().any(|part| part.origin.is_some_and(|table| self[table].has_infinities))
    }

    /// The table, if a `/` in this arithmetic multiplies by an inverse.
    pub fn inverting(&self, arithmetic: Arithmetic) -> Option<TableId> {
        if let Arithmetic::Table(table) = arithmetic { self[table].inverts.then_some(table) } else { None }
    }

    /// Sums of small literals and of indices that are at most 64 bits wide cannot pass 128 bits.
    pub fn cannot_overflow(&self, node: &Node) -> bool {
        match &node.kind {
            Kind::Integer { value, .. } => i64::try_from(*value).is_ok(),
            Kind::Admit { operand, .. } => self.dimension_of(operand).is_some_and(Dimension::is_narrow),
            Kind::Binary { operator: Operator::Add | Operator::Subtract, left, right, .. } => {
                self.cannot_overflow(left) && self.cannot_overflow(right)
            }
            _ => false,
        }
    }

    /// Whether anything asks about all the cells of one of `tables`.
    pub fn is_scanned(&self, tables: &[TableId]) -> bool {
        self.nodes().flat_map(Node::descendants).any(|node| match node.kind {
            Kind::Query { table, query, .. } => tables.contains(&table) && !matches!(query, Query::Way(_)),
            _ => false,
        })
    }

    pub fn asks_for_array(&self) -> bool {
        self.nodes()
            .flat_map(Node::descendants)
            .any(|node| matches!(node.kind, Kind::Query { query: Query::Array, .. }))
    }

    /// The expressions of the answer.
    pub fn answer_nodes(&self) -> impl Iterator<Item = &Node> {
        self.body
            .iter()
            .flat_map(|part| if let Part::Answer(statement) = part { statement.nodes() } else { Vec::new() })
    }

    /// Every expression outside the prelude.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.tables.iter().flat_map(Table::nodes).chain(self.answer_nodes())
    }

    pub fn nodes_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let answer = self
            .body
            .iter_mut()
            .flat_map(|part| if let Part::Answer(statement) = part { statement.nodes_mut() } else { Vec::new() });
        self.tables.iter_mut().flat_map(Table::nodes_mut).chain(answer)
    }

    /// Visits each value that `let name =` or `name =` gives a variable, outside the prelude.
    pub fn each_assignment(&mut self, visit: &mut dyn FnMut(BindingId, &mut Node)) {
        let answer = self
            .body
            .iter_mut()
            .filter_map(|part| if let Part::Answer(statement) = part { Some(statement) } else { None });
        answer.filter_map(|statement| statement.definition_mut()).for_each(|(variable, value)| visit(variable, value));
        for node in self.nodes_mut() {
            node.rewrite(&mut |part| match &mut part.kind {
                Kind::Block { statements, .. } => {
                    statements
                        .iter_mut()
                        .filter_map(Statement::definition_mut)
                        .for_each(|(variable, value)| visit(variable, value));
                }
                Kind::Host(host) if host.is_plain_assignment() => {
                    host.holes[0].variable().into_iter().for_each(|variable| visit(variable, &mut host.holes[1]));
                }
                _ => {}
            });
        }
    }
}

impl Index<TableId> for Function {
    type Output = Table;
    fn index(&self, id: TableId) -> &Table {
        &self.tables[id.0]
    }
}

impl Index<BindingId> for Function {
    type Output = Binding;
    fn index(&self, id: BindingId) -> &Binding {
        &self.bindings[id.0]
    }
}

impl Table {
    pub fn is_hashed(&self) -> bool {
        self.dimensions.iter().any(|dimension| matches!(dimension.extent, Extent::Hashed))
    }

    /// Every expression in its declarations.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let ends = self.dimensions.iter().flat_map(|dimension| {
            let ends = dimension.range().into_iter().flat_map(|range| [&range.first, &range.end]);
            ends.chain(dimension.list.iter().flat_map(|list| &list.items))
        });
        let clauses = self.clauses.iter().chain(&self.sentinels).flat_map(Clause::nodes);
        ends.chain(&self.modulus)
            .chain(&self.start)
            .chain(&self.temperature)
            .chain(self.bound.iter().map(|bound| &bound.value))
            .chain(clauses)
    }

    pub fn nodes_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let ends = self.dimensions.iter_mut().flat_map(|dimension| match &mut dimension.extent {
            Extent::Range(range) => {
                let items = dimension.list.iter_mut().flat_map(|list| &mut list.items);
                [&mut range.first, &mut range.end].into_iter().chain(items).collect()
            }
            Extent::Bool | Extent::Hashed => Vec::new(),
        });
        let clauses = self.clauses.iter_mut().chain(&mut self.sentinels).flat_map(Clause::nodes_mut);
        ends.chain(&mut self.modulus)
            .chain(&mut self.start)
            .chain(&mut self.temperature)
            .chain(self.bound.iter_mut().map(|bound| &mut bound.value))
            .chain(clauses)
    }

    /// The positions of its dimensions in the order that they are declared, which is that of their variables.
    pub fn declared(&self) -> Vec<usize> {
        let mut positions: Vec<usize> = (0..self.dimensions.len()).collect();
        positions.sort_by_key(|&position| self.dimensions[position].binding);
        positions
    }

    /// Whether its dead cells lose the extreme on `side`.
    pub fn is_bounded_for(&self, side: Extreme) -> bool {
        self.bound.as_ref().is_some_and(|bound| bound.side == side)
    }

    pub fn is_jagged(&self) -> bool {
        self.dimensions.iter().any(Dimension::is_jagged)
    }

    pub fn is_permuted(&self) -> bool {
        !self.declared().is_sorted()
    }

    /// Whether their cell types are spelt alike.
    pub fn has_cells_of(&self, other: &Self) -> bool {
        self.cell.to_token_stream().to_string() == other.cell.to_token_stream().to_string()
    }

    /// The sentinels that also answer for a key that does not fit, as they name no index.
    pub fn blind_sentinels(&self) -> impl Iterator<Item = &Clause> {
        let names_index = |clause: &Clause| self.dimensions.iter().any(|index| clause.mentions(index.binding));
        self.sentinels.iter().filter(move |clause| clause.head.is_empty() && !names_index(clause))
    }

    pub fn holds_truths(&self) -> bool {
        type_word(&self.cell).is_some_and(|word| word == "bool")
    }

    /// Whether its cells are spelt as numbers or truths.
    pub fn holds_primitives(&self) -> bool {
        matches!(self.class, CellClass::Integer { .. } | CellClass::Float) || self.holds_truths()
    }

    /// Whether its cells are integers, or their type is a name that may stand for one.
    pub fn may_hold_integers(&self) -> bool {
        matches!(self.class, CellClass::Integer { .. } | CellClass::Unknown)
    }

    pub fn may_hold_floats(&self) -> bool {
        matches!(self.class, CellClass::Float | CellClass::Unknown) && self.modulus.is_none()
    }

    /// The dimensions that the user wrote.
    pub fn written_dimensions(&self) -> &[Dimension] {
        if self.is_single { &[] } else { &self.dimensions }
    }

    /// How its cell at its own indices is written, such as `t[i][j]`.
    pub fn own_cell(&self) -> String {
        let indices =
            self.declared().into_iter().filter(|_| !self.is_single).map(|position| &self.dimensions[position].name);
        indices.fold(self.name.to_string(), |cell, index| format!("{cell}[{index}]"))
    }
}

impl Dimension {
    pub fn range(&self) -> Option<&Range> {
        match &self.extent {
            Extent::Range(range) => Some(range),
            Extent::Bool | Extent::Hashed => None,
        }
    }

    /// Whether it has a range, and an index that is spelt as at most 64 bits wide.
    pub fn is_narrow(&self) -> bool {
        const NARROW: [&str; 10] = ["usize", "isize", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"];
        self.range().is_some() && type_word(&self.index_type).is_some_and(|word| NARROW.contains(&word.as_str()))
    }

    pub fn is_usize(&self) -> bool {
        self.range().is_some() && type_word(&self.index_type).is_some_and(|word| word == "usize")
    }

    pub fn starts_at_zero(&self) -> bool {
        self.range().is_none_or(|range| matches!(range.first.kind, Kind::Integer { value: 0, .. }))
    }

    pub fn is_jagged(&self) -> bool {
        self.range().is_some_and(|range| range.jagged)
    }
}

impl Clause {
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.head.iter().flatten().chain(&self.guard).chain([&self.value])
    }

    pub fn nodes_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        self.head.iter_mut().flatten().chain(&mut self.guard).chain([&mut self.value])
    }

    /// Whether two lists are written alike.
    pub fn are_alike(first: &[Self], second: &[Self]) -> bool {
        let prints =
            |clause: &Self| (clause.guard.is_some(), clause.nodes().map(Node::fingerprint).collect::<Vec<_>>());
        first.iter().map(prints).eq(second.iter().map(prints))
    }

    /// Whether it takes every cell that reaches it.
    pub fn matches_all(&self) -> bool {
        self.guard.is_none() && self.head.iter().all(Option::is_none)
    }

    pub fn mentions(&self, binding: BindingId) -> bool {
        self.nodes().any(|node| node.mentions(binding))
    }
}
