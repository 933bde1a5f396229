//! Unrolls a reducer's `for` over a few known items in a memoised or cyclic rule.
//!
//! The optimiser will not unroll a loop that holds a recursive call or much code, so each round would fetch its item and
//! test it anew. As for the operators, the inherent methods win over [`AnyRounds`], which is the loop as written.

use crate::fault::Outcome;
use crate::prelude::grid::Around;

const MOST_UNROLLED: usize = 8;

/// What a `for` goes over.
pub struct Rounds<I>(pub I);

impl<const N: usize> Rounds<Around<N>> {
    #[inline(always)]
    pub fn each(self, round: impl FnMut((usize, usize)) -> Outcome<()>) -> Outcome<()> {
        match self.0.all_inside() {
            Some(cells) => Rounds(cells).each(round),
            None => AnyRounds::each(self, round),
        }
    }
}

impl<T: Copy, const N: usize> Rounds<[T; N]> {
    #[inline(always)]
    pub fn each(self, mut round: impl FnMut(T) -> Outcome<()>) -> Outcome<()> {
        macro_rules! rounds {
            ($($number:literal)+) => { $(if const { $number < N } { round(self.0[..][$number])? })+ };
        }
        rounds!(0 1 2 3 4 5 6 7);
        self.0.into_iter().skip(MOST_UNROLLED).try_for_each(round)
    }
}

pub trait AnyRounds<I> {
    fn each(self, round: impl FnMut(I::Item) -> Outcome<()>) -> Outcome<()>
    where
        I: IntoIterator;
}

impl<I> AnyRounds<I> for Rounds<I> {
    #[inline(always)]
    fn each(self, mut round: impl FnMut(I::Item) -> Outcome<()>) -> Outcome<()>
    where
        I: IntoIterator,
    {
        for item in self.0 {
            round(item)?;
        }
        Ok(())
    }
}
