//! What an instruction set provides to fill diagonals: vectors, and the hot loops over them.

use super::kernel::Operations;
use super::lane::Lane;
use core::cell::Cell;

/// The lanes of one register.
pub trait Vector: Operations {
    type Lane: Lane;
    /// `WIDTH` lanes in memory.
    type Chunk;
    const WIDTH: usize;
    /// Whether kernels stack their rows. It makes their code that many times longer.
    const STACKS: bool = false;

    fn splat(lane: Self::Lane) -> Self;
    fn chunks(lanes: &[Cell<Self::Lane>]) -> &[Self::Chunk];
    fn load(chunk: &Self::Chunk) -> Self;
    fn store(self, chunk: &Self::Chunk);
    /// NaN in the lanes where either is, and otherwise 0. For floats only.
    fn unordered(self, other: Self) -> Self;
    /// The least lane of `least` and the greatest of `greatest`, or NaN if a lane is.
    fn extremes(least: Self, greatest: Self) -> [Self::Lane; 2];
    /// Gives the least and greatest of the lanes and 0.
    fn transpose(job: &Transposition<Self::Lane>) -> [Self::Lane; 2];
    fn gather(job: &Gathering<Self::Lane>);
    /// Asks for the cache line at `address`, which need not be valid.
    fn prefetch(_address: usize) {}
}

/// Work on the vectors of whichever instruction set is chosen. Only what is inlined into `run` gets its instructions.
pub trait Vectorised<L> {
    type Output;

    fn run<V: Vector<Lane = L>>(self) -> Self::Output;
}

/// The least and greatest finite lanes so far, with 0 among them. Of floats it only notes a NaN.
pub struct Extremes<V> {
    least: V,
    greatest: V,
    infinity: i8,
}

impl<V: Vector> Extremes<V> {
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

    /// Added to an infinity, this wraps it to the other end, where the extreme at its own end does not see it.
    #[inline(always)]
    fn bias(infinity: i8) -> V {
        V::splat(V::Lane::from_whole(infinity.into()))
    }

    #[inline(always)]
    pub fn see(&mut self, value: V) {
        if V::INTEGER {
            let biased = if self.infinity == 0 { value } else { value.plus(Self::bias(self.infinity)) };
            self.least = self.least.least(if self.infinity < 0 { biased } else { value });
            self.greatest = self.greatest.greatest(if self.infinity > 0 { biased } else { value });
        } else {
            self.least = self.least.unordered(value);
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

/// The least and greatest of `lanes` and 0, the infinity with this sign aside.
#[inline(always)]
pub fn extremes<V: Vector>(lanes: &[Cell<V::Lane>], infinity: i8) -> [V::Lane; 2] {
    #[inline(always)]
    fn with_sign<V: Vector>(lanes: &[Cell<V::Lane>], infinity: i8) -> [V::Lane; 2] {
        let mut seen = Extremes::<V>::new(infinity);
        for chunk in V::chunks(lanes) {
            seen.see(V::load(chunk));
        }
        if let Some(last) = lanes.len().checked_sub(V::WIDTH) {
            seen.see(V::load(&V::chunks(&lanes[last..])[0]));
        } else {
            for lane in lanes {
                seen.see(V::splat(lane.get()));
            }
        }
        seen.finish()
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
    /// Narrow, so that the optimiser sees that no offset overflows.
    pub stride: u16,
}

/// The values that a [`Gathering`] takes from each start.
pub const GATHERED: usize = 8;

/// Short runs from anywhere in `values`, to be written as columns.
pub struct Gathering<'a, L> {
    pub values: &'a [L],
    /// Whether each of them is a [`paired`] lane. The second halves then make as many columns again.
    pub is_paired: bool,
    /// For each lane of whole vectors, where its run starts, counted from `origin`.
    pub starts: &'a [i32],
    pub origin: usize,
    pub to: &'a [Cell<L>],
    pub stride: u16,
}

/// Two integers of half the width in one lane.
#[inline(always)]
pub fn paired<L: Lane>(first: L, second: L) -> L {
    let half = 4 * size_of::<L>();
    L::from_whole(first.whole() & ((1 << half) - 1) | second.whole() << half)
}

#[inline(always)]
pub fn halves<L: Lane>(pair: L) -> [L; 2] {
    let half = 4 * size_of::<L>();
    [L::from_whole(pair.whole() << (64 - half) >> (64 - half)), L::from_whole(pair.whole() >> half)]
}
