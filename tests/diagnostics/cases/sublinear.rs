use dp_runtime::prelude::*;

dp! {
    fn mixed(a: &[i64]) -> i64 {
        state t[i in 0..a.len()]: i64;
        t[i] = min(0, #[dp(sublinear)] for k in 0..i { t[k] + (a[i] ^ a[k]) });
        t[0]
    }

    fn rounded(a: &[f64]) -> f64 {
        state t[i in 0..a.len()]: f64;
        t[i] = sum(#[dp(sublinear)] for k in 0..i { a[k] });
        t[0]
    }

    fn memoised(n: usize) -> u64 {
        state t[i in 0..n]: u64;
        t[i] = sum(#[dp(sublinear)] for k in 0..i { t[k] });
        fill memo;
        t[0]
    }

    fn misspelt(n: usize) -> u64 {
        state t[i in 0..n]: u64;
        t[i] = sum(#[dp(linear)] for k in 0..i { t[k] });
        t[0]
    }
}

fn main() {}
