//! Independent cells under `#[dp(parallel)]`.

use crate::{kind, lists};
use dp_runtime::__private::with_eager_threads;
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

dp! {
    #[dp(parallel)]
    try fn cheapest_parts(a: &[i64], parts: usize, seen: &(dyn Fn() + Sync)) -> Result<i64, Error> {
        let n = a.len();
        state before[j in 0..=n]: i64;
        base before[0] = 0;
        before[j] = before[j - 1] + a[j - 1];
        fill forward;
        state cost[p in 0..=parts][j in 0..=n]: i64;
        base cost[0][0] = 0;
        base cost[0][_] = INF;
        cost[p][j] = min(for k in 0..=j {
            seen();
            cost[p - 1][k] + (before[j] - before[k]) * (before[j] - before[k])
        });
        Ok(cost[parts][n])
    }

    #[dp(parallel)]
    fn products(m: usize, n: usize) -> Table<String, 3> {
        state text[i in 0..m][j in i..n][upper: bool]: String;
        text[i][j][upper] = format!("{} {upper}", i * j);
        text.table()
    }

    #[dp(parallel)]
    fn memoised_below(n: usize) -> u64 {
        state triangle[k: usize]: u64;
        base triangle[0] = 0;
        triangle[k] = triangle[k - 1] + k;
        fill memo;
        state twice[i in 0..n]: u64;
        twice[i] = 2 * triangle[i];
        twice[n - 1]
    }
}

fn cheapest_parts_by_hand(a: &[i64], parts: usize) -> i64 {
    let square = |part: &[i64]| part.iter().sum::<i64>().pow(2);
    let mut cost: Vec<i64> = (0..=a.len()).map(|j| square(&a[..j])).collect();
    for _ in 1..parts {
        cost = (0..=a.len()).map(|j| (0..=j).map(|k| cost[k] + square(&a[k..j])).min().unwrap()).collect();
    }
    cost[a.len()]
}

fn in_each_pool(test: impl Fn() + Sync) {
    for threads in [1, 2, 5] {
        let pool = rayon_core::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| with_eager_threads(&test));
    }
}

#[test]
fn threads_give_the_same_cells() {
    in_each_pool(|| {
        for a in lists(0..=9) {
            assert_eq!(kind(cheapest_parts(&a, 3, &|| ())), Ok(cheapest_parts_by_hand(&a, 3)));
        }
        let table = products(7, 9);
        assert_eq!(table.iter().count(), 2 * (3..=9).sum::<usize>());
        table.iter().for_each(|([i, j, upper], text)| assert_eq!(*text, format!("{} {}", i * j, upper == 1)));
        assert_eq!(memoised_below(100), 99 * 100);
    });
}

#[test]
fn a_fault_or_a_panic_on_a_thread_reaches_the_caller() {
    in_each_pool(|| assert_eq!(kind(cheapest_parts(&[1 << 32; 9], 2, &|| ())), Err(ErrorKind::Overflow)));
    let panicked = std::panic::catch_unwind(|| with_eager_threads(|| cheapest_parts(&[1; 9], 2, &|| panic!("rule"))));
    assert_eq!(panicked.unwrap_err().downcast_ref(), Some(&"rule"));
}

#[test]
fn eager_fills_leave_the_calling_thread() {
    let threads: Mutex<HashSet<ThreadId>> = Mutex::default();
    let note = || _ = threads.lock().unwrap().insert(thread::current().id());
    with_eager_threads(|| cheapest_parts(&[1; 9], 2, &note)).unwrap();
    assert!(threads.lock().unwrap().iter().any(|&id| id != thread::current().id()));
}
