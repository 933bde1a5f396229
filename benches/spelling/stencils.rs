//! Edit distance, a path sum over a grid, and time warping in floats.

use dp_runtime::prelude::*;
use std::hint::black_box;

type Edits = u32;
type Cost = f32;

dp! {
    fn distance(a: &[u8], b: &[u8]) -> u32 {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
        dist[m][n]
    }

    fn distance_with_ifs(a: &[u8], b: &[u8]) -> u32 {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        dist[i][j] = if i == 0 {
            j
        } else if j == 0 {
            i
        } else if a[i - 1] == b[j - 1] {
            dist[i - 1][j - 1]
        } else {
            1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1])
        };
        dist[m][n]
    }

    fn distance_matching_a_bool(a: &[u8], b: &[u8]) -> u32 {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = match a[i - 1] == b[j - 1] {
            true => dist[i - 1][j - 1],
            false => 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]),
        };
        dist[m][n]
    }

    fn distance_matching_the_indices(a: &[u8], b: &[u8]) -> u32 {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        dist[i][j] = match (i, j) {
            (0, _) => j,
            (_, 0) => i,
            _ if a[i - 1] == b[j - 1] => dist[i - 1][j - 1],
            _ => 1 + min(dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]),
        };
        dist[m][n]
    }

    fn distance_with_lets_and_methods(a: &[u8], b: &[u8]) -> u32 {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = {
            let cost = if a[i - 1] == b[j - 1] { 0 } else { 1 };
            let delete = dist[i - 1][j] + 1;
            let insert = dist[i][j - 1] + 1;
            let replace = dist[i - 1][j - 1] + cost;
            delete.min(insert).min(replace)
        };
        dist[m][n]
    }

    fn distance_with_a_tuple(a: &[u8], b: &[u8]) -> u32 {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = {
            let (above, left, diagonal) = (dist[i - 1][j], dist[i][j - 1], dist[i - 1][j - 1]);
            if a[i - 1] == b[j - 1] { diagonal } else { 1 + min(above, left, diagonal) }
        };
        dist[m][n]
    }

    fn distance_over_offsets(a: &[u8], b: &[u8]) -> u32 {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        base dist[0][_] = j;
        base dist[_][0] = i;
        dist[i][j] = dist[i - 1][j - 1] if a[i - 1] == b[j - 1];
        dist[i][j] = 1 + min(for (di, dj) in [(1, 0), (0, 1), (1, 1)] { dist[i - di][j - dj] });
        dist[m][n]
    }

    fn distance_with_named_offsets(a: &[u8], b: &[u8]) -> u32 {
        const MOVES: [(usize, usize); 3] = [(1, 0), (0, 1), (1, 1)];
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        dist[i][j] = match (i, j) {
            (0, k) | (k, 0) => k,
            (p, q) if a[p - 1] == b[q - 1] => dist[p - 1][q - 1],
            _ => 1 + min(for step in MOVES { dist[i - step.0][j - step.1] }),
        };
        dist[m][n]
    }

    fn distance_with_an_array(a: &[u8], b: &[u8]) -> u32 {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: u32;
        dist[i][j] = max(i, j) if min(i, j) == 0;
        dist[i][j] = {
            let replace = dist[i - 1][j - 1] + u32::from(a[i - 1] != b[j - 1]);
            *[dist[i - 1][j] + 1, dist[i][j - 1] + 1, replace].iter().min().unwrap()
        };
        dist[m][n]
    }

    fn distance_backwards_with_an_alias(a: &[u8], b: &[u8]) -> Edits {
        let (m, n) = (a.len(), b.len());
        state dist[i in 0..=m][j in 0..=n]: Edits;
        base dist[m][_] = n - j;
        base dist[_][n] = m - i;
        dist[i][j] = dist[i + 1][j + 1] if a[i] == b[j];
        dist[i][j] = 1 + min(dist[i + 1][j], dist[i][j + 1], dist[i + 1][j + 1]);
        dist[0][0]
    }
}

dp! {
    fn path_sum(g: &[Vec<u32>]) -> u32 {
        let (m, n) = shape(g);
        state least[i in 0..m][j in 0..n]: u32;
        sentinel least = INF;
        base least[0][0] = g[0][0];
        least[i][j] = g[i][j] + min(least[i - 1][j], least[i][j - 1]);
        least[m - 1][n - 1]
    }

    fn path_sum_with_ifs_and_the_term_inside(g: &[Vec<u32>]) -> u32 {
        let (m, n) = shape(g);
        state least[i in 0..m][j in 0..n]: u32;
        base least[0][0] = g[0][0];
        least[i][j] = min(if i > 0 { least[i - 1][j] + g[i][j] }, if j > 0 { least[i][j - 1] + g[i][j] });
        least[m - 1][n - 1]
    }

    fn path_sum_matching_the_indices(g: &[Vec<u32>]) -> u32 {
        let (m, n) = shape(g);
        state least[i in 0..m][j in 0..n]: u32;
        least[i][j] = g[i][j] + match (i, j) {
            (0, 0) => 0,
            (0, _) => least[i][j - 1],
            (_, 0) => least[i - 1][j],
            _ => least[i - 1][j].min(least[i][j - 1]),
        };
        least[m - 1][n - 1]
    }

    fn path_sum_over_offsets(g: &[Vec<u32>]) -> u32 {
        let (m, n) = shape(g);
        state least[i in 0..m][j in 0..n]: u32;
        sentinel least = INF;
        base least[0][0] = g[0][0];
        least[i][j] = g[i][j] + min(for (di, dj) in [(-1, 0), (0, -1)] { least[i + di][j + dj] });
        least[m - 1][n - 1]
    }

    fn path_sum_transposed(g: &[Vec<u32>]) -> u32 {
        let (m, n) = shape(g);
        state least[x in 0..n][y in 0..m]: u32;
        sentinel least = INF;
        base least[0][0] = g[0][0];
        least[x][y] = g[y][x] + min(least[x][y - 1], least[x - 1][y]);
        least[n - 1][m - 1]
    }

    fn path_sum_with_a_borrowed_row(g: &[Vec<u32>]) -> u32 {
        let (m, n) = shape(g);
        state least[i in 0..m][j in 0..n]: u32;
        sentinel least = INF;
        base least[0][0] = g[0][0];
        least[i][j] = {
            let row: &[u32] = &g[i];
            row[j] + min(least[i - 1][j], least[i][j - 1])
        };
        least[m - 1][n - 1]
    }

    fn path_sum_backwards_and_commuted(g: &[Vec<u32>]) -> u32 {
        let (m, n) = shape(g);
        state least[i in 0..m][j in 0..n]: u32;
        sentinel least = INF;
        base least[m - 1][n - 1] = g[i][j];
        least[i][j] = min(least[i][1 + j], least[1 + i][j]) + g[i][j];
        least[0][0]
    }
}

dp! {
    fn warping(x: &[f32], y: &[f32]) -> f32 {
        let (m, n) = (x.len(), y.len());
        state cost[i in 0..m][j in 0..n]: f32;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = (x[i] - y[j]).abs() + min(cost[i - 1][j], cost[i][j - 1], cost[i - 1][j - 1]);
        cost[m - 1][n - 1]
    }

    fn warping_with_typed_lets(x: &[f32], y: &[f32]) -> f32 {
        let (m, n) = (x.len(), y.len());
        state cost[i in 0..m][j in 0..n]: f32;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = {
            let gap: f32 = x[i] - y[j];
            let before: f32 = min(cost[i - 1][j], cost[i][j - 1], cost[i - 1][j - 1]);
            gap.abs() + before
        };
        cost[m - 1][n - 1]
    }

    fn warping_with_methods_and_an_alias(x: &[Cost], y: &[Cost]) -> Cost {
        let (m, n) = (x.len(), y.len());
        state cost[i in 0..m][j in 0..n]: Cost;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = cost[i - 1][j].min(cost[i][j - 1]).min(cost[i - 1][j - 1]) + (x[i] - y[j]).abs();
        cost[m - 1][n - 1]
    }

    fn warping_over_offsets_with_the_term_inside(x: &[f32], y: &[f32]) -> f32 {
        let (m, n) = (x.len(), y.len());
        state cost[i in 0..m][j in 0..n]: f32;
        sentinel cost[-1][-1] = 0.0;
        sentinel cost = INF;
        cost[i][j] = min(for (di, dj) in [(1, 0), (0, 1), (1, 1)] { cost[i - di][j - dj] + (x[i] - y[j]).abs() });
        cost[m - 1][n - 1]
    }
}

pub fn run() {
    let mut rng = fastrand::Rng::with_seed(1);
    let [a, b]: [Vec<u8>; 2] = [4000, 3900].map(|len| (0..len).map(|_| b"ACGT"[rng.usize(..4)]).collect());
    respellings!(
        "stencils",
        distance(black_box(&a), &b),
        [
            distance_with_ifs,
            distance_matching_a_bool,
            distance_matching_the_indices,
            distance_with_lets_and_methods,
            distance_with_a_tuple,
            distance_over_offsets,
            distance_with_named_offsets,
            distance_with_an_array,
            distance_backwards_with_an_alias,
        ]
    );
    let g: Vec<Vec<u32>> = (0..2000).map(|_| (0..1900).map(|_| rng.u32(..1000)).collect()).collect();
    respellings!(
        "stencils",
        path_sum(black_box(&g)),
        [
            path_sum_with_ifs_and_the_term_inside,
            path_sum_matching_the_indices,
            path_sum_over_offsets,
            path_sum_transposed,
            path_sum_with_a_borrowed_row,
            path_sum_backwards_and_commuted,
        ]
    );
    let [x, y]: [Vec<f32>; 2] = [3000, 2900].map(|len| (0..len).map(|_| rng.f32()).collect());
    respellings!(
        "stencils",
        warping(black_box(&x), &y),
        [warping_with_typed_lets, warping_with_methods_and_an_alias, warping_over_offsets_with_the_term_inside]
    );
}
