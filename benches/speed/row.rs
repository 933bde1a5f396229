//! A row with one baseline.

use crate::harness::{Baseline, compare, is_wanted};
use std::fmt::Debug;
use std::hint::black_box;

/// Compares a solver with its plain loop, on a seeded input that is built only if the row is wanted.
pub fn against_loop<I, T: PartialEq + Debug>(
    work: &str,
    baseline: &str,
    target: f64,
    input: impl FnOnce(&mut fastrand::Rng) -> I,
    ours: impl Fn(&I) -> T,
    by_hand: impl Fn(&I) -> T,
) {
    if is_wanted(work) {
        let input = input(&mut fastrand::Rng::with_seed(11));
        let by_hand = Baseline { name: baseline, target: Some(target), run: &|| Some(by_hand(black_box(&input))) };
        compare(work, &|| ours(black_box(&input)), &[by_hand]);
    }
}
