//! Tables with a bound, against loops that abandon early or keep to the live range.

use crate::row::against_loop;
use dp_runtime::prelude::*;
use fastrand::Rng;

dp! {
    fn distance(a: &[u8], b: &[u8], k: u32) -> Option<u32> {
        state dist[i in 0..=a.len()][j in 0..=b.len()]: u32 in ..=k;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = min(dist[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]), dist[i - 1][j] + 1, dist[i][j - 1] + 1);
        finite(dist[a.len()][b.len()])
    }

    fn warping(x: &[f32], y: &[f32], best: f32) -> f32 {
        state cost[i in 0..x.len()][j in 0..y.len()]: f32 in ..=best;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = (x[i] - y[j]).abs() + min(cost[i - 1][j], cost[i - 1][j - 1], cost[i][j - 1]);
        cost[x.len() - 1][y.len() - 1]
    }

    fn x_drop(a: &[u8], b: &[u8], x: i32) -> i32 {
        let (m, n) = (a.len(), b.len());
        state score[i in 0..=m][j in 0..=n]: i32 in lead[i - 1] - x..;
        state lead[i in 0..=m]: i32;
        sentinel lead = 0;
        base score[0][_] = -2 * j;
        base score[_][0] = -2 * i;
        score[i][j] = max(
            score[i - 1][j - 1] + if a[i - 1] == b[j - 1] { 1 } else { -1 },
            score[i - 1][j] - 2,
            score[i][j - 1] - 2,
        );
        lead[i] = max(lead[i - 1], for j in 0..=n { score[i][j] });
        lead[m]
    }

    /// Any state may follow any other.
    fn beam(moves: &[Vec<f32>], fits: &[Vec<f32>], width: f32) -> f32 {
        let (steps, k) = shape(fits);
        state v[t in 0..steps][s in 0..k]: f32 in best[t - 1] - width..;
        state best[t in 0..steps]: f32;
        sentinel best = 0.0;
        base v[0][s] = fits[0][s];
        v[t][s] = max(for p in 0..k { v[t - 1][p] + moves[p][s] }) + fits[t][s];
        best[t] = max(for s in 0..k { v[t][s] });
        best[steps - 1]
    }

    /// A state stays, or moves on by one or two.
    fn chain_beam(signal: &[f32], means: &[f32], width: f32) -> f32 {
        let (steps, k) = (signal.len(), means.len());
        state v[t in 0..steps][s in 0..k]: f32 in best[t - 1] - width..;
        state best[t in 0..steps]: f32;
        sentinel v[-1][0] = 0.0;
        sentinel v = -INF;
        sentinel best = 0.0;
        v[t][s] = max(for back in 0..3 { v[t - 1][s - back] }) - (signal[t] - means[s]).abs();
        best[t] = max(for s in 0..k { v[t][s] });
        best[steps - 1]
    }
}

fn distance_by_hand(a: &[u8], b: &[u8], k: u32) -> Option<u32> {
    let mut row: Vec<u32> = (1..=b.len() as u32).collect();
    for (i, x) in (0..).zip(a) {
        let (mut diagonal, mut left, mut least) = (i, i + 1, i + 1);
        for (above, y) in row.iter_mut().zip(b) {
            left = (diagonal + u32::from(x != y)).min(*above + 1).min(left + 1);
            (diagonal, least) = (std::mem::replace(above, left), least.min(left));
        }
        if least > k {
            return None;
        }
    }
    Some(row[b.len() - 1]).filter(|&distance| distance <= k)
}

fn least(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

fn greatest(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

fn warping_by_hand(x: &[f32], y: &[f32], best: f32) -> f32 {
    let mut row = vec![f32::INFINITY; y.len()];
    for (i, &x) in x.iter().enumerate() {
        let (mut left, mut in_row) = (f32::INFINITY, f32::INFINITY);
        let mut diagonal = if i == 0 { 0.0 } else { f32::INFINITY };
        for (above, &y) in row.iter_mut().zip(y) {
            left = (x - y).abs() + least(least(*above, diagonal), left);
            (diagonal, in_row) = (std::mem::replace(above, left), least(in_row, left));
        }
        if in_row > best {
            return f32::INFINITY;
        }
    }
    row[y.len() - 1]
}

fn x_drop_by_hand(a: &[u8], b: &[u8], x: i32) -> i32 {
    const DEAD: i32 = i32::MIN / 2;
    let mut row: Vec<i32> = (0..=b.len() as i32).map(|j| if 2 * j <= x { -2 * j } else { DEAD }).collect();
    let (mut first, mut end, mut lead) = (0, row.partition_point(|&cell| cell != DEAD), 0);
    for &letter in a {
        let floor = lead - x;
        let kept = |cell: i32| if cell < floor { DEAD } else { cell };
        let (mut diagonal, mut left) = (row[first], kept(row[first] - 2));
        (row[first], end) = (left, row.len().min(end + 1));
        for (above, &other) in row[first + 1..end].iter_mut().zip(&b[first..]) {
            left = kept((diagonal + if letter == other { 1 } else { -1 }).max(*above - 2).max(left - 2));
            (diagonal, lead) = (std::mem::replace(above, left), lead.max(left));
        }
        while end < row.len() && left - 2 >= floor {
            left -= 2;
            (row[end], end) = (left, end + 1);
        }
        let Some(last) = (first..end).rfind(|&j| row[j] != DEAD) else { break };
        (first, end) = ((first..last).find(|&j| row[j] != DEAD).unwrap_or(last), last + 1);
    }
    lead
}

fn beam_by_hand(moves: &[Vec<f32>], fits: &[Vec<f32>], width: f32) -> f32 {
    let (mut live, mut next, mut best) = (Vec::<(usize, f32)>::new(), Vec::new(), 0.0);
    for (t, fits) in fits.iter().enumerate() {
        let entry = |s: usize| live.iter().map(|&(p, value)| value + moves[p][s]).fold(f32::NEG_INFINITY, greatest);
        let values = fits.iter().enumerate().map(|(s, fit)| (s, if t == 0 { *fit } else { entry(s) + fit }));
        next.clear();
        next.extend(values.filter(|&(_, value)| value >= best - width));
        std::mem::swap(&mut live, &mut next);
        best = live.iter().map(|state| state.1).fold(f32::NEG_INFINITY, greatest);
    }
    best
}

fn chain_beam_by_hand(signal: &[f32], means: &[f32], width: f32) -> f32 {
    const DEAD: f32 = f32::NEG_INFINITY;
    let (mut row, mut first, mut end, mut best) = (vec![DEAD; means.len()], 0, 1, 0.0);
    row[0] = 0.0;
    for &sample in signal {
        let (floor, mut before) = (best - width, [DEAD; 2]);
        (end, best) = (row.len().min(end + 2), DEAD);
        for (cell, mean) in row[first..end].iter_mut().zip(&means[first..]) {
            let value = greatest(greatest(*cell, before[0]), before[1]) - (sample - mean).abs();
            before = [std::mem::replace(cell, if value < floor { DEAD } else { value }), before[0]];
            best = greatest(best, *cell);
        }
        let Some(last) = (first..end).rfind(|&s| row[s] != DEAD) else { break };
        (first, end) = ((first..last).find(|&s| row[s] != DEAD).unwrap_or(last), last + 1);
    }
    best
}

fn word(rng: &mut Rng) -> Vec<u8> {
    (0..rng.usize(5..13)).map(|_| rng.u8(b'a'..=b'z')).collect()
}

/// A sequence, and a copy with about one letter in ten changed, dropped or doubled.
fn mutated(rng: &mut Rng, len: usize) -> [Vec<u8>; 2] {
    let first: Vec<u8> = (0..len).map(|_| rng.u8(..4)).collect();
    let copies = |&letter: &u8| match rng.u8(..30) {
        0 => vec![],
        1 => vec![letter; 2],
        2 => vec![letter ^ 1],
        _ => vec![letter],
    };
    let second = first.iter().flat_map(copies).collect();
    [first, second]
}

fn walk(rng: &mut Rng, len: usize) -> Vec<f32> {
    std::iter::successors(Some(0.0), |level| Some(level + rng.f32() - 0.5)).take(len).collect()
}

fn nearest(series: &[Vec<f32>], distance: impl Fn(&[f32], &[f32], f32) -> f32) -> f32 {
    series[1..].iter().fold(f32::INFINITY, |best, other| least(best, distance(&series[0], other, best)))
}

pub fn run() {
    against_loop(
        "bounded edit distance, k = 2, 10000 short words",
        "rolling row that abandons",
        0.8,
        |rng| (0..10_000).map(|_| word(rng)).collect::<Vec<_>>(),
        |words| words.iter().filter_map(|word| distance(&words[0], word, 2)).collect::<Vec<_>>(),
        |words| words.iter().filter_map(|word| distance_by_hand(&words[0], word, 2)).collect(),
    );
    for len in [32, 128] {
        against_loop(
            &format!("bounded time warping, nearest of 500 series of {len}"),
            "rolling row that abandons",
            1.0,
            |rng| (0..=500).map(|_| walk(rng, len)).collect::<Vec<_>>(),
            |series| nearest(series, warping),
            |series| nearest(series, warping_by_hand),
        );
    }
    for x in [30, 100] {
        against_loop(
            &format!("bounded alignment, X-drop of {x}, 20000 x 20000"),
            "the live range",
            0.5,
            |rng| mutated(rng, 20_000),
            |[a, b]| x_drop(a, b, x),
            |[a, b]| x_drop_by_hand(a, b, x),
        );
    }
    let scores = |rng: &mut Rng, rows: usize, scale: f32| -> Vec<Vec<f32>> {
        (0..rows).map(|_| (0..300).map(|_| -scale * rng.f32()).collect()).collect()
    };
    against_loop(
        "bounded Viterbi, a beam among 300 states, 300 steps",
        "a list of live states",
        0.5,
        |rng| [scores(rng, 300, 4.0), scores(rng, 300, 40.0)],
        |[moves, fits]| beam(moves, fits, 5.0),
        |[moves, fits]| beam_by_hand(moves, fits, 5.0),
    );
    against_loop(
        "bounded Viterbi, a beam along a chain of 10000 states, 20000 steps",
        "the live range",
        0.5,
        |rng| {
            let means: Vec<f32> = (0..10_000).map(|_| rng.f32()).collect();
            [(0..20_000).map(|t| means[t / 2] + 0.2 * (rng.f32() - 0.5)).collect(), means]
        },
        |[signal, means]| chain_beam(signal, means, 4.0),
        |[signal, means]| chain_beam_by_hand(signal, means, 4.0),
    );
}
