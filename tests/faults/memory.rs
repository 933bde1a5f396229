//! What a call allocates, and what it does when it may not.

use crate::allocator::{leaked, refusing_above, with_peak};
use crate::assert_mentions;
use dp_runtime::Error;
use dp_runtime::ErrorKind::TooLarge;
use dp_runtime::prelude::*;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// `run` must fail with `TooLarge`, having held no more than `limit` and room for the message.
#[track_caller]
fn assert_too_large<T: std::fmt::Debug>(limit: usize, run: impl FnOnce() -> Result<T, Error>) {
    let (result, peak) = with_peak(run);
    let error = result.unwrap_err();
    assert_eq!(error.kind(), TooLarge, "{error}");
    assert_mentions(&error, &["memory = BYTES"]);
    assert!(peak <= limit + 4 * KIB, "it held {peak} bytes");
}

#[test]
fn an_enormous_table_is_too_large() {
    let versions = fills! {
        #[dp(memory = MIB)]
        try fn square(n: u128) -> Result<u64, Error> {
            state t[i: u128 in 0..n][j: u128 in 0..n]: u64;
            sentinel t = 1;
            t[i][j] = max(t[i - 1][j], t[i][j - 1]);
            fill forward;
            Ok(t[n - 1][n - 1])
        }
    };
    for square in versions {
        assert_eq!(square(20), Ok(1));
        for side in [1 << 40, 1 << 64, 1 << 126] {
            assert_too_large(MIB, || square(side));
        }
    }
}

#[test]
fn the_default_limit_refuses_a_table_before_allocating_it() {
    dp! {
        try fn square(n: u64) -> Result<u64, Error> {
            state t[i: u64 in 0..n][j: u64 in 0..n]: u64;
            sentinel t = 1;
            t[i][j] = max(t[i - 1][j], t[i][j - 1]);
            Ok(t[n - 1][n - 1])
        }

        try fn just_over_four_gib() -> Result<u64, Error> {
            state t[i in 0..=1 << 29]: u64;
            base t[0] = 0;
            t[i] = t[i / 2];
            fill forward;
            Ok(t.table()[[7]])
        }
    }
    assert_too_large(0, || square(1 << 40));
    assert_too_large(0, just_over_four_gib);
}

#[test]
fn an_enormous_triangle_is_too_large_even_to_ask_about() {
    let versions = fills! {
        #[dp(memory = MIB)]
        try fn triangle(n: u64) -> Result<usize, Error> {
            state t[i: u64 in 0..n][j: u64 in i..n]: u8;
            t[i][j] = 0;
            fill forward;
            Ok(t.table().iter().count())
        }
    };
    for triangle in versions {
        assert_eq!(triangle(4), Ok(10));
        assert_too_large(MIB, || triangle(1 << 40));
    }
}

#[test]
fn a_recursion_without_a_base_is_too_large() {
    dp! {
        #[dp(memory = MIB)]
        try fn endless() -> Result<u64, Error> {
            state t[n: i64]: u64;
            t[n] = t[n - 1] + t[n - 2];
            Ok(t[10])
        }

        #[dp(memory = MIB)]
        try fn endless_and_wide() -> Result<u64, Error> {
            state t[n: i64][word: [u64; 8]]: u64;
            t[n][word] = sum(for k in 1..100 { t[n + k][word] });
            Ok(t[0][[0; 8]])
        }
    }
    assert_too_large(MIB, endless);
    assert_too_large(MIB, endless_and_wide);
}

#[test]
fn picks_that_double_at_every_cell_are_too_large() {
    let versions = fills! {
        #[dp(memory = MIB)]
        try fn doubling(n: usize) -> Result<usize, Error> {
            state t[i in 0..=n]: u8;
            base t[0] = pick('x', 0);
            t[i] = t[i - 1] + t[i - 1];
            fill forward;
            Ok(t.picks(n).len())
        }
    };
    for doubling in versions {
        assert_eq!(doubling(10), Ok(1024));
        assert_too_large(MIB, || doubling(30));
        assert_too_large(MIB, || doubling(300));
    }
}

#[test]
fn an_allocation_that_fails_is_too_large_and_no_abort() {
    let versions = fills! {
        try fn chain(n: usize) -> Result<usize, Error> {
            state t[i in 0..=n]: u64;
            base t[0] = 0;
            t[i] = t[i - 1] + 1;
            fill forward;
            Ok(t.path(n).len())
        }
    };
    dp! {
        try fn hashed(n: usize) -> Result<usize, Error> {
            state t[i: usize]: usize;
            base t[0] = 1;
            t[i] = t[i - 1] + 1;
            Ok(t[n])
        }
    }
    for chain in versions.into_iter().chain([hashed as _]) {
        assert_eq!(refusing_above(64 * KIB, || chain(10)), Ok(11));
        assert_eq!(refusing_above(64 * KIB, || chain(100_000)).unwrap_err().kind(), TooLarge);
    }
}

#[test]
fn a_memoised_fill_of_a_vast_range_holds_only_what_it_needs() {
    dp! {
        fn strides(n: u64, stride: u64) -> u32 {
            state t[i: u64 in 0..n]: u32;
            sentinel t = 0;
            t[i] = t[i - stride] + 1;
            fill memo;
            t[n - 1]
        }
    }
    let (count, peak) = with_peak(|| strides(1_000_000_000_000, 1_000_000_000));
    assert_eq!(count, 1000);
    assert!(peak < 256 * KIB, "it held {peak} bytes");
}

#[test]
fn a_band_holds_memory_for_its_cells_and_not_for_its_square() {
    let versions = fills! {
        fn band(n: usize) -> Option<u32> {
            state t[i in 0..n][j: i64 in i - 1..=i + 1]: u32;
            sentinel t = 0;
            t[i][j] = max(t[i - 1][j - 1], t[i / 2][j - n]) + 1;
            fill forward;
            t.max()
        }
    };
    for band in versions {
        let (longest, peak) = with_peak(|| band(20_000));
        assert_eq!(longest, Some(20_000));
        assert!(peak < 3 * 20_000 * 128, "it held {peak} bytes");
    }
}

#[test]
fn a_call_frees_everything_whether_or_not_it_faults() {
    let versions = fills! {
        try fn words(n: usize) -> Result<usize, Error> {
            state word[i in 0..=n]: String;
            base word[0] = String::from("a");
            word[i] = word[i - 1] + "b" if i != 5000;
            fill forward;
            Ok(word[n].len() + word.path(n).len())
        }
    };
    for words in versions {
        assert_eq!(leaked(|| assert_eq!(words(50), Ok(102))), 0);
        assert_eq!(leaked(|| assert!(words(5001).is_err())), 0);
    }
}
