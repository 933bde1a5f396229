//! The error that a `try fn` returns.

use alloc::string::String;
use core::fmt;

/// In a message, comes before the expression that has the fault.
pub(super) const SITE: &str = " (in `";

/// A fault in a `dp!` function. Its message names the function, the cell, the cause and a remedy.
///
/// The wording may change between releases: match on [`Error::kind`]. Two errors are equal whatever lines they quote.
#[derive(Clone, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value, conversion or index does not fit its type.
    Overflow,
    /// `INF - INF`, division by zero, a NaN candidate, or a modulus below 1.
    Undefined,
    /// A read outside a table's ranges matches no sentinel.
    OutOfRange,
    /// No base or rule matches a cell.
    NoRule,
    /// A reducer that needs a candidate has none.
    NoCandidate,
    /// A cell needs itself.
    Cycle,
    /// A declared fill reads a cell that it has not filled yet.
    WrongOrder,
    /// A table declared `from` does not settle.
    NoFixpoint,
    /// Tables, paths and pending work would pass the memory limit, or cannot be allocated.
    TooLarge,
    /// A grid's rows differ in length, or an array has not the shape of its table.
    Ragged,
    /// The function's `poll` gave `Break`.
    Cancelled,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, message }
    }

    /// What went wrong.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.message.split(SITE).next() == other.message.split(SITE).next()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The allocator may have refused the message.
        if self.message.is_empty() { write!(f, "{:?}", self.kind) } else { f.write_str(&self.message) }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.message)
    }
}

impl core::error::Error for Error {}
