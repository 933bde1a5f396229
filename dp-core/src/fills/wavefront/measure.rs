//! What a wave learns from its lanes: the ranges for the proof, and any NaN.

use super::arena::Feed;
use super::proof::Span;
use super::wave::Wave;
use crate::simd::Lane;
use core::cell::Cell;
use core::ops::Range;

/// The span of some lanes, if they are all finite values of the lane and no NaN.
#[inline]
pub fn span_of<L: Lane>(seen: [L; 2]) -> Option<Span> {
    if !L::INTEGER {
        return seen[0].partial_cmp(&seen[0]).map(|_| Span::ZERO);
    }
    (seen[0] > L::LEAST && seen[1] < L::GREATEST)
        .then(|| Span { least: seen[0].whole().into(), greatest: seen[1].whole().into() })
}

/// Two pairs of least and greatest as one. A NaN takes the place of the least for good.
#[inline]
pub fn joined<L: Lane>([least, greatest]: [L; 2], other: [L; 2]) -> [L; 2] {
    let is_lower = other[0] < least || other[0].partial_cmp(&other[0]).is_none();
    [if is_lower { other[0] } else { least }, if other[1] > greatest { other[1] } else { greatest }]
}

/// A cell as the extremes of itself alone. Lanes cannot tell which of equal cells comes first, which matters only to
/// the two zeros of a float. So -0 in a table with `folds` counts as NaN, and leaves the strip to scalar code.
#[inline]
pub fn to_fold<L: Lane>(cell: L, folds: [bool; 2]) -> [L; 2] {
    let is_ambiguous = !L::INTEGER && folds != [false; 2] && cell == L::ZERO && cell.real().is_sign_negative();
    [if is_ambiguous { L::from_real(f64::NAN) } else { cell }; 2]
}

impl<L: Lane> Wave<'_, L> {
    /// The least and greatest of `lanes` and 0, the infinity with this sign aside.
    pub fn extremes(&mut self, lanes: Range<usize>, infinity: i8) -> [L; 2] {
        (self.routines.extremes)(Cell::from_mut(&mut self.lanes[lanes]).as_slice_of_cells(), infinity)
    }

    #[inline]
    pub fn see_cells(&mut self, seen: [L; 2]) -> Option<()> {
        let span = span_of(seen)?;
        self.proof.as_mut().map_or(Some(()), |proof| proof.see_cells(span))
    }

    /// Notes the values of the stream at `position`.
    pub fn see_input(&mut self, position: usize, seen: [L; 2]) -> Option<()> {
        let (feeds, span) = (&self.setup.feeds, span_of(seen)?);
        if let Some(proof) = &mut self.proof {
            let place = |position: usize| (feeds[position] == Feed::Uniform, position);
            proof.see_input((0..feeds.len()).filter(|&other| place(other) < place(position)).count(), span);
        }
        (!self.streams[position].is_operand || self.job.limits.cells.holds(span)).then_some(())
    }

    /// Notes those of `columns` that the kernel reads in the rows above the strip.
    pub fn measure_border(&mut self, columns: Range<usize>) -> Option<()> {
        let job = self.job;
        let (start, end) = (columns.start.max(job.read_columns.start), columns.end.min(job.read_columns.end));
        for (table, back) in job.border_rows().filter(|_| start < end) {
            let at = self.arena.above + self.arena.border_row(job, table, back);
            let seen = self.extremes(at + start..at + end, job.kernel_infinity);
            self.see_cells(seen)?;
        }
        Some(())
    }

    /// Proves all steps before `end`. Of those that were proved ahead, only the cells that are still read matter.
    pub fn prove(&mut self, end: usize) -> Option<()> {
        if self.proof.is_none() || self.unmeasured == end {
            return Some(());
        }
        let needed = if self.is_proved_ahead { end.saturating_sub(self.arena.live) } else { 0 };
        let mut seen = [L::ZERO; 2];
        for step in self.unmeasured.max(needed)..end {
            let interior = self.interior(step);
            for output in 0..self.arena.outputs.len() {
                let at = self.arena.outputs[output].at(step);
                seen = joined(seen, self.extremes(at + interior.start..at + interior.end, self.job.kernel_infinity));
            }
        }
        self.unmeasured = end;
        self.see_cells(seen)?;
        if self.is_proved_ahead { Some(()) } else { self.proof.as_mut()?.check().map(drop) }
    }

    /// How many steps may follow a proof: as many as can be proved ahead, or else as the rings hold.
    pub fn steps_until_proof(&mut self, may_prove_ahead: bool) -> usize {
        let Some(proof) = &mut self.proof else { return usize::MAX / 2 };
        let ahead = may_prove_ahead.then(|| proof.steps_ahead(self.arena.stack)).flatten();
        self.is_proved_ahead = ahead.is_some();
        ahead.unwrap_or(self.arena.ring)
    }

    /// Whether an input has left the span that the coming steps were proved for.
    #[inline]
    pub fn has_outgrown_proof(&self) -> bool {
        self.is_proved_ahead && !self.proof.as_ref().is_some_and(|proof| proof.is_proved_ahead)
    }
}
