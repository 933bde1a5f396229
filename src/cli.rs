//! Arguments in, text out, and every failure as one line on standard error.

use crate::grid::{self, Grid};
use crate::watch::{self, Watch};
use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Write};
use std::num::IntErrorKind;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

/// A value, or the error that [`run`] reports.
pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Calls `program` with the command's arguments, its options and standard output, or prints `usage` for `-h` and
/// `--help`.
///
/// An error becomes one line on standard error and a failing exit code. A reader that stops early, as `head` does, is
/// not an error.
pub fn run(usage: &str, program: impl FnOnce(&[OsString], &Watch, &mut dyn Write) -> Outcome) -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let out = &mut io::stdout().lock();
    let outcome = if arguments.iter().any(|argument| argument == "-h" || argument == "--help") {
        writeln!(out, "usage: {usage}\n{}", watch::USAGE).map_err(Into::into)
    } else {
        Watch::from_arguments(&arguments).and_then(|(watch, arguments)| program(&arguments, &watch, out))
    };
    match outcome {
        Err(error) if !is_closed_pipe(&*error) => {
            // If standard error is closed too, the exit code is all that is left to say it with.
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// The grid in the file that the only argument names (`-` for standard input), or `built_in` if there is no argument.
///
/// # Errors
///
/// If there are several arguments, or the file cannot be read or holds no valid grid.
pub fn grid_argument<const N: usize>(arguments: &[OsString], built_in: &[[i32; N]]) -> Outcome<Grid> {
    let (source, text) = match arguments {
        [] => return Ok(built_in.iter().map(Vec::from).collect()),
        [file] => read(file)?,
        _ => return Err(format!("expected one file, or - for standard input, but got {}", arguments.len()).into()),
    };
    Ok(grid::parse(&text).map_err(|error| format!("{source}: {error}"))?)
}

/// The sides M and N that the two arguments give, or `built_in` if there is no argument.
///
/// # Errors
///
/// If there are not two arguments, or one is no positive whole number.
pub fn sides_argument(arguments: &[OsString], built_in: (usize, usize)) -> Outcome<(usize, usize)> {
    let side = |name: &str, argument: &OsString| {
        let problem = match argument.to_string_lossy().trim().parse::<usize>() {
            Ok(0) => "leaves the grid empty; a side is at least 1",
            Ok(side) => return Ok(side),
            Err(error) if *error.kind() == IntErrorKind::PosOverflow => "overflows a side",
            Err(_) => "is not a positive whole number",
        };
        Err(format!("{name}: {argument:?} {problem}"))
    };
    match arguments {
        [] => Ok(built_in),
        [m, n] => Ok((side("M", m)?, side("N", n)?)),
        _ => Err(format!("expected two sides, M and N, but got {}", arguments.len()).into()),
    }
}

/// What messages call a `file`, and its text. `-` is standard input.
///
/// # Errors
///
/// If it cannot be read, or is not UTF-8.
pub fn read(file: &OsStr) -> Outcome<(String, String)> {
    let (source, text) = match file == "-" {
        true => ("standard input".into(), io::read_to_string(io::stdin())),
        false => (Path::new(file).display().to_string(), fs::read_to_string(file)),
    };
    let text = text.map_err(|error| format!("{source}: {error}"))?;
    Ok((source, text))
}

/// The `items`, with commas between them.
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
