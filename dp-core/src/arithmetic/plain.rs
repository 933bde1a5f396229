//! Cells that are not primitive numbers: tuples, `bool`, big integers, generics.

use super::Arithmetic;
use super::hint::Hint;
use super::reducers::Extreme;
use crate::fault::{Outcome, Stop};
use crate::number::{Infinite, Signed};
use core::cell::Cell;
use core::marker::PhantomData;
use core::ops::Shl;

/// The arithmetic that converts nothing: every operand keeps its own type.
pub struct Plain<T>(pub(crate) PhantomData<fn() -> T>);

/// The arithmetic of reducers that belong to no table.
pub const OWN: Plain<()> = Plain(PhantomData);

impl<T> Clone for Plain<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Plain<T> {}

impl<T> Plain<T> {
    #[inline(always)]
    pub fn literal<L>(self, value: L) -> Outcome<L> {
        Ok(value)
    }

    #[inline(always)]
    pub fn shifted<L: Shl<K, Output = L>, K>(self, value: L, by: K) -> Outcome<L> {
        Ok(value << by)
    }

    #[inline(always)]
    pub fn hint<E>(self, operand: E) -> Hint<E, E> {
        Hint::new(operand)
    }

    #[inline(always)]
    pub fn infinity<V: Infinite>(self) -> V {
        V::GREATEST
    }

    #[inline(always)]
    pub fn negative_infinity<V: Signed>(self) -> V {
        V::LEAST
    }

    #[inline(always)]
    pub fn least<V: PartialOrd>(self) -> Extreme<V, true> {
        Extreme::new(None)
    }

    #[inline(always)]
    pub fn greatest<V: PartialOrd>(self) -> Extreme<V, false> {
        Extreme::new(None)
    }

    #[inline(always)]
    pub fn empty_sum<V>(self) -> Option<V> {
        None
    }

    #[inline(always)]
    pub fn empty_product<V>(self) -> Option<V> {
        None
    }
}

impl<T: Clone> Arithmetic for Plain<T> {
    type Cell = T;
    type Slot = Option<T>;
    const BLANK: Option<T> = None;

    #[inline(always)]
    fn to_slot(value: T) -> Option<T> {
        Some(value)
    }

    #[inline(always)]
    fn from_slot(slot: &Option<T>) -> Outcome<T> {
        slot.clone().ok_or(Stop::Declined)
    }

    #[inline(always)]
    fn peek(slot: &Cell<Option<T>>) -> Outcome<T> {
        let value = slot.take();
        slot.set(value.clone());
        value.ok_or(Stop::Declined)
    }
}
