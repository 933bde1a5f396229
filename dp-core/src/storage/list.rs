//! The values of a listed dimension, whose coordinates are positions in its list.

use crate::fault::{Outcome, Stop};
use crate::sharing::Guarded;
use alloc::vec::Vec;

/// Checks that no value is listed twice.
#[inline]
pub fn distinct<T: Copy + PartialEq>(items: &[T]) -> Outcome<()> {
    if (0..items.len()).any(|at| items[..at].contains(&items[at])) { Err(Stop::Repeated) } else { Ok(()) }
}

/// Gives its type to the closure from a position to a value.
#[inline(always)]
pub fn item_of<T, F: Fn(usize) -> T>(_items: &[T], closure: F) -> F {
    closure
}

/// Gives its type to the closure from a value to a position.
#[inline(always)]
pub fn position_of<T, F: Fn(&T) -> usize>(_example: impl Fn() -> T, closure: F) -> F {
    closure
}

/// Gives the values that were read but are not listed positions beyond the list, so that a sentinel can use them.
pub struct Unlisted<T> {
    listed: usize,
    values: Guarded<Vec<T>>,
}

impl<T: Copy + PartialEq> Unlisted<T> {
    pub fn new(listed: usize) -> Self {
        Self { listed, values: Guarded::default() }
    }

    #[cold]
    pub fn position(&self, value: T) -> usize {
        self.values.with(|values| {
            let known = values.iter().position(|other| *other == value).unwrap_or_else(|| {
                values.push(value);
                values.len() - 1
            });
            self.listed + known
        })
    }

    #[cold]
    pub fn value(&self, position: usize) -> T {
        self.values.with(|values| values[position - self.listed])
    }
}
