//! Bounds: what they mean in every fill, and the work that dead cells spare.

#![recursion_limit = "512"]

#[macro_use]
#[path = "../language/fills.rs"]
mod fills;

mod meaning;
mod solutions;
mod sparse;

use fastrand::Rng;

/// Seeded cases, each from a generator of its own.
fn cases(count: u64) -> impl Iterator<Item = Rng> {
    (0..count).map(Rng::with_seed)
}

/// A word, and a copy with a few letters changed, dropped or added.
fn related(rng: &mut Rng, len: usize, edits: usize) -> [Vec<u8>; 2] {
    let first: Vec<u8> = (0..len).map(|_| rng.u8(..4)).collect();
    let mut second = first.clone();
    for _ in 0..edits {
        let at = rng.usize(..=second.len());
        second.splice(at..second.len().min(at + rng.usize(..2)), rng.bool().then(|| rng.u8(..4)));
    }
    [first, second]
}

/// The whole table of edit distances.
fn distances(a: &[u8], b: &[u8]) -> Vec<Vec<u32>> {
    let mut rows = vec![(0..=b.len() as u32).collect::<Vec<_>>()];
    for (i, x) in a.iter().enumerate() {
        let mut row = vec![i as u32 + 1];
        for (j, y) in b.iter().enumerate() {
            row.push((rows[i][j] + u32::from(x != y)).min(rows[i][j + 1] + 1).min(row[j] + 1));
        }
        rows.push(row);
    }
    rows
}

/// The cells of a global alignment that are at most `x` below the best of the rows above them.
fn x_drop_by_hand(a: &[u8], b: &[u8], x: i32) -> Vec<Vec<Option<i32>>> {
    let (mut rows, mut lead) = (vec![vec![None; b.len() + 1]; a.len() + 1], 0);
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            let diagonal =
                (i > 0 && j > 0).then(|| Some(rows[i - 1][j - 1]? + if a[i - 1] == b[j - 1] { 2 } else { -3 }));
            let gaps = [(i > 0).then(|| rows[i - 1][j]), (j > 0).then(|| rows[i][j - 1])];
            let gaps = gaps.into_iter().flatten().flatten().map(|score: i32| score - 2);
            let best = gaps.chain(diagonal.flatten()).chain((i + j == 0).then_some(0)).max();
            rows[i][j] = best.filter(|&score| score >= lead - x);
        }
        lead = rows[i].iter().flatten().copied().fold(lead, i32::max);
    }
    rows
}
