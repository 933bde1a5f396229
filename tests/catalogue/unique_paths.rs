#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/unique_paths.rs"]
mod example;

use crate::allocation::peak_bytes;
use crate::exhaustive::routes;
use dp_examples::count::Count;
use dp_runtime::ErrorKind;
use example::{paths, unique_paths};
use num_bigint::BigUint;

#[test]
fn published_answers() {
    assert_eq!(unique_paths(3, 7), Ok(28));
    assert_eq!(unique_paths(21, 21), Ok(137_846_528_820));
}

#[test]
fn counts_every_route() {
    for (m, n) in (1..=6).flat_map(|m| (1..=6).map(move |n| (m, n))) {
        assert_eq!(unique_paths(m, n), Ok(routes(m, n).count() as u64), "{m} x {n}");
    }
}

#[test]
fn gives_the_binomial_coefficient_exactly_and_in_a_u64_when_it_fits() {
    for (m, n) in (1..=80).step_by(3).flat_map(|m| (1..=80).map(move |n| (m, n))) {
        let binomial = (1..m).fold(BigUint::from(1_u8), |product, k| product * (n - 1 + k) / k);
        assert_eq!(format!("{:?}", paths(m, n, Count::one()).unwrap()), binomial.to_string(), "{m} x {n}");
        let expected = u64::try_from(binomial).map_err(|_| ErrorKind::Overflow);
        assert_eq!(unique_paths(m, n).map_err(|error| error.kind()), expected, "{m} x {n}");
    }
}

#[test]
fn memory_follows_the_sides_and_not_the_area() {
    let side = 600;
    let (outcome, bytes) = peak_bytes(|| unique_paths(side, side));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Overflow);
    assert!(bytes <= 32 * side * size_of::<u64>(), "{bytes} bytes");
}
