//! State machines: one index is time, and the other is the state that the machine is in.

use dp_runtime::prelude::*;

/// A hidden Markov model, in probabilities.
#[derive(Clone, Debug)]
pub struct Model {
    /// `start[s]` is the chance of starting in state `s`.
    pub start: Vec<f64>,
    /// `transition[r][s]` is the chance that state `s` follows state `r`.
    pub transition: Vec<Vec<f64>>,
    /// `emission[s][o]` is the chance of observing `o` in state `s`.
    pub emission: Vec<Vec<f64>>,
}

dp! {
    /// Stocks with a day's cooldown after each sale: `cash[day][holding]` is the most cash after `day` days.
    pub fn stocks_with_cooldown(price: &[u32]) -> i64 {
        state cash[day in 0..=price.len()][holding: bool]: i64;
        sentinel cash = 0;
        base cash[0][false] = 0;
        base cash[0][true] = -INF;
        cash[day][false] = max(cash[day - 1][false], cash[day - 1][true] + price[day - 1]);
        cash[day][true] = max(cash[day - 1][true], cash[day - 2][false] - price[day - 1]);
        cash[price.len()][false]
    }

    /// Viterbi, for one state or more: `score[t][s]` is the log chance of the likeliest states that explain
    /// `seen[..=t]` and end in `s`.
    ///
    /// It gives that log and those states, or `None` if nothing is seen or no states explain it.
    pub fn viterbi(model: &Model, seen: &[usize]) -> Option<(f64, Vec<usize>)> {
        let (start, transition, emission) = (&model.start, logs(&model.transition), logs(&model.emission));
        let (n, states) = (seen.len(), start.len());
        state score[t in 0..n][s in 0..states]: f64;
        sentinel score = -INF;
        base score[0][_] = start[s].ln() + emission[s][seen[0]];
        score[t][s] = max(for r in 0..states { score[t - 1][r] + transition[r][s] }) + emission[s][seen[t]];
        let last = argmax(for s in 0..states { pick(s, score[n - 1][s]) });
        Some((finite(score[n - 1][last])?, score.path(n - 1, last).into_iter().rev().map(|(_, s)| s).collect()))
    }
}

fn logs(chances: &[Vec<f64>]) -> Vec<Vec<f64>> {
    chances.iter().map(|row| row.iter().map(|chance| chance.ln()).collect()).collect()
}

fn main() {
    println!("Stocks with cooldown: {}", stocks_with_cooldown(&[1, 2, 3, 0, 2]));
    let model = Model {
        start: vec![0.6, 0.4],
        transition: vec![vec![0.7, 0.3], vec![0.4, 0.6]],
        emission: vec![vec![0.5, 0.4, 0.1], vec![0.1, 0.3, 0.6]],
    };
    match viterbi(&model, &[0, 1, 2]) {
        Some((score, states)) => println!("Viterbi: {:.5}, states {states:?}", score.exp()),
        None => println!("Viterbi: no path"),
    }
}
