//! Chooses the instruction set as the program runs. Tests can force each one that the machine has.

use crate::simd::portable::{self, Portable};
use crate::simd::vector::Vectorised;
use crate::simd::{Kernel, Routines};

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use crate::unchecked::avx2;

/// On other targets there is only the portable path.
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
mod avx2 {
    use super::{Kernel, Routines, Vectorised};

    pub trait Avx2: Sized {
        fn routines<K: Kernel<I, U, T>, const I: usize, const U: usize, const T: usize>() -> Option<Routines<Self>> {
            None
        }

        fn run<W: Vectorised<Self>>(work: W) -> Result<W::Output, W> {
            Err(work)
        }
    }

    impl<L> Avx2 for L {}

    #[cfg(feature = "std")]
    pub fn is_available() -> bool {
        false
    }

    pub fn prefetch(_address: usize) {}

    #[inline(always)]
    pub fn widest<R>(_allowed: bool, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(never)]
    pub fn widest_with<T: ?Sized, R>(_allowed: bool, exclusive: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
        work(exclusive)
    }
}

pub(crate) use avx2::prefetch;

/// The widest instructions that may be used, in rising order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Ceiling {
    Scalar,
    Portable,
    Avx2,
}

/// The routines for each instruction set that may be used, the best first.
pub fn routines<L, K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize>() -> [Option<Routines<L>>; 2]
where
    L: HasVectors,
    K: Kernel<INPUTS, UNIFORMS, TABLES>,
{
    allowed(L::routines::<K, INPUTS, UNIFORMS, TABLES>(), portable::routines::<L, K, INPUTS, UNIFORMS, TABLES>())
}

fn allowed<L>(avx2: Option<Routines<L>>, portable: Routines<L>) -> [Option<Routines<L>>; 2] {
    [avx2.filter(|_| ceiling() > Ceiling::Portable), (ceiling() > Ceiling::Scalar).then_some(portable)]
}

/// A lane type with vectors in each instruction set.
pub trait HasVectors: Portable + avx2::Avx2 {}

impl<L: Portable + avx2::Avx2> HasVectors for L {}

/// Runs `work` on the widest vectors allowed.
#[inline(never)]
pub(crate) fn vectorised<L: HasVectors, W: Vectorised<L>>(work: W) -> W::Output {
    #[inline(never)]
    fn portably<L: Portable, W: Vectorised<L>>(work: W) -> W::Output {
        work.run::<L::Vector>()
    }
    if ceiling() > Ceiling::Portable { L::run(work) } else { Err(work) }.unwrap_or_else(portably)
}

/// Runs `work` with the widest instructions allowed. Only what is inlined into it gets them, so it must be an
/// `#[inline(always)]` closure.
#[inline(always)]
pub fn widest<R>(work: impl FnOnce() -> R) -> R {
    avx2::widest(ceiling() > Ceiling::Portable, work)
}

/// As [`widest`], and tells the optimiser that nothing else points into `exclusive`.
#[inline(always)]
pub(crate) fn widest_with<T: ?Sized, R>(exclusive: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
    avx2::widest_with(ceiling() > Ceiling::Portable, exclusive, work)
}

#[cfg(feature = "std")]
std::thread_local! {
    static CEILING: core::cell::Cell<Ceiling> = const { core::cell::Cell::new(Ceiling::Avx2) };
    static IS_TESTED: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
    static ROWS: core::cell::Cell<usize> = const { core::cell::Cell::new(0) };
}

#[inline]
fn ceiling() -> Ceiling {
    #[cfg(feature = "std")]
    return CEILING.get();
    #[cfg(not(feature = "std"))]
    return Ceiling::Avx2;
}

/// Whether any lanes may be used.
#[inline]
pub(crate) fn allows_lanes() -> bool {
    ceiling() > Ceiling::Scalar
}

/// Whether a test on this thread wants lanes even where a table is too small for them to pay.
#[inline]
pub fn is_tested() -> bool {
    #[cfg(feature = "std")]
    return IS_TESTED.get();
    #[cfg(not(feature = "std"))]
    return false;
}

#[inline]
pub fn count_rows(_rows: usize) {
    #[cfg(feature = "std")]
    ROWS.set(ROWS.get().wrapping_add(_rows));
}

/// Runs `test` on this thread once with each instruction set of the machine, which it is given by name.
#[cfg(feature = "std")]
pub fn with_each_instruction_set(mut test: impl FnMut(&'static str)) {
    IS_TESTED.set(true);
    for (ceiling, name) in [(Ceiling::Scalar, "scalar"), (Ceiling::Portable, "portable"), (Ceiling::Avx2, "avx2")] {
        CEILING.set(ceiling);
        if ceiling != Ceiling::Avx2 || avx2::is_available() {
            test(name);
        }
    }
}

/// How many rows this thread fills in lanes during `work`, so that a test can tell that it met them.
#[cfg(feature = "std")]
pub fn vectorised_rows(work: impl FnOnce()) -> usize {
    IS_TESTED.set(true);
    let before = ROWS.get();
    work();
    ROWS.get().wrapping_sub(before)
}
