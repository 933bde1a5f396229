//! Many inputs of one function: one by one, on threads, or in *blocks* that have one input in each vector lane.

mod attempt;
mod block;
mod frame;
mod lines;
#[cfg(feature = "parallel")]
mod pool;
mod queue;
mod shape;
mod source;
mod staging;
mod sweep;

#[cfg(feature = "parallel")]
pub use pool::{all_borrowed, in_pool};
pub use queue::{alone, fetched, in_lanes, one_by_one};
pub use shape::{Shape, Shaped, Usage, Varies};
pub use source::{Input, all_marked, computed, mark, sliced};

/// A parameter that a batch does not list.
#[diagnostic::on_unimplemented(
    message = "a batch gives each input a copy of this parameter, but `{Self}` is not `Copy`",
    note = "take it by reference, or list it in `batch(..)`"
)]
pub trait Shared {
    fn copy(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Copy> Shared for T {
    #[inline(always)]
    fn copy(&self) -> T {
        *self
    }
}

/// The length of all the named `lists`, of which there is at least one.
#[track_caller]
pub fn common_len(function: &str, lists: &[(&str, usize)]) -> usize {
    let (first, len) = lists[0];
    for &(other, other_len) in lists {
        assert!(
            other_len == len,
            "`{function}` takes lists of one length, but `{first}` has {len} and `{other}` has {other_len}"
        );
    }
    len
}
