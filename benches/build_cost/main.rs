//! What `dp!` costs to build, and how its debug builds run: `cargo bench --bench build-cost`.

mod constants;
mod programs;
mod project;

use programs::{SOLVERS, with_solvers, with_tables};
use project::Project;

const FURTHER_SOLVERS: usize = 6;
/// The two projects take turns, and the best time of each counts.
const CLEAN_BUILDS: usize = 3;

fn row(what: &str, seconds: f64, against: &str, theirs: f64, most: Option<f64>) {
    let ratio = seconds / theirs;
    let most = most.map(|most| format!("{most}{}", if ratio > most { ", missed" } else { "" })).unwrap_or_default();
    println!("| {what} | {seconds:.2} s | {against} | {theirs:.2} s | {ratio:.3} | {most} |");
}

fn main() {
    println!("| what | time | against | its time | ratio | at most |\n|---|---|---|---|---|---|");
    let (reference, user) = (Project::empty_macro(), Project::user());
    user.write("src/main.rs", &with_solvers(SOLVERS[2].1, 1));
    let (mut empty, mut clean) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..CLEAN_BUILDS {
        (empty, clean) = (empty.min(reference.clean_build()), clean.min(user.clean_build()));
    }
    row("clean debug build, one function", clean, "an empty macro crate", empty, Some(5.0));

    for (profile, name) in [("dev", "debug"), ("release", "release")] {
        for (kind, body) in SOLVERS {
            let [one, many] = [1, 1 + FURTHER_SOLVERS].map(|count| user.rebuild(&with_solvers(body, count), profile));
            let each = (many - one) / FURTHER_SOLVERS as f64;
            row(&format!("each further {kind} solver, {name}"), each, "an empty macro crate", empty, None);
        }
    }

    let [ten, fifty] = [10, 50].map(|count| user.rebuild(&with_tables(count), "dev"));
    row("a system of 50 tables, debug", fifty, "one of 10", ten, Some(5.0));

    for (what, result, bodies) in constants::CONSTANTS {
        let [(ours, value), (theirs, expected)] = constants::programs(result, bodies)
            .map(|program| (user.rebuild(&program, "dev"), user.cargo(&["run", "--quiet"]).1));
        assert!(value == expected, "{what} differ");
        row(&format!("compiling {what}"), ours, "a `const fn` by hand", theirs, Some(5.0));
    }

    user.write("src/main.rs", include_str!("debug_run.rs"));
    for line in user.cargo(&["run", "--quiet"]).1.lines() {
        let fields: Vec<&str> = line.split('\t').collect();
        let [ours, textbook] = [1, 2].map(|field| fields[field].parse().expect("the program prints seconds"));
        row(&format!("running {} in debug", fields[0]), ours, "the textbook loop in debug", textbook, Some(3.0));
    }
}
