//! Exact subscripts, conversions, `INF`, `mod` and clashing names survive every stage.

use crate::process::{compile, dp, output_of, scratch};
use std::process::Command;

#[path = "../programs/corners.rs"]
mod with_macro;

fn check(options: &[&str]) {
    let ran = dp(&[&["expand", "-"], options].concat(), include_str!("../programs/corners.rs"));
    let main = ran.success() + "fn main() { report().iter().for_each(|line| println!(\"{line}\")); }";
    let executable = compile(&scratch(&format!("corners{}", options.concat())), &main, &["--edition=2021".into()]);
    let printed = output_of(&mut Command::new(executable));
    let expected = with_macro::report();
    assert_eq!(printed.lines().count(), expected.len());
    printed.lines().zip(expected).for_each(|(printed, expected)| assert_eq!(printed, expected));
}

#[test]
fn as_planned() {
    check(&[]);
}

#[test]
fn as_memo() {
    check(&["--as", "memo"]);
}

#[test]
fn as_rolling() {
    check(&["--as", "rolling"]);
}
