//! Soft tables, tables of one cell and the questions about solutions, against lists of every solution.

#![recursion_limit = "512"]

#[macro_use]
#[path = "../language/fills.rs"]
mod fills;

mod enumeration;

mod counts;
mod limits;
mod one_cell;
mod ranking;
mod soft;
mod trees;
mod weights;

use dp_runtime::{Error, ErrorKind};
use fastrand::Rng;

fn kind<T>(result: Result<T, Error>) -> Result<T, ErrorKind> {
    result.map_err(|error| error.kind())
}

fn cases() -> impl Iterator<Item = Rng> {
    (0..60).map(Rng::with_seed)
}

fn word(rng: &mut Rng, longest: usize) -> Vec<u8> {
    (0..rng.usize(..=longest)).map(|_| rng.u8(b'a'..=b'b')).collect()
}

#[track_caller]
fn assert_close(ours: f64, expected: f64, tolerance: f64) {
    assert!(ours == expected || (ours - expected).abs() <= tolerance, "{ours} is not {expected}");
}
