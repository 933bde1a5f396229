//! The command line.

use dp_compiler::study::Stage;
use lexopt::prelude::*;
use std::path::PathBuf;

pub const HELP: &str = "\
Shows the plain Rust and the plan behind a dp! function.

Usage: dp expand [--as STAGE] [--fn NAME] FILE
       dp explain [--fn NAME] FILE

Commands:
  expand   Print FILE with each dp! replaced by plain Rust that needs no crate
  explain  Draw what each rule reads; give the order, window, cost and optimisations

Arguments:
  FILE  A Rust source file, or - for standard input

Options:
      --as STAGE  memo     recursion with a cache
                  table    loops over the whole table
                  rolling  loops that keep only the latest rows
                  tuned    what the macro really emits
      --fn NAME   Only this function, and what it needs from the file
  -h, --help      Print this help
  -V, --version   Print the version

Errors and notices go to standard error, in colour on a terminal unless NO_COLOR is set.
The exit status is 0 for success, 1 for an error and 2 for a wrong command line.
";

pub enum Command {
    Help,
    Version,
    Run(Job),
}

pub struct Job {
    pub action: Action,
    pub function: Option<String>,
    /// `None` for standard input.
    pub file: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum Action {
    Expand(Option<Stage>),
    Explain,
}

pub fn parse() -> Result<Command, lexopt::Error> {
    let mut parser = lexopt::Parser::from_env();
    let (mut command, mut file, mut stage, mut function) = (None, None, None, None);
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok(Command::Help),
            Short('V') | Long("version") => return Ok(Command::Version),
            Long("as") => set_once(&mut stage, stage_named(&parser.value()?.string()?)?, "--as")?,
            Long("fn") => set_once(&mut function, parser.value()?.string()?, "--fn")?,
            Value(word) if command.is_none() => command = Some(word.string()?),
            Value(path) => set_once(&mut file, path, "FILE")?,
            _ => return Err(argument.unexpected()),
        }
    }
    let action = match command.as_deref() {
        Some("expand") => Action::Expand(stage),
        Some("explain") if stage.is_none() => Action::Explain,
        Some("explain") => return Err("`--as` is an option of `dp expand` only".into()),
        Some("help") => return Ok(Command::Help),
        Some(other) => return Err(format!("unknown command `{other}`: expected `expand` or `explain`").into()),
        None => return Err("missing command: expected `expand` or `explain`".into()),
    };
    let file = file.ok_or("missing FILE: give a Rust source file, or `-` for standard input")?;
    Ok(Command::Run(Job { action, function, file: (file != "-").then(|| file.into()) }))
}

fn set_once<T>(slot: &mut Option<T>, value: T, name: &str) -> Result<(), lexopt::Error> {
    slot.replace(value).map_or(Ok(()), |_| Err(format!("`{name}` is given twice").into()))
}

fn stage_named(name: &str) -> Result<Stage, lexopt::Error> {
    match name {
        "memo" => Ok(Stage::Memo),
        "table" => Ok(Stage::Table),
        "rolling" => Ok(Stage::Rolling),
        "tuned" => Ok(Stage::Tuned),
        _ => Err(format!("unknown stage `{name}`: expected `memo`, `table`, `rolling` or `tuned`").into()),
    }
}
