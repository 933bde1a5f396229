use crate::process::{assert_refused, finish, output, start};
use std::fs;
use std::path::Path;

const STEPS: [(&str, &str); 3] = [
    ("dungeon", "need[2][2] = max(1, min(1, 1) - -5) = 6"),
    ("unique_paths", "ways[2][6] = 7 + 21 = 28"),
    ("lip", "store len[2][1] = 1 + max(0, 2, 3) = 4"),
];

#[test]
fn trace_prints_the_steps_before_the_usual_output() {
    for (example, step) in STEPS {
        let printed = output(example, &["--trace"], "");
        assert!(printed.lines().any(|line| line == step), "{printed}");
        assert!(printed.ends_with(&format!("\n\n{}", output(example, &[], ""))), "{printed}");
    }
}

#[test]
fn html_writes_the_page_and_leaves_the_output_alone() {
    for (example, step) in STEPS {
        let page = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{example} steps.html"));
        fs::write(&page, "an older page").unwrap();
        assert_eq!(output(example, &["--html", page.to_str().unwrap()], ""), output(example, &[], ""));
        let page = fs::read_to_string(page).unwrap();
        assert!(page.starts_with("<!DOCTYPE html>") && page.contains(step));
    }
}

#[test]
fn the_page_of_a_hundred_by_a_hundred_reaches_its_answer() {
    let page = concat!(env!("CARGO_TARGET_TMPDIR"), "/hundred.html");
    let paths = output("unique_paths", &["100", "100", "--html", page], "");
    assert!(fs::read_to_string(page).unwrap().contains(&format!("the answer reads ways[99][99] = {}", paths.trim())));
}

#[test]
fn the_options_stand_anywhere_among_the_arguments() {
    assert!(output("unique_paths", &["3", "--trace", "2"], "").contains("ways[2][1] = 2 + 1 = 3\n"));
    assert!(output("dungeon", &["-", "--trace"], "-4").starts_with("need[0][0] = max(1, min(1, 1) - -4) = 5\n"));
}

#[test]
fn a_fault_is_traced_and_still_fails_the_command() {
    let run = finish(start("dungeon", &["-", "--trace"]), b"-2000000000 -2000000000");
    assert_eq!(run.status.code(), Some(1));
    assert!(String::from_utf8(run.stdout).unwrap().contains("\nfault: `dungeon`: need[0][0] overflows"));
}

#[test]
fn html_needs_a_file_that_can_be_written() {
    assert_refused("dungeon", &["--html"], "", "--html needs");
    assert_refused("dungeon", &["--html", "--trace"], "", "--html needs");
    assert_refused("lip", &["--html", "no such folder/page.html"], "", "no such folder/page.html: ");
}

#[test]
fn help_lists_the_options() {
    assert!(output("lip", &["--help"], "").contains("--html FILE"));
}
