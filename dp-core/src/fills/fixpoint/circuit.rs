//! The rules as a graph. A node is a cell, or a *junction*: a part of a rule that is not simply passed on, such as an
//! operand of `t[a] + t[b]`. A node takes the best value that its edges have brought it.

use super::cells::{Member, NodeId, numbered};
use super::graph::{Carry, Edge, Node, State};
use super::search::{Search, Steps};
use super::strides::Strides;
use crate::fault::Outcome;
use crate::storage::Call;
use alloc::vec::Vec;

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
        Node { value, edges: 0, round: 0, state, falls }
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
        let (call, count) = (self.search.call, &mut self.search.nodes[source as usize].edges);
        // Strides are followed after the stored edges, and the order of the two decides between equal candidates.
        if SHARED && *count == 0 && self.strides.keep(call, source, target, &site)? {
            return Ok(());
        }
        numbered(call, self.edges.len() + 1)?;
        call.push(&mut self.edges, Edge { place: source, target, site }).map(|()| *count += 1)
    }

    /// Ends the wiring. The edges of each source come together, the latest first.
    pub(super) fn gather_edges(&mut self) -> Outcome<()> {
        let (Search { call, nodes, .. }, edges, mut end) = (&mut self.search, &mut self.edges, 0);
        for node in nodes.iter_mut() {
            end += node.edges;
            node.edges = end;
        }
        for edge in edges.iter_mut() {
            let start = &mut nodes[edge.place as usize].edges;
            *start -= 1;
            edge.place = *start;
        }
        // In a copy, no move waits for the cache miss of the one before.
        if !edges.is_empty() && call.grant(size_of_val(&edges[..])) {
            let mut gathered = call.filled(edges.len(), || edges[0].clone())?;
            edges.iter().for_each(|edge| gathered[edge.place as usize] = edge.clone());
            call.release(&mut core::mem::replace(edges, gathered));
        }
        for at in 0..edges.len() {
            while let Some(place) = Some(edges[at].place as usize).filter(|&place| place != at) {
                edges.swap(at, place);
            }
        }
        Ok(())
    }

    /// Takes note of how the wiring of one rule ended.
    #[inline]
    pub fn wired<Cell>(&mut self, outcome: Outcome<Cell>) -> Outcome<()> {
        outcome.map(drop).or_else(|stop| self.search.leave_out(stop))
    }
}
