#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/bitmask.rs"]
mod example;

use crate::exhaustive::sequences;
use crate::{data, random};
use example::shortest_tour;

/// The length of `tour`, if it starts at city 0 and visits each city once.
fn length(distance: &[Vec<u32>], tour: &[usize]) -> Option<u64> {
    let n = distance.len();
    let is_tour = tour.len() == n && tour[0] == 0 && (0..n).all(|city| tour.contains(&city));
    is_tour.then(|| (0..n).map(|leg| u64::from(distance[tour[leg]][tour[(leg + 1) % n]])).sum())
}

fn assert_shortest(distance: &[Vec<u32>], expected: u64) {
    let (shortest, tour) = shortest_tour(distance);
    assert_eq!((shortest, length(distance, &tour)), (expected, Some(expected)), "{distance:?}");
}

#[test]
fn published_answer() {
    assert_shortest(&[vec![0, 2, 9, 10], vec![1, 0, 6, 4], vec![15, 7, 0, 8], vec![6, 3, 12, 0]], 21);
}

#[test]
fn length_and_tour_are_the_best_of_all_orders() {
    for mut rng in random::cases().take(100) {
        let n = rng.usize(1..=6);
        let distance = random::matrix(&mut rng, n, n, |rng| rng.u32(0..30));
        let lengths = sequences(n, n - 1).filter_map(|rest| length(&distance, &[vec![0], rest].concat()));
        assert_shortest(&distance, lengths.min().unwrap());
    }
}

fn edge_weights(file: &str) -> Vec<u32> {
    let text = data::text(&format!("tsplib/{file}"));
    data::numbers(text.split_once("EDGE_WEIGHT_SECTION").unwrap().1.trim_end().trim_end_matches("EOF"))
}

#[test]
#[ignore = "reads ../shared/data"]
fn gr17() {
    let triangle = edge_weights("gr17.tsp");
    let between = |a: usize, b: usize| triangle[a.max(b) * (a.max(b) + 1) / 2 + a.min(b)];
    assert_shortest(&(0..17).map(|a| (0..17).map(|b| between(a, b)).collect()).collect::<Vec<_>>(), 2085);
}

#[test]
#[ignore = "reads ../shared/data"]
fn br17_which_is_asymmetric() {
    assert_shortest(&edge_weights("br17.atsp").chunks(17).map(Vec::from).collect::<Vec<_>>(), 39);
}
