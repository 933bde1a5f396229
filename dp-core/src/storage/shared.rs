//! Cells that a read need not clone, because the rule only looks inside them.

use core::ops::{Deref, DerefMut};

macro_rules! shared {
    ($name:ident, $($pointer:ident)::+) => {
        /// Behaves as a copy of its own would: a change is made to a clone.
        #[derive(Clone)]
        pub struct $name<T>($($pointer)::+<T>);

        impl<T: Clone> $name<T> {
            #[inline]
            pub fn new(cell: T) -> Self {
                Self(cell.into())
            }

            #[inline]
            pub fn into_owned(self) -> T {
                $($pointer)::+::unwrap_or_clone(self.0)
            }
        }

        /// The stand-in for a read that has faulted inside a closure.
        impl<T: Default> Default for $name<T> {
            fn default() -> Self {
                Self(Default::default())
            }
        }

        impl<T> Deref for $name<T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T: Clone> DerefMut for $name<T> {
            fn deref_mut(&mut self) -> &mut T {
                $($pointer)::+::make_mut(&mut self.0)
            }
        }
    };
}

shared!(Shared, alloc::rc::Rc);
#[cfg(feature = "parallel")]
shared!(SharedByThreads, alloc::sync::Arc);
