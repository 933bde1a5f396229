//! `parallel` beside other users of rayon. Nothing else in this binary may use the global pool.

use dp_runtime::prelude::*;
use rayon_core::ThreadPoolBuilder;
use std::sync::{Arc, Barrier, mpsc};
use std::time::Duration;

dp! {
    #[dp(parallel)]
    fn least_squares(n: usize) -> u64 {
        state cost[parts in 1..=4][j in 0..=n]: u64;
        base cost[1][j] = j * j;
        cost[parts][j] = min(for k in 0..=j { cost[parts - 1][k] + (j - k) * (j - k) });
        cost[4][n]
    }

    #[dp(parallel)]
    fn edit(a: &[u8], b: &[u8]) -> u32 {
        state d[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base d[0][_] = j;
        base d[_][0] = i;
        d[i][j] = min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]));
        d[a.len()][b.len()]
    }
}

#[test]
fn a_small_call_starts_no_pool_and_a_large_one_waits_for_none() {
    assert_eq!((least_squares(8), edit(b"kitten", b"sitting")), (4 * 2 * 2, 3));
    ThreadPoolBuilder::new().num_threads(2).build_global().expect("the pool has not started");

    // Like the consumers of `par_bridge`, the pool's threads wait for the caller.
    let barrier = Arc::new(Barrier::new(3));
    for barrier in [barrier.clone(), barrier.clone()] {
        rayon_core::spawn(move || _ = [barrier.wait(), barrier.wait()]);
    }
    barrier.wait();
    let (send, results) = mpsc::channel();
    std::thread::spawn(move || send.send((least_squares(1200), edit(&[1; 600], &[2; 4000]))));
    let results = results.recv_timeout(Duration::from_secs(300));
    barrier.wait();
    assert_eq!(results, Ok((4 * 300 * 300, 4000)));
}
