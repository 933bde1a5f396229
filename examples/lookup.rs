//! Lookup tables that the compiler fills, so that the program only reads them.

use dp_runtime::prelude::*;

/// A move in the game takes so many stones from one pile. Whoever cannot move loses.
pub const MOVES: [u8; 3] = [1, 3, 4];

/// `BINOMIALS[n][k]` is `n` choose `k`, for every row that fits 64 bits.
pub static BINOMIALS: [[u64; 68]; 68] = binomials();

/// `WINNING_MOVE[n]` is the largest move that wins with `n` stones left, or 0 if none does.
pub static WINNING_MOVE: [u8; 101] = winning_moves();

dp! {
    const fn binomials<const N: usize>() -> [[u64; N]; N] {
        state choose[n in 0..N][k in 0..N]: u64;
        base choose[_][0] = 1;
        base choose[0][_] = 0;
        choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k];
        choose.array()
    }

    const fn winning_moves<const N: usize>() -> [u8; N] {
        state best[n in 0..N]: u8;
        best[n] = max(0, for taken in MOVES { if taken <= n && best[n - taken] == 0 { taken } });
        best.array()
    }
}

fn main() {
    println!("52 choose 5: {}", BINOMIALS[52][5]);
    println!("The winning moves with 1 to 14 stones: {:?}", &WINNING_MOVE[1..=14]);
}
