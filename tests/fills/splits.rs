//! Split points, on data that meets the quadrangle inequality and on data that narrowly does not.

use crate::kind;
use crate::twins::cells;
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};
use fastrand::Rng;
use std::cell::Cell;

type Grid = Vec<Vec<i64>>;
type Wide = i128;

twins! {
    fn merged(w: &Grid) -> Vec<i64> {
        state t[i in 0..w.len()][j in i..w.len()]: i64;
        base t[i][i] = w[i][i];
        t[i][j] = w[i][j] + min(for k in i..j { t[i][k] + t[k + 1][j] });
    } => cells(&t.table());

    fn sought(w: &Grid, fee: &[i64]) -> (Vec<i64>, Vec<usize>) {
        state t[i in 0..w.len()][j in i..w.len()]: i64;
        sentinel t = 0;
        t[i][j] = max(for k in (i..=j).rev() { pick(k, t[k + 1][j] - w[i][j] + fee[k] + t[i][k - 1]) });
    } => (cells(&t.table()), t.picks(0, w.len() - 1));

    fn cut(w: &Grid, gap: usize) -> Vec<Wide> {
        state t[j in 0..w.len()][i in 0..=j]: Wide;
        base t[j][i] = 0 if j - i < 2;
        t[j][i] = INF if i + j == gap && j - i == 20;
        t[j][i] = min(w[0][j] * 30, for k in i + 1..j { w[i][j] + t[k][i] + t[j][k] });
    } => cells(&t.table());

    fn merged_narrowly(w: &Grid, less: u16) -> u16 {
        state t[i in 0..w.len()][j in i..w.len()]: u16;
        base t[i][i] = w[i][i];
        t[i][j] = min(for k in i..j { t[i][k] + t[k + 1][j] + w[i][j] - less });
    } => t[0][w.len() - 1];

    fn grouped(w: &Grid, groups: usize) -> (Vec<i64>, Vec<(usize, usize)>) {
        state t[g in 0..=groups][j in 0..w.len()]: i64;
        base t[0][0] = 0;
        base t[0][_] = INF;
        t[g][j] = min(for k in 0..j { t[g - 1][k] + w[k][j] });
    } => (cells(&t.table()), t.path(groups, w.len() - 1));

    fn grouped_from_the_end(w: &Grid, start: &[i64], reach: usize) -> Vec<i64> {
        state t[g in 0..7][i in 0..w.len()]: i64;
        t[0][i] = if start[i] % 5 == 0 { -INF } else { start[i] };
        t[g][i] = max(t[g][i + 1] - 900, for k in i + 1..(w.len() - g).min(i + reach) { t[g - 1][k] - w[i][k] + g });
        sentinel t = -INF;
    } => cells(&t.table());

    fn grouped_between(w: &Grid, start: &[i64], ends: &[Vec<[usize; 2]>]) -> Vec<i64> {
        state t[g in 0..ends.len()][j in 0..w.len()]: i64;
        t[0][j] = if start[j] % 3 == 0 { INF } else { start[j] };
        t[g][j] = start[j] + min(for k in ends[g][j][0]..ends[g][j][1] { let c = w[k][j].pow(1); c + t[g - 1][k] + c });
    } => cells(&t.table());

    fn grouped_narrowly(w: &Grid, groups: usize) -> i16 {
        state t[g in 0..=groups][j in 0..w.len()]: i16;
        base t[0][_] = 0;
        t[g][j] = min(for k in g - 1..j { t[g - 1][k] + w[k][j] });
    } => t[groups][w.len() - 1];
}

dp! {
    try fn merged_counting(w: &Grid, calls: &Cell<usize>) -> Result<i64, Error> {
        let fee = |_: usize| { calls.set(calls.get() + 1); 0_i64 };
        state t[i in 0..w.len()][j in i..w.len()]: i64;
        base t[i][i] = w[i][i];
        t[i][j] = w[i][j..=j].iter().filter(|&&x| x != 0).sum::<i64>() + min(for k in i..j { t[i][k] + t[k + 1][j] + fee(k) });
        Ok(t[0][w.len() - 1])
    }

    try fn grouped_by(n: usize, groups: usize, cost: impl Fn(usize, usize) -> i64) -> Result<i64, Error> {
        state t[g in 0..=groups][j in 0..n]: i64;
        base t[0][0] = 0;
        base t[0][_] = INF;
        t[g][j] = INF if j % 50 == 49 && j > 150;
        t[g][j] = min(for k in j.saturating_sub(120)..j { t[g - 1][k] + cost(k, j) });
        Ok(t[groups][n - 1])
    }

    #[dp(memory = bytes)]
    try fn merged_within(w: &Grid, bytes: usize) -> Result<i64, Error> {
        state t[i in 0..w.len()][j in i..w.len()]: i64;
        base t[i][i] = w[i][i];
        t[i][j] = w[i][j] + min(for k in i..j { t[i][k] + t[k + 1][j] });
        Ok(t[0][w.len() - 1])
    }
}

/// Each `w[i][j]` sums the rectangle of a sparse grid that lies inside `i..=j`, so the inequality holds, often with equality.
/// Then `dents` entries are moved a little.
fn costs(random: &mut Rng, n: usize, dents: usize) -> Grid {
    let (mut w, rarity) = (vec![vec![0; n]; n], random.u32(1..40));
    for (i, j) in (0..n).rev().flat_map(|i| (i..n).map(move |j| (i, j))) {
        let inside = if i == j { 0 } else { w[i + 1][j] + w[i][j - 1] - w[i + 1][j - 1] };
        w[i][j] = inside + if i == j || random.u32(..rarity) == 0 { random.i64(0..3) } else { 0 };
    }
    for _ in 0..dents {
        w[random.usize(..n)][random.usize(..n)] += random.i64(-9..=9);
    }
    w
}

fn each_case(count: u64, lengths: std::ops::Range<usize>, check: impl Fn(&mut Rng, &Grid, &[i64])) {
    for seed in 0..count {
        let random = &mut Rng::with_seed(seed);
        let n = random.usize(lengths.clone());
        let (w, list) =
            (costs(random, n, seed as usize % 4 * 2), (0..n).map(|_| random.i64(0..200)).collect::<Vec<_>>());
        check(random, &w, &list);
    }
}

fn merged_by_hand(w: &Grid) -> Grid {
    let mut t = w.clone();
    for (i, j) in (0..w.len()).rev().flat_map(|i| (i + 1..w.len()).map(move |j| (i, j))) {
        t[i][j] += (i..j).map(|k| t[i][k] + t[k + 1][j]).min().unwrap();
    }
    t
}

#[test]
fn intervals_have_the_values_and_picks_of_the_plain_loop() {
    each_case(40, 30..44, |random, w, list| {
        let expected = merged_by_hand(w).into_iter().enumerate().flat_map(|(i, row)| row.into_iter().skip(i));
        assert_eq!(merged(w), Ok(expected.collect()));
        assert!(sought(w, &list.iter().map(|fee| fee / 190).collect::<Vec<_>>()).is_ok());
        assert!(cut(w, random.usize(20..90)).is_ok());
    });
}

#[test]
fn layers_have_the_values_and_paths_of_the_plain_loop() {
    each_case(32, 50..90, |random, w, start| {
        let (n, groups) = (w.len(), random.usize(3..9));
        let first: Vec<i64> = (0..n).map(|j| if j == 0 { 0 } else { i64::MAX }).collect();
        let next = |before: &Vec<i64>| {
            let finite = |j: usize| (0..j).filter(|&k| before[k] < i64::MAX).map(|k| before[k] + w[k][j]).min();
            Some((0..n).map(|j| finite(j).unwrap_or(i64::MAX)).collect())
        };
        let expected: Vec<i64> = std::iter::successors(Some(first), next).take(groups + 1).flatten().collect();
        assert_eq!(grouped(w, groups).unwrap().0, expected);
        assert!(grouped_from_the_end(w, start, random.usize(33..90)).is_ok());
    });
}

#[test]
fn ranges_may_differ_from_layer_to_layer() {
    each_case(48, 60..90, |random, w, start| {
        let (width, noise) = (random.usize(33..70), random.usize(..3) * 4);
        let mut layer = || {
            let (floor, ceiling, width) = (random.usize(..8), random.usize(50..120), width + random.usize(..6) / 5);
            let mut jolt = || usize::from(random.usize(..100) < noise);
            (0..w.len()).map(|j| [j.saturating_sub(width).max(floor) + jolt(), j.min(ceiling) + jolt()]).collect()
        };
        let ends: Vec<Vec<[usize; 2]>> = (0..9).map(|_| layer()).collect();
        assert!(grouped_between(w, start, &ends).is_ok());
    });
}

#[test]
fn a_candidate_that_overflows_may_lose() {
    let lengths =
        |scale: i64| -> Grid { (0..40).map(|i| (0..40).map(|j| scale * (j - i + 1_i64).max(0)).collect()).collect() };
    // The best tree costs 256 for each unit of scale. Its root has a candidate that costs 289.
    assert_eq!(merged_narrowly(&lengths(20), 0), Ok(20 * 256));
    assert_eq!(merged_narrowly(&lengths(240), 0), Ok(240 * 256));
    assert_eq!(merged_narrowly(&lengths(20), 81), Err(ErrorKind::Overflow));

    let squares: Grid = (0..70).map(|k| (0..70).map(|j| 5000 + (j - k) * (j - k)).collect()).collect();
    assert_eq!(grouped_narrowly(&squares, 6), Ok(6 * 5001));
    assert_eq!(grouped_narrowly(&squares, 7), Err(ErrorKind::Overflow));
}

#[test]
fn an_interval_takes_a_few_rounds() {
    let (w, calls) = (costs(&mut Rng::with_seed(1), 150, 0), Cell::new(0));
    assert_eq!(kind(merged_counting(&w, &calls)), Ok(merged_by_hand(&w)[0][149]));
    assert!(calls.get() < 3 * 150 * 150, "{calls:?}");
}

#[test]
fn later_layers_take_a_few_rounds_and_only_those_of_the_rule() {
    let calls = Cell::new(0);
    let cost = |k: usize, j: usize| {
        assert!(k < j && j - k <= 120 && (j <= 150 || j % 50 != 49), "({k}, {j})");
        calls.set(calls.get() + 1);
        (j - k).pow(3) as i64
    };
    assert_eq!(kind(grouped_by(151, 50, cost)), Ok(50 * 27));
    assert!(calls.get() < 50 * 150 * 15, "{calls:?}");
    assert_eq!(kind(grouped_by(301, 10, cost)), Ok(10 * 27_000));
}

#[test]
fn the_winners_take_no_memory_from_the_table() {
    let w = costs(&mut Rng::with_seed(2), 40, 0);
    let results: Vec<_> = (6..60).map(|kib| kind(merged_within(&w, kib << 10))).skip_while(Result::is_err).collect();
    assert!(results.len() > 50 && results.iter().all(|&result| result == Ok(merged_by_hand(&w)[0][39])));
}
