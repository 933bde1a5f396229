//! With `panic = "abort"`, a `try fn` still returns its faults.

use runtime::prelude::*;
use runtime::{Error, ErrorKind};

macro_rules! faulty {
    ($name:ident $(, $order:ident)?) => {
        dp! {
            #[dp(memory = 1 << 20)]
            try fn $name(n: usize, at: usize) -> Result<u8, Error> {
                state t[i in 0..n]: u8;
                t[0] = 255 + n;
                t[1] = 1 / (i - 1);
                t[2] = t[i - 3];
                t[4] = min(if i == 0 { 1 });
                t[5] = [1_u8, 2].map(|x| x * 200)[0];
                t[i] = t[i / 2 + 3] if i > 6;
                t[6] = 6;
                $(fill $order;)?
                Ok(t[at])
            }
        }
    };
}

faulty!(inferred);
faulty!(tabulated, forward);
faulty!(memoised, memo);

dp! {
    try fn paths(n: usize) -> Result<u32, Error> {
        state ways[i in 0..n][j in 0..n]: u32;
        base ways[0][_] = 1;
        base ways[_][0] = 1;
        ways[i][j] = ways[i - 1][j] + ways[i][j - 1];
        Ok(ways[n - 1][n - 1])
    }

    try fn ring(n: usize) -> Result<u32, Error> {
        state t[i in 0..n]: u32;
        t[i] = t[(i + 1) % n];
        Ok(t[0])
    }

    try fn ring_forward(n: usize) -> Result<u32, Error> {
        state t[i in 0..n]: u32;
        t[i] = t[(i + 1) % n];
        fill forward;
        Ok(t[0])
    }
}

pub fn check() {
    use ErrorKind::{Cycle, NoCandidate, NoRule, OutOfRange, Overflow, TooLarge, Undefined, WrongOrder};
    const { assert!(cfg!(panic = "abort")) };
    for cell in [inferred, tabulated, memoised] {
        let faults = [0, 1, 2, 3, 4, 5].map(|at| cell(7, at).unwrap_err().kind());
        assert_eq!(faults, [Overflow, Undefined, OutOfRange, NoRule, NoCandidate, Overflow]);
        assert_eq!(cell(9, 8), Ok(6));
    }
    let faults = [paths(200), paths(1 << 40), ring(100_000), ring_forward(3)].map(|result| result.unwrap_err().kind());
    assert_eq!(faults, [Overflow, TooLarge, Cycle, WrongOrder]);
}
