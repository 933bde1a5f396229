//! A stencil on two threads, against what the same two gain on jobs that share nothing.

use crate::harness::{Baseline, compare, is_wanted};
use crate::inputs::dna;
use dp_runtime::prelude::*;

/// An edit distance in which only a lesser letter costs anything to replace. The wavefront takes it.
macro_rules! distance {
    ($(#[$options:meta])? $name:ident) => {
        dp! {
            $(#[$options])?
            fn $name(a: &[u8], b: &[u8]) -> u32 {
                state dist[i in 0..=a.len()][j in 0..=b.len()]: u32;
                base dist[0][_] = j;
                base dist[_][0] = i;
                dist[i][j] = min(dist[i - 1][j] + 1, dist[i][j - 1] + 1, dist[i - 1][j - 1] + u32::from(a[i - 1] < b[j - 1]));
                dist[a.len()][b.len()]
            }
        }
    };
}

distance!(distance_alone);
distance!(
    #[dp(parallel)]
    distance_in_parallel
);

/// Every solver does the job twice, so the ratio to two jobs side by side is the share of their gain.
pub fn run() {
    for (side, target) in [(40_000, Some(0.85)), (126_000, None)] {
        let work = format!("a stencil twice with `parallel` on two threads, {side} x {side}");
        if !is_wanted(&work) {
            continue;
        }
        let pool = rayon_core::ThreadPoolBuilder::new().num_threads(2).build().expect("two threads can start");
        let (a, b) = (dna(side, 1), dna(side, 2));
        let alone = || distance_alone(&a, &b);
        let baselines = [
            Baseline { name: "one thread", target: None, run: &|| Some((alone(), alone())) },
            Baseline { name: "two jobs side by side", target, run: &|| Some(pool.join(alone, alone)) },
        ];
        compare(&work, &|| pool.install(|| (distance_in_parallel(&a, &b), distance_in_parallel(&a, &b))), &baselines);
    }
}
