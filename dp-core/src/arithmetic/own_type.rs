//! Checks that stand beside an operator outside value positions. The operator itself stays as written, so that
//! inference and error messages are plain Rust's.

use crate::fault::{Outcome, Stop};
use crate::number::{Number, Primitive};

/// The operands of a binary operator.
pub struct Operands<'a, L, R>(pub &'a L, pub &'a R);

/// The operand of a negation.
pub struct Operand<'a, E>(pub &'a E);

macro_rules! checks {
    ($($name:ident $divides:literal),*) => {
        impl<L: Number, R: Number<Value = L::Value>> Operands<'_, L, R> {
            $(
                #[inline(always)]
                pub fn $name(self) -> Outcome<()> {
                    match self.0.primitive().$name(self.1.primitive()) {
                        Some(_) => Ok(()),
                        None if $divides && self.1.primitive() == L::Value::ZERO => Err(Stop::DivisionByZero),
                        None => Err(Stop::OperatorOverflow),
                    }
                }
            )*

            /// What a closure goes on with after a failed check: the end of the type on the side that overflowed, so
            /// that a loop which waits for a bound still ends.
            pub fn stand_in(self, subtracts: bool) -> Option<L::Value> {
                let downwards = subtracts != (self.1.primitive() < L::Value::ZERO);
                Some(if downwards { L::Value::LEAST } else { L::Value::GREATEST })
            }
        }

        /// Other types keep their own operators, unchecked.
        pub trait Unchecked: Sized {
            $(
                #[inline(always)]
                fn $name(self) -> Outcome<()> {
                    Ok(())
                }
            )*

            #[inline(always)]
            fn negated(self) -> Outcome<()> {
                Ok(())
            }

            fn stand_in<V>(self, _subtracts: bool) -> Option<V> {
                None
            }
        }
    };
}

checks!(plus false, minus false, times false, over true, modulo true);

impl<E: Number> Operand<'_, E> {
    #[inline(always)]
    pub fn negated(self) -> Outcome<()> {
        E::Value::ZERO.minus(self.0.primitive()).map(drop).ok_or(Stop::OperatorOverflow)
    }

    pub fn stand_in(self, _subtracts: bool) -> Option<E::Value> {
        Some(E::Value::GREATEST)
    }
}

impl<L, R> Unchecked for Operands<'_, L, R> {}
impl<E> Unchecked for Operand<'_, E> {}
