//! Counts instructions with valgrind's callgrind. Noise does not move a count, and a loop that stops vectorising does.

use super::arguments::ARGUMENTS;
use std::process::Command;
use std::{env, fs, io};

pub const HEADING: &str = "| work | instructions | before | change |\n|---|---|---|---|";

/// Tells the benchmark that it runs under callgrind, and to which file that writes.
const PROFILE: &str = "DP_CALLGRIND_PROFILE";
/// The share by which a count may change before its row is marked.
const TOLERANCE: f64 = 0.1;

pub fn is_under_callgrind() -> bool {
    env::var_os(PROFILE).is_some()
}

pub fn restart_under_callgrind() -> io::Result<()> {
    let profile = env::temp_dir().join(format!("dp-callgrind-{}", std::process::id()));
    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", "--combine-dumps=yes"])
        .args(["--dump-before=run_between_dumps", "--dump-after=run_between_dumps"])
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(env::current_exe()?)
        .args(env::args_os().skip(1))
        .env(PROFILE, &profile)
        .status()
        .map_err(|error| io::Error::other(format!("`--instructions` needs valgrind: {error}")))?;
    let removed = fs::remove_file(profile);
    if status.success() { removed } else { Err(io::Error::other(format!("valgrind ended with {status}"))) }
}

pub fn print_row(work: &str, run: &dyn Fn()) {
    let (before, now) = (saved_count(work), count(run));
    let Some(before) = before else { return println!("| {work} | {now} |  |  |") };
    let change = now as f64 / before as f64 - 1.0;
    let mark = if change.abs() > TOLERANCE { ", moved" } else { "" };
    println!("| {work} | {now} | {before} | {:+.1}%{mark} |", change * 100.0);
}

fn count(run: &dyn Fn()) -> u64 {
    run_between_dumps(run);
    let profile = fs::read_to_string(env::var_os(PROFILE).expect("callgrind is running")).expect("callgrind dumps");
    let total = profile.lines().rev().find_map(|line| line.strip_prefix("totals: ")?.parse().ok());
    total.expect("a dump ends with its total")
}

/// Callgrind knows this function by name. On the way in and out, it writes what has run since it last wrote.
#[unsafe(no_mangle)]
#[inline(never)]
fn run_between_dumps(run: &dyn Fn()) {
    run();
    // After a tail call, callgrind would not see this function return.
    std::hint::black_box(());
}

fn saved_count(work: &str) -> Option<u64> {
    let path = ARGUMENTS.against.as_ref()?;
    let saved = fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
    let start = format!("| {work} | ");
    saved.lines().find_map(|line| line.strip_prefix(&start)?.split(' ').next()?.parse().ok())
}
