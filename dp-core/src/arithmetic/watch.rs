//! Integer arithmetic without a branch, which the optimiser can vectorise. It wraps, and notes anything that might have.

use crate::arithmetic::checked::Checked;
use crate::arithmetic::float::Float;
use crate::arithmetic::plain::Plain;
use crate::arithmetic::{Numeric, Whole};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Integer, select};
use core::cell::Cell;
use core::ops::Deref;

/// An arithmetic that a kernel can swap for one that only notes its faults.
pub trait Watchable: Copy {
    type Notes;
    type Watched<'n>
    where
        Self: 'n;

    fn notes(self) -> Self::Notes;
    fn watched(self, notes: &Self::Notes) -> Self::Watched<'_>;

    /// Declines unless every result was exact.
    #[inline(always)]
    fn verdict(self, _notes: &Self::Notes) -> Outcome<()> {
        Ok(())
    }
}

macro_rules! unwatched {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*> Watchable for $type {
            type Notes = ();
            type Watched<'n> = Self where Self: 'n;

            #[inline(always)]
            fn notes(self) {}

            #[inline(always)]
            fn watched(self, (): &()) -> Self {
                self
            }
        }
    )*};
}

unwatched! {
    [T] Plain<T>;
    [T: Copy, const INFINITE: bool] Float<T, INFINITE>;
}

/// Has its top four bits clear if the value is small: eight such add up to less than half of the type's range.
#[inline(always)]
pub(crate) fn biased<T: Int>(value: T) -> T {
    value.wrapped_plus(T::truncate(i128::from(T::SIGNED) << (T::BITS - 5)))
}

#[inline(always)]
pub(crate) fn is_small<T: Int>(value: T) -> bool {
    biased(value).extend() >> (T::BITS - 4) == 0
}

/// Values ORed together, each meant to have some bits clear.
pub struct Notes<T> {
    top_bit: Cell<T>,
    upper_half: Cell<T>,
}

/// Whether the top `bits` of some notes are clear. If the optimiser saw that a narrow operand cannot set them, it would
/// test the notes from before that operand, and then not vectorise the loop.
#[inline(always)]
pub(crate) fn is_clear<T: Int>(notes: T, bits: u32) -> bool {
    core::hint::black_box(notes).extend() >> (T::BITS - bits) == 0
}

impl<T: Int, const INFINITE: bool> Watchable for Checked<T, INFINITE> {
    type Notes = Notes<T>;
    type Watched<'n> = Watched<'n, T, INFINITE>;

    #[inline(always)]
    fn notes(self) -> Notes<T> {
        Notes { top_bit: Cell::new(T::ZERO), upper_half: Cell::new(T::ZERO) }
    }

    #[inline(always)]
    fn watched(self, notes: &Notes<T>) -> Watched<'_, T, INFINITE> {
        Watched { checked: self, notes }
    }

    #[inline(always)]
    fn verdict(self, notes: &Notes<T>) -> Outcome<()> {
        let exact = is_clear(notes.top_bit.get(), 1) && (T::BITS != 64 || is_clear(notes.upper_half.get(), 32));
        if exact { Ok(()) } else { Err(Stop::Declined) }
    }
}

#[derive(Clone, Copy)]
pub struct Watched<'n, T, const INFINITE: bool> {
    checked: Checked<T, INFINITE>,
    notes: &'n Notes<T>,
}

/// Literals and reducers are as ever.
impl<T, const INFINITE: bool> Deref for Watched<'_, T, INFINITE> {
    type Target = Checked<T, INFINITE>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.checked
    }
}

impl<T: Int, const INFINITE: bool> Watched<'_, T, INFINITE> {
    #[inline(always)]
    fn note(self, top_bit: T) {
        self.notes.top_bit.set(self.notes.top_bit.get() | top_bit);
    }

    #[inline(always)]
    fn doubt(self, doubtful: bool) {
        // With all bits set, the optimiser would make this an update under a condition, and then not vectorise it.
        self.note(select(doubtful, T::truncate(1 << (T::BITS - 1)), T::ZERO));
    }

    /// Two comparisons would be a branch. In a signed type `MIN` follows `MAX`.
    #[inline(always)]
    fn is_infinite(value: T) -> bool {
        let after = value.wrapped_plus(T::ONE);
        INFINITE && if T::SIGNED { after <= T::LEAST.wrapped_plus(T::ONE) } else { after == T::ZERO }
    }

    /// The sum or difference, which only counts where neither operand is infinite.
    #[inline(always)]
    fn add(self, a: T, b: T, subtracts: bool) -> T {
        let result = if subtracts { a.wrapped_minus(b) } else { a.wrapped_plus(b) };
        // Lanes have no carry flag, so operands beyond half of the type's range are left to the checked code.
        let bias = T::truncate(i128::from(T::SIGNED) << (T::BITS - 2));
        let [mut left, mut right] = [a.wrapped_plus(bias), b.wrapped_plus(bias)];
        if T::SIGNED && INFINITE {
            // With one operand a step further inside, the result is no infinity.
            right = right | right.wrapped_minus(T::ONE);
        } else if !T::SIGNED && subtracts {
            left = left | result;
        }
        self.note(select(Self::is_infinite(a), T::ZERO, left) | select(Self::is_infinite(b), T::ZERO, right));
        result
    }
}

impl<T: Int, const INFINITE: bool> Whole for Watched<'_, T, INFINITE> {
    #[inline(always)]
    fn ensure(self, holds: bool) -> Outcome<()> {
        self.doubt(!holds);
        Ok(())
    }

    #[inline(always)]
    fn admit<E: Integer>(self, operand: E, may_be_infinite: bool) -> Outcome<T> {
        if may_be_infinite {
            return self.checked.admit(operand, true);
        }
        let operand = operand.int();
        self.doubt(operand.convert::<T>().is_none());
        let value = T::truncate(operand.extend());
        self.doubt(Self::is_infinite(value));
        Ok(value)
    }
}

impl<T: Int, const INFINITE: bool> Numeric for Watched<'_, T, INFINITE> {
    type Value = T;

    #[inline(always)]
    fn plus(self, a: T, b: T) -> Outcome<T> {
        let (a_is_infinite, b_is_infinite) = (Self::is_infinite(a), Self::is_infinite(b));
        self.doubt(T::SIGNED & a_is_infinite & b_is_infinite & (a != b));
        Ok(select(a_is_infinite, a, select(b_is_infinite, b, self.add(a, b, false))))
    }

    #[inline(always)]
    fn minus(self, a: T, b: T) -> Outcome<T> {
        let (a_is_infinite, b_is_infinite) = (Self::is_infinite(a), Self::is_infinite(b));
        self.doubt(b_is_infinite & (!T::SIGNED | (a == b)));
        Ok(select(a_is_infinite, a, select(b_is_infinite, !b, self.add(a, b, true))))
    }

    #[inline(always)]
    fn times(self, a: T, b: T) -> Outcome<T> {
        match T::BITS {
            ..=32 => {
                self.doubt(Self::is_infinite(a) | Self::is_infinite(b));
                let product = (a.extend() as i64).wrapping_mul(b.extend() as i64);
                if T::SIGNED { self.admit(product, false) } else { self.admit(product as u64, false) }
            }
            // AVX2 multiplies 64-bit lanes by their lower halves.
            64 => {
                let bias = T::truncate(i128::from(T::SIGNED) << 31);
                self.notes.upper_half.set(self.notes.upper_half.get() | a.wrapped_plus(bias) | b.wrapped_plus(bias));
                let half =
                    |value: T| if T::SIGNED { value.extend() as i32 as i64 } else { value.extend() as u32 as i64 };
                Ok(T::truncate(half(a).wrapping_mul(half(b)).into()))
            }
            _ => self.checked.times(a, b),
        }
    }

    #[inline(always)]
    fn over(self, a: T, b: T) -> Outcome<T> {
        self.checked.over(a, b)
    }

    #[inline(always)]
    fn modulo(self, a: T, b: T) -> Outcome<T> {
        self.checked.modulo(a, b)
    }

    #[inline(always)]
    fn negated(self, a: T) -> Outcome<T> {
        self.minus(T::ZERO, a)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;
    use core::fmt::Debug;

    /// Wherever the verdict is good, the result must be that of the checked arithmetic.
    fn agrees<T: Int + Debug, const INFINITE: bool>(values: &[T]) {
        let (checked, mut accepted) = (Checked::<T, INFINITE>::NEW, [0; 3]);
        for (&a, &b, operator) in
            values.iter().flat_map(|a| values.iter().flat_map(move |b| [0, 1, 2].map(|at| (a, b, at))))
        {
            let notes = checked.notes();
            let watched = checked.watched(&notes);
            let result = [Watched::plus, Watched::minus, Watched::times][operator](watched, a, b);
            if result.is_ok() && checked.verdict(&notes).is_ok() {
                assert_eq!(
                    result,
                    [Checked::plus, Checked::minus, Checked::times][operator](checked, a, b),
                    "{a:?} {b:?}"
                );
                accepted[operator] += 1;
            }
        }
        assert!(accepted.iter().all(|&count| count > values.len()));
    }

    fn with_and_without_infinities<T: Int + Debug>(values: impl Iterator<Item = i128>) {
        let values: Vec<T> = values.map(T::truncate).collect();
        agrees::<T, false>(&values);
        agrees::<T, true>(&values);
    }

    #[test]
    fn nothing_that_wrapped_passes() {
        with_and_without_infinities::<i8>(0..256);
        with_and_without_infinities::<u8>(0..256);
        let edges = || {
            [0, 15, 16, 30, 31, 32, 62, 63]
                .into_iter()
                .flat_map(|bit| (-2..=2).flat_map(move |by| [(1 << bit) + by, by - (1 << bit)]))
        };
        with_and_without_infinities::<i32>(edges());
        with_and_without_infinities::<u32>(edges());
        with_and_without_infinities::<i64>(edges());
        with_and_without_infinities::<u64>(edges());
    }
}
