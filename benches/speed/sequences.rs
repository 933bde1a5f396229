//! Stencils over two sequences.

mod alignment;
mod parallel;

use crate::harness::{Baseline, compare, is_timed};
use crate::inputs::{dna, sizes};
use dp_runtime::prelude::*;
use std::hint::black_box;

dp! {
    fn distance_with_guard(a: &[u8], b: &[u8]) -> usize {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: usize;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
        dist[m][n]
    }

    fn distance_with_cost(a: &[u8], b: &[u8]) -> usize {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = min(dist[i - 1][j] + 1, dist[i][j - 1] + 1, dist[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]));
        dist[m][n] as usize
    }

    #[dp(memory = memory)]
    fn edit_script(a: &[u8], b: &[u8], memory: usize) -> Vec<u8> {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        base dist[0][0] = 0;
        base dist[0][j] = pick(b'+', dist[0][j - 1] + 1);
        base dist[i][0] = pick(b'-', dist[i - 1][0] + 1);
        dist[i][j] = pick(b'=', dist[i - 1][j - 1]) if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(pick(b'x', dist[i - 1][j - 1]), pick(b'-', dist[i - 1][j]), pick(b'+', dist[i][j - 1]));
        dist.picks(m, n)
    }

    fn common_length(a: &[u8], b: &[u8]) -> u32 {
        let (m, n) = (a.len(), b.len());
        state len[i in 0..=m][j in 0..=n]: u32;
        base len[i][j] = 0 if i == 0 || j == 0;
        len[i][j] = if a[i - 1] == b[j - 1] { len[i - 1][j - 1] + 1 } else { max(len[i - 1][j], len[i][j - 1]) };
        len[m][n]
    }

    fn warping(x: &[f32], y: &[f32]) -> f32 {
        let (m, n) = (x.len(), y.len());
        state cost[i in 0..m][j in 0..n]: f32;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = (x[i] - y[j]).abs() + min(cost[i - 1][j], cost[i][j - 1], cost[i - 1][j - 1]);
        cost[m - 1][n - 1]
    }

    fn squared_warping(x: &[f32], y: &[f32]) -> f32 {
        let (m, n) = (x.len(), y.len());
        state cost[i in 0..m][j in 0..n]: f32;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = (x[i] - y[j]).powi(2) + min(cost[i - 1][j], cost[i][j - 1], cost[i - 1][j - 1]);
        cost[m - 1][n - 1]
    }

    fn quartic_warping(x: &[f32], y: &[f32]) -> f32 {
        let (m, n) = (x.len(), y.len());
        state cost[i in 0..m][j in 0..n]: f32;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = (x[i] - y[j]).powi(4) + min(cost[i - 1][j], cost[i][j - 1], cost[i - 1][j - 1]);
        cost[m - 1][n - 1]
    }
}

/// One row of a table over two sequences, overwritten in place. `cell` gets the diagonal, upper and left cells.
fn rolling_row<E: Copy, T: Copy>(
    [a, b]: [&[E]; 2],
    edge: impl Fn(usize) -> T,
    cell: impl Fn([E; 2], [T; 3]) -> T,
) -> T {
    let mut row: Vec<T> = (1..=b.len()).map(&edge).collect();
    for (i, &x) in a.iter().enumerate() {
        let (mut diagonal, mut left) = (edge(i), edge(i + 1));
        for (above, &y) in row.iter_mut().zip(b) {
            left = cell([x, y], [diagonal, *above, left]);
            diagonal = std::mem::replace(above, left);
        }
    }
    row[b.len() - 1]
}

fn distance_by_hand(a: &[u8], b: &[u8]) -> usize {
    let cell = |[x, y]: [u8; 2], [diagonal, above, left]: [u32; 3]| {
        (diagonal + u32::from(x != y)).min(above + 1).min(left + 1)
    };
    rolling_row([a, b], |steps| steps as u32, cell) as usize
}

fn common_length_by_hand(a: &[u8], b: &[u8]) -> u32 {
    rolling_row(
        [a, b],
        |_| 0,
        |[x, y], [diagonal, above, left]: [u32; 3]| (diagonal + u32::from(x == y)).max(above).max(left),
    )
}

fn warping_by_hand(x: &[f32], y: &[f32], cost: impl Fn(f32) -> f32) -> f32 {
    let least = |a: f32, b: f32| if b < a { b } else { a };
    let edge = |steps: usize| if steps == 0 { 0.0 } else { f32::INFINITY };
    rolling_row([x, y], edge, |[x, y], [diagonal, above, left]| cost(x - y) + least(least(diagonal, above), left))
}

/// The two mitochondrial genomes if they lie beside the checkout, and otherwise random ones of their lengths.
fn genomes() -> (&'static str, [Vec<u8>; 2]) {
    let read = |name: &str| {
        let text =
            std::fs::read_to_string(format!("{}/../../shared/data/bio/{name}", env!("CARGO_MANIFEST_DIR"))).ok()?;
        Some(text.lines().skip(1).flat_map(str::bytes).map(|base| base.to_ascii_uppercase()).collect())
    };
    match read("MT-human.fa").zip(read("MT-orang.fa")) {
        Some(pair) => ("two genomes", pair.into()),
        None => ("random genomes", [dna(16_569, 1), dna(16_499, 2)]),
    }
}

fn edit_distance(side: usize, targets: [Option<f64>; 3]) {
    let (a, b) = (dna(side, 1), dna(side, 2));
    let (a, b) = (black_box(&a[..]), black_box(&b[..]));
    let baselines = [
        Baseline { name: "rolling row", target: targets[0], run: &|| Some(distance_by_hand(a, b)) },
        Baseline {
            name: "`strsim`",
            target: targets[1],
            run: &|| Some(strsim::generic_levenshtein(&a.to_vec(), &b.to_vec())),
        },
        Baseline {
            name: "`rapidfuzz`",
            target: targets[2],
            run: &|| Some(rapidfuzz::distance::levenshtein::distance(a.iter().copied(), b.iter().copied())),
        },
    ];
    compare(&format!("edit distance with a guard, {side} x {side}"), &|| distance_with_guard(a, b), &baselines);
    compare(&format!("edit distance with a cost, {side} x {side}"), &|| distance_with_cost(a, b), &baselines);
    let by_hand = Baseline { name: "rolling row", target: None, run: &|| Some(common_length_by_hand(a, b)) };
    compare(&format!("common subsequence, {side} x {side}"), &|| common_length(a, b), &[by_hand]);
}

pub fn run() {
    for (side, targets) in sizes([(10_000, [6.0, 15.0, 2.0].map(Some)), (32_000, [None; 3])]) {
        edit_distance(side, targets);
    }

    let longer = ("random sequences, 52000 x 52000", [dna(52_000, 1), dna(52_000, 2)]);
    for ((name, [a, b]), memory) in sizes([(genomes(), 64 << 20), (longer, 256 << 20)]) {
        let alone =
            Baseline { name: "rolling row, the distance alone", target: None, run: &|| Some(distance_by_hand(&a, &b)) };
        compare(
            &format!("edit script of {name}"),
            &|| edit_script(&a, &b, memory).into_iter().filter(|&step| step != b'=').count(),
            &[alone],
        );
    }

    for (side, target) in sizes([(4000, Some(3.0)), (12_000, None)]) {
        let mut rng = fastrand::Rng::with_seed(3);
        let [x, y]: [Vec<f32>; 2] = [(); 2].map(|()| (0..side).map(|_| rng.f32()).collect());
        let by_hand = Baseline { name: "rolling row", target, run: &|| Some(warping_by_hand(&x, &y, f32::abs)) };
        compare(&format!("time warping in `f32` with `.abs()`, {side} x {side}"), &|| warping(&x, &y), &[by_hand]);
        let by_hand =
            Baseline { name: "rolling row", target, run: &|| Some(warping_by_hand(&x, &y, |gap| gap.powi(2))) };
        compare(
            &format!("time warping in `f32` with `.powi(2)`, {side} x {side}"),
            &|| squared_warping(&x, &y),
            &[by_hand],
        );
        // Lanes do not know this method, so its values pass through a buffer.
        let by_hand =
            Baseline { name: "rolling row", target: None, run: &|| Some(warping_by_hand(&x, &y, |gap| gap.powi(4))) };
        compare(
            &format!("time warping in `f32` with `.powi(4)`, {side} x {side}"),
            &|| quartic_warping(&x, &y),
            &[by_hand],
        );
    }
    alignment::run();
    // How many instructions a thread spends waiting for another is chance.
    if is_timed() {
        parallel::run();
    }
}
