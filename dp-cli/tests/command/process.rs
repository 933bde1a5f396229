//! Runs `dp`, and compiles and runs what it prints.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const DUNGEON: &str = include_str!("../programs/dungeon.rs");

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dp"));
    command.args(arguments).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn feed(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = command.spawn().unwrap();
    // A command that has no use for its input may be gone already.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code(), out, err }
}

/// Runs `dp` with `source` as its standard input.
pub fn dp(arguments: &[&str], source: &str) -> Ran {
    feed(&mut command(arguments), source)
}

impl Ran {
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out
    }

    #[track_caller]
    pub fn failure(self, status: i32) -> String {
        assert_eq!((self.status, self.out.as_str()), (Some(status), ""), "{}", self.err);
        self.err
    }
}

#[track_caller]
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// An empty directory of this name under the target directory.
pub fn scratch(name: &str) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("dp-cli").join(name);
    if directory.exists() {
        std::fs::remove_dir_all(&directory).unwrap();
    }
    std::fs::create_dir_all(&directory).unwrap();
    directory
}

/// Compiles `main` in `directory` with bare `rustc`, and gives the executable.
#[track_caller]
pub fn compile(directory: &Path, main: &str, options: &[OsString]) -> PathBuf {
    let (source, executable) =
        (directory.join("main.rs"), directory.join("program").with_extension(std::env::consts::EXE_EXTENSION));
    std::fs::write(&source, main).unwrap();
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    output_of(rustc.arg(source).arg("-o").arg(&executable).args(options));
    executable
}

/// Asserts that each of `parts` is in `text`, whatever its line breaks and the slashes of its comments.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    let flowing = |text: &str| text.split_whitespace().filter(|word| *word != "//").collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(flowing(text).contains(&flowing(part)), "`{part}` is missing from:\n{text}");
    }
}
