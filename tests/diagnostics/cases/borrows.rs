// What rules read stays borrowed until the last read.

use dp_runtime::prelude::*;

dp! {
    fn changed_before_the_last_read(mut a: Vec<u32>) -> u32 {
        state t[i in 0..a.len()]: u32;
        t[i] = a[i];
        a.clear();
        t[0]
    }

    fn assigned_before_the_last_read(mut step: u32) -> u32 {
        state t[i in 0..9]: u32;
        t[i] = step;
        step += 1;
        t[0] + step
    }
}

fn main() {}
