//! How a table computes. A macro sees no types, so generated code asks [`probe::Probe`] for the arithmetic of its
//! cell type, and reaches it through the wrappers in [`operators`].

pub mod bits;
pub mod bounded;
pub mod checked;
pub mod exact;
pub mod float;
pub mod generic;
pub mod hint;
pub mod modular;
pub mod operators;
pub mod overflow;
pub mod own_type;
pub mod plain;
pub mod probe;
pub mod reducers;
pub mod watch;

pub(crate) use checked::Checked;
pub(crate) use float::Float;
pub(crate) use generic::{Generic, Unwatched};
pub(crate) use hint::Hint;
pub(crate) use modular::Modular;
pub(crate) use plain::Plain;
pub(crate) use probe::{Last, Probe, Second};
pub(crate) use reducers::{IntExtreme, Labelled};

use crate::fault::{Outcome, Stop};
use crate::number::{Integer, Primitive};
use core::cell::Cell;

/// What a store needs to know about its cells.
pub trait Arithmetic: Copy {
    type Cell: Clone;
    /// A cell in storage, where it may not have been filled yet.
    type Slot: Clone;
    const BLANK: Self::Slot;

    fn to_slot(value: Self::Cell) -> Self::Slot;
    /// Declines a blank slot, if it can tell.
    fn from_slot(slot: &Self::Slot) -> Outcome<Self::Cell>;
    fn peek(slot: &Cell<Self::Slot>) -> Outcome<Self::Cell>;

    /// Whether it is an integer so far from the ends of its type that a few such can be added unchecked.
    #[inline(always)]
    fn is_small(_slot: &Self::Slot) -> bool {
        false
    }

    /// How to draw `value`, if it is infinite.
    fn infinity_name(_value: &Self::Cell) -> Option<&'static str> {
        None
    }
}

/// The arithmetic of primitive cells: both operands and the result have the cell type.
pub trait Numeric: Copy {
    type Value: Primitive;

    fn plus(self, a: Self::Value, b: Self::Value) -> Outcome<Self::Value>;
    fn minus(self, a: Self::Value, b: Self::Value) -> Outcome<Self::Value>;
    fn times(self, a: Self::Value, b: Self::Value) -> Outcome<Self::Value>;
    fn over(self, a: Self::Value, b: Self::Value) -> Outcome<Self::Value>;
    fn modulo(self, a: Self::Value, b: Self::Value) -> Outcome<Self::Value>;

    #[inline(always)]
    fn negated(self, a: Self::Value) -> Outcome<Self::Value> {
        self.minus(Self::Value::ZERO, a)
    }
}

/// An arithmetic that any integer can enter.
pub trait Whole: Numeric {
    /// Converts an operand. `may_be_infinite` marks a value from a table that has infinities.
    fn admit<E: Integer>(self, operand: E, may_be_infinite: bool) -> Outcome<Self::Value>;

    /// Stops unless something `holds`.
    #[inline(always)]
    fn ensure(self, holds: bool) -> Outcome<()> {
        if holds { Ok(()) } else { Err(Stop::Declined) }
    }
}

/// The storage half of [`Arithmetic`] for a primitive `T`.
macro_rules! primitive_slots {
    () => {
        type Cell = T;
        type Slot = T;
        const BLANK: T = T::ZERO;

        #[inline(always)]
        fn to_slot(value: T) -> T {
            value
        }

        #[inline(always)]
        fn from_slot(slot: &T) -> Outcome<T> {
            Ok(*slot)
        }

        #[inline(always)]
        fn peek(slot: &core::cell::Cell<T>) -> Outcome<T> {
            Ok(slot.get())
        }
    };
}
use primitive_slots;
