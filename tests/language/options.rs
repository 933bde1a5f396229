//! Section 10: `memory` and `require`.

use crate::{binomial, kind};
use dp_runtime::Error;
use dp_runtime::ErrorKind::TooLarge;
use dp_runtime::prelude::*;

const KIB: usize = 1024;

#[test]
fn memory_limits_one_call() {
    every_fill! {
        #[dp(memory = 256 * KIB)]
        try fn whole(n: usize) -> Result<u64, Error> {
            state t[i in 0..=n]: u64;
            base t[0] = 0;
            t[i] = t[i - 1] + t[i / 2] % 2 + 1;
            fill forward;
            Ok(min(t[n], 1))
        }
    }
    assert_eq!([whole(500), whole(100_000), whole(500)], [Ok(1), Err(TooLarge), Ok(1)]);
}

#[test]
fn the_limit_may_be_a_parameter_and_is_shared_by_the_tables() {
    dp! {
        #[dp(memory = bytes)]
        try fn two(bytes: u64) -> Result<u64, Error> {
            state a[i in 0..1000]: u64;
            state b[i in 0..1000]: u64;
            a[i] = i;
            b[i] = a[999 - i];
            fill forward;
            Ok(sum(for i in 0..1000 { a[i] + b[i] }))
        }
    }
    assert_eq!([two(20_000), two(12_000), two(u64::MAX)].map(kind), [Ok(999_000), Err(TooLarge), Ok(999_000)]);
}

#[test]
fn heap_that_cells_own_is_not_counted() {
    dp! {
        #[dp(memory = 4 << 10)]
        fn large_cells() -> usize {
            state t[i in 0..4]: Vec<u8>;
            t[i] = vec![0; 100 * KIB];
            sum(for i in 0..4 { t[i].len() })
        }
    }
    assert_eq!(large_cells(), 400 * KIB);
}

#[test]
fn requirements_that_the_plan_meets_compile() {
    dp! {
        #[dp(require(tabulated, rolling), memory = 64 * KIB)]
        fn paths(m: usize, n: usize) -> u64 {
            state ways[i in 0..m][j in 0..n]: u64;
            base ways[0][_] = 1;
            base ways[_][0] = 1;
            ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
            ways[m - 1][n - 1]
        }
    }
    assert_eq!(paths(50_000, 4), binomial(50_002, 3));
}

#[test]
fn a_vectorised_fill_may_be_required() {
    dp! {
        #[dp(require(simd))]
        #[dp(require(rolling))]
        fn paths(m: usize, n: usize) -> u32 {
            state ways[i in 0..m][j in 0..n]: u32 mod 1_000_000_007;
            base ways[0][_] = 1;
            base ways[_][0] = 1;
            ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
            ways[m - 1][n - 1]
        }
    }
    assert_eq!(u64::from(paths(34, 33)), binomial(65, 32) % 1_000_000_007);
}
