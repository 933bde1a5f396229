//! Fills the interior of a 2-D stencil with vector instructions.
//!
//! The cells of an anti-diagonal do not read each other, so rows become lanes, each a little behind the one above.
//! In edit distance, the step at which each cell is computed is:
//!
//! ```text
//! lane 0:  0 1 2 3 4
//! lane 1:  1 2 3 4 5
//! lane 2:  2 3 4 5 6
//! ```
//!
//! Lanes start narrow and widen when the overflow proof fails. Whatever no lane type can prove, and any fault, is left
//! to the scalar fill, which goes on from the first row not done.

mod arena;
mod band;
mod edges;
mod extremes;
mod input;
mod measure;
#[cfg(feature = "parallel")]
mod pipeline;
mod profile;
mod proof;
mod staging;
mod stream;
mod strip;
mod tables;
mod wave;

#[cfg(feature = "std")]
pub use crate::fills::instruction_set::{vectorised_rows, with_each_instruction_set};
pub use crate::simd::kernel::{Above, Kernel, Operations, Stack};
pub use input::{AsScalar, Indexed, Input, Sequence, Slice, Term, Unsliced, Unsuited};
pub(crate) use measure::{joined, span_of};
pub(crate) use proof::{Proof, Span, computed_cells};
pub use stream::{Called, Computed, Shortcut, Sliced, Source, Stream, Varies, Windowed, blank, each_cell};
pub(crate) use tables::{Family, Laned, Limits};

use crate::fault::Outcome;
use crate::fills::instruction_set::{self, count_rows};
use crate::fills::tabulate::Stretch;
use crate::simd::{Lane, Routines};
use crate::storage::{Call, Run};
use band::Band;
use core::cell::RefCell;
use core::ops::Range;
use proof::Bound;
use stream::CellRange;
use tables::{Edges, Tables};
use wave::Setup;

/// What the wavefront spends on setting out and on each row, in the unit of [`Shape::work`].
const SETTING_OUT: usize = 24_000;
const EACH_ROW: usize = 900;
/// Below these, no kernel is large enough for lanes to pay.
const FEWEST_ROWS: usize = 16;
pub(crate) const FEWEST_COLUMNS: usize = 48;

/// A read at a constant offset: so many rows and columns earlier in the fill.
pub struct Neighbour {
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
    pub neighbours: &'static [Neighbour],
    pub kernel_neighbours: usize,
    /// How many columns each lane stays behind the one above.
    pub skew: usize,
    /// How many rows back the neighbours reach; at least 1.
    pub depth: usize,
    /// How many of the last rows must be left to the scalar fill, for the answer to find them in a rolled table.
    pub spared: usize,
    /// Whether each table keeps all its rows.
    pub kept: &'static [bool],
    /// Whether the folded tables are asked where their extremes lie.
    pub locates: bool,
    /// The column that rolled tables keep: whether it is counted from the last in range, and how far.
    pub column: Option<(bool, usize)>,
    /// What a cell costs in scalar code, in operations on integers.
    pub work: usize,
    /// The sign of the one infinity that integer cells may hold, or 0, and whether the kernel can meet it.
    pub infinity: i8,
    pub is_finite_inside: bool,
}

/// One run of the wavefront, with nothing left that depends on the user's types.
struct Job<'a> {
    shape: &'a Shape,
    call: &'a Call,
    runs: [Run; 2],
    /// The interior.
    rows: Range<usize>,
    columns: Range<usize>,
    /// The columns to fill, edges included, and those of them that a table which keeps its rows is given.
    width: usize,
    kept_columns: Range<usize>,
    saved_column: Option<usize>,
    band: Option<&'a Band>,
    /// The interior's columns and those that its cells read.
    read_columns: Range<usize>,
    tables: usize,
    folds: &'a [[bool; 2]],
    /// The sign of the infinity that cells may hold, and of the one that those in `read_columns` may, or 0.
    infinity: i8,
    kernel_infinity: i8,
    limits: Limits,
    computed_cells: fn(&[Bound]) -> Bound,
}

impl Job<'_> {
    /// Whether no edge cell needs the interior.
    fn is_upright(&self) -> bool {
        self.columns.end == self.width && self.shape.neighbours.iter().all(|neighbour| neighbour.columns >= 0)
    }

    /// Those of `columns` that a row has in range.
    #[inline]
    fn in_range(&self, row: usize, columns: Range<usize>) -> Range<usize> {
        let Some(own) = self.band.map(|band| band.columns(row)) else { return columns };
        let start = columns.start.max(own.start);
        start..columns.end.min(own.end).max(start)
    }

    fn keeps_rows(&self) -> bool {
        !self.kept_columns.is_empty() && self.shape.kept.contains(&true)
    }

    /// Each table with each distance back to a row that a strip reads above itself, the furthest first.
    fn border_rows(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let depth = self.shape.depth;
        (0..self.tables).flat_map(move |table| (1..=depth).rev().map(move |back| (table, back)))
    }

    #[inline]
    fn cells(&self, row: usize, columns: Range<usize>) -> CellRange {
        let ([rows, all_columns], down) = (self.runs, self.shape.down);
        CellRange {
            row: rows.at(if down[0] { rows.len - 1 - row } else { row }),
            first_column: all_columns.at(if down[1] { all_columns.len - columns.end } else { columns.start }),
            steps: [0, 1],
            len: columns.len(),
            at: 0,
        }
    }

    /// `len` cells from one on, each `steps` further on in the fill, whose values go to the lanes from `at` on.
    #[inline]
    fn across(&self, [row, column]: [usize; 2], steps: [isize; 2], len: usize, at: usize) -> CellRange {
        let step = |axis: usize| if self.shape.down[axis] { -steps[axis] } else { steps[axis] };
        CellRange { steps: [step(0), step(1)], len, at, ..self.cells(row, column..column + 1) }
    }
}

/// Fills one cell of every table with the whole rules.
type FillCell<'a, S> = &'a dyn Fn(&mut S, [i128; 2]) -> Outcome<()>;

/// The user's code and the stores, as the threads of a fill reach them.
enum Threads<'a> {
    /// In a band, with the sentinels of each table.
    One(&'a mut dyn Edges, &'a [Stream<'a>], &'a [&'a dyn Source]),
    #[cfg(feature = "parallel")]
    Pool(pipeline::SentEdges<'a>, pipeline::MakeStreams<'a>),
}

/// The part of a table that a fill is about to go over.
pub struct Wavefront<'a> {
    pub call: &'a Call,
    pub shape: &'a Shape,
    pub runs: [Run; 2],
    pub stretch: &'a Stretch,
    /// The first row not filled yet.
    pub row: usize,
}

impl Wavefront<'_> {
    /// Whether `row` is the first of the interior, and that is large enough for lanes.
    #[inline(always)]
    pub fn is_worthwhile(&self) -> bool {
        let (rows, columns) = (self.rows(), self.columns());
        columns.len() >= FEWEST_COLUMNS
            && rows.len() >= FEWEST_ROWS
            && self.row == self.first_row()
            // Each further table makes the cells beside a row about half as dear again.
            && self.pays(rows.len().saturating_mul(columns.len()), rows.len().saturating_mul(self.shape.kept.len() + 1) / 2)
    }

    /// Whether to try a band from `row` on.
    #[inline(always)]
    pub fn may_start_band(&self) -> bool {
        self.row.checked_sub(self.first_row()).is_some_and(|passed| passed % band::RETRY == 0)
            && self.rows().len() >= FEWEST_ROWS
    }

    #[inline(always)]
    fn first_row(&self) -> usize {
        self.shape.margins[0][0].max(self.shape.depth).max(self.stretch.rows.start)
    }

    #[inline(always)]
    fn pays(&self, cells: usize, rows: usize) -> bool {
        cells.saturating_mul(self.shape.work) >= rows.saturating_mul(EACH_ROW).saturating_add(SETTING_OUT)
            || instruction_set::is_tested()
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
    pub fn run<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize, A: Laned, S: Tables>(
        self,
        stores: &mut S,
        arithmetic: A,
        streams: &[Stream],
        fill_cell: FillCell<S>,
    ) -> usize
    where
        K: Kernel<INPUTS, UNIFORMS, TABLES>,
    {
        self.run_with::<K, INPUTS, UNIFORMS, TABLES, A>(
            arithmetic,
            None,
            Threads::One(&mut (stores, fill_cell), streams, &[]),
        )
    }

    /// The same for tables whose second range is jagged, strip by strip.
    #[inline(never)]
    pub fn run_band<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize, A: Laned, S: Tables>(
        mut self,
        stores: &mut S,
        arithmetic: A,
        (streams, sentinels): (&[Stream], &[&dyn Source]),
        fill_cell: FillCell<S>,
    ) -> usize
    where
        K: Kernel<INPUTS, UNIFORMS, TABLES>,
    {
        let edges = &mut (stores, fill_cell);
        while let Some((band, rows, columns)) = Band::next(&self, edges) {
            let stretch = &Stretch { rows, ..*self.stretch };
            let strip = Wavefront { runs: [self.runs[0], columns], stretch, ..self };
            let threads = Threads::One(edges, streams, sentinels);
            self.row = strip.run_with::<K, INPUTS, UNIFORMS, TABLES, A>(arithmetic, Some(&band), threads);
            if self.row < stretch.rows.end {
                break;
            }
        }
        self.row
    }

    fn run_with<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize, A: Laned>(
        self,
        arithmetic: A,
        band: Option<&Band>,
        mut threads: Threads,
    ) -> usize
    where
        K: Kernel<INPUTS, UNIFORMS, TABLES>,
    {
        let (folds, computed_cells) = (K::FOLDS, proof::computed_cells::<K, INPUTS, UNIFORMS, TABLES>);
        let (job, mut row) =
            (Job { band, ..self.job(A::FAMILY, arithmetic.limits(), &folds, computed_cells) }, self.row);
        macro_rules! fill_if {
            ($family:pat => $($lane:ty),*) => {
                if const { matches!(A::FAMILY, $family) } {$(
                    let routines = instruction_set::routines::<$lane, K, INPUTS, UNIFORMS, TABLES>();
                    row = <$lane as Precompiled>::fill(&job, &mut threads, routines, row);
                )*}
            };
        }
        fill_if!(Family::Integers { .. } => i16, i32);
        fill_if!(Family::Integers { wide: true } => i64);
        fill_if!(Family::F32 => f32);
        fill_if!(Family::F64 => f64);
        count_rows(row - self.row);
        row
    }

    fn job<'j>(
        &'j self,
        family: Family,
        limits: Limits,
        folds: &'j [[bool; 2]],
        computed_cells: fn(&[Bound]) -> Bound,
    ) -> Job<'j> {
        let (shape, columns, width) = (self.shape, self.columns(), self.runs[1].len.min(self.stretch.width));
        let reach = |sign: isize| {
            shape.neighbours[..shape.kernel_neighbours]
                .iter()
                .map(|neighbour| sign * neighbour.columns)
                .fold(0, isize::max)
                .unsigned_abs()
        };
        let infinity = if matches!(family, Family::Integers { .. }) { shape.infinity } else { 0 };
        Job {
            shape,
            call: self.call,
            runs: self.runs,
            rows: self.rows(),
            read_columns: columns.start - reach(1)..width.min(columns.end + reach(-1)),
            columns,
            width,
            kept_columns: self.stretch.first_kept.min(width)..width,
            saved_column: shape.column.filter(|_| self.stretch.has_whole_rows()).and_then(|(from_last, distance)| {
                let other_way = width.checked_sub(distance + 1)?;
                Some(if from_last == shape.down[1] { distance } else { other_way })
            }),
            band: None,
            tables: folds.len(),
            folds,
            infinity,
            kernel_infinity: if shape.is_finite_inside { 0 } else { infinity },
            limits,
            computed_cells,
        }
    }
}

/// As [`Wavefront::run`], on rayon's pool where that pays.
#[cfg(feature = "parallel")]
#[inline(never)]
pub fn run_in_pool<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize, A: Laned, S: Tables + Send>(
    wavefront: Wavefront,
    stores: &mut S,
    arithmetic: A,
    make_streams: pipeline::MakeStreams,
    fill_cell: &(dyn Fn(&mut S, [i128; 2]) -> Outcome<()> + Sync),
) -> usize
where
    K: Kernel<INPUTS, UNIFORMS, TABLES>,
{
    wavefront.run_with::<K, INPUTS, UNIFORMS, TABLES, A>(
        arithmetic,
        None,
        Threads::Pool(&mut (stores, fill_cell), make_streams),
    )
}

/// Gives the closure that runs a [`Wavefront`] the type of the stores that it fills.
#[inline(always)]
pub fn wavefront<S, F: Fn(&mut S, Wavefront) -> usize>(_stores: &S, fill: F) -> F {
    fill
}

/// Fills as many rows as one lane type can from `row` on, and gives the first row left.
fn fill<L: Lane>(job: &Job, threads: &mut Threads, routines: [Option<Routines<L>>; 2], row: usize) -> usize {
    let setup = |streams: &[Stream]| Setup::new(job, streams, routines, row);
    match threads {
        Threads::One(edges, streams, sentinels) => {
            setup(streams).map_or(row, |setup| setup.fill(&RefCell::new(&mut **edges), streams, sentinels, row))
        }
        #[cfg(feature = "parallel")]
        Threads::Pool(edges, make_streams) => {
            let mut next_row = row;
            make_streams(&mut |streams| {
                next_row = setup(streams).map_or(row, |setup| pipeline::fill(&setup, *edges, streams, *make_streams));
            });
            next_row
        }
    }
}

/// [`fill`] without generics, so that it is compiled here once instead of in every user's crate.
trait Precompiled: Sized {
    fn fill(job: &Job, threads: &mut Threads, routines: [Option<Routines<Self>>; 2], row: usize) -> usize;
}

macro_rules! precompiled {
    ($($lane:ty)*) => {$(
        impl Precompiled for $lane {
            #[inline(never)]
            fn fill(job: &Job, threads: &mut Threads, routines: [Option<Routines<Self>>; 2], row: usize) -> usize {
                if job.rows.end - row < FEWEST_ROWS { row } else { fill(job, threads, routines, row) }
            }
        }
    )*};
}

precompiled!(i16 i32 i64 f32 f64);
