//! Vectors as 16-byte arrays, which the optimiser maps to whatever the target always has, such as SSE2 or NEON.

use super::kernel::{Kernel, Operations, Stack};
use super::lane::Lane;
use super::pass::{self, Routines};
use super::vector::{self, Extremes, GATHERED, Gathering, Transposition, Vector, halves};
use core::cell::Cell;

#[derive(Clone, Copy)]
pub struct Array<L, const WIDTH: usize>([L; WIDTH]);

/// A lane type's portable vector.
pub trait Portable: Lane {
    type Vector: Vector<Lane = Self>;

    fn transpose(job: &Transposition<Self>) -> [Self; 2];
    fn gather(job: &Gathering<Self>);
}

/// The operations on one lane.
trait Single: Lane {
    fn add(self, other: Self) -> Self;
    fn subtract(self, other: Self) -> Self;
    fn multiply(self, other: Self) -> Self;
    fn divide(self, other: Self) -> Self;
    fn bits(self) -> u64;
    fn with_bits(bits: u64) -> Self;

    #[inline(always)]
    fn mask(set: bool) -> Self {
        Self::with_bits(if set { u64::MAX } else { 0 })
    }

    /// `other` if it `wins`, and NaN if either is.
    #[inline(always)]
    fn or_winner(self, other: Self, wins: bool) -> Self {
        let unordered = !Self::INTEGER && self.partial_cmp(&other).is_none();
        Self::with_bits(if wins { other } else { self }.bits() | Self::mask(unordered).bits())
    }
}

macro_rules! singles {
    ($($type:ident * $width:literal: |$a:ident, $b:ident| $($name:ident $result:expr),*; $bits:expr, |$raw:ident| $value:expr;)*) => {$(
        impl Portable for $type {
            type Vector = Array<$type, $width>;

            fn transpose(job: &Transposition<Self>) -> [Self; 2] {
                transpose::<Self, $width>(job)
            }

            fn gather(job: &Gathering<Self>) {
                gather::<Self, $width>(job);
            }
        }
        impl Single for $type {
            $(
                #[inline(always)]
                fn $name(self, $b: Self) -> Self {
                    let $a = self;
                    $result
                }
            )*
            #[inline(always)]
            fn bits(self) -> u64 {
                let $a = self;
                $bits
            }
            #[inline(always)]
            fn with_bits($raw: u64) -> Self {
                $value
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ident * $width:literal),*) => {
        singles! {$(
            // No proof accepts an integer division, so its result is never used.
            $type * $width: |a, b| add a.wrapping_add(b), subtract a.wrapping_sub(b), multiply a.wrapping_mul(b),
                divide a ^ b; a as u64, |bits| bits as Self;
        )*}
    };
}

integers!(i16 * 8, i32 * 4, i64 * 2);
singles! {
    f32 * 4: |a, b| add a + b, subtract a - b, multiply a * b, divide a / b; a.to_bits().into(), |bits| Self::from_bits(bits as u32);
    f64 * 2: |a, b| add a + b, subtract a - b, multiply a * b, divide a / b; a.to_bits(), |bits| Self::from_bits(bits);
}

macro_rules! lanewise {
    (|$a:ident, $b:ident| $($name:ident $result:expr;)*) => {$(
        #[inline]
        fn $name(mut self, other: Self) -> Self {
            let mut lane = 0;
            while lane < WIDTH {
                let ($a, $b) = (self.0[lane], other.0[lane]);
                self.0[lane] = $result;
                lane += 1;
            }
            self
        }
    )*};
}

impl<L: Single, const WIDTH: usize> Operations for Array<L, WIDTH> {
    const INTEGER: bool = L::INTEGER;
    const LANE_BYTES: usize = size_of::<L>();

    lanewise! { |a, b|
        plus a.add(b);
        minus a.subtract(b);
        times a.multiply(b);
        over a.divide(b);
        least a.or_winner(b, b < a);
        greatest a.or_winner(b, b > a);
        lesser if b < a { b } else { a };
        greater if b > a { b } else { a };
        less L::mask(a < b);
        less_or_equal L::mask(a <= b);
        equal L::mask(a == b);
        and L::with_bits(a.bits() & b.bits());
        or L::with_bits(a.bits() | b.bits());
        clear L::with_bits(!a.bits() & b.bits());
    }

    #[inline]
    fn zero() -> Self {
        Self::splat(L::ZERO)
    }

    #[inline]
    fn infinity(sign: i8) -> Self {
        Self::splat(L::infinity(sign))
    }

    #[inline]
    fn real(value: f64) -> Self {
        Self::splat(L::nearest(value))
    }

    #[inline]
    fn into_exponent(mut self) -> Self {
        let digits = if Self::LANE_BYTES == size_of::<f32>() { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        for lane in &mut self.0 {
            *lane = L::with_bits(lane.bits() << (digits - 1));
        }
        self
    }

    #[inline]
    fn select(self, then: Self, otherwise: Self) -> Self {
        self.and(then).or(self.clear(otherwise))
    }
}

impl<L: Single, const WIDTH: usize> Vector for Array<L, WIDTH> {
    type Lane = L;
    type Chunk = [Cell<L>; WIDTH];
    const WIDTH: usize = WIDTH;

    lanewise! { |a, b|
        unordered L::mask(a.partial_cmp(&b).is_none());
    }

    #[inline]
    fn splat(lane: L) -> Self {
        Self([lane; WIDTH])
    }

    #[inline]
    fn chunks(lanes: &[Cell<L>]) -> &[Self::Chunk] {
        lanes.as_chunks().0
    }

    #[inline]
    fn load(chunk: &Self::Chunk) -> Self {
        Self(core::array::from_fn(|lane| chunk[lane].get()))
    }

    #[inline]
    fn store(self, chunk: &Self::Chunk) {
        chunk.iter().zip(self.0).for_each(|(cell, lane)| cell.set(lane));
    }

    #[inline]
    fn transpose(job: &Transposition<L>) -> [L; 2] {
        transpose::<L, WIDTH>(job)
    }

    #[inline]
    fn gather(job: &Gathering<L>) {
        gather::<L, WIDTH>(job);
    }

    #[inline]
    fn extremes(least: Self, greatest: Self) -> [L; 2] {
        [
            least.0.iter().fold(least.0[0], |best, &lane| best.or_winner(lane, lane < best)),
            greatest.0.iter().fold(greatest.0[0], |best, &lane| best.or_winner(lane, lane > best)),
        ]
    }
}

fn transpose<L: Single, const WIDTH: usize>(job: &Transposition<L>) -> [L; 2] {
    let mut seen = Extremes::new(0);
    let rows: [&[L]; WIDTH] = core::array::from_fn(|row| &job.rows[row][..job.rows[0].len()]);
    for column in 0..rows[0].len() {
        let lanes = Array(rows.map(|row| row[column]));
        lanes.store(&Array::<L, WIDTH>::chunks(&job.to[column * usize::from(job.stride)..])[0]);
        seen.see(lanes);
    }
    seen.finish()
}

fn gather<L: Single, const WIDTH: usize>(job: &Gathering<L>) {
    for (vector, starts) in job.starts.as_chunks::<WIDTH>().0.iter().enumerate() {
        let runs = starts.map(|start| &job.values[job.origin.wrapping_add_signed(start as isize)..][..GATHERED]);
        let store = |lanes: [L; WIDTH], column: usize| {
            Array(lanes).store(&Array::<L, WIDTH>::chunks(&job.to[column * usize::from(job.stride)..])[vector]);
        };
        for column in 0..GATHERED {
            let lanes = runs.map(|run| run[column]);
            store(if job.is_paired { lanes.map(|pair| halves(pair)[0]) } else { lanes }, column);
            if job.is_paired {
                store(lanes.map(|pair| halves(pair)[1]), column + GATHERED);
            }
        }
    }
}

pub fn routines<L: Portable, K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize>() -> Routines<L>
where
    K: Kernel<INPUTS, UNIFORMS, TABLES>,
{
    Routines {
        width: L::Vector::WIDTH,
        stack: Stack::NONE,
        run: pass::run::<L::Vector, K, INPUTS, UNIFORMS, TABLES>,
        extremes: vector::extremes::<L::Vector>,
        transpose: L::transpose,
        gather: L::gather,
    }
}
