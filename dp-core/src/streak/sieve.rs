//! A row of which a base gives many cells one value. The whole row gets that value, and the base's guard is tested for 64
//! cells at a time, so that no branch has to guess which cells need their rule.

use crate::arithmetic::Arithmetic;
use crate::fault::Outcome;
use crate::tabulated::Store;

pub struct Sieve {
    is_on: bool,
    /// The rounds from `first` on that still need their rule.
    pending: u64,
    first: usize,
    /// The first round that has not been tested.
    untested: usize,
}

impl<A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>
    Store<A, N, FROM_ZERO, JAGGED, ROLLED>
{
    /// Gives `value` to the row under all but the last of `coordinates`. After a fault the sieve lets every round through.
    #[inline(always)]
    pub fn sieve(&mut self, coordinates: [i128; N], value: Outcome<A::Cell>) -> Sieve {
        let row = self.layout.row(Self::FORM, &coordinates).zip(value.ok());
        let is_on = row.map(|((run, start), value)| self.cells[start..][..run.len].fill(A::to_slot(value))).is_some();
        Sieve { is_on, pending: 0, first: 0, untested: 0 }
    }
}

impl Sieve {
    /// The first round from `round` on that needs its rule, or `rounds`.
    #[inline(always)]
    pub fn next(&mut self, round: usize, rounds: usize, is_base: impl Fn(usize) -> Outcome<bool>) -> usize {
        while self.pending == 0 {
            if !self.is_on || self.untested == rounds {
                return if self.is_on { rounds } else { round };
            }
            (self.first, self.untested) = (self.untested, self.untested + (rounds - self.untested).min(64));
            let mut round = self.untested;
            while round > self.first {
                round -= 1;
                self.pending = 2 * self.pending + u64::from(!matches!(is_base(round), Ok(true)));
            }
        }
        let next = self.first + self.pending.trailing_zeros() as usize;
        self.pending &= self.pending - 1;
        next
    }
}
