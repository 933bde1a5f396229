//! `t.picks(..)` and `t.solution(..)`. A shared cell's labels repeat, so they are counted before they are listed.

use super::solution::{Listing, Solution};
use super::{ByCell, Question, Trails};
use crate::fault::Outcome;
use crate::storage::Scoped;
use crate::storage::{Step, Visit};
use alloc::vec::Vec;

impl<'q, A, T, L: Clone> Question<'q, A, T, L, ()> {
    /// The labels on the way from a cell, those of a shared cell as often as it is reached.
    pub fn picks(&self, at: A) -> Outcome<Vec<L>> {
        let (way, (root, _)) = self.begin(at)?;
        Ok(Trails::new(way).list(root, false)?.into_labels())
    }

    pub fn solution(&self, at: A) -> Outcome<Option<Solution<T, L>>> {
        let (way, (root, Some(value))) = self.begin(at)? else { return Ok(None) };
        Ok(Some(Trails::new(way).list(root, true)?.into_solution(value)))
    }
}

impl<'q, L: Clone> Trails<'q, L, ()> {
    /// How many picks lie under each cell, repeats included.
    fn count_picks(&mut self, root: Visit) -> Outcome<ByCell<'q, Option<usize>>> {
        let (mut counts, mut open) = (ByCell::<Option<usize>>::new(self.way.call), Scoped::new(self.way.call));
        open.push((root, self.of(root)?, 0_usize))?;
        while let Some((visit, rest, picks)) = open.last_mut() {
            // A cell that is met while it is open lies on a cycle, so its picks never end.
            *counts.entry(*visit)? = Some(if rest.start == rest.end { *picks } else { usize::MAX });
            let Some(step) = rest.clone().next() else {
                open.pop();
                continue;
            };
            let more = match self.steps[step] {
                Step::Read(read) => match *counts.entry(read)? {
                    Some(count) => count,
                    None => {
                        open.push((read, self.of(read)?, 0))?;
                        continue;
                    }
                },
                Step::Pick(_) => 1,
                _ => 0,
            };
            (*picks, rest.start) = (picks.saturating_add(more), step + 1);
        }
        Ok(counts)
    }

    fn list(&mut self, root: Option<Visit>, nests: bool) -> Outcome<Listing<'q, L>> {
        let call = self.way.call;
        let Some(root) = root else { return Listing::new(call, 0, nests) };
        let (mut counts, mut open) = (self.count_picks(root)?, Scoped::new(call));
        let count = counts.entry(root)?.filter(|&count| count < usize::MAX).ok_or_else(|| call.over_limit())?;
        let mut listing = Listing::new(call, count, nests)?;
        open.push(self.of(root)?)?;
        while let Some(rest) = open.last_mut() {
            match rest.next().map(|step| &self.steps[step]) {
                Some(&Step::Read(read)) if *counts.entry(read)? > Some(0) => open.push(self.of(read)?)?,
                Some(step) => listing.note(step)?,
                None => drop(open.pop()),
            }
        }
        Ok(listing)
    }
}
