//! The hot loops, written once over any [`Vector`]: a kernel along diagonals, and the range of a run of lanes.

use super::kernel::{Kernel, Operations};
use super::lane::Lane;
use core::cell::Cell;
use core::ops::Range;

pub const CACHE_LINE: usize = 64;

/// The lanes of one register.
pub trait Vector: Operations {
    type Lane: Lane;
    /// `WIDTH` lanes in memory.
    type Chunk;
    const WIDTH: usize;

    fn splat(lane: Self::Lane) -> Self;
    fn chunks(lanes: &[Cell<Self::Lane>]) -> &[Self::Chunk];
    fn load(chunk: &Self::Chunk) -> Self;
    fn store(self, chunk: &Self::Chunk);
    /// The least lane of `least` and the greatest of `greatest`, or NaN if a lane is.
    fn extremes(least: Self, greatest: Self) -> [Self::Lane; 2];
    /// Asks for the cache line at `address`, which need not be valid.
    fn prefetch(_address: usize) {}
}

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
}

/// The least and greatest finite lanes so far, with 0 among them.
pub struct Watch<V> {
    least: V,
    greatest: V,
    infinity: i8,
}

impl<V: Vector> Watch<V> {
    #[inline(always)]
    pub fn new(infinity: i8) -> Self {
        let infinity = if V::INTEGER { infinity } else { 0 };
        let bias = Self::bias(infinity);
        Self {
            least: if infinity < 0 { bias } else { V::zero() },
            greatest: if infinity > 0 { bias } else { V::zero() },
            infinity,
        }
    }

    /// Added to an infinity, this wraps it to the other end, where the watch on its own end does not see it.
    #[inline(always)]
    fn bias(infinity: i8) -> V {
        V::splat(V::Lane::from_whole(infinity.into()))
    }

    #[inline(always)]
    pub fn see(&mut self, value: V) {
        let biased = if self.infinity == 0 { value } else { value.plus(Self::bias(self.infinity)) };
        self.least = self.least.least(if self.infinity < 0 { biased } else { value });
        if V::INTEGER {
            self.greatest = self.greatest.greatest(if self.infinity > 0 { biased } else { value });
        }
    }

    #[inline(always)]
    pub fn finish(self) -> [V::Lane; 2] {
        match self.infinity {
            0 => V::extremes(self.least, self.greatest),
            1 => V::extremes(self.least, self.greatest.minus(Self::bias(1))),
            _ => V::extremes(self.least.minus(Self::bias(-1)), self.greatest),
        }
    }
}

/// Runs the kernel, and gives the least and greatest finite cell that it stored.
#[inline(always)]
pub fn run<V: Vector, K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize>(
    pass: &Pass<V::Lane>,
) -> [V::Lane; 2]
where
    K: Kernel<INPUTS, UNIFORMS, TABLES>,
{
    // Plain loops over arrays: a closure would not inherit the instruction set.
    let mut uniforms = [V::zero(); UNIFORMS];
    let mut number = 0;
    while number < UNIFORMS {
        uniforms[number] = V::splat(pass.uniforms[number]);
        number += 1;
    }
    let count = (pass.lanes.end - pass.lanes.start) / V::WIDTH;
    let (sources, targets) = (&pass.inputs[..INPUTS], &pass.outputs[..TABLES]);
    let (arena, ring) = (pass.arena, Cursor { base: 0, ..targets[0] });
    let mut watch = Watch::<V>::new(K::INFINITY);
    let mut upcoming = pass.upcoming.iter();
    for step in pass.steps.clone() {
        let (current, previous) = (ring.at(step), ring.at(step.wrapping_sub(1)));
        for border in pass.borders {
            arena[border.below.wrapping_add(step)].set(arena[border.leaves + previous].get());
            arena[border.enters + current].set(arena[border.above.wrapping_add(step)].get());
        }
        for addresses in upcoming.by_ref().take(pass.upcoming_per_step) {
            let mut address = addresses.start;
            while address < addresses.end {
                V::prefetch(address);
                address += CACHE_LINE;
            }
        }
        let inputs = slices::<V, INPUTS>(pass, sources, step, count);
        let outputs = slices::<V, TABLES>(pass, targets, step, count);
        let mut chunk = 0;
        while chunk < count {
            let mut values = [V::zero(); INPUTS];
            number = 0;
            while number < INPUTS {
                values[number] = V::load(&inputs[number][chunk]);
                number += 1;
            }
            let cells = K::cell(values, &uniforms);
            number = 0;
            while number < TABLES {
                cells[number].store(&outputs[number][chunk]);
                if !K::MODULAR {
                    watch.see(cells[number]);
                }
                number += 1;
            }
            chunk += 1;
        }
    }
    watch.finish()
}

#[inline(always)]
fn slices<'a, V: Vector, const N: usize>(
    pass: &Pass<'a, V::Lane>,
    cursors: &[Cursor],
    step: usize,
    count: usize,
) -> [&'a [V::Chunk]; N] {
    let mut slices: [&[V::Chunk]; N] = [&[]; N];
    let mut number = 0;
    while number < N {
        let start = cursors[number].at(step).wrapping_add(pass.lanes.start);
        slices[number] = &V::chunks(&pass.arena[start..start.wrapping_add(count * V::WIDTH)])[..count];
        number += 1;
    }
    slices
}

/// The least and greatest of `lanes` and 0, the infinity with this sign aside. The length is whole vectors.
#[inline(always)]
pub fn extremes<V: Vector>(lanes: &[Cell<V::Lane>], infinity: i8) -> [V::Lane; 2] {
    #[inline(always)]
    fn with_sign<V: Vector>(lanes: &[Cell<V::Lane>], infinity: i8) -> [V::Lane; 2] {
        let mut watch = Watch::<V>::new(infinity);
        for chunk in V::chunks(lanes) {
            watch.see(V::load(chunk));
        }
        watch.finish()
    }
    match infinity {
        0 => with_sign::<V>(lanes, 0),
        1 => with_sign::<V>(lanes, 1),
        _ => with_sign::<V>(lanes, -1),
    }
}

/// The most lanes in any vector.
pub const MOST_LANES: usize = 16;

/// One vector's worth of equally long rows, to be written as columns.
pub struct Transposition<'a, L> {
    /// Their length is a multiple of the vector width.
    pub rows: &'a [&'a [L]],
    pub to: &'a [Cell<L>],
    pub stride: usize,
}

/// The hot loops for one lane type, kernel and instruction set.
#[derive(Clone, Copy)]
pub struct Routines<L> {
    pub width: usize,
    pub run: fn(&Pass<L>) -> [L; 2],
    pub extremes: fn(&[Cell<L>], i8) -> [L; 2],
    /// Also gives the least and greatest of the lanes and 0.
    pub transpose: fn(&Transposition<L>) -> [L; 2],
}
