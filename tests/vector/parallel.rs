//! Stencils on several threads, in pools of each size.

use crate::{cells, check, grid, letters, tabulate};
use dp_runtime::__private::with_eager_threads;
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

dp! {
    #[dp(parallel, require(rolling, simd), memory = memory)]
    fn best_run(a: &[u8], b: &[u8], reward: i32, memory: usize) -> (Option<i32>, i32) {
        state run[i in 0..=a.len()][j in 0..=b.len()]: i32;
        base run[i][j] = i if i == 0 || j == 0;
        run[i][j] = max(run[i - 1][j] - 1, run[i][j - 1] - 2, if a[i - 1] == b[j - 1] { run[i - 1][j - 1] + reward });
        (run.max(), run[a.len()][b.len()])
    }

    #[dp(parallel, require(simd))]
    fn seams(g: &[Vec<i32>]) -> Vec<i32> {
        let (m, n) = shape(g);
        state seam[i in 0..m][j in 0..n]: i32;
        sentinel seam = 0;
        seam[i][j] = g[i][j] + max(seam[i + 1][j - 1], seam[i + 2][j], seam[i][j + 1] - 50);
        cells(&seam.table())
    }

    #[dp(parallel, require(rolling, simd))]
    try fn richest(m: usize, n: usize, column: usize, gain: &(dyn Fn(usize, usize) -> i32 + Sync)) -> Result<i32, Error> {
        state sum[i in 0..m][j in 0..n]: i32;
        sentinel sum = 0;
        sum[i][j] = max(sum[i - 1][j], sum[i][j - 1]) + gain(i, j);
        Ok(sum[m - 1][column])
    }
}

const AMPLE: usize = 1 << 30;
const M: usize = 100;
const N: usize = 300;

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn on_threads<R: Send>(threads: usize, test: impl FnOnce() -> R + Send) -> R {
    pool(threads).install(|| with_eager_threads(test))
}

fn best_run_by_hand(a: &[u8], b: &[u8], reward: i32) -> (Option<i32>, i32) {
    let all = tabulate::<i32>(a.len() + 1, b.len() + 1, |i, j, near| match (near(-1, 0), near(0, -1), near(-1, -1)) {
        (Some(up), Some(left), Some(both)) => {
            (up - 1).max(left - 2).max(if a[i - 1] == b[j - 1] { both + reward } else { i32::MIN })
        }
        _ => i32::try_from(i).unwrap(),
    });
    (all.iter().copied().max(), all[all.len() - 1])
}

/// `richest` where every cell gains 1, after `visit` has seen it.
fn ones(visit: impl Fn(usize, usize) + Sync) {
    let gain = |i, j| {
        visit(i, j);
        1
    };
    assert_eq!(richest(M, N, N - 1, &gain).unwrap(), i32::try_from(M + N - 1).unwrap());
}

#[test]
fn any_pool_gives_the_same_cells() {
    let mut rng = fastrand::Rng::with_seed(1);
    // The larger values outgrow 16 bits part of the way down.
    for (threads, m, n, most) in
        [(1, 70, 130, 3), (2, 129, 128, 3), (2, 200, 255, 300), (3, 260, 60, 900), (7, 150, 390, 400)]
    {
        let (a, b, g) = (letters(&mut rng, m), letters(&mut rng, n), grid(m, n, || rng.i32(0..most)));
        let mut all = tabulate::<i32>(m, n, |i, j, near| {
            let at = |down, right| near(down, right).unwrap_or(0);
            g[m - 1 - i][n - 1 - j] + at(-1, 1).max(at(-2, 0)).max(at(0, -1) - 50)
        });
        all.reverse();
        on_threads(threads, || {
            check(&best_run_by_hand(&a, &b, most), true, || best_run(&a, &b, most, AMPLE));
            check(&all, true, || seams(&g));
        });
    }
}

#[test]
fn many_callers_inside_and_outside_the_pool() {
    let mut rng = fastrand::Rng::with_seed(2);
    let (a, b) = (letters(&mut rng, 200), letters(&mut rng, 270));
    let expected = best_run_by_hand(&a, &b, 3);
    let solve = || assert_eq!(with_eager_threads(|| best_run(&a, &b, 3, AMPLE)), expected);
    pool(2).scope(|scope| (0..6).for_each(|_| scope.spawn(|_| solve())));
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(solve))));
}

/// The threads that compute cells of an `m` by `n` table. The first to finish row 8 waits a while for a second.
fn threads_used(m: usize, n: usize, awaited: Duration) -> usize {
    let (seen, arrived) = (Mutex::new(HashSet::<ThreadId>::new()), Condvar::new());
    let gain = |i, j| {
        if j == 0 && i >= 8 {
            seen.lock().unwrap().insert(thread::current().id());
            arrived.notify_all();
        }
        if (i, j) == (8, n - 1) {
            drop(arrived.wait_timeout_while(seen.lock().unwrap(), awaited, |seen| seen.len() < 2));
        }
        1
    };
    assert_eq!(richest(m, n, n - 1, &gain).unwrap(), i32::try_from(m + n - 1).unwrap());
    seen.into_inner().unwrap().len()
}

#[test]
fn a_large_table_is_shared_and_a_small_one_is_not() {
    let pool = pool(2);
    assert_eq!(pool.install(|| threads_used(260, 8100, Duration::from_secs(60))), 2);
    assert_eq!(pool.install(|| threads_used(260, 800, Duration::from_millis(50))), 1);
}

#[test]
fn a_fault_counts_only_where_the_answer_needs_it() {
    for (row, column) in [(1, 1), (40, 200), (70, 129), (M - 1, N - 1)] {
        let gain = |i, j| if (i, j) == (row, column) { i32::MAX } else { 1 };
        let solve = |asked| richest(M, N, asked, &gain).map_err(|error| error.kind());
        on_threads(3, || {
            assert_eq!(solve(column), Err(ErrorKind::Overflow));
            assert_eq!(solve(column - 1), Ok(i32::try_from(M + column - 1).unwrap()));
        });
    }
}

#[test]
fn a_panic_reaches_the_caller() {
    // In the margin, a thread panics while it holds the tables.
    for cell in [(5, 200), (20, 0), (20, 130), (M - 1, N - 1)] {
        let solve = || ones(|i, j| assert!((i, j) != cell, "the rule's own message"));
        let payload = on_threads(3, || catch_unwind(AssertUnwindSafe(solve))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"the rule's own message"));
    }
}

#[test]
fn a_rule_may_use_the_pool_or_stall() {
    for threads in [2, 4] {
        on_threads(threads, || {
            ones(|_, j| {
                if j % 100 == 0 {
                    rayon_core::join(thread::yield_now, rayon_core::yield_now);
                }
            });
        });
    }
    for cell in [(20, 0), (20, 280)] {
        let is_first = AtomicBool::new(true);
        on_threads(3, || {
            ones(|i, j| {
                if (i, j) == cell && is_first.swap(false, Ordering::Relaxed) {
                    thread::sleep(Duration::from_millis(300));
                }
            });
        });
    }
}

#[test]
fn a_tight_budget_means_fewer_threads() {
    let mut rng = fastrand::Rng::with_seed(3);
    let (a, b) = (letters(&mut rng, 200), letters(&mut rng, 270));
    let expected = best_run_by_hand(&a, &b, 3);
    for kib in [3, 8, 12, 16, 24, 32] {
        assert_eq!(on_threads(4, || best_run(&a, &b, 3, kib << 10)), expected);
    }
}
