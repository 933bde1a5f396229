//! Counting modulo a number: the state names the modulus once, and the rules never mention it.

use dp_runtime::prelude::*;

/// The prime by which the counts are reduced.
pub const MODULUS: u32 = 1_000_000_007;

dp! {
    /// Out of Boundary Paths: `ways[k][i][j]` counts the walks from `(i, j)` that leave the grid within `k` moves.
    pub fn out_of_boundary_paths(m: usize, n: usize, moves: usize, (row, column): (usize, usize)) -> u32 {
        state ways[k in 0..=moves][i in 0..m][j in 0..n]: u32 mod MODULUS;
        sentinel ways = 1;
        base ways[0][_][_] = 0;
        ways[k][i][j] = ways[k - 1][i - 1][j] + ways[k - 1][i + 1][j] + ways[k - 1][i][j - 1] + ways[k - 1][i][j + 1];
        ways[moves][row][column]
    }

    /// Number of Ways to Form a Target String: `ways[i][k]` counts the ways to spell `target[..i]` from rising columns
    /// among the first `k` of the equally long `words`, of which `have[k][letter]` hold `letter` in column `k`.
    pub fn ways_to_form_target(words: &[&[u8]], target: &[u8]) -> u32 {
        let (_, width) = shape(words);
        state have[k in 0..width][letter: u8]: usize;
        state ways[i in 0..=target.len()][k in 0..=width]: u32 mod MODULUS;
        have[k][letter] = words.iter().filter(|word| word[k] == letter).count();
        base ways[0][_] = 1;
        base ways[_][0] = 0;
        ways[i][k] = ways[i][k - 1] + ways[i - 1][k - 1] * have[k - 1][target[i - 1]];
        ways[target.len()][width]
    }
}

fn main() {
    println!("Out of Boundary Paths: {}", out_of_boundary_paths(1, 3, 3, (0, 1)));
    println!("Ways to Form a Target String: {}", ways_to_form_target(&[b"acca", b"bbbb", b"caca"], b"aba"));
}
