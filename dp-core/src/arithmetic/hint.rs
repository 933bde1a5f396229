//! Steers the type of an operand that inference has left open.

use crate::fault::{Outcome, Stop};
use crate::number::Primitive;
use core::any::Any;
use core::marker::PhantomData;

/// An operand that takes the type `T` if its own is still open, as that of `.sum()` is.
pub struct Hint<T, E>(PhantomData<T>, E);

impl<T, E> Hint<T, E> {
    #[inline(always)]
    pub fn new(operand: E) -> Self {
        Self(PhantomData, operand)
    }
}

impl<T> Hint<T, T> {
    #[inline(always)]
    pub fn pinned(self) -> T {
        self.1
    }

    /// The operand if it has the type `T`. Any other declines.
    #[inline(always)]
    pub fn exact(self) -> Outcome<T> {
        Ok(self.1)
    }
}

/// For primitives that may turn out to be one type, as a type parameter and an integer may.
pub trait PrimitiveHint<T> {
    fn exact(self) -> Outcome<T>;
}

impl<T: Primitive, E: Primitive> PrimitiveHint<T> for Hint<T, E> {
    #[inline(always)]
    fn exact(self) -> Outcome<T> {
        (&self.1 as &dyn Any).downcast_ref().copied().ok_or(Stop::Declined)
    }
}

pub trait AnyHint<T, E>: Sized {
    fn pinned(self) -> E;

    fn exact(&self) -> Outcome<T> {
        Err(Stop::Declined)
    }
}

impl<T, E> AnyHint<T, E> for Hint<T, E> {
    #[inline(always)]
    fn pinned(self) -> E {
        self.1
    }
}
