#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/alignment.rs"]
mod example;

use crate::{data, random};
use example::{Column, Gap, global, local};
use std::collections::HashMap;

const GAP: Gap = Gap { open: 5.0, extend: 1.0 };

fn dna(x: u8, y: u8) -> f64 {
    if x == y { 2.0 } else { -3.0 }
}

/// The runs of columns with a gap on the same side, or with none.
fn runs(columns: &[Column]) -> impl Iterator<Item = &[Column]> {
    columns.chunk_by(|p, q| (p.0.is_some(), p.1.is_some()) == (q.0.is_some(), q.1.is_some()))
}

fn rescore(columns: &[Column], score: impl Fn(u8, u8) -> f64, gap: Gap) -> f64 {
    let score_run = |run: &[Column]| match run[0] {
        (Some(_), Some(_)) => run.iter().map(|&(x, y)| score(x.unwrap(), y.unwrap())).sum(),
        _ => -gap.open - (run.len() - 1) as f64 * gap.extend,
    };
    runs(columns).map(score_run).sum()
}

fn letters(columns: &[Column]) -> (Vec<u8>, Vec<u8>) {
    (columns.iter().filter_map(|column| column.0).collect(), columns.iter().filter_map(|column| column.1).collect())
}

fn substrings(s: &[u8]) -> impl Iterator<Item = &[u8]> {
    (1..=s.len()).flat_map(|len| s.windows(len)).chain([&s[..0]])
}

fn assert_global(a: &[u8], b: &[u8], score: impl Fn(u8, u8) -> f64, gap: Gap, expected: f64) {
    let (best, columns) = global(a, b, &score, gap);
    assert_eq!((best, rescore(&columns, &score, gap)), (expected, expected), "{a:?} {b:?} {gap:?}");
    assert_eq!(letters(&columns), (a.to_vec(), b.to_vec()));
}

fn assert_local(a: &[u8], b: &[u8], score: impl Fn(u8, u8) -> f64, gap: Gap, expected: f64) {
    let (best, columns) = local(a, b, &score, gap);
    assert_eq!((best, rescore(&columns, &score, gap)), (expected, expected), "{a:?} {b:?} {gap:?}");
    let (from_a, from_b) = letters(&columns);
    assert!(substrings(a).any(|part| part == from_a) && substrings(b).any(|part| part == from_b), "{a:?} {b:?}");
}

/// The top score among all alignments of `a` and `b` that follow the columns `so_far`.
fn best_of_all(so_far: &[Column], a: &[u8], b: &[u8], gap: Gap) -> f64 {
    let possible = [(1, 1), (1, 0), (0, 1)].into_iter().filter(|&(i, j)| i <= a.len() && j <= b.len());
    let extend = |(i, j): (usize, usize)| {
        let column = (a[..i].first().copied(), b[..j].first().copied());
        best_of_all(&[so_far, &[column]].concat(), &a[i..], &b[j..], gap)
    };
    possible.map(extend).reduce(f64::max).unwrap_or_else(|| rescore(so_far, dna, gap))
}

fn random_gap(rng: &mut fastrand::Rng) -> Gap {
    let extend = f64::from(rng.u8(0..3)) / 2.0;
    Gap { open: extend + f64::from(rng.u8(0..4)) / 2.0, extend }
}

#[test]
fn published_answers_with_linear_gaps() {
    let score = |equal: f64| move |x, y| if x == y { equal } else { -equal };
    assert_global(b"GCATGCG", b"GATTACA", score(1.0), Gap { open: 1.0, extend: 1.0 }, 0.0);
    assert_local(b"TGTTACGG", b"GGTTGACTA", score(3.0), Gap { open: 2.0, extend: 2.0 }, 13.0);
}

#[test]
fn global_is_the_best_of_all_alignments() {
    for mut rng in random::cases() {
        let (a, b) = (random::word(&mut rng, 0..=5, b"AC"), random::word(&mut rng, 0..=4, b"AC"));
        let gap = random_gap(&mut rng);
        assert_global(&a, &b, dna, gap, best_of_all(&[], &a, &b, gap));
    }
}

#[test]
fn local_is_the_best_of_all_alignments_of_substrings() {
    for mut rng in random::cases() {
        let (a, b) = (random::word(&mut rng, 0..=5, b"ACG"), random::word(&mut rng, 0..=3, b"ACG"));
        let gap = random_gap(&mut rng);
        let scores = substrings(&a).flat_map(|x| substrings(&b).map(move |y| best_of_all(&[], x, y, gap)));
        assert_local(&a, &b, dna, gap, scores.fold(0.0, f64::max));
    }
}

#[test]
fn a_repeat_is_dropped_as_one_gap_of_three() {
    let (a, b) = (b"ACGAGAACA", b"ACGACA");
    assert_global(a, b, dna, GAP, best_of_all(&[], a, b, GAP));
    let (_, columns) = global(a, b, dna, GAP);
    let gaps = runs(&columns).filter(|run| run[0].0.is_none() || run[0].1.is_none());
    assert_eq!(gaps.map(<[_]>::len).collect::<Vec<_>>(), [3]);
}

#[test]
fn an_empty_local_alignment_has_no_columns() {
    assert_eq!(local(b"AAAA", b"CCC", dna, GAP), (0.0, vec![]));
    assert_eq!(local(b"", b"CCC", dna, GAP), (0.0, vec![]));
}

fn blosum62() -> HashMap<(u8, u8), f64> {
    let text = data::text("bio/BLOSUM62");
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    let residues: Vec<u8> = lines.next().unwrap().bytes().filter(u8::is_ascii_graphic).collect();
    let row = |line: &str| {
        let x = line.as_bytes()[0];
        residues.iter().map(move |&y| (x, y)).zip(data::numbers(&line[1..]))
    };
    lines.flat_map(row).collect()
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_haemoglobin_chains() {
    let (alpha, beta, matrix) = (data::fasta("HBA_HUMAN"), data::fasta("HBB_HUMAN"), blosum62());
    let score = |x, y| matrix[&(x, y)];
    assert_global(&alpha, &beta, score, Gap { open: 12.0, extend: 2.0 }, 277.0);
    assert_global(&alpha, &beta, score, Gap { open: 10.0, extend: 0.5 }, 292.5);
    assert_local(&alpha, &beta, score, Gap { open: 14.0, extend: 4.0 }, 264.0);
    assert_local(&alpha, &beta, score, Gap { open: 10.0, extend: 0.5 }, 293.5);
}
