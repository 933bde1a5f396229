//! The least of cells plus weights. For the greatest, all are negated.
//!
//! Each step of such a rule is monotone in the cells. So if it does not overflow with any one cell at either end of some
//! range and the others out of the way, it does not while all finite cells stay in that range, which the powers bound.

use super::matrix::{Semiring, Spread, Step};
use crate::arithmetic::checked::Checked;
use crate::number::Int;

/// The weight of what is not read, or is infinite. Two of them can be added.
const ABSENT: i128 = i128::MAX / 2;
/// No finite cell may be further from 0, so that no sum of a few comes near [`ABSENT`].
const WIDEST: i128 = 1 << 120;

pub struct Extremes {
    sign: i128,
    /// The infinity that never wins, if the table has it.
    infinity: Option<i128>,
    /// The ends of the cell type, which may be infinities.
    ends: [i128; 2],
    /// The range for the cells, as weights. It leaves an eighth of the type for what a rule adds.
    near: i128,
    far: i128,
}

impl Extremes {
    #[inline]
    pub fn of<T: Int, const INFINITE: bool>(_arithmetic: Checked<T, INFINITE>, least: bool) -> Option<Self> {
        let (sign, loser) = if least { (1, T::GREATEST) } else { (-1, T::LEAST) };
        let top = T::GREATEST.convert().map_or(WIDEST, |top: i128| top.min(WIDEST));
        let (bottom, high) = (if T::SIGNED { -top } else { 0 }, top - top / 8);
        let [near, far] = [(-high).max(bottom) * sign, high * sign];
        let infinity = (INFINITE && loser.is_reserved()).then_some(loser.extend());
        Some(Self { sign, infinity, ends: [bottom, top], near: near.min(far), far: near.max(far) })
    }

    /// The weight of a cell that is as far out of the way as the table allows.
    fn away(&self) -> i128 {
        if self.infinity.is_some() { ABSENT } else { self.far }
    }

    /// The window after one in which only the cell of `exception` is not away.
    fn step_from(&self, step: Step, exception: Option<(usize, i128)>, window: &mut [i128]) -> Option<()> {
        window.fill(self.away());
        exception.into_iter().for_each(|(cell, weight)| window[cell] = weight);
        self.leave(window);
        step(window)?;
        self.enter(window)
    }
}

impl Semiring for Extremes {
    fn zero(&self) -> i128 {
        ABSENT
    }

    fn enter(&self, window: &mut [i128]) -> Option<()> {
        *window.last_mut()? = 0;
        for cell in window {
            *cell = match Some(*cell) == self.infinity {
                true => ABSENT,
                false => (self.ends[0]..self.ends[1]).contains(cell).then(|| *cell * self.sign)?,
            };
        }
        Some(())
    }

    fn leave(&self, window: &mut [i128]) {
        for weight in window {
            *weight = self.infinity.filter(|_| *weight == ABSENT).unwrap_or(*weight * self.sign);
        }
    }

    fn probe(&self, step: Step, columns: &mut [i128], constants: &mut [i128]) -> Option<()> {
        let order = constants.len();
        self.step_from(step, None, constants)?;
        for (cell, column) in columns.chunks_exact_mut(order).enumerate() {
            if self.infinity.is_some() {
                self.step_from(step, Some((cell, self.far)), column)?;
            }
            self.step_from(step, Some((cell, self.near)), column)?;
            for (weight, constant) in column.iter_mut().zip(&*constants) {
                *weight = if *weight < *constant { *weight - self.near } else { ABSENT };
            }
        }
        // Where a cell that is away still wins, there is no constant term that could.
        for (weight, cell) in columns.iter().zip((0..order).cycle()) {
            if self.infinity.is_none() && self.far + weight == constants[cell] {
                constants[cell] = ABSENT;
            }
        }
        Some(())
    }

    #[inline(always)]
    fn dot(&self, row: &[i128], column: &[i128]) -> i128 {
        let least = row.iter().zip(column).fold(ABSENT, |least, (a, b)| least.min(a + b));
        if least > ABSENT / 2 { ABSENT } else { least }
    }

    fn widen(&self, [least, most]: &mut Spread, weights: &[i128]) -> Option<()> {
        let finite = || weights.iter().copied().filter(|&weight| weight != ABSENT);
        *least += finite().fold(0, i128::min);
        *most += finite().fold(0, i128::max);
        (self.near <= *least && *most <= self.far).then_some(())
    }
}
