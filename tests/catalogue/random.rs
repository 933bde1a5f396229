//! Seeded inputs.

use fastrand::Rng;
use std::ops::RangeInclusive;

/// The same few hundred generators on every run, one to a case.
pub fn cases() -> impl Iterator<Item = Rng> {
    (0..300).map(Rng::with_seed)
}

pub fn list<T>(rng: &mut Rng, len: RangeInclusive<usize>, mut item: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(len)).map(|_| item(rng)).collect()
}

pub fn word(rng: &mut Rng, len: RangeInclusive<usize>, alphabet: &[u8]) -> Vec<u8> {
    list(rng, len, |rng| alphabet[rng.usize(..alphabet.len())])
}

pub fn matrix<T>(rng: &mut Rng, m: usize, n: usize, mut cell: impl FnMut(&mut Rng) -> T) -> Vec<Vec<T>> {
    list(rng, m..=m, |rng| list(rng, n..=n, &mut cell))
}

/// A matrix whose sides are each from 1 to `longest`.
pub fn grid<T>(rng: &mut Rng, longest: usize, cell: impl FnMut(&mut Rng) -> T) -> Vec<Vec<T>> {
    let (m, n) = (rng.usize(1..=longest), rng.usize(1..=longest));
    matrix(rng, m, n, cell)
}
