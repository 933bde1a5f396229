#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/state_machine.rs"]
mod example;

use crate::exhaustive::{sequences, subsets};
use crate::random;
use example::{Model, stocks_with_cooldown, viterbi};

fn healthy_or_feverish() -> Model {
    Model {
        start: vec![0.6, 0.4],
        transition: vec![vec![0.7, 0.3], vec![0.4, 0.6]],
        emission: vec![vec![0.5, 0.4, 0.1], vec![0.1, 0.3, 0.6]],
    }
}

#[test]
fn published_answers() {
    assert_eq!(stocks_with_cooldown(&[1, 2, 3, 0, 2]), 3);
    let (score, states) = viterbi(&healthy_or_feverish(), &[0, 1, 2]).unwrap();
    assert!((score.exp() - 0.01512).abs() < 1e-12, "{score}");
    assert_eq!(states, [0, 0, 1]);
}

#[test]
fn stocks_with_cooldown_is_the_best_of_all_trading_days() {
    for mut rng in random::cases() {
        let price = random::list(&mut rng, 0..=9, |rng| rng.u32(0..20));
        let rests = |days: &[usize]| (2..days.len()).step_by(2).all(|buy| days[buy] > days[buy - 1] + 1);
        let plans = subsets(price.len()).filter(|days| days.len() % 2 == 0 && rests(days));
        let profit = |trade: &[usize]| i64::from(price[trade[1]]) - i64::from(price[trade[0]]);
        let best = plans.map(|days| days.chunks(2).map(profit).sum()).max();
        assert_eq!(Some(stocks_with_cooldown(&price)), best, "{price:?}");
    }
}

fn chance(model: &Model, states: &[usize], seen: &[usize]) -> f64 {
    let moves: f64 = states.windows(2).map(|step| model.transition[step[0]][step[1]]).product();
    let observations: f64 = states.iter().zip(seen).map(|(&s, &o)| model.emission[s][o]).product();
    model.start[states[0]] * moves * observations
}

#[test]
fn viterbi_and_its_states_are_the_likeliest_of_all_sequences() {
    for mut rng in random::cases() {
        let states = rng.usize(1..=3);
        let mut weights = |m, n| random::matrix(&mut rng, m, n, |rng| f64::from(rng.u8(0..5)) / 4.0);
        let model = Model {
            start: weights(1, states).remove(0),
            transition: weights(states, states),
            emission: weights(states, 2),
        };
        let seen = random::list(&mut rng, 1..=5, |rng| rng.usize(..2));
        let best = sequences(states, seen.len()).map(|states| chance(&model, &states, &seen)).fold(0.0, f64::max);
        let found = viterbi(&model, &seen);
        assert_eq!(found.is_some(), best > 0.0, "{model:?} {seen:?}");
        if let Some((score, states)) = found {
            assert!((score - best.ln()).abs() < 1e-9, "{model:?} {seen:?}");
            assert_eq!((states.len(), chance(&model, &states, &seen)), (seen.len(), best), "{model:?} {seen:?}");
        }
    }
}

#[test]
fn viterbi_reports_no_path_when_every_transition_is_impossible() {
    let model = Model { transition: vec![vec![0.0; 2]; 2], ..healthy_or_feverish() };
    assert_eq!(viterbi(&model, &[0, 1, 2]), None);
}

#[test]
fn viterbi_reports_no_path_when_nothing_is_seen() {
    assert_eq!(viterbi(&healthy_or_feverish(), &[]), None);
}
