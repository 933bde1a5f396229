//! The values and conditions of clauses.

use super::{Anchor, Index, Read, Statement, Term};

#[derive(Clone)]
pub enum Expression {
    Literal(i128),
    Bool(bool),
    Truth(Box<Condition>),
    Infinity {
        negative: bool,
    },
    Index(Anchor),
    Input(Input),
    Read(Read),
    Negate(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    Reduce(Reducer, Vec<Candidate>),
    /// `at_least` or `at_most`, with its bound and its value.
    Clamp {
        at_least: bool,
        operands: Box<[Expression; 2]>,
    },
    /// `argmin` or `argmax`, over labels and the cells that decide between them.
    Label {
        least: bool,
        picks: Vec<(Expression, Read)>,
    },
    If(Box<Condition>, Box<[Expression; 2]>),
    Plain(Term),
    Block(Vec<Statement>, Box<Expression>),
    /// A value whose label is a number and the cell's first index.
    Pick(usize, Box<Expression>),
}

#[derive(Clone, Copy)]
pub enum Input {
    /// The argument `c`, which moves a whole table towards a limit.
    Level,
    ByRow,
    ByColumn,
    Grid,
    /// An entry of `p`, which has one for every index of any dimension, and one more.
    Point(Index),
    /// The entry of the matrix `s` for the letters `u[i]` and `v[j]`, or for the letter after `u[i]`.
    Score {
        next_letter: bool,
    },
    /// How far `a[i]` is from `b[j]`, by a method.
    Distance,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reducer {
    Min,
    Max,
    Sum,
    Product,
    /// Written with `||` if it has two plain candidates, as `All` is with `&&`.
    Any,
    All,
}

/// What a `for` goes over.
#[derive(Clone)]
pub enum Rounds {
    /// The start and the exclusive end.
    Range([Index; 2]),
    Reversed([Index; 2]),
    Array(Vec<i64>),
}

#[derive(Clone)]
pub struct Candidate {
    pub rounds: Option<Rounds>,
    pub guard: Option<Condition>,
    pub value: Expression,
}

#[derive(Clone)]
pub enum Condition {
    Indices(Index, Relation, Index),
    /// Two operands of one type, which no arithmetic converts.
    Operands(Expression, Relation, Expression),
    /// A cell, which may be infinite, and a whole number.
    CellAndIndex(Read, Relation, Index),
    Terms(Term, Relation, Term),
    /// The index of a `bool` dimension.
    Flag(usize),
    /// Whether the round's bit in an index has this value, tested in its place or else at the bottom.
    Bit {
        dimension: usize,
        value: bool,
        in_place: bool,
    },
    /// Whether the matrix `s` has a row for the letter after `u[i]`.
    HasNextLetter,
    /// `&&` or `||`, or the reducer that means the same.
    Joined {
        all: bool,
        as_reducer: bool,
        parts: Vec<Condition>,
    },
}

#[derive(Clone, Copy)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Expression {
    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new([self, right]))
    }

    pub fn reads_a_table(&self) -> bool {
        self.any_value_position(&|part| matches!(part, Self::Read(_)))
    }

    /// The value positions directly under it, labels aside.
    pub fn operands_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Negate(operand) | Self::Block(_, operand) | Self::Pick(_, operand) => vec![operand],
            Self::Binary(_, operands) | Self::Clamp { operands, .. } | Self::If(_, operands) => {
                operands.iter_mut().collect()
            }
            Self::Reduce(_, candidates) => candidates.iter_mut().map(|candidate| &mut candidate.value).collect(),
            _ => Vec::new(),
        }
    }

    pub fn replace_with(&mut self, change: impl FnOnce(Self) -> Self) {
        *self = change(std::mem::replace(self, Self::Bool(false)));
    }

    /// Whether it, or any value position under it, passes `test`.
    pub fn any_value_position(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let passes = |operand: &Self| operand.any_value_position(test);
        test(self)
            || match self {
                Self::Negate(operand) | Self::Block(_, operand) | Self::Pick(_, operand) => passes(operand),
                Self::Binary(_, operands) | Self::Clamp { operands, .. } | Self::If(_, operands) => {
                    operands.iter().any(passes)
                }
                Self::Reduce(_, candidates) => candidates.iter().any(|candidate| passes(&candidate.value)),
                Self::Label { picks, .. } => picks.iter().any(|(label, _)| passes(label)),
                _ => false,
            }
    }
}

impl Candidate {
    /// Whether it has neither a `for` nor an `if`.
    pub fn is_single(&self) -> bool {
        self.rounds.is_none() && self.guard.is_none()
    }
}

impl From<Expression> for Candidate {
    fn from(value: Expression) -> Self {
        Self { rounds: None, guard: None, value }
    }
}

impl Read {
    /// The dimension along which a [`Question::Row`](super::Question::Row) runs.
    pub fn running_dimension(&self) -> usize {
        self.subscripts
            .iter()
            .position(|index| matches!(index.anchor, super::Anchor::Round))
            .expect("one subscript is the round")
    }
}
