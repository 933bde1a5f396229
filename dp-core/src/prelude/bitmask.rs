//! The prelude's helpers for bitmasks.

use crate::number::{Int, Integer, Primitive};

/// The positions of the set bits of `mask`, rising. The mask is any primitive integer, or a reference to one.
///
/// ```
/// assert!(dp_runtime::prelude::bits(0b1010_u8).eq([1, 3]));
/// ```
#[inline]
pub fn bits<M: Integer>(mask: M) -> Bits<M::Int> {
    Bits { rest: mask.int() }
}

/// The iterator that [`bits`] gives.
#[derive(Clone)]
pub struct Bits<M> {
    pub(crate) rest: M,
}

impl<M: Int> Iterator for Bits<M> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let whole = self.rest.extend();
        if whole == 0 {
            return None;
        }
        let position = if M::BITS <= 64 { (whole as u64).trailing_zeros() } else { whole.trailing_zeros() };
        self.rest = M::truncate(whole & whole.wrapping_sub(1));
        Some(position as usize)
    }
}

/// Every non-empty submask of `mask`, falling, `mask` itself first. The mask is any primitive integer.
///
/// ```
/// assert!(dp_runtime::prelude::submasks(0b101_u8).eq([0b101, 0b100, 0b001]));
/// ```
#[inline]
pub fn submasks<M: Int>(mask: M) -> impl Iterator<Item = M> + Clone {
    let non_empty = |submask: M| (submask != <M as Primitive>::ZERO).then_some(submask);
    core::iter::successors(non_empty(mask), move |submask| {
        non_empty(M::truncate(submask.extend().wrapping_sub(1) & mask.extend()))
    })
}
