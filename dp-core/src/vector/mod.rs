//! Fills the interior of a 2-D stencil with vector instructions.
//!
//! The cells of an anti-diagonal do not read each other, so rows become lanes, each a little behind the one above.
//! Lanes start narrow and widen when the overflow proof fails. Whatever no lane type can prove, and any fault, is left
//! to the scalar fill, which goes on from the first row not done.

mod arena;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx2;
mod diagonal;
mod instruction_set;
mod kernel;
mod lane;
mod portable;
mod proof;
mod sheet;
mod staging;
mod stream;
mod wave;

#[allow(unused)]
pub(crate) use instruction_set::{count_rows, lanes_allowed, widest, widest_with};
#[cfg(feature = "std")]
pub use instruction_set::{vectorised_rows, with_each_instruction_set};
pub use kernel::{Kernel, Operations};
pub use stream::{Computed, Indexed, Input, Sliced, Stream, Unsuited, Varies, blank};

use crate::call::Call;
use crate::fault::Outcome;
use crate::layout::Run;
use crate::stencil::Stretch;
use core::ops::Range;
use proof::Span;
use sheet::{Family, Laned, Limits, Sheets};
use stream::Segment;

/// Below these, setting up the lanes costs more than they save.
const FEWEST_ROWS: usize = 16;
const FEWEST_COLUMNS: usize = 48;

/// A read at a constant offset: so many rows and columns earlier in the fill.
pub struct Tap {
    pub table: usize,
    pub rows: usize,
    pub columns: isize,
}

/// What the compiler knows about a stencil. Rows and columns are counted in the order of the fill.
pub struct Shape {
    /// Whether the rows, and the columns, are filled down.
    pub down: [bool; 2],
    /// The rows, and the columns, before and after the interior.
    pub margins: [[usize; 2]; 2],
    /// The reads of the kernel, then those that only the cells beside the interior make.
    pub taps: &'static [Tap],
    pub kernel_taps: usize,
    /// How many columns each lane stays behind the one above.
    pub skew: usize,
    /// How many rows back the taps reach; at least 1.
    pub depth: usize,
    /// How many of the last rows must be left to the scalar fill, for the answer to find them in a rolled table.
    pub spared: usize,
    /// Whether each table keeps all its rows.
    pub kept: &'static [bool],
}

impl Shape {
    /// How many steps earlier the cell that `tap` reads was stored.
    fn lag(&self, tap: &Tap) -> usize {
        (self.skew * tap.rows).wrapping_add_signed(tap.columns)
    }
}

/// One sweep, with nothing left that depends on the user's types.
struct Job<'a> {
    call: &'a Call,
    shape: &'a Shape,
    runs: [Run; 2],
    /// The interior.
    rows: Range<usize>,
    columns: Range<usize>,
    /// The columns to fill, edges included, and those of them that a table which keeps its rows is given.
    width: usize,
    kept_columns: Range<usize>,
    tables: usize,
    streams: &'a [Stream<'a>],
    infinity: i8,
    limits: Limits,
    computed_values: fn(&[Span]) -> Span,
}

impl Job<'_> {
    fn keeps_rows(&self) -> bool {
        !self.kept_columns.is_empty() && self.shape.kept.contains(&true)
    }

    /// Each table with each distance back to a row that a strip reads above itself, the furthest first.
    fn border_rows(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let depth = self.shape.depth;
        (0..self.tables).flat_map(move |table| (1..=depth).rev().map(move |back| (table, back)))
    }

    #[inline]
    fn segment(&self, row: usize, columns: Range<usize>) -> Segment {
        let ([rows, all_columns], down) = (self.runs, self.shape.down);
        Segment {
            row: rows.at(if down[0] { rows.len - 1 - row } else { row }),
            first_column: all_columns.at(if down[1] { all_columns.len - columns.end } else { columns.start }),
            len: columns.len(),
            at: 0,
        }
    }
}

/// The stores, and the whole rules for the cells beside the interior.
trait Edges {
    fn sheets(&mut self) -> &mut dyn Sheets;
    fn fill(&mut self, coordinates: [i128; 2]) -> Outcome<()>;
}

/// Fills one cell of every table with the whole rules.
type FillCell<'a, S> = &'a dyn Fn(&mut S, [i128; 2]) -> Outcome<()>;

impl<S: Sheets> Edges for (&mut S, FillCell<'_, S>) {
    fn sheets(&mut self) -> &mut dyn Sheets {
        self.0
    }

    fn fill(&mut self, coordinates: [i128; 2]) -> Outcome<()> {
        self.1(self.0, coordinates)
    }
}

/// The part of a table that a fill is about to go over.
pub struct Sweep<'a> {
    pub call: &'a Call,
    pub shape: &'a Shape,
    pub runs: [Run; 2],
    pub stretch: &'a Stretch,
    /// The first row not filled yet.
    pub row: usize,
}

impl Sweep<'_> {
    /// Whether `row` is the first of the interior, and that is large enough for lanes.
    #[inline(always)]
    #[must_use]
    pub fn is_worthwhile(&self) -> bool {
        let (rows, columns) = (self.rows(), self.columns());
        columns.len() >= FEWEST_COLUMNS
            && rows.len() >= FEWEST_ROWS
            && self.row == self.shape.margins[0][0].max(self.shape.depth).max(self.stretch.rows.start)
    }

    #[inline(always)]
    fn rows(&self) -> Range<usize> {
        self.row
            ..self.runs[0]
                .len
                .saturating_sub(self.shape.margins[0][1].max(self.shape.spared))
                .min(self.stretch.rows.end)
    }

    #[inline(always)]
    fn columns(&self) -> Range<usize> {
        let [before, after] = self.shape.margins[1];
        before..self.runs[1].len.saturating_sub(after).min(self.stretch.width)
    }

    /// Fills as many rows as lanes can, and gives the first row left.
    #[inline(never)]
    pub fn run<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize, A: Laned, S: Sheets>(
        self,
        stores: &mut S,
        arithmetic: A,
        streams: &[Stream],
        fill_cell: FillCell<S>,
    ) -> usize
    where
        K: Kernel<INPUTS, UNIFORMS, TABLES>,
    {
        let width = self.runs[1].len.min(self.stretch.width);
        let job = Job {
            call: self.call,
            shape: self.shape,
            runs: self.runs,
            rows: self.rows(),
            columns: self.columns(),
            width,
            kept_columns: self.stretch.first_kept.min(width)..width,
            tables: TABLES,
            streams,
            infinity: if const { matches!(A::FAMILY, Family::Integers { .. }) } { K::INFINITY } else { 0 },
            limits: arithmetic.limits(),
            computed_values: proof::computed_values::<K, INPUTS, UNIFORMS, TABLES>,
        };
        let (edges, mut row) = (&mut (stores, fill_cell), self.row);
        macro_rules! sweep_if {
            ($family:pat => $($lane:ty),*) => {
                if const { matches!(A::FAMILY, $family) } {$(
                    if let Some(routines) = instruction_set::routines::<$lane, K, INPUTS, UNIFORMS, TABLES>() {
                        row = <$lane as Swept>::sweep(&job, edges, routines, row);
                    }
                )*}
            };
        }
        sweep_if!(Family::Integers { .. } => i16, i32);
        sweep_if!(Family::Integers { wide: true } => i64);
        sweep_if!(Family::F32 => f32);
        sweep_if!(Family::F64 => f64);
        instruction_set::count_rows(row - self.row);
        row
    }
}

/// Gives the closure that runs a [`Sweep`] the type of the stores that it fills.
#[inline(always)]
pub fn sweeper<S, F: Fn(&mut S, Sweep) -> usize>(_stores: &S, sweep: F) -> F {
    sweep
}

/// [`wave::sweep`] for one lane type. Not generic, so it is compiled here once instead of in every user's crate.
trait Swept: Sized {
    fn sweep(job: &Job, edges: &mut dyn Edges, routines: diagonal::Routines<Self>, row: usize) -> usize;
}

macro_rules! swept {
    ($($lane:ty)*) => {$(
        impl Swept for $lane {
            #[inline(never)]
            fn sweep(job: &Job, edges: &mut dyn Edges, routines: diagonal::Routines<Self>, row: usize) -> usize {
                if job.rows.end - row < FEWEST_ROWS { row } else { wave::sweep(job, edges, routines, row) }
            }
        }
    )*};
}

swept!(i16 i32 i64 f32 f64);
