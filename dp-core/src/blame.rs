//! Which fault a [`Stop`] stands for. The call holds the words, so that a faulty cell need only hold a number.

use crate::Error;
use crate::call::Call;
use crate::fault::{Fault, Outcome, Stop};
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

/// A table has the words of this many faults kept, and only the causes of the rest.
pub(crate) const WORDED_FAULTS: usize = 256;

/// A fault as a cell's value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Poison {
    /// The number of a fault that the call keeps.
    Worded(u32),
    /// The cell's own, which is worded when it is read.
    Own(Stop),
    /// That of some cell which this one needs.
    Inherited(Stop),
}

#[derive(Default)]
pub(crate) struct Faults {
    kept: Vec<Fault>,
    /// The latest fault is `fresh`, or else the kept one with this number.
    number: u32,
    fresh: Option<Fault>,
    subject: Option<String>,
}

impl Faults {
    fn latest(&self) -> Option<&Fault> {
        self.fresh.as_ref().or(self.kept.get(self.number as usize))
    }
}

impl Call {
    /// The error for a `stop` that reached `place`, outside any cell.
    #[cold]
    pub fn error(&self, stop: Stop, place: &str) -> Error {
        self.blame(stop, None, &|| crate::fallible::text(|text| core::fmt::Write::write_str(text, place)));
        let unplaced = Fault::unplaced(stop);
        crate::trace::noted(self.faults.with(|faults| faults.latest().unwrap_or(&unplaced).to_error(self.function)))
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
        self.faults.with(|faults| faults.subject = Some(subject));
        stop
    }

    /// Makes the fault behind `stop` the latest: an earlier one that has spread, or a new one at `place`.
    #[cold]
    pub(crate) fn blame(&self, stop: Stop, cell_type: Option<&'static str>, place: &dyn Fn() -> String) -> Stop {
        let (subject, latest) = self.faults.with(|faults| (faults.subject.take(), faults.latest().map(|it| it.stop)));
        if stop != Stop::Blamed && !(stop.ends_fill() && latest == Some(stop) && subject.is_none()) {
            let fault = Fault { stop, place: place(), cell_type, subject };
            self.faults.with(|faults| faults.fresh = Some(fault));
        }
        // A fault of the fill keeps its own `Stop`, so that no other fill mistakes it for a cell's.
        if stop.ends_fill() { stop } else { Stop::Blamed }
    }

    /// The latest fault as a cell's value. Keeping its words takes one from `room`.
    pub(crate) fn keep(&self, room: &mut usize) -> Poison {
        self.faults.with(|faults| {
            if let Some(fault) = faults.fresh.take_if(|_| *room > 0 && faults.kept.try_reserve(1).is_ok()) {
                (*room, faults.number) = (*room - 1, faults.kept.len() as u32);
                faults.kept.push(fault);
            }
            faults.fresh.as_ref().map_or(Poison::Worded(faults.number), |fault| Poison::Inherited(fault.stop))
        })
    }

    /// Stops with a cell's fault.
    pub(crate) fn spread(&self, poison: Poison) -> Stop {
        self.faults.with(|faults| match poison {
            Poison::Worded(number) => (faults.number, faults.fresh) = (number, None),
            Poison::Own(stop) | Poison::Inherited(stop) => faults.fresh = Some(Fault::unplaced(stop)),
        });
        Stop::Blamed
    }
}

/// Stands for the call in an `async fn` once its tables are gone. It holds only the function's name, so it is `Send`.
pub struct Ended(pub &'static str);

impl Ended {
    /// As [`Call::error`].
    pub fn error(&self, stop: Stop, place: &str) -> Error {
        Call::new(self.0, 0).error(stop, place)
    }

    /// As [`Call::panic`].
    #[track_caller]
    pub fn panic(&self, stop: Stop, place: &str) -> ! {
        Call::new(self.0, 0).panic(stop, place)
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
