//! Pins the plan of each example and benchmark. Every fill gives the same answer, so no other test notices a lost one.
//!
//! To accept a change: `PLANS=overwrite cargo test --test command plans`, and read the diff of `plans.txt`.

use crate::process::dp;
use std::fs;
use std::path::{Path, PathBuf};

/// The width of the column of labels in `dp explain`. A paragraph's further lines start two columns later.
const MARGIN: usize = 14;

#[test]
fn the_plans_are_those_on_record() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (workspace, record) = (package.join(".."), package.join("tests/plans.txt"));
    let mut plans = String::new();
    for path in ["examples", "benches"].into_iter().flat_map(|folder| files_under(&workspace.join(folder))) {
        let source = fs::read_to_string(&path).unwrap();
        if source.lines().any(|line| line == "dp! {") {
            let file = path.strip_prefix(&workspace).unwrap().to_string_lossy().replace('\\', "/");
            plans += &summary(&file, &dp(&["explain", "-"], &source).success());
        }
    }
    if std::env::var("PLANS").is_ok_and(|wish| wish == "overwrite") {
        fs::write(&record, &plans).unwrap();
    }
    let recorded = fs::read_to_string(record).unwrap().replace('\r', "");
    let only_in = |these: &str, those: &str| -> String {
        these.split_inclusive("\n\n").filter(|function| !those.contains(function)).collect()
    };
    let (old, new) = (only_in(&recorded, &plans), only_in(&plans, &recorded));
    assert!(plans == recorded, "On record:\n\n{old}Now:\n\n{new}To accept this, run again with PLANS=overwrite.");
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        return Vec::from_iter((path.extension() == Some("rs".as_ref())).then(|| path.to_owned()));
    }
    let mut files: Vec<_> = fs::read_dir(path).unwrap().flat_map(|entry| files_under(&entry.unwrap().path())).collect();
    files.sort();
    files
}

/// A paragraph for each function, with what was decided and without the reasons.
fn summary(file: &str, explanation: &str) -> String {
    let unwrapped = format!("\n{explanation}").replace(&format!("\n{}", " ".repeat(MARGIN + 2)), " ");
    let mut summary = String::new();
    for function in unwrapped.split("\nfn ").skip(1) {
        summary += &format!("{file}: {}\n", function.lines().next().unwrap());
        let mut label = "";
        for (margin, text) in function.lines().filter_map(|line| line.split_at_checked(MARGIN)) {
            let is_first = !margin.trim().is_empty();
            label = if is_first { margin.trim() } else { label };
            let decision = match label {
                "order" if is_first => before_any(text, &[", inferred", ", as declared", ", each cell", ":"]),
                "window" => before_any(text, &[":"]),
                "optimised" if names_a_fill(text) => text,
                _ => continue,
            };
            summary += &format!("  {decision}\n");
        }
        summary += "\n";
    }
    summary
}

fn before_any<'a>(text: &'a str, reasons: &[&str]) -> &'a str {
    &text[..reasons.iter().filter_map(|reason| text.find(reason)).min().unwrap_or(text.len())]
}

/// The order and the window say what is tabulated and rolled. Carried cells appear only as a reason not to slice.
fn names_a_fill(verdict: &str) -> bool {
    let is_known = verdict.starts_with("tabulated:") || verdict.starts_with("rolled:");
    !is_known && (verdict.contains(": yes") || verdict.contains("carried in variables"))
}
