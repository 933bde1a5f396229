//! Operands and operators in value positions. Each wrapper has inherent methods for the types that its arithmetic
//! knows, and a trait in [`fallbacks`] with the same names for all others. Rust prefers the inherent ones.

use super::checked::UNREDUCED;
use super::float::Float;
use super::hint::Hint;
use super::modular::Modular;
use super::own_type::{Operand, Operands};
use super::plain::Plain;
use super::{Numeric, Probe, Whole};
use crate::fault::Outcome;
use crate::number::{Enters, Holds, Int, Integer, Number, Primitive, Real, exact};
use alloc::string::String;
use core::marker::PhantomData;
use core::ops::{Add, Div, Mul, Neg, Rem, Sub};

/// An operand on its way into the arithmetic `A`.
pub struct Leaf<A, E>(pub A, pub E);

impl<A: Whole, E: Integer> Leaf<A, E> {
    #[inline(always)]
    pub fn admitted(self, may_be_infinite: bool) -> Outcome<A::Value> {
        self.0.admit(self.1, may_be_infinite)
    }
}

impl<T: Int + Integer, const CONSTANT: bool> Leaf<Modular<T, CONSTANT>, T> {
    /// The result of an operator as a residue. One that `is_foreign` belongs to another type, and knows no modulus.
    #[inline(always)]
    pub fn reduced(self, is_foreign: bool) -> Outcome<T> {
        if is_foreign { self.0.admit(self.1, false) } else { Ok(self.1) }
    }
}

impl<T: Real, const INFINITE: bool, E: Enters<T>> Leaf<Float<T, INFINITE>, E> {
    #[inline(always)]
    pub fn admitted(self, may_be_infinite: bool) -> Outcome<T> {
        Ok(self.1.entered(may_be_infinite))
    }
}

impl<T: Real, const INFINITE: bool, E: Holds<T>> Leaf<Float<T, INFINITE, true>, E> {
    #[inline(always)]
    pub fn admitted(self, _may_be_infinite: bool) -> Outcome<T> {
        Ok(self.1.held())
    }
}

impl<T, const INFINITE: bool, E: Number> Leaf<Float<T, INFINITE, true>, &Probe<E>> {
    /// The arithmetic for the other operand of an `E`. Only beside a primitive is that the `usual` one.
    #[inline(always)]
    pub fn beside<A>(self, usual: A) -> A {
        usual
    }
}

/// Stands in for an arithmetic where an operand is a cell that is no primitive, so that only [`fallbacks`] apply.
/// The type of `big * 2` is open until the literal has one, and an open type would be taken for a primitive.
pub struct Foreign<T>(PhantomData<T>);

impl<T> Plain<T> {
    #[inline(always)]
    pub fn keeping_integers(self) -> Self {
        self
    }

    #[inline(always)]
    pub fn entering<A>(self, _arithmetic: A) -> Foreign<T> {
        Foreign(PhantomData)
    }

    #[inline(always)]
    pub fn compared<E>(self, side: &E, _may_be_infinite: bool) -> Outcome<&E> {
        Ok(side)
    }
}

/// What the arithmetics of all primitive cells share, unless one has a method of its own.
pub trait PrimitiveCells: Numeric {
    #[inline(always)]
    fn hint<E>(self, operand: E) -> Hint<Self::Value, E> {
        Hint::new(operand)
    }

    #[inline(always)]
    fn infinity(self) -> Self::Value {
        Self::Value::GREATEST
    }

    #[inline(always)]
    fn empty_sum(self) -> Option<Self::Value> {
        Some(Self::Value::ZERO)
    }

    #[inline(always)]
    fn empty_product(self) -> Option<Self::Value> {
        Some(Self::Value::ONE)
    }

    #[inline(always)]
    fn keeping_integers(self) -> Self {
        self
    }

    /// The arithmetic for an operator of `arithmetic` that has one of these cells as an operand.
    #[inline(always)]
    fn entering<A>(self, arithmetic: A) -> A {
        arithmetic
    }

    /// One side of a comparison that has arithmetic on an index and on these cells.
    #[inline(always)]
    fn compared<E: Integer>(self, side: &E, may_be_infinite: bool) -> Outcome<i128> {
        if may_be_infinite { UNREDUCED.admit(side, true) } else { exact(side) }
    }
}

impl<A: Numeric> PrimitiveCells for A {}

/// The operand of a negation.
pub struct Unary<A, E>(pub A, pub E);

impl<A: Numeric<Value = T>, T> Unary<A, T> {
    #[inline(always)]
    pub fn negated(self) -> Outcome<T> {
        self.0.negated(self.1)
    }

    #[inline(always)]
    pub fn is_foreign(&self) -> bool {
        false
    }
}

impl<T, E: Number + Neg> Unary<Plain<T>, E> {
    #[inline(always)]
    pub fn negated(self) -> Outcome<E::Output> {
        Operand(&self.1).negated()?;
        Ok(-self.1)
    }
}

/// The operands of a binary operator.
pub struct Binary<A, L, R>(pub A, pub L, pub R);

impl<A: Numeric<Value = T>, T> Binary<A, T, T> {
    #[inline(always)]
    pub fn is_foreign(&self) -> bool {
        false
    }
}

/// The place and the operand of a compound assignment. The flag says whether the place may hold an infinity.
pub struct Compound<'place, A, L, R>(pub A, pub &'place mut L, pub R, pub bool);

macro_rules! binary_operators {
    ($($name:ident $trait:ident $assign:ident $operator:tt $assigning:tt),*) => {
        impl<A: Numeric<Value = T>, T> Binary<A, T, T> {$(
            #[inline(always)]
            pub fn $name(self) -> Outcome<T> {
                self.0.$name(self.1, self.2)
            }
        )*}

        impl<T, L: Number, R: Number<Value = L::Value>> Binary<Plain<T>, L, R> {$(
            #[inline(always)]
            pub fn $name(self) -> Outcome<L::Output> where L: $trait<R> {
                Operands(&self.1, &self.2).$name()?;
                Ok(self.1 $operator self.2)
            }
        )*}

        impl<A: Whole<Value = T>, T: Integer + Copy> Compound<'_, A, T, T> {$(
            #[inline(always)]
            pub fn $name(self) -> Outcome<()> {
                *self.1 = self.0.$name(self.0.admit(*self.1, self.3)?, self.2)?;
                Ok(())
            }
        )*}

        /// What the wrappers do for types that no arithmetic knows: plain Rust.
        pub mod fallbacks {
            pub use super::{AnyBinary as _, AnyCompound as _, AnyLeaf as _, AnyUnary as _, PrimitiveCells as _};
            pub use crate::arithmetic::hint::{AnyHint as _, PrimitiveHint as _};
            pub use crate::arithmetic::own_type::Unchecked as _;
        }

        pub trait AnyBinary<L, R> {$(
            fn $name(self) -> Outcome<L::Output> where L: $trait<R>;
        )*
            #[inline(always)]
            fn is_foreign(&self) -> bool {
                true
            }
        }

        impl<A, L, R> AnyBinary<L, R> for Binary<A, L, R> {$(
            #[inline(always)]
            fn $name(self) -> Outcome<L::Output> where L: $trait<R> {
                Ok(self.1 $operator self.2)
            }
        )*}

        pub trait AnyCompound<L, R> {$(
            fn $name(self) -> Outcome<()> where L: core::ops::$assign<R>;
        )*}

        impl<A, L, R> AnyCompound<L, R> for Compound<'_, A, L, R> {$(
            #[inline(always)]
            fn $name(self) -> Outcome<()> where L: core::ops::$assign<R> {
                *self.1 $assigning self.2;
                Ok(())
            }
        )*}
    };
}

binary_operators!(
    plus Add AddAssign + +=, minus Sub SubAssign - -=, times Mul MulAssign * *=,
    over Div DivAssign / /=, modulo Rem RemAssign % %=
);

// The real operators coerce their operand to `&str`, which a bound on `Add` cannot.
impl<R: AsRef<str> + ?Sized> Binary<Plain<String>, String, &R> {
    pub fn plus(self) -> Outcome<String> {
        Ok(self.1 + self.2.as_ref())
    }
}

impl<R: AsRef<str> + ?Sized> Binary<Foreign<String>, String, &R> {
    pub fn plus(self) -> Outcome<String> {
        Ok(self.1 + self.2.as_ref())
    }
}

impl<R: AsRef<str> + ?Sized> Compound<'_, Plain<String>, String, &R> {
    pub fn plus(self) -> Outcome<()> {
        self.1.push_str(self.2.as_ref());
        Ok(())
    }
}

pub trait AnyLeaf<A, E> {
    fn admitted(self, may_be_infinite: bool) -> Outcome<E>;
    fn beside<Usual>(self, usual: Usual) -> A;
    fn reduced(self, is_foreign: bool) -> Outcome<E>;
}

impl<A, E> AnyLeaf<A, E> for Leaf<A, E> {
    #[inline(always)]
    fn beside<Usual>(self, _usual: Usual) -> A {
        self.0
    }

    #[inline(always)]
    fn admitted(self, _may_be_infinite: bool) -> Outcome<E> {
        Ok(self.1)
    }

    #[inline(always)]
    fn reduced(self, _is_foreign: bool) -> Outcome<E> {
        Ok(self.1)
    }
}

pub trait AnyUnary<E> {
    fn negated(self) -> Outcome<E::Output>
    where
        E: Neg;

    #[inline(always)]
    fn is_foreign(&self) -> bool {
        true
    }
}

impl<A, E> AnyUnary<E> for Unary<A, E> {
    #[inline(always)]
    fn negated(self) -> Outcome<E::Output>
    where
        E: Neg,
    {
        Ok(-self.1)
    }
}
