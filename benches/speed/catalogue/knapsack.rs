//! Knapsacks.

#[allow(dead_code)]
#[path = "../../../examples/knapsack.rs"]
mod example;

use super::catalogue_row;
use example::Tire;
use fastrand::Rng;
use std::collections::HashMap;

fn knapsack(weight: &[usize], value: &[u64], capacity: usize) -> u64 {
    let mut best = vec![0; capacity + 1];
    for (&weight, &value) in weight.iter().zip(value) {
        for w in (weight..=capacity).rev() {
            best[w] = best[w].max(best[w - weight] + value);
        }
    }
    best[capacity]
}

fn knapsack_items(weight: &[usize], value: &[u64], capacity: usize) -> Vec<usize> {
    let mut best = vec![vec![0; capacity + 1]];
    for (i, (&weight, &value)) in weight.iter().zip(value).enumerate() {
        let mut row = best[i].clone();
        for w in weight..=capacity {
            row[w] = row[w].max(best[i][w - weight] + value);
        }
        best.push(row);
    }
    let (mut w, mut items) = (capacity, Vec::new());
    for i in (0..weight.len()).rev() {
        if best[i + 1][w] != best[i][w] {
            items.push(i);
            w -= weight[i];
        }
    }
    items
}

fn target_sum(a: &[u32], total: i64, memo: &mut HashMap<(usize, i64), u64>) -> u64 {
    let Some((&last, rest)) = a.split_last() else { return u64::from(total == 0) };
    if let Some(&known) = memo.get(&(a.len(), total)) {
        return known;
    }
    let ways = target_sum(rest, total - i64::from(last), memo) + target_sum(rest, total + i64::from(last), memo);
    memo.insert((a.len(), total), ways);
    ways
}

fn fewest_coins(coins: &[usize], amount: usize) -> Option<u32> {
    const NO_WAY: u32 = u32::MAX - 1;
    let mut fewest = vec![NO_WAY; amount + 1];
    fewest[0] = 0;
    for a in 1..=amount {
        fewest[a] = coins.iter().filter(|&&coin| coin <= a).map(|coin| fewest[a - coin] + 1).fold(NO_WAY, u32::min);
    }
    Some(fewest[amount]).filter(|&count| count < NO_WAY)
}

fn ways_to_make_change(coins: &[usize], amount: usize) -> u64 {
    let mut ways = vec![0; amount + 1];
    ways[0] = 1;
    for &coin in coins {
        for a in coin..=amount {
            ways[a] += ways[a - coin];
        }
    }
    ways[amount]
}

fn race_time(tires: &[Tire], change: u64, laps: usize) -> Option<u64> {
    const NEVER: u64 = u64::MAX / 2;
    let longest = change.max(1).ilog2() as usize + 2;
    let mut fastest = vec![NEVER; longest + 1];
    for tire in tires {
        let mut stint = 0;
        for fastest in &mut fastest[1..] {
            if stint > change + tire.first_lap {
                break;
            }
            stint = tire.first_lap + tire.wear * stint;
            *fastest = stint.min(*fastest);
        }
    }
    let mut total = vec![0; laps + 1];
    for lap in 1..=laps {
        total[lap] = change + (1..lap.min(longest) + 1).map(|k| total[lap - k] + fastest[k]).min()?;
    }
    Some(total[laps] - change)
}

pub fn run() {
    let items = |count| {
        move |rng: &mut Rng| -> (Vec<_>, Vec<_>) { (0..count).map(|_| (rng.usize(1..1000), rng.u64(1..1000))).unzip() }
    };
    catalogue_row(
        "knapsack, 1000 x 10000",
        "in-place reverse loop",
        items(1000),
        |(weight, value)| example::knapsack(weight, value, 10_000),
        |(weight, value)| knapsack(weight, value, 10_000),
    );
    catalogue_row(
        "knapsack with its items, 300 x 10000",
        "textbook table",
        items(300),
        |(weight, value)| example::knapsack_items(weight, value, 10_000),
        |(weight, value)| knapsack_items(weight, value, 10_000),
    );
    catalogue_row(
        "target sum, 40 numbers to 500",
        "recursion with a `HashMap`",
        |rng| (0..40).map(|_| rng.u32(1..=500)).collect::<Vec<_>>(),
        |a| example::target_sum(a, parity(a)),
        |a| target_sum(a, parity(a), &mut HashMap::new()),
    );
    catalogue_row(
        "fewest coins, 12 x 10^6",
        "one table",
        |rng| (0..12).map(|_| rng.usize(1..500)).collect::<Vec<_>>(),
        |coins| example::fewest_coins(coins, 1_000_000),
        |coins| fewest_coins(coins, 1_000_000),
    );
    catalogue_row(
        "ways to make change, 100 x 100000",
        "in-place loop",
        |rng| (0..100).map(|_| rng.usize(5000..20_000)).collect::<Vec<_>>(),
        |coins| example::ways_to_make_change(coins, 100_000),
        |coins| ways_to_make_change(coins, 100_000),
    );
    catalogue_row(
        "race time, 10^5 tires and 10^5 laps",
        "two tables",
        |rng| (0..100_000).map(|_| Tire { first_lap: rng.u64(1..1000), wear: rng.u64(2..5) }).collect::<Vec<_>>(),
        |tires| example::race_time(tires, 100_000, 100_000),
        |tires| race_time(tires, 100_000, 100_000),
    );
}

/// The least target that signs on `a` can reach, if any.
fn parity(a: &[u32]) -> i64 {
    i64::from(a.iter().sum::<u32>() % 2)
}
