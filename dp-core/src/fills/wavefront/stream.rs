//! A kernel's inputs: the user's plain Rust, evaluated outside the kernel and converted to lanes.

use super::input::AsScalar;
use crate::fault::Outcome;
use crate::fills::instruction_set::widest_with;
use crate::simd::{Lane, Lanes, Scalar, View, convert, with_lanes};
use core::marker::PhantomData;
use core::ops::Range;

/// The indices that an input uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Varies {
    Never,
    ByRow,
    ByColumn,
    ByCell,
}

pub struct Stream<'a> {
    pub varies: Varies,
    /// Whether it meets cells, so that it must be a finite value of the cell type.
    pub is_operand: bool,
    /// Whether it has the cell type, and may be the kernel's infinity.
    pub may_be_infinite: bool,
    pub computed: &'a dyn Source,
    pub shortcut: Shortcut<'a>,
    /// If it uses the row only through some elements of sequences, those. Rows that agree in them share their values.
    pub keys: Option<&'a [&'a dyn Source]>,
}

/// A faster way to the values of a stream that varies by cell. It may decline.
#[derive(Clone, Copy)]
pub enum Shortcut<'a> {
    None,
    /// They are slices of the user's data, where it is written `row[j + offset]`.
    Sliced(&'a dyn Slices),
    /// A [`Windowed`] along a row.
    Rows(&'a dyn Source),
    /// A [`Windowed`] along a diagonal, which is how the kernel wants them.
    Diagonals(&'a dyn Source),
}

impl Stream<'_> {
    /// Converts the values of `ranges`, which lie along rows.
    pub(super) fn stage<L: Lane>(&self, ranges: &[CellRange], lanes: &mut [L], infinity: i8) -> Option<()> {
        let quick = match self.shortcut {
            Shortcut::Sliced(source) => source.stage(ranges, L::erase(lanes), infinity),
            Shortcut::Rows(source) => source.stage(ranges, L::erase(lanes), infinity),
            _ => None,
        };
        quick.or_else(|| self.computed.stage(ranges, L::erase(lanes), infinity))
    }
}

/// Consecutive cells of one row by rising coordinate, or of a column or a diagonal by rising lane, and where their
/// values go.
#[derive(Clone, Copy)]
pub struct CellRange {
    pub row: i128,
    pub first_column: i128,
    /// From the coordinates of one cell to those of the next. Only [`Called`] can follow any.
    pub steps: [isize; 2],
    pub len: usize,
    pub at: usize,
}

pub trait Source {
    /// Converts the values of `ranges`. `None` if they cannot be had, which leaves the rows to scalar code.
    fn stage(&self, ranges: &[CellRange], lanes: Lanes, infinity: i8) -> Option<()>;
}

/// A source whose values lie in the user's memory.
pub trait Slices: Source {
    /// The values of a range, and their addresses.
    fn view(&self, range: &CellRange) -> Option<(View<'_>, Range<usize>)>;
}

/// The value of a stream in a cell that a guard keeps it from.
#[inline(always)]
pub fn blank<E: Scalar>() -> E {
    E::BLANK
}

/// A closure from a cell's coordinates to a value, for a stream with too few values to deserve a loop of its own.
pub struct Called<'a, E>(pub &'a dyn Fn([i128; 2]) -> Outcome<E>);

impl<E: Scalar> Source for Called<'_, E> {
    fn stage(&self, ranges: &[CellRange], lanes: Lanes, infinity: i8) -> Option<()> {
        let compute = |ranges: &[CellRange], values: &mut [E]| {
            for &CellRange { row, first_column, steps, len, at } in ranges {
                let steps = [steps[0] as i128, steps[1] as i128];
                each_cell([row, first_column], steps, &mut values[at..][..len], |at, _| self.0(at))?;
            }
            Ok(())
        };
        stage_computed(&compute, ranges, lanes, infinity)
    }
}

/// As [`Called`], for a stream that varies by cell.
pub struct Computed<F>(pub F);

impl<E: Scalar, F: Fn([i128; 2]) -> Outcome<E>> Source for Computed<F> {
    fn stage(&self, ranges: &[CellRange], lanes: Lanes, infinity: i8) -> Option<()> {
        stage_computed(&|ranges, values| self.compute(ranges, values), ranges, lanes, infinity)
    }
}

impl<F> Computed<F> {
    #[inline(never)]
    fn compute<E>(&self, ranges: &[CellRange], values: &mut [E]) -> Outcome<()>
    where
        F: Fn([i128; 2]) -> Outcome<E>,
    {
        for &CellRange { row, first_column, len, at, .. } in ranges {
            each_cell([row, first_column], [0, 1], &mut values[at..][..len], |at, _| self.0(at))?;
        }
        Ok(())
    }
}

/// A closure that fills in the values of the cells from some coordinates on, along a row or a diagonal. It cuts
/// its sequences to those cells first, which leaves a loop that the optimiser can vectorise.
pub struct Windowed<E, F>(F, PhantomData<E>);

impl<E, F: Fn([i128; 2], &mut [E]) -> Outcome<()>> Windowed<E, F> {
    #[inline(always)]
    pub fn new(fill: F) -> Self {
        Self(fill, PhantomData)
    }
}

impl<E: Scalar, F: Fn([i128; 2], &mut [E]) -> Outcome<()>> Source for Windowed<E, F> {
    fn stage(&self, ranges: &[CellRange], lanes: Lanes, infinity: i8) -> Option<()> {
        let compute = |ranges: &[CellRange], values: &mut [E]| {
            widest_with(
                values,
                #[inline(always)]
                |values| {
                    for &CellRange { row, first_column, len, at, .. } in ranges {
                        self.0([row, first_column], &mut values[at..][..len])?;
                    }
                    Ok(())
                },
            )
        };
        stage_computed(&compute, ranges, lanes, infinity)
    }
}

/// The loop of a [`Windowed`]. `value` gets a cell's coordinates, and its places in a rising and a falling window.
#[inline(always)]
pub fn each_cell<E>(
    first: [i128; 2],
    steps: [i128; 2],
    values: &mut [E],
    value: impl Fn([i128; 2], [usize; 2]) -> Outcome<E>,
) -> Outcome<()> {
    let (len, mut place) = (values.len(), 0);
    while place < len {
        let at = [first[0].wrapping_add(steps[0] * place as i128), first[1].wrapping_add(steps[1] * place as i128)];
        values[place] = value(at, [place, len - 1 - place])?;
        place += 1;
    }
    Ok(())
}

type Compute<'a, E> = &'a dyn Fn(&[CellRange], &mut [E]) -> Outcome<()>;

fn stage_computed<E: Scalar>(compute: Compute<E>, ranges: &[CellRange], mut lanes: Lanes, infinity: i8) -> Option<()> {
    if let Some(lanes) = E::of_lanes(&mut lanes).filter(|_| infinity == 0) {
        return compute(ranges, lanes).ok();
    }
    let mut values = [E::BLANK; 128];
    for range in ranges {
        for done in (0..range.len).step_by(values.len()) {
            let row = range.row + range.steps[0] as i128 * done as i128;
            let first_column = range.first_column + range.steps[1] as i128 * done as i128;
            let len = (range.len - done).min(values.len());
            compute(&[CellRange { row, first_column, len, at: 0, ..*range }], &mut values).ok()?;
            convert_into(&values[..len], &mut lanes, range.at + done, infinity);
        }
    }
    Some(())
}

#[inline(never)]
pub(super) fn convert_into<E: Scalar>(values: &[E], lanes: &mut Lanes, at: usize, infinity: i8) {
    with_lanes!(lanes => convert(values, &mut lanes[at..], infinity));
}

/// A closure from a cell's coordinates to the row that its value lies in, and the subscript's offset from the column.
pub struct Sliced<'a, E>(pub &'a dyn Fn([i128; 2]) -> Outcome<&'a [E]>, pub i128);

impl<E> Sliced<'_, E> {
    #[inline(always)]
    fn values(&self, range: &CellRange) -> Option<&[E]> {
        let first = usize::try_from(range.first_column.checked_add(self.1)?).ok()?;
        self.0([range.row, range.first_column]).ok()?.get(first..)?.get(..range.len)
    }
}

impl<E: Scalar> Source for Sliced<'_, E> {
    fn stage(&self, ranges: &[CellRange], lanes: Lanes, _infinity: i8) -> Option<()> {
        with_lanes!(lanes => for range in ranges {
            convert(self.values(range)?, &mut lanes[range.at..], 0);
        });
        Some(())
    }
}

impl<E: Scalar + AsScalar> Slices for Sliced<'_, E> {
    fn view(&self, range: &CellRange) -> Option<(View<'_>, Range<usize>)> {
        let values = self.values(range)?;
        let Range { start, end } = values.as_ptr_range();
        Some((E::view(values), start.addr()..end.addr()))
    }
}
