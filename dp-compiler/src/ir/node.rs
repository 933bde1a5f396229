//! The expression tree. What `dp!` gives a meaning has a variant; all other Rust is a [`Host`] around its operands.

use super::{BindingId, Form, Host, Reducer, TableId};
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
        /// Any other arguments follow them. The type that `count_best` is given counts as one.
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
        /// Such as `+=`, where a normal form has replaced an assignment.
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
    /// In a normal form, leaves the cell to the rule as it is written.
    Decline,
    Planned(Planned),
}

/// In a plan's copy of a rule, something that the fill has at hand.
#[derive(Clone)]
pub enum Planned {
    /// Whether a stencil's cell lies outside its interior.
    AtEdge,
    /// A condition that is the same throughout a segment.
    Truth(Site),
    /// By its number, a part of the user's data that a segment looks up once.
    Place(usize),
    /// By its number, the cell that a read has come to along its slice.
    Walk(usize),
    /// Counts a round of the `for` with this number.
    NextRound(usize),
    /// A place that must hold an integer, or else the segment is declined.
    Integer(Box<Node>),
    /// The second node, a cell of the table, if it fits the integer type of the first.
    Within(TableId, Box<[Node; 2]>),
    /// The best candidate of a `for`, before any hoisted terms.
    Best,
}

/// Something that is found at the start of a segment.
#[derive(Clone, Copy)]
pub struct Site {
    pub number: usize,
    /// Inside a `for`, that loop's number. The site then has a value for each round.
    pub counter: Option<usize>,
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
    pub name: Ident,
    pub subscripts: Vec<Node>,
    /// Unique within the function.
    pub id: usize,
    /// The read as it is written, for messages.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Query {
    Value(Extreme),
    Index(Extreme),
    Table,
    Array,
    Choices,
    Way(Way),
}

/// What is asked about the way that a value came.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Way {
    Path,
    Picks,
    Solution,
    CountBest,
    Top,
    Sample,
    Marginals,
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

impl Way {
    pub const ALL: [Self; 7] =
        [Self::Path, Self::Picks, Self::Solution, Self::CountBest, Self::Top, Self::Sample, Self::Marginals];

    pub fn method(self) -> &'static str {
        ["path", "picks", "solution", "count_best", "top", "sample", "marginals"][self as usize]
    }

    /// The first question that needs the same trail.
    pub fn trail(self) -> Self {
        match self {
            Self::Solution => Self::Picks,
            Self::Sample | Self::Marginals => Self::Top,
            other => other,
        }
    }

    /// Whether it is about all solutions, so that its trail keeps the candidates that lose.
    pub fn is_exhaustive(self) -> bool {
        self >= Self::CountBest
    }

    pub fn has_labels(self) -> bool {
        !matches!(self, Self::Path | Self::CountBest)
    }
}

impl Pattern {
    /// The variable, if the pattern is just its name and perhaps its type.
    pub fn name(&self) -> Option<BindingId> {
        let syntax = if let Pat::Type(typed) = &*self.syntax { &typed.pat } else { &self.syntax };
        let is_name = matches!(**syntax, Pat::Ident(syn::PatIdent { by_ref: None, subpat: None, .. }));
        self.bindings.first().copied().filter(|_| is_name)
    }
}

impl Operator {
    pub fn symbol(self) -> proc_macro2::Punct {
        let symbol = match self {
            Self::Add => '+',
            Self::Subtract => '-',
            Self::Multiply => '*',
            Self::Divide => '/',
            Self::Remainder => '%',
        };
        proc_macro2::Punct::new(symbol, proc_macro2::Spacing::Alone)
    }
}

impl Relation {
    pub fn token(self) -> BinOp {
        let symbol: TokenStream = ["==", "!=", "<", "<=", ">", ">="][self as usize].parse().unwrap_or_default();
        syn::parse_quote!(#symbol)
    }

    pub fn holds(self, ordering: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
        }
    }

    /// What holds with the sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Equal | Self::NotEqual => self,
        }
    }

    /// What holds in a total order where this does not.
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }
}

impl Statement {
    /// The value of `let _ = value;`.
    pub fn as_check(&self) -> Option<&Node> {
        let Self::Let { pattern, value, otherwise: None, attributes, .. } = self else { return None };
        value.as_ref().filter(|_| matches!(*pattern.syntax, Pat::Wild(_)) && attributes.is_empty())
    }

    pub fn may_declare_anything(&self) -> bool {
        match self {
            Self::Expression { node, .. } => {
                matches!(&node.kind, Kind::Host(host) if host.form == Form::Macro && !host.only_observes())
            }
            other => matches!(other, Self::Item(_)),
        }
    }

    /// The variable and the value of `let name = value;`.
    pub fn definition(&self) -> Option<(BindingId, &Node)> {
        let Self::Let { pattern, value: Some(value), otherwise: None, attributes, .. } = self else { return None };
        Some((pattern.name().filter(|_| attributes.is_empty())?, value))
    }

    pub fn definition_mut(&mut self) -> Option<(BindingId, &mut Node)> {
        let Self::Let { pattern, value: Some(value), otherwise: None, attributes, .. } = self else { return None };
        Some((pattern.name().filter(|_| attributes.is_empty())?, value))
    }
}
