//! How a fault reaches the caller: as an error or a panic, and as the last step of a trace.

use super::trace::noted;
use crate::fault::{Error, Fault, Outcome, Stop, text};
use crate::storage::Call;
use core::cell::Cell;
use core::fmt::Write;

impl Call {
    /// The error for a `stop` that reached `place`, outside any cell.
    #[cold]
    pub fn error(&self, stop: Stop, place: &str) -> Error {
        // What took over from a cancelled fill may have failed in its own way.
        let stop = if self.is_cancelled() { Stop::Cancelled } else { stop };
        self.blame(stop, None, &|| text(|text| text.write_str(place)));
        let unplaced = Fault::unplaced(stop);
        noted(self.faults.with(|faults| faults.latest().unwrap_or(&unplaced).to_error(self.function)))
    }

    /// Panics with [`Self::error`].
    #[cold]
    #[track_caller]
    pub fn panic(&self, stop: Stop, place: &str) -> ! {
        panic!("{}", self.error(stop, place))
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
