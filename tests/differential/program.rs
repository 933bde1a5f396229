//! A random program as a tree, which one module prints as `dp!` source and another interprets.

use num_bigint::BigInt;

pub struct Program {
    pub shape: Shape,
    pub tables: Vec<Table>,
    pub answer: Vec<Question>,
    pub fills: Vec<Fill>,
}

/// What all the tables of a program have in common.
pub struct Shape {
    /// Whether the program is of the kind that the vector engine takes.
    pub stencil: bool,
    pub family: Family,
    pub axes: Vec<Axis>,
    /// Whether the second range starts at the first index.
    pub jagged: bool,
    /// Whether bases cover the edges where the fill starts. The inputs then have no entry for those edges.
    pub bordered: bool,
    /// Whether no table reads a later one, so that each can be a system of its own.
    pub layered: bool,
    /// Whether a read may lie ahead in an inner dimension, which ties the loops to their written order.
    pub skewed: bool,
    /// Whether most rules prefer small values.
    pub least: bool,
    pub hops: Hops,
    pub cells: Vec<Number>,
    /// The element type of the inputs `a` and `b`.
    pub line: Number,
    /// The element type of the input `g`.
    pub grid: Number,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Finite,
    Infinite,
    /// With a literal modulus, or else one that is an argument.
    Modular(Option<u64>),
    Float,
}

/// Whether offsets depend on the input `w`, and its element type.
#[derive(Clone, Copy, PartialEq)]
pub enum Hops {
    Never,
    Unsigned,
    Signed,
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub first: i64,
    /// Whether the range includes its size, as `0..=n` does.
    pub inclusive: bool,
    pub descending: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Signed(u32),
    Unsigned(u32),
    Float(u32),
}

pub struct Table {
    /// Whether its first range stops one short of the others'.
    pub shorter: bool,
    pub bases: Vec<Clause>,
    pub rules: Vec<Clause>,
    pub sentinels: Vec<Clause>,
}

pub struct Clause {
    /// Empty for a sentinel that names no index.
    pub head: Vec<Option<Index>>,
    pub guard: Option<Condition>,
    pub value: Expression,
}

/// `anchor + offset + sign * stride`.
#[derive(Clone, Copy)]
pub struct Index {
    pub anchor: Anchor,
    pub offset: i64,
    pub stride: Option<(i64, Anchor)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Zero,
    Own(usize),
    Size(usize),
    /// An argument that only the answer uses as a subscript.
    Probe(usize),
    /// The variable of the `for` around.
    Round,
    Hop,
}

pub struct Read {
    pub table: usize,
    pub subscripts: Vec<Index>,
}

pub enum Expression {
    Literal(i128),
    Infinity {
        negative: bool,
    },
    Index(usize),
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
}

#[derive(Clone, Copy)]
pub enum Input {
    /// The argument `c`, which moves a whole table towards a limit.
    Level,
    ByRow,
    ByColumn,
    Grid,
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
}

pub struct Candidate {
    /// The start and the exclusive end of a `for`.
    pub rounds: Option<[Index; 2]>,
    pub guard: Option<Condition>,
    pub value: Expression,
}

pub enum Condition {
    Indices(Index, Relation, Index),
    /// Two operands of one type, which no arithmetic converts.
    Operands(Expression, Relation, Expression),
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

pub enum Question {
    Cell(Read),
    /// A read for each index of the last dimension.
    Row(Read),
    Extreme {
        table: usize,
        least: bool,
    },
    Position {
        table: usize,
        least: bool,
    },
    Whole(usize),
    Path(Read),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Fill {
    Inferred,
    Declared,
    /// Declared, with the loops in the opposite order.
    Transposed,
    Memo,
    /// With one more dimension, a hashed key that is always 0.
    Hashed,
    /// Inside `record`.
    Traced,
    /// With too little memory to keep the tables, so that a path must fill parts of them again.
    Squeezed,
}

impl Shape {
    pub fn has_signed_indices(&self) -> bool {
        self.axes.iter().any(|axis| axis.first < 0)
    }

    /// The dimension whose index selects from `b`, and from a row of `g`.
    pub fn column_dimension(&self) -> usize {
        usize::from(self.axes.len() > 1)
    }

    /// The index at which the inputs along a dimension have their first entry.
    pub fn input_origin(&self, dimension: usize) -> i64 {
        let axis = self.axes[dimension];
        axis.first + i64::from(self.bordered && !axis.descending)
    }

    pub fn first(&self, dimension: usize) -> Index {
        Anchor::Zero.plus(self.axes[dimension].first)
    }

    pub fn last(&self, dimension: usize) -> Index {
        Anchor::Size(dimension).plus(i64::from(self.axes[dimension].inclusive) - 1)
    }

    /// The start and the exclusive end of a table's range.
    pub fn range(&self, table: &Table, dimension: usize) -> [Index; 2] {
        let start = if self.jagged && dimension == 1 { Anchor::Own(0).plus(0) } else { self.first(dimension) };
        [start, self.last(dimension).plus(i64::from(!(table.shorter && dimension == 0)))]
    }
}

impl Table {
    pub fn any_value_position(&self, test: &dyn Fn(&Expression) -> bool) -> bool {
        self.bases.iter().chain(&self.rules).chain(&self.sentinels).any(|clause| clause.value.any_value_position(test))
    }
}

impl Anchor {
    pub fn plus(self, offset: i64) -> Index {
        Index { anchor: self, offset, stride: None }
    }
}

impl Index {
    pub fn plus(self, offset: i64) -> Self {
        Self { offset: self.offset + offset, ..self }
    }
}

impl Number {
    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::Unsigned(_))
    }

    /// The bits of its greatest value. A float counts as an `i64`.
    pub fn magnitude_bits(self) -> u32 {
        match self {
            Self::Signed(bits) => bits - 1,
            Self::Unsigned(bits) => bits,
            Self::Float(_) => 63,
        }
    }

    /// `MIN` and `MAX`.
    pub fn limits(self) -> [BigInt; 2] {
        let beyond = BigInt::from(1) << self.magnitude_bits();
        [if self.is_unsigned() { BigInt::ZERO } else { -&beyond }, beyond - 1]
    }
}

impl Expression {
    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new([self, right]))
    }

    pub fn reads_a_table(&self) -> bool {
        self.any_value_position(&|part| matches!(part, Self::Read(_)))
    }

    /// Whether it, or any value position under it, passes `test`.
    pub fn any_value_position(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let passes = |operand: &Self| operand.any_value_position(test);
        test(self)
            || match self {
                Self::Negate(operand) => passes(operand),
                Self::Binary(_, operands) | Self::Clamp { operands, .. } | Self::If(_, operands) => {
                    operands.iter().any(passes)
                }
                Self::Reduce(_, candidates) => candidates.iter().any(|candidate| passes(&candidate.value)),
                Self::Label { picks, .. } => picks.iter().any(|(label, _)| passes(label)),
                _ => false,
            }
    }
}

impl From<Expression> for Candidate {
    fn from(value: Expression) -> Self {
        Self { rounds: None, guard: None, value }
    }
}
