//! Knapsacks, bounded and not: one index is a budget that each choice spends.

use dp_runtime::prelude::*;

/// A tire on which the `k`th lap in a row takes `first_lap * wear.pow(k - 1)`.
#[derive(Clone, Copy, Debug)]
pub struct Tire {
    /// The time of a lap on a fresh tire, at least 1.
    pub first_lap: u64,
    /// How many times longer each further lap takes, at least 2.
    pub wear: u64,
}

dp! {
    /// 0/1 Knapsack: `best[i][w]` is the most value among the first `i` items that weighs at most `w`.
    #[dp(require(rolling))]
    pub fn knapsack(weight: &[usize], value: &[u64], capacity: usize) -> u64 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=capacity]: u64;
        base best[0][_] = 0;
        best[i][w] = max(best[i - 1][w], if w >= weight[i - 1] { best[i - 1][w - weight[i - 1]] + value[i - 1] });
        best[n][capacity]
    }

    /// The same recurrence, asked for the items that it takes, last first.
    pub fn knapsack_items(weight: &[usize], value: &[u64], capacity: usize) -> Vec<usize> {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=capacity]: u64;
        base best[0][_] = 0;
        best[i][w] = max(
            best[i - 1][w],
            if w >= weight[i - 1] { pick(i - 1, best[i - 1][w - weight[i - 1]] + value[i - 1]) },
        );
        best.picks(n, capacity)
    }

    /// Target Sum: `ways[i][total]` counts the ways to sign the first `i` numbers so that they add up to `total`.
    pub fn target_sum(a: &[u32], target: i64) -> u64 {
        state ways[i in 0..=a.len()][total: i64]: u64;
        base ways[0][0] = 1;
        base ways[0][_] = 0;
        ways[i][total] = ways[i - 1][total - a[i - 1]] + ways[i - 1][total + a[i - 1]];
        ways[a.len()][target]
    }

    /// Coin Change: `fewest[a]` is the least number of coins, all of positive value, that make the amount `a`.
    pub fn fewest_coins(coins: &[usize], amount: usize) -> Option<u32> {
        state fewest[a in 0..=amount]: u32;
        sentinel fewest = INF;
        base fewest[0] = 0;
        fewest[a] = 1 + min(for coin in coins { fewest[a - coin] });
        finite(fewest[amount])
    }

    /// Coin Change II: `ways[i][a]` counts the ways to make the amount `a` from the first `i` kinds of coin.
    pub fn ways_to_make_change(coins: &[usize], amount: usize) -> u64 {
        state ways[i in 0..=coins.len()][a in 0..=amount]: u64;
        sentinel ways = 0;
        base ways[0][0] = 1;
        base ways[0][_] = 0;
        ways[i][a] = ways[i - 1][a] + ways[i][a - coins[i - 1]];
        ways[coins.len()][amount]
    }

    /// Minimum Time to Finish the Race: `stint[t][k]` is the time of `k` laps on tire `t` (`INF` once a change is
    /// quicker), `fastest[k]` the best of those, and `total[lap]` the least time in which to finish lap `lap`.
    pub fn race_time(tires: &[Tire], change: u64, laps: usize) -> Option<u64> {
        // Lap times at least double, so a longer stint never beats a change.
        let longest = change.max(1).ilog2() as usize + 2;
        state stint[t in 0..tires.len()][k in 0..=longest]: u64;
        state fastest[k in 1..=longest]: u64;
        state total[lap in 0..=laps]: u64;
        base stint[_][0] = 0;
        stint[t][k] = INF if stint[t][k - 1] > change + tires[t].first_lap;
        stint[t][k] = tires[t].first_lap + tires[t].wear * stint[t][k - 1];
        fastest[k] = min(for t in 0..tires.len() { stint[t][k] });
        base total[0] = 0;
        total[lap] = min(for k in 1..=lap.min(longest) {
            total[lap - k] + fastest[k] + if k < lap { change } else { 0 }
        });
        finite(total[laps])
    }
}

fn main() {
    let (weight, value) = ([5, 4, 6, 4], [10, 40, 30, 50]);
    println!("0/1 Knapsack: {}, items {:?}", knapsack(&weight, &value, 10), knapsack_items(&weight, &value, 10));
    println!("Target Sum: {}", target_sum(&[1, 1, 1, 1, 1], 3));
    println!("Coin Change, fewest coins: {:?}", fewest_coins(&[1, 2, 5], 11));
    println!("Coin Change, ways: {}", ways_to_make_change(&[1, 2, 5], 5));
    let tires = [Tire { first_lap: 2, wear: 3 }, Tire { first_lap: 3, wear: 4 }];
    println!("Minimum Time to Finish the Race: {:?}", race_time(&tires, 5, 4));
}
