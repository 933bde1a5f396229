//! The user's data that a rule indexes by its own indices, which labels an axis or stands beside the table.

use crate::arithmetic::{Last, Probe};
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;

#[derive(Clone)]
pub(super) struct Input {
    /// As the rule writes it, such as `a[i - 1]`.
    pub source: &'static str,
    /// The one or two dimensions that decide it.
    pub dimensions: &'static [usize],
    /// By the indices in those.
    pub values: BTreeMap<Vec<String>, String>,
}

/// Something that a `usize` below its length indexes without a panic.
pub trait Sequence {
    fn length(&self) -> usize;
}

macro_rules! sequences {
    ($([$($generics:tt)*] $sequence:ty, $length:expr;)*) => {$(
        impl<$($generics)*> Sequence for $sequence {
            fn length(&self) -> usize {
                $length(self)
            }
        }
    )*};
}

sequences! {
    [T] [T], <[T]>::len;
    [T, const N: usize] [T; N], <[T]>::len;
    [T] Vec<T>, Vec::len;
    [T] VecDeque<T>, VecDeque::len;
    [S: Sequence + ?Sized] &S, S::length;
    [S: Sequence + ?Sized] &mut S, S::length;
    [S: Sequence + ?Sized] Box<S>, S::length;
}

impl<S: Sequence + ?Sized> Probe<(&S, &usize)> {
    /// Whether the element exists. The rule's own guards do not protect a label.
    pub fn has_element(&self, (sequence, position): (&S, &usize)) -> bool {
        *position < sequence.length()
    }
}

impl<T> Last<T> {
    pub fn has_element(&self, _: T) -> bool {
        false
    }
}
