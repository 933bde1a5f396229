//! The options `--trace` and `--html FILE`, which show a recurrence at work.

use crate::cli::Outcome;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

/// The lines about these options in a command's usage.
pub const USAGE: &str = "  --trace      first print each step, with its numbers, and the table
  --html FILE  write a page that plays the steps";

/// How the user wants to see a call.
#[derive(Default)]
pub struct Watch {
    prints_steps: bool,
    page: Option<PathBuf>,
}

impl Watch {
    /// Takes its options out of `arguments`, wherever they stand, and also gives the rest.
    ///
    /// # Errors
    ///
    /// If no file follows `--html`.
    pub fn from_arguments(arguments: &[OsString]) -> Outcome<(Self, Vec<OsString>)> {
        let (mut watch, mut rest, mut arguments) = (Self::default(), Vec::new(), arguments.iter());
        while let Some(argument) = arguments.next() {
            if argument == "--trace" {
                watch.prints_steps = true;
            } else if argument == "--html" {
                let file = arguments.next().filter(|file| !file.as_encoded_bytes().starts_with(b"-"));
                watch.page = Some(file.ok_or("--html needs the name of the file to write")?.into());
            } else {
                rest.push(argument.clone());
            }
        }
        Ok((watch, rest))
    }

    /// Calls `solve` and shows its trace, also one that ends in a fault.
    ///
    /// # Errors
    ///
    /// If `solve` faults, or the trace cannot be written.
    pub fn call<T>(&self, out: &mut dyn Write, solve: impl FnOnce() -> Result<T, dp_runtime::Error>) -> Outcome<T> {
        if !self.prints_steps && self.page.is_none() {
            return Ok(solve()?);
        }
        let (result, trace) = dp_runtime::record(solve);
        if let Some(page) = &self.page {
            fs::write(page, trace.to_html()).map_err(|error| format!("{}: {error}", page.display()))?;
        }
        if self.prints_steps {
            writeln!(out, "{trace}")?;
        }
        Ok(result?)
    }
}
