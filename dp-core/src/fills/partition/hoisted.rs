//! A part of the user's data that a whole segment reads, looked up once. A kernel dereferences what it gets here.

use crate::arithmetic::Whole;
use crate::fault::{Outcome, Stop};
use crate::fills::wavefront::Slice;
use crate::number::{Int, Kinds, Number, Primitive};
use core::ops::Deref;

pub struct Hoisted<'a, T: ?Sized>(pub &'a T);

/// A copy, which the optimiser knows to stay the same.
#[derive(Clone, Copy)]
pub struct Copied<T>(T);

impl<T> Deref for Copied<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// A slice that the optimiser knows to be so short that no stride along it wraps. It can then count a loop's rounds.
#[derive(Clone, Copy)]
pub struct Short<S>(S);

impl<T> Deref for Short<&[T]> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0[..self.0.len().min(if size_of::<T>() == 0 { usize::MAX } else { usize::MAX / 2 })]
    }
}

impl<T: Number + Copy> Hoisted<'_, T> {
    #[inline(always)]
    pub fn kept(self) -> Copied<T> {
        Copied(*self.0)
    }
}

impl<T: Number> Hoisted<'_, T> {
    #[inline(always)]
    pub fn integer(self) -> Outcome<<T::Value as Kinds>::IfInteger> {
        if T::Value::IS_INTEGER { Ok(self.0.primitive().if_integer()) } else { Err(Stop::Declined) }
    }
}

impl<'a, T: Slice + ?Sized> Hoisted<'a, T> {
    /// For a place that is indexed in turn. A kernel would load a `Vec`'s pointer at each step.
    #[inline(always)]
    pub fn indexed(self) -> &'a [T::Item] {
        self.0.items()
    }

    #[inline(always)]
    pub fn strided(self) -> Short<&'a [T::Item]> {
        Short(self.0.items())
    }
}

/// For any other type.
pub trait Borrowed<'a, T: ?Sized>: Sized {
    fn kept(self) -> &'a T;

    fn indexed(self) -> &'a T {
        self.kept()
    }

    fn strided(self) -> &'a T {
        self.kept()
    }

    fn integer(self) -> Outcome<u8> {
        Err(Stop::Declined)
    }
}

impl<'a, T: ?Sized> Borrowed<'a, T> for Hoisted<'a, T> {
    #[inline(always)]
    fn kept(self) -> &'a T {
        self.0
    }
}

/// What the prologue hoisted wherever the kernel can come.
#[inline(always)]
pub fn reached<T>(hoisted: &Option<T>) -> &T {
    hoisted.as_ref().unwrap()
}

/// `value`, if it fits the type of `like`, in which the rule computes it.
#[inline(always)]
pub fn within<A: Whole<Value: Int>, E: Int>(arithmetic: A, _like: E, value: A::Value) -> Outcome<A::Value> {
    arithmetic.ensure(value.convert::<E>().is_some()).map(|()| value)
}
