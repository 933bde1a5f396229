//! `memory` holds, more of it never hurts, and the allocator may refuse at any point.

use crate::allocator::{refusing_in_turn, with_peak};
use dp_runtime::Error;
use dp_runtime::ErrorKind::{Cycle, Overflow, TooLarge};
use dp_runtime::prelude::*;

type Solver = fn(usize) -> Result<usize, Error>;

const MIB: usize = 1 << 20;
const WEIGHTS: [usize; 5] = [700, 1100, 300, 900, 500];

/// Solvers of every kind, which take their limit, each with its answer.
fn solvers() -> Vec<(Solver, usize)> {
    let grid = fills! {
        #[dp(memory = limit)]
        try fn grid(limit: usize) -> Result<usize, Error> {
            state t[i in 0..400][j in 0..9]: i32;
            sentinel t = 0;
            t[i][j] = { let best = max(t[i - 1][j], t[i][j - 1]); best + 1 };
            fill forward;
            Ok(t.path(399, 8).len())
        }
    };
    let sack = fills! {
        #[dp(memory = limit)]
        try fn sack(limit: usize) -> Result<usize, Error> {
            state t[i in 0..5][w in 0..=2050]: u32;
            sentinel t = 0;
            t[i][w] = max(t[i - 1][w], if w >= WEIGHTS[i] { pick(i, t[i - 1][w - WEIGHTS[i]] + WEIGHTS[i]) });
            fill forward;
            Ok(t.picks(4, 2050).into_iter().map(|item| WEIGHTS[item]).sum())
        }
    };
    let triangle = fills! {
        #[dp(memory = limit)]
        try fn triangle(limit: usize) -> Result<usize, Error> {
            state t[i in 0..40][j in i..40]: u32;
            base t[i][i] = 1;
            t[i][j] = min(for k in i..j { t[i][k] + t[k + 1][j] });
            fill i down, j up;
            Ok(t.table()[[0, 39]] as usize)
        }
    };
    let unneeded_faults = fills! {
        #[dp(memory = limit)]
        try fn unneeded_faults(limit: usize) -> Result<usize, Error> {
            state a[i in 0..40]: u8;
            a[i] = 7 + 255 * i;
            fill forward;
            state b[i in 0..40]: u8;
            b[i] = a[i] + 1;
            fill forward;
            Ok(usize::from(b[0]))
        }
    };
    dp! {
        #[dp(memory = limit)]
        try fn lanes(limit: usize) -> Result<usize, Error> {
            let (a, b) = ([1_u8; 70], [[2_u32; 90]; 70]);
            state t[i in 0..70][j in 0..90]: u32;
            sentinel t = 0;
            t[i][j] = max(t[i - 1][j], t[i][j - 1]) + a[i] + b[i][j] + b[usize::from(a[i])][j].pow(2);
            Ok(t[69][89] as usize)
        }

        #[dp(memory = limit)]
        try fn sliding(limit: usize) -> Result<usize, Error> {
            state t[i in 0..300]: u32;
            base t[0] = 0;
            t[i] = 1 + min(for k in max(0, i as i64 - 50) as usize..i { t[k] });
            Ok(t[299] as usize)
        }

        #[dp(memory = limit)]
        try fn cyclic(limit: usize) -> Result<usize, Error> {
            state t[i in 0..9][j in 0..9]: u32 from INF;
            base t[0][0] = 0;
            t[i][j] = 1 + min(for (x, y) in around4(i, j, 9, 9) { t[x][y] });
            Ok(t.path(8, 8).len())
        }

        #[dp(memory = limit)]
        try fn hashed(limit: usize) -> Result<usize, Error> {
            state t[n: u64]: u32;
            base t[1] = 0;
            t[n] = pick(n, 1 + t[if n % 2 == 0 { n / 2 } else { 3 * n + 1 }]);
            Ok(t.picks(27).len())
        }

        #[dp(memory = limit)]
        try fn two_tables(limit: usize) -> Result<usize, Error> {
            state a[i in 0..=4096]: u64;
            state b[i in 0..=4096]: u64;
            sentinel a = 0;
            sentinel b = 0;
            a[i] = a[i - 1000] + 1;
            b[i] = b[i - 2000] + a[4096 - i];
            Ok(b[4096] as usize)
        }
    }
    let subsets = (0..32_usize).map(|set| bits(set).map(|item| WEIGHTS[item]).sum::<usize>());
    let fullest = subsets.filter(|&weight| weight <= 2050).max().unwrap();
    let each = [(grid, 408), (sack, fullest), (triangle, 40), (unneeded_faults, 8)];
    let mut all: Vec<(Solver, usize)> =
        each.into_iter().flat_map(|(versions, answer)| versions.map(|version| (version, answer))).collect();
    // 27 takes 111 steps of Collatz's map to reach 1.
    all.extend([(lanes as Solver, 159 * 7), (sliding, 6), (cyclic, 17), (hashed, 111), (two_tables, 1 + 3 + 5)]);
    all
}

#[test]
fn more_memory_never_turns_success_into_failure() {
    for (number, (solve, answer)) in solvers().into_iter().enumerate() {
        let (mut limit, mut first) = (256, None);
        while limit < MIB {
            let (result, peak) = with_peak(|| solve(limit));
            assert!(peak <= limit + limit / 4 + (16 << 10), "solver {number} held {peak} bytes under {limit}");
            match result {
                Ok(value) => first = first.or(Some(limit)).inspect(|_| assert_eq!(value, answer, "solver {number}")),
                Err(error) => assert_eq!((error.kind(), first), (TooLarge, None), "solver {number} under {limit}"),
            }
            limit += if limit < 128 << 10 { limit / 40 } else { limit / 3 };
        }
        assert!(first.is_some(), "solver {number} never succeeded");
    }
}

#[test]
fn a_refusal_at_any_point_gives_the_answer_or_too_large() {
    for (number, (solve, answer)) in solvers().into_iter().enumerate() {
        for limit in [64 << 10, 64 * MIB] {
            refusing_in_turn(
                || solve(limit).map_err(|error| error.kind()),
                |result| assert!(result == Ok(answer) || result == Err(TooLarge), "solver {number}: {result:?}"),
            );
        }
    }
}

#[test]
fn a_refusal_while_a_fault_is_worded_still_gives_an_error() {
    let versions = fills! {
        try fn faulty(next: usize) -> Result<u8, Error> {
            state t[i in 0..40]: u8;
            t[0] = t[next] + 200;
            t[39] = 200;
            t[i] = t[i + 1];
            fill memo;
            Ok(t[0])
        }
    };
    for (solve, (next, kind)) in versions.into_iter().flat_map(|solve| [(solve, (1, Overflow)), (solve, (0, Cycle))]) {
        refusing_in_turn(
            || solve(next).unwrap_err(),
            |error| assert!([kind, TooLarge].contains(&error.kind()) && !error.to_string().is_empty(), "{error:?}"),
        );
    }
}

#[test]
fn trails_faults_and_keys_stay_within_the_limit() {
    dp! {
        #[dp(memory = MIB)]
        try fn wide_trail(n: usize) -> Result<usize, Error> {
            state t[i in 0..2]: u64;
            base t[0] = 1;
            t[i] = sum(for _ in 0..n { t[i - 1] });
            Ok(t.path(1).len())
        }

        #[dp(memory = MIB)]
        try fn unneeded_faults(n: usize) -> Result<usize, Error> {
            state a[i in 0..n]: u8;
            a[i] = i + 300;
            fill memo;
            state b[i in 0..n]: u8;
            base b[0] = 1;
            b[i] = a[i] + 1;
            fill forward;
            Ok(usize::from(b[0]))
        }

        #[dp(memory = MIB)]
        try fn growing_word(n: usize) -> Result<usize, Error> {
            state t[word: String]: usize;
            t[word] = if word.len() == n { 0 } else { t[format!("{word}a")] + 1 };
            Ok(t[String::new()])
        }

        #[dp(memory = MIB)]
        try fn growing_list(n: usize) -> Result<usize, Error> {
            state t[list: Vec<(u32, bool)>]: usize;
            t[list] = if list.len() == n { 0 } else { t[[&list[..], &[(0, true)]].concat()] + 1 };
            Ok(t[Vec::new()])
        }
    }
    let cases: [(Solver, _, _); 7] = [
        (wide_trail, 1000, Ok(2)),
        (wide_trail, 500_000, Err(TooLarge)),
        (unneeded_faults, 50_000, Ok(1)),
        (growing_word, 100, Ok(100)),
        (growing_word, usize::MAX, Err(TooLarge)),
        (growing_list, 100, Ok(100)),
        (growing_list, usize::MAX, Err(TooLarge)),
    ];
    for (solve, n, expected) in cases {
        let (result, peak) = with_peak(|| solve(n));
        assert_eq!(result.map_err(|error| error.kind()), expected);
        assert!(peak < 2 * MIB, "it held {peak} bytes");
    }
}
