//! The cells once nothing improves: their values, their faults, and the ways out of their cycles.

use super::cells::{Member, NONE, NodeId, Reader, numbered};
use super::circuit::Circuit;
use super::graph::{Carry, Node, State};
use super::search::Steps;
use crate::fault::{Outcome, Stop};
use crate::storage::{Call, Scoped, Trail};
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

/// Where the winners of a cell's rule lead, followed to their end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prospect {
    Unknown,
    Ends,
    Circles,
}

/// No cell has this rank or a later one.
const NO_HORIZON: u64 = u64::MAX;

/// For each cell, a list of the cells that read it.
struct Readers<'c> {
    first: Scoped<'c, NodeId>,
    /// A reader, and the next link.
    links: Scoped<'c, (NodeId, NodeId)>,
}

impl Readers<'_> {
    fn of(&self, cell: NodeId) -> impl Iterator<Item = NodeId> {
        let link = |number: NodeId| self.links.get(number as usize);
        core::iter::successors(link(self.first[cell as usize]), move |&&(_, next)| link(next))
            .map(|&(reader, _)| reader)
    }
}

pub struct Settled<'a, T> {
    call: &'a Call,
    members: &'a [Member<'a, T>],
    cells: Vec<Node<T>>,
    /// For each cell, the one whose fault it shares. Empty if none has a fault.
    culprits: Vec<NodeId>,
    /// The order in which the cells settled, and 0 for those still at their start. Empty unless a path may ask.
    ranks: Vec<u64>,
    prospects: RefCell<Vec<Prospect>>,
    /// Cells of this rank or a later one are hidden: they read as their start, and no path goes through them.
    horizon: Cell<u64>,
}

impl<'a, T: Clone + PartialOrd> Settled<'a, T> {
    /// Settles a wired circuit. It need not be checked if its rules are `monotone` and nothing went wrong.
    pub fn new<S: Carry<T>, const FALLS: bool>(
        mut circuit: Circuit<'a, T, S, FALLS>,
        members: &'a [Member<'a, T>],
        monotone: bool,
        has_paths: bool,
    ) -> Outcome<Self> {
        circuit.gather_edges()?;
        let Circuit { mut search, mut edges, mut strides } = circuit;
        let (call, traced) = (search.call, if has_paths { search.cells } else { 0 });
        let mut ranks = call.filled(traced, || 0)?;
        search.run(&edges, &strides, &mut ranks)?;
        strides.release(call);
        call.release(&mut edges);
        search.nodes.truncate(search.cells);
        let prospects = RefCell::new(call.filled(traced, || Prospect::Unknown)?);
        let horizon = Cell::new(NO_HORIZON);
        let mut settled = Self { call, members, cells: search.nodes, culprits: Vec::new(), ranks, prospects, horizon };
        if search.has_overflowed {
            settled.improve_exactly(search.steps)?;
        }
        if search.in_doubt || !monotone {
            settled.find_faults()?;
        }
        Ok(settled)
    }

    fn member(&self, cell: NodeId) -> &Member<'a, T> {
        &self.members[self.members.partition_point(|member| member.cells.nodes().end <= cell)]
    }

    /// What a cell's rule gives now.
    fn evaluate(&self, cell: NodeId, trail: &mut Trail<NodeId>) -> Outcome<T> {
        (self.member(cell).rule)(&mut |read| Ok(self.value(read)), trail, cell)
    }

    /// Finds a cell's own fault. `on_read` hears of each cell that it needs.
    fn check(&self, cell: NodeId, on_read: &mut dyn FnMut(NodeId) -> Outcome<()>) -> Outcome<()> {
        let Node { value: settled, state, falls, .. } = &self.cells[cell as usize];
        match state {
            State::OnImprovingCycle => return Err(Stop::ImprovingCycle),
            State::OutOfSteps => return Err(Stop::OutOfSteps),
            _ => {}
        }
        let run = |reader: Reader<T>| (self.member(cell).rule)(reader, &mut Trail::ignored(self.call), cell);
        // A rule that is not monotone may still reach a fixpoint, if its reads happen to settle before it runs.
        let first = run(&mut |read| Ok(self.member(read).start.clone()));
        let last = run(&mut |read| on_read(read).map(|()| self.value(read)))?;
        if last.partial_cmp(&last).is_none() {
            return Err(Stop::NotANumber);
        }
        let worsened = first.is_ok_and(|first| if *falls { first < last } else { first > last });
        if worsened || last != *settled { Err(Stop::WrongWay) } else { Ok(()) }
    }

    /// Checks every cell. Gives the readers of each, and the cells that have a fault of their own.
    fn check_all(&self) -> Outcome<(Readers<'a>, Scoped<'a, (NodeId, Stop)>)> {
        let (call, count) = (self.call, self.cells.len());
        let mut first_readers = call.scoped(call.filled(count, || NONE)?);
        let (mut readers, mut faults) = (call.scoped(Vec::new()), call.scoped(Vec::new()));
        for cell in 0..count as NodeId {
            let checked = self.check(cell, &mut |read| {
                let next = core::mem::replace(&mut first_readers[read as usize], numbered(call, readers.len())?);
                call.push(&mut readers, (cell, next))
            });
            match checked {
                Ok(()) => {}
                Err(stop) if stop.ends_fill() => return Err(stop),
                Err(stop) => call.push(&mut faults, (cell, stop))?,
            }
        }
        Ok((Readers { first: first_readers, links: readers }, faults))
    }

    /// The circuit lacks the candidates in which a step overflows. The rules themselves have them, and so finish its work.
    #[cold]
    fn improve_exactly(&mut self, steps: &Steps) -> Outcome<()> {
        let (call, (readers, faults)) = (self.call, self.check_all()?);
        let (mut due, mut next) = (Scoped::new(call), Scoped::new(call));
        faults.iter().try_for_each(|&(cell, _)| due.push(cell))?;
        let mut time = self.ranks.iter().copied().max().unwrap_or(0);
        while !due.is_empty() {
            for cell in due.drain(..) {
                let value = self.evaluate(cell, &mut Trail::ignored(call));
                let node = &mut self.cells[cell as usize];
                let is_better = |value: &T| if node.falls { *value < node.value } else { *value > node.value };
                match value {
                    Err(stop) if stop.ends_fill() => return Err(stop),
                    _ if matches!(node.state, State::OnImprovingCycle | State::OutOfSteps) => {}
                    Ok(value) if is_better(&value) && steps.take(1) => {
                        (node.value, time) = (value, time + 1);
                        self.ranks.get_mut(cell as usize).into_iter().for_each(|rank| *rank = time);
                        readers.of(cell).try_for_each(|reader| next.push(reader))?;
                    }
                    Ok(value) if is_better(&value) => node.state = State::OutOfSteps,
                    _ => {}
                }
            }
            next.sort_unstable();
            next.dedup();
            core::mem::swap(&mut due, &mut next);
        }
        Ok(())
    }

    /// Checks every cell, and spreads each fault to the cells that need it.
    fn find_faults(&mut self) -> Outcome<()> {
        let (call, count, (readers, faults)) = (self.call, self.cells.len(), self.check_all()?);
        self.culprits = call.filled(if faults.is_empty() { 0 } else { count }, || NONE)?;
        // A faulty cell holds a meaningless value, which can make its readers fail too. So causes spread first.
        let causes: [fn(Stop) -> bool; 3] =
            [|stop| matches!(stop, Stop::ImprovingCycle | Stop::OutOfSteps), |stop| stop != Stop::WrongWay, |_| true];
        let mut pending = call.scoped(Vec::new());
        for &(culprit, _) in causes.iter().flat_map(|cause| faults.iter().filter(|fault| cause(fault.1))) {
            call.push(&mut pending, culprit)?;
            while let Some(cell) = pending.pop() {
                let blame @ &mut NONE = &mut self.culprits[cell as usize] else { continue };
                *blame = culprit;
                readers.of(cell).try_for_each(|reader| call.push(&mut pending, reader))?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn read(&self, cell: NodeId) -> Outcome<T> {
        match self.culprits.get(cell as usize) {
            Some(&culprit) if culprit != NONE => Err(self.fault_of(culprit)),
            _ => Ok(self.value(cell)),
        }
    }

    /// Finds the fault again, since only the few that are read need their words.
    #[cold]
    fn fault_of(&self, cell: NodeId) -> Stop {
        let stop = self.check(cell, &mut |_| Ok(())).err().unwrap_or(Stop::WrongWay);
        let member = self.member(cell);
        self.call.blame(stop, Some(member.cell_type), &|| member.cells.name(cell))
    }

    #[inline]
    fn value(&self, cell: NodeId) -> T {
        if self.hides(cell) { self.member(cell).start.clone() } else { self.cells[cell as usize].value.clone() }
    }

    #[inline]
    pub fn hides(&self, cell: NodeId) -> bool {
        self.ranks.get(cell as usize).is_some_and(|&rank| rank >= self.horizon.get())
    }

    /// Runs `rule` for a path through `cell`. If the first of equal candidates would lead the path in a circle, the rule
    /// sees only the cells that settled before this one, provided that they give the same value.
    pub fn retrace<Cell>(&self, cell: Option<NodeId>, rule: impl FnOnce() -> Outcome<Cell>) -> Outcome<Cell> {
        if let Some(cell) = cell
            && self.circles(cell)?
        {
            self.horizon.set(self.ranks[cell as usize]);
            let value = self.evaluate(cell, &mut Trail::ignored(self.call));
            if !value.as_ref().is_ok_and(|value| *value == self.cells[cell as usize].value) {
                self.horizon.set(NO_HORIZON);
            }
            if let Some(stop) = value.err().filter(|stop| stop.ends_fill()) {
                return Err(stop);
            }
        }
        let value = rule();
        self.horizon.set(NO_HORIZON);
        value
    }

    /// Follows the winners depth first. An open cell counts as circling, so all of them stay so if the search meets one.
    fn circles(&self, root: NodeId) -> Outcome<bool> {
        let (mut prospects, mut pending) = (self.prospects.borrow_mut(), self.call.scoped(Vec::new()));
        self.call.push(&mut pending, (root, false))?;
        while let Some((cell, finished)) = pending.pop() {
            let prospect = &mut prospects[cell as usize];
            match *prospect {
                _ if finished => *prospect = Prospect::Ends,
                Prospect::Ends => {}
                Prospect::Circles => break,
                Prospect::Unknown => {
                    *prospect = Prospect::Circles;
                    let mut winners = Trail::new(self.call);
                    self.evaluate(cell, &mut winners).and(winners.check())?;
                    self.call.push(&mut pending, (cell, true))?;
                    winners.labels().try_for_each(|&winner| self.call.push(&mut pending, (winner, false)))?;
                }
            }
        }
        Ok(prospects[root as usize] == Prospect::Circles)
    }
}
