//! Runs memoised rules to any depth on a bounded native stack.
//!
//! Rules recurse natively until they have used [`STACK_ALLOWANCE`]. Then they unwind onto an explicit stack, and are
//! run again from the deepest up, each finding its earlier reads done. That alone would run a wide reducer again for
//! each deep chain under it. So a cell has a *rank*, which grows when it is interrupted, and from [`DRIVING_RANK`] on
//! it drives its own reads and stays on the native stack, until a cell below it reaches the same rank. Rank `r` takes
//! about `2^r` interruptions to reach, so both the runs of one cell and the nesting of drivers are logarithmic.

use super::needed::Needed;
use super::{MemoTables, State};
use crate::fault::{Outcome, Stop, text};
use crate::storage::{Call, Interner, Poison, WORDED_FAULTS};
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt::Write;
use core::ops::Deref;

/// The bytes of native stack that one call's memoised rules may use between them.
const STACK_ALLOWANCE: usize = 24 << 10;
/// Under an interrupted cell more interruptions are likely, and a shallow stack unwinds with its returns predicted.
const RESUMED_ALLOWANCE: usize = 4 << 10;
const DRIVING_RANK: u8 = 2;
/// The rank of a reader outside the group, which is never interrupted.
const OUTSIDE: u8 = u8::MAX;
/// The rank of a sweep, which keeps no fault.
const SWEEPING: u8 = OUTSIDE - 1;
/// How many cells of a long cycle a message shows at each end.
const CYCLE_ENDS: usize = 8;

/// A cell to compute: its table's position in the group, and its slot there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Job {
    pub table: usize,
    pub slot: usize,
}

#[derive(Clone, Copy)]
struct Frame {
    slot: usize,
    table: u32,
    rank: u8,
}

impl Frame {
    fn job(self) -> Job {
        Job { table: self.table as usize, slot: self.slot }
    }
}

type Compute<'r, M> = dyn Fn(&mut M, Rules<'_, M>, Job) -> Outcome<()> + 'r;

/// The closure that computes and stores any cell of the memo `M`. It is passed to itself, so that it can recurse.
pub struct Rules<'r, M>(pub &'r Compute<'r, M>);

/// How a rule reads its own group. Each caller passes a constant, so each inlined copy of the rule has one way only.
pub enum Reading<'r, M> {
    Recursive(Rules<'r, M>),
    /// A read is noted as needed, and gives zero.
    Scouting,
    /// A read declines unless its cell is done.
    Done,
}

impl<M> Clone for Rules<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Rules<'_, M> {}

impl<M> Clone for Reading<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Reading<'_, M> {}

/// A group of memoised tables, and the work pending on them.
pub struct Memo<'c, S> {
    pub tables: S,
    pub(super) call: &'c Call,
    /// The stack that the running rule's reads may use; none if it drives them.
    allowance: usize,
    rank: u8,
    /// Interrupted cells, each waiting for the next.
    frames: Vec<Frame>,
    /// The cells that are leaving the native stack, deepest first.
    unwound: Vec<Frame>,
    /// Whether a cell has a fault, which the rules that wait for it are only passing on.
    pub is_failing: bool,
    /// The active cell whose read closed a cycle.
    cycle_start: Option<Job>,
    /// The fault of every failed cell that `other_faults` does not list.
    first_fault: Option<Poison>,
    other_faults: Option<Interner<Job, Poison>>,
    /// How many more faults may be worded.
    wordings: usize,
    /// Whether the reader outside sweeps if a read stops with [`Stop::Declined`].
    pub(super) can_sweep: bool,
    pub(super) needed: Needed,
}

impl<'c, S: MemoTables> Memo<'c, S> {
    pub fn new(call: &'c Call, tables: S) -> Self {
        Self {
            tables,
            call,
            allowance: 0,
            rank: OUTSIDE,
            frames: Vec::new(),
            unwound: Vec::new(),
            is_failing: false,
            cycle_start: None,
            first_fault: None,
            other_faults: None,
            wordings: WORDED_FAULTS,
            can_sweep: false,
            needed: Needed::default(),
        }
    }

    /// Whether a cell with this mark must be computed.
    #[inline(always)]
    pub(super) fn is_due(&mut self, job: Job, mark: State<()>) -> Outcome<bool> {
        match mark {
            State::Done(()) => Ok(false),
            State::Unasked => Ok(true),
            State::Active => Err(self.unavailable(job, true)),
            State::Failed => Err(self.unavailable(job, false)),
        }
    }

    /// The stack in use since the user's function, where the `Call` lives, so that all its systems count together.
    /// Where that does not lie above this frame, every read is interrupted, which is slower and still right.
    #[inline(always)]
    fn depth(&self) -> usize {
        let marker = core::mem::MaybeUninit::<u8>::uninit();
        core::ptr::from_ref(self.call).addr().wrapping_sub(marker.as_ptr().addr())
    }

    /// Computes a cell that has just become active.
    #[inline(always)]
    pub(super) fn demand(&mut self, rules: Rules<'_, Self>, job: Job) -> Outcome<()> {
        if self.depth() >= self.allowance {
            return self.drive(rules, job);
        }
        match rules.0(self, rules, job) {
            Ok(()) => Ok(()),
            Err(stop) => Err(self.unwind(job, stop)),
        }
    }

    #[inline]
    fn unwind(&mut self, job: Job, stop: Stop) -> Stop {
        self.is_failing = stop != Stop::Pending;
        match self.call.push(&mut self.unwound, Frame { slot: job.slot, table: job.table as u32, rank: 1 }) {
            Ok(()) => stop,
            Err(too_large) => {
                self.tables.table(job.table).abandon(job.slot, false);
                too_large
            }
        }
    }

    #[inline(never)]
    fn drive(&mut self, rules: Rules<'_, Self>, job: Job) -> Outcome<()> {
        let ceiling = self.rank;
        if ceiling < DRIVING_RANK {
            return Err(self.unwind(job, Stop::Pending));
        }
        let outcome = match self.run(rules, job, 0) {
            Ok(()) => Ok(()),
            Err(stop) => self.resume(rules, job, stop, ceiling),
        };
        (self.rank, self.allowance) = (ceiling, 0);
        outcome
    }

    #[inline(always)]
    fn run(&mut self, rules: Rules<'_, Self>, job: Job, rank: u8) -> Outcome<()> {
        self.rank = rank;
        self.allowance = match rank {
            0 => STACK_ALLOWANCE,
            DRIVING_RANK.. => 0,
            _ => STACK_ALLOWANCE.min(self.depth().saturating_add(RESUMED_ALLOWANCE)),
        };
        rules.0(self, rules, job)
    }

    /// Finishes `job`, which stopped with `stop`, unless a cell under it reaches the rank `ceiling`.
    #[inline(never)]
    fn resume(&mut self, rules: Rules<'_, Self>, job: Job, stop: Stop, ceiling: u8) -> Outcome<()> {
        let floor = self.frames.len();
        let mut outcome = Err(self.unwind(job, stop));
        loop {
            match outcome.or_else(|stop| self.stack_unwound().and(Err(stop))) {
                Ok(()) => drop(self.frames.pop()),
                Err(Stop::Pending) => {}
                Err(Stop::Declined) if self.can_sweep => return Err(Stop::Declined),
                Err(stop) if ceiling == OUTSIDE => return Err(self.fail(stop)),
                Err(stop) => {
                    self.is_failing = true;
                    return Err(stop);
                }
            }
            let Some(&frame) = self.frames[floor..].last() else { return Ok(()) };
            if frame.rank >= ceiling {
                return Err(Stop::Pending);
            }
            let top = self.frames.len() - 1;
            outcome = self.run(rules, frame.job(), frame.rank);
            self.frames[top].rank += 1;
        }
    }

    /// Whether a rule is running, and a sweep may take over from it.
    pub(super) fn may_sweep(&self) -> bool {
        self.can_sweep && self.rank != OUTSIDE
    }

    pub(super) fn is_interrupted(&self) -> bool {
        !self.frames.is_empty()
    }

    /// Computes an active cell, or leaves it unasked.
    pub(super) fn attempt(&mut self, rules: Rules<'_, Self>, job: Job) -> Outcome<()> {
        self.rank = SWEEPING;
        let outcome = self.drive(rules, job);
        self.rank = OUTSIDE;
        outcome.inspect_err(|_| _ = self.withdraw())
    }

    /// Makes every active cell of a lone table unasked again. Gives the slot of the first.
    pub(super) fn withdraw(&mut self) -> usize {
        let table = self.tables.table(0);
        let first = self.frames.first().map_or(0, |frame| table.canonical(frame.slot));
        self.frames.drain(..).chain(self.unwound.drain(..)).for_each(|frame| table.abandon(frame.slot, false));
        self.call.release(&mut self.frames);
        (self.cycle_start, self.is_failing) = (None, false);
        first
    }

    fn stack_unwound(&mut self) -> Outcome<()> {
        let needed = self.frames.len() + self.unwound.len();
        if needed > self.frames.capacity() {
            self.call.reserve(&mut self.frames, needed.next_power_of_two())?;
        }
        self.frames.extend(self.unwound.drain(..).rev());
        Ok(())
    }

    /// Blames the deepest cell, and fails every cell that was waiting for it.
    fn fail(&mut self, stop: Stop) -> Stop {
        self.is_failing = false;
        let deepest = self.unwound.first().or(self.frames.last()).map(|frame| frame.job());
        let culprit = match self.cycle_start.take() {
            Some(start) if stop == Stop::Cycle => {
                self.call.stop_at(stop, self.describe_cycle(start));
                Some(start)
            }
            _ => deepest,
        };
        let Some(culprit) = culprit else { return stop };
        let table = self.tables.table(culprit.table);
        let mut stop = self.call.blame(stop, Some(table.cell_type()), &|| table.cell_name(culprit.slot));
        let poison = (!stop.ends_fill()).then(|| self.call.keep(&mut self.wordings));
        self.first_fault = self.first_fault.or(poison);
        for frame in self.frames.drain(..).chain(self.unwound.drain(..)) {
            let table = self.tables.table(frame.job().table);
            let job = Job { slot: table.canonical(frame.slot), ..frame.job() };
            let failed = match poison {
                None => false,
                // Running its one rule again finds the words that were not kept, and takes no memory.
                Some(Poison::Inherited(_)) if Some(frame.job()) == deepest => false,
                _ if poison == self.first_fault => true,
                Some(poison) => {
                    let listed = self.other_faults.get_or_insert_default().intern(self.call, job, poison);
                    listed.map_err(|too_large| stop = too_large).is_ok()
                }
            };
            table.abandon(frame.slot, failed);
        }
        stop
    }

    fn describe_cycle(&mut self, start: Job) -> String {
        let Self { tables, frames, .. } = self;
        let is_start = |frame: &Frame| {
            frame.job().table == start.table && tables.table(start.table).canonical(frame.slot) == start.slot
        };
        let cycle = &frames[frames.iter().rposition(is_start).unwrap_or(0)..];
        let mut name = |job: Job| tables.table(job.table).cell_name(job.slot);
        let skipped = if cycle.len() > 3 * CYCLE_ENDS { CYCLE_ENDS..cycle.len() - CYCLE_ENDS } else { 0..0 };
        text(|text| {
            cycle[..skipped.start].iter().try_for_each(|frame| write!(text, "{} -> ", name(frame.job())))?;
            if !skipped.is_empty() {
                write!(text, "({} more) -> ", skipped.len())?;
            }
            cycle[skipped.end..].iter().try_for_each(|frame| write!(text, "{} -> ", name(frame.job())))?;
            text.write_str(&name(start))
        })
    }

    /// Stops a read of a cell that is active or has failed.
    #[cold]
    fn unavailable(&mut self, job: Job, active: bool) -> Stop {
        if active {
            self.cycle_start = Some(job);
            return Stop::Cycle;
        }
        let listed = self.other_faults.as_ref().and_then(|faults| faults.get(&job).copied());
        listed.or(self.first_fault).map_or(Stop::Declined, |poison| self.call.spread(poison))
    }
}

/// Gives a rule's closure the type of the tables that it reads.
#[inline(always)]
pub fn memo_rule<'c, S, K, T, F>(_memo: &impl Deref<Target = RefCell<Memo<'c, S>>>, rule: F) -> F
where
    F: Fn(&mut Memo<'c, S>, Reading<'_, Memo<'c, S>>, K) -> Outcome<T>,
{
    rule
}

/// Gives the closure for [`Rules`] the type of the tables that it fills.
#[inline(always)]
pub fn memo_rules<'c, S, F>(_memo: &impl Deref<Target = RefCell<Memo<'c, S>>>, compute: F) -> F
where
    F: Fn(&mut Memo<'c, S>, Rules<'_, Memo<'c, S>>, Job) -> Outcome<()>,
{
    compute
}
