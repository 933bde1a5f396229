//! The overflow proof. Kernels compute wrapping and only watch the range of the cells that they store.
//!
//! If every input lies in a known range and no operation on those ranges leaves the lane, then the first cell to have
//! wrapped would have had exact inputs in range, which is impossible. So none did.

use super::kernel::{Kernel, Operations};
use super::lane::Lane;

/// The finite values that something may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub least: i128,
    pub greatest: i128,
}

impl Span {
    pub const ZERO: Self = Self { least: 0, greatest: 0 };
    pub const ANY: Self = Self { least: i128::MIN, greatest: i128::MAX };

    /// The finite values of a lane. Its ends stand for infinities and for what did not fit.
    pub fn of_lane<L: Lane>() -> Self {
        Self { least: i128::from(L::LEAST.whole()) + 1, greatest: i128::from(L::GREATEST.whole()) - 1 }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }

    #[inline]
    pub fn holds(self, other: Self) -> bool {
        self.union(other) == self
    }
}

/// A value during the proof.
#[derive(Clone, Copy)]
struct Bound {
    value: Span,
    /// Every value on the way to this one, in conditions and losing candidates too.
    passed: Span,
}

impl Bound {
    fn of(value: Span) -> Self {
        Self { value, passed: value }
    }

    fn then(self, other: Self, value: Span) -> Self {
        Self { value, passed: self.passed.union(other.passed).union(value) }
    }

    /// For an operation that takes its extremes at the ends of its operands.
    fn corners(self, other: Self, operation: fn(i128, i128) -> i128) -> Self {
        let (a, b) = (self.value, other.value);
        let at = |x: i128, y: i128| Span { least: operation(x, y), greatest: operation(x, y) };
        let value = at(a.least, b.least).union(at(a.least, b.greatest)).union(at(a.greatest, b.least));
        self.then(other, value.union(at(a.greatest, b.greatest)))
    }

    fn either(self, other: Self) -> Self {
        self.then(other, self.value.union(other.value))
    }

    fn mask(self, other: Self) -> Self {
        self.then(other, Span::ZERO)
    }
}

macro_rules! operations {
    ($($name:ident => $how:ident $(($operation:path))?;)*) => {$(
        fn $name(self, other: Self) -> Self {
            self.$how(other $(, $operation)?)
        }
    )*};
}

impl Operations for Bound {
    const INTEGER: bool = true;

    operations! {
        plus => corners(i128::saturating_add);
        minus => corners(i128::saturating_sub);
        times => corners(i128::saturating_mul);
        // Either operand may be infinite, and then the other is the result.
        least => either;
        greatest => either;
        clear => either;
        less => mask;
        less_or_equal => mask;
        equal => mask;
        and => mask;
        or => mask;
    }

    fn zero() -> Self {
        Self::of(Span::ZERO)
    }

    fn infinity(_: i8) -> Self {
        Self::zero()
    }

    fn over(self, _: Self) -> Self {
        Self::of(Span::ANY)
    }

    fn select(self, then: Self, otherwise: Self) -> Self {
        self.either(then.either(otherwise))
    }
}

/// Every value that `K` computes from inputs and then uniforms in these `ranges`.
pub fn computed_values<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize>(ranges: &[Span]) -> Span
where
    K: Kernel<INPUTS, UNIFORMS, TABLES>,
{
    let (mut inputs, mut uniforms) = ([Bound::zero(); INPUTS], [Bound::zero(); UNIFORMS]);
    bind(&mut inputs, ranges);
    bind(&mut uniforms, &ranges[INPUTS..]);
    passed(&K::cell(inputs, &uniforms))
}

fn bind(bounds: &mut [Bound], ranges: &[Span]) {
    bounds.iter_mut().zip(ranges).for_each(|(bound, &range)| *bound = Bound::of(range));
}

fn passed(cells: &[Bound]) -> Span {
    cells.iter().fold(Span::ZERO, |all, cell| all.union(cell.passed))
}
