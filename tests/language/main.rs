//! The language, a module for each section of its reference.

#![recursion_limit = "512"]

#[macro_use]
mod fills;

mod answer;
mod batches;
mod cell_types;
mod clauses;
mod combined;
mod copies;
mod exact;
mod faults;
mod floats;
mod functions;
mod generic;
mod indices;
mod infinities;
mod inverses;
mod jumps;
mod lists;
mod macros;
mod options;
mod order;
mod paths;
mod prelude;
mod queries;
mod reducers;
mod residues;
mod state;
mod values;

use dp_runtime::{Error, ErrorKind};

fn kind<T>(result: Result<T, Error>) -> Result<T, ErrorKind> {
    result.map_err(|error| error.kind())
}

fn panic_message<T>(run: impl FnOnce() -> T + std::panic::UnwindSafe) -> String {
    let payload = std::panic::catch_unwind(run).err().expect("it should have panicked");
    payload.downcast::<String>().map_or_else(|other| other.downcast_ref::<&str>().unwrap().to_string(), |text| *text)
}

fn binomial(n: u64, k: u64) -> u64 {
    (1..=u128::from(k.min(n - k))).fold(1, |product, i| product * (u128::from(n) + 1 - i) / i).try_into().unwrap()
}

/// Seeded lists of every length up to `longest`, a few of each.
fn lists(longest: usize, values: std::ops::RangeInclusive<i64>) -> impl Iterator<Item = Vec<i64>> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..4 * (longest + 1)).map(move |round| (0..round / 4).map(|_| random.i64(values.clone())).collect())
}

fn subsets<T: Copy>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..1_u32 << items.len()).map(|mask| (0..items.len()).filter(|i| mask >> i & 1 == 1).map(|i| items[i]).collect())
}
