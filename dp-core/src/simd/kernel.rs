//! What a generated kernel is written against. It runs on vectors to fill the table, and on intervals to prove that
//! nothing wrapped.

/// The rules of a stencil's interior, as arithmetic alone: all of the user's Rust has become inputs.
pub trait Kernel<const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize> {
    const STACK: Stack = Stack::NONE;
    const ABOVE: [Above; INPUTS] = [Above::Nothing; INPUTS];
    /// For each table, whether its least and its greatest cell are wanted.
    const FOLDS: [[bool; 2]; TABLES] = [[false; 2]; TABLES];

    fn cell<V: Operations>(inputs: [V; INPUTS], uniforms: &[V; UNIFORMS]) -> [V; TABLES];
}

/// The consecutive rows that a lane takes at once, so that they hand values down in registers.
#[derive(Clone, Copy)]
pub struct Stack {
    pub rows: usize,
    /// With more than one row, each lies this many vectors after the one above, so that one address serves them all.
    pub pitch: usize,
}

impl Stack {
    pub const NONE: Self = Self { rows: 1, pitch: 0 };
}

/// What an input was to the cell one row above.
#[derive(Clone, Copy)]
pub enum Above {
    Nothing,
    /// It lay one pitch earlier.
    Pitch,
    /// That very cell, of this table.
    Cell(usize),
    Input(usize),
}

/// Wrapping arithmetic on lanes. A comparison gives a mask, which only the logical operations take.
pub trait Operations: Copy {
    const INTEGER: bool;
    const LANE_BYTES: usize;

    fn zero() -> Self;
    fn infinity(sign: i8) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// For floats only.
    fn over(self, other: Self) -> Self;
    /// `self` unless `other` is less. A NaN on either side gives NaN.
    fn least(self, other: Self) -> Self;
    fn greatest(self, other: Self) -> Self;
    fn less(self, other: Self) -> Self;
    fn less_or_equal(self, other: Self) -> Self;
    fn equal(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// `other` where the mask is clear, and 0 where it is set.
    fn clear(self, other: Self) -> Self;
    fn select(self, then: Self, otherwise: Self) -> Self;
    /// The nearest to `value`. For floats only.
    fn real(value: f64) -> Self;
    /// The float whose exponent is the lowest bits of this one, and whose mantissa is 0.
    fn into_exponent(self) -> Self;

    /// [`Self::least`] of two values that are no integer's infinity. Only a NaN in `self` is sure to stay.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.least(other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.greatest(other)
    }

    /// [`Self::least`] of two values that are no integer's infinity, for cells that may be integers or floats.
    #[inline(always)]
    fn least_finite(self, other: Self) -> Self {
        if Self::INTEGER { self.lesser(other) } else { self.least(other) }
    }

    #[inline(always)]
    fn greatest_finite(self, other: Self) -> Self {
        if Self::INTEGER { self.greater(other) } else { self.greatest(other) }
    }

    /// The float itself, but NaN for `-INF`.
    #[inline(always)]
    fn above_least(self) -> Self {
        self.plus(Self::infinity(1)).lesser(self)
    }

    #[inline(always)]
    fn below_greatest(self) -> Self {
        self.plus(Self::infinity(-1)).greater(self)
    }

    /// `self`, which is `longhand` computed in fewer operations. Floats and the proof must follow the longhand.
    #[inline(always)]
    fn instead_of(self, longhand: Self) -> Self {
        if Self::INTEGER { self } else { longhand }
    }

    #[inline(always)]
    fn not(self) -> Self {
        self.clear(Self::zero().equal(Self::zero()))
    }

    /// The mask for a `bool` input.
    #[inline(always)]
    fn truth(self) -> Self {
        Self::zero().less(self)
    }

    /// The finite `term`, or 0 where `self` is infinite, so that adding or subtracting it leaves the infinity.
    #[inline(always)]
    fn absorb(self, sign: i8, term: Self) -> Self {
        if Self::INTEGER { self.equal(Self::infinity(sign)).clear(term) } else { term }
    }

    /// The sum of two values that may both be infinite.
    #[inline(always)]
    fn plus_infinite(self, sign: i8, other: Self) -> Self {
        let infinity = Self::infinity(sign);
        let sum = self.plus(other);
        if Self::INTEGER { self.equal(infinity).or(other.equal(infinity)).select(infinity, sum) } else { sum }
    }

    /// Brings a value in `-modulus..modulus` into `0..modulus`.
    #[inline(always)]
    fn residue(self, modulus: Self) -> Self {
        self.plus(self.less(Self::zero()).and(modulus))
    }
}
