//! Which reducers are soft, and what they give.

use crate::{assert_close, cases, kind};
use dp_runtime::__private::vector::{vectorised_rows, with_each_instruction_set};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind};

fn log_sum_exp(values: &[f64]) -> f64 {
    values.iter().map(|value| value.exp()).sum::<f64>().ln()
}

dp! {
    try fn both(x: &[f64], temperature: f64) -> Result<[f64; 2], Error> {
        state t[least: bool]: f64 soft temperature;
        t[true] = min(for &x in x { pick((), x) });
        t[false] = max(for &x in x { pick((), x) });
        Ok([t[true], t[false]])
    }
}

#[test]
fn a_reducer_of_any_length_is_a_log_sum_exp() {
    for mut rng in cases() {
        let temperature = 0.2 + 3.0 * rng.f64();
        let candidate = |rng: &mut fastrand::Rng| 60.0 * rng.f64() - 30.0;
        let x: Vec<f64> = (0..rng.usize(1..150)).map(|_| candidate(&mut rng)).collect();
        for (ours, scale) in both(&x, temperature).unwrap().into_iter().zip([-temperature, temperature]) {
            assert_close(ours, scale * log_sum_exp(&x.iter().map(|x| x / scale).collect::<Vec<_>>()), 1e-13);
        }
    }
}

#[test]
fn nothing_overflows_or_underflows_on_the_way() {
    let two = 2_f64.ln();
    assert_eq!(both(&[-1e6, -1e6], 1.0), Ok([-1e6 - two, -1e6 + two]));
    assert_eq!(both(&[1e300, -1e300], 1e-300), Ok([-1e300, 1e300]));
    assert_eq!(both(&[1.0, 1.0], f64::from_bits(1)), Ok([1.0, 1.0]));
    assert_close(both(&[0.0, -50.0], 1.0).unwrap()[1], (-50_f64).exp(), 1e-36);
    assert_close(both(&[1e308, -1e308], 1e308).unwrap()[1] / 1e308, log_sum_exp(&[1.0, -1.0]), 1e-15);
}

#[test]
fn infinities_no_candidate_and_nan_are_as_in_a_hard_reducer() {
    let inf = f64::INFINITY;
    for temperature in [0.0, 1.0] {
        assert_eq!(both(&[], temperature), Ok([inf, -inf]));
        assert_eq!(both(&[inf, 2.0, inf], temperature), Ok([2.0, inf]));
        assert_eq!(both(&[-inf, -inf], temperature), Ok([-inf, -inf]));
        assert_eq!(both(&[[-inf; 40], [inf; 40]].concat(), temperature), Ok([-inf, inf]));
        assert_eq!(kind(both(&[1.0, f64::NAN], temperature)), Err(ErrorKind::Undefined));
    }
    assert_eq!(both(&[3.0, 1.0, 1.0, 3.0], 0.0), Ok([1.0, 3.0]));
    for temperature in [-1.0, inf, f64::NAN] {
        assert_eq!(kind(both(&[1.0], temperature)), Err(ErrorKind::Undefined));
    }
}

#[test]
fn only_bare_reducers_of_floats_that_hold_a_read_or_a_pick_are_soft() {
    type Real = f64;
    every_fill! {
        fn cells(weights: &[f64]) -> (Vec<f64>, [f64; 4]) {
            state one[i in 0..1]: f64;
            one[i] = 1.0;
            state three[i in 0..1]: u8;
            three[i] = 3;
            state t[i in 0..12]: Real soft 1;
            base t[0] = 0.0;
            t[1] = max(t[0], 0.0);
            t[2] = max(0.0, 0.0);
            t[3] = t[0].max(0.0) + at_least(0.0, t[0]);
            t[4] = { let x = max(one[0], 1.0); if x > 1.0 { 1.0 } else { 0.0 } };
            t[5] = if max(t[0], 0.0) > 0.0 { 1.0 } else { 0.0 };
            t[6] = 1.0 if max(t[0], 0.0) > 0.0;
            t[7] = { let mut x = 5.0; x *= t[0]; max(x, 0.0) };
            t[8] = { let k = max(three[0], 3); let l = max(pick(0, 1), pick(1, 1)); f64::from(k + l) };
            t[9] = { let x = max(for w in weights { pick(0, w) }); x + 0.0 };
            t[10] = weights[max(t[0], 0.0).ceil() as usize] + max(for _ in 0..2 { if t[0] == 0.0 { 0.0 } });
            t[i] = 0.0;
            state hard: f64;
            hard = max(t[0], t[0]);
            fill forward;
            let x = t[0];
            let cells = (0..11).map(|i| t[i]).collect();
            (cells, [hard, max(x, 0.0), max(one[0], 1.0), t.min().unwrap()])
        }
    }
    let (two, (cells, answers)) = (2_f64.ln(), cells(&[0.0, -1e9]));
    assert_eq!(cells, [0.0, two, 0.0, 0.0, 1.0, 0.0, 0.0, two, 4.0, 0.0, 0.0]);
    assert_eq!(answers, [0.0, two, 1.0, 0.0]);
}

#[test]
fn a_path_follows_the_greatest_weight() {
    dp! {
        fn way(gamma: f32) -> (Vec<&'static str>, Vec<usize>) {
            state t[i in 0..2]: f32 soft gamma;
            t[0] = max(pick("a", 0.0), pick("b", 0.0));
            t[1] = max(pick("best", 0.5), pick("many", t[0]));
            (t.picks(1), t.path(1))
        }
    }
    assert_eq!([way(0.0), way(1.0)], [(vec!["best"], vec![1]), (vec!["many", "a"], vec![1, 0])]);
}

#[test]
fn the_new_words_are_not_reserved() {
    dp! {
        fn names(soft: f64, sample: &[f64]) -> f64 {
            state top[i in 0..sample.len()]: f64 soft soft;
            top[i] = sample[i] + soft;
            top[0]
        }
    }
    assert_eq!(names(2.0, &[1.0]), 3.0);
}

macro_rules! lanes_agree_with_the_memo {
    ($name:ident, $float:ty) => {
        #[test]
        fn $name() {
            let [ours, _, memoised] = fills! {
                fn grid(costs: &[Vec<$float>], gamma: $float) -> Table<$float, 2> {
                    let (m, n) = shape(costs);
                    state t[i in 0..m][j in 0..n]: $float soft gamma;
                    sentinel t = 0.0;
                    t[i][j] = min(t[i - 1][j], t[i][j - 1] + 0.5, max(t[i - 1][j - 1], -INF, 0.0), 3.0) + costs[i][j];
                    fill forward;
                    t.table()
                }
            };
            let mut rng = fastrand::Rng::with_seed(1);
            let mut cost =
                || if rng.u8(..20) == 0 { <$float>::INFINITY } else { <$float>::from(rng.u16(..)) / 32768.0 };
            let costs: Vec<Vec<$float>> = (0..70).map(|_| (0..70).map(|_| cost()).collect()).collect();
            for gamma in [0.0, 0.01, 1.0] {
                let expected = memoised(&costs, gamma);
                with_each_instruction_set(|set| {
                    let rows = vectorised_rows(|| {
                        for ((_, &ours), (_, &expected)) in ours(&costs, gamma).iter().zip(expected.iter()) {
                            assert_close(ours.into(), expected.into(), 32.0 * f64::from(<$float>::EPSILON));
                        }
                    });
                    assert_eq!(rows > 0, set != "scalar", "{set}");
                });
            }
        }
    };
}

lanes_agree_with_the_memo!(double_lanes_agree_with_the_memo, f64);
lanes_agree_with_the_memo!(single_lanes_agree_with_the_memo, f32);
