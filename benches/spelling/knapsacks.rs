//! The 0/1 knapsack, and the unbounded one, which reads its own row.

use dp_runtime::prelude::*;
use std::cmp;
use std::hint::black_box;

type Value = u32;

dp! {
    fn knapsack(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: u32;
        base best[0][_] = 0;
        best[i][w] = max(best[i - 1][w], if w >= weight[i - 1] { best[i - 1][w - weight[i - 1]] + value[i - 1] });
        best[n][room]
    }

    fn knapsack_with_a_guard(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: u32;
        base best[0][_] = 0;
        best[i][w] = best[i - 1][w] if weight[i - 1] > w;
        best[i][w] = max(best[i - 1][w], best[i - 1][w - weight[i - 1]] + value[i - 1]);
        best[n][room]
    }

    fn knapsack_matching_a_bool(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: u32;
        base best[0][_] = 0;
        best[i][w] = match w >= weight[i - 1] {
            true => max(best[i - 1][w], best[i - 1][w - weight[i - 1]] + value[i - 1]),
            false => best[i - 1][w],
        };
        best[n][room]
    }

    fn knapsack_matching_checked_sub(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: u32;
        base best[0][_] = 0;
        best[i][w] = match w.checked_sub(weight[i - 1]) {
            Some(rest) => max(best[i - 1][w], best[i - 1][rest] + value[i - 1]),
            None => best[i - 1][w],
        };
        best[n][room]
    }

    fn knapsack_with_lets_and_a_method(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: u32;
        base best[0][_] = 0;
        best[i][w] = {
            let (load, gain) = (weight[i - 1], value[i - 1]);
            let skip = best[i - 1][w];
            if load <= w { skip.max(gain + best[i - 1][w - load]) } else { skip }
        };
        best[n][room]
    }

    fn knapsack_with_a_mutable_variable(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: u32;
        base best[0][_] = 0;
        best[i][w] = {
            let mut most = best[i - 1][w];
            if weight[i - 1] <= w {
                most = std::cmp::max(most, best[i - 1][w - weight[i - 1]] + value[i - 1]);
            }
            most
        };
        best[n][room]
    }

    fn knapsack_with_an_imported_module(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: u32;
        base best[0][_] = 0;
        best[i][w] = best[i - 1][w] if weight[i - 1] > w;
        best[i][w] = cmp::max(best[i - 1][w], value[i - 1] + best[i - 1][w - weight[i - 1]]);
        best[n][room]
    }

    fn knapsack_transposed(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[w in 0..=room][i in 0..=n]: u32;
        base best[_][0] = 0;
        best[w][i] = max(best[w][i - 1], if w >= weight[i - 1] { best[w - weight[i - 1]][i - 1] + value[i - 1] });
        best[room][n]
    }

    fn knapsack_backwards_with_an_alias(weight: &[usize], value: &[Value], room: usize) -> Value {
        let n = weight.len();
        state best[i in 0..=n][used in 0..=room]: Value;
        base best[n][_] = 0;
        best[i][used] = max(
            if used + weight[i] <= room { value[i] + best[i + 1][used + weight[i]] },
            best[i + 1][used],
        );
        best[0][0]
    }
}

dp! {
    fn unbounded(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: u32;
        base best[0][_] = 0;
        best[i][w] = max(best[i - 1][w], if w >= weight[i - 1] { best[i][w - weight[i - 1]] + value[i - 1] });
        best[n][room]
    }

    fn unbounded_with_a_guard_and_commuted(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: u32;
        base best[0][_] = 0;
        best[i][w] = max(value[i - 1] + best[i][w - weight[i - 1]], best[i - 1][w]) if weight[i - 1] <= w;
        best[i][w] = best[i - 1][w];
        best[n][room]
    }

    fn unbounded_with_if_let(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[i in 0..=n][w in 0..=room]: u32;
        base best[0][_] = 0;
        best[i][w] = max(
            best[i - 1][w],
            if let Some(rest) = w.checked_sub(weight[i - 1]) { best[i][rest] + value[i - 1] },
        );
        best[n][room]
    }

    fn unbounded_transposed(weight: &[usize], value: &[u32], room: usize) -> u32 {
        let n = weight.len();
        state best[w in 0..=room][i in 0..=n]: u32;
        base best[_][0] = 0;
        best[w][i] = max(best[w][i - 1], if w >= weight[i - 1] { best[w - weight[i - 1]][i] + value[i - 1] });
        best[room][n]
    }
}

pub fn run() {
    let mut rng = fastrand::Rng::with_seed(2);
    let (weight, value): (Vec<usize>, Vec<u32>) = (0..500).map(|_| (rng.usize(1..1000), rng.u32(1..1000))).unzip();
    respellings!(
        "knapsacks",
        knapsack(&weight, &value, black_box(20_000)),
        [
            knapsack_with_a_guard,
            knapsack_matching_a_bool,
            knapsack_matching_checked_sub,
            knapsack_with_lets_and_a_method,
            knapsack_with_a_mutable_variable,
            knapsack_with_an_imported_module,
            knapsack_transposed,
            knapsack_backwards_with_an_alias,
        ]
    );
    respellings!(
        "knapsacks",
        unbounded(&weight, &value, black_box(20_000)),
        [unbounded_with_a_guard_and_commuted, unbounded_with_if_let, unbounded_transposed]
    );
}
