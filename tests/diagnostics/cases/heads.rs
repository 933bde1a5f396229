// Mistakes left of the `=`, and clauses that no cell can reach.

use dp_runtime::prelude::*;

dp! {
    fn pushes(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0] = 1;
        t[i + 1] = t[i] * 2;
        t[n]
    }

    fn swaps_indices(n: usize) -> u32 {
        state t[i in 0..=n][j in 0..=n]: u32;
        t[j][i] = 1;
        t[n][n]
    }

    fn range(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0..2] = 1;
        t[i] = t[i - 2];
        t[n]
    }

    fn alternatives(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0 | 1] = 1;
        t[i] = t[i - 2];
        t[n]
    }

    fn accumulates(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0] = 1;
        t[i] += t[i - 1];
        t[n]
    }

    fn misspelt_index(n: usize) -> u32 {
        state t[i in 0..=n][j in 0..=n]: u32;
        t[i][k] = 1;
        t[n][n]
    }

    fn misspelt_table(n: usize) -> u32 {
        state ways[i in 0..=n]: u32;
        base ways[0] = 1;
        wasy[i] = ways[i - 1];
        ways[n]
    }

    fn too_few_subscripts(n: usize) -> u32 {
        state t[i in 0..=n][j in 0..=n]: u32;
        base t[0] = 1;
        t[i][j] = t[i - 1][j];
        t[n][n]
    }

    fn comma(n: usize) -> u32 {
        state t[i in 0..=n][j in 0..=n]: u32;
        t[i, j] = 1;
        t[n][n]
    }

    fn unreachable_rule(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        t[i] = 2 if i > 3;
        t[n]
    }

    fn rule_after_a_base_for_everything(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[_] = 0;
        t[i] = 2;
        t[n]
    }

    fn unreachable_sentinel(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        sentinel t = 0;
        sentinel t[-1] = 1;
        t[i] = t[i - 1];
        t[n]
    }

    fn guard_with_else(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1 if i > 0 else 0;
        t[n]
    }

    fn guard_before_the_value(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[i] if i < 2 = 1;
        t[n]
    }

    fn cut_off(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        let step = 2;
        base t[0] = 0;
        t[i] = t[i - 1] + step;
        fill forward;
        t[n]
    }

    fn rule_in_a_later_system(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0] = 0;
        fill forward;
        state u[i in 0..=n]: u32;
        t[i] = 1;
        u[i] = t[i];
        u[n]
    }

    fn rule_in_a_loop(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0] = 0;
        for i in 1..=n {
            t[i] = t[i - 1] + 1;
        }
        t[n]
    }

    fn missing_semicolon(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0] = 1
        t[i] = t[i - 1];
        t[n]
    }
}

fn main() {}
