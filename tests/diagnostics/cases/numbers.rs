// Mistakes of arithmetic, each with its way out.

use dp_runtime::prelude::*;

dp! {
    fn expectation(n: usize) -> f64 {
        state e[i in 0..=n]: f64;
        sentinel e = 0;
        e[i] = 1 + 0.5 * e[i] + 0.5 * e[i + 1];
        e[0]
    }

    fn pushing(n: usize) -> u64 {
        state t[i in 0..=n]: u64;
        t[i + 1] += t[i];
        t[n]
    }

    fn inverse_alone(n: usize) -> u64 {
        state t[i in 0..=n]: u64 inverse;
        t[i] = 1 / i;
        t[n]
    }

    fn rounded_solutions(n: usize) -> u64 {
        state whole[i in 0..=n]: u64;
        sentinel whole = 0;
        whole[i] = max(whole[i - 1], whole[i - 2] + 1);
        state real: f32;
        real = whole[n] + 0.5;
        real.count_best::<u64>()
    }
}

fn main() {}
