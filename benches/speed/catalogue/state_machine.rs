//! State machines.

#[allow(dead_code)]
#[path = "../../../examples/state_machine.rs"]
mod example;

use super::catalogue_row;
use example::Model;
use fastrand::Rng;

fn stocks_with_cooldown(price: &[u32]) -> i64 {
    let (mut rested, mut free, mut holding) = (0, 0, i64::MIN / 2);
    for price in price.iter().map(|&price| i64::from(price)) {
        (rested, free, holding) = (free, free.max(holding + price), holding.max(rested - price));
    }
    free
}

/// The first of the greatest, with its place.
fn top(scores: impl Iterator<Item = f64>) -> (usize, f64) {
    scores.enumerate().fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

fn viterbi(model: &Model, seen: &[usize]) -> Option<(f64, Vec<usize>)> {
    let logs =
        |rows: &[Vec<f64>]| -> Vec<Vec<f64>> { rows.iter().map(|row| row.iter().map(|p| p.ln()).collect()).collect() };
    let (transition, emission, states) = (logs(&model.transition), logs(&model.emission), model.start.len());
    let mut before: Vec<f64> = (0..states).map(|s| model.start[s].ln() + emission[s][seen[0]]).collect();
    let (mut score, mut came_from) = (before.clone(), vec![0; seen.len() * states]);
    for t in 1..seen.len() {
        for s in 0..states {
            let (r, best) = top((0..states).map(|r| before[r] + transition[r][s]));
            (came_from[t * states + s], score[s]) = (r, best + emission[s][seen[t]]);
        }
        std::mem::swap(&mut before, &mut score);
    }
    let (last, best) = top(before.into_iter());
    let mut path = vec![last; seen.len()];
    for t in (1..seen.len()).rev() {
        path[t - 1] = came_from[t * states + path[t]];
    }
    best.is_finite().then_some((best, path))
}

fn distribution(rng: &mut Rng, outcomes: usize) -> Vec<f64> {
    let weights: Vec<f64> = (0..outcomes).map(|_| rng.f64()).collect();
    weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect()
}

pub fn run() {
    catalogue_row(
        "stocks with a cooldown, 5 x 10^6",
        "three variables",
        |rng| (0..5_000_000).map(|_| rng.u32(..1000)).collect::<Vec<_>>(),
        |price| example::stocks_with_cooldown(price),
        |price| stocks_with_cooldown(price),
    );
    let input = |rng: &mut Rng| {
        let [transition, emission] = [16, 4].map(|outcomes| (0..16).map(|_| distribution(rng, outcomes)).collect());
        let model = Model { start: distribution(rng, 16), transition, emission };
        (model, (0..10_000).map(|_| rng.usize(..4)).collect::<Vec<_>>())
    };
    catalogue_row(
        "Viterbi with its states, 10000 x 16",
        "two rows and back pointers",
        input,
        |(model, seen)| example::viterbi(model, seen),
        |(model, seen)| viterbi(model, seen),
    );
}
