//! Why a rule stopped, and the message that says so.

pub mod error;
pub mod fallible;

pub(crate) use error::{Error, ErrorKind};
pub(crate) use fallible::{collected, text, with_capacity};

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{Debug, Write};
use core::panic::Location;

/// Why a computation ended without a value. It has no payload, so failing costs the hot path nothing.
/// At 32 bits, an `Outcome` of a 32-bit cell travels in two registers instead of being packed into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Stop {
    Overflow,
    IndexOverflow,
    OperatorOverflow,
    Reserved,
    ModulusOverflow,
    CountOverflow,
    BadModulus,
    BadTemperature,
    BadBound,
    MixedTemperatures,
    InfiniteOperand,
    DivisionByZero,
    NoInverse,
    NotANumber,
    Repeated,
    Ragged,
    OutOfRange,
    /// In a `const fn`, a sentinel needs a value that is not listed.
    Unlisted,
    NoRule,
    NoCandidate,
    Cycle,
    WrongOrder,
    WrongWay,
    ImprovingCycle,
    OutOfSteps,
    TooLarge,
    Cancelled,
    /// A rolled table was asked for a cell that it no longer holds.
    Dropped,
    /// The fault is another cell's, and the call holds it.
    Blamed,
    /// The memo executor is unwinding the native stack. Not a fault.
    Pending,
    /// A fast path gave up, and a slower one must run. Not a fault.
    Declined,
}

impl Stop {
    /// Whether the fault ends the fill, instead of spreading to the cells that read this one.
    pub(crate) fn ends_fill(self) -> bool {
        matches!(self, Self::WrongOrder | Self::TooLarge | Self::Cancelled)
    }

    /// Whether a rule that stops so is run once more: exactly, and to find the expression at fault.
    #[inline]
    pub const fn is_arithmetic(self) -> bool {
        matches!(
            self.kind(),
            ErrorKind::Overflow | ErrorKind::Undefined | ErrorKind::OutOfRange | ErrorKind::NoCandidate
        )
    }

    /// Runs the exact rule of a cell that stopped so. It declines an operand that is no integer.
    #[cold]
    #[inline(never)]
    pub fn retried<K, T>(self, key: K, exact: impl FnOnce(K) -> Outcome<T>) -> Outcome<T> {
        exact(key).map_err(|stop| if stop == Self::Declined { self } else { stop })
    }

    /// Whether the call holds a subject for the message, such as the cell that was read.
    pub(crate) const fn has_subject(self) -> bool {
        matches!(self, Self::OutOfRange | Self::Cycle | Self::WrongOrder | Self::TooLarge)
    }

    /// The cause and the remedy. If there are two parts, the subject or else the cell type stands between them.
    pub(crate) const fn wording(self) -> (&'static str, Option<&'static str>) {
        let whole = match self {
            Self::Overflow => {
                let remedy = "; use a wider or signed cell type or a big integer, or declare the table `mod M`";
                return ("overflows ", Some(remedy));
            }
            Self::Reserved => {
                let remedy = ": a finite value equals the one reserved for `INF` or `-INF`; \
                    use a wider cell type, and write `INF` where infinity is meant";
                return ("overflows ", Some(remedy));
            }
            Self::OutOfRange => {
                let remedy = ", which is out of range and matches no sentinel; add a `base`, a guard or a `sentinel`";
                return ("reads ", Some(remedy));
            }
            Self::Cycle => {
                let remedy = "; break it with a `base` or a guard, solve for the cell if it is an expectation, \
                    or declare the table `from INF` if a `min` of its cells should settle";
                return ("needs itself through the cycle ", Some(remedy));
            }
            Self::WrongOrder => {
                let remedy = ", which the declared fill has not reached yet; change the `fill`, or remove it";
                return ("reads ", Some(remedy));
            }
            Self::TooLarge => {
                let remedy = "; narrow the ranges, check that a base case ends the recursion, \
                    or raise the limit with `#[dp(memory = BYTES)]`";
                return ("is too large: ", Some(remedy));
            }
            Self::IndexOverflow => {
                "has an index that overflows its type; give the dimension a wider or signed type, \
                 as in `[i: i64 in ..]`"
            }
            Self::OperatorOverflow => {
                "has an integer operation that overflows the type of its operands; \
                 guard it, or cast them to a wider or signed type"
            }
            Self::ModulusOverflow => "has a modulus that overflows the cell type; use a wider cell type",
            Self::BadModulus => "has a modulus below 1; pass a positive one",
            Self::CountOverflow => {
                "has a count that overflows its type; give `count_best` a wider one or a big integer"
            }
            Self::BadTemperature => "has a temperature that is negative, infinite or NaN; pass 0 or more",
            Self::BadBound => "has a bound that is NaN; pass a number or an infinity",
            Self::MixedTemperatures => "weighs solutions through tables of different temperatures; give them the same",
            Self::InfiniteOperand => {
                "is undefined: it needs `INF - INF`, `INF * 0`, `INF / INF` or a remainder of `INF`; \
                 guard the operation, as in `if t[i] != INF`"
            }
            Self::DivisionByZero => "divides by zero; guard the division",
            Self::NoInverse => {
                "divides by a value that has no inverse, as it shares a factor with the modulus; \
                 guard the division, or use a prime above every divisor"
            }
            Self::NotANumber => "compares a NaN candidate; check the inputs, or guard the candidate",
            Self::Repeated => "lists a value twice; keep one",
            Self::Ragged => "asks for an array whose shape is not the table's; give it the lengths of the ranges",
            Self::Unlisted => "gives a sentinel a value that is not listed, which a `const fn` cannot; guard the read",
            Self::NoRule => "matches no rule; add a `base`, or a last rule without a guard",
            Self::NoCandidate => {
                "has a reducer with no candidate; add one that is always there, as in `min(INF, ..)` or `max(0, ..)`"
            }
            Self::WrongWay => {
                "moves the wrong way, so it has no fixpoint; start `min` from `INF`, `max` from `-INF` \
                 and `any` from `false`, and let no rule give a worse value for a better read"
            }
            Self::ImprovingCycle => {
                "lies on a cycle that improves it without end, so it has no fixpoint; remove the cycle from the \
                 input, bound the value with `at_least` or `at_most`, or count the steps in a dimension"
            }
            Self::OutOfSteps => {
                "reaches no fixpoint within the limit on steps; check that its rule cannot improve it for ever, \
                 or raise the limit with `#[dp(steps = N)]`"
            }
            Self::Cancelled => "was cancelled by its `poll`",
            Self::Dropped => {
                "reads a cell that the rolled table has dropped, because a subscript changed between two \
                 evaluations; bind it with `let` before the `state`"
            }
            Self::Blamed | Self::Pending | Self::Declined => {
                "stopped without a fault, which is a bug in dp-runtime; please report it"
            }
        };
        (whole, None)
    }

    #[inline]
    pub(crate) const fn kind(self) -> ErrorKind {
        match self {
            Self::Overflow | Self::IndexOverflow | Self::OperatorOverflow | Self::Reserved | Self::ModulusOverflow => {
                ErrorKind::Overflow
            }
            Self::BadModulus | Self::InfiniteOperand | Self::DivisionByZero | Self::NotANumber => ErrorKind::Undefined,
            Self::CountOverflow => ErrorKind::Overflow,
            Self::NoInverse | Self::BadTemperature | Self::BadBound | Self::MixedTemperatures => ErrorKind::Undefined,
            Self::Repeated => ErrorKind::Undefined,
            Self::Ragged => ErrorKind::Ragged,
            Self::OutOfRange | Self::Unlisted => ErrorKind::OutOfRange,
            Self::NoRule => ErrorKind::NoRule,
            Self::NoCandidate => ErrorKind::NoCandidate,
            Self::Cycle => ErrorKind::Cycle,
            Self::WrongWay | Self::ImprovingCycle | Self::OutOfSteps => ErrorKind::NoFixpoint,
            Self::TooLarge => ErrorKind::TooLarge,
            Self::Cancelled => ErrorKind::Cancelled,
            Self::WrongOrder | Self::Dropped | Self::Blamed | Self::Pending | Self::Declined => ErrorKind::WrongOrder,
        }
    }
}

/// What a message says for a subject or a type that is not known.
pub(crate) const ANY_CELL: &str = "a cell";
pub(crate) const ANY_CELL_TYPE: &str = "the cell type";

/// The outcome of anything that a rule does.
pub type Outcome<T> = Result<T, Stop>;

/// A fault, with the place where it began.
pub(crate) struct Fault {
    pub stop: Stop,
    pub place: String,
    pub cell_type: Option<&'static str>,
    pub subject: Option<String>,
    pub site: Option<Site>,
}

/// The expression that stopped.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub stop: Stop,
    pub text: &'static str,
    pub location: &'static Location<'static>,
}

impl Fault {
    pub fn unplaced(stop: Stop) -> Self {
        Self { stop, place: String::new(), cell_type: None, subject: None, site: None }
    }

    pub fn to_error(&self, function: &str) -> Error {
        let place = if self.place.is_empty() { ANY_CELL } else { &self.place };
        let (before, after) = self.stop.wording();
        let message = text(|text| {
            write!(text, "`{function}`: {place} {before}")?;
            match (after, self.stop.has_subject(), self.cell_type) {
                (None, ..) => {}
                (Some(after), true, _) => write!(text, "{}{after}", self.subject.as_deref().unwrap_or(ANY_CELL))?,
                (Some(after), false, Some(name)) => write!(text, "`{name}`{after}")?,
                (Some(after), false, None) => write!(text, "{ANY_CELL_TYPE}{after}")?,
            }
            let Some(Site { text: expression, location, .. }) = self.site else { return Ok(()) };
            write!(text, "{}{expression}`, line {} of {})", error::SITE, location.line(), location.file())
        });
        Error::new(self.stop.kind(), message)
    }
}

/// A cell as the user would write it, such as `ways[3][true]`.
pub fn cell_name(table: &str, subscripts: &[&dyn Debug]) -> String {
    text(|text| {
        text.write_str(table)?;
        subscripts.iter().try_for_each(|subscript| write!(text, "[{subscript:?}]"))
    })
}

/// The faults of one call.
#[derive(Default)]
pub(crate) struct Faults {
    pub kept: Vec<Fault>,
    /// The latest fault is `fresh`, or else the kept one with this number.
    pub number: u32,
    pub fresh: Option<Fault>,
    pub subject: Option<String>,
    pub site: Option<Site>,
}

impl Faults {
    pub fn latest(&self) -> Option<&Fault> {
        self.fresh.as_ref().or(self.kept.get(self.number as usize))
    }
}
