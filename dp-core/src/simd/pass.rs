//! The hottest loop: a kernel along some diagonals, written once over any [`Vector`].

use super::kernel::{Above, Kernel, Stack};
use super::lane::Lane;
use super::vector::{Gathering, Transposition, Vector};
use core::cell::Cell;
use core::ops::Range;

pub const CACHE_LINE: usize = 64;
/// The most rows of a stack that has an input with [`Above::Nothing`].
const ADDRESSED_ROWS: usize = 4;

/// A place in the arena that moves with the step.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub base: usize,
    /// It is where it would have been this many steps ago.
    pub lag: usize,
    /// One less than the steps after which it starts over.
    pub mask: usize,
    pub stride: isize,
}

impl Cursor {
    #[inline(always)]
    pub fn at(self, step: usize) -> usize {
        self.base.wrapping_add((step.wrapping_sub(self.lag) & self.mask).wrapping_mul(self.stride.cast_unsigned()))
    }
}

/// How one row passes into a strip from above, and the row a strip's height further on passes out below.
pub struct Border {
    /// Where the first row enters a diagonal of the ring, and where the second leaves it.
    pub enters: usize,
    pub leaves: usize,
    /// Where the two rows are at step 0.
    pub above: usize,
    pub below: usize,
}

/// A cell beside the interior, which is copied into its lane once a step has run.
pub struct Entry {
    pub step: usize,
    pub from: usize,
    pub to: usize,
}

/// Some steps of a strip, all over the same lanes.
pub struct Pass<'a, L> {
    pub arena: &'a [Cell<L>],
    /// For each row of a stack in turn.
    pub inputs: &'a [Cursor],
    pub outputs: &'a [Cursor],
    /// One for each table and each row that the next strip reads.
    pub borders: &'a [Border],
    /// In the order of their steps.
    pub entries: &'a [Entry],
    pub uniforms: &'a [L],
    pub steps: Range<usize>,
    /// Whole vectors.
    pub lanes: Range<usize>,
    /// Addresses that the next steps will need. A few are fetched at each step, so that the waits overlap the work.
    pub upcoming: &'a [Range<usize>],
    pub upcoming_per_step: usize,
    /// Receives each table's extremes where they are folded, or for floats NaN if a lane was, or was a folded -0.
    pub seen: &'a [Cell<[L; 2]>],
}

/// The hot loops for one lane type, kernel and instruction set.
#[derive(Clone, Copy)]
pub struct Routines<L> {
    pub width: usize,
    pub stack: Stack,
    pub run: fn(&Pass<L>),
    pub extremes: fn(&[Cell<L>], i8) -> [L; 2],
    /// Also gives the least and greatest of the lanes and 0.
    pub transpose: fn(&Transposition<L>) -> [L; 2],
    pub gather: fn(&Gathering<L>),
}

impl<'a, L: Lane> Pass<'a, L> {
    /// Moves the borders on to `step`, and asks for its share of the upcoming addresses.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin<V: Vector>(&self, step: usize) {
        let (arena, ring) = (self.arena, Cursor { base: 0, ..self.outputs[0] });
        let (current, previous) = (ring.at(step), ring.at(step.wrapping_sub(1)));
        for border in self.borders {
            arena[border.below.wrapping_add(step)].set(arena[border.leaves + previous].get());
            arena[border.enters + current].set(arena[border.above.wrapping_add(step)].get());
        }
        if let Some(upcoming) = self.upcoming.get((step - self.steps.start) * self.upcoming_per_step..) {
            for addresses in upcoming.iter().take(self.upcoming_per_step) {
                let mut address = addresses.start;
                while address < addresses.end {
                    V::prefetch(address);
                    address += CACHE_LINE;
                }
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn vectors<V: Vector<Lane = L>>(&self, cursor: Cursor, step: usize, count: usize) -> &'a [V::Chunk] {
        let start = cursor.at(step).wrapping_add(self.lanes.start);
        &V::chunks(&self.arena[start..start.wrapping_add(count * V::WIDTH)])[..count]
    }
}

/// The rows that a lane of `V` takes in a kernel that allows `stack`.
pub const fn stack<V: Vector>(stack: Stack) -> Stack {
    if V::STACKS { stack } else { Stack::NONE }
}

/// The rows of a stack that need addresses of their own.
const fn addressed_rows<V: Vector>(allowed: Stack, above: &[Above]) -> usize {
    let (mut rows, mut number) = (1, 0);
    while number < above.len() {
        if matches!(above[number], Above::Nothing) {
            rows = stack::<V>(allowed).rows;
        }
        number += 1;
    }
    assert!(rows <= ADDRESSED_ROWS);
    rows
}

/// Runs the kernel. It has plain loops over arrays only, because a closure would not inherit the instruction set.
#[inline(always)]
pub fn run<V: Vector, K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize>(pass: &Pass<V::Lane>)
where
    K: Kernel<INPUTS, UNIFORMS, TABLES>,
{
    let (stack, zero) = (const { stack::<V>(K::STACK) }, V::zero());
    let (sources, targets) = (&pass.inputs[..stack.rows * INPUTS], &pass.outputs[..stack.rows * TABLES]);
    let count = (pass.lanes.end - pass.lanes.start) / V::WIDTH;
    let uniforms = splats::<V, UNIFORMS>(pass.uniforms);
    let mut seen = [unseen::<V>(); TABLES];
    let (mut step, mut entries) = (pass.steps.start, pass.entries);
    // The optimiser can drop most range checks once it knows that lengths are small.
    assert!(count <= usize::from(u16::MAX));
    while step < pass.steps.end {
        pass.begin::<V>(step);
        let mut inputs = [first_row::<V, INPUTS>(pass, sources, &K::ABOVE, stack, [step, count]); ADDRESSED_ROWS];
        // Written out, since the optimiser finds two nested loops of range checks too long to unroll.
        macro_rules! later_rows {
            ($($row:literal)*) => {$(
                if const { addressed_rows::<V>(K::STACK, &K::ABOVE) > $row } {
                    inputs[$row] = later_row::<V, INPUTS>(pass, &sources[$row * INPUTS..], &K::ABOVE, [step, count]);
                }
            )*};
        }
        later_rows!(1 2 3);
        let outputs = first_row::<V, TABLES>(pass, targets, &[Above::Pitch; TABLES], stack, [step, count]);
        let mut chunk = 0;
        while chunk < count {
            let (mut values, mut cells, mut row) = ([zero; INPUTS], [zero; TABLES], 0);
            while row < stack.rows {
                let place = Place { row, pitch: stack.pitch, chunk, count };
                values = gather(&inputs, place, &K::ABOVE, &values, &cells);
                cells = K::cell(values, &uniforms);
                scatter(&cells, &outputs, place, &K::FOLDS, &mut seen);
                row += 1;
            }
            chunk += 1;
        }
        while let [entry, later @ ..] = entries
            && entry.step == step
        {
            pass.arena[entry.to].set(pass.arena[entry.from].get());
            entries = later;
        }
        step += 1;
    }
    report(&seen, &K::FOLDS, pass.seen);
}

// The parts of `run` that kernels of one size share, so that a debug build compiles them once.

#[cfg_attr(not(debug_assertions), inline(always))]
fn splats<V: Vector, const N: usize>(lanes: &[V::Lane]) -> [V; N] {
    let mut vectors = [V::zero(); N];
    for number in 0..N {
        vectors[number] = V::splat(lanes[number]);
    }
    vectors
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn unseen<V: Vector>() -> [V; 2] {
    [V::infinity(1), V::infinity(-1)]
}

/// The vectors of one step that the first row of a stack takes. Where later rows lie a pitch apart, theirs follow.
#[cfg_attr(not(debug_assertions), inline(always))]
fn first_row<'a, V: Vector, const N: usize>(
    pass: &Pass<'a, V::Lane>,
    cursors: &[Cursor],
    above: &[Above; N],
    stack: Stack,
    [step, count]: [usize; 2],
) -> [&'a [V::Chunk]; N] {
    let (mut slices, mut number): ([&[V::Chunk]; N], _) = ([&[]; N], 0);
    while number < N {
        let later = if matches!(above[number], Above::Pitch) { (stack.rows - 1) * stack.pitch } else { 0 };
        slices[number] = pass.vectors::<V>(cursors[number], step, later + count);
        number += 1;
    }
    slices
}

/// The vectors of one step that a later row finds neither in the row above nor a pitch after it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn later_row<'a, V: Vector, const N: usize>(
    pass: &Pass<'a, V::Lane>,
    cursors: &[Cursor],
    above: &[Above; N],
    [step, count]: [usize; 2],
) -> [&'a [V::Chunk]; N] {
    let (mut slices, mut number): ([&[V::Chunk]; N], _) = ([&[]; N], 0);
    while number < N {
        if matches!(above[number], Above::Nothing) {
            slices[number] = pass.vectors::<V>(cursors[number], step, count);
        }
        number += 1;
    }
    slices
}

/// One of the `count` vectors that a row has in a step.
#[derive(Clone, Copy)]
struct Place {
    row: usize,
    pitch: usize,
    chunk: usize,
    count: usize,
}

impl Place {
    /// Cutting to `count` first lets the optimiser drop the range checks.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of<C>(self, chunks: &[C], pitches: usize) -> &C {
        &chunks[pitches * self.pitch..][..self.count][self.chunk]
    }
}

/// The inputs of one row of a stack, given the `inputs` and `cells` of the row above.
#[cfg_attr(not(debug_assertions), inline(always))]
fn gather<V: Vector, const N: usize>(
    slices: &[[&[V::Chunk]; N]; ADDRESSED_ROWS],
    place: Place,
    above: &[Above; N],
    inputs: &[V; N],
    cells: &[V],
) -> [V; N] {
    let (mut values, mut number) = (*inputs, 0);
    while number < N {
        values[number] = match (above[number], place.row) {
            (Above::Pitch, row) | (_, row @ 0) => V::load(place.of(slices[0][number], row)),
            (Above::Nothing, row) => V::load(place.of(slices[row][number], 0)),
            (Above::Cell(table), _) => cells[table],
            (Above::Input(input), _) => inputs[input],
        };
        number += 1;
    }
    values
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn scatter<V: Vector, const N: usize>(
    cells: &[V; N],
    slices: &[&[V::Chunk]; N],
    place: Place,
    folds: &[[bool; 2]; N],
    seen: &mut [[V; 2]; N],
) {
    let mut table = 0;
    while table < N {
        let (cell, [least, greatest]) = (cells[table], &mut seen[table]);
        cell.store(place.of(slices[table], place.row));
        let [folds_least, folds_greatest] = folds[table];
        let is_marked = !V::INTEGER && (folds_least || folds_greatest);
        let marked = if is_marked { cell.or(is_negative_zero(cell)) } else { cell };
        if folds_least {
            *least = least.least(marked);
        } else if !V::INTEGER {
            *least = least.unordered(marked);
        }
        if folds_greatest {
            *greatest = greatest.greater(cell);
        }
        table += 1;
    }
}

/// A mask, which is also a NaN. Lanes cannot tell which of the two zeros came first.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_negative_zero<V: Vector>(cell: V) -> V {
    cell.equal(V::zero()).and(cell).or(V::infinity(1)).less(V::zero())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn report<V: Vector, const N: usize>(seen: &[[V; 2]; N], folds: &[[bool; 2]; N], to: &[Cell<[V::Lane; 2]>]) {
    for table in 0..N {
        if !V::INTEGER || folds[table][0] || folds[table][1] {
            to[table].set(V::extremes(seen[table][0], seen[table][1]));
        }
    }
}
