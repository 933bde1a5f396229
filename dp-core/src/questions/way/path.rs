//! `t.path(..)` and `t.choices()`, which need each cell's trail only once.

use super::{ByCell, Keys, Question};
use crate::fault::Outcome;
use crate::storage::Scoped;
use crate::storage::Step;
use alloc::vec::Vec;
use core::hash::Hash;

impl<A, T, L: Clone> Question<'_, A, T, L, ()> {
    /// The cells of one table on the way from a cell, each once, as `index` names them.
    pub fn path<K: Hash + Eq + Clone, I>(&self, at: A, keys: &Keys<K>, index: impl Fn(K) -> I) -> Outcome<Vec<I>> {
        let (mut way, (mut next, _)) = self.begin(at)?;
        let (mut numbers, mut reached, mut pending) =
            (Scoped::new(self.call), ByCell::new(self.call), Scoped::new(self.call));
        while let Some(visit) = next.take().or_else(|| pending.pop()) {
            if core::mem::replace(reached.entry(visit)?, true) {
                continue;
            }
            if visit.table == keys.table {
                numbers.push(visit.number)?;
            }
            for step in way.steps(visit)?.iter().rev() {
                if let Step::Read(read) = *step {
                    pending.push(read)?;
                }
            }
        }
        drop((reached, pending));
        let mut path = Scoped::with_capacity(self.call, numbers.len())?;
        numbers.iter().try_for_each(|&number| path.push(index(keys.key(number))))?;
        Ok(path.hand_over())
    }

    /// The first label that wins in a cell's own rule.
    pub fn first_label(&self, at: A) -> Outcome<Option<L>> {
        let (mut way, (Some(root), Some(_))) = self.begin(at)? else { return Ok(None) };
        way.steps(root)?;
        Ok(way.trail.labels().next().cloned())
    }
}
