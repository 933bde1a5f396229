//! Passes improvements along the edges, best first, in rounds.
//!
//! A node that improves after it was passed on waits for the next round. So non-negative costs take one round, which is
//! Dijkstra's algorithm, and negative ones take no more rounds than Bellman-Ford's.

use super::cells::{NONE, NodeId};
use super::graph::{Carry, Edge, Node, State, fetch};
use super::heap::Heap;
use super::strides::Strides;
use crate::fault::{ErrorKind, Outcome, Stop};
use crate::storage::Call;
use alloc::vec::Vec;
use core::cell::Cell;

/// The improvements that a system may still make.
pub struct Steps(Cell<u64>);

impl Steps {
    pub const DEFAULT: i128 = 1 << 30;

    pub fn new(limit: i128) -> Self {
        Self(Cell::new(u64::try_from(limit.max(0)).unwrap_or(u64::MAX)))
    }

    /// Takes so many, if they are left.
    #[inline(always)]
    pub(super) fn take(&self, steps: u64) -> bool {
        self.0.get().checked_sub(steps).map(|left| self.0.set(left)).is_some()
    }
}

pub(super) struct Search<'a, T, const FALLS: bool> {
    pub call: &'a Call,
    pub steps: &'a Steps,
    pub nodes: Vec<Node<T>>,
    /// For each node, the one whose value gave its own by adding a term. Empty during the wiring.
    parents: Vec<NodeId>,
    /// How many of the nodes are cells.
    pub cells: usize,
    /// A node that improves again gets a second entry.
    heap: Heap<T, FALLS>,
    next_round: Vec<NodeId>,
    /// It wraps, which can only make a node wait one round more.
    round: u16,
    /// Whether a candidate was left out, or a node was stopped.
    pub in_doubt: bool,
    /// Whether a candidate was left out only because a step of it overflowed.
    pub has_overflowed: bool,
}

impl<'a, T: Clone + PartialOrd, const FALLS: bool> Search<'a, T, FALLS> {
    pub fn new(call: &'a Call, steps: &'a Steps, nodes: Vec<Node<T>>) -> Self {
        let (heap, next_round) = (Heap { entries: Vec::new() }, Vec::new());
        Self {
            call,
            steps,
            cells: nodes.len(),
            nodes,
            parents: Vec::new(),
            heap,
            next_round,
            round: 1,
            in_doubt: false,
            has_overflowed: false,
        }
    }

    /// Offers a candidate during the wiring, when few improve anything.
    #[inline(always)]
    pub fn offer(&mut self, target: NodeId, candidate: Outcome<T>) -> Outcome<()> {
        self.improvement(target, candidate)?.map_or(Ok(()), |value| self.improve_at_first(target, value))
    }

    /// The candidate, if it is better than what the node has.
    #[inline(always)]
    fn improvement(&mut self, target: NodeId, candidate: Outcome<T>) -> Outcome<Option<T>> {
        let candidate = match candidate {
            Ok(candidate) if candidate.partial_cmp(&candidate).is_some() => candidate,
            Ok(_) => return self.leave_out(Stop::NotANumber).map(|()| None),
            Err(stop) => return self.leave_out(stop).map(|()| None),
        };
        let node = &self.nodes[target as usize];
        let better = if node.falls { candidate < node.value } else { candidate > node.value };
        Ok((better || node.state == State::Unset).then_some(candidate))
    }

    /// Goes on without a candidate that failed: with other values it may not.
    #[cold]
    pub fn leave_out(&mut self, stop: Stop) -> Outcome<()> {
        self.in_doubt |= stop != Stop::Declined;
        self.has_overflowed |= stop.kind() == ErrorKind::Overflow;
        if stop.ends_fill() { Err(stop) } else { Ok(()) }
    }

    #[cold]
    fn improve_at_first(&mut self, target: NodeId, value: T) -> Outcome<()> {
        self.improve(target, value, NONE)
    }

    #[inline(always)]
    fn improve(&mut self, target: NodeId, value: T, parent: NodeId) -> Outcome<()> {
        let node = &mut self.nodes[target as usize];
        if matches!(node.state, State::OnImprovingCycle | State::OutOfSteps) {
            return Ok(());
        }
        if !self.steps.take(u64::from((target as usize) < self.cells)) {
            (node.state, self.in_doubt) = (State::OutOfSteps, true);
            return Ok(());
        }
        let was_queued = node.state == State::Queued;
        (node.value, node.state) = (value.clone(), State::Queued);
        self.parents.get_mut(target as usize).into_iter().for_each(|known| *known = parent);
        match node.round == self.round {
            false => self.heap.push(self.call, (value, target)),
            true if was_queued => Ok(()),
            true => self.call.push(&mut self.next_round, target),
        }
    }

    /// Runs until nothing improves. Each cell that has a place in `ranks` gets the time when it was last passed on.
    pub fn run<S: Carry<T>>(&mut self, edges: &[Edge<S>], strides: &Strides<S>, ranks: &mut [u64]) -> Outcome<()> {
        let (mut time, mut next_check) = (0, 2 * self.nodes.len() as u64);
        let mut tally = self.call.tally()?;
        self.parents = self.call.filled(self.nodes.len(), || NONE)?;
        loop {
            while let Some(source) = self.heap.top() {
                // Most of the time goes to cache misses, which can pass while the heap is mended.
                let first = self.nodes[source as usize].edges as usize;
                fetch(edges, first);
                self.heap.pop();
                fetch(&self.nodes, self.heap.top().unwrap_or(0) as usize);
                let node = &mut self.nodes[source as usize];
                if node.state != State::Queued || node.round == self.round {
                    continue;
                }
                (node.state, node.round, time) = (State::Passed, self.round, time + 1);
                if let Some(rank) = ranks.get_mut(source as usize) {
                    *rank = time;
                }
                let value = node.value.clone();
                let edges =
                    &edges[first..self.nodes.get(source as usize + 1).map_or(edges.len(), |next| next.edges as usize)];
                edges.iter().for_each(|edge| fetch(&self.nodes, edge.target as usize));
                edges.iter().try_for_each(|edge| self.pass(source, &value, edge.target, &edge.site))?;
                tally.add(edges.len() + 1)?;
                strides.each(source, |target, site| self.pass(source, &value, target, site))?;
            }
            // A cycle may also have ended in an overflow before its turn to be found.
            if time >= next_check || (self.next_round.is_empty() && self.in_doubt) {
                self.stop_improving_cycles()?;
                next_check = time + self.nodes.len() as u64;
            }
            if self.next_round.is_empty() {
                self.call.release(&mut self.heap.entries);
                self.call.release(&mut self.next_round);
                self.call.release(&mut self.parents);
                return Ok(());
            }
            self.round = self.round.wrapping_add(1);
            while let Some(waiting) = self.next_round.pop() {
                self.heap.push(self.call, (self.nodes[waiting as usize].value.clone(), waiting))?;
            }
        }
    }

    #[inline(always)]
    fn pass(&mut self, source: NodeId, value: &T, target: NodeId, site: &impl Carry<T>) -> Outcome<()> {
        let (candidate, adds) = site.carry(value.clone(), &self.nodes);
        let Some(value) = self.improvement(target, candidate)? else { return Ok(()) };
        self.improve(target, value, if adds { source } else { NONE })
    }

    /// Each link to a parent was an improvement, so a cycle of them improves on every lap.
    fn stop_improving_cycles(&mut self) -> Outcome<()> {
        let mut reached_from = self.call.scoped(self.call.filled(self.nodes.len(), || NONE)?);
        for first in 0..self.nodes.len() as NodeId {
            let mut at = first;
            while let Some(mark @ &mut NONE) = reached_from.get_mut(at as usize) {
                (*mark, at) = (first, self.parents[at as usize]);
            }
            if reached_from.get(at as usize) == Some(&first) {
                self.in_doubt = true;
                while let Some(node) = self.nodes.get_mut(at as usize) {
                    (at, node.state) =
                        (core::mem::replace(&mut self.parents[at as usize], NONE), State::OnImprovingCycle);
                }
            }
        }
        Ok(())
    }
}
