//! Records the steps of a function declared `#[dp(trace)]`.

/// What the crate root exports.
pub mod public {}

/// What generated code calls.
pub mod generated {}

pub(crate) fn noted(error: crate::Error) -> crate::Error {
    error
}
