//! Runs the loop nest that fills a group's stores.
//!
//! A fill first runs on the assumption that no cell faults. If one does, it runs again *carefully*: a fault is then
//! kept as its cell's value and spreads to the cells that read it, so it only counts if the answer needs it.

use crate::fault::{Outcome, Stop};
use crate::storage::{Call, Careful};
use core::ops::Range;

/// The part of a table that one run of a fill goes over, counted in the order of the fill.
pub struct Stretch {
    /// The rounds of the outermost loop.
    pub rows: Range<usize>,
    /// The columns that a stencil must fill, and the first of them that will be read.
    pub width: usize,
    pub first_kept: usize,
}

impl Stretch {
    pub const WHOLE: Self = Self { rows: 0..usize::MAX, width: usize::MAX, first_kept: 0 };

    #[inline(always)]
    pub fn has_whole_rows(&self) -> bool {
        self.width == usize::MAX
    }
}

/// The loops that fill a stretch of the stores `S`, carefully or not.
pub trait Nest<S>: Fn(&mut S, Careful, &Stretch) -> Outcome<()> {}

impl<S, F: Fn(&mut S, Careful, &Stretch) -> Outcome<()>> Nest<S> for F {}

/// Runs a fill, and runs it again carefully if it stops.
#[inline(always)]
pub fn tabulate<S>(call: &Call, stores: &mut S, nest: &impl Nest<S>) -> Outcome<()> {
    run(stores, nest).or_else(|_| tabulate_carefully(call, stores, nest))
}

/// Runs a fill that keeps each fault as its cell's value.
#[cold]
pub fn tabulate_carefully<S>(call: &Call, stores: &mut S, nest: &impl Nest<S>) -> Outcome<()> {
    run_carefully(call, stores, nest, &Stretch::WHOLE)
}

/// A function of its own tells the optimiser that nothing else points into `stores`.
#[inline(never)]
fn run<S>(stores: &mut S, nest: &impl Nest<S>) -> Outcome<()> {
    nest(stores, None, &Stretch::WHOLE)
}

#[inline(never)]
pub(crate) fn run_carefully<S>(call: &Call, stores: &mut S, nest: &impl Nest<S>, stretch: &Stretch) -> Outcome<()> {
    nest(stores, Some(call), stretch)
}

/// Keeps back `TooLarge`, for [`fill_held`] to judge.
#[inline(always)]
pub fn unless_too_large(call: &Call, allocated: Outcome<()>) -> Outcome<Outcome<()>> {
    if allocated == Err(Stop::TooLarge) && call.could_memoise() { Ok(allocated) } else { allocated.map(Ok) }
}

/// Whether a fill held. If its inferred order failed, or it was too large and `may_try` on demand, its stores are
/// released and its tables must be memoised.
#[inline(always)]
pub fn fill_held(call: &Call, filled: Outcome<()>, may_try: bool, release: impl FnOnce()) -> Outcome<bool> {
    let may_try = may_try && call.could_memoise();
    let too_large = may_try && filled == Err(Stop::TooLarge);
    if too_large || filled == Err(Stop::WrongOrder) {
        release();
    } else {
        filled?;
    }
    if may_try {
        call.budget_trial(too_large);
    }
    Ok(filled.is_ok())
}

/// Gives a rule's closure the type of the stores that it reads.
#[inline(always)]
pub fn tabulated_rule<S, K, T, F: Fn(&S, Careful, K) -> Outcome<T>>(_stores: &S, rule: F) -> F {
    rule
}

/// Gives a loop nest's closure the type of the stores that it fills.
#[inline(always)]
pub fn loop_nest<S, F: Fn(&mut S, Careful, &Stretch) -> Outcome<()>>(_stores: &S, nest: F) -> F {
    nest
}
