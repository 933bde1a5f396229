// Functions that cannot have a batch.

use dp_runtime::prelude::*;

dp! {
    #[dp(batch)]
    fn nothing_listed(n: usize) -> usize {
        n
    }

    #[dp(batch(wrod, x, n, n))]
    fn wrongly_listed(word: &str, (x, y): (usize, usize), n: usize) -> usize {
        word.len() + x + y + n
    }

    #[dp(batch(n))]
    fn not_copied(n: usize, weights: Vec<u32>) -> u32 {
        weights[n]
    }

    #[dp(batch(n), poll = |_, _| std::ops::ControlFlow::Continue(()))]
    fn polled(n: usize) -> usize {
        n
    }

    #[dp(batch(n))]
    fn mistaken(n: usize) -> usize {
        state t[i in 0..=n]: usize;
        t[n]
    }
}

struct Counter(usize);

impl Counter {
    dp! {
        #[dp(batch(n))]
        fn add(&mut self, n: usize) {
            self.0 += n;
        }
    }
}

impl From<usize> for Counter {
    dp! {
        #[dp(batch(n))]
        fn from(n: usize) -> Self {
            Self(n)
        }
    }
}

fn main() {
    let _: Vec<usize> = mistaken_batch(&[1]);
}
