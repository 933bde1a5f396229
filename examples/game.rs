//! Games: a cell is the lead of the player to move, so the other's best reply is subtracted.

use dp_runtime::prelude::*;

dp! {
    /// Stone Game III, where a move takes the next one to three stones: `lead[i]` is the mover's lead on `stones[i..]`.
    pub fn stone_game(stones: &[i32]) -> i64 {
        let n = stones.len();
        state lead[i in 0..=n]: i64;
        base lead[n] = 0;
        lead[i] = max(for end in i + 1..=n.min(i + 3) { sum(for k in i..end { stones[k] }) - lead[end] });
        lead[0]
    }

    /// Predict the Winner, where a move takes either end: `lead[i][j]` is the mover's lead on `a[i..=j]`.
    pub fn first_player_lead(a: &[i32]) -> i64 {
        let n = a.len();
        state lead[i in 0..n][j in i..n]: i64;
        sentinel lead = 0;
        lead[i][j] = max(a[i] - lead[i + 1][j], a[j] - lead[i][j - 1]);
        lead[0][n - 1]
    }
}

fn main() {
    println!("Stone Game III: the first player leads by {}", stone_game(&[1, 2, 3, -9]));
    println!("Predict the Winner: the first player leads by {}", first_player_lead(&[1, 5, 233, 7]));
}
