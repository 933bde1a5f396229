//# Error
/// Why a function failed. Here only `try_shape` finds a reason.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(ErrorKind, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    Overflow,
    Undefined,
    OutOfRange,
    NoRule,
    NoCandidate,
    Cycle,
    WrongOrder,
    NoFixpoint,
    TooLarge,
    Ragged,
    Cancelled,
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        self.0
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.1)
    }
}

impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:?}: {}", self.0, self.1)
    }
}

impl std::error::Error for Error {}

/// The rows and columns of a grid, if it is rectangular.
pub fn try_shape<Row: AsRef<[T]>, T>(grid: &[Row]) -> Result<(usize, usize), Error> {
    let columns = grid.first().map_or(0, |row| row.as_ref().len());
    match grid.iter().position(|row| row.as_ref().len() != columns) {
        Some(row) => Err(Error(ErrorKind::Ragged, format!("ragged grid: row {} differs from row 0", row))),
        None => Ok((grid.len(), columns)),
    }
}

//# Solution
/// One way in which the rules give a cell a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution<T, L> {
    pub value: T,
    pub picks: Vec<L>,
    /// How many picks enclose each.
    depths: Vec<usize>,
}

impl<T, L> Solution<T, L> {
    pub fn new(value: T, picks: Vec<(L, usize)>) -> Self {
        let (picks, depths) = picks.into_iter().unzip();
        Self { value, picks, depths }
    }

    /// Builds a tree of the picks from its leaves up, and returns the roots.
    pub fn fold<'s, R>(&'s self, mut build: impl FnMut(&'s L, Vec<R>) -> R) -> Vec<R> {
        let (mut built, mut open) = (Vec::new(), Vec::<(&L, usize)>::new());
        for (label, &depth) in self.picks.iter().map(Some).zip(&self.depths).chain(Some((None, &0))) {
            for (label, first_child) in open.drain(depth..).rev() {
                let children = built.split_off(first_child);
                built.push(build(label, children));
            }
            open.extend(label.map(|label| (label, built.len())));
        }
        built
    }
}

//# Table
/// The cells of a table, in the order of their indices.
#[derive(Clone)]
pub struct Table<T, const N: usize> {
    indices: Vec<[i64; N]>,
    cells: Vec<T>,
    /// The word for a cell that is INF or -INF.
    infinity: fn(&T) -> Option<&'static str>,
}

impl<T, const N: usize> Table<T, N> {
    pub fn new(cells: Vec<([i64; N], T)>, infinity: fn(&T) -> Option<&'static str>) -> Self {
        let (indices, cells) = cells.into_iter().unzip();
        Self { indices, cells, infinity }
    }

    pub fn get<I: Copy + std::convert::TryInto<i64>>(&self, index: [I; N]) -> Option<&T> {
        let index: Vec<i64> = index.iter().map(|&part| part.try_into().ok()).collect::<Option<_>>()?;
        self.indices.binary_search_by(|known| known[..].cmp(&index)).ok().map(|at| &self.cells[at])
    }

    pub fn iter(&self) -> std::iter::Zip<std::iter::Copied<std::slice::Iter<'_, [i64; N]>>, std::slice::Iter<'_, T>> {
        self.indices.iter().copied().zip(&self.cells)
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn values(&self) -> &[T] {
        &self.cells
    }

    pub fn into_values(self) -> Vec<T> {
        self.cells
    }

    pub fn row(&self, row: impl std::convert::TryInto<i64>) -> &[T] {
        let row = row.try_into().ok().expect("outside the table");
        &self.cells[self.indices.partition_point(|at| at[0] < row)..self.indices.partition_point(|at| at[0] <= row)]
    }
}

impl<'t, T, const N: usize> IntoIterator for &'t Table<T, N> {
    type Item = ([i64; N], &'t T);
    type IntoIter = std::iter::Zip<std::iter::Copied<std::slice::Iter<'t, [i64; N]>>, std::slice::Iter<'t, T>>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T, I: Copy + std::convert::TryInto<i64>, const N: usize> std::ops::Index<[I; N]> for Table<T, N> {
    type Output = T;
    fn index(&self, index: [I; N]) -> &T {
        self.get(index).expect("outside the table")
    }
}

impl<T: PartialEq, const N: usize> PartialEq for Table<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl<T: Eq, const N: usize> Eq for Table<T, N> {}

impl<T: std::fmt::Debug, const N: usize> std::fmt::Debug for Table<T, N> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

/// The last two dimensions as a grid.
impl<T: std::fmt::Display, const N: usize> std::fmt::Display for Table<T, N> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let draw = |cell: &T| match ((self.infinity)(cell), f.precision()) {
            (Some(word), _) => word.to_string(),
            (None, Some(precision)) => format!("{:.*}", precision, cell),
            (None, None) => cell.to_string(),
        };
        let texts: Vec<String> = self.cells.iter().map(draw).collect();
        let width = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
        let (slice, leftmost) = (N.saturating_sub(2), self.indices.iter().map(|index| index[N - 1]).min().unwrap_or(0));
        for (at, (index, text)) in self.indices.iter().zip(texts).enumerate() {
            let starts = |prefix: usize| at == 0 || self.indices[at - 1][..prefix] != index[..prefix];
            if at > 0 && starts(N - 1) {
                f.write_str(if starts(slice) { "\n\n" } else { "\n" })?;
            }
            if slice > 0 && starts(slice) {
                index[..slice].iter().try_for_each(|part| write!(f, "[{}]", part))?;
                writeln!(f)?;
            }
            let indent = if starts(N - 1) { (index[N - 1] - leftmost) as usize * (width + 1) } else { 1 };
            write!(f, "{:>1$}", text, indent + width)?;
        }
        Ok(())
    }
}

//# Number
/// The primitive numbers. An integer's `MAX` stands for INF, and a signed one's `MIN` for -INF.
pub trait Number:
    Copy + PartialOrd + Default + std::fmt::Debug + Send + Sync + 'static
    + std::ops::Add<Output = Self> + std::ops::Sub<Output = Self> + std::ops::Mul<Output = Self>
    + std::ops::Div<Output = Self> + std::ops::Rem<Output = Self>
{
    const INF: Self;
    const LEAST: Self;
    const IS_FLOAT: bool;
    fn of(value: i128) -> Self;
    fn of_real(value: f64) -> Self;
    fn real(self) -> f64;
    /// An integer that rises with it.
    fn rank(self) -> i128;
    /// `self <operator> other`, which never wraps.
    fn checked(self, operator: char, other: Self) -> Self;

    fn is_unbounded(self) -> bool {
        self == Self::INF || (self == Self::LEAST && self < Self::of(0))
    }

    /// `self <operator> other`, where either may be infinite.
    fn absorbing(self, operator: char, other: Self) -> Self {
        let (rises, other_rises) = (self > Self::of(0), other > Self::of(0));
        let infinity = |is_positive: bool| if is_positive { Self::INF } else { Self::LEAST };
        match (operator, self.is_unbounded() && !Self::IS_FLOAT, other.is_unbounded() && !Self::IS_FLOAT) {
            (_, false, false) => {
                let result = self.checked(operator, other);
                assert!(Self::IS_FLOAT || !result.is_unbounded(), "overflow");
                result
            }
            ('+' | '-', false, _) => infinity(other_rises == (operator == '+')),
            ('/', false, _) => Self::of(0),
            ('*' | '/', ..) => infinity(rises == other_rises),
            _ => self,
        }
    }
}

pub trait Signed: Number + std::ops::Neg<Output = Self> {}

impl<S: Number + std::ops::Neg<Output = S>> Signed for S {}

macro_rules! numbers {
    ($inf:ident, $least:ident, $is_float:expr; $($number:ty),*) => {$(
        impl Number for $number {
            const INF: Self = Self::$inf;
            const LEAST: Self = Self::$least;
            const IS_FLOAT: bool = $is_float;
            fn of(value: i128) -> Self {
                assert!($is_float || (value as Self as i128 == value && value >= Self::MIN as i128), "overflow");
                value as Self
            }
            fn of_real(value: f64) -> Self {
                value as Self
            }
            fn real(self) -> f64 {
                self as f64
            }
            fn rank(self) -> i128 {
                if $is_float { self.real().abs().to_bits() as i128 * self.real().signum() as i128 } else { self as i128 }
            }
            fn checked(self, operator: char, other: Self) -> Self {
                let (a, b) = (self as i128, other as i128);
                assert!($is_float || Self::MIN != 0 as Self || (a | b) >= 0, "overflow");
                match operator {
                    '/' => self / other,
                    '%' => self % other,
                    '+' if $is_float => self + other,
                    '-' if $is_float => self - other,
                    _ if $is_float => self * other,
                    '+' => Self::of(a.checked_add(b).expect("overflow")),
                    '-' => Self::of(a.checked_sub(b).expect("overflow")),
                    _ => Self::of(a.checked_mul(b).expect("overflow")),
                }
            }
        }
    )*};
}
numbers!(MAX, MIN, false; u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
numbers!(INFINITY, NEG_INFINITY, true; f32, f64);
