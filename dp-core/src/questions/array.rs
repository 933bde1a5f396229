//! `t.array()`.

use crate::fault::{Outcome, Stop, with_capacity};
use crate::storage::{Call, Domain};
use alloc::boxed::Box;

impl<const N: usize> Domain<'_, N> {
    /// What `each` gives along a dimension, under the earlier coordinates in `at`. It is boxed, so that a large one is
    /// not copied about the stack.
    pub fn array<T, const LEN: usize>(
        &self,
        call: &Call,
        dimension: usize,
        mut at: [i128; N],
        mut each: impl FnMut([i128; N]) -> Outcome<T>,
    ) -> Outcome<Box<[T; LEN]>> {
        let bounds = self.even[dimension].map_or_else(|| (self.jagged)(dimension, at), Ok)?;
        if bounds.count() != Some(LEN) {
            return Err(Stop::Ragged);
        }
        let mut items =
            with_capacity(LEN).ok_or_else(|| call.too_large(format_args!("the allocator refused an array")))?;
        for coordinate in bounds.first..=bounds.last {
            at[dimension] = coordinate;
            items.push(each(at)?);
        }
        items.try_into().map_err(|_| Stop::Ragged)
    }
}
