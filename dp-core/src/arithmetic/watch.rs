//! Integer arithmetic without a branch, which the optimiser can vectorise. It wraps, and notes anything that might have.

use super::overflow::{OPERAND, note, strict_note, were_moderate};
use crate::arithmetic::checked::Checked;
use crate::arithmetic::float::Float;
use crate::arithmetic::plain::Plain;
use crate::arithmetic::{Generic, Numeric, Unwatched, Whole};
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Integer, Primitive, select};
use core::cell::Cell;
use core::ops::Deref;

/// The spare bits of a 64-bit factor. AVX2 multiplies such lanes by their lower halves.
const FACTOR: u32 = 32;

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

/// The notes of all operands so far.
pub struct Notes<T> {
    terms: Cell<T>,
    factors: Cell<T>,
}

impl<T: Int, const INFINITE: bool> Watchable for Checked<T, INFINITE> {
    type Notes = Notes<T>;
    type Watched<'n> = Watched<'n, T, INFINITE>;

    #[inline(always)]
    fn notes(self) -> Notes<T> {
        Notes { terms: Cell::new(T::ZERO), factors: Cell::new(T::ZERO) }
    }

    #[inline(always)]
    fn watched(self, notes: &Notes<T>) -> Watched<'_, T, INFINITE> {
        Watched { checked: self, notes }
    }

    #[inline(always)]
    fn verdict(self, notes: &Notes<T>) -> Outcome<()> {
        let exact = were_moderate::<OPERAND, T>(notes.terms.get())
            && (T::BITS != 64 || were_moderate::<FACTOR, T>(notes.factors.get()));
        if exact { Ok(()) } else { Err(Stop::Declined) }
    }
}

impl<T: Primitive, const INFINITE: bool> Watchable for Unwatched<T, INFINITE> {
    type Notes = Notes<T::IfInteger>;
    type Watched<'n> = Generic<T, Watched<'n, T::IfInteger, INFINITE>, INFINITE>;

    #[inline(always)]
    fn notes(self) -> Self::Notes {
        self.integers.notes()
    }

    #[inline(always)]
    fn watched(self, notes: &Self::Notes) -> Self::Watched<'_> {
        Generic { integers: self.integers.watched(notes), floats: self.floats }
    }

    #[inline(always)]
    fn verdict(self, notes: &Self::Notes) -> Outcome<()> {
        self.integers.verdict(notes)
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
    fn note(self, terms: T) {
        self.notes.terms.set(self.notes.terms.get() | terms);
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
        let left = if !T::SIGNED && subtracts { a | result } else { note::<OPERAND, T>(a) };
        let right = if INFINITE { strict_note(b) } else { note::<OPERAND, T>(b) };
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
            64 => {
                self.notes.factors.set(self.notes.factors.get() | note::<FACTOR, T>(a) | note::<FACTOR, T>(b));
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
