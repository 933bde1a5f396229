//! The nodes and edges of a circuit.

use super::cells::NodeId;
use crate::fault::{Outcome, Stop};
use crate::fills::instruction_set::prefetch;

/// Asks for an item to be brought into the cache. It need not exist.
#[inline(always)]
pub(super) fn fetch<T>(items: &[T], at: usize) {
    prefetch(items.as_ptr().wrapping_add(at).addr());
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// A junction that has had no value yet.
    Unset,
    /// Its edges have seen its value.
    Passed,
    Queued,
    /// It would have improved for ever.
    OnImprovingCycle,
    OutOfSteps,
}

#[derive(Clone)]
pub struct Node<T> {
    pub(super) value: T,
    /// Where its edges start. During the wiring, how many it has.
    pub(super) edges: u32,
    /// The latest round in which it was passed on.
    pub(super) round: u16,
    pub(super) state: State,
    pub(super) falls: bool,
}

impl<T: Clone> Node<T> {
    /// The value of an operand. One that is queued declines, because the same edge runs again when its turn comes.
    #[inline]
    pub fn operand(&self) -> Outcome<T> {
        if self.state == State::Passed { Ok(self.value.clone()) } else { Err(Stop::Declined) }
    }
}

/// What an edge does to a value: one of the closures that the rules were compiled to, each with its terms.
#[derive(Clone)]
pub enum Site<const ADDS: bool, F, Rest> {
    Here(F),
    Later(Rest),
}

/// The end of a list of [`Site`]s.
#[derive(Clone)]
pub enum NoSite {}

pub trait Carry<T>: Clone {
    /// The candidate that `value` gives, and whether that is the value plus a term.
    fn carry(&self, value: T, nodes: &[Node<T>]) -> (Outcome<T>, bool);
}

impl<T, const ADDS: bool, F: Clone + Fn(T, &[Node<T>]) -> Outcome<T>, Rest: Carry<T>> Carry<T> for Site<ADDS, F, Rest> {
    #[inline(always)]
    fn carry(&self, value: T, nodes: &[Node<T>]) -> (Outcome<T>, bool) {
        match self {
            Self::Here(step) => (step(value, nodes), ADDS),
            Self::Later(rest) => rest.carry(value, nodes),
        }
    }
}

impl<T> Carry<T> for NoSite {
    fn carry(&self, _: T, _: &[Node<T>]) -> (Outcome<T>, bool) {
        match *self {}
    }
}

/// Gives a closure the type of a site's, with the values of `_like`.
#[inline(always)]
pub fn step<T, F: Fn(T, &[Node<T>]) -> Outcome<T>>(_like: &T, step: F) -> F {
    step
}

#[derive(Clone)]
pub(super) struct Edge<S> {
    /// Its source, and once the wiring has ended its place among the edges.
    pub place: u32,
    pub target: NodeId,
    pub site: S,
}
