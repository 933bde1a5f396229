// Options that are unknown, or that the plan cannot meet.

use dp_runtime::prelude::*;

dp! {
    #[dp(memroy = 1024)]
    fn unknown_option(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        t[n]
    }

    #[dp(require(fast))]
    fn unknown_requirement(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        t[n]
    }

    #[dp(memory = 1024, memory = 2048)]
    fn repeated_option(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        t[n]
    }

    #[dp(memory)]
    fn option_without_its_value(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        t[n]
    }

    #[dp(require(tabulated))]
    fn not_tabulated(n: usize) -> u32 {
        state t[k: usize]: u32;
        t[k] = 1;
        t[n]
    }

    #[dp(require(rolling))]
    fn not_rolling(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        base t[0] = 1;
        t[i] = t[i / 2] + 1;
        fill forward;
        t[n]
    }

    #[dp(require(simd))]
    fn not_vectorised(n: usize) -> String {
        state t[i in 0..=n][j in 0..=n]: String;
        sentinel t = String::new();
        t[i][j] = t[i - 1][j] + &t[i][j - 1];
        t[n][n]
    }

    #[dp(parallel)]
    fn not_shared(n: usize, step: &std::cell::Cell<u32>) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = step.get();
        fill memo;
        t[n]
    }
}

fn main() {}
