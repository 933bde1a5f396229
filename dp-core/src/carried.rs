//! The latest planes of a table whose planes are a few cells, in local arrays that the optimiser turns into registers.

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::layout::Run;
use crate::tabulated::Store;

/// The plane being filled, then those before it.
pub struct Carried<A: Arithmetic, const PLANE: usize, const DEPTH: usize>(pub [[A::Slot; PLANE]; DEPTH]);

impl<A: Arithmetic, const PLANE: usize, const DEPTH: usize> Carried<A, PLANE, DEPTH> {
    /// Drops the oldest plane, for a blank one to be filled.
    #[inline(always)]
    pub fn advance(&mut self) {
        let (mut moving, mut back) = (const { [A::BLANK; PLANE] }, 0);
        while back < DEPTH {
            moving = core::mem::replace(&mut self.0[back], moving);
            back += 1;
        }
    }

    #[inline(always)]
    pub fn put(&mut self, place: usize, value: A::Cell) {
        self.0[0][place] = A::to_slot(value);
    }

    /// Reads a cell `back` planes earlier. `runs` are the ranges of the dimensions after the first.
    #[inline(always)]
    pub fn read<const N: usize, const INNER: usize>(
        &self,
        back: usize,
        coordinates: &[i128; N],
        runs: &[Run; INNER],
        sentinel: &impl Fn([i128; N]) -> Outcome<A::Cell>,
    ) -> Outcome<A::Cell> {
        let (mut place, mut dimension) = (0, 0);
        while const { INNER > 0 } && dimension < INNER {
            let Some(position) = runs[dimension].position(coordinates[dimension + 1]) else {
                return sentinel(*coordinates);
            };
            place = place * runs[dimension].len + position;
            dimension += 1;
        }
        match A::from_slot(&self.0[back][place]) {
            Some(value) => Ok(value),
            None => Err(Stop::Declined),
        }
    }
}

/// The position of the plane that was filled `back` rounds before the one at `position`.
#[inline(always)]
fn earlier(position: usize, back: usize, down: bool) -> usize {
    if down { position + back } else { position - back }
}

impl<A: Arithmetic, const N: usize, const FROM_ZERO: u8, const ROLLED: u8> Store<A, N, FROM_ZERO, 0, ROLLED> {
    /// The `DEPTH - 1` planes before the one at `position`, ready to advance.
    #[inline(always)]
    pub fn carry<const PLANE: usize, const DEPTH: usize>(
        &self,
        position: usize,
        down: bool,
    ) -> Carried<A, PLANE, DEPTH> {
        let mut carried = Carried([const { [A::BLANK; PLANE] }; DEPTH]);
        for back in 1..DEPTH {
            let start = self.layout.plane(earlier(position, back, down)).start;
            for place in 0..PLANE {
                carried.0[back - 1][place] = self.cells[start + place].clone();
            }
        }
        carried
    }

    /// Stores the latest `count` planes, of which the last is at `position`.
    #[inline(always)]
    pub fn put_carried<const PLANE: usize, const DEPTH: usize>(
        &mut self,
        carried: &Carried<A, PLANE, DEPTH>,
        mut count: usize,
        position: usize,
        down: bool,
    ) {
        while count > 0 {
            count -= 1;
            let start = self.layout.plane(earlier(position, count, down)).start;
            for place in 0..PLANE {
                self.cells[start + place] = carried.0[count][place].clone();
            }
        }
    }
}
