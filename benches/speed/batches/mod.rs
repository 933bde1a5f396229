//! Many small inputs in one call.

#[cfg(feature = "parasail")]
mod parasail;
mod proteins;

use crate::grids::{dungeon_by_hand, dungeon_without_branches};
use crate::harness::{Baseline, compare, is_wanted};
use crate::row::against_loop;
use dp_runtime::prelude::*;
use fastrand::Rng;
use rapidfuzz::distance::levenshtein::{Args, BatchComparator};
use std::hint::black_box;

dp! {
    #[dp(batch(b))]
    fn distance(a: &[u8], b: &[u8]) -> u32 {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
        dist[a.len()][b.len()]
    }

    #[dp(batch(b))]
    fn within(a: &[u8], b: &[u8], k: u32) -> Option<u32> {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u32 in ..=k;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = min(dist[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]), dist[i - 1][j] + 1, dist[i][j - 1] + 1);
        finite(dist[a.len()][b.len()])
    }

    #[dp(batch(d))]
    fn dungeon(d: &[Vec<i32>]) -> i32 {
        let (m, n) = shape(d);
        state need[i in 0..m][j in 0..n]: i32;
        sentinel need[m][n - 1] = 1;
        sentinel need = INF;
        need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1]) - d[i][j]);
        need[0][0]
    }

    #[dp(batch(b))]
    fn warped(a: &[f32], b: &[f32]) -> f32 {
        state cost[i in 0..=a.len()][j in 0..=b.len()]: f32;
        base cost[0][0] = 0.0;
        base cost[0][_] = INF;
        base cost[_][0] = INF;
        cost[i][j] = (a[i - 1] - b[j - 1]).abs() + min(cost[i - 1][j], cost[i][j - 1], cost[i - 1][j - 1]);
        cost[a.len()][b.len()]
    }
}

fn warped_by_hand(a: &[f32], b: &[f32], row: &mut Vec<f32>) -> f32 {
    let least = |x: f32, y: f32| if x < y { x } else { y };
    row.clear();
    row.resize(b.len(), f32::INFINITY);
    for (i, x) in a.iter().enumerate() {
        let (mut diagonal, mut left) = (if i == 0 { 0.0 } else { f32::INFINITY }, f32::INFINITY);
        for (above, y) in row.iter_mut().zip(b) {
            left = (x - y).abs() + least(least(diagonal, *above), left);
            diagonal = std::mem::replace(above, left);
        }
    }
    row[b.len() - 1]
}

/// Letters about as frequent as in English.
fn word(rng: &mut Rng, len: usize) -> Vec<u8> {
    const LETTERS: &[u8] = b"eeeeeeetttttaaaaaooooiiiinnnnssssrrrrhhhlllddccuummfpgwybvkxjqz";
    (0..len).map(|_| LETTERS[rng.usize(..LETTERS.len())]).collect()
}

fn words(shortest: usize, longest: usize) {
    let work = format!("batch: a 16-byte query against 100,000 words of {shortest} to {longest} bytes");
    let bounded = format!("{work}, within 2");
    if !is_wanted(&bounded) {
        return;
    }
    let rng = &mut Rng::with_seed(11);
    let lens: Vec<usize> = (0..100_000).map(|_| rng.usize(shortest..=longest)).collect();
    let (query, list) = black_box((word(rng, 16), lens.into_iter().map(|len| word(rng, len)).collect::<Vec<_>>()));
    let (name, comparator) = ("`rapidfuzz`'s batch comparator", BatchComparator::new(query.iter().copied()));
    let run = &|| Some(list.iter().map(|word| comparator.distance(word.iter().copied()) as u32).collect());
    compare(&work, &|| distance_batch(&query, &list), &[Baseline { name, target: Some(1.3), run }]);
    let cutoff = Args::default().score_cutoff(2);
    let each = |word: &Vec<u8>| comparator.distance_with_args(word.iter().copied(), &cutoff).map(|found| found as u32);
    let run = &|| Some(list.iter().map(each).collect());
    compare(&bounded, &|| within_batch(&query, &list, black_box(2)), &[Baseline { name, target: None, run }]);
}

pub fn run() {
    words(3, 15);
    words(8, 30);
    proteins::run();
    let grid = |rng: &mut Rng| (0..12).map(|_| (0..12).map(|_| rng.i32(-30..=30)).collect()).collect::<Vec<Vec<_>>>();
    let work = "batch: 10,000 dungeons of 12 x 12";
    if is_wanted(work) {
        let rng = &mut Rng::with_seed(11);
        let grids: Vec<_> = black_box((0..10_000).map(|_| grid(rng)).collect());
        let baselines = [
            Baseline {
                name: "rolling row",
                target: Some(3.0),
                run: &|| Some(grids.iter().map(|d| dungeon_by_hand(d)).collect()),
            },
            Baseline {
                name: "the same without branches",
                target: None,
                run: &|| Some(grids.iter().map(|d| dungeon_without_branches(d)).collect()),
            },
        ];
        compare(work, &|| dungeon_batch(&grids), &baselines);
    }
    let series = |rng: &mut Rng| (0..rng.usize(24..=40)).map(|_| rng.f32()).collect::<Vec<_>>();
    against_loop(
        "batch: time warping of 5,000 series of 24 to 40 `f32`",
        "one reused row",
        3.0,
        |rng| (series(rng), (0..5000).map(|_| series(rng)).collect::<Vec<_>>()),
        |(query, list)| warped_batch(query, list),
        |(query, list)| list.iter().scan(Vec::new(), |row, b| Some(warped_by_hand(query, b, row))).collect(),
    );
}
