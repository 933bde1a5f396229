// Orders that cannot work.

use dp_runtime::prelude::*;

dp! {
    fn wrong_direction(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        sentinel t = 0;
        t[i] = t[i + 1] + 1;
        fill forward;
        t[0]
    }

    fn interval_filled_forward(n: usize) -> u32 {
        state t[i in 0..n][j in i..n]: u32;
        base t[i][i] = 1;
        t[i][j] = min(for k in i..j { t[i][k] + t[k + 1][j] });
        fill forward;
        t[0][n - 1]
    }

    fn wrong_inner_direction(n: usize) -> u32 {
        state t[i in 0..=n][j in 0..=n]: u32;
        sentinel t = 0;
        t[i][j] = t[i - 1][j] + t[i][j - 1];
        fill i up, j down;
        t[n][n]
    }

    fn needs_itself(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0] = 0;
        t[i] = min(t[i], t[i - 1] + 1);
        t[n]
    }

    fn both_directions(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        sentinel t = 0;
        t[i] = 1 + min(t[i - 1], t[i + 1]);
        t[n]
    }

    fn unknown_fill(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        fill backward;
        t[n]
    }

    fn unknown_direction(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        fill i forward;
        t[n]
    }

    fn unknown_index(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        fill k up;
        t[n]
    }

    fn two_fills(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        fill forward;
        fill memo;
        t[n]
    }
}

fn main() {}
