// Rules that would have an effect.

use dp_runtime::prelude::*;

dp! {
    fn returns(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = if i > 9 { return 0 } else { 1 };
        t[n]
    }

    fn propagates(a: &[u32]) -> Option<u32> {
        state t[i in 0..9]: u32;
        t[i] = a.get(i)?;
        Some(t[0])
    }

    fn assigns(n: usize) -> u32 {
        let (mut calls, mut seen) = (0, [false; 9]);
        state t[i in 0..=n]: u32;
        t[i] = {
            calls += 1;
            seen[i] = true;
            1
        };
        t[n]
    }

    fn borrows_mutably(n: usize) -> u32 {
        let mut calls = 0;
        state t[i in 0..=n]: u32;
        t[i] = std::mem::replace(&mut calls, 1);
        t[n]
    }
}

fn main() {}
