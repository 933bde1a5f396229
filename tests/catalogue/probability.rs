#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/probability.rs"]
mod example;

use crate::exhaustive::sequences;
use crate::random;
use example::{knight_probability, new_21_game, soup_servings};

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-12, "{found} is not {expected}");
}

/// The mean of `outcome` over every equally likely sequence of `draws` choices.
fn mean(choices: usize, draws: usize, outcome: impl Fn(Vec<usize>) -> f64) -> f64 {
    sequences(choices, draws).map(outcome).sum::<f64>() / (choices as f64).powi(draws as i32)
}

#[test]
fn published_answers() {
    assert_close(soup_servings(50), 0.625);
    assert_close(soup_servings(100), 0.71875);
    assert_close(new_21_game(6, 1, 10), 0.6);
    assert_eq!(format!("{:.5}", new_21_game(21, 17, 10)), "0.73278");
    assert_close(knight_probability(3, 2, (0, 0)), 0.0625);
}

#[test]
fn soup_servings_is_the_mean_of_all_servings() {
    for ml in (0..=300_i32).step_by(10) {
        let expected = mean(4, 6, |servings| {
            let (mut a, mut b) = (ml, ml);
            for serving in servings {
                if a > 0 && b > 0 {
                    let from_a = [100, 75, 50, 25][serving];
                    (a, b) = (a - from_a, b - (100 - from_a));
                }
            }
            f64::from(a <= 0) * if b <= 0 { 0.5 } else { 1.0 }
        });
        assert_close(soup_servings(ml as usize), expected);
    }
}

#[test]
fn new_21_game_is_the_mean_of_all_draws() {
    for mut rng in random::cases() {
        let (limit, stop, highest) = (rng.usize(0..=9), rng.usize(0..=5), rng.usize(1..=4));
        let draw = |points: usize, card: usize| if points < stop { points + card + 1 } else { points };
        let expected = mean(highest, stop, |cards| f64::from(cards.into_iter().fold(0, draw) <= limit));
        assert_close(new_21_game(limit, stop, highest), expected);
    }
}

#[test]
fn knight_probability_is_the_mean_of_all_walks() {
    let square = (-2..=2_isize).flat_map(|down| (-2..=2_isize).map(move |right| (down, right)));
    let jumps: Vec<_> = square.filter(|(down, right)| (down * right).abs() == 2).collect();
    for mut rng in random::cases() {
        let (n, moves) = (rng.usize(1..=6), rng.usize(0..=3));
        let start = (rng.usize(..n), rng.usize(..n));
        let shift = |at: usize, by: isize| at.checked_add_signed(by).filter(|&to| to < n);
        let jump = |(i, j), choice: usize| shift(i, jumps[choice].0).zip(shift(j, jumps[choice].1));
        let expected = mean(8, moves, |walk| f64::from(walk.into_iter().try_fold(start, jump).is_some()));
        assert_close(knight_probability(n, moves, start), expected);
    }
}
