//! The prelude's `shape`, `finite` and `bits`, and iterators, for each type that a `const fn` can give them.
//!
//! A user's own function may have one of those names. A closure that never runs compares its type with the prelude's,
//! and so chooses [`Whose`] methods are called.

use super::message::Message;
use crate::number::Primitive;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ops::Deref;

/// The function that a name means, and the prelude's.
pub struct Named<F, G>(pub F, pub G);
pub struct Ours;
pub struct Theirs;

impl<F> Named<F, F> {
    pub fn owner(&self) -> Ours {
        Ours
    }
}

impl<F, G> Deref for Named<F, G> {
    type Target = Theirs;

    fn deref(&self) -> &Theirs {
        &Theirs
    }
}

impl Theirs {
    pub fn owner(&self) -> Self {
        Self
    }
}

/// Settles the generics of a function.
pub fn of_bytes<R, F: Fn(u8) -> R>(function: F) -> F {
    function
}

pub struct Whose<Owner>(PhantomData<Owner>);

pub const fn whose<Owner>(_: &impl Fn() -> Owner) -> Whose<Owner> {
    Whose(PhantomData)
}

pub struct Returned<R>(ManuallyDrop<R>);

impl<R> Returned<R> {
    pub const fn get(self) -> R {
        ManuallyDrop::into_inner(self.0)
    }
}

macro_rules! returned {
    ($($name:ident),*) => {$(
        pub const fn $name<R>(&self, result: R) -> Returned<R> {
            Returned(ManuallyDrop::new(result))
        }
    )*};
}

impl Whose<Theirs> {
    pub const fn callee<F>(&self, named: F, _identity: impl Fn(u8) -> u8 + Copy) -> F {
        named
    }

    returned!(shape, finite, bits);
}

pub struct Shape<'g, Row>(&'g [Row]);
pub struct Finite<T>(T);
pub struct Bits<T>(T);

impl Whose<Ours> {
    pub const fn callee<F>(&self, _named: impl Copy, identity: F) -> F {
        identity
    }

    pub const fn shape<'g, Row>(&self, grid: &'g [Row]) -> Shape<'g, Row> {
        Shape(grid)
    }

    pub const fn finite<T>(&self, value: T) -> Finite<T> {
        Finite(value)
    }

    pub const fn bits<T>(&self, mask: T) -> Bits<T> {
        Bits(mask)
    }
}

macro_rules! shapes {
    ($([$($generics:tt)*] $row:ty),*) => {$(
        impl<$($generics)*> Shape<'_, $row> {
            #[track_caller]
            pub const fn get(self) -> (usize, usize) {
                let (mut row, columns) = (0, if let [first, ..] = self.0 { first.len() } else { 0 });
                while row < self.0.len() {
                    check_row(row, self.0[row].len(), columns);
                    row += 1;
                }
                (row, columns)
            }
        }
    )*};
}

shapes!([T, const N: usize] [T; N], [T, const N: usize] &[T; N], [T] &[T], [] &str);

#[track_caller]
const fn check_row(row: usize, len: usize, columns: usize) {
    if len != columns {
        let mut message = Message::EMPTY;
        message.text("ragged grid: row ").number(row as i128).text(" has length ").number(len as i128);
        panic!("{}", message.text(" but row 0 has ").number(columns as i128).text("; make the rows equal").as_str());
    }
}

macro_rules! numbers {
    ($($type:ty),*; $($float:ty),*) => {
        $(impl Bits<$type> {
            pub const fn get(self) -> Bits<u128> {
                Bits(self.0 as u128 & u128::MAX >> (128 - <$type>::BITS))
            }
        })*
        numbers!($($type,)* $($float),*);
    };
    ($($type:ty),*) => {$(
        impl Finite<$type> {
            pub const fn get(self) -> Option<$type> {
                if self.0 == <$type>::GREATEST || (<$type>::SIGNED && self.0 == <$type>::LEAST) { None } else { Some(self.0) }
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize; f32, f64);

/// What a `for` goes over, and how many it has taken.
pub struct Items<I> {
    pub items: I,
    pub taken: usize,
}

macro_rules! items {
    ($([$($generics:tt)*] $items:ty => $item:ty $(, $borrow:tt)?;)*) => {$(
        impl<$($generics)*> Items<$items> {
            pub const fn next(&mut self) -> Option<$item> {
                self.taken += 1;
                if self.taken <= self.items.len() { Some($($borrow)? self.items[self.taken - 1]) } else { None }
            }
        }
    )*};
}

items! {
    [T: Copy, const N: usize] [T; N] => T;
    ['i, T, const N: usize] &'i [T; N] => &'i T, &;
    ['i, T] &'i [T] => &'i T, &;
}

impl Items<Bits<u128>> {
    pub const fn next(&mut self) -> Option<usize> {
        let rest = self.items.0;
        if rest == 0 {
            return None;
        }
        self.items.0 &= rest - 1;
        Some(rest.trailing_zeros() as usize)
    }
}
