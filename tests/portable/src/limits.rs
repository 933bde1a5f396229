//! Sizes, indices and values that pass 32 bits are faults or exact, and never cut short.

use dp_runtime::ErrorKind::{OutOfRange, Overflow, TooLarge};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

dp! {
    #[dp(memory = 1 << 40)]
    try fn rectangle(m: u64, n: u64) -> Result<usize, Error> {
        state t[i: u64 in 0..m][j: u64 in 0..n]: u64;
        sentinel t = 1;
        t[i][j] = max(t[i - 1][j], t[i][j - 1]);
        Ok(t.table().iter().count())
    }

    try fn rolled(n: u64) -> Result<u64, Error> {
        state t[i in 0..3][j: u64 in 0..n]: u64;
        sentinel t = 1;
        t[i][j] = t[i - 1][j] + t[i - 1][j / 2];
        fill forward;
        Ok(t[2][0])
    }

    try fn cyclic(n: u64) -> Result<u8, Error> {
        state t[i: u64 in 0..n]: u8 from INF;
        base t[0] = 0;
        t[i] = min(t[(i + 1) % n] + 1);
        Ok(t[n - 1])
    }

    try fn strides(n: u64, stride: u64) -> Result<u32, Error> {
        state t[i: u64 in 0..n]: u32;
        sentinel t = 0;
        t[i] = t[i - stride] + 1;
        fill memo;
        Ok(t[n - 1])
    }

    try fn read_at(n: u64, at: u64) -> Result<usize, Error> {
        state t[i in 0..n]: usize;
        t[i] = i;
        Ok(t[at])
    }

    try fn power_of_two(n: usize) -> Result<usize, Error> {
        state t[i in 0..=n]: usize;
        base t[0] = 1;
        t[i] = 2 * t[i - 1];
        Ok(t[n])
    }
}

fn kind<T>(result: Result<T, Error>) -> Result<T, ErrorKind> {
    result.map_err(|error| error.kind())
}

#[unsafe(no_mangle)]
extern "C" fn check_too_large() {
    assert_eq!((rectangle(20, 30), rolled(9), cyclic(9)), (Ok(600), Ok(8), Ok(1)));
    // Cut to 32 bits, a length, the count of cells or that of bytes would be small. The last is left to the allocator.
    for (m, n) in [(1, (1 << 32) + 5), ((1 << 32) + 5, 1), (1 << 16, 1 << 16), (1 << 15, 1 << 14), (1 << 13, 1 << 14)] {
        assert_eq!(kind(rectangle(m, n)), Err(TooLarge), "{m} x {n}");
    }
    for n in [(1 << 32) + 5, 1 << 32, 1 << 31, 1 << 29] {
        assert_eq!((kind(rolled(n)), kind(cyclic(n))), (Err(TooLarge), Err(TooLarge)), "{n}");
    }
}

#[unsafe(no_mangle)]
extern "C" fn check_wide_indices() {
    assert_eq!(strides(1000 << 32, 1 << 32), Ok(1000));
    assert_eq!(read_at(9, 5), Ok(5));
    assert_eq!(kind(read_at(9, (1 << 32) + 5)), Err(OutOfRange));
    assert_eq!(kind(read_at((1 << 32) + 9, 5)), Err(Overflow));
}

#[unsafe(no_mangle)]
extern "C" fn check_usize_cells() {
    assert_eq!((power_of_two(31), kind(power_of_two(32))), (Ok(1 << 31), Err(Overflow)));
}
