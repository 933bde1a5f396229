//! Rows that a matrix power skips, and rows that it must not.

use crate::kind;
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use std::cell::Cell;

const PRIME: u64 = 1_000_000_007;
const HUGE: u64 = 1_000_000_000_000_000_000;
/// On both sides of where a power starts to pay.
const LENGTHS: [u64; 7] = [0, 1, 7, 999, 4096, 9001, 20_000];

type Graph = [Vec<(usize, i64)>];

twins! {
    fn dice(n: u64, modulus: u64) -> u64 {
        state ways[i: u64 in 0..=n]: u64 mod modulus;
        base ways[0] = 1;
        ways[i] = sum(for face in 1..=6 { if face <= i { ways[i - face] } });
    } => ways[n];

    fn long_window(n: u64) -> u32 {
        state ways[i: u64 in 0..=n]: u32 mod 998_244_353;
        sentinel ways = 0;
        base ways[0] = 1;
        ways[i] = 3 + sum(for k in 1..=10 { ways[i - k] });
    } => ways[n];

    fn fibonacci(n: u64, modulus: u128) -> u128 {
        state f[i: u64 in 0..=n]: u128 mod modulus;
        f[i] = if i < 2 { i } else { f[i - 1] + f[i - 2] };
    } => f[n];

    fn downwards(n: u64, a: i64) -> (i32, i32) {
        state odd[i: i64 in -3..=n][up: bool]: i32 mod 10_007;
        state total[i: i64 in -3..=n]: i32 mod 10_007;
        sentinel odd = 5;
        sentinel total = 1;
        base total[-2] = 17;
        odd[i][true] = a * odd[i + 1][false] - total[i + 3];
        odd[i][false] = odd[i][true] * 2 - odd[i + 2][false] + a;
        total[i] = total[i + 1] + odd[i][false];
    } => (total[-3], odd[-1][true]);

    fn starts_at_one(n: u64) -> u32 {
        state f[i: u64 in 0..=n]: u32 mod 1009;
        base f[1] = 1;
        base f[2] = 2;
        f[i] = f[i - 1] + f[i - 2];
    } => f[n];

    fn corridor(n: u64, width: usize) -> u32 {
        state t[i: u64 in 0..=n][j in 0..width]: u32 mod 1_000_000_007;
        sentinel t[_][-1] = 2;
        sentinel t = 0;
        base t[0][_] = j;
        t[i][j] = t[i - 1][j - 1] + t[i - 1][j + 1] + t[i][j - 1];
    } => t[n][width - 1];

    fn cheapest(into: &Graph, k: u64) -> Vec<i64> {
        state cost[i: u64 in 0..=k][v in 0..into.len()]: i64;
        base cost[0][_] = if v == 0 { 0 } else { INF };
        cost[i][v] = min(for &(u, toll) in &into[v] { cost[i - 1][u] + toll });
    } => vec![cost[k][0], cost[k][into.len() - 1]];

    fn dearest(into: &Graph, k: u64) -> i128 {
        state gain[i: u64 in 0..=k][v in 0..into.len()]: i128;
        base gain[k][_] = if v == 0 { 0 } else { -INF };
        gain[i][v] = at_least(-40, max(for &(u, toll) in &into[v] { gain[i + 1][u] + toll }) - 1);
    } => gain[0][into.len() - 1];

    fn dense(toll: &[Vec<u32>], k: u64) -> (u32, u32) {
        let n = toll.len();
        state least[i: u64 in 0..=k][v in 0..n]: u32;
        state most[i: u64 in 0..=k][v in 0..n]: u32;
        base least[0][_] = v;
        base most[0][_] = v;
        least[i][v] = min(for u in 0..n { least[i - 1][u] + toll[u][v] });
        most[i][v] = max(500, for u in 0..n { most[i - 1][u] + toll[u][v] });
    } => (least[k][0], most[k][n - 1]);

    fn capped(n: u64, start: i32, step: i32, losing: i32, cap: i32) -> i32 {
        state t[i: u64 in 0..=n]: i32;
        sentinel t = start;
        t[i] = min(cap, t[i - 1] + step, t[i - 2] + losing);
    } => t[n];

    fn peaks_and_returns(n: u64, rise: i32) -> i32 {
        state t[i: u64 in 0..=n][j in 0..2]: i32;
        base t[0][_] = if j == 0 { 0 } else { 2_000_000_000 };
        t[i][0] = min(t[i - 1][0] + rise, t[i - 1][1]) + 1 + 200_000_000 - 200_000_000;
        t[i][1] = t[i - 1][1] - 100_000;
    } => t[n][0];

    fn index_overflows(first: u32) -> u32 {
        state t[i: u32 in first..=u32::MAX]: u32 mod 101;
        sentinel t = 1;
        base t[u32::MAX] = t[i - 1];
        t[i] = { let ahead = i + 50; 3 * t[ahead - 51] };
    } => t[u32::MAX];

    fn near_misses(n: u64, m: u64) -> [u32; 9] {
        state based[i: u64 in 0..=n]: u32 mod 1009;
        state literal[i: u64 in 0..=n]: u32 mod 1009;
        state guarded[i: u64 in 0..=n]: u32 mod 1009;
        state indexed[i: u64 in 0..=n]: u32 mod 1009;
        state squared[i: u64 in 0..=n]: u32 mod 1009;
        state edged[i: u64 in 0..=n][j in 0..1]: u32 mod 1009;
        state steered[i: u64 in 0..=n]: u32;
        state both[i: u64 in 0..=n]: u32;
        state labelled[i: u64 in 0..=n]: u32 mod 1009;
        sentinel based = 1; sentinel literal = 1; sentinel guarded = 1; sentinel indexed = 1; sentinel squared = 2;
        sentinel edged = i; sentinel steered = 0; sentinel both = 0; sentinel labelled = 1;
        base based[m] = 5;
        based[i] = 2 * based[i - 1];
        base literal[3000] = 5;
        literal[i] = 2 * literal[i - 1];
        guarded[i] = guarded[i - 1] * if i >= 2 && i > m { 2 } else { 3 };
        indexed[i] = 2 * indexed[i - 1] + i;
        squared[i] = squared[i - 1] * squared[i - 2] + 1;
        edged[i][j] = 2 * edged[i - 1][j] + edged[i - 1][j + 1];
        steered[i] = if steered[i - 1] < 1000 { steered[i - 1] + 1 } else { 0 };
        both[i] = max(min(both[i - 1] + 2, 3000), both[i - 2] + 1);
        labelled[i] = 2 * labelled[i - 1] + argmin(pick(i, 0), pick(0, 1));
    } => [based[n], literal[n], guarded[n], indexed[n], squared[n], edged[n][0], steered[n], both[n], labelled[n]];
}

dp! {
    try fn huge_fibonacci(n: u128, modulus: u64) -> Result<u64, Error> {
        state f[i: u128 in 0..=n]: u64 mod modulus;
        base f[0] = 0;
        base f[1] = 1;
        f[i] = f[i - 1] + f[i - 2];
        Ok(f[n])
    }

    fn walks(edges: &[Vec<u8>], k: u64) -> u32 {
        let n = edges.len();
        state walks[i: u64 in 0..=k][v in 0..n]: u32 mod PRIME;
        base walks[0][_] = 1;
        walks[i][v] = sum(for u in 0..n { walks[i - 1][u] * edges[u][v] });
        sum(for v in 0..n { walks[k][v] })
    }

    fn round_the_ring(tolls: &[u32], k: u64) -> Option<u128> {
        let n = tolls.len();
        state cost[i: u64 in 0..=k][v in 0..n]: u128;
        base cost[0][_] = if v == 0 { 0 } else { INF };
        cost[i][v] = min(for u in 0..n { if (u + 1) % n == v { cost[i - 1][u] + tolls[u] } });
        finite(cost[k][0])
    }

    fn best_of_two_moves(n: u64) -> u64 {
        state gain[i: u64 in 0..=n]: u64;
        sentinel gain = 0;
        base gain[0] = 0;
        gain[i] = max(for k in 1..=min(2, i) { gain[i - k] + (3 * k - 2) });
        gain[n]
    }

    #[dp(memory = memory)]
    fn counted(n: u64, memory: u64, rows: &Cell<u64>) -> u32 {
        let weight = || { rows.set(rows.get() + 1); 3 };
        state t[i: u64 in 0..=n]: u32 mod 7;
        sentinel t = 1;
        t[i] = weight() * t[i - 1];
        t[n]
    }
}

fn power_mod(base: u64, exponent: u64, modulus: u64) -> u64 {
    (0..64)
        .rev()
        .fold(1, |power, bit| power * power % modulus * if exponent >> bit & 1 == 1 { base } else { 1 } % modulus)
}

#[test]
fn residues_are_those_of_the_memo() {
    for n in LENGTHS {
        for modulus in [1, 2, PRIME, 1 << 32, (1 << 32) + 1, u64::MAX] {
            dice(n, modulus).unwrap();
        }
        fibonacci(n, u128::MAX).unwrap();
        long_window(n).unwrap();
        downwards(n, -77).unwrap();
        corridor(n, 3).unwrap();
        assert_eq!(starts_at_one(n).is_ok(), n > 0);
    }
    long_window(40_000).unwrap();
}

#[test]
fn extremes_are_those_of_the_memo() {
    for mut random in (0..40).map(fastrand::Rng::with_seed) {
        let (n, k) = (random.usize(1..5), random.u64(2000..4000));
        let mut edges = || (0..random.usize(0..4)).map(|_| (random.usize(..n), random.i64(-5..20))).collect();
        let into: Vec<Vec<_>> = (0..n).map(|_| edges()).collect();
        cheapest(&into, k).unwrap();
        dearest(&into, k).unwrap();
        let toll: Vec<Vec<_>> = (0..n).map(|_| (0..n).map(|_| random.u32(..1000)).collect()).collect();
        dense(&toll, k).unwrap();
        let [start, step, losing, cap] = [50, 5, 9, 9000].map(|most| random.i32(-most..most));
        capped(k, start, step, losing, cap).unwrap();
    }
    dense(&vec![(1..10).collect(); 9], 3000).unwrap();
}

#[test]
fn ranges_that_no_loop_could_finish() {
    // Fibonacci numbers repeat every 1500 modulo 1000, and every 2 * (p + 1) modulo this prime.
    for n in [HUGE, HUGE + 777, u64::MAX - 1] {
        assert_eq!(huge_fibonacci(n.into(), 1000).ok(), fibonacci(n % 1500, 1000).ok().map(|f| f as u64));
    }
    assert_eq!(huge_fibonacci(u128::from(2 * (PRIME + 1) * 400_000_000 + 30), PRIME), Ok(832_040));
    assert_eq!(kind(huge_fibonacci(1 << 64, 1000)), Err(ErrorKind::TooLarge));

    let complete = vec![vec![1; 12]; 12];
    assert_eq!(u64::from(walks(&complete, HUGE)), power_mod(12, HUGE + 1, PRIME));
    let tolls = [u32::MAX, 7, 0, 1_000_000_000, 5];
    let lap: u128 = tolls.iter().map(|&toll| u128::from(toll)).sum();
    assert_eq!(round_the_ring(&tolls, HUGE), Some(lap * u128::from(HUGE / 5)));
    assert_eq!(round_the_ring(&tolls, HUGE + 1), None);
    assert_eq!(best_of_two_moves(HUGE + 1), 2 * HUGE + 1);
}

#[test]
fn a_fault_in_a_skipped_row_is_not_lost() {
    assert_eq!(capped(20_000, 0, -200_000, 0, 0), Err(ErrorKind::Overflow));
    assert_eq!(capped(20_000, 0, 1, i32::MAX - 10_000, i32::MAX), Ok(20_001));
    assert_eq!(capped(20_000, 0, 100_000, 200_000, i32::MAX), Ok(2_000_100_000));
    let peaks = (0..20_000).fold(0, |t: i32, i| (t + 10_000_000).min(2_000_000_000 - 100_000 * i) + 1);
    assert_eq!(peaks_and_returns(20_000, 10_000_000), Ok(peaks));
    peaks_and_returns(20_000, 1000).unwrap();
    assert_eq!(index_overflows(u32::MAX - 20_000), Err(ErrorKind::Overflow));
}

#[test]
fn rules_that_are_not_linear_or_not_the_same_in_every_row() {
    near_misses(9001, 4000).unwrap();
}

#[test]
fn without_room_for_the_matrix_the_loops_run() {
    for (memory, skips) in [(1 << 20, true), (100, false)] {
        let rows = Cell::new(0);
        assert_eq!(u64::from(counted(50_000, memory, &rows)), power_mod(3, 50_001, 7));
        assert_eq!(rows.get() < 100, skips);
    }
}
