//! Rewrites, memos, cycles, constants and questions expand to code that stands alone, and keeps the macro's complexity.

use crate::process::{assert_says, compile, dp, output_of, scratch};
use std::process::Command;

#[path = "../programs/shapes.rs"]
mod with_macro;

/// At the last, the powers skip 8 * 10^12 rows, and each `for` would have 2 * 10^8 rounds in all.
const SIZES: [usize; 6] = [1, 2, 9, 70, 400, 20_000];

#[test]
fn they_agree_with_the_macro_at_real_sizes() {
    let ran = dp(&["expand", "-"], include_str!("../programs/shapes.rs"));
    assert!(["dp-runtime", "stays in", "every round"].iter().all(|words| !ran.err.contains(words)), "{}", ran.err);
    let code = ran.success();
    let structures = ["PrefixSums", "MaxWindow", "SortedTotals", "MinHull", "MaxHull", "MinKnuth", "MinLayers"];
    assert_says(&code, &structures);
    assert_says(
        &code,
        &["matrix_power", "min_plus_power", "max_plus_power", "const fn choose", "Worklist", "Frontier"],
    );
    assert!(!code.contains("RefCell"), "{code}");
    let main = format!("{code} fn main() {{ report(&{SIZES:?}).iter().for_each(|line| println!(\"{{line:?}}\")); }}");
    let options = ["--edition=2021", "-Dwarnings", "-Copt-level=1", "-Cdebug-assertions"].map(Into::into);
    let printed = output_of(&mut Command::new(compile(&scratch("shapes"), &main, &options)));
    let expected = with_macro::report(&SIZES);
    assert_eq!(printed.lines().count(), expected.len());
    printed.lines().zip(expected).for_each(|(printed, expected)| assert_eq!(printed, format!("{expected:?}")));
}
