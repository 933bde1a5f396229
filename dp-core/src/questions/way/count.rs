//! `t.count_best(..)`. Only best candidates are followed, so no count on the way is greater than the result.

use super::score::{Score, Term};
use super::terms::{Mark, Steps, best_candidates, parts};
use super::{ByCell, Question};
use crate::arithmetic::{Last, Probe};
use crate::fault::{Outcome, Stop};
use crate::number::Int;
use crate::storage::{Step, Visit};
use core::any::Any;
use core::ops::{Add, Mul};

/// How to count in `N`. `None` is an overflow.
pub struct Counting<N> {
    small: fn(bool) -> N,
    add: fn(N, N) -> Option<N>,
    multiply: fn(N, N) -> Option<N>,
}

impl<N: Int> Counting<N> {
    fn checked() -> Self {
        Self { small: |one| if one { N::ONE } else { N::ZERO }, add: N::plus, multiply: N::times }
    }
}

impl<N: From<u8> + Add<Output = N> + Mul<Output = N> + 'static> Counting<N> {
    /// A primitive integer is checked even where it is only known as a type parameter.
    #[must_use]
    #[expect(clippy::new_without_default, reason = "only generated code calls it")]
    pub fn new() -> Self {
        let mut counting =
            Self { small: |one| N::from(one.into()), add: |a, b| Some(a + b), multiply: |a, b| Some(a * b) };
        macro_rules! check {
            ($($integer:ty),*) => {$(
                if let Some(integer) = <dyn Any>::downcast_mut::<Counting<$integer>>(&mut counting) {
                    *integer = Counting::checked();
                }
            )*};
        }
        check!(u8, u16, u32, u64, u128, usize, i16, i32, i64, i128, isize);
        counting
    }
}

/// The one integer that lacks `From<u8>`.
impl Probe<i8> {
    #[must_use]
    pub fn counting(&self) -> Counting<i8> {
        Counting::checked()
    }
}

impl<N> Last<N> {
    #[must_use]
    pub fn counting(&self) -> Counting<N>
    where
        N: From<u8> + Add<Output = N> + Mul<Output = N> + 'static,
    {
        Counting::new()
    }
}

impl<A, T: Term> Question<'_, A, T, (), Mark<T::Score>> {
    pub fn count_best<N: Clone>(&self, at: A, least: bool, counting: Counting<N>) -> Outcome<N> {
        let (mut way, (root, value)) = self.begin_comparing(at)?;
        let Some(root) = root.filter(|_| value.is_some()) else { return Ok((counting.small)(value.is_some())) };
        way.trail.keeps_terms = false;
        let order = way.order(&[root], |steps, found| best_reads(steps, 0, least, found))?;
        let mut counter = Counter { counting, least, counts: ByCell::new(self.call) };
        for &visit in order.iter() {
            let count = counter.choice(way.steps(visit)?, 0)?;
            *counter.counts.entry(visit)? = Some(count);
        }
        counter.cell(root)
    }
}

/// Gives `found` the reads in the best candidates of the choice at `at`. It recurses as deep as the rule is written.
fn best_reads<S: Score>(
    steps: &Steps<(), S>,
    at: usize,
    least: bool,
    found: &mut dyn FnMut(Visit) -> Outcome<()>,
) -> Outcome<()> {
    best_candidates(steps, at, least).flat_map(|candidate| parts(steps, candidate)).try_for_each(|part| {
        match steps[part] {
            Step::Read(read) => found(read),
            Step::Mark(Mark::Choice { .. }) => best_reads(steps, part, least, found),
            _ => Ok(()),
        }
    })
}

struct Counter<'c, N> {
    counting: Counting<N>,
    least: bool,
    counts: ByCell<'c, Option<N>>,
}

impl<N: Clone> Counter<'_, N> {
    fn cell(&mut self, visit: Visit) -> Outcome<N> {
        self.counts.entry(visit)?.clone().ok_or(Stop::Declined)
    }

    fn choice<S: Score>(&mut self, steps: &Steps<(), S>, at: usize) -> Outcome<N> {
        let mut sum = None;
        for candidate in best_candidates(steps, at, self.least) {
            let mut product = None;
            for part in parts(steps, candidate) {
                let factor = match steps[part] {
                    Step::Read(read) => self.cell(read)?,
                    Step::Mark(Mark::Choice { .. }) => self.choice(steps, part)?,
                    _ => continue,
                };
                product = Some(joined(product, factor, self.counting.multiply)?);
            }
            sum = Some(joined(sum, product.unwrap_or_else(|| (self.counting.small)(true)), self.counting.add)?);
        }
        Ok(sum.unwrap_or_else(|| (self.counting.small)(false)))
    }
}

fn joined<N>(total: Option<N>, next: N, join: fn(N, N) -> Option<N>) -> Outcome<N> {
    match total {
        Some(total) => join(total, next).ok_or(Stop::CountOverflow),
        None => Ok(next),
    }
}
