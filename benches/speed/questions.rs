//! Soft tables, and the questions about all solutions.

#[allow(dead_code)]
#[path = "../../examples/soft.rs"]
mod example;

use crate::harness::{Baseline, compare};
use crate::inputs::dna;
use dp_runtime::prelude::*;
use example::{Hmm, hidden_states, soft_dtw};
use std::hint::black_box;

dp! {
    fn likelihood(hmm: &Hmm, seen: &[usize]) -> f64 {
        let (n, k) = (seen.len(), hmm.start.len());
        state alpha[t in 0..n][s in 0..k]: f64 soft 1.0;
        base alpha[0][s] = hmm.start[s] + hmm.emit[s][seen[0]];
        alpha[t][s] = hmm.emit[s][seen[t]] + max(for r in 0..k { alpha[t - 1][r] + hmm.enter[s][r] });
        max(for s in 0..k { alpha[n - 1][s] })
    }
}

macro_rules! edit_scripts {
    ($name:ident -> $result:ty, $question:ident $(, $k:literal)?) => {
        dp! {
            fn $name(a: &[u8], b: &[u8]) -> $result {
                state dist[i in 0..=a.len()][j in 0..=b.len()]: u32;
                base dist[0][0] = 0;
                base dist[0][_] = pick(b'+', dist[i][j - 1] + 1);
                base dist[_][0] = pick(b'-', dist[i - 1][j] + 1);
                dist[i][j] = min(
                    pick(b'=', dist[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1])),
                    pick(b'-', dist[i - 1][j] + 1),
                    pick(b'+', dist[i][j - 1] + 1),
                );
                dist.$question(a.len(), b.len() $(, $k)?)
            }
        }
    };
}

edit_scripts!(best_script -> Vec<u8>, picks);
edit_scripts!(hundred_scripts -> Vec<dp_runtime::Solution<u32, u8>>, top, 100);

/// Floats that agree but for rounding.
#[derive(Debug)]
struct Close(Vec<f64>);

impl PartialEq for Close {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self.0.iter().zip(&other.0).all(|(a, b)| (a - b).abs() <= 1e-9 * a.abs().max(1.0))
    }
}

fn log_sum_exp(terms: impl Iterator<Item = f64> + Clone) -> f64 {
    let greatest = terms.clone().fold(f64::NEG_INFINITY, |best, term| if term > best { term } else { best });
    if greatest.is_finite() { greatest + terms.map(|term| (term - greatest).exp()).sum::<f64>().ln() } else { greatest }
}

fn forward_step(hmm: &Hmm, symbol: usize, before: &[f64], after: &mut [f64]) {
    for (s, cell) in after.iter_mut().enumerate() {
        *cell = hmm.emit[s][symbol] + log_sum_exp(before.iter().zip(&hmm.enter[s]).map(|(alpha, step)| alpha + step));
    }
}

fn first_step(hmm: &Hmm, symbol: usize) -> Vec<f64> {
    hmm.start.iter().zip(&hmm.emit).map(|(start, emit)| start + emit[symbol]).collect()
}

fn likelihood_by_hand(hmm: &Hmm, seen: &[usize]) -> f64 {
    let (mut before, mut after) = (first_step(hmm, seen[0]), hmm.start.clone());
    for &symbol in &seen[1..] {
        forward_step(hmm, symbol, &before, &mut after);
        std::mem::swap(&mut before, &mut after);
    }
    log_sum_exp(before.into_iter())
}

fn forward_backward(hmm: &Hmm, seen: &[usize]) -> Vec<f64> {
    let (n, k, mut alpha) = (seen.len(), hmm.start.len(), first_step(hmm, seen[0]));
    alpha.resize(n * k, 0.0);
    for (t, &symbol) in seen.iter().enumerate().skip(1) {
        let (before, after) = alpha[(t - 1) * k..(t + 1) * k].split_at_mut(k);
        forward_step(hmm, symbol, before, after);
    }
    let total = log_sum_exp(alpha[(n - 1) * k..].iter().copied());
    let leave: Vec<Vec<f64>> = (0..k).map(|r| hmm.enter.iter().map(|row| row[r]).collect()).collect();
    let (mut beta, mut ahead) = (vec![0.0; k], vec![0.0; k]);
    for (row, &symbol) in alpha.chunks_mut(k).zip(seen).rev() {
        for s in 0..k {
            (row[s], ahead[s]) = ((row[s] + beta[s] - total).exp(), beta[s] + hmm.emit[s][symbol]);
        }
        for (beta, leave) in beta.iter_mut().zip(&leave) {
            *beta = log_sum_exp(ahead.iter().zip(leave).map(|(ahead, step)| ahead + step));
        }
    }
    alpha
}

fn soft_dtw_by_hand(a: &[f64], b: &[f64], gamma: f64) -> f64 {
    let (mut row, scale) = (vec![f64::INFINITY; b.len()], -1.0 / gamma);
    for (i, x) in a.iter().enumerate() {
        let (mut left, mut diagonal) = (f64::INFINITY, if i == 0 { 0.0 } else { f64::INFINITY });
        for (above, y) in row.iter_mut().zip(b) {
            left = (x - y).powi(2) - gamma * log_sum_exp([*above * scale, left * scale, diagonal * scale].into_iter());
            diagonal = std::mem::replace(above, left);
        }
    }
    row[b.len() - 1]
}

pub fn run() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut chances = |len: usize| {
        let weights: Vec<f64> = (0..len).map(|_| 0.01 + rng.f64()).collect();
        weights.iter().map(|weight| (weight / weights.iter().sum::<f64>()).ln()).collect::<Vec<_>>()
    };
    let (start, enter) = (chances(32), (0..32).map(|_| chances(32)).collect());
    let hmm = Hmm { start, enter, emit: (0..32).map(|_| chances(8)).collect() };
    let seen: Vec<usize> = (0..2000).map(|_| rng.usize(..8)).collect();
    let [a, b] = [(); 2].map(|()| (0..1000).map(|_| rng.f64()).collect::<Vec<_>>());
    let (name, one) = ("a log-sum-exp loop", |value: f64| Close(vec![value]));

    let run = &|| Some(one(likelihood_by_hand(black_box(&hmm), &seen)));
    let ours = &|| one(likelihood(black_box(&hmm), &seen));
    compare("soft: forward algorithm, 32 states, 2000 steps", ours, &[Baseline { name, target: Some(2.0), run }]);

    let run = &|| Some(one(soft_dtw_by_hand(black_box(&a), &b, 0.1)));
    let ours = &|| one(soft_dtw(black_box(&a), &b, 0.1));
    compare("soft: soft-DTW, 1000 x 1000", ours, &[Baseline { name, target: Some(2.0), run }]);

    let run = &|| Some(Close(forward_backward(black_box(&hmm), &seen)));
    let ours = &|| Close(hidden_states(black_box(&hmm), &seen, 1.0).1.concat());
    let by_hand = Baseline { name: "forward-backward in logarithms", target: Some(0.8), run };
    compare("soft: marginals, 32 states, 2000 steps", ours, &[by_hand]);

    let (a, b) = (dna(1000, 1), dna(1000, 2));
    let alone = Baseline { name: "`picks` alone", target: Some(0.25), run: &|| Some(best_script(black_box(&a), &b)) };
    compare("top 100 edit scripts, 1000 x 1000", &|| hundred_scripts(black_box(&a), &b).swap_remove(0).picks, &[alone]);
}
