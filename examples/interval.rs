//! Intervals: a cell stands for the run `i..=j`, so the table is a triangle.

use dp_runtime::prelude::*;

dp! {
    /// Longest Palindromic Subsequence: `len[i][j]` is its length within `s[i..=j]`.
    pub fn longest_palindromic_subsequence(s: &[u8]) -> u32 {
        let n = s.len();
        state len[i in 0..n][j in i..n]: u32;
        sentinel len = 0;
        base len[i][i] = 1;
        len[i][j] = len[i + 1][j - 1] + 2 if s[i] == s[j];
        len[i][j] = max(len[i + 1][j], len[i][j - 1]);
        len[0][n - 1]
    }

    /// Matrix chain, where matrix `i` is `p[i]` by `p[i + 1]` and there is at least one: `cost[i][j]` is the fewest
    /// multiplications that give the product of matrices `i..=j`.
    pub fn matrix_chain(p: &[u64]) -> (u64, String) {
        let n = p.len() - 1;
        state cost[i in 0..n][j in i..n]: u64;
        base cost[i][i] = 0;
        cost[i][j] = min(for k in i..j { cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1] });
        (cost[0][n - 1], brackets(n, &cost.path(0, n - 1)))
    }
}

/// Writes `A1` to `An` with brackets round each of the `products` that has several factors.
fn brackets(n: usize, products: &[(usize, usize)]) -> String {
    let mut factors: Vec<String> = (1..=n).map(|number| format!("A{number}")).collect();
    for &(first, last) in products.iter().filter(|(first, last)| first < last) {
        factors[first].insert(0, '(');
        factors[last].push(')');
    }
    factors.join(" ")
}

fn main() {
    println!("Longest Palindromic Subsequence: {}", longest_palindromic_subsequence(b"character"));
    let (cost, brackets) = matrix_chain(&[30, 35, 15, 5, 10, 20, 25]);
    println!("Matrix chain: {cost}, {brackets}");
}
