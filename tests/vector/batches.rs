//! Batches with one input in each lane, against plain loops or the single call.

use crate::{cells, check, grid, letters, tabulate};
use dp_runtime::__private::with_eager_threads;
use dp_runtime::{Error, ErrorKind, Number, prelude::*};
use fastrand::Rng;
use std::ops::RangeInclusive;

fn words(count: usize, lens: RangeInclusive<usize>) -> Vec<Vec<u8>> {
    let rng = &mut Rng::with_seed(count as u64);
    (0..count).map(|_| rng.usize(lens.clone())).collect::<Vec<_>>().into_iter().map(|len| letters(rng, len)).collect()
}

fn kinds<T>(results: impl IntoIterator<Item = Result<T, Error>>) -> Vec<Result<T, ErrorKind>> {
    results.into_iter().map(|result| result.map_err(|error| error.kind())).collect()
}

/// Edit distance in which an insertion or a deletion costs `gap`, and a swap of two letters `swap`.
fn by_hand(a: &[u8], b: &[u8], gap: u64, swap: Option<u64>) -> Vec<u64> {
    tabulate(a.len() + 1, b.len() + 1, |i, j, near| {
        let replaced = near(-1, -1).map(|cell: u64| cell + u64::from(a[i - 1] != b[j - 1]));
        let swapped = near(-2, -2).zip(swap).filter(|_| (a[i - 1], a[i - 2]) == (b[j - 2], b[j - 1]));
        let gaps = [near(-1, 0), near(0, -1)].into_iter().flatten().map(|cell| cell + gap);
        gaps.chain(replaced).chain(swapped.map(|(cell, swap)| cell + swap)).min().unwrap_or(0)
    })
}

fn distance(a: &[u8], b: &[u8], gap: u64) -> u64 {
    by_hand(a, b, gap, None).pop().unwrap()
}

macro_rules! distance {
    (#[$options:meta] $name:ident($a:ident, $b:ident, $gap:ident) -> $result:ty, [$($cell:tt)*], |$d:ident, $m:ident, $n:ident| $($answer:tt)*) => {
        dp! {
            #[$options]
            try fn $name($a: &[u8], $b: &[u8], $gap: u64) -> Result<$result, Error> {
                let ($m, $n) = ($a.len(), $b.len());
                state $d[i in 0..=$m][j in 0..=$n]: $($cell)*;
                base $d[0][_] = j * $gap;
                base $d[_][0] = i * $gap;
                $d[i][j] = min($d[i - 1][j - 1] + u8::from($a[i - 1] != $b[j - 1]), $d[i - 1][j] + $gap, $d[i][j - 1] + $gap);
                Ok($($answer)*)
            }
        }
    };
}

#[test]
fn any_of_the_parameters_may_be_listed() {
    distance!(#[dp(batch(a))] rows(a, b, gap) -> u64, [u64], |d, m, n| d[m][n]);
    distance!(#[dp(batch(b), parallel)] columns(a, b, gap) -> u64, [u64], |d, m, n| d[m][n]);
    distance!(#[dp(batch(a, b, gap))] all(a, b, gap) -> u64, [u64], |d, m, n| d[m][n]);
    for (count, longest) in [(7, 9), (16, 3), (50, 40), (2100, 4)] {
        let (list, query) = (words(count, 0..=longest), b"abcabba");
        let expected: Vec<_> = list.iter().map(|word| Ok(distance(query, word, 2))).collect();
        check(&expected, true, || rows_batch(&list, query, 2));
        check(&expected, true, || columns_batch(query, &list, 2));
        assert_eq!(with_eager_threads(|| columns_batch(query, &list, 2)), expected);

        // The gaps need each width of lane, and one is too large for any.
        let gaps: Vec<u64> = (0..count).map(|at| if at == 40 { 1 << 58 } else { 1 << (at / 8 % 5 * 9) }).collect();
        let others: Vec<_> = list.iter().rev().map(|word| &word[..word.len().min(20)]).collect();
        let expected: Vec<_> = (0..count).map(|at| Ok(distance(&list[at], others[at], gaps[at]))).collect();
        check(&expected, true, || all_batch(&list, &others, &gaps));
    }
}

#[test]
fn an_input_that_overflows_spoils_no_other() {
    distance!(#[dp(batch(b))] narrow(a, b, gap) -> u8, [u8], |d, m, n| d[m][n]);
    distance!(#[dp(batch(b), memory = 40)] cramped(a, b, gap) -> u8, [u8], |d, m, n| d[m][n]);
    let (list, query) = (words(100, 1..=30), b"abc");
    let expected = list
        .iter()
        .map(|word| if word.len() > 25 { Err(ErrorKind::Overflow) } else { Ok(distance(query, word, 10) as u8) });
    check(&expected.collect(), true, || kinds(narrow_batch(query, &list, 10)));
    let list = words(40, 1..=90);
    check(&list.iter().map(|word| cramped(query, word, 1)).collect(), false, || cramped_batch(query, &list, 1));
}

#[test]
fn the_answer_may_ask_anything() {
    type Answers = (Vec<u64>, Option<u64>, Option<(usize, usize)>, Vec<(usize, usize)>, u64);
    distance!(#[dp(batch(b))] asked(a, b, gap) -> Answers, [u64], |d, m, n| (cells(&d.table()), d.max(), d.argmax(), d.path(m, n), d[m][n - 2]));
    let (list, query) = (words(60, 1..=12), b"cabba");
    let expected: Vec<_> = list.iter().map(|word| asked(query, word, 1)).collect();
    for (word, answers) in list.iter().zip(kinds(expected.clone())) {
        let table = if word.len() < 2 { Err(ErrorKind::OutOfRange) } else { Ok(by_hand(query, word, 1, None)) };
        assert_eq!(answers.map(|answers| answers.0), table);
    }
    check(&expected, true, || asked_batch(query, &list, 1));
}

#[test]
fn a_bound_holds_in_each_lane() {
    dp! {
        #[dp(batch(b, most))]
        fn within(a: &str, b: &str, most: usize) -> Option<u32> {
            if a == b {
                return Some(0);
            }
            let (a, b): (Vec<char>, Vec<char>) = (a.chars().collect(), b.chars().collect());
            state d[i in 0..=a.len()][j in 0..=b.len()]: u32 in ..=most;
            base d[0][_] = j;
            base d[_][0] = i;
            d[i][j] = min(
                d[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]),
                d[i - 1][j] + 1,
                d[i][j - 1] + 1,
                if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] { d[i - 2][j - 2] + 1 },
            );
            finite(d[a.len()][b.len()])
        }
    }
    let list: Vec<String> = words(300, 0..=7).into_iter().map(|word| String::from_utf8(word).unwrap()).collect();
    for bounds in [vec![2; 300], (0..300).map(|at| at % 5).collect()] {
        let distances = list.iter().map(|word| by_hand(b"abca", word.as_bytes(), 1, Some(1)).pop().unwrap() as u32);
        let expected = distances.zip(&bounds).map(|(distance, &most)| (distance as usize <= most).then_some(distance));
        check(&expected.collect(), true, || within_batch("abca", &list, &bounds));
    }
}

#[test]
fn lookups_by_two_letters_and_extremes_keep_to_each_input() {
    macro_rules! local {
        ($name:ident($a:ident, $b:ident, $scores:ident), $($listed:ident),*) => {
            dp! {
                #[dp(batch($($listed),*))]
                fn $name($a: &[u8], $b: &[u8], $scores: &[[i32; 128]]) -> (Option<i32>, Option<i32>) {
                    state best[i in 0..=$a.len()][j in 0..=$b.len()]: i32;
                    state down[i in 0..=$a.len()][j in 0..=$b.len()]: i32;
                    state right[i in 0..=$a.len()][j in 0..=$b.len()]: i32;
                    base best[0][_] = 0;
                    base best[_][0] = 0;
                    base down[0][_] = -INF;
                    base right[_][0] = -INF;
                    down[i][j] = max(best[i - 1][j] - 3, down[i - 1][j] - 1);
                    right[i][j] = max(best[i][j - 1] - 3, right[i][j - 1] - 1);
                    best[i][j] = max(0, best[i - 1][j - 1] + $scores[$a[i - 1] as usize][$b[j - 1] as usize], down[i][j], right[i][j]);
                    (best.max(), down.min())
                }
            }
        };
    }
    local!(rows(a, b, scores), a);
    local!(columns(a, b, scores), b);
    local!(both(a, b, scores), a, b);
    local!(scored(a, b, scores), b, scores);
    let (rng, list, query) = (&mut Rng::with_seed(1), words(40, 1..=50), &words(1, 33..=33)[0]);
    let matrices = [0, 1].map(|_| (0..128).map(|_| [0; 128].map(|_| rng.i32(-4..6))).collect::<Vec<_>>());
    let by_hand = |a: &[u8], b: &[u8], scores: &[[i32; 128]]| {
        let table = tabulate::<[i32; 3]>(a.len() + 1, b.len() + 1, |i, j, near| {
            let (Some([diagonal, ..]), Some(above), Some(left)) = (near(-1, -1), near(-1, 0), near(0, -1)) else {
                return [0, -99, -99];
            };
            let (down, right) = ((above[0] - 3).max(above[1] - 1), (left[0] - 3).max(left[2] - 1));
            [(diagonal + scores[a[i - 1] as usize][b[j - 1] as usize]).max(down).max(right).max(0), down, right]
        });
        (table.iter().map(|cell| cell[0]).max(), Some(i32::MIN))
    };
    let (scores, others) = (&matrices[0], words(41, 1..=30));
    check(&list.iter().map(|a| by_hand(a, query, scores)).collect(), true, || rows_batch(&list, query, scores));
    check(&list.iter().map(|b| by_hand(query, b, scores)).collect(), true, || columns_batch(query, &list, scores));
    let expected = list.iter().zip(&others).map(|(a, b)| by_hand(a, b, scores));
    check(&expected.collect(), true, || both_batch(&list, &others[..40], scores));
    let each: Vec<_> = matrices.iter().cycle().take(40).collect();
    let expected = list.iter().zip(&each).map(|(b, scores)| by_hand(query, b, scores));
    check(&expected.collect(), true, || scored_batch(query, &list, &each));
}

#[test]
fn sentinels_frame_grids_of_any_shape() {
    dp! {
        #[dp(batch(d))]
        try fn dungeon(d: &[Vec<i32>]) -> Result<i32, Error> {
            let (m, n) = try_shape(d)?;
            state need[i in 0..m][j in 0..n]: i32;
            sentinel need[m][n - 1] = 1;
            sentinel need = INF;
            need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
            Ok(need[0][0])
        }

        #[dp(batch(open, modulus))]
        fn paths(open: &[Vec<i32>], modulus: u32) -> u32 {
            let (m, n) = shape(open);
            state ways[i in 0..m][j in 0..n]: u32 mod modulus;
            sentinel ways = 0;
            base ways[0][0] = open[0][0];
            ways[i][j] = ways[i - 1][j] + ways[i][j - 1] if open[i][j] > -25;
            ways[i][j] = 0;
            ways[m - 1][n - 1]
        }
    }
    let rng = &mut Rng::with_seed(2);
    for (sides, greatest) in [(12..=12, 30), (1..=9, 30), (5..=6, 100_000)] {
        let mut grids: Vec<_> = (0..50)
            .map(|_| grid(rng.usize(sides.clone()), rng.usize(sides.clone()), || rng.i32(-greatest..greatest)))
            .collect();
        let moduli: Vec<u32> = (0..50).map(|at| if at % 7 == 0 { 1_000_000_007 } else { 97 }).collect();
        let counts = grids.iter().zip(&moduli).map(|(open, &modulus)| {
            let mut table = tabulate(open.len(), open[0].len(), |i, j, near| match (i, j) {
                (0, 0) => open[0][0].rem_euclid(modulus as i32) as u32,
                _ => (near(-1, 0).unwrap_or(0) + near(0, -1).unwrap_or(0)) % modulus * u32::from(open[i][j] > -25),
            });
            table.pop().unwrap()
        });
        check(&counts.collect(), true, || paths_batch(&grids, &moduli));

        let needs = grids.iter().map(|d| {
            let (m, n) = shape(d);
            let need = |next: Option<i32>, i: usize, j: usize| (next.unwrap_or(1) - d[m - 1 - i][n - 1 - j]).max(1);
            Ok(tabulate(m, n, |i, j, near| need(near(-1, 0).into_iter().chain(near(0, -1)).min(), i, j))[m * n - 1])
        });
        let mut needs: Vec<_> = needs.collect();
        (grids[20], needs[20]) = (vec![vec![1, 2], vec![3]], Err(ErrorKind::Ragged));
        (grids[30], needs[30]) = (vec![vec![i32::MIN; 6]; 6], Err(ErrorKind::Overflow));
        check(&needs, true, || kinds(dungeon_batch(&grids)));
    }
}

#[test]
fn floats_keep_their_bits_and_their_faults() {
    dp! {
        #[dp(batch(b, gamma))]
        try fn warped(a: &[f32], b: &[f32], gamma: f32) -> Result<f32, Error> {
            state cost[i in 0..a.len()][j in 0..b.len()]: f32 soft gamma;
            sentinel cost[-1][-1] = 0.0;
            sentinel cost = INF;
            cost[i][j] = (a[i] - b[j]).abs() + min(cost[i - 1][j], cost[i][j - 1], cost[i - 1][j - 1]);
            Ok(cost[a.len() - 1][b.len() - 1])
        }

        #[dp(batch(b))]
        fn greatest(a: &[f64], b: &[f64]) -> Option<u64> {
            state t[i in 0..a.len()][j in 0..b.len()]: f64;
            sentinel t = 1.0;
            t[i][j] = t[i - 1][j - 1] * a[i] * b[j];
            t.max().map(f64::to_bits)
        }
    }
    let rng = &mut Rng::with_seed(3);
    let mut list: Vec<Vec<f32>> = (0..60).map(|at| (0..=at % 20).map(|_| rng.f32()).collect()).collect();
    let query = list[15].clone();
    let costs = list.iter().map(|b| {
        let mut table = tabulate(query.len(), b.len(), |i, j, near| {
            (query[i] - b[j]).abs()
                + [near(-1, 0), near(0, -1), near(-1, -1)].into_iter().flatten().reduce(f32::min).unwrap_or(0.0)
        });
        Ok(table.pop().unwrap())
    });
    let mut costs: Vec<_> = costs.collect();
    (list[9][3], costs[9]) = (f32::NAN, Err(ErrorKind::Undefined));
    check(&costs, true, || kinds(warped_batch(&query, &list, &[0.0; 60])));

    let gammas: Vec<f32> = (0..50).map(|at| 0.1 * (at % 3) as f32).collect();
    let is_near = |(at, cost): (usize, Result<f32, Error>)| {
        (cost.unwrap() - warped(&query, &list[10 + at], gammas[at]).unwrap()).abs() < 1e-4
    };
    check(&true, true, || warped_batch(&query, &list[10..], &gammas).into_iter().enumerate().all(is_near));

    let signed: Vec<Vec<f64>> =
        (0..40).map(|at| (0..=at % 3).map(|_| [0.0, -0.0, -2.0, 0.5][rng.usize(..4)]).collect()).collect();
    check(&signed.iter().map(|b| greatest(&[1.0, -1.0], b)).collect(), true, || greatest_batch(&[1.0, -1.0], &signed));
}

#[test]
fn large_variables_do_not_pile_up_on_the_stack() {
    dp! {
        #[dp(batch(b))]
        fn common(a: &[u8], b: &[u8]) -> u32 {
            let worth = std::hint::black_box([1_u32; 40_000]);
            state t[i in 0..a.len()][j in 0..b.len()]: u32;
            sentinel t = 0;
            t[i][j] = max(t[i - 1][j], t[i][j - 1], if a[i] == b[j] { t[i - 1][j - 1] + worth[i] });
            t[a.len() - 1][b.len() - 1]
        }
    }
    check(&vec![2; 32], true, || common_batch(b"abc", &[b"cac"; 32]));
}

#[test]
fn a_generic_method_with_a_list_that_differs_between_inputs() {
    struct Stairs<S>(Vec<S>);
    impl<S: Number> Stairs<S> {
        dp! {
            #[dp(batch(last), trace)]
            fn climbed(&self, last: S) -> S {
                state t[i in 0..self.0.len()][step: S in [self.0[0], last]]: S;
                sentinel t = 0;
                t[i][step] = t[i - 1][step] + self.0[i] * step;
                t.max().unwrap()
            }

            #[dp(batch(scale))]
            fn scaled(&self, scale: S) -> S {
                state t[i in 0..self.0.len()][j in 0..self.0.len()]: S;
                sentinel t = 0;
                t[i][j] = max(t[i - 1][j], t[i][j - 1]) + self.0[i] * scale;
                t[self.0.len() - 1][2]
            }
        }
    }
    let (whole, real, numbers) = (Stairs(vec![1, 2, 3]), Stairs(vec![1.0, 2.0, 3.0]), Vec::from_iter(2..40));
    check(&numbers.iter().map(|last| 6 * last).collect(), false, || whole.climbed_batch(&numbers));
    check(&numbers.iter().map(|scale| 12 * scale).collect(), true, || whole.scaled_batch(&numbers));
    check(&vec![6.0; 20], true, || real.scaled_batch(&[0.5; 20]));
}
