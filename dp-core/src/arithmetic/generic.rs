//! Cells of a type parameter `S: Number`, which only turns out to be an integer or a float once its function is called.
//! Everything here has both ways, and the compiler keeps one.

use super::checked::Checked;
use super::float::Float;
use super::operators::{Compound, Leaf};
use super::reducers::{Extreme, IntExtreme, LaneExtreme};
use super::{Arithmetic, Numeric, Whole, primitive_slots};
use crate::fault::Outcome;
use crate::number::{Holds, Integer, Kinds, Number, Primitive, Signed, to_float};
use core::marker::PhantomData;

/// The arithmetic of a table of `T`. `I` is that of its `integers`, which a kernel may watch.
#[derive(Clone, Copy)]
pub struct Generic<T: Primitive, I, const INFINITE: bool> {
    pub(crate) integers: I,
    pub(crate) floats: Float<T::IfFloat, INFINITE>,
}

/// A [`Generic`] that no kernel watches.
pub type Unwatched<T, const INFINITE: bool> = Generic<T, Checked<<T as Kinds>::IfInteger, INFINITE>, INFINITE>;

/// Evaluates `$body` for the kind of number that `T` is: with that half of `$whole`, with each `$value` as such a
/// number, and with `$back` to turn one into a `T` again.
macro_rules! by_kind {
    ($whole:expr, |$half:ident, $back:ident $(, $value:ident)*| $body:expr) => {
        if const { T::IS_INTEGER } {
            let ($half, $back, $($value,)*) = ($whole.integers, T::of_integer, $($value.if_integer(),)*);
            $body
        } else {
            let ($half, $back, $($value,)*) = ($whole.floats, T::of_float, $($value.if_float(),)*);
            $body
        }
    };
}

impl<T: Primitive, const INFINITE: bool> Unwatched<T, INFINITE> {
    pub(crate) const NEW: Self = Self { integers: Checked::NEW, floats: Float(PhantomData) };
}

impl<T: Primitive, I: Whole<Value = T::IfInteger>, const INFINITE: bool> Generic<T, I, INFINITE> {
    const CHECKED: Unwatched<T, INFINITE> = Unwatched::NEW;

    #[inline(always)]
    pub fn literal(self, value: i128) -> Outcome<T> {
        by_kind!(Self::CHECKED, |half, back| half.literal(value).map(back))
    }

    #[inline(always)]
    pub fn shifted<K: Integer>(self, value: i128, by: K) -> Outcome<T> {
        by_kind!(Self::CHECKED, |half, back| half.shifted(value, by).map(back))
    }

    #[inline(always)]
    pub fn negative_infinity(self) -> T
    where
        T: Signed,
    {
        T::LEAST
    }

    #[inline(always)]
    pub fn least(self) -> AnyExtreme<T, true> {
        Extremes { integers: Self::CHECKED.integers.least(), floats: self.floats.least() }
    }

    #[inline(always)]
    pub fn greatest(self) -> AnyExtreme<T, false> {
        Extremes { integers: Self::CHECKED.integers.greatest(), floats: self.floats.greatest() }
    }

    #[inline(always)]
    pub(crate) fn admit(self, operand: impl Integer, may_be_infinite: bool) -> Outcome<T> {
        if const { T::IS_INTEGER } {
            return self.integers.admit(operand, may_be_infinite).map(T::of_integer);
        }
        Ok(to_float(operand.int(), may_be_infinite))
    }

    /// A `T` that may be an input, which must not pass for an infinity.
    #[inline(always)]
    fn admit_own(self, value: T, may_be_infinite: bool) -> Outcome<T> {
        if const { T::IS_INTEGER } { self.admit(value.if_integer(), may_be_infinite) } else { Ok(value) }
    }
}

impl<T: Primitive, const INFINITE: bool> Arithmetic for Unwatched<T, INFINITE> {
    primitive_slots!();
}

macro_rules! operators {
    ($($name:ident)*) => {
        impl<T: Primitive, I: Whole<Value = T::IfInteger>, const INFINITE: bool> Numeric for Generic<T, I, INFINITE> {
            type Value = T;

            $(
                #[inline(always)]
                fn $name(self, a: T, b: T) -> Outcome<T> {
                    by_kind!(self, |half, back, a, b| half.$name(a, b).map(back))
                }
            )*

            #[inline(always)]
            fn negated(self, a: T) -> Outcome<T> {
                by_kind!(self, |half, back, a| half.negated(a).map(back))
            }
        }

        impl<T: Primitive, const INFINITE: bool> Compound<'_, Unwatched<T, INFINITE>, T, T> {$(
            #[inline(always)]
            pub fn $name(self) -> Outcome<()> {
                *self.1 = self.0.$name(self.0.admit_own(*self.1, self.3)?, self.2)?;
                Ok(())
            }
        )*}
    };
}

operators!(plus minus times over modulo);

/// What a value position of a table of `T` takes. `How` tells the two ways apart, as `T` might be an integer too.
#[diagnostic::on_unimplemented(
    message = "expected `{T}` or an integer, found `{Self}`",
    label = "a cell of `{T}` might be unable to hold this",
    note = "take it as a parameter of the type `{T}`"
)]
pub trait Joins<T: Primitive, How> {
    fn joined<I: Whole<Value = T::IfInteger>, const INFINITE: bool>(
        &self,
        arithmetic: Generic<T, I, INFINITE>,
        may_be_infinite: bool,
    ) -> Outcome<T>;
}

macro_rules! joins {
    ($($how:ident, $bound:path, |$this:ident, $arithmetic:ident, $infinite:ident| $joined:expr;)*) => {$(
        pub struct $how;

        #[diagnostic::do_not_recommend]
        impl<T: Primitive, E: $bound> Joins<T, $how> for E {
            #[inline(always)]
            fn joined<I: Whole<Value = T::IfInteger>, const INFINITE: bool>(
                &self,
                $arithmetic: Generic<T, I, INFINITE>,
                $infinite: bool,
            ) -> Outcome<T> {
                let $this = self;
                $joined
            }
        }
    )*};
}

joins! {
    AsItIs, Holds<T>, |own, arithmetic, may_be_infinite| arithmetic.admit_own(own.held(), may_be_infinite);
    Converted, Integer, |integer, arithmetic, may_be_infinite| arithmetic.admit(integer, may_be_infinite);
}

impl<T: Primitive, I: Whole<Value = T::IfInteger>, const INFINITE: bool, E: Number> Leaf<Generic<T, I, INFINITE>, E> {
    #[inline(always)]
    pub fn admitted<How>(self, may_be_infinite: bool) -> Outcome<T>
    where
        E: Joins<T, How>,
    {
        self.1.joined(self.0, may_be_infinite)
    }
}

/// The least or greatest `T` so far.
#[derive(Clone, Copy)]
pub struct Extremes<T: Primitive, I, const LEAST: bool> {
    integers: I,
    floats: Extreme<T::IfFloat, LEAST>,
}

type AnyExtreme<T, const LEAST: bool> = Extremes<T, IntExtreme<<T as Kinds>::IfInteger, LEAST>, LEAST>;

impl<T: Primitive, const LEAST: bool> AnyExtreme<T, LEAST> {
    #[inline(always)]
    pub fn offer(&mut self, candidate: T) -> Outcome<bool> {
        if const { T::IS_INTEGER } {
            self.integers.offer(candidate.if_integer())
        } else {
            self.floats.offer(candidate.if_float())
        }
    }

    #[inline(always)]
    pub fn take(&mut self, candidate: T) -> Outcome<()> {
        if const { T::IS_INTEGER } {
            self.integers.take(candidate.if_integer())
        } else {
            self.floats.take(candidate.if_float())
        }
    }

    #[inline(always)]
    pub fn note(&mut self, candidate: T, nans: &core::cell::Cell<u32>) {
        if const { T::IS_INTEGER } {
            self.integers.note(candidate.if_integer(), nans);
        } else {
            self.floats.note(candidate.if_float(), nans);
        }
    }

    #[inline(always)]
    pub fn finish(self) -> Outcome<T> {
        by_kind!(self, |half, back| half.finish().map(back))
    }

    #[inline(always)]
    pub fn emptied(self) -> Self {
        Self { integers: self.integers.emptied(), floats: self.floats.emptied() }
    }

    #[inline(always)]
    pub fn in_lanes(self) -> Extremes<T, LaneExtreme<T::IfInteger, LEAST>, LEAST> {
        Extremes { integers: self.integers.in_lanes(), floats: self.floats.in_lanes() }
    }
}

impl<T: Primitive, const LEAST: bool> Extremes<T, LaneExtreme<T::IfInteger, LEAST>, LEAST> {
    #[inline(always)]
    pub fn merge(&mut self, round: AnyExtreme<T, LEAST>) {
        if const { T::IS_INTEGER } { self.integers.merge(round.integers) } else { self.floats.merge(round.floats) }
    }

    #[inline(always)]
    pub fn after(self, before: AnyExtreme<T, LEAST>) -> Outcome<AnyExtreme<T, LEAST>> {
        Ok(match const { T::IS_INTEGER } {
            true => Extremes { integers: self.integers.after(before.integers)?, ..before },
            false => Extremes { floats: self.floats.after(before.floats)?, ..before },
        })
    }
}
