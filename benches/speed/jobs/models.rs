//! Lattices, stock, trees and a simplex.

use crate::row::against_loop;
use dp_runtime::prelude::*;
use fastrand::Rng;

const DEMAND: [f64; 6] = [0.1, 0.2, 0.3, 0.2, 0.15, 0.05];

dp! {
    /// An American put. `payoff[k]` is what exercising gives after `k - n` more moves up than down.
    fn option(payoff: &[f64], up: f64, down: f64) -> f64 {
        let n = payoff.len() / 2;
        state value[t in 0..=n][j in 0..=t]: f64;
        base value[n][j] = payoff[2 * j];
        value[t][j] = max(up * value[t + 1][j + 1] + down * value[t + 1][j], payoff[n - t + 2 * j]);
        value[0][0]
    }

    /// The most that so many trades can earn.
    fn trading(price: &[i64], trades: usize) -> i64 {
        let n = price.len();
        state cash[i in 0..n][t in 0..=trades][holds: bool]: i64;
        sentinel cash[-1][_][false] = 0 if t >= 0;
        sentinel cash = -INF;
        cash[i][t][true] = max(cash[i - 1][t][true], cash[i - 1][t - 1][false] - price[i]);
        cash[i][t][false] = max(cash[i - 1][t][false], cash[i - 1][t][true] + price[i]);
        cash[n - 1][trades][false]
    }

    /// The least expected cost of ordering and holding stock.
    fn inventory(periods: usize, room: usize) -> f64 {
        state cost[t in 0..=periods][stock in 0..=room]: f64;
        base cost[periods][_] = 0.0;
        cost[t][stock] = min(for level in stock..=room {
            (level - stock) as f64
                + sum(for d in 0..6 { DEMAND[d] * (level.abs_diff(d) as f64 + cost[t + 1][level.saturating_sub(d)]) })
        });
        cost[0][0]
    }

    /// The most value in `k` connected vertices that include the root.
    fn tree_knapsack(children: &[Vec<usize>], value: &[u64], k: usize) -> u64 {
        state best[u in 0..value.len()]: Vec<u64>;
        best[u] = {
            let mut taken = vec![0, value[u]];
            for &child in &children[u] {
                let mut merged = vec![0; taken.len() + best[child].len() - 1];
                for i in 1..taken.len() {
                    for j in 0..best[child].len() {
                        merged[i + j] = merged[i + j].max(taken[i] + best[child][j]);
                    }
                }
                taken = merged;
            }
            taken
        };
        best[0][k]
    }

    /// The expected rolls of a die to empty `n` plates of three pieces.
    fn rolls(n: usize) -> f64 {
        state e[x in 0..=n][y in 0..=n - x][z in 0..=n - x - y]: f64;
        sentinel e = 0.0;
        base e[0][0][0] = 0.0;
        e[x][y][z] = (n as f64 + x as f64 * e[x - 1][y][z] + y as f64 * e[x + 1][y - 1][z] + z as f64 * e[x][y + 1][z - 1])
            / (x + y + z) as f64;
        e[0][0][n]
    }
}

fn option_by_hand(payoff: &[f64], up: f64, down: f64) -> f64 {
    let n = payoff.len() / 2;
    let mut value: Vec<f64> = payoff.iter().step_by(2).copied().collect();
    for t in (0..n).rev() {
        for j in 0..t + 1 {
            value[j] = (up * value[j + 1] + down * value[j]).max(payoff[n - t + 2 * j]);
        }
    }
    value[0]
}

fn inventory_by_hand(periods: usize, room: usize) -> f64 {
    let mut later = vec![0.0; room + 1];
    for _ in 0..periods {
        let expected = |level: usize| {
            (0..6).map(|d| DEMAND[d] * (level.abs_diff(d) as f64 + later[level.saturating_sub(d)])).sum::<f64>()
        };
        let cost = |stock: usize| {
            (stock..room + 1).map(|level| (level - stock) as f64 + expected(level)).fold(f64::INFINITY, f64::min)
        };
        later = (0..room + 1).map(cost).collect();
    }
    later[0]
}

fn tree_knapsack_by_hand(children: &[Vec<usize>], value: &[u64], u: usize) -> Vec<u64> {
    children[u].iter().fold(vec![0, value[u]], |taken, &child| {
        let below = tree_knapsack_by_hand(children, value, child);
        let mut merged = vec![0; taken.len() + below.len() - 1];
        for (i, taken) in taken.iter().enumerate().skip(1) {
            merged[i..].iter_mut().zip(&below).for_each(|(best, below)| *best = (taken + below).max(*best));
        }
        merged
    })
}

fn rolls_by_hand(n: usize) -> f64 {
    let pitch = n + 3;
    let (mut layer, mut before) = (vec![0.0; pitch * pitch], vec![0.0; pitch * pitch]);
    for z in 0..n + 1 {
        std::mem::swap(&mut layer, &mut before);
        for y in 0..n + 1 - z {
            for x in usize::from(y + z == 0)..n + 1 - z - y {
                let at = (y + 1) * pitch + x + 1;
                let total = n as f64
                    + x as f64 * layer[at - 1]
                    + y as f64 * layer[at - pitch + 1]
                    + z as f64 * before[at + pitch];
                layer[at] = total / (x + y + z) as f64;
            }
        }
    }
    layer[pitch + 1]
}

fn trading_by_hand(price: &[i64], trades: usize) -> i64 {
    let (mut holding, mut free) = (vec![i64::MIN / 2; trades + 1], vec![0; trades + 1]);
    for &price in price {
        for t in (1..=trades).rev() {
            free[t] = free[t].max(holding[t] + price);
            holding[t] = holding[t].max(free[t - 1] - price);
        }
    }
    free[trades]
}

pub fn run() {
    for trades in [10, 100] {
        against_loop(
            &format!("model of {trades} trades in 2000 days"),
            "two rows",
            0.8,
            |rng| (0..2000).map(|_| rng.i64(1..1000)).collect::<Vec<_>>(),
            |price| trading(price, trades),
            |price| trading_by_hand(price, trades),
        );
    }
    against_loop(
        "model of an option, 2000 steps",
        "one row",
        0.8,
        |_| (-2000..=2000).map(|moves| (100.0 - 100.0 * 1.005_f64.powi(moves)).max(0.0)).collect::<Vec<_>>(),
        |payoff| option(payoff, 0.502, 0.497),
        |payoff| option_by_hand(payoff, 0.502, 0.497),
    );
    let work = "model of an inventory, 50 x 100";
    against_loop(
        work,
        "two rows",
        0.8,
        |_| (50, 100),
        |&(t, room)| inventory(t, room),
        |&(t, room)| inventory_by_hand(t, room),
    );
    let tree = |rng: &mut Rng| {
        let mut children = vec![Vec::new(); 2000];
        (1..2000).for_each(|u| children[rng.usize(..u)].push(u));
        (children, (0..2000).map(|_| rng.u64(..1000)).collect::<Vec<_>>())
    };
    against_loop(
        "model of a tree knapsack in `Vec` cells, 2000",
        "recursion",
        0.8,
        tree,
        |(children, value)| tree_knapsack(children, value, 500),
        |(children, value)| tree_knapsack_by_hand(children, value, 0)[500],
    );
    against_loop("model on a simplex, 200", "two padded layers", 0.8, |_| 200, |&n| rolls(n), |&n| rolls_by_hand(n));
}
