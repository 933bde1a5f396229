//! Probability: a cell is the mean of the cells that chance may lead to.

use dp_runtime::prelude::*;

const KNIGHT_MOVES: [(i8, i8); 8] = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

dp! {
    /// Soup Servings: with `a` and `b` portions of 25 ml left, `chance[a][b]` is the chance that soup A runs out first,
    /// plus half the chance that both run out together.
    pub fn soup_servings(ml: usize) -> f64 {
        let portions = ml.div_ceil(25);
        state chance[a in 1..=portions][b in 1..=portions]: f64;
        sentinel chance[a][b] = 0.5 if a <= 0 && b <= 0;
        sentinel chance[a][_] = 1.0 if a <= 0;
        sentinel chance = 0.0;
        chance[a][b] = sum(for k in 0..4 { chance[a - 4 + k][b - k] }) / 4.0;
        chance[portions][portions]
    }

    /// New 21 Game, which draws from `1..=highest` until it has `stop` points: `chance[p]` is the chance of ending with
    /// at most `limit` from `p` points.
    pub fn new_21_game(limit: usize, stop: usize, highest: usize) -> f64 {
        state chance[p in 0..stop + highest]: f64;
        base chance[p] = if p <= limit { 1.0 } else { 0.0 } if p >= stop;
        chance[p] = sum(for draw in 1..=highest { chance[p + draw] }) / highest as f64;
        chance[0]
    }

    /// Knight Probability: `stays[k][i][j]` is the chance that `k` random moves from `(i, j)` stay on the board.
    pub fn knight_probability(n: usize, moves: usize, (row, column): (usize, usize)) -> f64 {
        state stays[k in 0..=moves][i in 0..n][j in 0..n]: f64;
        sentinel stays = 0.0;
        base stays[0][_][_] = 1.0;
        stays[k][i][j] = sum(for (down, right) in KNIGHT_MOVES { stays[k - 1][i + down][j + right] }) / 8.0;
        stays[moves][row][column]
    }
}

fn main() {
    println!("Soup Servings: {}", soup_servings(100));
    println!("New 21 Game: {:.5}", new_21_game(21, 17, 10));
    println!("Knight Probability: {}", knight_probability(3, 2, (0, 0)));
}
