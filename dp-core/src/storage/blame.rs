//! Which fault a [`Stop`] stands for. The call holds the words, so that a faulty cell need only hold a number.

use crate::fault::{Fault, Site, Stop};
use crate::storage::call::Call;
use alloc::string::String;
use core::panic::Location;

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

impl Call {
    /// Notes the expression that `stop` comes from, on the caller's line.
    #[cold]
    #[track_caller]
    pub fn at(&self, stop: Stop, text: &'static str) -> Stop {
        let site = Site { stop, text, location: Location::caller() };
        self.faults.with(|faults| faults.site = stop.is_arithmetic().then_some(site));
        stop
    }

    /// Takes the latest site, if it is that of `stop`.
    pub(crate) fn take_site(&self, stop: Stop) -> Option<Site> {
        self.faults.with(|faults| faults.site.take()).filter(|site| site.stop == stop)
    }

    /// Makes the fault behind `stop` the latest: an earlier one that has spread, or a new one at `place`.
    #[cold]
    pub(crate) fn blame(&self, stop: Stop, cell_type: Option<&'static str>, place: &dyn Fn() -> String) -> Stop {
        let (subject, latest) = self.faults.with(|faults| (faults.subject.take(), faults.latest().map(|it| it.stop)));
        if stop != Stop::Blamed && !(stop.ends_fill() && latest == Some(stop) && subject.is_none()) {
            let fault = Fault { stop, place: place(), cell_type, subject, site: self.take_site(stop) };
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
