//! Local alignment with affine gaps: three tables in one kernel, and the best cell of one of them.

use crate::harness::{Baseline, compare};
use crate::inputs::{AMINO_ACIDS, dna, protein, sizes};
use bio::alignment::pairwise::Aligner;
use bio::scores::blosum62;
use dp_runtime::prelude::*;
use std::hint::black_box;

/// Defines a solver whose pair of letters `a[$i - 1]` and `b[$j - 1]` scores `$score`.
macro_rules! local_alignment {
    ($name:ident($a:ident, $b:ident, $($parameter:ident: $type:ty),*), |$i:ident, $j:ident| $($score:tt)*) => {
        dp! {
            fn $name($a: &[u8], $b: &[u8], $($parameter: $type,)* open: i32, extend: i32) -> i32 {
                let (m, n) = ($a.len(), $b.len());
                state best[$i in 0..=m][$j in 0..=n]: i32;
                state deleting[$i in 0..=m][$j in 0..=n]: i32;
                state inserting[$i in 0..=m][$j in 0..=n]: i32;
                base best[0][_] = 0;
                base best[_][0] = 0;
                base deleting[0][_] = -INF;
                base inserting[_][0] = -INF;
                deleting[$i][$j] = max(best[$i - 1][$j] - open, deleting[$i - 1][$j] - extend);
                inserting[$i][$j] = max(best[$i][$j - 1] - open, inserting[$i][$j - 1] - extend);
                best[$i][$j] = max(0, best[$i - 1][$j - 1] + $($score)*, deleting[$i][$j], inserting[$i][$j]);
                best.max().unwrap_or(0)
            }
        }
    };
}

local_alignment!(by_equality(a, b, same: i32, other: i32), |i, j| if a[i - 1] == b[j - 1] { same } else { other });
local_alignment!(by_matrix(a, b, matrix: &[[i32; 128]]), |i, j| matrix[a[i - 1] as usize][b[j - 1] as usize]);
local_alignment!(by_function(a, b, score: impl Fn(u8, u8) -> i32), |i, j| score(a[i - 1], b[j - 1]));

fn by_bio(a: &[u8], b: &[u8], score: impl Fn(u8, u8) -> i32, open: i32, extend: i32) -> i32 {
    Aligner::with_capacity(a.len(), b.len(), -open, -extend, score).local(a, b).score
}

fn by_hand(a: &[u8], b: &[u8], score: impl Fn(u8, u8) -> i32, open: i32, extend: i32) -> i32 {
    let (mut row, mut top) = (vec![[0, i32::MIN / 2]; b.len()], 0);
    for &x in a {
        let (mut diagonal, mut left, mut inserting) = (0, 0, i32::MIN / 2);
        for ([best, deleting], &y) in row.iter_mut().zip(b) {
            *deleting = (*best - open).max(*deleting - extend);
            inserting = (left - open).max(inserting - extend);
            left = (diagonal + score(x, y)).max(0).max(*deleting).max(inserting);
            diagonal = std::mem::replace(best, left);
            top = top.max(left);
        }
    }
    top
}

fn compare_with_peers(
    work: &str,
    target: Option<f64>,
    ours: &dyn Fn() -> i32,
    [by_hand, by_bio]: [&dyn Fn() -> i32; 2],
) {
    let baselines = [
        Baseline { name: "rolling row", target: None, run: &|| Some(by_hand()) },
        Baseline { name: "`bio`, which also traces back", target, run: &|| Some(by_bio()) },
    ];
    // On the larger inputs `bio` needs half a gigabyte, and minutes for its rounds.
    compare(work, ours, &baselines[..if target.is_some() { 2 } else { 1 }]);
}

pub fn run() {
    let mut matrix = vec![[0; 128]; 128];
    for (&x, &y) in AMINO_ACIDS.iter().flat_map(|x| AMINO_ACIDS.iter().map(move |y| (x, y))) {
        matrix[usize::from(x)][usize::from(y)] = blosum62(x, y);
    }
    for (side, targets) in sizes([(5000, [Some(40.0), Some(12.0)]), (16_000, [None; 2])]) {
        let (a, b, [same, other, open, extend]) = (dna(side, 1), dna(side, 2), black_box([2, -3, 5, 1]));
        let score = |x, y| if x == y { same } else { other };
        let peers: [&dyn Fn() -> i32; 2] =
            [&|| by_hand(&a, &b, score, open, extend), &|| by_bio(&a, &b, score, open, extend)];
        let work = format!("local alignment, {side} x {side}");
        compare_with_peers(&work, targets[0], &|| by_equality(&a, &b, same, other, open, extend), peers);

        let (a, b, [open, extend]) = (protein(side, 1), protein(side, 2), black_box([12, 1]));
        let score = |x: u8, y: u8| matrix[usize::from(x)][usize::from(y)];
        let peers: [&dyn Fn() -> i32; 2] =
            [&|| by_hand(&a, &b, score, open, extend), &|| by_bio(&a, &b, score, open, extend)];
        let work = |spelling: &str| format!("local alignment with BLOSUM62 as a {spelling}, {side} x {side}");
        compare_with_peers(&work("matrix"), targets[1], &|| by_matrix(&a, &b, &matrix, open, extend), peers);
        compare_with_peers(&work("function"), targets[1], &|| by_function(&a, &b, blosum62, open, extend), peers);
    }
}
