//! The hottest loop: a kernel along some diagonals, written once over any [`Vector`].

use super::diagonal::Vector;
use super::kernel::{Above, Kernel, Stack};
use super::lane::Lane;
use core::cell::Cell;
use core::ops::Range;

pub const CACHE_LINE: usize = 64;
/// The most rows that one lane takes.
const TALLEST_STACK: usize = 8;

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

/// Some steps of a strip, all over the same lanes.
pub struct Pass<'a, L> {
    pub arena: &'a [Cell<L>],
    /// For each row of a stack in turn.
    pub inputs: &'a [Cursor],
    pub outputs: &'a [Cursor],
    /// One for each table and each row that the next strip reads.
    pub borders: &'a [Border],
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
    let mut step = pass.steps.start;
    // The optimiser can drop most range checks once it knows that lengths are small.
    assert!(count <= usize::from(u16::MAX));
    while step < pass.steps.end {
        pass.begin::<V>(step);
        let inputs = stacked::<V, INPUTS>(pass, sources, &K::ABOVE, stack, step, count);
        let outputs = stacked::<V, TABLES>(pass, targets, &[Above::Pitch; TABLES], stack, step, count);
        let mut chunk = 0;
        while chunk < count {
            let (mut values, mut cells, mut row) = ([zero; INPUTS], [zero; TABLES], 0);
            while row < stack.rows {
                values = gather(&inputs[row], [chunk, count], (row > 0).then_some(&K::ABOVE), &values, &cells);
                cells = K::cell(values, &uniforms);
                scatter(&cells, &outputs[row], [chunk, count], &K::FOLDS, &mut seen);
                row += 1;
            }
            chunk += 1;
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

/// The vectors of one step that each row of a stack takes from memory.
#[cfg_attr(not(debug_assertions), inline(always))]
fn stacked<'a, V: Vector, const N: usize>(
    pass: &Pass<'a, V::Lane>,
    cursors: &[Cursor],
    above: &[Above; N],
    stack: Stack,
    step: usize,
    count: usize,
) -> [[&'a [V::Chunk]; N]; TALLEST_STACK] {
    let mut slices: [[&[V::Chunk]; N]; TALLEST_STACK] = [[&[]; N]; TALLEST_STACK];
    // Written out, since the optimiser finds two nested loops of range checks too long to unroll.
    macro_rules! rows {
        ($($row:literal)*) => {$(
            if $row < stack.rows {
                slices[$row] = row_of_stack::<V, N>(pass, cursors, above, stack, $row, step, count);
            }
        )*};
    }
    rows!(0 1 2 3 4 5 6 7);
    slices
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn row_of_stack<'a, V: Vector, const N: usize>(
    pass: &Pass<'a, V::Lane>,
    cursors: &[Cursor],
    above: &[Above; N],
    stack: Stack,
    row: usize,
    step: usize,
    count: usize,
) -> [&'a [V::Chunk]; N] {
    let (mut slices, mut number): ([&[V::Chunk]; N], _) = ([&[]; N], 0);
    while number < N {
        slices[number] = match (above[number], row) {
            (Above::Pitch, _) => {
                let whole = pass.vectors::<V>(cursors[number], step, (stack.rows - 1) * stack.pitch + count);
                &whole[row * stack.pitch..][..count]
            }
            (Above::Nothing, _) | (_, 0) => pass.vectors::<V>(cursors[row * N + number], step, count),
            _ => &[],
        };
        number += 1;
    }
    slices
}

/// The inputs of one row of a stack, given the `inputs` and `cells` of the row `above`, if there is one. Cutting to
/// `count` again lets the optimiser drop the range checks before it has unrolled the rows.
#[cfg_attr(not(debug_assertions), inline(always))]
fn gather<V: Vector, const N: usize>(
    slices: &[&[V::Chunk]; N],
    [chunk, count]: [usize; 2],
    above: Option<&[Above; N]>,
    inputs: &[V; N],
    cells: &[V],
) -> [V; N] {
    let (mut values, mut number) = (*inputs, 0);
    while number < N {
        values[number] = match if let Some(above) = above { above[number] } else { Above::Nothing } {
            Above::Nothing | Above::Pitch => V::load(&slices[number][..count][chunk]),
            Above::Cell(table) => cells[table],
            Above::Input(input) => inputs[input],
        };
        number += 1;
    }
    values
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn scatter<V: Vector, const N: usize>(
    cells: &[V; N],
    slices: &[&[V::Chunk]; N],
    [chunk, count]: [usize; 2],
    folds: &[[bool; 2]; N],
    seen: &mut [[V; 2]; N],
) {
    let mut table = 0;
    while table < N {
        let (cell, [least, greatest]) = (cells[table], &mut seen[table]);
        cell.store(&slices[table][..count][chunk]);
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

/// A mask, which is also a NaN. See [`super::watch::to_fold`].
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
