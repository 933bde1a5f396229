//! One call of a `dp!` function, and its memory budget.
//!
//! More memory must never turn success into failure. So a choice that holds on to memory only for speed is paid from a
//! *margin* beyond the limit ([`Call::grant`]), and leaves later work as much as it would have had.

use crate::fault::{Faults, Outcome, Stop, text};
use crate::number::{Integer, exact};
use crate::sharing::{Counter, Guarded};
use crate::unchecked::lent::Lent;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{Arguments, Write};
use core::ops::{Deref, DerefMut};

/// The memory limit of a function without a `memory` option.
pub const DEFAULT_MEMORY: i128 = 4 << 30;
/// The margin is a quarter of the limit, up to this.
const WIDEST_MARGIN: usize = 256 << 20;
/// The reads that a table which is too large gets on demand, before that is given up too.
const TRIAL_READS: usize = 1 << 22;
const UNLIMITED: usize = usize::MAX;

/// The value of an option.
#[inline]
pub fn limit<E: Integer>(value: E) -> i128 {
    exact(value).unwrap_or(i128::MAX)
}

/// The context of one call.
pub struct Call {
    pub(crate) function: &'static str,
    pub(crate) limit: usize,
    spare: Counter,
    margin: Counter,
    sparse_reads: Counter,
    pub(crate) faults: Guarded<Faults>,
    pub(super) poll: Lent,
    /// The cells and candidates that the poll has not been told of.
    pub(super) unreported: Counter,
}

#[inline]
fn margin_of(limit: usize) -> usize {
    (limit / 4).min(WIDEST_MARGIN)
}

impl Call {
    #[inline]
    pub fn new(function: &'static str, memory: i128) -> Self {
        let limit = usize::try_from(memory.max(0)).unwrap_or(usize::MAX);
        let (spare, margin, sparse_reads) =
            (Counter::new(limit), Counter::new(margin_of(limit)), Counter::new(UNLIMITED));
        let (faults, poll, unreported) = (Guarded::default(), Lent::default(), Counter::new(0));
        Self { function, limit, spare, margin, sparse_reads, faults, poll, unreported }
    }

    /// The bytes that may still be charged.
    #[inline]
    pub(crate) fn spare(&self) -> usize {
        self.spare.get()
    }

    #[inline]
    pub(crate) fn charge(&self, bytes: usize) -> Outcome<()> {
        if self.spare.update(|spare| spare.checked_sub(bytes)) { Ok(()) } else { Err(self.over_limit()) }
    }

    #[inline]
    pub(crate) fn refund(&self, bytes: usize) {
        self.spare.update(|spare| (bytes > 0).then(|| spare.saturating_add(bytes)));
    }

    /// Whether the margin has `bytes`, which may then be charged.
    #[inline]
    pub(crate) fn grant(&self, bytes: usize) -> bool {
        let granted = self.margin.update(|margin| margin.checked_sub(bytes));
        self.refund(if granted { bytes } else { 0 });
        granted
    }

    /// Takes half of the margin for good, and tells how much that is.
    pub(crate) fn take_half_margin(&self) -> usize {
        let half = self.margin.get() / 2;
        if self.margin.update(|margin| margin.checked_sub(half)) { half } else { 0 }
    }

    /// Ends the fill of tables that are tried on demand if they are `too_large`. That trial has a margin's worth of
    /// memory, so tables that only just fit must leave as much.
    #[inline]
    pub(crate) fn budget_trial(&self, too_large: bool) {
        let (budget, spare) = (margin_of(self.limit), self.spare());
        if spare < budget {
            self.grant((budget - spare).min(self.margin.get()));
        } else if too_large {
            self.spare.update(|_| Some(budget));
            self.margin.update(|margin| Some(margin.saturating_add(spare - budget)));
        }
        self.sparse_reads.update(|_| too_large.then_some(TRIAL_READS));
    }

    /// Counts a read of a sparse table against the budget of a trial.
    #[inline]
    pub(crate) fn count_read(&self) -> Outcome<()> {
        let allowed = self.sparse_reads.get() == UNLIMITED || self.sparse_reads.update(|left| left.checked_sub(1));
        if allowed { Ok(()) } else { Err(self.over_limit()) }
    }

    /// Stops with a subject for the message.
    #[cold]
    pub fn stop_at(&self, stop: Stop, subject: String) -> Stop {
        self.faults.with(|faults| faults.subject = Some(subject));
        stop
    }

    #[cold]
    pub(crate) fn over_limit(&self) -> Stop {
        self.too_large(format_args!("it would pass the memory limit of {} bytes", self.limit))
    }

    /// Gives back the charge for `bytes` that the allocator refused.
    #[cold]
    fn refused(&self, bytes: usize) -> Stop {
        self.refund(bytes);
        self.too_large(format_args!("{bytes} bytes cannot be allocated"))
    }

    #[cold]
    pub(crate) fn too_large(&self, cause: Arguments) -> Stop {
        let hint = " (under `fill memo`, a table holds only the cells that are needed)";
        let hint = if self.could_memoise() { hint } else { "" };
        self.stop_at(Stop::TooLarge, text(|text| write!(text, "{cause}{hint}")))
    }

    /// Whether the limit leaves room for a memo's own bookkeeping.
    #[inline]
    pub(crate) fn could_memoise(&self) -> bool {
        self.limit >= 4 << 10
    }

    /// Grows `items` to `capacity`. Both buffers are charged while the items move.
    #[inline]
    pub(crate) fn reserve<T>(&self, items: &mut Vec<T>, capacity: usize) -> Outcome<()> {
        let old_bytes = items.capacity() * size_of::<T>();
        let Some(bytes) = capacity.checked_mul(size_of::<T>()) else { return Err(self.over_limit()) };
        self.charge(bytes)?;
        if items.try_reserve_exact(capacity - items.len()).is_err() {
            return Err(self.refused(bytes));
        }
        self.refund(old_bytes);
        Ok(())
    }

    /// `len` items within the budget.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn filled<T>(&self, len: usize, item: impl FnMut() -> T) -> Outcome<Vec<T>> {
        let mut items = Vec::new();
        self.reserve(&mut items, len)?;
        items.resize_with(len, item);
        Ok(items)
    }

    /// Pushes within the budget.
    #[inline]
    pub(crate) fn push<T>(&self, items: &mut Vec<T>, item: T) -> Outcome<()> {
        if items.len() == items.capacity() {
            self.double(items)?;
        }
        items.push(item);
        Ok(())
    }

    #[cold]
    fn double<T>(&self, items: &mut Vec<T>) -> Outcome<()> {
        self.reserve(items, items.capacity().saturating_mul(2).max(4))
    }

    /// Takes over the charge of `items`.
    #[inline]
    pub(crate) fn scoped<T>(&self, items: Vec<T>) -> Scoped<'_, T> {
        Scoped { call: self, items }
    }

    /// Frees `items` and gives their charge back.
    pub(crate) fn release<T>(&self, items: &mut Vec<T>) {
        self.refund(items.capacity() * size_of::<T>());
        *items = Vec::new();
    }
}

/// A vector that gives its charge back when it is dropped. It must grow through its call.
pub struct Scoped<'c, T> {
    pub(crate) call: &'c Call,
    items: Vec<T>,
}

impl<'c, T> Scoped<'c, T> {
    pub(crate) fn new(call: &'c Call) -> Self {
        call.scoped(Vec::new())
    }

    pub(crate) fn with_capacity(call: &'c Call, capacity: usize) -> Outcome<Self> {
        let mut list = Self::new(call);
        call.reserve(&mut list.items, capacity).map(|()| list)
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) -> Outcome<()> {
        self.call.push(&mut self.items, item)
    }

    /// The item at `index`, after growing to hold it.
    #[inline(always)]
    pub(crate) fn entry(&mut self, index: usize, blank: impl Fn() -> T) -> Outcome<&mut T> {
        while self.items.len() <= index {
            self.push(blank())?;
        }
        Ok(&mut self.items[index])
    }

    /// A result is the user's, and no longer counts against the limit.
    pub(crate) fn hand_over(mut self) -> Vec<T> {
        self.call.refund(self.items.capacity() * size_of::<T>());
        core::mem::take(&mut self.items)
    }
}

impl<T> Deref for Scoped<'_, T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Scoped<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

impl<T> Drop for Scoped<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.call.refund(self.items.capacity() * size_of::<T>());
    }
}
