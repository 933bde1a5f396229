//! Rules that look back a fixed number of places.

#[allow(dead_code)]
#[path = "../../../examples/linear.rs"]
mod example;

use super::catalogue_row;

fn climbing_stairs(n: usize) -> u64 {
    (0..n).fold((0, 1), |(before, ways), _| (ways, before + ways)).1
}

fn maximum_subarray(a: &[i32]) -> Option<i64> {
    let (mut ending, mut best) = (0, i64::MIN);
    for &x in a {
        ending = i64::from(x) + ending.max(0);
        best = best.max(ending);
    }
    (!a.is_empty()).then_some(best)
}

pub fn run() {
    catalogue_row(
        "climbing stairs, 90",
        "two variables",
        |_| 90,
        |&n| example::climbing_stairs(n),
        |&n| climbing_stairs(n),
    );
    catalogue_row(
        "maximum subarray, 5 x 10^6",
        "two variables",
        |rng| (0..5_000_000).map(|_| rng.i32(-1000..=1000)).collect::<Vec<_>>(),
        |a| example::maximum_subarray(a),
        |a| maximum_subarray(a),
    );
}
