//! Loops whose candidates separate: running totals, keys and hulls, and near misses.

use crate::twins::cells;
use dp_runtime::ErrorKind;
use dp_runtime::prelude::*;
use std::cell::Cell;

type Score = i64;

twins! {
    fn from_data(a: &[i64], lo: &[usize], hi: &[usize]) -> (Vec<i64>, Vec<u32>, Vec<usize>) {
        state best[i in 0..a.len()]: i64;
        best[i] = a[i] + min(0, for k in lo[i]..hi[i] { pick(k, best[k] - a[k]) });
        state ways[i in 0..a.len()]: u32 mod 1_000_000_007;
        ways[i] = 1 + sum(for k in lo[i]..hi[i] { ways[k] * (i - k) + if a[k] > 0 { 2 } else { 3 } });
    } => (cells(&best.table()), cells(&ways.table()), { let mut all = Vec::new(); for i in 0..a.len() { all.extend(best.picks(i)); } all });

    fn increasing(a: &[i64]) -> (Vec<u32>, Vec<u64>, Vec<Vec<usize>>) {
        state longest[i in 0..a.len()]: u32;
        longest[i] = 1 + max(0, for k in 0..i { if a[k] < a[i] { longest[k] } });
        state count[i in 0..a.len()]: u64 mod 998_244_353;
        count[i] = 1 if longest[i] == 1;
        count[i] = sum(for k in 0..i { if a[i] > a[k] && longest[k] + 1 == longest[i] { count[k] } else { 0 } });
    } => (cells(&longest.table()), cells(&count.table()), { let mut all = Vec::new(); for i in 0..a.len() { all.push(longest.path(i)); } all });

    fn keyed(a: &[i64], lo: &[usize], hi: &[usize], keys: &[f32]) -> (Vec<Score>, Vec<i64>, Vec<Vec<usize>>) {
        state t[i in 0..a.len()]: Score;
        t[i] = max(0, for k in (lo[i]..hi[i]).rev() { if keys[k] >= keys[i] { t[k] + a[i] } else { a[k] } });
        state u[i in 0..a.len()]: i64;
        u[i] = sum(for k in i + 1..a.len() { if a[i] - a[k] > 3 || a[k] == 0 { a[k] * a[i] + 1 } });
    } => (cells(&t.table()), cells(&u.table()), { let mut all = Vec::new(); for i in 0..a.len() { all.push(t.path(i)); } all });

    fn frog(h: &[i64], lo: &[usize], hi: &[usize]) -> (Vec<i64>, Vec<i64>, Vec<Vec<usize>>) {
        state t[i in 0..h.len()]: i64;
        base t[0] = 0;
        t[i] = min(for k in 0..i { let d = h[i] - h[k]; t[k] + d * d + 5 });
        state u[i in 0..h.len()]: i64;
        u[i] = max(0, for k in lo[i]..hi[i] { u[k] - (h[i] - h[k]).pow(2) + 7 });
    } => (cells(&t.table()), cells(&u.table()), { let mut all = Vec::new(); for i in 0..h.len() { all.extend([t.path(i), u.path(i)]); } all });

    fn groups(s: &[i64]) -> Vec<(usize, usize)> {
        state t[g in 0..5][i in 0..s.len()]: u64;
        base t[0][i] = if i == 0 { 0 } else { INF };
        t[g][i] = min(for k in 0..s.len() { if k < i { t[g - 1][k] + ((s[i] - s[k]) as i64).pow(2) } });
    } => if s.is_empty() { Vec::new() } else { t.path(4, s.len() - 1) };

    fn bounded(weight: &[usize], worth: &[i64], copies: usize) -> (Vec<i64>, Vec<usize>, u32) {
        state t[i in 0..=weight.len()][w in 0..=150]: i64;
        base t[0][_] = 0;
        t[i][w] = {
            let (each, gain) = (weight[i - 1], worth[i - 1]);
            max(for k in 0..=copies { if k * each <= w { pick(k, t[i - 1][w - k * each] + k as i64 * gain) } })
        };
        state ways[i in 0..=weight.len()][w in 0..=150]: u32 mod 97;
        sentinel ways = 0;
        base ways[0][w] = u32::from(w == 0);
        ways[i][w] = sum(for k in 0..=copies { ways[i - 1][w - k * weight[i - 1]] });
    } => (cells(&t.table()), t.picks(weight.len(), 150), ways[weight.len()][150]);

    fn distances(a: &[i32], b: &[u8]) -> (Vec<i64>, Vec<i64>, Vec<u64>, Vec<usize>) {
        state t[i in 0..a.len()]: i64;
        t[i] = max(0, for k in 0..i { t[k] + 9 - (a[i] - a[k]).abs() }, for k in 0..i { t[k] + a[k] - i.abs_diff(k) });
        state u[i in 0..a.len()]: i64;
        u[i] = min(900, for k in 0..i { u[k] + (a[i] - a[k] - a[0]).pow(2) - (i - k - 1) as i64 });
        state v[i in 0..a.len()]: u64;
        v[i] = max(0, for k in 0..i { v[k] / 2 + b[i].abs_diff(b[k]).pow(2) });
    } => (cells(&t.table()), cells(&u.table()), cells(&v.table()), t.path(a.len() - 1));

    fn near_misses(a: &[i64], next: &[usize]) -> (Vec<i64>, Vec<i64>, Vec<i64>) {
        state wraps[i in 0..a.len()]: i64;
        wraps[i] = min(0, for k in 0..i { wraps[k] / 2 - (a[i] - a[k]) as u8 as i64 });
        state ahead[i in 0..a.len()]: i64;
        ahead[i] = 1 + max(0, for k in 0..a.len() { if next[k] < i { ahead[next[k]] } });
        state guarded[i in 0..a.len()]: i64;
        guarded[i] = sum(for k in 0..i { if next[k] < i / 2 { a[next[k] * 2] } });
    } => (cells(&wraps.table()), cells(&ahead.table()), cells(&guarded.table()));

    fn other_types(words: &[String]) -> (u32, u32) {
        state t[i in 0..words.len()]: u32;
        t[i] = 1 + max(0, for k in 0..i { if words[k] < words[i] { t[k] } });
        state letters[i in 0..words.len()]: u32;
        letters[i] = sum(for c in 'a'..='z' { u32::from(c) });
    } => (t.max().unwrap_or(0), letters.max().unwrap_or(0));

    fn long_window(n: usize) -> u32 {
        state t[i in 0..=n]: u32 mod 1009;
        sentinel t = 1;
        t[i] = sum(for k in 1..=20 { t[i - k] });
    } => t[n];

    fn faults(a: &[i64]) -> u8 {
        state t[i in 0..a.len()]: u8;
        t[i] = min(for k in 0..i { t[k] + 100 / a[k] }, 200);
    } => t[a.len() - 1];
}

dp! {
    fn terms_read(n: usize, reads: &Cell<usize>) -> usize {
        let height = |k: usize| { reads.set(reads.get() + 1); (k * k % 1009) as i64 };
        state t[i in 0..n]: i64;
        t[i] = min(0, #[dp(sublinear)] for k in 0..i { t[k] + height(k) * i - 2000 * i });
        state longest[i in 0..n]: u32;
        longest[i] = 1 + max(0, #[dp(sublinear)] for k in 0..i { if height(k) <= height(i) { longest[k] } });
        let (lo, hi): (Vec<usize>, Vec<usize>) = (0..n).map(|i| (i * 7 % (i / 2 + 1), i - i % 5)).unzip();
        state total[i in 0..n]: u32 mod 7;
        total[i] = 1 + sum(#[dp(sublinear)] for k in lo[i]..hi[i] { total[k] * height(k) });
        t.path(n - 1).len().min(1) + longest.path(n - 1).len().min(1) + total[0] as usize
    }
}

/// Seeded values with many ties, and ranges before each index that slide, grow or jump about.
fn inputs() -> impl Iterator<Item = (Vec<i64>, Vec<usize>, Vec<usize>)> {
    (0..24).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (len, spread) = ([20, 60, 120, 450][seed as usize % 4], [3, 40, 1000][seed as usize % 3]);
        let mut values: Vec<i64> = (0..len).map(|_| random.i64(-spread..=spread)).collect();
        if seed % 5 == 0 {
            values.sort_unstable();
        }
        let ends = |i: usize| match seed / 4 {
            0 => (i.saturating_sub(37), i),
            1 => (i / 3, i - i / 9),
            2 => (random.usize(0..=i), i),
            3 => (0, random.usize(0..=i)),
            4 => (i / 40 * 40, i),
            _ => (random.usize(0..=i), random.usize(0..=i)),
        };
        let (lo, hi) = (0..len).map(ends).unzip();
        (values, lo, hi)
    })
}

#[test]
fn totals_keys_and_hulls_match_the_memo_in_values_and_ties() {
    for (a, lo, hi) in inputs() {
        let keys: Vec<f32> = a.iter().map(|&value| if value == 2 { -0.0 } else { value as f32 / 2.0 }).collect();
        assert!(from_data(&a, &lo, &hi).is_ok() && increasing(&a).is_ok() && keyed(&a, &lo, &hi, &keys).is_ok());
        assert!(frog(&a, &lo, &hi).is_ok() && groups(&a[..a.len().min(90)]).is_ok());
    }
}

#[test]
fn distances_and_their_squares() {
    for (a, ..) in inputs().filter(|(a, ..)| a.len() < 200) {
        let (wide, small): (Vec<i32>, Vec<u8>) =
            a.iter().map(|&value| (value as i32, value as u8 % (a.len() as u8 / 10))).unzip();
        assert!(distances(&wide, &small).is_ok());
    }
}

#[test]
fn a_key_that_is_no_number_is_compared_as_written() {
    let (a, lo, hi) = inputs().nth(9).unwrap();
    let keys: Vec<f32> = a.iter().map(|&value| if value == 1 { f32::NAN } else { value as f32 }).collect();
    assert!(keyed(&a, &lo, &hi, &keys).is_ok());
    let words: Vec<String> = (0..60).map(|number| number.to_string()).collect();
    // 0, 1, and then 10 to 59 with 2 to 5 left out.
    assert_eq!(other_types(&words), Ok((52, (97..=122).sum())));
}

#[test]
fn copies_of_an_item() {
    for copies in [3, 17, 40, 200] {
        assert!(bounded(&[1, 3, 0, 7, 2], &[2, 6, -1, 15, 4], copies).is_ok());
    }
    let (table, picks, _) = bounded(&[2, 3], &[3, 5], 40).unwrap();
    assert_eq!((table[table.len() - 1], picks), (40 * 5 + 15 * 3, vec![40, 15]));
}

#[test]
fn a_window_keeps_nothing_from_the_rows_that_find_a_matrix() {
    assert!(long_window(30_000).is_ok());
}

#[test]
fn near_misses_keep_their_values() {
    for (a, _, hi) in inputs().take(12) {
        let next: Vec<usize> = hi.iter().map(|end| end * 7 % a.len()).collect();
        assert!(near_misses(&a, &next).is_ok());
    }
}

#[test]
fn a_fault_in_a_term_stays_one() {
    let mut a = vec![50; 80];
    assert_eq!(faults(&a), Ok(200));
    a[60] = 0;
    assert_eq!(faults(&a), Err(ErrorKind::Undefined));
}

#[test]
fn terms_are_not_read_for_each_cell_nor_for_each_step_of_a_path() {
    let (n, reads) = (4000, Cell::new(0));
    assert_eq!(terms_read(n, &reads), 3);
    assert!(reads.get() < 100 * n, "{} reads", reads.get());
}
