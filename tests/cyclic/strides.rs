//! Edges at regular strides, which share what their target does to them.

use crate::graph::iterate;
use dp_runtime::prelude::*;

dp! {
    /// `jumps[v]` are read under one toll, and `roads[v]` each under its own.
    #[dp(memory = memory)]
    fn tolls(toll: &[u64], jumps: &[Vec<usize>], roads: &[Vec<(usize, u64)>], memory: usize) -> Vec<u64> {
        state cost[v in 0..toll.len()]: u64 from INF;
        base cost[0] = 0;
        cost[v] = min(toll[v] + min(for u in &jumps[v] { cost[u] }), for &(u, length) in &roads[v] { cost[u] + length });
        (0..toll.len()).map(|v| cost[v]).collect()
    }

    /// The terms differ between the clauses, between the sides, and between the rounds of the outer loop.
    fn terms(a: &[u64]) -> Vec<u64> {
        let n = a.len();
        state t[i in 0..n]: u64 from INF;
        sentinel t = INF;
        base t[n / 2] = 0;
        t[i] = min(a[i] + t[i - 1], 2 * a[i] + t[i + 1]) if i % 3 == 0;
        t[i] = 7 + min(t[i - 1], t[i + 1], t[i + 1]) if i % 3 == 1;
        t[i] = min(for far in [1, 2, 5] { a[i] * far + min(for side in [-1, 1] { t[i + side * far] }) });
        (0..n).map(|i| t[i]).collect()
    }

    fn assigning(n: usize) -> u32 {
        state t[i in 0..n]: u32 from INF;
        base t[0] = 0;
        t[i] = {
            let mut from;
            1 + min(for back in [1, 2] {
                from = i.saturating_sub(back);
                t[from]
            })
        };
        t[n - 1]
    }

    #[dp(memory = 2_000_000)]
    fn corner_to_corner(cost: &[Vec<u32>]) -> u64 {
        let (m, n) = shape(cost);
        state total[i in 0..m][j in 0..n]: u64 from INF;
        base total[0][0] = 0;
        total[i][j] = cost[i][j] + min(for (x, y) in around8(i, j, m, n) { total[x][y] });
        total[m - 1][n - 1]
    }
}

#[test]
fn few_strides_many_strides_and_stored_edges_mix() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (n, reach) = (random.usize(1..60), random.usize(1..30));
        let toll: Vec<u64> = (0..n).map(|_| random.u64(..20)).collect();
        let mut near = |v: usize| random.usize(v.saturating_sub(reach)..n.min(v + reach + 1));
        let jumps: Vec<Vec<usize>> = (0..n).map(|v| (0..v % 4).map(|_| near(v)).collect()).collect();
        let roads: Vec<Vec<_>> =
            (0..n).map(|v| (0..usize::from(v % 5 == 0)).map(|_| (near(v), v as u64)).collect()).collect();
        let expected = iterate(n, u64::MAX, |cost, v| {
            let ways = jumps[v].iter().map(|&u| (u, toll[v])).chain(roads[v].iter().copied());
            if v == 0 { 0 } else { ways.map(|(u, length)| cost[u].saturating_add(length)).min().unwrap_or(u64::MAX) }
        });
        assert_eq!(tolls(&toll, &jumps, &roads, 1 << 30), expected, "seed {seed}");
        assert_eq!(tolls(&toll, &jumps, &roads, 16_000), expected, "seed {seed}, with no room for strides");
    }
}

#[test]
fn each_edge_keeps_its_own_term() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let a: Vec<u64> = (0..random.usize(1..40)).map(|_| random.u64(..20)).collect();
        let expected = iterate(a.len(), u64::MAX, |t, i| {
            let ways = match i % 3 {
                _ if i == a.len() / 2 => return 0,
                0 => vec![(-1, a[i]), (1, 2 * a[i])],
                1 => vec![(-1, 7), (1, 7)],
                _ => [-5, -2, -1, 1, 2, 5].map(|by: isize| (by, a[i] * by.unsigned_abs() as u64)).into(),
            };
            let through = |&(by, term): &(isize, u64)| Some(t.get(i.checked_add_signed(by)?)?.saturating_add(term));
            ways.iter().filter_map(through).min().unwrap_or(u64::MAX)
        });
        assert_eq!(terms(&a), expected, "seed {seed}");
    }
}

#[test]
fn a_round_may_give_a_variable_its_first_value() {
    assert_eq!(assigning(10), 5);
}

#[test]
fn a_grid_stores_no_edges() {
    assert_eq!(corner_to_corner(&vec![vec![3; 100]; 100]), 3 * 99);
}
