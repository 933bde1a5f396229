//! Compiles programs into one crate, and runs it.

use crate::program::Program;
use crate::source;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const WORKSPACE: &str = env!("CARGO_MANIFEST_DIR");

/// What one call gave.
pub struct Run {
    pub fill: String,
    pub instructions: String,
    pub used_lanes: bool,
    /// `value`, `panic` or the name of an `ErrorKind`.
    pub outcome: String,
    /// The answers, or the message.
    pub text: String,
}

/// A crate under the target directory. Each batch replaces the programs of the one before.
pub struct Crate {
    pub directory: PathBuf,
    profile: &'static str,
}

impl Crate {
    pub fn new(profile: &'static str) -> Self {
        let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential").join(profile);
        fs::create_dir_all(directory.join("src")).unwrap();
        let runtime = Path::new(WORKSPACE).join("dp-runtime");
        let manifest = format!(
            "[package]\nname = \"programs\"\nedition = \"2024\"\n\n[workspace]\n\n\
             [dependencies]\ndp-runtime = {{ path = {runtime:?}, features = [\"parallel\"] }}\n\n\
             [profile.dev]\ndebug = false\nincremental = false\n"
        );
        fs::write(directory.join("Cargo.toml"), manifest).unwrap();
        fs::copy(Path::new(WORKSPACE).join("Cargo.lock"), directory.join("Cargo.lock")).unwrap();
        fs::write(directory.join("src/driver.rs"), include_str!("driver.rs")).unwrap();
        Self { directory, profile }
    }

    pub fn build(&self, programs: &[(u64, Program)]) {
        let mut main = String::from("#![forbid(unsafe_code)]\n#![allow(warnings)]\n\nmod driver;\n\n");
        main.extend(programs.iter().map(|(seed, program)| module(*seed, program)));
        let calls: String = programs.iter().map(|(seed, _)| format!("seed_{seed}::call, ")).collect();
        fs::write(self.directory.join("src/main.rs"), format!("{main}fn main() {{ driver::serve(&[{calls}]) }}\n"))
            .unwrap();
        let arguments = ["build", "--quiet", "--target-dir", "target", "--profile", self.profile];
        self.succeeded(Command::new(env!("CARGO")).args(arguments));
    }

    /// The runs for each request: the position of a program in the batch, and a line of arguments.
    pub fn run(&self, requests: impl Iterator<Item = (usize, String)>) -> Vec<Vec<Run>> {
        let path = self.directory.join("requests.txt");
        fs::write(&path, requests.map(|(position, line)| format!("{position}|{line}\n")).collect::<String>()).unwrap();
        let folder = if self.profile == "dev" { "debug" } else { self.profile };
        let executable = self.directory.join("target").join(folder).join("programs");
        let output =
            self.succeeded(Command::new(executable).env("RAYON_NUM_THREADS", "3").stdin(File::open(path).unwrap()));
        let run = |line: &str| {
            let mut fields = line.splitn(5, '\t').map(String::from);
            let [fill, instructions, rows, outcome, text] = [(); 5].map(|()| fields.next().unwrap());
            Run { fill, instructions, used_lanes: rows != "0", outcome, text }
        };
        let replies = String::from_utf8(output.stdout).unwrap();
        replies.split_terminator("\n\n").map(|reply| reply.lines().map(run).collect()).collect()
    }

    fn succeeded(&self, command: &mut Command) -> Output {
        let output = command.current_dir(&self.directory).output().unwrap();
        assert!(
            output.status.success(),
            "{command:?}: {}\n{:.4000}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }
}

fn module(seed: u64, program: &Program) -> String {
    let functions: String = program.fills.iter().map(|&fill| source::function(program, fill)).collect();
    let fills: String = program.fills.iter().map(|&fill| format!("({0:?}, {0}), ", source::name(fill))).collect();
    format!(
        "mod seed_{seed} {{\nuse dp_runtime::prelude::*;\ndp! {{\n{functions}}}\n\
         pub fn call(line: &str) {{ crate::driver::call(line, &[{fills}]) }}\n}}\n\n"
    )
}
