//! `top`, beside `solution` and `count_best`.

use crate::enumeration::{All, either, labelled, only};
use crate::{cases, word};
use dp_runtime::prelude::*;
use dp_runtime::{Error, ErrorKind, Solution};

type Answers<T, L> = (Vec<Solution<T, L>>, Option<Solution<T, L>>, usize);

#[test]
fn edit_scripts_come_best_first() {
    every_fill! {
        fn scripts(a: &[u8], b: &[u8], k: usize) -> Answers<u32, char> {
            let (m, n) = (a.len(), b.len());
            state dist[i in 0..=m][j in 0..=n]: u32;
            base dist[0][0] = 0;
            dist[i][j] = min(
                if i > 0 && j > 0 { pick('=', dist[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1])) },
                if i > 0 { pick('-', dist[i - 1][j] + 1) },
                if j > 0 { pick('+', 1 + dist[i][j - 1]) },
            );
            fill j up, i up;
            (dist.top(m, n, k), dist.solution(m, n), dist.count_best(m, n))
        }
    }
    fn all(a: &[u8], b: &[u8]) -> All<u32, char> {
        let (a, b) = ((a.split_last(), a), (b.split_last(), b));
        either(
            [
                a.0.or(b.0).is_none().then(|| only(0)),
                a.0.zip(b.0).map(|((x, a), (y, b))| labelled('=', all(a, b) + only(u32::from(x != y)))),
                a.0.map(|(_, a)| labelled('-', all(a, b.1) + only(1))),
                b.0.map(|(_, b)| labelled('+', all(a.1, b) + only(1))),
            ]
            .into_iter()
            .flatten(),
        )
    }
    for mut rng in cases() {
        let (a, b) = (word(&mut rng, 4), word(&mut rng, 4));
        let (all, (every, best, count)) = (all(&a, &b), scripts(&a, &b, usize::MAX));
        all.assert_top(true, usize::MAX, &every);
        assert_eq!((every.first(), count), (best.as_ref(), all.count_best(true)));
        let k = rng.usize(..=every.len());
        assert_eq!(scripts(&a, &b, k).0, every[..k]);
    }
}

#[test]
fn floats_round_as_the_rule_does() {
    every_fill! {
        fn trees(w: &[f64], k: usize) -> Answers<f64, usize> {
            let n = w.len();
            state gain[i in 0..n][j in i + 1..=n]: f64;
            base gain[i][i + 1] = w[i];
            gain[i][j] = max(for cut in i + 1..j { pick(cut, gain[i][cut] + (w[cut] * 0.7 + gain[cut][j])) }) - w[i] / 3.0;
            fill i down, j up;
            (gain.top(0, n, k), gain.solution(0, n), gain.count_best(0, n))
        }
    }
    fn all(w: &[f64], i: usize, j: usize) -> All<f64, usize> {
        let split = |cut| labelled(cut, all(w, i, cut) + (only(w[cut] * 0.7) + all(w, cut, j)));
        if j == i + 1 { only(w[i]) } else { either((i + 1..j).map(split)) + only(-(w[i] / 3.0)) }
    }
    for mut rng in cases() {
        let w: Vec<f64> = (0..rng.usize(1..=7)).map(|_| rng.f64() * 10_f64.powi(rng.i32(-8..8))).collect();
        let k = rng.usize(1..200);
        let (top, best, _) = trees(&w, k);
        all(&w, 0, w.len()).assert_top(false, k, &top);
        assert_eq!(top.first(), best.as_ref());
    }
}

#[test]
fn each_use_of_a_variable_chooses_for_itself() {
    every_fill! {
        fn twice(w: &[i64]) -> Answers<i64, i64> {
            let n = w.len();
            state t[i in 0..n]: i64;
            sentinel t = 0;
            t[i] = {
                let (before, fixed) = (t[i - 1], 2 * pick(-1, w[i]));
                let extra = max(pick(1, w[i]), pick(2, 1));
                let both = extra + extra;
                sum(for round in 0..3 { before + { if round > 0 { continue; } both } }, fixed) - pick(-2, 3)
            };
            fill forward;
            (t.top(n - 1, 1000), t.solution(n - 1), t.count_best(n - 1))
        }
    }
    for mut rng in cases() {
        let w: Vec<i64> = (0..rng.usize(..=4)).map(|_| rng.i64(0..3)).collect();
        let all = w.iter().fold(only(0), |before, &w| {
            let extra = either([labelled(1, only(w)), labelled(2, only(1))]);
            before + extra.clone() + extra + labelled(-1, only(2 * w)) + labelled(-2, only(-3))
        });
        let (top, _, count) = twice(&w);
        all.assert_top(false, 1000, &top);
        assert_eq!(count, all.count_best(false));
    }
}

#[test]
fn ways_cross_tables_and_avoid_infinities_and_inputs() {
    every_fill! {
        fn lines(len: &[i32], width: i32) -> Answers<i64, usize> {
            let n = len.len();
            state prefix[i in 0..=n]: i32;
            base prefix[0] = 0;
            prefix[i] = prefix[i - 1] + len[i - 1];
            state font[i in 0..n]: i16;
            font[i] = min(i, if i % 2 == 0 { pick(100, 1) }, INF);
            state cost[i in 0..=n]: i64;
            base cost[0] = 0;
            cost[i] = min(for j in 0..i {
                let slack = max(0, width - (prefix[i] - prefix[j]));
                match prefix[i] - prefix[j] > width + 2 {
                    true => INF,
                    false => pick(j, cost[j] + slack * slack + max(prefix[j] % 2, 0) + font[j]),
                }
            });
            fill forward;
            (cost.top(n, 500), cost.solution(n), cost.count_best(n))
        }
    }
    fn all(len: &[i32], width: i32) -> All<i64, usize> {
        let line = |j: usize| {
            let (used, odd) = (len[j..].iter().sum::<i32>(), len[..j].iter().sum::<i32>() % 2);
            let fixed = all(&len[..j], width) + only(i64::from((width - used).max(0).pow(2) + odd));
            let font = either([only(j as i64)].into_iter().chain(j.is_multiple_of(2).then(|| labelled(100, only(1)))));
            (used <= width + 2).then(|| labelled(j, fixed + font))
        };
        if len.is_empty() { only(0) } else { either((0..len.len()).filter_map(line)) }
    }
    for mut rng in cases() {
        let len: Vec<i32> = (0..rng.usize(..=6)).map(|_| rng.i32(1..=7)).collect();
        let (all, (top, best, count)) = (all(&len, 4), lines(&len, 4));
        all.assert_top(true, 500, &top);
        assert_eq!((top.first(), count), (best.as_ref(), all.count_best(true)));
    }
}

#[test]
fn a_bool_table_gives_every_true_way() {
    dp! {
        fn splits<'w>(text: &[u8], words: &[&'w str]) -> Answers<bool, &'w str> {
            state ok[rest: &[u8]]: bool;
            base ok[_] = true if rest.is_empty();
            ok[rest] = any(for &word in words {
                rest.starts_with(word.as_bytes()) && all(pick(word, ok[&rest[word.len()..]]))
            });
            (ok.top(text, usize::MAX), ok.solution(text), ok.count_best(text))
        }
    }
    const WORDS: [&str; 5] = ["a", "ab", "ba", "aab", "a"];
    fn all(text: &[u8]) -> All<u8, &'static str> {
        let after = |word: &'static str| Some(labelled(word, all(text.strip_prefix(word.as_bytes())?)));
        if text.is_empty() { only(0) } else { either(WORDS.into_iter().filter_map(after)) }
    }
    for mut rng in cases() {
        let text = word(&mut rng, 8);
        let (top, best, count) = splits(&text, &WORDS);
        let all = All(all(&text).0.into_iter().map(|(_, words)| (true, words)).collect());
        all.assert_top(false, usize::MAX, &top);
        assert_eq!((top.first(), count), (best.as_ref(), all.0.len()));
    }
}

#[test]
fn only_the_values_returned_must_fit() {
    dp! {
        try fn values(k: usize) -> Result<Vec<u8>, Error> {
            state t[i in 0..3]: u8;
            sentinel t = 0;
            t[i] = t[i - 1] + min(pick(0, 0), pick(1, 140));
            state less: u8;
            less = t[2] + 30 - 30;
            Ok(less.top(k).iter().map(|solution| solution.value).collect())
        }

        fn widest() -> Vec<u128> {
            state t: u128;
            t = max(pick(0, u128::MAX - 9), pick(1, 5)) + max(pick(0, 9), pick(1, 0));
            t.top(9).iter().map(|solution| solution.value).collect()
        }
    }
    assert_eq!(values(4), Ok(vec![0, 140, 140, 140]));
    assert_eq!(crate::kind(values(5)), Err(ErrorKind::Overflow));
    assert_eq!(widest(), [u128::MAX, u128::MAX - 9, 14, 5]);
}

#[test]
fn a_shared_cell_without_picks_is_not_unfolded() {
    dp! {
        fn doubled() -> Vec<u64> {
            state t[i in 0..=60]: u64;
            base t[0] = 1;
            t[i] = max(t[i - 1] + t[i - 1], 0);
            state root: u64;
            root = pick((), t[60]);
            root.top(3).iter().map(|solution| solution.value).collect()
        }
    }
    assert_eq!(doubled(), [1 << 60, (1 << 60) - 2, (1 << 60) - 2]);
}
