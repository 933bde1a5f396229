//! The arithmetics, together with the options and the other kinds of table.

use dp_runtime::prelude::*;
use dp_runtime::{Number, Signed};

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Free,
    Hold,
}

type Chance = f64;

dp! {
    #[dp(batch(b), require(simd))]
    fn distance<S: Number>(a: &[u8], b: &[u8], gap: S) -> S {
        state d[i in 0..=a.len()][j in 0..=b.len()]: S;
        base d[0][_] = j * gap;
        base d[_][0] = i * gap;
        d[i][j] = min(d[i - 1][j - 1] + u8::from(a[i - 1] != b[j - 1]), d[i - 1][j] + gap, d[i][j - 1] + gap);
        d[a.len()][b.len()]
    }

    fn profit<S>(prices: &[S]) -> S where S: Signed {
        state cash[i in 0..prices.len()][phase: Phase in [Phase::Free, Phase::Hold]]: S;
        sentinel cash[_][Phase::Free] = 0;
        sentinel cash = -INF;
        cash[i][Phase::Free] = max(cash[i - 1][Phase::Free], cash[i - 1][Phase::Hold] + prices[i]);
        cash[i][Phase::Hold] = max(cash[i - 1][Phase::Hold], cash[i - 1][Phase::Free] - prices[i]);
        cash[prices.len() - 1][Phase::Free]
    }

    /// The chance that an urn's `red` balls run out before its `blue` ones.
    #[dp(require(simd), parallel)]
    fn urn(red: usize, blue: usize) -> Chance {
        state p[i in 0..=red][j in 0..=blue]: Chance;
        base p[0][_] = 1;
        base p[_][0] = 0;
        p[i][j] = (p[i - 1][j] * i + p[i][j - 1] * j) / (i + j);
        p[red][blue]
    }

    #[dp(parallel, batch(blue))]
    fn urn_modulo(red: usize, blue: usize) -> u32 {
        state p[i in 0..=red][j in 0..=blue]: u32 mod 1009 inverse;
        base p[0][_] = 1;
        base p[_][0] = 0;
        p[i][j] = (p[i - 1][j] * i + p[i][j - 1] * j) / (i + j);
        p[red][blue] * (red + blue)
    }

    fn log_subsets(n: usize) -> f64 {
        state t[i in 0..n]: f64 soft 1;
        sentinel t = 0;
        t[i] = max(t[i - 1], t[i - 1] + i - i);
        t[n - 1]
    }

    #[dp(trace)]
    fn lowered(by: i64) -> u8 {
        state t[i in 0..3]: u8;
        sentinel t = 9;
        t[i] = t[i - 1] + by;
        t[2]
    }

    fn beside_a_band(n: usize, i: usize, j: usize) -> u8 {
        state t[x in 0..n][y in 0..n]: u8;
        sentinel t = 0;
        t[x][y] = x * 100 / 300 if x.abs_diff(y) > 2;
        t[x][y] = max(t[x - 1][y], t[x][y - 1]);
        t[i][j]
    }
}

#[test]
fn a_type_parameter_goes_with_batches_lanes_and_lists() {
    let (a, others) = (b"ab".repeat(100), [b"ab".repeat(97), b"ac".repeat(100), Vec::new()]);
    assert_eq!(distance_batch(&a, &others, 2_u16), [12, 100, 400]);
    assert_eq!(distance_batch(&a, &others, 1.5_f32), [9.0, 100.0, 300.0]);
    assert_eq!((distance(&a, &others[1], 2_i64), distance(&a, &others[0], 1.5)), (100, 9.0));
    assert_eq!((profit(&[3, 5, 1, 4]), profit(&[0.5, 2.0])), (5, 1.5));
}

#[test]
fn one_rule_gives_a_chance_as_a_float_and_as_a_residue() {
    assert!((urn(300, 100) - 0.25).abs() < 1e-12);
    assert_eq!(urn_modulo_batch(300, &[100, 7]), [100, 7]);
    assert!((log_subsets(10).exp() - 1024.0).abs() < 1e-9);
}

#[test]
fn steps_are_exact_in_a_trace_and_beside_a_band() {
    assert_eq!(dp_runtime::record(|| lowered(-2)).0, 3);
    assert_eq!(beside_a_band(600, 599, 0), 199);
}
