//! What one call of a `dp!` function shares: its memory budget and its latest fault.

use crate::Error;
use crate::fault::{Fault, Outcome, Stop};
use crate::number::{Integer, exact};
use crate::sharing::{Counter, Guarded, Shared};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

/// The memory limit of a function without a `memory` option.
pub const DEFAULT_MEMORY: i128 = 4 << 30;

/// The value of an option.
#[inline]
pub fn limit<E: Integer>(value: E) -> i128 {
    exact(value).unwrap_or(i128::MAX)
}

/// The context of one call.
pub struct Call {
    function: &'static str,
    pub(crate) limit: usize,
    used: Counter,
    blamed: Guarded<Option<Shared<Fault>>>,
    subject: Guarded<Option<String>>,
}

impl Call {
    #[inline]
    #[must_use]
    pub fn new(function: &'static str, memory: i128) -> Self {
        let limit = usize::try_from(memory.max(0)).unwrap_or(usize::MAX);
        Self { function, limit, used: Counter::default(), blamed: Guarded::default(), subject: Guarded::default() }
    }

    /// The error for a `stop` that reached `place`, outside any cell.
    #[cold]
    pub fn error(&self, stop: Stop, place: &str) -> Error {
        crate::trace::noted(self.blame(stop, None, &|| place.into()).to_error(self.function))
    }

    /// Panics with [`Self::error`].
    #[cold]
    #[track_caller]
    pub fn panic(&self, stop: Stop, place: &str) -> ! {
        panic!("{}", self.error(stop, place))
    }

    /// Stops with a subject for the message.
    #[cold]
    pub fn stop_at(&self, stop: Stop, subject: String) -> Stop {
        self.subject.with(|latest| *latest = Some(subject));
        stop
    }

    /// The fault behind `stop`: an earlier one that has spread, or a new one at `place`.
    #[cold]
    pub(crate) fn blame(
        &self,
        stop: Stop,
        cell_type: Option<&'static str>,
        place: &dyn Fn() -> String,
    ) -> Shared<Fault> {
        if let Some(fault) = self.blamed.with(|blamed| blamed.clone())
            && (stop == Stop::Blamed
                || (stop.ends_fill() && stop == fault.stop && self.subject.with(|subject| subject.is_none())))
        {
            return fault;
        }
        let subject = if stop.has_subject() { self.subject.with(Option::take) } else { None };
        Shared::new(Fault { stop, place: place(), cell_type, subject })
    }

    /// Stops with a fault that already has its place.
    pub(crate) fn spread(&self, fault: Shared<Fault>) -> Stop {
        // A fault of the fill keeps its own `Stop`, so that no other fill mistakes it for a cell's.
        let stop = if fault.stop.ends_fill() { fault.stop } else { Stop::Blamed };
        self.subject.with(Option::take);
        self.blamed.with(|blamed| *blamed = Some(fault));
        stop
    }

    /// The bytes that may still be charged.
    #[inline]
    pub(crate) fn spare(&self) -> usize {
        self.limit - self.used.get()
    }

    #[inline]
    pub(crate) fn charge(&self, bytes: usize) -> Outcome<()> {
        let charged = self.used.update(|used| (bytes <= self.limit - used).then(|| used + bytes));
        if charged { Ok(()) } else { Err(self.over_limit()) }
    }

    #[inline]
    pub(crate) fn refund(&self, bytes: usize) {
        self.used.update(|used| (bytes > 0).then(|| used.saturating_sub(bytes)));
    }

    #[cold]
    pub(crate) fn over_limit(&self) -> Stop {
        self.stop_at(Stop::TooLarge, format!("it would pass the memory limit of {} bytes", self.limit))
    }

    /// Gives back the charge for `bytes` that the allocator refused.
    #[cold]
    pub(crate) fn refused(&self, bytes: usize) -> Stop {
        self.refund(bytes);
        self.stop_at(Stop::TooLarge, format!("{bytes} bytes cannot be allocated"))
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

    /// Frees `items` and gives their charge back.
    pub(crate) fn release<T>(&self, items: &mut Vec<T>) {
        self.refund(items.capacity() * size_of::<T>());
        *items = Vec::new();
    }
}

/// A fault inside one of the user's closures, which cannot return it. The rule goes on with a stand-in value, and
/// reports the fault before it reads a cell or gives its result.
#[derive(Default)]
pub struct Deferred(Cell<Option<Stop>>);

impl Deferred {
    /// Keeps the first fault and gives the stand-in. A type that has none can only panic.
    #[cold]
    pub fn keep<T>(&self, call: &Call, stop: Stop, stand_in: Option<T>) -> T {
        self.0.set(self.0.get().or(Some(stop)));
        stand_in.unwrap_or_else(|| call.panic(stop, "a closure in a rule"))
    }

    #[inline]
    pub fn check(&self) -> Outcome<()> {
        self.0.get().map_or(Ok(()), Err)
    }
}
