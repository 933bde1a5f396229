//! Sums of multiples, under a modulus. No residue can make such a rule fault.

use super::matrix::{Semiring, Step};
use crate::arithmetic::modular::Modular;
use crate::arithmetic::{Numeric, Whole};
use crate::number::Int;

/// A weight has the bits of a `u128`.
#[derive(Clone, Copy)]
pub struct Residues(Modular<u128>);

impl Residues {
    #[inline]
    pub fn of<T: Int>(arithmetic: Modular<T>) -> Option<Self> {
        Modular::new(arithmetic.largest.extend().cast_unsigned() + 1).ok().map(Self)
    }

    fn one(&self) -> i128 {
        i128::from(self.0.largest > 0)
    }
}

impl Semiring for Residues {
    fn zero(&self) -> i128 {
        0
    }

    fn enter(&self, window: &mut [i128]) -> Option<()> {
        *window.last_mut()? = self.one();
        Some(())
    }

    fn probe(&self, step: Step, columns: &mut [i128], constants: &mut [i128]) -> Option<()> {
        step(constants)?;
        for (cell, column) in columns.chunks_exact_mut(constants.len()).enumerate() {
            column[cell] = self.one();
            step(column)?;
            for (weight, constant) in column.iter_mut().zip(&*constants) {
                *weight = self.0.minus(weight.cast_unsigned(), constant.cast_unsigned()).ok()?.cast_signed();
            }
        }
        self.enter(constants)
    }

    #[inline(always)]
    fn dot(&self, row: &[i128], column: &[i128]) -> i128 {
        let (Self(modular), mut pairs) = (*self, row.iter().zip(column));
        let sum = if modular.largest <= u128::from(u32::MAX) {
            modular.admit(pairs.map(|(&a, &b)| u128::from(a as u64 * b as u64)).sum::<u128>(), false)
        } else {
            pairs.try_fold(0, |sum, (a, b)| modular.plus(sum, modular.times(a.cast_unsigned(), b.cast_unsigned())?))
        };
        sum.unwrap_or_default().cast_signed()
    }
}
