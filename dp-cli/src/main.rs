//! The `dp` command: shows the plain Rust and the plan behind a `dp!` function.

#![forbid(unsafe_code)]

mod arguments;
mod neighbours;
mod report;

use arguments::{Action, Command, Job};
use dp_compiler::study;
use report::Reporter;
use std::io::{self, Write};
use std::process::ExitCode;

/// Parsing recurses once for each level of nesting, and a file may have many.
const STACK_BYTES: usize = 256 << 20;
const BAD_USAGE: u8 = 2;

fn main() -> ExitCode {
    match arguments::parse() {
        Ok(Command::Help) => print(arguments::HELP),
        Ok(Command::Version) => print(concat!("dp ", env!("CARGO_PKG_VERSION"), "\n")),
        Ok(Command::Run(job)) => match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run(&job)) {
            Ok(worker) => worker.join().unwrap_or(ExitCode::FAILURE),
            Err(error) => report::failure(&format!("cannot start a thread: {error}"), None),
        },
        Err(error) => {
            report::failure(&error.to_string(), Some("`dp --help` lists the commands and their options"));
            ExitCode::from(BAD_USAGE)
        }
    }
}

fn run(job: &Job) -> ExitCode {
    let (name, text) = match &job.file {
        Some(path) => (path.display().to_string(), std::fs::read_to_string(path)),
        None => ("<stdin>".into(), io::read_to_string(io::stdin())),
    };
    let text = match text {
        Ok(text) => text,
        Err(error) => return report::failure(&format!("cannot read {name}: {error}"), None),
    };
    let result = match job.action {
        Action::Expand(stage) => {
            let neighbours = job.file.as_deref().map(|file| neighbours::of(file, &text)).unwrap_or_default();
            study::expand_beside(&text, &neighbours, stage, job.function.as_deref())
        }
        Action::Explain => study::explain(&text, job.function.as_deref()),
    };
    let reporter = Reporter { name: &name, text: &text };
    match result {
        Ok(output) => {
            reporter.notices(&output.notices);
            print(&output.text)
        }
        Err(errors) => reporter.errors(&errors),
    }
}

/// Writes to standard output. A reader that stops early, as `head` does, is no failure.
fn print(text: &str) -> ExitCode {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            report::failure(&format!("cannot write the output: {error}"), None)
        }
        _ => ExitCode::SUCCESS,
    }
}
