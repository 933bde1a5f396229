//! Long chains of cells need no deep stack, and no repeated work.

use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::cell::Cell;

fn on_a_small_stack<T: Send>(run: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(256 << 10).spawn_scoped(scope, run).unwrap().join().unwrap()
    })
}

#[test]
fn a_memoised_fill_goes_ten_million_deep() {
    dp! {
        fn chain(n: usize) -> u32 {
            state t[i in 0..=n]: u32;
            base t[0] = 0;
            t[i] = t[i - 1] + 1;
            fill memo;
            t[n]
        }
    }
    assert_eq!(on_a_small_stack(|| chain(10_000_000)), 10_000_000);
}

#[test]
fn hashed_tables_large_cells_and_stacked_systems_go_deep_too() {
    dp! {
        fn alternating(n: u32) -> bool {
            state even[k: u32]: bool;
            state odd[k: u32]: bool;
            even[k] = k == 0 || odd[k - 1];
            odd[k] = k != 0 && even[k - 1];
            even[n]
        }

        fn large_cells(n: usize) -> u64 {
            state t[i in 0..=n]: [u64; 128];
            base t[0] = [0; 128];
            t[i] = t[i - 1].map(|x| x + 1);
            fill memo;
            t[n][127]
        }

        fn stacked(n: usize) -> usize {
            state a[i: usize]: usize;
            sentinel a = 0;
            a[i] = a[i - 1] + 1;
            fill memo;
            state b[i: usize]: usize;
            sentinel b = a[n];
            b[i] = b[i - 1] + 1;
            fill memo;
            state c[i: usize]: usize;
            sentinel c = b[n];
            c[i] = c[i - 1] + 1;
            c[n]
        }
    }
    assert!(on_a_small_stack(|| alternating(100_000)));
    assert_eq!(on_a_small_stack(|| large_cells(2000)), 2000);
    assert_eq!(on_a_small_stack(|| stacked(9999)), 30_000);
}

#[test]
fn a_fault_at_the_bottom_of_a_deep_chain_comes_up() {
    every_fill! {
        try fn bottomless(n: usize) -> Result<u32, Error> {
            state t[i in 0..=n]: u32;
            t[i] = t[i - 1] + 1;
            fill forward;
            Ok(t[n])
        }
    }
    assert_eq!(on_a_small_stack(|| bottomless(200_000)), Err(ErrorKind::OutOfRange));
}

#[test]
fn a_wide_reducer_over_deep_chains_is_not_run_again_for_each() {
    const CHAINS: usize = 2000;
    dp! {
        fn total(depth: usize, round: &dyn Fn(usize) -> usize) -> u64 {
            state t[chain in 0..=CHAINS][k in 0..=depth]: u64;
            base t[CHAINS][_] = sum(for other in 0..CHAINS { t[round(other)][depth] });
            base t[_][0] = 0;
            t[chain][k] = t[chain][k - 1] + 1;
            fill memo;
            t[CHAINS][0]
        }
    }
    let (total, rounds) = on_a_small_stack(|| {
        let rounds = Cell::new(0);
        let counted = |chain| {
            rounds.set(rounds.get() + 1);
            chain
        };
        (total(1000, &counted), rounds.get())
    });
    assert_eq!(total, 2_000_000);
    assert!(rounds <= 10 * CHAINS, "the reducer ran {rounds} rounds");
}

#[test]
fn a_path_may_be_a_million_cells_long() {
    let [tabulated, _, memoised] = fills! {
        fn way(n: usize, labels: bool) -> Vec<usize> {
            state t[i in 0..n]: u32;
            sentinel t = 0;
            t[i] = pick(i, t[i - 1] + 1);
            fill forward;
            if labels { t.picks(n - 1) } else { t.path(n - 1) }
        }
    };
    for (way, cells, labels) in [(tabulated, 1_000_000, false), (memoised, 1_000_000, true), (tabulated, 50_000, true)]
    {
        assert!(on_a_small_stack(|| way(cells, labels)).into_iter().eq((0..cells).rev()));
    }
}
