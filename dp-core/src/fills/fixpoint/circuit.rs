//! The rules as a graph. A node is a cell, or a *junction*: a part of a rule that is not simply passed on, such as an
//! operand of `t[a] + t[b]`. A node takes the best value that its edges have brought it.

use super::cells::{Member, NONE, NodeId, numbered};
use super::graph::{Carry, Edge, Node, State};
use super::search::{Search, Steps};
use super::strides::Strides;
use crate::fault::Outcome;
use crate::storage::Call;
use alloc::vec::Vec;

/// A cell takes places for this many edges at a time, so that its edges share a line of the cache.
const EDGES_TOGETHER: usize = 4;

/// The graph, with sites `S`. `FALLS` tells whether the best value is the least.
pub struct Circuit<'a, T, S, const FALLS: bool> {
    pub(super) search: Search<'a, T, FALLS>,
    pub(super) edges: Vec<Edge<S>>,
    pub(super) strides: Strides<S>,
}

impl<'a, T: Clone + PartialOrd, S: Carry<T>, const FALLS: bool> Circuit<'a, T, S, FALLS> {
    /// Every cell at its start, and no edges.
    pub fn new(call: &'a Call, steps: &'a Steps, members: &[Member<T>]) -> Outcome<Self> {
        let mut nodes = Vec::new();
        call.reserve(&mut nodes, members.iter().map(|member| member.cells.nodes().len()).sum())?;
        for Member { cells, start, falls, .. } in members {
            nodes.resize(cells.nodes().end as usize, Self::node(start.clone(), State::Passed, *falls));
        }
        Ok(Self { strides: Strides::new(nodes.len()), search: Search::new(call, steps, nodes), edges: Vec::new() })
    }

    fn node(value: T, state: State, falls: bool) -> Node<T> {
        Node { value, first_edge: NONE, parent: NONE, round: 0, state, falls }
    }

    pub fn junction(&mut self, falls: bool) -> Outcome<NodeId> {
        let Search { call, nodes, .. } = &mut self.search;
        let (number, placeholder) = (numbered(call, nodes.len())?, nodes[0].value.clone());
        call.push(nodes, Self::node(placeholder, State::Unset, falls))?;
        Ok(number)
    }

    /// Gives `target` a candidate that depends on no node.
    #[inline]
    pub fn offer(
        &mut self,
        target: NodeId,
        step: &impl Fn(T, &[Node<T>]) -> Outcome<T>,
        value: Outcome<T>,
    ) -> Outcome<()> {
        let candidate = value.and_then(|value| step(value, &self.search.nodes));
        self.search.offer(target, candidate)
    }

    /// Adds an edge. With `SHARED`, `target` is a cell, and all such edges into it have this same site.
    #[inline(always)]
    pub fn connect<const SHARED: bool>(&mut self, source: NodeId, target: NodeId, site: S) -> Outcome<()> {
        let node = &self.search.nodes[source as usize];
        if node.state == State::Passed {
            let (candidate, _) = site.carry(node.value.clone(), &self.search.nodes);
            self.search.offer(target, candidate)?;
        }
        let Search { call, nodes, cells, .. } = &mut self.search;
        let first = &mut nodes[source as usize].first_edge;
        // Strides are followed after the stored edges, and the order of the two decides between equal candidates.
        if SHARED && *first == NONE && self.strides.keep(call, source, target, &site)? {
            return Ok(());
        }
        let edge = Edge { next: *first, target, site };
        if let Some(kept @ Edge { target: NONE, .. }) = self.edges.get_mut(first.saturating_add(1) as usize) {
            (*kept, *first) = (edge, *first + 1);
            return Ok(());
        }
        numbered(call, self.edges.len() + EDGES_TOGETHER)?;
        *first = self.edges.len() as u32;
        call.push(&mut self.edges, edge.clone())?;
        // A junction seldom has a second edge.
        let kept = if (source as usize) < *cells { EDGES_TOGETHER - 1 } else { 0 };
        (0..kept).try_for_each(|_| call.push(&mut self.edges, Edge { target: NONE, ..edge.clone() }))
    }

    /// Takes note of how the wiring of one rule ended.
    #[inline]
    pub fn wired<Cell>(&mut self, outcome: Outcome<Cell>) -> Outcome<()> {
        outcome.map(drop).or_else(|stop| self.search.leave_out(stop))
    }
}
