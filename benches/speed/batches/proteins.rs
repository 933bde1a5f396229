//! Local alignment of proteins, with affine gaps and a matrix.

use crate::harness::{Baseline, compare, is_wanted};
use crate::inputs::{AMINO_ACIDS, protein};
use dp_runtime::prelude::*;
use std::hint::black_box;

type Matrix = [[i32; 128]];

dp! {
    #[dp(batch(b))]
    fn local(a: &[u8], b: &[u8], matrix: &Matrix, open: i32, extend: i32) -> i32 {
        let (m, n) = (a.len(), b.len());
        state best[i in 0..=m][j in 0..=n]: i32;
        state deleting[i in 0..=m][j in 0..=n]: i32;
        state inserting[i in 0..=m][j in 0..=n]: i32;
        base best[0][_] = 0;
        base best[_][0] = 0;
        base deleting[0][_] = -INF;
        base inserting[_][0] = -INF;
        deleting[i][j] = max(best[i - 1][j] - open, deleting[i - 1][j] - extend);
        inserting[i][j] = max(best[i][j - 1] - open, inserting[i][j - 1] - extend);
        best[i][j] = max(0, best[i - 1][j - 1] + matrix[a[i - 1] as usize][b[j - 1] as usize], deleting[i][j], inserting[i][j]);
        best.max().unwrap_or(0)
    }
}

const OPEN: i32 = 11;
const EXTEND: i32 = 1;

fn by_hand(a: &[u8], b: &[u8], matrix: &Matrix, open: i32, extend: i32) -> i32 {
    let (mut row, mut top) = (vec![[0, i32::MIN / 2]; b.len()], 0);
    for &x in a {
        let (scores, mut diagonal, mut left, mut inserting) = (&matrix[usize::from(x)], 0, 0, i32::MIN / 2);
        for ([best, deleting], &y) in row.iter_mut().zip(b) {
            *deleting = (*best - open).max(*deleting - extend);
            inserting = (left - open).max(inserting - extend);
            left = (diagonal + scores[usize::from(y)]).max(0).max(*deleting).max(inserting);
            diagonal = std::mem::replace(best, left);
            top = top.max(left);
        }
    }
    top
}

/// A copy with three letters in ten drawn again.
fn mutated(letters: &[u8], seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    letters
        .iter()
        .zip(protein(letters.len(), !seed))
        .map(|(&old, new)| if rng.u8(..10) < 3 { new } else { old })
        .collect()
}

/// `targets` are for the rolling row and for parasail.
fn compare_with_peers(work: &str, query: &[u8], list: &[Vec<u8>], targets: [Option<f64>; 2]) {
    let mut matrix = vec![[0; 128]; 128];
    for (&x, &y) in AMINO_ACIDS.iter().flat_map(|x| AMINO_ACIDS.iter().map(move |y| (x, y))) {
        matrix[usize::from(x)][usize::from(y)] = bio::scores::blosum62(x, y);
    }
    let (open, extend) = black_box((OPEN, EXTEND));
    let run = &|| Some(list.iter().map(|b| by_hand(query, b, &matrix, open, extend)).collect());
    #[cfg(feature = "parasail")]
    let fastest = super::parasail::fastest(query, list, open, extend);
    let baselines = [
        Baseline { name: "rolling row", target: targets[0], run },
        #[cfg(feature = "parasail")]
        Baseline { name: "parasail at its best", target: targets[1], run: &|| Some(fastest()) },
    ];
    match list {
        [b] => compare(work, &|| vec![local(query, b, &matrix, open, extend)], &baselines),
        _ => compare(work, &|| local_batch(query, list, &matrix, open, extend), &baselines),
    }
}

pub fn run() {
    let work = "batch: a protein of 300 against 2,000 of 100 to 500, affine, with BLOSUM62";
    if is_wanted(work) {
        let (query, mut rng) = (protein(300, 0), fastrand::Rng::with_seed(11));
        let target = |seed| if seed % 20 == 0 { mutated(&query, seed) } else { protein(rng.usize(100..=500), seed) };
        compare_with_peers(work, &query, &(1..=2000).map(target).collect::<Vec<_>>(), [Some(15.0), Some(1.0)]);
    }
    let a = protein(5000, 1);
    for (kinship, b, target) in [("unrelated", protein(5000, 2), 0.4), ("related", mutated(&a, 2), 1.5)] {
        let work = format!("a pair of {kinship} proteins of 5000, affine, with BLOSUM62");
        if is_wanted(&work) {
            compare_with_peers(&work, &a, &[b], [None, Some(target)]);
        }
    }
}
