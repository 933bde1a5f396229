//! Finds out, by which method applies, whether the user's values can enter lanes and their sequences are slices.

use crate::arithmetic::Float;
use crate::fault::{Outcome, Stop};
use crate::number::{Holds, Real};
use crate::simd::{Scalar, View};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// A value on its way to a lane. As for the operators, its inherent methods win over those of [`Unsuited`].
pub struct Input<'a, T: ?Sized>(pub &'a T);

/// A [`Scalar`], or a reference to one.
pub trait AsScalar: Sized {
    type Scalar: Scalar;
    fn get(&self) -> Self::Scalar;

    fn view(_values: &[Self]) -> View<'_> {
        View::Other
    }
}

macro_rules! as_scalars {
    ($($type:ident $(: $view:ident)?),*) => {$(
        impl AsScalar for $type {
            type Scalar = Self;
            #[inline(always)]
            fn get(&self) -> Self {
                *self
            }
            $(
                #[inline(always)]
                fn view(values: &[Self]) -> View<'_> {
                    View::$view(values)
                }
            )?
        }
    )*};
}

as_scalars!(u8, u16, u32, u64, u128, usize, i8, i16: I16, i32: I32, i64: I64, i128, isize, f32: F32, f64: F64, bool, char);

impl<T: AsScalar> AsScalar for &T {
    type Scalar = T::Scalar;

    #[inline(always)]
    fn get(&self) -> T::Scalar {
        T::get(self)
    }
}

/// What is indexed exactly as a slice is.
pub trait Slice {
    type Item;
    fn items(&self) -> &[Self::Item];
}

macro_rules! slices {
    ($([$($generics:tt)*] $type:ty, $item:ty, |$this:ident| $items:expr;)*) => {$(
        impl<$($generics)*> Slice for $type {
            type Item = $item;
            #[inline(always)]
            fn items(&self) -> &[$item] {
                let $this = self;
                $items
            }
        }
    )*};
}

slices! {
    [T] [T], T, |this| this;
    [T] Vec<T>, T, |this| this;
    [T] Box<[T]>, T, |this| this;
    [T, const N: usize] [T; N], T, |this| this;
    [S: Slice + ?Sized] &S, S::Item, |this| S::items(this);
    [S: Slice + ?Sized] &mut S, S::Item, |this| S::items(this);
}

impl<T: AsScalar> Input<'_, T> {
    #[inline(always)]
    pub fn scalar(self) -> Outcome<T::Scalar> {
        Ok(self.0.get())
    }
}

impl<'a, T: Slice<Item: Scalar> + ?Sized> Input<'a, T> {
    #[inline(always)]
    pub fn row(self) -> Outcome<&'a [T::Item]> {
        Ok(self.0.items())
    }
}

/// A value that a method of the rule is called on, or a term of it, and the arithmetic of the cells. Lanes only know
/// the method if the value is a float of their own type.
pub struct Term<'a, A, T: ?Sized>(pub A, pub &'a T);

impl<R: Real, const INFINITE: bool, T: Holds<R>> Term<'_, Float<R, INFINITE>, T> {
    #[inline(always)]
    pub fn scalar(self) -> Outcome<R> {
        Ok(self.1.held())
    }
}

/// A sequence that is read at one place in each cell of a [`Windowed`].
pub struct Sequence<'a, T: ?Sized>(pub &'a T);

impl<'a, T: Slice + ?Sized> Sequence<'a, T> {
    /// The `len` items from `coordinate + offset` on, or if `falling` up to there.
    #[inline(always)]
    pub fn window(self, coordinate: i128, offset: i128, falling: bool, len: usize) -> Outcome<&'a [T::Item]> {
        let back = if falling { len as i128 - 1 } else { 0 };
        let first = coordinate.checked_add(offset).and_then(|first| usize::try_from(first.checked_sub(back)?).ok());
        first.and_then(|first| self.0.items().get(first..)?.get(..len)).ok_or(Stop::Declined)
    }
}

/// Any other sequence declines, with a type that can be indexed as it can.
pub trait Unsliced<'a, T: ?Sized>: Sized {
    fn window(self, _coordinate: i128, _offset: i128, _falling: bool, _len: usize) -> Outcome<&'a T> {
        Err(Stop::Declined)
    }
}

impl<'a, T: ?Sized> Unsliced<'a, T> for Sequence<'a, T> {}

/// Something indexed and its subscript.
pub struct Indexed<'a, T: ?Sized, I>(pub &'a T, pub I);

impl<T: Slice + ?Sized> Indexed<'_, T, usize> {
    /// Declines where indexing would panic, in a cell that a guard keeps the rule from.
    #[inline(always)]
    pub fn in_bounds(self) -> Outcome<()> {
        if self.1 < self.0.items().len() { Ok(()) } else { Err(Stop::Declined) }
    }
}

/// Inputs of any other type are left to scalar code.
pub trait Unsuited: Sized {
    fn scalar(self) -> Outcome<u8> {
        Err(Stop::Declined)
    }

    fn row(self) -> Outcome<&'static [u8]> {
        Err(Stop::Declined)
    }

    fn in_bounds(self) -> Outcome<()> {
        Err(Stop::Declined)
    }
}

impl<T: ?Sized> Unsuited for Input<'_, T> {}
impl<A, T: ?Sized> Unsuited for Term<'_, A, T> {}
impl<T: ?Sized, I> Unsuited for Indexed<'_, T, I> {}
