//! Builds and runs the examples.

use std::env::consts::EXE_SUFFIX;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;

/// Cargo does not build examples for a test that is run by name, so a stale binary could pass in their place.
static BUILT_EXAMPLES: LazyLock<PathBuf> = LazyLock::new(|| {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let (profile, folder) = if cfg!(debug_assertions) { ("dev", "debug") } else { ("release", "release") };
    let build = Command::new(env!("CARGO"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["build", "--profile", profile, "--example=dungeon", "--example=unique_paths", "--example=lip"])
        .arg("--example=nearest_words")
        .arg("--target-dir")
        .arg(target)
        .output()
        .unwrap();
    assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stderr));
    target.join(folder).join("examples")
});

/// Starts `example` with all three of its streams piped.
pub fn start(example: &str, arguments: &[&str]) -> Child {
    let mut command = Command::new(BUILT_EXAMPLES.join(format!("{example}{EXE_SUFFIX}")));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn finish(mut child: Child, input: &[u8]) -> Output {
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

/// What a run that must succeed prints.
#[track_caller]
pub fn output(example: &str, arguments: &[&str], input: &str) -> String {
    let run = finish(start(example, arguments), input.as_bytes());
    assert!(run.status.success() && run.stderr.is_empty(), "{run:?}");
    String::from_utf8(run.stdout).unwrap()
}

/// Asserts that a run prints nothing but one line on standard error, which holds `expected`, and fails.
#[track_caller]
pub fn assert_refused(example: &str, arguments: &[&str], input: impl AsRef<[u8]>, expected: &str) {
    let run = finish(start(example, arguments), input.as_ref());
    let message = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.code() == Some(1) && run.stdout.is_empty(), "{run:?}");
    assert!(message.lines().count() == 1 && message.contains(expected), "{message}");
}
