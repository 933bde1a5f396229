//! The best sequence of hidden states, by log chances in floats and by costs in integers.

use dp_runtime::prelude::*;
use std::hint::black_box;

const STATES: usize = 32;
const SYMBOLS: usize = 4;

type Cost = u32;

dp! {
    fn likeliest(transition: &[Vec<f64>], emission: &[Vec<f64>], seen: &[usize]) -> f64 {
        let (n, states) = (seen.len(), transition.len());
        state score[t in 0..n][s in 0..states]: f64;
        base score[0][_] = emission[s][seen[0]];
        score[t][s] = max(for r in 0..states { score[t - 1][r] + transition[r][s] }) + emission[s][seen[t]];
        max(for s in 0..states { score[n - 1][s] })
    }

    fn likeliest_with_a_let(transition: &[Vec<f64>], emission: &[Vec<f64>], seen: &[usize]) -> f64 {
        let (n, states) = (seen.len(), transition.len());
        state score[t in 0..n][s in 0..states]: f64;
        base score[0][_] = emission[s][seen[0]];
        score[t][s] = max(for r in 0..states {
            let weight = transition[r][s];
            score[t - 1][r] + weight
        }) + emission[s][seen[t]];
        max(for s in 0..states { score[n - 1][s] })
    }

    fn likeliest_with_the_term_inside(transition: &[Vec<f64>], emission: &[Vec<f64>], seen: &[usize]) -> f64 {
        let (n, states) = (seen.len(), transition.len());
        state score[t in 0..n][s in 0..states]: f64;
        base score[0][_] = emission[s][seen[0]];
        score[t][s] = max(for r in 0..states { score[t - 1][r] + transition[r][s] + emission[s][seen[t]] });
        max(for s in 0..states { score[n - 1][s] })
    }

    fn likeliest_with_a_borrowed_row(transition: &[Vec<f64>], emission: &[Vec<f64>], seen: &[usize]) -> f64 {
        let (n, states) = (seen.len(), transition.len());
        state score[t in 0..n][s in 0..states]: f64;
        base score[0][_] = emission[s][seen[0]];
        score[t][s] = max(for r in 0..states {
            let row = &transition[r];
            score[t - 1][r] + row[s]
        }) + emission[s][seen[t]];
        max(for s in 0..states { score[n - 1][s] })
    }

    fn likeliest_with_a_loop_over_rows(transition: &[Vec<f64>], emission: &[Vec<f64>], seen: &[usize]) -> f64 {
        let (n, states) = (seen.len(), transition.len());
        state score[t in 0..n][s in 0..states]: f64;
        base score[0][_] = emission[s][seen[0]];
        score[t][s] = {
            let mut best = f64::NEG_INFINITY;
            for (r, row) in transition.iter().enumerate() {
                if score[t - 1][r] + row[s] > best {
                    best = score[t - 1][r] + row[s];
                }
            }
            best + emission[s][seen[t]]
        };
        max(for s in 0..states { score[n - 1][s] })
    }

    fn likeliest_transposed(transition: &[Vec<f64>], emission: &[Vec<f64>], seen: &[usize]) -> f64 {
        let (n, states) = (seen.len(), transition.len());
        state score[s in 0..states][t in 0..n]: f64;
        base score[_][0] = emission[s][seen[0]];
        score[s][t] = max(for r in 0..states { score[r][t - 1] + transition[r][s] }) + emission[s][seen[t]];
        max(for s in 0..states { score[s][n - 1] })
    }
}

dp! {
    fn cheapest(transition: &[Vec<u32>], emission: &[Vec<u32>], seen: &[usize]) -> u32 {
        let (n, states) = (seen.len(), transition.len());
        state cost[t in 0..n][s in 0..states]: u32;
        base cost[0][_] = emission[s][seen[0]];
        cost[t][s] = min(for r in 0..states { cost[t - 1][r] + transition[r][s] }) + emission[s][seen[t]];
        min(for s in 0..states { cost[n - 1][s] })
    }

    fn cheapest_with_the_term_inside(transition: &[Vec<u32>], emission: &[Vec<u32>], seen: &[usize]) -> u32 {
        let (n, states) = (seen.len(), transition.len());
        state cost[t in 0..n][s in 0..states]: u32;
        base cost[0][_] = emission[s][seen[0]];
        cost[t][s] = min(for r in 0..states { emission[s][seen[t]] + cost[t - 1][r] + transition[r][s] });
        min(for s in 0..states { cost[n - 1][s] })
    }

    fn cheapest_with_an_alias(transition: &[Vec<Cost>], emission: &[Vec<Cost>], seen: &[usize]) -> Cost {
        let (n, states) = (seen.len(), transition.len());
        state cost[t in 0..n][s in 0..states]: Cost;
        base cost[0][_] = emission[s][seen[0]];
        cost[t][s] = min(for r in 0..states { cost[t - 1][r] + transition[r][s] }) + emission[s][seen[t]];
        min(for s in 0..states { cost[n - 1][s] })
    }

    fn cheapest_with_rev(transition: &[Vec<u32>], emission: &[Vec<u32>], seen: &[usize]) -> u32 {
        let (n, states) = (seen.len(), transition.len());
        state cost[t in 0..n][s in 0..states]: u32;
        base cost[0][_] = emission[s][seen[0]];
        cost[t][s] = min(for r in (0..states).rev() { cost[t - 1][r] + transition[r][s] }) + emission[s][seen[t]];
        min(for s in 0..states { cost[n - 1][s] })
    }

    fn cheapest_backwards_and_commuted(transition: &[Vec<u32>], emission: &[Vec<u32>], seen: &[usize]) -> u32 {
        let (n, states) = (seen.len(), transition.len());
        state cost[t in 0..n][s in 0..states]: u32;
        base cost[n - 1][_] = emission[s][seen[t]];
        cost[t][s] = emission[s][seen[t]] + min(for next in 0..states { transition[s][next] + cost[t + 1][next] });
        min(for s in 0..states { cost[0][s] })
    }
}

fn for_each_state<T>(columns: usize, mut entry: impl FnMut() -> T) -> Vec<Vec<T>> {
    (0..STATES).map(|_| (0..columns).map(|_| entry()).collect()).collect()
}

pub fn run() {
    let mut rng = fastrand::Rng::with_seed(4);
    let seen: Vec<usize> = (0..5000).map(|_| rng.usize(..SYMBOLS)).collect();
    let [transition, emission] = [STATES, SYMBOLS].map(|columns| for_each_state(columns, || rng.f64().ln()));
    respellings!(
        "Viterbi",
        likeliest(black_box(&transition), &emission, &seen),
        [
            likeliest_with_a_let,
            likeliest_with_the_term_inside,
            likeliest_with_a_borrowed_row,
            likeliest_with_a_loop_over_rows,
            likeliest_transposed
        ]
    );
    let [transition, emission] = [STATES, SYMBOLS].map(|columns| for_each_state(columns, || rng.u32(..1000)));
    respellings!(
        "Viterbi",
        cheapest(black_box(&transition), &emission, &seen),
        [cheapest_with_the_term_inside, cheapest_with_an_alias, cheapest_with_rev, cheapest_backwards_and_commuted]
    );
}
