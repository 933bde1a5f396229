//! Identity functions that give generated closures their types. An annotation on the closure itself would turn an
//! elided lifetime in a user's type into a fresh one, and a closure can only carry an attribute as an argument.

use crate::fault::Outcome;
use crate::storage::trail::Trail;

#[inline(always)]
pub fn function<A, R, F: Fn(A) -> Outcome<R>>(closure: F) -> F {
    closure
}

#[inline(always)]
pub fn function_of_reference<A, R, F: Fn(&A) -> Outcome<R>>(closure: F) -> F {
    closure
}

#[inline(always)]
pub fn retrace<K, T, L, F: Fn(&mut Trail<L>, K) -> Outcome<T>>(closure: F) -> F {
    closure
}

/// Lets a closure be marked for inlining.
#[inline(always)]
pub fn marked<F>(closure: F) -> F {
    closure
}

/// Gives `INF` the type of what it is compared with.
#[inline(always)]
pub fn pair<V>(left: V, right: V) -> (V, V) {
    (left, right)
}

/// The body of a function that has a compile error, so that its callers still check.
pub const fn after_compile_error() -> ! {
    panic!("this function has a compile error")
}
