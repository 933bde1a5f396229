// Tables used where they cannot be.

use dp_runtime::prelude::*;

dp! {
    fn too_few_subscripts(n: usize) -> u32 {
        state t[i in 0..=n][j in 0..=n]: u32;
        t[i][j] = 1;
        t[n]
    }

    fn too_many_subscripts(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        t[n][0]
    }

    fn comma(n: usize) -> u32 {
        state t[i in 0..=n][j in 0..=n]: u32;
        sentinel t = 1;
        t[i][j] = t[i - 1, j];
        t[n][n]
    }

    fn misspelt_table(n: usize) -> u32 {
        state ways[i in 0..=n]: u32;
        base ways[0] = 1;
        ways[i] = way[i - 1];
        ways[n]
    }

    fn misspelt_index(n: usize) -> u32 {
        state t[row in 0..=n]: u32;
        base t[0] = 1;
        t[row] = t[rwo - 1];
        t[n]
    }

    fn rebound(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        let t = t[n];
        t
    }

    fn as_a_value(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        drop(t);
        0
    }

    fn sentinel_reads_its_system(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        sentinel t = t[0];
        t[i] = 1;
        t[n]
    }

    fn closure_in_a_rule(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0] = 1;
        t[i] = (0..i).map(|k| t[k]).sum();
        t[n]
    }

    try fn closure_in_a_try_fn(n: usize) -> Result<u32, dp_runtime::Error> {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        Ok((0..n).map(|k| t[k]).sum())
    }

    fn unknown_macro(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        twice!(t[n])
    }

    fn unknown_method(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        t.len() + t.argmx()
    }

    fn whole_of_a_hashed_table(n: usize) -> u32 {
        state t[k: usize]: u32;
        t[k] = 1;
        let _ = (t.argmin(), t.table());
        t.max().unwrap()
    }

    fn asked_in_its_own_rule(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = t.max().unwrap_or(0);
        t[n]
    }

    fn path_without_subscripts(n: usize) -> u32 {
        state t[i in 0..=n][j in 0..=n]: u32;
        t[i][j] = 1;
        t.path((n, n)).len() as u32
    }

    fn path_through_a_floor(n: usize) -> Vec<usize> {
        state t[i in 0..=n]: i32;
        sentinel t = 1;
        t[i] = max(1, min(t[i + 1], t[i + 2]) - 3);
        t.path(0)
    }
}

fn main() {}
