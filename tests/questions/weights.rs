//! `marginals` and `sample`.

use crate::enumeration::{All, either, labelled, only};
use crate::{assert_close, cases, kind};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind, Solution};
use fastrand::Rng;

const SIDE: usize = 5;
type Costs = [[f64; SIDE]; SIDE];
type Pair = (usize, usize);

/// The value, the marginals and some samples.
type Answers = (f64, Costs, Vec<Solution<f64, Pair>>);

every_fill! {
    fn pairings(cost: &Costs, gamma: f64, draws: usize) -> Answers {
        state t[i in 0..=SIDE][j in i..=SIDE]: f64 soft gamma;
        base t[i][i] = 0.0;
        t[i][j] = min(
            t[i + 1][j] + pick((0, 0), cost[0][0]),
            for k in i + 1..j { pick((i, k), t[i + 1][k] + cost[i][k]) + t[k + 1][j] },
        );
        state total: f64 soft gamma;
        total = min(t[0][SIDE], pick((1, 1), t[1][SIDE] + cost[1][1]));
        fill i down, j up;
        let (mut uses, mut rng) = ([[0.0; SIDE]; SIDE], Rng::with_seed(3));
        total.marginals(|&(i, k), p| uses[i][k] += p);
        (total, uses, (0..draws).filter_map(|_| total.sample(&mut || rng.f64())).collect())
    }
}

fn all(cost: &Costs) -> All<f64, Pair> {
    fn within(cost: &Costs, i: usize, j: usize) -> All<f64, Pair> {
        if i == j {
            return only(0.0);
        }
        let pair = |k: usize| labelled((i, k), within(cost, i + 1, k) + only(cost[i][k])) + within(cost, k + 1, j);
        let alone = within(cost, i + 1, j) + labelled((0, 0), only(cost[0][0]));
        let mut all = either((i + 1..j).map(pair).chain([alone]));
        all.0.retain(|(value, _)| value.is_finite());
        all
    }
    either([within(cost, 0, SIDE), labelled((1, 1), within(cost, 1, SIDE) + only(cost[1][1]))])
}

fn costs(rng: &mut Rng) -> Costs {
    let mut cost = [[(); SIDE]; SIDE].map(|row| row.map(|()| 2.0 * rng.f64() - 1.0));
    cost[rng.usize(..3)][rng.usize(3..SIDE)] = f64::INFINITY;
    cost
}

#[test]
fn marginals_are_expected_uses_and_derivatives() {
    for mut rng in cases().take(20) {
        let (cost, gamma) = (costs(&mut rng), 0.1 + 2.0 * rng.f64());
        let (all, (total, uses, _)) = (all(&cost), pairings(&cost, gamma, 0));
        assert_close(total, all.softened(-gamma), 1e-12);
        for (i, k) in (0..SIDE * SIDE).map(|at| (at / SIDE, at % SIDE)) {
            let expected = all.expected(-gamma, |labels| labels.iter().filter(|&&label| label == (i, k)).count());
            assert_close(uses[i][k], expected, 1e-12);
            let [below, above] = [-1e-5, 1e-5].map(|step| {
                let mut moved = cost;
                moved[i][k] += step;
                pairings(&moved, gamma, 0).0
            });
            assert_close(uses[i][k], (above - below) / 2e-5, 1e-6);
        }
    }
}

#[test]
fn samples_have_their_exact_distribution() {
    const DRAWS: usize = 4000;
    for mut rng in cases().take(3) {
        let cost = costs(&mut rng);
        let (all, (.., samples)) = (all(&cost), pairings(&cost, 0.8, DRAWS));
        assert_eq!(samples.len(), DRAWS);
        assert!(samples.iter().all(|sample| all.0.contains(&(sample.value, sample.picks.clone()))));
        for (_, labels) in &all.0 {
            let chance = all.expected(-0.8, |other| usize::from(other == labels));
            let drawn = samples.iter().filter(|sample| sample.picks == *labels).count() as f64;
            let mean = chance * DRAWS as f64;
            assert_close(drawn, mean, 4.0 * (mean * (1.0 - chance)).sqrt() + 1.0);
        }
    }
}

#[test]
fn at_zero_both_follow_the_best_way() {
    for mut rng in cases().take(20) {
        let cost = costs(&mut rng).map(|row| row.map(f64::round));
        let (total, uses, samples) = pairings(&cost, 0.0, 3);
        assert!(samples.iter().all(|sample| *sample == samples[0]));
        all(&cost).assert_top(true, 1, &samples[..1]);
        let mut expected = [[0.0; SIDE]; SIDE];
        samples[0].picks.iter().for_each(|&(i, k)| expected[i][k] += 1.0);
        assert_eq!((total, uses), (samples[0].value, expected));
    }
}

#[test]
fn an_infinite_cell_gives_nothing() {
    let cost = [[f64::INFINITY; SIDE]; SIDE];
    assert_eq!(pairings(&cost, 1.0, 2), (f64::INFINITY, [[0.0; SIDE]; SIDE], Vec::new()));
}

#[test]
fn the_tables_on_the_way_share_one_temperature() {
    dp! {
        try fn uses(first: f32, second: f32) -> Result<[f32; 2], Error> {
            state bias[i in 0..2]: f32;
            bias[i] = 1e6;
            state inner: f32 soft first;
            inner = max(pick(0, bias[0]), pick(1, bias[1]));
            state outer: f32 soft second;
            outer = inner + inner;
            let mut uses = [0.0; 2];
            outer.marginals(|&label, p| uses[label] += p);
            Ok(uses)
        }
    }
    assert_eq!(uses(1e-6, 1e-6), Ok([1.0, 1.0]));
    assert_eq!(kind(uses(1.0, 2.0)), Err(ErrorKind::Undefined));
}
