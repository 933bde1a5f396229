//! Exact subscripts, conversions, `INF`, `mod`, clashing names, changing variables and indirect types survive every stage.

use crate::process::{compile, dp, output_of, scratch};
use std::process::Command;

#[path = "../programs/corners.rs"]
mod arithmetic;
#[path = "../programs/types.rs"]
mod types;
#[path = "../programs/variables.rs"]
mod variables;

fn check(options: &[&str]) {
    let programs = [
        ("corners", include_str!("../programs/corners.rs"), arithmetic::report()),
        ("types", include_str!("../programs/types.rs"), types::report()),
        ("variables", include_str!("../programs/variables.rs"), variables::report()),
    ];
    for (name, source, expected) in programs {
        let ran = dp(&[&["expand", "-"], options].concat(), source);
        let main = ran.success() + "fn main() { report().iter().for_each(|line| println!(\"{line}\")); }";
        let executable = compile(&scratch(&[name, &options.concat()].concat()), &main, &["--edition=2021".into()]);
        let printed = output_of(&mut Command::new(executable));
        assert_eq!(printed.lines().count(), expected.len());
        printed.lines().zip(expected).for_each(|(printed, expected)| assert_eq!(printed, expected));
    }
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
