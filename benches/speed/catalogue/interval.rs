//! Intervals.

#[allow(dead_code)]
#[path = "../../../examples/interval.rs"]
mod example;

use super::catalogue_row;

fn longest_palindromic_subsequence(s: &[u8]) -> u32 {
    let mut len = vec![1; s.len()];
    for (i, &first) in s.iter().enumerate().rev() {
        let (mut inner, mut left) = (0, 1);
        for (below, &last) in len[i + 1..].iter_mut().zip(&s[i + 1..]) {
            left = if first == last { inner + 2 } else { left.max(*below) };
            inner = std::mem::replace(below, left);
        }
    }
    len[s.len() - 1]
}

fn matrix_chain(p: &[u64]) -> (u64, String) {
    fn brackets(split: &[Vec<usize>], i: usize, j: usize) -> String {
        if i == j {
            return format!("A{}", i + 1);
        }
        format!("({} {})", brackets(split, i, split[i][j]), brackets(split, split[i][j] + 1, j))
    }
    let n = p.len() - 1;
    let (mut cost, mut split) = (vec![vec![0; n]; n], vec![vec![0; n]; n]);
    for i in (0..n).rev() {
        for j in i + 1..n {
            let mut best = (u64::MAX, i);
            for k in i..j {
                let total = cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1];
                if total < best.0 {
                    best = (total, k);
                }
            }
            (cost[i][j], split[i][j]) = best;
        }
    }
    (cost[0][n - 1], brackets(&split, 0, n - 1))
}

pub fn run() {
    catalogue_row(
        "longest palindromic subsequence, 3000",
        "rolling row",
        |rng| (0..3000).map(|_| rng.u8(b'a'..=b'z')).collect::<Vec<_>>(),
        |s| example::longest_palindromic_subsequence(s),
        |s| longest_palindromic_subsequence(s),
    );
    catalogue_row(
        "matrix chain with its brackets, 300",
        "textbook table",
        |rng| (0..=300).map(|_| rng.u64(1..1000)).collect::<Vec<_>>(),
        |p| example::matrix_chain(p),
        |p| matrix_chain(p),
    );
}
