//! A random program as a tree, which one module prints as `dp!` source and another interprets.

mod expression;
mod plain;
mod variant;

pub use expression::*;
pub use plain::*;
pub use variant::*;

use num_bigint::BigInt;

pub struct Program {
    pub shape: Shape,
    pub tables: Vec<Table>,
    pub answer: Vec<Question>,
    pub variants: Vec<Variant>,
}

/// What all the tables of a program have in common.
pub struct Shape {
    pub theme: Theme,
    pub family: Family,
    pub axes: Vec<Axis>,
    /// Whether the second range starts at the first index.
    pub jagged: bool,
    /// How far before its row, and after it, a column may lie without a guard giving it a plain value.
    pub band: Option<[i64; 2]>,
    /// Whether no table reads a later one, so that each can be a system of its own.
    pub layered: bool,
    /// Whether a read may lie ahead in an inner dimension, which ties the loops to their written order.
    pub skewed: bool,
    /// Whether most rules prefer small values.
    pub least: bool,
    pub hops: Hops,
    /// A literal in place of the argument `d`.
    pub width: Option<i64>,
    pub cells: Vec<Number>,
    /// The element type of the inputs `a`, `b` and `p`.
    pub line: Number,
    /// The element type of the inputs `g` and `s`.
    pub grid: Number,
}

/// The shape of rule that a program is built round. Each but `Mixed` has a plan of its own.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Theme {
    Mixed,
    /// Two ranges and constant offsets, as the vector engine takes them.
    Stencil,
    /// A stencil that takes the best of three neighbours, with steps that a test of two letters decides.
    Alignment,
    /// Constant offsets on a line, a triangle or a box.
    Steps,
    /// A last dimension of a few states.
    Machine,
    /// Rows at an offset from the data.
    Hops,
    /// A `for` over all the earlier cells of a line, or the splits of an interval.
    Splits,
    /// A `for` over the latest cells of a line.
    Sliding,
    /// A `for` over a row, each of whose cells has a weight for the column.
    Weights,
    /// Thousands of short rows, each the same linear function of those before it.
    Linear,
    /// Tables declared `from`, whose cells read their neighbours on every side.
    Cyclic,
    /// A grid whose cells read the neighbours that lie higher, so that the data decide the order.
    Slopes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Finite,
    Infinite,
    /// With a literal modulus, or else one that is an argument.
    Modular(Option<u64>),
    Float,
    Logic,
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
    /// Whether a base covers the edge where the fill starts. The inputs then have no entry for that edge.
    pub bordered: bool,
    /// A fixed number of indices, in place of a size.
    pub states: Option<States>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum States {
    /// A `bool`, whose indices are 0 and 1 in the tree.
    Flag,
    Numbered(i64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Signed(u32),
    Unsigned(u32),
    Float(u32),
    /// 0 or 1 in the tree.
    Bool,
}

pub struct Table {
    /// Whether its first range stops one short of the others'.
    pub shorter: bool,
    pub bound: Option<Bound>,
    pub bases: Vec<Clause>,
    pub rules: Vec<Clause>,
    pub sentinels: Vec<Clause>,
}

/// It lies beyond a cell that it `follows`, or else the argument `c`, by the slack and perhaps an index.
pub struct Bound {
    pub follows: Option<Read>,
    pub slack: i64,
    pub index: Option<usize>,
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
    /// The argument `d`, the width of a sliding range.
    Width,
    /// `d.min(i)`.
    WidthUpTo(usize),
    /// `i.saturating_sub(d)`.
    WidthBefore(usize),
    /// `(i + d).min(n)`.
    WidthAfter(usize),
    /// `k * w[i]`.
    Copies,
    /// A number up to the index that jumps about, by a salt.
    Scattered(usize, i64),
}

#[derive(Clone)]
pub struct Read {
    pub table: usize,
    pub subscripts: Vec<Index>,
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
    Picks(Read),
    /// `count_best`, the values of `top`, and the picks of its first.
    Best(Read),
    /// With every table soft, the value and the sum of the `marginals`.
    Weights(Read),
}

/// How many solutions `top` is asked for.
pub const RANKED: usize = 6;
pub const TEMPERATURE: f64 = 4.0;

impl Program {
    pub fn asks(&self, test: impl Fn(&Question) -> bool) -> bool {
        self.answer.iter().any(test)
    }

    pub fn asks_about_solutions(&self) -> bool {
        self.asks(|question| matches!(question, Question::Best(_) | Question::Weights(_)))
    }

    pub fn is_bounded(&self) -> bool {
        self.tables[0].bound.is_some()
    }

    pub fn is_soft(&self) -> bool {
        self.asks(|question| matches!(question, Question::Weights(_)))
    }
}

impl Theme {
    pub fn is_stencil(self) -> bool {
        matches!(self, Self::Stencil | Self::Alignment)
    }
}

impl Shape {
    /// What follows `from`, if the tables are cyclic.
    pub fn start(&self) -> Option<Expression> {
        (self.theme == Theme::Cyclic).then_some(match self.family {
            Family::Logic => Expression::Bool(false),
            _ => Expression::Infinity { negative: !self.least },
        })
    }

    pub fn is_stencil(&self) -> bool {
        self.theme.is_stencil()
    }

    /// The last dimension that has a size. Its index selects from `b`, `v` and a row of `g`.
    pub fn column_dimension(&self) -> usize {
        self.axes.iter().rposition(|axis| axis.states.is_none()).unwrap()
    }

    pub fn is_flag(&self, dimension: usize) -> bool {
        self.axes[dimension].states == Some(States::Flag)
    }

    pub fn has_signed_indices(&self) -> bool {
        self.axes.iter().any(|axis| axis.first < 0)
    }

    /// The index at which the inputs along a dimension have their first entry.
    pub fn input_origin(&self, dimension: usize) -> i64 {
        let axis = self.axes[dimension];
        axis.first + i64::from(axis.bordered && !axis.descending)
    }

    pub fn first(&self, dimension: usize) -> Index {
        Anchor::Zero.plus(self.axes[dimension].first)
    }

    pub fn last(&self, dimension: usize) -> Index {
        match self.axes[dimension].states {
            Some(States::Flag) => Anchor::Zero.plus(1),
            Some(States::Numbered(count)) => Anchor::Zero.plus(count - 1),
            None => Anchor::Size(dimension).plus(i64::from(self.axes[dimension].inclusive) - 1),
        }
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

    pub fn moved(self, sign: i64, stride: Anchor) -> Self {
        Self { stride: Some((sign, stride)), ..self }
    }
}

impl Number {
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::Unsigned(_) | Self::Bool)
    }

    /// The bits of its greatest value. A float counts as an `i64`.
    pub fn magnitude_bits(self) -> u32 {
        match self {
            Self::Signed(bits) => bits - 1,
            Self::Unsigned(bits) => bits,
            Self::Float(_) => 63,
            Self::Bool => 1,
        }
    }

    /// `MIN` and `MAX`.
    pub fn limits(self) -> [BigInt; 2] {
        let beyond = BigInt::from(1) << self.magnitude_bits();
        [if self.is_unsigned() { BigInt::ZERO } else { -&beyond }, beyond - 1]
    }
}
