//! The total of any range, from the running totals on both sides of an *anchor* inside it.
//!
//! A range that grows keeps its anchor: these are prefix sums. One that slides moves the anchor to its leading end: that
//! is a queue of two stacks. Once ranges have jumped about, each takes the roundest place inside it for an anchor, which
//! makes a sparse table that is built as far as it is needed.

use super::join::{Join, Tie};
use super::lines::Line;
use super::span::Span;
use crate::fault::Outcome;
use crate::storage::Call;
use crate::storage::Interner;
use alloc::vec::Vec;

const BELOW: usize = 0;
const ABOVE: usize = 1;

#[derive(Default)]
struct Anchor<T> {
    place: i64,
    /// The running totals of each side, from the anchor outwards.
    sides: [Vec<(i64, T)>; 2],
}

#[derive(Default)]
pub struct Folds<T> {
    anchor: Anchor<T>,
    /// The terms behind its totals, as long as it may slide.
    terms: [Vec<(i64, T)>; 2],
    /// The side that the anchor has moved to.
    heading: Option<usize>,
    has_jumped: bool,
    round_anchors: Interner<i64, Anchor<T>>,
}

impl<T: Tie> Line for Folds<T> {
    type Tie = T;

    fn clear(&mut self, call: &Call) {
        let round_sides = self.round_anchors.entries.iter_mut().flat_map(|(_, anchor)| &mut anchor.sides);
        round_sides.for_each(|side| call.release(side));
        self.round_anchors.release(call);
        self.anchor.sides.iter_mut().chain(&mut self.terms).for_each(Vec::clear);
        (self.heading, self.has_jumped) = (None, false);
    }
}

impl<T: Tie> Anchor<T> {
    /// How far the span reaches to each side. One is negative if the anchor lies outside.
    #[inline(always)]
    fn reaches(&self, span: Span) -> [i64; 2] {
        [self.place - span.start, span.end - self.place]
    }

    #[inline(always)]
    fn known(&self, side: usize) -> i64 {
        self.sides[side].len() as i64
    }

    #[inline(always)]
    fn total<J: Join>(&self, side: usize, reach: i64) -> (i64, T) {
        self.sides[side].get((reach - 1) as usize).copied().unwrap_or((J::NOTHING, T::default()))
    }
}

impl<T: Tie> Folds<T> {
    /// The total of `term` over the span.
    #[inline(always)]
    pub fn total<J: Join>(
        &mut self,
        (call, join): (&Call, J),
        span: Span,
        term: impl Fn(i64) -> Outcome<Option<i64>>,
    ) -> Outcome<Option<(i64, T)>> {
        let reaches = self.anchor.reaches(span);
        let looks_back = self.heading.is_some_and(|ahead| reaches[1 - ahead] > self.anchor.known(1 - ahead));
        self.has_jumped |= looks_back;
        let round = if (reaches[BELOW] | reaches[ABOVE]) < 0 { self.find(call, join, span)? } else { None };
        let anchor = round.map_or(&mut self.anchor, |number| &mut self.round_anchors.entries[number].1);
        let (reaches, start) = (anchor.reaches(span), anchor.place);
        while anchor.known(BELOW) < reaches[BELOW] || anchor.known(ABOVE) < reaches[ABOVE] {
            let side = if anchor.known(ABOVE) < reaches[ABOVE] { ABOVE } else { BELOW };
            let known = anchor.known(side);
            let place = if side == ABOVE { start + known } else { start - 1 - known };
            let own = (term(place)?.unwrap_or(J::NOTHING), span.tie(place));
            let total = join.join(own, anchor.total::<J>(side, known))?;
            call.push(&mut anchor.sides[side], total)?;
            if !self.has_jumped {
                call.push(&mut self.terms[side], own)?;
            }
        }
        let [below, above] = [anchor.total::<J>(BELOW, reaches[BELOW]), anchor.total::<J>(ABOVE, reaches[ABOVE])];
        let (whole, skipped) = match reaches {
            [..0, _] => (above, anchor.total::<J>(ABOVE, -reaches[BELOW])),
            [_, ..0] => (below, anchor.total::<J>(BELOW, -reaches[ABOVE])),
            _ => return join.join(below, above).map(Some),
        };
        Ok(join.without(whole.0, skipped.0).map(|total| (total, whole.1)))
    }

    /// For a span that lies to one side of the anchor, moves that or gives the number of a round one, if either is needed.
    #[inline(always)]
    fn find(&mut self, call: &Call, join: impl Join, span: Span) -> Outcome<Option<usize>> {
        let reaches = self.anchor.reaches(span);
        let ahead = if reaches[BELOW] < 0 { ABOVE } else { BELOW };
        let (known, subtracts) = (self.anchor.known(ahead), join.without(0, 0).is_some());
        let goes_on = self.heading.is_none_or(|heading| heading == ahead) && reaches[ahead] >= known;
        self.has_jumped |= !goes_on;
        if self.has_jumped && subtracts && -reaches[1 - ahead] <= known {
            return Ok(None);
        } else if goes_on && (subtracts || !self.has_jumped) {
            let is_first = self.anchor.sides.iter().all(Vec::is_empty);
            self.heading = Some(ahead).filter(|_| !is_first);
            return self.slide(join, ahead, -reaches[1 - ahead]).map(|()| None);
        }
        let differing = ((span.start - 1) ^ span.end).cast_unsigned().ilog2();
        let place = if differing == 63 { 0 } else { span.end >> differing << differing };
        self.round_anchors.intern(call, place, Anchor { place, sides: Default::default() }).map(Some)
    }

    /// Moves the anchor past the terms that it knows on one side. The nearest are `dropped`, and the others kept.
    #[inline(never)]
    fn slide(&mut self, join: impl Join, ahead: usize, dropped: i64) -> Outcome<()> {
        let Anchor { place, sides } = &mut self.anchor;
        let distance = dropped.max(sides[ahead].len() as i64);
        *place += if ahead == ABOVE { distance } else { -distance };
        // This buffer has room for all that are kept.
        sides.swap(BELOW, ABOVE);
        sides.iter_mut().for_each(Vec::clear);
        let mut total = None;
        for &term in self.terms[ahead].get(dropped as usize..).unwrap_or_default().iter().rev() {
            sides[1 - ahead].push(*total.insert(total.map_or(Ok(term), |total| join.join(total, term))?));
        }
        self.terms.iter_mut().for_each(Vec::clear);
        Ok(())
    }
}
