//! The questions about how a cell came by its value.
//!
//! Nothing is recorded during the fill. Afterwards each cell on the way has its rule run once more with a [`Trail`],
//! so every fill breaks ties in the same way. For the questions about all solutions, that trail keeps the candidates
//! that lose: see [`terms`]. Nothing here recurses from cell to cell.

pub mod chain;
mod count;
mod keys;
mod leader;
mod path;
mod picks;
mod score;
mod solution;
mod terms;
mod top;
mod weights;

pub use count::Counting;
pub use keys::{AnyKeys, Keys};
pub use leader::Leader;
pub use score::Scored;
pub use solution::Solution;
pub use terms::retrace_all;

use crate::fault::fallible::text;
use crate::fault::{Outcome, Stop};
use crate::storage::Call;
use crate::storage::Scoped;
use crate::storage::{Step, Trail, Visit};
use core::fmt::Write;
use core::ops::Range;
use keys::keep;

/// The cell that is asked about, if it is in range, and its value, unless that is infinite or `false`.
type Start<T> = (Option<Visit>, Option<T>);
/// Runs a cell's rule, and leaves its trail.
type Retrace<'q, L, M> = &'q dyn Fn(&mut Trail<L, M>, Visit) -> Outcome<()>;

/// A table with subscripts `A` and cells `T`, whose trails have labels `L` and marks `M`.
pub struct Question<'q, A, T, L, M> {
    pub call: &'q Call,
    /// Each table that a way may pass through, with its keys.
    pub keys: &'q [(usize, &'q dyn AnyKeys)],
    pub start: &'q dyn Fn(A) -> Outcome<Start<T>>,
    pub retrace: Retrace<'q, L, M>,
}

impl<'q, A, T, L: Clone, M: Clone> Question<'q, A, T, L, M> {
    fn begin(&self, at: A) -> Outcome<(Way<'q, L, M>, Start<T>)> {
        let mut way = Way { call: self.call, keys: &[], retrace: self.retrace, trail: Trail::new(self.call) };
        for begun in 0..self.keys.len() {
            self.keys[begun].1.begin_way(self.call)?;
            way.keys = &self.keys[..=begun];
        }
        let (root, value) = (self.start)(at)?;
        let root = root.map_or(Ok(None), |root| keep(way.call, way.keys, root))?;
        Ok((way, (root, value)))
    }
}

/// One search from a cell. The numbers that the keys give are its own until it is dropped.
struct Way<'q, L, M> {
    call: &'q Call,
    keys: &'q [(usize, &'q dyn AnyKeys)],
    retrace: Retrace<'q, L, M>,
    trail: Trail<'q, L, M>,
}

impl<'q, L: Clone, M: Clone> Way<'q, L, M> {
    /// Runs a cell's rule, and gives its trail, with lasting numbers.
    fn steps(&mut self, visit: Visit) -> Outcome<&[Step<L, M>]> {
        self.trail.steps.clear();
        (self.retrace)(&mut self.trail, visit).and_then(|()| self.trail.check())?;
        for step in self.trail.steps.iter_mut() {
            if let Step::Read(read) = *step {
                *step = keep(self.call, self.keys, read)?.map_or(Step::Nothing, Step::Read);
            }
        }
        self.keys.iter().for_each(|(_, keys)| keys.forget_recent());
        Ok(&self.trail.steps)
    }

    /// The cells that `reads` leads to from `roots`, each after all that it leads to.
    fn order(
        &mut self,
        roots: &[Visit],
        mut reads: impl FnMut(&[Step<L, M>], &mut dyn FnMut(Visit) -> Outcome<()>) -> Outcome<()>,
    ) -> Outcome<Scoped<'q, Visit>> {
        #[derive(Clone, Copy, Default, PartialEq)]
        enum State {
            #[default]
            Unseen,
            Open,
            Listed,
        }
        let (mut states, mut order, mut pending) =
            (ByCell::<State>::new(self.call), Scoped::new(self.call), Scoped::new(self.call));
        roots.iter().try_for_each(|&root| pending.push(root))?;
        while let Some(&visit) = pending.last() {
            let state = states.entry(visit)?;
            if *state == State::Unseen {
                *state = State::Open;
                let call = self.call;
                reads(self.steps(visit)?, &mut |read| match *states.entry(read)? {
                    State::Unseen => pending.push(read),
                    State::Open => {
                        Err(call.stop_at(Stop::Cycle, text(|it| it.write_str("of a candidate that is true"))))
                    }
                    State::Listed => Ok(()),
                })?;
            } else {
                pending.pop();
                if core::mem::replace(state, State::Listed) == State::Open {
                    order.push(visit)?;
                }
            }
        }
        Ok(order)
    }
}

impl<L, M> Drop for Way<'_, L, M> {
    fn drop(&mut self) {
        self.keys.iter().for_each(|(_, keys)| keys.end_way(self.call));
    }
}

/// Gives `found` each read of a trail.
fn every_read<L, M>(steps: &[Step<L, M>], found: &mut dyn FnMut(Visit) -> Outcome<()>) -> Outcome<()> {
    steps.iter().try_for_each(|step| if let Step::Read(read) = *step { found(read) } else { Ok(()) })
}

/// Something for each cell of a way.
struct ByCell<'c, E> {
    call: &'c Call,
    tables: Scoped<'c, Scoped<'c, E>>,
}

impl<'c, E: Default> ByCell<'c, E> {
    fn new(call: &'c Call) -> Self {
        Self { call, tables: Scoped::new(call) }
    }

    #[inline(always)]
    fn entry(&mut self, visit: Visit) -> Outcome<&mut E> {
        self.tables.entry(visit.table, || Scoped::new(self.call))?.entry(visit.number, E::default)
    }
}

/// A way that keeps the trails of its cells, for a question that comes back to them.
struct Trails<'q, L, M> {
    way: Way<'q, L, M>,
    steps: Scoped<'q, Step<L, M>>,
    places: ByCell<'q, Option<Range<usize>>>,
}

impl<'q, L: Clone, M: Clone> Trails<'q, L, M> {
    fn new(way: Way<'q, L, M>) -> Self {
        Self { steps: Scoped::new(way.call), places: ByCell::new(way.call), way }
    }

    /// Where a cell's trail lies in `steps`.
    #[inline]
    fn of(&mut self, visit: Visit) -> Outcome<Range<usize>> {
        let place = self.places.entry(visit)?;
        if let Some(known) = place {
            return Ok(known.clone());
        }
        let start = self.steps.len();
        self.way.steps(visit)?;
        self.way.trail.steps.drain(..).try_for_each(|step| self.steps.push(step))?;
        Ok(place.insert(start..self.steps.len()).clone())
    }
}
