//! `t.picks(..)`. A shared cell's labels repeat, so each cell's trail is kept, and they are counted before they are listed.

use super::{Retrace, Step, Trail, Visit, Way};
use crate::fault::Outcome;
use crate::storage::Scoped;
use alloc::vec::Vec;
use core::ops::Range;

#[derive(Clone, Default)]
struct Node {
    /// Where its trail lies in [`Trails::steps`], once it has been reached.
    steps: Option<Range<usize>>,
    /// How many picks lie under it, repeats included; `None` until all of them are known.
    picks: Option<usize>,
}

/// Every cell that a value came from, each with its trail.
struct Trails<'w, L> {
    way: &'w Way<'w>,
    nodes: Scoped<'w, Scoped<'w, Node>>,
    steps: Scoped<'w, Step<L>>,
}

impl Way<'_> {
    /// The labels on the way from `root`, those of a shared cell as often as it is reached.
    pub fn picks<L: Clone>(&self, root: Option<Visit>, retrace: Retrace<L>) -> Outcome<Vec<L>> {
        let Some(root) = self.keep(root)? else { return Ok(Vec::new()) };
        let mut trails = Trails { way: self, nodes: self.call.scoped(Vec::new()), steps: self.call.scoped(Vec::new()) };
        trails.explore(root, retrace)?;
        Ok(self.hand_over(trails.labels(root)?))
    }
}

impl<L: Clone> Trails<'_, L> {
    fn explore(&mut self, root: Visit, retrace: Retrace<L>) -> Outcome<()> {
        let (way, mut trail, mut next) = (self.way, Trail::new(self.way.call), Some(root));
        // The cells from the root down to the current one, each with the steps that it has left.
        let mut open = way.call.scoped(Vec::new());
        loop {
            if let Some(visit) = next.take()
                && way.entry(&mut self.nodes, visit)?.steps.is_none()
            {
                let start = self.steps.len();
                way.retrace(visit, retrace, &mut trail, &mut self.steps)?;
                self.nodes[visit.table][visit.number].steps = Some(start..self.steps.len());
                way.call.push(&mut open, (visit, start..self.steps.len()))?;
            }
            let Some(&mut (visit, ref mut rest)) = open.last_mut() else { return Ok(()) };
            match rest.next().map(|step| &self.steps[step]) {
                Some(&Step::Read(read)) => next = Some(read),
                Some(Step::Pick(_)) => {}
                None => {
                    self.count_picks(visit);
                    open.pop();
                }
            }
        }
    }

    fn steps_of(&self, visit: Visit) -> Range<usize> {
        self.nodes[visit.table][visit.number].steps.clone().unwrap_or_default()
    }

    /// A cell that is still open lies on a cycle through itself, so its picks never end.
    fn picks_under(&self, visit: Visit) -> usize {
        self.nodes[visit.table][visit.number].picks.unwrap_or(usize::MAX)
    }

    fn count_picks(&mut self, visit: Visit) {
        let picks = self.steps[self.steps_of(visit)].iter().fold(0_usize, |picks, step| match *step {
            Step::Read(read) => picks.saturating_add(self.picks_under(read)),
            Step::Pick(_) => picks.saturating_add(1),
        });
        self.nodes[visit.table][visit.number].picks = Some(picks);
    }

    fn labels(&self, root: Visit) -> Outcome<Vec<L>> {
        let (call, mut labels, mut open) = (self.way.call, Vec::new(), self.way.call.scoped(Vec::new()));
        match self.picks_under(root) {
            usize::MAX => return Err(call.over_limit()),
            picks => call.reserve(&mut labels, picks)?,
        }
        call.push(&mut open, self.steps_of(root))?;
        while let Some(rest) = open.last_mut() {
            match rest.next().map(|step| &self.steps[step]) {
                Some(&Step::Read(read)) if self.picks_under(read) > 0 => call.push(&mut open, self.steps_of(read))?,
                Some(Step::Read(_)) => {}
                Some(Step::Pick(label)) => labels.push(label.clone()),
                None => drop(open.pop()),
            }
        }
        Ok(labels)
    }
}
