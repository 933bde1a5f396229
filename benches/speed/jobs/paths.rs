//! Jobs whose answer is a path, through tables that are cheap to fill.

use crate::row::against_loop;
use dp_runtime::prelude::*;
use fastrand::Rng;

type Grid<T> = Vec<Vec<T>>;

dp! {
    fn viterbi(transition: &Grid<f64>, emission: &Grid<f64>, seen: &[usize]) -> Vec<usize> {
        let (n, states) = (seen.len(), transition.len());
        state score[t in 0..n][s in 0..states]: f64;
        base score[0][s] = emission[s][seen[0]];
        score[t][s] = max(for r in 0..states { score[t - 1][r] + transition[r][s] }) + emission[s][seen[t]];
        let last = argmax(for s in 0..states { pick(s, score[n - 1][s]) });
        score.path(n - 1, last).into_iter().map(|(_, s)| s).collect()
    }

    fn seam(energy: &Grid<u32>) -> Vec<usize> {
        let (m, n) = shape(energy);
        state cost[i in 0..m][j in 0..n]: u32;
        sentinel cost = INF;
        base cost[0][j] = energy[0][j];
        cost[i][j] = energy[i][j] + min(cost[i - 1][j - 1], cost[i - 1][j], cost[i - 1][j + 1]);
        let last = argmin(for j in 0..n { pick(j, cost[m - 1][j]) });
        cost.path(m - 1, last).into_iter().map(|(_, j)| j).collect()
    }

    fn seam_by_range(energy: &[u32], m: usize, n: usize) -> Vec<usize> {
        state cost[i in 0..m][j in 0..n]: u32;
        base cost[0][j] = energy[j];
        cost[i][j] = energy[i * n + j] + min(for k in j.saturating_sub(1)..min(j + 2, n) { cost[i - 1][k] });
        let last = argmin(for j in 0..n { pick(j, cost[m - 1][j]) });
        cost.path(m - 1, last).into_iter().map(|(_, j)| j).collect()
    }

    /// Where the letters of `query` stand in `text`, with a bonus for each and a price for each that is skipped.
    fn fuzzy(query: &[u8], text: &[u8], bonus: &[i32]) -> Vec<usize> {
        state score[i in 0..=query.len()][j in 0..=text.len()]: i32;
        base score[0][_] = 0;
        base score[_][0] = -INF;
        score[i][j] = max(score[i][j - 1] - 1, if query[i - 1] == text[j - 1] { pick(j - 1, score[i - 1][j - 1] + bonus[j - 1]) });
        score.picks(query.len(), text.len())
    }

    /// The word after each line. `ends` has the running total of the words' lengths, each with its space.
    fn line_breaks(ends: &[u64], width: u64) -> Vec<usize> {
        let n = ends.len() - 1;
        state cost[i in 0..=n]: u64;
        base cost[n] = 0;
        cost[i] = min(for j in (i + 1..=n).take_while(|&j| ends[j] - ends[i] <= width) {
            pick(j, (width - (ends[j] - ends[i])).pow(2) + cost[j])
        });
        cost.picks(0)
    }

    /// The length of each piece. `logs[i][k]` is the score of the piece of `k + 1` letters from `i` on.
    fn segments(logs: &[[f32; 6]]) -> Vec<usize> {
        let n = logs.len();
        state score[i in 0..=n]: f32;
        base score[n] = 0.0;
        score[i] = max(for len in 1..=min(6, n - i) { pick(len, logs[i][len - 1] + score[i + len]) });
        score.picks(0)
    }
}

/// The first of the best, with its label.
fn best<T: Copy>(candidates: impl Iterator<Item = (usize, T)>, beats: impl Fn(T, T) -> bool) -> (usize, T) {
    candidates.reduce(|best, next| if beats(next.1, best.1) { next } else { best }).expect("there is a candidate")
}

fn viterbi_by_hand(transition: &Grid<f64>, emission: &Grid<f64>, seen: &[usize]) -> Vec<usize> {
    let states = transition.len();
    let mut before: Vec<f64> = emission.iter().map(|row| row[seen[0]]).collect();
    let (mut score, mut came_from) = (before.clone(), vec![0; seen.len() * states]);
    for t in 1..seen.len() {
        for s in 0..states {
            let (r, top) = best((0..states).map(|r| (r, before[r] + transition[r][s])), |a, b| a > b);
            (came_from[t * states + s], score[s]) = (r, top + emission[s][seen[t]]);
        }
        std::mem::swap(&mut before, &mut score);
    }
    let mut path = vec![best(before.into_iter().enumerate(), |a, b| a > b).0; seen.len()];
    for (step, row) in came_from.chunks(states).skip(1).rev().enumerate() {
        path[step + 1] = row[path[step]];
    }
    path
}

fn seam_by_hand(energy: &Grid<u32>) -> Vec<usize> {
    let (n, pitch) = (energy[0].len(), energy[0].len() + 2);
    let mut cost = vec![u32::MAX; energy.len() * pitch];
    cost[1..=n].copy_from_slice(&energy[0]);
    for (i, energy) in energy[1..].iter().enumerate() {
        let (above, row) = cost[i * pitch..].split_at_mut(pitch);
        for ((cell, above), energy) in row[1..].iter_mut().zip(above.windows(3)).zip(energy) {
            *cell = energy + above[0].min(above[1]).min(above[2]);
        }
    }
    let mut choices = 1..n + 1;
    let step = |row: &[u32]| {
        let (j, _) = best(choices.clone().map(|j| (j, row[j])), |a, b| a < b);
        choices = j - 1..j + 2;
        j - 1
    };
    cost.chunks(pitch).rev().map(step).collect()
}

fn fuzzy_by_hand(query: &[u8], text: &[u8], bonus: &[i32]) -> Vec<usize> {
    let (pitch, mut positions) = (text.len() + 1, Vec::with_capacity(query.len()));
    let mut score = vec![0; (query.len() + 1) * pitch];
    for (i, letter) in query.iter().enumerate() {
        let (above, row) = score[i * pitch..].split_at_mut(pitch);
        let mut left = i32::MIN / 2;
        row[0] = left;
        for (((cell, diagonal), other), bonus) in row[1..].iter_mut().zip(above).zip(text).zip(bonus) {
            left = if letter == other { (left - 1).max(*diagonal + bonus) } else { left - 1 };
            *cell = left;
        }
    }
    let mut j = text.len();
    for row in score.chunks(pitch).skip(1).rev() {
        while row[j] == row[j - 1] - 1 {
            j -= 1;
        }
        j -= 1;
        positions.push(j);
    }
    positions
}

fn line_breaks_by_hand(ends: &[u64], width: u64) -> Vec<usize> {
    let n = ends.len() - 1;
    let mut lines = vec![(0, 0); n + 1];
    for i in (0..n).rev() {
        let fitting = (i + 1..n + 1).take_while(|&j| ends[j] - ends[i] <= width);
        lines[i] = best(fitting.map(|j| (j, (width - (ends[j] - ends[i])).pow(2) + lines[j].1)), |a, b| a < b);
    }
    std::iter::successors(Some(lines[0].0), |&i| (i < n).then(|| lines[i].0)).collect()
}

fn segments_by_hand(logs: &[[f32; 6]]) -> Vec<usize> {
    let n = logs.len();
    let mut pieces = vec![(0, 0.0); n + 1];
    for i in (0..n).rev() {
        let each = (1..).zip(logs[i].iter().zip(&pieces[i + 1..]));
        pieces[i] = best(each.map(|(len, (log, rest))| (len, log + rest.1)), |a, b| a > b);
    }
    let starts = std::iter::successors(Some(0), |&i| Some(i + pieces[i].0).filter(|&next| next < n));
    starts.map(|i| pieces[i].0).collect()
}

fn grid<T>(rows: usize, columns: usize, mut cell: impl FnMut() -> T) -> Grid<T> {
    (0..rows).map(|_| (0..columns).map(|_| cell()).collect()).collect()
}

pub fn run() {
    for states in [2, 4, 8, 16] {
        let model = |rng: &mut Rng| {
            let logs = [states, 4].map(|outcomes| grid(states, outcomes, || rng.f64().ln()));
            (logs, (0..10_000).map(|_| rng.usize(..4)).collect::<Vec<_>>())
        };
        against_loop(
            &format!("path of Viterbi, 10000 x {states}"),
            "two rows and back pointers",
            0.8,
            model,
            |([transition, emission], seen)| viterbi(transition, emission, seen),
            |([transition, emission], seen)| viterbi_by_hand(transition, emission, seen),
        );
    }
    let image = |rng: &mut Rng| grid(720, 1280, || rng.u32(..1000));
    against_loop("path of a seam, 720 x 1280", "padded table", 0.8, image, seam, seam_by_hand);
    against_loop(
        "path of a seam by a range, in a flat image, 720 x 1280",
        "padded table",
        0.8,
        |rng| {
            let rows = image(rng);
            (rows.concat(), rows)
        },
        |(flat, _)| seam_by_range(flat, 720, 1280),
        |(_, rows)| seam_by_hand(rows),
    );
    let name =
        |rng: &mut Rng| -> (Vec<u8>, Vec<i32>) { (0..60).map(|_| (rng.u8(b'a'..=b'p'), rng.i32(8..24))).unzip() };
    let query = |text: &[u8]| [5, 11, 23, 30, 41, 55].map(|at| text[at]);
    against_loop(
        "path of a fuzzy match, 6 x 60",
        "flat table",
        0.8,
        name,
        |(text, bonus)| fuzzy(&query(text), text, bonus),
        |(text, bonus)| fuzzy_by_hand(&query(text), text, bonus),
    );
    against_loop(
        "path of line breaks, 10000 words",
        "one table",
        0.8,
        |rng| std::iter::successors(Some(0), |end| Some(end + rng.u64(2..11))).take(10_001).collect::<Vec<_>>(),
        |ends| line_breaks(ends, 73),
        |ends| line_breaks_by_hand(ends, 73),
    );
    against_loop(
        "path of a segmentation, 10000 letters",
        "one table",
        0.8,
        |rng| {
            (0..10_000).map(|_| [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(|len| -len * (1.0 + rng.f32()))).collect::<Vec<_>>()
        },
        |logs| segments(logs),
        |logs| segments_by_hand(logs),
    );
}
