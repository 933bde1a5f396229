//! A function with every name resolved: tables and clauses over a small expression tree.

mod host;
mod node;
mod walk;

pub use crate::parse::ast::{ClauseKind, Direction, Fill, FillOrder, Header, Options, Requirement};
pub use host::*;
pub use node::*;

use crate::diagnostics::Location;
use crate::parse::type_word;
use proc_macro2::Ident;
use std::ops::Index;
use syn::{Attribute, Stmt, Type};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct TableId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct BindingId(pub usize);

pub struct Function {
    pub header: Header,
    pub options: Options,
    pub inner_attributes: Vec<Attribute>,
    pub tables: Vec<Table>,
    pub systems: Vec<System>,
    pub bindings: Vec<Binding>,
    pub body: Vec<Part>,
}

pub enum Part {
    /// A statement before the first system: plain Rust.
    Prelude(Box<Stmt>),
    System(usize),
    Answer(Box<Statement>),
}

/// A run of declarations.
pub struct System {
    pub tables: Vec<TableId>,
    pub fill: Option<Fill>,
}

pub struct Table {
    pub name: Ident,
    pub system: usize,
    pub dimensions: Vec<Dimension>,
    pub cell: Type,
    pub class: CellClass,
    pub modulus: Option<Node>,
    /// The value after `from`.
    pub start: Option<Node>,
    /// The bases, then the rules: the order in which a cell tries them.
    pub clauses: Vec<Clause>,
    pub sentinels: Vec<Clause>,
    pub has_infinities: bool,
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

pub struct Dimension {
    pub name: Ident,
    pub binding: BindingId,
    pub index_type: Type,
    pub extent: Extent,
}

pub enum Extent {
    Range(Box<Range>),
    Bool,
    Hashed,
}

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
    pub fn table_ids(&self) -> impl Iterator<Item = TableId> + use<> {
        (0..self.tables.len()).map(TableId)
    }

    /// The dimension that `node` names, if it is a bare index.
    pub fn dimension_of(&self, node: &Node) -> Option<&Dimension> {
        let Kind::Variable(binding, _) = node.kind else { return None };
        let Role::Index { table, dimension } = self[binding].role else { return None };
        Some(&self[table].dimensions[dimension])
    }

    pub fn is_ranged_index(&self, node: &Node) -> bool {
        self.dimension_of(node).is_some_and(|dimension| dimension.range().is_some())
    }

    /// Whether a value of a table with infinities stands in one of the node's value positions.
    pub fn may_be_infinite(&self, node: &Node) -> bool {
        node.value_positions().iter().any(|part| part.origin.is_some_and(|table| self[table].has_infinities))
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
        let ends = self.dimensions.iter().filter_map(Dimension::range).flat_map(|range| [&range.first, &range.end]);
        let clauses = self.clauses.iter().chain(&self.sentinels).flat_map(Clause::nodes);
        ends.chain(&self.modulus).chain(&self.start).chain(clauses)
    }

    /// How its cell at its own indices is written, such as `t[i][j]`.
    pub fn own_cell(&self) -> String {
        self.dimensions.iter().fold(self.name.to_string(), |cell, dimension| format!("{cell}[{}]", dimension.name))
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

    /// Whether it takes every cell that reaches it.
    pub fn matches_all(&self) -> bool {
        self.guard.is_none() && self.head.iter().all(Option::is_none)
    }

    pub fn mentions(&self, binding: BindingId) -> bool {
        self.nodes().any(|node| node.mentions(binding))
    }
}
