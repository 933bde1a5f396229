// Several mistakes are reported together, and callers see the signature that was written.

use dp_runtime::prelude::*;

dp! {
    struct Misplaced;

    fn after_a_struct() -> u32 {
        0
    }
}

dp! {
    pub fn several(n: usize) -> u32 {
        state t[i in 0..=n][j in 0..=n]: u32;
        base t[0] = 1;
        t[i][j] += 1;
        t[i + 1][j] = 2;
        t[i][j] = if i > 0 { t[i - 1][j] };
        fill sideways;
        t.last()
    }

    pub try fn fallible<T: Copy>(items: &[T]) -> Result<T, dp_runtime::Error> {
        state t[i in 0..items.len()];
        Ok(t[0])
    }

    pub fn opaque(n: usize) -> impl Iterator<Item = u32> {
        state t[i in 0..=n]: u32;
        (0..n).map(|i| t[i]).collect::<Vec<_>>().into_iter()
    }

    pub fn sound(n: usize) -> u32 {
        state t[i in 0..=n]: u32;
        t[i] = 1;
        t[n]
    }
}

fn main() {
    let _: u32 = several(1) + sound(1) + after_a_struct() + opaque(1).sum::<u32>();
    let _: Result<char, _> = fallible(&['a']);
}
