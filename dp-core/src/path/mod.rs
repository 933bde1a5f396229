//! `t.path(..)` and `t.picks(..)`: the cells and labels that a value came from.
//!
//! Nothing is recorded during the fill. Afterwards each cell on the way has its rule run once more with a [`Trail`],
//! so every fill breaks ties in the same way.

mod keys;

pub use keys::Keys;

use crate::call::Call;
use crate::fault::Outcome;
use alloc::vec::Vec;
use core::hash::Hash;
use core::ops::Range;
use keys::AnyKeys;

/// A cell met on the way: its table, and the number that the table's [`Keys`] gave it.
#[derive(Clone, Copy)]
pub struct Visit {
    pub table: usize,
    pub number: usize,
}

#[derive(Clone)]
enum Step<L> {
    Read(Visit),
    Pick(L),
}

/// The reads and picks that flow into a value, left to right.
#[derive(Clone)]
pub struct Trail<L>(Vec<Step<L>>);

impl<L> Default for Trail<L> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// The part of a trail that belongs to a reducer's winner so far.
pub struct Winner(Range<usize>);

impl<L: Clone> Trail<L> {
    #[inline(always)]
    pub fn read(&mut self, visit: Option<Visit>) {
        if let Some(visit) = visit {
            self.0.push(Step::Read(visit));
        }
    }

    pub fn pick(&mut self, label: L) {
        self.0.push(Step::Pick(label));
    }

    pub fn labels(&self) -> impl Iterator<Item = &L> {
        self.0.iter().filter_map(|step| if let Step::Pick(label) = step { Some(label) } else { None })
    }

    #[must_use]
    pub fn mark(&self) -> usize {
        self.0.len()
    }

    /// Takes out the steps since `mark`, which flow into a variable.
    #[must_use]
    pub fn since(&mut self, mark: usize) -> Self {
        Self(self.0.split_off(mark))
    }

    /// Adds the steps that flowed into a variable.
    pub fn follow(&mut self, variable: &Self) {
        self.0.extend_from_slice(&variable.0);
    }

    #[must_use]
    pub fn contest(&self) -> Winner {
        Winner(self.mark()..self.mark())
    }

    /// Keeps the steps of the latest candidate in place of the winner's if it `wins`, and drops them otherwise.
    #[inline(always)]
    pub fn judge(&mut self, winner: &mut Winner, wins: bool) {
        if wins {
            self.0.drain(winner.0.clone());
            winner.0.end = self.0.len();
        }
        self.0.truncate(winner.0.end);
    }
}

#[derive(Clone, Default)]
struct Node {
    /// Where its trail lies in [`Way::steps`], once it has been reached.
    steps: Option<Range<usize>>,
    /// How many picks lie under it, repeats included; `None` until all of them are known.
    picks: Option<usize>,
}

/// Every cell that a value came from, each with its trail.
pub struct Way<'c, L> {
    call: &'c Call,
    /// Those of each table that it may pass through.
    keys: Vec<&'c dyn AnyKeys>,
    root: Option<Visit>,
    nodes: Vec<Vec<Node>>,
    steps: Vec<Step<L>>,
    /// The cells in depth-first order.
    order: Vec<Visit>,
}

impl<'c, L: Clone> Way<'c, L> {
    /// A way through the tables of `keys`, whose numbers are its own until it ends.
    pub fn new(call: &'c Call, keys: &[&'c dyn AnyKeys]) -> Self {
        keys.iter().for_each(|keys| keys.begin_way());
        Self { call, keys: keys.to_vec(), root: None, nodes: Vec::new(), steps: Vec::new(), order: Vec::new() }
    }

    /// Follows `root` depth first. `retrace` runs a cell's rule, and leaves its trail.
    pub fn explore(
        &mut self,
        root: Option<Visit>,
        retrace: &mut dyn FnMut(&mut Trail<L>, Visit) -> Outcome<()>,
    ) -> Outcome<()> {
        let (call, mut trail) = (self.call, Trail::default());
        let mut open: Vec<(Visit, Range<usize>)> = Vec::new();
        self.root = root.map_or(Ok(None), |root| self.keep(root))?;
        let mut next = self.root;
        loop {
            if let Some(visit) = next.take()
                && self.node(visit)?.steps.is_none()
            {
                retrace(&mut trail, visit)?;
                let steps = self.take_steps(&mut trail)?;
                self.node(visit)?.steps = Some(steps.clone());
                call.push(&mut self.order, visit)?;
                call.push(&mut open, (visit, steps))?;
            }
            let Some((visit, rest)) = open.last_mut() else { break };
            match rest.next().map(|step| &self.steps[step]) {
                Some(&Step::Read(read)) => next = Some(read),
                Some(Step::Pick(_)) => {}
                None => {
                    self.count_picks(*visit)?;
                    open.pop();
                }
            }
        }
        call.release(&mut open);
        Ok(())
    }

    /// Empties a cell's trail into [`Self::steps`], and tells where it lies there.
    fn take_steps(&mut self, trail: &mut Trail<L>) -> Outcome<Range<usize>> {
        let start = self.steps.len();
        for step in trail.0.drain(..) {
            let step = if let Step::Read(read) = step { self.keep(read)?.map(Step::Read) } else { Some(step) };
            step.map_or(Ok(()), |step| self.call.push(&mut self.steps, step))?;
        }
        self.keys.iter().for_each(|keys| keys.forget_recent());
        Ok(start..self.steps.len())
    }

    /// A visit with its cell's lasting number, if the way passes through its table.
    fn keep(&self, visit: Visit) -> Outcome<Option<Visit>> {
        let Some(keys) = self.keys.iter().find(|keys| keys.table() == visit.table) else { return Ok(None) };
        Ok(Some(Visit { number: keys.keep(self.call, visit.number)?, ..visit }))
    }

    fn node(&mut self, visit: Visit) -> Outcome<&mut Node> {
        if self.nodes.len() <= visit.table {
            self.nodes.resize_with(visit.table + 1, Vec::new);
        }
        let nodes = &mut self.nodes[visit.table];
        while nodes.len() <= visit.number {
            self.call.push(nodes, Node::default())?;
        }
        Ok(&mut nodes[visit.number])
    }

    fn steps_of(&self, visit: Visit) -> Range<usize> {
        self.nodes[visit.table][visit.number].steps.clone().unwrap_or_default()
    }

    /// A cell that is still open lies on a cycle through itself, so its picks never end.
    fn picks_under(&self, visit: Visit) -> usize {
        self.nodes[visit.table][visit.number].picks.unwrap_or(usize::MAX)
    }

    fn count_picks(&mut self, visit: Visit) -> Outcome<()> {
        let picks = self.steps[self.steps_of(visit)].iter().fold(0_usize, |picks, step| match *step {
            Step::Read(read) => picks.saturating_add(self.picks_under(read)),
            Step::Pick(_) => picks.saturating_add(1),
        });
        self.node(visit)?.picks = Some(picks);
        Ok(())
    }

    /// The cells of one table, each once, as `index` names them.
    pub fn path<K: Hash + Eq + Clone, I>(self, keys: &Keys<K>, index: impl Fn(K) -> I) -> Outcome<Vec<I>> {
        let visits = || self.order.iter().filter(|visit| visit.table == keys.table());
        let mut path = Vec::new();
        self.call.reserve(&mut path, visits().count())?;
        path.extend(visits().map(|visit| index(keys.key(visit.number))));
        Ok(self.hand_over(path))
    }

    /// The labels, those of a shared cell as often as it is reached.
    pub fn picks(self) -> Outcome<Vec<L>> {
        let (mut labels, mut open) = (Vec::new(), Vec::new());
        if let Some(root) = self.root {
            match self.picks_under(root) {
                usize::MAX => return Err(self.call.over_limit()),
                picks => self.call.reserve(&mut labels, picks)?,
            }
            self.call.push(&mut open, self.steps_of(root))?;
        }
        while let Some(rest) = open.last_mut() {
            match rest.next().map(|step| &self.steps[step]) {
                Some(&Step::Read(read)) if self.picks_under(read) > 0 => {
                    self.call.push(&mut open, self.steps_of(read))?
                }
                Some(Step::Read(_)) => {}
                Some(Step::Pick(label)) => labels.push(label.clone()),
                None => drop(open.pop()),
            }
        }
        self.call.release(&mut open);
        Ok(self.hand_over(labels))
    }

    /// Ends the way. Its result is the user's now, and no longer counts against the limit.
    fn hand_over<I>(self, result: Vec<I>) -> Vec<I> {
        self.call.refund(result.capacity() * size_of::<I>());
        result
    }
}

impl<L> Drop for Way<'_, L> {
    fn drop(&mut self) {
        self.nodes.iter_mut().for_each(|nodes| self.call.release(nodes));
        self.call.release(&mut self.steps);
        self.call.release(&mut self.order);
        self.keys.iter().for_each(|keys| keys.end_way(self.call));
    }
}
