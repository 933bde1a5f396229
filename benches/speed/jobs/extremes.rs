//! Alignments that ask where the best cell lies, or read the last row and the last column.

use super::related;
use crate::row::against_loop;
use dp_runtime::prelude::*;

dp! {
    fn local_end(a: &[u8], b: &[u8]) -> Option<(i32, (usize, usize))> {
        state score[i in 0..=a.len()][j in 0..=b.len()]: i32;
        base score[i][j] = 0 if i == 0 || j == 0;
        score[i][j] = max(0, score[i - 1][j - 1] + if a[i - 1] == b[j - 1] { 2 } else { -3 }, score[i - 1][j] - 4, score[i][j - 1] - 4);
        score.max().zip(score.argmax())
    }

    fn overlap(a: &[u8], b: &[u8]) -> i32 {
        let (m, n) = (a.len(), b.len());
        state score[i in 0..=m][j in 0..=n]: i32;
        base score[i][j] = 0 if i == 0 || j == 0;
        score[i][j] = max(score[i - 1][j - 1] + if a[i - 1] == b[j - 1] { 2 } else { -3 }, score[i - 1][j] - 4, score[i][j - 1] - 4);
        max(for i in 0..=m { score[i][n] }, for j in 0..=n { score[m][j] })
    }
}

fn local_end_by_hand(a: &[u8], b: &[u8]) -> Option<(i32, (usize, usize))> {
    let (mut row, mut best) = (vec![0; b.len()], (0, (0, 0)));
    for (i, &x) in (1..).zip(a) {
        let (mut diagonal, mut left) = (0, 0);
        for (j, (above, &y)) in (1..).zip(row.iter_mut().zip(b)) {
            left = (diagonal + if x == y { 2 } else { -3 }).max(0).max(*above - 4).max(left - 4);
            diagonal = std::mem::replace(above, left);
            if left > best.0 {
                best = (left, (i, j));
            }
        }
    }
    Some(best)
}

fn overlap_by_hand(a: &[u8], b: &[u8]) -> i32 {
    let (mut row, mut best) = (vec![0; b.len()], 0);
    for &x in a {
        let (mut diagonal, mut left) = (0, 0);
        for (above, &y) in row.iter_mut().zip(b) {
            left = (diagonal + if x == y { 2 } else { -3 }).max(*above - 4).max(left - 4);
            diagonal = std::mem::replace(above, left);
        }
        best = best.max(left);
    }
    row.into_iter().fold(best, i32::max)
}

pub fn run() {
    let input = |rng: &mut fastrand::Rng| related(rng, 5000);
    let work = "local alignment with `argmax()`, 5000 x 5000";
    against_loop(work, "rolling row", 6.0, input, |[a, b]| local_end(a, b), |[a, b]| local_end_by_hand(a, b));
    let work = "overlap alignment, 5000 x 5000";
    against_loop(work, "rolling row", 6.0, input, |[a, b]| overlap(a, b), |[a, b]| overlap_by_hand(a, b));
}
