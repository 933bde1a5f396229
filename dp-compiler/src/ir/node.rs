//! The expression tree. What `dp!` gives a meaning has a variant; all other Rust is a [`Host`] around its operands.

use super::{BindingId, Host, TableId};
use crate::diagnostics::Location;
use proc_macro2::{Ident, Span, TokenStream};
use syn::{Attribute, BinOp, Label, Pat};

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub location: Location,
    /// The table whose value this is: a read, or an operator, bare reducer, branch or name over one.
    pub origin: Option<TableId>,
    /// Whether it needs parentheses to keep its place among the Rust around it.
    pub grouped: bool,
}

#[derive(Clone)]
pub enum Kind {
    /// An integer literal without a suffix, with its sign.
    Integer {
        value: i128,
        tokens: TokenStream,
        arithmetic: Arithmetic,
    },
    Bool(bool),
    Infinity {
        negative: bool,
        arithmetic: Arithmetic,
    },
    Variable(BindingId, Ident),
    Host(Host),
    Read(Read),
    Query {
        table: TableId,
        query: Query,
        subscripts: Vec<Node>,
    },
    /// An operand that is converted as it enters a value position.
    Admit {
        arithmetic: Arithmetic,
        operand: Box<Node>,
    },
    /// `literal << by`.
    Shift {
        literal: Box<Node>,
        operator: BinOp,
        by: Box<Node>,
        arithmetic: Arithmetic,
    },
    Negate {
        operand: Box<Node>,
        arithmetic: Arithmetic,
    },
    Binary {
        operator: Operator,
        token: BinOp,
        left: Box<Node>,
        right: Box<Node>,
        arithmetic: Arithmetic,
    },
    /// `place += value` and its like.
    Compound {
        operator: Operator,
        token: BinOp,
        place: Box<Node>,
        value: Box<Node>,
        arithmetic: Arithmetic,
    },
    Compare {
        relation: Relation,
        token: BinOp,
        left: Box<Node>,
        right: Box<Node>,
        mode: Comparison,
    },
    Reduce(Reduce),
    /// One candidate of the nearest reducer around it.
    Offer(Box<Node>),
    /// The arguments of a reducer directly inside one of the same name.
    Candidates(Vec<Node>),
    /// `at_least` has its bound on the `Least` side.
    Clamp {
        side: Extreme,
        bound: Box<Node>,
        value: Box<Node>,
    },
    Pick {
        label: Box<Node>,
        value: Box<Node>,
    },
    If {
        condition: Box<Node>,
        then: Box<Node>,
        otherwise: Option<Box<Node>>,
    },
    Match {
        scrutinee: Box<Node>,
        arms: Vec<Arm>,
    },
    Block {
        statements: Vec<Statement>,
        tail: Option<Box<Node>>,
    },
    For {
        label: Option<Label>,
        pattern: Pattern,
        items: Box<Node>,
        body: Box<Node>,
    },
}

/// How an operator, a literal or a reducer computes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    /// As plain Rust does.
    Rust,
    /// In the type of its operands, checked.
    Own,
    /// On whole numbers, for a subscript.
    Index,
    /// On whole numbers, before the table's modulus reduces the result.
    Unreduced(TableId),
    Table(TableId),
    /// As `Index` if this dimension's hashed key is an integer, and as `Own` otherwise.
    Key(TableId, usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Rust,
    /// Both sides are whole numbers.
    Exact,
    /// One side is `INF`, and takes the type of the other.
    WithInfinity,
}

#[derive(Clone)]
pub struct Read {
    pub table: TableId,
    pub subscripts: Vec<Node>,
    /// Unique within the function.
    pub id: usize,
    /// The read as it is written, for messages.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Query {
    Value(Extreme),
    Index(Extreme),
    Table,
    Way(Way),
}

/// What is asked about the way that a value came.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Path,
    Picks,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Extreme {
    Least,
    Greatest,
}

#[derive(Clone)]
pub struct Reduce {
    pub reducer: Reducer,
    /// Each is an [`Kind::Offer`], or a `for`, `if`, `match` or block that leads to some.
    pub candidates: Vec<Node>,
    /// The name in `a.min(b)`, which is a reducer in a value position only.
    pub method: Option<Ident>,
    pub arithmetic: Arithmetic,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reducer {
    Extreme(Extreme),
    /// `argmin` or `argmax`.
    Label(Extreme),
    Sum,
    Product,
    Any,
    All,
}

#[derive(Clone)]
pub struct Pattern {
    pub syntax: Box<Pat>,
    pub bindings: Vec<BindingId>,
}

#[derive(Clone)]
pub struct Arm {
    pub attributes: Vec<Attribute>,
    pub pattern: Pattern,
    pub guard: Option<Node>,
    pub body: Node,
}

#[derive(Clone)]
pub enum Statement {
    Let {
        attributes: Vec<Attribute>,
        keyword: Span,
        pattern: Pattern,
        value: Option<Node>,
        otherwise: Option<Box<Node>>,
    },
    Expression {
        node: Node,
        semicolon: Option<Span>,
    },
    Item(TokenStream),
}

impl Node {
    pub fn new(kind: Kind, location: Location) -> Self {
        Self { kind, location, origin: None, grouped: false }
    }

    /// Moves the node out, and leaves a dummy.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(Kind::Bool(false), self.location))
    }
}
