//! The overflow proof. Kernels compute wrapping, and only the span of the cells that they store is measured.
//!
//! If every input lies in a known span and no operation on those spans leaves the lane, then the first cell to have
//! wrapped would have had exact inputs in span, which is impossible. So none did. Where cells can only drift by a
//! bounded amount at each step, the same holds for many steps ahead, and those need not be measured at all.

use crate::fault::collected;
use crate::simd::{Kernel, Lane, Operations};
use alloc::vec::Vec;

/// Fewer steps than these are not worth proving ahead.
const FEWEST_STEPS_AHEAD: usize = 8;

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

    pub fn intersection(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), greatest: self.greatest.min(other.greatest) }
    }

    #[inline]
    pub fn holds(self, other: Self) -> bool {
        self.union(other) == self
    }
}

/// A value during the proof.
#[derive(Clone, Copy)]
pub struct Bound {
    value: Span,
    /// Every value on the way to this one, in conditions and losing candidates too.
    passed: Span,
    /// If the span of the cells grew by some amount at each end, `value` would grow by at most so many times that.
    slope: u8,
}

impl Bound {
    fn of(value: Span) -> Self {
        Self { value, passed: value, slope: 0 }
    }

    fn then(self, other: Self, value: Span) -> Self {
        Self { value, passed: self.passed.union(other.passed).union(value), slope: self.slope.max(other.slope) }
    }

    /// For an operation that takes its extremes at the ends of its operands.
    fn corners(self, other: Self, operation: fn(i128, i128) -> i128) -> Self {
        let (a, b) = (self.value, other.value);
        let at = |x: i128, y: i128| Span { least: operation(x, y), greatest: operation(x, y) };
        let value = at(a.least, b.least).union(at(a.least, b.greatest)).union(at(a.greatest, b.least));
        self.then(other, value.union(at(a.greatest, b.greatest)))
    }

    fn sum(self, other: Self, operation: fn(i128, i128) -> i128) -> Self {
        Self { slope: self.slope.saturating_add(other.slope), ..self.corners(other, operation) }
    }

    fn product(self, other: Self) -> Self {
        Self { slope: self.slope.max(other.slope).saturating_mul(u8::MAX), ..self.corners(other, i128::saturating_mul) }
    }

    fn either(self, other: Self) -> Self {
        self.then(other, self.value.union(other.value))
    }

    fn mask(self, other: Self) -> Self {
        Self { slope: 0, ..self.then(other, Span::ZERO) }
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
    const LANE_BYTES: usize = size_of::<i128>();

    operations! {
        plus => sum(i128::saturating_add);
        minus => sum(i128::saturating_sub);
        times => product;
        lesser => corners(i128::min);
        greater => corners(i128::max);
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

    fn instead_of(self, longhand: Self) -> Self {
        longhand
    }

    fn over(self, _: Self) -> Self {
        Self::of(Span::ANY)
    }

    fn real(_: f64) -> Self {
        Self::of(Span::ANY)
    }

    fn into_exponent(self) -> Self {
        Self::of(Span::ANY)
    }

    fn select(self, then: Self, otherwise: Self) -> Self {
        self.either(then.either(otherwise))
    }
}

/// The cells that `K` computes from these inputs and then uniforms, all as one.
pub fn computed_cells<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize>(bounds: &[Bound]) -> Bound
where
    K: Kernel<INPUTS, UNIFORMS, TABLES>,
{
    any_of(&K::cell::<Bound>(first(bounds, 0), &first(bounds, INPUTS)))
}

fn first<const N: usize>(bounds: &[Bound], skipped: usize) -> [Bound; N] {
    core::array::from_fn(|number| bounds[skipped + number])
}

fn any_of(cells: &[Bound]) -> Bound {
    cells.iter().fold(Bound::zero(), |all, &cell| all.either(cell))
}

/// What is known of one fill in integer lanes. The spans only ever grow.
pub struct Proof {
    kernel: fn(&[Bound]) -> Bound,
    /// The kernel's neighbours, its other inputs, then its uniforms.
    bounds: Vec<Bound>,
    neighbours: usize,
    /// The finite cells that have been measured.
    cells: Span,
    /// What cells, and all values on the way to them, must keep to.
    allowed: [Span; 2],
    /// What the kernel makes of the spans, unless they have grown since.
    computed: Option<Bound>,
    /// No more steps than these can be proved ahead, and whether they have been for the spans as they are.
    steps_ahead: usize,
    pub is_proved_ahead: bool,
}

impl Proof {
    pub fn new(
        kernel: fn(&[Bound]) -> Bound,
        [neighbours, others]: [usize; 2],
        allowed: [Span; 2],
        steps_ahead: usize,
    ) -> Option<Self> {
        let (bounds, cells) = (collected((0..neighbours + others).map(|_| Bound::zero()))?, Span::ZERO);
        Some(Self { kernel, bounds, neighbours, cells, allowed, computed: None, steps_ahead, is_proved_ahead: false })
    }

    #[inline]
    pub fn see_cells(&mut self, span: Span) -> Option<()> {
        if !self.cells.holds(span) {
            (self.cells, self.computed, self.is_proved_ahead) = (self.cells.union(span), None, false);
        }
        self.allowed[0].holds(span).then_some(())
    }

    /// Notes values of the input that comes `number` places after the neighbours.
    pub fn see_input(&mut self, number: usize, span: Span) {
        let bound = &mut self.bounds[self.neighbours + number];
        if !bound.value.holds(span) {
            (*bound, self.computed, self.is_proved_ahead) = (Bound::of(bound.value.union(span)), None, false);
        }
    }

    fn apply(&mut self, cells: Span) -> Bound {
        self.bounds[..self.neighbours].fill(Bound { slope: 1, ..Bound::of(cells) });
        (self.kernel)(&self.bounds)
    }

    /// Proves the steps whose cells have all been measured.
    pub fn check(&mut self) -> Option<Bound> {
        let computed = self.computed.unwrap_or_else(|| self.apply(self.cells));
        self.computed = Some(computed);
        self.allowed[1].holds(computed.passed).then_some(computed)
    }

    /// How many more steps are sure to be exact, if each applies the kernel `stack` times over.
    pub fn steps_ahead(&mut self, stack: usize) -> Option<usize> {
        while !self.is_proved_ahead && self.steps_ahead >= FEWEST_STEPS_AHEAD {
            let Bound { value, slope, .. } = self.check()?;
            let Span { least, greatest } = self.cells;
            let drift =
                (least - value.least).max(value.greatest - greatest).max(0) * (self.steps_ahead * stack) as i128;
            let reached =
                self.apply(self.allowed[0].intersection(Span { least: least - drift, greatest: greatest + drift }));
            self.is_proved_ahead =
                slope <= 1 && self.allowed[0].holds(reached.value) && self.allowed[1].holds(reached.passed);
            if !self.is_proved_ahead {
                self.steps_ahead = if slope <= 1 { self.steps_ahead / 2 } else { 0 };
            }
        }
        self.is_proved_ahead.then_some(self.steps_ahead)
    }
}
