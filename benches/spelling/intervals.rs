//! The best split of an interval: the matrix chain, and the optimal search tree.

use dp_runtime::prelude::*;
use std::hint::black_box;

type Cost = u64;

dp! {
    fn chain(p: &[u64]) -> u64 {
        let n = p.len() - 1;
        state cost[i in 0..n][j in i..n]: u64;
        base cost[i][i] = 0;
        cost[i][j] = min(for k in i..j { cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1] });
        cost[0][n - 1]
    }

    fn chain_with_lets(p: &[u64]) -> u64 {
        let n = p.len() - 1;
        state cost[i in 0..n][j in i..n]: u64;
        base cost[i][i] = 0;
        cost[i][j] = min(for k in i..j {
            let (left, right) = (cost[i][k], cost[k + 1][j]);
            let join = p[i] * p[k + 1] * p[j + 1];
            left + right + join
        });
        cost[0][n - 1]
    }

    fn chain_with_rev(p: &[u64]) -> u64 {
        let n = p.len() - 1;
        state cost[i in 0..n][j in i..n]: u64;
        base cost[i][i] = 0;
        cost[i][j] = min(for k in (i..j).rev() { cost[i][k] + cost[k + 1][j] + p[i] * p[k + 1] * p[j + 1] });
        cost[0][n - 1]
    }

    fn chain_commuted_with_an_alias(p: &[Cost]) -> Cost {
        let n = p.len() - 1;
        state cost[i in 0..n][j in i..n]: Cost;
        base cost[i][i] = 0;
        cost[i][j] = min(for k in i..j { p[k + 1] * p[j + 1] * p[i] + cost[k + 1][j] + cost[i][k] });
        cost[0][n - 1]
    }

    fn chain_transposed(p: &[u64]) -> u64 {
        let n = p.len() - 1;
        state cost[j in 0..n][i in 0..=j]: u64;
        base cost[j][j] = 0;
        cost[j][i] = min(for k in i..j { cost[k][i] + cost[j][k + 1] + p[i] * p[k + 1] * p[j + 1] });
        cost[n - 1][0]
    }
}

// `below[i]` is how often the keys before key `i` are sought.
dp! {
    fn search_tree(below: &[u32]) -> u32 {
        let n = below.len() - 1;
        state cost[i in 0..=n][j in i..=n]: u32;
        base cost[i][i] = 0;
        cost[i][j] = below[j] - below[i] + min(for root in i..j { cost[i][root] + cost[root + 1][j] });
        cost[0][n]
    }

    fn search_tree_with_the_term_inside(below: &[u32]) -> u32 {
        let n = below.len() - 1;
        state cost[i in 0..=n][j in i..=n]: u32;
        base cost[i][i] = 0;
        cost[i][j] = min(for root in i..j { cost[i][root] + cost[root + 1][j] + below[j] - below[i] });
        cost[0][n]
    }

    fn search_tree_matching_a_bool(below: &[u32]) -> u32 {
        let n = below.len() - 1;
        state cost[i in 0..=n][j in i..=n]: u32;
        cost[i][j] = match i == j {
            true => 0,
            false => below[j] - below[i] + min(for root in i..j { cost[i][root] + cost[root + 1][j] }),
        };
        cost[0][n]
    }
}

pub fn run() {
    let mut rng = fastrand::Rng::with_seed(5);
    let p: Vec<u64> = (0..=300).map(|_| rng.u64(1..1000)).collect();
    respellings!(
        "intervals",
        chain(black_box(&p)),
        [chain_with_lets, chain_with_rev, chain_commuted_with_an_alias, chain_transposed]
    );
    let mut below: Vec<u32> = (0..=400).map(|_| rng.u32(..100_000)).collect();
    below.sort_unstable();
    respellings!(
        "intervals",
        search_tree(black_box(&below)),
        [search_tree_with_the_term_inside, search_tree_matching_a_bool]
    );
}
