use dp_runtime::prelude::*;

dp! {
    fn two_ends(n: usize) -> i32 {
        state t[i in 0..n]: i32 in 0..=9;
        t[i] = 1;
        t[0]
    }

    fn open_end(n: usize) -> i32 {
        state t[i in 0..n]: i32 in ..9;
        t[i] = 1;
        t[0]
    }

    fn residues(n: usize) -> u32 {
        state t[i in 0..n]: u32 mod 7 in ..=3;
        t[i] = 1;
        t[0]
    }

    fn unsigned(n: usize) -> u32 {
        state t[i in 0..n]: u32 in 3..;
        t[i] = 1;
        t[0]
    }

    fn truths(n: usize) -> bool {
        state t[i in 0..n]: bool in ..=1;
        t[i] = true;
        t[0]
    }

    fn against_the_bound(a: &[i32]) -> u64 {
        state t[i in 0..a.len()]: i32 in ..=9;
        sentinel t = 0;
        t[i] = max(t[i - 1], t[i - 2] + a[i]);
        t.count_best::<u64>(a.len() - 1)
    }
}

fn main() {}
