//! A rule's speed should not depend on how it is spelt. Each row sets a respelling against the plain spelling.

/// Compares functions with a plain one that takes the same arguments. The plain one meets itself first, in a row that
/// shows the noise.
macro_rules! respellings {
    ($family:literal, $plain:ident $arguments:tt, [$($respelling:ident),+ $(,)?]) => {
        let plain = || $plain $arguments;
        crate::row($family, stringify!($plain), &plain, &plain);
        $(crate::row($family, stringify!($respelling), &|| $respelling $arguments, &plain);)+
    };
}

#[path = "../harness/mod.rs"]
mod harness;
mod intervals;
mod knapsacks;
mod stencils;
mod viterbi;
mod windows;

use harness::{Baseline, compare};
use std::fmt::Debug;

fn row<T: PartialEq + Debug>(family: &str, function: &str, respelling: &dyn Fn() -> T, plain: &dyn Fn() -> T) {
    let plain = Baseline { name: "the plain spelling", target: Some(0.67), run: &|| Some(plain()) };
    compare(&format!("{family}: `{function}`"), respelling, &[plain]);
}

fn main() -> std::io::Result<()> {
    harness::run(&[stencils::run, knapsacks::run, windows::run, viterbi::run, intervals::run])
}
