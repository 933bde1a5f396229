//! Rules that are filled in bits and bytes, against the libraries and loops of specialists.

#[cfg(feature = "edlib")]
mod edlib;

use crate::harness::{Baseline, compare};
use crate::row::against_loop;
use dp_runtime::prelude::*;
use fastrand::Rng;
use rapidfuzz::distance::{indel, lcs_seq, levenshtein};
use std::hint::black_box;

dp! {
    fn edits(a: &[u8], b: &[u8]) -> usize {
        state d[i in 0..=a.len()][j in 0..=b.len()]: usize;
        base d[0][_] = j;
        base d[_][0] = i;
        d[i][j] = d[i - 1][j - 1] if a[i - 1] == b[j - 1];
        d[i][j] = 1 + min(d[i - 1][j], d[i][j - 1], d[i - 1][j - 1]);
        d[a.len()][b.len()]
    }

    fn edits_within(a: &[u8], b: &[u8], k: usize) -> Option<usize> {
        state d[i in 0..=a.len()][j in 0..=b.len()]: u32 in ..=k;
        base d[0][_] = j;
        base d[_][0] = i;
        d[i][j] = min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]));
        finite(d[a.len()][b.len()]).map(|edits| edits as usize)
    }

    fn edits_by_cost(a: &[u8], b: &[u8]) -> usize {
        state d[i in 0..=a.len()][j in 0..=b.len()]: usize;
        base d[0][_] = j;
        base d[_][0] = i;
        d[i][j] = min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + substitution(a[i - 1], b[j - 1]));
        d[a.len()][b.len()]
    }

    /// Reading a second cell of the last row rules out a band.
    fn edits_without_band(a: &[u8], b: &[u8]) -> usize {
        state d[i in 0..=a.len()][j in 0..=b.len()]: usize;
        base d[0][_] = j;
        base d[_][0] = i;
        d[i][j] = d[i - 1][j - 1] if a[i - 1] == b[j - 1];
        d[i][j] = 1 + min(d[i - 1][j], d[i][j - 1], d[i - 1][j - 1]);
        black_box(d[a.len()][b.len() / 2]);
        d[a.len()][b.len()]
    }

    fn common(a: &[u8], b: &[u8]) -> usize {
        state len[i in 0..=a.len()][j in 0..=b.len()]: usize;
        base len[i][j] = 0 if i == 0 || j == 0;
        len[i][j] = if a[i - 1] == b[j - 1] { len[i - 1][j - 1] + 1 } else { max(len[i - 1][j], len[i][j - 1]) };
        len[a.len()][b.len()]
    }

    fn indels(a: &[u8], b: &[u8]) -> usize {
        state d[i in 0..=a.len()][j in 0..=b.len()]: usize;
        base d[0][_] = j;
        base d[_][0] = i;
        d[i][j] = min(d[i - 1][j] + 1, d[i][j - 1] + 1, if a[i - 1] == b[j - 1] { d[i - 1][j - 1] });
        d[a.len()][b.len()]
    }

    fn global(a: &[u8], b: &[u8], equal: i32, unequal: i32, gap: i32) -> i32 {
        state s[i in 0..=a.len()][j in 0..=b.len()]: i32;
        base s[0][_] = gap * j;
        base s[_][0] = gap * i;
        s[i][j] = max(s[i - 1][j - 1] + if a[i - 1] == b[j - 1] { equal } else { unequal }, s[i - 1][j] + gap, s[i][j - 1] + gap);
        s[a.len()][b.len()]
    }

    fn subset_sum(a: &[usize], target: usize) -> bool {
        state can[i in 0..=a.len()][s in 0..=target]: bool;
        base can[_][0] = true;
        base can[0][_] = false;
        can[i][s] = can[i - 1][s] || (s >= a[i - 1] && can[i - 1][s - a[i - 1]]);
        can[a.len()][target]
    }

    fn wildcard(text: &[u8], pattern: &[u8]) -> bool {
        let (m, n) = (text.len(), pattern.len());
        state fits[i in 0..=m][j in 0..=n]: bool;
        base fits[_][n] = i == m;
        fits[i][j] = fits[i][j + 1] || (i < m && fits[i + 1][j]) if pattern[j] == b'*';
        fits[i][j] = i < m && (pattern[j] == b'?' || pattern[j] == text[i]) && fits[i + 1][j + 1];
        fits[0][0]
    }
}

fn substitution(x: u8, y: u8) -> usize {
    usize::from(x != y)
}

fn subset_sum_by_hand(a: &[usize], target: usize) -> bool {
    let mut can = vec![0_u64; target / 64 + 1];
    can[0] = 1;
    for &item in a.iter().filter(|&&item| item <= target) {
        let (words, bits) = (item / 64, item % 64);
        for k in (words + 1..can.len()).rev() {
            can[k] |= (can[k - words] << bits) | (can[k - words - 1] >> 1 >> (63 - bits));
        }
        can[words] |= can[0] << bits;
    }
    can[target / 64] >> (target % 64) & 1 == 1
}

fn wildcard_by_hand(text: &[u8], pattern: &[u8]) -> bool {
    let n = pattern.len();
    let (mut row, mut below) = (vec![false; n + 1], vec![false; n + 1]);
    for i in (0..=text.len()).rev() {
        let letter = text.get(i).copied();
        row[n] = letter.is_none();
        for j in (0..n).rev() {
            row[j] = match pattern[j] {
                b'*' => row[j + 1] || below[j],
                symbol => (symbol == b'?' || Some(symbol) == letter) && below[j + 1],
            };
        }
        std::mem::swap(&mut row, &mut below);
    }
    below[0]
}

fn global_by_hand(a: &[u8], b: &[u8], equal: i32, unequal: i32, gap: i32) -> i32 {
    let mut row: Vec<i32> = (0..=b.len() as i32).map(|j| gap * j).collect();
    for (i, &x) in (1..).zip(a) {
        let mut left = gap * i;
        let mut diagonal = std::mem::replace(&mut row[0], left);
        for (above, &y) in row[1..].iter_mut().zip(b) {
            left = (diagonal + if x == y { equal } else { unequal }).max(*above + gap).max(left + gap);
            diagonal = std::mem::replace(above, left);
        }
    }
    row[b.len()]
}

fn random(rng: &mut Rng, len: usize, letters: &[u8]) -> Vec<u8> {
    (0..len).map(|_| letters[rng.usize(..letters.len())]).collect()
}

/// A copy in which one letter in a hundred is dropped, replaced or doubled.
fn mutated(rng: &mut Rng, text: &[u8]) -> Vec<u8> {
    let edited = |&letter: &u8| match rng.u16(..300) {
        0 => Vec::new(),
        1 => vec![if letter == b'A' { b'C' } else { b'A' }],
        2 => vec![letter; 2],
        _ => vec![letter],
    };
    text.iter().flat_map(edited).collect()
}

type Solver<'a, T> = &'a dyn Fn(&[u8], &[u8]) -> T;

fn row<T: PartialEq + std::fmt::Debug>(
    work: &str,
    [a, b]: &[Vec<u8>; 2],
    ours: Solver<T>,
    (name, target): (&str, f64),
    theirs: Solver<T>,
) {
    let baseline = Baseline { name, target: Some(target), run: &|| Some(theirs(black_box(a), black_box(b))) };
    compare(work, &|| ours(black_box(a), black_box(b)), &[baseline]);
}

pub fn run() {
    let rng = &mut Rng::with_seed(17);
    let [long, short] = [10_000, 200].map(|len| [(); 2].map(|()| random(rng, len, b"ACGT")));
    let text = [(); 2].map(|()| random(rng, 200, b"abcdefghijklmnopqrstuvwxyz "));
    let genome = random(rng, 100_000, b"ACGT");
    let related = [mutated(rng, &genome), genome];
    let theirs: Solver<_> = &|a, b| levenshtein::distance(a.iter().copied(), b.iter().copied());
    row("edit distance in bits, 10000 letters", &long, &edits, ("`rapidfuzz`", 2.0), theirs);
    row("edit distance in bits by a cost function, 10000 letters", &long, &edits_by_cost, ("`rapidfuzz`", 2.0), theirs);
    row("edit distance in bits, 200 letters of DNA", &short, &edits, ("`rapidfuzz`", 1.0), theirs);
    row("edit distance in bits, 200 letters of text", &text, &edits, ("`rapidfuzz`", 1.0), theirs);
    let theirs: Solver<_> = &|a, b| lcs_seq::similarity(a.iter().copied(), b.iter().copied());
    row("common subsequence in bits, 10000 letters", &long, &common, ("`rapidfuzz`", 1.5), theirs);
    let theirs: Solver<_> = &|a, b| indel::distance(a.iter().copied(), b.iter().copied());
    row("indel distance in bits, 10000 letters", &long, &indels, ("`rapidfuzz`", 1.5), theirs);
    let (equal, unequal, gap) = black_box((2, -3, -5));
    let theirs: Solver<_> = &|a, b| global_by_hand(a, b, equal, unequal, gap);
    let ours: Solver<_> = &|a, b| global(a, b, equal, unequal, gap);
    row("global alignment in bytes, 10000 letters", &long, ours, ("rolling row", 25.0), theirs);
    let cut_off = levenshtein::Args::default().score_cutoff(1200);
    let theirs: Solver<_> = &|a, b| levenshtein::distance_with_args(a.iter().copied(), b.iter().copied(), &cut_off);
    let ours: Solver<_> = &|a, b| edits_within(a, b, black_box(1200));
    row(
        "edit distance in bits up to 1200, 100000 letters 1% apart",
        &related,
        ours,
        ("`rapidfuzz` with its cut-off", 1.0),
        theirs,
    );
    let hint = levenshtein::Args::default().score_hint(1200);
    let theirs: Solver<_> = &|a, b| levenshtein::distance_with_args(a.iter().copied(), b.iter().copied(), &hint);
    row(
        "edit distance in bits by trial, 100000 letters 1% apart",
        &related,
        &edits,
        ("`rapidfuzz` with a hint", 0.7),
        theirs,
    );
    row(
        "edit distance in bits by trial, 10000 unlike letters",
        &long,
        &edits,
        ("`dp!` without a trial", 0.75),
        &edits_without_band,
    );
    #[cfg(feature = "edlib")]
    for (work, pair) in [("10000 unlike letters", &long), ("100000 letters 1% apart", &related)] {
        let (work, ours): (_, Solver<_>) = (format!("edit distance against edlib, {work}"), &|a, b| Some(edits(a, b)));
        row(&work, pair, ours, ("edlib", 1.0), &|a, b| edlib::distance(a, b, None));
        let ours: Solver<_> = &|a, b| edits_within(a, b, black_box(1200));
        row(&format!("{work}, up to 1200"), pair, ours, ("edlib", 1.0), &|a, b| edlib::distance(a, b, Some(1200)));
    }
    let text = random(rng, 2000, b"ACGT");
    let pattern = text.iter().map(|&letter| *b"*?".get(rng.usize(..20)).unwrap_or(&letter)).collect();
    row("wildcards in bits, 2000 x 2000", &[text, pattern], &wildcard, ("two rows", 20.0), &wildcard_by_hand);
    against_loop(
        "subset sum in bits, 1000 x 100000",
        "a bitset",
        1.0,
        |rng| (0..1000).map(|_| rng.usize(1..=1000)).collect::<Vec<_>>(),
        |a| subset_sum(a, black_box(100_000)),
        |a| subset_sum_by_hand(a, black_box(100_000)),
    );
}
