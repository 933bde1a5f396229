//! Chooses by type where a macro cannot. A method call tries [`Probe`], then each type that it dereferences to, and
//! takes the first whose bounds hold.

use super::checked::{Checked, INDEX};
use super::float::Float;
use super::generic::Unwatched;
use super::hint::Hint;
use super::plain::Plain;
use crate::fault::{Outcome, Stop};
use crate::number::{Int, Integer, Primitive, Real};
use core::any::type_name;
use core::fmt::Debug;
use core::iter::{self, Product, Sum};
use core::marker::PhantomData;
use core::ops::Deref;

pub struct Probe<T>(Second<T>);
pub struct Second<T>(Third<T>);
pub struct Third<T>(Last<T>);
pub struct Last<T>(PhantomData<fn() -> T>);

macro_rules! falls_back {
    ($($from:ident => $to:ident),*) => {$(
        impl<T> Deref for $from<T> {
            type Target = $to<T>;
            #[inline(always)]
            fn deref(&self) -> &$to<T> {
                &self.0
            }
        }
    )*};
}

falls_back!(Probe => Second, Second => Third, Third => Last);

impl<T> Probe<T> {
    pub const NEW: Self = Self(Second(Third(Last(PhantomData))));

    #[inline(always)]
    pub fn of(_: &T) -> Self {
        Self::NEW
    }

    /// Gives one type to all the labels of a table, or to all the copies of a variable's value.
    #[inline(always)]
    pub fn alike(&self, value: T) -> T {
        value
    }

    pub fn like<E>(&self, value: E) -> Hint<T, E> {
        Hint::new(value)
    }

    /// Never runs. It tells the type of a variable.
    pub fn witness(&self, _variable: &T) {}

    /// As [`Self::witness`], for a value that later code moves.
    pub fn foresee(&self, _value: &T) -> ! {
        unreachable!()
    }

    #[inline(always)]
    pub fn of_option(_: &Option<T>) -> Self {
        Self::NEW
    }

    #[inline(always)]
    pub fn of_outcome(_: &Outcome<T>) -> Self {
        Self::NEW
    }
}

impl<T: Int> Probe<T> {
    #[inline(always)]
    pub fn integers<A>(&self, arithmetic: A) -> A {
        arithmetic
    }

    /// The arithmetic of a table of `T`.
    #[inline(always)]
    pub fn arithmetic<const INFINITE: bool>(&self) -> Checked<T, INFINITE> {
        Checked::NEW
    }

    /// The arithmetic of a subscript for a hashed key of type `T`.
    #[inline(always)]
    pub fn subscript(&self) -> Checked<i128, false, true> {
        INDEX
    }

    #[inline(always)]
    pub fn hint<E>(&self, subscript: E) -> Hint<T, E> {
        Hint::new(subscript)
    }

    /// The key for a subscript, if it fits.
    #[inline(always)]
    pub fn key<E: Integer>(&self, subscript: E) -> Option<T> {
        subscript.int().convert()
    }
}

impl<T: Primitive> Probe<T> {
    #[inline(always)]
    pub fn is_integer(&self) -> bool {
        T::IS_INTEGER
    }

    #[inline(always)]
    pub fn is_number(&self) -> bool {
        true
    }

    #[inline(always)]
    pub fn numbers<A>(&self, arithmetic: A) -> A {
        arithmetic
    }
}

impl<T: Real> Second<T> {
    #[inline(always)]
    pub fn arithmetic<const INFINITE: bool>(&self) -> Float<T, INFINITE> {
        Float(PhantomData)
    }

    pub fn integers<A>(&self, arithmetic: A) -> Checked<u8, false> {
        self.0.0.integers(arithmetic)
    }
}

impl<T: Primitive> Third<T> {
    #[inline(always)]
    pub fn arithmetic<const INFINITE: bool>(&self) -> Unwatched<T, INFINITE> {
        Unwatched::NEW
    }

    #[inline(always)]
    pub fn integers<const INFINITE: bool>(
        &self,
        _arithmetic: Unwatched<T, INFINITE>,
    ) -> Checked<T::IfInteger, INFINITE> {
        Checked::NEW
    }
}

impl<T, F: Fn(T, T) -> T> Probe<(F, Probe<T>)> {
    /// Whether a function that is written as `path`, such as `cmp::max`, is not that of `core`.
    #[inline(always)]
    pub fn is_foreign(&self, path: &str) -> bool {
        let rest = type_name::<F>().strip_prefix("core::").and_then(|name| name.strip_prefix(path));
        !rest.is_some_and(|rest| rest.starts_with('<'))
    }
}

impl<T: Debug> Probe<T> {
    pub fn debug<'a>(&self, value: &'a T) -> &'a dyn Debug {
        value
    }
}

impl<T: Default> Probe<T> {
    /// A value to go on with after a deferred fault.
    pub fn stand_in(&self) -> Option<T> {
        Some(T::default())
    }
}

impl<T: From<u8>> Probe<T> {
    pub fn zero(&self) -> Outcome<T> {
        Ok(T::from(0))
    }

    pub fn one(&self) -> Outcome<T> {
        Ok(T::from(1))
    }
}

impl<T: Sum> Second<T> {
    pub fn zero(&self) -> Outcome<T> {
        Ok(iter::empty::<T>().sum())
    }
}

impl<T: Product> Second<T> {
    pub fn one(&self) -> Outcome<T> {
        Ok(iter::empty::<T>().product())
    }
}

impl<T: Default> Third<T> {
    pub fn zero(&self) -> Outcome<T> {
        Ok(T::default())
    }
}

impl<T: Clone> Last<T> {
    #[inline(always)]
    pub fn arithmetic<const INFINITE: bool>(&self) -> Plain<T> {
        Plain(PhantomData)
    }
}

impl<T> Last<T> {
    #[inline(always)]
    pub fn is_integer(&self) -> bool {
        false
    }

    #[inline(always)]
    pub fn is_number(&self) -> bool {
        false
    }

    pub fn is_foreign(&self, _path: &str) -> bool {
        true
    }

    /// A stand-in, for a strategy that only runs on integers.
    pub fn integers<A>(&self, _arithmetic: A) -> Checked<u8, false> {
        Checked::NEW
    }

    pub fn numbers<A>(&self, _arithmetic: A) -> Checked<u8, false> {
        Checked::NEW
    }

    #[inline(always)]
    pub fn subscript(&self) -> Plain<T> {
        Plain(PhantomData)
    }

    #[inline(always)]
    pub fn hint<E>(&self, subscript: E) -> Hint<E, E> {
        Hint::new(subscript)
    }

    #[inline(always)]
    pub fn key(&self, subscript: T) -> Option<T> {
        Some(subscript)
    }

    pub fn debug(&self, _: &T) -> &'static dyn Debug {
        &(..)
    }

    pub fn stand_in(&self) -> Option<T> {
        None
    }

    pub fn zero(&self) -> Outcome<T> {
        Err(Stop::NoCandidate)
    }

    pub fn one(&self) -> Outcome<T> {
        Err(Stop::NoCandidate)
    }
}
