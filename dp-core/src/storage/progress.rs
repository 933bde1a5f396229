//! The option `poll`. Every fill counts its cells and candidates on the call, in one of three ways:
//!
//! | where | with |
//! |---|---|
//! | once for many cells, on any thread | [`Call::work`] |
//! | in a hot loop | a [`Tally`], which stays in a register |
//! | for one cell, on the calling thread | [`Call::step`] |
//!
//! Once the call is cancelled, all three give [`Stop::Cancelled`] for good. So a fill may take that stop for a reason to
//! decline: the one that takes over ends as soon as it counts.

use crate::fault::{Outcome, Stop};
use crate::storage::call::Call;
use crate::storage::domain::Domain;
use crate::unchecked::lent::{Borrower, Callback};
use core::cell::{Cell, RefCell};
use core::ops::ControlFlow;

/// The least work between two polls, and the most that one poll tells of.
const INTERVAL: usize = 1 << 18;
const MOST_REPORTED: usize = 1 << 24;
/// A tally hands its count to the call when it comes to this.
const BATCH: usize = 1 << 14;
/// The most rounds that a kernel may run without counting.
pub const PIECE: usize = 1 << 16;
/// In place of the unreported work of a cancelled call. A count that is being added cannot wrap it.
const CANCELLED: usize = usize::MAX / 2;

/// The user's `poll`.
pub struct Poll<F> {
    callback: RefCell<F>,
    done: Cell<u64>,
    total: Cell<Option<u64>>,
}

impl<F: FnMut(u64, Option<u64>) -> ControlFlow<()>> Poll<F> {
    pub fn new(callback: F) -> Self {
        Self { callback: RefCell::new(callback), done: Cell::new(0), total: Cell::new(None) }
    }

    /// The call, which now reports to this.
    pub fn watch(&self, mut call: Call) -> Borrower<'_, Call> {
        Borrower::new(self, |poll| {
            call.poll = poll;
            call
        })
    }
}

impl<F: FnMut(u64, Option<u64>) -> ControlFlow<()>> Callback for Poll<F> {
    fn report(&self, work: usize) -> bool {
        let done = self.done.get().saturating_add(work as u64);
        self.done.set(done);
        self.callback.borrow_mut()(done, self.total.get().filter(|&total| done <= total)).is_continue()
    }

    fn expect(&self, work: Option<u64>) {
        self.total.set(work.and_then(|work| work.checked_add(self.done.get())));
    }
}

impl Call {
    /// Counts so many cells or candidates, and polls if it is time to. No fill should do more than 2^22 between two counts.
    #[inline]
    pub fn work(&self, count: usize) -> Outcome<()> {
        if self.poll.is_empty() {
            return Ok(());
        }
        let most = |unreported| if unreported < CANCELLED { CANCELLED / 2 } else { CANCELLED };
        self.unreported.update(|unreported| Some(unreported.saturating_add(count).min(most(unreported))));
        self.poll_if_due()
    }

    /// Counts one, while no other thread works on the call.
    #[inline(always)]
    pub fn step(&self) -> Outcome<()> {
        self.unreported.set(self.unreported.get() + 1);
        self.poll_if_due()
    }

    #[inline(always)]
    fn poll_if_due(&self) -> Outcome<()> {
        if self.unreported.get() < INTERVAL || self.report() { Ok(()) } else { Err(Stop::Cancelled) }
    }

    /// Whether the call may go on.
    #[cold]
    fn report(&self) -> bool {
        if self.poll.is_empty() {
            self.unreported.set(0);
        } else if let Some(poll) = self.poll.get().filter(|_| !self.is_cancelled()) {
            let work = self.unreported.get().min(MOST_REPORTED);
            let goes_on = poll.report(work);
            self.unreported.update(|unreported| Some(if goes_on { unreported - work } else { CANCELLED }));
        }
        !self.is_cancelled()
    }

    /// Polls for the work of other threads, and tells whether there is a reason to do so again.
    #[cfg(feature = "parallel")]
    pub(crate) fn keep_polling(&self) -> bool {
        !self.poll.is_empty() && self.poll_if_due().is_ok()
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.unreported.get() >= CANCELLED
    }

    /// Tells the poll that the last fill begins, and how many `cells` it has, or that this is no longer known.
    pub fn expect(&self, cells: &[Option<u64>]) {
        let total = cells.iter().try_fold(self.unreported.get() as u64, |total, &cells| total.checked_add(cells?));
        self.poll.get().into_iter().for_each(|poll| poll.expect(total));
    }

    /// A tally for a loop that only the calling thread runs.
    #[inline(always)]
    pub fn tally(&self) -> Outcome<Tally<'_>> {
        self.poll_if_due().map(|()| Tally { call: self, count: 0, is_callers: true })
    }

    /// A tally for a loop that any thread may run.
    #[inline(always)]
    pub fn shared_tally(&self) -> Outcome<Tally<'_>> {
        self.poll_if_due().map(|()| Tally { call: self, count: 0, is_callers: self.poll.get().is_some() })
    }
}

impl<const N: usize> Domain<'_, N> {
    /// How many cells there are, unless a range is jagged.
    #[must_use]
    pub fn cells(&self) -> Option<u64> {
        self.even.iter().try_fold(1_u64, |cells, bounds| cells.checked_mul((*bounds)?.count()? as u64))
    }
}

/// The work of one loop that its call has not heard of.
pub struct Tally<'c> {
    call: &'c Call,
    count: usize,
    /// Other threads drop what is left of their count, rather than contend for the call's.
    is_callers: bool,
}

impl Tally<'_> {
    #[inline(always)]
    pub fn add(&mut self, count: usize) -> Outcome<()> {
        self.count += count;
        if self.count < BATCH || hand_over(self.call, core::mem::take(&mut self.count)) {
            return Ok(());
        }
        Err(Stop::Cancelled)
    }

    /// Has `run` take the rounds `first..end` in pieces, and counts so many `cells` for each.
    #[inline(always)]
    pub fn in_pieces(
        &mut self,
        mut first: usize,
        end: usize,
        cells: usize,
        mut run: impl FnMut(usize, usize) -> Outcome<()>,
    ) -> Outcome<()> {
        while first < end {
            let len = (end - first).min(PIECE);
            run(first, first + len)?;
            self.add(len * cells)?;
            first += len;
        }
        Ok(())
    }
}

#[cold]
fn hand_over(call: &Call, count: usize) -> bool {
    call.work(count).is_ok()
}

impl Drop for Tally<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_callers {
            self.call.unreported.set(self.call.unreported.get() + self.count);
        }
    }
}
