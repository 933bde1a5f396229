//! Vectors as AVX2 registers.
//!
//! The intrinsics need a CPU with AVX2. A [`Register`] is only ever named by the functions of [`Avx2`], and
//! they use it only after they have seen AVX2.

use crate::simd::kernel::Stack;
use crate::simd::pass::{self, Pass, Routines};
use crate::simd::vector::{self, Extremes, GATHERED, Gathering, Transposition, Vector, Vectorised};
use crate::simd::{Kernel, Lane, Operations};
use core::arch::x86_64::*;
use core::cell::Cell;
use core::marker::PhantomData;

/// 32 bytes of lanes.
#[derive(Clone, Copy)]
struct Register<L>(__m256i, PhantomData<L>);

/// A lane type's AVX2 routines.
pub trait Avx2: Lane {
    /// `None` on a CPU without AVX2.
    fn routines<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize>() -> Option<Routines<Self>>
    where
        K: Kernel<INPUTS, UNIFORMS, TABLES>;

    /// Gives the work back on a CPU without AVX2.
    fn run<W: Vectorised<Self>>(work: W) -> Result<W::Output, W>;
}

#[inline]
pub fn is_available() -> bool {
    #[cfg(feature = "std")]
    return std::is_x86_feature_detected!("avx2");
    #[cfg(not(feature = "std"))]
    return cfg!(target_feature = "avx2");
}

/// Asks for the line at `address`, which need not be valid, to be in the nearest cache.
#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: a prefetch is a hint that every x86-64 knows, and cannot fault at any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(core::ptr::without_provenance(address)) }
}

/// Runs `work` with AVX2 if it is `allowed` and the CPU has it.
#[inline(always)]
pub fn widest<R>(allowed: bool, work: impl FnOnce() -> R) -> R {
    #[target_feature(enable = "avx2")]
    fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    // SAFETY: the CPU has just been seen to have AVX2.
    if allowed && is_available() { unsafe { with_avx2(work) } } else { work() }
}

/// As [`widest`], in a function that has `exclusive` as a parameter.
#[inline(always)]
pub fn widest_with<T: ?Sized, R>(allowed: bool, exclusive: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
    #[target_feature(enable = "avx2")]
    fn with_avx2<T: ?Sized, R>(exclusive: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
        work(exclusive)
    }
    #[inline(never)]
    fn without<T: ?Sized, R>(exclusive: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
        work(exclusive)
    }
    // SAFETY: the CPU has just been seen to have AVX2.
    if allowed && is_available() { unsafe { with_avx2(exclusive, work) } } else { without(exclusive, work) }
}

/// Evaluates intrinsics that touch no memory.
macro_rules! intrinsics {
    ($code:expr) => {
        // SAFETY: code that names a `Register` only runs on a CPU with AVX2; see the module's documentation.
        unsafe { $code }
    };
}

/// Defines binary operations on the raw registers `$a` and `$b`, seen through `$view` and back through `$raw`.
macro_rules! binary {
    (|$a:ident, $b:ident| $view:path, $raw:path; $($name:ident $result:expr;)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $name(self, other: Self) -> Self {
            Self(intrinsics!({ let ($a, $b) = ($view(self.0), $view(other.0)); $raw($result) }), PhantomData)
        }
    )*};
}

/// Interleaves the lanes of two registers, within each 16-byte half.
trait Interleave: Vector {
    fn low(self, other: Self) -> Self;
    fn high(self, other: Self) -> Self;
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn same(register: __m256i) -> __m256i {
    register
}

macro_rules! register {
    (
        $lane:ident * $width:literal, |$value:ident| $splat:expr, $low:ident $high:ident,
        |$a:ident, $b:ident| $view:path, $raw:path; { $($operations:tt)* } $unordered:expr
    ) => {
        impl Operations for Register<$lane> {
            const INTEGER: bool = <$lane as Lane>::INTEGER;
            const LANE_BYTES: usize = size_of::<$lane>();

            binary!(|$a, $b| $view, $raw; $($operations)*);
            binary!(|a, b| same, same; and _mm256_and_si256(a, b); or _mm256_or_si256(a, b); clear _mm256_andnot_si256(a, b););

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn zero() -> Self {
                Self(intrinsics!(_mm256_setzero_si256()), PhantomData)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn infinity(sign: i8) -> Self {
                Self::splat(<$lane as Lane>::infinity(sign))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn real(value: f64) -> Self {
                Self::splat(<$lane as Lane>::nearest(value))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn into_exponent(self) -> Self {
                match Self::LANE_BYTES {
                    4 => Self(intrinsics!(_mm256_slli_epi32::<23>(self.0)), PhantomData),
                    _ => Self(intrinsics!(_mm256_slli_epi64::<52>(self.0)), PhantomData),
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn select(self, then: Self, otherwise: Self) -> Self {
                Self(intrinsics!(_mm256_blendv_epi8(otherwise.0, then.0, self.0)), PhantomData)
            }
        }

        impl Interleave for Register<$lane> {
            binary!(|a, b| same, same; low $low(a, b); high $high(a, b););
        }

        impl Vector for Register<$lane> {
            type Lane = $lane;
            type Chunk = [Cell<$lane>; $width];
            const WIDTH: usize = $width;
            const STACKS: bool = $width > 4;

            binary!(|$a, $b| $view, $raw; unordered $unordered;);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn splat($value: $lane) -> Self {
                Self(intrinsics!($splat), PhantomData)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn chunks(lanes: &[Cell<$lane>]) -> &[Self::Chunk] {
                lanes.as_chunks().0
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn load(chunk: &Self::Chunk) -> Self {
                // SAFETY: a chunk is 32 initialised bytes.
                Self(unsafe { _mm256_loadu_si256(chunk.as_ptr().cast()) }, PhantomData)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn store(self, chunk: &Self::Chunk) {
                // SAFETY: a chunk is 32 bytes of `Cell`s, which may be written through a shared reference, and any
                // bits make a lane.
                unsafe { _mm256_storeu_si256(chunk.as_ptr().cast_mut().cast(), self.0) }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn extremes(mut least: Self, mut greatest: Self) -> [$lane; 2] {
                (least, greatest) = (least.least(least.swapped_halves()), greatest.greatest(greatest.swapped_halves()));
                for _ in 1..usize::ilog2($width) {
                    least = least.low(least).least(least.high(least));
                    greatest = greatest.low(greatest).greatest(greatest.high(greatest));
                }
                let lanes = [const { [const { Cell::new(0 as $lane) }; $width] }; 2];
                least.store(&lanes[0]);
                greatest.store(&lanes[1]);
                [lanes[0][0].get(), lanes[1][0].get()]
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn transpose(job: &Transposition<$lane>) -> [$lane; 2] {
                transpose::<$lane, { $width / 2 }>(job)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn gather(job: &Gathering<$lane>) {
                gather::<$lane, { $width / 2 }>(job);
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn prefetch(address: usize) {
                // SAFETY: a prefetch is a hint, and cannot fault at any address.
                unsafe { _mm_prefetch::<_MM_HINT_T1>(core::ptr::without_provenance(address)) }
            }
        }

        impl Avx2 for $lane {
            #[inline(always)]
            fn run<W: Vectorised<Self>>(work: W) -> Result<W::Output, W> {
                #[target_feature(enable = "avx2")]
                fn run<W: Vectorised<$lane>>(work: W) -> W::Output {
                    work.run::<Register<$lane>>()
                }
                // SAFETY: the CPU has just been seen to have AVX2.
                if is_available() { Ok(unsafe { run(work) }) } else { Err(work) }
            }

            fn routines<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize>() -> Option<Routines<Self>>
            where
                K: Kernel<INPUTS, UNIFORMS, TABLES>,
            {
                #[target_feature(enable = "avx2")]
                fn run<K: Kernel<I, U, T>, const I: usize, const U: usize, const T: usize>(pass: &Pass<$lane>) {
                    pass::run::<Register<$lane>, K, I, U, T>(pass);
                }
                /// What no kernel changes, so that it is compiled once.
                #[target_feature(enable = "avx2")]
                fn around(run: fn(&Pass<$lane>), stack: Stack) -> Routines<$lane> {
                    Routines {
                        width: $width,
                        stack: pass::stack::<Register<$lane>>(stack),
                        run,
                        extremes: |lanes, infinity| vector::extremes::<Register<$lane>>(lanes, infinity),
                        transpose: |job| transpose::<$lane, { $width / 2 }>(job),
                        gather: |job| gather::<$lane, { $width / 2 }>(job),
                    }
                }
                if !is_available() {
                    return None;
                }
                // SAFETY: the CPU has AVX2, which is all that these functions ask of their callers.
                Some(unsafe { around(|pass| run::<K, INPUTS, UNIFORMS, TABLES>(pass), K::STACK) })
            }
        }
    };
}

/// An integer register. No proof accepts an integer division, so its result is never used.
macro_rules! integer {
    ($lane:ident * $width:literal, $splat:ident $low:ident $high:ident $add:ident $sub:ident $greater:ident $equal:ident,
     |$a:ident, $b:ident| $times:expr, $least:expr, $greatest:expr $(, $unsigned_least:ident)?) => {
        register!($lane * $width, |lane| $splat(lane), $low $high, |$a, $b| same, same; {
            plus $add($a, $b);
            minus $sub($a, $b);
            times $times;
            over _mm256_xor_si256($a, $b);
            least $least;
            greatest $greatest;
            less $greater($b, $a);
            less_or_equal _mm256_xor_si256($greater($a, $b), $equal($a, $a));
            equal $equal($a, $b);
            $(residue $unsigned_least($a, $add($a, $b));)?
        } _mm256_and_si256($a, $b));
    };
}

integer!(
    i16 * 16, _mm256_set1_epi16 _mm256_unpacklo_epi16 _mm256_unpackhi_epi16
    _mm256_add_epi16 _mm256_sub_epi16 _mm256_cmpgt_epi16 _mm256_cmpeq_epi16,
    |a, b| _mm256_mullo_epi16(a, b), _mm256_min_epi16(a, b), _mm256_max_epi16(a, b), _mm256_min_epu16
);
integer!(
    i32 * 8, _mm256_set1_epi32 _mm256_unpacklo_epi32 _mm256_unpackhi_epi32
    _mm256_add_epi32 _mm256_sub_epi32 _mm256_cmpgt_epi32 _mm256_cmpeq_epi32,
    |a, b| _mm256_mullo_epi32(a, b), _mm256_min_epi32(a, b), _mm256_max_epi32(a, b), _mm256_min_epu32
);
integer!(
    i64 * 4, _mm256_set1_epi64x _mm256_unpacklo_epi64 _mm256_unpackhi_epi64
    _mm256_add_epi64 _mm256_sub_epi64 _mm256_cmpgt_epi64 _mm256_cmpeq_epi64,
    |a, b| {
        let crossed = _mm256_add_epi64(_mm256_mul_epu32(_mm256_srli_epi64::<32>(a), b), _mm256_mul_epu32(a, _mm256_srli_epi64::<32>(b)));
        _mm256_add_epi64(_mm256_mul_epu32(a, b), _mm256_slli_epi64::<32>(crossed))
    },
    _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(a, b)), _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(b, a))
);

/// A float register. `min` and `max` give their second operand on a tie, and an all-ones mask is a NaN.
macro_rules! float {
    ($lane:ident * $width:literal, $splat:ident $view:ident $raw:ident $low:ident $high:ident
     $add:ident $sub:ident $mul:ident $div:ident $min:ident $max:ident $or:ident $compare:ident) => {
        register!($lane * $width, |lane| $raw($splat(lane)), $low $high, |a, b| $view, $raw; {
            plus $add(a, b);
            minus $sub(a, b);
            times $mul(a, b);
            over $div(a, b);
            least $or($min(b, a), $compare::<_CMP_UNORD_Q>(a, b));
            greatest $or($max(b, a), $compare::<_CMP_UNORD_Q>(a, b));
            lesser $min(b, a);
            greater $max(b, a);
            less $compare::<_CMP_LT_OQ>(a, b);
            less_or_equal $compare::<_CMP_LE_OQ>(a, b);
            equal $compare::<_CMP_EQ_OQ>(a, b);
        } $compare::<_CMP_UNORD_Q>(a, b));
    };
}

float!(
    f32 * 8, _mm256_set1_ps _mm256_castsi256_ps _mm256_castps_si256 _mm256_unpacklo_epi32 _mm256_unpackhi_epi32
    _mm256_add_ps _mm256_sub_ps _mm256_mul_ps _mm256_div_ps _mm256_min_ps _mm256_max_ps _mm256_or_ps _mm256_cmp_ps
);
float!(
    f64 * 4, _mm256_set1_pd _mm256_castsi256_pd _mm256_castpd_si256 _mm256_unpacklo_epi64 _mm256_unpackhi_epi64
    _mm256_add_pd _mm256_sub_pd _mm256_mul_pd _mm256_div_pd _mm256_min_pd _mm256_max_pd _mm256_or_pd _mm256_cmp_pd
);

impl<L> Register<L> {
    #[inline(always)]
    fn swapped_halves(self) -> Self {
        Self(intrinsics!(_mm256_permute2x128_si256::<1>(self.0, self.0)), PhantomData)
    }

    /// [`vector::halves`] of each lane, which has 2 or 4 bytes.
    #[inline(always)]
    fn halves(self) -> [Self; 2] {
        let [low, high] = intrinsics!(match size_of::<L>() {
            2 => [_mm256_maddubs_epi16(_mm256_set1_epi16(1), self.0), _mm256_srai_epi16::<8>(self.0)],
            _ => [_mm256_madd_epi16(_mm256_set1_epi32(1), self.0), _mm256_srai_epi32::<16>(self.0)],
        });
        [Self(low, PhantomData), Self(high, PhantomData)]
    }

    /// `HALF` lanes from each of two rows.
    #[inline(always)]
    fn from_halves<const HALF: usize>(low: &[L; HALF], high: &[L; HALF]) -> Self {
        const { assert!(HALF * size_of::<L>() == 16) };
        // SAFETY: each half is 16 initialised bytes, as asserted.
        Self(unsafe { _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()) }, PhantomData)
    }
}

/// Transposes two squares of `HALF` rows, one in each half of the registers, by interleaving the first half of the rows
/// with the second, `log2(HALF)` times over.
#[inline(always)]
fn transposed<V: Interleave, const HALF: usize>(mut lines: [V; HALF]) -> [V; HALF] {
    for _ in 0..HALF.ilog2() {
        let before = lines;
        for pair in 0..HALF / 2 {
            lines[2 * pair] = before[pair].low(before[pair + HALF / 2]);
            lines[2 * pair + 1] = before[pair].high(before[pair + HALF / 2]);
        }
    }
    lines
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "one position indexes every row")]
fn transpose<L: Lane, const HALF: usize>(job: &Transposition<L>) -> [L; 2]
where
    Register<L>: Interleave<Lane = L>,
{
    let (squares, stride) = (job.rows[0].len() / HALF, usize::from(job.stride));
    let mut rows: [[&[[L; HALF]]; HALF]; 2] = [[&[]; HALF]; 2];
    for row in 0..2 * HALF {
        rows[row / HALF][row % HALF] = &job.rows[row].as_chunks().0[..squares];
    }
    let mut seen = Extremes::new(0);
    for square in 0..squares {
        let mut lines = [Register::<L>::zero(); HALF];
        for row in 0..HALF {
            lines[row] = Register::from_halves(&rows[0][row][square], &rows[1][row][square]);
        }
        let to = &job.to[square * HALF * stride..][..(HALF - 1) * stride + 2 * HALF];
        for (column, &line) in transposed(lines).iter().enumerate() {
            line.store(&Register::chunks(&to[column * stride..][..2 * HALF])[0]);
            seen.see(line);
        }
    }
    seen.finish()
}

#[inline(always)]
fn gather<L: Lane, const HALF: usize>(job: &Gathering<L>)
where
    Register<L>: Interleave<Lane = L>,
{
    let Gathering { values, is_paired, starts, origin, to, stride } = *job;
    let (stride, columns) = (usize::from(stride), if is_paired { 2 * GATHERED } else { GATHERED });
    // As an unsigned number, a place before the values lies beyond `i32::MAX`.
    let (shift, mut last) = (Register::<i32>::splat(origin as i32).0, Register::<i32>::zero().0);
    for four in starts.as_chunks::<4>().0 {
        last = intrinsics!(_mm256_max_epu32(last, _mm256_add_epi32(Register::from_halves(four, four).0, shift)));
    }
    assert!((GATHERED..1 << 31).contains(&values.len()) && origin < 1 << 31);
    let limit = Register::<i32>::splat((values.len() - GATHERED) as i32).0;
    assert!(intrinsics!(_mm256_movemask_epi8(_mm256_cmpeq_epi32(_mm256_max_epu32(last, limit), limit))) == -1);
    assert!((columns - 1) * stride + starts.len() <= to.len());
    for (vector, starts) in starts.chunks_exact(2 * HALF).enumerate() {
        for first in (0..GATHERED).step_by(HALF) {
            let (mut lines, origin) = ([Register::<L>::zero(); HALF], values.as_ptr().wrapping_add(origin + first));
            // SAFETY: each run has been seen to lie in `values`, and this is a part of one.
            let run = |lane: usize| unsafe { &*origin.wrapping_offset(starts[lane] as isize).cast::<[L; HALF]>() };
            for (row, line) in lines.iter_mut().enumerate() {
                *line = Register::from_halves(run(row), run(HALF + row));
            }
            // SAFETY: `to` has a lane for each start in each of the `columns`, and a chunk is `2 * HALF` such cells.
            let place = |column: usize| unsafe { &*to.as_ptr().add(column * stride + vector * 2 * HALF).cast() };
            for (column, line) in (first..).zip(transposed(lines)) {
                if is_paired {
                    let [low, high] = line.halves();
                    low.store(place(column));
                    high.store(place(column + GATHERED));
                } else {
                    line.store(place(column));
                }
            }
        }
    }
}
