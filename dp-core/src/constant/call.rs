//! What one call of a `const fn` shares: its memory budget and its faults.
//!
//! Beside each cell stands a one-byte *mark*: it is [`SOUND`], it is [`WAITING`] for a cell that the fill has not
//! reached, or it numbers the fault that the cell has or has inherited.

use super::message::{Cell, Message};
use crate::fault::{ANY_CELL, ANY_CELL_TYPE, Outcome, Site, Stop};
use core::panic::Location;

/// The memory limit of a `const fn` without a `memory` option.
pub const DEFAULT_MEMORY: usize = 64 << 10;

pub const SOUND: u8 = 0;
pub const WAITING: u8 = u8::MAX;

/// After this many faults, only their causes are kept, each once.
const PLACED_FAULTS: usize = 24;
const CAUSES: usize = 16;

#[derive(Clone, Copy)]
struct Fault {
    stop: Stop,
    /// Where it began, if that was kept.
    cell: Option<Cell>,
    read: Option<Cell>,
    site: Option<Site>,
}

impl Fault {
    const fn unplaced(stop: Stop) -> Self {
        Self { stop, cell: None, read: None, site: None }
    }
}

/// A fill whose inferred order fails goes over its cells again, for as long as some of those that wait are filled.
#[derive(Clone, Copy)]
enum Pass {
    First,
    Again {
        waited: usize,
    },
    /// The cells that still wait need a cycle.
    Last,
}

pub struct Call {
    function: &'static str,
    limit: usize,
    used: usize,
    faults: [Option<Fault>; PLACED_FAULTS + CAUSES],
    /// The cell at whose read a rule stopped, and its mark.
    read: Option<(Cell, u8)>,
    /// Where that rule stopped.
    site: Option<Site>,
    pass: Pass,
    waiting: usize,
}

impl Call {
    #[inline]
    pub const fn new(function: &'static str, limit: usize) -> Self {
        let faults = [None; PLACED_FAULTS + CAUSES];
        Self { function, limit, used: 0, faults, read: None, site: None, pass: Pass::First, waiting: 0 }
    }

    /// Whether `bytes` more would stay within the limit.
    #[inline]
    pub const fn afford(&self, bytes: usize) -> Outcome<()> {
        if bytes <= self.limit - self.used { Ok(()) } else { Err(Stop::TooLarge) }
    }

    #[inline]
    pub(super) const fn charge(&mut self, bytes: usize) -> Outcome<()> {
        let afforded = self.afford(bytes);
        if afforded.is_ok() {
            self.used += bytes;
        }
        afforded
    }

    /// Stops at the read of a cell that is not sound.
    #[cold]
    pub const fn spread(&mut self, cell: Cell, mark: u8) -> Stop {
        self.read = Some((cell, mark));
        if mark == WAITING { Stop::Pending } else { Stop::Blamed }
    }

    #[cold]
    pub const fn stop_at(&mut self, stop: Stop, cell: Cell) -> Stop {
        self.read = Some((cell, SOUND));
        stop
    }

    /// Notes the expression that `stop` comes from, on the caller's line.
    #[cold]
    #[track_caller]
    pub const fn at(&mut self, stop: Stop, text: &'static str) -> Stop {
        self.site = if stop.is_arithmetic() { Some(Site { stop, text, location: Location::caller() }) } else { None };
        stop
    }

    /// The mark for a cell whose rule stopped.
    #[cold]
    #[track_caller]
    pub const fn mark(&mut self, stop: Stop, cell: Cell) -> u8 {
        let read = if let Some((read, _)) = self.read { Some(read) } else { None };
        let placed = Fault { stop, cell: Some(cell), read, site: self.site.take() };
        let fault = match (stop, self.read, self.pass) {
            (Stop::Blamed, Some((_, mark)), _) => return mark,
            (Stop::Pending, _, Pass::Last) => Fault::unplaced(Stop::Cycle),
            (Stop::Pending, ..) => {
                self.waiting += 1;
                return WAITING;
            }
            (Stop::WrongOrder, ..) => self.report(placed, ""),
            _ if self.faults[PLACED_FAULTS - 1].is_none() => placed,
            _ => Fault::unplaced(stop),
        };
        let mut number = 0;
        while let Some(known) = &self.faults[number] {
            if fault.cell.is_none() && known.cell.is_none() && known.stop as u8 == fault.stop as u8 {
                break;
            }
            number += 1;
        }
        self.faults[number] = Some(fault);
        number as u8 + 1
    }

    #[inline]
    pub const fn is_first_pass(&self) -> bool {
        matches!(self.pass, Pass::First)
    }

    /// Ends a pass, and tells whether there must be another.
    #[inline]
    pub const fn passes_again(&mut self) -> bool {
        self.pass = match (self.pass, self.waiting) {
            (_, 0) => Pass::First,
            (Pass::Again { waited }, waiting) if waiting == waited => Pass::Last,
            (_, waited) => Pass::Again { waited },
        };
        self.waiting = 0;
        !self.is_first_pass()
    }

    /// Panics for a `stop` that reached `place`, outside any cell.
    #[cold]
    #[track_caller]
    pub const fn panic(&self, stop: Stop, place: &str) -> ! {
        match (stop, self.read) {
            (Stop::Blamed, Some((_, mark))) => self.report(self.faults[mark as usize - 1].unwrap(), ""),
            (_, Some((read, _))) => self.report(Fault { read: Some(read), ..Fault::unplaced(stop) }, place),
            _ => self.report(Fault::unplaced(stop), place),
        }
    }

    /// A fault with neither a cell nor a `place` is told from the cell whose read met it.
    #[track_caller]
    const fn report(&self, Fault { stop, cell, read, site }: Fault, place: &str) -> ! {
        let mut message = Message::EMPTY;
        message.text("`").text(self.function).text("`: ");
        match (cell, self.read) {
            (Some(cell), _) => message.cell(cell),
            (None, Some((met, _))) if place.is_empty() => message.cell(met).text(", or a cell that it needs,"),
            _ => message.text(place),
        };
        let (before, after) = stop.wording();
        message.text(" ").text(before);
        if let Some(after) = after {
            match (stop, cell, read) {
                (Stop::TooLarge, ..) => {
                    message.text("it would pass the memory limit of ").number(self.limit as i128).text(" bytes")
                }
                (Stop::Cycle, Some(cell), _) => message.cell(cell).text(" -> ").cell(cell),
                (Stop::Cycle, ..) => message.text("of its reads"),
                (_, _, Some(read)) if stop.has_subject() => message.cell(read),
                _ if stop.has_subject() => message.text(ANY_CELL),
                (_, Some(cell), _) => message.text("`").text(cell.cell_type).text("`"),
                _ => message.text(ANY_CELL_TYPE),
            };
            message.text(after);
        }
        if let Some(Site { text, location, .. }) = site {
            message.text(" (in `").text(text).text("`, line ").number(location.line() as i128);
            message.text(" of ").text(location.file()).text(")");
        }
        panic!("{}", message.as_str())
    }
}
