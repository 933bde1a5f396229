//! The faster fills of tables that are no vectorised stencil, against plain loops and the memo.

#![recursion_limit = "512"]

#[macro_use]
mod twins;

mod bands;
mod carried;
mod collections;
mod columns;
mod edges;
mod folds;
mod infinities;
mod namesakes;
mod plain_rust;
mod powers;
mod reducers;
mod rows;
mod separated;
mod simplices;
mod sliding;
mod spellings;
mod splits;
mod stencils;
mod sweeps;
mod threads;
mod variables;
mod weighted;
mod wide_bases;

use dp_runtime::{Error, ErrorKind};

fn kind<T>(result: Result<T, Error>) -> Result<T, ErrorKind> {
    result.map_err(|error| error.kind())
}

/// Seeded lists, with lengths on both sides of those at which a fill changes its way.
fn lists(values: std::ops::RangeInclusive<i64>) -> impl Iterator<Item = Vec<i64>> {
    let mut random = fastrand::Rng::with_seed(11);
    let lengths = (0..20).chain([31, 32, 33, 47, 64, 65, 130]);
    lengths.map(move |length| (0..length).map(|_| random.i64(values.clone())).collect())
}
